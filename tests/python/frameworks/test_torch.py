"""assay.torch.capture on small models, one for each way in which hooks mislead."""
import copy
import dataclasses
import inspect
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

import assay


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(16)


def captured(model, folder, *args, backward=False, **options):
    with assay.torch.capture(model, folder, gradients=backward, **options) as run:
        result = model(*args)
        if backward:
            result.square().sum().backward()
    return assay.load(folder, framework="torch"), run.not_captured


def mlp(inplace=False):
    return nn.Sequential(nn.Linear(8, 16), nn.ReLU(inplace), nn.Linear(16, 4))


def hook_count(model):
    return (sum(len(each._forward_hooks) + len(each._forward_pre_hooks) for each in model.modules())
            + sum(len(each._backward_hooks or ()) for each in model.parameters())
            + len(nn.modules.module._global_forward_hooks) + torch._C._len_torch_function_stack())


class Block(nn.Module):
    def __init__(self, factor=1.0, reentrant=None):
        super().__init__()
        self.first, self.second, self.factor, self.reentrant = mlp(), nn.Linear(4, 4), factor, reentrant

    def forward(self, x):
        y = self.first(x) if self.reentrant is None else checkpoint(self.first, x, use_reentrant=self.reentrant)
        return self.second(torch.softmax(y * self.factor, -1))


def test_values_are_taken_before_an_op_changes_them_in_place(tmp_path):
    model, x = mlp(inplace=True), torch.randn(5, 8)
    tensors, not_captured = captured(model, tmp_path, x)
    assert list(tensors) == ["input.0", "0.input.0", "0.output.0", "1.input.0", "1.output.0", "2.input.0", "2.output.0",
                             "output.0"]
    assert torch.equal(tensors["1.input.0"], model[0](x)) and tensors["1.input.0"].min() < 0
    assert torch.equal(tensors["1.output.0"], model[0](x).relu())
    assert (tmp_path / "capture.data").stat().st_size < 4 * 5 * (8 + 16 + 16 + 4) + 3 * 64  # Each is stored once.
    assert not_captured == []


def test_containers_keywords_and_repeated_calls_are_named(tmp_path):
    @dataclasses.dataclass
    class Result:
        hidden: torch.Tensor
        more: dict

    class Inner(nn.Module):
        def forward(self, x, *, scale):
            return x * scale, None, Result(x + 1, {"pair": [3, x + 2]})

    class Outer(nn.Module):
        def __init__(self):
            super().__init__()
            self.inner = self.alias = Inner()

        def forward(self, x):
            return self.alias(self.inner(x, scale=x * 3)[0], scale=2)[0]

    tensors, _ = captured(Outer(), tmp_path, torch.tensor(1.0))
    assert {name: value.item() for name, value in tensors.items()} == {
        "input.0": 1, "inner.input.0": 1, "inner.input.scale": 3, "inner.output.0": 3, "inner.output.2.hidden": 2,
        "inner.output.2.more.pair.1": 3, "inner.input.0#1": 3, "inner.output.0#1": 6, "inner.output.2.hidden#1": 4,
        "inner.output.2.more.pair.1#1": 5, "output.0": 6}


@pytest.mark.parametrize("shape", [(5, 8), (2, 5, 8)])
@pytest.mark.parametrize("inplace", [False, True])
def test_gradients_are_those_of_autograd(tmp_path, shape, inplace):
    model, x = mlp(inplace), torch.randn(shape, requires_grad=True)
    tensors, not_captured = captured(model, tmp_path, x, backward=True)
    hidden = model[0](x)
    expected, = torch.autograd.grad(model[2](hidden.relu()).square().sum(), hidden)
    assert torch.equal(tensors["0.output.0.grad"], expected) and torch.equal(tensors["1.input.0.grad"], expected)
    assert torch.equal(tensors["input.0.grad"], x.grad) and torch.equal(tensors["2.weight.grad"], model[2].weight.grad)
    assert not_captured == []


def test_a_faulty_backward_is_blamed_on_its_module(tmp_path):
    class DoubledBackward(nn.Module):
        def forward(self, x):
            return 2 * x.relu() - x.relu().detach()

    model, x = mlp(), torch.randn(5, 8)
    captured(model, tmp_path / "expected", x, backward=True)
    model[1] = DoubledBackward()
    captured(model, tmp_path / "actual", x, backward=True)
    first = assay.compare(tmp_path / "actual", tmp_path / "expected").first_divergence
    assert (first.name, first.cause) == ("1.input.0.grad", "scale")


@pytest.mark.parametrize("reentrant", [False, True])
def test_recomputation_gives_the_capture_of_a_plain_run(tmp_path, reentrant):
    model, x = Block(), torch.randn(5, 8, requires_grad=True)
    captured(model, tmp_path / "plain", x, backward=True, ops=True)
    model.reentrant = reentrant
    _, not_captured = captured(model, tmp_path / "recomputed", x, backward=True, ops=True)
    report = assay.compare(tmp_path / "recomputed", tmp_path / "plain", rule="exact")
    assert ({row.verdict for row in report.rows}, not_captured) == ({"pass"}, [])


