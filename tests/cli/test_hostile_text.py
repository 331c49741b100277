"""Users' text stays text, and numbers stay numbers, from every job to every format, as independent readers see it.

HTML's turn is in test_page.py, which has a browser.
"""
import csv
import io
import json
import os
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser
from xml.etree import ElementTree

import openpyxl

from harness import LACKS, CliTest
from jobs import JOBS, endings_of, output_flags, with_flags

HARMLESS_AS_TEXT = ["=cmd()", "+1+2", "-1+2", "@x", "]]>", "a|b", "</script><b>", "<r><t>a</t></r>", "a\"b,'c;",
                    "&amp;", "[a](b)`c`*d*", "www.example.org", "_x000D_", "é中"]
# Each with its spelling where people read it.
CONTROLS = {"a\x1b[31mb": r"a\x1B[31mb", "a\x9bb": r"a\xC2\x9Bb", "a\u202eb": r"a\xE2\x80\xAEb", "a\x7fb": r"a\x7Fb"}
FORGED_LINE = "a\nPASS forged"
BROKEN = os.fsdecode(b"a\xff\xc3b")
NAMES = [*HARMLESS_AS_TEXT, *CONTROLS, BROKEN, FORGED_LINE]
SHOWN = [*HARMLESS_AS_TEXT, *CONTROLS.values()]

UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
MARKDOWN_ELEMENTS = {"h3", "p", "strong", "blockquote", "ul", "li", "pre", "code", "br", "details", "summary", "table",
                     "thead", "tbody", "tr", "th", "td"}
CMARK = shutil.which("cmark-gfm") or ""


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.elements.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


class TextTest(CliTest):
    def each_job(self, *endings, flags=()):
        """Yields each job's name and run, after it has written r.ENDING."""
        for job, prepare in JOBS.items():
            outputs = [f"r.{ending}" for ending in endings if ending in endings_of(job)]
            if endings and not outputs:
                continue
            names = NAMES + ["a\0b"] if job == "convert" else NAMES
            tags = [f"--tag=t{name}={name}" for name in NAMES] if "--all" not in flags else []
            done = self.assay(*with_flags(prepare(self, names), *tags, *flags, *output_flags(outputs)), status=None)
            self.assertIn(done.returncode, (0, 1), done.stderr + done.stdout)
            yield job, done

    def text_of(self, name):
        return self.printable((self.folder / name).read_bytes().decode())

    def printable(self, text):
        self.assertNotRegex(text, UNPRINTABLE)
        return text

    def assert_all_among(self, wanted, texts):
        self.assertEqual([each for each in wanted if not any(each in text for text in texts)], [])


class Files(TextTest):
    @unittest.skipIf("xlsx" in LACKS, "this build writes no workbooks")
    def test_in_csv_xlsx_junit_and_json(self):
        for job, _ in self.each_job("csv", "xlsx", "xml", "json"):
            with self.subTest(job):
                report = json.loads(self.text_of("r.json"))
                # JSON can hold controls; the heading of a history, which names record's rows, cannot.
                exact = SHOWN if job == "record" else [*HARMLESS_AS_TEXT, *CONTROLS]
                self.assert_all_among(exact, [row["name"] for row in report["rows"]])
                numbers = [cell for row in report["rows"] for cell in row.values() if cell == -2.5]
                self.check_csv(len(report["rows"]), len(numbers))
                self.check_workbook(len(numbers))
                self.check_junit(len(report["rows"]))

    def check_csv(self, rows, negative_numbers):
        heading, *table = csv.reader(io.StringIO(self.text_of("r.csv"), newline=""))
        self.assertEqual([len(row) for row in table], [len(heading)] * rows)
        self.assert_all_among(SHOWN, [row[heading.index("name")] for row in table])
        self.assertIn(r"a\xFF\xC3b", table[0])
        cells = heading + [cell for row in table for cell in row]
        self.assertEqual(cells.count("-2.5"), negative_numbers)
        for cell in cells:
            if cell.lstrip().startswith(("=", "+", "-", "@")):
                float(cell)

    def check_workbook(self, negative_numbers):
        book = openpyxl.load_workbook(self.folder / "r.xlsx")
        self.assertLessEqual({cell.data_type for sheet in book for row in sheet for cell in row}, set("snb"))
        heading, *table = book["Report"].values
        names = [re.sub("_x([0-9A-F]{4})_", lambda found: chr(int(found[1], 16)), row[heading.index("name")])
                 for row in table]
        self.assert_all_among(SHOWN, names)
        self.assertEqual(sum(row.count(-2.5) for row in table), negative_numbers)

    def check_junit(self, rows):
        cases = ElementTree.fromstring(self.text_of("r.xml")).findall("testsuite/testcase")
        self.assertEqual(len(cases), rows)
        self.assert_all_among(SHOWN, [case.get("name") for case in cases])
        subprocess.run(["xmllint", "--noout", self.folder / "r.xml"], check=True)

    @unittest.skipUnless(CMARK, "cmark-gfm is not installed")
    def test_in_markdown(self):
        extensions = ["-e", "table", "-e", "autolink", "-e", "strikethrough"]
        for job, _ in self.each_job("md", flags=["--all"]):
            with self.subTest(job):
                page = Page(subprocess.check_output([CMARK, "--unsafe", *extensions], input=self.text_of("r.md"),
                                                    encoding="utf-8"))
                self.assertLessEqual(set(page.elements), MARKDOWN_ELEMENTS)
                self.assertEqual(page.elements.count("table"), 1)
                self.assert_all_among(SHOWN, [text.replace("\u200b", "") for text in page.texts])

    def test_in_svg(self):
        for job, _ in self.each_job("svg"):
            with self.subTest(job):
                chart = ElementTree.fromstring(self.text_of("r.svg"))
                self.assertEqual({each.tag.split("}")[1] for each in chart.iter()}, {"svg", "path", "text"})
                self.assert_all_among(SHOWN, list(chart.itertext()))


