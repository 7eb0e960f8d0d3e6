"""Finds the theories whose verdicts would be empty or wrong, though Tamarin accepts them.

It reads the theory as Tamarin prints it, with predicates written out and processes translated.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kemproof.base.files import Place
from kemproof.base.text import close_match
from kemproof.claims.types import Assumption
from kemproof.engine.prover import OutputError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.formulas import FACT, actions_in, is_empty, is_guarded
from kemproof.provers.tamarin.items import declared
from kemproof.provers.tamarin.output import Doubts
from kemproof.provers.tamarin.source import without_comments
from kemproof.provers.tamarin.terms import (
    applications,
    split_terms,
    without_constants,
    without_quoted,
)
from kemproof.provers.tamarin.wellformedness import warnings_in

_MOST_CAUSES = 10
_EMPTY = "so the lemma is empty, which cannot be accepted"
_ATTACKER_ACTIONS = {"K/1", "!KU/1", "Ded/1"}
_FORMULA = re.compile(
    r'^(lemma|restriction) (\w+)\s*(?:\[[^:]*\])?:\s*(all-traces|exists-trace)?\s*"([^"]*)"',
    re.MULTILINE,
)
_RULE_ACTIONS = re.compile(r"--\[(.*?)\]->", re.DOTALL)
_MACROS = re.compile(r"^macros:(.*\n(?:[ \t].*\n)*)", re.MULTILINE)
_INJECTIVE = re.compile(r"/\*\s*looping facts with injective instances:([^*]*)\*/")


@dataclass(frozen=True)
class _Formula:
    keyword: str
    name: str
    text: str
    """With no constants."""
    all_traces: bool
    safety: bool
    place: Place

    def __str__(self) -> str:
        return f"{self.place}: the {self.keyword} `{self.name}`"


def doubts_of(snapshot: Snapshot, stdout: str) -> Doubts:
    """Raises OutputError for a theory on which Tamarin is known to give wrong verdicts."""
    code = without_comments(stdout)
    formulas = list(_formulas(snapshot, stdout, code))
    rules = without_quoted(without_constants(code))
    causes = [
        *_uses_of_last(formulas),
        *_ignored_restrictions(formulas),
        *_macros_in_injective_facts(stdout, rules),
    ]
    if causes:
        raise OutputError("\n".join(list(dict.fromkeys(causes))[:_MOST_CAUSES]))
    doubts, present = Doubts(warnings_in(stdout)), _actions(rules)
    for formula in formulas:
        absent = _absent_actions(formula, present)
        if formula.keyword == "lemma" and is_empty(formula.text, formula.all_traces, absent):
            doubts.empty[formula.name] = "\n".join([*absent.values(), _EMPTY])
        else:
            for action, words in absent.items():
                text = f"the {formula.keyword} {formula.name} uses {action}, which no rule has"
                doubts.assumptions[Assumption("absent action", text)] = words
    return doubts


def _formulas(snapshot: Snapshot, stdout: str, code: str) -> Iterator[_Formula]:
    """All but the restrictions that Tamarin adds for a process, some of which lie idle."""
    places = {
        (item.keyword.replace("axiom", "restriction"), item.name): item.place(snapshot)
        for item in declared(snapshot, "lemma", "restriction", "axiom", "rule")
    }
    has_process = bool(declared(snapshot, "process"))
    for found in _FORMULA.finditer(code):
        keyword, name, traces, text = found.groups()
        embedded = re.fullmatch(r"Restr_(\w+)_\d+", name)
        place = places.get((keyword, name)) or places.get(("rule", embedded[1] if embedded else ""))
        if place or embedded or keyword == "lemma" or not has_process:
            safety = re.compile(r"\s*// safety formula").match(stdout, found.end()) is not None
            where = place or Place(snapshot.model.file)
            yield _Formula(
                keyword, name, without_constants(text), traces != "exists-trace", safety, where
            )


def _actions(code: str) -> set[str]:
    """Those that a trace can have, each as NAME/ARITY."""
    of_rules = {
        f"{name}/{len(split_terms(arguments))}"
        for actions in _RULE_ACTIONS.findall(code)
        for name, arguments, _ in applications(actions, FACT)
    }
    # Under --diff, each rule also has an action of this name.
    of_sides = {f"DiffProto{rule}/0" for rule in re.findall(r"\(modulo E\) (\w+)", code)}
    return _ATTACKER_ACTIONS | of_rules | of_sides


def _absent_actions(formula: _Formula, present: set[str]) -> dict[str, str]:
    """Tamarin 1.12.0 does not warn of these (its pull requests 916 and 926)."""
    absent = {}
    for action in actions_in(formula.text):
        if action not in present:
            near = close_match(action, sorted(present))
            hint = f"; did you mean `{near}`?" if near else ""
            absent[action] = f"{formula} uses `{action}`, but no rule has such an action{hint}"
    return absent


def _uses_of_last(formulas: list[_Formula]) -> Iterator[str]:
    for formula in formulas:
        if re.search(r"(?<![\w~$#%])last\(#", formula.text):
            yield (
                f"{formula} uses `last`, with which Tamarin can prove a lemma and its negation"
                " (its issue 917); say it with an action and `<`"
            )


def _ignored_restrictions(formulas: list[_Formula]) -> Iterator[str]:
    for formula in formulas:
        if formula.keyword == "restriction" and formula.safety and not is_guarded(formula.text):
            yield (
                f"{formula} does not start with `All`, so Tamarin ignores it and finds traces that"
                " break it (its pull request 948); move its quantifiers to the front"
            )


def _macros_in_injective_facts(stdout: str, code: str) -> Iterator[str]:
    """Tamarin works out how a looping fact changes before it expands macros."""
    macros = {
        name for block in _MACROS.findall(code) for name in re.findall(r"(\w+)\([^()]*\) *=", block)
    }
    for fact in re.findall(r"(\w+)/\d+", " ".join(_INJECTIVE.findall(stdout))):
        for _, arguments, _ in applications(code, re.escape(fact)):
            for macro in sorted(macros.intersection(re.findall(r"(?<![\w~$%])\w+", arguments))):
                yield (
                    f"the looping fact `{fact}` holds the macro `{macro}`, with which Tamarin can"
                    " prove a false lemma (its pull request 948); write the term out, or use `let`"
                )
