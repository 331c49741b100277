"""Every flag of release f153c77 is accepted, and does its job."""
import json
import shutil

import numpy as np
from release import ReleaseTest

JOBS = {"compare actual expected": 1, "merge stored/shard-0.json stored/shard-1.json": 1,
        "collect runs --completed Done": 1, "check runs/mlp/seed1.log --test suite/mnist": 1,
        "report results.gemm.csv": 1, "bench old.csv new.csv": 1, "trend stored/times.csv": 1,
        "record nights.csv bert=1": 0, "trace graphs --scope net.py::Net": 1}
FORMATS = {"pretty": "passed", "csv": "name,verdict", "junit": "<testcase", "markdown": "|"}
ENDINGS = {"csv": b"name,verdict,message", "xml": b"<testsuites", "json": b'"schema"', "md": b"|", "xlsx": b"PK",
           "html": b"</html>"}


class EveryCommand(ReleaseTest):
    def test_help_version_and_bad_usage(self):
        self.assertRegex(self.assay("--version"), r"^assay \d+\.\d+")
        for command in ("--help", "-h", "help"):
            self.assertIn("compare", self.assay(command))
        for name in (job.split()[0] for job in JOBS):
            for command in (f"{name} --help", f"{name} -h", f"help {name}"):
                self.assertIn("--format", self.assay(command))
            self.assay(f"{name} --no-such-flag", 2)
        self.assay("", 2)

    def test_the_ending_picks_the_format(self):
        for job, status in JOBS.items():
            printed = self.assay(f"{job} -q -o r.csv -o r.xml --output r.json --output r.md --output_path r.xlsx "
                                 "-o r.html", status)
            self.assertEqual(printed, "")
            for ending, mark in ENDINGS.items():
                self.assertIn(mark, (self.folder / f"r.{ending}").read_bytes())
                (self.folder / f"r.{ending}").unlink()
        for job in ("trend stored/times.csv", "report stored/trend.json", "merge stored/trend.json"):
            self.assay(f"{job} -o r.svg -o r.png", 1)
            self.assertIn("bert", self.read("r.svg"))
            self.assertEqual((self.folder / "r.png").read_bytes()[:4], b"\x89PNG")

    def test_format_tag_only_threads_and_color(self):
        for job, status in JOBS.items():
            for name, mark in FORMATS.items():
                self.assertIn(mark, self.assay(f"{job} --format {name}", status))
            report = self.report(f"{job} --tag a=1 --tag b=x=y --only failed --threads 2 --quiet", status)
            self.assertLessEqual({("a", "1"), ("b", "x=y")}, report["tags"].items())
            self.assertEqual([row["verdict"] for row in report["rows"]], ["fail"] * report["summary"]["failed"])
            for when in ("always", "never", "auto"):
                self.assertEqual("\x1b[" in self.assay(f"{job} --all --color {when}", status), when == "always")

    def test_all_lists_every_row(self):
        self.write("many.csv", "name,time\n" + "".join(f"case{number},1\n" for number in range(200)))
        self.assertLess(self.assay("report many.csv").count("case"), 200)
        self.assertEqual(self.assay("report many.csv --all").count("case"), 200)

    def test_an_input_is_no_output(self):
        before = self.read("old.csv")
        self.assay("bench old.csv new.csv -o old.csv", 2)
        self.assertEqual(self.read("old.csv"), before)


