"""Follows what a float32 run still computes in a narrow type, as a kernel that casts its arguments does."""
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils.weak import WeakIdKeyDictionary

from ._replay import is_narrow
from ._structure import tensors_in


class NarrowOps(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self._narrow = WeakIdKeyDictionary()

    def take(self, tensor: torch.Tensor) -> bool:
        """Whether a narrow type went into it since the tensors that were last taken."""
        return self._narrow.pop(tensor, False) or is_narrow(tensor.dtype)

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        if any(each in self._narrow or is_narrow(each.dtype) for _, each in tensors_in("", (args, kwargs))):
            written = args[0] if func is torch.Tensor.__setitem__ else result
            for _, each in tensors_in("", written):
                self._narrow[each] = True
        return result
