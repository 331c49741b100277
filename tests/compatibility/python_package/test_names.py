"""The Python package's public names and signatures, as the capture release made them. package.sh runs these."""
import ast
import sys
from pathlib import Path

import numpy as np
import pytest

import assay

RELEASE = Path(__file__).resolve().parents[1]
sys.path.append(str(RELEASE))
from capture_release import reference, write_captures  # noqa: E402

# By module, then by the name that it exports. Each is read from the source, so that no framework is needed.
SIGNATURES = {
    "__init__": {
        "compare": "actual, expected, *, controls=(), before=None, rule='', rtol=None, atol=None, ulps=None, "
                   "precision=None, byte_type=None, include=(), exclude=(), rename=None, ranks=(), steps=(), "
                   "allow_missing=False, min_paired=None, pair='name', save_pairs=None, join=False, align=False, "
                   "rename_file=None, ignore_op_numbers=False, tolerances=None, threads=0",
        "assert_close": "actual, expected, **options",
        "fingerprint": "run, file, *, controls=(), precision=None, byte_type=None, include=(), exclude=(), ranks=(), "
                       "steps=(), threads=0",
        "load": "path, *, rank=None, step=None, framework='numpy', byte_type=None",
        "stored_baseline.__init__": "self, path, **platform",
        "capture.__init__": "self, folder, *, rank=None, rank_count=None, id='', precision=None, fingerprints=False",
        "capture.add": "self, name, tensor, *, precision=None, optional=False, source=None, caller='', attributes=None",
        "capture.next_step": "self",
        "capture.note_not_captured": "self, what",
        "capture.close": "self",
        "capture.abandon": "self, reason",
        "Report.save": "self, path",
        "Report.text": "self, *, all=False, color=False, width=100",
    },
    "torch/__init__": {
        "capture.__init__": "self, model, folder, *, gradients=False, ops=False, include=(), exclude=(), "
                            "precision=None, fingerprints=False",
        "capture.add": "self, name, tensor",
        "capture.next_step": "self",
        "capture.__enter__": "self",
        "compare_models": "candidate, reference, run, *, controls=(), ops=False, include=(), exclude=(), "
                          "precision=None, float32_check=True, progress=True, **options",
    },
    "onnx": {
        "capture": "model, folder, inputs, *, optimize=True, providers=('CPUExecutionProvider',), fingerprints=False",
    },
}


def definition(file, name):
    """Follows relative imports."""
    for node in ast.parse(file.read_text("utf-8")).body:
        if getattr(node, "name", None) == name:
            return node
        for alias in node.names if isinstance(node, ast.ImportFrom) and node.level else ():
            if (alias.asname or alias.name) == name:
                return definition(file.parents[node.level - 1] / f"{node.module}.py", alias.name)
    raise AssertionError(f"{file.name} has no {name}")


def exported(module, name):
    owner, _, method = name.partition(".")
    found = definition(Path(assay.__file__).parent / f"{module}.py", owner)
    return next(node for node in found.body if getattr(node, "name", None) == method) if method else found


def arguments_of(signature):
    return ast.parse(f"def f({signature}): pass").body[0].args


def parameters(arguments):
    """The position, if any, and the default of each."""
    defaults = [None] * (len(arguments.args) - len(arguments.defaults)) + arguments.defaults + arguments.kw_defaults
    found = {each.arg: (at if at < len(arguments.args) else None, default and ast.unparse(default))
             for at, (each, default) in enumerate(zip(arguments.args + arguments.kwonlyargs, defaults))}
    return {**found, "**": (None, "{}")} if arguments.kwarg else found


def broken_parameters(old, new):
    """A signature may gain parameters, if they have defaults."""
    old, new = parameters(old), parameters(new)
    return [name for name in {**old, **new} if (old[name] != new.get(name) if name in old else new[name][1] is None)]


def test_the_check_sees_losses_and_allows_additions():
    for new, broken in [("a, b, c=0, *, d=1, e=2, **more", []), ("b, a, *, d=1, **more", ["a", "b"]),
                        ("a, b, *, d=2", ["d", "**"]), ("a, b, *, e, **more", ["d", "e"])]:
        assert broken_parameters(arguments_of("a, b, *, d=1, **options"), arguments_of(new)) == broken


@pytest.mark.parametrize("module", SIGNATURES)
def test_each_call_still_binds(module):
    for name, signature in SIGNATURES[module].items():
        assert broken_parameters(arguments_of(signature), exported(module, name).args) == [], name


def test_the_names_that_are_no_calls():
    names = {"Error", "Report", "Row", "__version__", *(name.partition(".")[0] for name in SIGNATURES["__init__"])}
    assert names <= set(assay.__all__) and all(hasattr(assay, name) for name in names)
    assert "self.not_captured" in ast.unparse(exported("torch/__init__", "capture"))
    with pytest.raises(assay.Error):
        assay.compare("no such run", "nor this")


def test_a_report_and_its_rows():
    values = reference()["whole"]
    report = assay.compare({"a": values, "b": 2 * values}, {"a": values, "b": values})
    assert isinstance(report, assay.Report) and not report
    assert (report.passed, report.verdict, report.warnings, type(report.notes)) == (False, "fail", [], list)
    assert report.summary["first_divergence"] == "b" and str(report) == report.text()
    row = report.first_divergence
    assert isinstance(row, assay.Row) and row.message == report.rows[1].message
    assert (row.name, row.verdict, row.cause, row.source) == ("b", "fail", "scale", None)
    assert row.rel_l2 == row.cells["rel_l2"] == 1


def test_the_stored_runs_load_and_serve_as_baselines(monkeypatch):
    monkeypatch.delenv("ASSAY_UPDATE_BASELINES", raising=False)
    np.testing.assert_array_equal(assay.load(RELEASE / "stored_runs/of_fingerprints")["whole"], reference()["whole"])
    assert assay.compare(reference(), assay.stored_baseline(RELEASE / "stored_runs/controls.fingerprint", device="gpu"))
    with pytest.raises(AssertionError):
        assay.assert_close({"whole": -reference()["whole"]}, RELEASE / "stored_runs/controls.fingerprint",
                           include="whole")


def test_the_calls_that_wrote_the_stored_captures_give_the_same_runs(tmp_path):
    write_captures(assay, tmp_path)
    for name, passes, verdict in [("ranks", 32, "pass"), ("of_fingerprints", 2, "pass"), ("ended_early", 1, "error")]:
        report = assay.compare(tmp_path / name, RELEASE / "stored_runs" / name)
        assert report.verdict == verdict
        assert [row.rel_l2 for row in report.rows if row.verdict == "pass"] == [0] * passes
