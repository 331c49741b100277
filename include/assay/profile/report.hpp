/// The `report` job: reads files of profiler or benchmark results, and writes them as one report.
/// Opt-in: link assay::json.
///
///     assay::report_results({"a.gemm.csv", "b.log"}, assay::csv_writer(std::cout), {.best = true});
///
/// Files are read twice, first for their columns, so that memory does not grow with the rows unless they are sorted.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/profile/detail/report_job.hpp>
#include <assay/profile/report_options.hpp>
#include <assay/write/sorted_by.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// An unusable file among several is one error row. A single JSON report of assay, from any job, is written again as
/// it is, which converts it to another format.
inline summary report_results(const std::vector<std::filesystem::path>& files, writer_ref writer,
                              const report_options& options = {}) {
    if (files.empty()) throw error("there are no files to report");
    sorted_by in_order(writer, options.sort);
    detail::profile::report_job job(options);
    for (const std::filesystem::path& path : files) {
        try {
            detail::profile::result_file input(path);
            if (files.size() == 1 && !options.best && options.best_per.empty() && input.is_own_report()) {
                return detail::profile::pass_on(input, in_order);
            }
            job.survey(std::move(input));
        } catch (const error& problem) {
            if (files.size() == 1) throw;
            job.add_unusable(path, problem);
        }
    }
    return job.write(in_order);
}

}  // namespace assay::inline ASSAY_ABI
