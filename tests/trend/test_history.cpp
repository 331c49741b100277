#include <assay/trend/history_csv.hpp>

#include "support/support.hpp"

namespace {

/// The history in `text`, written out again.
std::string history_in(std::string_view text, const assay::history_options& options = {}) {
    const support::scratch_folder folder;
    std::ostringstream out;
    assay::write_csv_history(assay::read_csv_history(folder.write("h.csv", text), options), out);
    return out.str();
}

}  // namespace

TEST_CASE("a history is the same however a spreadsheet saved it") {
    const std::string clean = "date,a,b\n2024-01-13,1.5,\n2024-01-13,,2\n";
    CHECK(history_in(clean) == clean);
    CHECK(history_in(
              "\xEF\xBB\xBFTimes;;\r\n\r\ndate;a;b\r\n13.01.2024;1,5;\r\n13.01.2024;NaN;2\r\n;;\r\nTotal;1,5;2\r\n") ==
          clean);
    CHECK(history_in("Exported,today\n,date,a,b\n,1/13/2024,1.5\n,1/13/2024,,2\n") == clean);
    CHECK(history_in("date,b,\"f<int, 2>\"\nd1,1,2\n", {.series = {"f<int", "2>", "b"}}) ==
          "date,\"f<int, 2>\",b\nd1,2,1\n");
    CHECK(history_in("date,a\nTotal,1\nd1,1\n") == "date,a\nd1,1\n");
    CHECK(history_in("Exported,today\nsum,a,b\nd1,1,2\nMean:,1\n") == "sum,a,b\nd1,1,2\n");
    CHECK(history_in(",date,a\n,d1,1\nnote,d2,2\n", {.series = {"a"}}) == "date,a\nd1,1\nd2,2\n");
    CHECK(history_in(";a\nf00d;1,5\n") == ",a\nf00d,1.5\n");
    CHECK(history_in("date,note,a\n0105,fine,1\n", {.series = {"A"}}) == "date,a\n0105,1\n");
}

TEST_CASE("a faulty history names the line and the cause") {
    const auto problem_with = [](const char* text) { return support::error_of([&] { history_in(text); }); };
    CHECK_CONTAINS(problem_with("date,a,b\nd1,1,oops\n"),
                   "h.csv:2: cell C2: expected a number for \"b\", found \"oops\"");
    CHECK_CONTAINS(problem_with("date,a\nd1,inf\n"), "found \"inf\"");
    CHECK_CONTAINS(problem_with("date,a,b\nd1,1,2\nd2,1"), "h.csv:3: the row has 2 cells");
    CHECK_CONTAINS(problem_with("date,a\nd1,1,2\n"), "cell C2: \"2\" is in a column with no heading");
    CHECK_CONTAINS(problem_with("date,a,a\nd1,1,2\n"), "two series are called \"a\"");
    CHECK_CONTAINS(problem_with("2024-01-01,1\n2024-01-02,2\n"), "no header");
    CHECK_CONTAINS(problem_with(""), "no header");
}
