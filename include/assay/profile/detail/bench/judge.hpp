/// Decides which benchmarks changed. All are judged together, since among thousands some differ by chance.
///
/// A change past the threshold counts if any of these shows it:
/// - the U test, at Holm's corrected level;
/// - its size against the old run's noise, if the runs hardly overlap;
/// - for samples too few for the test, a gross size with no overlap at all;
/// - for single values, nothing more.
///
/// With few runs, a slowdown that only its size shows must also be more than spikes like the old run's explain.
/// None of this counts the new run's scatter against it, so a slower benchmark cannot pass by getting slower still.
#pragma once

#include <assay/profile/bench_change.hpp>
#include <assay/profile/detail/bench/spikes.hpp>
#include <assay/results/detail/table/measured_column.hpp>
#include <assay/stats/detail/median.hpp>
#include <assay/stats/detail/u_test.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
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
    method how = method::threshold;
    bench_change change = bench_change::unclear;
    bool may_be_spikes = false;  ///< It is unclear for that reason alone.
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

/// The mean of a profile's launches without the slowest hundredth, and at least without one: a first launch is often
/// cold.
inline estimate estimate_from_launches(const results::timing& read) {
    const auto dropped = static_cast<std::ptrdiff_t>(1 + read.samples.size() / 100);
    return estimate_from_mean({.samples = {read.samples.begin(), read.samples.end() - dropped}});
}

class judge {
public:
    judge(double threshold, double alpha, bool higher_is_better)
        : threshold_(threshold), alpha_(alpha), higher_is_better_(higher_is_better) {}

    /// Both were measured, and their samples are sorted.
    void add(const results::timing& before, const results::timing& after) {
        evidence& found = pairs_.emplace_back();
        judgement& made = found.made = {estimate_from_mean(before), estimate_from_mean(after)};
        if (before.samples.size() >= 2 && after.samples.size() >= 2) {
            made.how = method::samples;
        } else if (is_finite(made.before.noise) && is_finite(made.after.noise)) {
            made.how = method::spread;
        }
        if (made.how != method::spread) {
            made.before = best_estimate(before);
            made.after = best_estimate(after);
        }
        made.ratio = ratio_of(made);
        found.size = std::abs(std::log(made.ratio));
        found.is_of_launches = before.launches != 0 && after.launches != 0;
        if (made.how == method::threshold) return;
        ++tests_;
        old_noises_.push_back(unbiased_noise(made.before, made.how));
        if (made.how == method::samples) compare_samples(before, after, found);
        if (!found.is_of_launches) note_spikes(before, after, found);
    }

    /// In the order of add().
    std::vector<judgement> finish() {
        const double level = alpha_ / static_cast<double>((std::max)(tests_, std::size_t{1}));
        corrected_z_ = two_sided_normal_z(level);
        usual_noise_ = median(old_noises_);
        const double cutoff_if_slower = holm_cutoff(true);
        const double cutoff_if_faster = holm_cutoff(false);
        for (evidence& each : pairs_) {
            judgement& made = each.made;
            if (made.how == method::samples && least_p(made) > level) made.how = method::too_few_samples;
            if (made.how == method::threshold) {
                decide_single(each);
            } else if (made.how == method::spread) {
                decide_by_spread(made);
            } else {
                decide_by_samples(each, made.ratio > 1 ? cutoff_if_slower : cutoff_if_faster);
            }
        }
        excuse_spikes();
        std::vector<judgement> judged;
        judged.reserve(pairs_.size());
        for (const evidence& each : pairs_) judged.push_back(each.made);
        return judged;
    }

private:
    static constexpr double z_95 = 1.96;
    static constexpr double gross_ratio = 1.5;
    static constexpr double few_runs = 10;

    /// What the samples of a pair show, on the side to which its ratio points.
    struct evidence {
        judgement made{};
        double p = 1;
        double size = 0;  // The logarithm of the ratio, taken halfway back from the new median to its quartile.
        bool apart = false;
        bool nearly_apart = false;  // But for a quarter of the old samples, which may be cold, and a tenth of the new.
        bool is_of_launches = false;
        bool is_certain = false;  // Spikes or not.
        std::unique_ptr<judgement> by_mean{};
        std::vector<double>
            excesses{};  // With few runs: of the new samples, or of their calm mean, over a calm old run.
    };

    [[nodiscard]] double ratio_of(const judgement& of) const noexcept {
        const double worse = higher_is_better_ ? of.before.centre : of.after.centre;
        const double better = higher_is_better_ ? of.after.centre : of.before.centre;
        return worse == better ? 1 : better == 0 ? infinity : worse / better;
    }

