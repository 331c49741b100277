/// Reads the table of a history from CSV.
#pragma once

#include <assay/io/detail/table/csv_reader.hpp>
#include <assay/trend/detail/history/history_table.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

inline bool holds_workbook(text_reader& text) { return text.peek(4) == zip_signature; }

/// Feeds a history_table from CSV, a record at a time.
class csv_history_reader {
public:
    csv_history_reader(text_reader text, std::optional<std::vector<std::string>> wanted)
        : csv_(std::move(text)), table_(csv_.where().file, format(), std::move(wanted)) {}
    csv_history_reader(const csv_history_reader&) = delete;
    csv_history_reader& operator=(const csv_history_reader&) = delete;

    /// Nothing at the end.
    std::optional<row_kind> next_record() {
        if (!csv_.next()) return std::nullopt;
        cells_.clear();
        for (std::size_t column = 0; column < csv_.cells().size(); ++column) {
            const std::string_view text = trim(csv_.cells()[column]);
            if (!text.empty()) cells_.push_back({column, text});
        }
        const row_kind kind = table_.add_row(csv_.line_number(), cells_);
        if (kind == row_kind::run) require_whole_row();
        return kind;
    }

    [[nodiscard]] const csv_reader& csv() const noexcept { return csv_; }
    [[nodiscard]] history_table& table() noexcept { return table_; }

private:
    table_format format() {
        return {[this](std::string_view text) { return csv_.number(text); },
                [this](std::size_t column, std::size_t line, const std::string& problem) {
                    return error({csv_.where().file, line}, "cell " + cell_name(column, line) + ": " + problem);
                }};
    }

    /// Rows from before a series was added may be short. After that, a short row has been cut.
    void require_whole_row() {
        const std::size_t width = (std::min)(csv_.cells().size(), table_.headings().size());
        if (width < widest_) {
            throw error(csv_.where(), "the row has " + counted(width, "cell") + " where earlier ones have " +
                                          count_text(widest_) + "; the file may be cut short");
        }
        widest_ = width;
    }

    csv_reader csv_;
    history_table table_;
    std::vector<table_cell> cells_;
    std::size_t widest_ = 0;
};

inline partial_history read_csv_table(text_reader text, const history_options& options) {
    csv_history_reader reader(std::move(text), options.series);
    while (reader.next_record()) {
    }
    return reader.table().finish();
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
