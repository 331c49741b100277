"""assay.torch.compare_models, on small models with planted faults."""
import copy

import numpy as np
import pytest
import torch
import transformers
from torch import nn
from torch.nn import functional

import assay

X = torch.randn(4, 16, 64, generator=torch.Generator().manual_seed(17))


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm, self.up, self.act, self.down = nn.LayerNorm(64), nn.Linear(64, 128), nn.GELU(), nn.Linear(128, 64)
        self.residual_times = 1

    def forward(self, x):
        return self.residual_times * x + self.down(self.act(self.up(self.norm(x))))


def pair(dtype=torch.float32):
    torch.manual_seed(17)
    reference = nn.Sequential(*(Block() for _ in range(4)))
    return copy.deepcopy(reference).to(dtype), reference


def forward(model):
    return model(X.to(next(model.parameters()).dtype))


def backward(model):
    forward(model).float().square().mean().backward()


def compared(candidate, reference, run=forward, **options):
    return assay.torch.compare_models(candidate, reference, run, progress=False, **options)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("run", [forward, backward])
def test_a_healthy_model_is_quiet(dtype, run):
    report = compared(*pair(dtype), run)
    assert report.passed and not report.warnings, report
    assert any(row.name.endswith(".grad") for row in report.rows) == (run is backward)


def test_error_does_not_pile_up_so_two_faults_are_two_rows():
    candidate, reference = pair()
    candidate[1].up.bias.data.zero_()
    candidate[2].residual_times = 2
    report = compared(candidate, reference)
    assert [row.name for row in report.rows if row.verdict == "fail"] == ["1.up.output.0", "2.output.0"]
    assert report.first_divergence.cause == "channel"


def test_a_fault_under_the_noise_of_bfloat16_is_found_in_float32():
    candidate, reference = pair(torch.bfloat16)
    candidate[2].act.approximate = "tanh"
    assert compared(candidate, reference, float32_check=False)
    report = compared(candidate, reference)
    assert (report.first_divergence.name, report.first_divergence.cause) == ("2.act.output.0", "pointwise")
    assert "This is the candidate run in float32. In its own type, noise hides the fault" in report.notes


def test_a_kernel_that_always_computes_in_bfloat16_is_a_note_and_hides_no_other_fault():
    candidate, reference = pair(torch.bfloat16)
    candidate[1].act.forward = lambda x: functional.gelu(x.bfloat16()).to(x.dtype)
    report = compared(candidate, reference, backward)
    assert report.passed and "a narrow type goes into 1.act.output.0" in report.notes[-1]
    candidate[3].act.approximate = "tanh"
    assert compared(candidate, reference).first_divergence.name == "3.act.output.0"


def test_a_candidate_that_refuses_float32_says_what_would_not_show():
    def only_narrow(_, args):
        assert args[0].dtype == torch.bfloat16, "bfloat16 only"

    candidate, reference = pair(torch.bfloat16)
    candidate[1].register_forward_pre_hook(only_narrow)
    report = compared(candidate, reference)
    assert report.passed and "does not run (bfloat16 only" in report.notes[-1]


def test_a_wrong_backward_pass_is_found():
    candidate, reference = pair(torch.bfloat16)
    candidate[1].act.forward = lambda x: functional.gelu(2 * x - x.detach())
    first = compared(candidate, reference, backward).first_divergence
    assert (first.name, first.cause) == ("1.act.input.0.grad", "scale")


def test_models_inputs_and_random_numbers_are_left_as_they_were():
    torch.manual_seed(17)
    reference = nn.Sequential(nn.Linear(64, 64), nn.BatchNorm1d(16), nn.ReLU(inplace=True), nn.Dropout())
    candidate = copy.deepcopy(reference).bfloat16()
    reference[0].weight.grad = gradient = torch.ones(64, 64)
    before = [copy.deepcopy(model.state_dict()) for model in (candidate, reference)]
    x, random_state = X.clone(), torch.get_rng_state()

    def train(model):
        backward(model)
        torch.optim.SGD(model.parameters(), lr=1).step()

    assert compared(candidate, reference, train)
    for model, earlier in zip((candidate, reference), before):
        torch.testing.assert_close(model.state_dict(), earlier, rtol=0, atol=0)
        assert not any(module._forward_hooks or module._forward_pre_hooks for module in model.modules())
    assert reference[0].weight.grad is gradient and gradient.eq(1).all() and candidate[0].weight.grad is None
    assert torch.equal(X, x) and torch.equal(torch.get_rng_state(), random_state)


def test_a_fault_that_only_a_later_module_amplifies_is_found_end_to_end():
    sizes = torch.tensor([1e-6] * 4 + [1.0] * 60)
    reference = nn.Sequential(nn.Identity(), nn.BatchNorm1d(64, eps=1e-20))
    candidate = copy.deepcopy(reference)
    candidate[0].forward = lambda x: x[:, [1, 0, *range(2, 64)]]
    report = compared(candidate, reference, lambda model: model(X.flatten(0, 1) * sizes))
    assert report.first_divergence.name == "1.output.0" and "Each module passes alone" in report.notes[-1]


