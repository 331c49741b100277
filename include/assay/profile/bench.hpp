/// The `bench` job: tells which benchmarks of a second run are slower. Opt-in: link assay::json.
///
///     const assay::summary totals =
///         assay::compare_benchmarks("old.json", "new.json", assay::pretty_writer(std::cout), {.threshold = 0.03});
///
/// It reads what report_results() reads. Rows with the same key are repetitions of one benchmark.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/profile/bench_options.hpp>
#include <assay/profile/detail/bench_job.hpp>
#include <assay/write/sorted_by.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

/// Throws when nothing can be compared, naming the columns that keep the runs apart.
inline summary compare_benchmarks(const std::filesystem::path& old_file, const std::filesystem::path& new_file,
                                  writer_ref writer, const bench_options& options = {}) {
    if (!detail::is_finite(options.threshold) || options.threshold < 0) {
        throw error("the threshold must be a finite number from 0 up");
    }
    if (!detail::is_finite(options.alpha) || options.alpha <= 0 || options.alpha >= 1) {
        throw error("alpha must lie between 0 and 1");
    }
    return detail::profile::bench_job(old_file, new_file, options).write(sorted_by(writer, options.sort));
}

}  // namespace assay::inline ASSAY_ABI
