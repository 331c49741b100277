/// Gives each measured pair its verdict.
#pragma once

#include <assay/dump/detail/pairing/name_pairing.hpp>
#include <assay/dump/detail/run/outcome.hpp>

#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// Judges the pairs of one rank and step, in run order.
class part_judge {
public:
    explicit part_judge(const dump_options& options)
        : options_(options), rule_(dump_policy_access::held(options.rule)) {}

    void judge(pair_outcome& outcome) {
        outcome.noise = rounding_.budget(outcome.context).rel_l2;
        switch (outcome.state) {
            case pair_state::measured: outcome.judgement = judge_values(outcome); break;
            case pair_state::recorded:
                outcome.judgement = recorded_.judge(outcome.records, outcome.context, rule_.tolerance(outcome.context));
                break;
            case pair_state::shapes_differ:
                outcome.judgement = shapes_differ(outcome.actual_shape, outcome.expected_shape);
                break;
            case pair_state::one_sided:
                outcome.problem = absence_text(*outcome.pair);
                outcome.verdict = options_.allow_missing ? verdict::skip : verdict::fail;
                return;
            case pair_state::unsupported: outcome.verdict = verdict::skip; return;
            default: outcome.verdict = verdict::error; return;
        }
        outcome.verdict = outcome.judgement.passed ? verdict::pass : verdict::fail;
    }

private:
    judgement judge_values(const pair_outcome& outcome) {
        if (rule_.is_auto()) return apply_rule(rounding_, outcome.statistics, outcome.context, no_metric());
        rounding_.observe(outcome.statistics, outcome.context);
        return apply_rule(rule_, outcome.statistics, outcome.context, outcome.rule_metric);
    }

    [[nodiscard]] std::string absence_text(const entry_pair& pair) const {
        if (pair.actual == nullptr) return "missing from ACTUAL";
        const std::string sought = name_in_expected(pair, options_.names);
        return sought == pair.actual->name ? "only in ACTUAL" : "only in ACTUAL, though renamed to " + sought;
    }

    const dump_options& options_;
    erased_rule rule_;
    rounding_model rounding_;  // Whatever the rule, diagnosis needs to know the run's rounding noise.
    recorded_judge recorded_;
};

}  // namespace assay::inline ASSAY_ABI::detail
