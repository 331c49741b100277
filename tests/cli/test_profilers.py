"""Profilers' files in report, bench and record: Chrome traces, Nsight, rocprof, and Catch2's XML."""
import gzip
import json
import random
import unittest

import saved
from harness import CliTest

NCU = '"ID","Process ID","Kernel Name","Section Name","Metric Name","Metric Unit","Metric Value","Rule Name"\n'
NSYS = "Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Name\n"


def span(name, start, duration, category="cpu_op", thread=1, **more):
    return {"ph": "X", "cat": category, "name": name, "pid": 7, "tid": thread, "ts": start, "dur": duration, **more}


def kernels(**durations):
    """A trace in which each kernel is launched once for each of its durations."""
    events = [(name, each) for name, times in durations.items() for each in times]
    return json.dumps({"traceEvents": [span(name, 10_000 * i, each, "kernel")
                                       for i, (name, each) in enumerate(events)]})


def ncu(*launches):
    return NCU + "".join(f'"{i}","9","{name}","Speed","Memory Throughput","Gbyte/s","{rate}",\n'
                         f'"{i}","9","{name}","Speed","Duration","{unit}","{time}",\n'
                         f'"{i}","9","{name}","Speed","","","","Advice"\n'
                         for i, (name, time, unit, rate) in enumerate(launches))


def nsys(count, mean, deviation):
    return NSYS + f'100.0,{count * mean},{count},{mean}.0,{mean}.0,1,{9 * mean},{deviation}.0,"scale<float, 4>"\n'


def catch2(mean, success="true"):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="t">
  <TestCase name="sort &lt;int>" line="3">
    <Section name="short">
printed <b> & unescaped
      <BenchmarkResults name="café" samples="100" iterations="4">
        <mean value="{mean}" lowerBound="1" upperBound="9e9" ci="0.95"/>
        <standardDeviation value="12.5" lowerBound="1" upperBound="99" ci="0.95"/>
      </BenchmarkResults>
    </Section>
    <OverallResult success="{success}" skips="0"/>
  </TestCase>
