/// The columns of a short table, as text: what the pretty and Markdown reports both show.
#pragma once

#include <assay/write/row_text.hpp>
#include <assay/write/terminal.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct brief_column {
    std::string heading{};
    bool numeric = false;
    bool key = false;
    std::vector<std::string> cells{};
};

inline std::string first_sparkline(const row& described) {
    constexpr std::size_t width = 20;
    for (const attachment& attached : described.attachments) {
        if (const auto* line = std::get_if<series>(&attached.content)) return sparkline(line->values, width);
    }
    return {};
}

/// The name, the key and headline columns that say something, and a sparkline where rows carry a series.
inline std::vector<brief_column> brief_table(const std::vector<column>& columns, const std::vector<const row*>& rows) {
    std::vector<brief_column> table;
    const auto add = [&](brief_column added, auto text_of) {
        bool says_something = table.empty();
        for (const row* each : rows) says_something |= !added.cells.emplace_back(text_of(*each)).empty();
        if (says_something) table.push_back(std::move(added));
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
    add({"history"}, first_sparkline);
    return table;
}

}  // namespace assay::inline ASSAY_ABI::detail
