/// Recognizes durations and rates, which differ between two runs that did the same: by a unit, or by a name.
///
/// Each `_size` function measures what its text starts with, and gives 0 for "none". Where a reading is in doubt the
/// answer is 0, since a number that is hidden by mistake could pass a broken run.
#pragma once

#include <assay/baseline/detail/lines/timestamp_text.hpp>

#include <algorithm>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// Letters, with the micro signs.
inline std::string_view unit_word(std::string_view text, std::size_t at) noexcept {
    const std::string_view rest = text.substr(at);
    return rest.substr(0, skip_word(rest, rest.starts_with("\xC2\xB5") || rest.starts_with("\xCE\xBC") ? 2 : 0));
}

inline bool is_clear_time_unit(std::string_view word) noexcept {
    return is_one_of_ignoring_case(
        word, {"ns", "\xC2\xB5s", "\xCE\xBCs", "ms", "msec", "usec", "nsec", "sec", "secs", "seconds", "milliseconds",
               "microseconds", "nanoseconds", "mins", "minutes", "hrs", "hours"});
}

/// Also those that could be the name of the next value: "max 3 min 1".
inline bool is_time_unit(std::string_view word) noexcept {
    return word == "s" || word == "h" ||
           is_one_of_ignoring_case(word, {"us", "second", "min", "minute", "hr", "hour"}) || is_clear_time_unit(word);
}

/// The likes of "fps", which need no unit of time to be a rate. GFLOPs is the size of a model.
inline bool is_rate_word(std::string_view word) noexcept {
    return is_one_of_ignoring_case(word, {"fps", "qps", "tps", "wps", "mfu", "hfu", "tflops"}) ||
           (is_one_of_ignoring_case(word, {"mflops", "gflops"}) && !word.ends_with("Ps"));
}

/// What a time or a rate is shared out over: "ms/step", "TFLOP/s/GPU", "time per iteration".
inline bool is_unit_of_work(std::string_view word) noexcept {
    return is_one_of_ignoring_case(word, {"gpu", "device", "chip", "core", "node", "rank", "step", "it", "iter",
                                          "iteration", "batch", "epoch", "sample", "token", "op", "call"});
}

/// "min/max" is no rate, and "m/s" is a result.
inline bool is_no_rate(std::string_view amount, std::string_view per) noexcept {
    const word_list statistics{"max", "mean", "avg"};
    return is_one_of_ignoring_case(amount, statistics) || is_one_of_ignoring_case(per, statistics) ||
           is_one_of(amount, {"m", "km", "cm", "mm", "rad", "deg"});
}

/// "ms", "ms/step", "it/s", "/s", "samples per second", "GFLOPS", "TFLOP/s/GPU"
inline std::size_t timing_unit_size(std::string_view text) noexcept {
    const std::string_view first = unit_word(text, 0);
    if (is_digit(char_at(text, 0))) return 0;
    bool timing = is_time_unit(first) || is_rate_word(first);
    std::size_t end = first.size();
    for (int part = 0; part < 3; ++part) {
        const std::size_t per = char_at(text, end) == '/' ? 1 : text.substr(end).starts_with(" per ") ? 5 : 0;
        const std::string_view next = per == 0 ? "" : unit_word(text, end + per);
        if (next.empty() || (part != 0 && !is_time_unit(next) && !is_unit_of_work(next))) break;
        if (is_no_rate(first, next)) return 0;
        timing = timing || is_time_unit(next);
        end += per + next.size();
    }
    return timing ? end : 0;
}

/// Also takes commas between thousands.
inline std::size_t amount_size(std::string_view text) noexcept {
    const std::size_t plain = decimal_size(text);
    if (plain > 3 || char_at(text, plain) != ',') return plain;
    return (std::max)(plain, any_shape_size(text, {"*,###,###.*", "*,###,###", "*,###.*", "*,###"}));
}

