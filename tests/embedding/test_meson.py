"""A user's Meson project gets every component from a subproject, and from an installed assay."""
import gzip
import json
import re
import shutil

import numpy as np
from headers import ROOT
from workshop import CLANG, HERE, INCLUDE, SEPARATE, STRICT, THOROUGH, WorkshopTest, thorough


class Consumer(WorkshopTest):
    def configure(self, *options):
        shutil.copytree(HERE / "consumer", self.folder / "consumer", dirs_exist_ok=True)
        self.tool("meson", "setup", "build", "consumer", *options, CXX=CLANG)

    def build_and_run(self, *components):
        self.tool("meson", "compile", "-C", "build", "-j1", *(f"use_{each}" for each in components))
        self.assertRegex(self.tool("meson", "test", "-C", "build", "--no-rebuild", *components),
                         rf"Ok: +{len(components)}\b")

    def test_subproject(self):
        self.copy_sources("consumer/subprojects/assay")
        self.configure("--force-fallback-for=assay")
        built = ["core", "assay", "json", "zip", "xlsx", "yaml", "png", "onnx"] if THOROUGH else ["zip"]
        self.build_and_run(*built)
        self.assertIn("crc32_gzip_refl", self.tool("nm", "build/use_zip"))
        commands = json.loads((self.folder / "build/compile_commands.json").read_text())
        self.assertEqual(len(list(self.folder.glob("build/**/*.o"))), len(built), "assay should build nothing unasked")
        for each in (each for each in commands if "/use_" in each["file"]):
            self.assertNotRegex(each["command"], "-Wconversion|-Wpedantic|-O2")

    def test_the_stand_ins_for_missing_components_compile(self):
        self.tool(CLANG, *STRICT, INCLUDE, SEPARATE, "-fsyntax-only", ROOT / "include/assay/compiled/components.cpp")

    @thorough
    def test_the_library_compiled_once_and_the_executable_without_any_component(self):
        self.copy_sources("consumer/subprojects/assay")
        self.configure("--force-fallback-for=assay", "-Dassay:components=core", "-Dassay:cli=enabled", "-Dwanted=core")
        self.build_and_run("compiled")
        self.tool("ninja", "-C", "build", "-j1", "subprojects/assay/examples/cli/assay")
        self.check_bare_executable(self.folder / "build/subprojects/assay/examples/cli/assay")

    def check_bare_executable(self, assay):
        version = self.tool(assay, "--version")
        self.assertIn("components: core\n", version)
        self.assertEqual(re.findall(r"without (\w+)", version), ["assay", "json", "zip", "xlsx", "yaml", "png", "onnx"])
        self.assertNotRegex(self.tool("ldd", assay), "boost|zip|deflate|xlsx|pugi|yaml")

        shutil.copytree(ROOT / "tests/compatibility/inputs", self.folder, dirs_exist_ok=True)
        shutil.copytree(ROOT / "tests/compatibility/stored", self.folder / "stored")
        self.write("x.onnx", "a model")
        self.write("trace.json", '[{"ph": "X", "name": "gemm", "ts": 0, "dur": 1}]')
        (self.folder / "new.csv.gz").write_bytes(gzip.compress((self.folder / "new.csv").read_bytes()))
        for run in ("ours", "theirs"):
            (self.folder / run).mkdir()
            np.save(self.folder / run / "same.npy", np.ones(3))
            np.savez(self.folder / run / "other.npz", x=np.full(3, len(run)))

        for command in ("compare expected.npy expected.npy -o report.html", "check new.csv --baseline new.csv",
                        "report new.csv", "record new-history.csv bert=1"):
            self.tool(assay, *command.split())
        for command, package in [("compare ours theirs", "libzip-dev"),
                                 ("compare actual.npz expected.npz", "libzip-dev"),
                                 ("report new.csv.gz", "zlib1g-dev"),
                                 ("compare actual.safetensors expected.safetensors", "libboost-json-dev"),
                                 ("merge stored/compare.json", "libboost-json-dev"),
                                 ("report trace.json", "libboost-json-dev"),
                                 ("compare x.onnx expected.npy", "libprotozero-dev"),
                                 ("compare expected.npy expected.npy --exclude x", "libboost-dev"),
                                 ("bench old.csv new.csv", "librange-v3-dev"),
                                 ("trend stored/times.csv", "librange-v3-dev"),
                                 ("trend stored/times.xlsx", "libxlsxwriter-dev"),
                                 ("compare expected.npy expected.npy -o never.xlsx", "libxlsxwriter-dev"),
                                 ("report results.gemm.csv -o never.png", "libstb-dev"),
                                 ("check new.csv --baseline new.csv --rules suite/mnist/testcases.yml",
                                  "libyaml-cpp-dev")]:
            with self.subTest(command):
                self.assertIn(package, self.tool(assay, *command.split(), fails=True))
        self.assertEqual(list(self.folder.glob("*never*")), [])

    def test_installed(self):
        self.tool("meson", "setup", "assay-build", ROOT, "-Dcli=disabled", f"--prefix={self.folder}/prefix")
        self.tool("meson", "install", "-C", "assay-build")
        self.configure(f"--pkg-config-path={self.folder}/prefix/share/pkgconfig")
        self.build_and_run("json", "xlsx")  # One that names a library, and one that requires other packages.
