/// Recognizes what differs between two runs that did the same: timestamps, durations and rates.
///
/// Each `_size` function measures what its text starts with, and gives 0 for "none". Where a reading is in doubt the
/// answer is 0, since a number that is hidden by mistake could pass a broken run.
#pragma once

#include <assay/baseline/detail/numbers/log_number.hpp>
#include <assay/io/detail/text/date_text.hpp>

#include <algorithm>
#include <array>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// "UTC", "PST", "CEST"
inline std::size_t zone_name_size(std::string_view text) noexcept {
    const std::string_view name = text.substr(0, skip_while(text, 0, [](char c) { return c >= 'A' && c <= 'Z'; }));
    return name == "UTC" || ((name.size() == 3 || name.size() == 4) && name.ends_with('T')) ? name.size() : 0;
}

/// In a shape, `#` is a digit, `*` a run of digits, `_` a run of blanks, `@` a month's short name and `~` a zone's.
inline std::size_t shape_size(std::string_view text, std::string_view shape) noexcept {
    std::size_t at = 0;
    for (const char wanted : shape) {
        const std::size_t before = at;
        if (wanted == '*') {
            at = skip_digits(text, at);
        } else if (wanted == '_') {
            at = skip_blanks(text, at);
        } else if (wanted == '~') {
            at += zone_name_size(text.substr(at));
        } else if (wanted == '@') {
            if (number_among(month_names, text.substr(at, 3)) != 0) at += 3;
        } else if (wanted == '#' ? is_digit(char_at(text, at)) : char_at(text, at) == wanted) {
            ++at;
        }
        if (at == before) return 0;
    }
    return is_digit(char_at(text, at)) ? 0 : at;
}

/// The first of the shapes that fits.
inline std::size_t any_shape_size(std::string_view text, word_list shapes) noexcept {
    for (const std::string_view shape : shapes) {
        if (const std::size_t size = shape_size(text, shape)) return size;
    }
    return 0;
}

inline std::size_t clock_size(std::string_view text) noexcept {
    std::size_t size = shape_size(text, "*:##:##");
    if (size == 0) return 0;
    size += any_shape_size(text.substr(size), {".*", ",###"});
    const std::size_t zone =
        any_shape_size(text.substr(size), {"Z", "+##:##", "-##:##", "+####", "-####", " AM", " PM"});
    return is_letter(char_at(text, size + zone)) ? size : size + zone;
}

inline std::size_t numeric_timestamp_size(std::string_view text) noexcept {
    switch (char_at(text, skip_digits(text, 0))) {
        case ':':
            // Progress bars print the time spent, then the time left.
            if (const auto bar = any_shape_size(
                    text, {"*:##:##<*:##:##", "*:##:##<##:##", "##:##<*:##:##", "##:##<##:##", "##:##<?"})) {
                return bar;
            }
            return clock_size(text);
        case '-':
            if (shape_size(text, "####-##-##T*") != 0) return std::string_view("####-##-##T").size();
            return any_shape_size(text, {"####-##-##", "20######-######"});
        case '/':
            return any_shape_size(
                text, {"####/##/##", "##/##/20##", "*/*/20## *:##:##", "##/##/## ##:##:##", "##/## ##:##:##"});
        case '.': return char_at(text, 5) == '.' ? shape_size(text, "##.##.20##") : 0;
        case ' ': return shape_size(text, "* @ 20##");
        default: return 0;
    }
}

inline std::size_t worded_timestamp_size(std::string_view text) noexcept {
    if (is_digit(char_at(text, 1)) && contains("IWEF", text.substr(0, 1))) {  // glog's date, time and thread
        const std::size_t size = any_shape_size(text.substr(1), {"* ##:##:##.*_*", "* ##:##:##.*"});
        return size == 0 ? 0 : size + 1;
    }
    if (skip_word(text, 0) != 3) return 0;
    const std::size_t start = starts_with_weekday(text) ? skip_blanks(text, char_at(text, 3) == ',' ? 4 : 3) : 0;
    const std::size_t date = any_shape_size(text.substr(start), {"@_* ##:##:## 20##", "@_* ##:##:## ~ 20##",
                                                                 "@_* ##:##:##", "@_*, 20##", "@_* 20##", "* @ 20##"});
    return date == 0 ? 0 : start + date;
}

inline std::size_t timestamp_size(std::string_view text) noexcept {
    const char first = char_at(text, 0);
    return is_digit(first)                ? numeric_timestamp_size(text)
           : first >= 'A' && first <= 'Z' ? worded_timestamp_size(text)
                                          : 0;
}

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

