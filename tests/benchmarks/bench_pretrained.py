"""How well compare_models tells noise from faults in pretrained models, beside other rules.

Run it with a Python that has assay, PyTorch, transformers and scikit-image. It downloads five models from Hugging Face.
"""
import argparse
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from pretrained import peers
from pretrained.faults import FAULTS, HELD_OUT, Fault
from pretrained.narrow_products import use_quick_products
from pretrained.subjects import SUBJECTS, Subject

import assay.torch

OURS = "compare_models"
TYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16, "float16": torch.float16}
# The type, and what else differs from the reference.
HEALTHY_FORWARD = [("float32", "kernel"), ("bfloat16", ""), ("bfloat16", "kernel"), ("float16", "kernel"),
                   ("float32", "autocast")]
HEALTHY_BACKWARD = [("float32", "kernel"), ("bfloat16", ""), ("bfloat16", "kernel"), ("float32", "autocast")]

Scores = defaultdict[tuple[str, str, bool], list[bool]]  # By what is scored, the rule, and whether it was held out.


@contextmanager
def varied(model: Any, subject: Subject, how: str) -> Iterator[None]:
    with ExitStack() as undo:
        if how == "autocast":
            undo.enter_context(patch.object(model, "forward", torch.autocast("cpu", torch.bfloat16)(model.forward)))
        elif how == "kernel" and "attention" in subject.paths:
            model.set_attn_implementation("eager")
            undo.callback(model.set_attn_implementation, "sdpa")
        elif how == "kernel":
            model.to(memory_format=torch.channels_last)
            undo.callback(model.to, memory_format=torch.contiguous_format)
        yield


def module_of(name: str | None) -> str | None:
    """Of "h.0.output.0", "h.0.input.mask.grad" or "h.0.weight.grad"."""
    return name and re.sub(r"\.(input|output)\.(\d+|[a-z_]+)(\.\d+)?(\.grad)?$|\.\w+\.grad$", "", name)


@dataclass
class Trial:
    subject: Subject
    folder: Path
    scores: Scores
    with_peers: bool

    def __post_init__(self) -> None:
        self.reference = self.subject.load(torch.float32)
        self.candidates = {name: self.subject.load(dtype) for name, dtype in TYPES.items()}

    def captured(self, model: Any, name: str, sample: int, backward: bool, again: bool = True) -> Path:
        folder = self.folder / f"{name} {sample} {backward}"
        if again or not folder.exists():
            with assay.torch.capture(model, folder, gradients=backward):
                self.subject.run(model, sample, backward)
            model.zero_grad()
        return folder

    def healthy_run(self, dtype: str, how: str, sample: int, backward: bool) -> Path:
        with varied(self.candidates[dtype], self.subject, how):
            return self.captured(self.candidates[dtype], f"{dtype} {how}", sample, backward, again=False)

    def ours(self, dtype: str, sample: int, backward: bool) -> Any:
        return assay.torch.compare_models(self.candidates[dtype], self.reference,
                                          lambda model: self.subject.run(model, sample, backward), progress=False)

    def others(self, actual: Path, dtype: str, how: str, sample: int, backward: bool) -> dict[str, str | None]:
        if not self.with_peers:
            return {}
        expected = exact = self.healthy_run("float32", "", sample, backward)
        control = self.healthy_run(dtype, how if how == "autocast" else "", sample, backward)
        if control == expected:
            exact = self.folder / f"float64 {sample} {backward}"
            if not exact.exists():
                self.captured(self.subject.load(torch.float64), "float64", sample, backward)
        return {"compare": peers.by_rule("auto")(actual, expected, control),
                "assert_close": peers.assert_close(actual, expected, control),
                "msprobe": peers.by_rule("msprobe")(actual, expected, control),
                "three-way": peers.three_way(actual, exact, control)}

    def score_healthy(self, dtype: str, how: str, sample: int, backward: bool) -> None:
        with varied(self.candidates[dtype], self.subject, how):
            report = self.ours(dtype, sample, backward)
        found = self.others(self.healthy_run(dtype, how, sample, backward) if self.with_peers else Path(), dtype, how,
                            sample, backward)
        what = f"healthy {'backward' if backward else 'forward'} passes quiet"
        for rule, quiet in {OURS: report.passed, **{rule: name is None for rule, name in found.items()}}.items():
            self.scores[what, rule, self.subject.is_held_out].append(quiet)
        print(f"{'ok ' if report else 'BAD'} {self.subject.name} {what}: {dtype} {how} {sample}: {report!r}",
              flush=True)

    def score_fault(self, fault: Fault) -> None:
        """A fault's module is that of the first tensor that it changes at all, in its own type or in float32."""
        places = set()
        for dtype in ("float32", "bfloat16"):
            model, backward = self.candidates[dtype], fault.in_backward
            with fault.plant(model.get_submodule(self.subject.paths[fault.role])):
                actual = self.captured(model, "faulty", 0, backward)
                report = self.ours(dtype, 0, backward)
            changed = (name for name, both in peers.paired(actual, self.healthy_run(dtype, "", 0, backward))
                       if not torch.equal(*both))
            places |= {module_of(next(changed, None))} - {None}
            first, is_held_out = report.first_divergence, self.subject.is_held_out or fault.name in HELD_OUT
            if fault.is_narrow_kernel and dtype == "bfloat16":
                noted = re.search(r"a narrow type goes into (\S+?),? ", " ".join(report.notes))
                self.scores["narrow kernels of a bfloat16 model noted", OURS, is_held_out].append(
                    noted is not None and module_of(noted[1]) in places)
                continue
            found = {OURS: first and first.name, **self.others(actual, dtype, "", 0, backward)}
            for rule, name in found.items():
                self.scores[f"{dtype} faults at the right module", rule, is_held_out].append(module_of(name) in places)
            if is_located := module_of(found[OURS]) in places:
                is_true = first.cause in fault.true_causes.split()
                self.scores["located faults with a true cause", OURS, is_held_out].append(is_true)
                self.scores["located faults with a false cause", OURS, is_held_out].append(
                    not is_true and first.cause != "unknown")
            print(f"{'ok ' if is_located else 'BAD'} {self.subject.name} {fault.name}: {dtype}: {report!r}"
                  + ("" if is_located else f", for {places}"), flush=True)


