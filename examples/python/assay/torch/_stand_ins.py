"""Lets a model run on copies of its weights, in other types if need be, and leaves it as it was.

A deep copy of the model would not do: closures and hooks would still use the original.
"""
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import nn

from ._structure import joined, modules_of

Converter = Callable[[str, torch.Tensor, bool], torch.Tensor]
"""Given a float tensor's name, its values, and whether it is in the state_dict, gives its stand-in."""


class WeightTypes:
    """The types of a model's float parameters and buffers."""

    def __init__(self, model: nn.Module) -> None:
        self._by_name: dict[str, torch.dtype] = {}
        sizes: Counter[torch.dtype] = Counter()
        for name, _, _, tensor in _weights_of(model):
            if tensor.is_floating_point() and tensor.itemsize > 1:
                self._by_name[name] = tensor.dtype
                sizes[tensor.dtype] += tensor.numel()
        self.usual = sizes.most_common(1)[0][0] if sizes else torch.float32

    def of(self, name: str, is_saved: bool) -> torch.dtype | None:
        """A weight that this model lacks has presumably gone into another, such as a fused one."""
        return self._by_name.get(name, self.usual if is_saved else None)


@contextmanager
def stand_ins(model: nn.Module, convert: Converter | None = None) -> Iterator[None]:
    """Also restores gradients and plain attributes, such as caches, and gives each run the same random numbers."""
    with ExitStack() as undo:
        undo.enter_context(torch.random.fork_rng(devices=sorted(
            {each.device.index for each in model.parameters() if each.is_cuda})))
        for module in model.modules():
            for attributes in (vars(module), module._buffers):
                if isinstance(attributes, dict):
                    undo.callback(_restore, attributes, dict(attributes))
        swapped: set[int] = set()
        for name, module, attribute, tensor in _weights_of(model):
            if id(tensor) in swapped or nn.parameter.is_lazy(tensor):
                continue
            swapped.add(id(tensor))
            original = stand_in = tensor.data
            if convert is not None and tensor.is_floating_point() and tensor.itemsize > 1:
                stand_in = convert(name, original, attribute not in module._non_persistent_buffers_set)
            undo.callback(_swap, tensor, original, tensor.grad if tensor.is_leaf else None)
            _swap(tensor, original.clone() if stand_in is original else stand_in, None)
        yield


def _weights_of(model: nn.Module) -> Iterator[tuple[str, nn.Module, str, torch.Tensor]]:
    paths = {id(module): path for path, module in modules_of(model)}
    for path, module in model.named_modules():
        for attribute, tensor in (*module.named_parameters(recurse=False), *module.named_buffers(recurse=False)):
            yield joined(paths.get(id(module), path), attribute), module, attribute, tensor


def _swap(tensor: torch.Tensor, data: torch.Tensor, gradient: torch.Tensor | None) -> None:
    tensor.grad = None
    tensor.data = data
    tensor.grad = gradient


def _restore(attributes: dict[str, Any], earlier: dict[str, Any]) -> None:
    attributes.clear()
    attributes.update(earlier)
