"""Times compare and fingerprint on each ordinary kind of input, beside only reading the files, NumPy and torch.testing.

Run it with a Python that has NumPy and PyTorch. Usage: bench_inputs.py [--keep FOLDER] [--no-peers] [PATTERN]
--keep makes the files in FOLDER, or takes those that are there. PATTERN chooses cases by their names.
"""
import argparse
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from timing import ASSAY, PROGRAMS, Command, median_seconds, peak_mebibytes, run, show

USUAL = (2730, 768)  # 8 MiB of float32, with a model's width.


@dataclass(frozen=True)
class Side:
    dtype: str = "float32"
    form: str = "npy"
    count: int = 64
    shape: tuple[int, int] = USUAL


@dataclass(frozen=True)
class Case:
    name: str
    actual: Side
    expected: Side
    target: float = float("inf")
    flags: str = ""
    is_identical: bool = False
    is_cold: bool = False


def alike(name: str, side: Side, target: float = float("inf"), **more: Any) -> Case:
    return Case(name, side, side, target, **more)


HALF, BRAIN = Side("float16", count=128), Side("bfloat16", count=128)
ONE = (16384, 8192)
CASES = [
    alike("float32", Side(), 1.25),
    alike("float16", HALF, 1.7),
    alike("bfloat16", BRAIN, 1.7),
    Case("float16 against float32", Side("float16"), Side(), 1.7),
    Case("bfloat16 against float32", Side("bfloat16"), Side(), 1.7),
    alike("--ulps, float32", Side(), 1.7, flags="--ulps 4"),
    alike("--ulps, float16", HALF, 1.7, flags="--ulps 4"),
    alike("identical float32", Side(), is_identical=True),
    alike("identical bfloat16, --rule exact", BRAIN, flags="--rule exact", is_identical=True),
    alike("stored npz", Side(form="npz"), 2.5),
    alike(".pt", Side(form="pt"), 2.5),
    Case("Fortran order", Side(form="fortran"), Side(), 4),
    Case("transposed .pt", Side(form="transposed"), Side(), 4),
    Case("Fortran order, one pair", Side(form="fortran", count=1, shape=ONE), Side(count=1, shape=ONE), 4),
    alike("20,000 small pairs", Side(count=20000, shape=(1, 256)), 1.3),
    alike("800 steps of 8 pairs", Side(form="steps", count=6400, shape=(16, 256))),
    alike("deflated npz", Side(form="deflated", count=16)),
    alike("deflated npz, one pair", Side(form="deflated", count=1, shape=(32768, 768))),
    alike("float32, cold cache", Side(), is_cold=True),
    alike("20,000 small pairs, cold cache", Side(count=20000, shape=(1, 256)), is_cold=True),
]
FINGERPRINTS = {"fingerprint of float32": Side(), "fingerprint of bfloat16": BRAIN,
                "fingerprint of one tensor": Side(count=1, shape=ONE)}


@cache
def pool_of(dtype: str, is_noisy: bool) -> torch.Tensor:
    """Normal values, which the noisy side has off by about a unit in the last place."""
    draw = torch.Generator().manual_seed(1)
    values = torch.randn(2**22, generator=draw)
    noise = torch.finfo(getattr(torch, dtype)).eps * (torch.rand(2**22, generator=draw) - 0.5) * 2
    return (values * (1 + noise) if is_noisy else values).to(getattr(torch, dtype))


