/// What a comparison's summary will say, gathered pair by pair.
#pragma once

#include <assay/dump/detail/report/doubts.hpp>
#include <assay/dump/detail/report/dump_warnings.hpp>
#include <assay/dump/detail/report/error_growth.hpp>
#include <assay/dump/detail/report/first_failures.hpp>
#include <assay/dump/detail/report/pairing_tally.hpp>
#include <assay/dump/detail/report/row_message.hpp>
#include <assay/tensor/detail/judge/caveats.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Only a report's first few diverged rows carry heat maps, however many ranks fail. Each shard keeps the pictures of
/// its own first few, so a merge finds all that it needs and drops the rest.
inline constexpr std::size_t most_pictured_rows = 4;

inline failure_place place_of_failure(const part_key& part, const pair_result& result) {
    return {!result.was_compared(), part.step, static_cast<std::int64_t>(result.order), part.rank,
            result.pair.either().name};
}

struct dump_findings {
    summary totals{};           ///< The counts, and the first divergence.
    std::size_t first_row = 0;  ///< The place of the first divergence among the rows.
    std::size_t compared = 0;
    std::size_t estimated = 0;  ///< Those of them that were measured by their sketches.
    pairing_tally pairing{};
    first_failures failures{};
    error_growth growth{};
    doubt_tally doubts{};
    dump_warnings warnings{};
    std::vector<std::string> unmatched_patterns{};
    std::string vector_path{};
    double loosest_limit = 0;  ///< Of the rows that passed.
    std::string loosest_row{};

    void add_limit(double limit, const std::string& name) {
        if (limit <= loosest_limit) return;
        loosest_limit = limit;
        loosest_row = name;
    }

    /// Takes the rows in the report's order.
    void add(const row& written, const part_key& part, const pair_result& result) {
        result.is_not_compared() ? pairing.add_not_compared(result.pair) : pairing.add(result.pair);
        growth.add(result);
        compared += result.was_compared() ? 1U : 0U;
        estimated += result.was_compared() && result.values() != nullptr && result.values()->sketches ? 1U : 0U;
        add_doubts(written.name, result);
        if (written.verdict == verdict::pass)
            add_limit(result.judged.ruling.judgement.rel_l2_limit.value_or(0), written.name);
        if (written.verdict == verdict::fail && failures.add(place_of_failure(part, result))) {
            first_row = totals.total();
            totals.highlight = {"First divergence", detailed_row(written, result)};
        }
        if (written.verdict == verdict::error)
            failures.add_error(part, static_cast<std::int64_t>(result.order), written.name);
        totals.count(written.verdict);
    }

    /// Takes the row of a file that could not be listed.
    void add_unreadable(const row& written, const part_key& part) {
        failures.add_error(part, 0, written.name);
        totals.count(verdict::error);
    }

private:
    void add_doubts(const std::string& name, const pair_result& result) {
        const bool passed = result.judged.verdict == verdict::pass;
        if (result.is_not_compared()) doubts.add(doubt::not_compared, name);
        if (result.judged.has_rows_left_out) doubts.add(doubt::tied_rows, name);
        if (result.pair.lineup != nullptr && result.judged.verdict != verdict::fail) {
            for (const doubt each : result.pair.lineup->doubts) doubts.add(each, name);
        }
        if (const measured_values* values = result.values()) {
            if (passed && hides_most_elements(*values, result.judged.ruling)) doubts.add(doubt::small_elements, name);
            if (passed && has_little_finite(values->statistics)) doubts.add(doubt::little_finite, name);
            const tensor_statistics& measured = values->statistics;
            // Graph dumps hold each op's flags and axes as scalars, which are often zero.
            const bool is_argument = values->expected_shape.empty() && is_exact(values->context.expected);
            if (measured.count != 0 && measured.expected_zeros == measured.size && !is_argument)
                doubts.add(doubt::zero_reference, name);
        } else if (const measured_records* recorded = result.records()) {
            if (passed && has_nothing_finite(recorded->records)) doubts.add(doubt::little_finite, name);
            if (const auto lone = one_sided_statistic(recorded->records))
                doubts.add(doubt::lone_statistic, concat({*lone, " of ", name}));
        }
    }
};

}  // namespace assay::inline ASSAY_ABI::detail
