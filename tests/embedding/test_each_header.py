"""Each header compiles alone. ASSAY_ALONE_COMPILER names a compiler other than clang."""
import os
import subprocess

from headers import Library, component_of
from workshop import INCLUDE, STRICT, WorkshopTest

COMPILER = os.environ.get("ASSAY_ALONE_COMPILER", "clang++-16")


def builds_on(library):
    """For each header, the headers whose heaviest include it is; under None, those with no include of ours.

    A header is compiled on top of that include, precompiled. It sees just what it would see alone, at a fraction of
    the cost.
    """
    def weight(name):
        externals = sum(1_000_000 if component_of(each) else 50_000 for each in library.externals(name))
        return externals + sum(len(library.headers[each].text) for each in library.closures[name])

    followers = {}
    for name, header in library.headers.items():
        followers.setdefault(max(header.includes, key=weight, default=None), []).append(name)
    return followers


class EachHeader(WorkshopTest):
    def faults(self, followers, base=None, base_file=None, include=INCLUDE):
        for name in followers.get(base, []):
            source = self.write(name.replace("/", "."), f"#include <assay/{name}>\n")
            precompiled = source.with_name(source.name + ".gch")
            command = [COMPILER, *STRICT, include, "-x", "c++-header", source]
            command += ["-include", base_file] if base_file else []
            command += ["-o", precompiled] if name in followers else ["-fsyntax-only"]
            command += ["-fpch-instantiate-templates"] if "clang" in COMPILER else ["-Winvalid-pch"]
            done = subprocess.run(command, capture_output=True, text=True)
            if done.returncode != 0:
                yield f"{name}:\n{done.stderr[:1500]}"
            yield from self.faults(followers, name, source, include)
            precompiled.unlink(missing_ok=True)

    def test_compiles_alone(self):
        if faults := list(self.faults(builds_on(Library.load()))):
            self.fail("\n".join(faults))

    def test_the_check_finds_a_missing_include(self):
        texts = {"a.hpp": "#pragma once\nstruct a {};\n",
                 "b.hpp": "#pragma once\n#include <assay/a.hpp>\nstruct b : a {};\n",
                 "c.hpp": "#pragma once\n#include <assay/a.hpp>\nstruct c : b {};\n"}
        (self.folder / "assay").mkdir()
        for name, text in texts.items():
            self.write(f"assay/{name}", text)
        faults = self.faults(builds_on(Library(texts)), include=f"-I{self.folder}")
        self.assertEqual([fault.split(":")[0] for fault in faults], ["c.hpp"])
