"""assay compare on two statistic.csv files, against pandas only reading and merging them.

PANDAS_PYTHON names a Python that has pandas, if this one has not:
    micromamba create -y -p DIR -c conda-forge pandas
"""
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import ASSAY, Command, median_seconds, peak_mebibytes, show

PANDAS_PYTHON = os.environ.get("PANDAS_PYTHON", sys.executable)
HEADER = ("Op Type,Op Name,Task ID,Stream ID,Timestamp,IO,Slot,Data Size,Data Type,Shape,"
          "Max Value,Min Value,Avg Value,L2Norm Value\n")
READ_AND_MERGE = """
import sys
import pandas
actual, expected = (pandas.read_csv(path, index_col=False) for path in sys.argv[1:])
print(len(actual.merge(expected, how="outer", on=["Op Name", "Task ID", "Stream ID", "IO", "Slot"])))
"""


def write_dumps(folder: Path, rows: int) -> list[Path]:
    """Each op has two inputs and an output, and the sides agree to float32 rounding."""
    draw = random.Random(1)
    paths = [folder / side / "rank_0/Net/0/0/statistic.csv" for side in ("npu", "bench")]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
    with paths[0].open("w") as actual, paths[1].open("w") as expected:
        actual.write(HEADER)
        expected.write(HEADER)
        for row in range(rows):
            start = (f"MatMul,Default_network_layer{row // 300}_MatMul-op{row // 3},0,0,{1734008383000000 + row},"
                     f"{('input,0', 'input,1', 'output,0')[row % 3]},16384,float32,\"(32,128)\"")
            top, mean = 3 + draw.random(), draw.random() / 50
            for out, scale in ((actual, 1 + 4e-7 * draw.random()), (expected, 1)):
                out.write(f"{start},{top * scale:g},{-top * scale:g},{mean * scale:g},{18 * top * scale:g},\n")
    return paths


def main() -> None:
    has_pandas = subprocess.run([PANDAS_PYTHON, "-c", "import pandas"], capture_output=True).returncode == 0
    costs = []
    with tempfile.TemporaryDirectory(prefix="assay-bench-") as scratch:
        folder = Path(scratch)
        compare: Command = [ASSAY, "compare", folder / "npu", folder / "bench"]
        for rows in (100_000, 1_000_000):
            paths = write_dumps(folder, rows)
            commands: dict[str, Command] = {"assay": compare}
            if has_pandas:
                commands["pandas"] = [PANDAS_PYTHON, "-c", READ_AND_MERGE, *paths]
                if rows == 100_000:
                    commands["csv"] = [*compare, "-o", folder / "report.csv"]
            seconds = median_seconds(commands, rounds=3)
            costs.append((seconds["assay"], peak_mebibytes(compare)))
            if has_pandas:
                show(f"pandas / compare: {rows:,} statistic rows a side", seconds["pandas"] / seconds["assay"],
                     at_least=4, detail=f"{seconds['pandas']:.2f} s / {seconds['assay']:.2f} s")
            if "csv" in seconds:
                show("  the same, with every row written as CSV", seconds["pandas"] / seconds["csv"],
                     detail=f"{seconds['pandas']:.2f} s / {seconds['csv']:.2f} s")
    for what, unit, (few, many) in zip(("time", "memory"), ("s", "MiB"), zip(*costs)):
        show(f"{what} for ten times the statistic rows", many / few, at_most=13,
             detail=f"{many:.2f} / {few:.2f} {unit}")
    show("MiB for a million rows a side", costs[-1][1], at_most=400)
    if not has_pandas:
        print("pandas was not found, so its ratio was not measured: set PANDAS_PYTHON")


if __name__ == "__main__":
    main()
