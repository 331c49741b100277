import numpy as np
import pytest

import assay

RUN = {"ids": np.arange(8), "hidden": np.random.default_rng(0).standard_normal((300, 400), "f4")}
SPOILED = {**RUN, "hidden": RUN["hidden"] * 2}


def capture(folder, **options):
    with assay.capture(folder, **options) as run:
        for name, values in RUN.items():
            run.add(name, values)
    return folder


def test_a_capture_of_fingerprints_holds_no_large_tensor_and_loses_nothing_more(tmp_path):
    whole, reduced = capture(tmp_path / "whole"), capture(tmp_path / "reduced", fingerprints=True)
    assert sum(file.stat().st_size for file in reduced.iterdir()) < 4096
    assert assay.compare(SPOILED, reduced).first_divergence.cause == "scale"
    for run in (whole, reduced):
        assay.fingerprint(run, run.with_suffix(".fingerprint"))
    assert (tmp_path / "whole.fingerprint").read_bytes() == (tmp_path / "reduced.fingerprint").read_bytes()
    with pytest.raises(assay.Error, match="only the rule auto"):
        assay.compare(RUN, reduced, rtol=0.1)
    with pytest.raises(assay.Error, match="does not hold the elements"):
        assay.load(reduced)["hidden"]


@pytest.mark.parametrize("good, bad", [(RUN, SPOILED), (RUN["hidden"], SPOILED["hidden"])])
def test_a_baseline_is_written_only_when_asked(tmp_path, monkeypatch, good, bad):
    file = tmp_path / "baselines/net.fingerprint"
    baseline = assay.stored_baseline(file)
    monkeypatch.delenv("ASSAY_UPDATE_BASELINES", raising=False)
    with pytest.raises(AssertionError, match="ASSAY_UPDATE_BASELINES=1"):
        assay.assert_close(good, baseline)
    assert not file.exists()
    monkeypatch.setenv("ASSAY_UPDATE_BASELINES", "1")
    assay.assert_close(good, baseline)
    monkeypatch.delenv("ASSAY_UPDATE_BASELINES")
    assay.assert_close(good, assay.stored_baseline(file, device="gpu"))
    with pytest.raises(AssertionError, match="actual is 2 x expected"):
        assay.assert_close(bad, baseline)


def test_a_run_that_ended_early_makes_no_fingerprint(tmp_path):
    run = assay.capture(tmp_path / "run")
    run.add("x", RUN["hidden"])
    run.abandon("out of memory")
    with pytest.raises(assay.Error, match="ended early .out of memory."):
        assay.fingerprint(tmp_path / "run", tmp_path / "f")
    assert not (tmp_path / "f").exists()
