/// What lining up adds to the verdict and the diagnosis of a pair.
#pragma once

#include <assay/dump/detail/lineup/arrangement.hpp>
#include <assay/dump/detail/run/pair_reading.hpp>

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace assay::inline ASSAY_ABI::detail {

/// A note never turns a failure into a pass.
inline void apply_note(pair_result& result) {
    const lineup_note* note = result.pair.lineup;
    if (note == nullptr || !note->verdict || result.judged.verdict == verdict::error) return;
    const std::string& reason = note->objection.evidence;
    if (!result.pair.is_whole()) {
        if (std::holds_alternative<unmeasured>(result.measured)) result.measured = lone_tensor{};
        result.judged = {*note->verdict, {{false, reason}}};
    } else if (note->verdict != verdict::fail) {
        result.measured = unmeasured{note->verdict == verdict::error, reason};
        result.judged = {*note->verdict, {{false, reason}}};
    } else if (result.judged.verdict != verdict::fail) {
        result.judged.verdict = verdict::fail;
        result.judged.ruling.judgement = {false, reason};
        result.judged.is_by_lineup = true;
    }
}

inline bool would_align(const entry_pair& pair, const dump_options& options) {
    const opened_pair opened = open_pair(pair, options);
    const std::vector<tensor> pieces{opened.actual};
    const std::optional<arrangement> way =
        arrangement_search(pieces, opened.expected, {.freedom = shape_freedom::any}).best();
    constexpr double as_rounding_leaves = 0.1;
    return way && way->distance < as_rounding_leaves;
}

/// Of a pair that diverged. Any thread may call it.
inline lineup_finding diagnose_lineup(const pair_result& failed, const dump_options& options,
                                      std::string_view advice_on_shapes) try {
    const measured_values* values = failed.values();
    const lineup_note* note = failed.pair.lineup;
    lineup_finding found;
    if (values == nullptr) return found;
    if (note != nullptr && note->blame) found = note->blame(failed.judged.ruling.noise);
    const bool has_objection = note != nullptr && note->verdict == verdict::fail;
    if (has_objection && !found.diagnosis && (failed.judged.is_by_lineup || !values->shapes_agree()))
        found.diagnosis = note->objection;
    if (values->shapes_agree() || has_objection) return found;
    found.advice = advice_on_shapes;
    if (found.advice.empty() && !options.align && would_align(failed.pair, options))
        found.advice = "the values line up under --align";
    return found;
} catch (const error&) {
    return {};  // A file has changed, which the diagnosis of the values reports.
}

}  // namespace assay::inline ASSAY_ABI::detail
