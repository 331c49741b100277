/// What a verdict of auto_rule leaves in doubt.
#pragma once

#include <assay/tensor/detail/judge/controls.hpp>
#include <assay/tensor/detail/stages.hpp>

#include <cmath>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// The controls are so far off that nothing could have failed.
inline bool is_beyond_judging(const ruling& ruled) noexcept {
    return ruled.is_by_noise && ruled.measured_noise && noise_margin * *ruled.measured_noise >= hopeless_limit;
}

/// The pair would have passed even if the smaller half of its elements had been lost.
inline bool hides_most_elements(const measured_values& measured, const ruling& ruled) noexcept {
    const tensor_statistics& figures = measured.statistics;
    const error_statistics& part = beside_mask(figures);
    if (!ruled.is_by_noise || !ruled.judgement.passed || part.max_abs_err == 0 || part.count < many_elements ||
        figures.median_magnitude == 0)
        return false;
    const double rms = part.expected.l2norm / std::sqrt(static_cast<double>(part.count));
    const double scale = figures.rows ? smaller(rms, 2 * figures.rows->scale) : rms;
    return figures.median_magnitude < ruled.judgement.rel_l2_limit.value_or(0) * scale &&
           figures.median_magnitude < ruled.judgement.max_abs_limit.value_or(0);
}

/// The pair failed by so little that a healthy run might too.
inline bool is_doubtful_failure(const measured_values& measured, const ruling& ruled) noexcept {
    const tensor_statistics& figures = measured.statistics;
    const double reach = noise_margin * ruled.judgement.rel_l2_limit.value_or(0);
    return ruled.is_by_noise && !ruled.judgement.passed && !ruled.measured_noise && figures.nonfinite.mismatched == 0 &&
           figures.max_abs_err != 0 && beside_mask(figures).rel_l2 < reach &&
           (!figures.rows || figures.rows->typical < 2 * reach);
}

inline constexpr std::string_view estimates_caveat =
    "rel_l2 is good to 25%, max_abs_err may be far too low, and a fault in a few elements or rows can pass";

constexpr std::string_view control_problem(control_use use) noexcept {
    switch (use) {
        case control_use::missing: return "lacks it, or has another shape";
        case control_use::too_fine: return "has it in a finer type than the run that is judged";
        case control_use::nonfinite: return "has other NaNs or infinities than the reference";
        case control_use::outvoted: return "is far further off than another control";
        case control_use::sketched: return "is a fingerprint, while both runs have values";
        case control_use::too_coarse: return "has it in a coarser type than the run that is judged";
        case control_use::of_actual: return "is ACTUAL's, and only the reference's counts";
        default: return {};
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
