"""What other rules make of two plain captures. Each gives the first tensor that it fails, or None."""
from collections.abc import Callable, Iterator
from pathlib import Path

import torch

import assay

Peer = Callable[[Path, Path, Path], str | None]
"""Takes the candidate, the reference, and the reference's code run in the candidate's type."""


def paired(*folders: Path) -> Iterator[tuple[str, list[torch.Tensor]]]:
    """The float tensors that all have, in one shape."""
    runs = [assay.load(folder, framework="torch") for folder in folders]
    for name in runs[0]:
        tensors = [run[name] for run in runs if name in run]
        if len(tensors) == len(runs) and all(each.is_floating_point() and each.shape == tensors[0].shape
                                             for each in tensors):
            yield name.partition("#")[0], tensors


def assert_close(actual: Path, expected: Path, _: Path) -> str | None:
    for name, (ours, theirs) in paired(actual, expected):
        try:
            torch.testing.assert_close(ours, theirs.to(ours.dtype))
        except AssertionError:
            return name
    return None


def three_way(actual: Path, exact: Path, control: Path) -> str | None:
    for name, tensors in paired(actual, exact, control):
        ours, truth, plain = (each.double() for each in tensors)
        if not (ours - truth).norm() <= 1.5 * (plain - truth).norm():
            return name
    return None


def by_rule(rule: str) -> Peer:
    def first(actual: Path, expected: Path, _: Path) -> str | None:
        found = assay.compare(actual, expected, rule=rule).first_divergence
        return found.name if found else None
    return first
