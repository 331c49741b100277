"""Hands the arrays of any framework to the library, without a copy where they are in host memory."""
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _native

# DLPack's codes for the types of ml_dtypes, which NumPy exports only as integers.
_NARROW_FLOAT_CODES = {"bfloat16": 4, "float8_e4m3fn": 10, "float8_e4m3fnuz": 11, "float8_e5m2": 12,
                       "float8_e5m2fnuz": 13, "float8_e8m0fnu": 14}
_DLPACK_HOST = 1


def borrow(array: object) -> _native.Tensor:
    """Raises TypeError on anything but numbers of a type that assay compares."""
    torch = sys.modules.get("torch")
    try:
        if torch is not None and isinstance(array, torch.Tensor):
            return _borrow_torch(array, torch)
        if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
            return _borrow_numpy(np.asarray(array), array)
        return _borrow_dlpack(array)
    except _native.Error as problem:
        raise TypeError(str(problem)) from None


def type_name(dtype: object) -> str | None:
    """Of a type that is given by its name, or as an object of NumPy, PyTorch or JAX."""
    return None if dtype is None else getattr(dtype, "__name__", str(dtype))


def as_list(patterns: str | Iterable[str]) -> list[str]:
    return [patterns] if isinstance(patterns, str) else list(patterns)


def _borrow_numpy(array: "np.ndarray[Any, Any]", given: object) -> _native.Tensor:
    code = _NARROW_FLOAT_CODES.get(array.dtype.name)
    if code is not None:
        array = array.view(f"u{array.itemsize}")
    elif array.dtype.kind not in "biufc" or array.dtype.char in "gG" or array.dtype.isbuiltin == 2:
        raise TypeError(f"expected an array of numbers that assay compares, found {type(given).__name__} "
                        f"of {array.dtype}")
    if not array.dtype.isnative or not array.flags.aligned or any(step % array.itemsize for step in array.strides):
        array = array.astype(array.dtype.newbyteorder("="))
    return _native.borrow(array, code)


def _borrow_torch(tensor: Any, torch: Any) -> _native.Tensor:
    if hasattr(tensor, "device_mesh"):
        raise TypeError("a DTensor is spread over ranks; give its full_tensor() or its to_local()")
    if tensor.is_meta or tensor.is_nested or tensor.layout != torch.strided:
        raise TypeError(f"a {'meta' if tensor.is_meta else 'sparse or nested'} tensor has no dense values")
    if type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        raise TypeError(f"a {type(tensor).__name__} keeps its values in a way of its own")
    plain = tensor.dequantize() if tensor.is_quantized else tensor.detach()
    on_host = plain.resolve_conj().resolve_neg().cpu()
    try:
        capsule = torch.utils.dlpack.to_dlpack(on_host)
    except (BufferError, RuntimeError) as problem:
        raise TypeError(f"a tensor of {tensor.dtype} cannot be read: {problem}") from None
    return _native.borrow(capsule)


def _borrow_dlpack(array: Any) -> _native.Tensor:
    jax = sys.modules.get("jax")
    if jax is not None and isinstance(array, jax.Array):
        if [device.platform for device in array.devices()] != ["cpu"]:
            return _borrow_numpy(np.asarray(array), array)
        return _native.borrow(array.block_until_ready())
    if array.__dlpack_device__()[0] == _DLPACK_HOST:
        return _native.borrow(array)
    return _native.borrow(array.__dlpack__(max_version=(1, 0), dl_device=(_DLPACK_HOST, 0), copy=True))
