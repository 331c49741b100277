"""Faults that people make. Each is planted in the module that has its role, for the time of a `with` block."""
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor
from torch.nn import functional

Planter = Callable[[Any], AbstractContextManager[Any]]


@dataclass(frozen=True)
class Fault:
    name: str
    role: str
    plant: Planter
    true_causes: str = ""  # By the fault's arithmetic. Any other but "unknown" counts as false.
    in_backward: bool = False
    is_narrow_kernel: bool = False  # In a bfloat16 model that is no fault, and is due a note.


def forward(replacement: Callable[..., Any]) -> Planter:
    """`replacement` is given the module, its own forward, and the arguments."""
    def plant(module: Any) -> AbstractContextManager[Any]:
        own = module.forward
        return patch.object(module, "forward", lambda *args, **kwargs: replacement(module, own, *args, **kwargs))
    return plant


def weights(name: str, change: Callable[[Any, Tensor], Tensor]) -> Planter:
    @contextmanager
    def plant(module: Any) -> Iterator[None]:
        tensor = getattr(module, name)
        original = tensor.data
        tensor.data = change(module, original).to(original.dtype).contiguous()
        try:
            yield
        finally:
            tensor.data = original
    return plant


def function(owner: Callable[[Any], Any], name: str, replacement: Callable[..., Any]) -> Planter:
    """Replaces a function only while the module runs."""
    def run(module: Any, own: Any, *args: Any, **kwargs: Any) -> Any:
        original = getattr(owner(module), name)
        with patch.object(owner(module), name, lambda *inner, **named: replacement(original, *inner, **named)):
            return own(*args, **kwargs)
    return forward(run)


def attention(replacement: Callable[..., Tensor]) -> Planter:
    return function(lambda _: functional, "scaled_dot_product_attention", replacement)


def masked(allowed: Callable[[Tensor], Tensor]) -> Planter:
    """`allowed` is given how far each query is ahead of each key."""
    def attend(own: Any, q: Tensor, k: Tensor, v: Tensor, **options: Any) -> Any:
        places = torch.arange(q.shape[-2])
        return own(q, k, v, **{**options, "is_causal": False, "attn_mask": allowed(places[:, None] - places)})
    return attention(attend)


def tiled_heads(own: Any, q: Tensor, k: Tensor, v: Tensor, **options: Any) -> Any:
    groups = q.shape[1] // k.shape[1]
    return own(q, k.repeat(1, groups, 1, 1), v.repeat(1, groups, 1, 1), **options)


