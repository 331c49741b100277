"""Compares two runs, or two arrays."""
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._report import Report
from ._runs import check_controls, is_array, native_run, reading_options, stored_baseline


def compare(actual: object, expected: object, *, controls: Sequence[object] = (), before: object = None,
            rule: str = "", rtol: float | None = None, atol: float | None = None,
            ulps: int | None = None, precision: object = None, byte_type: object = None,
            include: str | Iterable[str] = (), exclude: str | Iterable[str] = (),
            rename: Mapping[str, str] | None = None, ranks: Iterable[int] = (), steps: Iterable[int] = (),
            allow_missing: bool = False, min_paired: float | None = None, pair: str = "name",
            save_pairs: str | os.PathLike[str] | None = None, join: bool = False, align: bool = False,
            rename_file: str | os.PathLike[str] | None = None, ignore_op_numbers: bool = False,
            tolerances: str | os.PathLike[str] | None = None, threads: int = 0) -> Report:
    """Names the first tensor of `actual` that differs from `expected` by more than rounding explains, and why.

    Each side is a path to anything that `assay compare` reads, an array, or arrays in run order, in mappings, lists
    and tuples. So is each of the `controls`, which are healthy runs that show each tensor's noise, and `before`, the
    weights that both runs started from. The options are that command's flags; `rename` maps patterns to their
    replacements. `expected` may also be a `stored_baseline`.
    """
    check_controls(actual, controls)
    if pair not in ("name", "value"):
        raise _native.Error(f'pair must be "name" or "value", not {pair!r}')
    options = reading_options(precision, byte_type, ranks, steps, threads, include, exclude, rename, rename_file)
    options.choose_rule(rule, rtol, atol, ulps)
    if tolerances is not None:
        options.choose_tolerances(Path(tolerances))
    options.ignore_op_numbers(ignore_op_numbers)
    options.allow_missing = allow_missing
    options.pair_by_value, options.join, options.align = pair == "value", join, align
    if save_pairs is not None:
        options.save_pairs = Path(save_pairs)
    if min_paired is not None:
        options.min_paired = min_paired
    # Without a name, an array pairs with a file of one tensor whatever that is called.
    name = "tensor" if all(map(is_array, (actual, expected, before, *controls))) else ""
    reference = expected._native if isinstance(expected, stored_baseline) else native_run(expected, name)
    return Report(_native.compare(native_run(actual, name), reference, [native_run(each, name) for each in controls],
                                  None if before is None else native_run(before, name), options))


def assert_close(actual: object, expected: object, **options: Any) -> None:
    """Raises AssertionError, with the cause, unless `compare` passes. It takes the same arguments."""
    __tracebackhide__ = True  # pytest then shows the caller's line.
    report = compare(actual, expected, **options)
    if report.passed:
        if not report.warnings:
            return
        # A control, given now or stored in a fingerprint, may have loosened a limit.
        has_controls = options.get("controls") or any(row.cells.get("noise") for row in report.rows)
        for doubt in report.warnings if has_controls or "baseline_written" in report.summary else ():
            warnings.warn(doubt, stacklevel=2)
        return
    if is_array(actual) and is_array(expected):
        raise AssertionError(f"tensors differ: {report.rows[0].message}")
    raise AssertionError(f"runs differ\n{report}")
