"""The files of -o, as independent readers see them: openpyxl and an XML parser."""
from xml.etree import ElementTree

import openpyxl

from harness import CliTest

ODD_NAMES = ["=cmd()", "</script><b>", "]]>|é"]


class FormatTest(CliTest):
    def write_history(self, names, slower, *outputs):
        """Series i stays at i + 1 for twelve runs, except that those in `slower` double after six."""
        lines = [",".join(["date", *names])]
        for day in range(1, 13):
            values = [(i + 1) * (2 if day > 6 and i in slower else 1) for i in range(len(names))]
            lines.append(",".join([f"2024-03-{day:02}", *map(str, values)]))
        self.write("history.csv", "\n".join(lines) + "\n")
        self.assay("trend", "history.csv", *(word for name in outputs for word in ("-o", name)), status=1)


class Files(FormatTest):
    def test_a_workbook_holds_nan_and_infinity_as_text(self):
        self.write("times.csv", "name,time,score\na,1,nan\nb,1,-inf\nc,1,0.5\n")
        self.assay("report", "times.csv", "-o", "r.xlsx")
        sheet = openpyxl.load_workbook(self.folder / "r.xlsx").active
        columns = {heading: cells for heading, *cells in zip(*sheet.values)}
        self.assertEqual(columns["score"], ["nan", "-inf", 0.5])

    def test_a_workbook_has_typed_cells_a_frozen_filtered_heading_and_coloured_failures(self):
        self.write_history(ODD_NAMES, {1}, "r.xlsx")
        book = openpyxl.load_workbook(self.folder / "r.xlsx")
        sheet = book["Report"]
        heading, *rows = sheet.values
        self.assertEqual([row[0] for row in rows], ODD_NAMES)
        self.assertEqual(sheet["A2"].data_type, "s")
        self.assertEqual([row[heading.index("level")] for row in rows], [1, 4, 3])
        self.assertEqual((sheet.freeze_panes, sheet.auto_filter.ref), ("A2", sheet.dimensions))
        self.assertEqual([cell.fill.fill_type for cell in sheet["A"][1:]], [None, "solid", None])
        self.assertEqual(dict(book["Summary"].values)["failed"], 1)

    def test_an_svg_chart_is_well_formed_and_names_its_series_and_change_point(self):
        self.write_history(ODD_NAMES, {1}, "r.svg")
        texts = {each.text for each in ElementTree.parse(self.folder / "r.svg").iterfind("{*}text")}
        self.assertLessEqual({*ODD_NAMES, "from 2024-03-07", "date"}, texts)
