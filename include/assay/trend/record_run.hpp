/// Measures a run's reports or logs and records them, as `assay record` does. Opt-in: link assay::json.
///
///     assay::record_run("times.csv", "2024-03-07", {.sources = {"logs"}, .mindspore = true},
///                       assay::pretty_writer(std::cout), {.keep = assay::repeat_reduction::mean});
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/trend/evidence.hpp>
#include <assay/trend/measure_reports.hpp>
#include <assay/trend/pattern_measurer.hpp>
#include <assay/trend/record.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Where a run's numbers are, and what else to keep of its logs.
struct run_results {
    std::vector<measurement> values{};
    std::vector<std::filesystem::path> sources{};  ///< Reports, or with `patterns` or `mindspore`, logs and folders.
    measure_options reports{};
    std::vector<series_pattern> patterns{};
    bool mindspore = false;
    log_reduction blocks = log_reduction::first;
    std::filesystem::path summary_file{};     ///< For write_mindspore_summary(). Empty: none.
    std::filesystem::path evidence_folder{};  ///< For write_evidence(). Empty: none.
    excerpt_options excerpt{};
};

/// The history is written last: whenever this throws, it is as it was.
ASSAY_API summary record_run(const std::filesystem::path& history_file, std::string_view label, const run_results& run,
                             writer_ref writer, const record_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/record_run.hpp>
#endif
