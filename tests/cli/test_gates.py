"""What bench, report, record and trend must agree on: a column's meaning, a failure, and several files a side."""
import gzip
import json
import re
import unittest
import zipfile

import openpyxl

from harness import CliTest


def google(time, **counters):
    """Counters follow the entry's own members, and may repeat their names."""
    own = f'"name": "BM_a", "run_type": "iteration", "iterations": 9, "real_time": {time}, "cpu_time": {time}'
    return '{"benchmarks": [{' + own + "".join(f', "{name}": {each}' for name, each in counters.items()) + "}]}"


def changes(report):
    return {row["name"]: row["change"] for row in report["rows"]}


class GateTest(CliTest):
    def bench(self, old, new, *flags, status=0):
        return self.report("bench", self.write("old", old), self.write("new", new), *flags, status=status)


class Meaning(GateTest):
    def test_an_amount_a_second_is_a_rate_and_a_thing_timed_is_not(self):
        for heading in ("tokens_s", "frames_sec", "MiB_s", "TFLOP_s", "req s", "IOPS"):
            self.bench(f"name,{heading}\na,100\n", f"name,{heading}\na,50\n", status=1)
        for heading in ("wall_s", "first_token_s", "time_per_img_s", "steps_time_s", "batch_s"):
            self.bench(f"name,{heading}\na,50\n", f"name,{heading}\na,100\n", status=1)
        self.bench("name,steps_s\na,50\n", "name,steps_s\na,100\n", "--lower-is-better", status=1)

    def test_a_guess_agrees_with_the_cells_and_is_stated(self):
        for stamp in ("12:30:05", "2024-03-07", "1709800000", "morning"):
            report = self.bench(f"name,time,mean\na,{stamp},1\n", f"name,time,mean\na,{stamp},2\n", status=1)
            self.assertIn('Guessed from the headings: "mean" is a time in s, for want of a unit; see --unit',
                          report["summary"]["notes"])

    def test_a_deviation_of_one_run_is_not_that_of_a_total(self):
        old, new = (f"name,total_ms,stddev\na,{total},0.1\n" for total in (100, 101))
        self.assertEqual(self.bench(old, new)["rows"][0]["method"], "threshold")

    def test_a_counter_is_only_a_counter(self):
        for counter in ("states", "stats", "axes", "stddev", "runs", "real_time", "iterations", "name", "time_unit"):
            with self.subTest(counter):
                row, = self.bench(google(100, **{counter: 500}), google(200, **{counter: 500}), status=1)["rows"]
                self.assertEqual((row["name"], row["ratio"], row["method"]), ("BM_a", 2, "threshold"))

    def test_the_files_word_reaches_bench_report_record_and_trend(self):
        def run(hits):
            return f"BenchmarkA-8 9 5 ns/op {hits} hits/op\nBenchmarkA-8 9 5 ns/op 1 hits/op\n" \
                   "Unit hits/op better=higher\n"
        self.assertGreater(self.bench(run(900), run(9), "--value", "hits/op")["rows"][0]["ratio"], 1)
        self.assay("report", "old", "-o", "own.json")
        best, = self.report("report", "own.json", "--best", "--value", "hits/op")["rows"]
        self.assertEqual(best["hits/op"], 900)
        for night in range(10):
            source = "own.json" if night < 3 else "old" if night < 6 else "new"
            self.assay("record", "h.csv", "--from", source, "--value", "hits/op", "--date", f"n{night}")
        row, = self.report("trend", "h.csv", status=1)["rows"]
        self.assertEqual((row["name"], row["reference"], row["level"]), ("A-8:hits/op (higher is better)", 900, 9))

    def test_a_recorded_time_is_never_taken_for_a_rate(self):
        row, = self.report("record", "h.csv", "--from", self.write("r.csv", "name,ms\nfps,4\nfps,2\n"))["rows"]
        self.assertEqual((row["name"], row["value"]), ("fps (lower is better)", 0.002))

    def test_nanobench_has_sizes_batches_and_a_csv(self):
        document = {"results": [{"title": "t", "name": "a", "batch": 4, "complexityN": size, "median(elapsed)": size}
                                for size in (8, 80)]}
        self.assertEqual(set(changes(self.bench(json.dumps(document), json.dumps(document)))),
                         {"a complexityN=8", "a complexityN=80"})
        table = ('| 1,250.00 | 0.4% | `a`\n\n"title";"name";"unit";"batch";"elapsed";"error %";"total"\n'
                 '"t";"a";"op";2;8.125;0.001;9\n')
        document["results"].pop()
        row, = self.bench(json.dumps(document), table, status=1)["rows"]
        self.assertEqual((row["old"], row["new"]), (2, 4.0625))

    def test_nanobenchs_results_of_one_name_are_not_pooled_across_sizes(self):
        def table(times):
            return '"title";"name";"batch";"elapsed";"error %"\n' + "".join(f'"t";"a";1;{t};0.01\n' for t in times)

        def document(times):
            return json.dumps({"results": [{"name": "a", "batch": 2 ** i, "median(elapsed)": time}
                                           for i, time in enumerate(times)]})
        for form in (table, document, lambda times: 2 * table(times)):
            self.assertEqual(changes(self.bench(form([1, 10, 100]), form([1, 10, 300]), status=1)),
                             {"a": "same", "a #2": "same", "a #3": "slower"})


