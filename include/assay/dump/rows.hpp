/// The columns of a comparison's report, and a pair's row.
#pragma once

#include <assay/dump/outcome.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Where a row belongs.
struct part_key {
    std::optional<std::int64_t> step;
    std::optional<std::int64_t> rank;

    friend auto operator<=>(const part_key&, const part_key&) = default;
};

/// Calls `add(name, type, role, cell)` for each column, so that the header and the rows cannot fall out of step.
template <class Add>
void for_each_compare_column(const part_key& part, const pair_outcome& outcome, Add add) {
    using enum column_type;
    constexpr column_role plain = column_role::detail;
    const tensor_statistics& measured = outcome.statistics;
    const auto when = [](bool known, const auto& content) { return known ? value(content) : value(); };
    const auto figure = [&](std::string_view name, double number, column_role role = column_role::detail) {
        add(name, real, role, when(measured.count != 0, number));
    };
    const auto count = [&](std::string_view name, std::uint64_t number) {
        add(name, integer, plain, when(outcome.state == pair_state::measured, number));
    };
    const bool read = outcome.was_compared();

    add("rank", integer, column_role::key, part.rank);
    add("step", integer, column_role::key, part.step);
    add("occurrence", integer, plain, outcome.pair != nullptr ? value(outcome.pair->occurrence) : value());
    add("order", integer, plain, when(outcome.pair != nullptr, outcome.order));
    const bool renamed = outcome.pair != nullptr && outcome.pair->names_differ;
    add("actual_name", text, plain, renamed ? value(outcome.pair->actual->name) : value());
    add("actual_dtype", text, plain, when(read, to_string(outcome.context.actual)));
    add("expected_dtype", text, plain, when(read, to_string(outcome.context.expected)));
    add("actual_shape", integers, plain, when(read, outcome.actual_shape));
    add("expected_shape", integers, plain, when(read, outcome.expected_shape));
    figure("actual_max", measured.actual.max);
    figure("actual_min", measured.actual.min);
    figure("actual_mean", measured.actual.mean);
    figure("actual_l2norm", measured.actual.l2norm);
    figure("expected_max", measured.expected.max);
    figure("expected_min", measured.expected.min);
    figure("expected_mean", measured.expected.mean);
    figure("expected_l2norm", measured.expected.l2norm);
    figure("cosine", measured.cosine);
    figure("euclidean", measured.euclidean);
    figure("rel_l2", measured.rel_l2, column_role::headline);
    add("unmasked_rel_l2", real, column_role::headline, measured.unmasked ? value(measured.unmasked->rel_l2) : value());
    add("limit", real, column_role::headline, outcome.judgement.rel_l2_limit);
    figure("max_abs_err", measured.max_abs_err, column_role::headline);
    add("max_abs_limit", real, plain, outcome.judgement.max_abs_limit);
    add("limit_source", text, plain, when(!outcome.judgement.limit_source.empty(), outcome.judgement.limit_source));
    figure("max_rel_err", measured.max_rel_err);
    figure("within_1e_3", measured.within_1e_3);
    figure("within_5e_3", measured.within_5e_3);
    add("worst_index", integers, plain,
        measured.count != 0 ? value(index_at(measured.worst.position, outcome.expected_shape)) : value());
    count("expected_zeros", measured.expected_zeros);
    count("actual_nonfinite", measured.nonfinite.actual);
    count("expected_nonfinite", measured.nonfinite.expected);
    add("cause", text, column_role::headline, outcome.diagnosis ? value(outcome.diagnosis->cause) : value());
    add("evidence", text, plain, outcome.diagnosis ? value(outcome.diagnosis->evidence) : value());
}

inline std::vector<column> compare_columns(const dump_options& options) {
    std::vector<column> columns;
    for_each_compare_column({}, {}, [&](std::string_view name, column_type type, column_role role, const value&) {
        columns.push_back({std::string(name), type, "", role});
    });
    for (const metric_column& each : options.metrics)
        columns.push_back({input_column_name(each.name()), column_type::real});
    return columns;
}

inline std::string outcome_message(const pair_outcome& outcome) {
    if (!outcome.was_compared()) return outcome.problem;
    if (outcome.verdict == verdict::pass) return {};
    std::string text = reason_text(outcome.judgement, outcome.statistics);
    const std::string offender = offender_text(outcome.judgement, outcome.statistics, outcome.expected_shape);
    if (!offender.empty()) text += "; worst at " + offender;
    if (outcome.diagnosis) text += "; " + outcome.diagnosis->cause + ": " + outcome.diagnosis->evidence;
    return text;
}

/// Reuses the memory of `filled`.
inline void fill_row(row& filled, const part_key& part, const pair_outcome& outcome) {
    filled.name = outcome.pair->either().name;
    filled.verdict = outcome.verdict;
    filled.message = outcome_message(outcome);
    filled.cells.clear();
    for_each_compare_column(part, outcome, [&](std::string_view, column_type, column_role, value cell) {
        filled.cells.push_back(std::move(cell));
    });
    filled.cells.insert(filled.cells.end(), outcome.user_figures.begin(), outcome.user_figures.end());
    filled.attachments = outcome.attachments;
}

/// The row again, with its message laid out line by line, to head a report.
inline row detailed_row(row plain, const pair_outcome& outcome) {
    if (!outcome.was_compared()) return plain;
    plain.message = reason_text(outcome.judgement, outcome.statistics);
    const auto described = [](dtype type, const extents& shape) {
        return std::string(to_string(type)) + " " + extents_text(shape);
    };
    const std::string actual = described(outcome.context.actual, outcome.actual_shape);
    const std::string expected = described(outcome.context.expected, outcome.expected_shape);
    annotated_text lines;
    if (outcome.diagnosis)
        lines.lines.push_back({"cause", outcome.diagnosis->cause + ": " + outcome.diagnosis->evidence, line_mark::bad});
    const std::string offender = offender_text(outcome.judgement, outcome.statistics, outcome.expected_shape);
    if (!offender.empty()) lines.lines.push_back({"worst", offender});
    lines.lines.push_back({"tensor", actual == expected ? actual : actual + " against " + expected});
    plain.attachments.insert(plain.attachments.begin(), {"Details", std::move(lines)});
    return plain;
}

}  // namespace assay::inline ASSAY_ABI::detail
