"""assay trace end to end, with Python's own parser and clang as independent witnesses."""
import ast
import json
import shutil
import subprocess
import sysconfig
import unittest
from pathlib import Path
from xml.etree import ElementTree

import saved
from harness import REAL_DATA, CliTest, needs_real_data, unsanitized

TRACES = REAL_DATA / "traces"
NET = """\
class Net:
    def construct(self, x):
        y = x + 1
        size = len(x)  # <IGNORE>
        if self.debug:
            y = -y
        return y
"""
DUMP = """\
  %0 = Add(%x)
      # In file /build/net.py:3, 12~17/        y = x + 1/
      # In file /build/net.py:7, 8~16/        return y/
"""
CLANG = shutil.which("clang-16") or shutil.which("clang")


def lines_in(report, state):
    return sorted(row["line"] for row in report["rows"] if row["state"] == state)


class TraceCommand(CliTest):
    def setUp(self):
        super().setUp()
        self.write("net.py", NET)
        self.write("graphs/20_execute_0007.ir", DUMP)

    def trace(self, *arguments, status=1):
        return self.assay("trace", "graphs", "--scope", "net.py::Net", *arguments, status=status)

    def test_untraced_statements_are_shown_with_their_place_and_the_scope(self):
        shown = self.trace().stdout
        for part in ("net.py:5: if self.debug:", "net.py:6: y = -y", "Accuracy 50%", "net.py (Net.construct)"):
            self.assertIn(part, shown)

    def test_the_minimum_decides_the_status(self):
        self.trace("--min-accuracy", "0.5", status=0)
        self.trace("--min-accuracy", "51%", status=1)
        self.trace("--excuse", "net.py:5-6", status=0)
        self.assertIn("--min-accuracy", self.trace("--min-accuracy", "90", status=2).stderr)

    def test_compat_has_the_original_wording(self):
        self.assertRegex(self.trace("--compat").stdout, (
            r"\A\n------Code Trace Analysis-------\nThe code trace accuracy is 0\.5\n"
            r"All of code lines is 5, ignored code lines is 1\. And there are 2 of codes appeared in the ir file: "
            r"graphs/20_execute_0007\.ir\n#analyze\(\) cost time: [0-9.]+s\nBelow codes are not traced in ir file:\n"
            r"\[0\] In file net\.py:5: if self\.debug:\n\[1\] In file net\.py:6: y = -y\n\Z"))
        clean = self.trace("--compat", "--excuse", "net.py:5-6", status=0).stdout
        self.assertIn("accuracy is 1.0\n", clean)
        self.assertNotIn("Below", clean)

    def test_lcov_counts_the_statements_that_are_not_ignored(self):
        self.trace("-o", "trace.info")
        self.assertEqual((self.folder / "trace.info").read_text().split("\n"), [
            "TN:", f"SF:{self.folder.resolve()}/net.py", "DA:3,1", "DA:5,0", "DA:6,0", "DA:7,1", "LF:4", "LH:2",
            "end_of_record", ""])

    @unittest.skipUnless(shutil.which("genhtml"), "genhtml is not installed")
    def test_genhtml_shows_the_accuracy(self):
        self.trace("-o", "trace.info")
        done = subprocess.run(["genhtml", "trace.info", "-o", "html"], cwd=self.folder, capture_output=True, text=True)
        self.assertIn("50.0% (2 of 4 lines)", done.stdout)

    def test_files_as_people_save_them_give_the_same_rows(self):
        source = self.write("né t.py", "def f(x):\n    y = x + 'é'\n    return y\n")
        for dump in ("# In file /ü/né t.py:2/    y = x + 'é'/\n",
                     'module {\n} loc("/ü/n\\C3\\A9 t.py":2:1)\n',
                     'a = b(), metadata={source_file="/ü/n\\303\\251 t.py" source_line=2}\n',
                     "# File: /ü/né t.py:2 in f, code: y = x + 'é'\n",
                     "%1 = aten::add() # /ü/né t.py:2:4\n",
                     '.loc 1 2 4\n.file 1 "/ü/né t.py"\n',
                     'ret, !dbg !1\n!1 = !DILocation(line: 2, scope: !2)\n'
                     '!2 = !DIFile(filename: "n\\C3\\A9 t.py", directory: "/ü")\n'):
            sources = saved.texts("def f(x):\n    y = x + 'é'\n    return y\n")
            for form, content in saved.texts(dump).items():
                with self.subTest(form, dump=dump):
                    source.write_bytes(sources[form])
                    report = self.report("trace", self.write("dümp", content), "--scope", source, status=1)
                    self.assertEqual([(row["text"], row["state"]) for row in report["rows"]],
                                     [("y = x + 'é'", "traced"), ("return y", "untraced")])

    def test_hostile_text_stays_text(self):
        name = "=a\nDA:9,1\x1b[2J.py"
        self.write(name, b"def f():\n    a = 1\n    b = '\x1b[2J]]></script><script>evil()</script>|\xff\x00'\n")
        self.write("a.mlir", 'module {\n} loc("=a\\0ADA:9,1\\1B[2J.py":2:1)\n')
        outputs = [f"--output=out.{ending}" for ending in ("info", "html", "xml", "md")]
        for style in ("--compat", "--all"):
            done = self.assay("trace", "a.mlir", "--scope", name, style, *outputs, status=1)
            self.assertIn("\\x1B[2J]]>", done.stdout)
            self.assertNotRegex(done.stdout + done.stderr, "[\0\x1b]|\nDA")
        self.assertEqual((self.folder / "out.info").read_text().splitlines()[2:-3], ["DA:2,1", "DA:3,0"])
        self.assertNotIn("<script>evil", (self.folder / "out.html").read_text())
        ElementTree.parse(self.folder / "out.xml")

    @unsanitized
    def test_input_past_a_limit_is_refused(self):
        heirs = "".join(f"class C{i}(C{i + 1}): pass\n" for i in range(9999))
        aliases = "".join(f"from a import n{i + 1} as n{i}\n" for i in range(999))
        for name, source, problem in [
                ("a.py", "\n" * 2_000_000, "1,000,000 lines"),
                ("a.py", "".join(" " * i + "def f():\n" for i in range(999)), "than the limit of 256"),
                ("a.c", "#if A\n" * 999, "than the limit of 256"),
                ("a.py", f"class {'C' * 500_000}:\n" + " def f(): 1\n" * 50_000, "limit of 2,048 bytes"),
                ("a.py", f"from {'p' * 500_000} import " + ",".join(f"n{i}" for i in range(50_000)), "2,048 bytes"),
                ("a.py", f"class {'C' * 2000}:\n" + " def f(): 1\n" * 20_000, "limit of 32 MiB"),
                ("a.py", aliases + "class C0:\n def forward(): n0()\n", "limit of 64 imports"),
                ("a.py", heirs, "256 base classes")]:
            with self.subTest(problem):
                self.write(name, source)
                self.assertIn(problem, self.assay("trace", "graphs", "--scope", name + "::C0", status=2,
                                                  capped=True).stderr)
        self.write("a.ptx", f'.file 1 "{"a" * 500_000}"\n' + "".join(f".loc 1 {i} 0\n" for i in range(50_000)))
        self.assertIn("4,096 bytes", self.assay("trace", "a.ptx", "--mentions", status=2, capped=True).stderr)

    def test_a_dump_cut_short_is_no_failure_of_the_source(self):
        self.write("graphs/20_execute_0007.ir", "subgraph @f() {\n" + DUMP)
        self.assertIn("cut short", self.trace("--compat", status=2).stdout)

    def test_bad_usage_says_what_is_wanted(self):
        self.assertIn("--scope", self.assay("trace", "graphs", status=2).stderr)
        self.assertIn("either", self.trace("--mentions", status=2).stderr)
        self.assertIn("judges nothing",
                      self.assay("trace", "graphs", "--mentions", "--min-accuracy=0.9", status=2).stderr)
        self.assertIn("phases found: execute", self.trace("--phase", "validate", status=2).stderr)
        self.assertIn("NAME=VALUE", self.trace("--map", "build", status=2).stderr)

    def test_a_refused_run_leaves_an_earlier_report(self):
        earlier = self.write("trace.info", "earlier")
        self.trace("--scope", "net.py::Absent", "-o", "trace.info", status=2)
        self.assertEqual(earlier.read_text(), "earlier")

    def test_statements_are_those_that_python_finds_in_its_own_library(self):
        def first_lines(function):
            for node in ast.walk(function):
                text = isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
                silent = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Pass, ast.Try))
                if isinstance(node, (ast.stmt, ast.ExceptHandler)) and not text and not silent:
                    yield node.lineno

        for name in ("argparse.py", "tokenize.py", "asyncio/tasks.py"):
            source = Path(sysconfig.get_path("stdlib"), name)
            functions = [node for node in ast.walk(ast.parse(source.read_bytes()))
                         if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))]
            expected = sorted({line for function in functions for line in first_lines(function)})
            self.write("one.ir", f"# In file {source}:{expected[0]}\n")
            report = self.report("trace", "one.ir", "--scope", source, status=1)
            self.assertEqual([row["line"] for row in report["rows"]], expected, name)

    @unittest.skipUnless(CLANG, "clang is not installed")
    def test_an_optimiser_loses_the_dead_statement_only(self):
        self.write("a b.c", "int f(int x) {\n  int dead = x * 3;\n  int y = x * x;\n  return y + 7;\n}\n")
        subprocess.run([CLANG, "-O2", "-g", "-S", "-emit-llvm", "a b.c", "-o", "f.ll"],
                       cwd=self.folder, check=True)
        report = self.report("trace", "f.ll", "--scope", "a b.c::f", status=1)
        self.assertEqual((lines_in(report, "traced"), lines_in(report, "untraced")), ([3, 4], [2]))

    @unittest.skipUnless(CLANG, "clang is not installed")
    def test_live_statements_that_an_optimiser_needs_no_code_for_fail_nothing(self):
        self.write("a.c", "static float low(float v) {\n  if (v < 0)\n    return 0;\n  return v;\n}\n"
                          "float sum(float* a, int n) {\n  float s = 0;\n  for (int i = 0; i < n; ++i)\n"
                          "    s += low(a[i]);\n  return s;\n}\n")
        for level, optimized in (("-O0", False), ("-O2", True)):
            subprocess.run([CLANG, level, "-g", "-S", "-emit-llvm", "a.c"], cwd=self.folder, check=True)
            summary = self.report("trace", "a.ll", "--scope", "a.c")["summary"]
            self.assertEqual((summary["optimized"], summary["hidden_moves"] > 0), (optimized, optimized))
            self.assertEqual("This IR is optimized" in " ".join(summary["notes"]), optimized)


