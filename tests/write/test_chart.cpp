#include <assay/write/detail/chart/line_chart.hpp>
#include <assay/write/detail/chart/svg.hpp>
#include <assay/write/png.hpp>
#include <assay/write/svg.hpp>

#include "support/support.hpp"
#include "written.hpp"

#include <random>

namespace {

namespace chart = assay::detail::chart;

assay::row series_row(const std::string& name, assay::series line, assay::verdict outcome = assay::verdict::pass) {
    return {name, outcome, "", {}, {{name, std::move(line)}}};
}

chart::drawing chart_of(const assay::report& source, const assay::chart_options& options = {}) {
    std::ostringstream unused;
    chart::chart_encoder collector(unused, options, chart::svg_file);
    collector.begin(source.header);
    for (const assay::row& each : source.rows) collector.write(each);
    return collector.draw();
}

template <class Shape>
std::vector<Shape> shapes_of(const chart::drawing& picture) {
    std::vector<Shape> found;
    for (const auto& shape : picture.shapes) {
        if (const auto* each = std::get_if<Shape>(&shape)) found.push_back(*each);
    }
    return found;
}

std::string tick_texts(const std::vector<chart::tick>& ticks) {
    std::string text;
    for (const chart::tick& each : ticks) text += (text.empty() ? "" : " ") + each.text;
    return text;
}

/// Every day of 2023 and 2024, as if each month had 28.
assay::axis two_years() {
    assay::axis days{"date"};
    const auto two_digits = [](int number) { return (number < 10 ? "-0" : "-") + std::to_string(number); };
    for (int i = 0; i < 24 * 28; ++i) {
        days.labels.push_back(std::to_string(2023 + i / 336) + two_digits(i / 28 % 12 + 1) + two_digits(i % 28 + 1));
    }
    return days;
}

chart::rectangle bounds_of(const chart::caption& words) {
    const double length = chart::text_width(words.text, words.size);
    const double half = words.size * 0.4;
    const auto [x, y] = words.at;
    if (words.upwards) return {x - half, y - length / 2, x + half, y + length / 2};
    const double left = x - length * static_cast<int>(words.anchor) / 2;
    return {left, y - half, left + length, y + half};
}

/// The first caption that leaves the picture or touches another; empty if none does.
std::string misplaced_caption(const chart::drawing& picture) {
    std::vector<chart::rectangle> earlier;
    for (const chart::caption& words : shapes_of<chart::caption>(picture)) {
        const chart::rectangle own = bounds_of(words);
        const auto touches = [&](const chart::rectangle& other) {
            return own.left < other.right && other.left < own.right && own.top < other.bottom && other.top < own.bottom;
        };
        const bool inside = own.left >= 0 && own.top >= 0 && own.right <= picture.width && own.bottom <= picture.height;
        if (!inside || std::any_of(earlier.begin(), earlier.end(), touches)) return words.text;
        earlier.push_back(own);
    }
    return {};
}

}  // namespace

TEST_CASE("ticks are round numbers with just the digits that tell them apart") {
    CHECK(tick_texts(chart::round_ticks(87, 134, 5)) == "90 100 110 120 130");
    CHECK(tick_texts(chart::round_ticks(-0.11, 0.11, 5)) == "-0.10 -0.05 0.00 0.05 0.10");
    CHECK(tick_texts(chart::round_ticks(2.9e6, 4.1e6, 4)) == "3.0M 3.5M 4.0M");
    CHECK(tick_texts(chart::round_ticks(2.9e4, 4.1e4, 4)) == "30,000 35,000 40,000");
    CHECK(tick_texts(chart::round_ticks(0.9e9, 2.1e9, 4)) == "1.0G 1.5G 2.0G");
    CHECK(tick_texts(chart::round_ticks(0.9e18, 2.1e18, 4)) == "1.0e+18 1.5e+18 2.0e+18");
}

TEST_CASE("positions are named after dates, months and days, or commits, or else numbered") {
    const auto texts = [](const assay::axis& along, std::size_t count, double spacing) {
        return tick_texts(chart::position_labels(along, count).ticks(spacing));
    };
    CHECK(texts(two_years(), 672, 0.6) == "2023-07 2024-01 2024-07");
    CHECK(texts({"", {"1231", "0101"}}, 2, 200) == "12-31 01-01");
    CHECK(texts({"build", {"1101", "1102"}}, 2, 200) == "1101 1102");
    CHECK(texts({"", {"0123456789abcdef0123456789abcdef01234567"}}, 1, 200) == "01234567");
    CHECK(texts({"unix_time", {"1000000000"}}, 1, 200) == "2001-09-09");
    CHECK(texts({}, 30, 5) == "0 10 20");
}

