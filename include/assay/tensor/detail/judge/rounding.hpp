/// How much error rounding explains in one tensor. docs/verdicts.md derives the figures.
#pragma once

#include <assay/tensor/detail/judge/error_budget.hpp>
#include <assay/tensor/detail/measure/masks.hpp>
#include <assay/tensor/rule.hpp>

#include <cmath>

namespace assay::inline ASSAY_ABI::detail {

/// Independent roundings add up as a random walk: n of them give about √n unit roundoffs. Wide types are also the
/// accumulators, so they get room for long sums; narrow ones only round each op's result.
constexpr error_budget budget_of(dtype precision, std::uint64_t count = many_elements) noexcept {
    const double u = unit_roundoff(precision);
    const int digits = facts(precision).digits;
    if (digits > 24) return {65536 * u, 8192 * u};
    if (digits > 11) return {(count < many_elements ? 2048 : 1024) * u, 128 * u};
    if (digits > 8) return {16 * u, 8 * u, 6 * u};
    if (digits > 4) return {12 * u, 8 * u, 6 * u};
    return {2 * u, 2 * u, 1.5 * u};
}

/// The most that error from upstream may raise a type's budget to.
constexpr double ceiling_of(dtype precision) noexcept {
    const double own = budget_of(precision).rel_l2;
    return larger(smaller(16 * own, 0.25), own);
}

/// The error of rounding values too small for the type to hold in full.
constexpr double underflow_step(const pair_context& pair) noexcept {
    const auto step = [](dtype type) { return is_exact(type) ? 0 : facts(type).tiny; };
    if (pair.update_rounding) return *pair.update_rounding;
    // Widened fp8 data has usually been rescaled, so its range says nothing.
    return larger(larger(step(pair.actual), step(pair.expected)), pair.compute == dtype::f16 ? step(dtype::f16) : 0);
}

/// The most that rounding each element to a multiple of `step` adds to rel_l2.
inline double underflow_error(const error_statistics& part, double step) noexcept {
    return smaller(step * std::sqrt(static_cast<double>(part.count)) / part.expected.l2norm / 2, 1.0);
}

/// How far the best-fitting factor between the sides is from 1. It is never more than rel_l2.
inline double gain_error(const error_statistics& part) noexcept {
    if (part.max_abs_err == 0 || is_nan(part.cosine)) return part.rel_l2;
    return smaller(part.rel_l2, std::abs(part.cosine * (part.actual.l2norm / part.expected.l2norm) - 1));
}

struct error_limits {
    double rel_l2 = 0;
    double max_abs = 0;
    double gain = 0;

    [[nodiscard]] bool admit(const error_statistics& part) const noexcept {
        return is_finite(part.rel_l2) && part.rel_l2 <= rel_l2 && part.max_abs_err <= max_abs &&
               gain_error(part) <= gain;
    }
};

inline error_limits limits_for(const error_statistics& part, const error_budget& budget, double underflow) noexcept {
    const double largest = largest_magnitude(part.expected);
    if (largest == 0) return {budget.rel_l2, 0};
    // One element may stand well above the tensor's own noise, but not without bound.
    const double peak = larger(budget.peak, smaller(16 * part.rel_l2, 2 * budget.rel_l2));
    // A tensor that has underflowed altogether is lost, not rounded.
    if (largest_magnitude(part.actual) == 0) underflow = 0;
    const double of_underflow = underflow_error(part, underflow);
    // Where a few elements carry the norm, plain noise also looks like a factor.
    const double chance_gain = 2 * part.rel_l2 * largest / part.expected.l2norm;
    return {budget.rel_l2 + of_underflow, peak * largest + 2 * underflow, budget.gain + of_underflow + chance_gain};
}

}  // namespace assay::inline ASSAY_ABI::detail
