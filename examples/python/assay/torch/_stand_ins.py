"""Lets a model run on copies of its weights, in other types if need be, and leaves it as it was.

A deep copy of the model would not do: closures and hooks would still use the original.
"""
import random
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from ._saved_values import SavedValues
from ._structure import joined, modules_of, tensors_in

_OF_EVERY_MODULE = set(vars(nn.Module())) - {"_buffers"}


@dataclass(frozen=True)
class Weight:
    """A parameter or a buffer."""

    name: str
    values: torch.Tensor
    is_table: bool  # The model computes it for itself, as it does RoPE's frequencies.

    @property
    def can_be_cast(self) -> bool:
        return self.values.is_floating_point() and self.values.itemsize > 1


Converter = Callable[[Weight], torch.Tensor]


class WeightTypes:
    """The types of a model's float weights."""

    def __init__(self, model: nn.Module) -> None:
        weights = [weight for weight in _weights_of(model) if weight.can_be_cast]
        self._by_name = {weight.name: weight.values.dtype for weight in weights}
        sizes: Counter[torch.dtype] = Counter()
        for weight in weights:
            sizes[weight.values.dtype] += weight.values.numel()
        self.usual = sizes.most_common(1)[0][0] if sizes else torch.float32

    def cast(self, weight: Weight) -> torch.Tensor:
        """Another model's weight, in this one's type. One that this lacks has presumably gone into a fused one."""
        return weight.values.to(self._by_name.get(weight.name, weight.values.dtype if weight.is_table else self.usual))


@contextmanager
def stand_ins(model: nn.Module, convert: Converter | None = None) -> Iterator[SavedValues]:
    """Also restores gradients, attributes, inputs and random generators, and any further values that are saved."""
    with ExitStack() as undo:
        saved = SavedValues()
        _keep_random_state(model, undo)
        for module in model.modules():
            _keep_attributes(module, undo, saved)
        for weight in {id(each.values): each for each in reversed(list(_weights_of(model)))}.values():
            tensor, original = weight.values, weight.values.data
            stand_in = convert(Weight(weight.name, original, weight.is_table)) if convert and weight.can_be_cast \
                else original
            undo.callback(_swap, tensor, original, tensor.grad if tensor.is_leaf else None)
            _swap(tensor, original.clone() if stand_in is original else stand_in, None)

        def keep_inputs(_: nn.Module, args: Any, kwargs: Any) -> None:
            for _, tensor in () if torch.compiler.is_compiling() else tensors_in("", (args, kwargs)):
                saved.save(tensor)

        if not isinstance(model, torch.jit.ScriptModule):
            undo.enter_context(model.register_forward_pre_hook(keep_inputs, with_kwargs=True, prepend=True))
        undo.callback(saved.restore)
        yield saved


def _keep_random_state(model: nn.Module, undo: ExitStack) -> None:
    gpus = {each.device.index for each in model.parameters() if each.is_cuda}
    undo.enter_context(torch.random.fork_rng(devices=sorted(gpus)))
    undo.callback(random.setstate, random.getstate())
    undo.callback(np.random.set_state, np.random.get_state())


def _keep_attributes(module: nn.Module, undo: ExitStack, saved: SavedValues) -> None:
    attributes = vars(module)
    undo.callback(_refill, attributes, dict(attributes))
    for name in attributes.keys() - _OF_EVERY_MODULE:
        value = attributes[name]
        if type(value) in (dict, list, set):
            undo.callback(_refill, value, value.copy())
        if isinstance(value, torch.Generator):
            undo.callback(value.set_state, value.get_state())
        for _, tensor in tensors_in("", value) if name != "_buffers" else ():
            if not isinstance(tensor, nn.Parameter):
                saved.save(tensor)


def _weights_of(model: nn.Module) -> Iterator[Weight]:
    paths = {id(module): path for path, module in modules_of(model)}
    for path, module in model.named_modules():
        parameters = list(module.named_parameters(recurse=False))
        for name, tensor in (*parameters, *module.named_buffers(recurse=False)):
            if not nn.parameter.is_lazy(tensor):
                yield Weight(joined(paths.get(id(module), path), name), tensor,
                             is_table=not parameters or name in module._non_persistent_buffers_set)


def _swap(tensor: torch.Tensor, data: torch.Tensor, gradient: torch.Tensor | None) -> None:
    tensor.grad = None
    tensor.data = data
    tensor.grad = gradient


def _refill(container: Any, earlier: Any) -> None:
    container.clear()
    container.extend(earlier) if isinstance(container, list) else container.update(earlier)
