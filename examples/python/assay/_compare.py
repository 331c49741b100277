"""Compares two runs, or two arrays."""
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._arrays import as_list, borrow, type_name
from ._report import Report


def compare(actual: object, expected: object, *, rule: str = "", rtol: float | None = None, atol: float | None = None,
            ulps: int | None = None, precision: object = None, byte_type: object = None,
            include: str | Iterable[str] = (), exclude: str | Iterable[str] = (),
            rename: Mapping[str, str] | None = None, ranks: Iterable[int] = (), steps: Iterable[int] = (),
            allow_missing: bool = False, min_paired: float | None = None, threads: int = 0) -> Report:
    """Names the first tensor of `actual` that differs from `expected` by more than rounding explains, and why.

    Each side is a path to anything that `assay compare` reads, an array, or a mapping of names to arrays in run order.
    The options are that command's flags; `rename` maps patterns to their replacements.
    """
    options = _native.Options(type_name(precision), type_name(byte_type))
    options.choose_rule(rule, rtol, atol, ulps)
    options.choose_names(as_list(include), as_list(exclude), list(rename.items()) if rename else [])
    options.ranks, options.steps = list(ranks), list(steps)
    options.allow_missing, options.threads = allow_missing, threads
    if min_paired is not None:
        options.min_paired = min_paired
    # Without a name, an array pairs with a file of one tensor whatever that is called.
    name = "tensor" if _is_array(actual) and _is_array(expected) else ""
    return Report(_native.compare(_run(actual, name), _run(expected, name), options))


def assert_close(actual: object, expected: object, **options: Any) -> None:
    """Raises AssertionError, with the cause, unless `compare` passes. It takes the same arguments."""
    __tracebackhide__ = True  # pytest then shows the caller's line.
    report = compare(actual, expected, **options)
    if report.passed:
        return
    if _is_array(actual) and _is_array(expected):
        raise AssertionError(f"tensors differ: {report.rows[0].message}")
    raise AssertionError(f"runs differ\n{report}")


def _is_array(given: object) -> bool:
    return not isinstance(given, (str, os.PathLike, Mapping))


def _run(given: object, name: str) -> Path | list[tuple[str, _native.Tensor]]:
    if isinstance(given, (str, os.PathLike)):
        if not os.fspath(given):
            raise _native.Error("the path of a run is empty")
        return Path(given)
    if isinstance(given, Mapping):
        return [(str(key), borrow(array)) for key, array in given.items()]
    return [(name, borrow(given))]
