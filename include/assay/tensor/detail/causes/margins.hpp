/// Causes at a tensor's edges: padding, a region that is only the border, and rows of another length in memory.
#pragma once

#include <assay/tensor/detail/causes/placement.hpp>

#include <array>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

/// A block of a tensor, as a tensor_source.
struct cropped_source {
    using value_type = double;

    tensor whole;
    extents size;
    extents corner;

    [[nodiscard]] const extents& shape() const noexcept { return size; }

    void read(std::uint64_t position, std::span<double> values) const {
        const extents strides = row_major_strides(whole.shape());
        while (!values.empty()) {
            const extents index = index_at(position, size);
            const std::size_t count = smaller(values.size(), static_cast<std::size_t>(size.back() - index.back()));
            whole.read(static_cast<std::uint64_t>(offset_of(corner, strides) + offset_of(index, strides)),
                       values.first(count));
            values = values.subspan(count);
            position += count;
        }
    }
};

/// One side is longer along some axes, and what the two share agrees.
inline std::optional<diagnosis> padding(const failed_pair& failed) {
    const extents& actual = failed.actual.shape();
    const extents& expected = failed.expected.shape();
    if (actual.size() != expected.size() || actual.empty()) return std::nullopt;
    extents shared(actual.size());
    for (std::size_t axis = 0; axis < shared.size(); ++axis) shared[axis] = smaller(actual[axis], expected[axis]);
    if ((shared != actual && shared != expected) || element_count(shared) < 4) return std::nullopt;
    for (const bool at_start : {false, true}) {
        const auto crop = [&](const tensor& side) {
            extents corner(shared.size());
            for (std::size_t axis = 0; axis < shared.size() && at_start; ++axis)
                corner[axis] = side.shape()[axis] - shared[axis];
            return side.shape() == shared ? side : tensor(cropped_source{side, shared, corner});
        };
        const tensor a = crop(failed.actual);
        const tensor e = crop(failed.expected);
        const failed_pair cropped{a, e, failed.statistics, failed.context, failed.noise};
        const sampled_pair pair(cropped);
        residual left(pair);
        if (!scan(a, e, 0, [&](const tensor_block<double>& next) { return left.add(next); }) || !left.is_noise() ||
            pair.largest == 0)
            continue;
        return diagnosis{"padding",
                         concat({"the shared ", extents_text(shared), " agree, and ",
                                 shared == expected ? "actual" : "expected", " has more at the ",
                                 at_start ? "start" : "end", ", as from a padded batch, sequence or vocabulary"})};
    }
    return std::nullopt;
}

/// Only a frame of the last two axes is wrong.
inline std::optional<diagnosis> border(const sampled_pair& pair) {
    const extents& shape = pair.failed.expected.shape();
    if (shape.size() < 3 || !pair.all_plain()) return std::nullopt;
    const auto width = static_cast<std::uint64_t>(shape.back());
    const auto height = static_cast<std::uint64_t>(shape[shape.size() - 2]);
    constexpr std::size_t thickest = 4;
    std::array<double, thickest + 1> error{};  // By the distance from the edge.
    std::array<double, thickest + 1> size{};
    const auto add = [&](std::uint64_t position, double actual, double expected) {
        const std::uint64_t x = position % width;
        const std::uint64_t y = position / width % height;
        const auto depth = static_cast<std::size_t>(
            smaller<std::uint64_t>(smaller(smaller(x, width - 1 - x), smaller(y, height - 1 - y)), thickest));
        error[depth] += std::pow((actual - expected) * pair.unit, 2);
        size[depth] += std::pow(expected * pair.unit, 2);
    };
    const auto thickness = [&]() -> std::size_t {
        for (std::size_t depth = 1; depth <= thickest; ++depth) {
            const auto split = [&](const auto& sums) {
                const auto middle = sums.begin() + static_cast<std::ptrdiff_t>(depth);
                return std::pair(std::accumulate(sums.begin(), middle, 0.0), std::accumulate(middle, sums.end(), 0.0));
            };
            const auto [outer_error, inner_error] = split(error);
            const auto [outer_size, inner_size] = split(size);
            // In proportion to its values, since the inside may be a small part.
            if (inner_size > 0.1 * outer_size &&
                leaves_little(pair, inner_error, outer_error * inner_size / outer_size, inner_size))
                return depth;
        }
        return 0;
    };
    for (const sampled& each : pair.sample) add(each.position, each.actual, each.expected);
    if (thickness() == 0) return std::nullopt;
    error = size = {};
    scan(pair.failed.actual, pair.failed.expected, 0, [&](const tensor_block<double>& next) {
        for (std::size_t i = 0; i < next.size(); ++i) add(next.offset + i, next.actual[i], next.expected[i]);
        return true;
    });
    const std::size_t depth = thickness();
    if (depth == 0) return std::nullopt;
    return diagnosis{"region", concat({"only a border of ", counted(depth, "element"),
                                       " in the last two axes is wrong, as from another padding in a convolution"})};
}

