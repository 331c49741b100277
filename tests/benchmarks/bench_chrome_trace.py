"""Reading a Chrome trace of 1 GB against Python's json.load: CPU time and peak memory.

It needs 1 GB of temporary space, and json.load about 6 GB of memory. An argument gives another size, in GB.
"""
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import ASSAY, show


def event(category, name, place, start, duration, arguments):
    return (f'  {{\n    "ph": "X", "cat": "{category}", "name": "{name}", "pid": {place[0]}, "tid": {place[1]},\n'
            f'    "ts": {start:.3f}, "dur": {duration:.3f},\n    "args": {{\n      {arguments}\n    }}\n  }},\n')


def write_trace(path, size):
    """As PyTorch lays it out: an operator within another, its launch, the kernel, and an arrow between the two."""
    noise = random.Random(1)
    host, device = (4021, 4021), (0, 7)
    with open(path, "w") as out:
        written = out.write('{\n  "schemaVersion": 1,\n  "traceEvents": [\n')
        step = 0
        while written < size:
            step += 1
            start, kind = 7e12 + 100 * step, step % 300
            shapes = f'"External id": {step}, "Input type": ["float", "float"], "Input Dims": [[64, {kind}], [256]]'
            launch = f'"External id": {step}, "correlation": {step}'
            written += out.write(
                event("cpu_op", f"aten::outer_{kind}", host, start, noise.uniform(60, 90), shapes) +
                event("cpu_op", f"aten::inner_{kind}", host, start + 2, noise.uniform(30, 50), shapes) +
                event("cuda_runtime", "cudaLaunchKernel", host, start + 5, noise.uniform(4, 9), launch) +
                event("kernel", f"void at::native::elementwise_kernel<{kind}, 2>(int, float*)", device, start + 20,
                      noise.uniform(40, 45), launch + ', "stream": 7, "grid": [128, 1, 1], "block": [256, 1, 1]') +
                f'  {{\n    "ph": "f", "id": {step}, "pid": 0, "tid": 7, "ts": {start + 20:.3f},\n'
                '    "cat": "ac2g", "name": "ac2g", "bp": "e"\n  },\n')
        out.write('  {"ph": "i", "name": "Record Window End", "ts": 0}\n  ]\n}\n')


def cost(command):
    """CPU seconds and peak MiB."""
    with tempfile.NamedTemporaryFile("r") as measured, tempfile.TemporaryFile() as output:
        subprocess.run(["/usr/bin/time", "-f", "%U %S %M", "-o", measured.name, *command], stdout=output, check=True)
        user, system, kibibytes = map(float, measured.read().split())
    return user + system, kibibytes / 1024


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="assay-bench-") as scratch:
        trace = Path(scratch) / "trace.json"
        write_trace(trace, float(sys.argv[1] if len(sys.argv) > 1 else 1) * 1e9)
        load = [sys.executable, "-c", "import json, os, sys; kept = json.load(open(sys.argv[1])); os._exit(0)", trace]
        rounds = [(cost([ASSAY, "report", trace]), cost(load)) for _ in range(3)]
        ours, theirs = (statistics.median(each[side][0] for each in rounds) for side in (0, 1))
        show("Chrome trace, CPU time: json.load / assay report", theirs / ours, at_least=3,
             detail=f"{theirs:.1f} s, {ours:.1f} s")
        show("Chrome trace, assay report: MiB", rounds[0][0][1], at_most=256,
             detail=f"json.load {rounds[0][1][1]:.0f} MiB")
        show("Chrome trace, assay bench of two: MiB", cost([ASSAY, "bench", trace, trace])[1], at_most=256)