    void compare_samples(const results::timing& before, const results::timing& after, evidence& found) {
        const std::vector<double>& old_samples = before.samples;
        const std::vector<double>& new_samples = after.samples;
        const bool rose = found.made.after.centre > found.made.before.centre;
        // Counted from the end that faces the other run.
        const auto old_at = [&](std::size_t i) { return old_samples[rose ? old_samples.size() - 1 - i : i]; };
        const auto new_at = [&](std::size_t i) { return new_samples[rose ? i : new_samples.size() - 1 - i]; };
        const auto is_beyond = [&](double figure, double other) { return rose ? figure > other : figure < other; };
        found.made.p = test_.p_value(old_samples, new_samples);
        found.p =
            rose ? test_.p_value_if_above(old_samples, new_samples) : test_.p_value_if_above(new_samples, old_samples);
        found.apart = is_beyond(new_at(0), old_at(0));
        found.nearly_apart = is_beyond(new_at(new_samples.size() / 10), old_at((old_samples.size() + 1) / 4));
        const double reached = std::midpoint(new_at(new_samples.size() / 4), new_at((new_samples.size() - 1) / 2));
        found.size =
            is_beyond(reached, found.made.before.centre) ? std::abs(std::log(reached / found.made.before.centre)) : 0;

        // One kernel serves problems of many sizes, and its median says nothing of the large ones.
        if (!found.is_of_launches || old_samples.size() < 3 || new_samples.size() < 3 || higher_is_better_) return;
        found.by_mean =
            std::make_unique<judgement>(judgement{estimate_from_launches(before), estimate_from_launches(after)});
        found.by_mean->ratio = ratio_of(*found.by_mean);
        found.by_mean->how = method::spread;
    }

    /// How much worse than `calm` a figure is, as a share of that.
    [[nodiscard]] double excess(double figure, double calm) const noexcept {
        return (higher_is_better_ ? calm - figure : figure - calm) / calm;
    }

    /// What the other runs took, if the whole deviation comes from one spike.
    [[nodiscard]] double calm_mean(const estimate& side) const noexcept {
        return side.centre * (1 + (higher_is_better_ ? 1 : -1) * side.noise / std::sqrt(side.runs));
    }

    [[nodiscard]] std::vector<double> excesses(const std::vector<double>& samples, double calm) const {
        std::vector<double> sizes;
        sizes.reserve(samples.size());
        for (const double each : samples) sizes.push_back(excess(each, calm));
        if (higher_is_better_) std::reverse(sizes.begin(), sizes.end());
        return sizes;
    }

    void note_spikes(const results::timing& before, const results::timing& after, evidence& found) {
        const judgement& made = found.made;
        if (made.before.runs < 2 || made.after.runs < 2 || made.after.runs > few_runs) return;
        const std::size_t count = before.samples.size();
        const double calm = made.how == method::spread
                                ? calm_mean(made.before)
                                : before.samples[higher_is_better_ ? count / 2 : (count - 1) / 2];
        if (calm <= 0) return;
        if (made.how == method::samples) {
            spikes_.add(excesses(before.samples, calm), count);
            found.excesses = excesses(after.samples, calm);
        } else if (made.before.runs <= few_runs) {
            const double spike = made.before.runs * excess(made.before.centre, calm);
            spikes_.add({&spike, 1}, static_cast<std::size_t>(made.before.runs));
            found.excesses = {excess(calm_mean(made.after), calm)};
        }
    }

    [[nodiscard]] double chance_of_spikes(const evidence& found) const {
        if (found.is_certain || found.excesses.empty()) return 0;
        if (found.made.how != method::spread) return spikes_.chance_of_samples(found.excesses);
        return spikes_.chance_of_mean(found.excesses.front(), static_cast<std::size_t>(found.made.after.runs));
    }

    void excuse_spikes() {
        spikes_.close();
        std::vector<judgement*> slower;
        std::vector<double> chances;
        for (evidence& each : pairs_) {
            if (each.made.change != bench_change::slower || each.excesses.empty()) continue;
            slower.push_back(&each.made);
            chances.push_back(chance_of_spikes(each));
        }
        const double largest = largest_unexplained_chance(chances, tests_, alpha_);
        for (std::size_t i = 0; i < slower.size(); ++i) {
            slower[i]->may_be_spikes = chances[i] > largest;
            if (slower[i]->may_be_spikes) slower[i]->change = bench_change::unclear;
        }
    }

    /// Few runs mostly understate their noise. The factors bring the typical estimate from normal data to the truth.
    static double unbiased_noise(const estimate& side, method how) {
        if (side.runs < 2) return side.noise;
        if (how == method::spread) return side.noise / std::pow(1 - 2 / (9 * (side.runs - 1)), 1.5);
        return side.noise * (side.runs < 3 ? std::sqrt(2.0) : side.runs / (side.runs - 1.25));
    }

    static double least_p(const judgement& of) {
        return u_test::least_p_value(static_cast<std::size_t>(of.before.runs), static_cast<std::size_t>(of.after.runs));
    }

