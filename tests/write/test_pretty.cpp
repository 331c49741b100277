#include <assay/write/detail/text/row_text.hpp>
#include <assay/write/detail/text/short_list.hpp>
#include <assay/write/detail/text/terminal.hpp>
#include <assay/write/pretty.hpp>

#include "support/sample_report.hpp"
#include "support/support.hpp"
#include "written.hpp"

TEST_CASE("the pretty report opens with the verdict, then the row to read first") {
    const std::string text = support::written<assay::pretty_writer>(support::sample_report());
    CHECK(text.starts_with("ERROR  demo: 1 failed, 1 error, 1 passed, 1 skipped\n"));
    CHECK_CONTAINS(text, "First divergence: second (rank 1)\n  too \"far\", by <1>\n  log:7  loss = 3\n");
    CHECK_CONTAINS(text, "22.41 ms");
    CHECK(support::occurrences(text, "shape") == 0);
}

TEST_CASE("ten thousand rows fit one screen, which shows failures and counts the rest") {
    const assay::report source = support::numbered_rows(10'000, 9'000);
    const std::string text = support::written<assay::pretty_writer>(source);
    CHECK(support::occurrences(text, "\n") <= 24);
    CHECK(support::occurrences(text, "\npass") == 0);
    CHECK_CONTAINS(text, "fail   row9000\n");
    CHECK_CONTAINS(text,
                   (assay::detail::count_text(10'000 - support::occurrences(text, "\nfail")) + " more rows").c_str());
}

TEST_CASE("results whose names differ from row to row are listed by name") {
    assay::report source;
    for (const char* name : {"loss", "top1", "bleu", "fps"})
        source.header.columns.push_back({name, assay::column_type::real, "", assay::column_role::headline});
    source.rows = {{.name = "a", .cells = {1.5, 0.25, assay::value(), assay::value()}},
                   {.name = "b", .cells = {assay::value(), assay::value(), 30.5, 7.5}}};
    const std::string text = support::written<assay::pretty_writer>(source);
    CHECK_CONTAINS(text, "a     loss=1.5, top1=0.25\n");
    CHECK_CONTAINS(text, "b     bleu=30.5, fps=7.5\n");
}

TEST_CASE("with `all` every row is listed") {
    const auto text =
        support::written<assay::pretty_writer>(support::numbered_rows(300, 290), assay::pretty_options{.all = true});
    CHECK(support::occurrences(text, "   row") == 300);
}

TEST_CASE("long names are cut in the middle to fit the width") {
    const auto source =
        support::report_of({{"start" + std::string(200, 'x') + "finish", assay::verdict::pass, "", {1.5}}},
                           {{"size", assay::column_type::real, "", assay::column_role::headline}});
    const std::string text = support::written<assay::pretty_writer>(source, assay::pretty_options{.width = 60});
    for (const std::string_view line : assay::detail::split(text, '\n')) CHECK(line.size() <= 60);
    CHECK_CONTAINS(text, "startxx");
    CHECK_CONTAINS(text, "xxfinish   1.5");
}

TEST_CASE("a folder that all names share is the first thing to go") {
    const std::string folder = "/" + std::string(100, 'x');
    const auto source = support::report_of({{folder + "/a.py:1"}, {folder + "/b.py:2"}});
    CHECK_CONTAINS(support::written<assay::pretty_writer>(source), "pass   .../a.py:1\npass   .../b.py:2\n");
}

TEST_CASE("a table that is too wide loses keys before results, and first those that tell no rows apart") {
    assay::report source = support::report_of({{"conv"}, {"conv"}, {"conv"}});
    for (int i = 0; i < 20; ++i) {
        source.header.columns.push_back(
            {"key" + std::to_string(i), assay::column_type::integer, "", assay::column_role::key});
        source.rows[0].cells.emplace_back(1);
        source.rows[1].cells.emplace_back(2);
        source.rows[2].cells.emplace_back(i == 17 ? 3 : 2);
    }
    source.header.columns.push_back({"speed", assay::column_type::real, "", assay::column_role::headline});
    source.rows[0].cells.emplace_back(1.5);
    CHECK_CONTAINS(support::written<assay::pretty_writer>(source, assay::pretty_options{.width = 40}),
                   "name  key0  key1  key17  speed\n");
}

TEST_CASE("only the writer's own colours reach the terminal, and only when asked for") {
    const auto source = support::report_of({{"\x1B[2J", assay::verdict::fail, "\x1B[2J"}});
    CHECK(support::occurrences(support::written<assay::pretty_writer>(source), "\x1B") == 0);
    const std::string colored = support::written<assay::pretty_writer>(source, assay::pretty_options{.color = true});
    CHECK(colored.starts_with("\x1B[31mFAIL\x1B[0m"));
    CHECK(support::occurrences(colored, "\x1B[2J") == 0);
}

TEST_CASE("a short list shares its room between errors and failures, in the report's order") {
    assay::detail::short_list list(4);
    for (const assay::row& each : support::numbered_rows(20, 10).rows) list.add(each);
    list.add({"late", assay::verdict::error});
    std::vector<std::string> names;
    for (const assay::row* each : list.choose(3)) names.push_back(each->name);
    CHECK(assay::detail::join(names, " ") == "row10 row11 late");
}

TEST_CASE("text is measured, cut and wrapped by the columns that it takes") {
    using namespace assay::detail;
    CHECK(display_width("aé漢") == 4);
    CHECK(cut_end("漢字漢字漢字", 8) == "漢字...");
    CHECK(cut_middle("abcdefghijklmnop", 9) == "ab...mnop");
    CHECK(wrapped("one two three\nfour", 7) == std::vector<std::string>{"one two", "three", "four"});
}

TEST_CASE("a sparkline spans its values and leaves gaps blank") {
    CHECK(assay::detail::sparkline({0, 7, assay::detail::quiet_nan, 3}, 20) == "▁█ ▄");
    CHECK(assay::detail::sparkline({100, 101, 100}, 20) == "▄▅▄");
    CHECK(assay::detail::sparkline({0, 0, 2, 2}, 2) == "▁█");
    CHECK(assay::detail::sparkline({assay::detail::quiet_nan}, 20).empty());
}

TEST_CASE("brief numbers have four digits, and times the unit that suits them") {
    using namespace assay::detail;
    CHECK(brief_real(0.123456) == "0.1235");
    CHECK(brief_real(123456.7) == "123457");
    CHECK(duration_text(1.8e-9) == "1.8 ns");
    CHECK(duration_text(0.022408) == "22.41 ms");
    CHECK(duration_text(0) == "0 s");
}

TEST_CASE("thousands of key columns, and long names that start alike, still make one screen") {
    std::vector<assay::column> columns(5000, {"k", assay::column_type::integer, "", assay::column_role::key});
    assay::report source = support::numbered_rows(2, 0);
    source.header.columns = std::move(columns);
    for (std::size_t i = 0; i < 2; ++i) {
        source.rows[i].name = std::string(50'000, 'a') + "/" + std::string(50'000, i == 0 ? 'b' : 'c');
        source.rows[i].cells.assign(5000, i);
    }
    const std::string text = support::written<assay::pretty_writer>(source);
    CHECK(text.size() < 400);
    CHECK_CONTAINS(text, "ccc  1");
}
