/// What MindSpore's process_data.py writes, under its names: two charts, and an excerpt of each network's best log.
/// Opt-in: link assay::json, assay::xlsx and assay::png.
///
///     assay::write_mindspore_reports("logs", "summary.json", "ME_report_daily.xlsx",
///                                    assay::process_data_writer(std::cout), {.trend = {.last = 7}});
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/trend/excerpt.hpp>
#include <assay/trend/judge.hpp>
#include <assay/trend/measure_logs.hpp>

#include <filesystem>
#include <optional>
#include <utility>

namespace assay::inline ASSAY_ABI {

struct mindspore_report_options {
    trend_options trend{};  ///< Chooses the rows to draw.
    history_options history{};
    excerpt_options excerpt{};
    std::optional<log_reduction> phases{};  ///< Also write NETWORK.phases.csv.
};

/// Prints the original's line for each file written.
class process_data_writer {
public:
    explicit process_data_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header&) {}
    ASSAY_API void write(const row& next);
    void end(const summary&) { out_.close(); }

private:
    output out_;
};

/// Writes into `log_folder`/reports. The report has a row for each file: as the original, it judges no series.
ASSAY_API summary write_mindspore_reports(const std::filesystem::path& log_folder,
                                          const std::filesystem::path& summary_json,
                                          const std::filesystem::path& history_file, writer_ref writer,
                                          const mindspore_report_options& options = {});

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/process_data.hpp>
#endif