def test_what_the_run_returns_is_compared():
    candidate, reference = pair()
    candidate.reduce, reference.reduce = torch.sum, torch.mean
    assert compared(candidate, reference, lambda model: model.reduce(model(X))).first_divergence.name == "result"


@pytest.mark.parametrize("finish", [torch.Tensor.item, lambda loss: loss.detach().numpy(), lambda loss: [f"{loss}"]])
def test_a_result_that_is_no_tensor_is_not_passed_in_silence(finish):
    candidate, reference = pair()
    candidate.reduce, reference.reduce = torch.sum, torch.mean
    [warning] = compared(candidate, reference, lambda model: finish(model.reduce(model(X)))).warnings
    assert "the run's result" in warning
    assert not compared(candidate, reference, lambda model: [model(X).sum().backward()]).warnings


def test_the_buffers_that_training_moves_are_compared():
    first = compared(nn.BatchNorm1d(16, momentum=0.9), nn.BatchNorm1d(16)).first_divergence
    assert (first.name, first.cause) == ("running_mean", "scale")


def test_state_is_reset_for_each_run_or_else_refused():
    class Cached(nn.Module):
        def __init__(self, factor):
            super().__init__()
            self.factor, self.cache, self.total = factor, [], torch.zeros(64)

        def forward(self, x):
            self.cache.append(x.relu_() * np.random.rand())
            self.total += x[0, 0]
            return self.factor * (sum(self.cache) + self.total)

    candidate, x = Cached(1), X.clone()
    assert compared(candidate, Cached(1), lambda model: model(x))
    assert not candidate.cache and not candidate.total.any() and torch.equal(x, X)
    assert compared(Cached(3), Cached(1), lambda model: model(x)).first_divergence.cause == "scale"
    generator = torch.Generator()
    with pytest.raises(assay.Error, match="a second run of the reference"):
        compared(*pair(), lambda model: model(torch.randn(16, 64, generator=generator)))


def test_the_earlier_divergence_is_reported_even_if_float32_cannot_judge_it():
    candidate, reference = pair(torch.bfloat16)
    candidate[1].act.forward = lambda x: 2 * functional.gelu(x.bfloat16()).to(x.dtype)
    candidate[1].down.bias.data += 0.01
    assert compared(candidate, reference).first_divergence.name == "1.act.output.0"


def test_a_kernel_that_casts_out_of_sight_and_a_fused_encoder_are_quiet():
    @torch.library.custom_op("assay_test::gelu", mutates_args=())
    def narrow_gelu(x: torch.Tensor) -> torch.Tensor:
        return functional.gelu(x.bfloat16()).to(x.dtype)

    candidate, reference = pair(torch.bfloat16)
    candidate[1].act.forward = narrow_gelu
    assert compared(candidate, reference)

    reference = nn.TransformerEncoder(nn.TransformerEncoderLayer(64, 4, 64, batch_first=True), 2).eval()
    padding = torch.arange(16) >= torch.tensor([[16], [9], [12], [16]])
    assert compared(copy.deepcopy(reference).bfloat16(), reference, torch.no_grad()(
        lambda model: model(X.to(model.layers[0].norm1.weight.dtype), src_key_padding_mask=padding)))


def test_autocast_is_noise_and_int8_needs_a_control():
    candidate, reference = pair()
    candidate.forward = torch.autocast("cpu", torch.bfloat16)(candidate.forward)
    assert compared(candidate, reference, backward)

    def int8():
        return torch.ao.quantization.quantize_dynamic(reference, {nn.Linear})

    assert not compared(int8(), reference)
    assert compared(int8(), reference, controls=[int8()])


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_near_ties_of_a_router_are_noise_and_swapped_experts_are_not(dtype):
    torch.manual_seed(17)
    reference = transformers.MixtralForCausalLM(transformers.MixtralConfig(
        vocab_size=100, hidden_size=32, intermediate_size=64, num_hidden_layers=2, num_attention_heads=4,
        num_key_value_heads=2, attn_implementation="eager", experts_implementation="eager")).eval()
    candidate, ids = copy.deepcopy(reference).to(dtype), torch.randint(100, (8, 48))
    candidate.model.rotary_emb = reference.model.rotary_emb
    report = compared(candidate, reference, lambda model: model(ids))
    assert report.passed, report
    assert dtype == torch.float16 or any("near tie" in row.message for row in report.rows)
    weights = candidate.model.layers[1].mlp.experts.down_proj.data
    weights[[0, 1]] = weights[[1, 0]]
    first = compared(candidate, reference, lambda model: model(ids)).first_divergence
    assert first.name == "model.layers.1.mlp.experts.output.0"


def test_progress_is_shown_and_an_error_of_the_run_is_the_callers(capsys):
    assay.torch.compare_models(*pair(), forward)
    assert "running the candidate" in capsys.readouterr().err
    candidate, reference = pair(torch.bfloat16)
    with pytest.raises(RuntimeError, match="dtype"):
        compared(candidate, reference, lambda model: model(X))
    assert candidate[0].up.weight.dtype == torch.bfloat16 and not candidate._forward_hooks
