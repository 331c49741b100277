"""Capturing and assert_close against their baselines. Run it with a Python that has assay, PyTorch and transformers.

Each figure is a ratio of the best of several rounds, in which the two ways take turns.
"""
import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

import torch
import transformers
from timing import PROGRAMS, peak_mebibytes, show

import assay.torch

TOKENS = 512


def best_seconds(ways: dict[str, Callable[[Path], float]], rounds: int) -> dict[str, float]:
    """Each way is given an empty folder, and returns the time that it took.

    Each runs twice in a row: a virtual machine is far slower to fill a file cache that was not just freed.
    """
    best = dict.fromkeys(ways, float("inf"))
    for _, (name, way), _ in itertools.product(range(rounds), ways.items(), range(2)):
        with tempfile.TemporaryDirectory() as folder:
            best[name] = min(best[name], way(Path(folder)))
    return best


def timed(action: Callable[[Path], object]) -> Callable[[Path], float]:
    def way(folder: Path) -> float:
        start = time.perf_counter()
        action(folder)
        return time.perf_counter() - start

    return way


def times(best: dict[str, float]) -> str:
    return ", ".join(f"{name} {seconds:.3f} s" for name, seconds in best.items())


def from_cpp(baseline: str, count: int, elements: int, rounds: int) -> dict[str, float]:
    def way(name: str) -> Callable[[Path], float]:
        return lambda folder: float(subprocess.check_output(
            [PROGRAMS / "capture_writes", name, str(count), str(elements), folder]))

    return best_seconds({name: way(name) for name in (baseline, "capture")}, rounds)


def gpt2_ways() -> dict[str, Callable[[Path], object]]:
    """GPT-2's sizes with random weights, which take the same time as its own."""
    model = transformers.GPT2LMHeadModel(transformers.GPT2Config()).eval()
    ids = torch.randint(50257, (1, TOKENS))

    def plain(_: Path) -> None:
        with torch.no_grad():
            model(ids)

    def capture(folder: Path) -> None:
        with assay.torch.capture(model, folder):
            plain(folder)

    def save(folder: Path) -> None:
        numbers = itertools.count()

        def save_all(values: Any) -> None:
            if isinstance(values, torch.Tensor):
                torch.save(values, folder / f"{next(numbers)}.pt")
            elif isinstance(values, (tuple, dict)):
                for each in values.values() if isinstance(values, dict) else values:
                    save_all(each)

        handles = [handle for module in model.modules() for handle in (
            module.register_forward_pre_hook(lambda _, args, kwargs: save_all((args, kwargs)), with_kwargs=True),
            module.register_forward_hook(lambda _, args, result: save_all(result)))]
        plain(folder)
        for handle in handles:
            handle.remove()

    return {"plain": plain, "torch.save": save, "capture": capture}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--once", choices=["plain", "capture"], help="only run GPT-2 so, for its memory to be measured")
    options = parser.parse_args()
    if options.once:
        with tempfile.TemporaryDirectory() as folder:
            gpt2_ways()[options.once](Path(folder))
        return

    best = from_cpp("plain", 16, 1 << 22, options.rounds)
    show("16 tensors of 16 MiB, over writing their bytes", best["capture"] / best["plain"], at_most=1.2,
         detail=times(best))
    best = from_cpp("npy", 20_000, 256, options.rounds)
    show("20,000 tensors of 1 KiB, against write_npy", best["npy"] / best["capture"], at_least=3, detail=times(best))

    best = best_seconds({name: timed(way) for name, way in gpt2_ways().items()}, options.rounds)
    show(f"GPT-2 on {TOKENS} tokens, over hooks that torch.save", best["capture"] / best["torch.save"], at_most=1,
         detail=times(best))
    plain, captured = (peak_mebibytes([sys.executable, __file__, "--once", way]) for way in ("plain", "capture"))
    show("its peak MiB above the plain run's", max(captured - plain, 0), at_most=256,
         detail=f"{captured:.0f} against {plain:.0f}")

    expected = torch.randn(10**8)
    actual = expected.nextafter(torch.tensor(0.0))
    best = best_seconds({"torch": timed(lambda _: torch.testing.assert_close(actual, expected)),
                         "assay": timed(lambda _: assay.assert_close(actual, expected))}, options.rounds)
    show("assert_close on 10^8 float32, against torch.testing's", best["torch"] / best["assay"], at_least=10,
         detail=times(best))


if __name__ == "__main__":
    main()
