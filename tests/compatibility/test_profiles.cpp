#include <assay/io/report_reader.hpp>
#include <assay/profile/bench.hpp>
#include <assay/profile/bench_change.hpp>
#include <assay/profile/bench_options.hpp>
#include <assay/profile/cutlass.hpp>
#include <assay/profile/cutlass_writers.hpp>
#include <assay/profile/outcome.hpp>
#include <assay/profile/profile_report.hpp>
#include <assay/profile/report.hpp>
#include <assay/profile/report_options.hpp>
#include <assay/profile/result.hpp>
#include <assay/write/compose.hpp>
#include <assay/write/csv.hpp>
#include <assay/write/junit.hpp>
#include <assay/write/markdown.hpp>

#include "release.hpp"

#include <array>

namespace {

STARTS_WITH_MEMBERS(bench_options, x.keys, x.ignored_columns, x.value, x.unit, x.higher_is_better, x.threshold, x.alpha,
                    x.fail_on, x.sort, x.progress);
STARTS_WITH_MEMBERS(cutlass_flags, x.files, x.append, x.tags, x.verbose, x.sort_by_flops_per_byte,
                    x.sort_by_flops_per_second, x.color);
STARTS_WITH_MEMBERS(cutlass_block_options, x.color);
STARTS_WITH_MEMBERS(cutlass_files, x.output, x.junit_output);
STARTS_WITH_MEMBERS(profile_options, x.kinds, x.extra_columns, x.tags, x.sort, x.append, x.file_per_kind,
                    x.rows_per_batch, x.devices);
STARTS_WITH_MEMBERS(report_options, x.sort, x.best, x.best_per, x.value, x.unit, x.higher_is_better, x.progress);
STARTS_WITH_MEMBERS(operation_kind, x.name, x.arguments);
STARTS_WITH_MEMBERS(profile_result::verification, x.provider, x.disposition);
STARTS_WITH_MEMBERS(profile_result, x.provider, x.kind, x.operation, x.status, x.disposition, x.verifiers, x.arguments,
                    x.bytes, x.flops, x.runtime_ms, x.device_runtimes_ms, x.samples_ms, x.extras, x.message);

struct own_outcome {
    bool agrees;
    const char* message;
    explicit operator bool() const { return agrees; }
};
static_assert(assay::verification_outcome<own_outcome>);

template <class... Enumerators>
std::string names_of(Enumerators... all) {
    return ((std::string(to_string(all)) + " ") + ...);
}

assay::profile_result timed(const char* operation, double runtime_ms) {
    return {.provider = "CUTLASS",
            .kind = "gemm",
            .operation = operation,
            .disposition = assay::disposition::passed,
            .arguments = {{"m", 8}},
            .bytes = 1 << 30,
            .flops = 1 << 30,
            .runtime_ms = runtime_ms};
}

}  // namespace

TEST_CASE("outcomes keep their names") {
    using change = assay::bench_change;
    CHECK(names_of(change::same, change::faster, change::slower, change::unclear, change::added, change::removed,
                   change::broken) == "same faster slower unclear added removed broken ");
    using found = assay::disposition;
    CHECK(names_of(found::passed, found::failed, found::not_run, found::incorrect, found::not_verified,
                   found::invalid_problem, found::not_supported, found::invalid) ==
          "passed failed not_run incorrect not_verified invalid_problem not_supported invalid ");
    using enum assay::launch_status;
    CHECK(names_of(success, misaligned_operand, invalid_problem, not_supported, internal, invalid_data_type,
                   invalid_layout, workspace_null, arch_mismatch, insufficient_driver, memory_allocation, invalid) ==
          "success misaligned_operand invalid_problem not_supported internal invalid_data_type invalid_layout "
          "workspace_null arch_mismatch insufficient_driver memory_allocation invalid ");
}

TEST_CASE("a result is verified, and gives rates") {
    assay::profile_result result = timed("tiled", 500);
    CHECK(result.measured_ms() == 500.0);
    CHECK(result.flops_per_byte() == 1.0);
    CHECK(result.gibibytes_per_second().value_or(0) == doctest::Approx(2));
    CHECK(result.gigaflops_per_second().value_or(0) == doctest::Approx(2.147483648));
    result.verify("host", own_outcome{false, "off by one"});
    result.verify("device", assay::disposition::passed);
    CHECK((result.disposition == assay::disposition::incorrect));
    CHECK(result.message == "off by one");
}

