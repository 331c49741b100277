#!/usr/bin/env python3
"""Runs clang-format and clang-tidy on all C++, flake8 on all Python, and mypy on the Python that is not a test."""
import argparse
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Sequence

from headers import INCLUDE, ROOT

# clang-tidy also reports these warnings, so it doubles as clang's check of the code that only g++ builds.
TIDY_FLAGS = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror",
              f"-I{ROOT}/include", f"-I{ROOT}/tests", f"-isystem{ROOT}/single_include", '-DASSAY_REAL_DATA=""',
              '-DASSAY_FUZZ_CORPUS=""', "-DASSAY_WITH_ISAL",
              "-Wno-return-type"]  # A main() in a namespace is an ordinary function.

# Each of these has its own framework, the single headers or its own flags, so cannot share a unit with the rest.
APART = re.compile(r"#include <(gtest/|catch2/|assay(/assay)?(_core)?\.hpp)|#ifndef ASSAY_SEPARATE")
NEEDS_GLOBAL_SCOPE = re.compile(r"^(template <>|namespace (cli|assay|std|doctest)\b|struct __)", re.M)


def tracked(*patterns: str) -> list[Path]:
    listed = subprocess.check_output(["git", "ls-files", "--cached", "--others", "--exclude-standard", *patterns,
                                      ":!single_include", ":!tests/fuzz/corpus"], cwd=ROOT, text=True)
    return [ROOT / name for name in listed.splitlines() if (ROOT / name).exists()]


def programs(sources: Sequence[Path]) -> list[list[Path]]:
    """The sources that are compiled together: a suite, the executable, or a file alone."""
    grouped: dict[Path, list[Path]] = {}
    for source in sources:
        in_cli = ROOT / "examples/cli" in source.parents
        key = ROOT / "examples/cli" if in_cli else source.parent if source.name.startswith("test_") else source
        grouped.setdefault(key, []).append(source)
    return list(grouped.values())


def unit_text(headers: Sequence[Path], sources: Sequence[Path]) -> str:
    """Many programs as one unit, since clang-tidy spends its time on the headers that they share.

    Each gets a namespace. Its includes are hoisted out of that, and their guards make the originals empty.
    """
    hoisted = [f'#include "{header}"' for header in headers]
    bodies = []
    for number, program in enumerate(programs(sources)):
        texts = {source: source.read_text("utf-8") for source in program}
        body = "".join(f'#include "{source}"  // NOLINT\n' for source in program)
        if any(NEEDS_GLOBAL_SCOPE.search(text) for text in texts.values()):
            bodies.append(f"#define main main_{number}\n{body}#undef main")
            continue
        for source, text in texts.items():
            for name in INCLUDE.findall(text):
                beside = source.parent / name
                hoisted.append(f'#include "{beside}"' if beside.is_file() else f"#include <{name}>")
        bodies.insert(0, f"namespace program_{number} {{\n{body}}}")  # First, so as to shadow no other's names.
    return "\n".join([*dict.fromkeys(hoisted), *bodies, ""])


def tidy_commands(folder: Path) -> list[list[str | Path]]:
    # The extension needs nanobind, so tests/python/frameworks.sh checks it. compiled/ only lists headers.
    sources = tracked("*.cpp", ":!examples/python", ":!include/assay/compiled")
    apart = [source for source in sources
             if APART.search(source.read_text("utf-8")) or source == ROOT / "tests/support/main.cpp"]
    shared = [source for source in sources if source not in apart]
    suites = [source for source in shared if source.name.startswith("test_")]
    units = {folder / "programs.cpp": unit_text(tracked("include/*.hpp"), [s for s in shared if s not in suites]),
             folder / "suites.cpp": unit_text([], suites)}
    for path, text in units.items():
        path.write_text(text, "utf-8")
    tidy: list[str | Path] = ["clang-tidy-16", "--quiet", f"--config-file={ROOT}/.clang-tidy"]
    # The first unit has every header, so the others need not parse the library's bodies again.
    whole, *others = [*units, *apart]
    return [[*tidy, whole, "--", *TIDY_FLAGS],
            *([*tidy, unit, "--", *TIDY_FLAGS, "-DASSAY_SEPARATE_COMPILATION"] for unit in others)]


def passes(command: Sequence[str | Path]) -> bool:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != 0:
        print(f"{command[0]} failed:\n{done.stdout}", flush=True)
    return done.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--quick", action="store_true", help="leave out clang-tidy")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="assay-lint-") as folder:
        commands: list[list[str | Path]] = [
            ["clang-format-16", "--dry-run", "--Werror", *tracked("*.hpp", "*.cpp", "*.cu")],
            ["flake8", *tracked("*.py")],
            ["mypy", "--check-untyped-defs", "--ignore-missing-imports", f"--cache-dir={folder}/mypy",
             *tracked("*.py", ":!*/test_*.py", ":!examples/python")],
            ["mypy", "--disallow-untyped-defs", "--ignore-missing-imports", f"--cache-dir={folder}/package",
             "examples/python/assay"],
            *([] if options.quick else tidy_commands(Path(folder)))]
        with ThreadPoolExecutor(options.jobs) as pool:
            results = list(pool.map(passes, commands))
    print(f"lint: {results.count(True)} of {len(results)} checks passed")
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
