"""The result of a comparison."""
import html
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any

from . import _native


@dataclass(frozen=True)
class Row:
    """One tensor. Each column of the report is also an attribute, such as `rel_l2`, `limit`, `rank` and `step`."""

    name: str
    verdict: str  # "pass", "fail", "skip" or "error"
    message: str
    cells: Mapping[str, Any] = field(repr=False)

    @property
    def cause(self) -> str | None:
        """Of a failure: "scale", "region", "unknown", ..."""
        return self.cells.get("cause")

    @property
    def source(self) -> str | None:
        """The code that made a captured tensor, as "file:line"."""
        return self.cells.get("source")

    def __getattr__(self, column: str) -> Any:
        try:
            return vars(self)["cells"][column]
        except KeyError:
            raise AttributeError(f"the report has no column {column!r}") from None


class Report:
    """It is true if it passed. `print` gives what the terminal shows, and Jupyter shows the web page."""

    def __init__(self, native: _native.Report) -> None:
        self._native = native
        verdict, self._counts, fields, notes, warnings = native.summary()
        self.verdict: str = verdict
        """"pass", "fail", or "error" if something could not be read or nothing was compared."""
        self.summary: Mapping[str, Any] = fields
        """The fields of the JSON report's summary."""
        self.notes: list[str] = notes
        """What the report says of the whole run, such as how small a fault it could have seen."""
        self.warnings: list[str] = warnings
        """Reasons to doubt the result, such as what a capture could not see."""

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"

    @cached_property
    def rows(self) -> list[Row]:
        return [Row(*self._native.row(index)) for index in range(len(self._native))]

    @cached_property
    def first_divergence(self) -> Row | None:
        index = self.summary.get("first_divergence_row")
        return None if index is None else Row(*self._native.row(index))

    def save(self, path: str | PathLike[str]) -> None:
        """The ending picks the format: .html, .json, .csv, .xml (JUnit), .md or .xlsx."""
        self._native.save(path)

    def text(self, *, all: bool = False, color: bool = False, width: int = 100) -> str:
        return self._native.text(all, color, width).rstrip("\n")

    def _add_note(self, note: str) -> None:
        self.notes.append(note)
        self._native.add_note(note)

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        first = self.first_divergence
        return f"<assay.Report: {self._counts}" + (f"; first {first.name}: {first.message}>" if first else ">")

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and script apart from the notebook's.
        return (f'<iframe sandbox="allow-scripts" style="width: 100%; height: 45em; border: 0" '
                f'srcdoc="{html.escape(self._native.html())}"></iframe>')
