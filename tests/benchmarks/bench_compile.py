#!/usr/bin/env python3
"""What assay adds to a user's build: CPU time at -O2, against a file with three standard headers.

The library counts as compiled once, unless --header-only is given.
Usage: bench_compile.py [--header-only] [--single] [--rounds N] [COMPILER]...
"""
import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

from timing import ROOT, show

FLOOR = "#include <filesystem>\n#include <iostream>\n#include <vector>\n"

# What is compiled after the floor's includes, and the most that it may cost.
USES = {
    "compare two float vectors": ("tensor/compare.hpp", 2.5, """
        bool agree(const std::vector<float>& actual, const std::vector<float>& expected) {
            const assay::comparison result = assay::compare(actual, expected);
            std::cout << result;
            return result.passed;
        }"""),
    "write one CSV report": ("write/csv.hpp", 2.5, """
        void save(double seconds) {
            assay::csv_writer writer(std::cout);
            writer.begin({.job = "kernels", .columns = {{"time", assay::column_type::real, "s"}}});
            writer.write({.name = "gemm", .cells = {seconds}});
            writer.end({.passed = 1});
        }"""),
}


def cpu_seconds(compiler: str, source: str) -> float:
    with tempfile.TemporaryDirectory(prefix="assay-bench-") as folder:
        Path(folder, "use.cpp").write_text(source)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([compiler, "-std=c++20", "-O2", f"-I{ROOT}/include", f"-I{ROOT}/single_include",
                        "-c", "use.cpp"], cwd=folder, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compilers", nargs="*", default=["g++", "clang++-16"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--single", action="store_true", help="include assay_core.hpp, not just the header needed")
    parser.add_argument("--header-only", action="store_true")
    options = parser.parse_args()
    mode = "" if options.header_only else "#define ASSAY_SEPARATE_COMPILATION\n"
    sources = {"floor": FLOOR}
    for name, (header, _, code) in USES.items():
        sources[name] = f"{mode}{FLOOR}#include <assay/{'assay_core.hpp' if options.single else header}>\n{code}\n"
    for compiler in options.compilers:
        # The sources take turns, and the least time counts: a busy machine only ever adds to it.
        rounds = [{name: cpu_seconds(compiler, text) for name, text in sources.items()} for _ in range(options.rounds)]
        least = {name: min(each[name] for each in rounds) for name in sources}
        for name, (_, limit, _) in USES.items():
            show(f"{compiler}: {name}, times the floor", least[name] / least["floor"],
                 at_most=limit if mode else float("inf"),
                 detail=f"{least[name]:.2f} s against {least['floor']:.2f} s")


if __name__ == "__main__":
    main()
