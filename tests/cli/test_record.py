"""assay record: values, reports and logs; races, kills and a full disk; workbooks."""
import csv
import datetime
import json
import os
import resource
import subprocess
import time

import openpyxl

import saved
from harness import ASSAY, CliTest, unsanitized


class Record(CliTest):
    def table(self):
        with open(self.folder / "h.csv", newline="", encoding="utf-8") as history:
            return list(csv.reader(history))

    def newest(self):
        header, *_, last = self.table()
        return {name: float(cell) for name, cell in zip(header[1:], last[1:]) if cell}

    def start(self, *arguments):
        return subprocess.Popen([ASSAY, "record", "-q", "h.csv", *arguments], cwd=self.folder)

    def test_a_row_is_dated_today_unless_labelled(self):
        before = datetime.date.today().isoformat()
        self.assay("record", "h.csv", "a=1.5")
        self.assay("record", "h.csv", "gemm m=8=2e-9", "--date", "4f2a9c1")
        header, first, second = self.table()
        self.assertIn(first[0], (before, datetime.date.today().isoformat()))
        self.assertEqual([header, first[1:], second],
                         [["date", "a", "gemm m=8"], ["1.5", ""], ["4f2a9c1", "", "2e-09"]])

    def test_bad_usage_creates_nothing(self):
        for arguments in ["", "a=fast", "a=nan", "=1", "--from absent.json", "a=1 -o h.csv", "a=1 --summary s.json",
                          "a=1 -o x.png", "a=1 -o absent/r.json", "a=1 --tag x", "date=1"]:
            self.assay("record", "h.csv", *arguments.split(), status=2)
        self.assertIn("name the history first", self.assay("record", "a=1", "b=2", status=2).stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_label_that_would_hide_the_row_is_refused(self):
        for label in ("Total", " mean", ""):
            self.assay("record", "h.csv", "a=1", "--date", label, status=2)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_summary_never_replaces_a_log_found_in_a_folder(self):
        log = "TotalTime = 3, [1]\n[task_emit]: 1\n"
        self.write("logs/bert1.log", log)
        self.assay("record", "h.csv", "--from", "logs", "--preset", "mindspore", "--summary", "logs/bert1.log",
                   status=2)
        self.assertEqual((self.folder / "logs/bert1.log").read_text(), log)

    def test_the_new_row_is_saved_as_the_old_ones_were(self):
        old = "date,größe\n13.01.2024,1.5\n"
        for values, new in [(["größe=2.5"], old + "07.03.2024,2.5\n"),
                            (["naive=2.5"], 'date,größe,naive\n13.01.2024,1.5,\n07.03.2024,,2.5\n')]:
            expected = saved.texts(new)
            forms = saved.texts(old)
            for form, save in [("semicolons", saved.with_semicolons), ("tabs", saved.with_tabs)]:
                forms[form], expected[form] = save(old).encode(), save(new).encode()
            for form, content in forms.items():
                with self.subTest(form, values=values):
                    history = self.write("Zeiten é.csv", content)
                    self.assay("record", history, *values, "--date", "2024-03-07")
                    self.assertEqual(history.read_bytes(), expected[form])

    def test_a_new_name_is_written_in_the_files_encoding(self):
        for encoding, name in [("cp1252", "naïve €"), ("utf-16", "α😀"), ("utf-16-be", "α😀")]:
            history = self.write("h.csv", "date,größe\n".encode(encoding))
            self.assay("record", history, name + "=1", "--date", "d1")
            self.assertEqual(history.read_text(encoding), f'date,größe,"{name}"\nd1,,1\n')

    def test_logs_and_reports_give_the_same_however_they_were_saved(self):
        log = "größe\nTotalTime = 3.5, [1]\n[task_emit]: 1\n"
        for flags, forms, expected in [
                (["--preset", "mindspore"], saved.texts(log), {"é": 2.5}),
                (["--extract", r"t=Time = ([\d.]+)"], saved.texts(log), {"t": 3.5}),
                ([], saved.tables("name,verdict,message,t\né,pass,,1.5\n", keep_case=True), {"é:t": 1.5})]:
            for form, content in forms.items():
                with self.subTest(form, flags=flags):
                    self.write("h.csv", "")
                    self.assay("record", "h.csv", "--from", self.write("é1.log", content), *flags)
                    self.assertEqual(self.newest(), expected)

    def test_a_report_that_cannot_be_written_records_nothing(self):
        history = self.write("h.csv", "date,a\nd1,1\n")
        os.symlink("/dev/full", self.folder / "full.json")
        for flags in (["-o", "full.json"], ["-o", "full.json", "-q"]):
            self.assertIn("nothing was recorded", self.assay("record", history, "a=2", *flags, status=2).stderr)
        self.write("bert1.log", "TotalTime = 3, [1]\n[task_emit]: 1\n")
        self.assay("record", history, "--from", "bert1.log", "--preset", "mindspore", "--summary", "full.json",
                   status=2)
        self.assertEqual(history.read_text(), "date,a\nd1,1\n")

    def test_links_and_permissions_stay(self):
        history = self.write("shared/times.csv", "date,a\n")
        history.chmod(0o660)
        os.symlink("shared/times.csv", self.folder / "h.csv")
        os.link(history, self.folder / "twin.csv")
        self.assertIn("other hard links", self.assay("record", "h.csv", "a=1", "--date", "d1").stderr)
        self.assertTrue((self.folder / "h.csv").is_symlink())
        self.assertEqual((history.read_text(), history.stat().st_mode & 0o777), ("date,a\nd1,1\n", 0o660))

    def test_a_workbook_is_refused_untouched_under_any_name(self):
        openpyxl.Workbook().save(self.folder / "h.xlsx")
        content = (self.folder / "h.xlsx").read_bytes()
        for name in ("h.xlsx", "h.csv"):
            self.assertIn("--convert", self.assay("record", self.write(name, content), "a=1", status=2).stderr)
            self.assertEqual((self.folder / name).read_bytes(), content)

    @unsanitized
    def test_small_files_that_would_fill_memory_are_refused(self):
        self.write("r.csv", "name,verdict,message" + "".join(f",c{i}" for i in range(20_000)) + "\n" +
                   "n" * 100_000 + ",pass," + ",1" * 20_000)
        self.write("bert1.log", f"TotalTime = 1\n[{'p' * 1000}]: 1\n" + "".join(f" [{i}]: 1\n" for i in range(100_000)))
        self.write("h.csv", "date" + "".join(f",c{i}" for i in range(50_000)) + "\n" + "d,1\n" * 50_000)
        for flags, limit in [("--from r.csv", "128 MiB of names"), ("new=1", "50,000,000 cells"),
                             ("--from bert1.log --preset mindspore", "100,000 phases")]:
            self.assertIn(limit, self.assay("record", "h.csv", *flags.split(), status=2, capped=True).stderr)

    def test_jobs_that_append_at_once_lose_nothing(self):
        for job in [self.start(f"s{i}={i}", "--date", f"d{i}") for i in range(16)]:
            self.assertEqual(job.wait(), 0)
        header, *rows = self.table()
        self.assertEqual({row[0]: row[header.index("s" + row[0][1:])] for row in rows},
                         {f"d{i}": str(i) for i in range(16)})

    def test_neither_a_kill_nor_a_full_disk_costs_a_row(self):
        old = [["date", "a"], *([f"d{i}", str(i)] for i in range(3000))]
        self.write("h.csv", "".join(",".join(row) + "\n" for row in old))
        started = time.monotonic()
        self.start("a=1").wait()
        usual = time.monotonic() - started
        for tenths in range(1, 13):
            job = self.start(f"s{tenths}=1")
            time.sleep(usual * tenths / 10)
            job.kill()
            job.wait()
            table = self.table()
            self.assertEqual([row[:2] for row in table[:len(old)]], old)
            self.assertEqual({len(row) for row in table}, {len(table[0])})
        self.assay("record", "h.csv", "a=1", status=2,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
        self.assertEqual(self.table(), table)

    def test_a_report_gives_seconds_by_name_and_keys_without_its_failures(self):
        rows = [{"name": "gemm", "verdict": verdict, "m": m, "time": ms, "rate": 7}
                for verdict, m, ms in [("pass", 8, 2.5), ("pass", 16, 9), ("fail", 32, 0.1)]]
        columns = [{"name": "m", "type": "integer", "role": "key"}, {"name": "rate", "type": "real"},
                   {"name": "time", "type": "real", "unit": "ms", "role": "duration"}]
        self.write("r.json", json.dumps({"schema": 1, "job": "report", "tags": {}, "settings": {}, "columns": columns,
                                         "rows": rows,
                                         "summary": {"passed": 2, "failed": 1, "skipped": 0, "errors": 0}}))
        self.assertEqual(self.report("record", "h.csv", "--from", "r.json")["summary"]["skipped"], 1)
        self.assertEqual(self.newest(), {"gemm m=8": 0.0025, "gemm m=16": 0.009})
        self.assay("record", "h.csv", "--from", "r.json", "--value", "rate")
        self.assertEqual(self.newest(), {"gemm m=8:rate": 7, "gemm m=16:rate": 7})

    def test_what_report_and_collect_write_can_be_recorded(self):
        self.write("go.txt", "BenchmarkSort-8 100 30 ns/op\nBenchmarkSort-8 100 20 ns/op\n")
        self.write("runs/a.log", "loss=0.5\n")
        self.assay("report", "go.txt", "-o", "r.json")
        self.assay("collect", "runs", "--extract", r"loss=loss=(\S+)", "-o", "c.json")
        self.assay("record", "h.csv", "--from", "r.json", "--from", "c.json")
        self.assertEqual(self.newest(), {"Sort-8": 2e-8, "a.log:loss": 0.5})

    def test_a_csv_report_gives_its_numbers_once_its_rows_are_told_apart(self):
        self.write("r.csv", "build,name,verdict,message,os,loss\n"
                            "7,a,pass,,linux,0.5\n7,a,pass,,mac,0.25\n7,b,error,,,1\n")
        self.assertIn("give --key", self.assay("record", "h.csv", "--from", "r.csv", status=2).stderr)
        self.assay("record", "h.csv", "--from", "r.csv", "--key", "os")
        self.assertEqual(self.newest(), {"a os=linux:loss": 0.5, "a os=mac:loss": 0.25})

    def test_patterns_measure_any_logs_and_a_crashed_or_missing_one_is_named(self):
        for name, text in [("a1", "took 4 s\ntook 1 s\n"), ("a2", "took 2 s\n"), ("b1", "took 7 s\n"), ("b2", "")]:
            self.write(f"logs/{name}.log", text)
        flags = ["record", "h.csv", "--from", "logs", "--from", "c1.log", "--extract", r"{}=took (\S+)"]
        rows = self.report(*flags, status=2)["rows"]
        self.assertEqual([row["name"] for row in rows if row["verdict"] == "error"], ["logs/b2.log", "c1.log"])
        self.assertEqual(self.newest(), {"a": 2, "b": 7})
        self.assay(*flags, "--keep", "mean", "--blocks", "sum", status=2)
        self.assertEqual(self.newest(), {"a": 3.5, "b": 7})

    def test_the_mindspore_preset_writes_the_originals_summary_and_the_best_logs_evidence(self):
        for name, total in [("bert10", 121.5), ("bert2", 121.5), ("bert1", 124.5), ("reid_1_0", 9), ("reid_1_1", 8)]:
            self.write(f"logs/{name}.log", f"{name}\nTotalTime = {total}, [2]\n[{name}]: 3\n[task_emit]: 5e-01\n")
        self.write("logs/build.log", "no repeat, so no timing")
        self.write("h.csv", "Date,ReID,BERT\n")
        self.assay("record", "h.csv", "--from", "logs", "--preset", "mindspore", "--summary", "s.json",
                   "--excerpts", "kept", "--lines", 1)
        self.assertEqual(self.newest(), {"ReID": 7.5, "BERT": 121})
        expected = {"bert": {"bert1.log": 124, "bert2.log": 121, "bert10.log": 121,
                             "min_time": 121, "min_file": "bert2.log", "avg_time": 122},
                    "reid": {"reid_1_0.log": 8.5, "reid_1_1.log": 7.5,
                             "min_time": 7.5, "min_file": "reid_1_1.log", "avg_time": 8}}
        self.assertEqual((self.folder / "s.json").read_text(), json.dumps(expected, indent=2) + "\n")
        self.assertEqual((self.folder / "kept/bert.excerpt.txt").read_text(), "TotalTime = 121.5, [2]\n[bert2]: 3\n")
        self.assertEqual((self.folder / "kept/bert.phases.csv").read_text(),
                         "name,seconds\nTotalTime,121.5\nbert2,3\ntask_emit,0.5\n")

    def test_a_history_converts_to_a_workbook_and_back_and_replaces_nothing(self):
        text = "Date,a,\"'=b()\"\n0105,1.5,\n0106,,2\n"
        self.write("old.csv", text)
        self.assay("record", "old.csv", "--convert", "h.xlsx")
        self.assertEqual(list(openpyxl.load_workbook(self.folder / "h.xlsx")["Sheet"].values),
                         [("Date", "a", "=b()"), ("0105", 1.5, None), ("0106", None, 2)])
        self.assay("record", "h.xlsx", "--convert", "h.csv")
        self.assertEqual((self.folder / "h.csv").read_text(), text)
        self.assertIn("the file exists", self.assay("record", "h.xlsx", "--convert", "h.csv", status=2).stderr)

    def test_converting_can_leave_out_a_column_of_notes(self):
        self.write("old.csv", "date,note,a\nd1,fine,1\n")
        self.assertIn("--series", self.assay("record", "old.csv", "--convert", "h.csv", status=2).stderr)
        self.assay("record", "old.csv", "--convert", "h.csv", "--series", "a")
        self.assertEqual(self.table(), [["date", "a"], ["d1", "1"]])
