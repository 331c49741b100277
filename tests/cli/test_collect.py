"""assay collect, end to end."""
import csv
import io
import json
import os
import unittest

import saved
from harness import REAL_DATA, ROOT, CliTest, needs_real_data, unsanitized

CNTK = REAL_DATA / "cntk"
TRAINING = "start\nepoch 1 loss=0.9 acc=40\nepoch 2 loss=0.25 acc=81\nepoch 3 loss=0.5 acc=77\nTraining done\n"
RULE = "-" * 20


def read_csv(path):
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode(), newline="")))


def with_prefix(row, prefix):
    return {name[len(prefix):]: cell for name, cell in row.items() if name.startswith(prefix) and cell is not None}


class PlainLogs(CliTest):
    def test_a_crashed_run_does_not_pass_with_its_last_epoch(self):
        self.write("runs/resnet-50/seed1.log", TRAINING)
        self.write("runs/vit/seed2.log", "epoch 1 loss=0.9 acc=40\nTraceback\n")
        good, crashed = self.report("collect", "runs", "--logs", "{model}/seed{seed}.log", "--completed", "done$",
                                    "--extract", r"loss=loss=(\S+)", "--extract", r"best:max=acc=(?P<a>\d+)",
                                    status=1)["rows"]
        self.assertEqual([good[k] for k in ("verdict", "model", "seed", "loss", "best")],
                         ["pass", "resnet-50", 1, 0.5, 81])
        self.assertEqual((crashed["verdict"], crashed["loss"]), ("fail", 0.9))
        self.assertIn("completed is required", crashed["message"])

    def test_the_example_tree_is_collected_as_the_manual_shows(self):
        example = ROOT / "examples/training_logs"
        rows = self.report("collect", example / "runs", "--logs", "{model}/seed{seed}.log", "--extract-file",
                           example / "fields.json", status=1)["rows"]
        self.assertEqual([(row["verdict"], row["best_acc"]) for row in rows],
                         [("pass", 46.35), ("pass", 48.11), ("pass", 75.42), ("fail", 56.01)])

    def test_fields_come_from_a_json_file_whose_faults_have_a_line(self):
        self.write("runs/a.log", TRAINING)
        self.write("f.json", json.dumps({"epochs": {"pattern": r"epoch (\d+)", "keep": "all"}, "loss": r"loss=(\S+)"}))
        row, = self.report("collect", "runs", "--extract-file", "f.json")["rows"]
        self.assertEqual((row["epochs"], row["loss"]), ([1, 2, 3], 0.5))
        for broken in ('"b": "(x"', '"b": {"pattern": "x", "keep": "most"}', '"b": {"pattern": "x", "kep": "all"}',
                       '"a": "y"', '"b": 3'):
            self.write("f.json", '{"a": "x",\n' + broken + "}")
            self.assertIn("f.json:2: ", self.assay("collect", "runs", "--extract-file", "f.json", status=2).stderr)

    def test_logs_as_people_save_them_give_the_same_result(self):
        forms = [*saved.texts(TRAINING).values(), TRAINING.replace(".", ","),
                 TRAINING.replace("loss=", "\x1b[1;32mlo\x1b[0mss=\x1b[K").encode(), b"\xc3(\x00 " + TRAINING.encode()]
        for i, form in enumerate(forms):
            self.write(f"runs/\u65e5{i}.log", form)
        self.write("runs/._0.log", b"\0\5\x16\7")
        fields = json.dumps({"loss": {"pattern": r"loss=(\S+)", "keep": "all", "type": "real"}}, indent=1)
        for content in saved.texts(fields).values():
            self.write("f.json", content)
            rows = self.report("collect", "runs", "--extract-file", "f.json", "--completed", "done$")["rows"]
            self.assertEqual([row["loss"] for row in rows], [[0.9, 0.25, 0.5]] * len(forms))

    def test_one_bad_log_is_one_error_row(self):
        self.write("runs/a.log", "aaa\n")
        self.write("runs/b.log", "\n" + "a" * 80 + "!\n")
        (self.folder / "runs/c.log").symlink_to("gone")
        os.mkfifo(self.folder / "runs/d.log")
        rows = self.report("collect", "runs", "--extract", "x=(a+)+$", status=2)["rows"]
        self.assertEqual([row["verdict"] for row in rows], ["pass", "error", "error"])
        self.assertIn("b.log:2: the pattern", rows[1]["message"])

    def test_a_pattern_that_rereads_a_long_line_from_every_start_is_stopped(self):
        self.write("a.log", "1" * 500_000)
        self.assertIn("too many steps", self.assay("collect", "a.log", "--extract", r"x=1\d++[yz]", status=2).stdout)

    def test_an_unreadable_folder_does_not_end_the_walk(self):
        self.write("runs/locked/a.log", TRAINING)
        self.write("runs/open/a.log", TRAINING)
        (self.folder / "runs/locked").chmod(0)
        self.addCleanup((self.folder / "runs/locked").chmod, 0o700)
        if os.access(self.folder / "runs/locked", os.R_OK):
            self.skipTest("this user can read every folder")
        rows = self.report("collect", "runs", status=2)["rows"]
        self.assertEqual({row["name"]: row["verdict"] for row in rows}, {"open/a.log": "pass", "locked": "error"})

    def test_finding_nothing_is_never_silent(self):
        self.write("runs/model.bin", "")
        self.assertIn("named like a log", self.assay("collect", "runs", status=2).stderr)
        self.write("runs/a.log", TRAINING)
        self.assertIn('no log has "result"', self.assay("collect", "runs").stderr)
        self.assertIn('no log has "f1"', self.assay("collect", "runs", "--extract", r"f1=f1=(\S+)").stderr)


