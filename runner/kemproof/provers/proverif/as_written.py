"""Asks queries as their author grouped them, so that each verdict is ProVerif's own.

Each declaration gains a mark, by which its answers are known.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kemproof.provers.proverif.lemma import Lemma, Origin
from kemproof.provers.proverif.model import Outline
from kemproof.provers.proverif.output import Answer, Said, confirmed_traces
from kemproof.provers.proverif.queries import MARK, Group
from kemproof.provers.proverif.syntax import Item

_WORDS = "|".join(Said)
_QUERIES = re.compile(r"^-- Query .*(?:\n .*)*", re.MULTILINE)
_HEADING = re.compile(r"^-- |^-{20,}\nVerification summary", re.MULTILINE)
_RESULT = re.compile(rf"^(PARTIAL )?RESULT (.*) ({_WORDS})(?: if the inductive [\w ]+)?\.\n", re.M)
_FINAL = re.compile(rf"RESULT (.*) ({_WORDS})\.$", re.MULTILINE)


@dataclass(frozen=True)
class Declaration:
    number: int
    group: Group
    queries: tuple[int, ...]
    """The numbers that its queries have in the model."""
    helper: Item | None
    """If it is a `lemma`, which stays where it is."""

    @property
    def mark(self) -> str:
        return f"{MARK}{self.number}"


def can_be_asked(outline: Outline, lemma: Lemma) -> bool:
    groups = (outline.questions.declarations[origin.declaration] for origin in lemma.origins)
    return bool(lemma.origins) and all(
        group.keyword in ("query", "lemma") and not any(one.is_encoded for one in group.queries)
        for group in groups
    )


def declarations_for(outline: Outline, lemmas: Sequence[Lemma]) -> tuple[Declaration, ...]:
    """In the order in which ProVerif takes them. Queries that may help each other stay together."""
    wanted = {origin: lemma for lemma in lemmas for origin in lemma.origins}
    found = []
    for number, lemma in sorted(
        {origin.declaration: one for origin, one in wanted.items()}.items()
    ):
        group = outline.questions.declarations[number]
        whole = lemma.is_helper or group.options or outline.sets("inductionQueries")
        queries = tuple(n for n in range(group.verdicts) if whole or Origin(number, n) in wanted)
        helper = lemma.item if lemma.is_helper else None
        found.append(Declaration(number, group.only(queries), queries, helper))
    return tuple(sorted(found, key=lambda one: one.helper is None))


def answers_in(stdout: str, declarations: Sequence[Declaration]) -> dict[Origin, Answer]:
    """The output may be cut off."""
    answers: dict[Origin, Answer] = {}
    for one in declarations:
        if section := _section_of(stdout, one):
            said = list(_final_answers(section, len(one.queries) + 1))[1:]
            origins = (Origin(one.number, query) for query in one.queries)
            answers |= dict(zip(origins, said, strict=False))
    return answers


def _section_of(stdout: str, declaration: Declaration) -> str:
    """All from the heading that lists its queries up to the next heading."""
    for heading in _QUERIES.finditer(stdout):
        if re.search(rf"not event\({declaration.mark}\b", heading[0]):
            end = _HEADING.search(stdout, heading.end())
            return stdout[heading.start() : end.start() if end else None]
    return ""


def was_begun(stdout: str, declaration: Declaration) -> bool:
    return bool(_section_of(stdout, declaration))


def is_saturated(stdout: str, declaration: Declaration) -> bool:
    """Whether ProVerif got as far as to answer the queries one by one, for good."""
    return re.search(rf"\nRESULT not event\({declaration.mark}\b", stdout) is not None


def _final_answers(section: str, count: int) -> Iterator[Answer]:
    """A proof by induction goes through the queries in rounds, and only its last words count."""
    rounds, _, ending = section.partition("\nFINAL RESULT:")
    results = list(_RESULT.finditer(f"{rounds}\n" if ending else rounds))
    traces = {}
    for before, result in zip([None, *results], results, strict=False):
        text = rounds[before.end() if before else 0 : result.start()]
        if result[3] == Said.FALSE and (found := confirmed_traces(text)):
            traces[result[2]] = found[-1]
    final = dict(_FINAL.findall(ending))
    for result in results[:count]:
        words = final.get(result[2]) if result[1] else result[3]
        if words is None:
            return
        yield Answer(Said(words), traces.get(result[2]) if words == Said.FALSE else None)
