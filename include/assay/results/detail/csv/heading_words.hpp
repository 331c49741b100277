/// What the heading of a column in an unknown table says about it: a time, its unit, its spread, a rate.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/write/detail/text/row_text.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// "s", "ms", "us" or "ns" for any usual spelling of them.
constexpr std::optional<std::string_view> time_unit_named(std::string_view word) noexcept {
    if (ends_with_ignoring_case(word, "/op")) word.remove_suffix(3);
    const std::size_t size = word.size();
    for (const std::string_view ending : {"seconds", "second", "secs", "sec", "s"}) {
        if (word.size() == size && ends_with_ignoring_case(word, ending)) word.remove_suffix(ending.size());
    }
    if (word.size() == size) return std::nullopt;
    if (word.empty()) return "s";
    if (is_one_of_ignoring_case(word, {"m", "milli"})) return "ms";
    // The micro sign, and the Greek letter in both cases.
    if (is_one_of_ignoring_case(word, {"u", "micro", "\xC2\xB5", "\xCE\xBC", "\xCE\x9C"})) return "us";
    if (is_one_of_ignoring_case(word, {"n", "nano"})) return "ns";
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
    /// Splits at punctuation, and where a capital follows a small letter. A unit is one word however it is written.
    explicit heading_words(std::string_view heading) {
        constexpr std::size_t longest_examined = 256;
        heading = heading.substr(0, longest_examined);
        for (bool joined = false; !heading.empty();) {
            std::size_t size = 0;
            while (size < heading.size() && in_word(heading[size]) && !starts_camel_word(heading, size)) ++size;
            if (size != 0) add(heading.substr(0, size), joined);
            if (heading[0] == '/') words_.emplace_back("per");
            if (heading[0] == '%') words_.emplace_back("percent");
            joined = size != 0;
            heading.remove_prefix((std::max)(size, std::size_t{1}));
        }
    }

    [[nodiscard]] bool has(word_list listed) const {
        return std::any_of(words_.begin(), words_.end(),
                           [&](const auto& word) { return is_one_of_ignoring_case(word, listed); });
    }

    [[nodiscard]] bool is(word_list listed) const { return is_one_of_ignoring_case(join(words_, "_"), listed); }

    /// More is better: GFLOPs, GB/s, items_per_second.
    [[nodiscard]] bool is_rate() const {
        if (is_count_per_second()) return true;
        for (std::size_t i = 1; i < words_.size(); ++i) {
            if (!equal_ignoring_case(words_[i - 1], "per")) continue;
            if (time_unit_named(words_[i]) || is_other_time_unit(words_[i]) ||
                (i + 1 == words_.size() && !is_path() && is_one_of_ignoring_case(words_[i], {"min", "h"}))) {
                return true;
            }
        }
        const auto is_prefixed_rate = [](const std::string& word) {
            const std::string lower = lower_case(word);
            return lower.ends_with("bps") || (lower.ends_with("flops") && lower != "flops");
        };
        return has({"tops", "gops", "mops", "kops", "iops", "throughput", "bandwidth", "fps", "qps", "rps", "tps",
                    "speedup", "hz"}) ||
               is({"ops", "rate", "speed"}) || std::any_of(words_.begin(), words_.end(), is_prefixed_rate);
    }

    /// "resnet_throughput", but not "throughput_test" or "bandwidth/1024".
    [[nodiscard]] bool ends_as_rate() const {
        if (!is_rate()) return false;
        return time_unit_named(words_.back()) || heading_words(words_.back()).is_rate() ||
               (words_.size() > 2 && equal_ignoring_case(words_[words_.size() - 2], "per") &&
                !is_digit(words_.back()[0]));
    }

    /// "val_accuracy", "top1 (%)". Too doubtful to decide a direction: "attention_score" may be a kernel's time.
    [[nodiscard]] bool may_be_score() const {
        return !names_time() && !time_unit() && !has({"loss", "error", "err"}) &&
               has({"accuracy", "acc", "score", "f1", "bleu", "rouge", "auc", "recall", "top1", "top5", "reward", "mfu",
                    "efficiency", "utilization", "utilisation", "occupancy"});
    }

    /// A lone "s" is more likely a size than seconds.
    [[nodiscard]] std::optional<std::string_view> time_unit() const {
        if (is_rate() || is({"s"})) return std::nullopt;
        const auto last = std::find_if(words_.rbegin(), words_.rend(), time_unit_named);
        return last != words_.rend() ? time_unit_named(*last) : std::nullopt;
    }

    /// A unit that is not converted, so that its figures must not pass for seconds.
    [[nodiscard]] bool has_foreign_unit() const {
        return !time_unit() && (std::any_of(words_.begin(), words_.end(), is_other_time_unit) ||
                                is({"time_min", "runtime_min", "duration_min", "elapsed_min", "time_h"}));
    }

    /// One of a tool's many figures, such as nv/cold/time/cpu/mean.
    [[nodiscard]] bool is_path() const { return std::count(words_.begin(), words_.end(), "per") > 1; }

    [[nodiscard]] bool is_spread() const { return names_spread() && !is_share(); }

    /// "Time (%)", "relative stddev"
    [[nodiscard]] bool is_share_of_time() const { return is_share() && (names_spread() || names_time()); }

    [[nodiscard]] bool is_samples() const { return is({"samples", "times", "data"}); }
    [[nodiscard]] bool is_run_count() const {
        return is({"runs", "rounds", "repetitions", "reps", "samples", "sample_size", "count"});
    }
    [[nodiscard]] bool is_launch_count() const { return is({"launches", "instances", "calls", "num_calls"}); }
    [[nodiscard]] bool is_unit() const { return is({"unit", "units", "time_unit"}); }
    [[nodiscard]] bool is_name() const {
        return is({"name", "input_name", "benchmark", "kernel", "operation", "command", "test", "case"});
    }

    /// Says which repetition a row is, or when it ran.
    [[nodiscard]] bool is_bookkeeping() const {
        return is({"run", "rep", "repeat", "repetition", "sample", "trial", "iteration", "iterations", "iter", "iters",
                   "date", "timestamp", "launches"}) ||
               is_run_count() || is_unit();
    }

    /// How surely this is the time to compare; 0 when it is no time at all.
    [[nodiscard]] int time_score() const {
        if (is_rate() || names_spread() || is_share() || is_unit() ||
            has({"stamp", "timeout", "limit", "budget", "axis", "parameter"}))
            return 0;
        const bool timed = names_time();
        const bool with_unit = time_unit().has_value();
        if (!timed && !with_unit) return is({"mean", "median", "avg", "average"}) ? 2 : is({"value"}) ? 1 : 0;
        const bool aside = is_path() || has({"min", "max", "p90", "p95", "p99", "cpu", "user", "system", "start", "end",
                                             "compile", "build", "setup", "init", "load", "warmup"});
        return aside ? 1 + (with_unit ? 2 : 0) : 3 + (timed ? 1 : 0) + (with_unit ? 2 : 0);
    }

private:
    static bool in_word(char c) noexcept { return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) > 127; }

    static bool starts_camel_word(std::string_view text, std::size_t at) noexcept {
        return at != 0 && text[at - 1] >= 'a' && text[at - 1] <= 'z' && text[at] >= 'A' && text[at] <= 'Z';
    }

    static bool is_time_word(std::string_view word) noexcept {
        return is_one_of_ignoring_case(word, {"time", "runtime", "walltime", "duration", "elapsed", "latency"});
    }

    static bool is_other_time_unit(std::string_view word) noexcept {
        return is_one_of_ignoring_case(word, {"ps", "picoseconds", "minute", "minutes", "mins", "hour", "hours", "hr",
                                              "hrs", "days", "cycle", "cycles", "ticks"});
    }

    /// Keeps "mSec" and "milli_seconds" whole, and parts "TIMEMS".
    void add(std::string_view word, bool joined) {
        const bool follows_prefix = !words_.empty() && (joined || words_.back().size() > 1);
        if (follows_prefix && time_unit_named(word) && time_unit_named(concat({words_.back(), word}))) {
            words_.back() += word;
            return;
        }
        if (word.size() > 2 && is_time_word(word.substr(0, word.size() - 2)) &&
            time_unit_named(word.substr(word.size() - 2))) {
            words_.emplace_back(word.substr(0, word.size() - 2));
            word.remove_prefix(word.size() - 2);
        }
        words_.emplace_back(word);
    }

    /// "tokens_s", "GB_sec": an amount stands before the unit, where a time would have what was timed.
    [[nodiscard]] bool is_count_per_second() const {
        if (words_.size() < 2 || !is_one_of_ignoring_case(words_.back(), {"s", "sec"}) || names_time() ||
            has({"per"})) {
            return false;
        }
        const std::string amount = lower_case(words_[words_.size() - 2]);
        std::string_view unit = amount;
        if (contains("kmgtp", unit.substr(0, 1))) unit.remove_prefix(1);
        if (is_one_of(unit, {"b", "ib", "bit", "bits", "byte", "bytes", "flop", "flops", "op", "ops", "elem", "pix"}))
            return true;
        return is_one_of(
            amount,
            {"tokens",       "toks",       "tok",        "samples", "examples",  "images",    "imgs",    "img",
             "items",        "frames",     "requests",   "reqs",    "req",       "queries",   "rows",    "records",
             "events",       "messages",   "msgs",       "words",   "sentences", "sequences", "seqs",    "batches",
             "steps",        "iters",      "iterations", "it",      "elements",  "pixels",    "packets", "inferences",
             "transactions", "operations", "calls",      "lines",   "docs"});
    }

    [[nodiscard]] bool names_time() const { return std::any_of(words_.begin(), words_.end(), is_time_word); }
    [[nodiscard]] bool names_spread() const { return has({"stddev", "stdev", "std", "sd"}); }
    [[nodiscard]] bool is_share() const { return has({"relative", "rel", "percent", "pct"}); }

    std::vector<std::string> words_;
};

}  // namespace assay::inline ASSAY_ABI::detail::results