def test_a_fault_between_modules_lies_in_the_parent_and_ops_find_it(tmp_path):
    model, x = nn.Sequential(Block()), torch.randn(5, 8)
    line = inspect.getsourcelines(Block.forward)[1] + 2
    for ops, name in ((False, "0.second.input.0"), (True, "0.mul_0.output.0")):
        for side, model[0].factor in (("expected", 1.0), ("actual", 1.5)):
            captured(model, tmp_path / side, x, ops=ops)
        first = assay.compare(tmp_path / "actual", tmp_path / "expected").first_divergence
        assert (first.name, first.source) == (name, f"{__file__}:{line}")
        assert first.message.endswith("the fault lies before 0.second, whose input already differs: in the code of 0"
                                      ) != ops


def test_ops_have_the_same_names_in_every_mode(tmp_path):
    model, x = Block(), torch.randn(5, 8)
    names = []
    for mode in (torch.enable_grad(), torch.no_grad(), torch.inference_mode(), torch.autocast("cpu")):
        with mode:
            names.append(list(captured(model, tmp_path, x, ops=True)[0]))
    assert names[0][-5:-3] == ["mul_0.output.0", "softmax_0.output.0"] and names == [names[0]] * 4


def test_autocast_is_judged_as_its_narrow_type(tmp_path):
    class Widened(nn.Linear):
        def forward(self, x):
            return super().forward(x).float()

    model, x = Widened(64, 64), torch.randn(32, 64)
    captured(model, tmp_path / "float32", x, backward=True)
    with assay.torch.capture(model, tmp_path / "autocast", gradients=True):
        with torch.autocast("cpu", torch.bfloat16):
            result = model(x)
        result.square().sum().backward()
    report = assay.compare(tmp_path / "autocast", tmp_path / "float32")
    assert report.passed and all(row.actual_dtype == "bfloat16" for row in report.rows)
    assert report.rows[1].rel_l2 > 1e-3


def test_steps_are_kept_apart(tmp_path):
    start, x = mlp(), torch.randn(5, 8)
    for side, rate in (("expected", 0.01), ("actual", 0.02)):
        model = copy.deepcopy(start)
        optimizer = torch.optim.SGD(model.parameters(), rate)
        with assay.torch.capture(model, tmp_path / side, gradients=True) as run:
            for _ in range(3):
                optimizer.zero_grad()
                run.add("loss", loss := model(x).square().sum())
                loss.backward()
                optimizer.step()
                run.next_step()
    first = assay.compare(tmp_path / "actual", tmp_path / "expected").first_divergence
    assert (first.step, first.name) == (1, "0.output.0")
    assert torch.equal(assay.load(tmp_path / "actual", step=2, framework="torch")["0.bias.grad"], model[0].bias.grad)


def test_a_parameter_has_its_gradient_in_each_step_and_the_line_of_its_module(tmp_path):
    class Queries(nn.Module):
        def __init__(self):
            super().__init__()
            self.queries, self.layer = nn.Parameter(torch.ones(3)), nn.LazyLinear(2)

        def forward(self):
            return self.layer(self.queries)

    model = Queries()
    with assay.torch.capture(model, tmp_path, gradients=True, include=r"(queries|bias)\.grad") as run:
        model().sum().backward()
        run.next_step()
        model().sum().backward()
    rows = assay.compare(tmp_path, tmp_path).rows
    assert [row.name for row in rows] == ["layer.bias.grad", "queries.grad"] * 2
    assert rows[0].source == f"{__file__}:{inspect.getsourcelines(Queries.forward)[1] + 1}"


def test_other_threads_and_transforms_say_what_they_hide(tmp_path):
    model, x = Block(), torch.randn(5, 8)
    with assay.torch.capture(model, tmp_path, ops=True) as run, ThreadPoolExecutor() as pool:
        result = pool.submit(model, x).result()
        torch.func.vmap(model)(x)
    assert torch.equal(assay.load(tmp_path, framework="torch")["output.0"], result)
    assert [sentence.split(": ")[1] for sentence in run.not_captured] == ["its ops, since it ran on another thread",
                                                                          "inside a transform of torch.func"]


def test_filters_choose_by_name(tmp_path):
    tensors, not_captured = captured(Block(), tmp_path, torch.randn(5, 8), include=[r"^first\.\d", "frist"],
                                     exclude="input")
    assert list(tensors) == ["first.0.output.0", "first.1.output.0", "first.2.output.0"]
    assert not_captured == ["anything for the pattern frist, which no name matches"]


@pytest.mark.parametrize("ops", [False, True])
def test_a_fused_encoder_stays_fused(tmp_path, ops):
    model = nn.TransformerEncoder(nn.TransformerEncoderLayer(32, 4, 64, batch_first=True), 2).eval()
    x, padding = torch.randn(2, 6, 32), torch.arange(6) >= torch.tensor([[6], [4]])
    with torch.no_grad():
        plain = model(x, None, padding)
        tensors, not_captured = captured(model, tmp_path, x, None, padding, ops=ops)
    assert torch.equal(tensors["output.0"], plain) and torch.equal(tensors["layers.1.output.0"], plain)
    assert "layers.0.self_attn" in not_captured[-1] and hook_count(model) == 0


