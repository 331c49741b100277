/// How a CSV history was saved: where its rows stand, and how it writes its cells.
#pragma once

#include <assay/trend/detail/history/csv_history_reader.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

inline constexpr const char* only_csv = "rows are added only to CSV; convert the workbook with --convert";

/// It reads no series, so their cells may hold anything.
class history_layout {
public:
    struct record {
        std::size_t first_line;
        std::size_t last_line;
        std::size_t width;
    };

    char delimiter = ',';
    bool decimal_comma = false;
    bool has_fractions = false;
    bool mixed_marks = false;     ///< Some numbers have a point, and some a comma.
    bool marks_in_doubt = false;  ///< It has fractions, but only the likes of 1,250.
    bool quoted_texts = false;
    bool quoted_numbers = false;
    std::vector<record> records;        ///< The header, then runs and totals.
    std::size_t newest = 0;             ///< The record of the last run, or the header.
    std::vector<std::string> headings;  ///< As many as the widest record has cells.
    std::size_t label_column = 0;
    std::vector<std::string> labels;        ///< As they were written.
    std::vector<std::string> newest_cells;  ///< Of the record `newest`.

    history_layout(std::string_view bytes, const std::string& name) {
        text_reader text = text_reader::from_bytes(bytes, name);
        if (holds_workbook(text)) throw error({name}, only_csv);
        if (contains(text.peek(std::string_view::npos), {"\0", 1})) {
            throw error({name}, "the file holds zero bytes, so it is damaged or no CSV history");
        }
        read(text_reader::from_bytes(bytes, name));
        if (holds_words_ && !holds_numbers_) throw error({name}, "no row holds a number, so this is no history");
        find_quoting(text);
    }

private:
    void read(text_reader text) {
        csv_history_reader reader(std::move(text), std::nullopt);
        const csv_reader& csv = reader.csv();
        delimiter = csv.delimiter();
        decimal_marks marks(csv.where().file, ';');  // Of the values alone: a label may be a version.
        std::size_t count = 0;
        for (; const auto kind = reader.next_record(); ++count) {
            if (*kind == row_kind::heading) records.clear();
            if (*kind == row_kind::run) look_at_values(csv, reader.table().label_column(), marks);
            if (*kind != row_kind::total) {
                newest = records.size();
                newest_cells.assign(csv.cells().begin(), csv.cells().end());
            }
            records.push_back({csv.line_number(), csv.line_number(), csv.cells().size()});
            for (const std::string_view cell : csv.cells()) {
                records.back().last_line += static_cast<std::size_t>(std::count(cell.begin(), cell.end(), '\n'));
            }
        }
        has_fractions = marks.newest() != 0;
        decimal_comma = has_fractions ? marks.newest() == ',' : delimiter == ';';
        mixed_marks = marks.are_mixed();
        marks_in_doubt = has_fractions && !marks.is_settled();
        if (count == 1 && reader.table().headings().empty()) {
            headings = {std::string(without_formula_guard(trim(newest_cells.front())))};  // No series yet.
        } else {
            labels = reader.table().finish_as_written().runs.labels;
            headings = reader.table().headings();
            label_column = reader.table().label_column();
        }
        // New columns go after any that have no heading.
        for (const record& each : records) headings.resize((std::max)(headings.size(), each.width));
    }

    void look_at_values(const csv_reader& csv, std::size_t after_column, decimal_marks& marks) {
        for (std::size_t column = after_column + 1; column < csv.cells().size(); ++column) {
            const std::string_view cell = trim(csv.cells()[column]);
            if (cell.empty()) continue;
            (csv.number(cell) && marks.read(cell, csv.line_number()) ? holds_numbers_ : holds_words_) = true;
        }
    }

    /// R quotes all texts, and PowerShell all cells.
    void find_quoting(text_reader& text) {
        std::string_view line;
        while (text.line_number() < records[newest].first_line) line = text.next_line().value_or("");
        const auto needs_no_quotes = [](std::string_view cell) {
            std::string encoded;
            append_csv_cell(encoded, cell);
            return encoded == cell && !cell.starts_with('\'');
        };
        quoted_texts = line.starts_with('"') && needs_no_quotes(newest_cells.front());
        quoted_numbers = quoted_texts && newest != 0 && line.ends_with('"') &&
                         (newest_cells.back().empty() || parse_real(newest_cells.back()) || decimal_comma);
    }

    bool holds_numbers_ = false;
    bool holds_words_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail::trend
