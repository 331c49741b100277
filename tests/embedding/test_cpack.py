"""CPack's packages hold the library, and an executable that runs the main job."""
import os
import unittest
from pathlib import Path

import numpy as np
from workshop import WorkshopTest

BUILD = Path(os.environ.get("ASSAY", "build/bin/assay")).resolve().parents[1]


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
        self.assertIn("libzip4", self.tool("dpkg-deb", "--field", package, "Depends"))
        self.tool("dpkg-deb", "--extract", package, "root")
        self.assert_works(self.folder / "root/usr")

    def test_tarball(self):
        self.tool("tar", "--extract", "--one-top-level=prefix", "--strip-components=1", "--file",
                  self.pack("TGZ", "assay-*.tar.gz"))
        self.assert_works(self.folder / "prefix")
