/// The cause order: the same values in another order along one axis.
#pragma once

#include <assay/tensor/detail/causes/sampled_pair.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

/// Moving values keeps their extremes and their norm.
inline bool keeps_values(const sampled_pair& pair) noexcept {
    const tensor_statistics& measured = pair.failed.statistics;
    return pair.all_plain() && pair.agree(measured.actual.max, measured.expected.max) &&
           pair.agree(measured.actual.min, measured.expected.min) &&
           std::abs(measured.actual.l2norm - measured.expected.l2norm) <= pair.failed.noise * measured.expected.l2norm;
}

/// A few sums with random signs. They tell the slices along an axis apart, and hardly move with noise.
using slice_sketch = std::array<double, 8>;

struct axis_split {
    std::uint64_t extent;
    std::uint64_t inner;  ///< The elements in one step along the axis.
};

inline void sketch_slices(const sampled_pair& pair, axis_split axis, std::vector<slice_sketch>& actual,
                          std::vector<slice_sketch>& expected) {
    scan(pair.failed.actual, pair.failed.expected, 0, [&](const tensor_block<double>& next) {
        for (std::size_t i = 0; i < next.size(); ++i) {
            const std::uint64_t step = (next.offset + i) / axis.inner;
            const auto slice = static_cast<std::size_t>(step % axis.extent);
            std::uint64_t hash =
                (step / axis.extent * axis.inner + (next.offset + i) % axis.inner + 1) * 0x9E37'79B9'7F4A'7C15;
            hash = (hash ^ hash >> 32U) * 0xD6E8'FEB8'6659'FD93;
            const double sign = (hash >> 63U) != 0 ? pair.unit : -pair.unit;
            actual[slice][hash >> 60U & 7U] += sign * next.actual[i];
            expected[slice][hash >> 60U & 7U] += sign * next.expected[i];
        }
        return true;
    });
}

/// For each slice of actual, the nearest of expected that is not taken. Nothing if one has none that is close.
inline std::optional<std::vector<std::uint64_t>> origins_along(const sampled_pair& pair, axis_split axis) {
    const auto extent = static_cast<std::size_t>(axis.extent);
    std::vector<slice_sketch> actual(extent);
    std::vector<slice_sketch> expected(extent);
    sketch_slices(pair, axis, actual, expected);
    const auto apart = [](const slice_sketch& a, const slice_sketch& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus<>(),
                                  [](double x, double y) { return (x - y) * (x - y); });
    };
    const double most = std::pow(pair.failed.noise * pair.failed.statistics.expected.l2norm * pair.unit, 2);
    std::vector<std::uint64_t> origins(extent);
    std::iota(origins.begin(), origins.end(), 0);
    for (std::size_t slice = 0; slice < extent; ++slice) {
        const auto nearer = [&](std::uint64_t a, std::uint64_t b) {
            return apart(actual[slice], expected[a]) < apart(actual[slice], expected[b]);
        };
        const auto free = origins.begin() + static_cast<std::ptrdiff_t>(slice);
        std::iter_swap(free, std::min_element(free, origins.end(), nearer));
        if (apart(actual[slice], expected[*free]) > 4 * most) return std::nullopt;
    }
    return origins;
}

inline bool follows_order(const sampled_pair& pair, axis_split axis, const std::vector<std::uint64_t>& origins) {
    value_reader expected(pair.failed.expected);
    const auto reach = static_cast<std::size_t>(axis.inner == 1 ? axis.extent : 0);
    residual left(pair);
    scan(pair.failed.actual, pair.failed.actual, 0, [&](const tensor_block<double>& next) {
        for (std::size_t i = 0; i < next.size();) {
            const std::uint64_t step = (next.offset + i) / axis.inner;
            const std::uint64_t within = (next.offset + i) % axis.inner;
            const std::uint64_t first = step - step % axis.extent;
            if (reach != 0 && step == first) expected.read(first, 1, reach);
            const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(axis.inner - within, next.size() - i));
            for (const double value :
                 expected.read((first + origins[step % axis.extent]) * axis.inner + within, count, 0)) {
                if (!left.add(next.actual[i++], value)) return false;
            }
        }
        return true;
    });
    return explains(pair, left) && left.norm() <= 0.1 * pair.failed.statistics.euclidean * pair.unit;
}

/// Whether each row holds its expected values in some order of its own.
inline bool rows_sort_alike(const sampled_pair& pair, std::size_t width) {
    std::vector<double> actual;
    std::vector<double> expected;
    residual left(pair);
    const bool possible = scan(pair.failed.actual, pair.failed.expected, 0, [&](const tensor_block<double>& next) {
        for (std::size_t i = 0; i < next.size(); ++i) {
            actual.push_back(next.actual[i]);
            expected.push_back(next.expected[i]);
            if (actual.size() != width) continue;
            std::sort(actual.begin(), actual.end());
            std::sort(expected.begin(), expected.end());
            for (std::size_t at = 0; at < width; ++at) {
                if (!left.add(actual[at], expected[at])) return false;
            }
            actual.clear();
            expected.clear();
        }
        return true;
    });
    // Unrelated rows of n values also agree once sorted, to about 1/√n.
    const double error = pair.failed.statistics.euclidean * pair.unit;
    return possible && explains(pair, left) && left.norm() <= 0.1 * error / std::sqrt(static_cast<double>(width));
}

inline std::optional<diagnosis> reordered(const sampled_pair& pair) {
    const tensor& expected = pair.failed.expected;
    if (!keeps_values(pair) || expected.size() < 4 ||
        (data_of(expected).source->is_sequential() && expected.size() > block_size * block_size / 16))
        return std::nullopt;
    const extents& shape = expected.shape();
    const extents strides = row_major_strides(shape);
    constexpr std::int64_t longest_matched = 8192;  // Matching takes time in its square.
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        const axis_split split{static_cast<std::uint64_t>(shape[axis]), static_cast<std::uint64_t>(strides[axis])};
        if (shape[axis] < 2 || shape[axis] > longest_matched || expected.size() < 8 * split.extent) continue;
        const auto origins = origins_along(pair, split);
        if (!origins || !follows_order(pair, split, *origins)) continue;
        constexpr std::size_t shown = 6;
        std::vector<std::string> start;
        for (std::size_t i = 0; i < smaller(shown, origins->size()); ++i)
            start.push_back(std::to_string((*origins)[i]));
        return diagnosis{"order", concat({"same values, in another order along axis ", std::to_string(axis), " (",
                                          join(start, ", "), origins->size() > shown ? ", ..." : "",
                                          "), as from RoPE's halves against its pairs, or swapped heads"})};
    }
    if (shape.back() > std::int64_t{scan_reach} || !rows_sort_alike(pair, static_cast<std::size_t>(shape.back())))
        return std::nullopt;
    if (expected.size() < 8 * static_cast<std::uint64_t>(shape.back()))  // Too few rows to tell one order from many.
        return diagnosis{"order", "same values, in another order along the last axis"};
    return diagnosis{"order", "same values, with each row in an order of its own, as from a top-k that is not sorted"};
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
