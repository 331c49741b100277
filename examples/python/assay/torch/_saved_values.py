"""Gives tensors back the values that they had before they were changed in place."""
import weakref
from typing import Any

import torch


def is_plain(tensor: torch.Tensor) -> bool:
    """Whether its values are simply those in its storage."""
    return (type(tensor) in (torch.Tensor, torch.nn.Parameter) and tensor.layout == torch.strided
            and not (tensor.is_nested or tensor.is_quantized or tensor.is_meta)
            and not torch._C._functorch.is_functorch_wrapped_tensor(tensor))


def unexpanded(tensor: torch.Tensor) -> tuple[slice, ...]:
    """The index that takes one element of each axis that was expanded, and so can be written to."""
    return tuple(slice(1) if stride == 0 else slice(None) for stride in tensor.stride())


class SavedValues:
    """It holds on only to the values of storage that is still in use, such as the caller's inputs."""

    def __init__(self) -> None:
        self._by_storage: weakref.WeakKeyDictionary[Any, list[tuple[int, tuple[int, ...], torch.Tensor]]]
        self._by_storage = weakref.WeakKeyDictionary()

    def save(self, tensor: torch.Tensor) -> None:
        with torch._C.DisableTorchFunction():
            if is_plain(tensor):
                part = tensor.data[unexpanded(tensor)]
                saved = self._by_storage.setdefault(part.untyped_storage(), [])
                saved.append((int(part.storage_offset()), part.stride(), part.clone()))

    def restore(self) -> None:
        with torch.inference_mode():
            for storage, saved in list(self._by_storage.items()):
                for offset, strides, values in reversed(saved):
                    values.new_empty(0).set_(storage, offset, values.shape, strides).copy_(values)
