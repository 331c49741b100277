"""Real architectures, with small sizes and random weights."""
import inspect
import linecache

import pytest
import torch
import torchvision
import transformers

import assay

SIZES = {"vocab_size": 100, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
DECODER = {**SIZES, "intermediate_size": 64, "num_key_value_heads": 2}
# Each with a module to spoil.
TRANSFORMERS = {
    "llama": (transformers.LlamaForCausalLM, DECODER, "model.layers.1.mlp.up_proj"),
    "gpt2": (transformers.GPT2LMHeadModel, {**SIZES, "bos_token_id": 0, "eos_token_id": 0}, "transformer.h.1.mlp.c_fc"),
    "bert": (transformers.BertForMaskedLM, {**SIZES, "intermediate_size": 64}, "bert.encoder.layer.1.output.dense"),
    "mixtral": (transformers.MixtralForCausalLM, {**DECODER, "num_local_experts": 4},
                "model.layers.1.self_attn.v_proj"),
}
IDS = torch.randint(100, (2, 12), generator=torch.Generator().manual_seed(16))
MASK = (torch.arange(12) < torch.tensor([[12], [9]])).long()


def built(family, attention="eager"):
    kind, sizes, _ = TRANSFORMERS[family]
    torch.manual_seed(16)
    return kind(kind.config_class(**sizes, attn_implementation=attention)).eval()


def run(model, folder, mask=None, **options):
    with assay.torch.capture(model, folder, **options):
        result = model(IDS, attention_mask=mask, labels=IDS)
        if options.get("gradients"):
            result.loss.backward()
    return result.logits


def line_at(source):
    file, line = source.rsplit(":", 1)
    return linecache.getline(file, int(line))


@pytest.mark.parametrize("family", TRANSFORMERS)
def test_a_spoiled_weight_is_found_with_its_cause_and_line(family, tmp_path):
    model, path = built(family), TRANSFORMERS[family][2]
    assert torch.equal(run(model, tmp_path / "expected", gradients=True, ops=True), model(IDS).logits)
    model.get_submodule(path).weight.data[3, 3] += 0.5
    run(model, tmp_path / "actual", gradients=True, ops=True)
    first = assay.compare(tmp_path / "actual", tmp_path / "expected").first_divergence
    assert first.name.startswith(path + ".") and first.cause == "region"

    run(model, tmp_path / "actual")
    first = assay.compare(tmp_path / "actual", tmp_path / "expected", allow_missing=True).first_divergence
    assert first.name == f"{path}.output.0"
    assert first.source.startswith(inspect.getfile(type(model)))
    assert f"self.{path.split('.')[-1]}(" in line_at(first.source)


@pytest.mark.parametrize("mask", [None, MASK], ids=["whole", "padded"])
@pytest.mark.parametrize("ops", [False, True])
@pytest.mark.parametrize("family", TRANSFORMERS)
def test_another_attention_kernel_passes_and_its_weights_are_listed(family, ops, mask, tmp_path):
    for attention in ("eager", "sdpa"):
        run(built(family, attention), tmp_path / attention, mask, ops=ops)
    report = assay.compare(tmp_path / "sdpa", tmp_path / "eager")
    assert report.passed, report.text()
    assert sum(row.verdict == "skip" and row.name.endswith(("attn.output.1", "self.output.1"))
               for row in report.rows) == 2


def test_an_attention_fault_is_not_blamed_on_o_proj(tmp_path):
    for ops in (False, True):
        model = built("llama")
        run(model, tmp_path / "expected", ops=ops)
        model.model.layers[1].self_attn.scaling *= 2
        run(model, tmp_path / "actual", ops=ops)
        first = assay.compare(tmp_path / "actual", tmp_path / "expected").first_divergence
        if ops:
            assert first.name == "model.layers.1.self_attn.eager_attention_forward.mul_0.output.0"
            assert first.cause == "scale" and "* scaling" in line_at(first.source)
        else:
            assert first.name == "model.layers.1.self_attn.o_proj.input.0"
            assert first.message.endswith("in the code of model.layers.1.self_attn")


def test_gradient_checkpointing_changes_nothing(tmp_path):
    model = built("llama").train()
    run(model, tmp_path / "plain", gradients=True)
    model.gradient_checkpointing_enable()
    run(model, tmp_path / "recomputed", gradients=True)
    report = assay.compare(tmp_path / "recomputed", tmp_path / "plain", rule="exact")
    assert {row.verdict for row in report.rows} == {"pass"}


def test_generation_is_captured_call_by_call(tmp_path):
    model = built("gpt2")
    with assay.torch.capture(model, tmp_path, include="wte.input"):
        tokens = model.generate(IDS[:1], max_new_tokens=3, min_new_tokens=3, do_sample=False)
    assert torch.equal(torch.cat(list(assay.load(tmp_path, framework="torch").values()), 1), tokens[:, :-1])


def test_resnet_with_its_ops_in_place(tmp_path):
    torch.manual_seed(16)
    model, x = torchvision.models.resnet18(num_classes=10).eval(), torch.randn(2, 3, 32, 32)

    def run_resnet(name, images):
        with assay.torch.capture(model, tmp_path / name, gradients=True, exclude="weight.grad") as capture:
            model(images).square().sum().backward()
        assert capture.not_captured == []

    run_resnet("expected", x)
    run_resnet("channels_last", x.contiguous(memory_format=torch.channels_last))
    assay.assert_close(tmp_path / "channels_last", tmp_path / "expected")
    model.layer3[1].bn1.running_var *= 4
    run_resnet("actual", x)
    first = assay.compare(tmp_path / "actual", tmp_path / "expected").first_divergence
    assert (first.name, first.cause) == ("layer3.1.bn1.output.0", "scale") and "self.bn1(" in line_at(first.source)
