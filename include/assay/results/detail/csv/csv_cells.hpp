/// Turns the cells of a CSV record into values, by the type of their columns.
#pragma once

#include <assay/io/detail/table/csv_reader.hpp>
#include <assay/results/detail/csv/heading_words.hpp>
#include <assay/results/detail/table/result_table.hpp>
#include <assay/write/detail/text/escape.hpp>
#include <assay/write/detail/text/row_text.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// A cell's text, without the apostrophe that keeps a spreadsheet from running it.
inline std::string_view cell_text(std::string_view cell) noexcept {
    cell = trim(cell);
    return cell.substr(cell.starts_with('\'') && looks_like_formula(cell.substr(1)) ? 1 : 0);
}

constexpr bool is_missing(std::string_view cell) noexcept {
    return is_one_of_ignoring_case(cell, {"", "n/a", "na", "#n/a", "none", "null", "-", "--"});
}

/// A spreadsheet saves a size of 1000000 as 1.00E+06, which must not turn a key into a measurement.
inline bool is_spreadsheet_integer(std::string_view text, double number) noexcept {
    return text.size() == 8 && text.substr(4, 2) == "E+" && number >= 1e5 && number < 1e15;
}

/// A reader, with the place of its table in a longer file.
struct csv_cells {
    csv_reader& csv;
    std::size_t lines_before = 0;

    [[nodiscard]] location where() const { return {csv.where().file, csv.line_number() + lines_before}; }

    void require_count(std::size_t wanted) const {
        if (csv.cells().size() == wanted) return;
        throw error(where(), "the row has " + counted(csv.cells().size(), "cell") + " and the header " +
                                 count_text(wanted) +
                                 (csv.cells().size() < wanted && (!csv.line_was_ended() || lines_before != 0)
                                      ? "; the file may be cut short"
                                      : ""));
    }

    [[nodiscard]] value at(std::size_t index, const input_column& described) const {
        return index < csv.cells().size() ? parse(cell_text(csv.cells()[index]), described) : value();
    }

private:
    [[nodiscard]] value parse(std::string_view text, const input_column& described) const {
        if (text.empty()) return {};
        if (!described.typed)
            return untyped(text, described.use != column_use::other && described.use != column_use::undecided);
        switch (described.type) {
            case column_type::integer:
                if (const auto whole = parse_integer(text)) return *whole;
                return real(text, described);
            case column_type::real: return real(text, described);
            case column_type::reals:
            case column_type::texts: return list(text, described);
            default: return text;
        }
    }

    /// A cell that is compared as text becomes a number only if it will be written the same again.
    [[nodiscard]] value untyped(std::string_view text, bool keep_spelling) const {
        value cell = lossless_value(text);
        if (cell.number() || (keep_spelling && (csv.delimiter() == ',' || !contains(text, ",")))) return cell;
        const auto number = csv.delimiter() == ',' ? parse_real(text) : csv.number(text);
        if (number && is_spreadsheet_integer(text, *number)) return static_cast<std::int64_t>(*number);
        return number ? value(*number) : cell;
    }

    [[nodiscard]] value real(std::string_view text, const input_column& described) const {
        if (const auto number = csv.number(text)) return *number;
        if (is_missing(text)) return {};
        // "1.8 ns"
        const std::size_t unit_at = text.find_last_of("0123456789") + 1;
        const auto unit = time_unit_named(trim(text.substr(unit_at)));
        const auto number = unit ? csv.number(text.substr(0, unit_at)) : std::nullopt;
        if (number && seconds_per(described.unit)) return convert_time(*number, *unit, described.unit);
        throw error(where(), "expected a number for " + in_quotes(described.name) + ", found " + in_quotes(text));
    }

    /// "[1, 2]", as csv_writer has it.
    [[nodiscard]] value list(std::string_view text, const input_column& described) const {
        if (!text.starts_with('[') || !text.ends_with(']')) {
            throw error(where(), "expected a [list] for " + in_quotes(described.name) + ", found " + in_quotes(text));
        }
        std::vector<std::string> texts;
        std::vector<double> reals;
        for (const std::string_view item : split(text.substr(1, text.size() - 2), ',')) {
            if (trim(item).empty()) continue;
            if (described.type == column_type::texts) {
                texts.emplace_back(trim(item));
            } else {
                reals.push_back(real(trim(item), described).number().value_or(quiet_nan));
            }
        }
        return described.type == column_type::texts ? value(std::move(texts)) : value(std::move(reals));
    }
};

inline std::vector<std::string> trimmed_cells(const csv_reader& csv) {
    std::vector<std::string> cells;
    cells.reserve(csv.cells().size());
    for (const std::string_view cell : csv.cells()) cells.emplace_back(cell_text(cell));
    return cells;
}

/// Throws if two headings are the same, or they pass a limit.
inline void require_usable(std::vector<std::string> headings, const location& where) {
    require_few_columns(headings.size(), where);
    for (const std::string& each : headings) require_short(each.size(), "a column's name", where);
    std::erase(headings, "");
    std::sort(headings.begin(), headings.end());
    const auto twice = std::adjacent_find(headings.begin(), headings.end());
    if (twice != headings.end()) throw error(where, "two columns are called " + in_quotes(*twice));
}

/// Where csv_writer put a row's own name, verdict and message, if it wrote this header. Tags precede them.
inline std::optional<std::size_t> find_row_columns(const std::vector<std::string>& headings) {
    for (std::size_t i = 0; i + 2 < headings.size(); ++i) {
        if (same_heading(headings[i], "name") && same_heading(headings[i + 1], "verdict") &&
            same_heading(headings[i + 2], "message")) {
            return i;
        }
    }
    return std::nullopt;
}

/// Sets a row's name, verdict and message from the three cells at `first`.
inline void read_row_columns(row& into, const csv_cells& cells, std::size_t first) {
    const auto& record = cells.csv.cells();
    const auto* const found =
        std::find(verdict_names.begin(), verdict_names.end(), lower_case(trim(record[first + 1])));
    if (found == verdict_names.end()) {
        throw error(cells.where(), "expected pass, fail, skip or error, found " + in_quotes(record[first + 1]));
    }
    into.name = cell_text(record[first]);
    into.verdict = static_cast<verdict>(found - verdict_names.begin());
    into.message = cell_text(record[first + 2]);
}

}  // namespace assay::inline ASSAY_ABI::detail::results
