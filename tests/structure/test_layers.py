"""The rules of the library's structure, checked on its text."""
import re
import subprocess
import unittest
from pathlib import Path

import amalgamate
from headers import LINKED_COMPONENTS, ROOT, SYSTEM_HEADER, Library, component_of

LAYERS = [{"core"}, {"io"}, {"stats"}, {"write"}, {"tensor", "results"},
          {"dump", "baseline", "profile", "trend", "trace"}, {"testing"}]
DEPTH = {folder: depth for depth, folders in enumerate(LAYERS) for folder in folders}

NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])+'""", re.S)
WINDOWS_MACRO = re.compile(r"\b(?:min|max)\s*\(|\b(?:near|far|small)\b")
NAMESPACE = re.compile(r"^namespace assay::inline ASSAY_ABI\b.*?^}  // namespace assay::inline ASSAY_ABI\S*",
                       re.S | re.M)


def layer_faults(header):
    folder = header.name.split("/")[0]
    if folder not in DEPTH:
        yield f"{folder}/ is not a layer"
        return
    for included in header.includes:
        other = included.split("/")[0]
        if other != folder and DEPTH.get(other, len(LAYERS)) >= DEPTH[folder]:
            yield f"includes {included}, which is not in an earlier layer"


def tier_faults(library, header):
    for external in header.externals:
        if not component_of(external) and not SYSTEM_HEADER.fullmatch(external):
            yield f"includes {external}, which no component brings"
    needs = library.components(header.name)
    opening = header.text.split("#pragma once")[0].replace("\n///", "")
    if needs and (header.in_core_tier or "Standard library only" in opening):
        yield f"must need only the standard library, but needs {', '.join(sorted(needs))}"
    said = set(re.findall(r"assay::(\w+)", "".join(re.findall(r"Opt-in: link ([^.]*)", opening))))
    for component in LINKED_COMPONENTS:
        if component in needs and component not in said and not (component == "zip" and "xlsx" in said):
            yield f'does not say "Opt-in: link assay::{component}"'


def text_faults(header):
    if not header.text.startswith("///") or "\n#pragma once\n" not in header.text:
        yield "does not open with its purpose and #pragma once"
    for found in WINDOWS_MACRO.findall(NOT_CODE.sub("", header.text)):
        yield f'has "{found}", which is a macro of <windows.h>'
    for name in re.findall(r"^#define (\w+)", header.text, re.M):
        if not name.startswith(("ASSAY_", "STB")):
            yield f"defines {name} without the prefix ASSAY_"
    outside = NOT_CODE.sub("", NAMESPACE.sub("", header.text)).replace("\\\n", "")
    if stray := re.search(r"^(?!#|struct \w+;|namespace Eigen {$|}\s*$|\s*$).*", outside, re.M):
        yield f"has code outside the versioned namespace: {stray[0]}"


def place_faults(header):
    if header.is_public != bool(header.public_names):
        yield "has nothing public, so belongs in detail/" if header.is_public else "is detail, yet has public names"


def linkage_faults(library, header):
    if header.bodies and header.bodies != f"{header.name.split('/')[0]}/detail/impl/{Path(header.name).name}":
        yield f"has its bodies in {header.bodies}, not in a file of its own name in detail/impl/"
    if any(library.headers[included].holds_bodies for included in header.includes):
        yield "includes bodies other than last, under ASSAY_DEFINE_BODIES"
    if header.holds_bodies and not any(each.bodies == header.name for each in library.headers.values()):
        yield "holds bodies that no header includes"


def compiled_bodies():
    """Each header that the sources of assay::compiled include, with the components that it is included for."""
    found = {}
    for source in (ROOT / "include/assay/compiled").glob("*.cpp"):
        components = set()
        for line in source.read_text("utf-8").splitlines():
            if line.startswith(("#if", "#endif")):
                components = {name.lower().replace("jobs", "assay") for name in re.findall(r"ASSAY_WITH_(\w+)", line)}
            elif included := re.match(r"#include <assay/(.*/impl/.*)>", line):
                found[included[1]] = components
    return found


def documented_names():
    names = {}
    for section in (ROOT / "docs/headers.md").read_text("utf-8").split("\n## `assay/")[1:]:
        for header, row in re.findall(r"^\| `(\w+\.hpp)` \|(.*)", section, re.M):
            names[section.split("`")[0] + header] = re.findall(r"`(\w+)`", row)
    return names


def faults(library):
    return [f"{header.name} {fault}" for header in library.headers.values()
            for fault in (*layer_faults(header), *tier_faults(library, header), *text_faults(header),
                          *place_faults(header), *linkage_faults(library, header))]


