"""The folder layouts and file names that assay compare reads."""
import json
import zlib

import numpy as np
from dumps import START, STEP, DumpTest, f32, file_name
from harness import REAL_DATA, needs_real_data


class MindSporeLayouts(DumpTest):
    def test_every_folder_layout_gives_rank_and_step(self):
        for index, folder in enumerate(["rank_3/My Net/12/7", "rank_3/20241212130303/step_7",
                                        "20241212130303/3/model/7", "20241212130303/3/model/1/7"]):
            with self.subTest(folder):
                self.save(f"{index}/{folder}/{file_name('Add-op1', 5)}", f32(1, 2))
                self.save(f"e/rank_3/Net/0/7/{file_name('Add-op1')}", f32(1, 2))
                [row] = self.rows(sides=(index, "e"))
                self.assertEqual((row["name"], row["rank"], row["step"]), ("Add-op1.output.0", 3, 7))

    def test_a_rank_or_step_folder_is_a_dump_too(self):
        self.save(f"a/{STEP}/{file_name('Add', 1)}", f32(1))
        self.save(f"e/{STEP}/{file_name('Add', 2)}", f32(1))
        for folder, step in (("rank_0/", 0), (STEP, None)):
            [row] = self.rows(sides=(f"a/{folder}", f"e/{folder}"))
            self.assertEqual((row["name"], row["step"]), ("Add.output.0", step))

    def test_plain_tensors_in_numbered_folders_stay_plain(self):
        for side in "ae":
            self.save(f"{side}/20240101/0/x/1/w.npy", f32(1))
        self.assertEqual(self.verdicts(), {"20240101/0/x/1/w": "pass"})

    def test_a_stray_csv_does_not_hide_archives_or_folders(self):
        for side in "ae":
            self.write(f"{side}/mapping.csv", "id,label\n")
            self.save(f"{side}/inner/w.npy", f32(1))
            self.write(f"{side}/inner/statistic.csv", "loss\n")
            np.savez(self.folder / side / "inner/z.npz", x=f32(1))
        self.assertEqual(self.verdicts(), {"inner/w": "pass", "inner/z/x": "pass", "inner/statistic.csv": "skip"})
        self.assertEqual(len(self.rows(sides=("a/inner", "e/inner"))), 3)

    def test_folders_that_only_look_like_a_dump_hide_no_tensor(self):
        for side, loss in (("a", 1), ("e", 2)):
            self.save(f"{side}/rank_0/out/step_5/x.npy", f32(1))
            self.save(f"{side}/rank_0/loss.npy", f32(loss))
        self.assertEqual(self.verdicts(status=1), {"rank_0/loss": "fail", "rank_0/out/step_5/x": "pass"})

    def test_a_stray_tensor_does_not_hide_the_statistics(self):
        self.save_figures({"op": ("9,0,1,9", "5,0,1,9")})
        for side in "ae":
            self.save(f"{side}/{STEP}/stray.npy", f32(1))
        self.assertEqual(self.verdicts(status=1), {"op": "fail", "stray": "pass"})

    def test_every_file_name_form_pairs_with_the_base_form(self):
        forms = {"typed": f"2.2.{START}.output.0.DefaultFormat.float32", "adump": f"9.10.{START}.output.0.ND.FLOAT",
                 "shaped": f"2.7.{START}.output.0.1x2", "bare": f"2.7.{START}.output.0",
                 "streamless_3": f"323.{START}.output.0", "extra": f"2.2.{START}.14.output.0.NCHW",
                 "fc3.input.bias": f"0.0.{START}.output.0.DefaultFormat"}
        for index, (op, tail) in enumerate(forms.items()):
            self.save(f"a/{STEP}/Op.{op}.{tail}.npy", f32(index, 1))
            self.save(f"e/{STEP}/{file_name(op, index)}", f32(index, 1))
        self.assertEqual(self.verdicts(), dict.fromkeys(forms, "pass"))

    def test_the_type_in_a_name_sets_the_precision(self):
        for op, tail in (("widened", "ND.bfloat16.npy"), ("bad", "ND.float32.npy")):
            self.save(f"a/{STEP}/{file_name(op, tail=tail)}", f32(1, 2.015625))
            self.save(f"e/{STEP}/{file_name(op)}", f32(1, 2.01))
        self.assert_verdicts_follow_names(2)

    def test_raw_files_take_their_partners_shape(self):
        values = f32(0, 1, 2, 3, -1.5, 8)
        raw = (values.view(np.uint32) >> 16).astype("<u2").tobytes()
        for time, (op, content) in enumerate({"same": raw, "other": raw[:8] + b"\x80\x3f" + raw[10:],
                                              "short": raw[:8], "torn": raw[:7]}.items()):
            self.write(f"a/{STEP}/{file_name(op, time, tail='ND.BF16')}", content)
            self.save(f"e/{STEP}/{file_name(op, time)}", values.reshape(2, 3))
        same, other, short, torn = self.rows(status=2)
        self.assertEqual((same["verdict"], same["actual_dtype"], same["actual_shape"]), ("pass", "bfloat16", [2, 3]))
        self.assertEqual((other["verdict"], other["worst_index"], other["max_abs_err"]), ("fail", [1, 1], 2.5))
        self.assertIn("shapes differ", short["message"])
        self.assertIn("cut short", torn["message"])

    def test_unconverted_device_dumps_say_what_to_do(self):
        self.save_pair("done", f32(1), f32(1))
        self.write(f"a/{STEP}/Op.done.0.0.{START}", b"\x0a\x03")
        self.assertEqual(self.verdicts(), {"done": "pass"})
        self.write(f"a/{STEP}/Op.waiting.0.0.{START}", b"\x0a\x03")
        self.save(f"e/{STEP}/{file_name('waiting')}", f32(1))
        problem, done = self.rows(status=2)
        self.assertRegex(problem["message"], "Op.waiting.*unconverted device dump.*msaccucmp")
        self.assertEqual(done["verdict"], "pass")

    def test_mapping_cannot_lead_out_of_the_dump(self):
        self.save_pair("Add", f32(1), f32(1))
        self.save("a/outside.npy", f32(1))
        self.write(f"a/{STEP}/mapping.csv", f"../../../../outside.npy,{file_name('Out')}\nlonely.npy\n")
        rows = self.rows(status=2)
        self.assertEqual([(row["name"], row["verdict"]) for row in rows],
                         [("outside", "skip"), ("mapping.csv:1", "error"), ("mapping.csv:2", "error"),
                          ("Add.output.0", "pass")])


