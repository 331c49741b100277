"""The headers hold up in whatever a host program does around them."""
import re
import shutil

from headers import ROOT, Library
from workshop import CLANG, COMPILERS, HERE, INCLUDE, LIBRARIES, SEPARATE, STRICT, WorkshopTest, like_windows, thorough

# The concept, the header, and a call that gives it the policy `wrong`.
WRONG_POLICIES = [
    ("verdict_rule", "tensor/compare.hpp", "(void)assay::compare(values, values, wrong{})"),
    ("tensor_metric", "tensor/compare.hpp", "wrong w; (void)assay::compare(values, values, assay::auto_rule(), {}, w)"),
    ("tensor_element", "tensor/view.hpp", "assay::tensor_view<wrong>* view"),
    ("tensor_traits", "tensor/compare.hpp",
     "struct m { float* data() const; int size() const, rows() const; }; (void)assay::compare(m(), values)"),
    ("report_writer", "core/writer.hpp", "assay::write_report({}, wrong{})"),
    ("dump_layout", "dump/layout.hpp", "assay::any_layout layout = wrong{}"),
    ("baseline_naming", "baseline/naming.hpp", 'assay::find_baseline("", {}, wrong{})'),
    ("log_extractor", "baseline/extractor.hpp", 'assay::extract_log("", wrong{})'),
    ("ir_reader", "trace/ir_reader.hpp", "assay::any_ir_reader reader = wrong{}"),
]


class GoodGuest(WorkshopTest):
    @thorough
    def test_all_headers_link_from_two_files_after_windows_macros_and_without_rtti(self):
        library = Library.load()
        self.write("all.cpp", like_windows(library) +
                   "".join(f"#include <assay/{name}>\n" for name in library.headers) +
                   '#if !defined(min) || !defined(max)\n#error "the macros are gone"\n#endif\n')
        self.write("main.cpp", "int main() {}\n")
        for compiler in COMPILERS:
            with self.subTest(compiler):
                self.tool(compiler, *STRICT, INCLUDE, "-fno-rtti", "-c", "all.cpp", "-o", "first.o")
                shutil.copy(self.folder / "first.o", self.folder / "second.o")
                self.tool(compiler, "main.cpp", "first.o", "second.o", *LIBRARIES)
                self.tool("./a.out")

    def test_an_older_standard_gets_one_plain_error(self):
        public = [f"include/assay/{name}" for name, header in Library.load().headers.items() if header.is_public]
        singles = ["single_include/assay/assay_core.hpp", "single_include/assay/assay.hpp"]
        for compiler, headers in [("g++", public + singles), (CLANG, public[:1] + singles)]:
            for header in headers:
                with self.subTest(header=header, compiler=compiler):
                    self.write("old.cpp", f'#include "{ROOT / header}"\nassay::error unknown;\n')
                    said = self.tool(compiler, "-std=c++17", INCLUDE, "-fsyntax-only", "old.cpp", fails=True)
                    [reason, stop] = re.findall(r"error: (.*)", said)
                    self.assertIn("assay needs C++20", reason)
                    self.assertIn("stopping at the error above", stop)

    def test_a_nan_still_fails_under_fast_math(self):
        for compiler in COMPILERS:
            with self.subTest(compiler):
                self.tool(compiler, *STRICT, INCLUDE, "-O2", "-ffast-math", "-fno-rtti",
                          HERE / "programs/fast_math.cpp")
                self.tool("./a.out")

    def test_a_file_that_calls_compare_compiles_no_kernel_when_the_library_is_compiled_once(self):
        self.tool("g++", *STRICT, INCLUDE, SEPARATE, "-c", HERE / "consumer/use_core.cpp", "-o", "floats.o")
        self.assertIn("compare_tensors", self.tool("nm", "--demangle", "--undefined-only", "floats.o"))
        self.assertNotRegex(self.tool("nm", "--demangle", "floats.o"), "kernel|causes|statistics_metric")

    def test_one_file_can_hold_the_bodies_for_the_others(self):
        self.write("assay.cpp", "#define ASSAY_IMPLEMENTATION\n#include <assay/io/text_reader.hpp>\n")
        self.write("main.cpp", '#include <assay/io/text_reader.hpp>\nint main() { assay::text_reader("main.cpp"); }\n')
        self.tool(CLANG, *STRICT, INCLUDE, SEPARATE, "-c", "main.cpp", "assay.cpp")
        self.assertIn("text_reader", self.tool(CLANG, "main.o", fails=True))
        self.tool(CLANG, "main.o", "assay.o")
        self.tool("./a.out")

    def test_a_wrong_policy_gives_a_short_error_that_names_the_concept(self):
        for concept, header, call in WRONG_POLICIES:
            self.write("wrong.cpp", f"#include <assay/{header}>\nstruct wrong {{}};\n"
                                    f"void use(const float (&values)[2]) {{ {call}; }}\n")
            for compiler in COMPILERS:
                with self.subTest(concept=concept, compiler=compiler):
                    said = self.tool(compiler, "-std=c++20", INCLUDE, SEPARATE, "-fsyntax-only", "wrong.cpp",
                                     fails=True)
                    self.assertRegex(said, rf"\b{concept}\b")
                    self.assertEqual(len(re.findall(r": error: ", said)), 1, said)
                    self.assertLessEqual(len(said.splitlines()), 60, said)
