/// Whether the newest values of a series lie above an earlier level, and have stayed there.
///
/// Each earlier stretch is tried as the level. Its height and its noise come from the values up to its end, and later
/// values count only through their order statistics. So raising any value after that stretch can never hide the rise.
/// The constants were chosen on simulated noise; docs/benchmarks.md has the rates. All values are finite.
#pragma once

#include <assay/stats/detail/outliers.hpp>
#include <assay/stats/detail/stretch.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct lasting_rise {
    std::size_t start = 0;  ///< The first of the values that lie higher.
    double from = 0;
    double to = 0;
};

/// Noise in which each value is correlated with the one before (AR(1)), estimated so that steps and spikes hardly
/// count.
class correlated_noise {
public:
    /// There are at least three values.
    explicit correlated_noise(std::span<const double> values) {
        constexpr std::size_t longest_lag = 12;
        constexpr double most_correlation = 0.9;
        constexpr double least_correlation =
            0.2;  // Timings drift, and a few dozen values cannot show that they do not.
        const double between_neighbours = noise_deviation(values);
        const std::size_t lag = std::clamp(values.size() / 5, std::size_t{1}, longest_lag);
        deviation_ = (std::max)(between_neighbours, noise_deviation(values, lag));
        if (deviation_ > 0) {
            const double correlation =
                std::clamp(1 - squared(between_neighbours / deviation_), least_correlation, most_correlation);
            worth_ = (1 - correlation) / (1 + correlation);
        }
        // An estimate from few values may be far too low.
        deviation_ *= 1 + 2 / static_cast<double>(values.size());
    }

    /// Of the mean of `count` neighbours.
    [[nodiscard]] double standard_error(std::size_t count) const noexcept {
        return deviation_ / std::sqrt(1 + static_cast<double>(count - 1) * worth_);
    }

    [[nodiscard]] correlated_noise times(double factor) const noexcept {
        correlated_noise scaled = *this;
        scaled.deviation_ *= factor;
        return scaled;
    }

private:
    double deviation_ = 0;
    double worth_ = 1;  // Of each further value, in independent ones.
};

/// The noise of a series as it was at each position, from the values before that position alone.
class past_noise {
public:
    /// `values` must outlive it.
    explicit past_noise(std::span<const double> values) : values_(values) {}

    /// At the level of the `count` values before `end`. It is quickest if `end` never falls from call to call.
    correlated_noise at(std::size_t end, std::size_t count, double height) {
        constexpr std::size_t longest_stride = 32;
        constexpr std::size_t most_values = 200;
        constexpr std::size_t fewest_own_values = 10;
        constexpr double own_penalty = 1.8;
        const std::size_t known = end - end % std::clamp(std::bit_floor(end / 8), std::size_t{1}, longest_stride);
        const correlated_noise usual = usual_.of(values_.first(known).last((std::min)(known, most_values)), height);
        if (count < fewest_own_values) return usual;
        // Many steps pass for noise, and noise may die down. So the level's own counts, if that is far less.
        const correlated_noise own =
            own_.of(values_.first(end).last((std::min)(count, most_values)), height).times(own_penalty);
        return own.standard_error(1) < usual.standard_error(1) ? own : usual;
    }

private:
    /// Keeps its last estimate.
    class estimator {
    public:
        /// A timing's noise is a share of it, so it shrinks with a gain.
        correlated_noise of(std::span<const double> values, double height) {
            if (!noise_ || values.data() != last_.data() || values.size() != last_.size()) {
                last_ = values;
                const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
                is_share_ = *lowest > 0 || *highest < 0;
                std::vector<double> scaled(values.begin(), values.end());
                for (double& each : scaled) each = is_share_ ? std::log(std::abs(each)) : each;
                noise_.emplace(scaled);
            }
            return is_share_ ? noise_->times(std::abs(height)) : *noise_;
        }

    private:
        std::span<const double> last_;
        bool is_share_ = false;
        std::optional<correlated_noise> noise_;
    };

    std::span<const double> values_;
    estimator usual_;
    estimator own_;
};

