"""The runs of one comparison of two models: the candidate, the reference on its tensors, and the controls."""
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from torch import nn

from .. import _capture, _native
from .._compare import compare
from .._report import Report
from ._hooks import Hooks
from ._recorder import Label, Recorder, calling_frame, source_of
from ._replay import Jitter, Manner, NameChoice, Replay, Tape, TapeRecorder, unit_roundoff
from ._saved_values import SavedValues
from ._stand_ins import Converter, Weight, WeightTypes, stand_ins
from ._structure import holds_only_other_values, joined, modules_of, tensors_in

_CONTROLS = 2

Context = Callable[[], AbstractContextManager[Any]]


class RunFailed(Exception):
    """A model did not run in types that were not its own."""


@dataclass(frozen=True)
class Trial:
    candidate: nn.Module
    reference: nn.Module
    run: Callable[[Any], object]
    folder: Path
    choice: NameChoice
    ops: bool
    precision: Any
    progress: bool
    options: dict[str, Any]
    healthy: Sequence[nn.Module]

    suffix: str = ""  # Of the names of its runs.
    end_to_end: bool = False
    is_judged: Callable[[str, torch.Tensor], bool] = field(default=lambda name, tensor: True)
    candidate_weights: Converter | None = None
    reference_weights: Converter | None = None
    within: Context = nullcontext

    def report(self) -> Report:
        tape = Tape(self._path("candidate"))
        recorded = self._record(self.candidate, "candidate", self.candidate_weights, self.within, self.precision,
                                lambda run, _: TapeRecorder(run, self.choice, tape, self.is_judged))
        plainly = Manner(takes_floats=not self.end_to_end)
        replayed = self._replay(self.reference, "reference", tape, plainly)

        as_control = replace(plainly, is_control=True)
        controls = [f"given control {number}" for number in range(1, len(self.healthy) + 1)]
        for name, model in zip(controls, self.healthy):
            self._replay(model, name, tape, as_control)
        if self.reference_weights is None:
            autocast = recorded.autocast_type if replayed.autocast_type is None else None
            controls += self._rounded_control(tape, as_control, autocast)
        precision = torch.half if self.precision == "tf32" else self.precision
        for seed in range(max(1, _CONTROLS - len(controls))):
            controls.append(f"jittered control {seed + 1}")
            jitter = Jitter(seed, 0 if precision is None else unit_roundoff(precision) / 2)
            self._replay(self.reference, controls[-1], tape, replace(as_control, jitter=jitter))

        report = compare(tape.folder, self._path("reference"), controls=[self._path(each) for each in controls],
                         **self.options)
        report._native.set_subject(f"{type(self.candidate).__name__}{self.suffix} against its reference")
        if not self.suffix and (report.summary.get("with_far_control") or not report.passed
                                or any(row.verdict == "skip" and row.noise for row in report.rows)):
            self._require_repeatable(tape, plainly)
        return report

    def _require_repeatable(self, tape: Tape, manner: Manner) -> None:
        """State that lasts from run to run would look like a fault, or like noise that hides one."""
        self._replay(self.reference, "reference again", tape, manner)
        report = compare(self._path("reference again"), self._path("reference"), precision="bfloat16")
        if first := next((row for row in report.rows if row.verdict == "fail" and row.cause != "nonfinite"
                          and row.rel_l2 != 0), None):
            raise _native.Error(f"a second run of the reference gives another {first.name}; `run` must start each "
                                "time from the same input, caches and random state")

    def _rounded_control(self, tape: Tape, manner: Manner, autocast: torch.dtype | None) -> list[str]:
        """The reference's own code in the candidate's types, which shows the rounding inside modules."""
        types = WeightTypes(self.candidate)
        if autocast is None and unit_roundoff(types.usual) <= unit_roundoff(WeightTypes(self.reference).usual):
            return []

        def cast(weight: Weight) -> torch.Tensor:
            return weight.values if weight.is_table else types.cast(weight)

        device = next((each.device.type for each in self.reference.parameters()), "cpu")
        narrow = replace(self, reference_weights=cast,
                         within=(lambda: torch.autocast(device, autocast)) if autocast else nullcontext)
        try:
            narrow._replay(self.reference, "rounded control", tape, manner)
        except RunFailed:
            return []  # The reference need not run in those types.
        return ["rounded control"]

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}{self.suffix}"

    def _replay(self, model: nn.Module, name: str, tape: Tape, manner: Manner) -> Recorder:
        return self._record(model, name, self.reference_weights, self.within, None,
                            lambda run, saved: Replay(run, self.choice, tape, model, saved, manner))

    def _record(self, model: nn.Module, name: str, weights: Converter | None, within: Context, precision: object,
                recorder_of: Callable[[_capture.capture, SavedValues], Recorder]) -> Recorder:
        if self.progress:
            print(f"assay: running the {name}{self.suffix}", file=sys.stderr, flush=True)
        with ExitStack() as undo:
            saved = undo.enter_context(stand_ins(model, weights))
            recorder = recorder_of(undo.enter_context(_capture.capture(self._path(name), precision=precision)), saved)
            undo.enter_context(within())
            hooks = Hooks(model, recorder, not self.end_to_end, self.ops)
            undo.callback(hooks.remove)
            hooks.install()
            try:
                result = self.run(model)
            except Exception as problem:
                if weights is None or isinstance(problem, _native.Error):
                    raise
                first_line = str(problem).partition("\n")[0]
                raise RunFailed(f"the {name}{self.suffix} does not run ({first_line})") from None
            _add_outcome(model, result, recorder)
            hooks.note_not_captured(expects_gradients=False)
            for what in recorder.not_captured():
                recorder.run.note_not_captured(what)
        return recorder


def _add_outcome(model: nn.Module, result: object, recorder: Recorder) -> None:
    """What no module has passed on: the run's result, and the buffers that training moves, as a BatchNorm's."""
    source = source_of(calling_frame())
    for place, (name, tensor) in enumerate(tensors_in("result", result)):
        recorder.add(Label(name, source, optional=place > 0), tensor)
    if holds_only_other_values(result):  # A number has lost its type, and with it the limit to judge it by.
        recorder.note_not_captured(f"is of type {type(result).__name__}; return tensors to have it compared",
                                   "the run's result")
    for path, module in modules_of(model):
        for name, tensor in module.named_buffers(recurse=False) if module.training else ():
            if name not in module._non_persistent_buffers_set and not nn.parameter.is_lazy(tensor):
                recorder.add(Label(joined(path, name), source, optional=True), tensor)
