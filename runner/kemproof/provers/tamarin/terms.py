"""Finds the brackets and commas of Tamarin's terms and formulas."""

import re
from collections.abc import Iterator

from kemproof.provers.text import blank

_CONSTANT = r"'[^'\n]*'"
_QUOTED = re.compile(rf'{_CONSTANT}|"[^"]*"')


def without_constants(text: str) -> str:
    """All else stays in its place."""
    return re.sub(_CONSTANT, lambda found: "_" * len(found[0]), text)


def without_quoted(text: str) -> str:
    """With constants and formulas blanked. All else stays in its place."""
    return _QUOTED.sub(lambda found: blank(found[0]), text)


def closing(code: str, opening: int) -> int:
    """Where the round bracket at `opening` closes, in code with no constants."""
    depth = 0
    for bracket in re.compile(r"[()]").finditer(code, opening):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return bracket.start()
    return len(code)


def split_terms(text: str) -> list[str]:
    """At the commas outside all brackets."""
    terms = []
    depth = start = 0
    for mark in re.finditer(r"[(<{,}>)]", f"{without_constants(text)},"):
        depth += (mark[0] in "(<{") - (mark[0] in ")>}")
        if mark[0] == "," and depth == 0:
            terms.append(text[start : mark.start()].strip())
            start = mark.end()
    return [term for term in terms if term]


def applications(text: str, name: str) -> Iterator[tuple[str, str, int]]:
    """Each use of a name that matches the pattern: the name, its arguments, and where it ends."""
    code = without_constants(text)
    for head in re.finditer(rf"(?<![\w!])({name})\s*\(", code):
        end = closing(code, head.end() - 1)
        yield head[1], text[head.end() : end], end + 1
