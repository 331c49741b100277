"""Finds the modules of a model, and the tensors among their arguments and results."""
import dataclasses
import sys
from collections.abc import Iterator, Mapping

import torch
from torch import nn

# The attribute under which a wrapper keeps its module. It is left out of paths, so that a wrapped model's names pair
# with a plain one's.
_WRAPPED_ATTRIBUTES = ("_orig_mod", "_checkpoint_wrapped_module", "_fsdp_wrapped_module")
_PARALLEL_WRAPPERS = (nn.DataParallel, nn.parallel.DistributedDataParallel)


def joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def is_compiled(module: nn.Module) -> bool:
    dynamo = sys.modules.get("torch._dynamo.eval_frame")
    return (isinstance(module, torch.jit.ScriptModule) or getattr(module, "_compiled_call_impl", None) is not None
            or (dynamo is not None and isinstance(module, dynamo.OptimizedModule)))


def modules_of(module: nn.Module, path: str = "", seen: set[int] | None = None) -> Iterator[tuple[str, nn.Module]]:
    """Each once, under its first path. Those inside a compiled module are left out: a hook would change its graph."""
    seen = set() if seen is None else seen
    if id(module) in seen:
        return
    seen.add(id(module))
    children = {} if is_compiled(module) else dict(module.named_children())
    if isinstance(module, _PARALLEL_WRAPPERS) or any(name in _WRAPPED_ATTRIBUTES for name in children):
        for child in children.values():
            yield from modules_of(child, path, seen)
        return
    yield path, module
    for name, child in children.items():
        yield from modules_of(child, joined(path, name), seen)


def parameters_of(model: nn.Module) -> Iterator[tuple[str, nn.Parameter]]:
    seen = set()
    for path, module in modules_of(model):
        for name, parameter in module.named_parameters(recurse=is_compiled(module)):
            if id(parameter) not in seen:
                seen.add(id(parameter))
                parts = [part for part in name.split(".") if part not in _WRAPPED_ATTRIBUTES]
                yield joined(path, ".".join(parts)), parameter


def tensors_in(name: str, value: object, enclosing: tuple[int, ...] = ()) -> Iterator[tuple[str, torch.Tensor]]:
    """Each with its indexes and keys added to `name`. An item keeps its index whatever stands before it."""
    if isinstance(value, torch.Tensor):
        yield name, value
    elif id(value) not in enclosing:
        for key, item in _items_of(value):
            yield from tensors_in(f"{name}.{key}", item, (*enclosing, id(value)))


def holds_only_other_values(value: object) -> bool:
    """Whether it holds something, such as a number, a text or an array, and yet no tensor."""
    items = [item for _, item in _items_of(value)] or [value]
    return not any(tensors_in("", value)) and any(item is not None for item in items)


def _items_of(value: object) -> list[tuple[object, object]]:
    if isinstance(value, (tuple, list)):
        return list(enumerate(value))
    if isinstance(value, Mapping):
        return list(value.items())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [(each.name, getattr(value, each.name, None)) for each in dataclasses.fields(value)]
    return []
