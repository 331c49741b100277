/// The levels at which a series has settled: one between two change points, or more where it drifts between them.
#pragma once

#include <assay/stats/detail/outliers.hpp>
#include <assay/stats/detail/stretch.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

struct level {
    double height = 0;
    std::size_t position = 0;  ///< The last value at this level.
    std::size_t entered = 0;   ///< Where the last step before it lies; 0 if there is none.
};

/// n times the variance of a mean of n values: more than their variance, where noise is correlated. It is taken about
/// short straight lines, so that drift does not count as noise.
inline double long_run_variance(std::span<const double> values) {
    const std::size_t blocks =
        (std::max)(std::size_t{1}, values.size() / std::clamp<std::size_t>(values.size() / 3, 8, 48));
    double scatter = 0;
    double roughness = 0;
    for (std::size_t i = 0; i < blocks; ++i) {
        const std::size_t from = values.size() * i / blocks;
        const stretch sums = stretch::of(values.subspan(from, values.size() * (i + 1) / blocks - from));
        scatter += sums.scatter_about_line();
        roughness += sums.roughness - sums.slope() * (2 * (sums.last - sums.first) - (sums.count - 1) * sums.slope());
    }
    const auto differences = static_cast<double>((std::max)(values.size() - blocks, std::size_t{1}));
    // Fitting the lines hides some correlation. Past the bound, wandering counts as drift.
    const double seen = neighbour_correlation(scatter, roughness);
    const double correlation = std::clamp(seen * (1 + 4 * static_cast<double>(blocks) / differences), 0.0, 0.8);
    const double allowance_for_few_values = squared(1 + 4 / differences);
    return allowance_for_few_values * (std::max)(0.0, roughness) / (2 * differences) * (1 + correlation) /
           squared(1 - correlation);
}

/// Describes the values between two change points as flat, as a line, or as two halves that are described likewise,
/// whichever leaves the least scatter after a penalty for each further parameter.
class drift_fit {
public:
    drift_fit(std::span<const double> values, std::size_t from, std::size_t to) : values_(values), entered_(from) {
        constexpr double required_evidence = 20;
        const auto own = values.subspan(from, to - from);
        penalty_ = required_evidence * (std::max)(long_run_variance(own), stretch::of(own).least_variance());
        describe(from, to);
    }

    [[nodiscard]] const std::vector<level>& levels() const noexcept { return levels_; }

private:
    static constexpr std::size_t shortest_line = 6;

    /// Appends the levels, and returns their cost.
    double describe(std::size_t from, std::size_t to) {
        const auto own = values_.subspan(from, to - from);
        const stretch sums = stretch::of(own);
        const bool sloped = own.size() >= shortest_line && sums.scatter_about_line() + penalty_ < sums.scatter;
        const double cost = sloped ? sums.scatter_about_line() + penalty_ : sums.scatter;
        if (own.size() >= 2 * shortest_line && cost > penalty_) {
            const std::size_t known = levels_.size();
            const std::size_t middle = from + own.size() / 2;
            double halves = penalty_ + describe(from, middle);
            halves += describe(middle, to);
            if (halves < cost) return halves;
            levels_.resize(known);
        }
        if (sloped) {
            const auto [lowest, highest] = std::minmax_element(own.begin(), own.end());
            const double half_rise = sums.slope() * (sums.count - 1) / 2;
            levels_.push_back({std::clamp(sums.mean - half_rise, *lowest, *highest), from, entered_});
            levels_.push_back({std::clamp(sums.mean + half_rise, *lowest, *highest), to - 1, entered_});
        } else {
            levels_.push_back({sums.mean, to - 1, entered_});
        }
        return cost;
    }

    std::span<const double> values_;
    std::size_t entered_;
    double penalty_ = 0;
    std::vector<level> levels_;
};

/// 0, the steps, then the end. A change point within a steady drift is no step: a line fits across it better.
inline std::vector<std::size_t> edges_of_steps(std::span<const double> values,
                                               std::span<const std::size_t> change_points) {
    std::vector<std::size_t> edges{0};
    stretch before;
    double unexplained = 0;
    for (std::size_t i = 0; i <= change_points.size(); ++i) {
        const std::size_t from = i == 0 ? 0 : change_points[i - 1];
        const std::size_t to = i == change_points.size() ? values.size() : change_points[i];
        const stretch after = stretch::of(values.subspan(from, to - from));
        if (i != 0 && before.followed_by(after).scatter_about_line() < unexplained + after.scatter) {
            before = before.followed_by(after);
            unexplained = before.scatter_about_line();
            continue;
        }
        if (i != 0) edges.push_back(from);
        before = after;
        unexplained = after.scatter;
    }
    edges.push_back(values.size());
    return edges;
}

/// Oldest first; the last is the present level. `values` is not empty. A short stay between two steps is left out.
inline std::vector<level> settled_levels(std::span<const double> values, std::span<const std::size_t> change_points) {
    constexpr std::size_t shortest_stay = 5;
    constexpr std::size_t shortest_start = 3;
    std::vector<double> filtered = without_outliers(values);
    const int exponent = normalise(filtered);
    const std::vector<std::size_t> edges = edges_of_steps(filtered, change_points);
    std::vector<level> levels;
    for (std::size_t i = 1; i < edges.size(); ++i) {
        const bool present = i + 1 == edges.size();
        if (!present && edges[i] - edges[i - 1] < (i == 1 ? shortest_start : shortest_stay)) continue;
        const drift_fit fit(filtered, edges[i - 1], edges[i]);
        levels.insert(levels.end(), fit.levels().begin(), fit.levels().end());
    }
    for (level& each : levels) each.height = std::ldexp(each.height, exponent);
    return levels;
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