class Compare(ReleaseTest):
    def test_rules(self):
        """ACTUAL is 1.5 to 16.5, and EXPECTED 1 to 16."""
        for flags, status in [("", 1), ("--rule auto", 1), ("--rule exact", 1), ("--rule elementwise", 1),
                              ("--rule ulp", 1), ("--rule msprobe", 0), ("--rtol 0.6", 0), ("--rtol 0.4", 1),
                              ("--atol 0.6", 0), ("--atol 0.4", 1), ("--ulps 4194304", 0), ("--ulps 4194303", 1),
                              ("--precision e5m2", 0)]:
            self.assay(f"compare actual.npy expected.npy {flags}", status)
        self.assay("compare actual.npz expected.safetensors", 1)
        self.assay("compare actual.npz expected.safetensors --tolerances tolerances.json")

    def test_byte_type(self):
        np.save(self.folder / "bytes.npy", np.frombuffer(b"\x38\x40", "V1"))
        self.assertEqual(self.column("actual_max", "compare bytes.npy bytes.npy --byte-type e4m3"), [2])

    def test_selection(self):
        self.assertEqual(self.column("step", "compare actual expected --rank 0 --step 0,1"), [0, 0, 1, 1])
        self.assertEqual(self.column("rank", "compare actual expected --step 1"), [0, 0])
        for flags in ("--include Add", "--exclude Mul"):
            self.assertEqual(self.column("name", f"compare actual expected {flags}"), ["Add-op1.output.0"] * 3)

    def test_pairing(self):
        self.write("renumbered.csv", self.read("expected.csv").replace("op2", "op7"))
        self.write("names.csv", "Mul-op7.output.0,Mul-op2.output.0\n")
        for flags, status in [("", 1), ("--rename op7=op2", 0), ("--rename-file names.csv", 0),
                              ("--ignore-op-numbers", 0), ("--allow-missing", 0),
                              ("--allow-missing --min-paired 80%", 1), ("--allow-missing --min-paired 0.4", 0)]:
            self.assay(f"compare renumbered.csv expected.csv {flags}", status)

    def test_shards(self):
        self.assay("compare actual expected --shard 0/2 -o s{shard}.json", 1)
        self.assay("compare actual expected --shard auto -o s{shard}.json", OMPI_COMM_WORLD_RANK="1",
                   OMPI_COMM_WORLD_SIZE="2")
        self.assertEqual(self.report("merge s1.json s0.json", 1)["summary"]["passed"], 5)
        self.assay("merge s0.json", 2)

    def test_msprobes_workbooks(self):
        for command, count in [("compare -i compare.json", 1), ("compare --input_path compare.json", 1),
                               ("compare actual expected --compat", 3), ("merge stored/compare.json --compat", 3)]:
            self.assay(f"{command} -o books", 1)
            self.assertEqual(len(list(self.folder.glob("books/compare_result_*.xlsx"))), count)
            shutil.rmtree(self.folder / "books")


class Collect(ReleaseTest):
    def test_fields(self):
        self.assertEqual(self.column("loss", r"collect runs --extract 'loss:mean=loss=(\S+)'"), [3, 3.5])
        self.assertEqual(self.column("best", "collect runs --extract-file fields.json"), [2, 3])
        for flags in ("--completed Done", "--extract done=Done --require done"):
            self.assertEqual(self.column("verdict", f"collect runs {flags}", 1), ["pass", "fail"])
        self.assertEqual(self.column("seed", "collect runs --logs 'seed{seed}.log' --extract e=epoch"), [0, 1])

    def test_comma(self):
        self.write("one.log", "n=1,234\n")
        for meaning, number in (("decimal", 1.234), ("thousands", 1234)):
            found = self.column("n", rf"collect one.log --extract 'n:real=n=(\S+)' --comma {meaning}")
            self.assertEqual(found, [number])

    def test_cntk(self):
        self.assertIn("git_hash", self.report("collect runs --extract e=epoch --preset cntk")["rows"][0])
        self.assertNotIn("git_hash", self.report("collect suite --extract e=epoch --preset none")["rows"][0])
        self.assay("collect suite --compat")
        self.assertIn("Git Hash", self.read("metrics.csv"))


