/// A pair's result in words.
#pragma once

#include <assay/dump/detail/run/pair_result.hpp>
#include <assay/tensor/detail/judge/caveats.hpp>
#include <assay/tensor/detail/judge/wording.hpp>

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// One side of a pair, from its record or from measuring.
struct side_view {
    std::optional<dtype> type;
    const extents* shape = nullptr;
    std::array<std::optional<double>, main_statistics.size()> figures;

    side_view(const pair_result& result, bool is_actual) {
        std::visit([&](const auto& measured) { take(measured, is_actual); }, result.measured);
    }

    void take(const measured_values& values, bool is_actual) {
        type = is_actual ? values.context.actual : values.context.expected;
        shape = is_actual ? &values.actual_shape : &values.expected_shape;
        const side_statistics& side = is_actual ? values.statistics.actual : values.statistics.expected;
        if (values.statistics.count != 0) figures = {side.max, side.min, side.mean, side.l2norm};
    }

    template <class HasRecords>
    void take(const HasRecords& measured, bool is_actual) {
        const recorded_statistics* record = is_actual ? measured.records.actual : measured.records.expected;
        if (record == nullptr) return;
        type = record->type;
        shape = &record->shape;
        for (std::size_t i = 0; i < figures.size(); ++i) figures[i] = record->figures[main_statistics[i]];
    }

    [[nodiscard]] std::optional<std::string_view> type_name() const noexcept {
        return type ? std::optional(to_string(*type)) : std::nullopt;
    }

    /// "float32 [2, 3]", of a side that was compared.
    [[nodiscard]] std::string description() const {
        return (type ? std::string(to_string(*type)) + " " : "") + extents_text(*shape);
    }
};

/// The reason, with where its limit came from.
inline std::string reason_of(const pair_result& result) {
    const judgement& made = result.judged.ruling.judgement;
    if (const measured_values* values = result.values()) return reason_text(made, values->statistics);
    return made.limit_source.empty() ? made.reason : made.reason + " (" + made.limit_source + ")";
}

/// The element to blame; empty if there is none.
inline std::string offender_of(const pair_result& result) {
    const measured_values* values = result.values();
    return values == nullptr || values->is_estimated || result.judged.is_by_lineup
               ? ""
               : offender_text(result.judged.ruling.judgement, values->statistics, values->expected_shape);
}

/// Empty for statistics, which show no pattern, so that there is no use in saying that none was found.
inline std::string cause_of(const pair_result& result) {
    const std::optional<diagnosis>& found = result.explained.diagnosis;
    const bool repeats_reason = found && found->evidence == result.judged.ruling.judgement.reason;
    return found && result.values() != nullptr && !repeats_reason ? found->cause + ": " + found->evidence : "";
}

inline std::string hint_of(const pair_result& result) {
    const tensor_origin* origin = result.pair.origin();
    return result.is_first_to_diverge && origin != nullptr ? origin->hint : "";
}

/// What lining up did and found, each with a label.
inline std::vector<annotated_line> lineup_lines(const pair_result& result) {
    std::vector<annotated_line> lines;
    const auto add = [&](const char* label, const std::string& text) {
        if (!text.empty()) lines.push_back({label, text});
    };
    const lineup_note* note = result.pair.lineup;
    if (note != nullptr) add("form", note->how);
    if (note != nullptr) add("after", note->last_agreement);
    add(result.of_lineup.faulty_ranks.empty() ? "hint" : "ranks", result.of_lineup.advice);
    return lines;
}

inline std::string verdict_text(const pair_result& result) {
    if (result.judged.verdict != verdict::fail && !result.judged.remark.empty()) return result.judged.remark;
    if (result.judged.verdict == verdict::pass) return {};
    std::string text = reason_of(result);
    if (const std::string offender = offender_of(result); !offender.empty()) text += "; worst at " + offender;
    if (const std::string cause = cause_of(result); !cause.empty()) text += "; " + cause;
    if (const std::string hint = hint_of(result); !hint.empty()) text += "; " + hint;
    return text;
}

inline std::string row_message(const pair_result& result) {
    std::string text = verdict_text(result);
    for (const annotated_line& line : lineup_lines(result)) text += (text.empty() ? "" : "; ") + line.text;
    return text;
}

/// The row again, with its message laid out line by line, to head a report.
inline row detailed_row(row plain, const pair_result& result) {
    if (!result.was_compared()) return plain;
    plain.message = reason_of(result);
    annotated_text details;
    if (const std::string cause = cause_of(result); !cause.empty())
        details.lines.push_back({"cause", cause, line_mark::bad});
    if (const std::string hint = hint_of(result); !hint.empty()) details.lines.push_back({"where", hint});
    for (annotated_line& line : lineup_lines(result)) details.lines.push_back(std::move(line));
    if (const tensor_origin* origin = result.pair.origin(); origin != nullptr && !origin->source.empty())
        details.lines.push_back({"source", origin->source});
    if (const std::string offender = offender_of(result); !offender.empty())
        details.lines.push_back({"worst", offender});
    const std::string actual = side_view(result, true).description();
    const std::string expected = side_view(result, false).description();
    details.lines.push_back({"tensor", actual == expected ? actual : actual + " against " + expected});
    const measured_values* values = result.values();
    if (values != nullptr && result.explained.diagnosis->cause == "unknown" &&
        is_doubtful_failure(*values, result.judged.ruling)) {
        details.lines.push_back(
            {"hint", "this may be noise; to tell, give a healthy run in the same precision with --control"});
    }
    plain.attachments.insert(plain.attachments.begin(), {"Details", std::move(details)});
    return plain;
}

}  // namespace assay::inline ASSAY_ABI::detail
