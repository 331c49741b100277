"""assay compare on MindSpore's statistic.csv."""
import numpy as np
from dumps import FOUR, PREFIX, START, STEP, DumpTest, csv_row, f32, file_name
from harness import REAL_DATA, needs_real_data

COUNTS = "Count,Negative Zero Count,Positive Zero Count,NaN Count,Negative Inf Count,Positive Inf Count,Zero Count"


def printed(values):
    wide = values.astype(np.float64)
    return ",".join(f"{figure:g}" for figure in (wide.max(), wide.min(), wide.mean(), np.linalg.norm(wide)))


class Statistics(DumpTest):
    def test_differences_and_relative_errors(self):
        self.save_figures({"op": ("3,-9,1,10", "2,-200,0,10")})
        [row] = self.rows(status=1)
        figures = ("max", "min", "mean", "l2norm")
        self.assertEqual([row[f"{name}_diff"] for name in figures], [1, 191, 1, 0])
        self.assertEqual([row[f"{name}_rel_diff"] for name in figures], [0.5, 0.955, "inf", 0])
        self.assertEqual((row["actual_min"], row["expected_min"], row["actual_shape"]), (-9, -200, [2, 3]))
        self.assertIn("min -9 against -200", row["message"])

    def test_tensor_reports_have_no_statistic_columns(self):
        self.save_pair("op", f32(1), f32(1))
        self.assertNotIn("max_diff", [column["name"] for column in self.report("compare", "a", "e")["columns"]])

    def test_every_header_form_reads_alike(self):
        self.save_statistics("e", [csv_row("op", "5,-1,2,7")])
        adump = PREFIX.replace("IO", "Input/Output").replace("Shape", "Format,Shape")
        forms = [f"{PREFIX}Max Value,Min Value,Avg Value,{COUNTS}\n" + csv_row("op", "5,-1,2,6,1,5,0,0,0,0"),
                 f"{PREFIX}{FOUR},Count\n" + csv_row("op", "5,-1,2,7,6"),
                 f"{PREFIX}L2Norm Value,Min Value,SHA1\n" + csv_row("op", "7,-1,ab12,"),
                 f"{adump}MD5 Value,Min Value\n" + csv_row("op", "ab,-1", dtype="FLOAT,ND", shape="(2,3)"),
                 "\ufeff" + f"{PREFIX}{FOUR}\r\n".replace(",", ";") +
                 "Op;op;0;0;1,73E+15;output;0;24;float32;(2,3);5;-1,0;2;7"]
        for text in forms:
            with self.subTest(text):
                self.write(f"a/{STEP}/statistic.csv", text + "\n")
                [row] = self.rows()
                self.assertEqual((row["actual_min"], row["actual_dtype"], row["actual_shape"]), (-1, "float32", [2, 3]))

    def test_a_spreadsheets_negative_number_is_a_shape(self):
        self.save_statistics("a", [csv_row("op", "1,1,1,64", shape="-4096")])
        self.save_statistics("e", [csv_row("op", "1,1,1,64", shape='"(4096)"')])
        self.assertEqual(self.verdicts(), {"op": "pass"})

    def test_whole_numbers_may_be_saved_with_a_fraction(self):
        self.save_statistics("a", [csv_row("op", "1,1,1,2", slot="1.0", site="3.0,4.00")])
        self.save_statistics("e", [csv_row("op", "1,1,1,2", slot=1, site="3,4")])
        self.assertEqual(self.report("compare", "a", "e")["summary"]["paired_across_sites"], 0)
        self.save_statistics("a", [csv_row("op", "1,1,1,2", slot="1.5")])
        self.assertIn('a whole number under "Slot"', self.rows(status=2)[0]["message"])

    def test_files_joined_end_to_end_keep_their_own_columns(self):
        self.save_statistics("a", [csv_row("x", "5,1"), PREFIX + "Min Value,Max Value", csv_row("y", "1,5")],
                             "Max Value,Min Value")
        self.save_statistics("e", [csv_row(op, "5,1") for op in "xy"], "Max Value,Min Value")
        self.assertEqual(self.verdicts(), {"x": "pass", "y": "pass"})

    def test_every_statistic_is_judged(self):
        expected = ["5", "-1", "2", "7", "6", "1", "5", "0", "0", "0", "0", "ab"]
        pairs = {"same": (",".join(expected),) * 2}
        for i in range(len(expected)):
            pairs[f"bad{i}"] = (",".join(expected[:i] + ["33"] + expected[i + 1:]), ",".join(expected))
        self.save_figures(pairs, f"{FOUR},{COUNTS},MD5")
        self.assert_verdicts_follow_names(13)

    def test_limits_follow_the_type_and_the_scale(self):
        self.save_figures({"mean_near_zero": ("4,-4,1e-9,9", "4,-4,-1e-9,9"),
                           "bad_tiny": ("2e-20,0,1e-20,3e-20", "2.1e-20,0,1e-20,3e-20"),
                           "bad_beside_mask": ("2,-1e9,-5e8,2e9", "3,-1e9,-5e8,2e9"),
                           "bad_percent": ("4.02,-4,0,9", "4,-4,0,9"),
                           "both_nan": ("nan,-nan,nan,inf", "nan,nan,nan,inf"),
                           "bad_sign": ("inf,0,0,1", "-inf,0,0,1")})
        self.assert_verdicts_follow_names(6)
        self.assertEqual(self.rows(status=1)[-1]["cause"], "nonfinite")
        self.assertEqual(self.verdicts("--precision", "f16", status=1)["bad_percent"], "pass")
        self.assertEqual(self.verdicts("--rtol", "0.01", "--atol", "0", status=1)["bad_percent"], "pass")

    def test_six_printed_digits_are_allowed_for(self):
        self.save_figures({"edge": ("1.00001,0,0,1", "1,0,0,1"), "bad": ("1.00003,0,0,1", "1,0,0,1")}, dtype="float64")
        self.assert_verdicts_follow_names(2)
        self.save_figures({"bad": ("100001,0,0,1", "100000,0,0,1")}, dtype="int32")
        self.assert_verdicts_follow_names(1)

    def test_float32_inherits_only_error_that_was_seen(self):
        for half, verdict in (("4.00391", "pass"), ("4", "fail")):
            for side, (first, second) in (("a", (half, "8.01")), ("e", ("4", "8"))):
                self.save_statistics(side, [csv_row("half", f"{first},0,1,9", 0, dtype="float16"),
                                            csv_row("cast", f"{second},0,1,9", 1)])
            self.assertEqual(self.verdicts(status=None), {"half": "pass", "cast": verdict})

    def test_repeated_ops_pair_by_time_across_graphs(self):
        self.save_statistics("e", [csv_row("op", f"{i},0,0,1", i) for i in range(3)])
        self.save_statistics("a", [csv_row("op", f"{i},0,0,1", 10 + i) for i in (2, 0)])
        self.save_statistics("a", [csv_row("op", "1,0,0,1", 11)], folder="rank_0/Net/1/0")
        self.assertEqual([(row["occurrence"], row["actual_max"]) for row in self.rows()], [(0, 0), (1, 1), (2, 2)])

    def test_statistics_compare_against_tensors(self):
        values = np.random.default_rng(1).standard_normal((2, 3), np.float32) * 1234567
        holed = f32(1, 2, np.nan, 4, 5, 6).reshape(2, 3)
        cases = {"same": (printed(values), values), "ints": (printed(values.astype(int)), values.astype(int)),
                 "bad": (printed(values * 1.001), values), "flooded": ("nan,nan,nan,nan", holed),
                 "bad_hidden_nan": (printed(f32(1, 2, 4, 5, 6)), holed)}
        self.save_statistics("a", [csv_row(op, text, dtype=kept.dtype) for op, (text, kept) in cases.items()])
        for op, (_, kept) in cases.items():
            self.save(f"e/{STEP}/{file_name(op)}", kept)
        self.assert_verdicts_follow_names(5)
        self.assert_verdicts_follow_names(5, "--rule", "exact")
        self.save_statistics("a", [csv_row("flooded", "6,1,3.6,6,0,5,1,0,0,0")],
                             f"Max Value,Min Value,Avg Value,{COUNTS}")
        self.assertEqual(self.verdicts("--include", "flooded"), {"flooded": "pass"})

    def test_a_damaged_row_is_one_error_with_its_line(self):
        good = [csv_row(f"op{i}", "5,-1,2,7", i) for i in range(3)]
        self.save_statistics("e", good)
        for damaged in (good[1].replace("-1", "x"), good[1][:-4], good[1] + ",9", good[1][:good[1].index("3)")],
                        good[1].replace("(2,3)", "(2,x)"), good[1].replace("output", "sideways"), "Op,op1",
                        good[1].replace("op1", ""), good[1].replace(str(START + 1), "soon"), "\0\xff"):
            with self.subTest(damaged):
                self.save_statistics("a", [good[0], damaged, good[2]])
                rows = self.rows(status=2)
                self.assertEqual(sorted(row["verdict"] for row in rows), ["error", "pass", "pass"])
                self.assertIn("statistic.csv:3: ", "".join(row["message"] for row in rows))

    def test_a_file_cut_within_its_last_number_is_an_error(self):
        rows = [csv_row(f"op{i}", "5,-1,2,7.00001,", i) for i in range(2)]
        self.save_statistics("e", rows)
        whole = "\n".join([PREFIX + FOUR, *rows])
        for text in (whole, whole[:-1] + "\n"):
            self.write(f"a/{STEP}/statistic.csv", text)
            self.assertEqual(self.verdicts(), {"op0": "pass", "op1": "pass"})
        self.write(f"a/{STEP}/statistic.csv", whole[:-3])
        first, last = self.rows(status=2)
        self.assertEqual((first["verdict"], last["verdict"]), ("pass", "error"))
        self.assertIn("statistic.csv:3: the file is cut short", last["message"])
        self.write(f"a/{STEP}/statistic.csv", PREFIX + FOUR + "\n" + csv_row("op0", "5,-1,2,"))
        self.assertEqual(self.verdicts(status=2)["op0"], "error")

    def test_scopes_with_slashes_pair_with_their_file_names(self):
        values = f32(1, 2, 3, 4, 5, 6).reshape(2, 3)
        self.save_statistics("a", [csv_row("Default/layers.0/Add-op1", printed(values))])
        self.save(f"e/{STEP}/{file_name('Default_layers_0_Add-op1')}", values)
        [row] = self.rows()
        self.assertEqual((row["verdict"], row["actual_name"]), ("pass", "Default/layers.0/Add-op1.output.0"))
        self.assertEqual([row["name"] for row in self.rows(sides="ea")], ["Default/layers.0/Add-op1.output.0"])

    def test_streams_that_raced_do_not_cross_their_pairs(self):
        for side, streams in (("a", (1, 2)), ("e", (2, 1))):
            self.save_statistics(side, [csv_row("op", f"{stream},0,1,9", time, site=f"0,{stream}")
                                        for time, stream in enumerate(streams)])
        self.assertEqual([(row["occurrence"], row["actual_max"]) for row in self.rows()], [(0, 2), (1, 1)])

    def test_a_file_without_its_header_is_one_error(self):
        self.save_statistics("e", [csv_row("op", "5,-1,2,7")])
        for text, cause in (("", "empty"), (f"Op,op,0,0,{START}\n", "header"), ("Op Name,IO,Shape\n", '"Slot"')):
            self.write(f"a/{STEP}/statistic.csv", text)
            [row] = self.rows(status=2)
            self.assertIn(cause, row["message"])

    def test_no_statistic_in_common_is_never_a_pass(self):
        self.save_statistics("a", [csv_row("op", "5")], "Max Value")
        self.save_statistics("e", [csv_row("op", "5")], "Min Value")
        self.assertEqual(self.verdicts(status=2)["op"], "skip")

    @needs_real_data
    def test_a_real_file(self):
        rows = self.rows(sides=[REAL_DATA / "tensors/msprobe/statistic.csv"] * 2)
        self.assertEqual((len(rows), rows[0]["name"], rows[0]["actual_l2norm"]), (15, "Default_Sub-op0.input.0", 3))
