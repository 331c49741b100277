/// Lays rows out as a table of aligned text.
#pragma once

#include <assay/write/detail/text/brief_table.hpp>
#include <assay/write/detail/text/terminal.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class text_table {
public:
    /// With a `width`, names are cut and columns dropped, keys before results, until the table fits.
    text_table(const std::vector<brief_column>& columns, std::optional<std::size_t> width) {
        std::array<std::size_t, 2> taken{};  // Results, then keys.
        for (const brief_column& each : columns) {
            if (width && ++taken[each.key ? 1 : 0] > most_columns) continue;
            table_column& added = columns_.emplace_back(
                table_column{{printable(each.heading)}, 0, each.numeric, each.key, each.gathered});
            for (const std::string& cell : each.cells) added.cells.push_back(printable(cell));
            for (const std::string& cell : added.cells) added.width = (std::max)(added.width, display_width(cell));
        }
        if (width) fit(*width);
    }

    [[nodiscard]] std::size_t width() const noexcept {
        std::size_t total = 0;
        for (const table_column& each : columns_) total += each.width + gap.size();
        return total;
    }

    [[nodiscard]] std::string heading() const { return line(0); }
    [[nodiscard]] std::string row_line(std::size_t index) const { return line(index + 1); }

private:
    static constexpr std::string_view gap = "  ";
    static constexpr std::size_t most_columns = 64;  // Keys, and results: no screen shows more, and fit() is quadratic.

    struct table_column {
        std::vector<std::string> cells;  // The heading comes first.
        std::size_t width = 0;
        bool to_the_right = false;
        bool key = false;
        bool gathered = false;
    };

    /// Replaces a long prefix that every name shares, up to a `separator`, with "...".
    static void drop_common_start(table_column& names, char separator) {
        if (names.cells.size() < 2) return;
        std::string_view common = names.cells[1];
        for (std::size_t i = 2; i < names.cells.size(); ++i) {
            const std::string& name = names.cells[i];
            common = {common.begin(), std::mismatch(common.begin(), common.end(), name.begin(), name.end()).first};
        }
        const std::size_t size = common.rfind(separator);
        if (size == std::string_view::npos || size < 12) return;
        names.width = names.width + 3 - display_width(common.substr(0, size));
        for (std::size_t i = 1; i < names.cells.size(); ++i) names.cells[i].replace(0, size, "...");
    }

    /// The number of distinct rows, going by the name and by the keys among the first `count` columns.
    [[nodiscard]] std::size_t distinct_rows(std::size_t count) const {
        std::vector<std::string> rows = columns_.front().cells;
        for (std::size_t i = 1; i < count; ++i) {
            for (std::size_t k = 0; k < rows.size() && columns_[i].key; ++k) rows[k] += '\n' + columns_[i].cells[k];
        }
        return std::set<std::string>(rows.begin(), rows.end()).size();
    }

    /// Drops key columns from the right until the table fits, but keeps the first two. Unless `needed_too`, it drops
    /// only those without which the rows stay as distinct.
    void drop_keys(std::size_t room, bool needed_too) {
        for (auto at = columns_.end(); width() > room && --at != columns_.begin();) {
            const auto index = static_cast<std::size_t>(at - columns_.begin());
            if (!at->key || std::count_if(columns_.begin(), at, [](const table_column& each) { return each.key; }) < 2)
                continue;
            if (needed_too || distinct_rows(index) == distinct_rows(index + 1)) at = columns_.erase(at);
        }
    }

    void fit(std::size_t room) {
        constexpr std::size_t narrowest_text = 24;
        drop_keys(room, false);
        if (width() > room) drop_common_start(columns_.front(), '/');
        if (width() > room) drop_common_start(columns_.front(), '_');
        const std::size_t whole_name = columns_.front().width;
        const std::size_t whole_last = columns_.back().width;
        for (table_column& each : columns_) {
            const std::size_t narrowest = &each == columns_.data() ? room * 9 / 20 : narrowest_text;
            if (width() > room) each.width = (std::min)(each.width, narrowest);
        }
        drop_keys(room, true);
        while (width() > room && columns_.size() > 1) columns_.pop_back();
        const auto widen = [&](table_column& each, std::size_t whole) {
            each.width = (std::min)(whole, each.width + room - (std::min)(room, width()));
        };
        if (columns_.back().gathered) widen(columns_.back(), whole_last);
        widen(columns_.front(), whole_name);
    }

    [[nodiscard]] std::string line(std::size_t index) const {
        std::string text;
        for (const table_column& each : columns_) {
            // A cut in the middle of a list would put one result's name before another's value.
            const std::string& cell = each.cells[index];
            const std::string shown = each.gathered ? cut_end(cell, each.width) : cut_middle(cell, each.width);
            text.append(padded(shown, each.width, each.to_the_right)).append(gap);
        }
        return text;
    }

    std::vector<table_column> columns_;
};

}  // namespace assay::inline ASSAY_ABI::detail
