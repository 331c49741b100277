"""Runs a model on another run's tensors.

Each tensor is saved as the model made it, and is then overwritten with the other run's. So its error is only that of
the code since the tensors before it. Overwriting in place keeps aliases and the autograd graph as they are.
"""
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import nn

from .. import _capture
from .._load import load
from ._recorder import Label, Recorder
from ._saved_values import SavedValues, is_plain, unexpanded
from ._structure import parameters_of

NameChoice = tuple[list[re.Pattern[str]], list[re.Pattern[str]]]  # What to include, and to exclude.

# The error of a sum of a thousand terms. Wide types are the accumulators, so one rounding says too little of them.
_ROUNDINGS_IN_WIDE_TYPES = 32


def unit_roundoff(dtype: torch.dtype) -> float:
    return torch.finfo(dtype).eps / 2


def is_narrow(dtype: torch.dtype) -> bool:
    return dtype.is_floating_point and dtype.itemsize < 4


class Tape:
    """The tensors of a run: those in its capture, and those that are only there to be replayed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._saved: Counter[str] = Counter()
        self._entries: defaultdict[str, list[str | torch.Tensor]] = defaultdict(list)

    def add_saved(self, name: str) -> None:
        self._entries[name].append(f"{name}#{self._saved[name]}" if self._saved[name] else name)
        self._saved[name] += 1

    def add_unjudged(self, name: str, tensor: torch.Tensor) -> None:
        self._entries[name].append(tensor.detach().to("cpu", copy=True))

    def find(self, name: str, occurrence: int) -> tuple[torch.Tensor | None, bool]:
        """The values, and whether they are judged."""
        entries = self._entries.get(name, ())
        if occurrence >= len(entries):
            return None, True
        entry = entries[occurrence]
        return (self._loaded[entry], True) if isinstance(entry, str) else (entry, False)

    @cached_property
    def _loaded(self) -> Mapping[str, torch.Tensor]:
        return load(self.folder, framework="torch")


class Jitter:
    """Moves each value by about one rounding. What that does to a result is what any correct kernel may do to it."""

    def __init__(self, seed: int, least: float) -> None:
        self._random = torch.Generator().manual_seed(seed)
        self._least = least

    def __call__(self, values: torch.Tensor, rounded_to: torch.dtype, into: torch.dtype) -> torch.Tensor:
        if rounded_to.itemsize == 1 or torch.equal(values, values.round()):  # Masks and positions are exact.
            return values
        size = unit_roundoff(rounded_to) * (0.5 if is_narrow(rounded_to) else _ROUNDINGS_IN_WIDE_TYPES)
        size = max(size, self._least, unit_roundoff(into))  # Any less would be rounded away.
        wide = values.to(torch.promote_types(values.dtype, torch.float32))
        signs = torch.empty_like(wide).random_(2, generator=self._random).mul_(2).sub_(1)
        moved = torch.addcmul(wide, wide, signs, value=size).to(into)
        return torch.where(moved.isfinite(), moved, values.to(into))


class TapeRecorder(Recorder):
    """Records the candidate. What `is_judged` turns down is kept only to be replayed."""

    def __init__(self, run: _capture.capture, choice: NameChoice, tape: Tape,
                 is_judged: Callable[[str, torch.Tensor], bool]) -> None:
        super().__init__(run, *choice)
        self._tape, self._is_judged = tape, is_judged

    def add(self, label: Label, tensor: torch.Tensor) -> None:
        if self.wants(label.name) and not self._is_judged(label.name, tensor):
            with self.own_ops():
                self._tape.add_unjudged(label.name, tensor)
        else:
            super().add(label, tensor)

    def _write(self, label: Label, tensor: Any) -> None:
        super()._write(label, tensor)
        self._tape.add_saved(label.name)


@dataclass(frozen=True)
class Manner:
    """How a model is replayed."""

    takes_floats: bool = True  # Else it takes only the tape's discrete choices, and error piles up as in a plain run.
    is_control: bool = False  # It gives each tensor in the tape's type, as a run in that type would.
    jitter: Jitter | None = None


class Replay(Recorder):
    def __init__(self, run: _capture.capture, choice: NameChoice, tape: Tape, model: nn.Module, saved: SavedValues,
                 manner: Manner) -> None:
        super().__init__(run, *choice)
        self._tape, self._saved, self._manner = tape, saved, manner
        self._parameter_gradients = {f"{name}.grad" for name, _ in parameters_of(model)}
        self._seen: Counter[str] = Counter()

    def add(self, label: Label, tensor: torch.Tensor) -> None:
        if not self.wants(label.name):
            return
        with self.own_ops():
            theirs, is_judged = self._tape.find(label.name, self._seen[label.name])
            self._seen[label.name] += 1
            if theirs is None or not _can_take(tensor, theirs):
                return super().add(label, tensor) if is_judged else None
            if is_judged:
                super().add(label, _rounded(tensor.detach(), theirs.dtype) if self._manner.is_control else tensor)
            if label.name not in self._parameter_gradients:
                self._overwrite(tensor.data, theirs)

    def _overwrite(self, tensor: torch.Tensor, theirs: torch.Tensor) -> None:
        once = unexpanded(tensor)
        tensor, values = tensor[once], theirs[once]
        if theirs.is_floating_point() or theirs.is_complex():
            values = values if self._manner.takes_floats else tensor.cpu()
            if self._manner.jitter is not None and theirs.is_floating_point():
                values = self._manner.jitter(values, theirs.dtype, tensor.dtype)
        values = _rounded(values, tensor.dtype).to(tensor.device)
        if not torch.equal(tensor, values):
            self._saved.save(tensor)
            tensor.copy_(values)


def _can_take(tensor: torch.Tensor, theirs: torch.Tensor) -> bool:
    return (is_plain(tensor) and tensor.shape == theirs.shape
            and (tensor.dtype == theirs.dtype or (tensor.is_floating_point() and theirs.is_floating_point())))


def _rounded(values: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """A mask of one type's lowest value becomes the other's, and not infinite."""
    if values.dtype == dtype or values.numel() == 0:
        return values.to(dtype)
    most = torch.finfo(dtype).max
    if most >= torch.finfo(values.dtype).max or all(abs(end.item()) <= most for end in values.aminmax()):
        return values.to(dtype)
    return torch.where(values.isinf(), values, values.clamp(-most, most)).to(dtype)
