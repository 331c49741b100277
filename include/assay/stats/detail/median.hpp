/// The median, and an interval for it that assumes nothing about the distribution. No sample may be NaN.
#pragma once

#include <assay/core/detail/float_bits.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// In linear time. NaN when there are no samples.
inline double median(std::vector<double> samples) {
    if (samples.empty()) return quiet_nan;
    const auto upper = samples.begin() + static_cast<std::ptrdiff_t>(samples.size() / 2);
    std::nth_element(samples.begin(), upper, samples.end());
    return samples.size() % 2 == 1 ? *upper : std::midpoint(*std::max_element(samples.begin(), upper), *upper);
}

struct interval {
    double low = 0;
    double high = 0;
};

/// The closest symmetric pair of samples that holds the true median with 95% confidence; nothing below six samples.
inline std::optional<interval> median_interval(std::span<const double> sorted) {
    constexpr double each_tail = 0.025;
    const auto count = static_cast<double>(sorted.size());
    // How many samples lie below the true median is binomial. Logarithms keep 2^-count from underflowing.
    double log_chance = count * std::log(0.5);
    std::size_t rank = 0;
    for (double tail = std::exp(log_chance); tail <= each_tail; tail += std::exp(log_chance)) {
        log_chance += std::log((count - static_cast<double>(rank)) / static_cast<double>(rank + 1));
        ++rank;
    }
    if (rank == 0) return std::nullopt;
    return interval{sorted[rank - 1], sorted[sorted.size() - rank]};
}

}  // namespace assay::inline ASSAY_ABI::detail
