/// Histories in files of either format, CSV or xlsx. Opt-in: link assay::xlsx.
///
///     const assay::history nights = assay::read_history("times.xlsx");
///     assay::write_history(nights, "times.csv");
#pragma once

#include <assay/core/writer.hpp>
#include <assay/trend/detail/history_workbook.hpp>
#include <assay/trend/history_csv.hpp>

#include <algorithm>
#include <filesystem>
#include <string>

namespace assay::inline ASSAY_ABI {

/// The content tells the format. A pipe is read as CSV.
inline history read_history(const std::filesystem::path& path, const history_options& options = {}) {
    return detail::trend::read_table(path, options).runs;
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
        const auto is_value = [](double cell) { return detail::is_finite(cell); };
        writer.write({.name = each.name, .cells = {std::count_if(each.values.begin(), each.values.end(), is_value)}});
    }
    summary totals{
        .passed = runs.series.size(),
        .notes = {"wrote " + detail::counted(runs.labels.size(), "row") + " to " + detail::path_text(target)}};
    writer.end(totals);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI
