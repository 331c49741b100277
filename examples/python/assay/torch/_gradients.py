"""Takes gradients through hooks on tensors. A module's own backward hook would raise after an in-place op."""
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch.nn.parameter import is_lazy
from torch.utils.hooks import RemovableHandle
from torch.utils.weak import WeakIdKeyDictionary

from ._recorder import Label, Recorder, is_recomputing


@dataclass
class _Watch:
    """One tensor's gradient, and the names that it is written under: an output is the next module's input."""

    labels: list[Label] = field(default_factory=list)
    is_due: bool = False
    has_fired: bool = False


class Gradients:
    def __init__(self, recorder: Recorder) -> None:
        self.has_any = False
        self._recorder = recorder
        self._watches: list[_Watch] = []
        self._of_parameters: dict[str, _Watch] = {}
        self._parameter_names = WeakIdKeyDictionary()
        self._of_leaves = WeakIdKeyDictionary()
        self._handles: list[RemovableHandle] = []
        self._key = object()

    def watch(self, label: Label, tensor: torch.Tensor) -> None:
        label = replace(label, name=f"{label.name}.grad", role="")
        if not tensor.requires_grad or not self._recorder.wants(label.name):
            return
        watch = self._watch_of(tensor)
        if watch.has_fired:  # A leaf that is used again, in a later pass.
            watch.labels, watch.has_fired = [], False
        # Reentrant checkpointing sends gradients through the recomputed tensors; the other kind, through the first.
        if is_recomputing():
            if all(each.name != label.name for each in watch.labels):
                watch.labels.append(label)
        else:
            watch.labels.append(label)
            watch.is_due = True

    def watch_parameter(self, label: Label, parameter: torch.Tensor) -> None:
        """Called again for the same name, it takes the new source, and any tensor that now stands in, as under FSDP."""
        name = self._parameter_names.get(parameter, f"{label.name}.grad")
        if not parameter.requires_grad or is_lazy(parameter) or not self._recorder.wants(name):
            return
        watch = self._of_parameters.setdefault(name, _Watch(is_due=True))
        watch.labels = [replace(label, name=name, role="local_gradient")]
        if parameter not in self._parameter_names:
            self._parameter_names[parameter] = name
            self._handles.append(parameter.register_hook(lambda gradient: self._write(watch, gradient)))

    def remove_hooks(self) -> None:
        for handle in self._handles:
            handle.remove()

    def note_unfired(self) -> None:
        for watch in (*self._watches, *self._of_parameters.values()):
            for label in watch.labels if watch.is_due and not watch.has_fired else ():
                self._recorder.note_not_captured("no gradient arrived", label.name)

    def _table_of(self, tensor: torch.Tensor) -> tuple[Any, object]:
        """Where a tensor's watch is kept. An in-place op gives it another node, and so another gradient."""
        if tensor.grad_fn is None:
            return self._of_leaves, tensor
        return tensor.grad_fn.metadata, (self._key, tensor.output_nr)

    def _watch_of(self, tensor: torch.Tensor) -> _Watch:
        table, key = self._table_of(tensor)
        if key not in table:
            watch = table[key] = _Watch()
            self._watches.append(watch)
            self._handles.append(tensor.register_hook(lambda gradient: self._write(watch, gradient)))
            if self._fills_its_own_base(tensor):
                self._watch_through_base(watch, tensor)
        found: _Watch = table[key]
        return found

    def _fills_its_own_base(self, view: torch.Tensor) -> bool:
        """As the result of a Linear of three axes does: it is all of a tensor that no other module has seen."""
        base = view._base
        if base is None or base.grad_fn is None or base.numel() != view.numel() or base.dtype != view.dtype:
            return False
        table, key = self._table_of(base)
        return key not in table and base.is_contiguous() and view.is_contiguous()

    def _watch_through_base(self, watch: _Watch, view: Any) -> None:
        """An in-place op on a view takes the view's node out of the graph, so its own hook never fires."""
        shape = view.shape

        def write_unless_seen(gradient: torch.Tensor | None) -> None:
            if gradient is not None and not watch.has_fired:
                self._write(watch, gradient.reshape(shape))

        self._handles.append(view._base.register_hook(write_unless_seen))

    def _write(self, watch: _Watch, gradient: torch.Tensor | None) -> None:
        if gradient is None or torch.compiler.is_compiling():
            return
        watch.has_fired = self.has_any = True
        for label in reversed(watch.labels):
            self._recorder.add(label, gradient)
