/// Takes measurements from assay's own reports, and from all that report_results() reads. Opt-in: link assay::json.
///
///     const std::vector<assay::measurement> tonight = assay::measure_reports({"gemm.json"});
///
/// A series is named by its row and that row's keys: `sgemm m=512 n=512`. Its value is the row's running time in
/// seconds. Of a report without one, every column of results is taken, and the name ends in `:COLUMN`.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/results/decompressor.hpp>
#include <assay/trend/measurement.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct measure_options {
    std::vector<std::string> columns{};  ///< Take these, in their own units, instead of the running time.
    std::vector<std::string> keys{};     ///< Name a series by these columns instead of by the report's own keys.
    decompressor decompress{};           ///< For gzipped files: assay::gunzip.
};

/// Rows that did not pass, and files that cannot be read, give measurements that say so.
ASSAY_API std::vector<measurement> measure_reports(const std::vector<std::filesystem::path>& reports,
                                                   const measure_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/measure_reports.hpp>
#endif
