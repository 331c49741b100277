"""Nothing passes that assay compare did not look at."""
import gzip
import json
import os
import pickle
import struct

import numpy as np
from dumps import STEP, DumpTest, f32, file_name, npy_bytes, safetensors_bytes
from harness import unsanitized

ADUMP = "Op Type,Op Name,Task ID,Stream ID,Timestamp,Input/Output,Slot,Data Size,Data Type,Format,Shape,"
ADUMP_STEP = "rank_0/20260101120000/step_0"


def noise(seed, size=4096):
    return np.random.default_rng(seed).normal(size=size).astype("f4")


def api_dump(**outputs):
    return json.dumps({"data": {name: {"output": [{"type": "Tensor", "dtype": "float32", "shape": [4], **figures}]}
                                for name, figures in outputs.items()}})


class Accounting(DumpTest):
    def on_both_sides(self, name, content):
        for side in "ae":
            self.write(f"{side}/{name}", content)

    def test_files_that_are_not_read_are_named_everywhere_and_count_against_the_share(self):
        for name in "wxyz":
            self.on_both_sides(f"{name}.npy", npy_bytes(f32(1)))
        self.on_both_sides("run.log", "loss 1")
        self.on_both_sides("logits.h5", b"\x89HDF")
        self.on_both_sides("cache.npy.gz", gzip.compress(npy_bytes(f32(1))))
        self.write("a/scores.csv", "0.5,0.25\n")
        done = self.assay("compare", "a", "e")
        self.assertIn("4 passed, 3 not compared", done.stdout.splitlines()[0])
        self.assertIn("3 tensors or files were not compared", done.stderr)
        reasons = {row["name"]: row["message"] for row in self.rows() if row["verdict"] == "skip"}
        self.assertEqual(set(reasons), {"logits.h5", "cache.npy.gz", "scores.csv"})
        self.assertIn("an HDF5 file, which assay does not read", reasons["logits.h5"])
        self.assertEqual(self.report("compare", "a", "e")["summary"]["paired_share"], 4 / 7)
        self.assay("compare", "a", "e", "--min-paired", "60%", status=1)
        self.assay("compare", "a", "e", "--min-paired", "100%", "--exclude", r"\.(h5|gz|csv)$")

    def test_content_and_not_the_name_says_what_is_no_tensor(self):
        self.on_both_sides("w.npy", npy_bytes(f32(1)))
        tensors = {"logits.out": f32(1, 2).tobytes(), "C.out": "1.0 2.0\n3.0 4.0", "lstm.h": npy_bytes(f32(1)),
                   "tokenizer_out.h5": "?", "mask.csv": "True,False", ".acts/l0": f32(3).tobytes(), "loss.txt": "0.5"}
        others = {"pid": "1234\n", "run.txt": "2026-12-29 05:00:01 step 1 loss 0.2345", ".git/index": b"\0",
                  "plot": b"\x89PNG\0", "vocab.json": '{"a": 0, "b": 1}', "empty": ""}
        for name, content in {**tensors, **others}.items():
            self.on_both_sides(name, content)
        self.assertEqual(self.verdicts("--min-paired", "0"), {"w": "pass", **dict.fromkeys(tensors, "skip")})

    def test_statistics_that_stand_in_for_unread_files_warn(self):
        self.on_both_sides("dump.json", api_dump(f={"Max": 1, "data_name": "f.pt"}))
        self.assertIn("statistics stand in for 1 file", self.assay("compare", "a", "e").stderr)

    def test_tensors_beside_a_dump_are_compared(self):
        for dump, content in (("dump.json", api_dump(f={"Max": 1})), (f"{STEP}/{file_name('f')}", npy_bytes(f32(1)))):
            with self.subTest(dump):
                self.setUp()
                self.on_both_sides(dump, content)
                self.save("a/loss.npy", f32(1))
                self.save("e/loss.npy", f32(2))
                self.assertEqual(self.verdicts(status=1), {"f": "pass", "loss": "fail"})

    def test_packed_floats_and_unknown_statistics_are_not_paired(self):
        head = json.dumps({"one": {"dtype": "U8", "shape": [1], "data_offsets": [0, 1]},
                           "packed": {"dtype": "F6_E2M3", "shape": [4], "data_offsets": [1, 4]}}).encode()
        self.on_both_sides("model.safetensors", struct.pack("<Q", len(head)) + head + b"abcd")
        self.assertEqual(self.verdicts("--min-paired", "100%", status=1),
                         {"one": "pass", "packed": "skip", "(all)": "fail"})
        self.setUp()
        self.save_figures({"known": ("1,1,1,1", "1,1,1,1"), "unknown": ("null,null,null,null", "1,1,1,1")})
        self.assertEqual(self.report("compare", "a", "e")["summary"]["paired"], 1)

    def test_a_file_of_another_format_is_called_that_whatever_its_ending(self):
        for name, content, called in (("x.h5", b"\x08\x07", "an HDF5 file"), ("x.npy", pickle.dumps(1), "a pickle"),
                                      ("x.safetensors", b"version https://git-lfs.github.com", "a Git LFS pointer"),
                                      ("x.npz", gzip.compress(b"1"), "a gzip file"), ("x.what", b"12", "in a format")):
            self.write(name, content)
            self.assertRegex(self.rows(sides=(name, name), status=2)[0]["message"], f"it is {called}.* does not read")

    def test_a_pass_with_almost_nothing_finite_warns(self):
        masked = np.where(np.tri(8) == 1, 1, -np.inf)
        for values, warns in ((np.full(99, np.inf), True), (f32(1, *[np.nan] * 98), True), (f32(), True),
                              (masked, False)):
            self.on_both_sides("t.npy", npy_bytes(values))
            self.assertEqual("almost nothing finite" in self.assay("compare", "a", "e").stderr, warns)

    def test_shards_add_up_and_report_knows_when_some_are_missing(self):
        for step in range(3):
            self.save_pair("op", f32(step), f32(step), folder=f"rank_0/Net/0/{step}")
            self.on_both_sides(f"rank_0/Net/0/{step}/extra.mat", b"?")
            self.on_both_sides(f"notes{step}.md", "")
        for shard in range(3):
            self.assay("compare", "a", "e", "--shard", f"{shard}/3", "-o", "s{shard}.json")
        self.assertEqual(self.report("merge", "s0.json", "s1.json", "s2.json"), self.report("compare", "a", "e"))
        self.assertIn("only 2 of 3 shards", self.assay("report", "s0.json", "s2.json").stderr)
        self.assertIn("only 1 of 3 shards", self.assay("report", "s1.json").stderr)
        self.assertNotIn("shards", self.assay("report", "s0.json", "s1.json", "s2.json").stderr)

    @unsanitized
    def test_running_out_of_memory_names_the_file(self):
        self.on_both_sides(f"{STEP}/statistic.csv", "Op Name,IO,Slot,Shape,Max Value\n" + "a,input,0,1,1\n" * 4_000_000)
        self.on_both_sides(f"{STEP}/notes.txt", "Alone in their folder, the rows would be packed, and fit.")
        self.assertRegex(self.assay("compare", "a", "e", capped=True, status=2).stderr, "statistic.csv: out of memory")


