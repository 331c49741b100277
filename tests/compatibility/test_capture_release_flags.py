"""The commands, flags, causes and JSON names that the capture release added."""
import gzip
import json

import numpy as np
from capture_release import moved, spread, write_capture
from release import ReleaseTest

X, Y, Z = (spread(seed, 16, 32) for seed in (1, 2, 3))


class RunsTest(ReleaseTest):
    def runs(self, keys=None, **runs):
        """Each is the tensors of a capture, or a list of those for its ranks."""
        for name, tensors in runs.items():
            for old in (self.folder / name).glob("capture*"):
                old.unlink()
            for rank, each in enumerate(tensors) if isinstance(tensors, list) else [(None, tensors)]:
                write_capture(self.folder / name, each, rank=rank, keys=keys)

    def assertHolds(self, found, **wanted):
        self.assertEqual({name: found.get(name, "(absent)") for name in wanted}, wanted)

    def assertSummary(self, command, status=0, **wanted):
        self.assertHolds(self.report(command, status)["summary"], **wanted)


class Commands(RunsTest):
    def test_completion_and_components(self):
        for shell in ("bash", "zsh", "fish"):
            self.assertIn("save-pairs", self.assay(f"completion {shell}"))
        self.assertRegex(self.assay("--version"), r"components:.* json")

    def test_fingerprint_takes_the_flags_of_every_command(self):
        for command in ("fingerprint --help", "fingerprint -h", "help fingerprint"):
            self.assertIn("--control", self.assay(command))
        self.assay("fingerprint expected f --compat -q -o r.csv --output r.md --output_path r.xml --all --color never")
        self.assertEqual(self.read("r.xml").count("<testcase"), 6)
        report = self.report("fingerprint expected f --tag a=1 --only failed --threads 2 --quiet")
        self.assertHolds(report, job="fingerprint", tags={"a": "1"}, rows=[])

    def test_fingerprint_chooses_and_reads_tensors(self):
        self.assertEqual(self.column("step", "fingerprint expected f --rank 0 --step 0,1"), [0, 0, 1, 1])
        for flags in ("--include Add", "--exclude Mul"):
            self.assertEqual(self.column("name", f"fingerprint expected f {flags}"), ["Add-op1.output.0"] * 3)
        np.save(self.folder / "bytes.npy", np.frombuffer(b"\x38\x40", "V1"))
        self.assay("fingerprint bytes.npy f --byte-type e4m3")
        self.assertEqual(self.column("expected_max", "compare f f"), [2])

    def test_fingerprint_keeps_precision_and_noise(self):
        self.runs(a={"x": moved(X, 4)}, e={"x": X}, c={"x": moved(X, 5)})
        for flags, status in (("", 1), ("--precision bf16", 0), ("--control c", 0)):
            report = self.report(f"fingerprint e f {flags}")
            self.assay("compare a f", status)
        self.assertHolds(report["settings"], run="e", file="f", controls=["c"])
        self.assertHolds(report["rows"][0], dtype="float32", shape=[16, 32], basis="values", noise=2 ** -8)
        self.assertHolds(report["summary"], bytes=(self.folder / "f").stat().st_size)


