"""These tests import their frameworks outright, and one that skips all the same has failed."""
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def two_ranks(tmp_path_factory):
    """The folder that two_ranks.py fills. Starting its processes is slow, so the tests share one job."""
    folder = tmp_path_factory.mktemp("two_ranks")
    script = Path(__file__).with_name("two_ranks.py")
    jobs = [subprocess.Popen([sys.executable, script, folder, str(rank)]) for rank in (0, 1)]
    assert [job.wait(300) for job in jobs] == [0, 0]
    return folder


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped:
        report.outcome = "failed"
    return report
