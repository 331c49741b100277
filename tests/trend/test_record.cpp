#include <assay/trend/record.hpp>

#include "support/support.hpp"

namespace {

std::string after_recording(std::string_view text, const std::vector<assay::measurement>& tonight,
                            const assay::record_options& options = {}, std::string_view label = "d9") {
    const support::scratch_folder folder;
    assay::record_measurements(folder.write("h.csv", text), label, tonight, assay::report{}, options);
    return support::content_of(folder / "h.csv");
}

/// What is added to a history that needs no new column.
std::string row_added_to(const std::string& text, double number = 2.5, std::string_view label = "d9") {
    const std::string longer = after_recording(text, {{"a", number}}, {}, label);
    return longer.starts_with(text) ? longer.substr(text.size()) : "changed: " + longer;
}

std::string date_after(const std::vector<std::string>& dates, std::string_view label = "2025-03-07") {
    std::string text = "date;a\n";
    for (const std::string& date : dates) text += date + ";1\n";
    const std::string added = row_added_to(text, 1, label);
    return added.substr(0, added.find(';'));
}

/// The message. The file must be as it was.
std::string refusal_of(const std::string& text, const std::vector<assay::measurement>& tonight) {
    const support::scratch_folder folder;
    std::string problem = support::error_of(
        [&] { assay::record_measurements(folder.write("h.csv", text), "d9", tonight, assay::report{}); });
    CHECK(support::content_of(folder / "h.csv") == text);
    return problem;
}

struct failing_writer {
    void begin(const assay::report_header&) {}
    void write(const assay::row&) {}
    static void end(const assay::summary&) { throw assay::error({"r.png"}, "nothing to draw"); }
};

/// Stands for a program that appends while the report is being written.
struct meddling_writer {
    std::filesystem::path history;

    void begin(const assay::report_header&) {}
    void write(const assay::row&) {}
    void end(const assay::summary&) const { std::ofstream(history, std::ios::app) << "d2,2\n"; }
};

}  // namespace

TEST_CASE("recording maps by name, adds columns, and leaves the rest as it was written") {
    CHECK(after_recording("", {{"b", 1}, {"a", 2}}) == "date,b,a\nd9,1,2\n");
    CHECK(after_recording("\xEF\xBB\xBF\r\n", {{"a", 2}}) ==
          "\xEF\xBB\xBF"
          "date,a\r\nd9,2\r\n");
    CHECK(after_recording("commit\n", {{"a", 2}}) == "commit,a\nd9,2\n");
    CHECK(after_recording("date,m,N\nd1,1.50,2", {{"n", 5}, {"k", 4}, {"m", 3}}) ==
          "date,m,N,k\nd1,1.50,2,\nd9,3,5,4\n");
    CHECK(after_recording("date,N\nd1,1\n", {{"n", 2}, {"N", 3}}) == "date,N,n\nd1,1,\nd9,3,2\n");
    CHECK(after_recording("date,g_1_28\nd1,1\n", {{"g_12_8", 2}}) == "date,g_1_28,g_12_8\nd1,1,\nd9,,2\n");
    CHECK(after_recording("\xEF\xBB\xBFTimes\r\ndate;a;note\r\nd1;1,5;\"x\ny\"\r\n\r\n", {{"b", 2.5}}) ==
          "\xEF\xBB\xBFTimes\r\ndate;a;note;b\r\nd1;1,5;\"x\ny\";\r\nd9;;;2,5\r\n\r\n");
    CHECK(after_recording("date,a\nd1,1\n,\nTotal,1\n", {{"a", 2}}) == "date,a\nd1,1\nd9,2\n,\nTotal,1\n");
}

TEST_CASE("a new row has the line end, delimiter, decimal mark and quotes of the rows before it") {
    CHECK(row_added_to("date,a\rd1,1\r") == "d9,2.5\r");
    CHECK(row_added_to("date,a\r\nd1,1") == "\r\nd9,2.5\r\n");
    CHECK(row_added_to("date,b,a\nd1,1\n") == "d9,,2.5\n");
    CHECK(row_added_to("date;a\nd1;1\n") == "d9;2,5\n");
    CHECK(row_added_to("date;a\nd1;1.5\n") == "d9;2.5\n");
    CHECK(row_added_to("date\ta\nd1\t1,5\n", 1.234) == "d9\t1,2340\n");
    CHECK(row_added_to("date;a\nd1;1,5\nd2;1.5\n", 1.234) == "d9;1.2340\n");
    CHECK(row_added_to("date,a\nd1,\"1,5\"\n") == "d9,\"2,5\"\n");
    CHECK(row_added_to("sep=|\ndate|a\nd1|1\n", 1, "x|y") == "\"x|y\"|1\n");
    CHECK(row_added_to("\"date\",\"a\"\n\"d1\",1\n") == "\"d9\",2.5\n");
    CHECK(row_added_to("\"date\",\"a\"\n\"d1\",\"1\"\n") == "\"d9\",\"2.5\"\n");
}

