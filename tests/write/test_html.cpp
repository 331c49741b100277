#include <assay/write/detail/html/figures.hpp>
#include <assay/write/html.hpp>

#include "support/sample_report.hpp"
#include "support/support.hpp"
#include "written.hpp"

namespace {

assay::report report_with_reals(const std::vector<std::string>& names, const std::vector<assay::row>& rows) {
    std::vector<assay::column> columns;
    columns.reserve(names.size());
    for (const std::string& name : names) columns.push_back({name, assay::column_type::real});
    return support::report_of(rows, columns);
}

}  // namespace

TEST_CASE("a page has the verdict and the row to read first above its table, and draws every attachment") {
    const std::string page = support::written<assay::html_writer>(support::sample_report());
    CHECK_CONTAINS(page, "demo: 1 failed, 1 error, 1 passed, 1 skipped</h1>");
    CHECK(page.find("First divergence: <code>second (rank 1)</code>") < page.find("id=\"rows\""));
    CHECK_CONTAINS(page, "<tr class=\"bad\"><th>log:7</th><td>loss = 3</td></tr>");
    for (const char* title : {"aria-label=\"t\"", "aria-label=\"map\"", "aria-label=\"sizes\""})
        CHECK_CONTAINS(page, title);
    CHECK_CONTAINS(page, ">7 (87.5%)<");
    CHECK(support::occurrences(page, "http:") + support::occurrences(page, "https:") == 0);
}

TEST_CASE("no text of a report can add an element to the page") {
    const std::string text = "</script><b><!--";
    using assay::annotated_text;
    const std::vector<assay::attachment> attachments{{text, assay::series{{1, 2}, {1}, text}},
                                                     {text, assay::grid{1, {1}, text, text}},
                                                     {text, assay::histogram{{text}, {1}}},
                                                     {text, annotated_text{{{text, text}}}},
                                                     {text, annotated_text{{{text, text}}, true}}};
    const assay::row each{text, assay::verdict::fail, text, {1.0, text}, attachments};
    const assay::report source{
        {text,
         {{"x", assay::column_type::real, text}, {text, assay::column_type::text, "", assay::column_role::key}},
         {{text, text}},
         {{text, text}},
         {},
         {text, {text, text}},
         text},
        {each, each},
        {0, 2, 0, 0, {{text, text}}, {text}, {text}, assay::highlight{text, each}, attachments}};
    const assay::html_options plots{.error_plot = {"x", "x", {text}}, .ratio_plot = {"x", "x", "x"}};
    const std::string page = support::written<assay::html_writer>(source, plots);
    CHECK(support::occurrences(page, "<b>") + support::occurrences(page, "<!--") == 0);
    CHECK(support::occurrences(page, "</script>") == support::occurrences(page, "<script"));
}

TEST_CASE("the options choose the column to plot, and only the report's own error has its noise") {
    assay::report source = report_with_reals({"x", "rel_l2", "limit", "noise"}, {});
    source.header.columns[1].hint = assay::column_hint::error;
    source.header.columns[3].hint = assay::column_hint::noise;
    const auto page = [&](const assay::error_plot_columns& names) {
        return support::written<assay::html_writer>(source, assay::html_options{.error_plot = names});
    };
    CHECK_CONTAINS(page({}), R"("error": [1], "limit": [2], "noise": [3])");
    CHECK_CONTAINS(page({"x"}), R"("error": [0], "limit": [2], "noise": [])");
    CHECK_CONTAINS(page({"x", "absent"}), R"("error": [], "limit": [], "noise": [])");
}

TEST_CASE("past the table's limit the plot still gets the highlighted row's group, and no other") {
    std::vector<assay::row> rows;
    for (const double rank : {0, 1, 2}) rows.push_back({"a", assay::verdict::pass, "", {rank, 0.125 + rank, 9.0}});
    rows.push_back({"b", assay::verdict::fail, "", {2.0, 10.0, 9.0}});
    assay::report source = report_with_reals({"rank", "rel_l2", "limit"}, rows);
    source.summary.highlight = {"First", rows.back()};
    const std::string page = support::written<assay::html_writer>(source, assay::html_options{.max_rows = 1});
    CHECK_CONTAINS(page, R"("error": 2.125, "limit": 9)");
    CHECK(support::occurrences(page, "1.125") == 0);
}

TEST_CASE("the ticks of a shrunken heat map name the indexes that its cells stand for") {
    const auto ticks = assay::detail::chart::index_ticks({0, 4, 0, 400}, 2, 1000);
    REQUIRE(ticks.size() == 2);
    CHECK(ticks[1].text == "2000");
    CHECK(ticks[1].at == doctest::Approx(200).epsilon(0.001));
}

TEST_CASE("past the table's limit a late failure is still listed, and the page says what is not") {
    const std::string page =
        support::written<assay::html_writer>(support::numbered_rows(100, 99), assay::html_options{.max_rows = 10});
    CHECK_CONTAINS(page, "\"row99\"");
    CHECK(support::occurrences(page, "\"row10\"") == 0);
    CHECK_CONTAINS(page, "This page holds 11 of 100 rows");
}
