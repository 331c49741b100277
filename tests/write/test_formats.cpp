#include <assay/write/csv.hpp>
#include <assay/write/formats.hpp>

#include "support/sample_report.hpp"
#include "support/support.hpp"
#include "written.hpp"

TEST_CASE("a report is saved in the format of its file's ending, in any letter case" * support::needs("xlsx")) {
    const support::scratch_folder folder;
    const auto saved = [&](const char* name) {
        assay::save_report(support::sample_report(), folder / name);
        return support::content_of(folder / name);
    };
    CHECK_CONTAINS(saved("r.CSV"), "name,verdict,message");
    CHECK(saved("r.xml").starts_with("<?xml"));
    CHECK(saved("r.json").starts_with(R"({"schema": 1)"));
    CHECK(saved("r.md").starts_with("### "));
    CHECK(saved("r.xlsx").starts_with("PK"));
    CHECK(saved("r.html").starts_with("<!DOCTYPE html>"));
}

TEST_CASE("an unknown ending or name is refused with the choices, and no file is made") {
    const support::scratch_folder folder;
    const assay::report_formats without_charts({.charts = false});
    CHECK(assay::report_formats().knows_ending("times.png"));
    CHECK_FALSE(without_charts.knows_ending("times.png"));
    CHECK_CONTAINS(support::error_of([&] { return without_charts.open(folder / "times.png"); }),
                   "times.png: the ending picks the format, and must be one of .csv, .html, .json, .md, .xlsx, .xml");
    CHECK(std::filesystem::is_empty(folder.path()));
    std::ostringstream text;
    for (const char* name : {"xlsx", ""}) {
        CHECK_CONTAINS(support::error_of([&] { return without_charts.open(name, text); }),
                       "one of csv, json, junit, markdown, pretty; found");
    }
}

TEST_CASE("formats get their options, and an added one takes the place of one of its name") {
    assay::report_formats formats({.pretty = {.all = true}});
    const auto printed = [&] {
        std::ostringstream text;
        assay::write_report(support::numbered_rows(100, 100), formats.open("pretty", text));
        return text.str();
    };
    CHECK_CONTAINS(printed(), "row99");
    formats.add({"pretty", ".txt", [](assay::output to) { return assay::csv_writer(std::move(to)); }});
    CHECK(printed().starts_with("name,verdict,message"));
    CHECK(formats.knows_ending("r.txt"));
}

TEST_CASE("a diagnostic is one line that cannot steer a terminal") {
    CHECK(assay::diagnostic_line("warning", "a\nb\x1B[2J") == "assay: warning: a\\x0Ab\\x1B[2J\n");
}

TEST_CASE("the core formats leave out those that need linking") {
    const assay::core_report_formats formats;
    CHECK(formats.knows_ending("r.svg"));
    CHECK_FALSE(formats.knows_ending("r.png"));
    CHECK_FALSE(formats.knows_ending("r.xlsx"));
}
