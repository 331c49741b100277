/// Parts of a row as text for people, shared by the writers that people read.
#pragma once

#include <assay/core/report.hpp>

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Nothing unless `unit` is one of time.
constexpr std::optional<double> seconds_per(std::string_view unit) noexcept {
    if (unit == "s") return 1;
    if (unit == "ms") return 1e-3;
    if (unit == "us") return 1e-6;
    if (unit == "ns") return 1e-9;
    return std::nullopt;
}

/// Four significant digits, without an exponent for everyday sizes.
inline std::string brief_real(double number) {
    const bool whole_digits_suffice = is_finite(number) && std::abs(number) >= 1e3 && std::abs(number) < 1e9;
    return whole_digits_suffice ? fixed_text(number, 0) : rounded_text(number, 4);
}

/// The largest unit of time in which `seconds` is at least 1.
inline std::string_view duration_unit(double seconds) noexcept {
    std::string_view unit = "s";
    for (const std::string_view finer : {"ms", "us", "ns"}) {
        if (is_finite(seconds) && seconds != 0 && std::abs(seconds) < *seconds_per(unit)) unit = finer;
    }
    return unit;
}

/// "1.8 ns", "22.41 ms"
inline std::string duration_text(double seconds) {
    const std::string_view unit = duration_unit(seconds);
    return brief_real(seconds / *seconds_per(unit)).append(" ").append(unit);
}

inline bool is_numeric(const column& described) noexcept {
    return described.type == column_type::integer || described.type == column_type::real;
}

/// A column's heading in a short table. Times carry their unit in each cell instead.
inline std::string brief_heading(const column& described) {
    return described.unit.empty() || described.unit == described.name || seconds_per(described.unit)
               ? described.name
               : described.name + " (" + described.unit + ")";
}

/// The headings of CSV and xlsx: the tags, name, verdict and message, then the job's columns.
inline std::vector<std::string> flat_headings(const report_header& header) {
    std::vector<std::string> headings;
    for (const tag& each : header.tags) {
        const bool taken = header.find_column(each.name) || input_column_name(each.name) != each.name;
        headings.push_back((taken ? "tag." : "") + each.name);
    }
    headings.insert(headings.end(), {"name", "verdict", "message"});
    for (const column& each : header.columns) headings.push_back(each.name);
    return headings;
}

/// A cell in a short table.
inline std::string brief_text(const value& cell, const column& described) {
    const auto scale = seconds_per(described.unit);
    if (const auto number = cell.number(); number && scale) return duration_text(*number * *scale);
    if (const auto* real = cell.get_if<double>()) return brief_real(*real);
    return to_string(cell);
}

/// "rank 3, step 0": the row's key columns.
inline std::string key_text(const row& described, const std::vector<column>& columns) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].role == column_role::key && described.cell(i).known()) {
            parts.push_back(columns[i].name + " " + to_string(described.cell(i)));
        }
    }
    return join(parts, ", ");
}

/// "conv1 (rank 3, step 0)"
inline std::string name_with_keys(const row& described, const std::vector<column>& columns) {
    const std::string keys = key_text(described, columns);
    return described.name + (keys.empty() ? "" : " (" + keys + ")");
}

/// "gpu=a100 os=linux"
inline std::string tag_text(const std::vector<tag>& tags) {
    std::string text;
    for (const tag& each : tags) text.append(text.empty() ? "" : " ").append(each.name).append("=").append(each.value);
    return text;
}

/// Nothing failed, but nothing passed either.
inline bool is_undecided(const summary& totals) noexcept {
    return totals.skipped != 0 && totals.skipped == totals.total();
}

/// The verdict whose colour a report's headline takes.
inline verdict shown_outcome(const summary& totals) noexcept {
    return is_undecided(totals) ? verdict::skip : totals.outcome();
}

inline std::string_view outcome_word(const summary& totals) noexcept {
    if (totals.errors != 0 || totals.failed != 0) return totals.errors != 0 ? "ERROR" : "FAIL";
    return is_undecided(totals) ? "UNDECIDED" : "PASS";
}

/// The attachment as a few lines to print beside its row; nullptr if it is empty or anything else.
inline const annotated_text* as_evidence(const attachment& attached) noexcept {
    const auto* text = std::get_if<annotated_text>(&attached.content);
    return text != nullptr && !text->listing && !text->lines.empty() ? text : nullptr;
}

}  // namespace assay::inline ASSAY_ABI::detail
