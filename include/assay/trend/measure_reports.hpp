/// Takes measurements from assay's own reports, in JSON or CSV. Opt-in: link assay::json.
///
///     const std::vector<assay::measurement> tonight = assay::measure_reports({"gemm.json"});
///
/// A series is named by its row and that row's keys: `sgemm m=512 n=512`. Its value is the row's running time in
/// seconds. Of a report without one, every column of results is taken, and the name ends in `:COLUMN`.
#pragma once

#include <assay/trend/detail/report_measurer.hpp>
#include <assay/trend/measurement.hpp>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct measure_options {
    std::vector<std::string> columns{};  ///< Take these, in their own units, instead of the running time.
    std::vector<std::string> keys{};     ///< Name a series by these columns instead of by the report's own keys.
};

/// Rows that did not pass, and files that cannot be read, give measurements that say so.
inline std::vector<measurement> measure_reports(const std::vector<std::filesystem::path>& reports,
                                                const measure_options& options = {}) {
    std::vector<measurement> all;
    for (const std::filesystem::path& path : reports) {
        try {
            for (measurement& found :
                 detail::trend::measure_report(text_reader(path), {options.columns, options.keys})) {
                all.push_back(std::move(found));
            }
        } catch (const error& problem) {
            all.push_back(detail::trend::unreadable(detail::path_text(path), problem));
        }
    }
    return all;
}

}  // namespace assay::inline ASSAY_ABI
