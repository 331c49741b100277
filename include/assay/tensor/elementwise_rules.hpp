/// Rules that test each element: within a tolerance, within some units in the last place, or equal.
#pragma once

#include <assay/tensor/detail/judge/judging.hpp>
#include <assay/tensor/detail/measure/offenders.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI {

/// NumPy's test, |a − e| ≤ atol + rtol·|e|. A tolerance left out is PyTorch's default for the coarser type.
struct elementwise_rule {
    std::optional<double> rtol{};
    std::optional<double> atol{};

    /// Throws if a tolerance is negative or not finite.
    [[nodiscard]] detail::offender_metric<detail::tolerance_test> metric(const pair_context& pair) const {
        const detail::tolerance_test defaults = detail::default_tolerance(pair.precision());
        const detail::tolerance_test test{rtol.value_or(defaults.rtol), atol.value_or(defaults.atol)};
        for (const double tolerance : {test.rtol, test.atol}) {
            if (!detail::is_finite(tolerance) || tolerance < 0) {
                throw error("a tolerance must be finite and not negative, not " + detail::exact_text(tolerance));
            }
        }
        return {test};
    }

    [[nodiscard]] judgement judge(const tensor_statistics& measured, const pair_context& pair,
                                  const detail::offender_metric<detail::tolerance_test>& offenders) const {
        judgement made{offenders.count == 0};
        made.limit_source =
            "rtol " + detail::exact_text(offenders.test.rtol) + ", atol " + detail::exact_text(offenders.test.atol);
        if (!rtol || !atol)
            made.limit_source.append(" (with defaults for ").append(to_string(pair.precision())).append(")");
        const element_pair& worst = made.passed ? measured.worst : made.offender.emplace(offenders.worst);
        made.max_abs_limit = offenders.test.allowed(detail::magnitude(worst.expected));
        if (made.passed) return made;
        made.reason =
            detail::share_text(offenders.count, measured.size) + " out of tolerance; at the worst, " +
            detail::over_limit_text("error", detail::distance(worst.actual, worst.expected), *made.max_abs_limit);
        return made;
    }
};

/// At most `ulps` values of the coarser type lie between the sides, once both are rounded to it. For integers, ones.
struct ulp_rule {
    std::uint64_t ulps = 4;

    [[nodiscard]] detail::offender_metric<detail::ulp_test> metric(const pair_context& pair) const noexcept {
        return {{pair.precision(), static_cast<double>(ulps)}};
    }

    [[nodiscard]] judgement judge(const tensor_statistics& measured, const pair_context& pair,
                                  const detail::offender_metric<detail::ulp_test>& offenders) const {
        judgement made{offenders.count == 0};
        made.limit_source = detail::counted(ulps, "ULP").append(" of ").append(to_string(pair.precision()));
        if (made.passed) return made;
        made.offender = offenders.worst;
        made.reason = detail::share_text(offenders.count, measured.size) + " out of tolerance; the worst is " +
                      detail::shortest_text(offenders.worst_excess + offenders.test.ulps) +
                      " ULPs off, over its limit " + std::to_string(ulps);
        return made;
    }
};

/// Equal values, whatever the types. 0 equals -0, and NaN equals NaN.
struct exact_rule {
    [[nodiscard]] static detail::offender_metric<detail::tolerance_test> metric(const pair_context&) noexcept {
        return {};
    }

    [[nodiscard]] static judgement judge(const tensor_statistics& measured, const pair_context&,
                                         const detail::offender_metric<detail::tolerance_test>& offenders) {
        judgement made{.passed = offenders.count == 0, .rel_l2_limit = 0, .max_abs_limit = 0, .limit_source = "exact"};
        if (!made.passed) made.reason = detail::share_text(offenders.count, measured.size) + " not equal";
        return made;
    }
};

}  // namespace assay::inline ASSAY_ABI
