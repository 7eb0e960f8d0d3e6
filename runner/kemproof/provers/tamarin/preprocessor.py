"""The text of a theory under some flags, for display. No verdict depends on it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from kemproof.provers.tamarin.source import without_comments
from kemproof.provers.text import beside, blank

_DIRECTIVE = re.compile(r"\s*#(ifdef|else|endif|define|include)\b\s*(.*?)\s*")


def active_parts(
    files: dict[Path, str], entry: Path, flags: Iterable[str]
) -> list[tuple[Path, str]]:
    """Stretches of code in the order in which Tamarin reads them. In each, the rest of its file
    and all comments are blank, so that a position in it is a position in the file."""
    return list(_parts(files, entry, set(flags), ()))


def _parts(
    files: dict[Path, str], path: Path, flags: set[str], within: tuple[Path, ...]
) -> Iterator[tuple[Path, str]]:
    if path not in files or path in within:
        return
    kept = ""
    conditions: list[bool] = []
    for line in without_comments(files[path]).splitlines(keepends=True):
        directive = _DIRECTIVE.fullmatch(line)
        kept += line if all(conditions) and not directive else blank(line)
        word, rest = directive.groups() if directive else ("", "")
        if word == "ifdef":
            conditions.append(holds(rest, flags))
        elif word in ("else", "endif") and conditions:
            conditions[-1:] = [not conditions[-1]] if word == "else" else []
        elif word == "define" and all(conditions):
            flags.add(rest)
        elif word == "include" and all(conditions):
            yield path, kept
            kept = blank(kept)
            yield from _parts(files, beside(path, rest.strip('"')), flags, (*within, path))
    yield path, kept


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
