"""Reads Tamarin source for its includes, and for where its lemmas stand.

Which lemmas a theory holds is never decided here: Tamarin itself lists them.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from kemproof.base.comments import comment_end
from kemproof.base.files import Place, read_source
from kemproof.claims.types import Evidence
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Declaration, misstated
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.text import beside, blank

_INCLUDE = re.compile(r'#include\s*"([^"\0\n]+)"')
_ORACLE = re.compile(r'heuristic\s*[:=][^"\n]*[oO]\s*"([^"\0\n]+)"')
_LEXEME = re.compile(r"'[^'\n]*'|//[^\n]*|\{\*.*?\*\}|/\*", re.DOTALL)
_LEMMA = re.compile(
    r"\blemma\s+(?:\(modulo E\)\s*)?(?P<name>\w+)\s*(?:\[(?P<attributes>[^:]*)\]\s*)?:\s*"
    r'(?:all-traces|exists-trace)?\s*"(?P<formula>[^"]*)"'
)
_DIFF_LEMMA = re.compile(r"\bdiffLemma\s+(\w+)")
_DIFF = re.compile(r"\bdiffLemma\b|\bdiff\s*\(|\b(?:restriction|axiom)\s+\w+\s*\[")
_CONSTANT = re.compile(r"'[^'\n]*'")
_EQUIVALENCE = "the two sides are observationally equivalent"


def default_oracles(file: Path) -> list[Path]:
    names = (f"{file.stem}.oracle", f"{file.name.partition('.')[0]}.oracle", "oracle")
    return [path for path in map(file.with_name, dict.fromkeys(names)) if path.is_file()]


def read_theory(file: Path, given: Mapping[Path, str]) -> dict[Path, str]:
    """The file, all that it may include under any flags, and the oracles that they name."""
    files: dict[Path, str] = {}
    pending = [*given, file, *default_oracles(file)]
    while pending:
        path = pending.pop()
        if path not in files and path.is_file():
            text = files[path] = given[path] if path in given else read_source(path)
            names = _INCLUDE.findall(text) + _ORACLE.findall(text)
            pending += [beside(path, name) for name in names]
    return files


def included_files(files: dict[Path, str]) -> set[Path]:
    named = {beside(path, name) for path, text in files.items() for name in _INCLUDE.findall(text)}
    return named & files.keys()


@lru_cache(maxsize=256)
def without_comments(text: str) -> str:
    """The text with each comment blanked, so that all else stays on its line."""
    pieces = []
    position = 0
    while found := _LEXEME.search(text, position):
        end = found.end()
        if found[0] == "/*":
            end = comment_end(text, found.start(), "/*", "*/") or len(text)
        lexeme = text[found.start() : end]
        kept = lexeme if lexeme.startswith("'") else blank(lexeme)
        pieces += [text[position : found.start()], kept]
        position = end
    return "".join([*pieces, text[position:]])


@lru_cache(maxsize=256)
def _lemmas(text: str) -> list[tuple[str, int, str]]:
    code = without_comments(text)
    stated = [(found, " ".join(found["formula"].split())) for found in _LEMMA.finditer(code)]
    stated += [(found, _EQUIVALENCE) for found in _DIFF_LEMMA.finditer(code)]
    return [
        (found[1], code.count("\n", 0, found.start()) + 1, statement) for found, statement in stated
    ]


def ends_of_lemmas(text: str) -> list[tuple[str, int]]:
    """The name of each lemma, and the offset at which its formula ends."""
    return [(found[1], found.end()) for found in _LEMMA.finditer(without_comments(text))]


def mentions_diff(snapshot: Snapshot) -> bool:
    """Whether it has a `diffLemma`, a `diff` term or a one-sided restriction, under any flags."""
    theories = {snapshot.model.file, *included_files(snapshot.files)}
    return any(
        _DIFF.search(_CONSTANT.sub("", without_comments(text)))
        for text in map(snapshot.files.__getitem__, theories)
    )


def declarations(files: dict[Path, str], lemma: str) -> list[Declaration]:
    """Every lemma of this name, whichever flags select it."""
    return [
        Declaration(Place(path, line), statement)
        for path, text in files.items()
        for name, line, statement in _lemmas(text)
        if name == lemma
    ]


def without_helpers(snapshot: Snapshot, lemmas: Collection[str]) -> Snapshot:
    """The theory in which no proof reuses these lemmas."""
    files = {path: without_reuse(text, lemmas) for path, text in snapshot.files.items()}
    return snapshot if files == snapshot.files else replace(snapshot, files=files)


def without_reuse(text: str, lemmas: Collection[str]) -> str:
    """The text with `reuse` taken from the attributes of these lemmas. No line moves."""
    for found in reversed(list(_LEMMA.finditer(without_comments(text)))):
        attributes = (found["attributes"] or "").split(",")
        kept = [one for one in attributes if one.strip() != "reuse"]
        if found[1] in lemmas and kept != attributes:
            new = f"[{','.join(kept)}]" if kept else ""
            new += "\n" * (found["attributes"].count("\n") - new.count("\n"))
            text = text[: found.start("attributes") - 1] + new + text[found.end("attributes") + 1 :]
    return text


def misstatement(snapshot: Snapshot, evidence: Evidence) -> Outcome | None:
    """The objection to a lemma that does not say what its claim calls for, under any flags."""
    if evidence.statement is not None:
        written = [one.statement for one in declarations(snapshot.files, evidence.lemma)]
        for statement in written or ["nothing that can be found in the source"]:
            if not same_formula(statement, evidence.statement):
                return misstated(evidence.statement, f"the lemma says {statement}")
    return None


def same_formula(first: str, second: str) -> bool:
    """Whether they differ in white space alone."""
    token = re.compile(r"'[^']*'|\w+|\S")
    return token.findall(first) == token.findall(second)
