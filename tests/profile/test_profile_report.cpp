#include <assay/write/json.hpp>

#include "profiler_fixture.hpp"

#include <support/file_size_limit.hpp>

#include <array>

TEST_CASE("a comparison sets the disposition, and a failure outweighs any pass") {
    struct outcome {
        bool agrees;
        std::string message;
        explicit operator bool() const { return agrees; }
    };
    assay::profile_result result{.operation = "tiled"};
    result.verify("cuDNN", assay::disposition::not_supported);
    CHECK(result.disposition == assay::disposition::not_verified);
    result.verify("host", outcome{true, "fine"});
    result.verify("cuDNN", assay::disposition::not_run);
    CHECK(result.disposition == assay::disposition::passed);
    result.verify("device", outcome{false, "row 3 is zero"});
    result.verify("cuBLAS", assay::disposition::passed);

    const assay::row written = support::rows_of({result}).rows.at(0);
    CHECK(written.verdict == assay::verdict::fail);
    CHECK(written.message == "incorrect: row 3 is zero");
}

TEST_CASE("samples, extras and devices get their columns, and supply a missing runtime") {
    assay::profile_options options = support::gemm_options();
    options.extra_columns = {{"watts", assay::column_type::real, "W"}};
    options.devices = 2;
    std::vector results(2, support::gemm_result("tiled", 0));
    results[0].samples_ms = {1, 2, 6};
    results[0].extras = {{"watts", 250.5}};
    results[1].device_runtimes_ms = {4, 6};
    const assay::report kept = support::rows_of(results, options);
    CHECK(kept.cell(0, "Runtime") == 3.0);
    CHECK(kept.cell(0, "Samples") == std::vector<double>{1, 2, 6});
    CHECK(kept.cell(0, "watts") == 250.5);
    CHECK(kept.cell(1, "Runtime") == 5.0);
    CHECK(kept.cell(1, "Runtime_1") == 6.0);
    CHECK_FALSE(kept.cell(1, "watts").known());

    results[1].device_runtimes_ms.push_back(8);
    CHECK_CONTAINS(support::error_of([&] { support::rows_of(results, options); }),
                   "3 device runtimes for a report of 2");
}

TEST_CASE("each kind gets a file with its own arguments, even without results") {
    support::profiler run;
    run.options.kinds.push_back({"conv2d", {{"n"}, {"h"}, {"m"}}});
    run.options.kinds.push_back({"trmm"});
    auto convolution = support::gemm_result();
    convolution.kind = "conv2d";
    convolution.arguments = {{"h", 224}, {"n", 8}};
    run.run({support::gemm_result(), convolution, support::gemm_result()});
    CHECK(run.csv() == std::string(support::gemm_header) + support::gemm_row + support::gemm_row);
    CHECK_CONTAINS(support::content_of(run.folder / "out.conv2d.csv"), "Status,n,h,m,Bytes");
    CHECK_CONTAINS(support::content_of(run.folder / "out.conv2d.csv"), "success,8,224,,2147483648");
    CHECK_CONTAINS(support::content_of(run.folder / "out.trmm.csv"), "Status,Bytes");
    CHECK(support::is_valid_junit(run.folder / "out.trmm.junit.xml"));

    convolution.kind = "symm";
    CHECK_CONTAINS(support::error_of([&] { run.run({convolution}); }), "not told of the kind \"symm\"");
}

TEST_CASE("a sorted run that appends leaves the earlier rows where they were") {
    support::profiler run;
    run.flags.append = true;
    run.run({support::gemm_result("earlier", 9)});
    const std::string earlier = run.csv();
    run.options.sort = {{"Runtime"}};
    run.run({support::gemm_result("slow", 4), support::gemm_result()});
    CHECK(run.csv().starts_with(earlier + support::gemm_row + "1,CUTLASS,gemm,slow,"));
    CHECK(run.xml("concat(/*/@tests, count(//testcase), (//testcase)[2]/@name)") == "33tiled");
}

TEST_CASE("results in batches reach the file a batch at a time, and the rest when the report goes") {
    support::profiler run;
    run.options.rows_per_batch = 2;
    const std::string two = std::string(support::gemm_header) + support::gemm_row + support::gemm_row;
    {
        assay::profile_report report = run.start();
        for (int i = 0; i < 3; ++i) report.add(support::gemm_result());
        CHECK(run.csv() == two);
    }
    CHECK(run.csv() == two + support::gemm_row);
}

