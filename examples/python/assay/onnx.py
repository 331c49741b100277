"""Captures a model's run in ONNX Runtime.

    assay.onnx.capture("model.onnx", "run/", {"input_ids": ids})
"""
import re
import tempfile
from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import onnx
import onnxruntime

from . import _capture

__all__ = ["capture"]

_LEVELS = onnxruntime.GraphOptimizationLevel
_EXPORTED_FRAME = re.compile(r'File "(.*)", line (\d+)')
_TORCH_FILE = re.compile(r"[/\\]torch[/\\]")


def capture(model: str | PathLike[str] | onnx.ModelProto, folder: str | PathLike[str], inputs: Mapping[str, Any], *,
            optimize: bool = True, providers: Sequence[Any] = ("CPUExecutionProvider",),
            fingerprints: bool = False) -> dict[str, Any]:
    """Runs the model once on `inputs`, saves every value in the order of the nodes, and returns the outputs by name.

    Asking for a value keeps the runtime from fusing the nodes around it, so the graph is optimised first, and the
    values that remain are taken. The optimisations are those of ORT_ENABLE_EXTENDED; the next level changes layouts.
    With `fingerprints`, at most 4 KiB of each value is written.
    """
    original = model if isinstance(model, onnx.ModelProto) else onnx.load(fspath(model), load_external_data=False)
    sources = {name: source for node in original.graph.node if (source := _source_of(node)) for name in node.output}
    origin = ("<model>" if model is original else fspath(model), 0)
    with (tempfile.TemporaryDirectory(prefix="assay-onnx-") as scratch,
          _capture.capture(folder, fingerprints=fingerprints) as run):
        path = Path(scratch, "model.onnx")
        _save_optimized(original.SerializeToString() if model is original else fspath(model), path, optimize, providers)
        graph, outputs = _expose_values(path)
        session = onnxruntime.InferenceSession(str(path), _options(_LEVELS.ORT_DISABLE_ALL), providers=providers)
        names = [each.name for each in session.get_outputs() if each.name in outputs or _is_readable(each.type)]
        values = dict(zip(names, session.run(names, dict(inputs))))
        roles = {name: {"role": "output", "output_index": str(index)} for index, name in enumerate(outputs)}

        def add(name: str, array: object, optional: bool) -> None:
            try:
                run.add(name, array, optional=optional, source=sources.get(name, origin),
                        attributes=roles.get(name))
            except TypeError as problem:
                run.note_not_captured(f"{name}: {problem}")

        for name in (each.name for each in graph.input if each.name in inputs):
            add(name, inputs[name], optional=False)
        in_order = [name for node in graph.node for name in node.output if name]
        for name in dict.fromkeys([*in_order, *outputs]):
            if name in values and hasattr(values[name], "dtype"):
                # Another runtime may have fused it away.
                add(name, values[name], optional=name not in outputs)
            else:
                run.note_not_captured(f"{name}, which is of a type that the runtime does not hand out as an array")
        for node in graph.node:
            if any(each.HasField("g") for each in node.attribute):
                run.note_not_captured(f"the values inside the {node.op_type} node {node.name or node.output[0]}")
    return {name: values[name] for name in outputs}


def _options(level: Any) -> Any:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = level
    return options


def _save_optimized(model: str | bytes, path: Path, optimize: bool, providers: Sequence[Any]) -> None:
    options = _options(_LEVELS.ORT_ENABLE_EXTENDED if optimize else _LEVELS.ORT_DISABLE_ALL)
    options.optimized_model_filepath = str(path)
    # With the weights apart, a model may be over protobuf's 2 GB, and its graph is edited without loading them.
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights")
    onnxruntime.InferenceSession(model, options, providers=providers)


def _expose_values(path: Path) -> tuple[Any, list[str]]:
    """Makes every value an output. Returns the graph, and the names of its own outputs."""
    model = onnx.load(str(path), load_external_data=False)
    outputs = [each.name for each in model.graph.output]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for node in model.graph.node for name in node.output
                              if name and name not in outputs)
    path.write_bytes(model.SerializeToString())
    return model.graph, outputs


def _is_readable(onnx_type: str) -> bool:
    return re.fullmatch(r"tensor\((float|float16|double|bool|u?int(8|16|32|64))\)", onnx_type) is not None


def _source_of(node: Any) -> tuple[str, int] | None:
    """The model's own line in the stack that PyTorch's exporter records."""
    stack = "".join(each.value for each in getattr(node, "metadata_props", ()) if each.key.endswith("stack_trace"))
    frames = [(file, int(line)) for file, line in _EXPORTED_FRAME.findall(stack) if not _TORCH_FILE.search(file)]
    return frames[-1] if frames else None
