"""assay fingerprint, and compare on what it writes. NumPy follows docs/fingerprints.md to check the format."""
import json
import shutil
import struct
import zlib

import numpy as np
from harness import REAL_DATA, CliTest, needs_real_data, unsanitized

DRAW = np.random.default_rng(0)
LARGE = DRAW.standard_normal((40, 75)).astype("f4")


def splitmix(x):
    x = np.asarray(x, "u8").reshape(-1) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


def documented_sums(values):
    table = splitmix(~np.arange(1280, dtype="u8"))
    weights = (53248 + (table >> np.uint64(1)) % np.uint64(24576)) / 65536 * np.where(table & np.uint64(1), -1, 1)
    run, place = np.divmod(np.arange(values.size), 256)
    bits = (splitmix(run) & np.uint64(0xFFFF)).astype(int)
    sums = np.zeros(512)
    signed = weights[8 * (bits >> 8 & 127) + place] * (-1) ** (bits >> 15)
    np.add.at(sums, (bits & 255) + place, values.ravel() * signed)
    return sums[:256] + sums[256:]


def with_noise(values, size):
    return (values * (1 + size * DRAW.standard_normal(values.shape))).astype(values.dtype)


class Fingerprint(CliTest):
    def run_of(self, folder, **changed):
        tensors = {"0.ids": np.arange(5000), "1.small": LARGE[0], "2.large": LARGE, "3.last": LARGE * 2}
        for name, values in tensors.items():
            (self.folder / folder).mkdir(parents=True, exist_ok=True)
            np.save(self.folder / folder / f"{name}.npy", changed.get(name[2:], values))
        return folder

    def test_the_file_is_as_documented(self):
        self.assay("fingerprint", self.run_of("run"), "f")
        content = (self.folder / "f").read_bytes()
        self.assertEqual(content[-19:], b"end\tcrc=%010d\n" % zlib.crc32(content[:-19]))

        def data_of(name):
            line = content[content.index(b"tensor\tname=" + name):].split(b"\n")[0].decode()
            return content[int(dict(field.split("=") for field in line.split("\t")[1:])["offset"]):]

        self.assertEqual(data_of(b"1.small")[:300], LARGE[0].tobytes())
        count, _, most, least, _, total, squares = struct.unpack_from("<2Q5d", data_of(b"2.large"), 32)
        self.assertEqual((count, most, least), (3000, LARGE.max(), LARGE.min()))
        np.testing.assert_allclose([total, squares], [LARGE.sum(dtype="f8"), np.square(LARGE, dtype="f8").sum()], 1e-12)
        np.testing.assert_array_equal(np.frombuffer(data_of(b"2.large"), "<f8", 256, 216), documented_sums(LARGE))

    def test_it_serves_as_either_side_or_both(self):
        self.assay("fingerprint", self.run_of("good"), "good.fingerprint")
        self.assay("fingerprint", self.run_of("bad", large=LARGE * 1.25), "bad.fingerprint")
        self.assertEqual(self.report("compare", "good", "good.fingerprint")["summary"]["estimated"], 3)
        for sides in (("bad", "good.fingerprint"), ("bad.fingerprint", "good"),
                      ("bad.fingerprint", "good.fingerprint")):
            report = self.report("compare", *sides, status=1)
            self.assertEqual([(row["verdict"], row["basis"]) for row in report["rows"]],
                             [("pass", "fingerprint"), ("pass", "values"), ("fail", "fingerprint"),
                              ("pass", "fingerprint")])
            row = report["rows"][2]
            self.assertEqual((row["evidence"], row.get("worst_index")), ("actual is 1.25 x expected", None))
            self.assertIn("are estimates", " ".join(report["summary"]["notes"]))

    def test_a_fingerprint_of_a_fingerprint_is_the_same_file_on_any_threads(self):
        self.assay("fingerprint", self.run_of("run"), "a", "--control", self.run_of("c", large=with_noise(LARGE, 1e-3)))
        self.assay("fingerprint", "a", "b", "--threads", 1)
        self.assertEqual((self.folder / "a").read_bytes(), (self.folder / "b").read_bytes())

    def test_stored_noise_sets_the_limits_but_only_as_the_references(self):
        def noisy(folder, size):
            return self.run_of(folder, small=with_noise(LARGE[0], size), large=with_noise(LARGE, size))

        self.assay("fingerprint", self.run_of("run"), "plain")
        self.assay("fingerprint", "run", "measured", "--control", noisy("c1", 1e-3), "--control", noisy("c2", 1e-3))
        self.assay("compare", noisy("healthy", 1e-3), "plain", status=1)
        self.assay("compare", "healthy", "plain", "--control", "c1")
        for row in self.report("compare", "healthy", "measured")["rows"][1:3]:
            self.assertAlmostEqual(row["noise"], 1e-3, delta=4e-4)
        self.assay("compare", noisy("faulty", 2e-2), "measured", status=1)
        self.assertIn("only the reference's", self.assay("compare", "measured", "healthy", status=1).stderr)
        done = self.assay("compare", "healthy", "run", "--control", "plain", status=1)
        self.assertIn("is a fingerprint", done.stderr)

    def test_the_noise_of_a_narrow_type_does_not_excuse_a_wide_one(self):
        self.assay("fingerprint", self.run_of("run"), "f", "--control", self.run_of("half", large=LARGE.astype("f2")))
        done = self.assay("compare", self.run_of("bad", large=with_noise(LARGE, 3e-4)), "f", status=1)
        self.assertIn("in a coarser type", done.stderr)

    def test_steps_and_ranks_stay_apart_and_shards_merge(self):
        for step in (0, 1):
            self.run_of(f"good/step{step}/rank0")
            self.run_of(f"bad/step{step}/rank0", last=LARGE * (2 + step))
        for run in ("good", "bad"):
            self.assay("fingerprint", run, f"{run}.fingerprint")
        for actual in ("bad", "bad.fingerprint"):
            whole = self.report("compare", actual, "good.fingerprint", status=1)
            self.assertEqual([(row["name"], row["step"]) for row in whole["rows"] if row["verdict"] != "pass"],
                             [("step1/rank0/3.last", 1)])
        for shard in (0, 1):
            self.assay("compare", actual, "good.fingerprint", "--shard", f"{shard}/2", "-o", f"{shard}.json",
                       status=shard)
        self.assertEqual(self.report("merge", "0.json", "1.json", status=1)["summary"], whole["summary"])

    def test_it_takes_one_file_raw_bytes_and_statistics(self):
        np.save(self.folder / "one.npy", LARGE)
        self.write("raw.bin", LARGE.tobytes())
        self.assertIn("--byte-type", self.assay("fingerprint", "raw.bin", "raw", status=2).stdout)
        self.assay("fingerprint", "raw.bin", "raw", "--byte-type", "f32")
        self.assay("fingerprint", "one.npy", "one")
        for sides in (("one.npy", "raw"), ("raw.bin", "one"), ("raw", "one")):
            self.assertEqual(self.report("compare", *sides)["summary"]["passed"], 1)
        for run, largest in (("e", 2.5), ("a", 3.5)):
            self.write(f"{run}/statistic.csv", "Op Name,Task ID,Stream ID,Timestamp,IO,Slot,Data Type,Shape,Max Value\n"
                       f'Add,0,0,1,output,0,float32,"(2,2)",{largest}\n')
        self.assay("fingerprint", "e", "statistics")
        self.assay("compare", "e", "statistics")
        self.assertEqual(self.report("compare", "a", "statistics", status=1)["rows"][0]["max_diff"], 1)

    def test_what_needs_elements_is_refused(self):
        self.assay("fingerprint", self.run_of("run"), "f")
        for flags in ("--rtol 0.1", "--rule exact", "--ulps 3", "--rule msprobe", "--align", "--join", "--pair value",
                      "--before run"):
            self.assertIn("elements", self.assay("compare", "run", "f", *flags.split(), status=2).stderr)

    def test_a_cut_or_damaged_file_is_an_error(self):
        self.assay("fingerprint", self.run_of("run"), "f")
        content = (self.folder / "f").read_bytes()
        places = [0, 5, 27, 30, len(content) - 19, len(content) - 1, *DRAW.integers(0, len(content), 10)]
        for damaged in [content.replace(b"\n", b"\r\n"), content + b"x", *(content[:at] for at in places),
                        *(content[:at] + bytes([content[at] ^ 4]) + content[at + 1:] for at in places)]:
            self.write("d.fingerprint", damaged)
            self.assertIn("d.fingerprint", self.assay("compare", "run", "d.fingerprint", status=2).stderr)

    def test_a_run_that_cannot_be_read_whole_leaves_the_old_file(self):
        self.assay("fingerprint", self.run_of("run"), "f")
        before = (self.folder / "f").read_bytes()
        shutil.copytree(self.folder / "run", self.folder / "cut")
        self.write("cut/3.last.npy", (self.folder / "run/3.last.npy").read_bytes()[:-4])
        self.assertIn("was not written", self.assay("fingerprint", "cut", "f", status=2).stdout)
        self.assay("fingerprint", "run", "f", "--control", "cut", status=2)
        self.assay("fingerprint", "run", "f", "--include", "nothing", status=2)
        self.assertEqual((self.folder / "f").read_bytes(), before)
        self.assertIn("is no fingerprint", self.assay("fingerprint", "f", "run/0.ids.npy", status=2).stderr)

    @needs_real_data
    @unsanitized
    def test_on_trained_models_it_gets_at_most_three_more_cases_wrong_than_whole_runs(self):
        root = REAL_DATA / "trained-runs"
        wrong = {"whole": 0, "fingerprint": 0}
        for case in json.loads((root / "cases.json").read_text()):
            controls = [word for each in case["controls"] for word in ("--control", root / each)]
            self.assay("fingerprint", root / case["expected"], "f", *controls)
            for kind, reference in (("whole", [root / case["expected"], *controls]), ("fingerprint", ["f"])):
                summary = self.report("compare", root / case["actual"], *reference, status=None)["summary"]
                wrong[kind] += summary["first_divergence"] not in (case["first_divergence"] or [None])
        self.assertLessEqual(wrong["fingerprint"], wrong["whole"] + 3)
