"""assay report: every format it reads, CUTLASS's layouts, sorting, the best results, and bad files."""
import csv
import io
import json
import re
import unittest

from harness import REAL_DATA, CliTest, needs_real_data, unsanitized

CUTLASS = REAL_DATA / "benchmarks/cutlass"
HEADER = "Problem,Provider,OperationKind,Operation,Disposition,Status,m,alpha,op_class,cta_m," \
         "Bytes,Flops,Flops/Byte,Runtime,GB/s,GFLOPs\n"
TABLE = HEADER + """\
1,CUTLASS,gemm,slow,passed,success,64,0.5,simt,32,1024,2048000,2000,2,0.000476837,1.024
1,CUTLASS,gemm,wrong,incorrect,success,64,0.5,simt,64,1024,2048000,2000,0.5,0.00190735,4.096
1,CUTLASS,gemm,absent,not_supported,success,64,0.5,simt,64,1024,2048000,2000,0,,
1,cuBLAS,gemm,fast,passed,success,64,0.5,simt,128,1024,2048000,2000,1,0.000953674,2.048
2,CUTLASS,gemm,slow,passed,success,128,1,simt,32,1024,2048000,2000,8,0.000119209,0.256
"""


def column(report, name):
    return [row[name] for row in report["rows"]]


class CutlassTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("in.csv", TABLE)

    def test_rows_have_the_files_columns_and_a_verdict(self):
        report = self.report("report", "in.csv", status=1)
        self.assertEqual([each["name"] for each in report["columns"]], HEADER.strip().split(","))
        self.assertEqual(column(report, "verdict"), ["pass", "fail", "skip", "pass", "pass"])
        self.assertEqual(column(report, "Runtime"), [2, 0.5, None, 1, 8])
        self.assertEqual(column(report, "m"), [64, 64, 64, 64, 128])

    def test_the_table_survives_every_format_that_is_read_back(self):
        self.assay("report", "in.csv", "-o", "own.json", "-o", "own.csv", status=1)
        log = self.assay("report", "in.csv", "--compat", "--color", "always", status=1).stdout
        self.write("whole.log", log)
        self.write("blocks.log", log[:log.index("CSV Results:")])
        for name in ("in.csv", "own.json", "own.csv", "whole.log", "blocks.log"):
            with self.subTest(name):
                self.assertEqual(self.assay("report", name, "--compat", "--format", "csv", status=1).stdout, TABLE)

    def test_a_spreadsheets_copy_reads_the_same(self):
        saved = "Results;;\n\n" + TABLE.replace(",", ";").replace(".", ",").replace("Runtime", "RUNTIME")
        self.write("saved.csv", saved.replace("\n", "\r\n").encode("utf-16"))
        self.assertEqual(self.assay("report", "saved.csv", "--compat", "--format", "csv", status=1).stdout, TABLE)

    def test_sorting_puts_untimed_results_last(self):
        report = self.report("report", "in.csv", "--sort", "gflops", "--descending", status=1)
        self.assertEqual(column(report, "GFLOPs"), [4.096, 2.048, 1.024, 0.256, None])

    def test_the_best_result_is_never_a_wrong_one(self):
        report = self.report("report", "in.csv", "--best")
        self.assertEqual([(row["name"], row["m"]) for row in report["rows"]], [("fast", 64), ("slow", 128)])
        self.assertIn("1 failed result", report["summary"]["warnings"][0])
        self.assertEqual(column(self.report("report", "in.csv", "--best-per", "Provider", "--value", "GFLOPs"),
                                "Runtime"), [2, 1])

    def test_compatible_files_are_one_for_each_kind(self):
        other = TABLE.replace("gemm", "conv2d").replace(",m,alpha,", ",alpha,h,")
        self.write("other.csv", other)
        done = self.assay("report", "in.csv", "other.csv", "--compat", "-o", "out.csv", "-o", "out.xml", status=1)
        self.assertEqual((self.folder / "out.gemm.csv").read_text(), TABLE)
        self.assertEqual((self.folder / "out.conv2d.csv").read_text(), other)
        self.assertIn("\nWrote results to 'out.gemm.csv'\n\nWrote jUnit results to 'out.gemm.junit.xml'\n", done.stdout)
        self.assertIn("is an input", self.assay("report", "out.gemm.csv", "--compat", "-o", "out.csv", status=2).stderr)

    def test_a_tag_with_a_columns_name_leaves_a_file_that_can_be_read(self):
        self.assay("report", "in.csv", "--compat", "--tag", "m=7", "-o", "out.csv", status=1)
        row = self.report("report", "out.gemm.csv", status=1)["rows"][0]
        self.assertEqual((row["tag.m"], row["m"]), (7, 64))

    def test_a_cut_or_ragged_file_is_an_error_naming_its_line(self):
        log = self.assay("report", "in.csv", "--compat", status=1).stdout
        cases = {"cut": (TABLE[:-30], ":6: "), "last_cell": (TABLE[:-2], ":6: "),
                 "ragged": (TABLE.replace("wrong,", "wrong,,"), ":3: "),
                 "word": (TABLE.replace("2000,1,", "2000,x,"), ':5: expected a number for "Runtime"'),
                 "block": (log[:log.index("Memory:")], ":5: "), "table": (log[:-30], f":{log.count(chr(10))}: "),
                 "table_cell": (log.rstrip()[:-2], f":{log.count(chr(10))}: "),
                 "label": (log[:log.index("Runtime:") + 3], ":5: "),
                 "json": ('{"benchmarks": [\n{"name": "a", "real_time": 1},\n{"na', ":3: "),
                 "go": ("BenchmarkA 10 5 ns/op\nBenchmarkB 10 5", ":2: "),
                 "empty": ("", ": the file holds no results"), "prose": ("Hello\n", ": expected results of")}
        for name, (content, place) in cases.items():
            with self.subTest(name):
                self.write(name, content)
                self.assertIn(name + place, self.assay("report", name, status=2).stderr)

    def test_one_bad_file_among_many_is_one_error_row(self):
        self.write("cut.csv", TABLE.replace("alpha", "beta")[:-30])
        report = self.report("report", "cut.csv", "in.csv", status=2)
        self.assertEqual(column(report, "verdict"), ["pass", "fail", "skip", "pass", "pass", "error"])
        self.assertNotIn("beta", report["rows"][0])

    def test_a_log_without_its_closing_text_is_pointed_out(self):
        log = self.assay("report", "in.csv", "--compat", status=1).stdout
        for text, warnings in ((log, 0), (log[:log.index("CSV Results:")], 1)):
            self.assertEqual(self.assay("report", self.write("log", text), status=1).stderr.count("stopped early"),
                             warnings)

    def test_text_stays_text_in_cutlasss_layouts(self):
        self.write("odd.csv", TABLE.replace("slow", "=cmd()\x1b[2J]]>"))
        for form in ("pretty", "csv", "junit"):
            shown = self.assay("report", "odd.csv", "--compat", "--format", form, status=1).stdout
            self.assertIn("=cmd()\\x1B[2J]]", shown)
            self.assertNotRegex(shown, '\x1b|,"?=cmd')

    def test_results_can_come_from_a_pipe(self):
        done = self.assay("report", "/dev/stdin", "--compat", "--format", "csv", input=TABLE, status=1)
        self.assertEqual(done.stdout, TABLE)


