/// What each verdict rule allows a recorded statistic.
#pragma once

#include <assay/dump/recorded.hpp>
#include <assay/tensor/elementwise_rules.hpp>
#include <assay/tensor/msprobe_rule.hpp>

namespace assay::inline ASSAY_ABI::detail {

template <class Rule>
statistic_tolerance tolerance_of([[maybe_unused]] const Rule& rule, [[maybe_unused]] const pair_context& pair) {
    if constexpr (requires { rule.tolerance(pair); }) {
        return rule.tolerance(pair);
    } else {
        return {};
    }
}

inline statistic_tolerance tolerance_of(const elementwise_rule& rule, const pair_context& pair) {
    const offender_metric test = rule.metric(pair);
    return {.rtol = test.rtol, .atol = test.atol, .rounding = false};
}

inline statistic_tolerance tolerance_of(const ulp_rule& rule, const pair_context& pair) noexcept {
    const auto ulps = rule.metric(pair).ulps;
    const dtype precision = pair.precision();
    return {.rtol = ulps * 2 * unit_roundoff(precision), .atol = ulps * facts(precision).tiny, .rounding = false};
}

inline statistic_tolerance tolerance_of(const exact_rule&, const pair_context&) noexcept { return {.rounding = false}; }

/// msprobe's half, for every statistic. Rounding is allowed too, or any mean near zero would fail.
inline statistic_tolerance tolerance_of(const msprobe_rule&, const pair_context&) noexcept {
    return {.of_larger = 0.5};
}

}  // namespace assay::inline ASSAY_ABI::detail
