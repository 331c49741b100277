/// How compare_benchmarks() matches and judges two runs.
///
///     const assay::bench_options options{.keys = {"Operation", "m"}, .threshold = 0.03};
#pragma once

#include <assay/core/progress.hpp>
#include <assay/profile/bench_change.hpp>
#include <assay/results/decompressor.hpp>
#include <assay/write/sort_key.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct bench_options {
    std::vector<std::string> keys{};             ///< The columns that identify a benchmark; by default all that can.
    std::vector<std::string> ignored_columns{};  ///< Columns to leave out of those.
    std::string value{};                         ///< The column to compare; by default the time.
    std::string unit{};                          ///< Of times in a CSV whose headings give none; by default seconds.
    bool higher_is_better = false;               ///< Taken for granted where `value` is a rate, such as GFLOPs.
    double threshold = 0.05;                     ///< The least change that counts, as a share.
    double alpha = 0.05;                         ///< The chance of any false alarm among all the rows that are tested.
    std::vector<bench_change> fail_on{bench_change::slower, bench_change::broken, bench_change::removed};
    std::vector<sort_key> sort{};
    progress_callback progress{};
    bool lower_is_better = false;        ///< For a `value` that only looks like a rate.
    std::vector<std::string> include{};  ///< Patterns. If there are any, a benchmark's name must hold one.
    std::vector<std::string> exclude{};  ///< It must hold none of these.
    decompressor decompress{};           ///< For gzipped files: assay::gunzip.
};

}  // namespace assay::inline ASSAY_ABI
