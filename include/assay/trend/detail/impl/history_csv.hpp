/// The bodies of trend/history_csv.hpp.
#pragma once

#include <assay/trend/detail/history/csv_history_reader.hpp>
#include <assay/trend/history_csv.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API history read_csv_history(const std::filesystem::path& path, const history_options& options) {
    return detail::trend::read_csv_table(text_reader(path), options).runs;
}

ASSAY_API void write_csv_history(const history& runs, output destination) {
    detail::trend::require_a_value_for_each_label(runs);
    std::string line;
    detail::append_csv_cell(line, runs.label_name);
    for (const history_series& each : runs.series) detail::append_csv_cell(line += ',', each.name);
    destination.write(line += '\n');
    for (std::size_t i = 0; i < runs.labels.size(); ++i) {
        line.clear();
        detail::append_csv_cell(line, runs.labels[i]);
        for (const history_series& each : runs.series) {
            line += ',';
            if (detail::is_finite(each.values[i])) detail::append_real(line, each.values[i]);
        }
        destination.write(line += '\n');
    }
    destination.close();
}

}  // namespace assay::inline ASSAY_ABI
