"""Each format against files that its real producer writes. That producer's own reader gives the expected values."""
import argparse
import collections
import json
import shutil
import warnings

import gguf
import ml_dtypes
import numpy as np
import onnx
import pytest
import safetensors.torch
import torch
import torch.distributed.checkpoint
from polygraphy.comparator import IterationResult, RunResults
from polygraphy.json import save_json
from transformers.integrations.mxfp4 import convert_moe_packed_tensors
from transformers.modeling_outputs import BaseModelOutput

import assay

Q = gguf.GGMLQuantizationType
E2M1 = torch.tensor([0, .5, 1, 1.5, 2, 3, 4, 6, -0., -.5, -1, -1.5, -2, -3, -4, -6])
Pair = collections.namedtuple("Pair", "left right")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(18)


def assert_loads_as(path, expected):
    found = assay.load(path, framework="torch")
    assert sorted(found) == sorted(expected)
    for name, values in expected.items():
        values = values.detach().resolve_conj().resolve_neg()
        assert (found[name].dtype, found[name].shape) == (values.dtype, values.shape), name
        assert found[name].tolist() == values.tolist(), name


def verdicts(report):
    return {row.name: row.verdict for row in report.rows}


def failures(report):
    return {row.name: row.message for row in report.rows if row.verdict != "pass"}


@pytest.mark.parametrize("options", [{}, {"pickle_protocol": 4}, {"_use_new_zipfile_serialization": False}])
def test_every_kind_of_view_and_type_that_torch_saves(tmp_path, options):
    base, waves = torch.randn(5, 6, 7), torch.randn(3, 4, dtype=torch.complex64)
    tagged = base[0].clone()
    tagged.note = "an attribute"
    tensors = {"whole": base, "offset": base[2], "permuted": base.permute(2, 0, 1), "stepped": base[1::2, :, ::3],
               "expanded": base[:, :1].expand(2, 5, 4, 7), "windows": base.flatten().unfold(0, 5, 2), "tagged": tagged,
               "diagonal": base.diagonal(), "scalar": base[1, 2, 3], "empty": torch.empty(0, 3), "conj": waves.conj(),
               "neg": waves.clone().conj().imag, "parameter": torch.nn.Parameter(base[3])}
    types = ["float64", "float16", "bfloat16", "int64", "int32", "int16", "int8", "uint8", "bool", "complex128"]
    types += ["float8_e4m3fn", "float8_e5m2", "float8_e4m3fnuz", "float8_e5m2fnuz", "uint16", "uint32", "uint64"]
    tensors |= {name: (base.abs() * 9).to(getattr(torch, name))[1:, 2] for name in types}
    torch.save(tensors, tmp_path / "t.pt", **options)
    assert_loads_as(tmp_path / "t.pt", tensors)


def test_large_strided_views_and_files_without_crcs(tmp_path):
    base = torch.randn(700, 900)
    torch.serialization.set_crc32_options(False)
    try:
        torch.save({"t": base.t()[::2], "e": base[:, 5:6].expand(700, 900)}, tmp_path / "t.pth")
    finally:
        torch.serialization.set_crc32_options(True)
    found = assay.load(tmp_path / "t.pth", framework="torch")
    assert torch.equal(found["t"], base.t()[::2]) and torch.equal(found["e"], base[:, 5:6].expand(700, 900))


def test_containers_and_whole_modules_give_the_names(tmp_path):
    a, b = torch.randn(2, 3), torch.randn(3)
    model = torch.nn.Sequential(torch.nn.Linear(2, 3), torch.nn.BatchNorm1d(3))
    loop = {"a": a}
    loop["again"] = loop
    torch.save({"list": [a, (None, b)], 7: a, "pair": Pair(a, b), "top": a.max(0), "loop": loop, "model": model,
                "output": BaseModelOutput(last_hidden_state=a), "args": argparse.Namespace(rate=0.1, mask=b),
                "other": [a.shape, a.dtype, a.device, {"x"}, b"\xff", np.float32(1)]}, tmp_path / "t.pt")
    assert_loads_as(tmp_path / "t.pt", {
        "list.0": a, "list.1.1": b, "7": a, "pair.0": a, "pair.1": b, "top.0": a.max(0)[0], "top.1": a.max(0)[1],
        "loop.a": a, "output.last_hidden_state": a, "args.mask": b, **model.state_dict(prefix="model.")})
    with warnings.catch_warnings(action="ignore"):
        torch.jit.script(model).save(str(tmp_path / "script.pt"))
    assert_loads_as(tmp_path / "script.pt", model.state_dict())


