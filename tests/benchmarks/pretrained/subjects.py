"""The models, their inputs, and the modules in the middle of each that faults are planted in."""
import importlib.util
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image

TOKENS = 64
TEXTS = [
    "The harbour was quiet when the first boats came in, a little after five. Most of the catch was mackerel, which "
    "had been scarce since March, and the buyers from the city were already waiting with their vans. By seven the "
    "price had fallen to 3.40 a kilo, and two of the skippers decided to smoke what was left rather than sell it.",
    "def mean(values):\n    return sum(values) / len(values)\n\nThis function fails on an empty list. Should it raise "
    "ValueError, or return NaN as NumPy does? In 2019 we chose the exception, because a silent NaN had once reached a "
    "customer's invoice. Please write back before Friday if you disagree, and say which callers would break."]
PHOTOS = ["chelsea.png", "coffee.png"]  # Of scikit-image's data, both CC0.


@dataclass(frozen=True)
class Subject:
    name: str
    hub_name: str
    kind: str
    paths: dict[str, str] = field(hash=False)
    is_held_out: bool = False

    @property
    def takes_images(self) -> bool:
        return "Image" in self.kind

    def load(self, dtype: torch.dtype) -> Any:
        return getattr(transformers, self.kind).from_pretrained(self.hub_name, dtype=dtype).eval()

    def run(self, model: Any, sample: int, backward: bool) -> None:
        given = _input(self, sample)
        with torch.set_grad_enabled(backward):
            logits = model(given.to(model.dtype) if self.takes_images else given, **(
                {"use_cache": False} if "Causal" in self.kind else {})).logits
            if backward:
                labels = torch.tensor([281]) if self.takes_images else given[0].roll(-int("Causal" in self.kind))
                torch.nn.functional.cross_entropy(logits.float().flatten(0, -2), labels).backward()


@cache
def _input(subject: Subject, sample: int) -> Any:
    if subject.takes_images:
        package = importlib.util.find_spec("skimage")
        assert package is not None and package.origin is not None, "the photos come from scikit-image"
        photo = Image.open(Path(package.origin).parent / "data" / PHOTOS[sample]).convert("RGB")
        processor = transformers.AutoImageProcessor.from_pretrained(subject.hub_name)
        return processor(photo, return_tensors="pt").pixel_values
    tokenizer = transformers.AutoTokenizer.from_pretrained(subject.hub_name)
    return tokenizer(TEXTS[sample], return_tensors="pt", truncation=True, max_length=TOKENS).input_ids


def _within(block: str, **parts: str) -> dict[str, str]:
    return {"model": "", "block": block, **{role: f"{block}.{path}" for role, path in parts.items()}}


SUBJECTS = [
    Subject("llama", "HuggingFaceTB/SmolLM2-135M-Instruct", "AutoModelForCausalLM", {
        **_within("model.layers.14", attention="self_attn", causal="self_attn", grouped="self_attn",
                  norm="post_attention_layernorm", square="self_attn.o_proj", linear="mlp.down_proj",
                  silu="mlp.act_fn"), "rope": "model.rotary_emb"}),
    Subject("gpt2", "openai-community/gpt2", "AutoModelForCausalLM", {
        **_within("transformer.h.6", attention="attn", causal="attn", norm="ln_2", layer_norm="ln_2",
                  square="attn.c_proj", linear="mlp.c_proj", biased="mlp.c_proj", gelu="mlp.act"),
        "positions": "transformer.wpe"}),
    Subject("resnet", "microsoft/resnet-50", "AutoModelForImageClassification", _within(
        "resnet.encoder.stages.2.layers.2", norm="layer.1.normalization", batch_norm="layer.1.normalization",
        biased="layer.1.normalization", square="layer.1.convolution", linear="layer.2.convolution",
        convolution="layer.1.convolution")),
    Subject("bert", "google-bert/bert-base-uncased", "AutoModelForMaskedLM", {
        **_within("bert.encoder.layer.6", attention="attention.self", norm="attention.output.LayerNorm",
                  layer_norm="attention.output.LayerNorm", square="attention.output.dense", linear="output.dense",
                  biased="output.dense", gelu="intermediate.intermediate_act_fn"),
        "positions": "bert.embeddings.position_embeddings"}, is_held_out=True),
    Subject("vit", "google/vit-base-patch16-224", "AutoModelForImageClassification", _within(
        "vit.layers.6", attention="attention", norm="layernorm_after", layer_norm="layernorm_after",
        square="attention.o_proj", linear="mlp.fc2", biased="mlp.fc2", gelu="mlp.activation_fn"), is_held_out=True),
]
