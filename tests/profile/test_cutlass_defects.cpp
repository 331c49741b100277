// One case for each defect of CUTLASS's PerformanceReport, showing the right behaviour.
#include "profiler_fixture.hpp"

#include <support/file_size_limit.hpp>
#include <sys/wait.h>

#include <array>
#include <locale>

TEST_CASE("no bytes give an empty Flops/Byte, which sorts last") {
    support::profiler run;
    run.flags.sort_by_flops_per_byte = true;
    auto weightless = support::gemm_result("weightless");
    weightless.bytes = 0;
    run.run({weightless, support::gemm_result()});
    CHECK(run.csv() == std::string(support::gemm_header) + support::gemm_row +
                           "1,CUTLASS,gemm,weightless,passed,success,4096,64,0,8589934592,,2,0,4294.97\n");
}

TEST_CASE("fewer flops than bytes give a fraction, outside CUTLASS's layout") {
    auto copy = support::gemm_result();
    copy.flops = copy.bytes / 4;
    CHECK(support::rows_of({copy}).cell(0, "Flops/Byte") == 0.25);
    support::profiler run;
    run.run({copy});
    CHECK_CONTAINS(run.csv(), ",536870912,0,2,");
}

TEST_CASE("commas, quotes and line ends shift no column") {
    support::profiler run;
    run.flags.tags = {{"a,b", "c\"d"}};
    auto odd = support::gemm_result("gemm<1, 2>");
    odd.arguments[0].value = "x\ny";
    run.run({odd});
    CHECK(run.csv().starts_with("\"a,b\",Problem,"));
    CHECK_CONTAINS(run.csv(), "\n\"c\"\"d\",1,CUTLASS,gemm,\"gemm<1, 2>\",passed,success,\"x\ny\",64,");
}

TEST_CASE("markup in a test's name reads back as it was") {
    support::profiler run;
    run.run({support::gemm_result("a<b&\"c\"")});
    CHECK(run.xml("//testcase/@name") == "a<b&\"c\"");
}

TEST_CASE("text in a test's output is escaped exactly once") {
    support::profiler run;
    run.run({support::gemm_result("a>b]]>")});
    CHECK_CONTAINS(run.xml("//testcase/system-out"), "Operation: a>b]]>\n");
}

TEST_CASE("control bytes and broken UTF-8 are spelled out") {
    support::profiler run;
    run.run({support::gemm_result(std::string("a\x1B\0\xFF", 4))});
    CHECK(run.xml("//testcase/@name") == "a\\x1B\\x00\\xFF");
    CHECK(run.console.str().find('\x1B') == std::string::npos);
}

TEST_CASE("results that were not run or not supported are skipped, not passed") {
    support::profiler run;
    std::vector results(2, support::gemm_result());
    results[0].disposition = assay::disposition::not_run;
    results[0].status = assay::launch_status::invalid;
    results[1].disposition = assay::disposition::not_supported;
    run.run(results);
    CHECK(run.xml("concat((//skipped)[1]/@message, \" \", (//skipped)[2]/@message)") == "not_run not_supported");
}

TEST_CASE("an error status is not hidden by a harmless disposition") {
    support::profiler run;
    std::vector results(2, support::gemm_result());
    results[0].status = assay::launch_status::internal;
    results[1].status = assay::launch_status::misaligned_operand;
    run.run(results);
    CHECK(run.xml("//error/@message") == "status internal");
    CHECK(run.xml("//skipped/@message") == "status misaligned_operand");
}

TEST_CASE("the suite has counts, times and classes, and is valid") {
    support::profiler run;
    auto wrong = support::gemm_result("wrong", 22.408);
    wrong.disposition = assay::disposition::incorrect;
    run.run({wrong, support::gemm_result()});
    CHECK(support::is_valid_junit(run.xml()));
    CHECK(run.xml("concat(//testsuite/@name, //testsuite/@tests, //testsuite/@failures)") == "cutlass_profiler21");
    CHECK(run.xml("concat(//testsuite/@time, \" \", count(//@classname), count(//@status))") == "0.024 20");
}

