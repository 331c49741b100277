/// Measures and diagnoses the pairs of a dump, as tensor/detail/stages.hpp does, and also those that have only
/// statistics or only one side.
#pragma once

#include <assay/dump/detail/recorded/summarise.hpp>
#include <assay/dump/detail/run/pair_reading.hpp>
#include <assay/dump/detail/run/policy_access.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Any thread may use it.
class dump_measurer {
public:
    dump_measurer(const dump_options& options, memory_gate& gate) : options_(options), gate_(gate) {
        for (const metric_column& each : options.metrics) user_metrics_.push_back(policy_access::fresh(each));
    }

    /// Nothing for a pair of more than `most_elements`.
    [[nodiscard]] std::optional<pair_measurement> measure(const entry_pair& pair, const measure_settings& settings,
                                                          std::uint64_t most_elements) const {
        try {
            if (!pair.is_whole()) return of_lone_tensor(pair);
            if (has_only_statistics(*pair.actual) || has_only_statistics(*pair.expected)) return of_records(pair);
            std::optional<memory_gate::pass> room;  // It outlives what the tensors hold.
            const opened_pair opened = open_pair(pair, options_);
            if (is_mask_in_two_forms(pair, opened))
                return unmeasured{false, "a mask of bools on one side, and of floats on the other"};
            if (opened.expected.size() > most_elements) return std::nullopt;
            room.emplace(gate_, bytes_for_pass(opened.actual) + bytes_for_pass(opened.expected) +
                                    bytes_for_pass(opened.controls));
            const pair_context context{pair.expected->name,
                                       pair.actual->computed_as.value_or(opened.actual.type()),
                                       pair.expected->computed_as.value_or(opened.expected.type()),
                                       options_.precision,
                                       {},
                                       opened.update_rounding};
            return measure_values(opened.actual, opened.expected, opened.controls, context,
                                  policy_access::rule(options_.rule), user_metrics_, settings);
        } catch (const unsupported_array& cause) {
            return unmeasured{false, cause.what()};
        } catch (const error& cause) {
            return unmeasured{true, cause.what()};
        }
    }

private:
    /// Each attention kernel asks for its own form. A wrong mask still shows in what is computed from it.
    static bool is_mask_in_two_forms(const entry_pair& pair, const opened_pair& opened) noexcept {
        const dtype actual = opened.actual.type();
        const dtype expected = opened.expected.type();
        return pair.actual->optional && pair.expected->optional && pair.actual->origin && pair.expected->origin &&
               (actual == dtype::boolean ? !is_exact(expected) : expected == dtype::boolean && !is_exact(actual));
    }

    static bool has_only_statistics(const dump_entry& entry) noexcept { return entry.statistics && !has_values(entry); }

    /// What the dump recorded, else the tensor's statistics, taken like `partner`'s and kept in `records`.
    const recorded_statistics* record_of(const dump_entry& entry, const recorded_statistics& partner,
                                         recorded_pair& records) const {
        if (entry.statistics) return entry.statistics.get();
        if (entry.typeless) throw unsupported_array({entry.file}, "raw bytes take no type from statistics");
        const tensor values = read_entry(entry, options_);
        recorded_statistics made = summarise(values, partner.figures);
        if (entry.computed_as) made.type = entry.computed_as;
        if (entry.shapeless && element_count(partner.shape, entry.file) == values.size()) made.shape = partner.shape;
        records.ours = std::make_shared<const recorded_statistics>(std::move(made));
        return records.ours.get();
    }

    /// It shows what its dump recorded, and is an error if that was damaged. Its file is read only for a report that
    /// shows sources.
    [[nodiscard]] pair_measurement of_lone_tensor(const entry_pair& pair) const {
        const dump_entry& entry = pair.either();
        if (entry.optional) {
            if (entry.read) static_cast<void>(entry.read());  // It may have a better reason to give.
            return unmeasured{false, pair.actual != nullptr ? "only in ACTUAL" : "only in EXPECTED"};
        }
        lone_tensor lone;
        if (!entry.statistics && !entry.file.empty() && !options_.show_sources) return lone;
        try {
            (pair.actual != nullptr ? lone.records.actual : lone.records.expected) = record_of(entry, {}, lone.records);
        } catch (const unsupported_array&) {
            return lone;
        } catch (const error&) {
            if (entry.file.empty()) throw;
        }
        return lone;
    }

    [[nodiscard]] pair_measurement of_records(const entry_pair& pair) const {
        const recorded_statistics& given = *(pair.actual->statistics ? pair.actual : pair.expected)->statistics;
        recorded_pair records;
        const recorded_statistics& actual = *(records.actual = record_of(*pair.actual, given, records));
        const recorded_statistics& expected = *(records.expected = record_of(*pair.expected, given, records));
        if (actual.shape == expected.shape && !have_common_ground(actual, expected)) {
            return unmeasured{false, "no statistic or checksum is on both sides", std::move(records)};
        }
        // Statistics are floats, whatever unknown type they were taken from.
        return measured_records{{pair.expected->name, actual.type.value_or(dtype::f32),
                                 expected.type.value_or(dtype::f32), options_.precision},
                                std::move(records)};
    }

    const dump_options& options_;
    memory_gate& gate_;
    std::vector<erased_metric> user_metrics_;
};

/// Why a pair diverged. Any thread may call it.
inline explanation diagnose_pair(const pair_result& failed, const dump_options& options, bool with_pictures,
                                 memory_gate& gate) {
    if (const measured_records* recorded = failed.records()) {
        if (!nonfinite_differs(recorded->records)) return {};
        return {diagnosis{"nonfinite", "NaN or inf differs in the statistics"}};
    }
    try {
        const measured_values& measured = *failed.values();
        std::optional<memory_gate::pass> room;
        const opened_pair opened = open_pair(failed.pair, options);
        room.emplace(gate, bytes_for_pass(opened.actual) + bytes_for_pass(opened.expected));
        if (opened.actual.shape() != measured.actual_shape || opened.expected.shape() != measured.expected_shape)
            return {};
        return diagnose_values(opened.actual, opened.expected, measured, failed.judged.ruling, options.diagnoses,
                               with_pictures);
    } catch (const error& problem) {
        return {diagnosis{"unknown", problem.what()}};
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