class Failures(GateTest):
    def test_a_new_failure_is_broken_whatever_the_old_run_had(self):
        old = "name,ms,status\na,1,ok\nskipped,1,skipped\nknown,1,failed\n"
        new = "name,ms,status\na,1,ok\nskipped,1,failed\nknown,1,failed\nfresh,1,ok\nwrong,1,skipped\nwrong,1,failed\n"
        self.assertEqual(changes(self.bench(old, new, status=1)),
                         {"a": "same", "skipped": "broken", "known": "unclear", "fresh": "added", "wrong": "broken"})

    def test_a_go_crash_fails_with_or_without_a_verdict(self):
        whole = "BenchmarkA-8 9 2 ns/op\n"
        for ending in ("panic: no\nFAIL\tmod/a\t1s\n", "panic: no\n", "fatal error: no\n",
                       "BenchmarkB-8 \tpanic: no\n", "FAIL\tmod/b [build failed]\n"):
            self.assertIn("broken", changes(self.bench(whole, whole + ending, status=1)).values())

    def test_a_go_result_is_found_among_what_it_prints_or_else_is_named(self):
        for printed in (".", "3 items 4 errors\n", "loaded 100 200 rows\n", "BenchmarkA says hello\n"):
            old, new = (f"goos: linux\n{printed}BenchmarkA-8 \t{printed}     9\t {time} ns/op\t 1 ms/op\nPASS\n"
                        for time in (100, 300))
            self.assertEqual([row["ratio"] for row in self.bench(old, new, status=1)["rows"]], [3])
        lost = self.write("lost", "BenchmarkA-8 9 2 ns/op\n  9\t 2 ns/op\nBenchmarkB-8 \tx\nBenchmarkC-8 9 2 ns/op\n")
        self.assertEqual(re.findall(r"lost:(\d)", self.assay("report", lost).stderr), ["2", "3"])

    def test_an_exception_in_nvbench_fails(self):
        state = {"name": "N=1", "is_skipped": True, "skip_reason": "Unexpected error: out of memory"}
        self.assay("report", self.write("r", json.dumps({"benchmarks": [{"name": "a", "states": [state]}]})), status=1)

    def test_a_formula_that_awaits_calculation_is_no_zero(self):
        book = openpyxl.Workbook()
        for row in (["run", "s"], [1, "=1+1"]):
            book.active.append(row)
        book.calculation.fullCalcOnLoad = True
        book.save(self.folder / "blank.xlsx")
        for stored, status in ((b"0", 2), (b"2", 0)):
            with zipfile.ZipFile(self.folder / "blank.xlsx") as old, zipfile.ZipFile(self.folder / "h", "w") as new:
                for name in old.namelist():
                    new.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>" + stored + b"</v>", old.read(name)))
            self.assertEqual('"=1+1"' in self.assay("trend", "h", status=status).stderr, status == 2)


class OrdinaryFiles(GateTest):
    def test_grouped_digits_match_only_their_plain_twins(self):
        for new in ('n,shape,ms\n"4,096","128,128",1\n', "n;shape;ms\n4.096;128,128;1\n"):
            row, = self.bench('n,shape,ms\n4096,"128,128",1\n', new, "--ignore", "shape")["rows"]
            self.assertEqual(row["name"], "n=4096")
        same = 'name,shape,ms\na,"128,128",1\na,128128,2\n'
        self.assertEqual(set(changes(self.bench(same, same))), {"a shape=128,128", "a shape=128128"})

    def test_an_unknown_format_is_called_unknown(self):
        for content in ('[{"count": 5}, {"name": "a", "timeMs": 1}]', '{"results": [{"score": 1}]}',
                        '{"a": {"benchmarks": [1]}}', '{"Action": "run"}\n{"Action": "pass"}\n',
                        '<?xml version="1.0"?>\n<a b="1,2"/>\n', "Hello, world\nand, so, on\n"):
            self.assertIn("this format is unknown", self.assay("report", self.write("r", content), status=2).stderr)

    def test_any_format_may_be_gzipped_and_recorded(self):
        self.write("r.gz", gzip.compress(google(250, hits=3).encode()))
        for flags, expected in (([], [("BM_a", 2.5e-7)]),
                                (["--value", "cpu_time,hits"], [("BM_a:cpu_time", 250), ("BM_a:hits", 3)])):
            rows = self.report("record", "h.csv", "--from", "r.gz", *flags)["rows"]
            self.assertEqual([(row["name"], row["value"]) for row in rows], expected)
        self.assertIn("has no end", self.assay("record", "h.csv", "--from", self.write("c", "name,ms\na,1")).stderr)