class OtherFormatsTest(CliTest):
    def rows(self, content, *flags, status=0):
        self.write("results", content if isinstance(content, str) else json.dumps(content, sort_keys=True))
        return self.report("report", "results", *flags, status=status)["rows"]

    def test_google_benchmark_statistics_count_only_without_their_repetitions(self):
        def entry(name, time, statistic=None):
            more = {"run_type": "aggregate", "aggregate_name": statistic, "run_name": name} if statistic else {}
            return {"name": f"{name}_{statistic}" if statistic else name, "iterations": 5, "real_time": time,
                    "cpu_time": time, "time_unit": "us", "counter": float("nan"), **more}
        rows = self.rows({"benchmarks": [
            entry("a", 1), entry("a", 2), entry("a", 1.5, "mean"), entry("running_mean", 7), entry("b", 3, "mean"),
            entry("b", 0.25, "stddev"), {**entry("c", 0), "error_occurred": True, "error_message": "no"}]}, status=1)
        self.assertEqual(sorted((row["name"], row["real_time"], row["real_time_stddev"]) for row in rows),
                         [("a", 1000, None), ("a", 2000, None), ("b", 3000, 250), ("c", None, None),
                          ("running_mean", 7000, None)])

    def test_google_benchmark_csv(self):
        rows = self.rows("Running ./x\nLoad Average: 1.5, 2, 3\nname,iterations,real_time,cpu_time,time_unit,"
                         'bytes_per_second,items_per_second,label,error_occurred,error_message,"hits"\n'
                         '"a<1, 2>",9,2,1,ms,,,,,,4\n"a_BigO",,2,1,N,,,,,,\n"b",,,,,,,,true,"no"\n', status=1)
        self.assertEqual([(row["name"], row["real_time"], row["hits"], row["message"]) for row in rows],
                         [("a<1, 2>", 2e6, 4, ""), ("b", None, None, "no")])

    def test_hyperfine_fails_a_command_that_did(self):
        first = {"command": "a", "mean": 2, "stddev": None, "times": [2], "exit_codes": [None]}
        second = {"command": "b", "summary": {"time_wall_clock": {"mean": 3}},
                  "measurements": [{"time_wall_clock": {"value": 3, "unit": "second"}, "exit_code": 0}]}
        rows = self.rows({"results": [first, second]}, status=1)
        self.assertEqual([(row["verdict"], row["times"]) for row in rows], [("fail", [2]), ("pass", [3])])

    def test_nvbench(self):
        def figure(tag, number):
            return {"tag": "nv/cold/" + tag, "data": [{"name": "value", "type": "float64", "value": number}]}
        timed = {"name": "N=1", "summaries": [figure("time/gpu/mean", "0.5"), figure("time/gpu/stdev/relative", "0.25"),
                                              figure("sample_size", "40")]}
        skipped = {"name": "N=2", "summaries": None, "is_skipped": True, "skip_reason": "odd"}
        rows = self.rows({"benchmarks": [{"name": "copy", "states": [timed, skipped]}]})
        self.assertEqual([(row["name"], row["verdict"], row["mean"], row["stddev"], row["runs"]) for row in rows],
                         [("copy/N=1", "pass", 0.5, 0.125, 40), ("copy/N=2", "skip", None, None, None)])

    def test_pytest_benchmark_keeps_only_samples_that_are_whole(self):
        rows = self.rows({"benchmarks": [{"fullname": name, "stats": {"mean": 2, "data": data}}
                                         for name, data in (("a", [1, 3]), ("b", [1, "and more"]))]})
        self.assertEqual([row["data"] for row in rows], [[1, 3], None])

    def test_go(self):
        rows = self.rows("pkg: a\nBenchmarkX/k=v-8 \t 10\t 5.5 ns/op\t 16 B/op\npkg: b\n--- FAIL: BenchmarkY\nFAIL\n",
                         status=1)
        self.assertEqual([(row["name"], row["verdict"], row["pkg"], row["ns/op"], row["B/op"]) for row in rows],
                         [("X/k=v-8", "pass", "a", 5.5, 16), ("Y-8", "fail", "b", None, None)])

    def test_a_go_benchmark_may_print_between_its_name_and_its_figures(self):
        rows = self.rows("BenchmarkA-8 10 5 ns/op\nBenchmarkB-8 \thello\nagain\n     10\t 7 ns/op\n")
        self.assertEqual([(row["name"], row["ns/op"]) for row in rows], [("A-8", 5), ("B-8", 7)])

    def test_go_text_that_ends_in_a_name_was_cut(self):
        cut = self.write("cut", "BenchmarkA-8 10 5 ns/op\nBenchmarkA-8 \t")
        self.assertIn("cut:2: ", self.assay("report", cut, status=2).stderr)

    def test_a_go_run_that_failed_outside_its_benchmarks_does_not_pass(self):
        rows = self.rows("BenchmarkA-8 10 5 ns/op\npanic: no\nFAIL\tmod/a\t1s\n", status=1)
        self.assertEqual([(row["name"], row["verdict"]) for row in rows], [("A-8", "pass"), ("mod/a", "fail")])

    def test_a_result_column_fails_a_row_only_by_a_word_of_failure(self):
        rows = self.rows("name,ms,result\na,1,42\nb,1,FAIL\n", status=1)
        self.assertEqual([row["verdict"] for row in rows], ["pass", "fail"])

    def test_results_timed_by_different_columns_are_not_ranked(self):
        files = self.write("a", "name,n,time_ms\na,1,9\n"), self.write("b", "name,n,time_us\nb,1,1\n")
        self.assertIn("cannot be ranked", self.assay("report", *files, "--best", status=2).stderr)

    def test_best_warns_when_nothing_tells_problems_apart(self):
        summary = self.report("report", self.write("results", "name,ms\na,1\nb,2\n"), "--best")["summary"]
        self.assertIn("--best-per name", summary["warnings"][0])

    def test_any_csv_keeps_its_own_columns_and_its_empty_cells(self):
        row, = self.rows("name,k,message,time_ms\nrelu,,hello,7\n")
        self.assertEqual(row, {"name": "relu", "verdict": "pass", "message": "", "input.name": "relu", "k": None,
                               "input.message": "hello", "time_ms": 7})

    def test_a_json_report_of_any_job_is_converted_as_it_is(self):
        self.write("old.csv", "name,seconds\na,1\nb,1\n")
        self.write("new.csv", "name,seconds\na,2\nb,1\n")
        self.assay("bench", "old.csv", "new.csv", "--tag", "gpu=x", "-o", "bench.json", status=1)
        for name in ("json", "csv", "junit", "pretty"):
            self.assertEqual(self.assay("report", "bench.json", "--format", name, status=1).stdout,
                             self.assay("bench", "old.csv", "new.csv", "--tag", "gpu=x", "--format", name,
                                        status=1).stdout)
        self.assertIn("CUTLASS's layout", self.assay("report", "bench.json", "--compat", status=2).stderr)


