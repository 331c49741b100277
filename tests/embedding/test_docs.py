"""Every block of C++ in the README and the reference compiles, and the guide's commands print what it shows."""
import os
import re
import shlex
from pathlib import Path

from guide import GUIDE, blocks_of, commands_of, shows
from headers import ROOT, Library
from workshop import CLANG, COMPILED, INCLUDE, LIBRARIES, SEPARATE, WorkshopTest

ASSAY = Path(os.environ.get("ASSAY", ROOT / "build/bin/assay")).resolve()
BLOCK = re.compile(r"^( *)```(?:cpp|c\+\+)\n(.*?)^\1```", re.S | re.M)


class Docs(WorkshopTest):
    def test_every_block_compiles(self):
        # The standard headers take most of the time, so they are compiled once.
        externals = {name for header in Library.load().headers.values() for name in header.externals if "." not in name}
        self.write("others.hpp", "".join(f"#include <{name}>\n" for name in sorted(externals)))
        self.tool(CLANG, "-std=c++20", "-fpch-instantiate-templates", "others.hpp", "-o", "others.pch")
        compiled = 0
        for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")]):
            text = page.read_text("utf-8")
            for block in BLOCK.finditer(text):
                line = text.count("\n", 0, block.start(2)) + 1
                with self.subTest(f"{page.name}:{line}"):
                    self.write("block.cpp", f'#line {line} "{page.name}"\n{block[2]}')
                    self.tool(CLANG, "-std=c++20", "-Wall", "-Wno-unused", "-Werror", INCLUDE, SEPARATE,
                              f"-I{ROOT}/single_include", "-include-pch", "others.pch", "-fsyntax-only", "block.cpp")
                compiled += 1
        self.assertGreater(compiled, 0)


class Guide(WorkshopTest):
    def setUp(self):
        super().setUp()
        for name, target in (("third_party/assay", ROOT), ("bin/assay", ASSAY)):
            (self.folder / name).parent.mkdir()
            (self.folder / name).symlink_to(target)
        # The pages build header-only. Linking the compiled library instead takes a fraction of the time.
        flags = shlex.join(["-Wall", "-Werror", SEPARATE, str(COMPILED), *LIBRARIES])
        self.write("bin/c++", f'#!/bin/sh\nexec g++ "$@" {flags}\n').chmod(0o755)

    def follow(self, page):
        """Saves the page's files and runs its commands. Just those that it shows to FAIL must fail."""
        blocks = blocks_of(page)
        self.assertEqual(blocks[-1].language, "console")
        for block in blocks:
            if block.file:
                self.write(block.file, block.text)
                continue
            self.assertRegex(block.text, r"^\$ ", "a block is neither a file nor commands")
            for command, shown in commands_of(block):
                printed = self.tool("bash", "-ec", command, fails="FAIL" in shown, ASSAY_UPDATE_BASELINES="",
                                    PATH=f"{self.folder}/bin:{os.environ['PATH']}")
                self.assertTrue(shows(shown, printed), f"{page}: {command} printed:\n{printed}")

    def test_test_a_kernel(self):
        self.follow("test-a-kernel.md")

    def test_gate_performance(self):
        self.follow("gate-performance.md")

    def test_embed_in_a_profiler(self):
        self.follow("embed-in-a-profiler.md")

    def test_no_page_goes_untested(self):
        untested = [page.name for page in GUIDE.iterdir() if not hasattr(self, "test_" + page.stem.replace("-", "_"))]
        self.assertEqual(untested, ["debug-a-port.md"], "which python/frameworks/test_guide.py runs")
