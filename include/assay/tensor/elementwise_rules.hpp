/// Rules that test each element: within a tolerance, within some units in the last place, or equal.
#pragma once

#include <assay/tensor/detail/measure/offenders.hpp>
#include <assay/tensor/rule.hpp>

#include <cstdint>
#include <optional>

namespace assay::inline ASSAY_ABI {

/// NumPy's test, |a − e| ≤ atol + rtol·|e|. A tolerance left out is PyTorch's default for the coarser type.
struct elementwise_rule {
    std::optional<double> rtol{};
    std::optional<double> atol{};

    /// Throws if a tolerance is negative or not finite.
    [[nodiscard]] ASSAY_API detail::offender_metric metric(const pair_context& pair) const;
    [[nodiscard]] ASSAY_API judgement judge(const tensor_statistics& measured, const pair_context& pair,
                                            const detail::offender_metric& offenders) const;
};

/// At most `ulps` values of the coarser type lie between the sides, once both are rounded to it. For integers, ones.
/// Booleans must be equal, and so must bytes that are all 0 and 1.
struct ulp_rule {
    std::uint64_t ulps = 4;

    [[nodiscard]] detail::offender_metric metric(const pair_context& pair) const noexcept {
        const bool has_flags = pair.actual == dtype::boolean || pair.expected == dtype::boolean;
        return {.ulps_of = pair.precision(), .ulps = has_flags ? 0 : static_cast<double>(ulps)};
    }
    [[nodiscard]] ASSAY_API judgement judge(const tensor_statistics& measured, const pair_context& pair,
                                            const detail::offender_metric& offenders) const;
};

/// Equal values, whatever the types. 0 equals -0, and NaN equals NaN.
struct exact_rule {
    [[nodiscard]] static detail::offender_metric metric(const pair_context&) noexcept { return {}; }
    [[nodiscard]] ASSAY_API static judgement judge(const tensor_statistics& measured, const pair_context& pair,
                                                   const detail::offender_metric& offenders);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/elementwise_rules.hpp>
#endif
