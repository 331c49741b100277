"""CPack's packages hold the library, and an executable that runs the main job, as docs/ci.md's recipes have it."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import yaml
from headers import ROOT
from workshop import WorkshopTest

BUILD = Path(os.environ.get("ASSAY", "build/bin/assay")).resolve().parents[1]
RECIPES = [yaml.safe_load(block)
           for block in re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"), re.S)]


@unittest.skipUnless((BUILD / "CPackConfig.cmake").exists(), "ASSAY is not in a CMake build folder")
class Packages(WorkshopTest):
    def pack(self, generator, pattern):
        self.tool("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.folder)
        [package] = self.folder.glob(pattern)
        return package

    def assert_works(self, prefix):
        for name in ("include/assay/tensor/compare.hpp", "share/cmake/assay/assay-config.cmake",
                     "share/pkgconfig/assay.pc"):
            self.assertTrue((prefix / name).is_file(), name)
        np.save(self.folder / "expected.npy", np.float32([1, 2, 3]))
        np.save(self.folder / "actual.npy", np.float32([1, 2, 4]))
        self.tool(prefix / "bin/assay", "compare", "expected.npy", "expected.npy")
        self.assertIn("1 failed", self.tool(prefix / "bin/assay", "compare", "actual.npy", "expected.npy", fails=True))

    def test_deb(self):
        package = self.pack("DEB", "assay_*.deb")
        self.assertIn("libzip", self.tool("dpkg-deb", "--field", package, "Depends"))
        self.tool("dpkg-deb", "--extract", package, "root")
        self.assertEqual(list(self.folder.glob("root/**/*.so*")), [])
        self.assert_works(self.folder / "root/usr")

    def test_tarball(self):
        tarball = self.pack("TGZ", "assay-*.tar.gz")
        prefix = self.folder / "bare/prefix"
        prefix.mkdir(parents=True)
        self.tool("tar", "--extract", "--strip-components=1", "--file", tarball, "--directory", prefix)
        self.assert_works(prefix)
        self.check_github_recipe(tarball)
        self.check_gitlab_recipe(tarball)
        self.check_needs_only_glibc(prefix)

    def check_needs_only_glibc(self, prefix):
        loaded = [Path(name) for name in re.findall(r"(/\S+) \(0x", self.tool("ldd", prefix / "bin/assay"))]
        outside = [path for path in loaded if prefix not in path.resolve().parents]
        self.assertEqual([path for path in outside if not re.match(r"ld-|lib[cm]\.so", path.name)], [])
        for path in set(loaded) - set(outside):
            self.assertTrue(Path(f"{path}.copyright").is_file(), path)

        bare = prefix.parent
        if subprocess.run("chroot / true", shell=True, capture_output=True).returncode != 0:
            self.skipTest("only root can run it where there is nothing else")
        (bare / "lib").mkdir()
        for path in outside:
            shutil.copy(path, bare / "lib")
        np.savez_compressed(bare / "expected.npz", x=np.ones(3))
        np.savez_compressed(bare / "actual.npz", x=np.zeros(3))
        (bare / "tmp").mkdir()
        # Without /proc, the loader knows the executable's folder only if it is given the path.
        [loader] = [f"/lib/{path.name}" for path in outside if path.name.startswith("ld-")]
        said = self.tool("chroot", bare, loader, "/prefix/bin/assay", "compare", "actual.npz", "expected.npz", "-o",
                         "report.xlsx", fails=True, TMPDIR="/tmp")
        self.assertIn("1 failed", said)
        self.assertTrue((bare / "report.xlsx").is_file())

    def run_recipe(self, commands, tarball, artifacts):
        """In a user's checkout, with a sound model, a faulty one, and one whose fault is in a file of text."""
        checkout = Path(tempfile.mkdtemp(dir=self.folder))
        for name in ("tools", "reference", "made"):
            (checkout / name).mkdir()
        shutil.copy(tarball, checkout / "tools")
        np.save(checkout / "reference/logits.npy", np.float32([1, 2, 3]))
        (checkout / "run_model").write_text('#!/bin/sh\nmkdir -p "$1" && cp made/* "$1"\n')
        (checkout / "run_model").chmod(0o755)
        for last, text, failures in [(3, False, 0), (4, False, 1), (3, True, 1)]:
            if text:
                np.savetxt(checkout / "reference/scores.txt", [1, 2, 3])
                np.savetxt(checkout / "made/scores.txt", [1, 2, 4])
            np.save(checkout / "made/logits.npy", np.float32([1, 2, last]))
            self.tool("bash", "-e", "-c", "\n".join([f"cd {checkout}", *commands]), fails=bool(failures),
                      GITHUB_STEP_SUMMARY=str(checkout / "summary.md"))
            self.assertEqual(len(ElementTree.parse(checkout / "junit.xml").findall(".//failure")), failures)
            for name in artifacts:
                self.assertTrue((checkout / name).is_file(), name)
        return checkout

    def check_github_recipe(self, tarball):
        *steps, upload = RECIPES[0]["jobs"]["accuracy"]["steps"]
        commands = [step["run"] for step in steps if "run" in step]
        checkout = self.run_recipe(commands, tarball, upload["with"]["path"].split())
        self.assertIn("1 failed", (checkout / "summary.md").read_text("utf-8"))

    def check_gitlab_recipe(self, tarball):
        job = RECIPES[1]["accuracy"]
        self.run_recipe(job["script"], tarball, [*job["artifacts"]["paths"], job["artifacts"]["reports"]["junit"]])
