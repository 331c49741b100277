"""Times commands against each other in one run, and prints each figure beside its target."""
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Mapping, Sequence, Union

Command = Sequence[Union[str, Path]]

ROOT = Path(__file__).resolve().parents[2]
ASSAY = Path(os.environ.get("ASSAY", ROOT / "build/bin/assay")).resolve()
PROGRAMS = ASSAY.parent  # where the benchmark's own programs are built
REAL_DATA = Path(os.environ.get("ASSAY_REAL_DATA", ROOT.parent / "shared/data"))


def run(command: Command) -> None:
    """Status 1 is a verdict, not trouble. Output goes to a file, since grep stops early on /dev/null."""
    with tempfile.TemporaryFile() as output:
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"{command} ended with {done.returncode}: {done.stderr.decode()}")


def median_seconds(commands: Mapping[str, Command], rounds: int = 5) -> dict[str, float]:
    """The commands take turns, so that a busy moment costs them all alike. A first round warms the file cache."""
    samples: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, command in commands.items():
            start = time.perf_counter()
            run(command)
            samples[name].append(time.perf_counter() - start)
    return {name: statistics.median(times[1:]) for name, times in samples.items()}


def peak_mebibytes(command: Command) -> float:
    """The largest resident size, by GNU time: a child of Python would count Python's own."""
    with tempfile.NamedTemporaryFile("r") as measured:
        run(["/usr/bin/time", "-q", "-f", "%M", "-o", measured.name, *command])
        return int(measured.read()) / 1024


def show(what: str, figure: float, *, at_most: float = float("inf"), at_least: float = 0, detail: str = "") -> None:
    target = f"at least {at_least:g}" if at_least else f"at most {at_most:g}" if at_most < float("inf") else ""
    outcome = "" if not target else "met" if at_least <= figure <= at_most else "MISSED"
    print(f"{what:<58}{figure:>8.2f}  {target:<16}{outcome:<8}{detail}", flush=True)
