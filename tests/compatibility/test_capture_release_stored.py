"""What the capture release stored opens whole, and fingerprints are still made byte for byte as it made them."""
import json
import re
import shutil
import zlib

import numpy as np
from capture_release import control, moved, part, reference, splitmix, spread, write_capture
from release import HERE, ReleaseTest
from test_stored import FREE, losses

# The commands that wrote the files in stored_runs/, from the runs of write_inputs().
FINGERPRINTS = {"controls.fingerprint": "fingerprint reference {} --control control1 --control control2",
                "tree.fingerprint": "fingerprint tree {}",
                "ranks.fingerprint": "fingerprint stored_runs/ranks {} --include output.0|logits --step 1",
                "statistics.fingerprint": "fingerprint expected.json {}"}
PAIRS = "compare renamed reference --pair value --save-pairs {}"
REPORT = "compare faulty stored_runs/ranks --control healthy --rank 1 --step 1 --include mlp --tag run=nightly"
ALSO_FREE = FREE | {"subject", "dump_warnings", "loosest_limit", "loosest_limit_name", "factor"}


def write_inputs(folder):
    write_capture(folder / "reference", reference())
    write_capture(folder / "renamed", {f"node {at}, fused": values for at, values in enumerate(reference().values())})
    for seed in (1, 2):
        write_capture(folder / f"control{seed}", control(10 + seed))
    for step in range(2):
        (folder / f"tree/step{step}").mkdir(parents=True)
        np.save(folder / f"tree/step{step}/x.npy", spread(step, 3))
    for rank in range(2):
        steps = [part(rank, 0), part(rank, 1)]
        write_capture(folder / "ranks", *steps, rank=rank)
        write_capture(folder / "healthy", *({name: moved(values, 7, -12) if values.dtype == "f4" else values
                                             for name, values in step.items()} for step in steps), rank=rank)
        steps[1]["mlp.output.0"] *= 1 + rank
        write_capture(folder / "faulty", *steps, rank=rank, keys={"mlp.output.0": ["source=port.py:40"]})


