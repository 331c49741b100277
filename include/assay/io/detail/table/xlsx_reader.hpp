/// Reads the cells of a workbook as text, however Excel, LibreOffice or openpyxl stored them.
/// Opt-in: link assay::xlsx.
///
/// A number is given as stored, a date in ISO form, a formula as its last result, an error as `#DIV/0!`.
#pragma once

#include <assay/io/detail/table/csv_reader.hpp>
#include <assay/io/detail/table/table_cell.hpp>
#include <assay/io/detail/table/xlsx_parts.hpp>
#include <assay/io/detail/text/date_text.hpp>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class xlsx_reader {
public:
    /// Gets a row's number, from 1, and cells that last for the call.
    using row_visitor = std::function<void(std::size_t, std::span<const table_cell>)>;

    explicit xlsx_reader(const std::filesystem::path& path) : archive_(path) {
        std::string main_part = "xl/workbook.xml";
        for (const auto& [id, related] : xlsx::relationships_of(archive_, "")) {
            if (related.kind == "officeDocument") main_part = related.target;
        }
        const xlsx::part book(archive_, main_part, xlsx::largest_list);
        const std::string_view epoch = xlsx::attribute(xlsx::child(book.root(), "workbookPr"), "date1904");
        from_1904_ = epoch == "1" || epoch == "true";
        awaits_calculation_ =
            is_one_of(xlsx::attribute(xlsx::child(book.root(), "calcPr"), "fullCalcOnLoad"), {"1", "true"});

        const auto parts = xlsx::relationships_of(archive_, main_part);
        list_sheets(book, parts);

        std::string strings_part = "xl/sharedStrings.xml";
        std::string styles_part = "xl/styles.xml";
        for (const auto& [id, related] : parts) {
            if (related.kind == "sharedStrings") strings_part = related.target;
            if (related.kind == "styles") styles_part = related.target;
        }
        if (archive_.find(strings_part) != nullptr) strings_ = xlsx::shared_strings(xlsx::part(archive_, strings_part));
        if (archive_.find(styles_part) != nullptr) date_styles_ = xlsx::date_styles({archive_, styles_part});
    }

    [[nodiscard]] const std::vector<std::string>& sheet_names() const noexcept { return names_; }

    /// The index of the sheet called `name`; for an empty name, of the first that is not hidden.
    [[nodiscard]] std::size_t find_sheet(std::string_view name) const {
        if (name.empty()) return first_visible_ % names_.size();
        if (const auto found = find_heading(names_, name)) return *found;
        throw error({archive_.name()}, "there is no sheet " + in_quotes(name) + ", only " + join(names_, ", "));
    }

    /// Visits the rows that are not blank, from the top.
    void for_each_row(std::size_t sheet, const row_visitor& visit) const {
        const xlsx::part content(archive_, targets_.at(sheet));
        place at{sheet};
        std::uint64_t text_size = 0;
        std::vector<table_cell> cells;
        std::deque<std::string> made_texts;
        for (const pugi::xml_node row : xlsx::child(content.root(), "sheetData")) {
            if (!xlsx::is_called(row, "row")) continue;
            const std::size_t previous = at.row_number;
            at.row_number = parse_integer<std::size_t>(xlsx::attribute(row, "r")).value_or(previous + 1);
            at.column = 0;
            if (at.row_number <= previous) reject(at, "the row is out of order");
            if (at.row_number > xlsx::most_rows) reject(at, "a sheet ends at row " + count_text(xlsx::most_rows));
            cells.clear();
            made_texts.clear();
            for (const pugi::xml_node cell : row) {
                if (!xlsx::is_called(cell, "c")) continue;
                at.column = column_of(xlsx::attribute(cell, "r"), at);
                if (at.column >= xlsx::most_columns) reject(at, "a sheet ends at column XFD");
                const std::string_view text = trim(text_of(cell, at, made_texts));
                text_size += text.size();  // Cells that share a string can multiply it.
                if (text_size > xlsx::largest_part) {
                    reject(at, "the sheet has more text than the limit of " + std::to_string(xlsx::largest_part >> 20) +
                                   " MiB");
                }
                if (!text.empty()) cells.push_back({at.column, text});
                ++at.column;
            }
            if (!cells.empty()) visit(at.row_number, cells);
        }
    }

    /// `sheet "Times", cell B7: `, to start a message with.
    [[nodiscard]] std::string describe(std::size_t sheet, std::size_t column, std::size_t row_number) const {
        return "sheet " + in_quotes(names_.at(sheet)) + ", cell " + cell_name(column, row_number) + ": ";
    }

