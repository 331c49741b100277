/// What the heading of a column in an unknown table says about it: a time, its unit, its spread, a rate.
#pragma once

#include <assay/core/strings.hpp>
#include <assay/write/row_text.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

/// Whether `word` is among those that blanks separate in `words`.
constexpr bool is_one_of(std::string_view word, std::string_view words) noexcept {
    for (std::size_t end = 0; !words.empty(); words.remove_prefix((std::min)(end + 1, words.size()))) {
        end = (std::min)(words.find(' '), words.size());
        if (equal_ignoring_case(words.substr(0, end), word)) return true;
    }
    return false;
}

/// "s", "ms", "us" or "ns" for any usual spelling of them.
constexpr std::optional<std::string_view> time_unit_named(std::string_view word) noexcept {
    if (word.ends_with("/op")) word.remove_suffix(3);
    if (is_one_of(word, "s sec secs second seconds")) return "s";
    if (is_one_of(word, "ms msec msecs millis millisecond milliseconds")) return "ms";
    if (is_one_of(word, "us \xC2\xB5s \xCE\xBCs usec usecs micros microsecond microseconds")) return "us";
    if (is_one_of(word, "ns nsec nsecs nanos nanosecond nanoseconds")) return "ns";
    return std::nullopt;
}

/// Scales by an exact power of ten, which 1e-9 is not, so that only one rounding happens.
inline double convert_time(double time, std::string_view from, std::string_view to) noexcept {
    const auto per_second = [](std::string_view unit) { return std::round(1 / seconds_per(unit).value_or(1)); };
    return per_second(from) > per_second(to) ? time / (per_second(from) / per_second(to))
                                             : time * (per_second(to) / per_second(from));
}

class heading_words {
public:
    /// Splits at punctuation, and where a capital follows a small letter.
    explicit heading_words(std::string_view heading) {
        char before = ' ';
        for (const char c : heading) {
            const bool hump = before >= 'a' && before <= 'z' && c >= 'A' && c <= 'Z';
            if (c == '/') words_.emplace_back("per");
            if (in_word(c) && (hump || !in_word(before))) words_.emplace_back();
            if (in_word(c)) words_.back() += c;
            before = c;
        }
    }

    [[nodiscard]] bool has(std::string_view listed) const {
        return std::any_of(words_.begin(), words_.end(), [&](const auto& word) { return is_one_of(word, listed); });
    }

    [[nodiscard]] bool is(std::string_view listed) const { return is_one_of(join(words_, "_"), listed); }

    /// More is better: GFLOPs, GB/s, items_per_second.
    [[nodiscard]] bool is_rate() const {
        for (std::size_t i = 1; i < words_.size(); ++i) {
            if (equal_ignoring_case(words_[i - 1], "per") && time_unit_named(words_[i])) return true;
        }
        const auto is_prefixed_rate = [](const std::string& word) {
            const std::string lower = lower_case(word);
            return lower.ends_with("bps") || (lower.ends_with("flops") && lower != "flops");
        };
        return has("tops gops throughput bandwidth fps qps rps tps speedup") || is("ops") ||
               std::any_of(words_.begin(), words_.end(), is_prefixed_rate);
    }

    /// A lone "s" is more likely a size than seconds.
    [[nodiscard]] std::optional<std::string_view> time_unit() const {
        if (is_rate() || is("s")) return std::nullopt;
        const auto last = std::find_if(words_.rbegin(), words_.rend(), time_unit_named);
        return last != words_.rend() ? time_unit_named(*last) : std::nullopt;
    }

    /// A unit that is not converted, so that its figures must not pass for seconds.
    [[nodiscard]] bool has_foreign_unit() const {
        return !time_unit() && (has("minutes mins hours cycles ticks") || is("time_min runtime_min duration_min"));
    }

    /// One of a tool's many figures, such as nv/cold/time/cpu/mean.
    [[nodiscard]] bool is_path() const { return std::count(words_.begin(), words_.end(), "per") > 1; }

    [[nodiscard]] bool is_spread() const { return has("stddev stdev std sd") && !has("relative rel percent pct"); }
    [[nodiscard]] bool is_samples() const { return is("samples times data"); }
    [[nodiscard]] bool is_run_count() const { return is("runs rounds repetitions reps samples sample_size count"); }
    [[nodiscard]] bool is_unit() const { return is("unit time_unit"); }
    [[nodiscard]] bool is_name() const { return is("name input_name benchmark kernel operation command test case"); }

    /// Says which repetition a row is, or when it ran.
    [[nodiscard]] bool is_bookkeeping() const {
        return is("run rep repeat repetition sample trial iteration iterations iter iters date timestamp") ||
               is_run_count() || is_unit();
    }

    /// How surely this is the time to compare; 0 when it is no time at all.
    [[nodiscard]] int time_score() const {
        if (is_rate() || is_spread() || is_unit() || has("stamp timeout limit budget axis parameter")) return 0;
        const bool timed = has("time runtime walltime duration elapsed latency");
        const bool with_unit = time_unit().has_value();
        if (!timed && !with_unit) return is("mean median avg average") ? 2 : is("value") ? 1 : 0;
        const bool aside =
            is_path() || has("min max p90 p95 p99 cpu user system start end compile build setup init load warmup");
        return aside ? 1 + (with_unit ? 2 : 0) : 3 + (timed ? 1 : 0) + (with_unit ? 2 : 0);
    }

private:
    static bool in_word(char c) noexcept { return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) > 127; }

    std::vector<std::string> words_;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
