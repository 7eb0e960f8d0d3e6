"""What the adapters share when they read source text."""

import os
import re
import textwrap
from functools import lru_cache
from pathlib import Path

from kemproof.base.files import Place
from kemproof.engine.prover import Excerpt

_M4 = re.compile(
    r"^(?:(?:changequote|changecom|define|divert|ifdef|include)\(|dnl\b)", re.MULTILINE
)
_MOST_LINES_BELOW_A_COMMENT = 2
_BETWEEN_COMMENTS = re.compile(r"(?<=\*[)/}])\s*\n|\n[ \t]*\n\s*(?=//|/\*|\(\*)")
_DECORATION = re.compile(
    r"^\s*(?:\(\*+[&^]?|/\*+|//+|\w+\{\*|\*+(?![)/}]))|\*+[)/}]\s*$|[-=*/#]{4,}"
)
_CODE = re.compile(r"(?:lemma|rule|restriction|Lemma|Theorem) \w+\s*[\[(:]|query .*[;(]|@\w")


@lru_cache(maxsize=1024)
def beside(file: Path, name: str) -> Path:
    """The path that the file means by the name."""
    return Path(os.path.normpath(file.parent / name))


def blank(text: str) -> str:
    """As much white space as the text, so that all after it keeps its line and column."""
    return "\n".join([" " * len(line) for line in text.split("\n")])


def is_for_m4(file: Path, text: str) -> bool:
    return ".m4" in file.suffixes or bool(_M4.search(text))


def one_line(text: str) -> str:
    return " ".join(text.split())


@lru_cache(maxsize=1024)
def excerpt(name: str, file: Path, text: str, start: int, end: int) -> Excerpt:
    """A stretch of the file's text, less the indentation of its first line."""
    indent = " " * (start - text.rfind("\n", 0, start) - 1)
    place = Place(file, text.count("\n", 0, start) + 1)
    return Excerpt(name, place, textwrap.dedent(indent + text[start:end]).strip())


def folded(statement: str, operators: str, indent: str, width: int = 100) -> list[str]:
    """Its lines. One that is too long breaks at the operators that the fewest brackets hold."""

    def fold(line: str, lead: str) -> list[str]:
        plain = re.sub(r"'[^']*'", lambda found: "_" * len(found[0]), line)
        depths = {
            found.start(): plain.count("(", 0, found.start()) - plain.count(")", 0, found.start())
            for found in re.finditer(rf"(?<=\S) (?=(?:{operators}) )", plain)
        }
        room = width - len(lead)
        fitting = [at for at in depths if at <= room] or list(depths)[:1]
        if len(line) <= room or not fitting:
            return [lead + line]
        at = min(reversed(fitting), key=lambda at: (not line.startswith(" ==>", at), depths[at]))
        return [lead + line[:at], *fold(line[at + 1 :], indent + "    " * (line[at + 1] != "="))]

    lines = statement.strip().splitlines()
    return [part for line in lines for part in fold(line.rstrip(), indent)]


def comment_above(text: str, code: str, start: int) -> str:
    """The first paragraph of the comment that ends just above `start`, on one line.

    `code` is the text with its comments blanked.
    """
    before = len(code[:start].rstrip())
    gap = text[before:start]
    # What stands on the line of the code before belongs to that code.
    gap = gap.partition("\n")[2] if before else gap
    if gap.count("\n", len(gap.rstrip())) > _MOST_LINES_BELOW_A_COMMENT:
        return ""
    last = _BETWEEN_COMMENTS.split(gap.strip())[-1]
    lines = (_DECORATION.sub("", line).strip() for line in last.split("\n"))
    words = one_line("\n".join(lines).strip().split("\n\n")[0])
    return words if len(words.split()) > 2 and not _CODE.match(words) else ""
