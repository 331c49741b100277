"""Compares two models, given only a way to run them."""
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.utils._pytree import tree_map_only

from .. import _capture, _native
from .._arrays import as_list, type_name
from .._compare import compare
from .._report import Report
from ._hooks import Hooks
from ._narrow_ops import NarrowOps
from ._recorder import Label, Recorder
from ._replay import Jitter, Replay, Tape, is_narrow, unit_roundoff
from ._stand_ins import Converter, WeightTypes, stand_ins
from ._structure import is_compiled, parameters_of

_CONTROLS = 2


def compare_models(candidate: nn.Module, reference: nn.Module, run: Callable[[Any], object], *,
                   controls: Sequence[nn.Module] = (), ops: bool = False, include: str | Iterable[str] = (),
                   exclude: str | Iterable[str] = (), precision: Any = None, float32_check: bool = True,
                   progress: bool = True, **options: Any) -> Report:
    """Names the first module of `candidate` whose result is further from `reference`'s than noise explains.

    `run(model)` is called several times, and must give each the same input, in that model's type. If it calls
    `backward()`, gradients are compared too. `controls` are healthy models that round as the candidate does, for a
    precision that cannot be imitated, such as int8. `ops`, `include`, `exclude` and `precision` are those of `capture`;
    further `options` are those of `assay.compare`.
    """
    for model in (candidate, reference, *controls):
        if not isinstance(model, nn.Module):
            raise TypeError(f"expected a torch.nn.Module, found {type(model).__name__}")
    if not (precision in (None, "tf32") or isinstance(precision, torch.dtype)):
        raise TypeError(f'precision must be a torch.dtype or "tf32", not {precision!r}')
    if any(candidate is model for model in (reference, *controls)):
        raise ValueError("the candidate cannot be its own reference or control")
    with tempfile.TemporaryDirectory(prefix="assay-") as folder:
        job = _Job(candidate, reference, run, Path(folder), ops, [re.compile(each) for each in as_list(include)],
                   [re.compile(each) for each in as_list(exclude)], precision, progress, options)
        report = job.compare_as_given(controls)
        if not float32_check or not is_narrow(WeightTypes(candidate).usual):
            return report
        return _more_telling(report, *job.compare_in_float32())


def _more_telling(as_given: Report, in_float32: Report | None, notes: list[str]) -> Report:
    """The report with the earlier divergence. On a tie it is float32's, where a cause is easier to prove."""
    def place(report: Report) -> float:
        return report.first_divergence.order if report.first_divergence else float("inf")

    chosen = as_given
    if in_float32 is not None and not in_float32.passed and (as_given.passed or place(in_float32) <= place(as_given)):
        chosen = in_float32
        hidden = "; in its own type, noise hides the fault" if as_given.passed else ""
        notes = [f"this is the candidate run in float32{hidden}", *notes]
    elif in_float32 is not None and in_float32.passed:
        notes = ["run in float32, the candidate passes", *notes]
    for note in notes:
        chosen._add_note(note)
    return chosen


class _TapeRecorder(Recorder):
    """Records the candidate. What comes from `narrow_ops` is kept only to be replayed."""

    def __init__(self, run: _capture.capture, job: "_Job", tape: Tape, narrow_ops: NarrowOps | None = None) -> None:
        super().__init__(run, job.include, job.exclude)
        self.from_narrow_ops: list[str] = []
        self._tape, self._narrow_ops = tape, narrow_ops

    def add(self, label: Label, tensor: torch.Tensor) -> None:
        if not self.wants(label.name):
            return
        # What a narrow op does to gradients cannot be followed.
        is_gradient = label.name.endswith(".grad")
        if self._narrow_ops is not None and (self._narrow_ops.take(tensor) or (is_gradient and self.from_narrow_ops)):
            self.from_narrow_ops.append(label.name)
            with self.own_ops():
                self._tape.add_unjudged(label.name, tensor)
        else:
            super().add(label, tensor)

    def _write(self, label: Label, tensor: Any) -> None:
        super()._write(label, tensor)
        self._tape.add_saved(label.name)


