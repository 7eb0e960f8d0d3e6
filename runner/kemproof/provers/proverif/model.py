"""A ProVerif model as the runner understands it: its files, lemmas and searches."""

import contextlib
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from kemproof.base.files import Place
from kemproof.claims.types import Assumption, Evidence
from kemproof.engine.assumptions import refuse_unaccepted
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.proverif.lemma import EQUIVALENCE, Lemma, Origin
from kemproof.provers.proverif.libraries import load_order
from kemproof.provers.proverif.queries import Expander, Group, hiding
from kemproof.provers.proverif.scenario import ENTRY, Scenario, objection_to
from kemproof.provers.proverif.soundness import assumptions_of
from kemproof.provers.proverif.syntax import (
    HINTS,
    MAIN,
    Annotation,
    Item,
    SourceError,
    parse,
    without_layout,
)

_FOR_ANOTHER_PROCESS = frozenset({"for", "choice", "diff"})
"""A `lemma` with one of these words need not be proved of the process as written."""


@dataclass
class Questions:
    """All that a model asks."""

    items: list[Item] = field(default_factory=list)
    """The queries, and the macros and expansions that hold some."""
    lemmas: dict[str, Lemma] = field(default_factory=dict)
    """Those that need a claim. A query with no @lemma is one, and its text is its name."""
    by_text: dict[str, Lemma] = field(default_factory=dict)
    """All that has no @lemma: each query, each whole declaration, and each `lemma`."""
    declarations: list[Group] = field(default_factory=list)
    """Those that an origin counts."""

    def add_named(self, lemma: Lemma) -> None:
        if first := self.lemmas.get(lemma.name):
            cause = f"the name `{lemma.name}` is already used at {first.item.place}"
            raise SourceError(lemma.item.place, cause)
        self.lemmas[lemma.name] = lemma

    def add_unnamed(self, whole: Lemma) -> None:
        origins = [
            Origin(number, query)
            for number, group in enumerate(whole.groups, len(self.declarations))
            for query in range(group.verdicts)
        ]
        self.declarations += whole.groups
        whole = replace(whole, origins=tuple(origins))
        for part in [] if whole.is_helper else whole.separated() or [whole]:
            part = replace(part, name=part.groups[0].text if part.groups else part.name)
            self.lemmas.setdefault(part.name, part)
            self.by_text.setdefault(without_layout(part.name), part)
        self.by_text.setdefault(without_layout(whole.name), whole)


@dataclass(frozen=True)
class Outline:
    libraries: tuple[Path, ...]
    items: tuple[Item, ...]
    """The declarations of all files in order. The last is the main process."""
    questions: Questions
    searches: tuple[Scenario, ...]
    quiet: frozenset[str]
    """The events and tables that a trace's steps leave out."""
    assumptions: dict[Assumption, str]
    """Each with the words for it."""

    @property
    def lemmas(self) -> dict[str, Lemma]:
        return self.questions.lemmas

    def lemma_for(self, evidence: Evidence) -> Lemma | None:
        """By its name, or else by its text."""
        by_text = self.questions.by_text.get(without_layout(evidence.statement or ""))
        return self.lemmas.get(evidence.lemma, by_text)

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


def accepted_outline(snapshot: Snapshot) -> Outline:
    """Raises RunError unless the model is fit for ProVerif to run on."""
    outline = outline_of(snapshot)
    refuse_unaccepted(outline.assumptions, snapshot.model)
    return outline


@lru_cache(maxsize=1024)
def outline_of(snapshot: Snapshot) -> Outline:
    """Raises SourceError for a model whose verdicts could not be trusted or told apart."""
    entry, files = snapshot.model.file, snapshot.files
    order = load_order(snapshot.model, files)
    sources = [parse(path, files[path]) for path in order]
    items = tuple(item for source in sources for item in source.items)
    if not items or items[-1].file != entry or items[-1].keyword not in MAIN:
        raise SourceError(Place(entry), "this file ends with no `process` or `equivalence`")
    assumptions: dict[Assumption, str] = {}
    for item in items:
        for inner in item.walk():
            assumptions |= assumptions_of(inner)
            if inner.keyword in MAIN and inner is not items[-1]:
                raise SourceError(inner.place, f"only the entry file has a `{inner.keyword}`")
            if inner.lemma and inner is not item:
                raise SourceError(inner.place, "@lemma belongs on the `expand`, not in the `def`")
    questions = _questions(items)
    assumptions |= {
        Assumption("hidden constant", f"{name} is a variable in: {group.text}"): (
            f"{lemma.item.place}: {hiding(name, 'constant')}"
        )
        for lemma in questions.lemmas.values()
        for group in lemma.groups
        for name in group.hidden
    }
    searches: tuple[Scenario, ...] = ()
    if not any(lemma.is_equivalence for lemma in questions.lemmas.values()):
        searches = tuple(_search(note, items) for source in sources for note in source.searches)
    quiet = (name for source in sources for note in source.quiet for name in _quiet(note, items))
    return Outline(tuple(order[:-1]), items, questions, searches, frozenset(quiet), assumptions)


def _questions(items: tuple[Item, ...]) -> Questions:
    expander, questions = Expander(), Questions()
    found: list[Lemma] = []
    compares = _compares(items)
    for item in items:
        asks = expander.holds_queries(item)
        if asks:
            questions.items.append(item)
        if asks and item.keyword != "def":
            found.append(Lemma(_name(item), item, tuple(expander.groups(item))))
        elif item.keyword in MAIN and compares:
            found.append(Lemma(item.lemma or EQUIVALENCE, item, ()))
        elif item.lemma:
            raise SourceError(
                item.place,
                f"`{item.lemma}` names no query, no `expand` of an earlier macro that holds queries"
                " and no equivalence",
            )
        elif (
            item.keyword == "lemma" and not compares and _FOR_ANOTHER_PROCESS.isdisjoint(item.words)
        ):
            with contextlib.suppress(SourceError):
                found.append(Lemma(_name(item), item, tuple(expander.groups(item))))
        expander.note(item)
    if compares and found[:-1]:
        raise SourceError(found[0].item.place, "a model with an equivalence can have no query")
    for lemma in found:
        if not lemma.verdicts:
            raise SourceError(lemma.item.place, "`putbegin` alone asks nothing")
        (questions.add_named if lemma.item.lemma else questions.add_unnamed)(lemma)
    return questions


def _name(item: Item) -> str:
    keyword = "" if item.keyword in ("query", "expand") else f"{item.keyword} "
    return item.lemma or keyword + item.text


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
