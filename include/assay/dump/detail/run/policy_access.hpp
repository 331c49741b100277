/// Opens any_rule and metric_column to the rest of the library.
#pragma once

#include <assay/dump/policies.hpp>

#include <string>

namespace assay::inline ASSAY_ABI::detail {

struct policy_access {
    static const erased_rule& rule(const any_rule& held) noexcept { return held.rule_; }
    static erased_rule& rule(any_rule& held) noexcept { return held.rule_; }
    static statistic_tolerance tolerance(const any_rule& held, const pair_context& pair) {
        return held.tolerance_(pair);
    }
    static const std::string& name(const metric_column& held) noexcept { return held.name_; }
    static const erased_metric& fresh(const metric_column& held) noexcept { return held.fresh_; }
    static double value(const metric_column& held, const erased_metric& done) { return held.value_of_(done); }
};

}  // namespace assay::inline ASSAY_ABI::detail
