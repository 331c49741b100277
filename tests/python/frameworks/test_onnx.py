"""assay.onnx.capture."""
import numpy as np
import onnx
import onnxruntime
import pytest
import torch
import torchvision

import assay

RANDOM = np.random.default_rng(16)
X, W, B = (RANDOM.standard_normal(shape).astype(np.float32) for shape in ((4, 40), (40, 40), (40,)))


def layer(weight=W):
    model = onnx.parser.parse_model("""
        <ir_version: 10, opset_import: ["": 18]>
        layer (float[4, 40] x) => (float[4, 40] y) {
            product = MatMul(x, w)
            biased = Add(product, b)
            hidden = Relu(biased)
            y = Softmax(hidden)
        }""")
    model.graph.initializer.extend(map(onnx.numpy_helper.from_array, (weight, B), "wb"))
    return model


def test_fusions_are_kept_and_the_result_is_the_runtimes(tmp_path):
    outputs = assay.onnx.capture(layer(), tmp_path, {"x": X})
    tensors = assay.load(tmp_path)
    assert list(tensors) == ["x", "hidden", "y"]
    np.testing.assert_allclose(tensors["hidden"], np.maximum(X @ W + B, 0), atol=1e-5)
    session = onnxruntime.InferenceSession(layer().SerializeToString(), providers=["CPUExecutionProvider"])
    plain, = session.run(None, {"x": X})
    assert np.array_equal(outputs["y"], plain) and np.array_equal(tensors["y"], plain)


def test_values_that_were_fused_away_are_listed_and_do_not_fail(tmp_path):
    assay.onnx.capture(layer(), tmp_path / "fused", {"x": X})
    assay.onnx.capture(layer(), tmp_path / "plain", {"x": X}, optimize=False)
    report = assay.compare(tmp_path / "fused", tmp_path / "plain")
    assert report.passed and [row.name for row in report.rows if row.verdict == "skip"] == ["product", "biased"]


def test_a_spoiled_weight_in_an_external_file_is_found_with_its_line(tmp_path):
    for side, weight in (("expected", W), ("actual", W * 2)):
        model = layer(weight)
        model.graph.node[0].metadata_props.add(
            key="pkg.torch.onnx.stack_trace",
            value='File "net.py", line 7, in forward\n  File "/lib/torch/nn/modules/linear.py", line 134, in forward')
        onnx.save(model, tmp_path / f"{side}.onnx", save_as_external_data=True, location=f"{side}.weights")
        assay.onnx.capture(tmp_path / f"{side}.onnx", tmp_path / side, {"x": X}, optimize=False)
    first = assay.compare(tmp_path / "actual", tmp_path / "expected").first_divergence
    assert (first.name, first.cause, first.source) == ("product", "scale", "net.py:7")


def test_branches_and_sequences_are_said_to_be_not_captured(tmp_path):
    model = onnx.parser.parse_model("""
        <ir_version: 10, opset_import: ["": 18]>
        choice (float[4, 40] x, bool flip, int64 at) => (float[4, 40] y) {
            chosen = If(flip) <then_branch = a () => (float[4, 40] p) { p = Neg(x) },
                               else_branch = b () => (float[4, 40] q) { q = Abs(x) }>
            both = SequenceConstruct(chosen, x)
            y = SequenceAt(both, at)
        }""")
    assay.onnx.capture(model, tmp_path, {"x": X, "flip": np.array(True), "at": np.array(0)})
    assert np.array_equal(assay.load(tmp_path)["chosen"], -X)
    warnings = str(assay.compare(tmp_path, tmp_path).warnings)
    assert "not captured: both" in warnings and "inside the If node" in warnings


def test_a_run_that_fails_has_ended_early(tmp_path):
    with pytest.raises(ValueError):
        assay.onnx.capture(layer(), tmp_path, {"z": X})
    assert "ended early (ValueError" in assay.compare(tmp_path, tmp_path).rows[0].message


def test_an_exported_resnet_agrees_with_pytorch(tmp_path):
    torch.manual_seed(16)
    model, x = torchvision.models.resnet18(num_classes=10).eval(), torch.randn(1, 3, 32, 32)
    torch.onnx.export(model, (x,), tmp_path / "resnet.onnx", input_names=["x"], output_names=["y"], dynamo=False)
    assay.onnx.capture(tmp_path / "resnet.onnx", tmp_path / "run", {"x": x.numpy()})
    tensors = assay.load(tmp_path / "run", framework="torch")
    assert "/conv1/Conv_output_0" not in tensors
    torch.testing.assert_close(tensors["/relu/Relu_output_0"], model.bn1(model.conv1(x)).relu())
    torch.testing.assert_close(tensors["y"], model(x))
