"""Refuses the theories whose verdicts would be empty or wrong, though Tamarin accepts them.

It reads the theory as Tamarin prints it, with predicates written out and processes translated.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kemproof.base.files import Place
from kemproof.base.text import close_match
from kemproof.engine.prover import OutputError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.items import declared
from kemproof.provers.tamarin.source import without_comments
from kemproof.provers.tamarin.terms import (
    applications,
    closing,
    split_terms,
    without_constants,
    without_quoted,
)

_MOST_CAUSES = 10
_FACT = r"!?[A-Z]\w*"
_ATTACKER_ACTIONS = {("K", 1), ("!KU", 1), ("Ded", 1)}
_FORMULA = re.compile(
    r'^(lemma|restriction) (\w+)\s*(?:\[[^:]*\])?:\s*(?:all-traces|exists-trace)?\s*"([^"]*)"',
    re.MULTILINE,
)
_AT_A_TIME = re.compile(r"\s*(?:\[[^\]]*\]\s*)?@")
_RULE_ACTIONS = re.compile(r"--\[(.*?)\]->", re.DOTALL)
_MACROS = re.compile(r"^macros:(.*\n(?:[ \t].*\n)*)", re.MULTILINE)
_INJECTIVE = re.compile(r"/\*\s*looping facts with injective instances:([^*]*)\*/")


@dataclass(frozen=True)
class _Formula:
    keyword: str
    name: str
    text: str
    """With no constants."""
    safety: bool
    place: Place

    def __str__(self) -> str:
        return f"{self.place}: the {self.keyword} `{self.name}`"


def refuse_unsound(snapshot: Snapshot, stdout: str) -> None:
    code = without_comments(stdout)
    formulas = list(_formulas(snapshot, stdout, code))
    rules = without_quoted(without_constants(code))
    causes = [
        *_absent_actions(formulas, rules),
        *_uses_of_last(formulas),
        *_ignored_restrictions(formulas),
        *_macros_in_injective_facts(stdout, rules),
    ]
    if causes:
        raise OutputError("\n".join(list(dict.fromkeys(causes))[:_MOST_CAUSES]))


def _formulas(snapshot: Snapshot, stdout: str, code: str) -> Iterator[_Formula]:
    """All but the restrictions that Tamarin adds for a process, some of which lie idle."""
    places = {
        (item.keyword.replace("axiom", "restriction"), item.name): item.place(snapshot)
        for item in declared(snapshot, "lemma", "restriction", "axiom", "rule")
    }
    has_process = bool(declared(snapshot, "process"))
    for found in _FORMULA.finditer(code):
        keyword, name, text = found.groups()
        embedded = re.fullmatch(r"Restr_(\w+)_\d+", name)
        place = places.get((keyword, name)) or places.get(("rule", embedded[1] if embedded else ""))
        if place or embedded or keyword == "lemma" or not has_process:
            safety = re.compile(r"\s*// safety formula").match(stdout, found.end()) is not None
            where = place or Place(snapshot.model.file)
            yield _Formula(keyword, name, without_constants(text), safety, where)


def _absent_actions(formulas: list[_Formula], code: str) -> Iterator[str]:
    """Tamarin 1.12.0 does not warn of these (its pull requests 916 and 926)."""
    present = _ATTACKER_ACTIONS | {
        (name, len(split_terms(arguments)))
        for actions in _RULE_ACTIONS.findall(code)
        for name, arguments, _ in applications(actions, _FACT)
    }
    # Under --diff, each rule also has an action of this name.
    present |= {(f"DiffProto{rule}", 0) for rule in re.findall(r"\(modulo E\) (\w+)", code)}
    for formula in formulas:
        for name, arguments, end in applications(formula.text, _FACT):
            arity = len(split_terms(arguments))
            is_action = _AT_A_TIME.match(formula.text, end)
            if is_action and (name, arity) not in present:
                near = close_match(f"{name}/{arity}", [f"{one}/{n}" for one, n in sorted(present)])
                hint = f"; did you mean `{near}`?" if near else ""
                yield f"{formula} uses `{name}/{arity}`, but no rule has such an action{hint}"


def _uses_of_last(formulas: list[_Formula]) -> Iterator[str]:
    for formula in formulas:
        if re.search(r"(?<![\w~$#%])last\(#", formula.text):
            yield (
                f"{formula} uses `last`, with which Tamarin can prove a lemma and its negation"
                " (its issue 917); say it with an action and `<`"
            )


def _ignored_restrictions(formulas: list[_Formula]) -> Iterator[str]:
    for formula in formulas:
        if formula.keyword == "restriction" and formula.safety and not _is_guarded(formula.text):
            yield (
                f"{formula} does not start with `All`, so Tamarin ignores it and finds traces that"
                " break it (its pull request 948); move its quantifiers to the front"
            )


def _is_guarded(formula: str, holds: bool = True) -> bool:
    """Whether the formula, or else its negation, is a conjunction of quantified formulas."""
    formula = formula.strip()
    if formula.startswith(("∀", "∃")):
        return True
    if formula.startswith("¬"):
        return _is_guarded(formula[1:], not holds)
    if not formula.startswith("("):
        return formula == ("⊤" if holds else "⊥")  # noqa: RUF001
    end = closing(formula, 0)
    left, rest = formula[1:end], formula[end + 1 :].strip()
    if not rest:
        return _is_guarded(left, holds)
    conjunctions = {("∧", True): True, ("∨", False): False, ("⇒", False): True}  # noqa: RUF001
    if (rest[0], holds) not in conjunctions:
        return False
    return _is_guarded(left, conjunctions[rest[0], holds]) and _is_guarded(rest[1:], holds)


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
