/// The files of MindSpore's process_data.py, one at a time. Opt-in: link assay::json, assay::xlsx and assay::png.
#pragma once

#include <assay/io/detail/json/json_reader.hpp>
#include <assay/trend/detail/evidence_files.hpp>
#include <assay/trend/detail/history_workbook.hpp>
#include <assay/trend/detail/mindspore_summary.hpp>
#include <assay/trend/judge.hpp>
#include <assay/write/png.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

/// The original reads the sheet called Sheet, wherever it stands.
inline partial_history read_mindspore_history(const std::filesystem::path& path, history_options options) {
    text_reader text(path);
    if (!holds_workbook(text)) return read_csv_table(std::move(text), options);
    if (options.sheet.empty() && find_heading(xlsx_reader(path).sheet_names(), "Sheet")) options.sheet = "Sheet";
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
            const chart_options look{.title = join(runs.series | ranges::views::transform(&history_series::name), "&"),
                                     .width = 2400,
                                     .height = 800,
                                     .x_title = "Date",
                                     .y_title = "Time(s)",
                                     .panel_spread = 0};
            history_judge(runs, options, all_series).run(png_writer(output::atomic_file(path), look), step_detector{});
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

}  // namespace assay::inline ASSAY_ABI::detail::trend
