/// The `report` job: reads files of profiler or benchmark results, and writes them as one report.
/// Opt-in: link assay::json.
///
///     assay::report_results({"a.gemm.csv", "b.log"}, assay::csv_writer(std::cout), {.best = true});
///
/// Files are read twice, first for their columns, so that memory does not grow with the rows unless they are sorted.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/writer.hpp>
#include <assay/profile/report_options.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// An unusable file among several is one error row. A single JSON report of assay, from any job, is written again as
/// it is, which converts it to another format.
ASSAY_API summary report_results(const std::vector<std::filesystem::path>& files, writer_ref writer,
                                 const report_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/profile/detail/impl/report.hpp>
#endif
