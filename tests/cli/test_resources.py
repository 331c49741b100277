"""compare within the limits of a process, and the quick paths for large inputs against the plain ones."""
import itertools
import os
import random
import resource
import subprocess

import numpy as np
from harness import ASSAY, CliTest, unsanitized


def few_files():
    resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))


class Resources(CliTest):
    def test_many_threads_keep_within_the_limit_on_open_files(self):
        values = np.arange(40_000, dtype=np.float32)
        for side in ("a", "e", "c"):
            (self.folder / side).mkdir()
            for place in range(60):
                np.save(self.folder / side / f"{place}.npy", values)
                (np.savez, np.savez_compressed)[place % 2](self.folder / side / f"{place}z.npz", x=values[:20_000])
        done = self.assay("compare", "a", "e", "--control", "c", "--threads", 64, preexec_fn=few_files)
        self.assertIn("120 passed", done.stdout)

    def test_large_pairs_that_are_inflated_or_transposed_give_numpys_figures_on_any_threads(self):
        expected = np.random.default_rng(0).integers(-9, 9, (1100, 2000)).astype(np.float16)
        actual = expected.copy()
        actual[1077, 1234] += 0.25
        np.savez_compressed(self.folder / "e.npz", x=expected)
        np.savez_compressed(self.folder / "deflated.npz", x=actual)
        np.savez(self.folder / "fortran.npz", x=np.asfortranarray(actual))
        for name, threads in (("deflated.npz", 3), ("fortran.npz", 1), ("fortran.npz", 3)):
            row = self.report("compare", name, "e.npz", "--threads", threads, status=1)["rows"][0]
            self.assertEqual((row["worst_index"], row["euclidean"]), ([1077, 1234], 0.25))
            self.assertAlmostEqual(row["actual_l2norm"] / np.linalg.norm(actual.astype(np.float64)), 1, 12)

    def test_two_values_across_zero_are_as_many_ulps_apart_in_a_vector_as_alone(self):
        # NumPy rounds these to -1 and 2 of float16's least step.
        for side, value in (("a", -(0.5 + 2.0 ** -24)), ("e", 1.5)):
            np.save(self.folder / side, np.full(64, value * 2.0 ** -24, np.float32))
        self.assay("compare", "a.npy", "e.npy", "--ulps", 2, "--precision", "f16", status=1)
        self.assay("compare", "a.npy", "e.npy", "--ulps", 3, "--precision", "f16")

    def mebibytes_for_transposed(self, shape, pairs, *flags):
        np.save(self.folder / "x", np.ones(shape, np.float32, order="F"))
        for side, place in itertools.product("aec", range(pairs)):
            (self.folder / side).mkdir(exist_ok=True)
            os.link(self.folder / "x.npy", self.folder / side / f"{place}.npy")
        done = subprocess.run(["/usr/bin/time", "-f", "%M", ASSAY, "compare", "a", "e", "-q", *flags],
                              cwd=self.folder, capture_output=True, check=True)
        return int(done.stderr.split()[-1]) / 1024

    @unsanitized
    def test_many_threads_on_transposed_pairs_keep_within_256_mebibytes(self):
        self.assertLess(self.mebibytes_for_transposed((2048, 4096), 8, "--threads", "8"), 256)

    @unsanitized
    def test_memory_does_not_grow_with_the_number_of_pairs(self):
        # Below 32 MiB, glibc takes a buffer from its heap rather than from the system.
        self.assertLess(self.mebibytes_for_transposed((3072, 2048), 24, "--threads", "2"), 256)

    @unsanitized
    def test_transposed_controls_keep_within_256_mebibytes(self):
        flags = ("--control", "c", "--control", "c", "--threads", "2")
        self.assertLess(self.mebibytes_for_transposed((5000, 5003), 1, *flags), 256)

    def test_statistics_give_one_report_whether_or_not_they_can_stay_packed(self):
        draw = random.Random(1)
        for side in ("a", "e"):
            rows = [f"op{i // 3 % 400},{i % 2},0,{i + draw.randrange(3)},{('input', 'output')[i % 3 // 2]},{i % 3 % 2},"
                    f'float32,"({i % 5 + 1},2)",{1 + (draw.random() < 0.01)},-1,{i % 7},{"ab" * 16}\n'
                    for i in range(1500) if draw.random() > 0.02]
            self.write(f"{side}/rank_0/Net/0/0/statistic.csv", "Op Name,Task ID,Stream ID,Timestamp,IO,Slot,Data Type,"
                       "Shape,Max Value,Min Value,Zero Count,MD5\n" + "".join(rows))
        choices = [(), ("--exclude", "op1"), ("--rename", "op7=op8", "--threads", 1)]
        packed = [self.report("compare", "a", "e", *flags, status=1) for flags in choices]
        self.write("a/rank_0/Net/0/0/notes.txt", "With another file in the folder, the rows are listed.")
        for flags, report in zip(choices, packed):
            listed = self.report("compare", "a", "e", *flags, status=1)
            self.assertEqual(report["rows"], listed["rows"])
            pairing, *other_notes = report["summary"]["notes"]
            self.assertEqual([pairing + "; 1 other file with no tensor", *other_notes], listed["summary"]["notes"])