@pytest.mark.parametrize("ops", [False, True])
def test_compiled_code_stays_one_graph_and_is_said_to_be_not_captured(tmp_path, ops):
    graphs = []

    def backend(graph, inputs):
        graphs.append(graph)
        return graph

    torch.compiler.reset()
    model, x = Block(), torch.randn(5, 8)
    whole = torch.compile(model, backend=backend, fullgraph=True)
    tensors, not_captured = captured(whole, tmp_path, x, ops=ops)
    assert list(tensors) == ["input.0", "output.0"]
    assert not_captured == ["OptimizedModule: compiled, so nothing inside is seen"]
    assert torch.equal(tensors["output.0"], model(x)) and len(graphs) == 1

    torch.compiler.reset()
    plain = model(x)
    with assay.torch.capture(model, tmp_path, ops=ops) as run:
        assert torch.equal(whole(x), plain)
    assert "only in compiled code" in run.not_captured[0] and len(graphs) == 2
    assert "only in compiled code" in str(assay.compare(tmp_path, tmp_path).warnings)


def test_what_is_not_seen_is_said(tmp_path):
    class Opaque(nn.Module):
        def forward(self, x):
            return type("Box", (), {"x": x})()

    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.used, self.idle, self.opaque = nn.Linear(2, 2), nn.Linear(2, 2), Opaque()
            self.scripted = torch.jit.script(nn.Sequential(nn.Tanh()))

        def forward(self, x):
            self.opaque(x), self.opaque(x.to_sparse())
            return self.scripted(self.used(x))

    tensors, not_captured = captured(Model(), tmp_path, torch.ones(1, 2), backward=True)
    assert torch.equal(tensors["scripted.output.0"], tensors["used.output.0"].tanh())
    assert [sentence.split(",")[0] for sentence in not_captured] == [
        "opaque: returns a Box", "opaque.input.0: a sparse or nested tensor has no dense values", "idle: never called",
        "scripted: compiled", "idle.weight.grad"]


def test_training_gives_the_same_bits_with_and_without_a_capture(tmp_path):
    model, x = nn.Sequential(nn.BatchNorm1d(8), nn.Dropout(), Block()), torch.randn(5, 8)
    twin = copy.deepcopy(model)
    torch.manual_seed(1)
    twin(x).square().sum().backward()
    draw = torch.rand(1)
    torch.manual_seed(1)
    captured(model, tmp_path, x, backward=True, ops=True)
    assert torch.rand(1) == draw
    assert all(torch.equal(a.grad, b.grad) for a, b in zip(model.parameters(), twin.parameters()))
    assert all(torch.equal(a, b) for a, b in zip(model.buffers(), twin.buffers()))


def test_hooks_are_gone_after_an_exception(tmp_path):
    model = mlp()
    with pytest.raises(RuntimeError, match="shapes cannot be multiplied"):
        with assay.torch.capture(model, tmp_path, gradients=True, ops=True):
            earlier = model(torch.ones(8))
            twin = pickle.loads(pickle.dumps(model))
            model(torch.ones(7))
    assert hook_count(model) == 0
    (earlier + twin(torch.ones(8))).sum().backward()
    assert "ended early (RuntimeError: mat1 and mat2" in assay.compare(tmp_path, tmp_path).rows[0].message


def test_ranks_share_a_folder_and_dtensors_keep_their_pieces(two_ranks, tmp_path):
    shutil.copytree(two_ranks, tmp_path, dirs_exist_ok=True)
    first = assay.compare(tmp_path / "spoiled", tmp_path / "healthy").first_divergence
    assert (first.rank, first.name) == (1, "0.output.0")
    whole = assay.load(tmp_path / "whole", framework="torch")
    pieces = [assay.load(tmp_path / "healthy", rank=rank, framework="torch") for rank in (0, 1)]
    assert [piece["0.output.0"].shape[1] for piece in pieces] == [3, 2]
    torch.testing.assert_close(torch.cat([piece["0.output.0"] for piece in pieces], 1), whole["0.output.0"])
    torch.testing.assert_close(torch.cat([piece["0.weight.grad"] for piece in pieces]), whole["0.weight.grad"])
    torch.testing.assert_close(pieces[1]["output.0"], whole["output.0"])
    assert "@whole_shape=4,5\t@mesh_shape=2\t@mesh_coordinate=1\t@placements=shard(1)" in (
        tmp_path / "healthy/capture-rank1.index").read_text()
    joined = assay.compare(tmp_path / "healthy", tmp_path / "whole", join=True)
    assert joined.passed and "ranks 0-1: split along axis 1, as recorded" in [row.lined_up for row in joined.rows]
    assert assay.compare(tmp_path / "spoiled", tmp_path / "whole", join=True).first_divergence.faulty_ranks == [1]
    assay.assert_close(tmp_path / "data_parallel", tmp_path / "whole", ranks=[0])
