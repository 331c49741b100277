"""Runs the executable, which ASSAY names, in a copy of inputs/ and stored/."""
import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ASSAY = Path(os.environ.get("ASSAY", HERE.parents[1] / "build/bin/assay")).resolve()


class ReleaseTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="assay-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        shutil.copytree(HERE / "inputs", self.folder, dirs_exist_ok=True)
        shutil.copytree(HERE / "stored", self.folder / "stored")

    def read(self, name):
        return (self.folder / name).read_text("utf-8")

    def write(self, name, text):
        (self.folder / name).write_text(text, "utf-8")

    def assay(self, command, status=0, **environment):
        """Checks the exit status, and returns what was printed."""
        done = subprocess.run([ASSAY, *shlex.split(command)], cwd=self.folder, capture_output=True, encoding="utf-8",
                              timeout=120, env={**os.environ, **environment})
        self.assertEqual(done.returncode, status, f"assay {command}\n{done.stdout[-2000:]}{done.stderr}")
        return done.stdout

    def report(self, command, status=0):
        return json.loads(self.assay(command + " --format json", status))

    def column(self, name, command, status=0):
        return [row[name] for row in self.report(command, status)["rows"]]
