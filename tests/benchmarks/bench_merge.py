"""Measures assay merge. Usage: bench_merge.py [TENSORS]

The 64 shards hold TENSORS rows each (default 20,000, so 1,280,000 in all, in 1.3 GB of JSON). Time and memory are
compared with those of a tenth of the rows, and time with Python's json module only loading the same files.
"""
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import ASSAY, Command, median_seconds, peak_mebibytes, show

RANKS = 64
LOAD_ALL = "import json, sys\nfor name in sys.argv[1:]: json.load(open(name))"


def write_shards(folder: Path, tensors: int) -> list[Path]:
    """Rank 0 is really compared. The other ranks' reports are copies of its own, renumbered."""
    random = np.random.default_rng(0)
    for side in ("actual", "expected"):
        for rank in range(RANKS):
            (folder / side / f"rank_{rank}/Net/0/0").mkdir(parents=True)
    for op in range(tensors):
        name = f"rank_0/Net/0/0/MatMul.Default_MatMul-op{op}.0.0.{1734000000000000 + op}.output.0.DefaultFormat.npy"
        values = random.standard_normal(16, np.float32)
        np.save(folder / "expected" / name, values)
        np.save(folder / "actual" / name, values * (1 + 2e-7 * random.standard_normal(16, np.float32)))
    command: Command = [ASSAY, "compare", folder / "actual", folder / "expected", "--shard", f"0/{RANKS}",
                        "--format", "json"]
    first = subprocess.run(command, capture_output=True, check=True).stdout
    shards = [folder / f"shard-{rank}.json" for rank in range(RANKS)]
    for rank, path in enumerate(shards):
        renumbered = first.replace(b'"index": 0', b'"index": %d' % rank)
        path.write_bytes(renumbered.replace(b'"rank": 0', b'"rank": %d' % rank))
    return shards


def measure(shards: list[Path]) -> tuple[float, float]:
    """Seconds and MiB."""
    start = time.perf_counter()
    memory = peak_mebibytes([ASSAY, "merge", *shards, "-o", shards[0].with_name("merged.csv")])
    return time.perf_counter() - start, memory


def main() -> None:
    tensors = int(sys.argv[1]) if len(sys.argv) > 1 else 20000
    with tempfile.TemporaryDirectory() as scratch:
        tenth = write_shards(Path(scratch, "tenth"), tensors // 10)
        short_seconds, short_memory = measure(tenth)
        python = median_seconds({"load": [sys.executable, "-c", LOAD_ALL, *tenth]}, rounds=1)["load"]
        seconds, memory = measure(write_shards(Path(scratch, "whole"), tensors))
    show(f"{RANKS * tensors:,} rows to CSV: MiB resident", memory, at_most=256)
    show("ten times the rows: memory", memory / short_memory, at_most=1.5)
    show("ten times the rows: time", seconds / short_seconds, at_most=12, detail=f"{seconds:.1f} s")
    show("merging to CSV over Python's json.load alone", short_seconds / python)


if __name__ == "__main__":
    main()
