"""Finds, in a project's source, what a statement stands for and what its verdict rests on."""

import re
from functools import lru_cache
from pathlib import Path

from kemproof.claims.types import Evidence
from kemproof.engine.prover import Excerpt
from kemproof.engine.snapshot import Snapshot
from kemproof.engine.statement import FullStatement, Part
from kemproof.provers.easycrypt import project, source
from kemproof.provers.text import excerpt
from kemproof.traces.names import Names

_DEFINITION = re.compile(
    r"(?:module\s+type|module|op|const|pred|abbrev|type|inductive)\s+(?:\[[^\]]*\]\s*)?([\w']+)"
)
_NAMING = re.compile(
    r"(?:(?:local|global|declare)\s+)?"
    r"(module|op|const|pred|abbrev|type|subtype|inductive|notation|clone)\b"
    r"(?:\s+(?:type|import|export|include)\b)?\s*(?:\[[\w ]*\]\s+(?=\w))?"
    r"(?:(?:'\w+|\(\s*'[^)]*\))\s*)?((?:[\w']+\s*,\s*)*[\w']+)?"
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


def full_statement(snapshot: Snapshot, evidence: Evidence, asked: list[Part]) -> FullStatement:
    """The claim gives the statement, which is read with its `imports` in scope."""
    model = snapshot.model
    parts = _in_scope(tuple(snapshot.files.items()), model.file, model.imports)
    axioms = [Part(f"the axiom {name}", statement) for name, statement in model.assumptions]
    return FullStatement.of([*asked, *axioms, *(part for part in parts if not part.defines)], parts)


@lru_cache(maxsize=64)
def _in_scope(
    texts: tuple[tuple[Path, str], ...], entry: Path, imports: tuple[str, ...]
) -> list[Part]:
    files = dict(texts)
    found = project.required_by(f"require {' '.join(imports)}.", files) if imports else [entry]
    for path in found:
        found += [one for one in project.required_by(files[path], files) if one not in found]
    return [part for path in found for part in _parts(files[path])]


@lru_cache(maxsize=256)
def _parts(text: str) -> list[Part]:
    """An operator that is a symbol, and a clone, can matter to a statement that names neither."""
    parts = []
    for sentence in source.sentences(text):
        if found := _NAMING.match(sentence.code):
            names = [] if found[1] == "clone" else re.findall(r"[\w']+", found[2] or "")
            if names and found[1] in ("type", "inductive"):
                names += re.findall(r"[\[|{;]\s*([\w']+)", sentence.code)
            label = f"the definition of {names[0]}" if names else "the clones and symbols"
            parts.append(Part(label, sentence.code, tuple(names)))
    return parts


def assumptions(snapshot: Snapshot, evidence: Evidence, names: Names) -> dict[str, list[str]]:
    more = ", and those that the claims file accepts" if evidence.model.assumptions else ""
    return {"axioms": [f"those of EasyCrypt's library{more}"]}