class Compare(RunsTest):
    def test_control(self):
        self.runs(a={"x": moved(X, 4)}, e={"x": X}, c={"x": moved(X, 5)}, other={"y": Y})
        self.assay("compare a e", 1)
        report = self.report("compare a e --control c --control other")
        self.assertHolds(report["rows"][0], noise=2 ** -8, noise_ratio=1)
        self.assertHolds(report["settings"], controls=["c", "other"])
        self.assertHolds(report["summary"], with_far_control=1, with_unused_control=1, loosest_limit=4 * 2 ** -8,
                         loosest_limit_name="x")
        self.assertLessEqual({"first_with_far_control", "first_with_unused_control"}, report["summary"].keys())
        self.runs(c={"x": X})
        self.assertIn("identical_control", self.report("compare a e --control c", 1)["summary"])

    def test_before(self):
        """The update is doubled."""
        self.runs(a={"w": X + Y / 2 ** 9, "v": Z}, e={"w": X + Y / 2 ** 10, "v": Z}, start={"w": X})
        self.assay("compare a e --precision bf16")
        report = self.report("compare a e --before start", 1)
        self.assertHolds(report["rows"][0], rel_l2=1)
        self.assertHolds(report["settings"], before="start")
        self.assertHolds(report["summary"], without_before=1, first_without_before="v")

    def test_pair(self):
        self.runs(a={"p": X, "q": Y}, e={"x": X, "y": Y})
        self.assay("compare a e --pair name", 2)
        report = self.report("compare a e --pair value --save-pairs pairs.csv")
        self.assertEqual([row["actual_name"] for row in report["rows"]], ["p", "q"])
        self.assertHolds(report["settings"], pair="value")
        self.assay("compare a e --rename-file pairs.csv")

    def test_what_pairing_by_value_doubts(self):
        self.runs(a={"p": X, "q": Y, "r": Z}, e={"x": X, "y": Y + X[0] / 8, "z": Z})
        self.assertSummary("compare a e --pair value", near_misses=1, first_near_miss="y")
        self.runs(e={"x": X, "y": spread(4, 16, 32), "z": Z})
        self.assertSummary("compare a e --pair value", unpaired_of_equal_size=1, first_unpaired_of_equal_size="y")
        self.runs({"y": ["@role=output"], "r": ["@role=output"]}, a={"q": Y, "r": Z}, e={"y": Y, "z": Z})
        self.assertIn("output", self.column("cause", "compare a e --pair value", 1))

    def test_join(self):
        self.runs(e={"x": X})
        for pieces, cause in [([X[:8], X[8:]], None), ([X[8:], X[:8]], "rank_order"), ([Y, X - Y], "all_reduce"),
                              ([X, X[:0]], "shape")]:
            self.runs(a=[{"x": piece} for piece in pieces])
            report = self.report("compare a e --join", int(cause is not None))
            self.assertHolds(report["rows"][0], cause=cause)
        self.assertHolds(report["settings"], join=True)
        self.runs(a=[{"x": X[:8]}, {"x": 2 * X[8:]}])
        row = self.report("compare a e --join", 1)["rows"][0]
        self.assertEqual((row["faulty_ranks"], type(row["lined_up"])), ([1], str))
        for rank in (0, 2):
            write_capture(self.folder / "gap", {"x": X}, rank=rank)
        self.assertEqual(self.column("cause", "compare gap e --join", 1), ["replicas"])

    def test_what_joining_doubts(self):
        self.runs({"w.grad": ["@role=local_gradient"]}, e={"short": X[:2], "first": Z, "w.grad": X},
                  a=[{"short": X[:1], "first": Z, "w.grad": Y}, {"short": X[1:2], "w.grad": Z},
                     {"short": X[:0], "w.grad": X - Y - Z}])
        self.assertSummary("compare a e --join", with_empty_piece=1, first_with_empty_piece="short", on_some_ranks=1,
                           first_on_some_ranks="first", without_all_reduce=1, first_without_all_reduce="w.grad")

    def test_align(self):
        self.runs(a={"x": np.vstack([X, Y]), "y": Y.T}, e={"x": X, "y": Y})
        self.assertEqual(self.column("cause", "compare a e", 1), ["padding", "layout"])
        report = self.report("compare a e --align")
        self.assertHolds(report["rows"][0], cut_share=0.5)
        self.assertHolds(report["settings"], align=True)
        self.assertHolds(report["summary"], compared_in_part=1, first_compared_in_part="x")

    def test_causes(self):
        faults = {"channel": X + Y[0], "row_scale": X * (2 + Y[:, :1]), "pointwise": X + X ** 3 / 8}
        self.runs(a=faults, e=dict.fromkeys(faults, X))
        self.assertEqual(self.column("cause", "compare a e", 1), list(faults))

    def test_what_was_not_compared(self):
        for side in ("a", "e"):
            (self.folder / side).mkdir()
            (self.folder / side / "run.log").write_text("done\n")
            np.save(self.folder / side / "x.npy", np.where(np.arange(32) == 0, X, np.nan))
            np.save(self.folder / side / "words.npy", np.array(["a"]))
        self.assertSummary("compare a e", other_files=2, not_compared=1, first_not_compared="words", little_finite=1,
                           first_little_finite="x")
        self.runs({"y": ["optional=1"]}, full={"x": X, "y": Y}, fused={"x": X})
        self.assertSummary("compare fused full", optional_unpaired=1)
        self.write("lost.json", self.read("expected.json").replace('"Max"', '"data_name": "lost.pt", "Max"'))
        summary = self.report("compare lost.json expected.json")["summary"]
        self.assertEqual((summary["unread_value_files"], summary["first_unread_value_file"][-7:]), (1, "lost.pt"))
        self.assertIn(summary["vector_path"], ("avx512", "avx2", "portable"))

    def test_an_unknown_order(self):
        np.savez(self.folder / "e.npz", p=X, q=Y)
        np.savez(self.folder / "a.npz", p=2 * X, q=2 * Y)
        self.assertSummary("compare a.npz e.npz", 1, failed_in_unknown_order=2, first_failed_in_unknown_order="p")
        np.savez(self.folder / "a.npz", p=moved(X, 4, -14), q=moved(Y, 4, -13))
        self.assertSummary("compare a.npz e.npz", passed_in_unknown_order=1, first_passed_in_unknown_order="q")

    def test_small_elements(self):
        uneven = X * np.where(np.arange(32) == 0, np.float32(2 ** 20), np.float32(1))
        self.runs(a={"x": moved(uneven, 4, -22)}, e={"x": uneven})
        self.assertSummary("compare a e", with_small_elements=1, first_with_small_elements="x")

    def test_a_near_tie(self):
        experts = spread(4, 4, 16, 32)
        for side, lead in (("e", 2 ** -22), ("a", -2 ** -22)):
            scores = spread(5, 16, 4)
            scores[5] = 1, 1 + lead, 0, 0
            choice = scores.argmax(1)
            self.runs(**{side: {"scores": scores, "choice": choice, "output": experts[choice, np.arange(16)]}})
        self.assertSummary("compare a e", with_tied_rows=1, first_with_tied_rows="output")

    def test_raw_bytes(self):
        for name, values in (("a.bin", 2 * X), ("e.raw", X)):
            values.astype("<f4").tofile(self.folder / name)
        self.assertEqual(self.column("rel_l2", "compare a.bin e.raw --byte-type float32", 1), [1])


