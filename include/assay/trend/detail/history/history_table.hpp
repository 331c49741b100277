/// Makes a history of the rows of a table, whichever format held them.
#pragma once

#include <assay/io/detail/table/csv_reader.hpp>
#include <assay/io/detail/table/table_cell.hpp>
#include <assay/io/detail/text/date_text.hpp>
#include <assay/trend/detail/history/limits.hpp>
#include <assay/trend/detail/history/series_names.hpp>
#include <assay/trend/history.hpp>
#include <assay/write/detail/text/escape.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

/// A spreadsheet's closing row is no run.
inline bool is_total(std::string_view label) {
    constexpr std::array<std::string_view, 16> words{
        "total", "grand total", "sum", "count",   "average", "avg",   "mean",   "median",
        "min",   "minimum",     "max", "maximum", "std",     "stdev", "stddev", "standard deviation"};
    if (label.ends_with(':')) label.remove_suffix(1);
    constexpr std::size_t longest = 20;
    return !label.empty() && label.size() <= longest && is_letter(label.front()) &&
           find_heading(words, label).has_value();
}

inline void require_a_value_for_each_label(const history& runs) {
    for (const history_series& each : runs.series) {
        if (each.values.size() == runs.labels.size()) continue;
        throw error({runs.source}, "the series " + in_quotes(each.name) + " needs one value for each label");
    }
}

/// The series that were asked for, and the names of the rest.
struct partial_history {
    history runs{};
    std::vector<std::string> other_series{};
};

/// What a format knows and the table does not.
struct table_format {
    std::function<std::optional<double>(std::string_view text)> number;
    std::function<error(std::size_t column, std::size_t row_number, const std::string& problem)> error_at;
};

enum class row_kind {
    heading,  ///< A title or the header, which is the last of them.
    run,
    total,
};

class history_table {
public:
    /// Reads the series in `wanted`, or all if it is empty. Without `wanted` it reads only headings and labels.
    history_table(std::string source, table_format format, std::optional<std::vector<std::string>> wanted)
        : format_(std::move(format)), wanted_(std::move(wanted)) {
        made_.source = std::move(source);
    }

    /// `cells` is not empty.
    row_kind add_row(std::size_t row_number, std::span<const table_cell> cells) {
        if (!headings_.empty() && cells.front().column <= label_column_ && is_total(cells.front().text) &&
            (!made_.labels.empty() || has_number(cells))) {
            return row_kind::total;
        }
        if (made_.labels.empty()) {
            if (take_as_header(row_number, cells)) return row_kind::heading;
            lay_out_series(cells.front().column);
        }
        require_within_limits(made_.labels.size() + 1, made_.series.size(), made_.source);
        made_.labels.emplace_back();
        for (const table_cell& cell : cells) {
            if (cell.column == label_column_) {
                made_.labels.back() = text_of(cell, row_number);
            } else {
                add_value(cell, row_number);
            }
        }
        return row_kind::run;
    }

    /// Its labels are as they were written.
    [[nodiscard]] partial_history finish_as_written() {
        if (headings_.empty()) throw error({made_.source}, no_header);
        if (made_.labels.empty()) lay_out_series(0);
        for (history_series& each : made_.series) each.values.resize(made_.labels.size(), quiet_nan);
        return {std::move(made_), std::move(other_series_)};
    }

    [[nodiscard]] partial_history finish() {
        partial_history read = finish_as_written();
        respell_dates(read.runs.labels);
        return read;
    }

    /// By column; empty where a column has none.
    [[nodiscard]] const std::vector<std::string>& headings() const noexcept { return headings_; }
    [[nodiscard]] std::size_t label_column() const noexcept { return label_column_; }

private:
    static constexpr const char* no_header = "no header: a history starts with a row such as date,NAME,NAME";
    static constexpr std::size_t unread = ~std::size_t{0};

