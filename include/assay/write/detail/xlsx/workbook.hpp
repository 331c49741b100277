/// Tables written to an xlsx file in constant memory. Opt-in: link assay::xlsx.
///
///     detail::workbook book(output::atomic_file("times.xlsx"));
///     book.add_sheet("Sheet", {"date", "bert"});
///     book.add_row({"2024-03-07", 120.9});
///     book.close();
#pragma once

#include <assay/core/detail/utf8.hpp>
#include <assay/core/value.hpp>
#include <assay/io/detail/files/temporary_file.hpp>
#include <assay/io/output.hpp>
#include <assay/write/detail/text/terminal.hpp>
#include <assay/write/detail/xlsx/xlsx_runtime.hpp>

#include <xlsxwriter.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

enum class row_color { none, red, yellow, gray };

/// What a cell can hold of `text`: printable, within the format's length, and with nothing read as an _x000D_ escape.
inline std::string xlsx_cell_text(std::string_view text) {
    constexpr std::size_t longest = 32'000;
    std::string shown = printable(text, "\t\n");
    for (std::size_t at = 0; at < longest && (at = shown.find("_x", at)) != std::string::npos; ++at) {
        const std::size_t end = shown.find_first_not_of("0123456789ABCDEFabcdef", at + 2);
        if (end == at + 6 && shown[end] == '_') {
            shown.insert(at + 1, "x005F_");
            at += 6;
        }
    }
    if (shown.size() <= longest) return shown;
    std::size_t size = longest;
    while (!first_code_point(std::string_view(shown).substr(size)).valid) --size;
    return shown.substr(0, size) + "...";
}

/// The cell as a spreadsheet's number; nothing where that would change it, as with NaN or a 64-bit identifier.
inline std::optional<double> xlsx_cell_number(const value& cell) noexcept {
    const std::optional<double> number = cell.number();
    const double limit = cell.get_if<double>() != nullptr ? 1e308 : 1e15;
    return number && is_finite(*number) && std::abs(*number) < limit ? number : std::nullopt;
}

/// Each sheet has a frozen, bold heading with a filter. Numbers keep 16 digits; text is never a formula.
class workbook {
public:
    static constexpr std::size_t most_rows = 1'048'575;  ///< Below the heading.
    static constexpr std::size_t most_columns = 16'384;

    explicit workbook(output destination) : out_(std::move(destination)) {
        lxw_workbook_options options{};
        options.constant_memory = LXW_TRUE;
        book_.reset(workbook_new_opt(path_text(scratch_->path()).c_str(), &options));
        if (!book_) throw error("cannot start a workbook");
        lxw_doc_properties properties{};
        properties.created = 946'684'800;  // Any fixed time: equal reports then give equal files.
        check(workbook_set_properties(book_.get(), &properties));
        format_set_bold(heading_format_ = filled_format(0xE7E9EC));
        row_formats_ = {nullptr, filled_format(0xFFC7CE), filled_format(0xFFEB9C), filled_format(0xF2F2F2)};
    }

    /// Later rows go here, and past the row limit to "`name` 2", "`name` 3" and so on.
    void add_sheet(std::string name, std::vector<std::string> headings, std::size_t rows_per_sheet = most_rows) {
        if (headings.size() > most_columns) {
            throw error("a workbook holds " + counted(most_columns, "column") + ", not " + count_text(headings.size()));
        }
        finish_sheet();
        name_ = std::move(name);
        headings_ = std::move(headings);
        rows_per_sheet_ = std::clamp<std::size_t>(rows_per_sheet, 1, most_rows);
        part_ = 0;
        start_sheet();
    }

    /// Cells without a heading are left out.
    void add_row(const std::vector<value>& cells, row_color color = row_color::none) {
        if (sheet_ == nullptr) throw error("a workbook's rows need a sheet");
        if (last_row_ == rows_per_sheet_) {
            finish_sheet();
            start_sheet();
        }
        const plain_number_locale plain;
        ++last_row_;
        row_filled_ = false;
        for (std::size_t i = 0; i < headings_.size(); ++i) {
            put(i, i < cells.size() ? cells[i] : unknown_, row_formats_[static_cast<std::size_t>(color)]);
        }
    }

    /// Only now does the output get anything.
    void close() {
        finish_sheet();
        const plain_number_locale plain;
        if (workbook_close(book_.release()) != LXW_NO_ERROR || !is_whole_workbook(scratch_->path(), filled_rows_)) {
            throw error("cannot write the workbook's temporary files; is the temporary folder full?");
        }
        copy_scratch();
        out_.close();
    }

private:
    struct closer {
        // Closing is the library's only way to release its temporary files.
        void operator()(lxw_workbook* abandoned) const noexcept { workbook_close(abandoned); }
    };