class LimitsTest(CliTest):
    @unsanitized
    def test_input_past_a_limit_is_refused(self):
        result = "BenchmarkA 1 1 ns/op\n"
        cases = {
            "more columns than the limit of 2,000": "a," * 100_000 + "ms\n",
            "name is longer than the limit of 4,096 bytes": "k" * 5000 + ",ms\n1,1\n",
            "more kinds than the limit of 500":
                HEADER + "".join(TABLE.splitlines(True)[1].replace("gemm", f"k{i}") for i in range(501)),
            "more settings than the limit of 100": result + "".join(f"key{i}: 1\n" for i in range(101)),
            "limit of 50 cells for each":
                result + "".join(f"BenchmarkA 1 1 unit{i}\n" for i in range(1900)) + result * 5000,
        }
        for message, content in cases.items():
            with self.subTest(message):
                path = self.write("results", content)
                self.assertIn(message, self.assay("report", path, status=2, capped=True).stderr)
                self.assertIn(message, self.assay("bench", path, path, status=2, capped=True).stderr)


@needs_real_data
class RealReportsTest(CliTest):
    def test_csv_files_come_back_byte_for_byte(self):
        paths = sorted(CUTLASS.glob("*.csv"))
        self.assertTrue(paths)
        for path in paths:
            done = self.assay("report", path, "--compat", "--format", "csv", status=None)
            self.assertTrue(done.stdout.encode() == path.read_bytes(), path)

    def test_console_logs_come_back(self):
        for name, color in (("sm90-4096-default.first100.log", "always"), ("docs-four-blocks.log", "never")):
            shown = self.assay("report", CUTLASS / name, "--compat", "--color", color).stdout
            self.assertTrue(shown.startswith((CUTLASS / name).read_text()), name)
        # Kernels that had nothing to report left empty lines in this one.
        path = CUTLASS / "int8.conv2d.console.log"
        shown = self.assay("report", path, "--compat", "--color", "always").stdout
        self.assertEqual(shown, re.sub("\n{5,}", "\n" * 4, path.read_text()))

    def test_the_best_of_each_problem_is_the_least_correct_runtime(self):
        path = CUTLASS / "resnet50-int8.conv2d.csv"
        least = {}
        for row in csv.DictReader(io.StringIO(path.read_text())):
            problem = tuple(row[name] for name in "nhwckrspq")
            least[problem] = min(least.get(problem, 1e9), float(row["Runtime"]))
        self.assertEqual(column(self.report("report", path, "--best"), "Runtime"), list(least.values()))


if __name__ == "__main__":
    unittest.main()
