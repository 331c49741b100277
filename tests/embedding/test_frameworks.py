"""The assertions, in the real frameworks: what a user sees when they fail."""
import re

import numpy as np
from headers import ROOT
from workshop import COMPILED, HERE, INCLUDE, LIBRARIES, SEPARATE, STRICT, WorkshopTest


class Frameworks(WorkshopTest):
    def check(self, framework, failure_mark, *link):
        source = HERE / f"frameworks/{framework}.cpp"
        lines = list(enumerate(source.read_text().splitlines(), 1))

        def marked(comment):
            return [number for number, line in lines if re.search(f"// {comment}", line)]

        def failed_lines(said):
            # Newer Catch2 runs its cases in random order.
            return sorted(int(number) for number in re.findall(rf"{framework}\.cpp:(\d+): {failure_mark}", said))

        def run(update):
            return " ".join(self.tool("./a.out", fails=True, ASSAY_UPDATE_BASELINES=update).split())

        (self.folder / "tensors.hpp").write_bytes((HERE / "frameworks/tensors.hpp").read_bytes())
        self.tool("g++", *STRICT, INCLUDE, self.write(source.name, source.read_text()).name, *link, SEPARATE,
                  COMPILED, *LIBRARIES)

        said = run(update="")
        self.assertEqual(failed_lines(said), marked("fails"), said)
        for part in ("worst at [0]: actual 1.004, expected 1", "worst at [11]: actual 24, expected 12", "cause: scale",
                     "there is no baseline", "ASSAY_UPDATE_BASELINES=1"):
            self.assertIn(part, said)

        for update in ("1", ""):
            self.assertEqual(failed_lines(run(update)), marked("fails$"))
        np.testing.assert_array_equal(np.load(self.folder / "baselines/ramp.npy"), np.arange(1, 13, dtype=np.float32))

    def test_doctest(self):
        self.check("doctest", "(?:FATAL )?ERROR", ROOT / "tests/support/main.cpp")

    def test_gtest(self):
        self.check("gtest", "Failure", "-lgtest_main", "-lgtest")

    def test_catch2(self):
        is_old = self.tool("pkg-config", "--modversion", "catch2").startswith("2.")
        link = ["-lCatch2WithMain"] if is_old else ["-lCatch2Main", "-lCatch2"]
        self.check("catch2", "FAILED", *link)