TEST_CASE("a sorted report that cannot be finished still leaves every result in its live file") {
    struct full_disk {
        void begin(const assay::report_header&) {}
        static void write(const assay::row&) { throw assay::error("no space"); }
        void end(const assay::summary&) {}
    };
    support::profiler run;
    run.options.rows_per_batch = 10;
    run.options.sort = {{"Runtime"}};
    assay::profile_report report = run.start();
    report.add_writer(full_disk{});
    report.add(support::gemm_result());
    CHECK_CONTAINS(support::error_of([&] { report.close(); }), "no space");
    CHECK(run.csv() == std::string(support::gemm_header) + support::gemm_row);
}

TEST_CASE("a disk that fills under the last batch is reported by close") {
    support::profiler run;
    run.flags.files.junit_output.clear();
    run.options.rows_per_batch = 100;
    assay::profile_report report = run.start();
    for (int i = 0; i < 50; ++i) report.add(support::gemm_result());
    CHECK_CONTAINS(support::error_with_file_size_limit(2000, [&] { report.close(); }), "out.gemm.csv: cannot write");
    CHECK(run.csv() == support::gemm_header);
}

TEST_CASE("a kind cannot be declared twice") {
    CHECK_CONTAINS(support::error_of([] { support::rows_of({}, {.kinds = {{"gemm"}, {"gemm"}}}); }), "two kinds");
}

TEST_CASE("any writer can have a live file, and problems are numbered from 1") {
    const support::scratch_folder folder;
    assay::profile_report report(support::gemm_options());
    report.add_file<assay::json_writer>(folder / "out.json");
    CHECK(report.next_problem() == 1);
    report.next_problem();
    report.add(support::gemm_result());
    CHECK_CONTAINS(support::content_of(folder / "out.json"), "\"Problem\": 2");
    CHECK_CONTAINS(support::error_of([&] { report.add_file<assay::json_writer>(folder / "late.json"); }),
                   "before the first");
    CHECK(report.close().passed == 1);
    CHECK_CONTAINS(support::error_of([&] { report.add(support::gemm_result()); }), "closed");
}

TEST_CASE("the console shows CUTLASS's block at once, and its closing text at the end") {
    support::profiler run;
    run.flags.tags = {{"gpu", "a100"}, {"day", "mon"}};
    auto result = support::gemm_result();
    result.arguments[0].value = std::string(94, '9');
    result.verify("cuDNN", assay::disposition::not_supported);
    assay::profile_report report = run.start();
    report.add(result);
    const std::string block =
        "\n\n\n=============================\n  Problem ID: 1\n        Tags: gpu:a100,day:mon\n\n"
        "        Provider: CUTLASS\n   OperationKind: gemm\n       Operation: tiled\n\n"
        "          Status: Success\n    Verification: ON\n     Disposition: Passed\n\n"
        "           cuDNN: Not supported\n\n"
        "       Arguments: --m=" +
        std::string(94, '9') +
        "  \\\n                  --n=64\n\n"
        "           Bytes: 2147483648  bytes\n           FLOPs: 8589934592  flops\n           FLOPs/Byte: 4\n\n"
        "         Runtime: 2  ms\n          Memory: 1000 GiB/s\n\n            Math: 4294.97 GFLOP/s\n";
    CHECK(run.console.str() == block);
    report.close();
    CHECK(run.console.str() == block + "\nWrote results to '" + (run.folder / "out.gemm.csv").string() +
                                   "'\n\nWrote jUnit results to '" + run.xml().string() + "'\n");
}

TEST_CASE("CUTLASS's flags are picked out of a profiler's command line") {
    const std::array arguments{"profiler",    "--output=a b.csv",  "--m=4",          "--append",
                               "--verbose=0", "--tags=t:1:2,bare", "--sort-results", "--junit-output=j"};
    const assay::cutlass_flags flags = assay::parse_cutlass_flags(arguments.size(), arguments.data());
    CHECK(flags.files.output == "a b.csv");
    CHECK(flags.files.junit_output == "j");
    CHECK((flags.append && !flags.verbose && flags.sort_by_flops_per_byte && !flags.sort_by_flops_per_second));
    CHECK(flags.tags == std::vector<assay::tag>{{"t", "1:2"}, {"bare", ""}});
}

TEST_CASE("a text that differs from the last result's in any one letter reaches its cell") {
    std::vector<assay::profile_result> results;
    for (std::size_t size = 1; size <= 18; ++size) {
        for (std::size_t changed = 0; changed < size; ++changed) {
            results.push_back(support::gemm_result(std::string(size, 'a')));
            results.push_back(support::gemm_result(std::string(size, 'a').replace(changed, 1, "b")));
        }
    }
    const assay::report kept = support::rows_of(results);
    for (std::size_t i = 0; i < results.size(); ++i) REQUIRE(kept.cell(i, "Operation") == results[i].operation);
}
