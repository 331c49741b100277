/// The bodies of trend/process_data.hpp. Opt-in: link assay::json, assay::xlsx and assay::png.
#pragma once

#include <assay/io/detail/json/json_reader.hpp>
#include <assay/trend/detail/history/workbook.hpp>
#include <assay/trend/detail/logs/evidence_files.hpp>
#include <assay/trend/detail/logs/mindspore_summary.hpp>
#include <assay/trend/process_data.hpp>
#include <assay/write/png.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail::trend {

/// The original reads the sheet called Sheet, wherever it stands.
inline partial_history read_mindspore_history(const std::filesystem::path& path, history_options options) {
    text_reader text(path);
    if (!holds_workbook(text)) return read_csv_table(std::move(text), options);
    if (options.sheet.empty() && find_heading(workbook_sheets(path), "Sheet")) options.sheet = "Sheet";
    return read_workbook(path, options);
}

class process_data_files {
public:
    process_data_files(const std::filesystem::path& log_folder, writer_ref writer)
        : log_folder_(log_folder), folder_(log_folder / "reports"), writer_(writer) {
        create_folder(folder_);
        writer_.begin({.job = "trend", .columns = {{"kind", column_type::text, "", column_role::headline}}});
    }

    /// ResNet has a chart to itself. If no heading names it, it is in column D.
    void draw(partial_history read, const trend_options& options) {
        history& others = read.runs;
        for (const history_series& each : others.series) read.other_series.push_back(each.name);
        const auto is_resnet = [](const history_series& each) { return contains(lower_case(each.name), "resnet"); };
        history resnet{others.label_name, others.labels, {}, others.source};
        auto found = std::find_if(others.series.begin(), others.series.end(), is_resnet);
        if (found == others.series.end() && others.series.size() > 2) found = others.series.begin() + 2;
        if (found != others.series.end()) {
            resnet.series.push_back(std::move(*found));
            others.series.erase(found);
        }
        draw(others, read.other_series, options, "reid_bert_gpt.png");
        draw(resnet, read.other_series, options, "resnet.png");
    }

    void excerpt(const json_value& network, const excerpt_options& options) {
        produce("report", file_name_for(network.key, "_me.log"),
                [&](const auto& path) { write_excerpt_file(log_folder_ / best_log_of(network), path, options); });
    }

    void list_phases(const json_value& network, log_reduction keep) {
        produce("phases", file_name_for(network.key, phases_ending),
                [&](const auto& path) { write_phases_file(log_folder_ / best_log_of(network), path, keep); });
    }

    summary finish() {
        writer_.end(totals_);
        return totals_;
    }

private:
    void draw(const history& runs, std::span<const std::string> all_series, const trend_options& options,
              const std::string& file_name) {
        produce("figure", file_name, [&](const std::filesystem::path& path) {
            if (runs.series.empty()) throw error({runs.source}, "there is no series for " + file_name);
            std::vector<std::string> names;
            names.reserve(runs.series.size());
            for (const history_series& each : runs.series) names.push_back(each.name);
            const chart_options look{.title = join(names, "&"),
                                     .width = 2400,
                                     .height = 800,
                                     .x_title = "Date",
                                     .y_title = "Time(s)",
                                     .panel_spread = 0};
            judge_series(runs, png_writer(output::atomic_file(path), look), options, step_detector{}, all_series);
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
    summary totals_;
};

}  // namespace detail::trend

ASSAY_API void process_data_writer::write(const row& next) {
    if (next.verdict != verdict::pass) return;
    out_.write(detail::printable("Generating " + to_string(next.cell(0)) + " to: " + next.name) + '\n');
}

ASSAY_API summary write_mindspore_reports(const std::filesystem::path& log_folder,
                                          const std::filesystem::path& summary_json,
                                          const std::filesystem::path& history_file, writer_ref writer,
                                          const mindspore_report_options& options) {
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
