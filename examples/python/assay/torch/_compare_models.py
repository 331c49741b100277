"""Compares two models, given only a way to run them."""
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.utils._pytree import tree_map_only

from .._arrays import as_list, type_name
from .._report import Report
from ._narrow_ops import NarrowOps
from ._replay import is_narrow
from ._stand_ins import WeightTypes
from ._structure import is_compiled
from ._trial import RunFailed, Trial


def compare_models(candidate: nn.Module, reference: nn.Module, run: Callable[[Any], object], *,
                   controls: Sequence[nn.Module] = (), ops: bool = False, include: str | Iterable[str] = (),
                   exclude: str | Iterable[str] = (), precision: Any = None, float32_check: bool = True,
                   progress: bool = True, **options: Any) -> Report:
    """Names the first module of `candidate` whose result is further from `reference`'s than noise explains.

    `run(model)` is called several times, and must give each the same input, in that model's type. If it calls
    `backward()`, gradients are compared too, and so are the tensors that it returns.
    `controls` are healthy models that round as the candidate does, for a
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
    choice = [re.compile(each) for each in as_list(include)], [re.compile(each) for each in as_list(exclude)]
    with tempfile.TemporaryDirectory(prefix="assay-") as folder:
        trial = Trial(candidate, reference, run, Path(folder), choice, ops, precision, progress, options, controls)
        report = trial.report()
        if float32_check and is_narrow(WeightTypes(candidate).usual):
            report = _with_float32(report, trial)
        return _with_end_to_end(report, trial) if report.passed else report


def _with_end_to_end(report: Report, trial: Trial) -> Report:
    """Replay wipes out an error that is small where it arises, and that later modules would amplify."""
    whole = replace(trial, suffix=", end to end", end_to_end=True,
                    is_judged=lambda _, tensor: tensor.is_floating_point() or tensor.is_complex())
    piled_up = whole.report()
    if piled_up.first_divergence is None:
        return report
    piled_up._add_note("Each module passes alone, and this is the whole run: the fault lies at or before the first "
                       "divergence, and is too small to show where it arises")
    return piled_up


def _with_float32(as_given: Report, trial: Trial) -> Report:
    """The report with the earlier divergence. On a tie it is float32's, where a cause is easier to prove."""
    if any(is_compiled(module) for module in trial.candidate.modules()):
        as_given._add_note("The candidate is compiled, so it was not also run in float32")
        return as_given
    try:
        wide, narrow = _in_float32(trial, set())
        # A kernel that casts out of sight gives itself away by its values.
        if hidden := {row.name for row in wide.rows if row.cause == "precision"}:
            wide, narrow = _in_float32(trial, hidden)
    except RunFailed as problem:
        dtype = type_name(WeightTypes(trial.candidate).usual)
        as_given._add_note(f"A fault under the noise of {dtype} would not show, since {problem}")
        return as_given

    chosen, first = as_given, as_given.first_divergence
    if wide.first_divergence is not None and _place(wide, as_given) <= _place(as_given, as_given):
        chosen = wide
        wide._add_note("This is the candidate run in float32. In its own type, " + (
            f"it first fails at {first.name}" if first else "noise hides the fault"))
    elif wide.passed and first is None:
        as_given._add_note("Run in float32, the candidate passes too")
    if narrow:
        more = f" and {len(narrow) - 1} more" if narrow[1:] else ""
        chosen._add_note(f"Even in float32, a narrow type goes into {narrow[0]}{more}, where noise may hide a fault")
    return chosen


def _place(report: Report, whole: Report) -> int:
    """Of the first divergence, among the rows of a report that leaves no tensor out."""
    first = report.first_divergence
    return next((place for place, row in enumerate(whole.rows)
                 if first and (row.name, row.occurrence) == (first.name, first.occurrence)), len(whole.rows))


def _in_float32(trial: Trial, known_narrow: set[str]) -> tuple[Report, list[str]]:
    """Both models get the candidate's rounded weights, so only their code differs. Also names what stayed narrow."""
    types, narrow_ops, narrow = WeightTypes(trial.candidate), NarrowOps(), list[str]()

    def is_wide(name: str, tensor: torch.Tensor) -> bool:
        # What a narrow op does to gradients cannot be followed.
        if narrow_ops.take(tensor) or name in known_narrow or (narrow and name.endswith(".grad")):
            narrow.append(name)
            return False
        return True

    # Watching ops turns some fused paths off, so the reference is watched too.
    wide = replace(trial, suffix=" in float32", is_judged=is_wide, within=lambda: narrow_ops, healthy=(),
                   precision=None, candidate_weights=lambda weight: _widened(weight.values),
                   reference_weights=lambda weight: _widened(types.cast(weight)))
    with _widening_inputs(trial.candidate), _widening_inputs(trial.reference):
        return wide.report(), narrow


def _widened(values: torch.Tensor) -> torch.Tensor:
    return values.float() if is_narrow(values.dtype) else values


@contextmanager
def _widening_inputs(model: nn.Module) -> Iterator[None]:
    def widen(_: nn.Module, args: Any, kwargs: Any) -> Any:
        with torch._C.DisableTorchFunction():
            return tree_map_only(torch.Tensor, _widened, (args, kwargs))

    with model.register_forward_pre_hook(widen, with_kwargs=True, prepend=True):
        yield
