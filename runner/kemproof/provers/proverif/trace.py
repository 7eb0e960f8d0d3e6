"""Turns a trace that ProVerif printed into steps."""

import json
import re
from collections.abc import Collection, Container, Iterator, Mapping

from kemproof.provers.proverif.rewrite import ACTOR
from kemproof.steps import LONGEST_TERM, Step, shortened

_LONGEST_GOAL = 100
_LISTED = re.compile(rf"^( *)(?:\)|else|\{{(\d+)\}}(?:new {ACTOR}(\w[\w']*))?)", re.MULTILINE)
WHERE = r"at \{(\d+)\}(?: in copy (\w+(?:, \w+)*))?"
ACTION = re.compile(rf"(in|out|event|insert|get)\b ?(.*?) {WHERE}(?:.*? received {WHERE})?")
GOAL = re.compile(r"^(?:The (?:attacker|event|table|message)|A process) .*", re.MULTILINE | re.S)


def components_by_occurrence(stdout: str) -> dict[str, str]:
    """For each `{number}` in ProVerif's listing of the process, the component that holds it."""
    components = {}
    current, indent = "", 0
    for spaces, occurrence, component in _LISTED.findall(stdout):
        if component:
            current, indent = component, len(spaces)
        elif len(spaces) < indent or occurrence == "1":
            current, indent = "", 0
        if occurrence:
            components[occurrence] = current
    return components


def raw_trace(trace: str, components: Mapping[str, str], quiet: Collection[str]) -> str:
    """The trace as ProVerif printed it, after a line of JSON with what it takes to read it."""
    used = {at: components[at] for at in re.findall(r"\{(\d+)\}", trace) if components.get(at)}
    return f"{json.dumps({'components': used, 'quiet': sorted(quiet)})}\n{trace}"


class _Cast:
    """Names the component, and the run of it, that takes a step."""

    def __init__(self, components: Mapping[str, str]) -> None:
        self._components = components
        self._runs: dict[str, list[str]] = {}

    def actor(self, occurrence: str, copy: str | None) -> str:
        name = self._components.get(occurrence) or "process"
        if not copy:
            return name
        runs = self._runs.setdefault(name, [])
        if copy not in runs:
            runs.append(copy)
        return f"{name} {runs.index(copy) + 1}"


def steps_of(
    trace: str, components: Mapping[str, str], quiet: Container[str] = ()
) -> tuple[Step, ...]:
    """The steps of a trace. Making a fresh name is not a step, nor is a quiet event or entry."""
    cast = _Cast(components)
    goal = GOAL.search(trace)
    lines = trace[: goal.start() if goal else None].splitlines()
    steps = [
        step
        for line in lines
        for step in _actions(line, cast)
        if step.kind in ("in", "out") or step.term.partition("(")[0] not in quiet
    ]
    for sentence in re.split(r"(?<=\.)\n", goal[0]) if goal else []:
        words = re.sub(WHERE, lambda at: f"in {cast.actor(at[1], at[2])}", sentence).split()
        text = " ".join(shortened(word, _LONGEST_GOAL) for word in words)
        steps.append(Step("goal", "attacker", text))
    return tuple(steps)


def _actions(line: str, cast: _Cast) -> Iterator[Step]:
    found = ACTION.match(line)
    if found is None:
        return
    kind, text, actor = found[1], found[2], cast.actor(found[3], found[4])
    if kind not in ("in", "out"):
        yield Step(kind, actor, shortened(text, LONGEST_TERM))
        return
    action, _, bindings = text.partition(" with ")
    channel, _, recipe = action[1:-1].partition(", ")
    term = _evaluated(recipe, bindings)
    recipe = "" if recipe == term else shortened(recipe, LONGEST_TERM)
    term = shortened(term, LONGEST_TERM)
    yield Step(kind, actor, term, channel, recipe)
    if found[5]:
        yield Step("in", cast.actor(found[5], found[6]), term, channel)


def _evaluated(recipe: str, bindings: str) -> str:
    """Puts into `(~M,f(~M_1))` the values from `~M = a, f(~M_1) = b`."""
    values = dict(binding.partition(" = ")[::2] for binding in bindings.split(", ") if binding)
    pieces, position = [], 0
    longest_first = sorted(filter(None, values), key=len, reverse=True)
    for start in re.finditer(r"(?<![\w~'-])", recipe):
        for part in longest_first if start.start() >= position else []:
            end = start.start() + len(part)
            if recipe.startswith(part, start.start()) and recipe[end : end + 1] in ",)]":
                pieces += [recipe[position : start.start()], values[part]]
                position = end
                break
    return "".join([*pieces, recipe[position:]])