def narrow_softmax(_: Any, q: Tensor, k: Tensor, v: Tensor, **options: Any) -> Tensor:
    k, v = (each.repeat_interleave(q.shape[1] // k.shape[1], 1) for each in (k, v))
    scores = q @ k.mT * (options["scale"] or q.shape[-1] ** -0.5)
    if options["is_causal"]:
        scores = scores.masked_fill(torch.ones_like(scores, dtype=torch.bool).triu(1), -torch.inf)
    return scores.bfloat16().softmax(-1).to(v.dtype) @ v


def interleaved(_: Any, x: Tensor) -> Tensor:
    return torch.stack((-x[..., 1::2], x[..., ::2]), -1).flatten(-2)


def narrow_angles(module: Any, _: Any, x: Tensor, position_ids: Tensor) -> tuple[Tensor, Tensor]:
    angles = (position_ids[..., None] * module.inv_freq).bfloat16().float().repeat(1, 1, 2)
    return angles.cos().to(x.dtype), angles.sin().to(x.dtype)


def other_eps(module: Any) -> AbstractContextManager[Any]:
    name = "eps" if hasattr(module, "eps") else "variance_epsilon"
    return patch.object(module, name, 1e-3 if hasattr(module, "running_mean") else
                        1e-5 if getattr(module, name) < 1e-6 else 1e-6)


@contextmanager
def other_eps_everywhere(model: Any) -> Iterator[None]:
    with ExitStack() as undo:
        for module in model.modules():
            if "Norm" in type(module).__name__:
                undo.enter_context(other_eps(module))
        yield


def layer_norm(module: Any, x: Tensor, correction: int = 0, forgets_variance: bool = False) -> Tensor:
    variance, mean = torch.var_mean(x.float(), -1, correction=correction, keepdim=True)
    scale = ((variance.detach() if forgets_variance else variance) + module.eps).rsqrt()
    result: Tensor = (x - mean) * scale * module.weight + module.bias
    return result.to(x.dtype)


def without_tail(module: Any, weight: Tensor) -> Tensor:
    axis = 0 if type(module).__name__ == "Conv1D" else 1
    return weight.index_fill(axis, torch.arange(weight.shape[axis] - 8, weight.shape[axis]), 0)


def through_fp8(_: Any, weight: Tensor) -> Tensor:
    scale = weight.float().abs().max() / 448
    return (weight.float() / scale).to(torch.float8_e4m3fn).float() * scale


def swapped(module: Any, _: Any, x: Tensor) -> Tensor:
    return functional.gelu(x, approximate="none" if type(module).__name__.startswith("New") else "tanh")


def scaled_gradient(factor: float) -> Planter:
    return forward(lambda _, own, x: own(x.detach() + factor * (x - x.detach())))


FAULTS = [
    Fault("RoPE: another theta", "rope", weights("inv_freq", lambda _, each: each ** 0.8)),
    Fault("RoPE: interleaved", "grouped",
          function(lambda module: sys.modules[type(module).__module__], "rotate_half", interleaved)),
    Fault("RoPE: angles in bfloat16", "rope", forward(narrow_angles), "precision"),
    Fault("RoPE: inv_freq in bfloat16", "rope", weights("inv_freq", lambda _, each: each.bfloat16()), "region"),
    Fault("norm: another eps in one", "norm", other_eps, "row_scale channel"),
    Fault("norm: unbiased variance", "layer_norm", forward(lambda module, _, x: layer_norm(module, x, 1)),
          "channel scale"),
    Fault("norm: in bfloat16", "norm", forward(lambda _, own, x: own(x.bfloat16().to(x.dtype)).bfloat16().to(x.dtype)),
          "precision", is_narrow_kernel=True),
    Fault("norm: left training", "batch_norm", forward(lambda module, _, x: functional.batch_norm(
        x, None, None, module.weight, module.bias, training=True)), "channel"),
    Fault("attention: no scale", "attention",
          attention(lambda own, *qkv, **options: own(*qkv, **{**options, "scale": 1.0}))),
    Fault("attention: mask off by one", "causal", masked(lambda ahead: ahead >= -1), "region"),
    Fault("attention: short window", "causal", masked(lambda ahead: (ahead >= 0) & (ahead < 48)), "region"),
    Fault("attention: KV heads tiled", "grouped", attention(tiled_heads), "region"),
    Fault("attention: softmax in bfloat16", "attention", attention(narrow_softmax), "precision", is_narrow_kernel=True),
    Fault("attention: last row unwritten", "attention", attention(lambda own, *qkv, **options: own(
        *qkv, **options).index_fill(-2, torch.tensor(qkv[0].shape[-2] - 1), 0)), "region"),
    Fault("linear: transposed", "square", weights("weight", lambda _, each: each.transpose(0, 1))),
    Fault("linear: no bias", "biased", weights("bias", lambda _, each: each * 0), "channel"),
    Fault("linear: tail of K dropped", "linear", weights("weight", without_tail)),
    Fault("linear: weights through fp8", "linear", weights("weight", through_fp8), "precision"),
    Fault("the other form of GELU", "gelu", forward(swapped), "pointwise"),
    Fault("residual added twice", "block", forward(lambda _, own, x, *args, **kwargs: own(x, *args, **kwargs) + x)),
    Fault("positions off by one", "positions", forward(lambda _, own, places: own(places + 1)), "shift"),
    Fault("convolution: another padding", "convolution", forward(lambda module, _, x: functional.conv2d(
        functional.pad(x, (1, 1, 1, 1), "replicate"), module.weight, module.bias)), "region"),
    Fault("GELU for SiLU", "silu", forward(lambda _, __, x: functional.gelu(x)), "pointwise"),
    Fault("gradient doubled", "linear", scaled_gradient(2), "scale", in_backward=True),
    Fault("norm: wrong backward", "layer_norm",
          forward(lambda module, _, x: layer_norm(module, x, forgets_variance=True)), in_backward=True),
    Fault("norm: another eps everywhere", "model", other_eps_everywhere, "row_scale channel"),
]
HELD_OUT = {fault.name for fault in FAULTS[2::3]}
