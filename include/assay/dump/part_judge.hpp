/// Gives each measured pair its verdict.
#pragma once

#include <assay/dump/outcome.hpp>

namespace assay::inline ASSAY_ABI::detail {

/// Judges the pairs of one rank and step, in run order.
class part_judge {
public:
    explicit part_judge(const dump_options& options) : rule_(options.rule), allow_missing_(options.allow_missing) {}

    void judge(pair_outcome& outcome) {
        outcome.noise = rounding_.budget(outcome.context).rel_l2;
        switch (outcome.state) {
            case pair_state::measured:
                outcome.judgement = apply_rule(rule_, outcome.statistics, outcome.context, outcome.rule_metric);
                rounding_.observe(outcome.statistics, outcome.context);
                break;
            case pair_state::recorded:
                outcome.judgement = recorded_.judge(outcome.records, outcome.context, rule_.tolerance(outcome.context));
                break;
            case pair_state::shapes_differ:
                outcome.judgement = shapes_differ(outcome.actual_shape, outcome.expected_shape);
                break;
            case pair_state::one_sided:
                outcome.problem = outcome.pair->actual == nullptr ? "missing from ACTUAL" : "only in ACTUAL";
                outcome.verdict = allow_missing_ ? verdict::skip : verdict::fail;
                return;
            case pair_state::unsupported: outcome.verdict = verdict::skip; return;
            default: outcome.verdict = verdict::error; return;
        }
        outcome.verdict = outcome.judgement.passed ? verdict::pass : verdict::fail;
    }

private:
    any_rule rule_;
    auto_rule rounding_;  // Whatever the rule, diagnosis needs to know the run's rounding noise.
    recorded_judge recorded_;
    bool allow_missing_;
};

}  // namespace assay::inline ASSAY_ABI::detail
