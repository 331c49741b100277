/// The columns of a comparison's report, and a pair's row.
#pragma once

#include <assay/dump/detail/run/outcome.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Where a row belongs.
struct part_key {
    std::optional<std::int64_t> step;
    std::optional<std::int64_t> rank;

    friend auto operator<=>(const part_key&, const part_key&) = default;
};

/// One side of a pair, from its record or from measuring.
struct side_view {
    std::optional<dtype> type;
    const extents* shape = nullptr;
    std::array<std::optional<double>, main_statistics.size()> figures;

    side_view(const pair_outcome& outcome, bool is_actual) {
        if (const recorded_statistics* record = is_actual ? outcome.records.actual : outcome.records.expected) {
            type = record->type;
            shape = &record->shape;
            for (std::size_t i = 0; i < figures.size(); ++i) figures[i] = record->figures[main_statistics[i]];
        } else if (outcome.was_compared()) {
            type = is_actual ? outcome.context.actual : outcome.context.expected;
            shape = is_actual ? &outcome.actual_shape : &outcome.expected_shape;
            const side_statistics& measured = is_actual ? outcome.statistics.actual : outcome.statistics.expected;
            if (outcome.statistics.count != 0) figures = {measured.max, measured.min, measured.mean, measured.l2norm};
        }
    }

    [[nodiscard]] std::optional<std::string_view> type_name() const noexcept {
        return type ? std::optional(to_string(*type)) : std::nullopt;
    }

    /// "float32 [2, 3]", of a side that was compared.
    [[nodiscard]] std::string description() const {
        return (type ? std::string(to_string(*type)) + " " : "") + extents_text(*shape);
    }
};

template <class Content>
std::optional<Content> known_if(bool known, const Content& content) {
    return known ? std::optional(content) : std::nullopt;
}

/// `content` is an optional or a pointer. Most cells are as they were in the row before, and are left alone.
template <class Maybe>
void set_cell(value& cell, const Maybe& content) {
    using held = std::remove_cvref_t<decltype(*content)>;
    if (!content) {
        if (cell.known()) cell = {};
        return;
    }
    if constexpr (std::is_arithmetic_v<held>) {
        // A number needs no destructor, and assigning to a variant costs several times more.
        if (cell.number()) return static_cast<void>(std::construct_at(&cell, *content));
    } else {
        const auto* old = cell.get_if<std::conditional_t<std::same_as<held, extents>, extents, std::string>>();
        if (old != nullptr && *old == *content) return;
    }
    cell = *content;
}

/// Calls `add(name, type, role, content)` for each column, so that the header and the rows cannot fall out of step.
template <class Add>
void for_each_compare_column(const part_key& part, const pair_outcome& outcome, Add add) {
    using enum column_type;
    constexpr column_role plain = column_role::detail;
    const tensor_statistics& measured = outcome.statistics;
    const auto figure = [&](std::string_view name, double number, column_role role = column_role::detail) {
        add(name, real, role, known_if(measured.count != 0, number));
    };
    const auto count = [&](std::string_view name, std::uint64_t number) {
        add(name, integer, plain, known_if(outcome.state == pair_state::measured, number));
    };
    const entry_pair pair = outcome.pair != nullptr ? *outcome.pair : entry_pair{};
    const side_view actual(outcome, true);
    const side_view expected(outcome, false);

    add("rank", integer, column_role::key, part.rank);
    add("step", integer, column_role::key, part.step);
    add("occurrence", integer, plain, std::optional(pair.occurrence));
    add("order", integer, plain, std::optional(outcome.order));
    add("actual_name", text, plain, pair.names_differ ? &pair.actual->name : nullptr);
    add("actual_dtype", text, plain, actual.type_name());
    add("expected_dtype", text, plain, expected.type_name());
    add("actual_shape", integers, plain, actual.shape);
    add("expected_shape", integers, plain, expected.shape);
    add("actual_max", real, plain, actual.figures[0]);
    add("actual_min", real, plain, actual.figures[1]);
    add("actual_mean", real, plain, actual.figures[2]);
    add("actual_l2norm", real, plain, actual.figures[3]);
    add("expected_max", real, plain, expected.figures[0]);
    add("expected_min", real, plain, expected.figures[1]);
    add("expected_mean", real, plain, expected.figures[2]);
    add("expected_l2norm", real, plain, expected.figures[3]);
    figure("cosine", measured.cosine);
    figure("euclidean", measured.euclidean);
    figure("rel_l2", measured.rel_l2, column_role::headline);
    add("unmasked_rel_l2", real, column_role::headline, measured.unmasked ? &measured.unmasked->rel_l2 : nullptr);
    add("limit", real, column_role::headline, outcome.judgement.rel_l2_limit);
    figure("max_abs_err", measured.max_abs_err, column_role::headline);
    add("max_abs_limit", real, plain, outcome.judgement.max_abs_limit);
    add("limit_source", text, plain,
        outcome.judgement.limit_source.empty() ? nullptr : &outcome.judgement.limit_source);
    figure("max_rel_err", measured.max_rel_err);
    figure("within_1e_3", measured.within_1e_3);
    figure("within_5e_3", measured.within_5e_3);
    add("worst_index", integers, plain,
        measured.count != 0 ? std::optional(index_at(measured.worst.position, outcome.expected_shape)) : std::nullopt);
    count("expected_zeros", measured.expected_zeros);
    count("actual_nonfinite", measured.nonfinite.actual);
    count("expected_nonfinite", measured.nonfinite.expected);
    add("cause", text, column_role::headline, outcome.diagnosis ? &outcome.diagnosis->cause : nullptr);
    add("evidence", text, plain, outcome.diagnosis ? &outcome.diagnosis->evidence : nullptr);
}