def tensors_of(side: Side, is_noisy: bool) -> Iterator[tuple[str, torch.Tensor]]:
    pool, size = pool_of(side.dtype, is_noisy), side.shape[0] * side.shape[1]
    pool = pool.repeat(size // len(pool) + 2)
    for place in range(side.count):
        yield str(place), pool[place * 101:][:size].reshape(side.shape)


def as_numpy(values: torch.Tensor) -> np.ndarray:
    return values.view(torch.int16).numpy().view("V2") if values.dtype == torch.bfloat16 else values.numpy()


def written(folder: Path, side: Side, role: str, is_noisy: bool) -> Path:
    root = folder / f"{role} {is_noisy} {side.dtype} {side.form} {side.count} {side.shape}"
    if root.exists():
        return root
    root.mkdir(parents=True)
    tensors = tensors_of(side, is_noisy)
    if side.form in ("npz", "deflated"):
        save: Callable[..., None] = np.savez if side.form == "npz" else np.savez_compressed
        save(root / "all.npz", **{name: as_numpy(values) for name, values in tensors})
    elif side.form == "pt":
        torch.save({name: values.clone() for name, values in tensors}, root / "all.pt")
    for name, values in tensors:
        if side.form == "transposed":
            torch.save(values.T.contiguous().T, root / f"{name}.pt")
        else:
            place = root / f"step{int(name) // 8}" if side.form == "steps" else root
            place.mkdir(exist_ok=True)
            np.save(place / name, as_numpy(values.T.contiguous().T if side.form == "fortran" else values))
    os.sync()
    return root


def loaded(root: Path) -> Iterator[Any]:
    """As a user of either peer would load them."""
    for path in sorted(root.rglob("*.*")):
        if path.suffix == ".npy":
            values = np.load(path, mmap_mode="c" if path.stat().st_size > 2**20 else None)
            yield torch.from_numpy(values.view(np.int16)).view(torch.bfloat16) if values.dtype.kind == "V" else values
        else:
            held = np.load(path) if path.suffix == ".npz" else torch.load(path, mmap=True)
            yield from [held] if torch.is_tensor(held) else held.values()


def by_numpy(actual: Any, expected: Any) -> list[Any]:
    """The default metrics as a NumPy user would compute them, in float32."""
    a, e = ((each.float().numpy() if torch.is_tensor(each) else each.astype(np.float32, copy=False)).ravel()
            for each in (actual, expected))
    gap = np.abs(a - e)
    with np.errstate(all="ignore"):
        share = gap / np.abs(e)
    return [a.max(), a.min(), a.mean(), e.max(), e.min(), e.mean(), a @ e / (np.linalg.norm(a) * np.linalg.norm(e)),
            np.linalg.norm(gap), gap.max(), share.max(), np.count_nonzero(share < 1e-3), np.count_nonzero(share < 5e-3)]


def by_torch(actual: Any, expected: Any) -> None:
    torch.testing.assert_close(torch.as_tensor(actual), torch.as_tensor(expected), rtol=0.02, atol=1e-4,
                               check_dtype=False)


def peer_seconds(sides: list[Path], peer: Callable[[Any, Any], object]) -> float:
    """In this process, so without the time to start Python and import the peer."""
    start = time.perf_counter()
    for actual, expected in zip(*map(loaded, sides)):
        peer(actual, expected)
    return time.perf_counter() - start


def cold_seconds(commands: dict[str, Command], sides: list[Path]) -> dict[str, float]:
    samples: dict[str, list[float]] = {name: [] for name in commands}
    for name, command in [*commands.items()] * 3:
        for path in (path for side in sides for path in side.rglob("*.*")):
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        start = time.perf_counter()
        run(command)
        samples[name].append(time.perf_counter() - start)
    return {name: sorted(times)[1] for name, times in samples.items()}


def time_case(case: Case, folder: Path, with_peers: bool) -> None:
    sides = [written(folder, case.actual, "actual", not case.is_identical),
             written(folder, case.expected, "expected", False)]
    ours: Command = [ASSAY, "compare", *sides, *case.flags.split(), "-o", folder / "report.csv"]
    commands: dict[str, Command] = {"floor": [PROGRAMS / "read_floor", *sides], "assay": ours}
    is_deflated = case.actual.form == "deflated"
    seconds = cold_seconds(commands, sides) if case.is_cold else median_seconds(commands, 3 if is_deflated else 11)
    verdicts = [line.split(",")[1] for line in (folder / "report.csv").read_text().splitlines()[1:]]
    if verdicts != ["pass"] * case.actual.count:
        raise RuntimeError(f"{case.name}: not every pair passed, so the time would be of other work")
    detail = f"{seconds['assay']:.3f} s, floor {seconds['floor']:.3f} s; {peak_mebibytes(ours):.0f} MiB"
    if with_peers and not case.is_cold:
        detail += "".join(f"; {peer_seconds(sides, peer) / seconds['assay']:.0f}x faster than {name}"
                          for name, peer in (("NumPy", by_numpy), ("torch.testing", by_torch)))
    if is_deflated:
        show(f"{case.name}: faster than NumPy's load", peer_seconds(sides, lambda *_: None) / seconds["assay"],
             at_least=4, detail=detail)
    else:
        show(f"{case.name}: over the floor", seconds["assay"] / seconds["floor"], at_most=case.target, detail=detail)


def time_fingerprint(name: str, side: Side, folder: Path) -> None:
    root = written(folder, side, "expected", False)
    ours: Command = [ASSAY, "fingerprint", root, folder / "run.fingerprint"]
    seconds = median_seconds({"floor": [PROGRAMS / "read_floor", root], "assay": ours}, 11)
    show(f"{name}: over the floor", seconds["assay"] / seconds["floor"], at_most=2,
         detail=f"{seconds['assay']:.3f} s, floor {seconds['floor']:.3f} s; {peak_mebibytes(ours):.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("pattern", nargs="?", default="")
    options = parser.parse_args()
    torch.set_num_threads(2)
    jobs = {**{case.name: partial(time_case, case, with_peers=not options.no_peers) for case in CASES},
            **{name: partial(time_fingerprint, name, side) for name, side in FINGERPRINTS.items()}}
    for name, job in jobs.items():
        if re.search(options.pattern, name):
            with tempfile.TemporaryDirectory() as scratch:
                job(options.keep or Path(scratch))


if __name__ == "__main__":
    main()
