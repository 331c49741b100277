"""Each job's time and memory at a usual size and at ten times that. Arguments choose among the works' first words."""
import sys
import tempfile
from pathlib import Path
from typing import Callable

import numpy as np

import bench_baseline
import bench_merge
import bench_profile
import bench_statistics
import bench_trace
import bench_trend
from timing import ASSAY, Command, median_seconds, peak_mebibytes, show

MB = 10**6


def tensors(folder: Path, count: int, elements: int) -> Command:
    values = np.random.default_rng(0).standard_normal(elements, np.float32)
    for side, factor in (("actual", 1 + 2e-7), ("expected", 1)):
        (folder / side).mkdir()
        for index in range(count):
            np.save(folder / side / f"op{index}.npy", values * np.float32(factor))
    return ["compare", folder / "actual", folder / "expected"]


def statistics(folder: Path, rows: int) -> Command:
    bench_statistics.write_dumps(folder, rows)
    return ["compare", folder / "npu", folder / "bench"]


def collect(folder: Path, logs: int) -> Command:
    for test in range(logs):
        bench_baseline.write_log(folder / str(test) / "baseline.txt", MB // 10)
        (folder / str(test) / "testcases.yml").touch()
    return ["collect", folder]


def check(folder: Path, megabytes: int, by_rules: bool) -> Command:
    log, baseline, rules = folder / "run.log", folder / "baseline.txt", folder / "testcases.yml"
    bench_baseline.write_log(log, megabytes * MB, 20)
    bench_baseline.write_log(baseline, megabytes * MB, 10)
    rules.write_text(bench_baseline.RULES)
    how: Command = ["--rules", rules] if by_rules else ["--rtol", "0.01"]
    return ["check", log, "--baseline", baseline, *how]


def results(folder: Path, rows: int, seed: int) -> Path:
    return bench_profile.write_run(folder / f"{seed}.csv", rows, 10, seed)


def history(folder: Path, nights: int, series: int) -> Path:
    return bench_trend.write_history(folder / "history.csv", nights, series)


def trace(folder: Path, megabytes: int) -> Command:
    source = bench_trace.write_source(folder / "net.py", 5 * megabytes)
    bench_trace.write_dump(folder / "20_execute_0001.ir", source, megabytes)
    return ["trace", folder, "--scope", folder / "net.py"]


# What grows, its usual amount, and how to lay out the input and call the job.
WORKS: list[tuple[str, int, Callable[[Path, int], Command]]] = [
    ("compare: pairs of 256 floats", 2_000, lambda folder, size: tensors(folder, size, 256)),
    ("compare: floats in one pair", 10_000_000, lambda folder, size: tensors(folder, 1, size)),
    ("compare: statistic rows", 30_000, statistics),
    ("merge: rows in each of 64 shards", 200, lambda folder, size: ["merge", *bench_merge.write_shards(folder, size)]),
    ("collect: logs of 100 kB", 200, collect),
    ("check: MB of log, by rules", 10, lambda folder, size: check(folder, size, True)),
    ("check: MB of log, by lines", 10, lambda folder, size: check(folder, size, False)),
    ("report: results", 20_000, lambda folder, size: ["report", results(folder, size, 0)]),
    ("bench: results", 20_000, lambda folder, size: ["bench", results(folder, size, 0), results(folder, size, 1)]),
    ("trend: series of 365 nights", 100, lambda folder, size: ["trend", history(folder, 365, size)]),
    ("trend: nights of 100 series", 365, lambda folder, size: ["trend", history(folder, size, 100)]),
    ("record: nights of 100 series", 365, lambda folder, size: ["record", history(folder, size, 100), "s1=1000"]),
    ("trace: MB of IR, with source to match", 20, trace),
]


def measure(what: str, usual: int, lay_out: Callable[[Path, int], Command]) -> None:
    with tempfile.TemporaryDirectory(prefix="assay-bench-") as scratch:
        commands: dict[str, Command] = {}
        for name, size in (("usual", usual), ("tenfold", 10 * usual)):
            Path(scratch, name).mkdir()
            commands[name] = [ASSAY, *lay_out(Path(scratch, name), size), "--format", "csv"]
        seconds = median_seconds(commands, rounds=3)
        memory = {name: peak_mebibytes(command) for name, command in commands.items()}
    print(f"{what}, {usual:,}")
    # Runs vary, and the larger input falls out of the processor's caches: 13 leaves room for both.
    for label, costs, unit in (("time", seconds, "s"), ("memory", memory, "MiB")):
        show(f"  {label} for ten times as much", costs["tenfold"] / costs["usual"], at_most=13,
             detail=f"{costs['usual']:.3g} -> {costs['tenfold']:.3g} {unit}")


if __name__ == "__main__":
    for work in WORKS:
        if len(sys.argv) == 1 or work[0].split(":")[0] in sys.argv[1:]:
            measure(*work)
