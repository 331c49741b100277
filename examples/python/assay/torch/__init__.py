"""Captures a PyTorch model's run, or compares two models.

    print(assay.torch.compare_models(candidate, reference, lambda model: model(x)))

    with assay.torch.capture(model, "run/", gradients=True):
        model(x).sum().backward()
"""
from ._capture import capture
from ._compare_models import compare_models

__all__ = ["capture", "compare_models"]
