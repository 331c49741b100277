"""The speed of assay trend, and the accuracy of its change points."""
import importlib
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from timing import ASSAY, PROGRAMS, REAL_DATA, ROOT, show

sys.path.append(str(ROOT / "tests/cli"))
scores = importlib.import_module("change_point_scores")


def write_history(path, points, count):
    """Noise, 1% spikes, and a step every 300 values on average."""
    random = np.random.default_rng(1)
    shape = (points, count)
    values = 1000 + np.cumsum((random.random(shape) < 1 / 300) * random.normal(0, 10, shape), axis=0)
    values += random.normal(0, 2, shape) + (random.random(shape) < 0.01) * 30
    header = ",".join(["index", *(f"s{i}" for i in range(count))])
    np.savetxt(path, np.column_stack([np.arange(points), values]), "%.6g", ",", header=header, comments="")
    return path


def speed():
    with tempfile.TemporaryDirectory() as folder:
        histories = [write_history(Path(folder) / f"{points}.csv", points, count)
                     for points, count in [(1000, 1000), (10_000, 1), (100_000, 1)]]
        lines = subprocess.check_output([PROGRAMS / "trend_times", *histories], text=True).splitlines()
    (parse, judge), (_, short), (_, long) = (map(float, line.split()) for line in lines)
    show("trend: judging 1,000 x 1,000 / parsing them, one thread", judge / parse, at_most=20,
         detail=f"{judge:.3f} s, {parse:.3f} s")
    show("trend: judging 100,000 points / 10,000", long / short, at_most=15, detail=f"{long:.4f} s, {short:.4f} s")


def accuracy(source, series):
    on_noise, on_spikes, f1 = scores.score_generated(ASSAY, *series)
    show(f"trend: F1 on steps, {source}", f1, at_least=0.95, detail=f"{f1:.3f}")
    for kind, alarms in (("noise", on_noise), ("spikes", on_spikes)):
        show(f"trend: alarms per 200 on {kind}, {source}", 200 * alarms / len(series[0]), at_most=2)


if __name__ == "__main__":
    speed()
    accuracy("4,000 fresh series", scores.generate(4000, seed=2))
    trends = REAL_DATA / "trends"
    if trends.is_dir():
        accuracy("200 stored series", scores.stored_series(trends))
        for group in ("turing", "mozilla"):
            ours, theirs = scores.score_real(ASSAY, trends, group)
            show(f"trend: mean F1 on the {group} series", ours, at_least=round(theirs - 0.02, 3),
                 detail=f"{ours:.3f}, asv {theirs:.3f}")
