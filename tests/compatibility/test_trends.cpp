#include <assay/stats/change_points.hpp>
#include <assay/trend/evidence.hpp>
#include <assay/trend/excerpt.hpp>
#include <assay/trend/history.hpp>
#include <assay/trend/history_csv.hpp>
#include <assay/trend/history_file.hpp>
#include <assay/trend/judge.hpp>
#include <assay/trend/judge_file.hpp>
#include <assay/trend/measure_logs.hpp>
#include <assay/trend/measure_reports.hpp>
#include <assay/trend/measurement.hpp>
#include <assay/trend/mindspore.hpp>
#include <assay/trend/pattern_measurer.hpp>
#include <assay/trend/process_data.hpp>
#include <assay/trend/record.hpp>
#include <assay/trend/record_run.hpp>
#include <assay/trend/trend_options.hpp>

#include "release.hpp"

namespace {

STARTS_WITH_MEMBERS(evidence_options, x.excerpt, x.phases, x.higher_is_better);
STARTS_WITH_MEMBERS(excerpt_options, x.marker, x.lines_after);
STARTS_WITH_MEMBERS(history_series, x.name, x.values);
STARTS_WITH_MEMBERS(history, x.label_name, x.labels, x.series, x.source);
STARTS_WITH_MEMBERS(history_options, x.series, x.sheet);
STARTS_WITH_MEMBERS(measure_options, x.columns, x.keys);
STARTS_WITH_MEMBERS(measurement, x.series, x.value, x.source, x.verdict, x.problem);
STARTS_WITH_MEMBERS(compile_phase, x.name, x.seconds);
STARTS_WITH_MEMBERS(mindspore_measurer, x.keep);
STARTS_WITH_MEMBERS(series_pattern, x.series, x.pattern);
STARTS_WITH_MEMBERS(mindspore_report_options, x.trend, x.history, x.excerpt, x.phases);
STARTS_WITH_MEMBERS(record_options, x.keep, x.higher_is_better);
STARTS_WITH_MEMBERS(run_results, x.values, x.sources, x.reports, x.patterns, x.mindspore, x.blocks, x.summary_file,
                    x.evidence_folder, x.excerpt);
STARTS_WITH_MEMBERS(accepted_change, x.series, x.label);
STARTS_WITH_MEMBERS(trend_options, x.threshold, x.higher_is_better, x.accepted, x.fail_on_suspect, x.since, x.until,
                    x.last, x.unit, x.threads, x.progress);

struct halfway_detector {
    std::vector<std::size_t> operator()(std::span<const double> values) const { return {values.size() / 2}; }
};

struct first_line_measurer {
    static bool recognizes(const std::filesystem::path& file) { return file.filename() == "bert1.log"; }
    static std::vector<assay::measurement> measure(assay::text_reader& log) {
        return {{std::string(log.next_line().value_or("")), 1}};
    }
};

static_assert(assay::change_point_detector<halfway_detector> && assay::log_measurer<first_line_measurer>);

}  // namespace

TEST_CASE("the release's histories are read, and judged") {
    const assay::history nights = assay::read_csv_history(release::stored("times.csv"));
    REQUIRE(nights.labels.size() == 12);
    CHECK(assay::read_history(release::stored("times.xlsx")).labels == nights.labels);
    CHECK(assay::read_history(release::stored("times.xlsx"), {.series = {"bert"}}).series.at(0).values ==
          nights.series.at(0).values);
    CHECK(assay::read_csv_history(release::stored("times.csv"), {.series = {"resnet"}}).series.size() == 1);
    CHECK(assay::step_detector{}(nights.series[0].values) == std::vector<std::size_t>{6});

    assay::report kept;
    CHECK(assay::judge_history(nights, kept).failed == 1);
    CHECK(assay::judge_history(nights, kept, {.accepted = {{"bert", "2024-03-07"}}}).failed == 0);
    CHECK(assay::judge_history<halfway_detector>(nights, kept).failed == 1);
    CHECK(assay::judge_history(nights, kept, {.threshold = 0.6}, halfway_detector{}).failed == 0);
    CHECK(assay::judge_history_file(release::stored("times.xlsx"), kept).failed == 1);
    CHECK(assay::judge_history_file(release::stored("times.csv"), kept, {.last = 5}, {.series = {"bert"}}).passed == 1);
}

