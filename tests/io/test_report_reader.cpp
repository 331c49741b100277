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

// Users keep reports. This one stands for theirs: never change it to make it read.
TEST_CASE("a report of schema 1 opens whole, whatever a later release has added to it") {
    using namespace assay;
    const support::scratch_folder folder;
    const auto path = folder.write("r.json", R"({"schema": 1, "job": "j", "tags": {"gpu": "a100"}, "later": [{}],
        "settings": {"rtol": 0.5, "ranks": [0, 1], "later": {"x": 1}}, "shard": {"index": 1, "count": 4},
        "axis": {"name": "date", "labels": ["mon", "tue"]}, "subject": "a against b",
        "columns": [{"name": "ok", "type": "boolean", "unit": "", "role": "detail"},
                    {"name": "rank", "type": "integer", "unit": "", "role": "key"},
                    {"name": "time", "type": "real", "unit": "ms", "role": "duration"},
                    {"name": "cause", "type": "text", "unit": "", "role": "headline", "hint": "path"},
                    {"name": "shape", "type": "integers", "unit": "", "role": "later", "hint": "later", "later": 1},
                    {"name": "samples", "type": "reals", "unit": "s"}, {"name": "files", "type": "texts", "unit": ""}],
        "rows": [{"name": "a", "verdict": "fail", "message": "far", "ok": false, "rank": 3, "time": "inf", "cause": "nan",
                  "shape": [2, 3], "samples": [1, "-inf"], "files": [], "later": {}, "attachments": [
            {"title": "s", "kind": "series", "unit": "s", "marks": [1], "values": [1, 2.5]},
            {"title": "g", "kind": "grid", "row_label": "m", "column_label": "n", "rows_per_cell": 2,
             "columns_per_cell": 3, "columns": 1, "values": [4, 5]},
            {"title": "?", "kind": "later"},
            {"title": "t", "kind": "text", "listing": true, "lines": [{"label": "7", "text": "x", "mark": "muted"}]}]},
                 {"name": "b", "verdict": "skip", "message": "", "time": "nan", "rank": null}],
        "summary": {"passed": 4, "failed": 1, "skipped": 2, "errors": 3, "geomean": 1.5, "first": null, "later": [{}],
            "notes": ["n"], "warnings": ["w"], "highlight": {"title": "h", "row": {"name": "c", "verdict": "error"}},
            "attachments": [{"title": "h", "kind": "histogram", "labels": ["0"], "counts": [7]}]}})");
    report read;
    read_report(path, read);

    using integers = std::vector<std::int64_t>;
    CHECK(read.header == report_header{"j",
                                       {{"ok", column_type::boolean},
                                        {"rank", column_type::integer, "", column_role::key},
                                        {"time", column_type::real, "ms", column_role::duration},
                                        {"cause", column_type::text, "", column_role::headline, column_hint::path},
                                        {"shape", column_type::integers},
                                        {"samples", column_type::reals, "s"},
                                        {"files", column_type::texts}},
                                       {{"gpu", "a100"}},
                                       {{"rtol", 0.5}, {"ranks", integers{0, 1}}},
                                       shard{1, 4},
                                       {"date", {"mon", "tue"}},
                                       "a against b"});
    REQUIRE(read.rows.size() == 2);
    CHECK(read.rows[0] == row{"a",
                              verdict::fail,
                              "far",
                              {false, 3, detail::infinity, "nan", integers{2, 3}, std::vector{1.0, -detail::infinity},
                               std::vector<std::string>{}},
                              {{"s", series{{1, 2.5}, {1}, "s"}},
                               {"g", grid{1, {4, 5}, "m", "n", 2, 3}},
                               {"t", annotated_text{{{"7", "x", line_mark::muted}}, true}}}});
    CHECK(read.rows[1].verdict == verdict::skip);
    CHECK(detail::is_nan(read.cell(1, "time").number().value_or(0)));
    CHECK_FALSE(read.cell(1, "rank").known());
    CHECK(read.summary == summary{4,
                                  1,
                                  2,
                                  3,
                                  {{"geomean", 1.5}, {"first", {}}},
                                  {"n"},
                                  {"w"},
                                  highlight{"h", {"c", verdict::error, "", std::vector<value>(7)}},
                                  {{"h", histogram{{"0"}, {7}}}}});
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
    const std::string header = R"({"schema": 1, "job": "j", "tags": {}, "settings": {}, "columns": [])";
    CHECK_CONTAINS(problem(header + "}"), "\"rows\" is missing");
    CHECK_CONTAINS(
        problem(header + R"(, "rows": [{"name": "a", "verdict": "pass"}], "shard": {"index": 0, "count": 2}})"),
        "before \"rows\"");
}
