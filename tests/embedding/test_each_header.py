"""Each public header compiles alone. ASSAY_ALONE_COMPILER names a compiler other than clang.

A header is compiled on top of one of the headers that it includes anyway, precompiled. It then sees just what it would
see alone, at a fraction of the cost. Unless ASSAY_THOROUGH=1, the bodies are left out, as when compiled once.
"""
import os
import subprocess

from headers import Library, component_of
from workshop import CLANG, INCLUDE, SEPARATE, STRICT, THOROUGH, WorkshopTest

COMPILER = os.environ.get("ASSAY_ALONE_COMPILER", CLANG)
FLAGS = [*STRICT] if THOROUGH else [*STRICT, SEPARATE]


def by_base(library):
    """For each header that is worth precompiling, those to compile on top of it. Under None, the rest."""
    closures = library.closures if THOROUGH else {name: set(library.in_include_order([name]))
                                                  for name in library.headers}
    weight = {}
    for name, closure in closures.items():
        externals = {external for each in closure for external in library.headers[each].externals}
        weight[name] = (sum(400_000 if component_of(each) else 25_000 for each in externals) +
                        sum(len(library.headers[each].text) for each in closure))
    base_of = dict.fromkeys(name for name, header in library.headers.items() if header.is_public)
    users = {base: [name for name in base_of if base in closures[name]] for base in library.headers}

    def saving(base):
        return sum(max(0, weight[base] - weight.get(base_of[name], 0)) for name in users[base]) - 1.5 * weight[base]

    while saving(best := max(library.headers, key=saving)) > 0:
        base_of.update({name: best for name in users[best] if weight[best] > weight.get(base_of[name], 0)})
    return {base: [name for name in base_of if base_of[name] == base != name] for base in set(base_of.values())}


class EachHeader(WorkshopTest):
    def faults(self, library, include=INCLUDE):
        def attempt(name, file, *flags):
            self.write(file, f"#include <assay/{name}>\n")
            done = subprocess.run([COMPILER, *FLAGS, "-Winvalid-pch", include, file, *flags], cwd=self.folder,
                                  capture_output=True, text=True)
            return [f"{name}:\n{done.stderr[:1500]}"] if done.returncode != 0 else []

        for base, names in by_base(library).items():
            if base:
                (self.folder / "base.hpp.gch").unlink(missing_ok=True)
                yield from attempt(base, "base.hpp", "-o", "base.hpp.gch",
                                   *(["-fpch-instantiate-templates"] if "clang" in COMPILER else []))
            for name in names:
                yield from attempt(name, "alone.cpp", "-fsyntax-only", *(["-include", "base.hpp"] if base else []))

    def test_compiles_alone(self):
        if faults := list(self.faults(Library.load())):
            self.fail("\n".join(faults))

    def test_the_check_finds_a_missing_include(self):
        texts = {"a.hpp": "#pragma once\n#include <cstddef>\nstruct a {};\n",
                 "b.hpp": "#pragma once\n#include <assay/a.hpp>\nstruct b : a {};\n",
                 "c.hpp": "#pragma once\n#include <assay/a.hpp>\nstruct c : b {};\n"}
        (self.folder / "assay").mkdir()
        for name, text in texts.items():
            self.write(f"assay/{name}", text)
        self.assertEqual(by_base(Library(texts)), {"a.hpp": ["b.hpp", "c.hpp"]})
        faults = self.faults(Library(texts), include=f"-I{self.folder}")
        self.assertEqual([fault.split(":")[0] for fault in faults], ["c.hpp"])
