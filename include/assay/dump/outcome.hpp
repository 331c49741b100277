/// What is known about one pair as it passes through measuring, judging and diagnosis.
#pragma once

#include <assay/core/report.hpp>
#include <assay/dump/options.hpp>
#include <assay/dump/pairing.hpp>
#include <assay/tensor/comparison.hpp>
#include <assay/tensor/diagnose.hpp>
#include <assay/tensor/error_pictures.hpp>
#include <assay/tensor/measure.hpp>

#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

enum class pair_state {
    measured,
    deferred,  ///< So large that it should get all threads to itself.
    shapes_differ,
    one_sided,
    unsupported,
    unreadable,
};

struct pair_outcome {
    const entry_pair* pair = nullptr;
    std::size_t order = 0;  ///< Its place in its rank and step.

    // From measuring.
    pair_state state = pair_state::one_sided;
    std::string problem{};
    pair_context context{};
    extents actual_shape{};
    extents expected_shape{};
    tensor_statistics statistics{};
    erased_metric rule_metric{};
    std::vector<double> user_figures{};

    // From judging.
    assay::verdict verdict = assay::verdict::pass;
    assay::judgement judgement{};
    double noise = 0;
    bool pictured = false;  ///< Among the first failures, which get a heat map and a histogram.

    // From diagnosis.
    std::optional<assay::diagnosis> diagnosis{};
    std::vector<attachment> attachments{};

    [[nodiscard]] bool was_compared() const noexcept {
        return state == pair_state::measured || state == pair_state::shapes_differ;
    }
};

inline tensor read_entry(const dump_entry& entry, const dump_options& options) {
    return entry.read ? entry.read() : open_npy(file::open_named(entry.file), options.npy);
}

/// The default metrics, the rule's and the user's.
struct dump_metrics {
    statistics_metric statistics;
    erased_metric of_rule;
    std::vector<erased_metric> of_user;

    template <class Work>
    void add(const block<Work>& next) {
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

/// Returns what was read, or nothing with the outcome's state and problem set. An error outranks a skip.
inline std::optional<tensor> try_read(const dump_entry& entry, const dump_options& options, pair_outcome& outcome) {
    const auto note = [&](pair_state state, const error& problem) {
        if (outcome.state != pair_state::unreadable) outcome.state = state, outcome.problem = problem.what();
    };
    try {
        return read_entry(entry, options);
    } catch (const unsupported_array& problem) {
        note(pair_state::unsupported, problem);
    } catch (const error& problem) {
        note(pair_state::unreadable, problem);
    }
    return std::nullopt;
}

/// A pair of more than `largest` elements is deferred.
inline void measure_pair(pair_outcome& outcome, const dump_options& options, const pass_settings& pass,
                         std::uint64_t largest) {
    const entry_pair& pair = *outcome.pair;
    if (!pair.is_whole()) return;
    const std::optional<tensor> actual = try_read(*pair.actual, options, outcome);
    const std::optional<tensor> expected = try_read(*pair.expected, options, outcome);
    if (!actual || !expected) {
        // Numbers on one side and text on the other are a real difference.
        if (outcome.state == pair_state::unsupported && (actual || expected)) outcome.state = pair_state::unreadable;
        return;
    }
    outcome.context = {pair.expected->name, pair.actual->computed_as.value_or(actual->type()),
                       pair.expected->computed_as.value_or(expected->type()), options.precision};
    outcome.actual_shape = actual->shape();
    outcome.expected_shape = expected->shape();
    outcome.state = actual->shape() != expected->shape() ? pair_state::shapes_differ
                    : expected->size() > largest         ? pair_state::deferred
                                                         : pair_state::measured;
    if (outcome.state != pair_state::measured) return;

    dump_metrics fresh{{}, options.rule.metric(outcome.context), {}};
    for (const metric_column& each : options.metrics) fresh.of_user.push_back(each.fresh());
    try {
        dump_metrics done = measure(*actual, *expected, fresh, pass);
        outcome.statistics = done.statistics.value();
        outcome.rule_metric = std::move(done.of_rule);
        for (std::size_t i = 0; i < done.of_user.size(); ++i)
            outcome.user_figures.push_back(options.metrics[i].value_of(done.of_user[i]));
    } catch (const error& problem) {
        outcome.state = pair_state::unreadable;
        outcome.problem = problem.what();
    }
}

/// Reads a failed pair again to find its cause.
inline void diagnose_pair(pair_outcome& outcome, const dump_options& options) {
    if (outcome.verdict != verdict::fail || !outcome.was_compared()) return;
    try {
        const tensor actual = read_entry(*outcome.pair->actual, options);
        const tensor expected = read_entry(*outcome.pair->expected, options);
        if (actual.shape() != outcome.actual_shape || expected.shape() != outcome.expected_shape) return;
        const failed_pair failed{actual, expected, outcome.statistics, outcome.context, outcome.noise};
        for (const any_diagnosis& policy : options.diagnoses) {
            if (!outcome.diagnosis) outcome.diagnosis = policy(failed);
        }
        if (!outcome.diagnosis) outcome.diagnosis = diagnose(failed);
        if (outcome.pictured) outcome.attachments = error_pictures(failed);
    } catch (const error& problem) {
        outcome.diagnosis = {"unknown", problem.what()};
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
