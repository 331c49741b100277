/// Whether the newest values of a series lie above an earlier level, and have stayed there.
///
/// The level and the noise come from the earlier values alone, and the newest count only through their order
/// statistics. So raising any value from the start of a rise on can never hide it. All values are finite.
#pragma once

#include <assay/stats/detail/outliers.hpp>
#include <assay/stats/detail/stretch.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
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
        constexpr double least_correlation =
            0.5;  // Timings drift, and a few dozen values cannot show that they do not.
        constexpr double most_correlation = 0.9;
        const double between_neighbours = noise_deviation(values);
        const std::size_t lag = std::clamp(values.size() / 5, std::size_t{1}, longest_lag);
        deviation_ = (std::max)(between_neighbours, noise_deviation(values, lag));
        if (deviation_ > 0)
            correlation_ =
                std::clamp(1 - squared(between_neighbours / deviation_), least_correlation, most_correlation);
        // An estimate from few values may be far too low.
        deviation_ *= 1 + 2 / static_cast<double>(values.size());
    }

    /// Of the mean of `count` neighbours.
    [[nodiscard]] double standard_error(std::size_t count) const noexcept {
        const auto n = static_cast<double>(count);
        return deviation_ * std::sqrt(1 / (1 + (n - 1) * (1 - correlation_) / (1 + correlation_)));
    }

private:
    double deviation_ = 0;
    double correlation_ = 0;
};

class rise_finder {
public:
    /// `values` must outlive it. A rise counts if it is more than `threshold` times the size of the earlier level.
    rise_finder(std::span<const double> values, double threshold) : values_(values), threshold_(threshold) {
        if (values.size() < 2 * shortest_rise) return;
        const auto newest = values.last(shortest_rise);
        if (excess(*std::min_element(values.begin(), values.end()), *std::max_element(newest.begin(), newest.end())) <=
            0)
            return;
        for (std::size_t count = shortest_rise; count + shortest_rise <= values.size(); count += 1 + count / 8) {
            const std::size_t spikes = (std::max)(shortest_rise - 1, count / 4);
            const double height = mean(ranked(values.last(count), count / 4, count - spikes));
            const std::size_t upper = (std::max)(count / 2, shortest_rise - 1);
            tails_.push_back({count, height, ranked(values.last(count), upper, upper + 1).front()});
        }
        const std::size_t end = values.size() - shortest_rise;
        for (std::size_t count = shortest_rise; count < shortest_stay && count <= end; ++count) add_level(0, count);
        for (std::size_t count = shortest_stay; count <= end; count *= 2) {
            const std::size_t stride = count == shortest_stay ? 1 : count / 2;
            for (std::size_t first = 0; first + count <= end; first += stride) add_level(first, count);
        }
        std::sort(levels_.begin(), levels_.end(), [](const level& a, const level& b) { return a.height < b.height; });
    }

    /// Of the rises that pass, the one with the most values past the limit, less those within it.
    [[nodiscard]] std::optional<lasting_rise> find() const {
        std::optional<lasting_rise> found;
        double best_score = 0;
        for (const tail& newest : tails_) {
            const std::optional<double> reference = exceeded_level(newest);
            if (!reference) continue;
            const std::size_t start = values_.size() - newest.count;
            const double limit = *reference + threshold_ * std::abs(*reference);
            double score = 0;
            for (const double each : values_.subspan(start)) score += each > limit ? 1 : -1;
            if (!found || score > best_score) {
                found = {start, *reference, newest.height};
                best_score = score;
            }
        }
        return found;
    }

private:
    static constexpr std::size_t shortest_rise = 3;
    static constexpr std::size_t shortest_stay = 5;

    /// The newest `count` values.
    struct tail {
        std::size_t count;
        double height;  // A trimmed mean, which two spikes cannot raise.
        double upper;   // A median, which two dips cannot lower.
    };

    struct level {
        std::size_t end;
        std::size_t count;
        double height;
        double own_error;  // The standard error by its own scatter, for a stretch that was noisier than most.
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

    void add_level(std::size_t first, std::size_t count) {
        const std::size_t trimmed = (count + 1) / 4;
        const auto middle = ranked(values_.subspan(first, count), trimmed, count - trimmed);
        levels_.push_back({first + count, count, mean(middle),
                           (middle.back() - middle.front()) / std::sqrt(static_cast<double>(count))});
    }

    /// A change of exactly the threshold is none, whichever way it was rounded.
    [[nodiscard]] double excess(double from, double to) const noexcept {
        return to - from - (threshold_ + 1e-9) * std::abs(from);
    }

    /// The height of the earlier level that `newest` lies above, if there is one.
    [[nodiscard]] std::optional<double> exceeded_level(const tail& newest) const {
        constexpr std::size_t values_for_noise = 200;
        constexpr double errors_past_level = 3.8;
        constexpr double errors_past_limit = 0.7;
        if (excess(levels_.front().height, newest.height) <= 0) return std::nullopt;
        const auto earlier = values_.first(values_.size() - newest.count);
        const correlated_noise noise(earlier.last((std::min)(earlier.size(), values_for_noise)));

        // Among many stretches some lie low by chance, so the lowest is chosen by an upper bound on its height.
        const level* lowest = nullptr;
        double lowest_bound = 0;
        double lowest_error = 0;
        for (const level& each : levels_) {
            if (lowest != nullptr && each.height >= lowest_bound) break;
            if (each.end > earlier.size()) continue;
            const double error = (std::max)(noise.standard_error(each.count), each.own_error);
            const double rivals = static_cast<double>(earlier.size()) / static_cast<double>(each.count);
            const double bound = each.height + (4 + std::sqrt(2 * std::log(rivals))) * error;
            if (lowest != nullptr && bound >= lowest_bound) continue;
            lowest = &each;
            lowest_bound = bound;
            lowest_error = error;
        }

        const double error = std::hypot(lowest_error, noise.standard_error(newest.count));
        if (newest.height - lowest->height <= errors_past_level * error ||
            excess(lowest->height, newest.height) <= errors_past_limit * error) {
            return std::nullopt;
        }
        for (const tail& since : tails_) {
            if (since.count > newest.count) break;
            const bool recovered = excess(lowest->height, since.upper) <= 0;
            if (recovered) return std::nullopt;
        }
        return lowest->height;
    }

    std::span<const double> values_;
    double threshold_;
    std::vector<tail> tails_;    // Shortest first.
    std::vector<level> levels_;  // Lowest first.
    std::vector<double> scratch_;
};

}  // namespace assay::inline ASSAY_ABI::detail
