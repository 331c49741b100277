"""assay in msprobe's place: its command line and workbooks, and each fault of its release 1.0.3 mended."""
import json

import numpy as np
import openpyxl
from dumps import STEP, DumpTest, csv_row, f32, file_name

COMMON = ["NPU Name", "Bench Name", "NPU Dtype", "Bench Dtype", "NPU Tensor Shape", "Bench Tensor Shape", "NPU max",
          "NPU min", "NPU mean", "NPU l2norm", "Bench max", "Bench min", "Bench mean", "Bench l2norm",
          "Accuracy Reached or Not", "Err_message"]
VERDICT = "Accuracy Reached or Not"


class MsprobeTest(DumpTest):
    def books(self, *flags, status=0, **asked):
        """Runs msprobe's form, and gives each workbook's rows by its "{rank}_{step}"."""
        self.write("compare.json", json.dumps({"npu_path": "./a", "bench_path": "./e", "rank_id": [], "step_id": [],
                                               **asked}))
        self.assay("compare", "-i", "compare.json", "-o", "out", *flags, status=status)
        found = {}
        for path in (self.folder / "out").iterdir():
            self.assertRegex(path.name, r"^compare_result_\d+_\d+_\d{14}\.xlsx$")
            [sheet] = openpyxl.load_workbook(path).worksheets
            headings, *rows = sheet.values
            found["_".join(path.name.split("_")[2:4])] = [dict(zip(headings, row)) for row in rows]
            path.unlink()
        return found

    def sheet(self, *flags, status=0):
        return self.books(*flags, status=status)["0_0"]

    def tensors(self, actual, expected, *flags, status=0):
        self.save_pair("op", actual, expected)
        [row] = self.sheet(*flags, status=status)
        self.assertEqual(row[VERDICT], "No" if status else "Yes")
        return row

    def figures(self, actual, expected, status=0, **more):
        self.save_figures({"op": (actual, expected)}, **more)
        [row] = self.sheet(status=status)
        self.assertEqual(row[VERDICT], "No" if status else "Yes")
        return row


class DropIn(MsprobeTest):
    def test_tensor_columns(self):
        row = self.tensors(f32(1, 2, 3, 4), f32(1, 2.001, 3.01, 4.5))
        metrics = {"Cosine": 0.998359869652, "MaxAbsErr": 0.5, "MaxRelativeErr": 0.111111111111,
                   "One Thousandth Err Ratio": 0.5, "Five Thousandths Err Ratio": 0.75}
        self.assertEqual(list(row), COMMON + list(metrics))
        for name, figure in metrics.items():
            self.assertAlmostEqual(row[name], figure, places=7)
        self.assertEqual([row[name] for name in COMMON[2:9]], ["float32", "float32", "(4,)", "(4,)", 4, 1, 2.5])
        self.assertTrue(row["Bench Name"].endswith(f"e/{STEP}/{file_name('op')}"))

    def test_statistic_columns(self):
        row = self.figures("3,1,2,8", "2,1,2,10")
        self.assertEqual(list(row.items())[16:], [
            ("Max diff", 1), ("Min diff", 0), ("Mean diff", 0), ("L2norm diff", 2), ("MaxRelativeErr", "50.0%"),
            ("MinRelativeErr", "0.0%"), ("MeanRelativeErr", "0.0%"), ("NormRelativeErr", "20.0%")])
        self.assertEqual(list(row)[:16], COMMON)

    def test_ranks_and_steps_are_chosen(self):
        for folder in ("rank_0/N/0/0", "rank_1/N/0/0", "rank_1/N/0/5"):
            self.save_pair("op", f32(1), f32(1), folder=folder)
        self.assertEqual(set(self.books(rank_id=[1])), {"1_0", "1_5"})
        self.assertEqual(set(self.books(step_id=[0])), {"0_0", "1_0"})

    def test_compat_writes_the_workbook_beside_other_reports(self):
        self.save_pair("op", f32(1, 2), f32(1, 2.1))
        self.assay("compare", "a", "e", "--compat", "-o", "deep/out.v2", "-o", "r.json")
        self.assertEqual(len(list(self.folder.glob("deep/out.v2/compare_result_0_0_*.xlsx"))), 1)
        self.assertEqual(json.loads((self.folder / "r.json").read_text())["settings"]["rule"], "msprobe")
        self.assay("compare", "a", "e", "--compat", "--rule", "auto", status=1)
        self.assertEqual(len(list(self.folder.glob("output/*.xlsx"))), 1)

    def test_bad_usage_names_its_cause(self):
        for text, cause in (('{"npu_path": "a"}', '"bench_path" is missing'), ("{", "ends early"),
                            ('{"npu_path": "a", "bench_path": "e", "rank_id": [-1]}', "whole number"),
                            ('{"npu_path": "gone", "bench_path": "."}', "gone: cannot read")):
            self.write("c.json", text)
            self.assertIn(cause, self.assay("compare", "-i", "c.json", "-o", "out", status=2).stderr)
        for arguments in ([], ["a"], ["a", "e", "-i", "c.json"]):
            self.assertIn("ACTUAL and EXPECTED", self.assay("compare", *arguments, status=2).stderr)


