/// Lays rows out as a table of aligned text.
#pragma once

#include <assay/write/row_text.hpp>
#include <assay/write/terminal.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// The name, the key and headline columns that say something, and a sparkline where rows carry a series.
class text_table {
public:
    /// With a `width`, names are cut and the last columns dropped until the table fits.
    text_table(const std::vector<column>& columns, const std::vector<const row*>& rows,
               std::optional<std::size_t> width) {
        add("name", false, rows, [](const row& each) { return each.name; });
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const column& described = columns[i];
            const auto like_the_first = [&](const row* each) { return each->cell(i) == rows.front()->cell(i); };
            if (described.role == column_role::detail) continue;
            if (described.role == column_role::key && std::all_of(rows.begin(), rows.end(), like_the_first)) continue;
            add(brief_heading(described), described.type == column_type::integer || described.type == column_type::real,
                rows, [&](const row& each) { return brief_text(each.cell(i), described); });
        }
        add("history", false, rows, first_sparkline);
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

    struct table_column {
        std::vector<std::string> cells;  // The heading comes first.
        std::size_t width = 0;
        bool to_the_right = false;
    };

    static std::string first_sparkline(const row& each) {
        constexpr std::size_t sparkline_width = 20;
        for (const attachment& attached : each.attachments) {
            if (const auto* line = std::get_if<series>(&attached.content))
                return sparkline(line->values, sparkline_width);
        }
        return {};
    }

    template <class Text>
    void add(std::string_view title, bool to_the_right, const std::vector<const row*>& rows, Text text_of) {
        table_column added{{printable(title)}, 0, to_the_right};
        for (const row* each : rows) {
            added.cells.push_back(printable(text_of(*each)));
            added.width = (std::max)(added.width, display_width(added.cells.back()));
        }
        if (added.width == 0 && !columns_.empty()) return;
        added.width = (std::max)(added.width, display_width(added.cells.front()));
        columns_.push_back(std::move(added));
    }

    void fit(std::size_t room) {
        constexpr std::size_t narrowest_text = 24;
        const std::size_t whole_name = columns_.front().width;
        for (table_column& each : columns_) {
            if (width() > room) each.width = (std::min)(each.width, narrowest_text);
        }
        while (width() > room && columns_.size() > 1) columns_.pop_back();
        columns_.front().width = (std::min)(whole_name, columns_.front().width + room - (std::min)(room, width()));
    }

    [[nodiscard]] std::string line(std::size_t index) const {
        std::string text;
        for (const table_column& each : columns_) {
            text.append(padded(cut_middle(each.cells[index], each.width), each.width, each.to_the_right)).append(gap);
        }
        return text;
    }

    std::vector<table_column> columns_;
};

}  // namespace assay::inline ASSAY_ABI::detail