    [[nodiscard]] std::string text_of(const table_cell& cell, std::size_t row_number) const {
        const std::string_view text = without_formula_guard(cell.text);
        if (text.size() > longest_label) {
            throw format_.error_at(cell.column, row_number,
                                   "the text is past the limit of " + counted(longest_label, "byte"));
        }
        return std::string(text);
    }

    [[nodiscard]] bool has_number(std::span<const table_cell> cells) const {
        return std::any_of(cells.begin(), cells.end(),
                           [&](const table_cell& cell) { return format_.number(cell.text).has_value(); });
    }

    /// A title has one cell, or fewer cells than the row of words below it.
    bool take_as_header(std::size_t row_number, std::span<const table_cell> cells) {
        if (headings_.empty() && cells.back().column == 0) return true;
        const table_cell& first = cells.front();
        const bool starts_as_data =
            format_.number(first.text) || date_parts(first.text).readings().day_first.has_value();
        if (headings_.empty()) {
            if (starts_as_data && first.column == 0 && format_.number(cells.back().text)) {
                throw format_.error_at(0, row_number, no_header);
            }
        } else if (cells.size() <= header_cells_ || starts_as_data || has_number(cells)) {
            return false;
        }
        require_within_limits(0, cells.size() - 1, made_.source);
        headings_.assign(cells.back().column + 1, {});
        for (const table_cell& cell : cells) headings_[cell.column] = text_of(cell, row_number);
        header_row_ = row_number;
        header_cells_ = cells.size();
        label_column_ = first.column;
        return true;
    }

    void lay_out_series(std::size_t first_filled_column) {
        label_column_ = (std::min)(label_column_, first_filled_column);
        made_.label_name = headings_[label_column_];
        std::vector<std::string> names;
        std::vector<std::size_t> columns;
        std::unordered_set<std::string_view> seen;
        for (std::size_t column = label_column_ + 1; column < headings_.size(); ++column) {
            const std::string& name = headings_[column];
            if (name.empty()) continue;
            if (!seen.insert(name).second) {
                throw format_.error_at(column, header_row_, "two series are called " + in_quotes(name));
            }
            names.push_back(name);
            columns.push_back(column);
        }
        series_of_column_.assign(headings_.size(), unread);
        const auto read = [&](std::size_t i) {
            if (series_of_column_[columns[i]] != unread) return;
            series_of_column_[columns[i]] = made_.series.size();
            made_.series.push_back({names[i]});
        };
        if (!wanted_) return;
        series_index index(names);
        for (const std::string& name : index.rejoined(*wanted_)) read(index.require(name, made_.source));
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (wanted_->empty()) read(i);
            if (series_of_column_[columns[i]] == unread) other_series_.push_back(names[i]);
        }
    }

    void add_value(const table_cell& cell, std::size_t row_number) {
        if (cell.column >= headings_.size() || headings_[cell.column].empty()) {
            if (!wanted_ || !wanted_->empty()) return;
            throw format_.error_at(cell.column, row_number, in_quotes(cell.text) + " is in a column with no heading");
        }
        if (series_of_column_[cell.column] == unread) return;
        history_series& series = made_.series[series_of_column_[cell.column]];
        const std::optional<double> number = format_.number(cell.text);
        if (!number || is_infinite(*number)) {
            throw format_.error_at(cell.column, row_number,
                                   "expected a number for " + in_quotes(series.name) + ", found " +
                                       in_quotes(cell.text) +
                                       "; empty the cell, or name the other series with --series");
        }
        if (series.values.size() + 1 < made_.labels.size()) series.values.resize(made_.labels.size() - 1, quiet_nan);
        series.values.push_back(*number);
    }

    table_format format_;
    std::optional<std::vector<std::string>> wanted_;
    std::vector<std::string> headings_;
    std::size_t header_row_ = 0;
    std::size_t header_cells_ = 0;
    std::size_t label_column_ = 0;
    std::vector<std::size_t> series_of_column_;
    history made_;
    std::vector<std::string> other_series_;
};

}  // namespace assay::inline ASSAY_ABI::detail::trend
