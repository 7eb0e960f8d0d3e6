"""What a verdict of ProVerif depends on.

The copy that ProVerif reads has no query but those that are asked. So a verdict depends on its own
queries, with their macros written out, and on every declaration that is no query: a `lemma`, a
`not` and a hint too. Queries that share a process can cost each other a verdict, but not change it.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from kemproof.base.digest import digest_of
from kemproof.claims.types import Evidence
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.proverif.lemma import Lemma
from kemproof.provers.proverif.model import outline_of
from kemproof.provers.proverif.queries import RESERVED
from kemproof.provers.proverif.syntax import Item, SourceError

_ILLEGAL_SPACE = re.compile(r"[^\S \t\n\f]")
_NUMBERED = re.compile(rf"{RESERVED}\d+_")


def dependencies(snapshot: Snapshot, evidence: Evidence) -> str:
    try:
        return lemma_key(snapshot, outline_of(snapshot).lemma_for(evidence))
    except SourceError:
        return snapshot.digest


def lemma_key(snapshot: Snapshot, lemma: Lemma | None) -> str:
    return digest_of(_model_key(snapshot), lemma and [_item_key(lemma.item), _queries(lemma)])


def lemmas_in_source(snapshot: Snapshot) -> list[str]:
    try:
        return list(outline_of(snapshot).lemmas)
    except SourceError:
        return []


def lemmas_of(snapshot: Snapshot, evidence: Evidence) -> tuple[str, ...]:
    """A claim on a whole declaration lists each of its queries."""
    try:
        lemma = outline_of(snapshot).lemma_for(evidence)
    except SourceError:
        return ()
    if lemma is None or lemma.is_helper or not lemma.origins:
        return (lemma.name,) if lemma else ()
    return tuple(part.groups[0].text for part in lemma.separated())


@lru_cache(maxsize=1024)
def _model_key(snapshot: Snapshot) -> str:
    """`@search` is left out: it says where to look for an attack, and any that is found is one."""
    if any(map(_ILLEGAL_SPACE.search, snapshot.files.values())):
        return snapshot.digest
    outline = outline_of(snapshot)
    questions = set(outline.questions.items)
    model = [_item_key(item) for item in outline.items if item not in questions]
    return digest_of(model, sorted(outline.quiet), *snapshot.model.assumptions)


@lru_cache(maxsize=1 << 14)
def _item_key(item: Item) -> str:
    return digest_of([inner.always for inner in item.walk()], list(_words(item)))


def _words(item: Item) -> Iterator[str]:
    """Our tokens are finer than ProVerif's in `<-R`, `1e5` or `~M`, where a space does count."""
    yield item.keyword
    for before, token in pairwise(item.tokens):
        joins = before.text in ("-", "<-", "~") or before.text[0].isdigit()
        joined = before.end == token.start and token.text[0].isalnum() and joins
        yield f"#{token.text}" if joined else token.text


def _queries(lemma: Lemma) -> str:
    """Variables are numbered as they come in the whole model, so they are numbered anew."""
    numbers: dict[str, int] = {}
    groups = [
        (group.keyword, group.variables, [query.words for query in group.queries])
        for group in lemma.groups
    ]
    return _NUMBERED.sub(
        lambda found: f"{RESERVED}{numbers.setdefault(found[0], len(numbers))}_", repr(groups)
    )
