"""What the embedding tests share: a folder outside the checkout, and running tools in it."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from headers import ROOT, SYSTEM_HEADER

HERE = Path(__file__).resolve().parent
CLANG = shutil.which("clang++-16") or "clang++"  # The quicker compiler, for tests that are not about one.
THOROUGH = os.environ.get("ASSAY_THOROUGH") == "1"
COMPILERS = ("g++", CLANG) if THOROUGH else ("g++",)
STRICT = ("-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror")
INCLUDE = f"-I{ROOT}/include"
SEPARATE = "-DASSAY_SEPARATE_COMPILATION"
COMPILED = Path(os.environ.get("ASSAY_LIBRARY", ROOT / "build/libassay_compiled.a")).resolve()
LINKED_BY = {"json": ["-lboost_json"], "zip": ["-lzip", "-lz", "-lisal"], "xlsx": ["-lpugixml", "-lxlsxwriter"],
             "yaml": ["-lyaml-cpp"]}
LIBRARIES = [flag for component, flags in LINKED_BY.items() for flag in flags
             if component not in os.environ.get("ASSAY_LACKS", "").split()]

thorough = unittest.skipUnless(THOROUGH, "it is slow, and much like another; ASSAY_THOROUGH=1 runs it")

WINDOWS_MACROS = """
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define small char
"""


def like_windows(library):
    """How a source file starts that has included <windows.h>.

    libstdc++ undefines min and max, and other libraries are not ours to mend: they come before the macros.
    """
    externals = sorted({name for header in library.headers.values() for name in header.externals
                        if not name.startswith("stb") and ("." not in name or not SYSTEM_HEADER.fullmatch(name))})
    return "".join(f"#include <{name}>\n" for name in [*externals, "fstream", "iostream"]) + WINDOWS_MACROS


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
