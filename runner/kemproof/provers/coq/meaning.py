"""Finds, in a project's source, what a statement stands for and what its verdict rests on."""

import re
from functools import lru_cache
from pathlib import Path

from kemproof.charts.names import Names, among
from kemproof.claims import Evidence
from kemproof.provers.base import Excerpt
from kemproof.provers.coq.source import without_comments
from kemproof.provers.text import excerpt
from kemproof.snapshot import Snapshot

_DEFINITION = re.compile(
    r"\b(?:Definition|Fixpoint|Inductive|Record)\s+([\w']+).*?\.(?=\s|$)", re.DOTALL
)
_WORD = re.compile(r"[A-Za-z_][\w']*")


@lru_cache(maxsize=256)
def _definitions(path: Path, text: str) -> dict[str, Excerpt]:
    found = _DEFINITION.finditer(without_comments(text))
    return {one[1]: excerpt(one[1], path, text, *one.span()) for one in found}


def definitions(snapshot: Snapshot, evidence: Evidence, statement: str) -> list[Excerpt]:
    """Those that the statement names, and all that they use from their own files."""
    found: list[Excerpt] = []
    for path, text in snapshot.files.items():
        known = _definitions(path, text)
        wanted = [word for word in dict.fromkeys(_WORD.findall(statement)) if word in known]
        for name in wanted:
            used = dict.fromkeys(_WORD.findall(without_comments(known[name].text)))
            wanted += [word for word in used if word in known and word not in wanted]
        found += [known[name] for name in wanted]
    return found


def assumptions(snapshot: Snapshot, evidence: Evidence, names: Names) -> dict[str, list[str]]:
    def named(globs: tuple[str, ...]) -> list[str]:
        return [
            line.rstrip()
            for path, text in snapshot.files.items()
            for name, one in _definitions(path, text).items()
            if among(name, globs)
            for line in without_comments(one.text).splitlines()
        ]

    return {
        "attacker": named(names.attacker),
        "primitives": named(names.primitives),
        "axioms": ["none: the runner refuses a proof that has any"],
    }
