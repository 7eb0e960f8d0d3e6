"""Finds, in a project's source, what a statement stands for and what its verdict rests on."""

import re
from functools import lru_cache
from pathlib import Path

from kemproof.charts.names import Names
from kemproof.claims import Evidence
from kemproof.provers.base import Excerpt
from kemproof.provers.easycrypt import source
from kemproof.provers.text import excerpt, one_line
from kemproof.snapshot import Snapshot

_DEFINITION = re.compile(
    r"(?:module\s+type|module|op|const|pred|abbrev|type|inductive)\s+(?:\[[^\]]*\]\s*)?([\w']+)"
)


@lru_cache(maxsize=256)
def _definitions(path: Path, text: str) -> dict[str, Excerpt]:
    return {
        found[1]: excerpt(found[1], path, text, sentence.start, sentence.end)
        for sentence in source.sentences(text)
        if (found := _DEFINITION.match(sentence.code))
    }


def definitions(snapshot: Snapshot, evidence: Evidence, statement: str) -> list[Excerpt]:
    """Those that the statement names. A game's whole text is too long to follow any further."""
    texts = f"{statement} {evidence.condition or ''}"
    words = dict.fromkeys(word for one in source.sentences(texts) for word in one.words)
    known = [_definitions(path, text) for path, text in snapshot.files.items()]
    return [file[word] for word in words for file in known if word in file]


def assumptions(snapshot: Snapshot, evidence: Evidence, names: Names) -> dict[str, list[str]]:
    allowed = [f"{name}: {one_line(statement)}" for name, statement in evidence.model.axioms]
    return {
        "axioms": ["those of EasyCrypt's library" + (", and at most:" if allowed else ""), *allowed]
    }