TEST_CASE("tests are told apart by provider and repetition, under names that are short and stable") {
    std::vector results(3, support::gemm_result(std::string(320, 'k')));
    results[1].provider = "cuBLAS";
    support::profiler run;
    run.run(results);
    const auto identity = [&](int i) {
        const std::string test = "//testcase[" + std::to_string(i) + "]";
        return run.xml("concat(" + test + "/@classname, " + test + "/@name)");
    };
    const std::array first{identity(1), identity(2), identity(3)};
    CHECK((first[0] != first[1] && first[0] != first[2] && first[1] != first[2]));
    CHECK(run.xml("count(//testcase[string-length(@name) > 210])") == "0");
    run.run({results[1]});
    CHECK(identity(1) == first[1]);
}

TEST_CASE("a profiler that is killed leaves CSV and JUnit with every finished result") {
    for (const std::size_t finished : {0U, 3U}) {
        support::profiler run;
        run.flags.sort_by_flops_per_second = true;
        const pid_t child = ::fork();
        REQUIRE(child >= 0);
        if (child == 0) {
            assay::profile_report report = run.start();
            for (std::size_t i = 0; i < finished; ++i) report.add(support::gemm_result());
            ::raise(SIGKILL);
        }
        int status = 0;
        REQUIRE(::waitpid(child, &status, 0) == child);
        REQUIRE(WTERMSIG(status) == SIGKILL);

        std::string expected = support::gemm_header;
        for (std::size_t i = 0; i < finished; ++i) expected += support::gemm_row;
        CHECK(run.csv() == expected);
        CHECK(support::is_valid_junit(run.xml()));
        CHECK(run.xml("count(//testcase)") == std::to_string(finished));
        CHECK(run.xml("//testsuite/@tests") == std::to_string(finished));
    }
}

TEST_CASE("appending to an empty file writes the header") {
    support::profiler run;
    run.flags.append = true;
    run.folder.write("out.gemm.csv", "");
    run.run({support::gemm_result()});
    CHECK(run.csv() == std::string(support::gemm_header) + support::gemm_row);
}

TEST_CASE("appending ends a torn line, and refuses other tags") {
    support::profiler run;
    run.flags.append = true;
    run.folder.write("out.gemm.csv", std::string(support::gemm_header) + "1,CUT");
    run.run({support::gemm_result()});
    const std::string expected = std::string(support::gemm_header) + "1,CUT\n" + support::gemm_row;
    CHECK(run.csv() == expected);

    run.flags.tags = {{"gpu", "a100"}};
    CHECK_CONTAINS(support::error_of([&] { run.start(); }), "out.gemm.csv:1: cannot append rows with other columns");
    CHECK(run.csv() == expected);
}

TEST_CASE("appending keeps the earlier JUnit cases") {
    support::profiler run;
    run.flags.append = true;
    run.run({support::gemm_result("first")});
    run.run({support::gemm_result("second")});
    CHECK(support::is_valid_junit(run.xml()));
    CHECK(run.xml("concat(/*/@tests, (//testcase)[1]/@name, (//testcase)[2]/@name)") == "2firstsecond");
}

TEST_CASE("only a true suffix is taken off a path") {
    const assay::cutlass_files inside{"a.csv.d/out", "a.junit.xml.d/out"};
    CHECK(inside.csv_path("gemm") == "a.csv.d/out.gemm.csv");
    CHECK(inside.junit_path("gemm") == "a.junit.xml.d/out.gemm.junit.xml");
    const assay::cutlass_files ended{"v1.2.csv", "v1.2.junit.xml"};
    CHECK(ended.csv_path("gemm") == "v1.2.gemm.csv");
    CHECK(ended.junit_path("gemm") == "v1.2.gemm.junit.xml");
}