@needs_real_data
class RealDumps(CliTest):
    def setUp(self):
        super().setUp()
        self.expected = json.loads((TRACES / "expected.json").read_text())

    def test_every_dump_gives_its_mentions(self):
        for case in self.expected["cases"]:
            with self.subTest(case["ir"]):
                report = self.report("trace", TRACES / case["ir"], "--mentions")
                found = {}
                for row in report["rows"]:
                    found.setdefault(row["file"], []).append(row["line"])
                self.assertEqual(found, case["mentions"])
                self.assertEqual(report["settings"]["ir_format"], case["format"])
                self.assertNotIn("cut short", json.dumps(report))

    def test_every_coverage_case_gives_the_correct_values(self):
        for case in self.expected["coverage"]:
            with self.subTest(case["folder"], extra=case["extra_functions"]):
                scopes = [f"--scope={TRACES / case['source']}::{name}"
                          for name in [case["scope"], *case["extra_functions"]]]
                report = self.report("trace", TRACES / case["folder"], "--phase", case["phase"], *scopes, status=1)
                self.assertEqual(report["settings"]["ir"], str(TRACES / case["chosen_ir"]))
                for state in ("traced", "untraced", "ignored"):
                    self.assertEqual(lines_in(report, state), case["correct"][state])
                self.assertEqual(report["summary"]["accuracy"], case["correct"]["accuracy"])

    def test_dead_lines_are_lost_and_calling_lines_are_not(self):
        for dump, scope, lost in [("jax_0.6.hlo", "jax_model.py", [14, 16, 17]),
                                  ("jax_0.10.hlo", "jax_model.py", [14, 16, 17]),
                                  ("torch_export.txt", "torch_model.py::Net", [25, 26]),
                                  ("torchscript_trace.txt", "torch_model.py::Net", [24, 25, 26]),
                                  ("triton.ptx", "triton_kernel.py", [16, 17, 18]),
                                  ("dot.O0.ll", "dot.cpp", [12, 13]),
                                  ("saxpy.src.ptx", "saxpy.cu:5-16", [10, 12, 13])]:
            with self.subTest(dump):
                report = self.report("trace", TRACES / "compilers" / dump, "--scope", TRACES / "src" / scope, status=1)
                self.assertEqual(lines_in(report, "untraced"), lost)
