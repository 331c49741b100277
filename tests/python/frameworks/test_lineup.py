"""Real runs that differ in form: an ONNX Runtime export, two ranks, and decode steps."""
import copy
import subprocess
import sys
from pathlib import Path

import torch
import transformers
from torch import nn

import assay
import assay.onnx
import assay.torch


class Logits(nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(18)
        config = transformers.GPT2Config(n_layer=2, n_embd=32, n_head=4, vocab_size=99, initializer_range=0.2,
                                         bos_token_id=0, eos_token_id=0, attn_implementation="eager")
        self.gpt = transformers.GPT2LMHeadModel(config)
        self.eval()

    def forward(self, ids, cache=None):
        # With a mask, the model leaves out an op that the exporter lacks.
        mask = torch.ones_like(ids) if cache is None else None
        return self.gpt(ids, attention_mask=mask, past_key_values=cache, use_cache=cache is not None).logits


IDS = torch.arange(3, 99, 8)[None]


def test_an_export_pairs_by_value_with_its_model(tmp_path):
    model = Logits()
    with torch.no_grad(), assay.torch.capture(model, tmp_path / "torch"):
        model(IDS)
    spoiled = copy.deepcopy(model)
    spoiled.gpt.transformer.h[1].mlp.c_fc.weight.data[5, 7] += 0.1
    for name, each in (("healthy", model), ("spoiled", spoiled)):
        torch.onnx.export(each, (IDS,), tmp_path / "model.onnx", input_names=["ids"], dynamo=False)
        assay.onnx.capture(tmp_path / "model.onnx", tmp_path / name, {"ids": IDS.numpy()})

    assert "--pair value" in str(assay.compare(tmp_path / "healthy", tmp_path / "torch"))
    healthy = assay.compare(tmp_path / "healthy", tmp_path / "torch", pair="value", save_pairs=tmp_path / "pairs.csv")
    assert healthy.passed, healthy
    partners = {row.name: row.actual_name for row in healthy.rows if row.verdict == "pass"}
    assert all(f"h.{i}/mlp/c_proj/" in partners[f"gpt.transformer.h.{i}.mlp.c_proj.output.0"] for i in (0, 1))
    for table in (None, tmp_path / "pairs.csv"):
        report = assay.compare(tmp_path / "spoiled", tmp_path / "torch", pair="value", rename_file=table)
        first = report.first_divergence
        assert (first.name, first.cause) == ("gpt.transformer.h.1.mlp.c_fc.output.0", "region")
        assert "the last pair that agrees is gpt.transformer.h.1.ln_2.output.0" in first.message


class TwoHeads(nn.Module):
    def __init__(self, finish):
        super().__init__()
        torch.manual_seed(18)
        self.classes, self.boxes, self.finish = nn.Linear(16, 4), nn.Linear(16, 4), finish

    def forward(self, x):
        return self.finish(self.classes(x), self.boxes(x))


def test_each_output_of_an_export_is_that_of_its_model(tmp_path):
    x = torch.randn(20, 16)
    model = TwoHeads(lambda a, b: {"classes": a, "boxes": b.sigmoid()})
    with torch.no_grad(), assay.torch.capture(model, tmp_path / "torch"):
        model(x)
    for finish, passes in ((lambda a, b: (a, b.sigmoid()), True), (lambda a, b: (a, b), False),
                           (lambda a, b: (b.sigmoid(), a), False)):
        torch.onnx.export(TwoHeads(finish), (x,), tmp_path / "model.onnx", input_names=["x"], dynamo=False)
        assay.onnx.capture(tmp_path / "model.onnx", tmp_path / "onnx", {"x": x.numpy()})
        assert assay.compare(tmp_path / "onnx", tmp_path / "torch", pair="value").passed == passes


def test_two_ranks_join_against_one(tmp_path):
    script = Path(__file__).with_name("tensor_parallel.py")
    jobs = [subprocess.Popen([sys.executable, script, tmp_path, str(rank)]) for rank in (0, 1)]
    assert [job.wait(300) for job in jobs] == [0, 0]

    def joined(name):
        return assay.compare(tmp_path / name, tmp_path / "whole", join=True)

    assert "--join" in str(assay.compare(tmp_path / "healthy", tmp_path / "whole"))
    healthy = joined("healthy")
    assert healthy.passed, healthy
    ways = {row.name: row.lined_up.removeprefix("ranks 0-1: ") for row in healthy.rows}
    assert [ways[f"0.{module}.output.0"] for module in ("qkv", "out.product", "out", "up")] == [
        "split along axis 2 in parts of [1, 1, 1]", "partial sums", "replicas", "split along axis 2"]
    first = joined("spoiled").first_divergence
    assert (first.name, first.faulty_ranks) == ("1.qkv.output.0", [1])
    for fault, name in (("missing", "1.out.product.output.0"), ("doubled", "1.out.output.0")):
        first = joined(fault).first_divergence
        assert (first.name, first.cause) == (name, "all_reduce") and fault in first.evidence


def test_decode_steps_align_with_one_prefill(tmp_path):
    model = Logits()

    def decode(name, forgets):
        cache = transformers.DynamicCache()
        with torch.no_grad(), assay.torch.capture(model, tmp_path / name) as run:
            for ids in IDS.split([9, 1, 1, 1], 1):
                model(ids, cache)
                cache.layers[1].values[:, :, 0] *= 0 if forgets else 1
                run.next_step()
        return assay.compare(tmp_path / name, tmp_path / "prefill", align=True)

    with torch.no_grad(), assay.torch.capture(model, tmp_path / "prefill"):
        model(IDS)
    healthy = decode("healthy", False)
    assert healthy.passed, healthy
    assert decode("spoiled", True).first_divergence.name == "gpt.transformer.h.1.attn.c_proj.input.0"
