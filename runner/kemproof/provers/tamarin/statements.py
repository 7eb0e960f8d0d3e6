"""Finds, in a theory's source, what a statement stands for and what its verdict rests on."""

import re
from collections.abc import Iterator
from functools import lru_cache

from kemproof.claims.types import Evidence
from kemproof.engine.prover import Excerpt
from kemproof.engine.snapshot import Snapshot
from kemproof.engine.statement import FullStatement, Part
from kemproof.provers.tamarin.items import Item, declared
from kemproof.provers.tamarin.output import Lemma, Theory
from kemproof.provers.tamarin.terms import applications, split_terms, without_constants
from kemproof.provers.text import excerpt, one_line
from kemproof.traces.names import Names, among

AUTO_SOURCES = "AUTO_typing"
"""How the name of the lemma starts that `--auto-sources` adds."""

_PREDICATE = re.compile(r"(\w+)\s*\([^()]*\)\s*(?:<=>|⇔)")
_HEAD = re.compile(r"\s*(?:\(\s*modulo\s+\w+\s*\)\s*)?\w+\s*(?:\[([^:]*)\]\s*)?:(.*)", re.DOTALL)
_SIDES = ("left", "right")


def definitions(snapshot: Snapshot, evidence: Evidence, statement: str) -> list[Excerpt]:
    used = set(re.findall(r"(\w+)\s*\(", statement))
    return [
        excerpt(name, item.path, snapshot.files[item.path], item.offset + start, item.offset + end)
        for item in declared(snapshot, "predicate", "predicates")
        for name, start, end in _predicates(item.code)
        if name in used
    ]


@lru_cache(maxsize=64)
def _predicates(code: str) -> list[tuple[str, int, int]]:
    """The name, start and end of each. A head follows the keyword's colon, or a comma."""
    plain = without_constants(code)
    heads = [
        head
        for head in _PREDICATE.finditer(plain)
        if plain[: head.start()].rstrip().endswith((":", ","))
    ]
    ends = [*(one.start() for one in heads[1:]), len(code)]
    return [
        (head[1], head.start(), len(code[:end].rstrip().removesuffix(",")))
        for head, end in zip(heads, ends, strict=False)
    ]


def full_statement(snapshot: Snapshot, evidence: Evidence, asked: list[Part]) -> FullStatement:
    # Tamarin makes several lemmas of one on accountability, and adds to its name.
    lemmas = [
        _formula(item)
        for item in declared(snapshot, "lemma")
        if item.name == evidence.lemma
        or (evidence.lemma.startswith(f"{item.name}_") and re.search(r"\baccounts?\s", item.code))
    ]
    stated = [*asked, *(Part("the lemma", text) for text in lemmas), *_restrictions(snapshot)]
    if not lemmas:
        stated += [
            Part("the terms that differ between the sides", f"diff({arguments})")
            for item in declared(snapshot, "rule", "process", "let", "macros")
            for _, arguments, _ in applications(item.code, "diff")
        ]
    return FullStatement.of(stated, _definitions(snapshot))


def _head(item: Item) -> tuple[list[str], str]:
    """Its attributes, and all after its colon."""
    head = _HEAD.match(item.code)
    attributes, body = head.groups("") if head else ("", item.code)
    return [attribute.strip() for attribute in attributes.split(",")], body


def _formula(item: Item) -> str:
    """With its side and its kind of traces, and without its hints and proof."""
    attributes, body = _head(item)
    kind, formula, *_ = [*body.split('"'), ""]
    sides = [f"[{side}]" for side in _SIDES if side in attributes]
    return " ".join([*sides, kind.replace("all-traces", "").strip(), formula]).strip()


def _restrictions(snapshot: Snapshot) -> Iterator[Part]:
    for item in declared(snapshot, "restriction", "axiom"):
        yield Part(f"the restriction {item.name}", _formula(item))
    for item in declared(snapshot, "rule", "process", "let"):
        if "_restrict" in item.code:
            for _, formula, _ in applications(item.code, "_restrict"):
                yield Part(f"the restrictions within {item.name or 'the process'}", formula)


def _definitions(snapshot: Snapshot) -> Iterator[Part]:
    for item in declared(snapshot, "predicate", "predicates"):
        for name, start, end in _predicates(item.code):
            yield Part(f"the predicate {name}", item.code[start:end], (name,))
    for item in declared(snapshot, "macros"):
        yield from _macros(item.code)
    for item in declared(snapshot, "test"):
        yield Part(f"the test {item.name}", _formula(item), (item.name,))


@lru_cache(maxsize=64)
def _macros(code: str) -> list[Part]:
    named = ((re.split(r"\W", text)[0], text) for text in split_terms(code.partition(":")[2]))
    return [Part(f"the macro {name}", text, (name,)) for name, text in named]


def assumptions(snapshot: Snapshot, evidence: Evidence, names: Names) -> dict[str, list[str]]:
    def texts(*keywords: str, flags: tuple[str, ...] = ()) -> list[str]:
        items = declared(snapshot, *keywords, flags=flags)
        return [one_line(item.code).lstrip(": ") for item in items]

    powers = [rule for rule in texts("rule") if among(re.split(r"\W", rule)[0], names.attacker)]
    restrictions = texts("restriction", "axiom")
    narrowed = texts("restriction", "axiom", flags=evidence.scenario)
    functions = [f"builtins: {text}" for text in texts("builtins")] + texts("functions")
    helpers = [f"{one}, which must be proved too" for one in _helpers(snapshot, evidence)]
    return {
        "attacker": ["runs the network, and applies every function that is not private", *powers],
        "primitives": functions or ["pairs only"],
        "equations": [one for text in texts("equations") for one in split_terms(text)],
        "restrictions": restrictions or ["none"],
        "scenario": [one for one in narrowed if one not in restrictions],
        "helpers": helpers or (["none"] if evidence.expected.is_proof else []),
    }


@lru_cache(maxsize=1024)
def _lemma(item: Item) -> tuple[str, Lemma]:
    attributes, body = _head(item)
    return item.name, Lemma("", not body.lstrip().startswith("exists-trace"), attributes)


@lru_cache(maxsize=256)
def _lemmas(snapshot: Snapshot) -> dict[str, Lemma]:
    generated = {AUTO_SOURCES: Lemma("", True, ["sources"])} if snapshot.model.auto_sources else {}
    return dict(map(_lemma, declared(snapshot, "lemma"))) | generated


def theory_in_source(snapshot: Snapshot) -> Theory:
    """Its lemmas alone, as they seem before Tamarin has read it."""
    return Theory("", {}, {}, _lemmas(snapshot))


def _helpers(snapshot: Snapshot, evidence: Evidence) -> list[str]:
    theory = theory_in_source(snapshot)
    if evidence.expected.has_trace or evidence.lemma not in theory.lemmas:
        return []
    return theory.helpers(evidence.lemma)


def assumed_lemmas(snapshot: Snapshot, evidence: Evidence) -> list[Lemma]:
    """The evidence's own lemma, and the helpers that its proof may assume."""
    lemmas = _lemmas(snapshot)
    names = (evidence.lemma, *_helpers(snapshot, evidence))
    return [lemmas[name] for name in names if name in lemmas]
