/// The columns of a short table, as text: what the pretty and Markdown reports both show.
#pragma once

#include <assay/write/detail/text/row_text.hpp>
#include <assay/write/detail/text/terminal.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct brief_column {
    std::string heading{};
    bool numeric = false;
    bool key = false;
    std::vector<std::string> cells{};
    bool gathered = false;  ///< Each cell lists several results by name.
};

inline std::string first_sparkline(const row& described) {
    constexpr std::size_t width = 20;
    for (const attachment& attached : described.attachments) {
        if (const auto* line = std::get_if<series>(&attached.content)) return sparkline(line->values, width);
    }
    return {};
}

/// Where rows have results of different names, a column for each would be mostly blank. Those become one column.
inline void gather_sparse_results(std::vector<brief_column>& table) {
    constexpr std::ptrdiff_t fewest_gathered = 4;
    const auto is_result = [](const brief_column& each) { return each.numeric && !each.key; };
    const std::size_t rows = table.front().cells.size();
    std::ptrdiff_t rows_with_results = 0;
    for (std::size_t i = 0; i < rows; ++i) {
        const auto has_result = [&](const brief_column& each) { return is_result(each) && !each.cells[i].empty(); };
        if (std::any_of(table.begin(), table.end(), has_result)) ++rows_with_results;
    }
    const auto is_sparse = [&](const brief_column& each) {
        const auto filled = std::ssize(each.cells) - std::count(each.cells.begin(), each.cells.end(), "");
        return is_result(each) && 2 * filled <= rows_with_results;
    };
    if (std::count_if(table.begin(), table.end(), is_sparse) < fewest_gathered) return;

    brief_column results{.heading = "results", .cells = std::vector<std::string>(rows), .gathered = true};
    for (const brief_column& each : table) {
        if (!is_sparse(each)) continue;
        for (std::size_t i = 0; i < rows; ++i) {
            std::string& list = results.cells[i];
            if (!each.cells[i].empty()) list += (list.empty() ? "" : ", ") + each.heading + "=" + each.cells[i];
        }
    }
    std::erase_if(table, is_sparse);
    table.push_back(std::move(results));
}

/// The name, the keys that vary, the headlines that are not empty, and a sparkline where rows carry a series.
inline std::vector<brief_column> brief_table(const std::vector<column>& columns, const std::vector<const row*>& rows) {
    std::vector<brief_column> table;
    const auto add = [&](brief_column added, auto text_of) {
        bool keep = table.empty();
        for (const row* each : rows) keep |= !added.cells.emplace_back(text_of(*each)).empty();
        if (keep) table.push_back(std::move(added));
    };
    add({"name"}, [](const row& each) { return each.name; });
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const column& described = columns[i];
        const auto like_the_first = [&](const row* each) { return each->cell(i) == rows.front()->cell(i); };
        if (described.role == column_role::detail) continue;
        if (described.role == column_role::key && std::all_of(rows.begin(), rows.end(), like_the_first)) continue;
        add({brief_heading(described), is_numeric(described), described.role == column_role::key},
            [&](const row& each) { return brief_text(each.cell(i), described); });
    }
    gather_sparse_results(table);
    add({"history"}, first_sparkline);
    return table;
}

}  // namespace assay::inline ASSAY_ABI::detail