</Catch2TestRun>
"""


class ProfilerTest(CliTest):
    def rows(self, content, *flags, status=0):
        rows = self.report("report", self.write("profile", content), *flags, status=status)["rows"]
        return {row["name"]: row for row in rows}

    def bench(self, old, new, *flags, status=0):
        return self.report("bench", self.write("old", old), self.write("new", new), *flags, status=status)

    def refusal(self, content, *flags):
        return self.assay("report", self.write("profile", content), *flags, status=2).stderr


class Traces(ProfilerTest):
    NESTED = [span("linear", 100, 50), span("addmm", 110, 30), span("copy", 112, 5.5), span("addmm", 140, 4),
              span("other thread", 105, 20, thread="2", args={"name": "no", "dur": 1, "list": [{"ph": "X"}]}),
              span("session", 0, 999, "Trace"), {"ph": "M", "name": "thread_name"}, {"ph": "i", "name": "x", "ts": 1}]
    SELF_TIMES = {"linear": (1, 16), "addmm": (2, 28.5), "copy": (1, 5.5), "other thread": (1, 20)}

    def totals(self, content):
        return {name: (row["launches"], round(row["total"] * 1e6, 6)) for name, row in self.rows(content).items()}

    def test_nested_time_counts_once_in_any_order_and_form(self):
        events = list(self.NESTED)
        for seed in range(4):
            random.Random(seed).shuffle(events)
            document = events if seed % 2 else {"deviceProperties": [{"name": "gpu"}], "traceEvents": events}
            self.assertEqual(self.totals(json.dumps(document, indent=seed or None)), self.SELF_TIMES)
        self.assertAlmostEqual(self.rows(json.dumps(events))["linear"]["inclusive"], 50e-6)

    def test_a_trace_reads_the_same_however_it_was_saved(self):
        text = json.dumps({"traceEvents": self.NESTED}, indent=1) + "\n"
        halves = gzip.compress(text[:99].encode()) + gzip.compress(text[99:].encode())
        for form, content in {**saved.texts(text), "gzip": gzip.compress(text.encode()), "members": halves}.items():
            with self.subTest(form):
                self.assertEqual(self.totals(content), self.SELF_TIMES)

    def test_self_times_add_up_to_the_outermost_spans_across_pieces_of_a_long_file(self):
        events = [each for i in range(9000) for each in (span("inner", 10 * i + 1, 2.25), span("outer", 10 * i, 8))]
        self.assertEqual(self.totals(json.dumps(events)), {"inner": (9000, 20250), "outer": (9000, 51750)})

    def test_begins_and_ends_pair_up_and_those_that_do_not_are_counted(self):
        marks = [("B", "a", 0), ("B", "b", 2), ("E", "", 5), ("E", "", 10), ("E", "", 11), ("B", "c", 12)]
        text = json.dumps([{"ph": kind, "name": name, "ts": str(time)} for kind, name, time in marks])
        self.assertEqual(self.totals(text), {"a": (1, 7), "b": (1, 3)})
        self.assertIn("2 spans", self.assay("report", "profile").stderr)

    def test_kernels_that_overlap_are_not_nested(self):
        events = [span("first", 0, 10, "kernel"), span("second", 2, 6, "kernel")]
        self.assertEqual(self.totals(json.dumps(events)), {"first": (1, 10), "second": (1, 6)})

    def test_names_lose_what_differs_in_every_run(self):
        events = [span("ProfilerStep#4", 0, 1), span("ProfilerStep#5", 2, 1), span("<method of x at 0x7f>", 4, 1)]
        self.assertEqual(set(self.totals(json.dumps(events))), {"ProfilerStep", "<method of x"})

    def test_a_cut_or_damaged_trace_is_not_taken_for_a_whole_one(self):
        text = kernels(a=[1, 2, 3])
        packed = gzip.compress(text.encode())
        for content, message in ((text[:-30], "cut short"), (text[:-2], "cut short"), (packed[:-9], "cut short"),
                                 (packed[:-8] + bytes(4) + packed[-4:], "damaged"), (text + "x", "after the end"),
                                 (kernels(a=[2e10]), "limit of 4 hours")):
            self.assertIn(message, self.refusal(content))
        self.assertIn("not closed", self.assay("report", self.write("t", json.dumps(self.NESTED)[:-1] + ",")).stderr)

    def test_launches_are_samples_and_a_changed_count_is_reported(self):
        times = [100 + i % 5 for i in range(40)]
        report = self.bench(kernels(gemm=times, relu=times, idle=[0] * 5),
                            kernels(gemm=[each + 20 for each in times], relu=times * 2, idle=[0] * 5), status=1)
        gemm, relu, idle = report["rows"]
        self.assertEqual((gemm["change"], gemm["method"], gemm["old_runs"]), ("slower", "samples", 40))
        self.assertEqual((relu["change"], relu["old_launches"], relu["new_launches"]), ("same", 40, 80))
        self.assertEqual(idle["verdict"], "pass")
        self.assertIn('"relu" (40 to 80)', report["summary"]["warnings"][0])
        self.assertEqual(self.report("bench", "old", "new", "--value", "total", status=1)["rows"][1]["ratio"], 2)

    def test_the_large_problems_of_a_kernel_count_though_its_median_is_a_small_one(self):
        old, new = (kernels(gemm=[10] * 70 + [large] * 30) for large in (1000, 3000))
        self.assertEqual(self.bench(old, new, status=1)["rows"][0]["change"], "slower")
        self.bench(kernels(gemm=[10] * 50), kernels(gemm=[900] + [10] * 49))

    def test_a_trace_compares_with_our_reports_of_it_and_can_be_recorded(self):
        self.write("t.json.gz", gzip.compress(kernels(gemm=[1, 2, 3, 6]).encode()))
        self.assay("report", "t.json.gz", "-o", "own.json", "-o", "own.csv")
        for own in ("own.json", "own.csv"):
            row, = self.report("bench", "t.json.gz", own)["rows"]
            self.assertEqual((row["ratio"], row["new_runs"], row["new_launches"]), (1, 4, 4))
        row, = self.report("record", "h.csv", "--from", "t.json.gz")["rows"]
        self.assertEqual((row["name"], row["value"]), ("gemm category=kernel", 3e-6))


class NsightCompute(ProfilerTest):
    def test_launches_are_gathered_whatever_their_units_and_the_programs_output(self):
        table = ncu(("f<1, 2>", "5,312", "nsecond", 1), ("g", "1.25", "ms", 1), ("f<1, 2>", "4,69", "us", 1))
        rows = self.rows('==PROF== Connected\n' + 'say "a; b; c\n' * 100 + table + "  No link, here.\n==PROF== Done\n")
        self.assertEqual(self.rows(table + '"GPU ID","GPU Name"\n"0","Quadro"\n'), rows)
        self.assertEqual(rows["f<1, 2>"]["samples"], [5.312e-6, 4.69e-6])
        self.assertEqual((rows["g"]["mean"], rows["g"]["launches"]), (0.00125, 1))

    def test_the_raw_page_compares_with_the_details(self):
        raw = '"ID","Process ID","Kernel Name","gpu__time_duration.sum"\n"","","","us"\n"0","9","g","2,500.000000"\n'
        self.assertEqual(self.bench(ncu(("g", "1.25", "ms", 1)), raw, status=1)["rows"][0]["ratio"], 2)

    def test_another_metric_is_compared_in_one_unit_and_in_its_direction(self):
        new = ncu(("g", "1", "ms", "0.80")).replace("Gbyte", "Tbyte")
        report = self.bench(ncu(("g", "1", "ms", "1,600.00")), new, "--value", "Memory Throughput", status=1)
        self.assertEqual((report["rows"][0]["new"], report["rows"][0]["ratio"]), (8e11, 2))

    def test_what_went_wrong_is_no_pass(self):
        table = ncu(("g", "1", "ms", 1))
        self.bench(table, "==ERROR== The application returned an error code (11).\n" + table, status=1)
        self.bench(table, ncu(("g", "1", "ms", 1), ("g", "n/a", "", 1)), status=1)
        self.assertIn("no launch has a duration", self.refusal(table.replace("Duration", "Cycles")))
        self.assertIn("export it as CSV", self.refusal(b"NVR" + bytes(3) + bytes(range(1, 99))))
        self.assertIn("profile:3: ", self.refusal(table[:table.index('"ms"')]))


class Summaries(ProfilerTest):
    def test_the_deviation_is_that_of_one_launch(self):
        row, = self.bench(nsys(100, 1000, 1000), nsys(100, 1100, 1000))["rows"]
        self.assertEqual((row["name"], row["old"], row["change"]), ("scale<float, 4>", 1e-6, "unclear"))
        self.bench(nsys(100, 1000, 50), nsys(100, 1100, 50), status=1)
        self.assertIn("100 to 300", self.bench(nsys(100, 1000, 5), nsys(300, 1000, 5))["rows"][0]["message"])

    def test_several_reports_in_one_stream(self):
        text = ("Generating SQLite file a.sqlite\nProcessing [a.sqlite] with [/r/nvtx_sum.py]... \n" +
                NSYS.replace("Name", "Style,Range") + "100.0,8,2,4.0,4.0,4,4,0.0,PushPop,:step\n\n"
                "Processing [a.sqlite] with [/r/osrt_sum.py]... \nSKIPPED: a.sqlite has no such data.\n\n"
                "Processing [a.sqlite] with [/r/cuda_gpu_mem_size_sum.py]... \nTotal (MB),Count,Avg (MB),Operation\n"
                "1.0,1,1.0,copy\n\nProcessing [a.sqlite] with [/r/cuda_gpu_kern_sum.py]... \n" + nsys(3, 10, 1))
        self.assertEqual({name: row["report"] for name, row in self.rows(text).items()},
                         {":step": "nvtx_sum", "scale<float, 4>": "cuda_gpu_kern_sum"})
        self.assertIn('"cuda_gpu_mem_size_sum" is no summary of times', self.assay("report", "profile").stderr)
        self.assertIn("profile:2: ", self.refusal(NSYS + "100.0,30,3,10\n"))

    def test_rocprof_and_our_own_files_compare_with_nsys(self):
        rocprof = '"Name","Calls","TotalDurationNs","AverageNs","Percentage"\n"scale<float, 4>",5,10000,2000,100.0\n'
        self.assertEqual(self.bench(nsys(5, 1000, 1), rocprof, status=1)["rows"][0]["ratio"], 2)
        self.assay("report", "old", "-o", "own.json", "-o", "own.csv")
        for own in ("own.json", "own.csv"):
            row, = self.report("bench", "old", own)["rows"]
            self.assertEqual((row["change"], row["method"], row["new_launches"]), ("same", "spread", 5))

    def test_rocprof_leaves_a_signatures_commas_unquoted(self):
        header = '"Name","Calls","TotalDurationNs","AverageNs","Percentage"\n'
        name = "void scale<float, 4, 2u>(float*, int) [clone .kd]"
        row, = self.bench(f'{header}"{name}",5,50,10,100.0\n', f"{header}{name},5,100,20,100.0\n", status=1)["rows"]
        self.assertEqual((row["name"], row["ratio"], row["new_launches"]), (name, 2, 5))
        decimal_comma = self.write("comma", header + "scale(int),5,100,20,99,5\n")
        self.assertIn("the row has 6 cells", self.assay("report", decimal_comma, status=2).stderr)

    def test_tables_read_the_same_however_they_were_saved(self):
        for clean in (NSYS + "100,4500,3,1500.5,1500,1,9,2.5,caf\xe9\n", NCU + "0,9,caf\xe9,S,Duration,ns,1500.5,\n"):
            for form, content in saved.tables(clean.replace('"', "")).items():
                with self.subTest(form=form, start=clean[:8]):
                    row, = self.bench(clean, content)["rows"]
                    self.assertEqual((row["name"], row["ratio"]), ("caf\xe9", 1))


class Catch2(ProfilerTest):
    def test_benchmarks_are_named_by_their_place_and_judged_by_mean_and_spread(self):
        for form, content in saved.texts(catch2(1200)).items():
            with self.subTest(form):
                row, = self.bench(catch2(1000), content, status=1)["rows"]
                self.assertEqual((row["name"], row["method"], row["old"], row["old_runs"]),
                                 ("sort <int>/short/café", "spread", 1e-6, 100))

    def test_a_failure_or_a_crash_is_no_pass(self):
        self.assertEqual(self.bench(catch2(9), catch2(1, "false"), status=1)["rows"][0]["change"], "broken")
        thrown = catch2(1).replace('<mean value="1"', '<failed message="two\nlines"')
        self.assertEqual(self.rows(thrown, status=1)["sort <int>/short/café"]["message"], "two\nlines")
        self.assertIn("ends early", self.refusal(catch2(1).split("</TestCase>")[0]))


if __name__ == "__main__":
    unittest.main()