class rise_finder {
public:
    /// `values` must outlive it. A rise counts if it is more than `threshold` times the size of the earlier level.
    rise_finder(std::span<const double> values, double threshold)
        : values_(values), threshold_(threshold), noise_(values) {
        if (values.size() < 2 * shortest_rise) return;
        const auto last_stay = values.last(shortest_stay);
        const double peak = *std::max_element(last_stay.begin(), last_stay.end());
        if (excess(*std::min_element(values.begin(), values.end()), peak) <= 0) return;
        for (std::size_t count = shortest_rise; count + shortest_rise <= values.size(); count += 1 + count / 8) {
            const auto newest = values.last(count);
            const std::size_t spikes = (std::max)(shortest_rise - 1, count / 4);
            const std::size_t upper = (std::max)(count / 2, shortest_rise - 1);
            tail& added = tails_.emplace_back(tail{count, mean(ranked(newest, count / 4, count - spikes))});
            added.upper = ranked(newest, upper, upper + 1).front();
            added.lower = ranked(newest, count / 8, count / 8 + 1).front();
            highest_ = count == shortest_rise ? added.height : (std::max)(highest_, added.height);
        }
        highest_ = (std::min)(highest_, peak);
    }

    /// The end of the first level that the newest values lie above. No value from there on hides that by rising.
    [[nodiscard]] std::optional<std::size_t> end_of_first_exceeded_level() {
        std::optional<std::size_t> end;
        for_each_level([&](const level& each) {
            for_each_tail_above(each, [&](const tail&) { end = each.end; });
            return !end;
        });
        return end;
    }

    /// The rise above the most certain of those levels that has the most values past the limit, less those within it.
    [[nodiscard]] std::optional<lasting_rise> find() {
        const auto ceiling = [](const level& of) { return of.height + of.margin + 3 * of.error; };
        std::optional<level> surest;
        for_each_level([&](const level& each) {
            if (!surest || ceiling(each) < ceiling(*surest))
                for_each_tail_above(each, [&](const tail&) { surest = each; });
            return true;
        });
        if (!surest) return std::nullopt;
        std::optional<lasting_rise> found;
        double best_score = 0;
        for_each_tail_above(*surest, [&](const tail& newest) {
            double score = 0;
            for (const double each : values_.last(newest.count)) score += excess(surest->height, each) > 0 ? 1 : -1;
            if (found && score <= best_score) return;
            found = {values_.size() - newest.count, surest->height, newest.height};
            best_score = score;
        });
        return found;
    }

private:
    static constexpr std::size_t shortest_rise = 3;
    static constexpr std::size_t shortest_stay = 5;

    /// The newest `count` values.
    struct tail {
        std::size_t count = 0;
        double height = 0;  // A trimmed mean, which two spikes cannot raise.
        double upper = 0;   // A median, which two dips cannot lower.
        double lower = 0;   // An eighth of the values lie below it.
    };

    struct level {
        std::size_t end;
        double height;
        correlated_noise noise;
        double doubt;   // By this factor the noise may be larger. Later values lower it as they rise.
        double error;   // The standard error of the height, with that doubt.
        double margin;  // By so much the lowest of many stretches may lie low by chance.
    };

    static double mean(std::span<const double> values) noexcept {
        return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    }

    /// The values of the ranks from `first` up to `end`: the least of them first, the largest last, in linear time.
    std::span<const double> ranked(std::span<const double> values, std::size_t first, std::size_t end) {
        scratch_.assign(values.begin(), values.end());
        const auto at = [&](std::size_t rank) { return scratch_.begin() + static_cast<std::ptrdiff_t>(rank); };
        std::nth_element(scratch_.begin(), at(end - 1), scratch_.end());
        std::nth_element(scratch_.begin(), at(first), at(end - 1));
        return {at(first), at(end)};
    }

    /// A change of exactly the threshold is none, whichever way it was rounded.
    [[nodiscard]] double excess(double from, double to) const noexcept {
        return to - from - (threshold_ + 1e-9) * std::abs(from);
    }

