/// A stand-in for CUTLASS's PerformanceReport: its flags, file names and layouts.
///
///     assay::profile_report report =
///         assay::cutlass_report(assay::parse_cutlass_flags(argc, argv), {.kinds = {{"gemm", {{"m"}, {"n"}}}}},
///         std::cout);
///
/// Standard library only.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/profile/cutlass_writers.hpp>
#include <assay/profile/profile_report.hpp>

#include <ostream>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct cutlass_flags {
    cutlass_files files{};                  ///< --output, --junit-output
    bool append = false;                    ///< --append
    std::vector<tag> tags{};                ///< --tags=name:value,name:value
    bool verbose = true;                    ///< --verbose
    bool sort_by_flops_per_byte = false;    ///< --sort-results, --sort-results-flops-per-byte; ascending
    bool sort_by_flops_per_second = false;  ///< --sort-results-flops-per-sec; descending
    bool color = false;
};

/// Picks the report's flags out of a command line, and leaves the others to the profiler. It turns colour on if
/// standard output is a terminal and NO_COLOR is not set.
ASSAY_API cutlass_flags parse_cutlass_flags(int argc, const char* const* argv);

/// A report with the writers that `flags` ask for, and a file for each of the kinds in `options`. More writers can
/// be added to it. `console` must outlive it.
ASSAY_API profile_report cutlass_report(const cutlass_flags& flags, profile_options options, std::ostream& console);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/profile/detail/impl/cutlass.hpp>
#endif
