#!/usr/bin/env python3
"""Prints one unit that includes those doctest files of a folder that need only the standard library."""
import sys
from pathlib import Path

from headers import INCLUDE, ROOT, Library, component_of


def needs_a_component(library: Library, source: Path) -> bool:
    for name in INCLUDE.findall(source.read_text("utf-8")):
        helpers = [path for path in (source.parent / name, ROOT / "tests" / name) if path.is_file()]
        if name.startswith("assay/") and library.components(name.removeprefix("assay/")):
            return True
        if component_of(name) or any(needs_a_component(library, helper) for helper in helpers):
            return True
    return False


if __name__ == "__main__":
    headers = Library.load()
    for test in sorted((ROOT / "tests" / sys.argv[1]).glob("test_*.cpp")):
        if not needs_a_component(headers, test):
            print(f'#include "{test}"')