/// Whether what looks like a unit starts a longer name: "ms-ssim", "min(x)", "min loss", "second stage".
inline bool continues_as_name(std::string_view unit, std::string_view after) noexcept {
    if ((after.starts_with('-') || after.starts_with('(')) && is_letter(char_at(after, 1))) return true;
    const char next = char_at(after, skip_blanks(after, 0));
    return is_one_of_ignoring_case(unit, {"min", "second"}) && (is_letter(next) || next == '[');
}

/// The "% bf16 MFU" after a number: a share of the hardware's peak rate.
inline std::size_t share_of_peak_size(std::string_view text) noexcept {
    if (!text.starts_with("% ")) return 0;
    const std::string_view word = unit_word(text, 2);
    const std::size_t at = word == "MFU" || char_at(text, 2 + word.size()) != ' ' ? 2 : 3 + word.size();
    return unit_word(text, at) == "MFU" ? at + 3 : 0;
}

/// A number with a unit of time or speed: "12 ms", "1m30s", "8.1it/s", "73.9k tok/s".
inline std::size_t measurement_size(std::string_view text, bool look_ahead = true) noexcept {
    std::size_t number = amount_size(text);
    if (number == 0) return 0;
    if (char_at(text, number) == 'h' || char_at(text, number) == 'm') {
        const std::size_t whole = any_shape_size(text, {"*h*m*.*s", "*h*m*s", "*h*m", "*m*.*s", "*m*s", "*m *s"});
        if (whole != 0 && !is_word_character(char_at(text, whole))) return whole;
    }
    if (char_at(text, number + 1) == ' ' && contains("kKM", text.substr(number, 1))) ++number;
    const std::size_t gap = char_at(text, number) == ' ' ? 1 : 0;
    const std::size_t share = share_of_peak_size(text.substr(number));
    const std::size_t unit = share != 0 ? share : timing_unit_size(text.substr(number + gap));
    if (unit == 0) return 0;
    const std::size_t end = number + gap + unit;
    if ((gap == 0 && share == 0) || !look_ahead) return end;
    // The word may instead be the name of the next number: "loss 0.5 tokens/s 1200".
    const std::string_view after = text.substr(end);
    if (continues_as_name(text.substr(number + gap, unit), after)) return 0;
    const std::size_t next = skip_while(after, 0, [](char c) { return is_blank(c) || c == '=' || c == ':'; });
    if (next == 0 || signed_number_size(after.substr(next)) == 0) return end;
    const bool is_unit = trim(after.substr(0, next)).empty() && !is_rate_word(text.substr(number + gap, unit));
    return is_unit && measurement_size(after.substr(next), false) != 0 ? end : 0;
}

/// Takes the last word off a name such as "epochTime", "data_time" or "tok/s". Returns it, and leaves the mark before
/// it.
inline std::string_view take_last_word(std::string_view& name) noexcept {
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    std::size_t start = name.size();
    while (start != 0 && (is_letter(name[start - 1]) || is_digit(name[start - 1]))) {
        if (--start != 0 && is_capital(name[start]) && !is_capital(name[start - 1])) break;
    }
    const std::string_view word = name.substr(start);
    name.remove_suffix(word.size());
    return word;
}

inline std::string_view without_joint(std::string_view name) noexcept {
    return name.substr(0, name.size() - (!name.empty() && contains("_-/ ", name.substr(name.size() - 1)) ? 1 : 0));
}

inline bool is_timing_word(std::string_view word) noexcept {
    return word == "ETA" || is_rate_word(word) ||
           is_one_of_ignoring_case(word, {"time", "runtime", "walltime", "timestamp", "elapsed", "duration", "latency",
                                          "throughput", "speed", "persecond", "persec"});
}

/// Whether "amount/unit" is a rate, as the name of a value: "tok/s" and "samples/min" are, and "loss/min" is not.
inline bool names_a_rate(std::string_view amount, std::string_view unit) noexcept {
    const bool counts_things = amount.ends_with('s') && !amount.ends_with("ss");
    return !is_no_rate(amount, unit) && (counts_things || !is_one_of_ignoring_case(unit, {"min", "h", "us"}));
}

