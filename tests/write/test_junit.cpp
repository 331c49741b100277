#include <assay/write/junit.hpp>

#include "written.hpp"

#include <support/sample_report.hpp>
#include <support/xmllint.hpp>

namespace {

std::filesystem::path junit_file(const support::scratch_folder& folder, const assay::report& source) {
    return folder.write("report.xml", support::written<assay::junit_writer>(source));
}

}  // namespace

TEST_CASE("JUnit is valid, with true counts and one outcome element for each verdict") {
    const support::scratch_folder folder;
    const auto path = junit_file(folder, support::sample_report());
    CHECK(support::is_valid_junit(path));
    CHECK(support::xpath(path, "concat(/*/@tests, /*/@failures, /*/@errors, //testsuite/@skipped)") == "4111");
    CHECK(support::xpath(path, "concat(//testsuite/@time, \" \", //testcase/@time)") == "0.023 0.022408000");
    CHECK(support::xpath(path, "concat(//failure/../@name, //skipped/../@name, //error/../@name)") ==
          "secondthirdfourth");
    CHECK(support::xpath(path, "//failure") == "too \"far\", by <1>\nlog:7: loss = 3");
    CHECK(support::xpath(path, "//property[@name=\"gpu\"]/@value") == "a100");
}

TEST_CASE("a JUnit class has dots only after its package") {
    const support::scratch_folder folder;
    const assay::column alpha{"alpha", assay::column_type::real, "", assay::column_role::key};
    const auto path = junit_file(folder, support::report_of({{"gemm", assay::verdict::pass, "", {0.5}}}, {alpha}));
    CHECK(support::xpath(path, "//testcase/@classname") == "demo.alpha 0_5");
}

TEST_CASE("JUnit names are short and never repeat") {
    const support::scratch_folder folder;
    const std::string long_name(400, 'x');
    const auto path =
        junit_file(folder, support::report_of({{"a"}, {"a"}, {"a #2"}, {long_name + "1"}, {long_name + "2"}}));
    CHECK(support::xpath(path, "count(//testcase[@name = following-sibling::testcase/@name])") == "0");
    CHECK(support::xpath(path, "count(//testcase[string-length(@name) <= 200])") == "5");
}

TEST_CASE("appended JUnit gains a suite, and its root counts them all") {
    const support::scratch_folder folder;
    const auto path = junit_file(folder, support::sample_report());
    assay::junit_writer live(assay::output::live_file(path, {.append = true}));
    live.begin(support::sample_report().header);
    live.write({"fifth", assay::verdict::fail, "", {0, 1000.0}});
    CHECK(support::is_valid_junit(path));
    live.end({});
    assay::write_report(support::sample_report(),
                        assay::junit_writer(assay::output::atomic_file(path, {.append = true})));

    CHECK(support::is_valid_junit(path));
    CHECK(support::xpath(path, "concat(count(//testcase), /*/@tests, /*/@failures, /*/@errors)") == "9932");
    CHECK(support::xpath(path, "/*/@time") == "1.046");
    CHECK(support::xpath(path, "concat(//testsuite[2]/@name, \":\", //testsuite[2]/@tests)") == "demo from case 5:1");
}

TEST_CASE("appending to XML that is foreign or cut is refused and changes nothing") {
    const support::scratch_folder folder;
    const std::string whole = support::written<assay::junit_writer>(support::sample_report());
    for (const std::string& earlier : {std::string("<testsuites>\n</testsuites>\n"), whole.substr(0, 600)}) {
        assay::junit_writer writer(assay::output::live_file(folder.write("out.xml", earlier), {.append = true}));
        CHECK_CONTAINS(support::error_of([&] { writer.begin({"demo"}); }), "out.xml: cannot append");
        CHECK(support::content_of(folder / "out.xml") == earlier);
    }
}
