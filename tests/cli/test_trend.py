"""assay trend: workbooks that openpyxl wrote, the detector's accuracy, and process_data.py's form."""
import datetime
import json
import struct
import subprocess
import zipfile

import openpyxl
from openpyxl.utils.datetime import CALENDAR_MAC_1904

import change_point_scores as scores
import saved
from harness import ASSAY, REAL_DATA, ROOT, CliTest, needs_real_data, unsanitized

TRENDS = REAL_DATA / "trends"


class WorkbookTest(CliTest):
    def save(self, rows, change=lambda book: None, **options):
        book = openpyxl.Workbook(**options)
        for row in rows:
            book.active.append(row)
        change(book)
        book.save(self.folder / "h.xlsx")


class Trend(WorkbookTest):
    NIGHTS = [["date", "time", "rate"],
              *([datetime.date(2024, 1, 1 + i), 10 if i < 20 else 12, 50 if i > 9 else None] for i in range(30))]

    def test_dates_are_read_however_they_are_stored(self):
        for change, options in [(lambda book: None, {}), (lambda book: None, {"iso_dates": True}),
                                (lambda book: setattr(book, "epoch", CALENDAR_MAC_1904), {}),
                                (lambda book: book.create_sheet("Notes", 0).append(["Nightly"]), {})]:
            self.save(self.NIGHTS, change, **options)
            time, rate = self.report("trend", "h.xlsx", status=1)["rows"]
            self.assertEqual((time["change_points"], time["since"], time["change"]), ([20], "2024-01-21", 20))
            self.assertEqual((rate["verdict"], rate["points"]), ("pass", 20))

    def test_a_history_stored_by_the_first_release_still_opens_and_grows(self):
        stored = (ROOT / "tests/trend/stored_history.csv").read_bytes()
        self.write("h.csv", stored)
        self.assay("record", "h.csv", "bert=130", "=sum()=7", "--date", "2024-03-11")
        self.assertEqual((self.folder / "h.csv").read_bytes(), stored + b"2024-03-11,130,,7,\n")
        self.assertEqual([(row["name"], row["status"], row["points"], row["newest"], row.get("since"))
                          for row in self.report("trend", "h.csv", status=1)["rows"]],
                         [("bert", "regressed", 11, 130, "4f2a9c1"), ('sort<int, "é">', "stopped", 8, 2.5e-09, None),
                          ("=sum()", "new", 2, 7, None), ("unused", "new", 0, None, None)])

    def test_a_history_gives_the_same_rows_however_it_was_saved(self):
        table = "date,größe\n" + "".join(f"2024-01-{day},{1.5 if day < 20 else 2.25}\n" for day in range(10, 30))
        for form, content in saved.tables(table, keep_case=True).items():
            with self.subTest(form):
                row, = self.report("trend", self.write("é.csv", content), status=1)["rows"]
                self.assertEqual([row[key] for key in ("name", "since", "change", "points")],
                                 ["größe", "2024-01-20", 50, 20])

    @unsanitized
    def test_a_history_past_a_limit_is_refused(self):
        for text, limit in [("date" + "".join(f",c{i}" for i in range(50_000)) + "\n" + "d,1\n" * 50_000,
                             "50,000,000 cells"), (f"date,a\n{'d' * 5000},1\n", "4,096 bytes"),
                            ("date,a\n" + "d,1\n" * 2_000_001, "2,000,000 rows")]:
            self.assertIn(limit, self.assay("trend", self.write("h.csv", text), status=2, capped=True).stderr)

    def test_a_unix_time_is_explained_and_large_values_are_drawn_short(self):
        self.write("h.csv", "time,rss\n" + "".join(f"{10**9 + i},{2e8 if i < 10 else 3e8}\n"
                                                   for i in range(20)))
        rss, = self.report("trend", "h.csv", "-o", "h.svg", status=1)["rows"]
        self.assertEqual(rss["since"], "1000000010")
        self.assertIn("at 1000000010 (2001-09-09 01:46:50 UTC)", rss["message"])
        self.assertIn(">300M<", (self.folder / "h.svg").read_text())

    def test_unix_times_are_chosen_by_their_dates_in_utc(self):
        start = datetime.datetime(2024, 3, 1, 23, 30, tzinfo=datetime.timezone.utc)
        times = [int((start + datetime.timedelta(days=2 * i)).timestamp()) for i in range(14)]
        rows = "".join(f"{time},{2 if i < 7 else 3}\n" for i, time in enumerate(times))
        self.write("h.csv", "time,a\n" + rows)
        for label in (times[7], "2024-03-15", "2024-03-14", "2024-03-15 23:30:00", "2024-03-15 23:30:00 UTC"):
            self.assay("trend", "h.csv", "--accept", f"a@{label}")
            self.assertEqual(self.report("trend", "h.csv", "--since", str(label))["rows"][0]["points"], 7)
        self.assay("trend", "h.csv", "--accept", "a@2024-03-03", status=1)
        self.assertEqual(self.report("trend", "h.csv", "--until", "2024-03-13")["rows"][0]["points"], 7)
        self.assertIn("after the newest row", self.assay("trend", "h.csv", "--accept", "a@2024-04-01", status=2).stderr)
        self.write("h.csv", "build,a\n" + rows)
        self.assertIn("no row is labelled", self.assay("trend", "h.csv", "--accept", "a@2024-03-15", status=2).stderr)

    def test_a_score_that_falls_is_not_passed_in_silence(self):
        self.write("h.csv", "run,val_accuracy,bert,score_ms,f1 (lower is better),recall\n" +
                   "".join(f"{i}{',0.9' * 4 if i < 10 else ',0.5' * 4},0.9\n" for i in range(20)))
        self.assertIn("improvement in val_accuracy; give --higher-is-better", self.assay("trend", "h.csv").stderr)
        self.assertEqual(self.assay("trend", "h.csv", "--lower-is-better", "val_accuracy").stderr, "")
        self.assertEqual(self.assay("trend", "h.csv", "--higher-is-better", "val_accuracy", status=1).stderr, "")

    def test_a_series_that_falls_to_zero_is_not_passed_in_silence(self):
        self.write("h.csv", "run,bert,gpt,errors\n" +
                   "".join(f"{i},{'1,1' if i < 10 else '0,0.5'},0\n" for i in range(15)))
        self.assertTrue(self.assay("trend", "h.csv").stderr.endswith("nothing was measured: bert\n"))

    def test_flags_choose_rows_series_and_standards(self):
        self.save(self.NIGHTS)
        for flags in ["--last 10", "--since 2024-01-21", "--threshold 25%", "--higher-is-better time",
                      "--accept time@2024-01-21", "--until 2024-01-21", "--series rate --higher-is-better time"]:
            self.assay("trend", "h.xlsx", *flags.split())
        self.assay("trend", "h.xlsx", "--until", "2024-01-21", "--fail-on-suspect", status=1)
        for flags in ["--series absent", "--accept time", "--threshold -1", "--sheet absent", "-o h.xlsx"]:
            self.assay("trend", "h.xlsx", *flags.split(), status=2)

    def test_a_cell_that_is_no_number_is_named_by_sheet_and_cell(self):
        self.save([["date", "a", "b"], ["0101", 1, 2], ["0102", 1, "timeout"]])
        self.assertIn('h.xlsx: sheet "Sheet", cell C3: expected a number for "b", found "timeout"',
                      self.assay("trend", "h.xlsx", status=2).stderr)

    @unsanitized
    def test_an_archive_that_inflates_past_the_limit_is_refused(self):
        with zipfile.ZipFile(self.folder / "h.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("xl/workbook.xml", bytes(129 << 20))
        self.assertIn("bytes, past the limit of", self.assay("trend", "h.xlsx", status=2).stderr)

    def test_an_old_binary_workbook_is_known(self):
        self.write("h.xls", bytes.fromhex("D0CF11E0A1B11AE1") + bytes(504))
        self.assertIn("save it as plain .xlsx", self.assay("trend", "h.xls", status=2).stderr)

    @needs_real_data
    def test_the_nightly_workbook_and_its_csv_agree(self):
        rows = [self.report("trend", TRENDS / "pipeline" / f"ME_report_daily.{ending}", status=1)["rows"]
                for ending in ("xlsx", "csv")]
        for each in rows:
            self.assertEqual({row["name"]: row["change_points"] for row in each},
                             {"ReID": [], "BERT": [35], "ResNet": [], "GPT": []})


class Accuracy(CliTest):
    def check(self, series, least_f1):
        on_noise, on_spikes, f1 = scores.score_generated(ASSAY, *series)
        self.assertLessEqual(max(on_noise, on_spikes), 2)
        self.assertGreaterEqual(f1, least_f1)

    def test_steps_are_found_and_noise_is_not(self):
        # Among 200 series, chance alone moves F1 by 0.015.
        self.check(scores.generate(200, seed=1), least_f1=0.92)

    @needs_real_data
    def test_it_beats_airspeed_velocity_on_generated_series(self):
        self.check(scores.stored_series(TRENDS), least_f1=0.95)

    @needs_real_data
    def test_it_keeps_up_with_airspeed_velocity_on_real_series(self):
        for group in ("turing", "mozilla"):
            ours, theirs = scores.score_real(ASSAY, TRENDS, group)
            self.assertGreaterEqual(ours, theirs - 0.02, group)


class ProcessData(WorkbookTest):
    """Ten rows, a gap, a repeated date, a formatted empty row and a space in the folder each broke the original."""

    def setUp(self):
        super().setUp()
        rows = [[f"03{min(i, 8):02}", 310 + i, None if i == 4 else 120, 9.5, 204 if i > 6 else None]
                for i in range(1, 11)]
        self.save([["Date", "ReID", "BERT", "ResNet", "GPT"], *rows],
                  lambda book: setattr(book.active["B20"], "number_format", "0.00"))
        lines = [f"TotalTime = {i}, [1]" if i in (5, 100, 600) else f"[p{i}]: 1" for i in range(900)]
        self.log = self.write("my logs/bert2.log", "\n".join(lines) + "\n")
        self.write("s.json", json.dumps({"bert": {"min_file": "bert2.log"}}))
        self.reports = self.folder / "my logs/reports"

    def compat(self, *more, status=0):
        return self.assay("trend", "--compat", "my logs", "s.json", "h.xlsx", *more, status=status)

    def test_it_writes_the_originals_files_and_lines(self):
        self.assertEqual(self.compat(0).stdout.splitlines(),
                         ["Generating figure to: my logs/reports/reid_bert_gpt.png",
                          "Generating figure to: my logs/reports/resnet.png",
                          "Generating report to: my logs/reports/bert_me.log"])
        for name in ("reid_bert_gpt.png", "resnet.png"):
            self.assertEqual(struct.unpack(">II", (self.reports / name).read_bytes()[16:24]), (2400, 800))
        self.assertEqual((self.reports / "bert_me.log").read_bytes(),
                         subprocess.check_output(["grep", "-A", "230", "TotalTime = ", self.log]))

    def test_a_missing_log_fails_by_name_and_the_rest_is_written(self):
        self.write("s.json", json.dumps({"gpt": {"min_file": "gpt1.log"}, "bert": {"min_file": "bert2.log"}}))
        self.assertIn("my logs/gpt1.log: cannot read", self.compat(3, "--phases", "sum", status=2).stderr)
        self.assertFalse((self.reports / "gpt_me.log").exists())
        self.assertIn("TotalTime,705\n", (self.reports / "bert.phases.csv").read_text())

    def test_a_summary_cannot_lead_outside_the_logs(self):
        self.write("other.log", "TotalTime = 1\n")
        self.write("s.json", json.dumps({"../x": {"min_file": "bert2.log"}, "gpt": {"min_file": "../other.log"}}))
        self.assertIn("a file in the folder of logs", self.compat(3, status=2).stderr)
        self.assertEqual([path.name for path in self.folder.rglob("*_me.log")], ["..%2Fx_me.log"])

    def test_wrong_arguments_give_the_usage(self):
        for more in ([], ["seven"]):
            self.assertIn("LOG_DIR JSON WORKBOOK N_DAYS", self.compat(*more, status=2).stderr)