/// By the words that `name` ends in: "data_time", "step_ms", "tokens/s/GPU", "elapsed time per iteration".
inline bool names_a_timing(std::string_view name) noexcept {
    for (bool shared_out = false;; shared_out = true) {
        const std::string_view word = take_last_word(name);
        if (is_timing_word(word)) return true;
        const char joint = char_at(name, name.size() - 1);
        std::string_view earlier = name = without_joint(name);
        std::string_view before = take_last_word(earlier);
        const bool per = equal_ignoring_case(before, "per");
        if (per) before = take_last_word(earlier = name = without_joint(earlier));
        if (is_time_unit(word)) {
            if (per || joint == '/') return names_a_rate(before, word);
            return is_timing_word(before) || (is_clear_time_unit(word) && (joint == '_' || shared_out)) ||
                   (shared_out && word == "s");
        }
        if ((!per && joint != '/') || !is_unit_of_work(word)) return false;
    }
}

/// For a name with a unit in brackets. "min" and "s" are units only after a timing's name: "error(s): 3".
inline bool names_a_timing(std::string_view name, std::string_view unit) noexcept {
    if (unit == "%" || (is_time_unit(unit) && !is_clear_time_unit(unit) && unit != "us")) return names_a_timing(name);
    return (!unit.empty() && timing_unit_size(unit) == unit.size()) || ends_with_ignoring_case(name, "per second");
}

/// Whether `lead`, the text between a number and what came before, makes that number a timing.
inline bool announces_a_timing(std::string_view lead, bool follows_number) noexcept {
    const auto is_sign = [](char c) { return is_blank(c) || c == '=' || c == ':' || c == '"' || c == '\''; };
    std::string_view name = lead;
    while (!name.empty() && is_sign(name.back())) name.remove_suffix(1);
    if (name.empty() || name.size() == lead.size()) return false;
    const bool has_sign = lead.find_first_of("=:", name.size()) != std::string_view::npos;
    if (const std::size_t open =
            name.ends_with(')') || name.ends_with(']') ? name.find_last_of("([") : std::string_view::npos;
        open != std::string_view::npos) {
        return has_sign && names_a_timing(trim(name.substr(0, open)), name.substr(open + 1, name.size() - open - 2));
    }
    if (!is_letter(name.back())) return false;
    // It may instead be the unit of the number before: "0.5 tokens/s 1200".
    name = trim(name);
    const bool may_be_unit = follows_number && timing_unit_size(name) == name.size();
    if (may_be_unit && !has_sign && !is_rate_word(name)) return false;
    return names_a_timing(name) || (has_sign && !may_be_unit && name.ends_with("seconds"));
}

/// Known by its words a second and words a batch.
inline bool is_fairseq_line(std::string_view line) noexcept { return contains(line, "wpb") && contains(line, "wps"); }

/// Updates a second, and the time on the wall clock. In other logs, "wall" may be the loss at a boundary.
inline bool announces_a_fairseq_timing(std::string_view lead) noexcept {
    lead = lead.substr(0, lead.find_last_not_of(" =:\"") + 1);
    return is_one_of(take_last_word(lead), {"ups", "wall"});
}

/// The value after such a name, with the average that may follow it: "0.12", "0.12/0.15", "0.12 ( 0.15)".
inline std::size_t timing_value_size(std::string_view text) noexcept {
    const std::size_t size =
        (std::max)({timestamp_size(text), measurement_size(text), shape_size(text, "*:##"), amount_size(text)});
    return size == 0 ? 0 : size + any_shape_size(text.substr(size), {"/*.*", "_(*.*)", "_(_*.*)"});
}

/// Where the part of a line starts in which all numbers are times, as Megatron and DeepSpeed print their timers:
///
///     time (ms) | forward: 31.6 | backward: 74.7
///     optimizer ..........: (12.51, 13.07)
inline std::size_t start_of_timers(std::string_view line) noexcept {
    const std::size_t leader = line.ends_with(')') ? line.rfind("...: (") : std::string_view::npos;
    if (leader != std::string_view::npos && leader + shape_size(line.substr(leader), "...: (*.*, *.*)") == line.size())
        return leader;
    return contains(line, "|") ? line.find("time (ms) |") : std::string_view::npos;
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