def test_what_is_not_decoded_is_said_to_be_not_compared(tmp_path):
    x = torch.randn(4, 4)
    for side in "a", "e":
        torch.save({"x": x, "y": x, "z": x, "sparse": x.to_sparse(), "meta": x.to("meta"), "numpy": x.numpy(),
                    "loss": 0.5}, tmp_path / f"{side}.pt")
    report = assay.compare(tmp_path / "a.pt", tmp_path / "e.pt")
    assert verdicts(report) == {**dict.fromkeys("xyz", "pass"), **dict.fromkeys(["sparse", "meta", "numpy"], "skip")}
    assert any('"loss"' in warning for warning in report.warnings)


@pytest.mark.parametrize("first_is_zip", [True, False])
@pytest.mark.parametrize("second_is_zip", [True, False])
@pytest.mark.parametrize("second_size", [4, 400])
def test_two_saves_into_one_file_are_an_error(tmp_path, first_is_zip, second_is_zip, second_size):
    x = torch.randn(4)
    with open(tmp_path / "x.pt", "wb") as file:
        torch.save({"x": x}, file, _use_new_zipfile_serialization=first_is_zip)
        torch.save({"x": torch.randn(second_size)}, file, _use_new_zipfile_serialization=second_is_zip)
    torch.save({"x": x}, tmp_path / "e.pt")
    (row,) = assay.compare(tmp_path / "x.pt", tmp_path / "e.pt").rows
    assert row.verdict == "error" and "more than what one call saved" in row.message


def test_tensors_that_are_attributes_of_tensors_and_dicts_are_compared(tmp_path):
    x = torch.randn(8)
    for side, extra in ("a", 2 * x), ("e", x):
        holders = {"p": torch.nn.Parameter(x), "t": x.clone(), "d": collections.OrderedDict(k=x)}
        for holder in holders.values():
            holder.main_grad, holder.stride_of_parts = extra, 1
        (tmp_path / side).mkdir()
        torch.save(holders, tmp_path / side / "model.pt")
        torch.save(holders["p"], tmp_path / side / "bare.pt")
    assert verdicts(assay.compare(tmp_path / "a", tmp_path / "e")) == {
        **dict.fromkeys(["p", "t", "d.k", "bare"], "pass"),
        **dict.fromkeys(["p.main_grad", "t.main_grad", "d.main_grad", "bare/main_grad"], "fail")}


def test_a_checkpoints_objects_give_their_tensors_and_its_numbers_are_named(tmp_path):
    x = torch.randn(8)
    for side, extra in ("a", 2 * x), ("e", x):
        with warnings.catch_warnings(action="ignore"):
            torch.distributed.checkpoint.save({"x": x, "step": 3, "lr": 0.1, "ema": argparse.Namespace(x=extra)},
                                              checkpoint_id=tmp_path / side)
    report = assay.compare(tmp_path / "a", tmp_path / "e")
    assert verdicts(report) == {"x": "pass", "ema.x": "fail"}
    assert any(all(words in each for words in ["2 plain Python numbers", '"step"', '"lr"']) for each in report.warnings)


def test_a_pt_file_serves_as_a_control(tmp_path):
    x = torch.randn(64, 64)
    for name in "actual", "control":
        torch.save(x + 0.01 * torch.randn_like(x), tmp_path / f"{name}.pt")
    x.numpy().tofile(tmp_path / "expected.bin")
    sides = tmp_path / "actual.pt", tmp_path / "expected.bin"
    assert not assay.compare(*sides).passed
    assert assay.compare(*sides, controls=[tmp_path / "control.pt"]).passed


