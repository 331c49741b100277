/// What controls, which are healthy runs, say about the noise of a tensor.
#pragma once

#include <assay/tensor/detail/judge/rounding.hpp>

#include <optional>

namespace assay::inline ASSAY_ABI::detail {

/// How many times its noise a tensor may be off by. Two healthy runs rarely differ in their error by more than twice.
inline constexpr double noise_margin = 4;

/// A limit this high would let unrelated values pass.
inline constexpr double hopeless_limit = 1;

inline measured_noise noise_shown_by(const tensor_statistics& measured) noexcept {
    const error_statistics& part = beside_mask(measured);
    if (part.max_abs_err == 0) return {};
    const row_statistics rows = measured.rows.value_or(row_statistics{});
    return {part.rel_l2, part.max_abs_err / largest_magnitude(part.expected), rows.typical, rows.worst};
}

constexpr measured_noise louder(const measured_noise& a, const measured_noise& b) noexcept {
    return {larger(a.rel_l2, b.rel_l2), larger(a.peak, b.peak), larger(a.typical_row, b.typical_row),
            larger(a.worst_row, b.worst_row)};
}

/// A control may be lucky. No run is held to less than one rounding of a narrow type, or a short sum in a wide one.
constexpr double least_noise(dtype precision) noexcept {
    return unit_roundoff(precision) * (facts(precision).digits > 11 ? 16 : 0.5);
}

/// The extremes of one run are a few draws from a long tail, so they get twice the margin.
constexpr error_budget budget_for(const measured_noise& noise) noexcept {
    const double whole = noise_margin * noise.rel_l2;
    const double typical_row = noise_margin * larger(noise.typical_row, noise.rel_l2);
    return {whole, 2 * noise_margin * noise.peak, whole, typical_row,
            larger(2 * typical_row, 2 * noise_margin * noise.worst_row)};
}

}  // namespace assay::inline ASSAY_ABI::detail
