/// Ends a comparison's report: a last row about the whole run, if one is due, and the summary.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/dump/detail/report/findings.hpp>
#include <assay/dump/detail/report/run_facts.hpp>

#include <algorithm>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::string_view closing_row_name = "(all)";

inline constexpr std::string_view advice_on_names = "--pair value pairs tensors by what they hold";

/// Whether both sides have many tensors that the other lacks by name.
inline bool names_differ(const dump_findings& found, const run_facts& run) noexcept {
    const pairing_tally& pairing = found.pairing;
    const auto has_many = [&](const unpaired_tally& side) {
        return side.count != 0 && side.count + pairing.not_compared > pairing.paired;
    };
    return !run.pairs_by_value && run.shared_parts != 0 && has_many(pairing.sides[0]) && has_many(pairing.sides[1]);
}

inline std::string why_nothing_was_compared(const dump_findings& found, const run_facts& run) {
    if (found.totals.total() == 0)
        return found.pairing.left_out != 0 ? "every tensor was left out by name" : "neither side holds a tensor";
    if (run.shared_parts == 0)
        return "no rank and step is on both sides: ACTUAL has " + run.actual_parts + "; EXPECTED has " +
               run.expected_parts + (run.advice.empty() ? "" : "; " + run.advice);
    const bool has_lone_tensors = found.pairing.pairable() != found.pairing.not_compared;
    if (!has_lone_tensors) return "no tensor of numbers that assay reads is on both sides";
    if (run.pairs_by_value) return "no tensor's values are on both sides";
    return concat({"no name is on both sides", names_differ(found, run) ? "; " : "",
                   names_differ(found, run) ? advice_on_names : ""});
}

inline std::optional<row> closing_row(const dump_findings& found, const run_facts& run) {
    const std::string name(closing_row_name);
    if (found.compared == 0 && found.totals.errors == 0) {
        return row{name, verdict::error, "nothing was compared: " + why_nothing_was_compared(found, run)};
    }
    // Without allow_missing, a tensor that has no partner has failed the run already.
    if ((!run.allow_missing && found.totals.failed != 0) || found.pairing.reaches(run.min_paired)) return std::nullopt;
    return row{name, verdict::fail,
               concat({"only ", percent_text(found.pairing.share()), " of the tensors paired, under the minimum of ",
                       percent_text(run.min_paired),
                       found.pairing.not_compared != 0 ? "; --exclude leaves out what is not to be compared" : ""})};
}

inline void warn_of_unmatched(summary& totals, const std::vector<std::string>& patterns) {
    constexpr std::size_t few = 5;
    for (std::size_t i = 0; i < (std::min)(few, patterns.size()); ++i)
        totals.warnings.push_back("no name matches " + patterns[i]);
    if (patterns.size() > few)
        totals.warnings.push_back("no name matches " + counted(patterns.size() - few, "more pattern"));
}

inline summary conclude(const dump_findings& found, const run_facts& run, bool is_shard, writer_ref writer) {
    summary totals = found.totals;
    // There may be more shards than ranks and steps.
    if (const std::optional<row> last = is_shard && totals.total() == 0 ? std::nullopt : closing_row(found, run)) {
        writer.write(*last);
        totals.count(last->verdict);
    }
    std::optional<highlight>& first = totals.highlight;
    if (first)
        first->title = found.doubts.count(doubt::unknown_order) > 1 ? "First divergence (a guess)" : "First divergence";
    totals.fields = {{"first_divergence", first ? value(first->row.name) : value()},
                     {"first_divergence_row", first ? value(found.first_row) : value()},
                     {"compared", found.compared}};
    const bool poorly_paired = !found.pairing.reaches(run.min_paired) || found.pairing.paired == 0;
    found.pairing.describe(totals, poorly_paired);
    if (found.compared != 0 && totals.outcome() != verdict::pass) {
        if (!run.advice.empty()) totals.notes.push_back(run.advice);
        if (names_differ(found, run)) totals.notes.emplace_back(advice_on_names);
    }
    if (found.loosest_limit != 0) {
        totals.fields.insert(totals.fields.end(),
                             {{"loosest_limit", found.loosest_limit}, {"loosest_limit_name", found.loosest_row}});
        if (totals.outcome() == verdict::pass)
            totals.notes.push_back(concat({"Any fault over rel_l2 ", rounded_text(found.loosest_limit),
                                           found.doubts.count(doubt::not_compared) != 0 ? " in what was compared" : "",
                                           " would have shown; that is the loosest limit, of ", found.loosest_row}));
    }
    if (found.estimated != 0) {
        totals.fields.push_back({"estimated", found.estimated});
        totals.notes.push_back(concat({"The figures of ", counted(found.estimated, "tensor"),
                                       " are estimates from fingerprints: ", estimates_caveat}));
    }
    found.failures.describe(totals, run.rank_count > 1 && !poorly_paired);
    found.growth.describe(totals);
    found.warnings.describe(totals);
    found.doubts.describe(totals);
    if (!run.same_path.empty()) totals.warnings.push_back("both sides are the same path, " + run.same_path);
    if (!run.not_found.empty()) totals.warnings.push_back("neither side has " + run.not_found);
    if (!found.unmatched_patterns.empty()) totals.fields.push_back({"unmatched_patterns", found.unmatched_patterns});
    if (!is_shard) warn_of_unmatched(totals, found.unmatched_patterns);  // Another shard may have the names.
    totals.fields.push_back({"vector_path", found.vector_path});
    writer.end(totals);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI::detail
