/// The columns of a comparison's report, and a pair's row.
#pragma once

#include <assay/dump/detail/pairing/op_port.hpp>
#include <assay/dump/detail/report/row_message.hpp>
#include <assay/dump/detail/report/run_facts.hpp>
#include <assay/dump/detail/report/summary_parts.hpp>
#include <assay/dump/detail/run/policy_access.hpp>
#include <assay/dump/dump_options.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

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

// GCC 16.2 crashes if this is declared in the template below.
inline constexpr tensor_statistics no_statistics{};

/// Calls `add(name, type, role, content)` for each column, so that the header and the rows cannot fall out of step.
template <class Add>
void for_each_compare_column(const part_key& part, const pair_result& result, Add add) {
    using enum column_type;
    constexpr column_role plain = column_role::detail;
    const measured_values* values = result.values();
    const tensor_statistics& measured = values != nullptr ? values->statistics : no_statistics;
    const judgement& made = result.judged.ruling.judgement;
    const auto figure = [&](std::string_view name, double number, column_role role = column_role::detail) {
        add(name, real, role, known_if(measured.count != 0, number));
    };
    const bool has_elements = values != nullptr && !values->is_estimated && values->shapes_agree();
    const auto of_elements = [&](std::string_view name, double number) {
        add(name, real, plain, known_if(has_elements && measured.count != 0, number));
    };
    const auto count = [&](std::string_view name, std::uint64_t number) {
        add(name, integer, plain, known_if(values != nullptr && values->shapes_agree(), number));
    };
    const entry_pair& pair = result.pair;
    const side_view actual(result, true);
    const side_view expected(result, false);

    add("rank", integer, column_role::key, part.rank);
    add("step", integer, column_role::key, part.step);
    add("occurrence", integer, plain, std::optional(pair.occurrence));
    add("order", integer, plain, std::optional(result.order));
    add("actual_name", text, plain,
        pair.is_whole() && pair.actual->name != pair.expected->name ? &pair.actual->name : nullptr);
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
    add("limit", real, column_role::headline, made.rel_l2_limit);
    figure("max_abs_err", measured.max_abs_err, column_role::headline);
    add("max_abs_limit", real, plain, made.max_abs_limit);
    add("limit_source", text, plain, made.limit_source.empty() ? nullptr : &made.limit_source);
    of_elements("max_rel_err", measured.max_rel_err);
    of_elements("within_1e_3", measured.within_1e_3);
    of_elements("within_5e_3", measured.within_5e_3);
    add("worst_index", integers, plain,
        has_elements && measured.count != 0 ? std::optional(index_at(measured.worst.position, values->expected_shape))
                                            : std::nullopt);
    add("expected_zeros", integer, plain, known_if(has_elements, measured.expected_zeros));
    count("actual_nonfinite", measured.nonfinite.actual);
    count("expected_nonfinite", measured.nonfinite.expected);
    add("cause", text, column_role::headline,
        result.explained.diagnosis ? &result.explained.diagnosis->cause : nullptr);
    add("evidence", text, plain, result.explained.diagnosis ? &result.explained.diagnosis->evidence : nullptr);
}

/// What a row's figures were taken from; nothing if it has none.
inline std::optional<std::string_view> basis_of(const pair_result& result) {
    if (!result.was_compared() && (result.pair.actual == nullptr) == (result.pair.expected == nullptr))
        return std::nullopt;
    if (result.values() != nullptr && result.values()->is_estimated) return "fingerprint";
    return result.records() == nullptr && has_values(result.pair.either()) ? "values" : "statistics";
}

/// The columns of a report in which some tensors are known by their statistics alone.
template <class Add>
void for_each_statistic_column(const pair_result& result, Add add) {
    const measured_records* recorded = result.records();
    const auto differences = [&](const std::array<std::string_view, 4>& names, column_role role, auto difference) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            const auto actual =
                recorded != nullptr ? recorded->records.actual->figures[main_statistics[i]] : std::nullopt;
            const auto expected =
                recorded != nullptr ? recorded->records.expected->figures[main_statistics[i]] : std::nullopt;
            add(names[i], column_type::real, role,
                actual && expected ? std::optional(difference(*actual, *expected)) : std::nullopt);
        }
    };
    differences({"max_diff", "min_diff", "mean_diff", "l2norm_diff"}, column_role::detail, statistic_difference);
    differences({"max_rel_diff", "min_rel_diff", "mean_rel_diff", "l2norm_rel_diff"}, column_role::headline,
                relative_statistic_difference);
}

template <class Add>
void for_each_noise_column(const pair_result& result, Add add) {
    const std::optional<double> noise = result.judged.ruling.measured_noise;
    add("noise", column_type::real, column_role::detail, noise);
    add("noise_ratio", column_type::real, column_role::headline,
        noise ? std::optional(beside_mask(result.values()->statistics).rel_l2 / *noise) : std::nullopt);
}

