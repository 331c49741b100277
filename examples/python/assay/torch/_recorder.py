"""Writes PyTorch's tensors to a capture, and keeps account of those that it could not."""
import os
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType
from typing import Any

import torch

from .. import _capture

_LIBRARY_FOLDERS = (os.path.dirname(torch.__file__) + os.sep, os.path.dirname(__file__) + os.sep)
_MODULES_FOLDER = os.path.dirname(torch.nn.modules.__file__) + os.sep


@dataclass(frozen=True)
class Label:
    """All that is stored with a tensor but its values."""

    name: str
    source: tuple[str, int]
    caller: str = ""
    optional: bool = False
    role: str = ""


def calling_frame() -> FrameType:
    """The model's own code that the current call comes from."""
    frame = sys._getframe(1)
    while frame.f_back and (frame.f_code.co_filename.startswith(_LIBRARY_FOLDERS)
                            or frame.f_code.co_name == "__call__"):
        frame = frame.f_back
    return frame


def frame_of_op() -> FrameType:
    """As calling_frame(), but the code of torch's own modules counts as the model's."""
    frame = sys._getframe(1)
    while frame.f_back and (frame.f_code.co_filename.startswith(_LIBRARY_FOLDERS)
                            and not frame.f_code.co_filename.startswith(_MODULES_FOLDER)):
        frame = frame.f_back
    return frame


def source_of(frame: FrameType) -> tuple[str, int]:
    return frame.f_code.co_filename, frame.f_lineno


def is_recomputing() -> bool:
    """Whether a forward pass is running inside a backward pass, as with activation checkpointing."""
    return bool(torch._C._current_graph_task_id() != -1)


class Recorder:
    def __init__(self, run: _capture.capture, include: Sequence[re.Pattern[str]],
                 exclude: Sequence[re.Pattern[str]]) -> None:
        self.run = run
        self.filters = bool(include or exclude)
        self._include = include
        self._exclude = exclude
        self._unmatched = set(include)
        self._not_captured: dict[str, dict[str, None]] = {}
        self.autocast_type: torch.dtype | None = None
        self._thread = threading.local()

    @property
    def is_writing(self) -> bool:
        """Whether the ops that this thread runs now are the recorder's own."""
        return bool(getattr(self._thread, "is_writing", False))

    @contextmanager
    def own_ops(self) -> Iterator[None]:
        before, self._thread.is_writing = self.is_writing, True
        try:
            yield
        finally:
            self._thread.is_writing = before

    def wants(self, name: str) -> bool:
        matching = [pattern for pattern in self._include if pattern.search(name)]
        self._unmatched.difference_update(matching)
        return (bool(matching) or not self._include) and not any(pattern.search(name) for pattern in self._exclude)

    def add(self, label: Label, tensor: torch.Tensor) -> None:
        if not self.wants(label.name):
            return
        try:
            with self.own_ops():
                self._write(label, tensor)
        except TypeError as problem:
            self.note_not_captured(str(problem), label.name)

    def note_not_captured(self, reason: str, name: str) -> None:
        self._not_captured.setdefault(reason, {})[name] = None

    def not_captured(self) -> list[str]:
        """A sentence for each reason."""
        few = 3
        return [f"{', '.join(list(names)[:few])}{f' and {len(names) - few} more' if len(names) > few else ''}: {reason}"
                for reason, names in self._not_captured.items()] + [
                f"anything for the pattern {each.pattern}, which no name matches"
                for each in self._include if each in self._unmatched]

    def _write(self, label: Label, tensor: Any) -> None:
        if tensor.is_cuda and torch.cuda.is_current_stream_capturing():
            raise TypeError("a CUDA graph was being recorded")
        if torch._C._functorch.is_functorch_wrapped_tensor(tensor):
            raise TypeError("inside a transform of torch.func")
        tensor, attributes = tensor.detach(), {"role": label.role} if label.role else {}
        if hasattr(tensor, "device_mesh"):
            # Gathering the whole would be a collective, which every rank must call and which may sum in another order.
            tensor, attributes = tensor.to_local(), attributes | _placement_of(tensor)
        if type(tensor).__name__ == "AsyncCollectiveTensor":
            tensor = tensor.wait()
        if tensor.is_nested:
            tensor = torch.nested.to_padded_tensor(tensor, 0)
        self.run.add(label.name, tensor, precision=self._precision(tensor), optional=label.optional,
                     source=label.source, caller=label.caller, attributes=attributes)

    def _precision(self, tensor: torch.Tensor) -> torch.dtype | None:
        """Under autocast, a float32 tensor carries the rounding of the narrow ops before it."""
        device = tensor.device.type
        if torch.amp.is_autocast_available(device) and torch.is_autocast_enabled(device):
            self.autocast_type = torch.get_autocast_dtype(device)
            return self.autocast_type
        # The backward pass runs outside autocast, in the types that the forward pass had.
        return self.autocast_type if is_recomputing() else None


def _placement_of(dtensor: Any) -> dict[str, str]:
    def listed(items: Any) -> str:
        return ",".join(map(str, items or ()))

    def spelled(placement: Any) -> str:
        if type(placement).__name__ == "Shard":
            return f"shard({placement.dim})"
        if placement.is_partial():
            return f"partial({placement.reduce_op})"
        return "replicate" if placement.is_replicate() else repr(placement).replace(",", ";")

    mesh = dtensor.device_mesh
    return {"whole_shape": listed(dtensor.shape), "mesh_shape": listed(mesh.shape),
            "mesh_coordinate": listed(mesh.get_coordinate()), "placements": listed(map(spelled, dtensor.placements))}