    /// Nothing if no tail is past the threshold.
    std::optional<level> level_of(std::size_t end, std::size_t count) {
        const auto own = values_.first(end).last(count);
        const std::size_t trimmed = (count + 1) / 4;
        if (std::none_of(own.begin(), own.end(), [&](double each) { return excess(each, highest_) > 0; }))
            return std::nullopt;
        const auto middle = ranked(own, trimmed, count - trimmed);
        const double height = mean(middle);
        if (excess(height, highest_) <= 0) return std::nullopt;
        const correlated_noise noise = noise_.at(end, count, height);
        const double doubt = doubt_of(noise, end, height);
        // The stretch may have been noisier than most.
        const double own_error = (middle.back() - middle.front()) / std::sqrt(static_cast<double>(count));
        const double error = (std::max)(doubt * noise.standard_error(count), own_error);
        const double rivals = static_cast<double>(end) / static_cast<double>(count);
        return level{end, height, noise, doubt, error, (0.7 + 1.1 * std::sqrt(2 * std::log(rivals))) * error};
    }

    /// A short history may have been quiet by luck, if later values come back down to its level.
    [[nodiscard]] double doubt_of(const correlated_noise& noise, std::size_t end, double height) const {
        const double deviation = noise.standard_error(1);
        if (deviation <= 0) return 1;
        const auto is_later = [&](const tail& each) { return end + each.count <= values_.size(); };
        const tail& longest = *std::prev(std::partition_point(tails_.begin(), tails_.end(), is_later));
        const double depth = std::clamp((height - longest.lower) / deviation + 0.5, 0.0, 2.0);
        return 1 + 5 * depth / std::sqrt(static_cast<double>(end));
    }

    /// In the order of their ends, while `visit` returns true. Stretches of 5, 10, 20 values and so on overlap by half
    /// or more, and one more runs from the first value.
    template <class Visit>
    void for_each_level(Visit visit) {
        const auto goes_on = [&](std::size_t end, std::size_t count) {
            const std::optional<level> found = level_of(end, count);
            return !found || visit(*found);
        };
        if (tails_.empty()) return;
        std::size_t next_whole = shortest_rise;
        for (std::size_t end = shortest_rise; end + shortest_rise <= values_.size(); ++end) {
            if (end == next_whole) {
                if (!goes_on(end, end)) return;
                next_whole += 1 + end / 16;
            }
            for (std::size_t count = shortest_stay; count < end; count *= 2) {
                if (count != shortest_stay && end % (count / 2) != 0) break;
                if (!goes_on(end, count)) return;
            }
        }
    }

    template <class Visit>
    void for_each_tail_above(const level& earlier, Visit visit) const {
        constexpr double errors_past_level = 3.7;
        constexpr double errors_despite_dips = 7;
        constexpr double errors_past_limit = 0.4;
        constexpr double eighth_in_deviations = 1.15;
        const double allowed_dip = eighth_in_deviations * earlier.noise.standard_error(1);
        for (const tail& newest : tails_) {
            if (earlier.end + newest.count > values_.size()) return;
            const double own_error = earlier.noise.standard_error(newest.count);
            const bool recovered = excess(earlier.height, newest.upper + own_error - earlier.margin) <= 0;
            if (recovered) return;
            // Values that dip further than the noise allows may mean that it was underestimated.
            const bool dips = excess(earlier.height, newest.lower + allowed_dip) <= 0;
            const double error = std::sqrt(squared(earlier.error) + squared(earlier.doubt * own_error));
            const double reached = newest.height - earlier.margin;
            if (reached - earlier.height > (dips ? errors_despite_dips : errors_past_level) * error &&
                excess(earlier.height, reached) > errors_past_limit * error)
                visit(newest);
        }
    }

    std::span<const double> values_;
    double threshold_;
    past_noise noise_;
    std::vector<tail> tails_;  // Shortest first.
    double highest_ = 0;       // Of their heights, unless the last few values all lie lower.
    std::vector<double> scratch_;
};

}  // namespace assay::inline ASSAY_ABI::detail