/// The columns of a report in which some tensors are known by their statistics alone.
template <class Add>
void for_each_statistic_column(const pair_outcome& outcome, Add add) {
    const bool recorded = outcome.state == pair_state::recorded;
    const bool has_basis = outcome.was_compared() || (outcome.pair != nullptr && !outcome.pair->is_whole());
    const bool by_values = has_basis && !recorded && has_values(outcome.pair->either());
    add("basis", column_type::text, column_role::detail,
        known_if(has_basis, by_values ? std::string_view("values") : std::string_view("statistics")));
    const auto differences = [&](const std::array<std::string_view, 4>& names, column_role role, auto difference) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            const auto actual = recorded ? outcome.records.actual->figures[main_statistics[i]] : std::nullopt;
            const auto expected = recorded ? outcome.records.expected->figures[main_statistics[i]] : std::nullopt;
            add(names[i], column_type::real, role,
                actual && expected ? std::optional(difference(*actual, *expected)) : std::nullopt);
        }
    };
    differences({"max_diff", "min_diff", "mean_diff", "l2norm_diff"}, column_role::detail, statistic_difference);
    differences({"max_rel_diff", "min_rel_diff", "mean_rel_diff", "l2norm_rel_diff"}, column_role::headline,
                relative_statistic_difference);
}

/// A tensor's file; its name, if it has none of its own.
template <class Add>
void for_each_source_column(const entry_pair& pair, Add add) {
    const auto source_of = [](const dump_entry* entry) {
        return entry == nullptr ? nullptr : entry->file.empty() ? &entry->name : &entry->file;
    };
    add("actual_source", column_type::text, column_role::detail, source_of(pair.actual));
    add("expected_source", column_type::text, column_role::detail, source_of(pair.expected));
}

/// The reason, with where its limit came from.
inline std::string reason_of(const pair_outcome& outcome) {
    const judgement& made = outcome.judgement;
    if (outcome.state != pair_state::recorded) return reason_text(made, outcome.statistics);
    return made.limit_source.empty() ? made.reason : made.reason + " (" + made.limit_source + ")";
}

/// Statistics show no pattern, so there is no use in saying that none was found.
inline bool has_telling_cause(const pair_outcome& outcome) noexcept {
    return outcome.diagnosis && outcome.state != pair_state::recorded;
}

inline std::string outcome_message(const pair_outcome& outcome) {
    if (!outcome.was_compared()) return outcome.problem;
    if (outcome.verdict == verdict::pass) return {};
    std::string text = reason_of(outcome);
    const std::string offender = offender_text(outcome.judgement, outcome.statistics, outcome.expected_shape);
    if (!offender.empty()) text += "; worst at " + offender;
    if (has_telling_cause(outcome)) text += "; " + outcome.diagnosis->cause + ": " + outcome.diagnosis->evidence;
    return text;
}

/// The columns of one report, and its rows.
class compare_table {
public:
    compare_table(const dump_options& options, bool has_statistics)
        : options_(options), has_statistics_(has_statistics) {
        for_each_column({}, {}, [&](std::string_view name, column_type type, column_role role, const auto&) {
            columns_.push_back({std::string(name), type, "", role});
        });
        for (const metric_column& each : options.metrics) {
            const std::string name = input_column_name(dump_policy_access::held(each).name);
            if (std::any_of(columns_.begin(), columns_.end(), [&](const column& old) { return old.name == name; }))
                throw error("a metric cannot be called " + in_quotes(name) + ": there is such a column already");
            columns_.push_back({name, column_type::real});
        }
    }

    [[nodiscard]] const std::vector<column>& columns() const noexcept { return columns_; }

    /// Reuses the memory of `filled`.
    void fill(row& filled, const part_key& part, const pair_outcome& outcome) const {
        filled.name = outcome.pair->either().name;
        filled.verdict = outcome.verdict;
        filled.message = outcome_message(outcome);
        filled.cells.resize(columns_.size());
        auto cell = filled.cells.begin();
        for_each_column(part, outcome, [&](std::string_view, column_type, column_role, const auto& content) {
            set_cell(*cell++, content);
        });
        std::fill(std::copy(outcome.user_figures.begin(), outcome.user_figures.end(), cell), filled.cells.end(),
                  value());
        filled.attachments = outcome.attachments;
    }

private:
    template <class Add>
    void for_each_column(const part_key& part, const pair_outcome& outcome, Add add) const {
        for_each_compare_column(part, outcome, add);
        if (has_statistics_) for_each_statistic_column(outcome, add);
        if (options_.show_sources) for_each_source_column(outcome.pair != nullptr ? *outcome.pair : entry_pair{}, add);
    }

    const dump_options& options_;
    bool has_statistics_;
    std::vector<column> columns_;
};

/// The row again, with its message laid out line by line, to head a report.
inline row detailed_row(row plain, const pair_outcome& outcome) {
    if (!outcome.was_compared()) return plain;
    plain.message = reason_of(outcome);
    const std::string actual = side_view(outcome, true).description();
    const std::string expected = side_view(outcome, false).description();
    annotated_text lines;
    if (has_telling_cause(outcome))
        lines.lines.push_back({"cause", outcome.diagnosis->cause + ": " + outcome.diagnosis->evidence, line_mark::bad});
    const std::string offender = offender_text(outcome.judgement, outcome.statistics, outcome.expected_shape);
    if (!offender.empty()) lines.lines.push_back({"worst", offender});
    lines.lines.push_back({"tensor", actual == expected ? actual : actual + " against " + expected});
    plain.attachments.insert(plain.attachments.begin(), {"Details", std::move(lines)});
    return plain;
}

}  // namespace assay::inline ASSAY_ABI::detail
