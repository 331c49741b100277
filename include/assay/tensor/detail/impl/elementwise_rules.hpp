/// The bodies of tensor/elementwise_rules.hpp.
#pragma once

#include <assay/tensor/detail/judge/wording.hpp>
#include <assay/tensor/detail/measure/element_tests.hpp>
#include <assay/tensor/elementwise_rules.hpp>

#include <string>

namespace assay::inline ASSAY_ABI {

ASSAY_API detail::offender_metric elementwise_rule::metric(const pair_context& pair) const {
    const detail::tolerance_test defaults = detail::default_tolerance(pair.precision());
    const detail::offender_metric made{rtol.value_or(defaults.rtol), atol.value_or(defaults.atol)};
    for (const double tolerance : {made.rtol, made.atol}) {
        if (!detail::is_finite(tolerance) || tolerance < 0) {
            throw error("a tolerance must be finite and not negative, not " + detail::exact_text(tolerance));
        }
    }
    return made;
}

ASSAY_API judgement elementwise_rule::judge(const tensor_statistics& measured, const pair_context& pair,
                                            const detail::offender_metric& offenders) const {
    judgement made{offenders.count == 0};
    made.limit_source = "rtol " + detail::exact_text(offenders.rtol) + ", atol " + detail::exact_text(offenders.atol);
    if (!rtol || !atol)
        made.limit_source.append(" (with defaults for ").append(to_string(pair.precision())).append(")");
    const element_pair& worst = made.passed ? measured.worst : made.offender.emplace(offenders.worst);
    made.max_abs_limit = offenders.atol + offenders.rtol * detail::magnitude(worst.expected);
    if (made.passed) return made;
    made.reason = detail::share_text(offenders.count, measured.size) + " out of tolerance; at the worst, " +
                  detail::over_limit_text("error", detail::distance(worst.actual, worst.expected), *made.max_abs_limit);
    return made;
}

ASSAY_API judgement ulp_rule::judge(const tensor_statistics& measured, const pair_context& pair,
                                    const detail::offender_metric& offenders) const {
    const auto holds_flags = [](const side_statistics& side) { return side.min >= 0 && side.max <= 1; };
    if (detail::facts(pair.precision()).name.ends_with("int8") && holds_flags(measured.actual) &&
        holds_flags(measured.expected) && measured.max_abs_err != 0) {
        return {false, "flags differ: both sides hold only 0 and 1, and must be equal"};
    }
    const std::uint64_t allowed = offenders.ulps == 0 ? 0 : ulps;
    judgement made{offenders.count == 0};
    made.limit_source = detail::counted(allowed, "ULP").append(" of ").append(to_string(pair.precision()));
    if (made.passed) return made;
    made.offender = offenders.worst;
    made.reason = detail::share_text(offenders.count, measured.size) + " out of tolerance; the worst is " +
                  detail::shortest_text(offenders.worst_excess + offenders.ulps) + " ULPs off, over its limit " +
                  std::to_string(allowed);
    return made;
}

ASSAY_API judgement exact_rule::judge(const tensor_statistics& measured, const pair_context&,
                                      const detail::offender_metric& offenders) {
    judgement made{.passed = offenders.count == 0, .rel_l2_limit = 0, .max_abs_limit = 0, .limit_source = "exact"};
    if (!made.passed) made.reason = detail::share_text(offenders.count, measured.size) + " not equal";
    return made;
}

}  // namespace assay::inline ASSAY_ABI
