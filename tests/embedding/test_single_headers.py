"""The single headers work when they are all that a user has copied."""
import re
import shutil
import unittest

from headers import ROOT, Library
from workshop import CLANG, HERE, LIBRARIES, SEPARATE, STRICT, WorkshopTest, like_windows, thorough

NVCC = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")


class SingleHeaders(WorkshopTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "single_include", self.folder / "ours")
        self.version = Library.load().version
        core = (ROOT / "single_include/assay/assay_core.hpp").read_text("utf-8")
        (self.folder / "theirs/assay").mkdir(parents=True)
        self.write("theirs/assay/assay_core.hpp",
                   core.replace(self.version.replace(".", "_"), "9_9_9").replace(f'"{self.version}"', '"9.9.9"'))

    def defined_symbols(self, name):
        return {line.split()[0] for line in self.tool("nm", "--defined-only", "--extern-only", "-P", name).splitlines()}

    def test_both_meet_in_one_file_and_beside_another_version(self):
        self.tool(CLANG, *STRICT, "-Itheirs", "-c", HERE / "programs/core_user.cpp", "-MD")
        self.assertNotRegex((self.folder / "core_user.d").read_text(), "/(boost|range|stb|yaml-cpp)/|zip|pugi|xlsx")

        # The whole library is slow to compile, so this also stands for a host with <windows.h> and without RTTI.
        self.write("host.hpp", like_windows(Library.load()) + "#define ASSAY_WITH_ISAL\n")
        self.tool(CLANG, *STRICT, "-Iours", "-fno-rtti", "-include", "host.hpp", "-c", HERE / "programs/full_user.cpp")
        not_inline = re.findall(r"^\w+ [TDBR] (.*)", self.tool("nm", "--demangle", "full_user.o"), re.M)
        self.assertEqual(not_inline, ["main"], "two source files would both define these")

        ours, theirs = self.defined_symbols("full_user.o"), self.defined_symbols("core_user.o")
        self.assertTrue(all(any("compare_tensors" in name for name in each) for each in (ours, theirs)))
        self.assertEqual([name for name in ours & theirs if "assay" in name], [])
        self.tool(CLANG, "full_user.o", "core_user.o", *LIBRARIES)
        self.assertEqual(self.tool("./a.out").split(), [self.version, "name,verdict,message", "9.9.9,fail,"])

    @thorough
    def test_one_file_compiles_the_bodies_for_all_the_others(self):
        self.write("assay.cpp", "#define ASSAY_IMPLEMENTATION\n#include <assay/assay_core.hpp>\n")
        self.write("main.cpp", '#include <string>\nstd::string core_user();\n'
                               'int main() { return core_user().find(",fail,") == std::string::npos; }\n')
        self.tool(CLANG, *STRICT, SEPARATE, "-Iours", "-c", "main.cpp", HERE / "programs/core_user.cpp")
        self.assertIn("compare_tensors", self.tool(CLANG, "main.o", "core_user.o", fails=True))
        self.tool(CLANG, *STRICT, SEPARATE, "-Iours", "assay.cpp", "main.o", "core_user.o")
        self.tool("./a.out")

    def test_two_versions_in_one_file_are_refused(self):
        self.write("both.cpp", '#include "ours/assay/assay_core.hpp"\n#include "theirs/assay/assay_core.hpp"\n')
        self.assertIn("already includes another copy of assay",
                      self.tool("g++", "-std=c++20", "-E", "both.cpp", "-o", "both.ii", fails=True))

    def test_each_component_can_be_asked_for_alone(self):
        marks = {"json": "BOOST_JSON_DECL", "zip": "_HAD_ZIP_H", "xlsx": "PUGIXML_VERSION", "yaml": "YAML_CPP_API",
                 "png": "STBTT_DEF", "onnx": "PROTOZERO_VARINT_HPP"}
        for component in [*marks, "nothing"]:
            with self.subTest(component):
                macros = self.tool("g++", "-std=c++20", "-E", "-dM", f"-DASSAY_WITH_{component.upper()}", "-x", "c++",
                                   "ours/assay/assay.hpp")
                self.assertEqual({name for name, mark in marks.items() if f"#define {mark} " in macros},
                                 {"xlsx": {"xlsx", "zip"}, "nothing": set()}.get(component, {component}))

    @unittest.skipUnless(NVCC, "there is no nvcc")
    def test_the_core_compiles_in_a_cuda_file(self):
        self.tool(NVCC, "-std=c++20", "--Werror=all-warnings", "-Iours", ROOT / "examples/cuda_axpy.cu")
