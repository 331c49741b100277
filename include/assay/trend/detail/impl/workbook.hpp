/// The bodies of trend/detail/history/workbook.hpp. Opt-in: link assay::xlsx.
#pragma once

#include <assay/io/detail/table/xlsx_reader.hpp>
#include <assay/trend/detail/history/workbook.hpp>
#include <assay/write/detail/xlsx/workbook.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

ASSAY_API std::vector<std::string> workbook_sheets(const std::filesystem::path& path) {
    return xlsx_reader(path).sheet_names();
}

ASSAY_API partial_history read_workbook(const std::filesystem::path& path, const history_options& options) {
    const xlsx_reader book(path);
    for (std::size_t sheet = book.find_sheet(options.sheet);; ++sheet) {
        const auto error_at = [&](std::size_t column, std::size_t row_number, const std::string& problem) {
            return error({path_text(path)}, book.describe(sheet, column, row_number) + problem);
        };
        history_table table(path_text(path), {parse_real, error_at}, options.series);
        book.for_each_row(sheet,
                          [&](std::size_t number, std::span<const table_cell> cells) { table.add_row(number, cells); });
        const bool last_chance = !options.sheet.empty() || sheet + 1 == book.sheet_names().size();
        if (last_chance || !table.headings().empty()) return table.finish();
    }
}

ASSAY_API void write_workbook(const history& runs, output destination) {
    require_a_value_for_each_label(runs);
    if (runs.labels.size() > workbook::most_rows) {
        throw error({runs.source}, "a sheet holds only " + counted(workbook::most_rows, "row"));
    }
    std::vector<std::string> headings{runs.label_name};
    for (const history_series& each : runs.series) headings.push_back(each.name);
    workbook book(std::move(destination));
    book.add_sheet("Sheet", std::move(headings));
    std::vector<value> cells;
    for (std::size_t i = 0; i < runs.labels.size(); ++i) {
        cells.assign(1, runs.labels[i]);
        for (const history_series& each : runs.series) {
            value& cell = cells.emplace_back();
            if (is_finite(each.values[i])) cell = each.values[i];
        }
        book.add_row(cells);
    }
    book.close();
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
