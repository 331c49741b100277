/// Decides which benchmarks changed. All are judged together, since among thousands some differ by chance.
///
/// - Samples: the U test at Holm's corrected level, and medians that differ by more than the threshold.
/// - Mean and spread: means that differ by more than the threshold, and by more than their corrected standard error.
/// - Single values: the threshold alone.
/// - Samples too few ever to reach the corrected level: the threshold, unless the change is within their scatter.
///   A gross change, with no overlap between the runs, counts however noisy they are.
#pragma once

#include <assay/profile/bench_change.hpp>
#include <assay/results/detail/table/measured_column.hpp>
#include <assay/stats/detail/median.hpp>
#include <assay/stats/detail/u_test.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

enum class method { samples, spread, threshold, too_few_samples };

/// One side of a comparison. `noise` is the standard deviation of a run as a share of the centre.
struct estimate {
    double centre = quiet_nan;
    double noise = quiet_nan;
    double runs = 1;
    std::optional<interval> bounds{};  ///< Of the median, at 95%.
};

struct judgement {
    estimate before{};
    estimate after{};
    double ratio = 1;                  ///< Above 1 is worse.
    std::optional<interval> bounds{};  ///< Of the ratio, at about 95%.
    std::optional<double> p{};         ///< Of the U test, uncorrected.
    bool apart = false;                ///< Every sample of one run is above every sample of the other.
    method how = method::threshold;
    bench_change change = bench_change::unclear;
};

/// `samples` are sorted.
inline estimate estimate_from_samples(const std::vector<double>& samples) {
    estimate made{median(samples), 0, static_cast<double>(samples.size()), median_interval(samples)};
    std::vector<double> deviations;
    deviations.reserve(samples.size());
    for (const double each : samples) deviations.push_back(std::abs(each - made.centre));
    constexpr double deviation_to_sigma = 1.4826;  // For normal data.
    if (made.centre > 0) made.noise = deviation_to_sigma * median(std::move(deviations)) / made.centre;
    return made;
}

inline estimate estimate_from_mean(const results::timing& read) {
    const std::vector<double>& samples = read.samples;
    if (samples.size() < 2) {
        const bool has_spread = is_finite(read.spread) && read.spread >= 0 && read.centre > 0;
        const double runs = is_finite(read.runs) && read.runs > 1 ? read.runs : 1;
        return {read.centre, has_spread ? read.spread / read.centre : quiet_nan, runs};
    }
    const auto count = static_cast<double>(samples.size());
    const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
    double squares = 0;
    for (const double each : samples) squares += (each - mean) * (each - mean);
    return {mean, mean > 0 ? std::sqrt(squares / (count - 1)) / mean : 0, count};
}

/// The median where there are samples.
inline estimate best_estimate(const results::timing& read) {
    return read.samples.size() >= 2 ? estimate_from_samples(read.samples) : estimate_from_mean(read);
}

class judge {
public:
    judge(double threshold, double alpha, bool higher_is_better)
        : threshold_(threshold), alpha_(alpha), higher_is_better_(higher_is_better) {}

    /// Both were measured, and their samples are sorted.
    void add(const results::timing& before, const results::timing& after) {
        judgement& made = judged_.emplace_back(judgement{estimate_from_mean(before), estimate_from_mean(after)});
        const bool with_spread = is_finite(made.before.noise) && is_finite(made.after.noise);
        if (with_spread) noises_.push_back(joint_noise(made.before, made.after));
        if (before.samples.size() >= 2 && after.samples.size() >= 2) {
            made.how = method::samples;
            made.p = test_.p_value(before.samples, after.samples);
            made.apart = before.samples.back() < after.samples.front() || after.samples.back() < before.samples.front();
        } else if (with_spread) {
            made.how = method::spread;
        }
        if (made.how != method::spread) {
            made.before = best_estimate(before);
            made.after = best_estimate(after);
        }
        const double worse = higher_is_better_ ? made.before.centre : made.after.centre;
        const double better = higher_is_better_ ? made.after.centre : made.before.centre;
        made.ratio = worse == better ? 1 : better == 0 ? infinity : worse / better;
    }

    /// In the order of add().
    std::vector<judgement> finish() {
        const double level = alpha_ / static_cast<double>((std::max)(noises_.size(), std::size_t{1}));
        corrected_z_ = two_sided_normal_z(level);
        const double largest_significant_p = holm_cutoff(noises_.size());
        usual_noise_ = median(noises_);
        for (judgement& each : judged_) {
            if (each.how == method::samples && least_p(each) > level) each.how = method::too_few_samples;
            if (each.how == method::threshold) {
                decide(each, true, true);
            } else if (each.how == method::samples) {
                decide_by_test(each, *each.p <= largest_significant_p);
            } else {
                decide_by_noise(each);
            }
        }
        return std::move(judged_);
    }

private:
    static constexpr double z_95 = 1.96;
    static constexpr double gross_ratio = 1.5;

