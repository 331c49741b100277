/// The `bench` job: tells which benchmarks of a second run are slower. Opt-in: link assay::json.
///
///     const assay::summary totals =
///         assay::compare_benchmarks("old.json", "new.json", assay::pretty_writer(std::cout), {.threshold = 0.03});
///
/// It reads what report_results() reads. Rows with the same key are repetitions of one benchmark.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/writer.hpp>
#include <assay/profile/bench_options.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// The files of a run are repetitions of it, and a folder stands for the files in it. Throws when nothing can be
/// compared, naming the columns that keep the runs apart.
ASSAY_API summary compare_benchmark_runs(const std::vector<std::filesystem::path>& old_files,
                                         const std::vector<std::filesystem::path>& new_files, writer_ref writer,
                                         const bench_options& options = {});

/// For one file or folder a side.
inline summary compare_benchmarks(const std::filesystem::path& old_file, const std::filesystem::path& new_file,
                                  writer_ref writer, const bench_options& options = {}) {
    return compare_benchmark_runs({old_file}, {new_file}, writer, options);
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/profile/detail/impl/bench.hpp>
#endif