def tensor(top=3.0, **more):
    return {"type": "mindspore.Tensor", "dtype": "Float32", "shape": [2], "Max": top, "Min": 1.0, **more}


class ApiLayout(DumpTest):
    def dump(self, folder, calls):
        return self.write(f"{folder}/dump.json", json.dumps({"task": "statistics", "data": calls}, indent=1))

    def test_names_follow_the_nesting_in_recording_order(self):
        calls = {"Z.mul.0.forward": {"input_args": [[tensor(), None, tensor()], {"type": "int", "value": 1}],
                                     "input_kwargs": {"type": tensor(), "mode": {"type": "str", "value": "x"}},
                                     "output": [tensor()], "parameters": {"weight": tensor()}},
                 "A.mul.0.backward": {"input": [tensor()], "output": [tensor(float("inf"), Mean=float("nan"))]}}
        self.dump("a/step2/rank", calls)
        self.dump("e/step2/rank0", calls)
        rows = self.rows()
        self.assertEqual([row["name"] for row in rows],
                         ["Z.mul.0.forward." + end for end in ("input.0.0", "input.0.2", "input.1", "input.type",
                                                               "output.0", "parameters.weight")] +
                         ["A.mul.0.backward.input.0", "A.mul.0.backward.output.0"])
        self.assertEqual({(row["rank"], row["step"]) for row in rows}, {(0, 2)})
        for sides in (("a/step2", "e/step2"), ("a/step2/rank/dump.json", "e/step2/rank0")):
            self.assertEqual(len(self.rows(sides=sides)), 8)

    def test_statistics_and_checksums_are_judged(self):
        def crc(*values):
            return {"dtype": "Float32", "shape": [2], "md5": f"{zlib.crc32(f32(*values).tobytes()):08x}"}

        pairs = {"close": (tensor(3.000001), tensor()), "bad_max": (tensor(3.1), tensor()),
                 "bad_nan": (tensor(float("nan")), tensor()), "same_sum": (crc(1, 2), crc(1, 2)),
                 "bad_sum": (crc(1, 2), crc(2, 1)), "bad_shape": (tensor(shape=[1, 2]), tensor()),
                 "torch": (tensor(3.01, dtype="torch.bfloat16", data_name="x.pt"), tensor())}
        for index, side in enumerate("ae"):
            self.dump(side, {op: {"output": [both[index]]} for op, both in pairs.items()})
        self.assert_verdicts_follow_names(7)

    def test_npy_tensors_outrank_their_statistics(self):
        for side, values in (("a", f32(1, 3)), ("e", f32(3, 1))):
            self.dump(side, {"f": {"output": [tensor(data_name="f.npy")]}})
            self.save(f"{side}/dump_tensor_data/f.npy", values)
        [row] = self.rows(status=1)
        self.assertEqual((row["basis"], row["max_abs_err"]), ("values", 2))

    def test_a_bad_item_is_one_error_with_its_line(self):
        self.save("secret.npy", f32(1, 3))
        self.dump("a", {"out": {"output": [tensor(data_name="../secret.npy")]}, "text": {"output": [tensor("x")]},
                        "fine": {"output": [tensor()]}})
        self.dump("e", {op: {"output": [tensor()]} for op in ("out", "text", "fine")})
        out, text, fine = self.rows(status=2)
        self.assertRegex(out["message"], r"dump.json:\d+: expected a file inside the dump")
        self.assertRegex(text["message"], r'dump.json:\d+: expected a number for "Max"')
        self.assertEqual(fine["verdict"], "pass")

    def test_a_cut_file_keeps_the_calls_before_the_cut(self):
        whole = self.dump("e", {op: {"output": [tensor()]} for op in ("first", "second")}).read_text()
        self.write("a/dump.json", whole[:whole.index("second") + 30])
        problem, first = self.rows(status=2)
        self.assertRegex(problem["message"], r"dump.json:\d+: .*cut short")
        self.assertEqual((first["name"], first["verdict"]), ("first.output.0", "pass"))

    @needs_real_data
    def test_real_dumps(self):
        real = REAL_DATA / "tensors/msprobe"
        rows = {row["name"]: row for row in self.rows(sides=(real / "mindspore_data", real / "pytorch_data"), status=1)}
        self.assertEqual(rows["Tensor.__add__.1.forward.output.0"]["verdict"], "pass")
        self.assertEqual(rows["Distributed.all_reduce.0.forward.input.0"]["verdict"], "pass")
        self.assertNotIn("error", {row["verdict"] for row in rows.values()})
        rows = self.rows(sides=[real / "api_info_tensor.json"] * 2)
        self.assertEqual([row["cosine"] for row in rows], [1, 1])
