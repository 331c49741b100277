"""The examples, the executable among them, show what a user can do: they use only the public API."""
import re
import unittest

from headers import ROOT

INTERNAL = re.compile(r"(?<!column_role::)\bdetail\b")


class TheExamples(unittest.TestCase):
    def test_use_nothing_from_detail(self):
        sources = [path for path in (ROOT / "examples").rglob("*") if path.suffix in (".cpp", ".hpp", ".cu")]
        self.assertIn(ROOT / "examples/cli/main.cpp", sources)
        self.assertEqual([f"{path.relative_to(ROOT)}:{number}" for path in sources
                          for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
                          if INTERNAL.search(line)], [])

    def test_the_check_sees_each_way_in(self):
        for line in ("assay::detail::trim(a);", "#include <assay/io/detail/a.hpp>", "using namespace assay::detail;"):
            self.assertRegex(line, INTERNAL)
        self.assertNotRegex("assay::column_role::detail", INTERNAL)
