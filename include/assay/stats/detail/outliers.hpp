/// The noise of a series, and the series without its spikes. Neither is misled by steps. All values are finite.
#pragma once

#include <assay/stats/detail/median.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// The standard deviation of Gaussian noise, from the upper quartile of the differences between values `lag` apart.
/// Their median would be zero for a coarse timer, whose values mostly tie.
inline double noise_deviation(std::span<const double> values, std::size_t lag = 1) {
    if (values.size() <= lag) return 0;
    std::vector<double> differences(values.size() - lag);
    for (std::size_t i = 0; i < differences.size(); ++i) differences[i] = std::abs(values[i + lag] - values[i]);
    const auto quartile = differences.begin() + static_cast<std::ptrdiff_t>((3 * differences.size() - 1) / 4);
    std::nth_element(differences.begin(), quartile, differences.end());
    constexpr double quartile_in_deviations = 1.627;
    return *quartile / quartile_in_deviations;
}

/// Whether the median of an odd number of `neighbours` is further than `tolerance` from `number`.
inline bool stands_apart(double number, std::span<const double> neighbours, double tolerance) noexcept {
    std::size_t below = 0;
    std::size_t above = 0;
    for (const double each : neighbours) {
        below += each < number - tolerance ? 1 : 0;
        above += each > number + tolerance ? 1 : 0;
    }
    return 2 * (std::max)(below, above) > neighbours.size();
}

/// Hampel's filter: a value far from the median of the nine around it gives way to that median. So an excursion stays
/// if it lasts five values, or three at either end, where the window shrinks.
inline std::vector<double> without_outliers(std::span<const double> values) {
    constexpr std::size_t least_reach = 2;
    constexpr std::size_t most_reach = 4;
    constexpr std::size_t block = 16;
    constexpr double deviations = 3.5;

    std::vector<double> kept(values.begin(), values.end());
    const std::size_t count = values.size();
    if (count <= 2 * least_reach) return kept;
    const double overall_noise = noise_deviation(values);
    double tolerance = 0;
    for (std::size_t i = 0; i < count; ++i) {
        if (i % block == 0) {
            const std::size_t from = i - (std::min)(i, block);
            const double local_noise = noise_deviation(values.subspan(from, (std::min)(3 * block, count - from)));
            tolerance = deviations * (std::max)(overall_noise, local_noise);
        }
        const std::size_t middle = std::clamp(i, least_reach, count - 1 - least_reach);
        const std::size_t reach = (std::min)({most_reach, middle, count - 1 - middle});
        const auto window = values.subspan(middle - reach, 2 * reach + 1);
        if (stands_apart(values[i], window, tolerance)) kept[i] = median({window.begin(), window.end()});
    }
    return kept;
}

}  // namespace assay::inline ASSAY_ABI::detail
