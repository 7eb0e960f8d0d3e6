"""Finds, in a project's source, what a statement stands for and what its verdict rests on."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from kemproof.claims.types import Evidence
from kemproof.engine.prover import Excerpt
from kemproof.engine.snapshot import Snapshot
from kemproof.engine.statement import FullStatement, Part
from kemproof.provers.coq.source import load_paths, modules, required_by, without_comments
from kemproof.provers.text import excerpt
from kemproof.traces.names import Names, among

_DEFINITION = re.compile(
    r"\b(?:Definition|Fixpoint|Inductive|Record)\s+([\w']+).*?\.(?=\s|$)", re.DOTALL
)
_SENTENCE = re.compile(r'\s*((?:"[^"]*"|[^"])*?)\.(?=\s|$)')
_COMMAND = re.compile(
    r"(?:(?:#\[[^\]]*\]|Local|Global|Export|Program|Polymorphic|Monomorphic|Cumulative)\s+)*(\w+)"
)
_NAMING = frozenset(
    """Definition Fixpoint CoFixpoint Function Let Inductive CoInductive Variant Record Structure
    Class Module Variable Variables Hypothesis Hypotheses Context Axiom Axioms Parameter Parameters
    Notation Abbreviation""".split()  # noqa: SIM905
)
_AMBIENT = ("Notation", "Infix", "Instance", "Coercion", "Canonical", "Include")
"""Commands that change how a statement is read, though it does not name them."""
_NONE = "none: the runner refuses a proof that has any"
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
    names = modules(load_paths(files, entry), list(files))
    found = required_by(f"Require {' '.join(imports)}.", names) if imports else [entry]
    for path in found:
        found += [one for one in dict.fromkeys(required_by(files[path], names)) if one not in found]
    return [part for path in found for part in _parts(files[path])]


@lru_cache(maxsize=256)
def _parts(text: str) -> list[Part]:
    parts = []
    for keyword, rest, whole in _commands(without_comments(text)):
        if names := _names(keyword, rest):
            parts.append(Part(f"the definition of {names[0]}", whole, names))
        elif keyword in _AMBIENT:
            parts.append(Part("the notations, instances and coercions", whole))
    return parts


def _commands(code: str) -> Iterator[tuple[str, str, str]]:
    """Each one's keyword, all after that, and its whole text, with a proof that gives its body."""
    sentences = _SENTENCE.findall(code)
    for at, sentence in enumerate(sentences):
        head = _COMMAND.match(sentence)
        if head and (head[1] in _NAMING or head[1] in _AMBIENT):
            whole = [sentence]
            if head[1] in ("Definition", "Fixpoint", "Let", "Instance") and ":=" not in sentence:
                for later in sentences[at + 1 :]:
                    whole.append(later)
                    if re.search(r"\b(?:Defined|Qed|Admitted|Abort)$", later):
                        break
            yield head[1], sentence[head.end() :], ".\n".join(whole)


def _names(keyword: str, rest: str) -> tuple[str, ...]:
    """What a command defines, with its constructors, fields and mutual definitions."""
    if keyword not in _NAMING or rest.lstrip().startswith('"'):
        return ()
    if keyword.startswith(("Variable", "Hypothes", "Context", "Axiom", "Parameter")):
        return tuple(_WORD.findall(" ".join(re.findall(r"(?:^|[({])([^:(){}]*):", rest))))
    names = [*_WORD.findall(rest)[:1], *re.findall(r"\bwith\s+([A-Za-z_][\w']*)[^|]*?:=", rest)]
    if keyword in ("Inductive", "CoInductive", "Variant", "Record", "Structure", "Class"):
        names += re.findall(r"(?::=|[|{;])\s*([A-Za-z_][\w']*)", rest)
    return tuple(names)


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
        "axioms": [
            "only those that the claims file accepts" if evidence.model.assumptions else _NONE
        ],
    }
