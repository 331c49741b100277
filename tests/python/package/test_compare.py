"""assay.compare, assert_close, load and reports, with NumPy alone."""
import html
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from xml.etree import ElementTree

import numpy as np
import pytest

import assay

VALUES = np.random.default_rng(16).standard_normal((40, 50)).astype(np.float32)


def test_a_failure_has_its_cause_and_figures():
    report = assay.compare(VALUES * 2, VALUES)
    first = report.first_divergence
    assert (report.passed, bool(report), report.verdict) == (False, False, "fail")
    assert (first.cause, first.actual_shape, first.source) == ("scale", [40, 50], None)
    assert first.rel_l2 == pytest.approx(1)
    assert first.max_abs_err == np.abs(VALUES).max()
    assert report.rows == [first]
    with pytest.raises(AttributeError, match="no column 'rel_12'"):
        first.rel_12


def test_rounding_passes():
    report = assay.compare(np.nextafter(VALUES, np.float32(9)), VALUES)
    assert report.passed and report.first_divergence is None


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i4", "u8", "f2", "f4", "f8", "c8", "c16", ">f4", ">i8"])
def test_every_type_compares_by_its_values(dtype):
    expected = (np.arange(6) % 2).astype(dtype)
    assert assay.compare(expected, [0, 1, 0, 1, 0, 1], rule="exact").passed
    assert not assay.compare(expected, expected[::-1]).passed


def test_views_compare_by_their_elements():
    fields = np.zeros(4, [("flag", "u1"), ("number", "f4")])
    fields["number"] = [1, 2, 3, 4]
    for view in (VALUES.T, VALUES[::-3, 5:], np.broadcast_to(VALUES[0], (3, 50)), fields["number"], VALUES[1, 1],
                 VALUES[:0]):
        assert assay.compare(view, np.array(view, order="C"), rule="exact").passed
    assert not assay.compare(VALUES[:, :40].T, VALUES[:, :40]).passed
    assert not assay.compare(VALUES.ravel(), VALUES).passed


def test_arrays_are_not_copied():
    large = np.ones((2000, 2000), np.float32)
    large.flags.writeable = False
    tracemalloc.start()
    assay.assert_close(large.T, large)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < large.nbytes / 10


def test_any_producer_of_dlpack_is_taken():
    class Foreign:
        def __dlpack__(self, **options):
            return VALUES.__dlpack__(**options)

        def __dlpack_device__(self):
            return 1, 0

    assert assay.compare(Foreign(), VALUES * 2).first_divergence.cause == "scale"


def test_a_producer_on_a_device_is_asked_for_a_copy_on_the_host():
    class OnDevice:
        def __dlpack__(self, *, max_version, dl_device, copy):
            assert dl_device == (1, 0)
            return VALUES.copy().__dlpack__()

        def __dlpack_device__(self):
            return 2, 0

    assert assay.compare(OnDevice(), VALUES * 2).first_divergence.cause == "scale"


@pytest.mark.parametrize("given", [None, ["a"], object(), np.zeros(2, "M8[s]"), np.zeros(2, "V2")])
def test_what_is_no_array_of_numbers_is_refused(given):
    with pytest.raises(TypeError, match="expected an array of numbers"):
        assay.compare(given, VALUES)


def test_containers_compare_item_by_item():
    report = assay.compare((VALUES, None, {"a": [VALUES[0] * 2]}), [VALUES, VALUES, {"a": (VALUES[0],)}])
    assert [(row.name, row.verdict) for row in report.rows] == [("0", "pass"), ("1", "fail"), ("2.a.0", "fail")]
    with pytest.raises(TypeError, match="a.b: expected an array"):
        assay.compare({"a": {"b": "text"}}, VALUES)


def test_options_reach_the_library():
    off = VALUES * np.float32(1.002)
    assert not assay.compare(off, VALUES).passed
    assert assay.compare(off, VALUES, rtol=3e-3, atol=0).passed
    assert assay.compare(off, VALUES, precision="bfloat16").passed
    assert assay.compare({"a": off, "b": VALUES}, {"b": VALUES}, allow_missing=True).passed
    assert not assay.compare({"a": off, "b": VALUES}, {"b": VALUES}, allow_missing=True, min_paired=0.9).passed
    for options, problem in [({"rule": "near"}, "no rule"), ({"precision": "int3"}, "expected a type"),
                             ({"rule": "exact", "rtol": 1}, "not for the rule")]:
        with pytest.raises(assay.Error, match=problem):
            assay.compare(off, VALUES, **options)


def needs(component, package, action):
    """The result of `action`, or None if the build lacks the component and says so."""
    if component not in os.environ.get("ASSAY_LACKS", "").split():
        return action()
    with pytest.raises(assay.Error, match=package):
        action()


