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

namespace assay::inline ASSAY_ABI {

/// Throws when nothing can be compared, naming the columns that keep the runs apart.
ASSAY_API summary compare_benchmarks(const std::filesystem::path& old_file, const std::filesystem::path& new_file,
                                     writer_ref writer, const bench_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/profile/detail/impl/bench.hpp>
#endif
