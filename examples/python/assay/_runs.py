"""Turns what users give as a run into what the library takes."""
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._arrays import as_list, borrow, type_name


class stored_baseline:
    """A fingerprint that is kept beside the tests, to give to `assert_close` or `compare` as the expected side.

        assay.assert_close("run/", assay.stored_baseline("baselines/model.fingerprint"))

    With ASSAY_UPDATE_BASELINES=1 in the environment, one that is missing or fails is written instead. The `platform`
    may name `os`, `flavor` and `device`: with device="gpu", model.gpu.fingerprint serves if there is one.
    """

    def __init__(self, path: str | os.PathLike[str], **platform: str) -> None:
        self._native = _native.Baseline(Path(path), platform)


def reading_options(precision: object, byte_type: object, ranks: Iterable[int], steps: Iterable[int], threads: int,
                    include: str | Iterable[str], exclude: str | Iterable[str],
                    rename: Mapping[str, str] | None = None,
                    rename_file: str | os.PathLike[str] | None = None) -> _native.Options:
    options = _native.Options(type_name(precision), type_name(byte_type))
    options.choose_names(as_list(include), as_list(exclude), list(rename.items()) if rename else [],
                         None if rename_file is None else Path(rename_file))
    options.ranks, options.steps, options.threads = list(ranks), list(steps), threads
    return options


def check_controls(run: object, controls: Sequence[object]) -> None:
    if not isinstance(controls, (list, tuple)):
        raise TypeError(f"controls must be a list of runs, not a {type(controls).__name__}")
    if any(control is run for control in controls):
        raise _native.Error("a run cannot be its own control")


def is_array(given: object) -> bool:
    if isinstance(given, (list, tuple)):  # One of plain numbers is an array.
        return not any(hasattr(item, "__dlpack__") or isinstance(item, Mapping)
                       or (isinstance(item, (list, tuple)) and not is_array(item)) for item in given)
    return not isinstance(given, (str, os.PathLike, Mapping, stored_baseline))


def _named_tensors(prefix: str, container: Any) -> Iterator[tuple[str, _native.Tensor]]:
    for key, item in container.items() if isinstance(container, Mapping) else enumerate(container):
        if isinstance(item, (Mapping, list, tuple)) and not is_array(item):
            yield from _named_tensors(f"{prefix}{key}.", item)
        elif item is not None:
            try:
                yield f"{prefix}{key}", borrow(item)
            except TypeError as problem:
                raise TypeError(f"{prefix}{key}: {problem}") from None


def native_run(given: object, name: str) -> Path | list[tuple[str, _native.Tensor]]:
    if isinstance(given, (str, os.PathLike)):
        if not os.fspath(given):
            raise _native.Error("the path of a run is empty")
        return Path(given)
    return [(name, borrow(given))] if is_array(given) else list(_named_tensors("", given))
