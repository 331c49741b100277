"""The files of -o, as independent readers see them: openpyxl, an XML parser and Chromium."""
import base64
import unittest
from xml.etree import ElementTree

import numpy as np
import openpyxl

from browser import CHROMIUM, Browser
from harness import CliTest, unsanitized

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

    def write_comparison(self, actual, output):
        """Compares tensors t0, t1 and so on, which are filled with the values in `actual`, against ones."""
        for folder, values in (("actual", actual), ("expected", [1] * len(actual))):
            (self.folder / folder).mkdir()
            for i, each in enumerate(values):
                np.save(self.folder / folder / f"t{i}.npy", np.full((4, 8), each, "f4"))
        self.assay("compare", "actual", "expected", "-o", output, status=1)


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


@unsanitized
@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class InBrowser(FormatTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, name="r.html", theme="light"):
        self.browser.open(self.folder / name, theme)
        return self.browser

    def tearDown(self):
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown", "Log.entryAdded"), [])

    def test_a_png_chart_shows_the_step(self):
        self.write_history(["bert"], {0}, "r.png")
        encoded = base64.b64encode((self.folder / "r.png").read_bytes()).decode()
        self.write("r.html", f'<!DOCTYPE html><img src="data:image/png;base64,{encoded}">')
        before, after = self.open().evaluate("""{
            const image = document.images[0], width = image.naturalWidth, height = image.naturalHeight;
            const canvas = new OffscreenCanvas(width, height).getContext("2d", {willReadFrequently: true});
            canvas.drawImage(image, 0, 0);
            const blue = 0xFFB27200;
            [0.25, 0.75].map(x => new Uint32Array(canvas.getImageData(x * width, 0, 1, height).data.buffer))
                        .map(column => column.lastIndexOf(blue) / height)}""")
        self.assertTrue(0.7 < before < 0.9, before)
        self.assertTrue(0.05 < after < 0.3, after)

    def test_names_stay_text_and_nothing_else_is_loaded(self):
        self.write_history(ODD_NAMES, {1}, "r.html")
        page = self.open()
        self.assertEqual(page.texts("h1"), ["fail trend: 1 failed, 2 passed"])
        self.assertEqual(page.texts(".row .name"), ODD_NAMES)
        page.evaluate("document.querySelectorAll('.row').forEach(row => row.click())")
        self.assertEqual(page.texts(".detail figcaption"), ODD_NAMES)
        self.assertEqual(page.texts("b"), [])
        self.assertEqual([each["request"]["url"] for each in page.seen("Network.requestWillBeSent")],
                         [(self.folder / "r.html").as_uri()])

    def test_the_keyboard_sorts_filters_searches_and_opens_twenty_thousand_rows(self):
        self.write_history([f"op{i}" for i in range(20_000)], {7, 15_000}, "r.html")
        page = self.open()
        self.assertEqual(page.texts("#status"), ["1 to 100 of 20,000"])
        page.press("/")
        page.tab_to("level")
        page.press("Enter")
        self.assertEqual(page.texts(".row .name")[:3], ["op15000", "op19999", "op19998"])
        page.press("/")
        page.tab_to("pass 19,998")
        page.press(" ")
        self.assertEqual(page.texts(".row .name"), ["op15000", "op7"])
        page.press(" ", "/", *"op1234")
        self.assertEqual(page.texts(".row .name"), [f"op1234{i}" for i in range(9, -1, -1)] + ["op1234"])
        page.press(*" level=1235")
        self.assertEqual(page.texts(".row .name"), ["op1234"])
        page.tab_to("message")
        page.press("Tab", "Enter")
        self.assertEqual(page.texts(".detail code"), ["op1234"])

    def test_a_comparison_shows_its_first_divergence_and_a_click_on_the_plot_opens_that_row(self):
        self.write_comparison([1, 1, 2, np.nan, 3], "r.html")
        page = self.open()
        self.assertEqual(page.texts("#highlight h2"), ["First divergence: t2"])
        self.assertEqual(len(page.texts("#highlight svg")), 2)
        x, y = page.evaluate("""{
            const plot = document.querySelector("figure[data-rows] svg");
            plot.scrollIntoView();
            const box = plot.getBoundingClientRect();
            [box.left + 0.9 * box.width, box.top + 100]}""")
        for kind in ("mousePressed", "mouseReleased"):
            page.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.assertEqual(page.texts(".detail code"), ["t4"])

    def test_the_search_knows_the_name_and_verdict_columns(self):
        self.write_history(["op1", "op10", "op11"], {1}, "r.html")
        for words, names in (("name=op1", ["op1"]), ("verdict=pass", ["op1", "op11"]), ("fail", ["op10"])):
            page = self.open()
            page.press("/", *words)
            self.assertEqual(page.texts(".row .name"), names)

    def test_arrow_keys_cross_pages(self):
        self.write_history([f"op{i}" for i in range(150)], {0}, "r.html")
        page = self.open()
        page.press("/")
        page.tab_to("message")
        page.press("Tab", "PageDown", "ArrowDown")
        self.assertEqual(page.texts(":focus .name"), ["op101"])
        page.press("ArrowUp", "ArrowUp")
        self.assertEqual(page.texts(":focus .name"), ["op99"])

    def test_the_theme_follows_the_system_until_it_is_switched(self):
        self.write_history(["bert"], {0}, "r.html")
        redness = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
        self.assertGreater(self.open(theme="light").evaluate(redness), 200)
        page = self.open(theme="dark")
        self.assertLess(page.evaluate(redness), 50)
        page.tab_to("Light or dark")
        page.press("Enter")
        self.assertGreater(page.evaluate(redness), 200)
