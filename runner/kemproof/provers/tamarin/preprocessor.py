"""The text of a theory under some flags."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from kemproof.base.errors import InputError
from kemproof.base.files import Place, shown
from kemproof.provers.tamarin.source import without_comments
from kemproof.provers.text import beside, blank

MOST_INCLUDES = 1000
_OPERAND = r"(?:[(\s]|not\b)*\w+(?:\s*\))*"
_DIRECTIVE = re.compile(
    rf"""'[^'\n]*' | "[^"]*"
      | \#ifdef\b (?P<condition> {_OPERAND} (?: \s* [&|] {_OPERAND} )* )
      | \#(?P<branch> else | endif )\b
      | \#define \s+ (?P<flag> \w+ )
      | \#include \s* "(?P<file> [^"\0\n]+ )"
    """,
    re.VERBOSE,
)


def active_parts(
    files: dict[Path, str], entry: Path, flags: Iterable[str]
) -> list[tuple[Path, str]]:
    """Stretches of code in the order in which Tamarin reads them. In each, the rest of its file
    and all comments are blank, so that a position in it is a position in the file.

    Raises InputError for includes that never end, on which Tamarin would fill the memory.
    """
    return list(_Reading(files, set(flags)).parts(entry))


@lru_cache(maxsize=256)
def _directives(code: str) -> list[re.Match[str]]:
    return [found for found in _DIRECTIVE.finditer(code) if found.lastgroup]


class _Reading:
    def __init__(self, files: dict[Path, str], flags: set[str]) -> None:
        self._files = files
        self._flags = flags
        self._open: list[tuple[Path, frozenset[str]]] = []
        self._includes = 0

    def parts(self, path: Path) -> Iterator[tuple[Path, str]]:
        self._open.append((path, frozenset(self._flags)))
        code, kept = without_comments(self._files[path]), ""
        conditions: list[bool] = []
        for found in _directives(code):
            before = code[len(kept) : found.start()]
            kept += (before if all(conditions) else blank(before)) + blank(found[0])
            if found["condition"]:
                conditions.append(holds(found["condition"], self._flags))
            elif found["branch"] and conditions:
                conditions[-1:] = [not conditions[-1]] if found["branch"] == "else" else []
            elif found["flag"] and all(conditions):
                self._flags.add(found["flag"])
            elif found["file"] and all(conditions):
                yield path, kept
                kept = blank(kept)
                place = Place(path, code.count("\n", 0, found.start()) + 1)
                yield from self._included(beside(path, found["file"]), place)
        rest = code[len(kept) :]
        yield path, kept + (rest if all(conditions) else blank(rest))
        self._open.pop()

    def _included(self, path: Path, place: Place) -> Iterator[tuple[Path, str]]:
        self._includes += 1
        if self._includes > MOST_INCLUDES or len(self._open) > MOST_INCLUDES // 10:
            raise InputError(
                f"{place}: a theory may have at most {MOST_INCLUDES} includes,"
                f" {MOST_INCLUDES // 10} deep"
            )
        # With a new flag, a file may stop at a guard the second time.
        if (state := (path, frozenset(self._flags))) in self._open:
            cycle = [file for file, _ in self._open[self._open.index(state) :]]
            chain = " includes ".join(map(shown, [*cycle, path]))
            raise InputError(f"{place}: these includes never end: {chain}")
        if path in self._files:
            yield from self.parts(path)


def holds(condition: str, flags: set[str]) -> bool:
    """`not` binds most tightly, then `&`, then `|`."""

    def flat(text: str) -> bool:
        return any(all(map(literal, option.split("&"))) for option in text.split("|"))

    def literal(text: str) -> bool:
        *negations, flag = text.split() or [""]
        return (flag == "+" or flag in flags) != (len(negations) % 2 == 1)

    while inner := re.search(r"\(([^()]*)\)", condition):
        value = " + " if flat(inner[1]) else " - "
        condition = condition[: inner.start()] + value + condition[inner.end() :]
    return flat(condition)
