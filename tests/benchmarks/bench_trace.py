"""assay trace on a generated MindSpore dump, against grep counting the same records."""
import random
import tempfile
from pathlib import Path

from timing import ASSAY, Command, median_seconds, peak_mebibytes, show

STATEMENTS_PER_FUNCTION = 20
LIBRARY = "/opt/python/lib/site-packages/mindspore/ops/auto_generate/gen_ops_def.py"
SHARED = "<~~This line of code can be shared by multiple nodes, and may be duplicated./"


def write_source(path: Path, functions: int) -> list[str]:
    lines = []
    for function in range(functions):
        lines.append(f"def layer_{function}(self, x):")
        lines += [f"    x = ops.add(x, self.weight_{function}_{i})" for i in range(STATEMENTS_PER_FUNCTION)]
    path.write_text("\n".join(lines) + "\n")
    return lines


def write_dump(path: Path, source: list[str], megabytes: int) -> None:
    """Nodes as MindSpore 2.3 prints them. Their frames are drawn at random, so they repeat less than real ones."""
    draw = random.Random(1)
    records = [f"      # In file /home/ci/models/net.py:{i + 1}, 4~{len(text)}/{text}/\n"
               for i, text in enumerate(source)]
    with path.open("w", encoding="utf-8") as dump:
        size = dump.write("# IR entry: @net\nsubgraph @net() {\n")
        while size < megabytes * 1_000_000:
            if draw.randrange(50) == 0:
                size += dump.write(f"}}\nsubgraph @↓construct_{size}() {{\n")
            size += dump.write(
                f"  %{size}(CNode_{size}) = PrimFunc_Add(%0, %para2_y) cnode_attrs: {{checkpoint: Bool(1)}}\n"
                "      : (<Tensor[Float32], (32, 128)>, <Tensor[Float32], (128)>) -> (<Tensor[Float32], (32, 128)>)\n"
                f"      # Fullname with scope: (Default/Add-op{size})\n" + "".join(draw.choices(records, k=5)) +
                f"      # In file {LIBRARY}:{draw.randrange(1, 200)}, 11~31/    return add_op(input, other)/{SHARED}\n")
        dump.write("}\n")


def measure(folder: Path, megabytes: int, functions: int) -> None:
    source, dump = folder / "net.py", folder / "20_execute_0001.ir"
    lines = write_source(source, functions)
    write_dump(dump, lines, megabytes)
    trace: Command = [ASSAY, "trace", folder, "--scope", source]
    seconds = median_seconds({"assay": trace, "grep": ["grep", "-c", "In file", dump]})
    show(f"trace / grep -c: {megabytes} MB, {len(lines):,} source lines", seconds["assay"] / seconds["grep"],
         at_most=3 if megabytes == 200 else float("inf"),
         detail=f"{seconds['assay']:.3f} s / {seconds['grep']:.3f} s, {peak_mebibytes(trace):.0f} MiB")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="assay-bench-") as scratch:
        for megabytes, functions in ((20, 100), (200, 100), (200, 1000)):
            measure(Path(scratch), megabytes, functions)


if __name__ == "__main__":
    main()
