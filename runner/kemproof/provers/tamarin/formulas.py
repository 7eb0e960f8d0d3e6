"""Reads formulas as Tamarin prints them, with each operand in brackets and no constants."""

import re
from collections.abc import Collection, Iterator

from kemproof.provers.tamarin.terms import applications, closing, split_terms

FACT = r"!?[A-Z]\w*"

_ALL, _EXISTS, _NOT, _AND, _OR, _IMPLIES, _IFF, _TRUE, _FALSE = "∀∃¬∧∨⇒⇔⊤⊥"  # noqa: RUF001
_AT_A_TIME = re.compile(r"\s*(?:\[[^\]]*\]\s*)?@")
_BINDER = re.compile(rf"[{_ALL}{_EXISTS}].*?\.\s", re.DOTALL)


def _parsed(formula: str) -> tuple[str, list[str]]:
    """Its outermost operator and the operands. An atom is its own operator, with none."""
    formula = formula.strip()
    if binder := _BINDER.match(formula):
        return formula[0], [formula[binder.end() :]]
    if formula.startswith(_NOT):
        return _NOT, [formula[1:]]
    if formula.startswith("("):
        end = closing(formula, 0)
        left, rest = formula[1:end], formula[end + 1 :].strip()
        if not rest:
            return _parsed(left)
        if rest[0] in (_AND, _OR, _IMPLIES, _IFF):
            return rest[0], [left, rest[1:]]
    return formula, []


def actions_in(formula: str) -> Iterator[str]:
    """Each as NAME/ARITY."""
    for name, arguments, end in applications(formula, FACT):
        if _AT_A_TIME.match(formula, end):
            yield f"{name}/{len(split_terms(arguments))}"


def is_guarded(formula: str, holds: bool = True) -> bool:
    """Whether the formula, or else its negation, is a conjunction of quantified formulas."""
    operator, operands = _parsed(formula)
    conjunctions = {(_AND, True): True, (_OR, False): False, (_IMPLIES, False): True}
    if operator == _NOT:
        return is_guarded(operands[0], not holds)
    if (operator, holds) in conjunctions:
        left, right = operands
        return is_guarded(left, conjunctions[operator, holds]) and is_guarded(right, holds)
    return operator in (_ALL, _EXISTS, _TRUE if holds else _FALSE)


def is_empty(formula: str, all_traces: bool, absent: Collection[str]) -> bool:
    """Whether the lemma, or one of its conjuncts, needs no trace to settle it, for want of the
    `absent` actions."""
    if not any(action in absent for action in actions_in(formula)):
        return False
    operator, operands = _parsed(formula)
    if all_traces and operator in (_ALL, _AND):
        return any(is_empty(one, all_traces, absent) for one in operands)
    value = _value(formula, absent)
    return value is True or (value is False and not all_traces)


def _value(formula: str, absent: Collection[str]) -> bool | None:
    """What it comes to on every trace, if that follows from its form."""
    operator, operands = _parsed(formula)
    if not operands:
        if operator in (_TRUE, _FALSE):
            return operator == _TRUE
        return False if any(action in absent for action in actions_in(formula)) else None
    first, *rest = (_value(one, absent) for one in operands)
    if operator in (_NOT, _IMPLIES) and first is not None:
        first = not first
    values = {first, *rest}
    if operator == _IFF:
        return None if None in values else len(values) == 1
    decides = operator != _AND
    return decides if decides in values else None if None in values else not decides
