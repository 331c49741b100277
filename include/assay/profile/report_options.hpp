/// How report_results() reads, picks and orders results.
///
///     const assay::report_options options{.sort = {{"Runtime"}}, .best = true};
#pragma once

#include <assay/core/progress.hpp>
#include <assay/results/decompressor.hpp>
#include <assay/write/sort_key.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct report_options {
    std::vector<sort_key> sort{};
    bool best = false;                    ///< Keep only the best result of each problem.
    std::vector<std::string> best_per{};  ///< The columns that make a problem. Implies `best`.
    std::string value{};                  ///< The column that ranks results; by default their time.
    std::string unit{};                   ///< Of times in a CSV whose headings give none; by default seconds.
    bool higher_is_better = false;        ///< Taken for granted where `value` is a rate, such as GFLOPs.
    progress_callback progress{};
    bool lower_is_better = false;  ///< For a `value` that only looks like a rate.
    decompressor decompress{};     ///< For gzipped files: assay::gunzip.
};

}  // namespace assay::inline ASSAY_ABI
