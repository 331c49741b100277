/// The sentences of a comparison of two runs.
#pragma once

#include <assay/profile/detail/bench/judge.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

/// In the report's `method` column, by the order of the enumeration.
inline constexpr std::array<std::string_view, 4> method_names{"samples", "spread", "threshold", "threshold"};

/// "+22.2%"
inline std::string signed_percent(double ratio) {
    const std::string size = fixed_text(100 * std::abs(ratio - 1), 1);
    return (size == "0.0" ? "" : ratio > 1 ? "+" : "-") + size + "%";
}

inline std::string message_of(const judgement& of) {
    std::string text = std::string(to_string(of.change)) + ": " + signed_percent(of.ratio);
    if (of.bounds) text += " (" + signed_percent(of.bounds->low) + " to " + signed_percent(of.bounds->high) + ")";
    if (of.may_be_spikes) return text + "; with so few runs, spikes like those of the old run could explain it";
    const auto runs = [&] {
        return fixed_text(of.before.runs, 0) + " and " + fixed_text(of.after.runs, 0) + " samples";
    };
    switch (of.how) {
        case method::samples: return text + " by U test on " + runs();
        case method::spread: return text + " by mean and spread";
        case method::threshold: return text + " by threshold";
        case method::too_few_samples: break;
    }
    return text + " by threshold; " + runs() + " are too few for the test";
}

/// "a, b, c and 4 more", of `count` in all.
inline std::string first_few(const std::vector<std::string>& first, std::size_t count) {
    return join(first, ", ") + (count > first.size() ? " and " + count_text(count - first.size()) + " more" : "");
}

/// Counts what became of the benchmarks, for the notes above the table.
class bench_tally {
public:
    static constexpr std::size_t most_listed = 3;

    void count(bench_change change, const std::string& name) {
        const auto i = static_cast<std::size_t>(change);
        if (++changes_[i] <= most_listed) first_names_[i].push_back(name);
    }

    void count(const judgement& of, const std::string& name) {
        if (of.may_be_spikes && ++maybe_spiked_ <= most_listed)
            first_maybe_spiked_.push_back(in_quotes(name) + " (" + signed_percent(of.ratio) + ")");
        ++methods_[static_cast<std::size_t>(of.how)];
        ++matched_;
        ratios_.push_back(of.ratio);
        if (of.change != bench_change::unclear) ++decided_;
        if (!is_finite(of.ratio) || of.ratio <= 0) return;
        log_sum_ += std::log(of.ratio);
        ++logs_;
    }

    [[nodiscard]] std::size_t matched() const noexcept { return matched_; }

    [[nodiscard]] bool decided_nothing() const noexcept { return matched_ != 0 && decided_ == 0; }

    [[nodiscard]] std::optional<std::string> spike_warning() const {
        if (maybe_spiked_ == 0) return std::nullopt;
        return "slower, or only hit by spikes as the old run was: " + first_few(first_maybe_spiked_, maybe_spiked_) +
               "; more repetitions would tell, best of all as raw samples";
    }

    /// Whoever gave only `unclear` probably meant to add it to the default list. An empty list is deliberate.
    [[nodiscard]] std::optional<std::string> excused_warning(const std::vector<bench_change>& fail_on) const {
        std::vector<std::string> excused;
        for (const bench_change each : {bench_change::slower, bench_change::broken, bench_change::removed}) {
            const std::size_t count = changes_[static_cast<std::size_t>(each)];
            if (count != 0 && std::find(fail_on.begin(), fail_on.end(), each) == fail_on.end())
                excused.push_back(count_text(count).append(" ").append(to_string(each)));
        }
        if (excused.empty() || fail_on.empty()) return std::nullopt;
        return "not failed, since --fail-on replaces the default list: " + join(excused, ", ");
    }

    /// Says so if nearly all benchmarks moved one way, and the typical one past the threshold.
    [[nodiscard]] std::optional<std::string> whole_run_shift(double threshold) const {
        constexpr std::size_t fewest_pairs = 6;  // Fewer all move one way by chance in over 5% of runs.
        constexpr double least_share = 0.85;
        const double typical = median(ratios_);
        if (matched_ < fewest_pairs || std::abs(typical - 1) <= threshold) return std::nullopt;
        const auto alike = static_cast<std::size_t>(std::count_if(
            ratios_.begin(), ratios_.end(), [&](double each) { return typical > 1 ? each > 1 : each < 1; }));
        if (static_cast<double>(alike) < least_share * static_cast<double>(matched_)) return std::nullopt;
        return concat({"the whole run has shifted: ", count_text(alike), " of ", counted(matched_, "benchmark"),
                       typical > 1 ? " got worse" : " got better", ", typically by ", signed_percent(typical),
                       "; unless they share the changed code, look at the machine, its load and the build's flags"});
    }

    [[nodiscard]] std::optional<double> geomean() const {
        return logs_ == 0 ? std::nullopt : std::optional(std::exp(log_sum_ / static_cast<double>(logs_)));
    }

    [[nodiscard]] std::vector<std::string> notes(double threshold) const {
        using enum bench_change;
        std::vector<std::string> counts;
        for (const bench_change each : {slower, faster, same, unclear, broken, removed, added}) {
            const std::size_t count = changes_[static_cast<std::size_t>(each)];
            if (count != 0) counts.push_back(count_text(count).append(" ").append(to_string(each)));
        }
        std::vector<std::string> lines{join(counts, ", ")};
        if (const auto mean = geomean()) {
            lines[0] += "; geomean " + rounded_text(*mean, 4) + " (" + signed_percent(*mean) + ") over " +
                        counted(matched_, "pair");
        }
        if (matched_ != 0) lines.push_back("Threshold " + percent_text(threshold) + "; " + methods());
        for (const bench_change each : {broken, removed, added}) {
            const auto i = static_cast<std::size_t>(each);
            if (changes_[i] == 0) continue;
            lines.push_back(std::string(to_string(each)) + ": " + first_few(first_names_[i], changes_[i]));
        }
        return lines;
    }

private:
    [[nodiscard]] std::string methods() const {
        constexpr std::array<std::string_view, 4> ways{
            " judged by U test on samples", " judged by mean and spread", " judged by the threshold alone",
            " fell back on the threshold, with too few samples to reach the corrected level"};
        std::vector<std::string> used;
        for (std::size_t i = 0; i < ways.size(); ++i) {
            if (methods_[i] != 0) used.push_back(count_text(methods_[i]).append(ways[i]));
        }
        return join(used, "; ");
    }

    std::array<std::size_t, change_names.size()> changes_{};
    std::array<std::vector<std::string>, change_names.size()> first_names_;
    std::array<std::size_t, method_names.size()> methods_{};
    std::size_t matched_ = 0;
    std::size_t decided_ = 0;
    std::size_t maybe_spiked_ = 0;
    std::vector<std::string> first_maybe_spiked_;
    std::vector<double> ratios_;
    std::size_t logs_ = 0;
    double log_sum_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
