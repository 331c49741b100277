"""Holds pretrained GPT-2 to a stored fingerprint. It downloads the model from Hugging Face."""
import pytest
import torch
import transformers

import assay.torch

GPT2 = "openai-community/gpt2"
TEXT = "The ferry left at seven, and by noon the island was only a grey line that the gulls kept flying back to."


def test_pretrained_gpt2_is_held_to_a_file_of_under_a_megabyte(tmp_path, monkeypatch):
    model = transformers.AutoModelForCausalLM.from_pretrained(GPT2, attn_implementation="sdpa")
    ids = transformers.AutoTokenizer.from_pretrained(GPT2)(TEXT, return_tensors="pt").input_ids
    file = tmp_path / "gpt2.fingerprint"

    def tonight():
        with torch.no_grad(), assay.torch.capture(model, tmp_path / "run", fingerprints=True):
            model(ids)
        return assay.compare(tmp_path / "run", assay.stored_baseline(file))

    with monkeypatch.context() as updating:
        updating.setenv("ASSAY_UPDATE_BASELINES", "1")
        assert tonight()
    assert file.stat().st_size < 1e6

    threads = torch.get_num_threads()
    torch.set_num_threads(threads + 2)
    report = tonight()
    torch.set_num_threads(threads)
    assert report, str(report)

    model.set_attn_implementation("eager")
    report = tonight()
    assert report and max(row.rel_l2 or 0 for row in report.rows) > 0, str(report)

    with torch.no_grad():
        model.transformer.h[5].mlp.c_fc.weight[100, 7] += 0.5
    first = tonight().first_divergence
    assert (first.name, first.basis) == ("transformer.h.5.mlp.c_fc.output.0", "fingerprint")
    assert first.source.startswith(transformers.__path__[0])
    with pytest.raises(AssertionError, match=r"h\.5\.mlp\.c_fc"):
        assay.assert_close(tmp_path / "run", assay.stored_baseline(file))
