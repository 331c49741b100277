"""Keeps a run as a fingerprint."""
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import _native
from ._report import Report
from ._runs import check_controls, native_run, reading_options


def fingerprint(run: object, file: str | os.PathLike[str], *, controls: Sequence[object] = (),
                precision: object = None, byte_type: object = None, include: str | Iterable[str] = (),
                exclude: str | Iterable[str] = (), ranks: Iterable[int] = (), steps: Iterable[int] = (),
                threads: int = 0) -> Report:
    """Writes a `file` of at most 4 KiB a tensor, which `compare` takes as either side.

    `run` and the options are as for `compare`. With `controls`, each tensor's noise is stored too. The report lists
    what was kept. If a tensor cannot be read, nothing is written and `Error` is raised.
    """
    check_controls(run, controls)
    options = reading_options(precision, byte_type, ranks, steps, threads, include, exclude)
    report = Report(_native.fingerprint(native_run(run, ""), Path(file), [native_run(each, "") for each in controls],
                                        options))
    if not report.passed:
        raise _native.Error(next(row.message for row in report.rows if row.verdict == "error"))
    return report
