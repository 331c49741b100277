"""collect against grep on a 100 MB tree; memory on a huge log and on a 10 MB line. Argument: the huge log's MB."""
import shutil
import sys
import tempfile
import time
from pathlib import Path

from timing import ASSAY, REAL_DATA, median_seconds, peak_mebibytes, show

MB = 10**6
RULES = """testCases:
  finishes:
    patterns: [__COMPLETED__]
  epochs:
    patterns: ["Finished Epoch[{{integer}} of {{integer}}]", "ce = {{float,tolerance=1%}}"]
  minibatches:
    patterns: ["Minibatch[{{integer}}-{{integer}}", "ce = {{float,tolerance=1%}} * {{integer}}"]
"""


def epoch_text(second):
    """One epoch of a log; another second gives other timings and slightly other losses."""
    stamp = f"05/13/2016 15:10:{second}: "
    lines = [f"{stamp} Epoch[ 1 of 3]-Minibatch[{i:4}-{i + 9:4}]: ce = {4 - i / 1000:.6f}{second} * 640; "
             f"time = 0.0{second}0s; samplesPerSecond = 290{second}.7\n" for i in range(1, 1000, 10)]
    return "".join(lines) + f"{stamp}Finished Epoch[ 1 of 3]: [Training] ce = 3.0 * 64000; epochTime=2.{second}s\n"


def write_log(path, size, second=10, opening=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    epoch = epoch_text(second).encode()
    with path.open("wb") as log:
        log.write(opening.encode())
        for _ in range(size // len(epoch) + 1):
            log.write(epoch)
        log.write(b"__COMPLETED__\n")


def collect_speed(tree):
    source = REAL_DATA / "cntk/tree"
    if source.is_dir():
        for copy in range(round(100 * MB / sum(path.stat().st_size for path in source.rglob("*.txt")))):
            shutil.copytree(source, tree / str(copy))
    else:
        for test in range(1000):
            write_log(tree / str(test) / "baseline.txt", MB // 10)
            (tree / str(test) / "testcases.yml").touch()
    collect = [ASSAY, "collect", tree, "--format", "csv"]
    seconds = median_seconds({"grep": ["grep", "-rc", "Finished Epoch", tree], "all": collect,
                              "one": [*collect, "--threads", "1"]}, rounds=9)
    kind = "real" if source.is_dir() else "generated"
    for name, label, limit in (("all", "", 2), ("one", ", one thread", float("inf"))):
        show(f"collect / grep -rc, 100 MB of {kind} logs{label}", seconds[name] / seconds["grep"], at_most=limit,
             detail=f"{seconds[name]:.3f} s / {seconds['grep']:.3f} s")


def memory(folder, what, size, opening=""):
    log, baseline, rules = folder / "run.log", folder / "baseline.txt", folder / "testcases.yml"
    write_log(log, size, 20, opening)
    write_log(baseline, size, 10, opening.replace("ce = 1", "ce = 1.0"))
    rules.write_text(RULES)
    check = [ASSAY, "check", log, "--baseline", baseline]
    for name, command in (("collect", [ASSAY, "collect", log, "--preset", "cntk", "--extract", r"ce:min=ce = (\S+)"]),
                          ("check by rules", [*check, "--rules", rules]),
                          ("check by lines", [*check, "--rtol", "0.01"])):
        start = time.perf_counter()
        peak = peak_mebibytes(command)
        show(f"{name}, {what}: peak MiB", peak, at_most=256, detail=f"{time.perf_counter() - start:.1f} s")


def main():
    huge = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    with tempfile.TemporaryDirectory(prefix="assay-bench-") as scratch:
        collect_speed(Path(scratch) / "tree")
        memory(Path(scratch), "a 10 MB line", MB, "Minibatch[1-2 ce = 1 * 1 " + "word 12 " * (10 * MB // 8) + "\n")
        memory(Path(scratch), f"a {huge} MB log", huge * MB)


if __name__ == "__main__":
    main()