class MendedFaults(MsprobeTest):
    """Numbered as in docs/msprobe.md."""

    def test_01_every_row_of_mapping_csv_counts(self):
        ops = [f"{'scope_' * 50}{i}" for i in range(3)]
        for side, first in (("a", 100), ("e", 200)):
            self.write(f"{side}/{STEP}/mapping.csv",
                       "".join(f"{first + i}.npy,{file_name(op, i)}\n" for i, op in enumerate(ops)))
            for i in range(3):
                self.save(f"{side}/{STEP}/{first + i}.npy", f32(i, 1))
        for row, op in zip(self.sheet(), ops, strict=True):
            self.assertIn(op, row["NPU Name"])

    def test_02_dots_in_folder_names(self):
        self.save(f"run.v1.2/{STEP}/{file_name('op')}", f32(1))
        self.save(f"e/rank_0/Net.v2/0/0/{file_name('op')}", f32(1))
        self.assertEqual(len(self.books(npu_path="run.v1.2")["0_0"]), 1)

    def test_03_relative_and_absolute_paths(self):
        self.save_pair("op", f32(1), f32(1))
        self.assertEqual(self.books(npu_path="e/../a/", bench_path=str(self.folder / "e"))["0_0"][0][VERDICT], "Yes")

    def test_04_dotted_op_names(self):
        self.save(f"a/{STEP}/{file_name('fc3.bias', 1)}", f32(1))
        self.save(f"e/{STEP}/{file_name('fc3.bias', 2)}", f32(1))
        self.assertEqual(self.verdicts(), {"fc3.bias": "pass"})

    def test_05_slots_logged_in_another_order(self):
        for side, slots in (("a", (0, 1)), ("e", (1, 0))):
            self.save_statistics(side, [csv_row("op", f"{9 * s},0,0,1", t, slot=s) for t, s in enumerate(slots)])
        self.assertEqual([row["Max diff"] for row in self.sheet()], [0, 0])

    def test_06_other_task_and_stream_ids(self):
        self.save(f"a/{STEP}/{file_name('op', site='7.3', tail='ND.float32.npy')}", f32(1))
        self.save(f"e/{STEP}/{file_name('op')}", f32(1))
        self.assertEqual(len(self.sheet()), 1)
        self.assertIn("task or stream", self.assay("compare", "a", "e").stdout)

    def test_07_the_union_of_ranks_and_steps(self):
        for folder in ("rank_0/N/0/0", "rank_1/N/0/0", "rank_1/N/0/1"):
            self.save_pair("op", f32(1), f32(1), folder=folder)
        self.save(f"e/rank_2/N/0/4/{file_name('op')}", f32(1))
        self.assertEqual({key: rows[0][VERDICT] for key, rows in self.books(status=1).items()},
                         {"0_0": "Yes", "1_0": "Yes", "1_1": "Yes", "2_4": "No"})

    def test_08_every_net(self):
        self.save_pair("one", f32(1), f32(1), folder="rank_0/A/0/0")
        self.save_pair("two", f32(1), f32(1), folder="rank_0/B/3/0")
        self.assertEqual(len(self.sheet()), 2)

    def test_09_other_folders_stray_files_and_adump(self):
        self.save_pair("op", f32(1), f32(1), folder="rank_0/20241212130303/step_0")
        self.save_pair("data-1", f32(1), f32(1), folder="rank_0/Net/0/constants")
        for name in ("acl_dump_0.json", "rank_0/.dump_metadata/data_dump.json", "rank_0/graphs/graph_0.ir",
                     "rank_0/execution_order/order.csv", "rank_0/20241212130303/step_0/Op.op.json"):
            self.write(f"a/{name}", "{}")
        self.assertEqual(self.verdicts(), {"data-1": "pass", "op": "pass"})

    def test_10_the_statistics_that_are_there(self):
        self.assertIsNone(self.figures("3,1,5,", "3,1,5,", columns="Max Value,Min Value,L2Norm Value")["Mean diff"])
        self.assertIsNone(self.figures("3,1,2", "3,1,2", columns="Max Value,Min Value,Avg Value")["L2norm diff"])

    def test_11_null_and_booleans(self):
        row = self.figures("True,False,null,null", "1,0,0.5,null", dtype="bool")
        self.assertEqual([row[name] for name in ("NPU max", "NPU min", "NPU mean", "Mean diff")], [1, 0, None, None])

    def test_12_references_at_or_below_zero(self):
        row = self.figures("1,-9,1,1", "1,-200,0,1", status=1)
        self.assertEqual((row["MinRelativeErr"], row["MeanRelativeErr"]), ("95.5%", "N/A"))

    def test_13_negative_maxima(self):
        self.figures("-1,-200,-150,400", "-100,-200,-150,400", status=1)
        self.figures("1,0,1,400", "100,0,1,400", status=1)

    def test_14_a_nan_maximum(self):
        self.assertEqual(self.figures("nan,0,0,1", "1,0,0,1", status=1)["NPU max"], "nan")

    def test_15_every_statistic_decides(self):
        self.figures("1,-1e6,0,2", "1,-1,0,2", status=1)

    def test_16_statistic_rows_name_the_tensor(self):
        row = self.figures("1,0,0,1", "1,0,0,1")
        self.assertEqual((row["NPU Name"], row["Bench Name"]), ("op.output.0", "op.output.0"))

    def test_17_empty_tensors_and_files(self):
        self.save_pair("empty", f32(), f32(), 0)
        self.save_pair("lost", f32(1), f32(1), 1)
        self.save_pair("fine", f32(1), f32(1), 2)
        self.write(f"a/{STEP}/{file_name('lost', 1)}", b"")
        rows = self.sheet(status=2)
        self.assertEqual([row[VERDICT] for row in rows], ["Yes", "No", "Yes"])
        self.assertIn("the file is empty", rows[1]["Err_message"])

    def test_18_the_sign_of_infinity(self):
        self.tensors(f32(np.inf, 1), f32(-np.inf, 1), status=1)

    def test_19_nan_shape_and_absence_are_a_no(self):
        self.assertRegex(self.tensors(f32(1, np.nan), f32(1, 2), status=1)["Err_message"], r"1 position.*\[1\]")
        self.assertEqual(self.tensors(f32(1, 2), f32(1, 2).reshape(1, 2), status=1)["Bench Tensor Shape"], "(1, 2)")
        self.save(f"e/{STEP}/{file_name('lonely', 1)}", f32(7))
        row = self.sheet(status=1)[1]
        self.assertEqual([row[name] for name in ("NPU Name", "NPU max", "Bench max", VERDICT)], [None, None, 7, "No"])

    def test_20_scalars_and_single_elements(self):
        self.assertEqual(self.tensors(np.float32(1), np.float32(9), status=1)["NPU Tensor Shape"], "()")
        self.tensors(f32(1), f32(9), status=1)

    def test_21_other_types(self):
        row = self.tensors(np.full(100, 44, np.float16), np.full(100, 44.0))
        self.assertEqual((row["NPU Dtype"], row["Bench Dtype"], row["NPU l2norm"]), ("float16", "float64", 440))

    def test_22_auto_minds_the_scale_and_the_old_rule_stays(self):
        for actual, expected, wrong in ((f32(0.001, 0.002), f32(0.1, 0.2), 1), (f32(0, 0), f32(0.5, 0.5), 1),
                                        (f32(1e8 + 8, 1), f32(1e8, 1), 0)):
            self.tensors(actual, expected, "--rule", "auto", status=wrong)
            self.tensors(actual, expected, status=1 - wrong)

    def test_23_full_precision_and_zero_references(self):
        self.assertAlmostEqual(self.tensors(f32(1, 0.012), f32(1, 0))["Cosine"], 0.999928, places=6)
        self.assertAlmostEqual(self.tensors(np.array([1 + 2e-13]), np.array([1.0]))["MaxAbsErr"], 2e-13, places=15)
        self.assertEqual(self.tensors(f32(0.001, 1), f32(0, 1))["MaxRelativeErr"], 0)

    def test_24_large_integers_and_imaginary_parts(self):
        row = self.tensors(np.array([2**53 + 1]), np.array([2**53]), "--rule", "auto", status=1)
        self.assertEqual(row["MaxAbsErr"], 1)
        self.assertEqual(self.tensors(np.array([1 + 1j]), np.array([1 - 5j]), status=1)["MaxAbsErr"], 6)

    def test_25_status_run_order_and_the_worst_element(self):
        self.save_pair("z_first", f32(1, 9), f32(1, 2), 0)
        self.save_pair("a_second", f32(np.nan), f32(np.nan), 1)
        first, second = self.sheet(status=1)
        self.assertIn("worst at [1]", first["Err_message"])
        self.assertEqual(second["NPU max"], "nan")
        self.assertEqual(self.report("compare", "a", "e", status=1)["summary"]["first_divergence"], "z_first.output.0")

    def test_26_needs_no_python_and_streams(self):
        values = np.zeros(2_500_000, np.float16)
        self.save_pair("op", np.append(values, np.float16(1.5)), np.append(values, np.float16(1)))
        self.assay("compare", "a", "e", "--compat", "-o", "out", env={})
        [path] = (self.folder / "out").iterdir()
        self.assertEqual(openpyxl.load_workbook(path).active["R2"].value, 0.5)
