/// The work, for any thread, on a pair that is known by its statistics on one side at least, or that has one side only.
#pragma once

#include <assay/dump/detail/recorded/summarise.hpp>
#include <assay/dump/detail/run/outcome.hpp>

#include <memory>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

inline bool needs_records(const entry_pair& pair) noexcept {
    const auto has_only_statistics = [](const dump_entry& entry) { return entry.statistics && !has_values(entry); };
    return !pair.is_whole() || has_only_statistics(*pair.actual) || has_only_statistics(*pair.expected);
}

/// What the dump recorded, else the tensor's statistics, taken like `partner`'s. Null if it cannot be read.
inline const recorded_statistics* record_of(const dump_entry& entry, const recorded_statistics& partner,
                                            const dump_options& options, pair_outcome& outcome) {
    if (entry.statistics) return entry.statistics.get();
    outcome.attempt([&] {
        const tensor values = read_entry(entry, options);
        recorded_statistics made = summarise(values, partner.figures);
        if (entry.computed_as) made.type = entry.computed_as;
        if (entry.shapeless && element_count(partner.shape, entry.file) == values.size()) made.shape = partner.shape;
        outcome.summarised = std::make_unique<const recorded_statistics>(std::move(made));
    });
    return outcome.summarised.get();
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

inline void take_records(pair_outcome& outcome, const dump_options& options) {
    const entry_pair& pair = *outcome.pair;
    if (!pair.is_whole()) return describe_lone_entry(outcome, options);
    const recorded_statistics& given = *(pair.actual->statistics ? pair.actual : pair.expected)->statistics;
    const recorded_statistics* actual = record_of(*pair.actual, given, options, outcome);
    const recorded_statistics* expected = record_of(*pair.expected, given, options, outcome);
    outcome.records = {actual, expected, outcome.summarised != nullptr};
    if (actual == nullptr || expected == nullptr) return;
    // Statistics are floats, whatever unknown type they were taken from.
    outcome.context = {pair.expected->name, actual->type.value_or(dtype::f32), expected->type.value_or(dtype::f32),
                       options.precision};
    outcome.state = pair_state::recorded;
    if (actual->shape == expected->shape && !have_common_ground(*actual, *expected))
        outcome.give_up(pair_state::unsupported, "no statistic or checksum is on both sides");
}

inline void diagnose_records(pair_outcome& outcome) {
    if (nonfinite_differs(outcome.records)) outcome.diagnosis = {"nonfinite", "NaN or inf differs in the statistics"};
}

}  // namespace assay::inline ASSAY_ABI::detail
