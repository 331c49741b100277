/// The built-in diagnoses, in the order in which they are tried.
#pragma once

#include <assay/tensor/detail/causes/extent.hpp>
#include <assay/tensor/detail/causes/placement.hpp>
#include <assay/tensor/detail/causes/values.hpp>

#include <optional>

namespace assay::inline ASSAY_ABI::detail::causes {

inline std::optional<diagnosis> moved_values(const inquiry& about) {
    move_screen screen(about);
    if (auto found = layout(about, screen)) return found;
    return about.pair.actual.shape() == about.pair.expected.shape() ? shift(about, screen) : std::nullopt;
}

inline std::optional<diagnosis> of_real_pair(const failed_pair& pair) {
    const inquiry about(pair);
    if (pair.actual.shape() != pair.expected.shape()) return moved_values(about);
    if (const nonfinite_statistics& odd = pair.statistics.nonfinite; odd.mismatched != 0) {
        // A mask of -inf moves with the other values, or is left out with them.
        auto found = odd.expected != 0 ? moved_values(about) : std::nullopt;
        const bool others_wrong = telling_part(pair.statistics).max_abs_err > about.tolerance;
        return !found && odd.actual <= odd.expected && others_wrong ? region_or_outliers(about) : found;
    }
    if (auto found = scale_or_offset(about)) return found;
    if (auto found = precision(about)) return found;
    if (auto found = moved_values(about)) return found;
    return region_or_outliers(about);
}

/// Complex data as real data with a last axis of two.
inline tensor as_parts(const tensor& complex) {
    extents shape = complex.shape();
    shape.push_back(2);
    return make_tensor({data_of(complex).format->part, data_of(complex).chunks}, std::move(shape));
}

inline std::optional<diagnosis> of_complex_pair(const failed_pair& pair) {
    if (data_of(pair.actual).format->part == nullptr || data_of(pair.expected).format->part == nullptr ||
        pair.expected.shape().size() == most_axes)
        return std::nullopt;
    const tensor actual = as_parts(pair.actual);
    const tensor expected = as_parts(pair.expected);
    std::optional<diagnosis> found = of_real_pair({actual, expected, pair.statistics, pair.context, pair.noise});
    if (!found || found->cause == "scale" || found->cause == "precision") return found;
    found->evidence += " (counting real and imaginary parts as a last axis)";
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
