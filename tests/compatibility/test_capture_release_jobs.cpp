// The names that the capture release added to reports and to the jobs other than `compare`.
#include <assay/baseline/run_check.hpp>
#include <assay/core/components.hpp>
#include <assay/io/interruption.hpp>
#include <assay/io/path_guard.hpp>
#include <assay/io/report_reader.hpp>
#include <assay/io/text_reader.hpp>
#include <assay/profile/bench.hpp>
#include <assay/profile/cutlass_writers.hpp>
#include <assay/profile/report_options.hpp>
#include <assay/results/decompressor.hpp>
#include <assay/results/gunzip.hpp>
#include <assay/trace/ir_mentions.hpp>
#include <assay/trace/measure.hpp>
#include <assay/trend/evidence.hpp>
#include <assay/trend/measure_reports.hpp>
#include <assay/trend/record.hpp>
#include <assay/trend/trend_options.hpp>
#include <assay/write/core_formats.hpp>
#include <assay/write/csv.hpp>
#include <assay/write/destinations.hpp>
#include <assay/write/formats.hpp>
#include <assay/write/html_options.hpp>
#include <assay/write/pretty.hpp>

#include "release.hpp"

#include <sstream>

namespace {

STARTS_WITH_MEMBERS(column, x.name, x.type, x.unit, x.role, x.hint);
STARTS_WITH_MEMBERS(report_header, x.job, x.columns, x.tags, x.settings, x.shard, x.axis, x.subject);
STARTS_WITH_MEMBERS(compiled_component, x.name, x.libraries, x.packages, x.present);
STARTS_WITH_MEMBERS(report_format, x.name, x.ending, x.make);
STARTS_WITH_MEMBERS(format_options, x.pretty, x.markdown, x.charts);
STARTS_WITH_MEMBERS(ratio_plot_columns, x.ratio, x.low, x.high, x.threshold);
STARTS_WITH_MEMBERS(check_request, x.baseline, x.rules, x.test, x.platform, x.axes, x.update, x.rtol, x.atol, x.ignore,
                    x.mask_timings, x.first_placeholder_only, x.comma, x.threads, x.progress);
STARTS_WITH_MEMBERS(check_files, x.baseline, x.rules);
STARTS_WITH_MEMBERS(bench_options, x.keys, x.ignored_columns, x.value, x.unit, x.higher_is_better, x.threshold, x.alpha,
                    x.fail_on, x.sort, x.progress, x.lower_is_better, x.include, x.exclude, x.decompress);
STARTS_WITH_MEMBERS(report_options, x.sort, x.best, x.best_per, x.value, x.unit, x.higher_is_better, x.progress,
                    x.lower_is_better, x.decompress);
STARTS_WITH_MEMBERS(trend_options, x.threshold, x.higher_is_better, x.accepted, x.fail_on_suspect, x.since, x.until,
                    x.last, x.unit, x.threads, x.progress, x.lower_is_better);
STARTS_WITH_MEMBERS(record_options, x.keep, x.higher_is_better, x.lower_is_better);
STARTS_WITH_MEMBERS(evidence_options, x.excerpt, x.phases, x.higher_is_better, x.lower_is_better);
STARTS_WITH_MEMBERS(measure_options, x.columns, x.keys, x.decompress);
STARTS_WITH_MEMBERS(ir_mentions, x.files, x.shows_callers, x.cut_short, x.optimized);

static_assert(noexcept(assay::remove_temporary_files()));
static_assert(requires(assay::text_reader text) { text.drop_terminal_codes(); });
static_assert(std::is_convertible_v<assay::output (*)(const std::filesystem::path&), assay::cutlass_files::opener>);
static_assert(std::is_convertible_v<const assay::report_formats&, const assay::core_report_formats&>);
static_assert(assay::report_writer<assay::report_destinations>);

struct failing_destination {
    static void begin(const assay::report_header&) {}
    static void write(const assay::row&) { throw assay::error("no space"); }
    static void end(const assay::summary&) {}
};

assay::report report_of_one_row() {
    return {.header = {.job = "own", .subject = "new against old"}, .rows = {{"gemm"}}, .summary = {.passed = 1}};
}

TEST_CASE("hints and the subject are saved, and read back") {
    using enum assay::column_hint;
    assay::report made = report_of_one_row();
    for (const assay::column_hint hint : {none, error, noise, position, panel, path, source})
        made.header.columns.push_back({.name = std::to_string(made.header.columns.size()), .hint = hint});
    made.rows[0].cells.resize(made.header.columns.size());

    const support::scratch_folder folder;
    assay::save_report(made, folder / "r.json");
    assay::report kept;
    assay::read_report(folder / "r.json", kept);
    CHECK(kept.header.columns == made.header.columns);
    CHECK(kept.header.subject == "new against old");
}

TEST_CASE("a format is chosen by its ending or its name, and one's own is added") {
    assay::core_report_formats formats({.charts = false});
    CHECK_FALSE(formats.knows_ending("r.xlsx"));
    CHECK(assay::report_formats(assay::format_options{}).knows_ending("r.xlsx"));
    formats.add({"table", ".tab", [](assay::output to) { return assay::csv_writer(std::move(to)); }});

    const support::scratch_folder folder;
    std::ostringstream printed;
    assay::write_report(report_of_one_row(), formats.open(folder / "r.tab"));
    assay::write_report(report_of_one_row(), formats.open("table", printed));
    CHECK_CONTAINS(printed.str(), "gemm,pass");
    CHECK(support::content_of(folder / "r.tab") == printed.str());
}

TEST_CASE("destinations fail alone, and outputs are kept from inputs") {
    std::ostringstream printed;
    assay::report_destinations all;
    all.add("first", failing_destination{});
    all.add("second", failing_destination{});
    all.add("stream", assay::csv_writer(printed));
    CHECK_THROWS_AS(assay::write_report(report_of_one_row(), all), assay::error);
    CHECK(all.problems().at(0).where().file == "first");
    CHECK_CONTAINS(printed.str(), "gemm,pass");
    CHECK(assay::diagnostic_line("warning", "odd") == "assay: warning: odd\n");

    const support::scratch_folder folder;
    assay::path_guard guard;
    guard.reads(folder.write("old.csv", "name,time\n"));
    guard.writes(folder / "pairs.csv");
    CHECK_THROWS_AS(guard.writes_report(folder / "old.csv"), assay::error);
    CHECK_THROWS_AS(assay::refuse_source_as_output(folder / "net.py"), assay::error);
}

TEST_CASE("a check chooses its files and runs") {
    const assay::check_request request{.test = release::input("suite/mnist"), .platform = {{"os", "windows"}}};
    const assay::check_files chosen = assay::choose_check_files(request);
    CHECK(chosen.baseline.path == release::input("suite/mnist/baseline.txt"));
    CHECK(chosen.rules == release::input("suite/mnist/testcases.yml"));
    assay::report kept;
    CHECK(assay::run_check(release::input("runs/mlp/seed0.log"), request, kept).passed == 2);
}

TEST_CASE("runs of several files are compared, and flags' values are parsed") {
    assay::report kept;
    const assay::summary totals =
        assay::compare_benchmark_runs({release::input("old.csv")}, {release::input("new.csv")}, kept,
                                      {.ignored_columns = {"score"}, .include = {"^s"}, .exclude = {"scan"}});
    CHECK((totals.failed == 1 && totals.passed == 0));
    CHECK(assay::parse_bench_change("slower") == assay::bench_change::slower);
    CHECK(assay::parse_accepted_change("a@b@2024-03-07").series == "a@b");
}

TEST_CASE("gunzip is a decompressor, and its component is listed") {
    // One stored block that holds "a", whose CRC-32 is E8B7BE43.
    std::istringstream file(
        std::string("\x1f\x8b\x08\0\0\0\0\0\0\x03\x01\x01\0\xfe\xff\x61\x43\xbe\xb7\xe8\x01\0\0\0", 24));
    const assay::byte_reader compressed = [&](char* into, std::size_t size) {
        return static_cast<std::size_t>(file.readsome(into, static_cast<std::streamsize>(size)));
    };
    const assay::decompressor decompress = assay::gunzip;
    std::string plain(2, ' ');
    CHECK(decompress(compressed, "a.gz")(plain.data(), plain.size()) == 1);
    CHECK(plain[0] == 'a');

    bool has_zip = false;
    for (const assay::compiled_component& each : assay::compiled_components())
        has_zip = has_zip || (each.name == "zip" && each.present);
    CHECK(has_zip);
}

}  // namespace
