"""Files that were edited by hand or in a spreadsheet, and that must not pass for it."""
import datetime
import os
import subprocess

from dumps import PREFIX, STEP, csv_row
from harness import ASSAY, CliTest

DAYS = [datetime.datetime(2024, 1, 20, 3) + datetime.timedelta(days) for days in range(24)]
TIMES = [100] * 16 + [130] * 8


def history(rows):
    return "date,a\n" + "".join(f"{label},{value}\n" for label, value in rows)


class Histories(CliTest):
    ROWS = [(f"{day:%Y-%m-%d}", time) for day, time in zip(DAYS, TIMES)]

    def test_a_footer_of_statistics_is_no_run(self):
        self.write("h.csv", history([*self.ROWS, ("Min", 100), ("Median", 100), ("Std Dev", 14)]))
        [row] = self.report("trend", "h.csv", status=1)["rows"]
        self.assertEqual((row["points"], row["change_points"]), (24, [16]))

    def test_an_unknown_footer_is_named(self):
        self.write("h.csv", history([*self.ROWS, ("", 100)]))
        self.assertIn("the last row has no date", self.assay("trend", "h.csv", status=2).stderr)
        self.write("h.csv", history([*self.ROWS, ("Mittelwert", 110)]))
        self.assertIn('"Mittelwert" is no date', self.assay("trend", "h.csv", status=None).stderr)

    def test_newest_first_is_refused_in_any_spelling(self):
        for spelling in ("%d-%b", "%b %d", "%d.%m.%y", "%a %b %d %H:%M:%S %Y +0100", "%Y%m%d-%H%M%S", "%Y. %m. %d.",
                         "build %j"):
            rows = [(day.strftime(spelling), time) for day, time in zip(DAYS, TIMES)]
            with self.subTest(spelling):
                self.assay("trend", self.write("h.csv", history(rows)), status=1)
                refused = self.assay("trend", self.write("h.csv", history(rows[::-1])), status=2)
                self.assertIn("from newest to oldest", refused.stderr)

    def test_record_never_leaves_a_mark_in_doubt(self):
        for old, new, spelled in (("980", 1.25, "1,25"), ("980", 1.234, "1,2340"), ("1,234", 980, "980,0")):
            path = self.write("h.csv", f"date;a\n1;{old}\n")
            self.assay("record", path, f"a={new}", "--date", "2")
            self.assertEqual(path.read_text(), f"date;a\n1;{old}\n2;{spelled}\n")

    def test_record_finds_a_heading_in_capitals(self):
        path = self.write("h.csv", "date,CAFÉ\n1,5\n")
        self.assay("record", path, "café=6", "--date", "2")
        self.assertEqual(path.read_text("utf-8"), "date,CAFÉ\n1,5\n2,6\n")


class Results(CliTest):
    def test_a_spreadsheets_keys_and_flags_hide_no_slowdown(self):
        self.write("old.csv", "name;time_ms;Größe;correct\na;9;1,00E+06;WAHR\na;2;2,00E+06;WAHR\n")
        self.write("new.csv", "name,time_ms,GRÖßE,correct\na,2,1000000,true\na,9,2000000,true\n")
        rows = self.report("bench", "old.csv", "new.csv", status=1)["rows"]
        self.assertEqual([row["change"] for row in rows], ["faster", "slower"])


class Statistics(CliTest):
    def compare(self, headings, figures, status):
        self.write(f"e/{STEP}/statistic.csv", f"{PREFIX}Max Value,Min Value\n" + csv_row("op", "3,1") + "\n")
        self.write(f"a/{STEP}/statistic.csv", f"{PREFIX}{headings}\n" + csv_row("op", figures) + "\n")
        done = self.assay("compare", "a", "e", "--all", status=status)
        return done.stdout + done.stderr

    def test_no_column_is_dropped_in_silence(self):
        self.assertIn("max 9 against 3", self.compare("Max\u00a0Value,Min Value", "9,1", 1))
        self.assertIn("not compared, first the max of op", self.compare("Peak,Min Value", "9,1", 0))
        self.assertIn('two columns are called "Max Value"', self.compare("Max Value,MAX VALUE", "3,9", 2))


class Logs(CliTest):
    def setUp(self):
        super().setUp()
        self.baseline = self.write("good.log", "loss=0.5\n")
        self.write("run.log", "loss=0.9\n")

    def test_rules_pasted_from_a_web_page_are_refused(self):
        self.write("r.yml", "testCases:\n  a:\n    patterns: [loss]\n\u00a0\u00a0b:\n    patterns: ['{{float}}']\n")
        refused = self.assay("check", "run.log", "--baseline", "good.log", "--rules", "r.yml", status=2)
        self.assertIn("r.yml:4: the line is indented with no-break spaces", refused.stderr)

    def test_lines_that_powershell_appended_are_not_passed_over(self):
        self.write("run.log", b"loss=0.5\n" + "loss=nan\r\n".encode("utf-16-le"))
        done = self.assay("collect", "run.log", "--extract", r"loss=loss=(\S+)", "--all", status=2)
        self.assertIn("partly UTF-16", done.stdout)

    def test_an_update_whose_report_cannot_be_written_changes_nothing(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([ASSAY, "check", "run.log", "--baseline", "good.log", "--update"], cwd=self.folder,
                                  stdout=full, stderr=subprocess.PIPE)
        self.assertEqual((done.returncode, self.baseline.read_text()), (2, "loss=0.5\n"))


class Sources(CliTest):
    def test_an_output_that_links_to_a_source_is_refused(self):
        source = self.write("net.py", "def f(x):\n    return x + 1\n")
        self.write("net.ir", "  %0 = Add(%x)\n      # In file net.py:2, 4~16/    return x + 1/\n")
        os.symlink(source, self.folder / "out.info")
        refused = self.assay("trace", "net.ir", "--add-mentioned", "-o", "out.info", status=2)
        self.assertIn("this is a source file", refused.stderr)
        self.assertIn("return", source.read_text())
