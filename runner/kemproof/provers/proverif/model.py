"""A ProVerif model as the runner understands it: its files, lemmas and searches."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import Path

from kemproof.base.files import Place
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.proverif.libraries import load_order
from kemproof.provers.proverif.queries import Expander, Group
from kemproof.provers.proverif.scenario import ENTRY, Scenario, objection_to
from kemproof.provers.proverif.soundness import refuse_unsound
from kemproof.provers.proverif.syntax import HINTS, MAIN, Annotation, Item, SourceError, parse


@dataclass(frozen=True)
class Lemma:
    name: str
    item: Item
    groups: tuple[Group, ...]
    """Empty for an equivalence."""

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
        return replace(self, groups=groups)

    def separated(self) -> list["Lemma"]:
        """A lemma for each of its queries, under a name that no claim can give."""
        groups = (part for group in self.groups for part in group.separated())
        return [
            Lemma(f"{self.name}, query {number}", self.item, (group,))
            for number, group in enumerate(groups, 1)
        ]

    @property
    def queries_text(self) -> str:
        """With its macros written out."""
        words = (" ".join(query.words) for group in self.groups for query in group.queries)
        return re.sub(r"(?<=\w) (?=\()|(?<=[(@]) | (?=[),@])", "", "; ".join(words))

    @property
    def statement(self) -> str:
        return self.item.text


@dataclass(frozen=True)
class Outline:
    libraries: tuple[Path, ...]
    items: tuple[Item, ...]
    """The declarations of all files in order. The last is the main process."""
    questions: tuple[Item, ...]
    """The queries, and the macros and expansions that hold some."""
    lemmas: dict[str, Lemma]
    """One with no @lemma is here too, under a name that no claim can give."""
    searches: tuple[Scenario, ...]
    quiet: frozenset[str]
    """The events and tables that a trace's steps leave out."""

    @property
    def fixes_precision(self) -> bool:
        """Whether the model's own `preciseActions` holds under the attack settings too."""
        return any(item.always and item.words[:1] == ["preciseActions"] for item in self.items)

    def sets(self, setting: str) -> bool:
        return any(item.keyword == "set" and item.words[:1] == [setting] for item in self.items)

    @property
    def proof_hints(self) -> list[Item]:
        """What the attack settings leave out."""
        return [
            inner
            for item in self.items
            for inner in item.walk()
            if inner.keyword in HINTS and not inner.always
        ]


@lru_cache(maxsize=1024)
def outline_of(snapshot: Snapshot) -> Outline:
    """Raises SourceError for a model whose verdicts could not be trusted or told apart."""
    entry, files = snapshot.model.file, snapshot.files
    order = load_order(entry, files)
    sources = [parse(path, files[path]) for path in order]
    items = tuple(item for source in sources for item in source.items)
    if not items or items[-1].file != entry or items[-1].keyword not in MAIN:
        raise SourceError(Place(entry), "this file ends with no `process` or `equivalence`")
    for item in items:
        for inner in item.walk():
            refuse_unsound(inner)
            if inner.keyword in MAIN and inner is not items[-1]:
                raise SourceError(inner.place, f"only the entry file has a `{inner.keyword}`")
            if inner.lemma and inner is not item:
                raise SourceError(inner.place, "@lemma belongs on the `expand`, not in the `def`")
    questions, lemmas = _lemmas(items)
    searches: tuple[Scenario, ...] = ()
    if not any(lemma.is_equivalence for lemma in lemmas.values()):
        searches = tuple(_search(note, items) for source in sources for note in source.searches)
    quiet = (name for source in sources for note in source.quiet for name in _quiet(note, items))
    return Outline(tuple(order[:-1]), items, questions, lemmas, searches, frozenset(quiet))


def _lemmas(items: tuple[Item, ...]) -> tuple[tuple[Item, ...], dict[str, Lemma]]:
    expander = Expander()
    questions = []
    found: list[Lemma] = []
    for item in items:
        asks = expander.holds_queries(item)
        if asks:
            questions.append(item)
        if asks and item.keyword != "def":
            found.append(Lemma(_name(item), item, tuple(expander.groups(item))))
        elif item.keyword in MAIN and _compares(items):
            found.append(Lemma(_name(item), item, ()))
        elif item.lemma:
            raise SourceError(
                item.place,
                f"`{item.lemma}` names no query, no `expand` of an earlier macro that holds queries"
                " and no equivalence",
            )
        expander.note(item)
    if len(found) > 1 and found[-1].is_equivalence:
        raise SourceError(found[0].item.place, "a model with an equivalence can have no query")
    return tuple(questions), dict(_by_name(found))


def _by_name(lemmas: list[Lemma]) -> Iterator[tuple[str, Lemma]]:
    places: dict[str, Place] = {}
    for lemma in lemmas:
        if not lemma.verdicts:
            raise SourceError(lemma.item.place, "`putbegin` alone asks nothing")
        if lemma.item.lemma and lemma.name in places:
            raise SourceError(
                lemma.item.place, f"the name `{lemma.name}` is already used at {places[lemma.name]}"
            )
        places[lemma.name] = lemma.item.place
        yield lemma.name, lemma


def _name(item: Item) -> str:
    return item.lemma or f"{item.keyword} with no @lemma ({item.file.name}:{item.place.line})"


def _compares(items: tuple[Item, ...]) -> bool:
    """Whether the main process may hold a `diff`, itself or through the names that it uses."""
    if items[-1].keyword == "equivalence":
        return True
    used = set(items[-1].words)
    for item in reversed(items[:-1]):
        defines = item.keyword in ("let", "letfun", "def") and used & set(item.words[:1])
        if defines or (item.keyword == "expand" and used & set(item.words[2:-1:2])):
            used.update(item.words)
    return bool(used & {"diff", "choice"})


def _search(note: Annotation, items: tuple[Item, ...]) -> Scenario:
    scenario = tuple(entry.strip() for entry in note.value.split(","))
    if not all(re.fullmatch(ENTRY, entry) for entry in scenario):
        raise SourceError(note.place, "@search takes names of components, with commas between")
    if objection := objection_to(scenario, items):
        raise SourceError(note.place, objection)
    return scenario


def _quiet(note: Annotation, items: tuple[Item, ...]) -> list[str]:
    names = [name.strip() for name in note.value.split(",")]
    declared = [item.words[:1] for item in items if item.keyword in ("event", "table")]
    for name in names:
        if [name] not in declared:
            raise SourceError(
                note.place, f"@quiet takes events and tables, and `{name}` is neither"
            )
    return names
