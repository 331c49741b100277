"""Takes the results of the ops inside modules.

It works on torch's Python functions. At the dispatcher, one Linear is other ops under no_grad, inference_mode and
autocast, and listening there turns torch.compile off.
"""
from collections import Counter
from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from ._recorder import frame_of_op

# Whether these copy depends on strides, types and devices, which differ between runs that compute the same.
_ONLY_MOVES = {"as_tensor", "bfloat16", "clone", "contiguous", "cpu", "cuda", "double", "flatten", "float", "get",
               "half", "reshape", "reshape_as", "to", "type", "type_as"}
_NO_VALUES = {"empty", "empty_like", "empty_permuted", "empty_strided", "new", "new_empty", "new_empty_strided",
              "requires_grad", "resize", "resize_as"}
_ARITHMETIC = ("add", "sub", "mul", "div", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor")
_IN_PLACE_OPERATORS = {f"__i{name}__": name for name in _ARITHMETIC}


class Ops(TorchFunctionMode):
    """Calls `take(name, result)` for each op that computes, while `counts()` gives the current module's counter."""

    def __init__(self, counts: Callable[[], Counter[str] | None], take: Callable[[str, object], None]) -> None:
        super().__init__()
        self._counts = counts
        self._take = take

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        if not torch.compiler.is_compiling():
            self._after(getattr(func, "__name__", "op"), args, kwargs or {}, result)
        return result

    def _after(self, function: str, args: Any, kwargs: dict[str, Any], result: object) -> None:
        counts = self._counts() if isinstance(result, (torch.Tensor, tuple, list)) else None
        op = _IN_PLACE_OPERATORS.get(function, function.removesuffix(".default").strip("_"))
        if counts is None or op in _ONLY_MOVES or op in _NO_VALUES:
            return
        # With the function in the name, two ways to compute attention do not pair op for op by chance.
        written_in = frame_of_op().f_code.co_name
        kind = op if written_in == "forward" else f"{written_in}.{op}"
        counts[kind] += 1
        in_place = (function in _IN_PLACE_OPERATORS or (function.endswith("_") and not function.endswith("__"))
                    or kwargs.get("inplace"))
        if in_place or not _has_nothing_new(result, args):
            self._take(f"{kind}_{counts[kind] - 1}", result)


def _has_nothing_new(result: object, args: Any) -> bool:
    """As a view, a size or an empty tensor."""
    first = result[0] if isinstance(result, (tuple, list)) and result else result
    if not isinstance(first, torch.Tensor) or first.numel() == 0:
        return True
    return any(isinstance(each, torch.Tensor) and torch._C._is_alias_of(first, each) for each in args)
