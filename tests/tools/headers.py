"""The library's headers as a graph, read from their #include lines."""
import re
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Iterable, Mapping

ROOT = Path(__file__).resolve().parents[2]

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"]+)[>"].*\n', re.M)

# How a header ends whose functions can be compiled once.
BODIES = re.compile(r"\n#if ASSAY_DEFINE_BODIES\n#include <assay/(.*)>\n#endif\n\Z")

DETAIL_BLOCK = re.compile(r"^namespace ([^{\n]*detail\S*) {\n(?:[^\n]*\n}$|.*?^}  // namespace \1$)", re.S | re.M)
DECLARATION = re.compile(r"""^(?:(?:struct|class|enum\ class)\ (\w+)\ [{:]
                                 |(?:concept|using)\ (\w+)\ =
                                 |\#define\ (ASSAY_(?!DETAIL|API|DEFINE_BODIES)\w+)
                                 |(?!static_assert|requires|template)[\w[][^(\n=]*\ (\w+)\()""", re.M | re.X)

# The component that brings each library, by the start of its headers' names. "assay" needs include paths only.
COMPONENT_OF = {"boost/regex": "assay", "range/v3/": "assay", "boost/json": "json", "zip.h": "zip",
                "zlib.h": "zip", "pugixml.hpp": "xlsx", "xlsxwriter.h": "xlsx", "yaml-cpp/": "yaml",
                "stb/": "png", "stb_": "png", "protozero/": "onnx"}
LINKED_COMPONENTS = ("json", "zip", "xlsx", "yaml", "png", "onnx")
SYSTEM_HEADER = re.compile(r"[a-z_]+|sys/\w+\.h|(fcntl|unistd|io|dirent|sched|cpuid|\w+intrin|arm_neon)\.h")

# The core tier: these, which may need nothing but the standard library and the OS, and all that they include.
CORE_TIER = ("core/*", "core/detail/*", "testing/*", "io/mapped_reads.hpp",
             "tensor/compare.hpp", "tensor/npy.hpp", "tensor/*_rule.hpp", "tensor/*_rules.hpp",
             "dump/capture*.hpp", "dump/compare.hpp", "dump/fingerprint.hpp", "dump/rule_choice.hpp",
             "baseline/*naming.hpp", "baseline/discovery.hpp", "profile/result.hpp", "profile/profile_report.hpp",
             "profile/cutlass.hpp", "write/pretty.hpp", "write/csv.hpp", "write/junit.hpp", "write/json.hpp",
             "write/markdown.hpp", "write/compose.hpp", "write/sorted_by.hpp")


def component_of(external: str) -> str | None:
    return next((component for start, component in COMPONENT_OF.items() if external.startswith(start)), None)


@dataclass(frozen=True)
class Header:
    name: str  # as in "core/error.hpp"
    text: str

    @cached_property
    def includes(self) -> list[str]:
        """What it includes in either way of compiling, so not its bodies."""
        return [name.removeprefix("assay/") for name in INCLUDE.findall(BODIES.sub("", self.text))
                if name.startswith("assay/")]

    @cached_property
    def bodies(self) -> str | None:
        """The header in detail/impl/ that defines what this one declares as ASSAY_API."""
        return found[1] if (found := BODIES.search(self.text)) else None

    @property
    def holds_bodies(self) -> bool:
        return "/detail/impl/" in self.name

    @cached_property
    def externals(self) -> list[str]:
        """But for ISA-L, which is only included where the user asks for it."""
        return [name for name in INCLUDE.findall(self.text) if not name.startswith(("assay/", "isa-l/"))]

    @property
    def is_public(self) -> bool:
        return "/detail/" not in self.name

    @cached_property
    def public_names(self) -> list[str]:
        """The types, concepts, functions and macros that it declares outside `detail`. It counts on clang-format."""
        if self.holds_bodies:
            return []
        declared = DECLARATION.findall(DETAIL_BLOCK.sub("", self.text))
        return list(dict.fromkeys(name for groups in declared if (name := "".join(groups))))

    @property
    def in_core_tier(self) -> bool:
        return any(Path(self.name).match(pattern) for pattern in CORE_TIER)


class Library:
    def __init__(self, texts: Mapping[str, str]):
        self.headers = {name: Header(name, text) for name, text in sorted(texts.items())}

    @classmethod
    def load(cls) -> "Library":
        folder = ROOT / "include/assay"
        return cls({path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.hpp")})

    @cached_property
    def closures(self) -> dict[str, set[str]]:
        """Each header with all that it includes when header-only, however indirectly.

        Raises CycleError for a cycle, other than that between a header and its own bodies.
        """
        owners = {header.bodies: name for name, header in self.headers.items() if header.bodies}
        graph = {name: [*(each for each in header.includes if each != owners.get(name)), *filter(None, [header.bodies])]
                 for name, header in self.headers.items()}
        found: dict[str, set[str]] = {}
        for name in TopologicalSorter(graph).static_order():
            found[name] = {name}.union(*(found[included] for included in graph[name]))
        return found | {bodies: found[owner] for bodies, owner in owners.items()}

    def externals(self, name: str) -> set[str]:
        return {external for reached in self.closures[name] for external in self.headers[reached].externals}

    def components(self, name: str) -> set[str]:
        """What a user of this header must link or find."""
        return {component for external in self.externals(name) if (component := component_of(external))}

    def components_compiled_once(self, name: str) -> set[str]:
        """What compiling this header needs when the bodies of those that it includes are compiled elsewhere."""
        return {component for reached in self.in_include_order([name])
                for external in self.headers[reached].externals if (component := component_of(external))}

    def in_include_order(self, names: Iterable[str]) -> list[str]:
        """These headers and all that they include but bodies, each after those it includes and otherwise by name."""
        ordered: dict[str, None] = {}

        def visit(name: str) -> None:
            if name not in ordered:
                for included in self.headers[name].includes:
                    visit(included)
                ordered[name] = None

        for name in sorted(names):
            visit(name)
        return list(ordered)

    @property
    def version(self) -> str:
        return re.findall(r'ASSAY_VERSION "(.*)"', self.headers["core/version.hpp"].text)[0]
