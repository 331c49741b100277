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
    the folder each give their `rank`, and if they can, the `rank_count` and an `id` that only this run has.
    `precision` is what the floats are computed in, if that is coarser than their type. With `fingerprints`, at most
    4 KiB of each tensor is written.
    """

    def __init__(self, folder: str | PathLike[str], *, rank: int | None = None, rank_count: int | None = None,
                 id: str = "", precision: object = None, fingerprints: bool = False) -> None:
        self._native = _native.Capture(folder, rank, rank_count, id, type_name(precision), fingerprints)

    def add(self, name: str, tensor: object, *, precision: object = None, optional: bool = False,
            source: tuple[str, int] | None = None, caller: str = "",
            attributes: Mapping[str, str] | None = None) -> None:
        """Saves the values as they are now. The order of the calls is the run order, and a name may repeat.

        An `optional` tensor fails no comparison if the other run lacks it. `source` is the file and line that made it,
        if not this call. `caller` names the code between its op and that op's neighbours.
        """
        if source is None:
            frame = sys._getframe(1)
            source = frame.f_code.co_filename, frame.f_lineno
        self._native.add(name, borrow(tensor), type_name(precision), optional, _encodable(source[0]), source[1], caller,
                         list(attributes.items()) if attributes else [])

    def next_step(self) -> None:
        self._native.next_step()

    def note_not_captured(self, what: str) -> None:
        """Says what could not be captured. A comparison repeats it as a warning."""
        self._native.note_not_captured(_encodable(what))

    def close(self) -> None:
        """Marks the run as complete."""
        self._native.close()

    def abandon(self, reason: str) -> None:
        """Closes it as a run that ended early, as an exception in the `with` block does."""
        self._native.abandon(_encodable(reason))

    def __enter__(self) -> "capture":
        return self

    def __exit__(self, kind: type[BaseException] | None, exception: BaseException | None,
                 traceback: TracebackType | None) -> None:
        if kind is None:
            self.close()
        else:
            self.abandon(": ".join([kind.__name__, *str(exception).splitlines()[:1]]))


def _encodable(text: str) -> str:
    """A path that is not UTF-8 has surrogates."""
    return text.encode(errors="backslashreplace").decode()
