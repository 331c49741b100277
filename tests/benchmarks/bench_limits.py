"""How long assay takes to refuse input just past its limits, with its address space capped at 1 GiB."""
import resource
import struct
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Iterator

import openpyxl
from timing import ASSAY, Command, show

MIB = 2**20


def npy(header: str) -> bytes:
    return b"\x93NUMPY\2\0" + struct.pack("<I", len(header)) + header.encode()


def npy_of(shape: str, padding: int = 0) -> bytes:
    return npy(f"{{'descr': '|u1', 'fortran_order': False, 'shape': ({shape})}}" + " " * padding)


def safetensors(header: bytes) -> bytes:
    return struct.pack("<Q", len(header)) + header


def workbook_with_sheet(path: Path, sheet: bytes) -> Path:
    openpyxl.Workbook().save(path)
    with zipfile.ZipFile(path) as empty:
        parts = {name: empty.read(name) for name in empty.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in {**parts, "xl/worksheets/sheet1.xml": sheet}.items():
            archive.writestr(name, content)
    return path


def cases(folder: Path) -> Iterator[tuple[str, Command]]:
    def saved(name: str, content: bytes) -> Path:
        (folder / name).write_bytes(content)
        return folder / name

    def compared(name: str, content: bytes) -> Command:
        return ["compare", saved("a" + name, content), saved("e" + name, content)]

    log = saved("short.log", b"loss = 1\n")
    line = saved("line.txt", b"x" * (129 * MIB))
    yield "an npy header", compared(".npy", npy_of("", MIB) + b"\0")
    yield "a tensor's axes", compared(".npy", npy_of("1," * 65) + b"\0")
    yield "a safetensors header", compared(".safetensors", safetensors(b"{}" + b" " * 100_000_000))
    yield "JSON values", compared(".safetensors", safetensors(b'{"a":[' + b"0," * 49_000_000 + b"0]}"))
    yield "JSON nesting", ["bench", *[saved(name, b'{"benchmarks":' + b"[" * MIB) for name in ("a.json", "b.json")]]
    yield "YAML nesting", ["check", log, "--baseline", saved("base.txt", b"loss = 1\n"), "--rules",
                           saved("rules.yml", b"testCases: " + b"[" * 200_000 + b"]" * 200_000)]
    ir = saved("1_execute_0001.ir", b"# IR entry: @net\n# In file net.cu:1/x/\n")
    yield "source nesting", ["trace", ir, "--scope", saved("net.cu", b"void f() " + b"{" * MIB + b"}" * MIB)]
    yield "a line: collect", ["collect", line, "--extract", "loss=(x)"]
    yield "a line: check", ["check", line, "--baseline", log]
    yield "a line: report", ["report", line]
    yield "a line: trend", ["trend", line]
    yield "a line: trace", ["trace", line, "--mentions", "--ir-format", "ptx"]
    yield "a line in UTF-16", ["trend", saved("wide.txt", b"\xff\xfe" + b"x\0" * (129 * MIB))]
    yield "a line in Latin-1", ["trend", saved("latin.txt", b"\xe9" * (129 * MIB))]
    yield "an open quote", ["trend", saved("quote.csv", b'date,a\n1,"' + b"x\n" * (30 * MIB))]
    yield "cells of a CSV row", ["trend", saved("wide.csv", b"date" + b",a" * (60 * MIB) + b"\n")]
    yield "a sheet's inflated size", ["trend", workbook_with_sheet(folder / "a.xlsx", b" " * (129 * MIB))]
    yield "a sheet's XML nodes", ["trend", workbook_with_sheet(folder / "b.xlsx", b"<a>" + b"<c/>" * (31 * MIB))]
    with zipfile.ZipFile(folder / "a.npz", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.npy", npy_of(f"{64 * MIB},") + bytes(64 * MIB))
    yield "an npz archive's inflated size", compared(".npz", (folder / "a.npz").read_bytes())


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB, 1024 * MIB))


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="assay-bench-") as scratch:
        for what, arguments in cases(Path(scratch)):
            start = time.perf_counter()
            done = subprocess.run([ASSAY, *arguments, "--all"], capture_output=True, text=True, preexec_fn=cap_memory)
            seconds = time.perf_counter() - start
            if done.returncode != 2 or "limit" not in done.stdout + done.stderr:
                raise RuntimeError(f"{what}: status {done.returncode}, and no limit named: {done.stdout}{done.stderr}")
            show(f"seconds to refuse {what}", seconds, at_most=1)


if __name__ == "__main__":
    main()
