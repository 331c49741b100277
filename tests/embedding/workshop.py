"""What the embedding tests share: a folder outside the checkout, and running tools in it."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from headers import ROOT

HERE = Path(__file__).resolve().parent
COMPILERS = ("g++", "clang++-16")
STRICT = ("-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror")
INCLUDE = f"-I{ROOT}/include"
SEPARATE = "-DASSAY_SEPARATE_COMPILATION"
COMPILED = Path(os.environ.get("ASSAY_LIBRARY", ROOT / "build/libassay_compiled.a")).resolve()
LIBRARIES = ("-lboost_json", "-lzip", "-lpugixml", "-lxlsxwriter", "-lyaml-cpp", "-lz", "-ldeflate")


class WorkshopTest(unittest.TestCase):
    """Each test works in its own scratch folder, self.folder."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="assay-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, text):
        (self.folder / name).write_text(text, "utf-8")
        return self.folder / name

    def tool(self, *command, fails=False, **environment):
        """Runs a command, checks that it succeeds, or that it fails, and returns all that it printed."""
        done = subprocess.run([str(part) for part in command], cwd=self.folder, env={**os.environ, **environment},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace")
        if (done.returncode != 0) != fails:
            self.fail(f"{' '.join(done.args)} ended with {done.returncode}:\n{done.stdout[:6000]}")
        return done.stdout

    def copy_sources(self, destination):
        """A copy of the project, as a user would vendor it."""
        (self.folder / destination).mkdir(parents=True)
        for name in ("include", "cmake", "docs", "examples", "tests"):
            shutil.copytree(ROOT / name, self.folder / destination / name)
        for name in ("CMakeLists.txt", "meson.build", "meson_options.txt"):
            shutil.copy(ROOT / name, self.folder / destination)
        return self.folder / destination
