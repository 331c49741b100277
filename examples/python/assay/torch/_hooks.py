"""Hooks the modules of a model, and names what passes through them."""
import threading
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import nn
from torch.nn.modules.module import register_module_forward_hook, register_module_forward_pre_hook
from torch.utils.hooks import RemovableHandle

from ._gradients import Gradients
from ._ops import Ops
from ._recorder import Label, Recorder, calling_frame, frame_of_op, is_recomputing, source_of
from ._structure import is_compiled, joined, modules_of, parameters_of, tensors_in

# These leave their fused kernels for other code if their ops are watched.
_HAVE_FAST_PATHS = (nn.MultiheadAttention, nn.TransformerEncoder, nn.TransformerEncoderLayer)
# One implementation calls these where another has no need to.
_DISPENSABLE = (nn.Identity, nn.modules.dropout._DropoutNd)


@dataclass
class _Call:
    module: nn.Module
    source: tuple[str, int]
    caller: str
    op_counts: Counter[str] = field(default_factory=Counter)
    has_paused_ops: bool = False


class _Calls(threading.local):
    def __init__(self) -> None:
        self.stack: list[_Call] = []


class _Hook:
    """Does nothing in compiled code, whose graph it would break, nor in a copy or a pickle of the model."""

    def __init__(self, action: Callable[..., None] | None = None, module_ids: Container[int] = ()) -> None:
        self._action = action
        self._module_ids = module_ids

    def __call__(self, module: nn.Module, *passed: Any) -> None:
        if not torch.compiler.is_compiling() and self._action and id(module) in self._module_ids:
            self._action(module, *passed)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Hook, ()


