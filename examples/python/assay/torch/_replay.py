"""Runs a model on another run's tensors.

Each tensor is saved as the model made it, and is then overwritten with the other run's. So its error is only that of the
code since the tensors before it. Overwriting in place keeps aliases and the autograd graph as they are.
"""
import weakref
from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from functools import cached_property
from pathlib import Path

import torch

from .. import _capture
from .._load import load
from ._recorder import Label, Recorder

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

    def __call__(self, values: torch.Tensor, into: torch.dtype) -> torch.Tensor:
        if values.itemsize == 1 or torch.equal(values, values.round()):  # Masks and positions are exact.
            return values
        size = unit_roundoff(values.dtype) * (0.5 if is_narrow(values.dtype) else _ROUNDINGS_IN_WIDE_TYPES)
        size = max(size, self._least, unit_roundoff(into))  # Any less would be rounded away.
        wide = values.to(torch.promote_types(values.dtype, torch.float32))
        signs = torch.empty_like(wide).random_(2, generator=self._random).mul_(2).sub_(1)
        moved = torch.addcmul(wide, wide, signs, value=size).to(into)
        return torch.where(moved.isfinite(), moved, values.to(into))


class Replay(Recorder):
    """A control gives each tensor in the tape's type, as a run in that type would."""

    def __init__(self, run: _capture.capture, like: Recorder, tape: Tape, parameter_gradients: Container[str], *,
                 is_control: bool = False, jitter: Jitter | None = None) -> None:
        super().__init__(run, like.include, like.exclude)
        self._tape, self._parameter_gradients = tape, parameter_gradients
        self._is_control, self._jitter = is_control, jitter
        self._seen: Counter[str] = Counter()
        # Storage that outlives the run, as the caller's inputs do, gets its own values back.
        self._overwritten: weakref.WeakKeyDictionary[torch.UntypedStorage, list[tuple[int, tuple[int, ...],
                                                                                      torch.Tensor]]]
        self._overwritten = weakref.WeakKeyDictionary()

    def add(self, label: Label, tensor: torch.Tensor) -> None:
        if not self.wants(label.name):
            return
        with self.own_ops():
            theirs, is_judged = self._tape.find(label.name, self._seen[label.name])
            self._seen[label.name] += 1
            if theirs is None or not _can_take(tensor, theirs):
                return super().add(label, tensor) if is_judged else None
            if is_judged:
                super().add(label, _rounded(tensor.detach(), theirs.dtype) if self._is_control else tensor)
            if label.name not in self._parameter_gradients:
                self._overwrite(tensor.data, theirs)

    def restore(self) -> None:
        with torch.inference_mode():
            for storage, changes in list(self._overwritten.items()):
                for offset, strides, values in reversed(changes):
                    values.new_empty(0).set_(storage, offset, values.shape, strides).copy_(values)

    def _overwrite(self, tensor: torch.Tensor, theirs: torch.Tensor) -> None:
        if self._jitter is not None and theirs.is_floating_point():
            theirs = self._jitter(theirs, tensor.dtype)
        # An axis that was expanded holds one element.
        once = tuple(slice(1) if stride == 0 else slice(None) for stride in tensor.stride())
        tensor, theirs = tensor[once], _rounded(theirs[once], tensor.dtype).to(tensor.device)
        if not torch.equal(tensor, theirs):
            changes = self._overwritten.setdefault(tensor.untyped_storage(), [])
            changes.append((int(tensor.storage_offset()), tensor.stride(), tensor.clone()))
            tensor.copy_(theirs)


def _can_take(tensor: torch.Tensor, theirs: torch.Tensor) -> bool:
    is_plain = (type(tensor) in (torch.Tensor, torch.nn.Parameter) and tensor.layout == torch.strided
                and not (tensor.is_nested or tensor.is_quantized or tensor.is_meta)
                and not torch._C._functorch.is_functorch_wrapped_tensor(tensor))
    return (is_plain and tensor.shape == theirs.shape
            and (tensor.dtype == theirs.dtype or (tensor.is_floating_point() and theirs.is_floating_point())))


def _rounded(values: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """A mask of one type's lowest value becomes the other's, and not infinite."""
    if values.dtype == dtype or values.numel() == 0:
        return values.to(dtype)
    most = torch.finfo(dtype).max
    if most >= torch.finfo(values.dtype).max or all(abs(end.item()) <= most for end in values.aminmax()):
        return values.to(dtype)
    return torch.where(values.isinf(), values, values.clamp(-most, most)).to(dtype)
