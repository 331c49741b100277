"""A user's Meson project gets every component from a subproject, and from an installed assay."""
import json
import shutil

from headers import ROOT
from workshop import HERE, WorkshopTest


class Consumer(WorkshopTest):
    def configure(self, *options):
        shutil.copytree(HERE / "consumer", self.folder / "consumer", dirs_exist_ok=True)
        self.tool("meson", "setup", "build", "consumer", *options, CXX="clang++-16")

    def build_and_run(self, *components):
        self.tool("meson", "compile", "-C", "build", "-j1", *(f"use_{each}" for each in components))
        self.assertRegex(self.tool("meson", "test", "-C", "build", "--no-rebuild", *components),
                         rf"Ok: +{len(components)}\b")

    def test_subproject(self):
        self.copy_sources("consumer/subprojects/assay")
        self.configure("--force-fallback-for=assay")
        self.build_and_run("core", "assay", "json", "zip", "xlsx", "yaml", "png", "onnx")
        commands = json.loads((self.folder / "build/compile_commands.json").read_text())
        self.assertEqual(len(list(self.folder.glob("build/**/*.o"))), 8, "assay should build nothing unasked")
        for each in (each for each in commands if "/use_" in each["file"]):
            self.assertNotRegex(each["command"], "-Wconversion|-Wpedantic|-O2")

    def test_subproject_compiled_once(self):
        self.copy_sources("consumer/subprojects/assay")
        self.configure("--force-fallback-for=assay", "-Dassay:components=core", "-Dwanted=core")
        self.build_and_run("compiled")

    def test_installed(self):
        self.tool("meson", "setup", "assay-build", ROOT, "-Dcli=disabled", f"--prefix={self.folder}/prefix")
        self.tool("meson", "install", "-C", "assay-build")
        self.configure(f"--pkg-config-path={self.folder}/prefix/share/pkgconfig")
        self.build_and_run("json", "xlsx")  # One that names a library, and one that requires other packages.