def test_a_distributed_checkpoint_is_read_as_whole_tensors(two_ranks, tmp_path):
    shutil.copytree(two_ranks, tmp_path, dirs_exist_ok=True)
    whole = torch.load(tmp_path / "whole.pt")
    assert_loads_as(tmp_path / "checkpoint", whole)
    assert_loads_as(tmp_path / "piece1.pt", {"rows": whole["rows"][3:]})
    (tmp_path / "checkpoint/__1_0.distcp").unlink()
    assert verdicts(assay.compare(tmp_path / "checkpoint", tmp_path / "whole.pt"))["rows"] == "error"


def test_packed_fp4(tmp_path):
    codes = torch.randint(256, (2, 3, 2, 16), dtype=torch.uint8)
    values = torch.stack([E2M1[codes.long() % 16], E2M1[codes.long() // 16]], -1).flatten(-2)
    safetensors.torch.save_file({"x": codes.view(torch.float4_e2m1fn_x2)}, tmp_path / "x.safetensors")
    torch.save({"x": codes.view(torch.float4_e2m1fn_x2)}, tmp_path / "x.pt")
    assert_loads_as(tmp_path / "x.safetensors", {"x": values})
    assert_loads_as(tmp_path / "x.pt", {"x": values})

    scales = torch.randint(120, 130, (2, 3, 2), dtype=torch.uint8)
    safetensors.torch.save_file({"up_blocks": codes, "up_scales": scales}, tmp_path / "oss.safetensors")
    unpacked = {"up": convert_moe_packed_tensors(codes, scales)}
    assert verdicts(assay.compare(tmp_path / "oss.safetensors", unpacked, rule="exact")) == {"up": "pass"}


@pytest.mark.parametrize("codes_name, factor_name, power",
                         [("weight_packed", "weight_global_scale", -1), ("weight", "weight_scale_2", 1)])
def test_nvfp4_is_judged_against_the_weights_that_it_was_made_from(tmp_path, codes_name, factor_name, power):
    weight = torch.randn(64, 8, 16)
    factor = weight.abs().max() / (6 * 448)
    scales = (weight.abs().amax(-1) / 6 / factor).to(torch.float8_e4m3fn)
    codes = ((weight / (scales.float() * factor)[..., None])[..., None] - E2M1).abs().argmin(-1).flatten(1).byte()
    for low, high, healthy in (0, 1, True), (1, 0, False):
        safetensors.torch.save_file({f"up.{codes_name}": codes[:, low::2] + 16 * codes[:, high::2],
                                     "up.weight_scale": scales, f"up.{factor_name}": factor ** power},
                                    tmp_path / "q.safetensors")
        report = assay.compare(tmp_path / "q.safetensors", {"up.weight": weight.flatten(1)})
        assert verdicts(report) == {"up.weight": "pass" if healthy else "fail"}


def write_gguf(path, tensors, has_imatrix=False, family="llama", **options):
    writer = gguf.GGUFWriter(path, family, **options)
    if has_imatrix:
        writer.add_uint32("quantize.imatrix.entries_count", 1)
    writer.add_head_count(4)
    writer.add_head_count_kv(2)
    writer.add_token_list(["a", "b"])
    for name, (data, kind) in tensors.items():
        writer.add_tensor(name, data, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def test_gguf_blocks_decode_as_the_gguf_package_has_them(tmp_path):
    random = np.random.default_rng(18)
    kinds = [Q[name] for name in "F32 F16 BF16 Q8_0 Q4_0 Q4_1 Q5_0 Q5_1 Q4_K Q5_K Q6_K MXFP4".split()]
    stored = {kind.name: (random.integers(256, size=gguf.quant_shape_to_byte_shape((20, 512), kind), dtype="u1"), kind)
              for kind in kinds}
    stored["MXFP4"][0][:, ::17] %= 250  # The package takes the scale 255 for a number, and OCP for NaN.
    write_gguf(tmp_path / "t.gguf", stored, split_max_tensors=5)
    found = assay.load(tmp_path / "t-00001-of-00003.gguf", framework="torch")
    assert sorted(found) == sorted(stored)
    for name, (data, kind) in stored.items():
        with np.errstate(all="ignore"):
            expected = gguf.dequantize(data, kind)
        finite = np.isfinite(expected)
        np.testing.assert_allclose(found[name].float().numpy()[finite], expected[finite], rtol=1e-6, err_msg=name)
        assert not np.isfinite(found[name].float().numpy()[~finite]).any()


@pytest.mark.parametrize("kind", [Q.Q8_0, Q.Q5_0, Q.Q4_0, Q.MXFP4])
def test_a_gguf_file_against_the_safetensors_that_it_was_converted_from(tmp_path, kind):
    layer = "model.layers.0."
    heads = {layer + "self_attn.q_proj.weight": 4, layer + "self_attn.k_proj.weight": 2}
    up, norm = layer + "mlp.up_proj.weight", layer + "input_layernorm.weight"
    model = {name: torch.randn(16 * count, 256).bfloat16() for name, count in {**heads, up: 8}.items()}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, 1)
    model[norm] = torch.randn(256).bfloat16()
    safetensors.torch.save_file(model, tmp_path / "model.safetensors")

    def faults(spoil=lambda name, values: values, pair_rows=True):
        stored = {}
        for name, values in model.items():
            values = spoil(name, values.float().numpy())
            if name in heads and pair_rows:
                values = values.reshape(heads[name], 2, 8, -1).swapaxes(1, 2).reshape(values.shape)
            form = Q.F32 if name == norm else kind
            stored[names.get_name(name, [".weight"])] = gguf.quantize(values, form), form
        report = assay.compare(write_gguf(tmp_path / "q.gguf", stored), tmp_path / "model.safetensors")
        assert len(report.rows) == len(model) and not (report.passed and report.warnings)
        return failures(report)

    def one_element(name, values):
        values[..., 3].flat[0] += 4 * (name == up)
        return values

    assert faults() == {}
    assert set(faults(pair_rows=False)) == set(heads)
    assert f"{kind.name} quantisation" in faults(one_element)[up]
    assert set(faults(lambda name, values: values * 1.1)) == set(model)


@pytest.mark.parametrize("kind, size", [("f4", 2e-4), ("f4", 3), ("f2", 0.02)])
def test_gemmas_norms_may_be_off_by_the_rounding_of_one_plus_the_weight(tmp_path, kind, size):
    weight = (size * torch.randn(256)).numpy().astype(kind)
    safetensors.torch.save_file({"model.norm.weight": torch.from_numpy(weight)}, tmp_path / "model.safetensors")
    for stored, passes in (weight + 1, True), (1.1 * weight + 1, False), (0 * weight + 1, False), (weight, False):
        path = write_gguf(tmp_path / "q.gguf", {"output_norm.weight": (stored.astype("f4"), Q.F32)}, family="gemma")
        assert assay.compare(path, tmp_path / "model.safetensors").passed == passes


def test_an_importance_matrix_excuses_single_elements_and_no_row(tmp_path):
    values = torch.randn(512, 256).numpy()
    for spoiled, has_imatrix, passes in (np.s_[9, 3], False, False), (np.s_[9, 3], True, True), (9, True, False):
        stored = values.copy()
        stored[spoiled] += 2
        path = write_gguf(tmp_path / "q.gguf", {"x": (gguf.quantize(stored, Q.Q4_0), Q.Q4_0)}, has_imatrix)
        assert assay.compare(path, {"x": values}).passed == passes


@pytest.mark.parametrize("raw", [True, False])
def test_onnx_tensors_of_every_type(tmp_path, raw):
    kinds = "f4 f8 f2 i1 i2 i4 i8 u1 u2 u4 u8 ? c8 c16".split()
    kinds += [ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2fnuz, ml_dtypes.float4_e2m1fn]
    arrays = {f"output_{i}": np.arange(-4, 5).reshape(3, 3).astype(kind) for i, kind in enumerate(kinds)}
    for name, values in arrays.items():
        kind = onnx.helper.np_dtype_to_tensor_dtype(values.dtype)
        typed = onnx.helper.make_tensor("x", kind, (3, 3), values.ravel())
        onnx.save_tensor(onnx.numpy_helper.from_array(values) if raw else typed, tmp_path / f"{name}.pb")
    found = assay.load(tmp_path)
    assert {name: found[name].tolist() for name in found} == {name: each.tolist() for name, each in arrays.items()}


@pytest.mark.parametrize("external", [False, True])
def test_a_models_initializers(tmp_path, external):
    weights = {"w": torch.randn(30, 30), "b": torch.randn(30), "inner": torch.randn(2)}
    w, b, inner = (onnx.numpy_helper.from_array(values.numpy(), name) for name, values in weights.items())
    node = onnx.helper.make_node("If", ["c"], ["y"], then_branch=onnx.helper.make_graph([], "then", [], [], [inner]))
    model = onnx.helper.make_model(onnx.helper.make_graph([node], "g", [], [], [w, b]))
    onnx.save(model, tmp_path / "model.onnx", save_as_external_data=external, location="weights.bin", size_threshold=99)
    assert_loads_as(tmp_path, weights)


def test_polygraphys_results(tmp_path):
    outputs = [{"array": torch.randn(n, 7), "tensor": torch.arange(n).byte()} for n in (300, 301, 302)]
    iterations = [IterationResult({"array": each["array"].numpy(), "tensor": each["tensor"]}) for each in outputs]
    RunResults([("trt-runner-12:00", iterations)]).save(str(tmp_path / "trt.json"))
    assert_loads_as(tmp_path / "trt.json",
                    {f"step{i}/{name}": values for i, each in enumerate(outputs) for name, values in each.items()})
    RunResults([("onnxrt-runner-12:01", iterations[:1])]).save(str(tmp_path / "one.json"))
    assert verdicts(assay.compare(tmp_path / "one.json", outputs[0])) == {"array": "pass", "tensor": "pass"}


def test_polygraphys_files_in_a_folder_are_read_or_said_not_to_be(tmp_path):
    x = torch.randn(8).numpy()
    for side, last in ("a", 2 * x), ("e", x):
        (tmp_path / side).mkdir()
        iterations = [IterationResult({"y": x}), IterationResult({"y": last})]
        RunResults([("runner", iterations)]).save(str(tmp_path / side / "out.json"))
        save_json([{"x": x}], str(tmp_path / side / "inputs.json"))
    rows = assay.compare(tmp_path / "a", tmp_path / "e").rows
    assert [row.verdict for row in rows if row.name.startswith("out.json/y")] == ["pass", "fail"]
    assert [row.verdict for row in rows if row.name == "inputs.json"] == ["skip"]


def test_the_layouts_of_sglang_megatron_and_msprobe(tmp_path):
    x, y = torch.randn(4, 8), torch.randn(4, 8)

    def save(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        torch.save(content, tmp_path / name)

    for side, first, spoiled in ("a", 9, -y), ("e", 1, y):
        for index, (name, values) in enumerate({"z": x, "hidden": spoiled}.items(), first):
            save(f"{side}/sglang/step=2___rank=1___dump_index={index}___name={name}___layer_id=3___tp_rank=1.pt",
                 {"value": values, "meta": {"rank": 1, "positions": torch.arange(index)}})
        save(f"{side}/megatron/iter_0000002/mp_rank_01_000.pth", {"model_chunk0": {"z": x, "hidden": spoiled}})
        save(f"{side}/msprobe/step2/rank1/dump_tensor_data/f.pt", spoiled)
        record = {"type": "torch.Tensor", "dtype": "torch.float32", "shape": [4, 8], "Norm": 1, "data_name": "f.pt"}
        calls = json.dumps({"data": {"f": {"output": [record]}}})
        (tmp_path / side / "msprobe/step2/rank1/dump.json").write_text(calls)
    for layout, rows in {"sglang": ["z.layer_id=3", "hidden.layer_id=3"], "msprobe": ["f.output.0"],
                         "megatron": ["stage_000/model_chunk0.z", "stage_000/model_chunk0.hidden"]}.items():
        report = assay.compare(tmp_path / "a" / layout, tmp_path / "e" / layout, ranks=[1], steps=[2])
        assert [row.name for row in report.rows] == rows and list(failures(report)) == rows[-1:]
