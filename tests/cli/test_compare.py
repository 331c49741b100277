"""assay compare as a whole: exit statuses, flags, names that differ, and many machines with assay merge."""
import csv
import json
import os
import shutil
import subprocess
import unittest

import numpy as np
from dumps import DumpTest, csv_row, file_name
from harness import ASSAY

VALUES = np.random.default_rng(0).standard_normal((4, 8)).astype(np.float32)
UNLAUNCHED = {name: text for name, text in os.environ.items() if not name.startswith(("OMPI_", "PMI_", "SLURM_"))}


class ValuesTest(DumpTest):
    def save_tensor(self, name, values=VALUES):
        self.save(f"{name}.npy", values)

    def save_op(self, side, rank, time, op, values=VALUES, io="output"):
        self.save(f"{side}/rank_{rank}/Net/0/0/{file_name(op, time, io)}", values)


class RunTest(ValuesTest):
    def setUp(self):
        super().setUp()
        for name in ("a/x2", "a/x10", "e/x2", "e/x10"):
            self.save_tensor(name)

    def test_exit_statuses(self):
        self.assertIn("2 of 2 tensors paired (100%)", self.assay("compare", "a", "e").stdout)
        self.save_tensor("a/x10", VALUES * 2)
        self.assertIn("First divergence: x10", self.assay("compare", "a", "e", status=1).stdout)
        self.write("a/x2.npy", b"\x93NUMPY")
        self.assertEqual(list(self.verdicts(status=2).items()), [("x2", "error"), ("x10", "fail")])
        self.assertIn("absent", self.assay("compare", "a", "absent", status=2).stderr)

    def test_comparing_nothing_is_never_a_pass(self):
        (self.folder / "empty").mkdir()
        for arguments in (["empty", "empty"], ["a", "empty", "--allow-missing"], ["a", "e", "--include", "typo"]):
            self.assertIn("nothing was compared", self.assay("compare", *arguments, status=2).stdout)

    def test_error_by_token_agrees_with_numpy(self):
        random = np.random.default_rng(1)
        for shape, axis, per_bar in (((2, 3, 7, 50), 2, 1), ((300, 1, 70, 1), 0, 3)):
            expected = random.standard_normal(shape) * 1e200
            actual = expected + random.standard_normal(shape) * 1e199
            self.save_tensor("a/x2", actual)
            self.save_tensor("e/x2", expected)
            bars = self.rows(status=1)[0]["attachments"][2]
            error, size = (np.linalg.norm(np.moveaxis(each / 1e200, axis, 0).reshape(shape[axis], -1), axis=1)
                           for each in (actual - expected, expected))
            np.testing.assert_allclose(bars["values"], (error / size).reshape(-1, per_bar).max(axis=1), rtol=1e-9)
            self.assertEqual(bars["columns_per_cell"], per_bar)

    def test_figures_agree_with_numpy(self):
        actual = VALUES + np.float32(0.01) * VALUES[::-1]
        self.save_tensor("a/x2", actual)
        row = self.report("compare", "a", "e", status=1)["rows"][0]
        error = actual.astype(np.float64) - VALUES
        self.assertAlmostEqual(row["rel_l2"], np.linalg.norm(error) / np.linalg.norm(VALUES.astype(np.float64)), 8)
        self.assertEqual(tuple(row["worst_index"]), np.unravel_index(np.abs(error).argmax(), error.shape))

    def test_a_dump_without_ranks_has_none_in_its_summary(self):
        self.save_tensor("a/x10", VALUES * 2)
        summary = self.report("compare", "a", "e", status=1)["summary"]
        self.assertEqual({name: held for name, held in summary.items() if name.startswith("first_failures")},
                         {"first_failures.name": ["x10"]})

    def test_warns_of_the_same_path(self):
        self.assertIn("both sides are the same path", self.assay("compare", "a", "./a/").stderr)

    def test_settings_record_what_affects_verdicts(self):
        settings = self.report("compare", "a/", "e", "--precision", "tf32", "--allow-missing", "--min-paired", "80%",
                               "--exclude", "y", "--rename", "p=q", "--rtol", "0.5")["settings"]
        wanted = {"actual": "a", "rule": "elementwise", "rtol": 0.5, "precision": "tf32", "allow_missing": True,
                  "min_paired": 0.8, "exclude": ["y"], "rename": ["p=q"]}
        self.assertEqual({name: settings[name] for name in wanted}, wanted)

    def test_bad_usage_names_its_cause(self):
        for flags, cause in [("--rule ulp --rtol 1", "rtol"), ("--include (", "not a regular expression"),
                             ("--rename x", "REGEX=REPLACEMENT"), (r"--rename x=\3", "no group"),
                             ("--min-paired 120%", "such as 80%"), ("--min-paired 2", "--min-paired"),
                             ("--shard 2/2", "from 0"), ("--shard auto", "no launcher"), ("--rank 0", "no ranks"),
                             ("-o r{shard}.json", "needs --shard"), ("--tolerances none.json", "none.json")]:
            self.assertIn(cause, self.assay("compare", "a", "e", *flags.split(), status=2, env=UNLAUNCHED).stderr)

    def test_too_few_pairs_fail_and_show_names_from_each_side(self):
        for number in range(3):
            self.save_tensor(f"a/blocks_{number}")
            self.save_tensor(f"e/layers.{number}")
        screen = self.assay("compare", "a", "e", "--allow-missing", status=1).stdout
        for part in ("2 of 5 tensors paired (40%)", "under the minimum of 50%", "blocks_0", "layers.0"):
            self.assertIn(part, screen)
        for share, status in [("40%", 0), ("0.4", 0), ("41%", 1), ("0.41", 1)]:
            self.assay("compare", "a", "e", "--allow-missing", "--min-paired", share, status=status)
        self.assertIn("renamed to layer.0", self.rows("--rename", "blocks_=layer.", status=1)[5]["message"])
        self.assay("compare", "a", "e", "--rename", r"blocks_(?=\d)=layers.")
        self.write("names.csv", "".join(f"blocks_{number},layers.{number}\n" for number in range(3)))
        self.assay("compare", "a", "e", "--rename-file", "names.csv")

    def test_tolerances_by_name(self):
        for name in ("a/x2", "a/x10"):
            self.save_tensor(name, VALUES * np.float32(1.01))
        self.write("loose.json", '{"x1": {"rtol": 0.02}}')
        self.assertEqual(self.verdicts("--tolerances", "loose.json", status=1), {"x2": "fail", "x10": "pass"})