    /// Few runs mostly understate their noise. Wilson and Hilferty's median of chi-squared says by how much.
    static double joint_noise(const estimate& a, const estimate& b) {
        const double freedom = a.runs + b.runs - 2;
        const double understated = freedom >= 1 ? std::pow(1 - 2 / (9 * freedom), 1.5) : 1;
        return std::hypot(a.noise, b.noise) / std::sqrt(2.0) / understated;
    }

    static double least_p(const judgement& of) {
        return u_test::least_p_value(static_cast<std::size_t>(of.before.runs), static_cast<std::size_t>(of.after.runs));
    }

    /// The smallest p must pass alpha/n, the next alpha/(n-1), and so on until one does not.
    [[nodiscard]] double holm_cutoff(std::size_t tests) const {
        std::vector<double> p_values;
        for (const judgement& each : judged_) {
            if (each.p) p_values.push_back(*each.p);
        }
        std::sort(p_values.begin(), p_values.end());
        std::size_t passed = 0;
        while (passed < p_values.size() && p_values[passed] <= alpha_ / static_cast<double>(tests - passed)) ++passed;
        return passed == 0 ? -1 : p_values[passed - 1];
    }

    /// A change of exactly the threshold must not pass it by a rounding error.
    [[nodiscard]] bool is_slight(double ratio) const noexcept { return std::abs(ratio - 1) <= threshold_ + 1e-12; }

    void decide(judgement& of, bool beyond_chance, bool precise) const noexcept {
        if (is_slight(of.ratio)) {
            of.change = precise ? bench_change::same : bench_change::unclear;
        } else if (beyond_chance) {
            of.change = of.ratio > 1 ? bench_change::slower : bench_change::faster;
        }
    }

    /// The standard error of the ratio's logarithm. A few runs can agree by luck, so they are taken to be no less
    /// noisy than the usual benchmark. A spread that comes without a count of runs is taken at its word.
    [[nodiscard]] double standard_error(const judgement& of) const {
        constexpr double enough_runs = 10;
        constexpr double median_over_mean = 1.2533;  // The ratio of their standard errors, for normal data.
        const auto of_side = [&](const estimate& side) {
            const bool few = side.runs > 1 && side.runs < enough_runs;
            return (few ? (std::max)(side.noise, usual_noise_) : side.noise) / std::sqrt(side.runs);
        };
        return std::hypot(of_side(of.before), of_side(of.after)) * (of.how == method::spread ? 1 : median_over_mean);
    }

    /// The two medians' intervals, combined as independent errors.
    [[nodiscard]] std::optional<interval> ratio_bounds(const judgement& of) const {
        const estimate& over = higher_is_better_ ? of.before : of.after;
        const estimate& under = higher_is_better_ ? of.after : of.before;
        if (!over.bounds || !under.bounds || over.bounds->low <= 0 || under.bounds->low <= 0) return std::nullopt;
        const double down =
            std::hypot(std::log(over.centre / over.bounds->low), std::log(under.bounds->high / under.centre));
        const double up =
            std::hypot(std::log(over.bounds->high / over.centre), std::log(under.centre / under.bounds->low));
        return interval{of.ratio / std::exp(down), of.ratio * std::exp(up)};
    }

    [[nodiscard]] interval noise_bounds(const judgement& of) const {
        const double factor = std::exp(z_95 * standard_error(of));
        return {of.ratio / factor, of.ratio * factor};
    }

    void decide_by_test(judgement& of, bool significant) const {
        of.bounds = ratio_bounds(of);
        const interval likely = of.bounds.value_or(noise_bounds(of));
        decide(of, significant, is_slight(likely.low) && is_slight(likely.high));
    }

    void decide_by_noise(judgement& of) const {
        const interval likely = noise_bounds(of);
        const double size = std::abs(std::log(of.ratio));
        const bool beyond_chance =
            size > corrected_z_ * standard_error(of) || (of.apart && size > std::log(gross_ratio));
        of.bounds = of.how == method::spread ? likely : ratio_bounds(of);
        // On the threshold a slight change is no change, unless the samples could not have shown a larger one.
        const bool precise = of.how == method::spread ? is_slight(likely.low) && is_slight(likely.high)
                                                      : is_slight(likely.high / of.ratio);
        decide(of, beyond_chance, precise);
    }

    double threshold_;
    double alpha_;
    bool higher_is_better_;
    u_test test_;
    std::vector<judgement> judged_;
    std::vector<double> noises_;  // One for each benchmark that is tested.
    double usual_noise_ = 0;
    double corrected_z_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
