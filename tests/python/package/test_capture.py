"""assay.capture, and its format as docs/capture.md gives it."""
import inspect
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import assay

MANUAL = Path(__file__).parents[3] / "docs/capture.md"
VALUES = np.arange(1, 13, dtype=np.float32).reshape(3, 4)


def test_load_gives_what_was_added_at_the_time(tmp_path):
    changing = VALUES.copy()
    with assay.capture(tmp_path) as run:
        run.add("z", changing)
        changing *= 2
        run.add("z", changing.T)
        run.add("count", 2**62 + 1)
        run.add("none", np.zeros((2, 0), complex))
        run.next_step()
        run.add("z", [True])
    first = assay.load(tmp_path, step=0)
    assert list(first) == ["z", "z#1", "count", "none"]
    assert np.array_equal(first["z"], VALUES) and np.array_equal(first["z#1"], VALUES.T * 2)
    assert (first["count"].item(), first["none"].shape, first["none"].dtype) == (2**62 + 1, (2, 0), complex)
    assert list(assay.load(tmp_path))[-2:] == ["step0/none", "step1/z"]
    with pytest.raises(assay.Error, match="no tensor of that rank and step"):
        assay.load(tmp_path, step=2)


def test_the_first_divergence_has_the_line_that_added_it(tmp_path):
    for side, factor in (("actual", 3), ("expected", 1)):
        with assay.capture(tmp_path / side) as run:
            run.add("late", VALUES)
            line = inspect.currentframe().f_lineno + 1
            run.add("early", VALUES * factor)
    first = assay.compare(tmp_path / "actual", tmp_path / "expected").first_divergence
    assert (first.name, first.cause, first.source) == ("early", "scale", f"{__file__}:{line}")


def test_a_run_that_raises_has_ended_early(tmp_path):
    with pytest.raises(MemoryError), assay.capture(tmp_path) as run:
        run.add("a", VALUES)
        raise MemoryError("no room")
    report = assay.compare(tmp_path, {"a": VALUES, "b": VALUES})
    assert [row.verdict for row in report.rows] == ["error", "pass"]
    assert "the run ended early (MemoryError: no room), after a" in str(report.warnings)
    with pytest.warns(UserWarning, match="ended early"):
        assert np.array_equal(assay.load(tmp_path)["a"], VALUES)


def test_processes_share_a_folder_run_after_run(tmp_path):
    script = ("import assay, sys\n"
              "with assay.capture(sys.argv[1], rank=int(sys.argv[2])) as run: run.add('x', int(sys.argv[3]))")
    for number, ranks in enumerate((4, 3)):
        jobs = [subprocess.Popen([sys.executable, "-c", script, tmp_path, str(rank), str(number)])
                for rank in range(ranks)]
        assert [job.wait() for job in jobs] == [0] * ranks
        assert {name: x.item() for name, x in assay.load(tmp_path).items()} == {
            f"rank{rank}/x": number for rank in range(ranks)}


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(assay.Error, match="no capture"):
        assay.capture(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_the_writer_in_the_manual_makes_a_capture(tmp_path):
    code = next(block for block in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)
                if "def write_capture" in block)
    assert len(code.splitlines()) <= 30
    scope = {}
    exec(code, scope)
    tensors = {"a\tb": VALUES.T, "count": np.array(3)}
    scope["write_capture"](tmp_path / "run", tensors.items())
    assert assay.compare(tmp_path / "run", tensors, rule="exact").summary["compared"] == 2
    assay.assert_close(tmp_path / "run", tensors, rule="exact")