    static void check(lxw_error outcome) {
        if (outcome != LXW_NO_ERROR) throw error(std::string("cannot write the workbook: ") + lxw_strerror(outcome));
    }

    void copy_scratch() {
        std::string block(std::size_t{1} << 16, '\0');
        std::uint64_t offset = 0;
        while (const std::size_t size = scratch_->content().read_at(offset, block.data(), block.size())) {
            out_.write(std::string_view(block).substr(0, size));
            offset += size;
        }
    }

    lxw_format* filled_format(lxw_color_t fill) {
        lxw_format* format = workbook_add_format(book_.get());
        if (format == nullptr) check(LXW_ERROR_MEMORY_MALLOC_FAILED);
        format_set_bg_color(format, fill);
        return format;
    }

    void start_sheet() {
        constexpr std::size_t longest_name = 31;
        const std::string suffix = ++part_ == 1 ? "" : " " + std::to_string(part_);
        const std::string name = std::string(leading_columns(printable(name_), longest_name - suffix.size())) + suffix;
        if (name.empty() || workbook_validate_sheet_name(book_.get(), name.c_str()) != LXW_NO_ERROR) {
            throw error("a sheet cannot be called " + in_quotes(name) + ": names are unique and hold none of []:*?/\\");
        }
        sheet_ = workbook_add_worksheet(book_.get(), name.c_str());
        if (sheet_ == nullptr) check(LXW_ERROR_CREATING_TMPFILE);
        worksheet_freeze_panes(sheet_, 1, 0);
        last_row_ = 0;
        row_filled_ = false;
        widths_.assign(headings_.size(), 0);
        for (std::size_t i = 0; i < headings_.size(); ++i) {
            put(i, headings_[i], heading_format_);
            widths_[i] += 2;  // The filter's button.
        }
    }

    void finish_sheet() {
        lxw_worksheet* sheet = std::exchange(sheet_, nullptr);
        if (sheet == nullptr || widths_.empty()) return;
        constexpr std::size_t widest = 60;
        for (std::size_t i = 0; i < widths_.size(); ++i) {
            const auto column = static_cast<lxw_col_t>(i);
            const auto width = static_cast<double>((std::min)(widths_[i], widest) + 2);
            check(worksheet_set_column(sheet, column, column, width, nullptr));
        }
        check(worksheet_autofilter(sheet, 0, 0, last_row_, static_cast<lxw_col_t>(widths_.size() - 1)));
    }

    void put(std::size_t index, const value& cell, lxw_format* format) {
        const auto column = static_cast<lxw_col_t>(index);
        std::size_t width = cell.get_if<double>() != nullptr ? 11 : 7;
        if (const auto number = xlsx_cell_number(cell)) {
            check(worksheet_write_number(sheet_, last_row_, column, *number, format));
            if (std::abs(*number) >= 1e7) width = 15;
        } else if (const auto* flag = cell.get_if<bool>()) {
            check(worksheet_write_boolean(sheet_, last_row_, column, *flag ? 1 : 0, format));
        } else {
            const std::string text = xlsx_cell_text(to_string(cell));
            width = text.empty() ? 0 : (std::max)(display_width(text), std::size_t{1});
            check(text.empty() ? worksheet_write_blank(sheet_, last_row_, column, format)
                               : worksheet_write_string(sheet_, last_row_, column, text.c_str(), format));
        }
        widths_[index] = (std::max)(widths_[index], width);
        if ((width != 0 || format != nullptr) && !std::exchange(row_filled_, true)) ++filled_rows_;
    }

    output out_;
    std::unique_ptr<temporary_file> scratch_ = std::make_unique<temporary_file>();
    std::unique_ptr<lxw_workbook, closer> book_;
    lxw_format* heading_format_ = nullptr;
    std::array<lxw_format*, 4> row_formats_{};
    value unknown_;

    lxw_worksheet* sheet_ = nullptr;
    std::string name_;
    std::size_t rows_per_sheet_ = most_rows;
    std::size_t part_ = 0;
    std::vector<std::string> headings_;
    std::vector<std::size_t> widths_;
    lxw_row_t last_row_ = 0;
    bool row_filled_ = false;
    std::uint64_t filled_rows_ = 0;  // In all sheets. A row of plain empty cells is not stored.
};

}  // namespace assay::inline ASSAY_ABI::detail
