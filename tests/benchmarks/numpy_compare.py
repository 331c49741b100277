"""The baseline: the default metrics as a NumPy user would compute them, in float32, with no report."""
import sys
from pathlib import Path

import numpy as np


def load(path: Path) -> np.ndarray:
    return np.load(path, mmap_mode="r" if path.stat().st_size > 2**20 else None)


def measure(a: np.ndarray, e: np.ndarray) -> list:
    norm_a, norm_e = np.linalg.norm(a), np.linalg.norm(e)
    gap = np.abs(a - e)
    with np.errstate(all="ignore"):
        share = gap / np.abs(e)
    return [a.max(), a.min(), a.mean(), e.max(), e.min(), e.mean(), a @ e / (norm_a * norm_e), np.linalg.norm(gap),
            gap.max(), share.max(), np.count_nonzero(share < 1e-3), np.count_nonzero(share < 5e-3)]


if __name__ == "__main__":
    actual, expected = (sorted(Path(folder).rglob("*.npy")) for folder in sys.argv[1:])
    print(len([measure(load(a), load(e)) for a, e in zip(actual, expected)]))
