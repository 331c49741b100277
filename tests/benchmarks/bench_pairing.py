"""Measures pairing by value against pairing by name, in CPU time. Usage: bench_pairing.py [FOLDER]

FOLDER keeps the dumps, or has them already.
"""
import resource
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import ASSAY, Command, peak_mebibytes, run, show

TENSORS, ELEMENTS = 20000, 256


def make_dumps(folder: Path) -> None:
    """All tensors are of one size, and the renamed ones are shuffled, so that only the values can pair them."""
    random = np.random.default_rng(0)
    places = random.permutation(TENSORS)
    for side in ("expected", "named", "renamed"):
        (folder / side).mkdir(parents=True)
    for i in range(TENSORS):
        values, noise = random.standard_normal((2, ELEMENTS), np.float32)
        healthy = values * (1 + 2e-7 * noise)
        np.save(folder / f"expected/{i}.module.npy", values)
        np.save(folder / f"named/{i}.module.npy", healthy)
        np.save(folder / f"renamed/{places[i]}.node.npy", healthy)


def cpu_seconds(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(folder: Path) -> None:
    if not (folder / "expected").exists():
        make_dumps(folder)
    report = folder / "report.csv"
    by_name: Command = [ASSAY, "compare", folder / "named", folder / "expected", "-o", report]
    by_value: Command = [ASSAY, "compare", folder / "renamed", folder / "expected", "-o", report, "--pair", "value"]
    times = [(cpu_seconds(by_name), cpu_seconds(by_value)) for _ in range(6)][1:]
    assert report.read_text().count(",pass,") == TENSORS
    named, valued = (float(statistics.median(each)) for each in zip(*times))
    show("20,000 tensors by value, over by name: CPU time", valued / named, at_most=5,
         detail=f"{valued:.2f} s and {named:.2f} s; {peak_mebibytes(by_value):.0f} MiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
