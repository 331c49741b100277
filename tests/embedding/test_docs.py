"""Every block of C++ in the README and the docs compiles as it stands."""
import re

from headers import ROOT, Library
from workshop import CLANG, INCLUDE, SEPARATE, WorkshopTest

BLOCK = re.compile(r"^( *)```(?:cpp|c\+\+)\n(.*?)^\1```", re.S | re.M)


class Docs(WorkshopTest):
    def test_every_block_compiles(self):
        # The standard headers take most of the time, so they are compiled once.
        externals = {name for header in Library.load().headers.values() for name in header.externals if "." not in name}
        self.write("others.hpp", "".join(f"#include <{name}>\n" for name in sorted(externals)))
        self.tool(CLANG, "-std=c++20", "-fpch-instantiate-templates", "others.hpp", "-o", "others.pch")
        compiled = 0
        for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")]):
            text = page.read_text("utf-8")
            for block in BLOCK.finditer(text):
                line = text.count("\n", 0, block.start(2)) + 1
                with self.subTest(f"{page.name}:{line}"):
                    self.write("block.cpp", f'#line {line} "{page.name}"\n{block[2]}')
                    self.tool(CLANG, "-std=c++20", "-Wall", "-Wno-unused", "-Werror", INCLUDE, SEPARATE,
                              f"-I{ROOT}/single_include", "-include-pch", "others.pch", "-fsyntax-only", "block.cpp")
                compiled += 1
        self.assertGreater(compiled, 0)
