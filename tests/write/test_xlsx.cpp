#include <assay/io/detail/files/zip.hpp>
#include <assay/write/detail/xlsx/workbook.hpp>
#include <assay/write/xlsx.hpp>

#include "support/file_size_limit.hpp"
#include "support/sample_report.hpp"
#include "support/support.hpp"
#include "written.hpp"

namespace {

std::string workbook_part(const std::filesystem::path& path, const std::string& name) {
    const assay::detail::zip_archive archive(path);
    const auto* member = archive.find("xl/" + name);
    REQUIRE(member != nullptr);
    return archive.read(*member, 1'000'000);
}

}  // namespace

TEST_CASE("rows past a sheet's limit go on to further sheets, each with its heading and filter") {
    const support::scratch_folder folder;
    assay::write_report(support::numbered_rows(5, 5),
                        assay::xlsx_writer(assay::output::atomic_file(folder / "r.xlsx"), {.max_rows_per_sheet = 2}));
    const std::string book = workbook_part(folder / "r.xlsx", "workbook.xml");
    CHECK(support::occurrences(book, "<sheet name=") == 4);
    CHECK_CONTAINS(book, "<sheet name=\"Report 3\"");
    const std::string second = workbook_part(folder / "r.xlsx", "worksheets/sheet2.xml");
    for (const char* part : {">verdict<", ">row2<", ">row3<", "state=\"frozen\"", "<autoFilter ref=\"A1:C3\""})
        CHECK_CONTAINS(second, part);
    CHECK_CONTAINS(workbook_part(folder / "r.xlsx", "worksheets/sheet3.xml"), ">row4<");
}

TEST_CASE("a number that a spreadsheet would change or refuse is written as text") {
    using namespace assay::detail;
    CHECK(xlsx_cell_number(1e300) == 1e300);
    CHECK(xlsx_cell_number(123'456'789'012'345) == 123'456'789'012'345.0);
    for (const assay::value& cell :
         std::vector<assay::value>{quiet_nan, -infinity, 1.7976931348623157e308, 9'007'199'254'740'993}) {
        CHECK_FALSE(xlsx_cell_number(cell));
    }
}

TEST_CASE("a cell's text is cut between characters, and holds nothing that reads as an escape") {
    using assay::detail::xlsx_cell_text;
    CHECK(xlsx_cell_text("a_x000D_b_x1_") == "a_x005F_x000D_b_x1_");
    std::string lengthy = "x";
    while (lengthy.size() < 40'000) lengthy += "é";
    CHECK(xlsx_cell_text(lengthy).size() <= 32'767);
    CHECK(xlsx_cell_text(lengthy).ends_with("é..."));
}

TEST_CASE("equal reports give equal workbooks") {
    const assay::report source = support::sample_report();
    CHECK(support::written<assay::xlsx_writer>(source) == support::written<assay::xlsx_writer>(source));
}

TEST_CASE("an empty row keeps its place") {
    const support::scratch_folder folder;
    assay::detail::workbook book(assay::output::atomic_file(folder / "r.xlsx"));
    book.add_sheet("Sheet", {"x"});
    book.add_row({});
    book.add_row({7});
    book.add_row({""});
    book.close();
    CHECK_CONTAINS(workbook_part(folder / "r.xlsx", "worksheets/sheet1.xml"), "<c r=\"A3\"><v>7</v>");
}

TEST_CASE("a sheet's name is checked") {
    std::ostringstream bytes;
    assay::detail::workbook book(bytes);
    CHECK_CONTAINS(support::error_of([&] { book.add_sheet("a/b", {"x"}); }), "a sheet cannot be called \"a/b\"");
}

TEST_CASE("when temporary space runs out, at any stage, the old workbook stays") {
    const support::scratch_folder folder;
    const assay::report source = support::numbered_rows(500, 500);
    const auto path = folder / "r.xlsx";
    const auto write = [&] { assay::write_report(source, assay::xlsx_writer(assay::output::atomic_file(path))); };
    write();
    const std::size_t sheet_size = workbook_part(path, "worksheets/sheet1.xml").size();
    folder.write("r.xlsx", "old");
    for (const std::size_t room : {sheet_size / 2, sheet_size - 10}) {
        const std::string problem = support::error_with_file_size_limit(room, write);
        CHECK_CONTAINS(problem, "cannot write the workbook's temporary files");
        CHECK(support::content_of(path) == "old");
    }
}
