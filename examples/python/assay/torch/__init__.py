"""Captures a PyTorch model's run.

    with assay.torch.capture(model, "run/", gradients=True):
        model(x).sum().backward()
"""
from ._capture import capture

__all__ = ["capture"]