    /// The smallest p must pass alpha/n, the next alpha/(n-1), and so on until one does not. Each direction is taken
    /// apart, so that a benchmark that stops being faster does not acquit a slower one.
    [[nodiscard]] double holm_cutoff(bool slower) const {
        std::vector<double> p_values;
        for (const evidence& each : pairs_) {
            if (each.made.p && (each.made.ratio > 1) == slower) p_values.push_back(each.p);
        }
        std::sort(p_values.begin(), p_values.end());
        std::size_t passed = 0;
        while (passed < p_values.size() && p_values[passed] <= alpha_ / static_cast<double>(tests_ - passed)) ++passed;
        return passed == 0 ? -1 : p_values[passed - 1];
    }

    /// A change of exactly the threshold must not pass it by a rounding error.
    [[nodiscard]] bool is_slight(double ratio) const noexcept { return std::abs(ratio - 1) <= threshold_ + 1e-12; }
    [[nodiscard]] bool is_slight(interval ratios) const noexcept {
        return is_slight(ratios.low) && is_slight(ratios.high);
    }

    void decide(judgement& of, bool beyond_chance, bool precise) const noexcept {
        if (is_slight(of.ratio)) {
            of.change = precise ? bench_change::same : bench_change::unclear;
        } else if (beyond_chance) {
            of.change = of.ratio > 1 ? bench_change::slower : bench_change::faster;
        }
    }

    /// A few runs can agree by luck, so they are taken to be no less noisy than the old run's usual benchmark. A spread
    /// that comes without a count of runs is taken at its word.
    [[nodiscard]] double noise_of(const estimate& side) const {
        return side.runs > 1 && side.runs <= few_runs ? (std::max)(side.noise, usual_noise_) : side.noise;
    }

    static double error_factor(const judgement& of) noexcept {
        constexpr double median_over_mean = 1.2533;  // The ratio of their standard errors, for normal data.
        return of.how == method::spread ? 1 : median_over_mean;
    }

    /// The logarithm of the largest ratio that chance explains, if the new run is no different from the old.
    [[nodiscard]] double reach_of_chance(const judgement& of) const {
        return corrected_z_ * error_factor(of) * noise_of(of.before) *
               std::sqrt(1 / of.before.runs + 1 / of.after.runs);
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
        const double error =
            std::hypot(noise_of(of.before) / std::sqrt(of.before.runs), noise_of(of.after) / std::sqrt(of.after.runs));
        const double factor = std::exp(z_95 * error_factor(of) * error);
        return {of.ratio / factor, of.ratio * factor};
    }

    /// A profile's other kernels show how much one launch varies.
    void decide_single(evidence& found) const {
        const bool noise_is_known = found.is_of_launches && !old_noises_.empty();
        decide(found.made, !noise_is_known || found.size > corrected_z_ * std::sqrt(2.0) * usual_noise_, true);
    }

    void decide_by_spread(judgement& of) const {
        // A single spike raises a mean and its standard error alike, and nothing raises the error by more than the
        // mean. So their difference ignores one spike, yet never falls when a run gets slower.
        const double own_error = of.after.runs > 1 ? of.after.noise / std::sqrt(of.after.runs) : 0;
        const double change = of.after.centre / of.before.centre;
        const double size =
            change > 1 ? std::log((std::max)(change * (1 - own_error), 1.0)) : -std::log(change * (1 + own_error));
        // One cold run inflates the old deviation. So for a gross change, only the old mean's own error counts.
        const bool gross =
            size > std::log(gross_ratio) && size > corrected_z_ * of.before.noise / std::sqrt(of.before.runs);
        of.bounds = noise_bounds(of);
        decide(of, gross || size > reach_of_chance(of), is_slight(*of.bounds));
    }

    void decide_by_samples(evidence& found, double largest_significant_p) const {
        judgement& made = found.made;
        const bool too_few = made.how == method::too_few_samples;
        const bool beyond_chance = found.p <= largest_significant_p ||
                                   (found.nearly_apart && found.size > reach_of_chance(made)) ||
                                   (too_few && found.apart && std::abs(std::log(made.ratio)) > std::log(gross_ratio));
        // Three samples that are all far too slow are no spikes, and least of all cold starts.
        const bool all_slower =
            found.excesses.size() >= 3 && found.excesses.front() > (std::max)(threshold_, reach_of_chance(made));
        found.is_certain = found.p <= largest_significant_p || all_slower;
        made.bounds = ratio_bounds(made);
        const interval likely = noise_bounds(made);
        // Without the test a slight change is no change, unless the samples could not have shown a larger one.
        decide(made, beyond_chance,
               too_few ? is_slight(likely.high / made.ratio) : is_slight(made.bounds.value_or(likely)));

        if (!found.by_mean || made.change == bench_change::slower) return;
        judgement& by_mean = *found.by_mean;
        decide_by_spread(by_mean);
        if (by_mean.ratio > 1 && !is_slight(by_mean.ratio)) made = by_mean;
    }

    double threshold_;
    double alpha_;
    bool higher_is_better_;
    u_test test_;
    spike_record spikes_;
    std::vector<evidence> pairs_;
    std::size_t tests_ = 0;
    std::vector<double> old_noises_;  // One for each test.
    double usual_noise_ = 0;
    double corrected_z_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
