"""Compares two runs, or two arrays."""
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._arrays import as_list, borrow, type_name
from ._report import Report


def compare(actual: object, expected: object, *, controls: Sequence[object] = (), before: object = None,
            rule: str = "", rtol: float | None = None, atol: float | None = None,
            ulps: int | None = None, precision: object = None, byte_type: object = None,
            include: str | Iterable[str] = (), exclude: str | Iterable[str] = (),
            rename: Mapping[str, str] | None = None, ranks: Iterable[int] = (), steps: Iterable[int] = (),
            allow_missing: bool = False, min_paired: float | None = None, pair: str = "name",
            save_pairs: str | os.PathLike[str] | None = None, join: bool = False, align: bool = False,
            rename_file: str | os.PathLike[str] | None = None, threads: int = 0) -> Report:
    """Names the first tensor of `actual` that differs from `expected` by more than rounding explains, and why.

    Each side is a path to anything that `assay compare` reads, an array, or arrays in run order, in mappings, lists
    and tuples. So is each of the `controls`, which are healthy runs that show each tensor's noise, and `before`, the
    weights that both runs started from. The options are that command's flags; `rename` maps patterns to their
    replacements.
    """
    if not isinstance(controls, (list, tuple)):
        raise TypeError(f"controls must be a list of runs, not a {type(controls).__name__}")
    if any(control is actual for control in controls):
        raise _native.Error("a run cannot be its own control")
    if pair not in ("name", "value"):
        raise _native.Error(f'pair must be "name" or "value", not {pair!r}')
    options = _native.Options(type_name(precision), type_name(byte_type))
    options.choose_rule(rule, rtol, atol, ulps)
    options.choose_names(as_list(include), as_list(exclude), list(rename.items()) if rename else [],
                         None if rename_file is None else Path(rename_file))
    options.ranks, options.steps = list(ranks), list(steps)
    options.allow_missing, options.threads = allow_missing, threads
    options.pair_by_value, options.join, options.align = pair == "value", join, align
    if save_pairs is not None:
        options.save_pairs = Path(save_pairs)
    if min_paired is not None:
        options.min_paired = min_paired
    # Without a name, an array pairs with a file of one tensor whatever that is called.
    name = "tensor" if all(map(_is_array, (actual, expected, before, *controls))) else ""
    return Report(_native.compare(_run(actual, name), _run(expected, name), [_run(each, name) for each in controls],
                                  None if before is None else _run(before, name), options))


def assert_close(actual: object, expected: object, **options: Any) -> None:
    """Raises AssertionError, with the cause, unless `compare` passes. It takes the same arguments."""
    __tracebackhide__ = True  # pytest then shows the caller's line.
    report = compare(actual, expected, **options)
    if report.passed:
        for doubt in report.warnings if options.get("controls") else ():  # A control may have loosened a limit.
            warnings.warn(doubt, stacklevel=2)
        return
    if _is_array(actual) and _is_array(expected):
        raise AssertionError(f"tensors differ: {report.rows[0].message}")
    raise AssertionError(f"runs differ\n{report}")


def _is_array(given: object) -> bool:
    if isinstance(given, (list, tuple)):  # One of plain numbers is an array.
        return not any(hasattr(item, "__dlpack__") or isinstance(item, Mapping)
                       or (isinstance(item, (list, tuple)) and not _is_array(item)) for item in given)
    return not isinstance(given, (str, os.PathLike, Mapping))


def _named_tensors(prefix: str, container: Any) -> Iterator[tuple[str, _native.Tensor]]:
    for key, item in container.items() if isinstance(container, Mapping) else enumerate(container):
        if isinstance(item, (Mapping, list, tuple)) and not _is_array(item):
            yield from _named_tensors(f"{prefix}{key}.", item)
        elif item is not None:
            try:
                yield f"{prefix}{key}", borrow(item)
            except TypeError as problem:
                raise TypeError(f"{prefix}{key}: {problem}") from None


def _run(given: object, name: str) -> Path | list[tuple[str, _native.Tensor]]:
    if isinstance(given, (str, os.PathLike)):
        if not os.fspath(given):
            raise _native.Error("the path of a run is empty")
        return Path(given)
    return [(name, borrow(given))] if _is_array(given) else list(_named_tensors("", given))