/// "ms", "ms/step", "it/s", "samples per second", "GFLOPS"
inline std::size_t timing_unit_size(std::string_view text) noexcept {
    const std::string_view first = unit_word(text, 0);
    if (first.empty() || is_digit(first.front())) return 0;
    const std::string_view rest = text.substr(first.size());
    const std::size_t per = rest.starts_with('/') ? 1 : rest.starts_with(" per ") ? 5 : 0;
    const std::string_view second = per == 0 ? "" : unit_word(rest, per);
    if (is_time_unit(first) || is_time_unit(second)) {
        return is_one_of_ignoring_case(second, {"max", "mean", "avg"}) ||
                       is_one_of_ignoring_case(first, {"max", "mean", "avg"})
                   ? 0
                   : first.size() + per + second.size();
    }
    return is_one_of_ignoring_case(first, {"fps", "qps", "mflops", "gflops", "tflops"}) ? first.size() : 0;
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

/// A number with a unit of time or speed: "12 ms", "1m30s", "8.1it/s".
inline std::size_t measurement_size(std::string_view text, bool look_ahead = true) noexcept {
    const std::size_t number = amount_size(text);
    if (number == 0) return 0;
    if (char_at(text, number) == 'h' || char_at(text, number) == 'm') {
        const std::size_t whole = any_shape_size(text, {"*h*m*.*s", "*h*m*s", "*h*m", "*m*.*s", "*m*s", "*m *s"});
        if (whole != 0 && !is_word_character(char_at(text, whole))) return whole;
    }
    const std::size_t gap = char_at(text, number) == ' ' ? 1 : 0;
    const std::size_t unit = timing_unit_size(text.substr(number + gap));
    if (unit == 0) return 0;
    const std::size_t end = number + gap + unit;
    if (gap == 0 || !look_ahead) return end;
    // The word may instead be the name of the next number: "loss 0.5 tokens/s 1200".
    const std::string_view after = text.substr(end);
    if (continues_as_name(text.substr(number + gap, unit), after)) return 0;
    const std::size_t next = skip_while(after, 0, [](char c) { return is_blank(c) || c == '=' || c == ':'; });
    if (next == 0 || signed_number_size(after.substr(next)) == 0) return end;
    return trim(after.substr(0, next)).empty() && measurement_size(after.substr(next), false) != 0 ? end : 0;
}

/// Whether the last word of a name such as "epochTime" or "data_time" is `word`.
inline bool ends_with_word(std::string_view name, std::string_view word) noexcept {
    if (!ends_with_ignoring_case(name, word)) return false;
    const std::size_t at = name.size() - word.size();
    return at == 0 || name[at - 1] == '_' || (name[at] != word.front() && to_lower(name[at - 1]) == name[at - 1]);
}

inline bool names_a_timing(std::string_view name) noexcept {
    const std::size_t last = name.rfind('_');
    if (last != std::string_view::npos && is_clear_time_unit(name.substr(last + 1))) return true;
    if (name.ends_with("_s") || name.ends_with("_us")) name = name.substr(0, last);
    using namespace std::string_view_literals;
    static constexpr std::array endings{"time"sv,     "runtime"sv,    "walltime"sv,   "timestamp"sv, "elapsed"sv,
                                        "duration"sv, "latency"sv,    "throughput"sv, "speed"sv,     "persecond"sv,
                                        "persec"sv,   "per_second"sv, "fps"sv,        "qps"sv};
    return name == "ETA" ||
           std::any_of(endings.begin(), endings.end(), [&](auto end) { return ends_with_word(name, end); });
}

/// A name that announces a timing, up to its value: "time = " in "time = 0.02", or "tokens/s: ".
inline std::size_t timing_label_size(std::string_view text) noexcept {
    std::size_t name = skip_word(text, 0);
    const bool rate = char_at(text, name) == '/' && timing_unit_size(text) > name;
    if (rate) name = timing_unit_size(text);
    const bool bracketed_unit = char_at(text, name) == ')' && char_at(text, name + 1) == ':' &&
                                is_clear_time_unit(text.substr(0, name));  // "per iteration (ms): 31.2"
    if (bracketed_unit) ++name;
    const std::size_t amount =
        skip_while(text, name, [](char c) { return is_blank(c) || c == '=' || c == ':' || c == '"' || c == '\''; });
    if (amount == name || !is_digit(char_at(text, amount))) return 0;
    if (rate) return trim(text.substr(name, amount - name)).empty() ? 0 : amount;
    return bracketed_unit || names_a_timing(text.substr(0, name)) ? amount : 0;
}

/// The value after such a name.
inline std::size_t timing_value_size(std::string_view text) noexcept {
    return (std::max)({timestamp_size(text), measurement_size(text), shape_size(text, "*:##"), amount_size(text)});
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
