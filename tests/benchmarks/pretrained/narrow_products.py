"""Products and convolutions in half precision, summed in float32 and rounded once, as a GPU does.

PyTorch's own loops for processors without such instructions would make the benchmark take many hours.
"""
import warnings
from functools import partial
from typing import Any

import torch

_KERNELS = torch.library.Library("aten", "IMPL")


def _product(op: Any, *matrices: torch.Tensor, **factors: Any) -> torch.Tensor:
    dtype = matrices[0].dtype
    if dtype.itemsize == 2 and all(each.dtype == dtype for each in matrices):
        matrices = tuple(each.float() for each in matrices)
    return op.out(*matrices, **factors, out=matrices[0].new_empty(0)).to(dtype)


def _convolution(values: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None, *geometry: Any) -> torch.Tensor:
    dtype = values.dtype
    if dtype.itemsize == 2 and weight.dtype == dtype:
        values, weight, bias = values.float(), weight.float(), None if bias is None else bias.float()
    return torch._convolution(values, weight, bias, *geometry, False, False, True, True).to(dtype)


def use_quick_products() -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # That a kernel is replaced.
        for name in ("mm", "addmm", "bmm"):
            _KERNELS.impl(name, partial(_product, getattr(torch.ops.aten, name)), "CPU")
        _KERNELS.impl("convolution", _convolution, "CPU")
