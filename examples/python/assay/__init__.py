"""Tells whether a run changed, where, and why.

    with assay.torch.capture(model, "run/"):
        model(x)
    print(assay.compare("run/", "reference/"))

`assay.torch` and `assay.onnx` import their frameworks, so each is loaded only when it is first used.
"""
import importlib
from types import ModuleType

from ._capture import capture
from ._compare import assert_close, compare
from ._fingerprint import fingerprint
from ._load import load
from ._native import Error
from ._native import version as __version__
from ._report import Report, Row
from ._runs import stored_baseline

__all__ = ["Error", "Report", "Row", "__version__", "assert_close", "capture", "compare", "fingerprint", "load",
           "stored_baseline"]


def __getattr__(name: str) -> ModuleType:
    if name in ("torch", "onnx"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