class OtherJobs(RunsTest):
    def test_bench_takes_several_files_and_patterns(self):
        (self.folder / "new.csv.gz").write_bytes(gzip.compress(self.read("new.csv").encode()))
        self.write("again.csv", self.read("old.csv"))
        files = "--old old.csv --old again.csv --new new.csv --new new.csv.gz --ignore score"
        self.assertEqual(self.column("ratio", f"bench {files} --include sort", 1), [2])
        self.assertEqual(self.column("ratio", f"bench {files} --exclude sort"), [1])

    def test_lower_is_better(self):
        """Each value doubles, under the name of a rate."""
        for name, source in (("old", "old.csv"), ("new", "new.csv"), ("times", "stored/times.csv")):
            self.write(f"{name}.csv", self.read(source).replace("score", "tokens/s").replace("bert", "throughput"))
        for flags, status in (("", 0), ("--lower-is-better", 1)):
            self.assay(f"bench old.csv new.csv --value tokens/s --key name {flags}", status)
            self.assay(f"trend times.csv {flags and flags + ' throughput'}", status)
            best = self.column("tokens/s", f"report old.csv --best-per size --value tokens/s {flags}")
            self.assertEqual(best, [9.96 if flags else 10.04])
            self.assay(f"record {status}.csv throughput=2 throughput=4 --date d {flags and flags + ' throughput'}")
            self.assertEqual(self.read(f"{status}.csv").split()[1], "d,2" if flags else "d,4")

    def test_a_profilers_trace(self):
        """Each launch takes 5 microseconds, of which 2 are spent within it."""
        spans = [{"ph": "X", "name": name, "cat": "op", "pid": 1, "tid": 1, "ts": 10 * launch + start, "dur": time}
                 for launch in range(3) for name, start, time in (("outer", 0, 5), ("inner", 1, 2))]
        self.write("trace.json", json.dumps(spans))
        row = next(row for row in self.report("report trace.json")["rows"] if row["name"] == "outer")
        self.assertHolds(row, category="op", launches=3, stddev=0)
        np.testing.assert_allclose([row["mean"], row["inclusive"], row["total"], *row["samples"]],
                                   [3e-6, 5e-6, 9e-6, 3e-6, 3e-6, 3e-6])
        self.assertHolds(self.report("bench trace.json trace.json")["rows"][0], old_launches=3, new_launches=3)

    def test_check_and_trace(self):
        fields = self.column("failed_fields", "check runs/mlp/seed1.log --test suite/mnist --os windows", 1)
        self.assertIn("loss", fields[1][0])
        self.assertSummary("trace graphs --scope net.py::Net", 1, optimized=False, hidden_moves=0)
