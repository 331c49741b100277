"""The context in which a model is captured."""
import os
import re
import uuid
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from types import TracebackType
from typing import Any

import torch
from torch import distributed, nn

from .. import _capture
from .._arrays import as_list
from ._hooks import Hooks
from ._recorder import Label, Recorder, calling_frame, source_of

_captures_by_folder: Counter[str] = Counter()


class capture:
    """Saves the inputs and outputs of every module that runs inside the `with` block, for `assay.compare`.

    `gradients` adds theirs and the parameters'. `ops` adds the results of the ops inside modules. `include` and
    `exclude` are regular expressions, found anywhere in a tensor's name. `precision` is what the floats are computed
    in, if that is coarser than their type; autocast is noticed without it. With `fingerprints`, at most 4 KiB of
    each tensor is written. Under torch.distributed, the ranks share the folder.
    """

    def __init__(self, model: nn.Module, folder: str | os.PathLike[str], *, gradients: bool = False, ops: bool = False,
                 include: str | Iterable[str] = (), exclude: str | Iterable[str] = (),
                 precision: object = None, fingerprints: bool = False) -> None:
        if not isinstance(model, nn.Module):
            raise TypeError(f"expected a torch.nn.Module, found {type(model).__name__}")
        self.not_captured: list[str] = []
        """After the block, what could not be captured. A comparison warns of the same."""
        self._model, self._folder, self._precision = model, folder, precision
        self._gradients, self._ops, self._fingerprints = gradients, ops, fingerprints
        self._include = [re.compile(pattern) for pattern in as_list(include)]
        self._exclude = [re.compile(pattern) for pattern in as_list(exclude)]

    def add(self, name: str, tensor: torch.Tensor) -> None:
        """Saves a tensor that no module sees, such as the loss."""
        self._recorder.add(Label(name, source_of(calling_frame())), tensor)

    def next_step(self) -> None:
        self._recorder.run.next_step()

    def __enter__(self) -> "capture":
        with ExitStack() as cleanup:
            run = cleanup.enter_context(_capture.capture(self._folder, precision=self._precision,
                                                         fingerprints=self._fingerprints,
                                                         **_place_in_job(self._folder)))
            self._recorder = Recorder(run, self._include, self._exclude)
            self._hooks = Hooks(self._model, self._recorder, self._gradients, self._ops)
            cleanup.callback(self._hooks.remove)
            self._hooks.install()
            cleanup.push(self._note_not_captured)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, kind: type[BaseException] | None, exception: BaseException | None,
                 traceback: TracebackType | None) -> None:
        self._cleanup.__exit__(kind, exception, traceback)

    def _note_not_captured(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:  # After an exception, most of what is not captured has merely not run.
            self._hooks.note_not_captured()
            self.not_captured = self._recorder.not_captured()
            for what in self.not_captured:
                self._recorder.run.note_not_captured(what)


def _place_in_job(folder: str | os.PathLike[str]) -> dict[str, Any]:
    """The first rank to come leaves an id in the job's store. A collective would hang unless every rank captures."""
    if not (distributed.is_available() and distributed.is_initialized()) or distributed.get_world_size() == 1:
        return {}
    name = os.path.realpath(folder)
    _captures_by_folder[name] += 1
    store = distributed.distributed_c10d._get_default_store()
    run_id = store.compare_set(f"assay/{_captures_by_folder[name]}/{name}", "", uuid.uuid4().hex)
    return {"rank": distributed.get_rank(), "rank_count": distributed.get_world_size(), "id": run_id.decode()}