def test_names_are_chosen_by_patterns():
    actual, expected = {"blocks.0": VALUES, "drop": VALUES * 2}, {"layers.0": VALUES, "drop": VALUES}
    report = needs("assay", "libboost",
                   lambda: assay.compare(actual, expected, rename={"^blocks": "layers"}, exclude="drop"))
    assert report is None or [(row.name, row.verdict) for row in report.rows] == [("layers.0", "pass")]


def test_files_compare_with_arrays_and_load(tmp_path):
    np.save(tmp_path / "one.npy", VALUES)
    np.savez(tmp_path / "two.npz", a=VALUES, b=[2**62 + 1])
    assert assay.compare(VALUES, tmp_path / "one.npy").passed
    assert np.array_equal(assay.load(tmp_path / "one.npy")["one"], VALUES)
    loaded = needs("zip", "libzip-dev", lambda: assay.load(tmp_path / "two.npz"))
    if loaded:
        assert loaded["b"].tolist() == [2**62 + 1]
        assert assay.compare(loaded, str(tmp_path / "two.npz"), rule="exact").passed
    with pytest.raises(assay.Error, match="absent: cannot read"):
        assay.compare(tmp_path / "absent", VALUES)


def test_nothing_to_compare_is_no_pass():
    assert assay.compare({}, {}).verdict == "error"
    with pytest.raises(AssertionError, match="nothing was compared"):
        assay.assert_close({}, {})


def test_a_report_is_saved_by_its_ending_and_shown_in_a_notebook(tmp_path):
    report = assay.compare({"<b>": VALUES * 2}, {"<b>": VALUES})
    for ending in ("json", "xml", "html"):
        report.save(tmp_path / f"report.{ending}")
    assert json.loads((tmp_path / "report.json").read_text())["rows"][0]["cause"] == "scale"
    assert ElementTree.parse(tmp_path / "report.xml").find(".//failure") is not None
    framed = re.fullmatch(r'<iframe [^<>]*srcdoc="([^"<>]*)"></iframe>', report._repr_html_())
    assert html.unescape(framed[1]) == (tmp_path / "report.html").read_text("utf-8")
    assert "First divergence: <b>" in str(report)
    needs("xlsx", "libxlsxwriter-dev", lambda: report.save(tmp_path / "report.xlsx"))
    with pytest.raises(assay.Error, match="the ending picks the format"):
        report.save(tmp_path / "report.doc")


def test_a_failure_reads_well_in_pytest(tmp_path):
    (tmp_path / "test_user.py").write_text("import assay\ndef test():\n    assay.assert_close([2., 4.], [1., 2.])\n")
    shown = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.search(r"^>\s+assay.assert_close\(.*\nE\s+AssertionError: tensors differ: rel_l2 1 is over", shown, re.M)
    assert "_compare.py" not in shown


def test_other_threads_run_and_ctrl_c_stops_a_comparison():
    endless = np.broadcast_to(VALUES[0], (10**12, 50))

    def interrupt():
        time.sleep(0.2)  # It needs the GIL again after this.
        os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background ignores it.
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Thread(target=interrupt).start()
            assay.compare(endless, endless)
    finally:
        signal.signal(signal.SIGINT, before)


def test_controls_show_the_noise_that_a_tensor_is_held_to(tmp_path):
    random = np.random.default_rng(17)
    exact = random.normal(size=(64, 64)).astype(np.float32)

    def off_by(error):
        return (exact + error * random.normal(size=exact.shape)).astype(np.float32)

    assert assay.compare(off_by(2e-5), exact)
    assert "10x this tensor's noise" in assay.compare(off_by(2e-5), exact, controls=[off_by(2e-6)]).rows[0].message
    np.save(tmp_path / "control.npy", off_by(1e-3))
    with pytest.warns(UserWarning, match="a control is further off"):
        assay.assert_close(off_by(1e-3), exact, controls=[tmp_path / "control.npy"])
    with pytest.raises(AssertionError):
        assay.assert_close(-exact, exact, controls=[off_by(1)])
    with pytest.raises(TypeError, match="list of runs"):
        assay.compare(exact, exact, controls=exact)


def test_weights_are_judged_by_their_update():
    random = np.random.default_rng(17)
    weights, update = random.normal(size=(2, 4096)).astype(np.float32)
    doubled, expected = {"w": weights + 4e-5 * update}, {"w": weights + 2e-5 * update}
    assert assay.compare(doubled, expected)
    assert assay.compare(doubled, expected, before={"w": weights}).first_divergence.name == "w"