class CntkLogs(CliTest):
    @unsanitized
    def test_too_many_columns_are_refused(self):
        def result(names):
            return "Final Results: Minibatch[1-1]: " + "; ".join(f"m{i} = 1" for i in names)

        self.write("a.log", result(range(200_000)))
        row, = self.report("collect", "a.log", status=2)["rows"]
        self.assertIn("a.log: it makes more than the limit of 10,000 columns", row["message"])
        for i in range(3):
            self.write(f"runs/{i}.log", result(range(4000 * i, 4000 * i + 4000)))
        self.assertIn("2.log: it makes more", self.assay("collect", "runs", status=2, capped=True).stderr)

    def test_text_in_metrics_csv_stays_text(self):
        self.write('t/=cmd("a"),\x1b/testcases.yml', "")
        self.write('t/=cmd("a"),\x1b/baseline.txt', "")
        self.assay("collect", "t", "--compat")
        row, = read_csv(self.folder / "metrics.csv")
        self.assertEqual(row["Example"], "'=cmd(\"a\"),\\x1B")

    def test_metrics_csv_gives_each_log_its_own_hash_and_hardware(self):
        self.write("t/A/testcases.yml", "")
        self.write("t/A/baseline.gpu.cc5.txt", "no hash\n")
        self.write("t/A/baseline.linux.txt", f"CPU info:\n  CPU Model Name: Epyc\n  Total Memory: 9 kB\n{RULE}\n"
                   'GPU info:\n\nDevice[0]: cores = 1; type = "K80"\nBuild SHA1: bbbbbbb')
        self.write("t/A/baseline.windows.debug.gpu.txt",
                   "Build SHA1: aaaaaaa (modified)\nHardware info:\n\t\tCPU Model Mame: Xeon\n\t\tCPU cores: 6\n"
                   f"\t\tGPU Model Name: K40\n{RULE}\nGPU info: \n\n01/02/2016 03:04:05: \t\tDevice ID: 0\n{RULE}\n"
                   "Finished Epoch[ 1 of 1]: [Training] ce = 2 * 10; epochTime=1s\n"
                   "Final Results: Minibatch[1-1]: * 100    err: Error/Sample = 0.9    \n")
        self.assay("collect", "t", "--compat")
        self.assertEqual(
            (self.folder / "metrics.csv").read_bytes().decode().split("\r\n"),
            ['"Example","Git Hash","Hardware","GPU","Log file","OS - Device - Flavor","Train Result","Test Result"',
             '"A","aaaaaaa (modified)","CPU Model Mame: Xeon\nCPU cores: 6","GPU Model Name: K40\nDevice ID: 0",'
             '"A/baseline.windows.debug.gpu.txt","windows - gpu - debug",'
             '"Finished Epoch[ 1 of 1]: [Training]\nce = 2 * 10\nepochTime=1s",'
             '"Final Results: Minibatch[1-1]: * 100\nerr: Error/Sample = 0.9"',
             '"","bbbbbbb","CPU Model Name: Epyc\nMemory: 9 kB","Device[0]: cores = 1; type = ""K80""",'
             '"A/baseline.linux.txt","linux","",""',
             '"","","","","A/baseline.gpu.cc5.txt","gpu","",""', ""])

    @needs_real_data
    def test_real_logs_give_the_expected_records(self):
        rows = {row["path"]: row for row in self.report("collect", CNTK / "tree")["rows"]}
        records = json.loads((CNTK / "expected.json").read_text())
        self.assertEqual(sorted(rows), [record["path"] for record in records])
        for record in records:
            row = rows[record["path"]]
            for phase in ("train", "test"):
                result = record.pop(phase) or {"metrics": {}, "counts": {}, "line": None}
                self.assertEqual(with_prefix(row, phase + "."), result.pop("metrics"), record["path"])
                self.assertEqual(with_prefix(row, phase + "_count."), result.pop("counts"), record["path"])
                record.update({f"{phase}_{name}": cell for name, cell in result.items()})
            self.assertEqual({name: row.get(name) for name in record}, record)

    @needs_real_data
    def test_metrics_csv_differs_from_the_original_only_by_its_faults(self):
        self.assay("collect", CNTK / "tree", "--compat")
        ours = {row["Log file"]: row for row in read_csv(self.folder / "metrics.csv")}
        original = {row["Log file"]: row for row in read_csv(CNTK / "metrics.original.csv")}
        self.assertEqual([path for path in ours if path in original], list(original))
        for path, row in original.items():
            self.assertEqual(ours[path]["Train Result"], row["Train Result"])
            self.assertEqual(ours[path]["Test Result"], row["Test Result"].replace("* 100 * 100", "* 100").strip())
            self.assertEqual(ours[path]["OS - Device - Flavor"], row["OS - Device - Flavor"].removeprefix(" - "))


if __name__ == "__main__":
    unittest.main()
