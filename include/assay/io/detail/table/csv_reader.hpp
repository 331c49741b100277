/// Reads CSV (RFC 4180) a record at a time, also as spreadsheets save it: with semicolons or tabs, decimal commas,
/// a `sep=` line, title rows and empty rows.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/io/detail/table/csv_delimiter.hpp>
#include <assay/io/detail/table/decimal_marks.hpp>
#include <assay/io/detail/table/heading.hpp>
#include <assay/io/text_reader.hpp>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class csv_reader {
public:
    using record = std::vector<std::string_view>;

    static constexpr std::size_t most_title_rows = 64;
    static constexpr std::size_t most_columns = 1'048'576;
    static constexpr std::size_t longest_multiline_record = std::size_t{16} << 20;

    /// Without a `delimiter`, it takes the one that splits the first lines most evenly.
    explicit csv_reader(text_reader text, std::optional<char> delimiter = {})
        : text_(std::move(text)), delimiter_(take_delimiter(text_, delimiter)), marks_(text_.name(), delimiter_) {}

    /// Moves to the next record that is not empty; false at the end. Throws on a quote that never closes.
    bool next() {
        while (const auto line = text_.next_line()) {
            line_number_ = text_.line_number();
            if (line->size() >= most_columns || !split_in_place(*line)) split_record(*line);
            if (std::any_of(cells_.begin(), cells_.end(), [](auto cell) { return !trim(cell).empty(); })) return true;
        }
        cells_.clear();
        marks_.finish();
        return false;
    }

    /// For formats with no line ends in their cells: a quote left open spoils only its line, and next() can go on.
    void keep_records_to_one_line() noexcept { one_line_records_ = true; }

    /// Passes over title rows to the first record that `is_header` accepts, and returns its trimmed cells.
    template <class Predicate>
    std::optional<std::vector<std::string>> find_header(Predicate is_header) {
        for (std::size_t tried = 0; tried <= most_title_rows && next(); ++tried) {
            for (std::string_view& cell : cells_) cell = trim(cell);
            if (is_header(cells())) return std::vector<std::string>(cells_.begin(), cells_.end());
        }
        return std::nullopt;
    }

    /// The current record, which lasts until next().
    [[nodiscard]] const record& cells() const noexcept { return cells_; }
    [[nodiscard]] location where() const { return {text_.name(), line_number_}; }
    [[nodiscard]] std::size_t line_number() const noexcept { return line_number_; }
    [[nodiscard]] bool line_was_ended() const noexcept { return text_.line_was_ended(); }
    [[nodiscard]] char delimiter() const noexcept { return delimiter_; }

    /// A cell as a number, with a decimal point or a decimal comma. Where that mark could as well group thousands,
    /// this throws, or next() does at the end of the file.
    [[nodiscard]] std::optional<double> number(std::string_view cell) const {
        if (marks_.may_be_grouped()) marks_.watch_column(column_of(cell), trim(cell), line_number_);
        return marks_.read(trim(cell), line_number_);
    }

private:
    /// From 1, for a part of the current record.
    [[nodiscard]] std::size_t column_of(std::string_view cell) const {
        const auto starts_by = [&](std::string_view each) { return !std::less<>()(cell.data(), each.data()); };
        return static_cast<std::size_t>(std::partition_point(cells_.begin(), cells_.end(), starts_by) - cells_.begin());
    }

    /// Splits the usual line without copying it. False if a cell has blanks before it, or more than plain quotes.
    bool split_in_place(std::string_view line) {
        cells_.clear();
        const char* const last = line.data() + line.size();
        for (const char* start = line.data();;) {
            const char* end = start;
            if (start != last && *start == ' ') return false;
            if (start != last && *start == '"') {
                for (++end; end != last && *end != '"';) ++end;
                if (end == last || (++end != last && *end != delimiter_)) return false;
                cells_.emplace_back(start + 1, end - 1);
            } else {
                while (end != last && *end != delimiter_) ++end;
                cells_.emplace_back(start, end);
            }
            if (end == last) return true;
            start = end + 1;
        }
    }

    void split_record(std::string_view line) {
        unquoted_.clear();
        ends_.clear();
        for (bool more = true; more;) {
            const std::size_t first = line.find_first_not_of(' ');
            if (first != std::string_view::npos && line[first] == '"') line = take_quoted(line.substr(first + 1));
            std::size_t end = 0;
            while (end < line.size() && line[end] != delimiter_) ++end;
            unquoted_ += line.substr(0, end);
            ends_.push_back(unquoted_.size());
            more = end < line.size();
            if (more) line.remove_prefix(end + 1);
            if (more && ends_.size() == most_columns) {
                throw error(where(), "the row has more cells than the limit of " + count_text(most_columns));
            }
        }
        cells_.clear();
        std::size_t start = 0;
        for (const std::size_t end : ends_) {
            cells_.emplace_back(unquoted_.data() + start, end - start);
            start = end;
        }
    }

    /// Takes a quoted cell, over as many lines as it has, and returns what follows its closing quote.
    std::string_view take_quoted(std::string_view line) {
        for (;;) {
            const std::size_t quote = line.find('"');
            unquoted_ += line.substr(0, quote);
            if (quote == std::string_view::npos) {
                if (unquoted_.size() > longest_multiline_record) {
                    throw error(where(), "a quoted cell does not close within the limit of " +
                                             std::to_string(longest_multiline_record >> 20) + " MiB");
                }
                const auto following = one_line_records_ ? std::nullopt : text_.next_line();
                if (!following) throw error(where(), "a quoted cell never closes; the file may be cut short");
                unquoted_ += '\n';
                line = *following;
            } else if (line.substr(quote).starts_with("\"\"")) {
                unquoted_ += '"';
                line.remove_prefix(quote + 2);
            } else {
                return line.substr(quote + 1);
            }
        }
    }

    text_reader text_;
    char delimiter_;
    bool one_line_records_ = false;
    std::size_t line_number_ = 0;
    std::string unquoted_;
    std::vector<std::size_t> ends_;
    record cells_;
    mutable decimal_marks marks_;
};

}  // namespace assay::inline ASSAY_ABI::detail