template <class Add>
void for_each_lineup_column(const pair_result& result, const dump_options& options, Add add) {
    const lineup_note* note = result.pair.lineup;
    const extents& ranks = result.of_lineup.faulty_ranks;
    add("lined_up", column_type::text, column_role::detail,
        note != nullptr && !note->how.empty() ? &note->how : nullptr);
    if (options.join) add("faulty_ranks", column_type::integers, column_role::detail, ranks.empty() ? nullptr : &ranks);
    if (options.align)
        add("cut_share", column_type::real, column_role::detail,
            known_if(result.was_compared(), note != nullptr ? note->left_out : 0));
}

/// The module that a captured tensor or parameter belongs to; empty for the model's own.
constexpr std::string_view module_of(std::string_view name, bool is_gradient) noexcept {
    if (is_gradient) name.remove_suffix(std::string_view(".grad").size());
    if (const std::optional<op_port> port = op_port_of(name)) return port->op;
    if (name.starts_with("input.") || name.starts_with("output.")) return {};
    const std::size_t end = name.find_last_of("./");
    return name.substr(0, end == std::string_view::npos ? 0 : end);
}

/// The columns of a report on captures.
template <class Add>
void for_each_origin_column(const entry_pair& pair, Add add) {
    const tensor_origin* origin = pair.origin();
    const bool is_known = pair.actual != nullptr || pair.expected != nullptr;
    const std::string_view path = is_known ? module_of(pair.either().name, pair.is_gradient()) : "";
    add("source", column_type::text, column_role::detail,
        origin != nullptr && !origin->source.empty() ? &origin->source : nullptr);
    add("module", column_type::text, column_role::detail, known_if(!path.empty(), path));
    add("direction", column_type::text, column_role::detail,
        known_if(is_known, std::string_view(pair.is_gradient() ? "backward" : "forward")));
}

constexpr column_hint hint_of_column(std::string_view name) noexcept {
    if (name == "rel_l2" || name == "unmasked_rel_l2") return column_hint::error;
    if (name == "noise") return column_hint::noise;
    if (name == "order") return column_hint::position;
    if (name == "direction") return column_hint::panel;
    if (name == "module") return column_hint::path;
    return name == "source" ? column_hint::source : column_hint::none;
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

/// The columns of one report, and its rows.
class compare_table {
public:
    compare_table(const dump_options& options, const run_contents& contents) : options_(options), contents_(contents) {
        for_each_column({}, {}, [&](std::string_view name, column_type type, column_role role, const auto&) {
            columns_.push_back({std::string(name), type, "", role, hint_of_column(name)});
        });
        for (const metric_column& each : options.metrics) {
            const std::string name = input_column_name(policy_access::name(each));
            if (std::any_of(columns_.begin(), columns_.end(), [&](const column& old) { return old.name == name; }))
                throw error("a metric cannot be called " + in_quotes(name) + ": there is such a column already");
            columns_.push_back({name, column_type::real});
        }
    }

    [[nodiscard]] report_header header(const std::vector<field>& settings) const {
        const auto path = [&](std::string_view side) { return to_string(find_field(settings, side)); };
        return {.job = "compare",
                .columns = columns_,
                .settings = settings,
                .shard = options_.shard,
                .subject = path("actual") + " against " + path("expected")};
    }

    /// Reuses the memory of `filled`.
    void fill(row& filled, const part_key& part, const pair_result& result) const {
        filled.name = result.pair.either().name;
        filled.verdict = result.judged.verdict;
        filled.message = row_message(result);
        filled.cells.resize(columns_.size());
        auto cell = filled.cells.begin();
        for_each_column(part, result, [&](std::string_view, column_type, column_role, const auto& content) {
            set_cell(*cell++, content);
        });
        const measured_values* values = result.values();
        for (std::size_t i = 0; i < options_.metrics.size(); ++i) {
            const bool known = values != nullptr && values->shapes_agree();
            *cell++ = known ? value(policy_access::value(options_.metrics[i], values->of_user[i])) : value();
        }
        filled.attachments = result.explained.pictures;
    }

private:
    template <class Add>
    void for_each_column(const part_key& part, const pair_result& result, Add add) const {
        for_each_compare_column(part, result, add);
        if (!options_.controls.empty() || contents_.has_fingerprints) for_each_noise_column(result, add);
        if (lines_up(options_)) for_each_lineup_column(result, options_, add);
        if (contents_.has_statistics || contents_.has_fingerprints)
            add("basis", column_type::text, column_role::detail, basis_of(result));
        if (contents_.has_statistics) for_each_statistic_column(result, add);
        if (contents_.has_origins) for_each_origin_column(result.pair, add);
        if (options_.show_sources) for_each_source_column(result.pair, add);
    }

    const dump_options& options_;
    run_contents contents_;
    std::vector<column> columns_;
};

}  // namespace assay::inline ASSAY_ABI::detail