TEST_CASE("histories are written, converted and added to") {
    const support::scratch_folder folder;
    const assay::history nights{"date", {"2024-03-06"}, {{"bert", {1.5}}}};
    std::ostringstream text;
    assay::write_csv_history(nights, text);
    CHECK(text.str() == "date,bert\n2024-03-06,1.5\n");
    assay::write_history(nights, folder / "h.xlsx");
    assay::report kept;
    CHECK(assay::convert_history(folder / "h.xlsx", folder / "h.csv", kept).passed == 1);

    const std::vector<assay::measurement> repeats{assay::parse_measurement("bert=2"), {"bert", 4}};
    assay::record_measurements(folder / "h.csv", "2024-03-07", repeats, kept);
    assay::record_measurements(folder / "h.csv", "2024-03-08", repeats, kept, {.keep = assay::repeat_reduction::mean});
    assay::record_run(folder / "h.csv", "2024-03-09", {.sources = {release::input("logs")}, .mindspore = true}, kept);
    assay::record_run(folder / "h.csv", "2024-03-10", {.values = repeats}, kept,
                      {assay::repeat_reduction::best, {"bert"}});
    CHECK(assay::read_history(folder / "h.csv").series.at(0).values == std::vector{1.5, 2.0, 3.0, 8.0, 4.0});
}

TEST_CASE("logs and the release's reports are measured") {
    const std::vector logs{release::input("logs")};
    CHECK(assay::measure_logs(logs, first_line_measurer{}).at(0).series == "start");
    const std::vector<assay::series_pattern> step{{.series = "{}.step", .pattern = R"(step time: (\d+))"}};
    CHECK(assay::measure_logs(logs, assay::pattern_measurer(step)).at(0).series == "bert.step");
    CHECK(assay::measure_logs(logs, assay::pattern_measurer(step, assay::log_reduction::sum)).at(1).value == 6);
    CHECK(assay::pattern_measurer::recognizes("a.log"));
    CHECK_FALSE(assay::mindspore_measurer::recognizes("a.log"));
    CHECK(assay::measure_reports({release::stored("report.json")}).at(0).value == 0.002);
    const assay::measure_options rates{.columns = {"GFLOPs"}, .keys = {"m"}};
    CHECK(assay::measure_reports({release::stored("report.csv")}, rates).at(1).value == 1);
}

TEST_CASE("MindSpore's profiles, excerpts and reports") {
    const std::filesystem::path log = release::input("logs/bert2.log");
    CHECK(assay::read_excerpt(log).starts_with("TotalTime = 10"));
    CHECK(assay::read_excerpt(log, {.marker = "[parse]", .lines_after = 0}) == "[parse]: 8\n");
    CHECK(assay::read_compile_phases(log).at(1) == assay::compile_phase{"parse", 8});
    std::ostringstream text;
    assay::write_compile_phases(assay::read_compile_phases(log, assay::log_reduction::first), text);
    CHECK(text.str() == "name,seconds\nTotalTime,10\nparse,8\ntask_emit,2\n");

    const support::scratch_folder folder;
    const auto runs = assay::measure_logs({release::input("logs")}, assay::mindspore_measurer{});
    assay::write_mindspore_summary(runs, assay::output::atomic_file(folder / "summary.json"));
    CHECK(assay::write_evidence(runs, folder.path()).empty());
    CHECK(assay::write_evidence(runs, folder.path(), {.phases = assay::log_reduction::sum}).empty());
    CHECK(support::content_of(folder / "bert.phases.csv") == text.str());

    std::filesystem::copy(log, folder.path());
    std::ostringstream lines;
    assay::write_mindspore_reports(folder.path(), folder / "summary.json", release::stored("times.csv"),
                                   assay::process_data_writer(lines), {.trend = {.last = 3}});
    CHECK_CONTAINS(lines.str(), "Generating report to: ");
    CHECK(support::content_of(folder / "reports/bert_me.log") == assay::read_excerpt(log));
}