class Limits(DumpTest):
    def test_underflow_in_one_tensor_loosens_no_later_limit(self):
        tiny = noise(1) * np.float32(3e-7)
        for side, tensors in (("a", (tiny.astype("f2"), noise(2) * np.float32(1.001))), ("e", (tiny, noise(2)))):
            np.savez(self.folder / f"{side}.npz", *tensors)
        first, second = self.rows(sides=("a.npz", "e.npz"), status=1)
        self.assertEqual((first["verdict"], second["verdict"], second["limit"]), ("pass", "fail", 2.0 ** -14))

    def test_ulps_allow_no_flag_to_flip(self):
        self.save("a/mask.npy", np.array([True, False]))
        self.save("e/mask.npy", np.array([True, True]))
        self.save("a/bytes.npy", np.uint8([1, 0]))
        self.save("e/bytes.npy", np.uint8([0, 1]))
        self.assertEqual(self.verdicts("--rule", "ulp", status=1), {"mask": "fail", "bytes": "fail"})

    def test_float8_e4m3_is_taken_only_where_both_its_meanings_agree(self):
        for byte, value, name, status in ((0x77, 240, "float8_e4m3", 0), (0x78, 256, "float8_e4m3", 2),
                                          (0xFE, -448, "float8_e4m3", 2), (0x78, 256, "float8_e4m3fn", 0)):
            self.save("a/t.npy", np.array([byte], "u1").view("V1"))
            self.save("e/t.npy", f32(value))
            self.rows("--byte-type", name, status=status)