/// Whether the rows of `packed` lie `stride` elements apart in `spaced`, as far as that reaches.
inline bool rows_lie_apart(const sampled_pair& pair, const tensor& packed, const tensor& spaced, std::uint64_t stride) {
    const auto width = static_cast<std::uint64_t>(packed.shape().back());
    const std::uint64_t kept = smaller(width, stride);  // Where rows overlap, the next may have overwritten the rest.
    value_reader rows(packed);
    value_reader memory(spaced);
    residual left(pair);
    for (std::uint64_t row = 1; row * width < packed.size() && row * stride + kept <= spaced.size(); ++row) {
        for (std::uint64_t done = 0; done < kept; done += block_size) {
            const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(block_size, kept - done));
            const std::span<const double> ours = rows.read(row * width + done, count, 0);
            const std::span<const double> theirs = memory.read(row * stride + done, count, 0);
            for (std::size_t i = 0; i < count; ++i) {
                if (!left.add(ours[i], theirs[i])) return false;
            }
        }
    }
    return left.matched_values() && left.norm() <= 0.1 * pair.failed.statistics.euclidean * pair.unit &&
           left.is_noise() && 2 * stride + kept <= spaced.size();
}

/// A matrix that was read or written with another leading dimension. Its first row is right all the same.
inline std::optional<diagnosis> leading_dimension(const sampled_pair& pair) {
    const failed_pair& failed = pair.failed;
    const auto width = static_cast<std::uint64_t>(failed.expected.shape().empty() ? 0 : failed.expected.shape().back());
    constexpr std::size_t probed = 4;
    if (width < 2 * probed || failed.expected.size() < 4 * width || width > block_size * 16 ||
        data_of(failed.expected).source->is_sequential() || data_of(failed.actual).source->is_sequential())
        return std::nullopt;
    const auto agrees = [&](const sampled& each) { return pair.agree(each.actual, each.expected); };
    if (!std::all_of(pair.sample.begin(), pair.sample.begin() + probed, agrees)) return std::nullopt;
    std::vector<double> actual(static_cast<std::size_t>(3 * width));
    std::vector<double> expected(actual.size());
    failed.actual.read(0, actual);
    failed.expected.read(0, expected);
    const auto starts_alike = [&](const double* a, const double* b) {
        return std::equal(a, a + probed, b, [&](double x, double y) { return pair.agree(x, y); });
    };
    std::size_t tries_left = 8;
    for (std::uint64_t stride = probed; stride <= 2 * width && tries_left != 0; ++stride) {
        for (const bool on_reading : {true, false}) {
            const bool is_likely = on_reading ? starts_alike(&actual[width], &expected[stride])
                                              : starts_alike(&expected[width], &actual[stride]);
            if (stride == width || !is_likely || tries_left == 0) continue;
            --tries_left;
            if (!rows_lie_apart(pair, on_reading ? failed.actual : failed.expected,
                                on_reading ? failed.expected : failed.actual, stride))
                continue;
            return diagnosis{"layout",
                             concat({"same values, ", on_reading ? "read" : "written", " with a leading dimension of ",
                                     std::to_string(stride), " for ", std::to_string(width)})};
        }
    }
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