class OpTest(ValuesTest):
    def test_renumbered_ops(self):
        for time in range(3):
            self.save_op("a", 0, time, f"Default_Add-op{9 - time}", VALUES + time)
            self.save_op("e", 0, time, f"Default_Add-op{time}", VALUES + time)
        self.assertIn("no name is on both sides", self.assay("compare", "a", "e", status=2).stdout)
        self.assertEqual(list(self.verdicts("--ignore-op-numbers").values()), ["pass"] * 3)

    def test_slow_loss_of_accuracy_is_traced_to_its_op(self):
        errors = [2e-7, 3e-7, 9e-6, 1e-5]
        tensors = [VALUES + np.float32(error) * VALUES[::-1] for error in errors]
        for index, op in enumerate(["Add-op0", "Softmax-op1", "Mul-op2"]):
            for offset, io in enumerate(["input", "output"]):
                self.save_op("a", 0, 2 * index + offset, op, tensors[index + offset], io=io)
                self.save_op("e", 0, 2 * index + offset, op, io=io)
        summary = self.report("compare", "a", "e")["summary"]
        self.assertEqual(summary["error_growth.op"], ["Softmax-op1", "Add-op0", "Mul-op2"])
        before, after = (np.linalg.norm(each.astype(np.float64) - VALUES) for each in tensors[1:3])
        self.assertAlmostEqual(summary["error_growth.factor"][0], after / before, 4)
        self.assertRegex(self.assay("compare", "a", "e").stdout, r"Where error grows most\n.*x +Softmax-op1")

    def test_statistics_also_show_where_error_grows(self):
        norms = {"a": [100.01, 100.02, 100.02, 101], "e": [100] * 4}
        for side, figures in norms.items():
            self.save_statistics(side, [csv_row(f"op{time // 2}", f"9,-9,0,{norm}", time, ["input", "output"][time % 2])
                                        for time, norm in enumerate(figures)])
        summary = self.report("compare", "a", "e", status=1)["summary"]
        self.assertEqual(summary["error_growth.op"], ["op1", "op0"])
        np.testing.assert_allclose(summary["error_growth.factor"], [1 / 0.02, 0.02 / 0.01])