private:
    struct place {
        std::size_t sheet = 0;
        std::size_t column = 0;
        std::size_t row_number = 0;
    };

    void list_sheets(const xlsx::part& book, const xlsx::relationships& parts) {
        std::uint64_t total_size = 0;
        for (const pugi::xml_node sheet : xlsx::child(book.root(), "sheets")) {
            const auto related = parts.find(xlsx::attribute(sheet, "id"));
            if (related == parts.end() || related->second.kind == "chartsheet") continue;
            if (xlsx::attribute(sheet, "state").ends_with("idden") && first_visible_ == names_.size()) ++first_visible_;
            names_.emplace_back(xlsx::attribute(sheet, "name"));
            targets_.push_back(related->second.target);
            // One that is too large by itself is refused only if it is read.
            const zip_member* member = archive_.find(targets_.back());
            total_size += member != nullptr && member->size <= xlsx::largest_part ? member->size : 0;
            if (names_.size() > xlsx::most_sheets || total_size > xlsx::largest_sheet_total) {
                throw error({archive_.name()}, "the workbook is past the limit of " +
                                                   counted(xlsx::most_sheets, "sheet") + " with " +
                                                   std::to_string(xlsx::largest_sheet_total >> 20) + " MiB in all");
            }
        }
        if (names_.empty()) throw error({archive_.name()}, "the workbook has no worksheet");
    }

    [[noreturn]] void reject(const place& at, const std::string& problem) const {
        throw error({archive_.name()}, describe(at.sheet, at.column, at.row_number) + problem);
    }

    /// A cell without a reference follows the one before it.
    [[nodiscard]] std::size_t column_of(std::string_view reference, const place& next) const {
        if (reference.empty()) return next.column;
        constexpr std::size_t most_letters = 3;
        std::size_t number = 0;
        std::size_t letters = 0;
        for (; letters < reference.size() && is_letter(reference[letters]); ++letters) {
            number = 26 * number + static_cast<std::size_t>(to_lower(reference[letters]) - 'a') + 1;
        }
        if (letters > most_letters || number <= next.column) reject(next, "a cell is marked " + in_quotes(reference));
        return number - 1;
    }

    std::string_view text_of(pugi::xml_node cell, const place& at, std::deque<std::string>& made_texts) const {
        const std::string_view type = xlsx::attribute(cell, "t");
        const std::string_view stored = xlsx::child(cell, "v").child_value();
        if (type == "inlineStr") return made_texts.emplace_back(xlsx::rich_text(xlsx::child(cell, "is")));
        if (type == "str") {
            xlsx::append_unescaped(made_texts.emplace_back(), stored);
            return made_texts.back();
        }
        if (stored.empty() || (awaits_calculation_ && stored == "0")) {
            // A formula that no spreadsheet has calculated yet is not a blank, nor the 0 that XlsxWriter stores for it.
            const pugi::xml_node formula = xlsx::child(cell, "f");
            return formula.empty() ? stored : made_texts.emplace_back(std::string("=") + formula.child_value());
        }
        if (type == "s") {
            const auto index = parse_integer<std::size_t>(stored);
            if (!index || *index >= strings_.size()) reject(at, "there is no shared string " + in_quotes(stored));
            return strings_[*index];
        }
        if (type == "b") return stored == "0" || stored == "false" ? "FALSE" : "TRUE";
        const auto date = type == "d" ? as_iso_date(stored) : styled_date(cell, stored);
        return date ? made_texts.emplace_back(*date) : stored;
    }

    [[nodiscard]] std::optional<std::string> styled_date(pugi::xml_node cell, std::string_view stored) const {
        const std::size_t style = cell.attribute("s").as_uint();
        if (style >= date_styles_.size() || !date_styles_[style]) return std::nullopt;
        return serial_date_text(parse_real(stored).value_or(quiet_nan), from_1904_);
    }

    zip_archive archive_;
    std::vector<std::string> names_;
    std::vector<std::string> targets_;
    std::size_t first_visible_ = 0;
    xlsx::shared_strings strings_;
    std::vector<bool> date_styles_;
    bool from_1904_ = false;
    bool awaits_calculation_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail
