"""assay bench: matching two runs, the three ways of judging, and what fails."""
import collections
import json
import random
import re
import unittest

import saved
from harness import REAL_DATA, CliTest, needs_real_data

BENCHMARKS = REAL_DATA / "benchmarks"


def table(runs, header="name,seconds"):
    """`runs` maps the leading cells of a row to its samples."""
    return header + "\n" + "".join(f"{key},{each}\n" for key, samples in runs.items() for each in samples)


def changes(report):
    return {row["name"]: row["change"] for row in report["rows"]}


class BenchTest(CliTest):
    def bench(self, old, new, *flags, status=0):
        return self.report("bench", self.write("old", old), self.write("new", new), *flags, status=status)

    def refusal(self, old, new, *flags):
        return self.assay("bench", self.write("old", old), self.write("new", new), *flags, status=2).stderr


class JudgingTest(BenchTest):
    def test_single_values_go_by_the_threshold(self):
        old = table({"a": [1.8], "b": [100], "c": [100]}, "name,time_ns")
        new = table({"a": [0.0022], "b": [0.105], "c": [0.09]}, "Name,Time (us)")
        report = self.bench(old, new, status=1)
        self.assertEqual(changes(report), {"a": "slower", "b": "same", "c": "faster"})
        self.assertEqual(report["rows"][0]["message"], "slower: +22.2% by threshold")
        self.assertAlmostEqual(report["rows"][0]["old"] / 1.8e-9, 1)
        self.assertAlmostEqual(report["summary"]["geomean"], (2.2 / 1.8 * 1.05 * 0.9) ** (1 / 3))
        self.assertEqual(set(changes(self.bench(old, new, "--threshold", "25%")).values()), {"same"})

    def test_samples_keep_unclear_apart_from_same(self):
        tight, wide = [1000 + i for i in range(10)], [500 + 100 * i for i in range(10)]
        old = {"tight": tight, "slight": tight, "slow": tight, "wide": wide}
        new = {"tight": tight, "slight": [each + 20 for each in tight], "slow": [each + 200 for each in tight],
               "wide": [each + 110 for each in wide]}
        report = self.bench(table(old), table(new), status=1)
        self.assertEqual(changes(report), {"tight": "same", "slight": "same", "slow": "slower", "wide": "unclear"})
        slow = report["rows"][2]
        self.assertEqual((slow["method"], slow["old"], slow["old_low"], slow["old_high"]),
                         ("samples", 1004.5, 1001, 1008))
        self.assertAlmostEqual(slow["p"], 2 / 184756)
        self.assertTrue(1.19 < slow["ratio_low"] < slow["ratio"] < slow["ratio_high"] < 1.21)

    def test_without_samples_the_spread_decides(self):
        def run(mean):
            return json.dumps({"benchmarks": [{"fullname": name, "stats": {"mean": mean, "stddev": sd, "rounds": 20}}
                                              for name, sd in (("steady", 0.01), ("noisy", 0.5))]})
        report = self.bench(run(1), run(1.1), status=1)
        self.assertEqual(changes(report), {"steady": "slower", "noisy": "unclear"})
        self.assertEqual({row["method"] for row in report["rows"]}, {"spread"})

    def test_one_doubling_among_2000_noisy_rows_fails_and_hardly_anything_else(self):
        noise = random.Random(1)
        for count, method in ((3, "threshold"), (5, "threshold"), (10, "samples")):
            old, new = ({f"b{i}": [noise.gauss(1, 0.05) * (factor if i == 700 else 1) for _ in range(count)]
                         for i in range(2000)} for factor in (1, 2))
            report = self.bench(table(old), table(new), "--only", "failed", status=1)
            failed = {row["name"]: row for row in report["rows"]}
            self.assertEqual(failed["b700"]["method"], method)
            self.assertEqual("too few" in failed["b700"]["message"], method == "threshold")
            # The threshold alone would raise hundreds of alarms; alpha allows one in every twenty such runs.
            self.assertLessEqual(len(failed), 2)

    def test_a_doubling_fails_among_many_though_its_own_few_samples_scatter(self):
        quiet = {f"b{i}": [1, 1.01, 1.02] for i in range(2000)}
        report = self.bench(table({"a": [1, 1.2, 1.5], **quiet}), table({"a": [2, 2.4, 3], **quiet}),
                            "--only", "failed", status=1)
        self.assertEqual(changes(report), {"a": "slower"})

    def test_a_steady_benchmark_is_not_blurred_by_noisy_neighbours(self):
        old, new = (f"name,mean_ms,std_ms\na,{mean},0.1\nb,10,2\nc,10,3\n" for mean in (10, 12))
        self.assertEqual(changes(self.bench(old, new, status=1))["a"], "slower")

    def test_a_p_that_convinces_alone_does_not_among_many(self):
        old, new = list(range(100, 120, 2)), list(range(109, 129, 2))
        self.assertEqual(changes(self.bench(table({"a": old}), table({"a": new}), status=1)), {"a": "slower"})
        others = {f"b{i}": old for i in range(50)}
        self.assertEqual(changes(self.bench(table({"a": old, **others}), table({"a": new, **others})))["a"], "unclear")

    def test_a_rate_that_falls_is_slower(self):
        report = self.bench("name,GFLOPs\na,100\n", "name,GFLOPs\na,50\n", status=1)
        self.assertEqual(report["rows"][0]["ratio"], 2)
        self.bench("name,x,score\na,1,100\n", "name,x,score\na,1,50\n", "--value", "score")
        self.bench("name,x,score\na,1,100\n", "name,x,score\na,1,50\n", "--value", "score", "--higher-is-better",
                   status=1)

    def test_rates_are_known_by_many_names_and_zero_is_no_rate(self):
        for heading in ("GiBps", "MBps", "PFLOPS", "tok/s", "FLOPS", "items/min"):
            report = self.bench(f"name,{heading}\na,100\nb,1\n", f"name,{heading}\na,50\nb,0\n", status=1)
            self.assertEqual(changes(report), {"a": "slower", "b": "broken"})

    def test_what_is_not_in_seconds_does_not_pass_for_them(self):
        for heading in ("cycles", "time (min)", "elapsed_hours"):
            self.assertIn("cannot compare", self.refusal(f"name,{heading}\na,1\n", "name,seconds\na,60\n"))

    def test_the_time_is_told_from_other_times_and_named(self):
        for header in ("name,build_time_s,run_time_s", "name,timeout_s,mean", "name,p99_ms,median_ms"):
            report = self.bench(f"{header}\na,10,1\n", f"{header}\na,10,2\n", status=1)
            self.assertIn("Compared " + header.split(",")[2], report["summary"]["notes"])

    def test_columns_in_another_order_are_not_compared_crosswise(self):
        self.assertIn("--value", self.refusal("name,read_ms,write_ms\na,1,9\n", "name,write_ms,read_ms\na,9,1\n"))

    def test_units_may_stand_in_a_column_or_a_cell(self):
        report = self.bench("name,value,unit\na,1500,us\n", "name,time\na,1.5 ms\n")
        self.assertEqual((report["rows"][0]["old"], report["rows"][0]["new"]), (0.0015, 0.0015))


class MatchingTest(BenchTest):
    def test_a_wrong_or_untimed_result_is_never_a_speed_up(self):
        old = "name,status,seconds\nwrong,ok,2\nzero,ok,2\nonce,ok,2\nmended,failed,9\ngone,ok,1\n"
        new = "name,status,seconds\nwrong,incorrect,1\nzero,ok,0\nonce,ok,1\nonce,ok,nan\nmended,ok,1\nfresh,ok,1\n"
        report = self.bench(old, new, status=1)
        self.assertEqual([(row["change"], row["verdict"]) for row in report["rows"]],
                         [("broken", "fail")] * 3 + [("unclear", "skip"), ("removed", "fail"), ("added", "skip")])
        self.assertEqual((report["summary"]["matched"], report["summary"]["geomean"]), (0, None))

    def test_only_a_status_that_means_success_can_be_a_speed_up(self):
        for heading, good, bad in (("Status", "Success", "Error: internal"), ("status", "ok", "OOM"),
                                   ("correct", "1", "0"), ("exit_code", "0", "139"),
                                   ("correct,status", "true,done", "false,done")):
            old, new = (f"name,{heading},ms\na,{good},2\nb,{cell},{time}\n" for cell, time in ((good, 2), (bad, 1)))
            self.assertEqual(changes(self.bench(old, new, status=1)), {"a": "same", "b": "broken"})

    def test_a_go_benchmark_that_now_fails_is_broken(self):
        old, new = ("BenchmarkA-8 9 2 ns/op\n" + end for end in ("BenchmarkB-8 9 2 ns/op\n", "--- FAIL: BenchmarkB\n"))
        self.assertEqual(changes(self.bench(old, new, status=1)), {"A-8": "same", "B-8": "broken"})

    def test_different_problems_are_not_silently_pooled(self):
        old, new = (f"name,count,ms\na,10,{time}\na,1000,100\n" for time in (1, 3))
        self.assertEqual(changes(self.bench(old, new, status=1)), {"a count=10": "slower", "a count=1000": "same"})
        old, new = (f"name,ms,sparsity\na,{time},0.5\na,10,0.9\n" for time in (1, 2))
        self.assertIn("differ in sparsity", self.bench(old, new)["summary"]["warnings"][0])

    def test_a_spreadsheets_booleans_match(self):
        self.assertEqual(changes(self.bench("name,pdl,ms\na,false,1\n", "name,pdl,ms\na,FALSE,1\n")), {"a": "same"})

    def test_fail_on_chooses_what_fails(self):
        old, new = table({"a": [1], "b": [1]}), table({"a": [1]})
        self.bench(old, new, status=1)
        self.bench(old, new, "--fail-on", "slower,broken")
        self.bench(old, new, "--fail-on", "none")
        self.bench(new, old, "--fail-on", "added", status=1)
        self.assertIn("--fail-on", self.refusal(old, new, "--fail-on", "worse"))

    def test_a_list_that_excuses_a_slowdown_says_so(self):
        old, new = table({"a": [1], "b": [1], "c": [1]}), table({"a": [2], "b": [1]})
        self.assertEqual(self.bench(old, new, "--fail-on", "unclear")["summary"]["warnings"],
                         ["not failed, since --fail-on replaces the default list: 1 slower, 1 removed"])
        for words, status in (("none", 0), ("slower,removed", 1)):
            self.assertNotIn("warnings", self.bench(old, new, "--fail-on", words, status=status)["summary"])

    def test_when_nothing_matches_the_columns_and_the_flag_are_named(self):
        header = "kernel,p,order,time_ms"
        old, new = (table({f"a,1,{order}": [1], f"a,2,{order}": [2]}, header) for order in ("rows", "columns"))
        self.assertIn("differ in order; to match them anyway, use --ignore order", self.refusal(old, new))
        for flags in (("--ignore", "order"), ("--key", "kernel,p")):
            report = self.bench(old, new, *flags)
            self.assertEqual([(row["name"], row["input.p"]) for row in report["rows"]], [("a p=1", 1), ("a p=2", 2)])
        self.assertIn("differ in p were taken", self.bench(old, new, "--key", "kernel")["summary"]["warnings"][0])
        self.assertIn('no key column "q"', self.refusal(old, new, "--key", "q"))
        self.assertIn("--key", self.refusal(table({"a": [1]}), table({"b": [1]})))

    def test_a_whole_number_matches_with_or_without_its_point(self):
        self.assertEqual(changes(self.bench("name,m,ms\na,512,1\n", "name,m,ms\na,512.0,1\n")), {"a": "same"})

    def test_nothing_usable_is_not_a_pass(self):
        self.assertIn("nothing to compare", self.refusal(table({"a": [0]}), table({"a": [0]})))
        self.assertIn("--value", self.refusal("a,b,c\nx,1,2\n", "a,b,c\nx,1,2\n"))

    def test_our_own_reports_compare_with_their_source_whatever_their_tags(self):
        source = self.write("source", json.dumps({"results": [{"command": "a", "mean": 3, "times": [1, 2, 3, 4, 5]}]}))
        self.assay("report", source, "--tag", "build=1", "-o", "one.json", "-o", "one.csv")
        self.assay("report", source, "--tag", "build=2", "-o", "two.json")
        for pair in ((source, "one.json"), (source, "one.csv"), ("one.csv", "two.json")):
            row, = self.report("bench", *pair)["rows"]
            self.assertEqual((row["ratio"], row["method"], row["new_runs"]), (1, "samples", 5))


class CutRunsTest(BenchTest):
    def test_no_cut_of_a_slower_run_passes(self):
        for heading, old, new in (("ms", "1250", "2500"), ("ms", "1.02", "1.93"), ("s", "1.50e+01", "3.10e+01"),
                                  ("ms,status", "2,ok", "1,failed")):
            for size in range(len(new)):
                with self.subTest(new[:size]):
                    files = (self.write(name, f"name,{heading}\nb,{old}\na,{end}")
                             for name, end in (("old", old + "\n"), ("new", new[:size])))
                    self.assertNotEqual(self.assay("bench", *files, status=None).returncode, 0)

    def test_a_cut_that_could_hide_a_slowdown_is_named(self):
        for old, new, place in (("name,ms\na,1250\n", "name,ms\na,12", "new:2"),
                                ("name,ms\na,1250\n", "name,ms\na,12".encode("utf-16"), "new:2"),
                                ("name,s\na,1.25e-0", "name,s\na,2.5e-05\n", "old:2"),
                                ("name,GB/s\na,12", "name,GB/s\na,600\n", "old:2")):
            self.assertIn(place + ": the line has no end", self.refusal(old, new))

    def test_a_whole_file_need_not_end_its_last_line(self):
        for old, new, change in (("2\n", "2", "same"), ("1503\n", "1498", "same"), ("2.51\n", "1.25", "faster"),
                                 ("9", "3", "faster"), ("4", "2\n", "faster")):
            report = self.bench("name,ms\na," + old, "name,ms\na," + new)
            self.assertEqual(changes(report), {"a": change})
            self.assertIn(":2: the line has no end", report["summary"]["warnings"][0])

    def test_a_go_benchmark_that_crashes_in_a_later_repetition_is_broken(self):
        whole = "BenchmarkA-8 9 2 ns/op\n" * 2
        crashed = whole + "BenchmarkA-8 \tpanic: no memory\nexit status 2\nFAIL\tmod/a\t1.2s\n"
        self.assertEqual(changes(self.bench(whole, crashed, status=1)), {"A-8": "broken"})


class SpellingTest(BenchTest):
    def test_units_are_known_however_they_are_written(self):
        spellings = {1e-3: ("time_mS", "TIMEMS", "Time [mSec]", "timeInMilliSeconds", "milli_seconds", "MS/OP"),
                     1e-6: ("time (uS)", "TIME (\u039cS)", "Duration (usecond)", "latency_\u00b5sec"),
                     1e-9: ("elapsedNanos", "runtimens"), 1: ("n_seconds", "Time (S)")}
        for seconds, headings in spellings.items():
            for heading in headings:
                with self.subTest(heading):
                    row, = self.bench(f"name,{heading}\na,1\n", f"name,wall_s\na,{seconds}\n")["rows"]
                    self.assertEqual(row["old"], seconds)

    def test_a_time_without_a_unit_does_not_pass_for_a_thousandfold_speed_up(self):
        old, new = "name,time\na,5\n", "name,time_ms\na,10\n"
        self.assertIn('old: "time" names no known unit', self.refusal(old, new))
        self.assertEqual(changes(self.bench(old, new, "--unit", "ms", status=1)), {"a": "slower"})
        self.assertEqual(changes(self.bench("name,time\na,0.01\n", new)), {"a": "same"})

    def test_measures_that_are_not_converted_must_have_one_heading(self):
        for old, new in (("GB/s", "MB/s"), ("cycles", "time (min)"), ("time (ps)", "time (ns)")):
            self.assertIn("cannot compare", self.refusal(f"name,{old}\na,2\n", f"name,{new}\na,1000\n"))

    def test_a_mark_that_may_group_thousands_is_not_guessed(self):
        old = "name,ms\na,600\nb,2.5\n"
        for new in ("name;ms\na;1.234\nb;2,5\n", "name;ms\na;1,234\nb;2.5\n", 'name,ms\na,"1,234"\nb,2.5\n'):
            self.assertRegex(self.refusal(old, new), "new:2: .* thousands separator")
        self.assertEqual(self.bench(old, "name;ms\na;1.234,5\nb;2,5\n", status=1)["rows"][0]["new"], 1.2345)

    def test_percentages_are_neither_the_time_nor_its_spread(self):
        old, new = (f"name,Time (%),mean,stddev %\na,100,{time},2\n" for time in (1, 1.5))
        self.assertEqual(changes(self.bench(old, new, status=1)), {"a": "slower"})

    def test_samples_are_in_their_rows_unit(self):
        header = "name,value,Units,samples\n"
        row, = self.bench(header + 'a,900,us,"[899, 900, 901]"\n', header + 'a,2,ms,"[2, 2, 2]"\n', status=1)["rows"]
        self.assertEqual((row["old"], row["new"]), (0.0009, 0.002))

    def test_a_first_result_is_not_taken_for_the_header(self):
        for text in ("a,1.5 ms\nb,2 ms\n", "a;1,5\nb;2,5\n"):
            self.assertIn("CSV with a header", self.refusal(text, text))

    def test_a_name_that_looks_like_a_formula_matches_itself_in_our_csv(self):
        source = self.write("source.csv", "name,flags,ms\n=a(),-O2 -g,1\n")
        self.assay("report", source, "-o", "own.csv")
        self.assertEqual(changes(self.report("bench", source, "own.csv")), {"=a()": "same"})

    def test_files_as_people_save_them_match_the_clean_file(self):
        tables = ("kernel,n,time_ms\ncaf\xe9,8,1.125\nb,9,1234.5\n",
                  "Operation,Disposition,Status,m,Bytes,Flops,Runtime\ncaf\xe9,passed,success,8,1,2,1.125\n",
                  "name,iterations,real_time,time_unit,error_occurred\ncaf\xe9,8,1.125,ms,\n")
        texts = ("BenchmarkCaf\xe9 8 1125000 ns/op\n", '{"results": [{"command": "caf\xe9", "mean": 0.001125}]}\n',
                 "Problem ID: 1\nOperation: caf\xe9\nStatus: Success\nDisposition: Passed\nArguments: --m=8\n"
                 "Bytes: 1  bytes\nFLOPs: 2  flops\nRuntime: 1.125  ms\nMath: 1 GFLOP/s\n")
        for clean, forms in [(each, saved.tables(each)) for each in tables] + [(e, saved.texts(e)) for e in texts]:
            for form, content in forms.items():
                with self.subTest(form=form, start=clean[:12]):
                    row = self.report("bench", self.write("old", clean), self.write("\u65b0 \xe9", content))["rows"][0]
                    self.assertEqual((row["change"], row["new"]), ("same", 0.001125))


@needs_real_data
class RealRunsTest(CliTest):
    def bench(self, old, new, *flags, status=0):
        return self.report("bench", BENCHMARKS / old, BENCHMARKS / new, *flags, status=status)

    def test_cutlass_pairs(self):
        for size, matched, geomean, slower, faster in ((512, 78, 0.995346, 0, 0), (4096, 2015, 0.945242, 3, 728)):
            report = self.bench(f"cutlass/sm90-{size}-default.gemm.csv", f"cutlass/sm90-{size}-search.gemm.csv",
                                "--key", "Operation", status=int(slower > 0))
            counts = collections.Counter(changes(report).values())
            self.assertEqual((report["summary"]["matched"], counts["slower"], counts["faster"]),
                             (matched, slower, faster))
            self.assertAlmostEqual(report["summary"]["geomean"], geomean, places=6)

    def test_p_values_are_benchstats(self):
        self.assertAlmostEqual(self.bench("benchstat/old.txt", "benchstat/new.txt")["rows"][1]["p"], 0.446102, places=6)
        report = self.bench("benchstat/crc-old.txt", "benchstat/crc-new.txt", "--ignore", "note", status=1)
        answer = (BENCHMARKS / "benchstat/crcIgnore.stdout").read_text(encoding="utf-8").split("geomean")[0]
        self.assertEqual({row["name"]: f"{row['p']:.3f}" for row in report["rows"]},
                         dict(re.findall(r"^(CRC\S+).*p=([.\d]+)", answer, re.MULTILINE)))
        self.assertAlmostEqual(report["summary"]["geomean"], 1 - 0.3105, places=4)

    def test_the_nvbench_pair_raises_no_alarm(self):
        counts = collections.Counter(changes(self.bench("nvbench/test_ref.json", "nvbench/test_cmp.json")).values())
        self.assertEqual(counts, {"same": 88, "unclear": 38})

    def test_nvbench_results_can_be_kept_as_csv(self):
        for name in ("ref", "cmp"):
            self.assay("report", BENCHMARKS / f"nvbench/test_{name}.json", "-o", name + ".csv")
        counts = collections.Counter(changes(self.report("bench", "ref.csv", "cmp.csv")).values())
        self.assertEqual(counts, {"same": 88, "unclear": 38})

    def test_google_benchmark_repetitions(self):
        report = self.bench("google-benchmark/reps-old.json", "google-benchmark/reps-new.json", status=1)
        self.assertEqual([round(row["p"], 6) for row in report["rows"][:3]], [0.314999, 0.123005, 0.578742])
        self.assertEqual(changes(report)["BM_breaks"], "broken")


if __name__ == "__main__":
    unittest.main()
