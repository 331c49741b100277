"""The arrays of PyTorch, JAX and ml_dtypes."""
import functools

import jax
import jax.numpy as jnp
import ml_dtypes
import numpy as np
import pytest
import safetensors.torch
import torch

import assay

EXACT = [[0.5, -1.5, 2.0], [3.0, 0.0, -0.25]]  # Every type below holds these.
NARROW = ["bfloat16", "float16", "float8_e4m3fn", "float8_e5m2", "float8_e4m3fnuz", "float8_e5m2fnuz"]


def arrays_of(kind):
    return {"torch": torch.tensor(EXACT).to(getattr(torch, kind)), "jax": jnp.array(EXACT, getattr(jnp, kind)),
            "numpy": np.array(EXACT, getattr(ml_dtypes, kind, kind))}


@pytest.mark.parametrize("kind", NARROW)
def test_narrow_types_keep_their_values_and_type(kind, tmp_path):
    with assay.capture(tmp_path) as run:
        for name, array in arrays_of(kind).items():
            row, = assay.compare(array.T, np.array(EXACT).T, rule="exact").rows
            assert (row.verdict, row.actual_dtype) == ("pass", kind.replace("e4m3fn", "e4m3").replace("3uz", "3fnuz"))
            assert not assay.compare(array, -np.array(EXACT)).passed
            run.add(name, array)
    for name, array in arrays_of(kind).items():
        loaded = assay.load(tmp_path, framework=name)["torch"]
        assert (type(loaded), loaded.dtype, loaded.tolist()) == (type(array), array.dtype, EXACT)


def test_lazy_and_tracked_tensors_give_their_values():
    numbers = torch.tensor([1 + 2j, 3 - 4j])
    assay.assert_close(numbers.conj(), [1 - 2j, 3 + 4j], rule="exact")
    assay.assert_close(numbers.conj().imag, [-2, 4], rule="exact")
    assay.assert_close(torch.nn.Parameter(torch.ones(2)) * 2, [2, 2], rule="exact")
    assay.assert_close(torch.tensor([True, False]), np.array([True, False]))
    assay.assert_close(torch.zeros(0, 3), np.zeros((0, 3)))
    assert assay.compare(torch.ones(9) * 1.002, torch.ones(9), precision=torch.bfloat16).passed


@pytest.mark.parametrize("tensor", [torch.ones(2, device="meta"), torch.ones(2).to_sparse(),
                                    torch.empty(2, dtype=torch.float4_e2m1fn_x2), np.ones(2, ml_dtypes.int4),
                                    np.ones(2, ml_dtypes.float8_e4m3)], ids=lambda tensor: str(tensor.dtype))
def test_what_cannot_be_read_is_refused(tensor):
    with pytest.raises(TypeError):
        assay.compare(tensor, [1, 1])


def test_a_jitted_function_adds_through_a_callback(tmp_path):
    with assay.capture(tmp_path) as run:
        @jax.jit
        def square(x):
            jax.debug.callback(functools.partial(run.add, "doubled"), x * 2, ordered=True)
            return x * x

        square(jnp.array(EXACT))
        jax.effects_barrier()
    assert np.array_equal(assay.load(tmp_path)["doubled"], np.array(EXACT) * 2)


def test_weights_compare_with_their_safetensors_file(tmp_path):
    model = torch.nn.Linear(30, 20).bfloat16()
    safetensors.torch.save_file(model.state_dict(), tmp_path / "weights.safetensors")
    assert torch.equal(assay.load(tmp_path / "weights.safetensors", framework="torch")["weight"], model.weight)
    model.bias.data *= 2
    assert assay.compare(model.state_dict(), tmp_path / "weights.safetensors").first_divergence.name == "bias"
