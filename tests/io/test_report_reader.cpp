#include <assay/io/report_reader.hpp>
#include <assay/write/json.hpp>

#include "support/sample_report.hpp"
#include "support/support.hpp"

TEST_CASE("a JSON report reads back as the report that was written") {
    const support::scratch_folder folder;
    const assay::report written = support::sample_report();
    assay::write_report(written, assay::json_writer(assay::output::atomic_file(folder / "r.json")));

    assay::report read;
    assay::read_report(folder / "r.json", read);
    CHECK(read.header == written.header);
    CHECK(read.rows == written.rows);
    CHECK(read.summary == written.summary);
}

TEST_CASE("a report whose keys another program sorted still reads") {
    const support::scratch_folder folder;
    const auto path = folder.write("r.json", R"({"columns": [{"name": "x", "type": "real", "unit": ""}], "job": "j",
        "rows": [{"message": "", "name": "a", "verdict": "pass", "x": "nan"}, {"name": "b", "verdict": "fail", "x": 2}],
        "schema": 1, "settings": {}, "summary": {"errors": 0, "failed": 1, "passed": 1, "skipped": 0}, "tags": {}})");
    assay::report read;
    assay::read_report(path, read);
    REQUIRE(read.rows.size() == 2);
    CHECK(assay::detail::is_nan(*read.cell(0, "x").number()));
    CHECK(read.cell(1, "x") == assay::value(2.0));
}

TEST_CASE("other JSON, and a report from a newer release, are refused by name") {
    const support::scratch_folder folder;
    const auto problem = [&](std::string_view text) {
        return support::error_of([&] { assay::read_report(folder.write("r.json", text), assay::report{}); });
    };
    CHECK_CONTAINS(problem(R"({"benchmarks": []})"), "r.json:1: not a report of assay");
    CHECK_CONTAINS(problem(R"({"schema": 2})"), "schema 2 needs a newer assay");
}
