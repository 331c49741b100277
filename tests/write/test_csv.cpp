#include <assay/write/csv.hpp>
#include <assay/write/detail/text/csv_line.hpp>

#include "written.hpp"

#include <support/sample_report.hpp>
#include <support/support.hpp>

namespace {

void append_csv_report(const std::filesystem::path& path, std::vector<assay::column> columns) {
    assay::write_report(support::report_of({{"new", assay::verdict::pass, "", {1, 2}}}, std::move(columns)),
                        assay::csv_writer(assay::output::live_file(path, {.append = true})));
}

}  // namespace

TEST_CASE("CSV has tags first, exact numbers, empty unknowns and RFC 4180 quotes") {
    CHECK(support::written<assay::csv_writer>(support::sample_report()) ==
          "gpu,name,verdict,message,rank,time,shape,note\r\n"
          "a100,first,pass,,0,22.408,\"[2, 3]\",plain\r\n"
          "a100,second,fail,\"too \"\"far\"\", by <1>\",1,0.30000000000000004,[],\"a,b\"\r\n"
          "a100,third,skip,text array,1,inf,,nan\r\n"
          "a100,fourth,error,x.npy: cut short,,,,\r\n");
}

TEST_CASE("a CSV tag never takes a column's name") {
    assay::report source = support::report_of({}, {{"m"}});
    source.header.tags = {{"m", "1"}, {"name", "2"}};
    CHECK(support::written<assay::csv_writer>(source) == "tag.m,tag.name,name,verdict,message,m\r\n");
}

TEST_CASE("appended CSV has one header, and starts on a line of its own") {
    const std::string header = "name,verdict,message,m,n\r\n";
    const std::vector<std::pair<std::string, std::string>> earlier_and_kept{
        {"", header},
        {header + "old,pass,,3,4\r\n", header + "old,pass,,3,4\r\n"},
        {header + "old,pa", header + "old,pa\r\n"},
        {"name,verdict,message,m,n", header},
        {"\xEF\xBB\xBFname,verdict,message,m,n\n", "\xEF\xBB\xBFname,verdict,message,m,n\n"}};
    const support::scratch_folder folder;
    for (const auto& [earlier, kept] : earlier_and_kept) {
        append_csv_report(folder.write("out.csv", earlier), {{"m"}, {"n"}});
        CHECK(support::content_of(folder / "out.csv") == kept + "new,pass,,1,2\r\n");
    }
}

TEST_CASE("appending other columns to CSV is refused and changes nothing") {
    const support::scratch_folder folder;
    const std::string earlier = "name,verdict,message,m,n\r\nold,pass,,3,4\r\n";
    const auto path = folder.write("out.csv", earlier);
    CHECK_CONTAINS(support::error_of([&] {
                       append_csv_report(path, {{"m"}, {"k"}, {"n"}});
                   }),
                   "out.csv:1: cannot append rows with other columns: the file has \"n\" where the report has \"k,n\"");
    CHECK_CONTAINS(support::error_of([&] { append_csv_report(path, {{"m"}}); }), "other columns");
    CHECK_CONTAINS(support::error_of([&] { append_csv_report(path, {{"m"}, {"n"}, {"k"}}); }), "other columns");
    CHECK(support::content_of(path) == earlier);
}

TEST_CASE("the quick way into a CSV line writes what the careful encoder does") {
    assay::detail::csv_line line;
    for (int byte = 0; byte < 256; ++byte) {
        const std::string odd(1, static_cast<char>(byte));
        for (const std::string& text : {odd, odd + "x", "x" + odd, " " + odd + "x"}) {
            std::string expected;
            assay::detail::append_csv_cell(expected, text);
            line.start("");
            line.add_text(text);
            REQUIRE(line.finish("") == expected);
        }
    }
}
