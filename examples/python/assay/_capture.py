"""assay::capture, for any framework."""
import sys
from collections.abc import Mapping
from os import PathLike
from types import TracebackType

from . import _native
from ._arrays import borrow, type_name


class capture:
    """Saves the tensors of a run in a folder, for `compare`.

        with assay.capture("run/") as run:
            run.add("block0.qkv", qkv)

    An earlier capture in the folder is replaced, and a folder that holds anything else is refused. Processes that share
    the folder each give their `rank`, and if they can, the number of `ranks` and an `id` that only this run has.
    `precision` is what the floats are computed in, if that is coarser than their type.
    """

    def __init__(self, folder: str | PathLike[str], *, rank: int | None = None, ranks: int | None = None, id: str = "",
                 precision: object = None) -> None:
        self._native = _native.Capture(folder, rank, ranks, id, type_name(precision))

    def add(self, name: str, array: object, *, precision: object = None, optional: bool = False,
            source: tuple[str, int] | None = None, caller: str = "",
            attributes: Mapping[str, str] | None = None) -> None:
        """Saves the values as they are now. The order of the calls is the run order, and a name may repeat.

        An `optional` tensor fails no comparison if the other run lacks it. `source` is the file and line that made it,
        if not this call. `caller` names the code between its op and that op's neighbours.
        """
        if source is None:
            frame = sys._getframe(1)
            source = frame.f_code.co_filename, frame.f_lineno
        self._native.add(name, borrow(array), type_name(precision), optional, _encodable(source[0]), source[1], caller,
                         list(attributes.items()) if attributes else [])

    def next_step(self) -> None:
        self._native.next_step()

    def note_unseen(self, what: str) -> None:
        """Says what could not be captured. A comparison repeats it as a warning."""
        self._native.note_unseen(_encodable(what))

    def close(self) -> None:
        """Marks the run as complete."""
        self._native.close()

    def __enter__(self) -> "capture":
        return self

    def __exit__(self, kind: type[BaseException] | None, exception: BaseException | None,
                 traceback: TracebackType | None) -> None:
        if kind is None:
            self.close()
        else:
            self._native.abandon(_encodable(": ".join([kind.__name__, *str(exception).splitlines()[:1]])))


def _encodable(text: str) -> str:
    """A path that is not UTF-8 has surrogates."""
    return text.encode(errors="backslashreplace").decode()
