"""Makes the copy of a model that one ProVerif process reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kemproof.base.files import Place
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.proverif.applicability import is_for_none_of
from kemproof.provers.proverif.as_written import Declaration
from kemproof.provers.proverif.lemma import Lemma
from kemproof.provers.proverif.model import Outline
from kemproof.provers.proverif.queries import MARK, RESERVED, Group, heading
from kemproof.provers.proverif.scenario import LATER, Scenario, components
from kemproof.provers.proverif.syntax import Item
from kemproof.provers.text import blank

ACTOR = f"{RESERVED}actor_"
"""A name that is made and never used, to show where a component starts in ProVerif's listing."""

_ANY_QUERY = f"{MARK}last"
_OUTPUT_SETTINGS = (
    "set color = false. set traceDisplay = short."
    " set displayDerivation = false. set verboseGoalReachable = false."
)


@dataclass(frozen=True)
class Task:
    """What one process is asked: lemmas that merge, lemmas as written, or one other."""

    lemmas: tuple[Lemma, ...]
    attack_settings: bool = False
    scenario: Scenario = ()
    with_traces: bool = True
    declarations: tuple[Declaration, ...] = ()
    """Those of the lemmas, if they are asked as written."""

    @property
    def merged(self) -> bool:
        return self.lemmas[0].merges and not self.declarations

    @property
    def preamble(self) -> str:
        """What must be declared before the model."""
        marks = [*(one.mark for one in self.declarations), _ANY_QUERY] if self.declarations else []
        return "".join(f"event {mark}.\n" for mark in marks)


@dataclass(frozen=True)
class Rewritten:
    files: dict[Path, str]
    entry: Path
    first_added: int
    added: tuple[Place, ...]
    """What each line that was put before the main process stands for."""

    def origin(self, file: Path, line: int) -> Place:
        """The place in the user's files that a line of the copy comes from."""
        if file != self.entry or line < self.first_added:
            return Place(file, line)
        if line < self.first_added + len(self.added):
            return self.added[line - self.first_added]
        return Place(file, line - len(self.added) - 1)


def rewrite(snapshot: Snapshot, outline: Outline, task: Task) -> Rewritten:
    """Blanks every query, and asks those of the task just before the main process.

    A task of `lemma` declarations alone does without those that follow them.
    """
    files = dict(snapshot.files)
    asked = [group for lemma in task.lemmas for group in lemma.groups]
    unused = [item for item in outline.items if is_for_none_of(item, asked)]
    if last := task.declarations and task.declarations[-1].helper:
        later = outline.items[outline.items.index(last) + 1 :]
        unused += [item for item in later if item.keyword == "lemma"]
    hints = outline.proof_hints if task.attack_settings else []
    for item in (*outline.questions.items, *unused, *hints):
        text, start, end = files[item.file], item.tokens[0].start, item.tokens[-1].end
        files[item.file] = text[:start] + blank(text[start:end]) + text[end:]
    main = outline.items[-1]
    text, start = files[main.file], main.tokens[0].start
    if not (task.lemmas[0].is_equivalence or outline.sets("keyCompromise")):
        text = _with_scenario(text, outline, task)
    lines = [(_settings(outline, task), main.place), *_questions(task, main.place)]
    added = "".join(f"\n{line}" for line, _ in lines)
    files[main.file] = f"{text[:start]}{added}\n{text[start:]}"
    for one in reversed(task.declarations):
        if helper := one.helper:
            text, at = files[helper.file], _start_of_queries(helper, one.group)
            files[helper.file] = f"{text[:at]} event({one.mark}); {text[at:]}"
    return Rewritten(files, main.file, main.tokens[0].line + 1, tuple(place for _, place in lines))


def _start_of_queries(item: Item, group: Group) -> int:
    return item.tokens[item.words.index(";") + 1 if group.variables else 0].end


def _declared(group: Group, *marks: str) -> str:
    queries = [*(f"event({one})" for one in marks), *(" ".join(one.words) for one in group.queries)]
    return f"{heading(group.keyword, group.variables)} {'; '.join(queries)}."


def _settings(outline: Outline, task: Task) -> str:
    """They come after the model's own, and so override them."""
    settings = [_OUTPUT_SETTINGS]
    if task.attack_settings and not outline.fixes_precision:
        settings.append("set preciseActions = true.")
    # An attack on a query is sought among few clauses, which an index by function only slows.
    if task.attack_settings and task.merged and not outline.sets("featureFuns"):
        settings.append("set featureFuns = false.")
    if not task.with_traces:
        settings.append("set reconstructTrace = false. set reconstructDerivation = false.")
    return " ".join(settings)


def _questions(task: Task, main: Place) -> Iterator[tuple[str, Place]]:
    if task.declarations:
        places = {one.declaration: it.item.place for it in task.lemmas for one in it.origins}
        asked = [one for one in task.declarations if not one.helper]
        yield from ((_declared(one.group, one.mark), places[one.number]) for one in asked)
        # With no query, ProVerif proves no `lemma`.
        yield from [] if asked else [(f"query event({_ANY_QUERY}).", main)]
        return
    if not task.merged:
        yield from ((_declared(one), task.lemmas[0].item.place) for one in task.lemmas[0].groups)
        return
    last = len(task.lemmas)
    yield " ".join(f"event {MARK}{number}." for number in range(last + 1)), main
    yield "query", main
    variables: dict[str, tuple[str, Place]] = {}
    for lemma in task.lemmas:
        for group in lemma.groups:
            for name, kind in group.variables.items():
                variables.setdefault(name, (kind, lemma.item.place))
    for number, (name, (kind, place)) in enumerate(variables.items(), 1):
        yield f"{name}: {kind}{',' if number < len(variables) else ';'}", place
    for number, lemma in enumerate(task.lemmas):
        yield f"event({MARK}{number});", main
        for group in lemma.groups:
            for query in group.queries:
                yield f"{' '.join(query.words)};", lemma.item.place
    yield f"event({MARK}{last}).", main


def _with_scenario(text: str, outline: Outline, task: Task) -> str:
    if not task.with_traces:
        return text
    kept = {item.words[0] for item in outline.items if item.always and item.keyword == "let"}
    for component in reversed(list(components(outline.items))):
        call = text[component.start : component.end]
        named = f"new {ACTOR}{component.name}[]: bitstring; {call}"
        if LATER + component.name in task.scenario:
            call = f"(phase 1; {named})"
        elif component.name in (*task.scenario, *kept) or not task.scenario:
            call = f"({named})"
        else:
            call = "(0)" + "\n" * call.count("\n")
        text = text[: component.start] + call + text[component.end :]
    return text