def header_text(*includes, opening="A header.", body=""):
    return (f"/// {opening}\n#pragma once\n" + "".join(f"#include <{name}>\n" for name in includes) +
            f"namespace assay::inline ASSAY_ABI {{\nstruct a {{}};\n{body}\n}}  // namespace assay::inline ASSAY_ABI\n")


class TheLibrary(unittest.TestCase):
    maxDiff = None

    def test_keeps_its_layers_tiers_and_names(self):
        self.assertEqual(faults(Library.load()), [])

    def test_has_just_the_public_names_that_the_manual_promises(self):
        self.assertEqual({name: header.public_names for name, header in Library.load().headers.items()
                          if header.is_public}, documented_names())

    def test_compiles_all_bodies_once_where_their_components_are_present(self):
        library = Library.load()
        self.assertEqual(compiled_bodies(), {name: library.components_compiled_once(name)
                                             for name, header in library.headers.items() if header.holds_bodies},
                         "a body under a condition also needs stand-ins in compiled/components.cpp")

    def test_has_one_version(self):
        library = Library.load()
        self.assertIn(f"ASSAY_ABI v{library.version.replace('.', '_')}\n", library.headers["core/version.hpp"].text)
        self.assertIn(f"version: '{library.version}'", (ROOT / "meson.build").read_text())
        self.assertIn(f'version = "{library.version}"', (ROOT / "pyproject.toml").read_text())

    def test_has_single_headers_that_are_up_to_date(self):
        self.assertEqual(amalgamate.stale_files(Library.load()), [], "run tests/tools/amalgamate.py")

    @unittest.skipUnless((ROOT / ".git").exists(), "this is not a git checkout")
    def test_has_only_the_agreed_top_level(self):
        tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
        allowed = {"include", "single_include", "examples", "tests", "docs", "README.md", "CMakeLists.txt", "cmake",
                   "meson.build", "meson_options.txt", "pyproject.toml"}
        self.assertEqual({path.split("/")[0] for path in tracked if not path.startswith(".")} - allowed, set())


class TheCheck(unittest.TestCase):
    SOUND = {
        "core/a.hpp": header_text("vector", body="// max(a, b)\nint n = (std::max)(1'0, 2), c = '\"', *s = \"min(\";"),
        "io/json.hpp": header_text("assay/core/a.hpp", "boost/json.hpp", opening="Opt-in: link assay::json."),
        "trend/t.hpp": header_text("range/v3/view/zip.hpp"),
    }

    def test_passes_a_sound_library(self):
        self.assertEqual(faults(Library(self.SOUND)), [])

    def test_finds_each_kind_of_fault(self):
        for name, text, fault in [
            ("io/b.hpp", header_text("assay/trend/t.hpp"), "not in an earlier layer"),
            ("dump/b.hpp", header_text("assay/trend/t.hpp"), "not in an earlier layer"),
            ("misc/b.hpp", header_text(), "not a layer"),
            ("io/b.hpp", header_text("fmt/core.h"), "no component brings"),
            ("write/csv.hpp", header_text("boost/regex.hpp"), "only the standard library"),
            ("testing/b.hpp", header_text("assay/trend/t.hpp"), "only the standard library"),
            ("dump/b.hpp", header_text("assay/io/json.hpp"), "does not say"),
            ("io/b.hpp", header_text(body="int n = std::max(1, 2);"), "<windows.h>"),
            ("io/b.hpp", header_text(body="bool near = true;"), "<windows.h>"),
            ("io/b.hpp", header_text(body="#define CHECK 1"), "without the prefix"),
            ("io/b.hpp", header_text() + "namespace assay { int n; }\n", "outside the versioned namespace"),
            ("io/b.hpp", header_text().replace("#pragma once", ""), "#pragma once"),
            ("io/detail/b.hpp", header_text(), "yet has public names"),
            ("io/b.hpp", header_text().replace("ASSAY_ABI", "ASSAY_ABI::detail"), "belongs in detail/"),
            ("io/detail/impl/b.hpp", header_text(), "that no header includes"),
        ]:
            with self.subTest(name=name, fault=fault):
                found = faults(Library({**self.SOUND, name: text}))
                self.assertEqual(len(found), 1, found)
                self.assertIn(fault, found[0])

    def test_sees_a_single_header_drift(self):
        texts = {name: header.text for name, header in Library.load().headers.items()}
        texts["core/error.hpp"] += "// a change\n"
        self.assertEqual(amalgamate.stale_files(Library(texts)), ["assay_core.hpp", "assay.hpp"])
