"""Finds, in a model's source, what a statement stands for and what its verdict rests on."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from kemproof.claims.types import Evidence
from kemproof.engine.prover import Excerpt
from kemproof.engine.snapshot import Snapshot
from kemproof.engine.statement import FullStatement, Part
from kemproof.provers.proverif.model import outline_of
from kemproof.provers.proverif.scenario import LATER, components
from kemproof.provers.proverif.soundness import MODELLING, assumptions_of
from kemproof.provers.proverif.syntax import Item, SourceError
from kemproof.provers.text import excerpt
from kemproof.traces.names import Names, among


def _items(snapshot: Snapshot) -> tuple[Item, ...]:
    try:
        return outline_of(snapshot).items
    except SourceError:
        return ()


def definitions(snapshot: Snapshot, evidence: Evidence, statement: str) -> list[Excerpt]:
    """The macro that the lemma expands, and those that it expands in turn."""
    macros = {item.words[0]: item for item in _items(snapshot) if item.keyword == "def"}
    wanted = [name for name in re.findall(r"^[\w']+", statement) if name in macros]
    for name in wanted:
        inner = (one.words[0] for one in macros[name].body if one.keyword == "expand" and one.words)
        wanted += [one for one in dict.fromkeys(inner) if one in macros and one not in wanted]
    return [
        excerpt(name, one.file, snapshot.files[one.file], one.tokens[0].start, one.tokens[-1].end)
        for name, one in ((name, macros[name]) for name in wanted)
    ]


def full_statement(snapshot: Snapshot, evidence: Evidence, asked: list[Part]) -> FullStatement:
    items = _items(snapshot)
    lemma = outline_of(snapshot).lemma_for(evidence) if items else None
    stated = list(asked)
    if lemma and lemma.is_equivalence:
        stated += [Part("the terms that differ between the sides", one) for one in _choices(items)]
    if lemma:
        stated.append(Part("the lemma", _layout(lemma.item) if lemma.item.lemma else lemma.name))
    conditions, known = _parts(items)
    return FullStatement.of([*stated, *conditions], known)


@lru_cache(maxsize=256)
def _parts(items: tuple[Item, ...]) -> tuple[list[Part], list[Part]]:
    """What every query stands under, and what a query can use by name."""
    conditions, known = [], []
    for item in (inner for outer in items for inner in outer.walk()):
        name = next(iter(item.words), "")
        if item.keyword == "restriction":
            conditions.append(Part("the restrictions", _layout(item)))
        elif assumed := assumptions_of(item):
            conditions += [Part(f"the assumption {one.name}", one.text) for one in assumed]
        if item.keyword == "set" and name in MODELLING:
            conditions.append(Part(f"the setting {name}", _layout(item)))
        elif item.keyword in ("def", "letfun", "pred"):
            known.append(Part(f"the {item.keyword} {name}", _layout(item), (name,)))
        elif item.keyword == "clauses":
            predicates = {one.words[0] for one in items if one.keyword == "pred" and one.words}
            known.append(Part("the clauses", _layout(item), tuple(predicates & set(item.words))))
    return conditions, known


@lru_cache(maxsize=1 << 14)
def _layout(item: Item) -> str:
    """Its text with its line breaks, and with no comments."""
    pieces = [item.tokens[0].text]
    for before, token in pairwise(item.tokens):
        pieces += [
            "\n" if token.line > before.line else " " * (before.end < token.start),
            token.text,
        ]
    return "".join(pieces)


def _choices(items: tuple[Item, ...]) -> Iterator[str]:
    for words in (item.words for item in items):
        for start in (at for at, word in enumerate(words) if word in ("diff", "choice")):
            depths = accumulate((word == "[") - (word == "]") for word in words[start + 1 :])
            length = next((at for at, depth in enumerate(depths) if depth == 0), 0)
            yield " ".join(words[start : start + length + 2])


def assumptions(snapshot: Snapshot, evidence: Evidence, names: Names) -> dict[str, list[str]]:
    items = _items(snapshot)
    if not items:
        return {}
    by_keyword: dict[str, list[Item]] = {}
    for item in items:
        by_keyword.setdefault(item.keyword, []).append(item)

    def texts(*keywords: str) -> list[str]:
        return [one.text for keyword in keywords for one in by_keyword.get(keyword, [])]

    present = list(dict.fromkeys(one.name for one in components(items)))
    kept = [entry.removeprefix(LATER) for entry in evidence.scenario] or present
    powers = [
        one.text
        for one in by_keyword.get("let", [])
        if one.words and one.words[0] in kept and among(one.words[0], names.attacker)
    ]
    passive = "attacker=passive" in (text.replace(" ", "") for text in texts("set"))
    network = "only reads the network" if passive else "runs the network"
    # A function that is `data` hides nothing, so rules about such functions alone assume nothing.
    opaque = [one for one in by_keyword.get("fun", []) if "data" not in one.words[-4:]]
    hiding = {one.words[0]: "private" in one.words[-4:] for one in opaque if one.words}
    rules = [
        re.sub(r"forall [^;]*; ", "", one.text.split(" reduc ")[-1])
        for one in items
        if one.keyword in ("reduc", "equation") or (one.keyword == "fun" and "reduc" in one.words)
        if not hiding.keys().isdisjoint(one.words)
    ]
    helpers = [f"{one.keyword} {one.text}" for one in items if one.keyword in ("lemma", "not")]
    functions = [name + (" [private]" if private else "") for name, private in hiding.items()]
    return {
        "attacker": [f"{network}, and applies every function that is not private", *powers],
        "primitives": [", ".join(functions) or "tuples only"],
        "equations": rules,
        "processes": [] if evidence.scenario else [", ".join(kept)],
        "restrictions": texts("restriction") or ["none"],
        "helpers": [f"{text} (ProVerif proves it too)" for text in helpers] or ["none"],
    }
