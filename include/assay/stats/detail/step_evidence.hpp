/// How sure it is that two neighbouring stretches lie at different levels, and where exactly they part.
#pragma once

#include <assay/stats/detail/stretch.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Fewer values than this are no level.
inline constexpr std::size_t shortest_level = 3;

/// A likelihood-ratio test of two levels against one, under noise that is correlated between neighbours (AR(1)).
class step_test {
public:
    /// `correlation` is that of neighbouring residuals in the whole series, which has `length` values.
    step_test(double length, double correlation) noexcept
        : length_(length),
          most_correlation_((std::min)(1.0, correlation + 0.1)),
          // Real noise that is correlated at all has a longer memory than the model's.
          correlation_penalty_(1 + 2 * (std::max)(0.0, correlation - 1 / std::sqrt(length))) {}

    /// The evidence as a share of what is required: from 1 up, the step is real.
    [[nodiscard]] double strength(const stretch& before, const stretch& after) const noexcept {
        const stretch both = before.followed_by(after);
        const stretch& shorter = before.count < after.count ? before : after;
        const double rise = after.mean - before.mean;
        // A stretch too short to be a level is merged first, into the neighbour that is nearer in height.
        if (shorter.count < shortest_level) return -1 / (1 + std::abs(rise));

        const double rounding = both.count * both.least_variance();
        const double scatter = before.scatter + after.scatter;
        const double roughness = before.roughness + after.roughness + squared(after.first - before.last - rise);
        const double evidence =
            (both.count - 3) * std::log((unpredicted_scatter(both.scatter, both.roughness) + rounding) /
                                        (unpredicted_scatter(scatter, roughness) + rounding));
        const bool faint = squared(rise) < 4 * scatter / both.count;

        // A burst of spikes moves the mean too, but does not stand clear of its own scatter.
        constexpr double least_t_squared = 14;
        const double t_squared = squared(rise) * shorter.count * (shorter.count - 1) / (shorter.scatter + rounding);
        return (std::min)(evidence / required(shorter.count, faint), t_squared / least_t_squared) /
               correlation_penalty_;
    }

private:
    /// What is left of `scatter` once each residual is predicted from the one before.
    [[nodiscard]] double unpredicted_scatter(double scatter, double roughness) const noexcept {
        const double correlation = std::clamp(neighbour_correlation(scatter, roughness), 0.0, most_correlation_);
        return squared(1 - correlation) * scatter + correlation * roughness;
    }

    /// White noise passes this in about one series of a thousand. Short levels need more, as chance has more places to
    /// put them; so do steps of under two deviations in a long history, which would otherwise fill with them.
    [[nodiscard]] double required(double shorter_count, bool faint) const noexcept {
        const double usual = 12.5 + 3 * std::log(length_ / shorter_count);
        return faint ? std::clamp(length_ / 12, usual, 4 * usual) : usual;
    }

    double length_;
    double most_correlation_;
    double correlation_penalty_;
};

/// Element i is the scatter that a step just after values[i] explains. There are at least two values.
inline void measure_splits(std::span<const double> values, double mean, std::vector<double>& gains) {
    const auto count = static_cast<double>(values.size());
    gains.resize(values.size() - 1);
    double excess = 0;
    for (std::size_t i = 0; i < gains.size(); ++i) {
        const auto before = static_cast<double>(i + 1);
        excess += values[i] - mean;
        gains[i] = squared(excess) * count / (before * (count - before));
    }
}

inline std::size_t index_of_largest(std::span<const double> values) noexcept {
    return static_cast<std::size_t>(std::max_element(values.begin(), values.end()) - values.begin());
}

/// Where the second of two levels starts, each at least `shortest_level` long. Noise gives a faint step's likelihood
/// many peaks, so this takes the place with the most likelihood around it, which errs less than the highest peak.
/// Its own likelihood counts a little more, so that a sharp step is placed exactly.
inline std::size_t likeliest_split(std::span<const double> values) {
    const stretch whole = stretch::of(values);
    std::vector<double> gains;
    measure_splits(values, whole.mean, gains);
    const std::span weights = std::span(gains).subspan(shortest_level - 1, values.size() - 2 * shortest_level + 1);
    const double best = weights[index_of_largest(weights)];
    const double variance = (std::max)((whole.scatter - best) / whole.count, whole.least_variance());

    constexpr std::size_t reach = 5;
    constexpr double own_bonus = 0.1;
    constexpr double negligible_log_weight = -20;
    std::vector<double> support(weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const double log_weight = (weights[i] - best) / (2 * variance);
        if (log_weight < negligible_log_weight) continue;
        const double weight = std::exp(log_weight);
        for (std::size_t j = i - (std::min)(i, reach); j <= i + reach && j < support.size(); ++j) support[j] += weight;
        support[i] += own_bonus * weight;
    }
    return shortest_level + index_of_largest(support);
}

}  // namespace assay::inline ASSAY_ABI::detail