class Check(ReleaseTest):
    def test_without_rules(self):
        self.write("good.log", "loss 1,500\nelapsed 3.5 ms\nhost a\n")
        for text, flags in [("1,600\nelapsed 3.5 ms\nhost a", "--rtol 0.1 --comma thousands"),
                            ("1,600\nelapsed 3.5 ms\nhost a", "--atol 0.2 --comma decimal"),
                            ("1,501\nelapsed 3.5 ms\nhost a", "--atol 1 --comma separator"),
                            ("1,500\nelapsed 3.5 ms\nhost b", "--ignore 'host .'")]:
            self.write("fresh.log", f"loss {text}\n")
            self.assay(f"check fresh.log --baseline good.log {flags}")
            self.assay("check fresh.log --baseline good.log --comma thousands", 1)
        self.write("fresh.log", "loss 1,500\nelapsed 9.5 ms\nhost a\n")
        self.assay("check fresh.log --baseline good.log")
        self.assay("check fresh.log --baseline good.log --no-mask", 1)

    def test_rules(self):
        self.write("rules.yml", "testCases:\n  both:\n    patterns: ['epoch {{integer}} loss={{float}}']\n")
        self.assay("check runs/mlp/seed1.log --baseline runs/mlp/seed0.log --rules rules.yml", 1)
        self.assay("check runs/mlp/seed1.log --baseline runs/mlp/seed0.log --rules rules.yml --compat")

    def test_the_platform_picks_the_baseline(self):
        for flags, part in [("--os windows", "windows"), ("--device cpu", "cpu"), ("--flavor debug", "debug"),
                            ("--os macos --device gpu --cc 8", "gpu.cc8"), ("--axis chip=a100", "a100")]:
            name = f"suite/mnist/baseline.{part}.txt"
            self.write(name, self.read("runs/mlp/seed0.log"))
            report = self.report(f"check runs/mlp/seed0.log --test suite/mnist {flags}")
            self.assertEqual(report["summary"]["baseline"], name)

    def test_update(self):
        report = self.report("check runs/mlp/seed1.log --baseline good.log --update")
        self.assertIs(report["summary"]["updated"], True)
        self.assertEqual(self.read("good.log"), self.read("runs/mlp/seed1.log"))


class Report(ReleaseTest):
    def test_order_and_choice(self):
        for flags, times in [("--sort time", [1, 2, 3]), ("--sort time --descending", [3, 2, 1]),
                             ("--best-per size --sort time", [1, 3]),
                             ("--best-per name --value score --higher-is-better --sort time", [1, 3])]:
            self.assertEqual(self.column("time", f"report timings.csv {flags}"), times)
        self.assertNotIn("naive", self.column("name", "report results.gemm.csv --best", 1))
        columns = self.report("report timings.csv --unit ms")["columns"]
        self.assertIn(("time", "ms"), [(column["name"], column["unit"]) for column in columns])

    def test_cutlass(self):
        self.assertIn("Operation: tiled", self.assay("report results.gemm.csv --compat -o out.csv -o out.xml", 1))
        self.assertTrue(self.read("out.gemm.csv").startswith("Problem,Provider,"))
        self.assertIn("cutlass_profiler", self.read("out.gemm.junit.xml"))


class Bench(ReleaseTest):
    def test_judging(self):
        """One of two benchmarks takes twice as long."""
        for flags, status in [("", 1), ("--compat", 1), ("--threshold 150", 0), ("--threshold 50%", 1),
                              ("--fail-on none", 0), ("--fail-on faster,added,unclear,broken,removed", 0),
                              ("--fail-on slower", 1), ("--value score --higher-is-better", 0)]:
            self.assay(f"bench old.csv new.csv {flags}", status)
        self.assertEqual(self.report("bench old.csv new.csv --alpha 0.01", 1)["settings"]["alpha"], 0.01)
        self.assertEqual(self.column("old", "bench old.csv new.csv --unit ms", 1), [0.01, 0.01])

    def test_matching_and_order(self):
        self.write("resized.csv", self.read("new.csv").replace(",8,", ",9,"))
        for flags in ("--key name", "--ignore size"):
            self.assertEqual(self.column("ratio", f"bench old.csv resized.csv {flags} --sort ratio", 1), [1, 2])
        self.assertEqual(self.column("ratio", "bench old.csv new.csv --sort ratio --descending", 1), [2, 1])


