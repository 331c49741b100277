"""Scores change points as the Turing change point benchmark does: a find counts within five places of a label."""
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

MARGIN = 5


def change_points(assay, history):
    done = subprocess.run([assay, "trend", history, "--format", "json"], capture_output=True, check=False)
    return [row["change_points"] for row in json.loads(done.stdout)["rows"]]


def change_points_by_row(assay, series):
    with tempfile.TemporaryDirectory() as folder:
        history = Path(folder) / "history.csv"
        header = ",".join(["index", *(f"s{i}" for i in range(len(series)))])
        table = np.column_stack([np.arange(series.shape[1]), series.T])
        np.savetxt(history, table, "%.10g", ",", header=header, comments="")
        return change_points(assay, history)


def matches(labels, found):
    unused = set(found)
    for label in sorted(labels):
        close = sorted((abs(label - at), at) for at in unused if abs(label - at) <= MARGIN)
        if close:
            unused.remove(close[0][1])
    return len(set(found)) - len(unused)


def f1_against_annotators(annotations, found):
    found = {0, *found}
    labels = [{0, *each} for each in annotations]
    precision = matches(set().union(*labels), found) / len(found)
    recall = np.mean([matches(each, found) / len(each) for each in labels])
    return 2 * precision * recall / (precision + recall)


def pooled_f1(truth, found):
    return 2 * sum(matches([at], each) for at, each in zip(truth, found)) / (sum(map(len, found)) + len(truth))


def generate(count, seed):
    """Series of 200 values at 100 with noise of 2: plain, with 3% spikes, and with one step of 2, 4, 6 or 10."""
    random = np.random.default_rng(seed)
    noise, spikes, steps = random.normal(100, 2, (3, count, 200))
    spikes += (random.random(spikes.shape) < 0.03) * random.uniform(10, 30, spikes.shape)
    truth = random.integers(30, 171, count)
    steps += (np.arange(200) >= truth[:, None]) * np.resize([2, 4, 6, 10], count)[:, None]
    return noise, spikes, steps, truth


def stored_series(folder):
    """As generate(), from the files on which the peers were run."""
    truth = json.loads((folder / "expected.json").read_text())["generated"]["steps"]["true_index"]
    kinds = ("noise", "spikes", "steps")
    return *(np.loadtxt(folder / "generated" / f"{kind}.csv", delimiter=",") for kind in kinds), truth


def score_generated(assay, noise, spikes, steps, truth):
    """The series alarmed on noise and on spikes, and the F1 on steps."""
    alarms = [sum(map(bool, change_points_by_row(assay, quiet))) for quiet in (noise, spikes)]
    return *alarms, pooled_f1(truth, change_points_by_row(assay, steps))


def score_real(assay, folder, group):
    """Our mean F1 on a group of labelled series, and that of airspeed velocity."""
    expected = json.loads((folder / "expected.json").read_text())
    scores = [f1_against_annotators(each["labels"].values(), change_points(assay, folder / each["file"])[0])
              for each in expected["series"] if each["group"] == group]
    return np.mean(scores), expected["summary"][group]["mean_f1"]["asv"]