class WholeRuns(GateTest):
    def test_a_run_that_decided_nothing_says_so_and_what_would_help(self):
        old, new = (json.dumps({"benchmarks": [{"name": "a", "real_time": each, "cpu_time": 1} for each in times]})
                    for times in ([5, 9, 14, 20], [6, 11, 15, 19]))
        done = self.assay("bench", self.write("old", old), self.write("new", new))
        self.assertRegex(done.stdout, "^UNDECIDED")
        self.assay("bench", "old", "new", "-o", "r.xlsx")
        self.assertEqual(dict(openpyxl.load_workbook(self.folder / "r.xlsx")["Summary"].values)["verdict"], "undecided")
        self.assertRegex(done.stderr, "nothing was decided.*--value cpu_time")
        self.assertRegex(self.assay("bench", "old", "new", "--value", "cpu_time").stdout, "^PASS")

    def test_a_slowdown_that_the_old_runs_spikes_could_explain_is_unclear_and_named(self):
        def run(first, spiked):
            rows = [first] + [(2, 1.73) if i < spiked else (1, 0.01) for i in range(29)]
            return "name,mean,stddev,runs\n" + "".join(f"b{i},{mean},{sd},3\n" for i, (mean, sd) in enumerate(rows))
        two_spikes = run((2, 0.87), 0)  # 1, 2.5 and 2.5
        self.assertEqual(changes(self.bench(run((1, 0.01), 0), two_spikes, status=1))["b0"], "slower")
        report = self.bench(run((1, 0.01), 9), two_spikes)  # Nine of 1, 1 and 4.
        self.assertEqual(changes(report)["b0"], "unclear")
        self.assertIn('"b0" (+100.0%); more repetitions', report["summary"]["warnings"][0])
        self.bench(run((1, 0.01), 9), run((5, 0.05), 0), status=1)

    def test_a_shift_of_the_whole_run_is_named(self):
        def run(factors):
            return "name,ms\n" + "".join(f"b{i},{factor}\n" for i, factor in enumerate(factors))
        warning, = self.bench(run([1] * 10), run([1.2] * 9 + [1]), status=1)["summary"]["warnings"]
        self.assertIn("9 of 10 benchmarks got worse, typically by +20.0%", warning)
        self.assertNotIn("warnings", self.bench(run([1] * 10), run([1.2] * 4 + [1] * 6), status=1)["summary"])

    def test_several_files_a_side_are_repetitions(self):
        for side, time in (("old", 10), ("new", 20)):
            for i in range(5):
                self.assay("report", self.write("r.csv", f"name,ms\na,{time + i / 10}\n"), "--tag", f"build={side}{i}",
                           "-o", self.write(f"{side}/{i}.json", ""))
        listed = [word for side in ("old", "new") for i in range(5) for word in (f"--{side}", f"{side}/{i}.json")]
        for arguments in (["old", "new"], listed):
            row, = self.report("bench", *arguments, status=1)["rows"]
            self.assertEqual((row["method"], row["old_runs"], row["new_runs"]), ("samples", 5, 5))
        other = self.write("us.csv", "name,us\na,1\n")
        self.assertIn("no repetitions", self.assay("bench", "old", "new", "--new", other, status=2).stderr)
        self.assay("bench", "--old", "old", status=2)

    def test_benchmarks_that_are_left_out_are_counted(self):
        old, new = "name,m,ms\ngemm,1,1\ngemm,2,1\nrelu,1,1\ngone,1,1\n", "name,m,ms\ngemm,1,1\ngemm,2,5\nrelu,1,5\n"
        report = self.bench(old, new, "--include", "^ge", "--exclude", "m=2")
        self.assertEqual(changes(report), {"gemm m=1": "same"})
        self.assertIn("Left out by --include or --exclude: 3 benchmarks", report["summary"]["notes"])
        self.assertIn("leave none", self.assay("bench", "old", "new", "--include", "conv", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