class ClusterTest(ValuesTest):
    def setUp(self):
        """A fault on rank 37, whose clock runs late, and which an all-reduce then spreads."""
        super().setUp()
        for rank in range(64):
            start = 1000 if rank == 37 else 0
            for time, (op, wrong) in enumerate([("MatMul-op0", rank == 37), ("AllReduce-op1", True)]):
                self.save_op("a", rank, start + time, op, VALUES + wrong)
                self.save_op("e", rank, start + time, op)

    def check_merge(self, count, *flags):
        shards = [f"shard-{index}.json" for index in reversed(range(count))]
        merged = self.assay("merge", *shards, "-o", "merged.json", "-o", "merged.csv", status=1)
        whole = self.assay("compare", "a", "e", *flags, "-o", "whole.json", "-o", "whole.csv", status=1)
        self.assertEqual(merged.stdout, whole.stdout)
        for ending in ("json", "csv"):
            self.assertEqual(*((self.folder / f"{name}.{ending}").read_text() for name in ("merged", "whole")))
        self.assertRegex(merged.stdout, r"First divergence: MatMul-op0.output.0.*rank 37")
        self.assertRegex(merged.stdout, r"ranks 0-36, 38-63 +AllReduce-op1.output.0")

    def test_the_faulty_rank_is_named_sharded_or_not(self):
        for flags in ([], ["--only", "failed"]):
            for index in range(5):
                self.assay("compare", "a", "e", *flags, "--shard", f"{index}/5", "-o", "shard-{shard}.json", status=1)
            self.check_merge(5, *flags)

    def test_a_rank_with_only_an_error_is_listed_last_sharded_or_not(self):
        for rank, op in ((64, "Cut-op2"), (65, "Fine-op3")):
            for side in "ae":
                self.save_op(side, rank, 0, op)
        self.write(f"a/rank_64/Net/0/0/{file_name('Cut-op2')}", b"\x93NUMPY")
        self.write("a/rank_65/Net/0/0/cut.npz", b"PK")
        whole = self.report("compare", "a", "e", status=2)["summary"]
        self.assertEqual(whole["first_divergence"], "MatMul-op0.output.0")
        self.assertEqual(whole["first_failures.rank"], [37, *range(37), *range(38, 66)])
        self.assertRegex(self.assay("compare", "a", "e", status=2).stdout, r"rank 64 +error: Cut-op2.output.0")
        for index in range(3):
            self.assay("compare", "a", "e", "--shard", f"{index}/3", "--only", "failed", "-o", "{shard}.json",
                       status=None)
        self.assertEqual(self.report("merge", "0.json", "1.json", "2.json", status=2)["summary"], whole)

    @unittest.skipUnless(shutil.which("mpirun.openmpi"), "Open MPI is not installed")
    def test_under_mpirun(self):
        # It would stop every rank when one fails, and the flag against that differs between its versions.
        launcher = ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "-n", "4",
                    "sh", "-c", '"$@"; true', "sh"]
        command = [ASSAY, "compare", "a", "e", "--shard", "auto", "-q", "-o", "shard-{shard}.json"]
        done = subprocess.run(launcher + command, cwd=self.folder, capture_output=True, text=True, timeout=120,
                              env=UNLAUNCHED, stdin=subprocess.DEVNULL)
        self.assertEqual(len(list(self.folder.glob("shard-*.json"))), 4, done.stderr)
        self.check_merge(4)

    def test_each_launcher_is_understood(self):
        array = "SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_COUNT=8 "
        for variables, index, count in [("PMI_RANK=2 PMI_SIZE=16", 2, 16), ("SLURM_PROCID=5 SLURM_NTASKS=32", 5, 32),
                                        ("SLURM_PROCID=0 SLURM_NTASKS=9 PMI_RANK=2 PMI_SIZE=16", 2, 16),
                                        (array + "SLURM_PROCID=0 SLURM_NTASKS=1", 2, 8),
                                        (array + "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=4", 9, 32)]:
            environment = {**UNLAUNCHED, **dict(each.split("=") for each in variables.split())}
            command = ["compare", "a", "e", "--shard", "auto"]
            done = self.assay(*command, "--format", "json", status=1, env=environment)
            self.assertEqual(json.loads(done.stdout)["shard"], {"index": index, "count": count})
        self.assertIn("put {shard}", self.assay(*command, "-o", "r.json", status=2, env=environment).stderr)

    def test_shards_share_the_folder_of_msprobe_workbooks(self):
        for index in range(2):
            self.assay("compare", "a", "e", "--rank", "3,37", "--compat", "--shard", "auto", "-o", "books",
                       "-o", "{shard}.json", status=None, env={**UNLAUNCHED, "PMI_RANK": str(index), "PMI_SIZE": "2"})
        self.assay("merge", "0.json", "1.json", "--compat", "-o", "merged", status=None)
        for folder in ("books", "merged"):
            self.assertEqual(sorted(path.name.split("_")[2] for path in (self.folder / folder).iterdir()), ["3", "37"])

    def test_a_refused_merge_leaves_the_earlier_report(self):
        self.assay("compare", "a", "e", "--shard", "0/2", "-o", "0.json", status=1)
        self.assay("compare", "a", "e", "--shard", "1/2", "--rtol", "1", "-o", "1.json", status=1)
        earlier = self.write("r.csv", "earlier")
        for reports, cause in [("0.json", "shard 1 of 2 is missing"), ("0.json 0.json", "repeated"),
                               ("0.json 1.json", '"rule" differs')]:
            self.assertIn(cause, self.assay("merge", *reports.split(), "-o", "r.csv", status=2).stderr)
        self.assertEqual(earlier.read_text(), "earlier")

    def test_one_report_of_chosen_ranks_is_converted(self):
        printed = self.assay("compare", "a", "e", "--rank", "37,2", "--step", "0", "--format", "json", status=1).stdout
        converted = self.assay("merge", "/dev/stdin", "--format", "csv", status=1, input=printed).stdout
        self.assertEqual([row["rank"] for row in csv.DictReader(converted.splitlines())], ["2", "2", "37", "37"])
