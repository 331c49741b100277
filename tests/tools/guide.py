"""Reads the pages of docs/guide/ as steps that a test can follow."""
import doctest
import re
from dataclasses import dataclass
from pathlib import Path

GUIDE = Path(__file__).resolve().parents[2] / "docs/guide"
BLOCK = re.compile(r"(?:as\s`(?P<file>[\w.]+)`:\n\n)?^```(?P<language>\w*)\n(?P<text>.*?)^```", re.S | re.M)


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    file: str | None  # From the words before it: "Save this as `main.cpp`:".


def blocks_of(page: str) -> list[Block]:
    return [Block(**found.groupdict()) for found in BLOCK.finditer((GUIDE / page).read_text("utf-8"))]


def commands_of(console: Block) -> list[tuple[str, str]]:
    """Each command, with the output that the page shows for it."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", console.text, re.M)


def shows(shown: str, printed: str) -> bool:
    """Whether a page is true to what was printed. "..." stands for any text."""
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.DONT_ACCEPT_TRUE_FOR_1
    return doctest.OutputChecker().check_output(shown, printed, flags)
