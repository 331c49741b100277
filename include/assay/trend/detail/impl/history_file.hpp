/// The bodies of trend/history_file.hpp. Opt-in: link assay::xlsx.
#pragma once

#include <assay/trend/detail/history/workbook.hpp>
#include <assay/trend/history_file.hpp>

#include <algorithm>

namespace assay::inline ASSAY_ABI {

ASSAY_API history read_history(const std::filesystem::path& path, const history_options& options) {
    return detail::trend::read_table(path, options).runs;
}

ASSAY_API void write_history(const history& runs, const std::filesystem::path& path) {
    const std::string name = detail::path_text(path);
    if (detail::ends_with_ignoring_case(name, ".xlsx"))
        return detail::trend::write_workbook(runs, output::atomic_file(path));
    if (!detail::ends_with_ignoring_case(name, ".csv")) throw error({name}, "the ending must be .csv or .xlsx");
    write_csv_history(runs, output::atomic_file(path));
}

ASSAY_API summary convert_history(const std::filesystem::path& source, const std::filesystem::path& target,
                                  writer_ref writer, const history_options& options) {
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