class Hooks:
    def __init__(self, model: nn.Module, recorder: Recorder, gradients: bool, ops: bool) -> None:
        self._model = model
        self._recorder = recorder
        self._modules = list(modules_of(model))
        self._paths = {id(module): path for path, module in self._modules}
        self._gradients = Gradients(recorder) if gradients else None
        self._ops = Ops(self._op_counts, self._take_op) if ops else None
        self._ops_are_on = False
        self._thread = threading.get_ident()
        self._calls = _Calls()
        self._called: set[int] = set()
        self._handles: list[RemovableHandle] = []

    def install(self) -> None:
        # An encoder layer leaves its fused kernel if any of its modules has a hook, but overlooks hooks on all modules.
        # A scripted module takes no other.
        apart = {id(inner) for _, module in self._modules if isinstance(module, nn.TransformerEncoderLayer)
                 for inner in module.modules()} & self._paths.keys()
        apart.update(id(module) for _, module in self._modules if isinstance(module, torch.jit.ScriptModule))
        usual = self._paths.keys() - apart
        before, after = _Hook(self._before, usual), _Hook(self._after, usual)
        for _, module in self._modules:
            if id(module) in usual:
                self._handles.append(module.register_forward_pre_hook(before, with_kwargs=True))
                self._handles.append(module.register_forward_hook(after, always_call=True))
        if apart:
            self._handles.append(register_module_forward_pre_hook(_Hook(self._before, apart)))
            self._handles.append(register_module_forward_hook(_Hook(self._after, apart), always_call=True))
        if self._gradients:
            for name, parameter in parameters_of(self._model):
                self._gradients.watch_parameter(Label(name, source_of(calling_frame())), parameter)
        self._switch_ops(True)

    def remove(self) -> None:
        self._switch_ops(False)
        for handle in self._handles:
            handle.remove()
        if self._gradients:
            self._gradients.remove_hooks()

    def note_not_captured(self, expects_gradients: bool = True) -> None:
        for path, module in self._modules:
            if is_compiled(module):
                self._recorder.note_not_captured("compiled, so nothing inside is seen", self._title(path, module))
            elif (id(module) not in self._called and type(module).forward is not nn.Module.forward
                  and not isinstance(module, _DISPENSABLE) and self._recorder.wants(joined(path, "output.0"))):
                self._recorder.note_not_captured("never called, or only in compiled code or through forward()",
                                                 self._title(path, module))
        if self._gradients and (expects_gradients or self._gradients.has_any):
            self._gradients.note_unfired()

    @staticmethod
    def _title(path: str, module: nn.Module) -> str:
        return path or type(module).__name__

    def _switch_ops(self, on: bool) -> None:
        if self._ops is not None and on != self._ops_are_on:
            self._ops.__enter__() if on else self._ops.__exit__(None, None, None)
            self._ops_are_on = on

    def _before(self, module: nn.Module, args: Any, kwargs: dict[str, Any] | None = None) -> None:
        stack, path = self._calls.stack, self._paths[id(module)]
        caller = self._title(self._paths[id(stack[-1].module)], stack[-1].module) if stack else ""
        if caller and self._recorder.filters:
            caller += ", or in a module that was left out"
        call = _Call(module, source_of(calling_frame()), caller)
        stack.append(call)
        self._called.add(id(module))
        self._take(joined(path, "input"), dict([*enumerate(args), *(kwargs or {}).items()]), call)
        if self._gradients:
            with self._recorder.own_ops():
                for name, parameter in module.named_parameters(recurse=False):
                    if parameter.is_leaf:
                        self._gradients.watch_parameter(Label(joined(path, name), call.source), parameter)
        if self._ops is not None and not caller and threading.get_ident() != self._thread and not is_recomputing():
            self._recorder.note_not_captured("its ops, since it ran on another thread", self._title(path, module))
        if (isinstance(module, _HAVE_FAST_PATHS) and not module.training and self._ops is not None
                and torch.overrides._get_current_function_mode() is self._ops):
            self._recorder.note_not_captured("its ops, since watching them would turn its fused kernel off",
                                             self._title(path, module))
            call.has_paused_ops = True
            self._switch_ops(False)

    def _after(self, module: nn.Module, args: Any, result: object) -> None:
        stack, path = self._calls.stack, self._paths[id(module)]
        if not stack or stack[-1].module is not module:  # A hook before ours has raised.
            return
        call = stack[-1]
        try:
            found = self._take(joined(path, "output"), _as_tuple(result), call, role="" if path else "output")
        finally:
            stack.pop()
            if call.has_paused_ops:
                self._switch_ops(True)
        if not found and hasattr(result, "__dict__") and self._recorder.wants(joined(path, "output.0")):
            self._recorder.note_not_captured(f"returns a {type(result).__name__}, which is not searched for tensors",
                                             self._title(path, module))

    def _take(self, name: str, values: object, call: _Call, role: str = "") -> bool:
        """Only the first tensor is one that every implementation has: others may be a mask, or attention's weights."""
        tensors = list(tensors_in(name, values))
        with self._recorder.own_ops():
            for place, (whole_name, tensor) in enumerate(tensors):
                optional = place > 0 or isinstance(call.module, _DISPENSABLE)
                label = Label(whole_name, call.source, call.caller, optional, role)
                if not is_recomputing():
                    self._recorder.add(label, tensor)
                if self._gradients and torch.is_grad_enabled():
                    self._gradients.watch(label, tensor)
        return bool(tensors)

    def _op_counts(self) -> Counter[str] | None:
        if not self._calls.stack or self._recorder.is_writing or is_recomputing():
            return None
        call = self._calls.stack[-1]
        # The op of a Linear or a LayerNorm would only repeat the module's output.
        is_one_op = type(call.module).__module__.startswith("torch.nn.") and not call.module._modules
        return None if is_one_op or is_compiled(call.module) else call.op_counts

    def _take_op(self, op: str, result: object) -> None:
        path = self._paths[id(self._calls.stack[-1].module)]
        for name, tensor in tensors_in(joined(path, f"{op}.output"), _as_tuple(result)):
            self._recorder.add(Label(name, source_of(frame_of_op()), optional=True), tensor)


def _as_tuple(result: object) -> object:
    return result if isinstance(result, (tuple, list)) else (result,)
