#include <assay/write/detail/html/error_plot.hpp>
#include <assay/write/detail/html/ratio_plot.hpp>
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
         {text, {text, text}}},
        {each, each},
        {0, 2, 0, 0, {{text, text}}, {text}, {text}, assay::highlight{text, each}, attachments}};
    const assay::html_options plots{.error_plot = {"x", "x", {text}}, .ratio_plot = {"x", "x", "x"}};
    const std::string page = support::written<assay::html_writer>(source, plots);
    CHECK(support::occurrences(page, "<b>") + support::occurrences(page, "<!--") == 0);
    CHECK(support::occurrences(page, "</script>") == support::occurrences(page, "<script"));
}

TEST_CASE("columns, not the job's name, decide which plots a page has") {
    const std::vector<assay::row> rows{{"a", assay::verdict::pass, "", {0.0, 1e-5, 2.0}},
                                       {"b", assay::verdict::fail, "", {0.5, 1e-5, 2.0}},
                                       {"c", assay::verdict::fail}};
    const std::string errors = support::written<assay::html_writer>(report_with_reals({"rel_l2", "limit", "z"}, rows));
    for (const char* part : {"rel_l2 in run order", ">1e-5<", ">no value<"}) CHECK_CONTAINS(errors, part);
    const auto ratios = report_with_reals({"ratio", "ratio_low", "ratio_high"}, rows);
    CHECK_CONTAINS(support::written<assay::html_writer>(ratios), "ratio with its interval");

    const auto own = report_with_reals({"x", "y", "z"}, rows);
    CHECK(support::occurrences(support::written<assay::html_writer>(own), "<svg") == 0);
    CHECK_CONTAINS(support::written<assay::html_writer>(own, assay::html_options{.error_plot = {"x", "y"}}),
                   "x in run order");
}

TEST_CASE("the limit's line is level or upright, and breaks off at rows without a limit") {
    std::vector<assay::row> rows;
    for (const assay::value& limit : std::vector<assay::value>{1e-5, {}, 1e-3, 1e-2, {}, 1e-2}) {
        rows.push_back({.cells = {1e-6, limit}});
    }
    const std::string page = support::written<assay::html_writer>(report_with_reals({"rel_l2", "limit"}, rows));
    const std::size_t end = page.find(R"(" stroke-width="1.5")");
    const std::size_t start = page.rfind("\"M", end) + 2;
    const std::string line = page.substr(start, end - start);
    CHECK(support::occurrences(line, "M") == 2);
    for (const std::string_view piece : assay::detail::split(line, 'M')) {
        const std::vector<std::string_view> numbers = assay::detail::split(piece, ' ');
        for (std::size_t i = 2; i + 1 < numbers.size(); i += 2) {
            CHECK((numbers[i] == numbers[i - 2] || numbers[i + 1] == numbers[i - 1]));
        }
    }
}

TEST_CASE("the ticks of a shrunken heat map name the indexes that its cells stand for") {
    const auto ticks = assay::detail::chart::index_ticks({0, 4, 0, 400}, 2, 1000);
    REQUIRE(ticks.size() == 2);
    CHECK(ticks[1].text == "2000");
    CHECK(ticks[1].at == doctest::Approx(200).epsilon(0.001));
}

TEST_CASE("decades are evenly spaced, with zero below them and a missing value above") {
    using namespace assay::detail;
    const std::vector<chart::error_point> points{{0, 1e-5}, {0.5, 1e-5}, {quiet_nan, 1e-5, 0, true}};
    const chart::decade_scale y(points, {0, 0, 100, 200});
    CHECK(y(1e-4) - y(1e-3) == doctest::Approx(y(1e-2) - y(1e-1)));
    const std::array downwards{0.0, y(quiet_nan), y(0.5), y(1e-5), y(0), 200.0};
    CHECK(std::adjacent_find(downwards.begin(), downwards.end(), std::greater_equal<>()) == downwards.end());
}

TEST_CASE("past the table's limit a late failure is still listed, and the page says what is not") {
    const std::string page =
        support::written<assay::html_writer>(support::numbered_rows(100, 99), assay::html_options{.max_rows = 10});
    CHECK_CONTAINS(page, "\"row99\"");
    CHECK(support::occurrences(page, "\"row10\"") == 0);
    CHECK_CONTAINS(page, "The table holds 11 of 100 rows");
}
