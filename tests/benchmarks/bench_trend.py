"""The speed of assay trend, and the accuracy of its change points."""
import importlib
import json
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


def failed_share(values):
    """Of series, which are the columns."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "history.csv"
        header = ",".join(["index", *(f"s{i}" for i in range(values.shape[1]))])
        np.savetxt(path, np.column_stack([np.arange(len(values)), values]), "%.6g", ",", header=header, comments="")
        done = subprocess.run([ASSAY, "trend", path, "--format", "json"], capture_output=True, check=False)
    return json.loads(done.stdout)["summary"]["failed"] / values.shape[1]


def verdicts(count=2000, after=6):
    """Noise in which each run keeps 0.6 of the last one's error, with a step of 10% six runs ago, or none."""
    random = np.random.default_rng(3)
    cases = ((30, 0.02, 90, 2), (200, 0.02, 90, 2), (30, 0.05, 0, np.inf), (200, 0.05, 0, np.inf))
    for before, noise, least_caught, most_alarms in cases:
        errors = random.normal(0, noise, (before + after, count))
        for i in range(1, len(errors)):
            errors[i] = 0.6 * errors[i - 1] + 0.8 * errors[i]
        step = np.where(np.arange(len(errors)) < before, 1, 1.1)[:, None]
        case = f"{before} runs, {noise:.0%} noise"
        show(f"trend: % of 10% steps caught, {case}", 100 * failed_share((1 + errors) * step), at_least=least_caught)
        show(f"trend: % false alarms, {case}", 100 * failed_share(1 + errors), at_most=most_alarms)


if __name__ == "__main__":
    speed()
    verdicts()
    accuracy("4,000 fresh series", scores.generate(4000, seed=2))
    trends = REAL_DATA / "trends"
    if trends.is_dir():
        accuracy("200 stored series", scores.stored_series(trends))
        for group in ("turing", "mozilla"):
            ours, theirs = scores.score_real(ASSAY, trends, group)
            show(f"trend: mean F1 on the {group} series", ours, at_least=round(theirs - 0.02, 3),
                 detail=f"{ours:.3f}, asv {theirs:.3f}")
