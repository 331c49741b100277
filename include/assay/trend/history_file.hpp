/// Histories in files of either format, CSV or xlsx. Opt-in: link assay::xlsx.
///
///     const assay::history nights = assay::read_history("times.xlsx");
///     assay::write_history(nights, "times.csv");
#pragma once

#include <assay/core/writer.hpp>
#include <assay/io/xlsx_reader.hpp>
#include <assay/trend/history_csv.hpp>
#include <assay/write/workbook.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail::trend {

/// Unless a sheet is named, those that hold only a title or notes are passed over.
inline history read_workbook(const std::filesystem::path& path, const history_options& options) {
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

inline void write_workbook(const history& runs, output destination) {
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

}  // namespace detail::trend

/// The content tells the format. A pipe is read as CSV.
inline history read_history(const std::filesystem::path& path, const history_options& options = {}) {
    text_reader text(path);
    if (!detail::trend::holds_workbook(text)) return read_csv_history(std::move(text), options);
    return detail::trend::read_workbook(path, options);
}

/// The ending tells the format. The file is replaced all at once.
inline void write_history(const history& runs, const std::filesystem::path& path) {
    const std::string name = detail::path_text(path);
    if (detail::ends_with_ignoring_case(name, ".xlsx"))
        return detail::trend::write_workbook(runs, output::atomic_file(path));
    if (!detail::ends_with_ignoring_case(name, ".csv")) throw error({name}, "the ending must be .csv or .xlsx");
    write_csv_history(runs, output::atomic_file(path));
}

/// Copies a history to a file of the other format. It never replaces a file, which might be a newer history.
/// The report has a row for each series.
inline summary convert_history(const std::filesystem::path& source, const std::filesystem::path& target,
                               writer_ref writer, const history_options& options = {}) {
    std::error_code absent;
    if (std::filesystem::exists(target, absent)) {
        throw error({detail::path_text(target)}, "the file exists, and converting never replaces one; remove it first");
    }
    const history runs = read_history(source, options);
    write_history(runs, target);

    writer.begin({.job = "record", .columns = {{"points", column_type::integer, "", column_role::headline}}});
    for (const history_series& each : runs.series) {
        writer.write({.name = each.name,
                      .cells = {std::count_if(each.values.begin(), each.values.end(), detail::trend::is_measured)}});
    }
    summary totals{
        .passed = runs.series.size(),
        .notes = {"wrote " + detail::counted(runs.labels.size(), "row") + " to " + detail::path_text(target)}};
    writer.end(totals);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI
