/// The work, for any thread, on a pair of tensors: reading and measuring it, and later finding why it failed.
#pragma once

#include <assay/dump/detail/run/outcome.hpp>
#include <assay/tensor/detail/measure/error_pictures.hpp>
#include <assay/tensor/detail/measure/measure.hpp>
#include <assay/tensor/diagnose.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// A tensor whose shape was not saved takes its partner's.
inline void lend_shapes(const entry_pair& pair, tensor& actual, tensor& expected) {
    if (actual.size() != expected.size()) return;
    if (pair.actual->shapeless) actual = make_tensor(data_of(actual), expected.shape());
    if (pair.expected->shapeless) expected = make_tensor(data_of(expected), actual.shape());
}

/// The default metrics, the rule's and the user's.
struct dump_metrics {
    statistics_metric statistics;
    erased_metric of_rule;
    std::vector<erased_metric> of_user;

    template <class Work>
    void add(const tensor_block<Work>& next) {
        statistics.add(next);
        of_rule.add(next);
        for (erased_metric& each : of_user) each.add(next);
    }

    void merge(const dump_metrics& later) {
        statistics.merge(later.statistics);
        of_rule.merge(later.of_rule);
        for (std::size_t i = 0; i < of_user.size(); ++i) of_user[i].merge(later.of_user[i]);
    }
};

inline void run_metrics(pair_outcome& outcome, const tensor& actual, const tensor& expected,
                        const dump_options& options, const pass_settings& pass) {
    dump_metrics fresh{{}, dump_policy_access::held(options.rule).metric(outcome.context), {}};
    for (const metric_column& each : options.metrics) fresh.of_user.push_back(dump_policy_access::held(each).fresh);
    outcome.attempt([&] {
        dump_metrics done = measure(actual, expected, fresh, pass);
        outcome.statistics = done.statistics.value();
        outcome.rule_metric = std::move(done.of_rule);
        for (std::size_t i = 0; i < done.of_user.size(); ++i)
            outcome.user_figures.push_back(dump_policy_access::held(options.metrics[i]).value_of(done.of_user[i]));
    });
}

/// A pair of more than `largest` elements is deferred.
inline void measure_values(pair_outcome& outcome, const dump_options& options, const pass_settings& pass,
                           std::uint64_t largest) {
    const entry_pair& pair = *outcome.pair;
    std::optional<tensor> actual;
    std::optional<tensor> expected;
    outcome.attempt([&] { actual = read_entry(*pair.actual, options); });
    outcome.attempt([&] { expected = read_entry(*pair.expected, options); });
    if (!actual || !expected) {
        // Numbers on one side and text on the other are a real difference.
        if (outcome.state == pair_state::unsupported && (actual || expected)) outcome.state = pair_state::unreadable;
        return;
    }
    lend_shapes(pair, *actual, *expected);
    outcome.context = {pair.expected->name, pair.actual->computed_as.value_or(actual->type()),
                       pair.expected->computed_as.value_or(expected->type()), options.precision};
    outcome.actual_shape = actual->shape();
    outcome.expected_shape = expected->shape();
    outcome.state = actual->shape() != expected->shape() ? pair_state::shapes_differ
                    : expected->size() > largest         ? pair_state::deferred
                                                         : pair_state::measured;
    if (outcome.state == pair_state::measured) run_metrics(outcome, *actual, *expected, options, pass);
}

/// Reads a failed pair again to find its cause.
inline void diagnose_values(pair_outcome& outcome, const dump_options& options) {
    try {
        tensor actual = read_entry(*outcome.pair->actual, options);
        tensor expected = read_entry(*outcome.pair->expected, options);
        lend_shapes(*outcome.pair, actual, expected);
        if (actual.shape() != outcome.actual_shape || expected.shape() != outcome.expected_shape) return;
        const failed_pair failed{actual, expected, outcome.statistics, outcome.context, outcome.noise};
        outcome.diagnosis = find_cause(failed, options.diagnoses);
        if (outcome.pictured) outcome.attachments = error_pictures(failed);
    } catch (const error& problem) {
        outcome.diagnosis = {"unknown", problem.what()};
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