TEST_CASE("a new date is spelled as the others, unless they leave day and month in doubt") {
    CHECK(date_after({"2024-01-13"}, "7 Mar 2025") == "2025-03-07");
    CHECK(date_after({"2024-01-13"}, "2025-03-07T09:00:00Z") == "2025-03-07T09:00:00Z");
    CHECK(date_after({"2024/1/13"}) == "2025/3/7");
    CHECK(date_after({"01.01.2024"}) == "07.03.2025");
    CHECK(date_after({"13/01/2024", "02/02/2024"}) == "07/03/2025");
    CHECK(date_after({"1/13/24", "12/12/24"}) == "3/7/25");
    CHECK(date_after({"01/13/2024 10:00"}, "2025-03-07 09:30") == "03/07/2025 09:30:00");
    CHECK(date_after({"13/01/2024"}, "03/25/2025") == "25/03/2025");
    CHECK(date_after({"05-Jan-24"}) == "07-Mar-25");
    CHECK(date_after({"April 5 2024", "May 5 2024"}) == "March 7 2025");
    CHECK(date_after({"Mon, 15 Jan 2024"}) == "\"Fri, 7 Mar 2025\"");
    CHECK(date_after({"13/01/2024", "02/03/2024", "4f2a9c1"}, "03/25/2025") == "2025-03-25");
    CHECK(date_after({"01/01/2024"}) == "2025-03-07");
    CHECK(date_after({"01/02/2024", "02/03/2024"}) == "2025-03-07");
    CHECK(date_after({"01/02/2024"}, "13/02/2024") == "13/02/2024");
    CHECK(date_after({"4f2a9c1"}) == "2025-03-07");
}

TEST_CASE("a name that needs escaping finds its column again") {
    const std::vector<assay::measurement> tonight{{"=cmd(),\"\x1B", 1}};
    CHECK(after_recording(after_recording("", tonight), tonight) == "date,\"'=cmd(),\"\"\\x1B\"\nd9,1\nd9,1\n");
}

TEST_CASE("what cannot be recorded faithfully is refused, and the file is untouched") {
    CHECK_CONTAINS(refusal_of("date,caf\xE9\nd1,1\n", {{"\xCE\xB1", 1}}), "save it as UTF-8");
    CHECK_CONTAINS(refusal_of(std::string("\xFF\xFE"
                                          "d\0,\0a",
                                          7),
                              {{"a", 1}}),
                   "cut short");
    CHECK_CONTAINS(refusal_of(std::string("date,a\nd1,1\n\0\0\0", 15), {{"a", 1}}), "zero bytes");
    CHECK_CONTAINS(refusal_of("date,a,b\nd1,1,2\nd2,1", {{"a", 1}}), "cut short");
    CHECK_CONTAINS(refusal_of("Dear all, hello\nit ran, slowly\n", {{"a", 1}}), "no history");
    CHECK_CONTAINS(refusal_of("date,a\n", {{"a", 1}, {"a ", 2}}), "two series would be called \"a\"");
    CHECK_CONTAINS(refusal_of("date,a\n", {{"date", 20250307}}), "the column of labels");
}

TEST_CASE("a report that cannot be written records nothing, so a retry adds one row") {
    const support::scratch_folder folder;
    const std::vector<assay::measurement> tonight{{"a", 1}};
    const auto attempt = [&] { assay::record_measurements(folder / "h.csv", "d9", tonight, failing_writer{}); };
    CHECK(support::error_of(attempt) == "r.png: nothing to draw; nothing was recorded");
    CHECK(std::filesystem::is_empty(folder.path()));
    folder.write("h.csv", "date,a\n");
    CHECK_THROWS_AS(attempt(), assay::error);
    CHECK(support::content_of(folder / "h.csv") == "date,a\n");
}

TEST_CASE("a row that another program adds meanwhile is not lost") {
    const support::scratch_folder folder;
    const std::filesystem::path history = folder.write("h.csv", "date,a\nd1,1\n");
    const std::vector<assay::measurement> tonight{{"a", 9}};
    CHECK_CONTAINS(
        support::error_of([&] { assay::record_measurements(history, "d9", tonight, meddling_writer{history}); }),
        "another program changed the file meanwhile; nothing was recorded");
    CHECK(support::content_of(history) == "date,a\nd1,1\nd2,2\n");
}

TEST_CASE("repeats give their best or their mean, and failed ones count for nothing") {
    const std::vector<assay::measurement> tonight{
        {"a", 2}, {"a", 1}, {"a", 6}, {"a", 0.1, "", assay::verdict::fail}, {"b", assay::detail::quiet_nan}};
    const assay::record_options mean{.keep = assay::repeat_reduction::mean};
    CHECK(after_recording("", tonight) == "date,a\nd9,1\n");
    CHECK(after_recording("", tonight, {.higher_is_better = {"a"}}) == "date,a\nd9,6\n");
    CHECK(after_recording("", tonight, mean) == "date,a\nd9,3\n");
    CHECK(after_recording("", {{"a", 1e308}, {"a", 1e308}}, mean) == "date,a\nd9,1e+308\n");
    CHECK_CONTAINS(support::error_of([&] { after_recording("", {tonight.back()}); }), "nothing to record");
}

TEST_CASE("higher is better for just the series named, even if its name has a comma") {
    const std::vector<assay::measurement> tonight{{"f<1,2>", 1}, {"f<1,2>", 2}, {"g_1_28", 1},
                                                  {"g_1_28", 2}, {"g_12_8", 1}, {"g_12_8", 2}};
    CHECK_CONTAINS(after_recording("", tonight, {.higher_is_better = {"f<1", "2>", "g_12_8"}}), "d9,2,1,2\n");
}
