/// Reads one of assay's own JSON reports as results. Opt-in: link assay::json.
#pragma once

#include <assay/io/report_reader.hpp>
#include <assay/results/detail/cutlass/read_csv.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// The columns of one of our own reports, after those that its tags become.
inline std::vector<input_column> columns_of_report(const report_header& header) {
    std::vector<input_column> columns;
    columns.reserve(header.tags.size() + header.columns.size());
    for (const tag& each : header.tags) {
        columns.push_back(open_column((header.find_column(each.name) ? "tag." : "") + each.name, column_use::label));
    }
    std::vector<std::string> names;
    names.reserve(header.columns.size());
    for (const column& each : header.columns) names.push_back(each.name);
    const auto profiler = is_cutlass_header(names) ? std::optional<cutlass_columns>(names) : std::nullopt;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const column& each = header.columns[i];
        const column_use use = profiler                             ? profiler->columns()[i].use
                               : each.role == column_role::key      ? column_use::problem
                               : each.role == column_role::duration ? column_use::measure
                               : heading_words(each.name).is_name() ? column_use::name
                                                                    : column_use::other;
        columns.push_back({each, use, true, false, true});
    }
    return columns;
}

inline void read_own_report(report_reader reader, const std::string& name, result_table& table) {
    const report_header& header = reader.header();
    const location where{name};
    require_few_columns(header.tags.size() + header.columns.size(), where);
    const std::vector<std::size_t> positions = table.declare(columns_of_report(header), where);
    for (const std::string& kind : kinds_of(header)) {
        const value setting = find_field(header.settings, std::string(arguments_setting) + kind);
        const auto* arguments = setting.get_if<std::vector<std::string>>();
        table.declare_kind(kind, arguments != nullptr ? *arguments : std::vector<std::string>(), where);
    }
    table.more_is_better.merge(directions_in(header));
    std::vector<value> tags;
    tags.reserve(header.tags.size());
    for (const tag& each : header.tags) {
        require_short(each.value.size(), "a tag", where);
        tags.push_back(lossless_value(each.value));
    }
    while (auto next = reader.next()) {
        next->cells.insert(next->cells.begin(), tags.begin(), tags.end());
        table.add(*next, positions, where);
    }
    for (const std::string& each : reader.finish().warnings) table.warn(where, each);
}

}  // namespace assay::inline ASSAY_ABI::detail::results