class StoredTest(ReleaseTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(HERE / "stored_runs", self.folder / "stored_runs")
        write_inputs(self.folder)

    def rows(self, command, status=0):
        return {row["name"]: row for row in self.report(command, status)["rows"]}


class Captures(StoredTest):
    def test_ranks_and_steps_hold_what_was_added(self):
        report = self.report("compare stored_runs/ranks ranks --rule exact")
        self.assertEqual([(row["step"], row["rank"], row["name"], row["verdict"], row["source"])
                          for row in report["rows"]],
                         [(step, rank, name, "pass", f"model.py:{line}") for step in range(2) for rank in range(2)
                          for line, name in enumerate(part(rank, step), 1)])
        self.assertIn("the cache", report["summary"]["dump_warnings"][0])

    def test_precision_and_optional_count(self):
        tensors = part(0, 0)
        del tensors["mlp.output.1"]
        for name in ("mlp.output.0", "mlp.output.0.grad"):
            tensors[name] = moved(tensors[name], 7)
        write_capture(self.folder / "rough", tensors, rank=0)
        rows = self.rows("compare rough stored_runs/ranks --rank 0 --step 0", 1)
        self.assertEqual({name: row["verdict"] for name, row in rows.items() if row["verdict"] != "pass"},
                         {"mlp.output.0": "fail", "mlp.output.1": "skip"})

    def test_placements_say_how_the_pieces_join(self):
        write_capture(self.folder / "whole", *({"logits": spread(step, 4, 8)} for step in range(2)))
        self.assertEqual(self.column("rel_l2", "compare stored_runs/ranks whole --join --include logits"), [0, 0])

    def test_a_run_that_ended_early_is_compared_as_far_as_it_came(self):
        rows = self.report("compare stored_runs/ended_early reference --rule exact", 2)["rows"]
        self.assertEqual([row["name"] for row in rows if row["verdict"] == "pass"], ["whole"])
        self.assertEqual(["out of memory" in row["message"] for row in rows if row["verdict"] == "error"], [True])

    def test_a_capture_of_fingerprints_judges(self):
        for factor in (1, 2):
            write_capture(self.folder / "run", {name: factor * reference()[name] for name in ("one_band", "whole")})
            report = self.report("compare run stored_runs/of_fingerprints", factor - 1)
            np.testing.assert_allclose([row["rel_l2"] for row in report["rows"]], [factor - 1] * 2, rtol=0.25)
            self.assertEqual((report["rows"][0]["basis"], report["summary"]["estimated"]), ("fingerprint", 1))


class Fingerprints(StoredTest):
    def judged(self, tensors, status):
        write_capture(self.folder / "run", tensors)
        return self.rows("compare run stored_runs/controls.fingerprint", status)

    def test_each_is_made_again_with_the_same_bytes(self):
        for name, command in FINGERPRINTS.items():
            with self.subTest(name):
                self.assay(command.format(name))
                self.assertEqual((self.folder / name).read_bytes(), (self.folder / "stored_runs" / name).read_bytes())

    def test_the_stored_sums_and_checksum_are_the_documented_ones(self):
        stored = (self.folder / "stored_runs/controls.fingerprint").read_bytes()
        body, _, checksum = stored.rpartition(b"end\tcrc=")
        self.assertEqual(int(checksum), zlib.crc32(body))

        values = reference()["one_band"].ravel()
        at = np.arange(values.size)
        runs, places = (splitmix(at // 256) % np.uint64(65536)).astype("i8"), at % 256
        hashes = splitmix(~(8 * (runs >> 8 & 127) + places))
        weights = (53248 + (hashes >> np.uint64(1)) % np.uint64(24576)) / 65536
        weights[(hashes % np.uint64(2) == 1) ^ (runs >> 15 == 1)] *= -1
        offset = int(re.search(rb"\tname=one_band\t.*offset=(\d+)", stored)[1])
        np.testing.assert_array_equal(np.frombuffer(stored, "<f8", 256, offset + 8 * (4 + 3 * 7 + 2)),
                                      np.bincount((runs + places) % 256, values * weights))

    def test_each_passes_its_own_run_from_either_side(self):
        for name, run, count in [("controls", "reference", 6), ("statistics", "expected.json", 1), ("tree", "tree", 2),
                                 ("ranks", "ranks --include output.0|logits --step 1", 8)]:
            run, _, flags = run.partition(" ")
            for sides in (f"{run} stored_runs/{name}.fingerprint", f"stored_runs/{name}.fingerprint {run}"):
                self.assertEqual(self.column("verdict", f"compare {sides} {flags}"), ["pass"] * count)
        self.assay("compare actual.json stored_runs/statistics.fingerprint", 1)

    def test_the_stored_noise_lets_a_third_control_pass(self):
        rows = self.judged(control(13), 0)
        for name in ("one_band", "whole", "nonfinite", "complex"):
            np.testing.assert_allclose([rows[name]["noise"], rows[name]["rel_l2"]], 2 ** -8, rtol=0.25, err_msg=name)
        self.assay("compare run reference", 1)

    def test_a_fault_in_each_kind_of_tensor_fails(self):
        for name in reference():
            tensors = reference()
            if name == "integers":
                tensors[name][300] += 1  # No double can tell these apart.
            elif name == "nonfinite":
                tensors[name] = np.roll(tensors[name], 1)
            elif name == "three_bands":
                tensors[name][3, :31] *= -1  # The middle band, beside a mask that is 1,000 times as large.
            else:
                tensors[name] = tensors[name].conj() if name == "complex" else tensors[name] * 2
            rows = self.judged(tensors, 1)
            self.assertEqual([each for each in rows if rows[each]["verdict"] != "pass"], [name])


class PairsAndReports(StoredTest):
    def test_saved_pairs_serve_as_a_table_of_names(self):
        self.assay(PAIRS.format("pairs.csv"))
        for table in ("stored_runs/pairs.csv", "stored_runs/pairs.csv --pair value", "pairs.csv"):
            rows = self.report(f"compare renamed reference --rename-file {table}")["rows"]
            self.assertEqual([(row["actual_name"], row["name"], row["verdict"]) for row in rows],
                             [(f"node {at}, fused", name, "pass") for at, name in enumerate(reference())])

    def test_the_report_opens_whole_and_todays_keeps_its_names(self):
        stored = json.loads(self.read("stored_runs/report.json"))
        for command in ("report", "merge"):
            opened = self.report(f"{command} stored_runs/report.json -o r.html -o r.xml -o r.md", 1)
            self.assertEqual(list(losses(stored, opened)), [])
        self.assertEqual(list(losses(stored, self.report(REPORT, 1), ALSO_FREE)), [])

    def test_the_report_names_the_doubled_tensor(self):
        rows = self.rows("report stored_runs/report.json", 1)
        self.assertEqual([name for name, row in rows.items() if row["verdict"] != "pass"], ["mlp.output.0"])
        wanted = {"rel_l2": 1, "noise": 2 ** -12, "noise_ratio": 2 ** 12, "cause": "scale", "module": "mlp",
                  "direction": "forward", "source": "port.py:40"}
        self.assertEqual(list(losses(wanted, rows["mlp.output.0"], {"message"})), [])
        self.assertEqual(rows["mlp.output.0.grad"]["direction"], "backward")
