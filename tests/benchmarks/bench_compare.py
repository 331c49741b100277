"""Measures assay compare. Usage: bench_compare.py [--keep FOLDER] [failing] [controls] [kernel] [huge]

--keep makes the dumps in FOLDER, or takes those that are there. "huge" needs 12 GiB of disk.
"""
import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Callable

import numpy as np
from timing import ASSAY, PROGRAMS, Command, median_seconds, peak_mebibytes, show

SIZES = {"large": (64, 2**21), "many": (20000, 256)}
RANDOM = np.random.default_rng(0)


def with_outlier(values: np.ndarray) -> np.ndarray:
    changed = values.copy()
    changed[len(values) // 3] += 1
    return changed


def noise(values: np.ndarray, size: float) -> np.ndarray:
    return values * (1 + size * RANDOM.standard_normal(len(values), np.float32))


SIDES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "expected": lambda values: values,
    "healthy": lambda values: noise(values, 2e-7),
    "noise": lambda values: noise(values, 0.1),
    "scale": lambda values: noise(values, 2e-7) * np.float32(1.25),
    "outliers": lambda values: with_outlier(noise(values, 2e-7)),
}


def dump(folder: Path, size: str, side: str) -> Path:
    """One side of a MindSpore graph dump."""
    root = folder / size / side
    if not root.exists():
        step = root / "rank_0/Net/0/0"
        step.mkdir(parents=True)
        values = np.random.default_rng(1)
        tensors, elements = SIZES[size]
        for op in range(tensors):
            name = f"MatMul.Default_MatMul-op{op}.0.0.{1734000000000000 + op}.output.0.DefaultFormat.npy"
            np.save(step / name, SIDES[side](values.standard_normal(elements, np.float32)))
    return root


def compare(folder: Path, size: str, side: str) -> Command:
    return [ASSAY, "compare", dump(folder, size, side), dump(folder, size, "expected"), "-o", folder / "report.csv"]


def failing(folder: Path) -> None:
    for size in SIZES:
        seconds = median_seconds({side: compare(folder, size, side) for side in SIDES if side != "expected"})
        for side in ("noise", "scale", "outliers"):
            show(f"{size}: all failing ({side}) over all passing", seconds[side] / seconds["healthy"], at_most=3)


def controls(folder: Path) -> None:
    runs = [folder / "controls" / name for name in ("actual", "expected", "first", "second")]
    if not runs[0].exists():
        for place in range(64):
            values = RANDOM.standard_normal(2**21, np.float32)
            for run in runs:
                run.mkdir(parents=True, exist_ok=True)
                np.save(run / f"{place}.npy", noise(values, 0 if run.name == "expected" else 2e-7).reshape(-1, 2048))
    ours: Command = [ASSAY, "compare", *runs[:2], "--control", runs[2], "--control", runs[3],
                     "-o", folder / "report.csv"]
    seconds = median_seconds({"floor": [PROGRAMS / "read_floor", *runs], "assay": ours}, rounds=11)
    show("two controls: time over reading all four runs", seconds["assay"] / seconds["floor"], at_most=1.5,
         detail=f"{seconds['assay']:.3f} s, floor {seconds['floor']:.3f} s; {peak_mebibytes(ours):.0f} MiB")


def kernel() -> None:
    printed = subprocess.run([PROGRAMS / "tensor_kernel"], capture_output=True, text=True, check=True).stdout
    rate = {name: float(figure) for name, figure in map(str.split, printed.splitlines())}
    show("f32 in memory, one thread: share of a plain read's rate", rate["f32"] / rate["read"], at_least=0.5,
         detail=f"{rate['f32']:.2f} billion pairs a second")
    for name in ("f16", "bf16", "f16/f32", "bf16/f32"):
        show(f"{name}: share of the f32 rate", rate[name] / rate["f32"], at_least=0.7)


def huge(folder: Path) -> None:
    """Memory for 4 GiB a side, and accuracy against float64 sums."""
    side = 2**15
    names = {name: folder / f"huge-{name}.npy" for name in ("expected", "healthy", "scale")}
    files = {name: np.lib.format.open_memmap(path, "w+", np.float32, (side, side)) for name, path in names.items()}
    values = RANDOM.standard_normal(side * 1024, np.float32) + np.float32(0.5)
    parts = {name: SIDES[name](values).reshape(-1, side) for name in files}
    for name, file in files.items():
        file.reshape(-1, *parts[name].shape)[:] = parts[name]
        file.flush()
    for name in ("healthy", "scale"):
        show(f"4 GiB a side ({name}): MiB resident", peak_mebibytes([ASSAY, "compare", names[name], names["expected"]]),
             at_most=256)
    command: Command = [ASSAY, "compare", names["healthy"], names["expected"], "--format", "json"]
    row = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["rows"][0]
    a, e = (parts[name].astype(np.float64).ravel() for name in ("healthy", "expected"))
    repeats = side * side / len(values)
    reference = {"actual_mean": a.mean(), "actual_l2norm": np.sqrt(repeats * np.sum(a * a)),
                 "euclidean": np.sqrt(repeats * np.sum((a - e) ** 2)),
                 "cosine": np.sum(a * e) / np.sqrt(np.sum(a * a) * np.sum(e * e))}
    worst = max(abs(row[name] / figure - 1) for name, figure in reference.items())
    show("2^30 elements: sums' relative error, in units of 1e-12", worst / 1e-12, at_most=1000)
    for path in names.values():
        path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("parts", nargs="*", default=["failing", "controls", "kernel", "huge"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        parts: dict[str, Callable[[], None]] = {
            "failing": lambda: failing(folder), "controls": lambda: controls(folder), "kernel": kernel,
            "huge": lambda: huge(folder)}
        for name in arguments.parts:
            parts[name]()


if __name__ == "__main__":
    main()