TEST_CASE("a profiler reports to files and writers") {
    const support::scratch_folder folder;
    assay::report sorted;
    assay::report live;
    assay::profile_report report({.kinds = {{"gemm", {{"m"}}}}, .sort = {{"Runtime"}}});
    report.add_file<assay::csv_writer>(folder / "r.csv");
    report.add_file<assay::markdown_writer>(folder / "r.md", assay::markdown_options{.all = true});
    report.add_writer(assay::writer_ref(sorted));
    report.add_monitor(assay::writer_ref(live));
    CHECK(report.next_problem() == 1);
    report.add(timed("naive", 4));
    report.add(timed("tiled", 2));
    CHECK(assay::profile_report(std::move(report)).close().passed == 2);
    CHECK(live.rows.at(0).name == "naive");
    CHECK(sorted.rows.at(0).name == "tiled");
    CHECK_CONTAINS(support::content_of(folder / "r.csv"), "naive,pass");
    CHECK_CONTAINS(support::content_of(folder / "r.md"), "tiled");
}

TEST_CASE("a profiler appends to the files that the release wrote") {
    const support::scratch_folder folder;
    const auto add_rows = [&]<class Writer>(const char* name, std::type_identity<Writer>) {
        std::filesystem::copy(release::stored(name), folder / name);
        assay::read_report(release::stored("report.json"),
                           Writer(assay::output::live_file(folder / name, {.append = true})));
        return support::content_of(folder / name);
    };
    const std::string before = support::content_of(release::stored("report.csv"));
    CHECK(add_rows("report.csv", std::type_identity<assay::csv_writer>()) ==
          before + before.substr(before.find('\n') + 1));
    CHECK_CONTAINS(add_rows("report.xml", std::type_identity<assay::junit_writer>()), R"(tests="6" failures="2")");
}

TEST_CASE("CUTLASS's flags and layouts") {
    const support::scratch_folder folder;
    const std::string output = "--output=" + (folder / "out").string();
    const std::array arguments{"profiler", output.c_str(), "--tags=run:7", "--m=8"};
    const assay::cutlass_flags flags = assay::parse_cutlass_flags(4, arguments.data());
    std::ostringstream console;
    assay::profile_report report = assay::cutlass_report(flags, {.kinds = {{"gemm", {{"m"}}}}}, console);
    report.next_problem();
    report.add(timed("tiled", 2));
    report.close();
    CHECK(support::content_of(flags.files.csv_path("gemm")).starts_with("run,Problem,Provider,OperationKind,"));
    CHECK_CONTAINS(console.str(), "Operation: tiled");
    CHECK(assay::cutlass_files{"a", "b.xml"}.junit_path() == "b.junit.xml");

    std::ostringstream all;
    assay::report_results({release::input("results.gemm.csv")},
                          assay::fan_out(assay::cutlass_csv_writer(all), assay::cutlass_junit_writer(all),
                                         assay::cutlass_block_writer(all), assay::cutlass_block_writer(all, {true}),
                                         assay::cutlass_closing_writer(all), assay::cutlass_closing_writer(all, {})));
    for (const char* part : {"1,CUTLASS,gemm,naive,", "cutlass_profiler", "Operation: naive", "CSV Results:"}) {
        CHECK_CONTAINS(all.str(), part);
    }
}

TEST_CASE("results are ranked and compared") {
    assay::report kept;
    assay::report_results({release::input("timings.csv")}, kept, {.sort = {{"time", true}}, .best_per = {"name"}});
    REQUIRE(kept.rows.size() == 2);
    CHECK(kept.cell(0, "time").number() == 2.0);

    CHECK(assay::compare_benchmarks(release::input("old.csv"), release::input("new.csv"), kept).failed == 1);
    CHECK(kept.cell(0, "ratio").number() == 2.0);
    const assay::bench_options tolerant{.keys = {"name"}, .threshold = 2, .fail_on = {assay::bench_change::slower}};
    CHECK(assay::compare_benchmarks(release::input("old.csv"), release::input("new.csv"), kept, tolerant).failed == 0);
}
