#include <assay/io/detail/table/xlsx_reader.hpp>

#include "support/support.hpp"
#include "support/zip_fixture.hpp"

namespace {

struct workbook_xml {
    std::string rows{};
    std::string strings{};
    std::string styles{};
    std::string properties{};
};

/// "A1=x B1=y ": the cells of the first visible sheet.
std::string xlsx_cells(const workbook_xml& xml) {
    std::map<std::string, std::string> members{
        {"xl/workbook.xml",
         "<workbook>" + xml.properties +
             R"(<sheets><sheet name="Old" state="hidden" r:id="a"/><sheet name="Times" r:id="b"/></sheets></workbook>)"},
        {"xl/_rels/workbook.xml.rels", R"(<Relationships><Relationship Id="a" Target="/xl/absent.xml"/>)"
                                       R"(<Relationship Id="b" Target="../xl/sheets/7.xml"/></Relationships>)"},
        {"xl/sheets/7.xml", "<x:worksheet><x:sheetData>" + xml.rows + "</x:sheetData></x:worksheet>"}};
    if (!xml.strings.empty()) members["xl/sharedStrings.xml"] = "<sst>" + xml.strings + "</sst>";
    if (!xml.styles.empty()) members["xl/styles.xml"] = "<styleSheet>" + xml.styles + "</styleSheet>";
    const support::scratch_folder folder;
    const assay::detail::xlsx_reader book(support::write_zip(folder / "b.xlsx", members));
    std::string listed;
    book.for_each_row(book.find_sheet(""), [&](std::size_t number, auto cells) {
        for (const auto& cell : cells)
            listed.append(assay::detail::cell_name(cell.column, number)).append("=").append(cell.text) += ' ';
    });
    return listed;
}

}  // namespace

TEST_CASE("a workbook's text is joined from its runs, and empty shared strings keep their place") {
    CHECK(xlsx_cells({R"(<row><c t="inlineStr"><is><r><t>a</t></r><r><t> </t></r><r><t>_x0042_&amp;</t></r>)"
                      R"(<rPh><t>hint</t></rPh></is></c></row>)"}) == "A1=a B& ");
    CHECK(xlsx_cells({R"(<row><c t="s"><v>2</v></c><c t="s"><v>1</v></c></row>)",
                      "<si><t>foo</t></si><si/><si><t>bar</t></si>"}) == "A1=bar ");
}

TEST_CASE("a workbook's cells are placed by reference, or after the one before") {
    CHECK(xlsx_cells({R"(<row r="3"><c r="Z3"><v>1</v></c><c><v>2</v></c><c s="1"/><x:c><x:v>3</x:v></x:c></row>)"
                      R"(<row/><row><c><v>4</v></c></row>)"}) == "Z3=1 AA3=2 AC3=3 A5=4 ");
    CHECK(xlsx_cells({R"(<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>)"}) == "XFD1048576=1 ");
}

TEST_CASE("no kind of cell passes for a number that it is not") {
    CHECK(xlsx_cells(
              {R"(<row><c t="b"><v>1</v></c><c t="e"><v>#DIV/0!</v></c><c t="str"><f>x</f><v>ab</v></c>)"
               R"(<c><f>1+1</f><v>2</v></c><c><f>1+2</f><v/></c><c t="d"><v>2021-01-01T00:00:00</v></c></row>)"}) ==
          "A1=TRUE B1=#DIV/0! C1=ab D1=2 E1==1+2 F1=2021-01-01 ");
}

TEST_CASE("a number is a date by its style, in either epoch") {
    workbook_xml xml{R"(<row><c s="0"><v>42735</v></c><c s="1"><v>42735</v></c><c s="2"><v>42735</v></c>)"
                     R"(<c s="3"><v>42735</v></c></row>)"};
    xml.styles = R"(<numFmts><numFmt numFmtId="164" formatCode="YYYY\-MM\-DD"/>)"
                 R"(<numFmt numFmtId="165" formatCode="[Red]0.0 &quot;ms&quot;\s"/></numFmts>)"
                 R"(<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs>)";
    xml.properties = R"(<workbookPr date1904="false"/>)";
    CHECK(xlsx_cells(xml) == "A1=42735 B1=2016-12-31 C1=2016-12-31 D1=42735 ");
    xml.properties = R"(<workbookPr date1904="true"/>)";
    CHECK(xlsx_cells(xml) == "A1=42735 B1=2021-01-01 C1=2021-01-01 D1=42735 ");
}

TEST_CASE("a damaged workbook is refused with the place") {
    const auto problem_with = [](const char* rows) { return support::error_of([&] { xlsx_cells({rows}); }); };
    CHECK_CONTAINS(problem_with(R"(<row><c/><c t="s"><v>0</v></c></row>)"),
                   "sheet \"Times\", cell B1: there is no shared string");
    CHECK_CONTAINS(problem_with(R"(<row><c r="B1"/><c r="A1"/></row>)"), "a cell is marked \"A1\"");
    CHECK_CONTAINS(problem_with(R"(<row r="2"/><row r="1"/>)"), "out of order");
    CHECK_CONTAINS(problem_with(R"(<row><c r="XFD1"/><c/></row>)"), "a sheet ends at column XFD");
    CHECK_CONTAINS(problem_with(R"(<row r="1048577"/>)"), "a sheet ends at row 1,048,576");
    CHECK_CONTAINS(problem_with("<row>"), "cannot read the member \"xl/sheets/7.xml\" at byte");
}
