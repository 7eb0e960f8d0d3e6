"""What one claim is about: a query, several, a `lemma` declaration or an equivalence."""

from collections.abc import Container
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from kemproof.provers.proverif.queries import Group, spelt
from kemproof.provers.proverif.syntax import MAIN, Item

EQUIVALENCE = "equivalence"
"""The text of an equivalence that has no name."""


class Origin(NamedTuple):
    """Where a query stands in a model: the numbers of its declaration, and of it within that."""

    declaration: int
    query: int


@dataclass(frozen=True)
class Lemma:
    name: str
    item: Item
    groups: tuple[Group, ...]
    """Empty for an equivalence."""
    origins: tuple[Origin, ...] = ()
    """If it has no @lemma: one for each query, which is then asked as it is written."""

    @property
    def is_helper(self) -> bool:
        return self.item.keyword == "lemma"

    @property
    def asks_for_events(self) -> bool:
        return not self.is_equivalence and all(group.asks_for_events for group in self.groups)

    @property
    def is_equivalence(self) -> bool:
        return self.item.keyword in MAIN

    @property
    def merges(self) -> bool:
        """Whether it can share a query group, and so a saturation, with other lemmas."""
        return not self.is_equivalence and all(group.merges for group in self.groups)

    @property
    def asks_for_a_run(self) -> bool:
        return not self.is_equivalence and all(group.asks_for_a_run for group in self.groups)

    @property
    def verdicts(self) -> int:
        """How many ProVerif must give for it."""
        return 1 if self.is_equivalence else sum(group.verdicts for group in self.groups)

    @property
    def concluded_events(self) -> frozenset[str]:
        queries = (query for group in self.groups for query in group.queries)
        return frozenset(event for query in queries for event in query.concluded_events)

    def without(self, numbers: Container[int]) -> "Lemma":
        """The lemma less the queries with these numbers, from 0. An attack on it is one on the
        whole, and no other verdict carries over."""
        if not self.merges:
            return self
        number = count()
        groups = tuple(
            replace(group, queries=queries)
            for group in self.groups
            if (
                queries := tuple(
                    query
                    for query in group.queries
                    if not query.has_verdict or next(number) not in numbers
                )
            )
        )
        return replace(self, groups=groups, origins=())

    def separated(self) -> list["Lemma"]:
        """A lemma for each of its queries, under a name that no claim can give."""
        groups = [group.only([n]) for group in self.groups for n in range(group.verdicts)]
        return [
            Lemma(f"{self.name}, query {n + 1}", self.item, (group,), self.origins[n : n + 1])
            for n, group in enumerate(groups)
        ]

    @property
    def queries_text(self) -> str:
        """With its macros written out."""
        return spelt(
            "; ".join(" ".join(one.words) for group in self.groups for one in group.queries)
        )

    @property
    def statement(self) -> str:
        return self.item.text if self.item.lemma else self.name
