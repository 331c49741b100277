/// Sums over consecutive values of a series. Two neighbours join in constant time, and without cancellation.
#pragma once

#include <assay/core/version.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

constexpr double squared(double number) noexcept { return number * number; }

struct stretch {
    double count = 0;
    double mean = 0;
    double scatter = 0;    ///< The sum of squared distances from the mean.
    double roughness = 0;  ///< The sum of squared differences between neighbours.
    double tilt = 0;       ///< The sum of distance from the mean times distance from the middle position.
    double first = 0;
    double last = 0;

    /// `values` is not empty.
    static stretch of(std::span<const double> values) noexcept {
        stretch sums{.count = static_cast<double>(values.size()), .first = values.front(), .last = values.front()};
        for (const double each : values) sums.mean += each - sums.first;
        sums.mean = sums.first + sums.mean / sums.count;
        double position = (1 - sums.count) / 2;
        for (const double each : values) {
            sums.scatter += squared(each - sums.mean);
            sums.roughness += squared(each - sums.last);
            sums.tilt += position++ * (each - sums.mean);
            sums.last = each;
        }
        return sums;
    }

    [[nodiscard]] stretch followed_by(const stretch& next) const noexcept {
        const double total = count + next.count;
        const double rise = next.mean - mean;
        return {total,
                mean + rise * next.count / total,
                scatter + next.scatter + squared(rise) * count * next.count / total,
                roughness + next.roughness + squared(next.first - last),
                tilt + next.tilt + rise * count * next.count / 2,
                first,
                next.last};
    }

    /// Of the least-squares line, per position.
    [[nodiscard]] double slope() const noexcept { return count < 2 ? 0 : 12 * tilt / (count * (squared(count) - 1)); }
    [[nodiscard]] double scatter_about_line() const noexcept { return (std::max)(0.0, scatter - slope() * tilt); }

    /// A variance below this is only rounding.
    [[nodiscard]] double least_variance() const noexcept { return 1e-20 * squared(mean) + 1e-200; }
};

/// The correlation between neighbouring residuals that have these sums.
constexpr double neighbour_correlation(double scatter, double roughness) noexcept {
    return scatter > 0 ? 1 - roughness / (2 * scatter) : 0;
}

/// Divides `values` by the power of two that brings the largest near 1, so that squares stay in range, and returns its
/// exponent.
inline int normalise(std::vector<double>& values) noexcept {
    double largest = 0;
    for (const double each : values) largest = (std::max)(largest, std::abs(each));
    int exponent = 0;
    std::frexp(largest, &exponent);
    for (double& each : values) each = std::ldexp(each, -exponent);
    return exponent;
}

}  // namespace assay::inline ASSAY_ABI::detail
