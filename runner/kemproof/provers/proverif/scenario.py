"""Scenarios: the main process with some of its components removed or held back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kemproof.base.text import did_you_mean
from kemproof.provers.proverif.syntax import Item

LATER = "later:"
ENTRY = rf"(?:{LATER})?[A-Za-z][A-Za-z0-9_']*"
Scenario = tuple[str, ...]

_BEFORE_A_PROCESS = ("process", "equivalence", "(", "|", ";", "!", "in", "then", "else")


@dataclass(frozen=True)
class Component:
    """A call of a process macro in the main process, with the `!` before it."""

    name: str
    start: int
    end: int


def components(items: Sequence[Item]) -> Iterator[Component]:
    """Those of the last item, which is the main process."""
    macros = {item.words[0] for item in items if item.keyword == "let" and item.words}
    tokens = items[-1].tokens
    words = [token.text for token in tokens]
    for index, word in enumerate(words):
        if word in macros and words[index - 1] in _BEFORE_A_PROCESS:
            first = last = index
            while words[first - 1] == "!":
                first -= 1
            if words[index + 1 : index + 2] == ["("]:
                depth = 0
                for last in range(index + 1, len(words)):
                    depth += (words[last] == "(") - (words[last] == ")")
                    if depth == 0:
                        break
            if words[last + 1 : last + 2] != ["["]:  # a [sync: ...] option cannot follow a bracket
                yield Component(word, tokens[first].start, tokens[last].end)


def objection_to(scenario: Scenario, items: Sequence[Item]) -> str | None:
    """Why a trace of the scenario need not be a trace of the model, if so."""
    if not scenario:
        return None
    known = list(dict.fromkeys(component.name for component in components(items)))
    names = [entry.removeprefix(LATER) for entry in scenario]
    for name in names:
        if name not in known:
            return f"the process has no component `{name}`; {did_you_mean(name, known)}"
        if names.count(name) > 1:
            return f"the scenario names `{name}` twice"
    used = {word for item in items for word in item.words}
    if "sync" in used:
        return "a model with `sync` has no scenarios: a barrier would not wait for what is removed"
    if "keyCompromise" in used:
        return "a model with `keyCompromise` has no scenarios: ProVerif replaces its process"
    if "phase" in used and names != list(scenario):
        return f"`{LATER}` needs a model with no `phase`, or it could keep alive what a phase ends"
    return None