class Terminal(TextTest):
    def assert_harmless(self, done):
        self.assertNotRegex(self.printable(done.stdout + done.stderr), "(?m)^PASS forged")

    def test_in_the_pretty_report_and_its_warnings(self):
        for flags in ([], ["--all"]):
            for job, done in self.each_job(flags=flags):
                with self.subTest(job, flags=flags):
                    self.assert_harmless(done)
                    self.assert_all_among(SHOWN if flags else [], [done.stdout])

    @unittest.skipIf("xlsx" in LACKS, "this build writes no workbooks")
    def test_in_the_layouts_of_replaced_programs(self):
        for job in ("compare", "collect", "check", "report"):
            with self.subTest(job):
                self.assert_harmless(self.assay(*JOBS[job](self, NAMES), "--compat", status=None))
        self.assertNotRegex(self.text_of("metrics.csv"), '(?m)(^|,)"?[=+@-]')
        book, = (self.folder / "output").iterdir()
        self.assertLessEqual({cell.data_type for row in openpyxl.load_workbook(book).active for cell in row}, set("sn"))

    def test_in_a_source_listing(self):
        JOBS["trace"](self, NAMES)
        for flags in (["--all", "-o", "r.html", "-o", "r.info"], ["--compat"]):
            self.assert_harmless(self.assay("trace", "model.mlir", "--scope", "net.py", *flags, status=1))
        self.assert_all_among(SHOWN, Page(self.text_of("r.html")).texts)

    def test_in_errors(self):
        name = "".join([*CONTROLS, BROKEN, FORGED_LINE])
        for command in ([name], ["trend", name], ["trend", "h.csv", "--" + name], ["report", name, "-o", name],
                        ["compare", name, name], ["check", name, "--baseline", name], ["record", "h.csv", name]):
            with self.subTest(command[0]):
                done = self.assay(*command, status=2)
                self.assert_harmless(done)
                self.assertIn(r"a\x1B[31mb", done.stderr)


@unittest.skipUnless(os.path.exists("/usr/share/i18n/locales/tr_TR"), "there are no locales to build")
class Locales(CliTest):
    def test_a_decimal_comma_and_a_dotless_i_change_nothing(self):
        subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", self.folder / "tr_TR"], check=True)
        turkish = {**os.environ, "LOCPATH": str(self.folder), "LC_ALL": "tr_TR"}
        self.assertEqual(subprocess.check_output(["locale", "decimal_point"], env=turkish), b",\n")
        for job, prepare in JOBS.items():
            files = [f"r.{ending}" for ending in endings_of(job) if ending != "png"]
            results = []
            for environment in ({**os.environ, "LC_ALL": "C"}, turkish):
                command = with_flags(prepare(self, ["TIME é", "b"]), *output_flags(files))
                results.append([self.assay(*command, env=environment, status=None).stdout,
                                *((self.folder / name).read_bytes() for name in files)])
            self.assertEqual(*results, job)
