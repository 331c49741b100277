#!/usr/bin/env python3
"""Writes single_include/assay/ from include/assay/. With --check, only says whether that would change it."""
import argparse
import re
import sys

from headers import BODIES, LINKED_COMPONENTS, ROOT, Library

FOLDER = ROOT / "single_include/assay"

BANNER = """\
// assay {version}: tells whether a run changed, where, and why.
// Generated from include/assay/ by tests/tools/amalgamate.py: edit those files, not this one.
//
{use}

#if defined(ASSAY_VERSION) && !defined({core_guard})
#error "this source file already includes another copy of assay: another version, or its separate headers"
#endif
"""

CORE_USE = """\
// The core: comparing tensors, npy files, test assertions, baseline names, a profiler's report and the text writers.
// It needs C++20 and nothing else."""

FULL_USE = """\
// All of assay. It needs C++20 and the headers of Boost.Regex and range-v3. For the parts that need more, define
// these before including it:
//
//     ASSAY_WITH_JSON   reading JSON and safetensors   -lboost_json
//     ASSAY_WITH_ZIP    reading npz and gzip           -lzip -lz
//     ASSAY_WITH_XLSX   reading and writing xlsx       -lzip -lpugixml -lxlsxwriter
//     ASSAY_WITH_YAML   reading YAML                   -lyaml-cpp
//     ASSAY_WITH_PNG    writing PNG                    the headers of stb
//     ASSAY_WITH_ONNX   reading ONNX's files           the headers of protozero
//     ASSAY_WITH_ALL    all of the above
//
// ASSAY_WITH_ISAL, defined for every file and with -lisal, makes archives of tensors quicker to read."""

IMPLIED_MACROS = "".join(
    f"\n#if defined(ASSAY_WITH_{given}) && !defined(ASSAY_WITH_{implied})\n#define ASSAY_WITH_{implied}\n#endif"
    for given, implied in [*(("ALL", each.upper()) for each in LINKED_COMPONENTS), ("XLSX", "ZIP")]) + "\n"

INLINED_LINES = re.compile(r"^(#pragma once\n|#include <assay/.*\n+)", re.M)


def guard(library: Library, part: str) -> str:
    return f"ASSAY_DETAIL_{library.version.replace('.', '_')}_HAS_{part.upper()}"


def inlined(library: Library, name: str) -> str:
    return f"\n// ---- assay/{name}\n" + INLINED_LINES.sub("", BODIES.sub("", library.headers[name].text))


def section(library: Library, part: str, linked: tuple[str, ...], names: list[str]) -> str:
    """Each section has its own guard, so the two files can meet, and a later #include can opt in to more."""
    conditions = [f"defined(ASSAY_WITH_{each.upper()})" for each in linked] + [f"!defined({guard(library, part)})"]
    text = f"\n#if {' && '.join(conditions)}\n#define {guard(library, part)}\n"
    # What only bodies need is left out with them.
    declared = set(library.in_include_order(name for name, header in library.headers.items() if header.is_public))
    for_bodies = [name for name in names if name not in declared]
    text += "".join(inlined(library, name) for name in names if name in declared)
    if for_bodies:
        text += f"\n#if ASSAY_DEFINE_BODIES\n{''.join(inlined(library, name) for name in for_bodies)}\n#endif\n"
    return text + f"\n#endif  // {guard(library, part)}\n"


def single_headers(library: Library) -> dict[str, str]:
    core = library.in_include_order(reached for name, header in library.headers.items() if header.in_core_tier
                                    for reached in library.closures[name])
    by_needs: dict[tuple[str, ...], list[str]] = {}
    for name in library.in_include_order(library.headers):
        if name not in core:
            needs = library.components(name)
            by_needs.setdefault(tuple(each for each in LINKED_COMPONENTS if each in needs), []).append(name)

    def banner(use: str) -> str:
        return BANNER.format(version=library.version, use=use, core_guard=guard(library, "core"))

    core_section = section(library, "core", (), core)
    # A header needs all that its includes need, so the sections with fewer needs go first.
    others = "".join(section(library, "_".join(needs) or "jobs", needs, by_needs[needs])
                     for needs in sorted(by_needs, key=lambda needs: (len(needs), needs)))
    return {"assay_core.hpp": banner(CORE_USE) + core_section,
            "assay.hpp": banner(FULL_USE) + IMPLIED_MACROS + core_section + others}


def stale_files(library: Library) -> list[str]:
    return [name for name, text in single_headers(library).items()
            if not (FOLDER / name).is_file() or (FOLDER / name).read_text("utf-8") != text]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    library = Library.load()
    if parser.parse_args().check:
        if stale := stale_files(library):
            sys.exit(f"out of date: {', '.join(stale)}. Run tests/tools/amalgamate.py")
        return
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, text in single_headers(library).items():
        (FOLDER / name).write_text(text, "utf-8")


if __name__ == "__main__":
    main()