TEST_CASE("a gap breaks the line, and a change point is named by its date") {
    auto source = support::report_of({series_row("a", {{1, 1, assay::detail::quiet_nan, 2, 2, 2}, {3, -1, 99}})});
    source.header.axis = {"day", {"mon", "tue", "wed", "thu", "fri", "sat"}};
    const auto lines = shapes_of<chart::strokes>(chart_of(source));
    const auto data =
        std::find_if(lines.begin(), lines.end(), [](const chart::strokes& each) { return each.width == 2; });
    REQUIRE(data != lines.end());
    REQUIRE(data->paths.size() == 2);
    CHECK(data->paths[0].size() == 2);
    CHECK(data->paths[1].size() == 3);
    CHECK(data->paths[1][0].y < data->paths[0][0].y);
    CHECK_CONTAINS(support::written<assay::svg_writer>(source), ">from thu<");
}

TEST_CASE("thinning a long line keeps a lone spike") {
    chart::path points;
    for (int i = 0; i < 10'000; ++i) points.push_back({i / 100.0, i == 4321 ? 9.0 : 1.0});
    const chart::path kept = chart::thinned(points);
    CHECK(kept.size() <= 400);
    CHECK(std::count_if(kept.begin(), kept.end(), [](chart::point each) { return each.y == 9; }) == 1);
}

TEST_CASE("series of another size or unit, and dense ones that would hide each other, get panels of their own") {
    const auto panels = [](const assay::series& a, const assay::series& b, double spread = 3) {
        return chart::shared_panels({{"a", &a}, {"b", &b}}, spread).size();
    };
    CHECK(panels({{100}}, {{120}}) == 1);
    CHECK(panels({{100}}, {{1}}) == 2);
    CHECK(panels({{100}}, {{1}}, 0) == 1);
    CHECK(panels({{100}, {}, "s"}, {{100}, {}, "MB"}) == 2);
    CHECK(panels({std::vector<double>(500, 1)}, {std::vector<double>(500, 1)}) == 2);
}

TEST_CASE("of too many series the failed ones are drawn, and the chart says what it left out") {
    std::vector<assay::row> rows(99, series_row("fine", {{1, 2}}));
    rows.push_back(series_row("slower", {{1, 3}}, assay::verdict::fail));
    const std::string text = support::written<assay::svg_writer>(support::report_of(rows));
    CHECK_CONTAINS(text, ">slower<");
    CHECK_CONTAINS(text, "24 of 100 series");
}

TEST_CASE("no text touches other text or leaves the picture, whatever the series") {
    std::mt19937 random(11);
    for (unsigned round = 0; round < 40; ++round) {
        const std::size_t count = std::array<std::size_t, 5>{1, 2, 10, 60, 672}[round % 5];
        const double level = std::pow(10.0, static_cast<double>(random() % 25) - 12);
        assay::report source;
        for (auto lines = 1 + random() % 7; lines-- > 0;) {
            assay::series line{{}, {static_cast<std::int64_t>(random() % count)}, round % 3 == 0 ? "s" : "ops"};
            while (line.values.size() < count) line.values.push_back(level * static_cast<double>(100 + random() % 9));
            source.rows.push_back(series_row(std::string(1 + random() % 60, 'W'), line));
        }
        if (round % 2 == 0) (source.header.axis = two_years()).labels.resize(count);
        CAPTURE(round);
        CHECK(misplaced_caption(chart_of(source, {.title = "Title", .width = 600 + random() % 1800})) == "");
    }
}

TEST_CASE("constant, empty and extreme series still give finite coordinates") {
    using assay::detail::infinity;
    for (const std::vector<double>& values : std::vector<std::vector<double>>{{},
                                                                              {0, 0},
                                                                              {5, 5},
                                                                              {infinity, assay::detail::quiet_nan},
                                                                              {-1.7e308, 1.7e308, 1},
                                                                              {5e-324, 0},
                                                                              {-9e299, 9e299}}) {
        const auto text =
            support::written<assay::svg_writer>(support::report_of({series_row("a", {values, {0}, "s"})}));
        CHECK(support::occurrences(text, "nan") + support::occurrences(text, "inf") == 0);
    }
}

TEST_CASE("a report without series, or a senseless size, is an error that leaves no file") {
    const support::scratch_folder folder;
    const auto problem = [&](const assay::chart_options& options) {
        return support::error_of([&] {
            assay::write_report(support::numbered_rows(2, 2),
                                assay::svg_writer(assay::output::atomic_file(folder / "c.svg"), options));
        });
    };
    CHECK_CONTAINS(problem({}), "nothing to chart: no row has a series");
    CHECK_CONTAINS(problem({.width = 1'000'000}), "from 240 to 10,000 pixels");
    CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a PNG has the size that was asked for" * support::needs("png")) {
    const auto source = support::report_of({series_row("a", {{1, 2}})});
    const std::string bytes =
        support::written<assay::png_writer>(source, assay::chart_options{.width = 512, .height = 259});
    CHECK(bytes.substr(1, 3) == "PNG");
    CHECK(bytes.substr(12, 12) == std::string("IHDR\0\0\2\0\0\0\1\3", 12));
}
