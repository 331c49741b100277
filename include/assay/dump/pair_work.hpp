/// The work on one pair that any thread may do: reading and measuring it, and later finding why it failed.
#pragma once

#include <assay/dump/outcome.hpp>
#include <assay/dump/summarise.hpp>
#include <assay/tensor/diagnose.hpp>
#include <assay/tensor/error_pictures.hpp>
#include <assay/tensor/measure.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline tensor read_entry(const dump_entry& entry, const dump_options& options) {
    return entry.read ? entry.read() : open_npy(file::open_named(entry.file), options.npy);
}

/// A tensor whose shape was not saved takes its partner's.
inline void lend_shapes(const entry_pair& pair, tensor& actual, tensor& expected) {
    if (actual.size() != expected.size()) return;
    if (pair.actual->shapeless) actual = {actual.codec(), expected.shape(), actual.chunks()};
    if (pair.expected->shapeless) expected = {expected.codec(), actual.shape(), expected.chunks()};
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

inline bool has_only_statistics(const dump_entry& entry) noexcept { return entry.statistics && !entry.has_values(); }

/// What the dump recorded, else the tensor's statistics, taken like `partner`'s. Null if it cannot be read.
inline const recorded_statistics* record_of(const dump_entry& entry, const recorded_statistics& partner,
                                            const dump_options& options, pair_outcome& outcome) {
    if (entry.statistics) return entry.statistics.get();
    const std::optional<tensor> values = try_read(entry, options, outcome);
    if (!values) return nullptr;
    try {
        recorded_statistics made = summarise(*values, partner.figures);
        if (entry.computed_as) made.type = entry.computed_as;
        if (entry.shapeless && element_count(partner.shape, entry.file) == values->size()) made.shape = partner.shape;
        outcome.summarised = std::make_unique<const recorded_statistics>(std::move(made));
    } catch (const error& problem) {
        outcome.state = pair_state::unreadable;
        outcome.problem = problem.what();
    }
    return outcome.summarised.get();
}

inline void pair_records(pair_outcome& outcome, const dump_options& options) {
    const entry_pair& pair = *outcome.pair;
    const recorded_statistics& given = *(pair.actual->statistics ? pair.actual : pair.expected)->statistics;
    const recorded_statistics* actual = record_of(*pair.actual, given, options, outcome);
    const recorded_statistics* expected = record_of(*pair.expected, given, options, outcome);
    outcome.records = {actual, expected, outcome.summarised != nullptr};
    if (actual == nullptr || expected == nullptr) return;
    // Statistics are floats, whatever unknown type they were taken from.
    outcome.context = {pair.expected->name, actual->type.value_or(dtype::f32), expected->type.value_or(dtype::f32),
                       options.precision};
    if (actual->shape != expected->shape || have_common_ground(*actual, *expected)) {
        outcome.state = pair_state::recorded;
    } else {
        outcome.state = pair_state::unsupported;
        outcome.problem = "no statistic or checksum is on both sides";
    }
}

/// A tensor without a partner shows what its dump recorded, and is an error if that was damaged. Its file is read
/// only for a report that shows sources.
inline void describe_lone_entry(pair_outcome& outcome, const dump_options& options) {
    const dump_entry& entry = outcome.pair->either();
    if (!entry.statistics && !entry.file.empty() && !options.show_sources) return;
    const recorded_statistics* record = record_of(entry, {}, options, outcome);
    (outcome.pair->actual != nullptr ? outcome.records.actual : outcome.records.expected) = record;
    if (outcome.state != pair_state::unreadable || !entry.file.empty()) outcome.state = pair_state::one_sided;
}

/// A pair of more than `largest` elements is deferred.
inline void measure_pair(pair_outcome& outcome, const dump_options& options, const pass_settings& pass,
                         std::uint64_t largest) {
    const entry_pair& pair = *outcome.pair;
    if (!pair.is_whole()) return describe_lone_entry(outcome, options);
    if (has_only_statistics(*pair.actual) || has_only_statistics(*pair.expected)) return pair_records(outcome, options);
    std::optional<tensor> actual = try_read(*pair.actual, options, outcome);
    std::optional<tensor> expected = try_read(*pair.expected, options, outcome);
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
    if (outcome.state == pair_state::recorded) {
        if (nonfinite_differs(outcome.records))
            outcome.diagnosis = {"nonfinite", "NaN or inf differs in the statistics"};
        return;
    }
    try {
        tensor actual = read_entry(*outcome.pair->actual, options);
        tensor expected = read_entry(*outcome.pair->expected, options);
        lend_shapes(*outcome.pair, actual, expected);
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
