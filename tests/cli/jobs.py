"""Small inputs for every job, for the tests of what all jobs promise alike."""
import csv
import io
import json
import os

import numpy as np

from harness import LACKS

REPORT_ENDINGS = [ending for ending in ("csv", "xml", "json", "md", "xlsx", "html") if ending not in LACKS]
CHART_ENDINGS = [ending for ending in ("svg", "png") if ending not in LACKS]


def csv_bytes(rows):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return os.fsencode(text.getvalue())


def tensor_folders(test, names):
    for folder, value in (("actual", -2.5), ("expected", 1)):
        for name in names:
            with test.write(f"{folder}/{name}.npy", "").open("wb") as file:
                np.save(file, np.full((2, 2), value, "f4"))
    return ["compare", "actual", "expected"]


def kept_tensors(test, names):
    return ["fingerprint", tensor_folders(test, names)[1], "kept.fingerprint"]


def one_shard(test, names):
    test.assay(*tensor_folders(test, names), "--shard", "0/1", "-o", "shard.json", status=1)
    return ["merge", "shard.json"]


def stored_report(test, names):
    """As another run's JSON report, with the names wherever text may stand."""
    lines = [{"label": name, "text": name, "mark": "bad"} for name in names]
    rows = [{"name": name, "verdict": "fail", "message": name, name: -2.5,
             "attachments": [{"title": name, "kind": "series", "unit": name, "values": [1, -2.5], "marks": [1]},
                             {"title": name, "kind": "text", "lines": lines[:2], "listing": False}]} for name in names]
    report = {"schema": 1, "job": "trend", "tags": {}, "settings": {name: name for name in names},
              "axis": {"name": names[0], "labels": names[:2]},
              "columns": [{"name": name, "type": "real", "unit": name, "role": "headline"} for name in names],
              "rows": rows, "summary": {"passed": 0, "failed": len(rows), "skipped": 0, "errors": 0, "notes": names,
                                        "warnings": names, "highlight": {"title": names[-1], "row": rows[-1]}}}
    test.write("stored.json", os.fsencode(json.dumps(report, ensure_ascii=False)))
    return ["report", "stored.json"]


def log_tree(test, names):
    for name in names:
        test.write(f"logs/{name}.log", os.fsencode(f"loss -2.5\nnote {name}\n"))
    return ["collect", "logs", "--extract", r"loss=loss (\S+)", "--extract", "note:text=note (.*)"]


def checked_log(test, names):
    cases = "".join(f"  {json.dumps(name, ensure_ascii=False)}:\n    patterns: ['loss {{{{float}}}}']\n"
                    for name in names)
    test.write("rules.yml", os.fsencode("testCases:\n" + cases))
    test.write("good.log", "loss 1\n" * len(names))
    test.write("fresh.log", os.fsencode("".join(f"loss -2.5 {name}\n" for name in names)))
    return ["check", "fresh.log", "--rules", "rules.yml", "--baseline", "good.log"]


def timings(test, names, file="new.csv", time=2):
    test.write(file, csv_bytes([["name", "time", "offset", *names], *([name, time, -2.5, *names] for name in names)]))
    return ["report", file]


def two_timings(test, names):
    timings(test, names)
    timings(test, names, "old.csv", 1)
    return ["bench", "old.csv", "new.csv"]


def history(test, names):
    rows = [[f"2024-03-{day:02}", *[-2.5 if day < 7 else 5] * len(names)] for day in range(1, 13)]
    test.write("history.csv", csv_bytes([["date", *names], *rows]))
    return ["trend", "history.csv"]


def new_values(test, names):
    test.write("nights.csv", "date,old\n2024-03-01,1\n")
    return ["record", "nights.csv", "--date", "2024-03-02", "--", *(f"{name}=-2.5" for name in names)]


def traced_sources(test, names):
    quoted = ["".join(f"\\{byte:02X}" for byte in os.fsencode(name)) for name in names]
    test.write("model.mlir", "module {\n" + "".join(f'  "a.b"() : () -> () loc("{name}.py":1:1)\n' for name in quoted)
               + '  "a.b"() : () -> () loc("net.py":2:1)\n}\n')
    test.write("net.py", os.fsencode("def f(x):\n    x = g(x)\n    return h('''" + " ".join(names) + "''')\n"))
    return ["trace", "model.mlir", "--mentions"]


# Each writes a job's inputs, in which a row has each of `names`, into the test's folder and returns the arguments.
JOBS = {"compare": tensor_folders, "merge": one_shard, "collect": log_tree, "check": checked_log, "report": timings,
        "convert": stored_report, "bench": two_timings, "trend": history, "record": new_values, "trace": traced_sources,
        "fingerprint": kept_tensors}


def endings_of(job):
    return REPORT_ENDINGS + (CHART_ENDINGS if job in ("convert", "trend") else [])


def with_flags(command, *flags):
    return [command[0], *flags, *command[1:]]


def output_flags(paths):
    return [word for path in paths for word in ("-o", path)]