def show(scores: Scores) -> None:
    for what in dict.fromkeys(what for what, _, _ in scores):
        print(f"\n{what:<44}{'designed on':>14}{'held out':>14}{'all':>8}")
        for rule in dict.fromkeys(rule for each, rule, _ in list(scores) if each == what):
            parts = [scores.get((what, rule, is_held_out), []) for is_held_out in (False, True)]
            share = sum(map(sum, parts)) / sum(map(len, parts))
            counts = "".join(f"{f'{sum(part)} of {len(part)}':>14}" for part in parts)
            print(f"  {rule:<42}{counts}{share:>8.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help='a pattern for cases, such as "gpt2 healthy forward" or "norm:"')
    parser.add_argument("--design", action="store_true", help="leave out what is held out, and the other rules")
    parser.add_argument("--keep", type=Path, help="a file that keeps the scores, so that a stopped run can go on")
    options = parser.parse_args()
    use_quick_products()
    done = json.loads(options.keep.read_text()) if options.keep and options.keep.exists() else {}
    for subject in SUBJECTS:
        cases: list[tuple[str, Callable[..., None], tuple[Any, ...]]] = [
            *((f"healthy forward {sample} {dtype} {how}", Trial.score_healthy, (dtype, how, sample, False))
              for sample in (0, 1) for dtype, how in HEALTHY_FORWARD),
            *((f"healthy backward {dtype} {how}", Trial.score_healthy, (dtype, how, 0, True))
              for dtype, how in HEALTHY_BACKWARD),
            *((f"fault {fault.name}", Trial.score_fault, (fault,)) for fault in FAULTS
              if fault.role in subject.paths and not (options.design and fault.name in HELD_OUT))]
        cases = [(f"{subject.name} {name}", score, arguments) for name, score, arguments in cases]
        cases = [case for case in cases if re.search(options.only, case[0]) and case[0] not in done]
        if cases and not (options.design and subject.is_held_out):
            with tempfile.TemporaryDirectory() as folder:
                trial = Trial(subject, Path(folder), defaultdict(list), not options.design)
                for name, score, arguments in cases:
                    trial.scores.clear()
                    score(trial, *arguments)
                    done[name] = list(trial.scores.items())
                    if options.keep:
                        options.keep.write_text(json.dumps(done))
    scores: Scores = defaultdict(list)
    for (what, rule, is_held_out), results in (each for case in done.values() for each in case):
        scores[what, rule, is_held_out] += results
    show(scores)


if __name__ == "__main__":
    main()
