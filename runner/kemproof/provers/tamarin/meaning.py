"""Finds, in a theory's source, what a statement stands for and what its verdict rests on."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from kemproof.charts.names import Names, among
from kemproof.claims import Evidence
from kemproof.provers.base import Excerpt
from kemproof.provers.tamarin.output import Lemma, Theory
from kemproof.provers.tamarin.preprocessor import active_parts
from kemproof.provers.text import excerpt, one_line
from kemproof.snapshot import Snapshot
from kemproof.verdict import Verdict

_KEYWORDS = (
    "builtins|functions|equations|macros|predicates?|restriction|axiom|rule|lemma|diffLemma"
    "|tactic|heuristic|options|process|let|export|theory|begin|end"
)
# A `let` that is indented belongs to a rule.
_START = re.compile(rf"^(?![ \t]+let\b)[ \t]*({_KEYWORDS})\b", re.MULTILINE)
_PREDICATE = re.compile(r"(\w+)\s*\([^()]*\)\s*<=>")
_LEMMA = re.compile(r"\s*(\w+)\s*(?:\[([^:]*)\]\s*)?:\s*(exists-trace)?")
_Item = tuple[str, Path, int, str]


@lru_cache(maxsize=64)
def _items(texts: tuple[tuple[Path, str], ...], entry: Path, flags: tuple[str, ...]) -> list[_Item]:
    """The keyword, file, position and code of each declaration."""
    items = []
    for path, code in active_parts(dict(texts), entry, flags):
        starts = list(_START.finditer(code))
        for start, end in zip(starts, [*(one.start() for one in starts[1:]), None], strict=False):
            items.append((start[1], path, start.end(), code[start.end() : end].rstrip()))
    return items


def _declared(snapshot: Snapshot, flags: tuple[str, ...], *keywords: str) -> list[_Item]:
    model = snapshot.model
    items = _items(tuple(snapshot.files.items()), model.file, (*model.defines, *flags))
    return [item for item in items if item[0] in keywords]


def definitions(snapshot: Snapshot, evidence: Evidence, statement: str) -> list[Excerpt]:
    used = set(re.findall(r"(\w+)\s*\(", statement))
    return [
        one
        for _, path, offset, code in _declared(snapshot, (), "predicate", "predicates")
        for one in _predicates(path, snapshot.files[path], offset, code)
        if one.name in used
    ]


@lru_cache(maxsize=64)
def _predicates(path: Path, text: str, offset: int, code: str) -> list[Excerpt]:
    heads = list(_PREDICATE.finditer(code))
    found = []
    for head, end in zip(heads, [*(one.start() for one in heads[1:]), None], strict=False):
        start = offset + head.start()
        length = len(code[head.start() : end].rstrip().removesuffix(","))
        found.append(excerpt(head[1], path, text, start, start + length))
    return found


def assumptions(snapshot: Snapshot, evidence: Evidence, names: Names) -> dict[str, list[str]]:
    def texts(*keywords: str, flags: tuple[str, ...] = ()) -> list[str]:
        return [one_line(item[3]).lstrip(": ") for item in _declared(snapshot, flags, *keywords)]

    powers = [rule for rule in texts("rule") if among(re.split(r"\W", rule)[0], names.attacker)]
    restrictions = texts("restriction", "axiom")
    narrowed = texts("restriction", "axiom", flags=evidence.scenario)
    functions = [f"builtins: {text}" for text in texts("builtins")] + texts("functions")
    return {
        "attacker": ["runs the network, and applies every function that is not private", *powers],
        "primitives": functions or ["pairs only"],
        "equations": [one for text in texts("equations") for one in _split(text)],
        "restrictions": restrictions or ["none"],
        "scenario": [one for one in narrowed if one not in restrictions],
        "helpers": _helpers(snapshot, evidence),
    }


def _split(text: str) -> Iterator[str]:
    """At the commas outside all brackets."""
    depth = start = 0
    for index, character in enumerate(f"{text},"):
        depth += (character in "(<") - (character in ")>")
        if character == "," and depth == 0:
            yield text[start:index].strip()
            start = index + 1


def _helpers(snapshot: Snapshot, evidence: Evidence) -> list[str]:
    if evidence.expected is not Verdict.PROVED:
        return []
    heads = (_LEMMA.match(item[3]) for item in _declared(snapshot, (), "lemma"))
    lemmas = {
        head[1]: Lemma("", not head[3], [one.strip() for one in (head[2] or "").split(",")])
        for head in heads
        if head
    }
    helpers = Theory("", {}, {}, lemmas).helpers(evidence.lemma) if evidence.lemma in lemmas else []
    return [f"{helper}, which must be proved too" for helper in helpers] or ["none"]
