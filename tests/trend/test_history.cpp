#include <assay/trend/record.hpp>

#include "support/support.hpp"

namespace {

/// The history in `text`, written out again.
std::string history_in(std::string_view text, const assay::history_options& options = {}) {
    std::ostringstream out;
    assay::write_csv_history(assay::read_csv_history(assay::text_reader::from_bytes(text, "h.csv"), options), out);
    return out.str();
}

std::string after_recording(std::string_view text, const std::vector<assay::measurement>& tonight,
                            const assay::record_options& options = {}) {
    const support::scratch_folder folder;
    assay::record_measurements(folder.write("h.csv", text), "d9", tonight, assay::report{}, options);
    return support::content_of(folder / "h.csv");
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

TEST_CASE("recording maps by name, adds columns, and leaves the rest as it was written") {
    CHECK(after_recording("", {{"b", 1}, {"a", 2}}) == "date,b,a\nd9,1,2\n");
    CHECK(after_recording("commit\n", {{"a", 2}}) == "commit,a\nd9,2\n");
    CHECK(after_recording("date,m,N\nd1,1.50,2", {{"n", 5}, {"k", 4}, {"m", 3}}) ==
          "date,m,N,k\nd1,1.50,2,\nd9,3,5,4\n");
    CHECK(after_recording("date,N\nd1,1\n", {{"n", 2}, {"N", 3}}) == "date,N,n\nd1,1,\nd9,3,2\n");
    CHECK(after_recording("date,g_1_28\nd1,1\n", {{"g_12_8", 2}}) == "date,g_1_28,g_12_8\nd1,1,\nd9,,2\n");
    CHECK(after_recording("\xEF\xBB\xBFTimes\r\ndate;a;note\r\nd1;1,5;\"x\r\ny\"\r\n\r\n", {{"b", 2.5}}) ==
          "\xEF\xBB\xBFTimes\r\ndate;a;note;b\r\nd1;1,5;\"x\r\ny\";\r\nd9;;;2,5\r\n");
}

TEST_CASE("a name that needs escaping finds its column again") {
    const std::vector<assay::measurement> tonight{{"=cmd(),\"\x1B", 1}};
    CHECK(after_recording(after_recording("", tonight), tonight) == "date,\"'=cmd(),\"\"\\x1B\"\nd9,1\nd9,1\n");
}

TEST_CASE("repeats give their best or their mean, and failed ones count for nothing") {
    const std::vector<assay::measurement> tonight{
        {"a", 2}, {"a", 1}, {"a", 6}, {"a", 0.1, "", assay::verdict::fail}, {"b", assay::detail::quiet_nan}};
    CHECK(after_recording("", tonight) == "date,a\nd9,1\n");
    CHECK(after_recording("", tonight, {.higher_is_better = {"a"}}) == "date,a\nd9,6\n");
    CHECK(after_recording("", tonight, {.take = assay::repeat_rule::mean}) == "date,a\nd9,3\n");
    CHECK_CONTAINS(support::error_of([&] { after_recording("", {tonight.back()}); }), "nothing to record");
}
