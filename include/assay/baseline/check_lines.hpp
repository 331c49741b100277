/// The check job without rules: a fresh log against its baseline, line by line. Needs the headers of Boost.Regex.
///
///     assay::check_lines("run.log", "baseline.txt", assay::pretty_writer(std::cout), {.rtol = 1e-3});
///
/// Words must be equal and numbers close. Timestamps, durations, rates, blanks and blank lines do not count.
#pragma once

#include <assay/baseline/log_comma.hpp>
#include <assay/core/detail/linkage.hpp>
#include <assay/core/progress.hpp>
#include <assay/core/writer.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct line_check_options {
    double rtol = 0;  ///< A number passes if |fresh - baseline| <= atol + rtol * |baseline|.
    double atol = 0;
    std::vector<std::string> ignore{};  ///< Patterns whose matches are blanked in both logs.
    bool mask_timings = true;
    log_comma comma = log_comma::unknown;
    progress_callback progress{};  ///< Counts the log's bytes. A pipe has no progress.
};

/// The report has one row, "all lines". It fails if a pair of lines differs, or a line has no partner.
ASSAY_API summary check_lines(const std::filesystem::path& log, const std::filesystem::path& baseline,
                              writer_ref writer, const line_check_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/check_lines.hpp>
#endif
