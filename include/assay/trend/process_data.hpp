/// What MindSpore's process_data.py writes, under its names: two charts, and an excerpt of each network's best log.
/// Opt-in: link assay::json, assay::xlsx and assay::png.
///
///     assay::write_mindspore_reports("logs", "summary.json", "ME_report_daily.xlsx",
///                                    assay::process_data_writer(std::cout), {.trend = {.last = 7}});
#pragma once

#include <assay/trend/detail/process_data_files.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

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
    void write(const row& next) {
        if (next.verdict != verdict::pass) return;
        out_.write(detail::printable("Generating " + to_string(next.cell(0)) + " to: " + next.name) + '\n');
    }
    void end(const summary&) { out_.close(); }

private:
    output out_;
};

/// Writes into `log_folder`/reports. The report has a row for each file: as the original, it judges no series.
inline summary write_mindspore_reports(const std::filesystem::path& log_folder,
                                       const std::filesystem::path& summary_json,
                                       const std::filesystem::path& history_file, writer_ref writer,
                                       const mindspore_report_options& options = {}) {
    std::error_code absent;
    if (!std::filesystem::is_directory(log_folder, absent)) {
        throw error({detail::path_text(log_folder)}, "not a folder");
    }
    const detail::json_value document = detail::read_json(text_reader(summary_json));
    const std::vector<detail::json_value>& networks = document.as_object();
    detail::trend::partial_history read = detail::trend::read_mindspore_history(history_file, options.history);

    detail::trend::process_data_files files(log_folder, writer);
    files.draw(std::move(read), options.trend);
    for (const detail::json_value& network : networks) {
        files.excerpt(network, options.excerpt);
        if (options.phases) files.list_phases(network, *options.phases);
    }
    return files.finish();
}

}  // namespace assay::inline ASSAY_ABI
