"""Each public header compiles alone. ASSAY_ALONE_COMPILER names a compiler other than clang.

With clang 16, a header is compiled on top of the heaviest header that it includes anyway, precompiled in the same way.
It then sees just what it would see alone, at a fraction of the cost. Clang 19 crashes on such chains.
Unless ASSAY_THOROUGH=1 or a compiler is named, the bodies are left out, as when the library is compiled once.
"""
import os
import subprocess
import unittest
from collections import Counter, defaultdict

from headers import Library, component_of
from workshop import CLANG, INCLUDE, SEPARATE, STRICT, THOROUGH, WorkshopTest

COMPILER = os.environ.get("ASSAY_ALONE_COMPILER", CLANG)
CAN_CHAIN = COMPILER.endswith("clang++-16")
IS_ASKED_FOR = THOROUGH or "ASSAY_ALONE_COMPILER" in os.environ
FLAGS = [*STRICT] if IS_ASKED_FOR else [*STRICT, SEPARATE]


def by_base(library):
    """For each header that is worth precompiling, those to compile on top of it. Under None, the rest."""
    closures = library.closures if IS_ASKED_FOR else {name: set(library.in_include_order([name]))
                                                      for name in library.headers}
    weight = {}
    for name, closure in closures.items():
        externals = {external for each in closure for external in library.headers[each].externals}
        weight[name] = (sum(400_000 if component_of(each) else 25_000 for each in externals) +
                        sum(len(library.headers[each].text) for each in closure))
    public = [name for name, header in library.headers.items() if header.is_public]
    users = Counter(each for name in public for each in closures[name] - {name})
    bases = {name for name, header in library.headers.items() if header.is_public or users[name] > 1}
    on_top = defaultdict(list)
    waiting, placed = public, set(public)
    while waiting:
        name = waiting.pop()
        lighter = [each for each in closures[name] & bases
                   if weight[each] < weight[name] and not library.headers[each].holds_bodies]
        base = max(sorted(lighter), key=weight.get, default=None)
        on_top[base].append(name)
        if base and base not in placed:
            placed.add(base)
            waiting.append(base)
    return dict(on_top)


class EachHeader(WorkshopTest):
    def faults(self, library, include=INCLUDE):
        on_top = by_base(library) if CAN_CHAIN else {
            None: [name for name, header in library.headers.items() if header.is_public]}

        def check(name, base_flags):
            source = self.write(name.replace("/", "-"), f"#include <assay/{name}>\n")
            precompiled = source.with_suffix(".pch")
            action = ["-fpch-instantiate-templates", "-o", precompiled] if name in on_top else ["-fsyntax-only"]
            done = subprocess.run([COMPILER, *FLAGS, include, *base_flags, *action, source], capture_output=True,
                                  text=True)
            if done.returncode != 0:
                yield f"{name}:\n{done.stderr[:1500]}"
                return
            for each in on_top.get(name, []):
                yield from check(each, ["-include-pch", precompiled])
            precompiled.unlink(missing_ok=True)

        return [fault for name in on_top[None] for fault in check(name, [])]

    @unittest.skipUnless(CAN_CHAIN or IS_ASKED_FOR, "it is slow without clang 16; ASSAY_THOROUGH=1 runs it")
    def test_compiles_alone(self):
        if faults := self.faults(Library.load()):
            self.fail("\n".join(faults))

    def test_the_check_finds_a_missing_include(self):
        texts = {"a.hpp": "#pragma once\n#include <cstddef>\nstruct a {};\n",
                 "b.hpp": "#pragma once\n#include <assay/a.hpp>\nstruct b : a {};\n",
                 "c.hpp": "#pragma once\n#include <assay/a.hpp>\nstruct c : b {};\n",
                 "d.hpp": "#pragma once\n#include <assay/b.hpp>\nstruct d : b {};\n"}
        (self.folder / "assay").mkdir()
        for name, text in texts.items():
            self.write(f"assay/{name}", text)
        self.assertEqual({base: set(names) for base, names in by_base(Library(texts)).items()},
                         {None: {"a.hpp"}, "a.hpp": {"b.hpp", "c.hpp"}, "b.hpp": {"d.hpp"}})
        faults = self.faults(Library(texts), include=f"-I{self.folder}")
        self.assertEqual([fault.split(":")[0] for fault in faults], ["c.hpp"])