@dataclass
class _Job:
    candidate: nn.Module
    reference: nn.Module
    run: Callable[[Any], object]
    folder: Path
    ops: bool
    include: list[re.Pattern[str]]
    exclude: list[re.Pattern[str]]
    precision: Any
    progress: bool
    options: dict[str, Any]

    def compare_as_given(self, healthy: Sequence[nn.Module]) -> Report:
        tape = Tape(self.folder / "candidate")
        recorded = self._record(self.candidate, tape.folder, lambda run: _TapeRecorder(run, self, tape), self.precision)
        replay = self._replay(self.reference, "reference", recorded, tape)
        controls = [f"given control {number}" for number in range(1, len(healthy) + 1)]
        for name, model in zip(controls, healthy):
            self._replay(model, name, recorded, tape, is_control=True)
        controls += self._rounded_control(recorded, replay, tape)
        controls += self._jittered_controls(max(1, _CONTROLS - len(controls)), "", recorded, tape, None, self.precision)
        return self._compare(tape, "reference", controls)

    def compare_in_float32(self) -> tuple[Report | None, list[str]]:
        """Both models have the candidate's rounded weights, so only their code differs."""
        if any(is_compiled(module) for module in self.candidate.modules()):
            return None, ["the candidate is compiled, so it was not also run in float32"]
        types, tape, narrow_ops = WeightTypes(self.candidate), Tape(self.folder / "candidate in float32"), NarrowOps()

        def rounded(name: str, values: torch.Tensor, is_saved: bool) -> torch.Tensor:
            return _widened(values.to(types.of(name, is_saved) or values.dtype))

        try:
            with _widening_inputs(self.candidate), _widening_inputs(self.reference):
                recorded = self._record(self.candidate, tape.folder, lambda run: _TapeRecorder(run, self, tape, narrow_ops),
                                     convert=lambda _, values, __: _widened(values), within=narrow_ops)
                self._replay(self.reference, "reference in float32", recorded, tape, convert=rounded)
                controls = self._jittered_controls(_CONTROLS, " in float32", recorded, tape, rounded, None)
        except _RunFailed as problem:
            return None, [f"{problem}, so a fault under the noise of {type_name(types.usual)} would not show"]
        narrow = recorded.from_narrow_ops
        notes = [f"even in float32, a narrow type goes into {narrow[0]}"
                 + (f" and {len(narrow) - 1} more" if narrow[1:] else "") + ", where noise may hide a fault"
                 ] if narrow else []
        return self._compare(tape, "reference in float32", controls), notes

    def _rounded_control(self, recorded: Recorder, replay: Recorder, tape: Tape) -> list[str]:
        """The reference's own code in the candidate's types, which shows the rounding inside modules."""
        types, own_types = WeightTypes(self.candidate), WeightTypes(self.reference)
        autocast = recorded.autocast_type if replay.autocast_type is None else None
        if autocast is None and unit_roundoff(types.usual) <= unit_roundoff(own_types.usual):
            return []

        def cast(name: str, values: torch.Tensor, is_saved: bool) -> torch.Tensor:
            # Tables that a model computes for itself, such as RoPE's frequencies, are not weights.
            return values.to(types.of(name, is_saved) or values.dtype) if is_saved else values

        device = next((each.device.type for each in self.reference.parameters()), "cpu")
        try:
            self._replay(self.reference, "rounded control", recorded, tape, convert=cast, is_control=True,
                         within=torch.autocast(device, autocast) if autocast else None)
        except _RunFailed:
            return []  # The reference need not run in those types.
        return ["rounded control"]

    def _jittered_controls(self, count: int, suffix: str, recorded: Recorder, tape: Tape, convert: Converter | None,
                           precision: Any) -> list[str]:
        least = 0.0 if precision is None else unit_roundoff(torch.half if precision == "tf32" else precision) / 2
        names = [f"jittered control {number}{suffix}" for number in range(1, count + 1)]
        for seed, control in enumerate(names):
            self._replay(self.reference, control, recorded, tape, convert=convert, is_control=True,
                         jitter=Jitter(seed, least))
        return names

    def _replay(self, model: nn.Module, name: str, recorded: Recorder, tape: Tape, *, convert: Converter | None = None,
                within: AbstractContextManager[Any] | None = None, is_control: bool = False,
                jitter: Jitter | None = None) -> Replay:
        gradients = {f"{parameter}.grad" for parameter, _ in parameters_of(model)}
        return self._record(model, self.folder / name, lambda run: Replay(
            run, recorded, tape, gradients, is_control=is_control, jitter=jitter), convert=convert, within=within)

    def _record(self, model: nn.Module, folder: Path, recorder_of: Callable[[_capture.capture], Any],
                precision: Any = None, *, convert: Converter | None = None,
                within: AbstractContextManager[Any] | None = None) -> Any:
        if self.progress:
            print(f"assay: running the {folder.name}", file=sys.stderr, flush=True)
        with ExitStack() as undo:
            undo.enter_context(stand_ins(model, convert))
            recorder = recorder_of(undo.enter_context(_capture.capture(folder, precision=precision)))
            if isinstance(recorder, Replay):
                undo.callback(recorder.restore)
            undo.enter_context(within or nullcontext())
            hooks = Hooks(model, recorder, True, self.ops)
            undo.callback(hooks.remove)
            hooks.install()
            try:
                self.run(model)
            except Exception as problem:
                if (convert is None and within is None) or isinstance(problem, _native.Error):
                    raise
                first_line = str(problem).partition("\n")[0]
                raise _RunFailed(f"the {folder.name} does not run ({first_line})") from None
            hooks.note_unseen(expects_gradients=False)
            for what in recorder.unseen():
                recorder.run.note_unseen(what)
        return recorder

    def _compare(self, tape: Tape, reference: str, controls: list[str]) -> Report:
        if self.progress:
            print("assay: comparing", file=sys.stderr, flush=True)
        return compare(tape.folder, self.folder / reference, controls=[self.folder / each for each in controls],
                       **self.options)


class _RunFailed(Exception):
    """A model did not run in types that were not its own."""


def _widened(values: torch.Tensor) -> torch.Tensor:
    return values.float() if is_narrow(values.dtype) else values


@contextmanager
def _widening_inputs(model: nn.Module) -> Iterator[None]:
    def widen(_: nn.Module, args: Any, kwargs: Any) -> Any:
        with torch._C.DisableTorchFunction():
            return tree_map_only(torch.Tensor, _widened, (args, kwargs))

    with model.register_forward_pre_hook(widen, with_kwargs=True, prepend=True):
        yield
