/// What MindSpore's process_data.py writes, under its names: two charts, and an excerpt of each network's best log.
/// Opt-in: link assay::json, assay::xlsx and assay::png.
///
///     assay::write_mindspore_reports("logs", "summary.json", "ME_report_daily.xlsx",
///                                    assay::process_data_writer(std::cout), {.trend = {.last = 7}});
#pragma once

#include <assay/io/json_reader.hpp>
#include <assay/trend/evidence.hpp>
#include <assay/trend/history_file.hpp>
#include <assay/trend/judge.hpp>
#include <assay/write/png.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct mindspore_report_options {
    trend_options trend{};  ///< Chooses the rows to draw.
    history_options reading{};
    excerpt_options excerpt{};
    std::optional<log_rule> phases{};  ///< Also write NETWORK.phases.csv: of the first profile block, or of all.
};

/// Prints the original's line for each file written.
class process_data_writer {
public:
    explicit process_data_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header&) {}
    void write(const row& next) {
        const std::string name = detail::printable(next.name);
        out_.write(next.verdict == verdict::pass ? "Generating " + to_string(next.cell(0)) + " to: " + name + "\n"
                                                 : "");
    }
    void end(const summary&) { out_.close(); }

private:
    output out_;
};

namespace detail::trend {

class mindspore_reporter {
public:
    mindspore_reporter(const std::filesystem::path& log_folder, writer_ref writer,
                       const mindspore_report_options& options)
        : log_folder_(log_folder), folder_(log_folder / "reports"), writer_(writer), options_(options) {
        create_folder(folder_);
        writer_.begin({.job = "trend", .columns = {{"kind", column_type::text, "", column_role::headline}}});
    }

    /// ResNet has a chart to itself. If no heading names it, it is in column D.
    void draw(history others) {
        const auto is_resnet = [](const history_series& each) { return contains(lower_case(each.name), "resnet"); };
        history resnet{others.label_name, others.labels, {}, others.source, others.unread_series};
        auto found = std::find_if(others.series.begin(), others.series.end(), is_resnet);
        if (found == others.series.end() && others.series.size() > 2) found = others.series.begin() + 2;
        if (found != others.series.end()) {
            resnet.series.push_back(std::move(*found));
            others.series.erase(found);
            others.unread_series.push_back(resnet.series.front().name);
        }
        for (const history_series& each : others.series) resnet.unread_series.push_back(each.name);
        draw(others, "reid_bert_gpt.png");
        draw(resnet, "resnet.png");
    }

    void excerpt(const json_value& network) {
        const auto best_log = [&] { return log_folder_ / path_from_text(network.at("min_file").as_string()); };
        const std::string name = file_name_part(network.key);
        produce("report", name + "_me.log",
                [&](const auto& path) { write_excerpt(best_log(), path, options_.excerpt); });
        if (!options_.phases) return;
        produce("phases", name + ".phases.csv", [&](const auto& path) {
            write_compile_phases(read_compile_phases(text_reader(best_log()), *options_.phases),
                                 output::atomic_file(path));
        });
    }

    summary finish() {
        writer_.end(totals_);
        return totals_;
    }

private:
    void draw(const history& runs, const std::string& file_name) {
        produce("figure", file_name, [&](const std::filesystem::path& path) {
            if (runs.series.empty()) throw error({runs.source}, "there is no series for " + file_name);
            const chart_options look{.title = join(runs.series | ranges::views::transform(&history_series::name), "&"),
                                     .width = 2400,
                                     .height = 800,
                                     .x_title = "Date",
                                     .y_title = "Time(s)",
                                     .panel_spread = 0};
            judge_history(runs, png_writer(output::atomic_file(path), look), options_.trend);
        });
    }

    void produce(const char* kind, const std::string& file_name,
                 const std::function<void(const std::filesystem::path&)>& write) {
        const std::filesystem::path path = folder_ / path_from_text(file_name);
        row made{.name = path_text(path), .cells = {kind}};
        try {
            write(path);
        } catch (const error& problem) {
            made.verdict = verdict::error;
            made.message = problem.what();
            totals_.warnings.push_back(made.message + "; " + file_name + " was not written");
        }
        totals_.count(made.verdict);
        writer_.write(made);
    }

    std::filesystem::path log_folder_;
    std::filesystem::path folder_;
    writer_ref writer_;
    const mindspore_report_options& options_;
    summary totals_;
};

/// The original reads the sheet called Sheet, wherever it stands.
inline history read_mindspore_history(const std::filesystem::path& path, history_options options) {
    text_reader text(path);
    if (options.sheet.empty() && holds_workbook(text) && find_heading(xlsx_reader(path).sheet_names(), "Sheet")) {
        options.sheet = "Sheet";
    }
    return read_history(path, options);
}

}  // namespace detail::trend

/// Writes into `log_folder`/reports. The report has a row for each file: as the original, it judges no series.
inline summary write_mindspore_reports(const std::filesystem::path& log_folder,
                                       const std::filesystem::path& summary_json,
                                       const std::filesystem::path& history_file, writer_ref writer,
                                       const mindspore_report_options& options = {}) {
    std::error_code absent;
    if (!std::filesystem::is_directory(log_folder, absent))
        throw error({detail::path_text(log_folder)}, "not a folder");
    const detail::json_value document = detail::read_json(text_reader(summary_json));
    const std::vector<detail::json_value>& networks = document.as_object();
    history runs = detail::trend::read_mindspore_history(history_file, options.reading);

    detail::trend::mindspore_reporter reporter(log_folder, writer, options);
    reporter.draw(std::move(runs));
    for (const detail::json_value& network : networks) reporter.excerpt(network);
    return reporter.finish();
}

}  // namespace assay::inline ASSAY_ABI
