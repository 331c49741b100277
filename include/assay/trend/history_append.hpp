/// Adds a row to a CSV history and leaves the rest as its owner wrote it: titles, notes, delimiter, decimal commas and
/// line ends. POSIX only.
#pragma once

#include <assay/io/file_lock.hpp>
#include <assay/io/replacement.hpp>
#include <assay/trend/history_csv.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

inline constexpr const char* only_csv = "rows are added only to CSV; convert the workbook with --convert";

struct named_number {
    std::string series;
    double number = 0;
    bool added_column = false;  ///< Set on appending, as is `series` to the heading's spelling.
};

/// The text of a history, with what it takes to lengthen its rows and add one.
class history_text {
public:
    history_text(std::string_view bytes, const std::string& name)
        : marked_(bytes.starts_with("\xEF\xBB\xBF") || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")),
          line_end_(contains(bytes.substr(0, bytes.find('\n')), "\r") ? "\r\n" : "\n") {
        text_reader text = text_reader::from_bytes(trim(bytes).empty() ? "date\n" : bytes, name);
        if (holds_workbook(text)) throw error({name}, only_csv);
        while (const auto line = text.next_line()) lines_.emplace_back(*line);
        while (!lines_.empty() && trim(lines_.back()).empty()) lines_.pop_back();
        if (lines_.size() == 1 && lines_.front().find_first_of(",;\t\"") == std::string::npos) {
            headings_ = lines_;
            records_ = {{0, 1}};
        } else {
            survey(text_reader::from_bytes(bytes, name));
        }
    }

    void append(std::string_view label, std::span<named_number> numbers) {
        const std::vector<std::size_t> columns = find_columns(numbers);
        std::vector<std::string> cells(headings_.size());
        append_csv_cell(cells[label_column_], label);
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            std::string& cell = cells[columns[i]] = exact_text(numbers[i].number);
            if (decimal_comma_) std::replace(cell.begin(), cell.end(), '.', ',');
        }
        for (const record& each : records_) {
            for (std::size_t column = each.width; column < headings_.size(); ++column) {
                lines_[each.last_line] += delimiter_;
                if (&each == records_.data()) append_csv_cell(lines_[each.last_line], headings_[column]);
            }
        }
        lines_.push_back(join(cells, {&delimiter_, 1}));
    }

    /// In UTF-8, with a BOM if the file had one.
    [[nodiscard]] std::string bytes() const {
        return (marked_ ? "\xEF\xBB\xBF" : "") + join(lines_, line_end_) + line_end_;
    }

private:
    struct record {
        std::size_t last_line;
        std::size_t width;
    };

    void survey(text_reader text) {
        csv_history_reader reader(std::move(text), std::nullopt);
        const csv_reader& csv = reader.csv();
        delimiter_ = csv.delimiter();
        while (const auto kind = reader.next_record()) {
            if (*kind == row_kind::heading) records_.clear();
            record found{csv.line_number() - 1, csv.cells().size()};
            for (const std::string_view cell : csv.cells()) {
                found.last_line += static_cast<std::size_t>(std::count(cell.begin(), cell.end(), '\n'));
                decimal_comma_ = decimal_comma_ || (delimiter_ == ';' && contains(cell, ",") && csv.number(cell));
            }
            records_.push_back(found);
        }
        static_cast<void>(reader.table().finish());
        headings_ = reader.table().headings();
        label_column_ = reader.table().label_column();
        // New columns go after any empty ones that a spreadsheet has left.
        for (const record& each : records_) headings_.resize((std::max)(headings_.size(), each.width));
    }

    /// A heading that differs only in letter case will do, unless another of `numbers` has it.
    std::vector<std::size_t> find_columns(std::span<named_number> numbers) {
        std::map<std::string, std::size_t> exact;
        std::map<std::string, std::size_t> lowered;
        for (std::size_t column = label_column_ + 1; column < headings_.size(); ++column) {
            exact.emplace(headings_[column], column);
            lowered.emplace(lower_case(headings_[column]), column);
        }
        for (named_number& each : numbers) {
            each.series = printable(trim(each.series), "\t\n");
            if (exact.contains(each.series)) lowered.erase(lower_case(each.series));
        }
        std::vector<std::size_t> columns;
        for (named_number& each : numbers) {
            if (const auto alike = lowered.extract(lower_case(each.series))) each.series = headings_[alike.mapped()];
            const auto [found, added] = exact.emplace(each.series, headings_.size());
            if (added) headings_.push_back(each.series);
            each.added_column = added;
            columns.push_back(found->second);
        }
        return columns;
    }

    bool marked_;
    std::string line_end_;
    char delimiter_ = ',';
    bool decimal_comma_ = false;
    std::vector<std::string> lines_;
    std::vector<record> records_;  // The header, then the rows.
    std::vector<std::string> headings_;
    std::size_t label_column_ = 0;
};

/// Writers take turns, and each puts a whole new file in the old one's place, so that neither a race nor a kill nor a
/// full disk costs a row.
inline void append_row(const std::filesystem::path& path, std::string_view label, std::span<named_number> numbers) {
    const std::string name = path_text(path);
    if (ends_with_ignoring_case(name, ".xlsx")) {
        throw error({name}, only_csv);
    }
    if (label.size() > longest_label)
        throw error({name}, "the label is past the limit of " + counted(longest_label, "byte"));
    if (is_total(trim(label)))
        throw error({name},
                    "a row labelled " + in_quotes(label) + " would be passed over as a total; choose another label");
    for (const named_number& each : numbers) {
        if (!trim(each.series).empty() && printable(each.series).size() < longest_label) continue;
        throw error({name}, in_quotes(each.series) + " is empty or too long for the name of a series");
    }
    const file old = lock_for_replacing(path);
    std::string bytes(static_cast<std::size_t>(old.status().size), '\0');
    bytes.resize(old.read(bytes.data(), bytes.size()));
    history_text text(bytes, name);
    text.append(label, numbers);
    replacement fresh(path);
    fresh.content().write(text.bytes());
    fresh.content().sync();
    fresh.commit();
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
