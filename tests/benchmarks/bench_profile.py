"""Embedded reporting against an ofstream, its memory at a million results, and how `assay bench` scales.

Name some of `rows`, `memory`, `scaling` and `verdicts` to run only those. `memory` needs 1.5 GB of temporary space.
"""
import itertools
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from timing import ASSAY, PROGRAMS, median_seconds, peak_mebibytes, show


def stream(way, count, batch, folder):
    return [PROGRAMS / "profile_stream", way, str(count), str(batch), folder]


def seconds_to_write(commands, folder, rounds=9):
    """The commands take turns, each on a new file: emptying an old one would be timed too."""
    samples: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            (folder / f"{command[1]}.csv").unlink(missing_ok=True)
            samples[name].append(float(subprocess.check_output(command)))
    return {name: statistics.median(times) for name, times in samples.items()}


def rows(folder):
    count = 100_000
    ways = {"CUTLASS layout": "cutlass", "assay's layout": "csv"}
    commands = {f"{name}, {batch}": stream(way, count, batch, folder)
                for name, way in ways.items() for batch in (1, 256)}
    seconds = seconds_to_write({"ofstream": stream("ofstream", count, 1, folder), **commands}, folder)
    if (folder / "cutlass.csv").read_text().split("\n", 1)[1] != (folder / "ofstream.csv").read_text():
        raise RuntimeError("the two programs did not write the same rows")
    for name in ways:
        for batch, how, target in ((1, "each at once", 1), (256, "batches of 256", 3)):
            taken = seconds[f"{name}, {batch}"]
            show(f"CSV rows, {name}, {how}: x ofstream", seconds["ofstream"] / taken, at_least=target,
                 detail=f"{taken / count * 1e6:.2f} us a row")


def memory(folder):
    few, many = (peak_mebibytes(stream("both", count, 1, folder)) for count in (100_000, 1_000_000))
    show("CSV and JUnit, memory at 1,000,000 / 100,000 results", many / few, at_most=1.1, detail=f"{many:.1f} MiB")
    many = peak_mebibytes([ASSAY, "report", folder / "cutlass.csv"])
    show("assay report on those 1,000,000 rows, MiB", many)


def write_run(path, count, samples, seed):
    noise = random.Random(seed)
    with open(path, "w") as out:
        out.write("name,m,n,time_us\n")
        for i in range(count // samples):
            for _ in range(samples):
                out.write(f"kernel_{i % 5000},{64 * (i // 5000 + 1)},128,{noise.gauss(100 + i % 900, 1):.1f}\n")
    return path


def scaling(folder):
    for samples in (1, 10):
        commands = {}
        for size, count in (("few", 20_000), ("many", 200_000)):
            runs = [write_run(folder / f"{size}-{side}.csv", count, samples, side) for side in (0, 1)]
            commands[size] = [ASSAY, "bench", *runs, "--format", "csv"]
        seconds = median_seconds(commands, rounds=3)
        show(f"bench, {samples} a benchmark: time per row, 200,000 / 20,000", seconds["many"] / seconds["few"] / 10,
             at_most=1.5, detail=f"{seconds['many']:.2f} s, {peak_mebibytes(commands['many']):.0f} MiB")


def failed_share(folder, draw, runs, as_samples, slowdown=1.0, spikes=0.0, unlike=0.0, trials=200):
    """Of comparisons of 50 benchmarks in 2% noise. With a slowdown, of the first benchmark, which alone has it."""
    failed = 0
    for _ in range(trials):
        noise = 0.02 * np.exp(draw.normal(0, unlike, (50, 1)))
        for side in ("old", "new"):
            times = np.exp(noise * draw.normal(0, 1, (50, runs)))
            times *= np.where(draw.random(times.shape) < spikes, draw.uniform(1.5, 3, times.shape), 1)
            times[0] *= slowdown if side == "new" else 1
            samples = [f"b{i},{time}" for i, each in enumerate(times) for time in each]
            spreads = [f"b{i},{each.mean()},{each.std(ddof=1)},{runs}" for i, each in enumerate(times)]
            lines = ["name,seconds", *samples] if as_samples else ["name,mean,stddev,runs", *spreads]
            (folder / side).write_text("\n".join(lines) + "\n")
        done = subprocess.run([ASSAY, "bench", folder / "old", folder / "new", "--format", "json"],
                              capture_output=True, check=False)
        failed += json.loads(done.stdout)["rows"][0]["change"] == "slower" if slowdown != 1 else done.returncode == 1
    return failed / trials


def verdicts(folder):
    draw = np.random.default_rng(2)
    cases = {"false alarms, spikes": {"spikes": 0.1}, "false alarms, unlike noise": {"unlike": 1.0},
             "doublings caught, spikes": {"spikes": 0.1, "slowdown": 2.0}}
    for (case, terms), as_samples, runs in itertools.product(cases.items(), (False, True), (2, 3, 5)):
        share = failed_share(folder, draw, runs, as_samples, **terms)
        show(f"bench: % {case}, {runs} {'samples' if as_samples else 'runs as mean and spread'}", 100 * share)


if __name__ == "__main__":
    for part in (rows, memory, scaling, verdicts):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory(prefix="assay-bench-") as scratch:
                part(Path(scratch))