TEST_CASE("arguments go by name: absent ones are empty, and unknown ones an error") {
    support::profiler run;
    std::vector results(2, support::gemm_result());
    results[0].arguments = {{"n", 2}, {"m", 1}};
    results[1].arguments = {{"n", 3}};
    run.run(results);
    CHECK_CONTAINS(run.csv(), "success,1,2,");
    CHECK_CONTAINS(run.csv(), "success,,3,");
    results[1].arguments = {{"k", 3}};
    CHECK_CONTAINS(support::error_of([&] { run.run(results); }), "not told of the argument \"k\"");
}

TEST_CASE("sorting reaches the files as well as the console's table") {
    support::profiler run;
    run.flags.sort_by_flops_per_second = true;
    const std::vector results{support::gemm_result("slow", 4), support::gemm_result()};
    run.run(results);
    CHECK(run.csv().starts_with(std::string(support::gemm_header) + support::gemm_row));
    CHECK(run.xml("concat(//testcase[1]/@name, //testcase[2]/@name)") == "tiledslow");
    run.flags.files = {};
    run.run(results);
    CHECK(run.console.str().ends_with("CSV Results:\n\n" + run.csv()));
}

TEST_CASE("a failed open and a full disk reach the caller with the real path and cause") {
    support::profiler run;
    assay::profile_report report = run.start();
    const std::string problem = support::error_with_file_size_limit(2000, [&] {
        for (int i = 0; i < 100; ++i) report.add(support::gemm_result());
    });
    CHECK_CONTAINS(problem, "out.gemm.junit.xml: cannot write: File too large");
    CHECK(support::is_valid_junit(run.xml()));
    CHECK(run.csv().ends_with(support::gemm_row));

    run.flags.files.output = run.folder / "absent/out.csv";
    CHECK_CONTAINS(support::error_of([&] { run.start(); }), "absent/out.gemm.csv: cannot write: No such file");
}

TEST_CASE("numbers ignore a global locale with a decimal comma") {
    struct german : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };
    const std::locale usual = std::locale::global(std::locale(std::locale(), new german));
    support::profiler run;
    run.run({support::gemm_result()});
    std::locale::global(usual);
    CHECK(run.csv() == std::string(support::gemm_header) + support::gemm_row);
    CHECK_CONTAINS(run.console.str(), "Math: 4294.97 GFLOP/s");
}

TEST_CASE("colour is only for a terminal, and not under NO_COLOR") {
    const auto colored_on = [](int descriptor, const char* no_color) {
        const pid_t child = ::fork();
        if (child == 0) {
            ::dup2(descriptor, STDOUT_FILENO);
            ::setenv("NO_COLOR", no_color, 1);
            ::_exit(assay::parse_cutlass_flags(0, nullptr).color ? 1 : 0);
        }
        int status = 0;
        ::waitpid(child, &status, 0);
        return WEXITSTATUS(status) == 1;
    };
    const support::scratch_folder folder;
    CHECK_FALSE(colored_on(assay::detail::file::open(folder / "log", O_WRONLY | O_CREAT).descriptor(), ""));
    const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(terminal >= 0);
    CHECK(colored_on(terminal, ""));
    CHECK_FALSE(colored_on(terminal, "1"));
    ::close(terminal);
}

TEST_CASE("a report that is not verbose prints nothing") {
    support::profiler run;
    run.flags.verbose = false;
    run.run({support::gemm_result()});
    run.flags.files = {};
    run.run({support::gemm_result()});
    CHECK(run.console.str().empty());
}

TEST_CASE("a runtime is finite and positive, or unmeasured") {
    for (const double runtime : {0.0, -1.0, assay::detail::infinity, assay::detail::quiet_nan}) {
        support::profiler run;
        run.run({support::gemm_result("tiled", runtime)});
        CHECK(run.csv().ends_with(",8589934592,4,0,,\n"));
        CHECK_CONTAINS(run.console.str(), "FLOPs/Byte: 4\n\n\nWrote results");
    }
}
