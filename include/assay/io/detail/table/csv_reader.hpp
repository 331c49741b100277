/// Reads CSV (RFC 4180) a record at a time, also as spreadsheets save it: with semicolons or tabs, decimal commas,
/// a `sep=` line, title rows and empty rows.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/detail/number_text.hpp>
#include <assay/io/detail/table/decimal_marks.hpp>
#include <assay/io/detail/table/heading.hpp>
#include <assay/io/text_reader.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class csv_reader {
public:
    using record = std::vector<std::string_view>;

    static constexpr std::size_t most_title_rows = 64;
    static constexpr std::size_t most_columns = 1'048'576;
    static constexpr std::size_t longest_multiline_record = std::size_t{16} << 20;

    /// Without a `delimiter`, it takes the one that splits the first lines most evenly.
    ASSAY_API explicit csv_reader(text_reader text, std::optional<char> delimiter = {});

    /// Moves to the next record that is not empty; false at the end. Throws on a quote that never closes.
    ASSAY_API bool next();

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
    [[nodiscard]] ASSAY_API std::optional<double> number(std::string_view cell) const;

private:
    /// Splits the usual line without copying it. False if a cell has blanks before it, or more than plain quotes.
    ASSAY_API bool split_in_place(std::string_view line);

    ASSAY_API void split_record(std::string_view line);

    /// Takes a quoted cell, over as many lines as it has, and returns what follows its closing quote.
    ASSAY_API std::string_view take_quoted(std::string_view line);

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

#if ASSAY_DEFINE_BODIES
#include <assay/io/detail/impl/csv_reader.hpp>
#endif
