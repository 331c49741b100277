"""Writes the dumps that the tests of assay compare read."""
import io
import json
import struct

import numpy as np
from harness import CliTest

START = 1734008383000000
PREFIX = "Op Type,Op Name,Task ID,Stream ID,Timestamp,IO,Slot,Data Size,Data Type,Shape,"
FOUR = "Max Value,Min Value,Avg Value,L2Norm Value"
STEP = "rank_0/Net/0/0"
SAFETENSORS_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "I64": "<i8", "U8": "u1", "BOOL": "?"}


def safetensors_bytes(arrays):
    codes = {np.dtype(dtype): code for code, dtype in SAFETENSORS_TYPES.items()}
    header, data = {}, b""
    for name, values in arrays.items():
        header[name] = {"dtype": codes[values.dtype], "shape": values.shape,
                        "data_offsets": [len(data), len(data) + values.nbytes]}
        data += values.tobytes()
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def f32(*values):
    return np.array(values, np.float32)


def npy_bytes(values, **options):
    saved = io.BytesIO()
    np.save(saved, values, **options)
    return saved.getvalue()


def file_name(op, time=0, io="output", slot=0, site="0.0", tail="DefaultFormat.npy"):
    return f"Op.{op}.{site}.{START + time}.{io}.{slot}.{tail}"


def csv_row(op, figures, time=0, io="output", slot=0, dtype="float32", shape='"(2,3)"', site="0,0"):
    return f"Op,{op},{site},{START + time},{io},{slot},24,{dtype},{shape},{figures}"


class DumpTest(CliTest):
    """The two sides are the folders a (actual) and e (expected)."""

    def save(self, name, values):
        return self.write(name, npy_bytes(values))

    def save_pair(self, op, actual, expected, time=0, folder=STEP):
        self.save(f"a/{folder}/{file_name(op, time)}", actual)
        self.save(f"e/{folder}/{file_name(op, time)}", expected)

    def save_statistics(self, side, rows, columns=FOUR, folder=STEP):
        return self.write(f"{side}/{folder}/statistic.csv", "\n".join([PREFIX + columns, *rows, ""]))

    def save_figures(self, pairs, columns=FOUR, **fields):
        """`pairs` maps an op to its actual and expected figures, as CSV text."""
        for index, side in enumerate("ae"):
            rows = [csv_row(op, both[index], time, **fields) for time, (op, both) in enumerate(pairs.items())]
            self.save_statistics(side, rows, columns)

    def rows(self, *flags, status=0, sides=("a", "e")):
        return self.report("compare", *sides, *flags, status=status)["rows"]

    def verdicts(self, *flags, status=0):
        return {row["name"].removesuffix(".output.0"): row["verdict"] for row in self.rows(*flags, status=status)}

    def assert_verdicts_follow_names(self, count, *flags):
        """Ops whose names start with "bad" must fail, and the others pass."""
        found = self.verdicts(*flags, status=None)
        self.assertEqual(found, {name: "fail" if name.startswith("bad") else "pass" for name in found})
        self.assertEqual(len(found), count)
