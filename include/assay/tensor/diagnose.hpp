/// The built-in diagnoses, in the order in which they are tried. docs/diagnosis.md says what each one checks.
#pragma once

#include <assay/tensor/causes/extent.hpp>
#include <assay/tensor/causes/placement.hpp>
#include <assay/tensor/causes/values.hpp>
#include <assay/tensor/diagnosis.hpp>

#include <optional>

namespace assay::inline ASSAY_ABI {
namespace detail::causes {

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
    return {*complex.codec().part, std::move(shape), complex.chunks()};
}

inline std::optional<diagnosis> of_complex_pair(const failed_pair& pair) {
    if (pair.actual.codec().part == nullptr || pair.expected.codec().part == nullptr ||
        pair.expected.shape().size() == most_axes)
        return std::nullopt;
    const tensor actual = as_parts(pair.actual);
    const tensor expected = as_parts(pair.expected);
    std::optional<diagnosis> found = of_real_pair({actual, expected, pair.statistics, pair.context, pair.noise});
    if (!found || found->cause == "scale" || found->cause == "precision") return found;
    found->evidence += " (counting real and imaginary parts as a last axis)";
    return found;
}

}  // namespace detail::causes

/// The default diagnosis policy. Nothing when no known pattern explains the error.
inline std::optional<diagnosis> diagnose(const failed_pair& pair) {
    if (pair.actual.size() != pair.expected.size() || pair.expected.size() == 0) return std::nullopt;
    const nonfinite_statistics& odd = pair.statistics.nonfinite;
    const bool real = !detail::is_complex(pair.actual.type()) && !detail::is_complex(pair.expected.type());
    std::optional<diagnosis> found = real ? detail::causes::of_real_pair(pair) : detail::causes::of_complex_pair(pair);
    if (!found && (odd.mismatched != 0 || odd.both_nan == pair.expected.size())) return detail::causes::nonfinite(pair);
    return found;
}

}  // namespace assay::inline ASSAY_ABI
