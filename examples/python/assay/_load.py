"""Reads the tensors of a run as arrays."""
import importlib
import math
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np

from . import _native
from ._arrays import type_name

Framework = Literal["numpy", "torch", "jax"]

_FRAMEWORK_TYPE_NAMES = {"tf32": "float32", "float8_e4m3": "float8_e4m3fn", "float8_e8m0": "float8_e8m0fnu"}


def load(path: str | PathLike[str], *, rank: int | None = None, step: int | None = None,
         framework: Framework = "numpy", byte_type: object = None) -> Mapping[str, Any]:
    """The tensors of anything that `compare` reads, by name and in run order. Each is read when it is asked for.

    If several steps or ranks remain, names start with "step1/" and "rank0/". A name that comes again ends in "#1",
    "#2" and so on. What cannot be listed, as the rest of a run that ended early, gives a warning.
    """
    if framework not in ("numpy", "torch", "jax"):
        raise ValueError(f'the framework must be "numpy", "torch" or "jax", not {framework!r}')
    options = _native.Options(None, type_name(byte_type))
    parts = {part: part.list() for part in _native.parts(path, options)
             if rank in (None, part.rank or 0) and step in (None, part.step or 0)}
    numbered = [axis for axis in ("step", "rank") if len({getattr(part, axis) for part in parts} - {None}) > 1]
    entries: dict[str, _native.Entry] = {}
    repeats: Counter[str] = Counter()
    problems: list[str] = []
    for part in sorted(parts, key=lambda part: (part.step or 0, part.rank or 0)):
        listed, unlisted = parts[part]
        problems += unlisted
        prefix = "".join(f"{axis}{getattr(part, axis)}/" for axis in numbered if getattr(part, axis) is not None)
        for entry in listed:
            key = name = prefix + (entry.name or Path(path).stem)
            while key in entries:
                repeats[name] += 1
                key = f"{name}#{repeats[name]}"
            entries[key] = entry
    if not entries:
        chosen = "" if rank is None and step is None else " of that rank and step"
        raise _native.Error(problems[0] if problems else f"{path}: it holds no tensor{chosen}")
    for problem in problems:
        warnings.warn(problem, stacklevel=2)
    return _Tensors(entries, options, framework)


class _Tensors(Mapping[str, Any]):
    def __init__(self, entries: dict[str, _native.Entry], options: _native.Options, framework: Framework) -> None:
        self._entries = entries
        self._options = options
        self._framework = framework

    def __getitem__(self, name: str) -> Any:
        tensor = self._entries[name].open(self._options)
        kind = _FRAMEWORK_TYPE_NAMES.get(tensor.type, tensor.type)
        if self._framework == "torch":
            return _torch_tensor(tensor, kind)
        array = _numpy_array(tensor, kind)
        return importlib.import_module("jax.numpy").asarray(array) if self._framework == "jax" else array

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"<{len(self)} tensors: {', '.join(list(self)[:5])}{', ...' if len(self) > 5 else ''}>"


def _numpy_array(tensor: _native.Tensor, kind: str) -> "np.ndarray[Any, Any]":
    dtype: Any = kind
    if kind.startswith(("bfloat", "float8")):
        try:
            dtype = getattr(importlib.import_module("ml_dtypes"), kind)
        except ImportError:
            raise ImportError(f'NumPy has no {kind}; install ml_dtypes, or load with framework="torch"') from None
    flat = np.empty(math.prod(tensor.shape), dtype)
    tensor.read_into(flat.view(np.uint8))
    return flat.reshape(tensor.shape)


def _torch_tensor(tensor: _native.Tensor, kind: str) -> Any:
    torch = importlib.import_module("torch")
    flat = torch.empty(math.prod(tensor.shape), dtype=getattr(torch, kind), device="cpu")
    if flat.numel() != 0:
        tensor.read_into(flat.view(torch.uint8))
    return flat.reshape(tensor.shape)
