/// A few values of a tensor, from which to guess cheaply what it lines up with.
#pragma once

#include <assay/tensor/detail/measure/element_math.hpp>
#include <assay/tensor/tensor.hpp>

#include <cmath>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

using value_sample = std::vector<double>;

/// Short runs from all over the tensor. Their places depend only on its size, and follow no row or column.
inline value_sample sample_of(const tensor& source, std::size_t count = 1024) {
    constexpr std::size_t run = 8;
    constexpr std::uint64_t cheap_to_read = 4096;
    const std::uint64_t size = source.size();
    value_sample whole(size <= larger<std::uint64_t>(count, cheap_to_read) ? static_cast<std::size_t>(size) : 0);
    source.read(0, whole);
    if (size <= count) return whole;
    value_sample sample(count);
    const std::uint64_t runs = count / run;
    for (std::uint64_t i = 0; i < runs; ++i) {
        const std::uint64_t scatter = (i + 1) * 0x9e3779b97f4a7c15 >> 20;
        const std::uint64_t start = size / runs * i + size % runs * i / runs + scatter % (size / runs - run + 1);
        const std::span<double> part = std::span(sample).subspan(static_cast<std::size_t>(i) * run, run);
        if (whole.empty()) source.read(start, part);
        for (std::size_t at = 0; at < run && !whole.empty(); ++at)
            part[at] = whole[static_cast<std::size_t>(start) + at];
    }
    return sample;
}

/// The mean of |a - b| / (|a| + |b|): 0 for equal samples, and about 0.7 for unrelated ones around zero. Each place
/// counts alike, so neither a mask nor a huge value hides the rest. `shift` rotates `b`.
inline double sample_distance(std::span<const double> a, std::span<const double> b, std::size_t shift = 0) noexcept {
    double sum = 0;
    std::size_t count = 0;
    for (std::size_t i = 0, j = shift; i < a.size(); ++i, ++j) {
        if (j == b.size()) j = 0;
        const double size = std::abs(a[i]) + std::abs(b[j]);
        if (!is_finite(size)) {
            if (same_nonfinite(a[i], b[j])) continue;
            sum += 1;
        } else {
            if (size == 0) continue;
            sum += std::abs(a[i] - b[j]) / size;
        }
        ++count;
    }
    return count == 0 ? 0 : sum / static_cast<double>(count);
}

}  // namespace assay::inline ASSAY_ABI::detail