class Trend(ReleaseTest):
    def test_judging(self):
        """bert goes from 10 to 15 on the 7th, of twelve days."""
        for flags in ("--series resnet", "--last 6", "--since 2024-03-07", "--until 2024-03-06", "--threshold 60",
                      "--higher-is-better bert", "--accept bert@2024-03-07", "--until 2024-03-07"):
            self.assay(f"trend stored/times.csv {flags}")
        self.assay("trend stored/times.csv --until 2024-03-07 --fail-on-suspect", 1)
        self.assertEqual(self.column("attachments", "trend stored/times.csv --unit s", 1)[0][0]["unit"], "s")
        self.assay("trend stored/times.xlsx --sheet Sheet", 1)
        self.assay("trend stored/times.xlsx --sheet Absent", 2)

    def test_process_data(self):
        self.assay("trend --compat logs summary.json stored/times.xlsx 3 --marker parse --lines 1 --phases sum")
        self.assertEqual(self.read("logs/reports/bert_me.log"), "[parse]: 8\n[task_emit]: 2\n")
        self.assertIn("parse,8\n", self.read("logs/reports/bert.phases.csv"))


class Record(ReleaseTest):
    def test_values_and_logs(self):
        step = r"--from logs --extract '{}=step time: (\d+)'"
        for flags, line in [("bert=2 bert=4", "2"), ("bert=2 bert=4 --keep mean", "3"), (f"{step} --keep best", "1"),
                            ("bert=2 bert=4 --higher-is-better bert", "4"), (f"{step} --blocks sum", "5"),
                            (f"{step} --blocks first", "1"), ("--from logs --preset mindspore", "8")]:
            self.assay(f"record h.csv {flags} --label 4f2a9c1")
            self.assertEqual(self.read("h.csv").splitlines()[-1], "4f2a9c1," + line)

    def test_reports(self):
        self.assay("record h.csv --from stored/bench.json --value ratio --key method --date 2024-03-01")
        header, row = self.read("h.csv").splitlines()
        self.assertIn("scan method=samples", header)
        self.assertEqual(row, "2024-03-01,1")

    def test_evidence(self):
        self.assay("record h.csv --from logs --preset mindspore --summary s.json --excerpts kept "
                   "--marker parse --lines 0")
        self.assertLessEqual({("min_time", 8), ("min_file", "bert2.log"), ("avg_time", 9)},
                             json.loads(self.read("s.json"))["bert"].items())
        self.assertEqual(self.read("kept/bert.excerpt.txt"), "[parse]: 8\n")

    def test_convert(self):
        self.assay("record stored/times.xlsx --convert h.csv --sheet Sheet --series resnet")
        self.assertEqual(self.read("h.csv").splitlines()[:2], ["date,resnet", "2024-03-01,4"])


class Trace(ReleaseTest):
    def test_judging(self):
        """Of lines 3 to 5, the IR lacks 4."""
        for flags, status in [("", 1), ("--min-accuracy 60%", 0), ("--min-accuracy 0.7", 1), ("--excuse net.py:4", 0),
                              ("--ir-format mindspore", 1), ("--ir-format ptx", 2), ("--phase execute", 1),
                              ("--phase validate", 2)]:
            self.assay(f"trace graphs --scope net.py::Net {flags}", status)
        self.assertEqual(self.column("line", "trace graphs --mentions"), [3, 5])
        self.assertEqual(self.column("line", "trace graphs --add-mentioned --map /build=.", 1), [3, 4, 5])

    def test_excluded_folders(self):
        (self.folder / "mindspore/nn").mkdir(parents=True)
        self.write("mindspore/nn/cell.py", "def f(x):\n    return x\n")
        both = "trace graphs --scope net.py:3 --scope mindspore/nn/cell.py"
        self.assay(both)
        self.assay(f"{both} --no-default-excludes", 1)
        self.assay(f"{both} --no-default-excludes --exclude-dir mindspore")

    def test_formats(self):
        printed = self.assay("trace graphs --scope net.py::Net --compat -o t.info -o t.lcov", 1)
        self.assertIn("The code trace accuracy is 0.66", printed)
        lcov = self.assay("trace graphs --scope net.py --format lcov", 1)
        for text in (self.read("t.info"), self.read("t.lcov"), lcov):
            self.assertIn("DA:4,0\n", text)