class Order(DumpTest):
    GOOD = {name: noise(seed) for seed, name in enumerate(("embed", "qkv", "attention", "head"))}
    BAD = {name: values if name == "embed" else 2 * values for name, values in GOOD.items()}

    def first_divergence(self, actual, expected):
        summary = self.report("compare", actual, expected, status=1)["summary"]
        return summary["first_divergence"], any("a guess" in warning for warning in summary.get("warnings", []))

    def test_an_archive_keeps_the_order_that_it_was_written_in_unless_that_is_sorted(self):
        for side, tensors in (("a", self.BAD), ("e", self.GOOD)):
            np.savez(self.write(f"{side}/run.npz", ""), **tensors)
            self.write(f"{side}.safetensors", safetensors_bytes(tensors))
            self.write(f"{side}-sorted.safetensors", safetensors_bytes(dict(sorted(tensors.items()))))
        self.assertEqual(self.first_divergence("a/run.npz", "e/run.npz"), ("qkv", False))
        self.assertEqual(self.first_divergence("a", "e"), ("run/qkv", False))
        self.assertEqual(self.first_divergence("a.safetensors", "e.safetensors"), ("qkv", False))
        self.assertEqual(self.first_divergence("a/run.npz", "e-sorted.safetensors"), ("qkv", False))
        self.assertEqual(self.first_divergence("a-sorted.safetensors", "e-sorted.safetensors"), ("attention", True))

    def test_names_give_the_order_only_if_each_has_a_number_of_its_own(self):
        for names, first in ((("9.b", "10.a"), ("9.b", False)), (("op9_b", "op10_a"), ("op9_b", False)),
                             (("layers.3.mlp", "lm_head"), ("layers.3.mlp", True)),
                             (("0.b", "0.a"), ("0.a", True))):
            self.setUp()
            for name in names:
                self.save(f"a/{name}.npy", f32(1))
                self.save(f"e/{name}.npy", f32(2))
            self.assertEqual(self.first_divergence("a", "e"), first)

    def test_plain_folders_are_steps_and_ranks_and_keep_their_names(self):
        for side in "ae":
            for rank in 0, 1:
                self.save(f"{side}/step1/rank{rank}/0.matmul.npy", f32(2 if (side, rank) == ("a", 1) else 1))
                self.save(f"{side}/step1/rank{rank}/1.all_reduce.npy", f32(3 if side == "a" else 2))
        self.assertEqual(self.first_divergence("a", "e"), ("step1/rank1/0.matmul", False))
        rows = self.rows("--step", "1", "--rank", "0", "--include", "^step1/rank0/0")
        self.assertEqual([(row["step"], row["rank"]) for row in rows], [(1, 0)])

        (self.folder / "a/step1").rename(self.folder / "a/step7")
        self.assertEqual(len(self.rows("--rename", "step7=step1", "--step", "1", status=1)), 4)

    def test_equal_names_pair_wherever_their_step_stands(self):
        for name in ("a/step1/x.npy", "e/step1/x.npy", "e/step2/x.npy", "e/step1/last.npy"):
            self.save(name, f32(1))
        self.save("a/last.npy", f32(2))
        np.savez(self.folder / "a/step2.npz", x=f32(2))
        self.assertEqual(self.verdicts("--rename", "^last=step1/last", "--allow-missing", status=1),
                         {"step1/x": "pass", "step1/last": "fail", "step2/x": "fail"})

    def test_a_pass_that_rests_on_a_guessed_order_warns(self):
        self.save("a/half.npy", (noise(1) * 1.002).astype("f2"))
        self.save("a/later.npy", noise(2) + 1e-3 * noise(3))
        self.save("e/half.npy", noise(1))
        self.save("e/later.npy", noise(2))
        self.assertIn("passed only by the error of one whose name", self.assay("compare", "a", "e").stderr)


class Dumpers(DumpTest):
    def test_adump_shapes_and_unknown_figures(self):
        for side, top in (("a", 9), ("e", 2)):
            self.write(f"{side}/{ADUMP_STEP}/statistic.csv", ADUMP + "Max Value,Min Value\n"
                       f"Mul,op,4,10,1767268800000002,Output,0,96,DT_FLOAT,ND,2x3x4,{top},NA\n")
        row, = self.rows(status=1)
        self.assertEqual((row["actual_shape"], row["max_diff"], row["min_diff"]), ([2, 3, 4], 7, None))

    def test_a_row_counts_unless_its_tensor_has_a_file(self):
        for side, digit in (("a", "1"), ("e", "2")):
            self.write(f"{side}/{ADUMP_STEP}/{file_name('net_Cast', tail='ND.BF16')}", b"\x80\x3f")
            self.write(f"{side}/{ADUMP_STEP}/statistic.csv", ADUMP + "MD5 Value\n" + "".join(
                f"Op,{op},0,0,1767268800000001,output,0,4,FLOAT,ND,(1),{digit * 32}\n"
                for op in ("net/Cast", "net/Add")))
        self.assertEqual(self.verdicts(status=1), {"net_Cast": "pass", "net/Add": "fail"})

    def test_complex_statistics_and_the_folders_of_jit_cells(self):
        for side, top in (("a", 1000), ("e", 1)):
            self.write(f"{side}/pynative/step0/rank0/dump.json", api_dump(fft={"dtype": "complex64", "Max": top}))
            self.write(f"{side}/graph/step0/rank0/dump.json", api_dump(cell={"Max": top}))
        self.assertEqual(self.verdicts(status=1), {"fft": "fail", "cell": "fail"})

    def test_a_batch_script_without_srun_is_one_process(self):
        for rank in range(4):
            self.save_pair("op", f32(rank), f32(rank % 3), folder=f"rank_{rank}/Net/0/0")
        self.assay("compare", "a", "e", "--shard", "auto", status=1,
                   env={**os.environ, "SLURM_PROCID": "0", "SLURM_NTASKS": "4"})

    def test_a_lone_process_is_rank_0_and_its_wide_statistics_are_float32(self):
        third = np.float32(1 / 3)
        for side, pid, top in (("a", 811, third), ("e", 907, np.nextafter(third, np.float32(1)))):
            self.write(f"{side}/step0/proc{pid}/dump.json", api_dump(f={"dtype": "Float64", "Max": float(top)}))
        self.assertEqual([(row["rank"], row["verdict"]) for row in self.rows()], [(0, "pass")])
        self.write("a/step0/proc812/dump.json", api_dump(f={"Max": 9}))
        self.assertIn("not compared", self.assay("compare", "a", "e", status=2).stderr)
