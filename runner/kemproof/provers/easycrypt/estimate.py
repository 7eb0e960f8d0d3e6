"""Encloses the value of an EasyCrypt term in intervals. What it cannot read may have any value."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf
from pathlib import Path

from kemproof.provers.easycrypt.constants import Constants, Definition, binders
from kemproof.provers.easycrypt.intervals import (
    ANY,
    NON_NEGATIVE,
    PROBABILITY,
    Interval,
    exactly,
    hull,
)
from kemproof.provers.easycrypt.syntax import Node, Nodes, after, before, position

_LIBRARY = {
    **dict.fromkeys(("mu", "mu1", "weight", "p_max", "b2r", "b2i"), PROBABILITY),
    **dict.fromkeys(("size", "card", "count"), NON_NEGATIVE),
}
_MOST_STEPS = 2000
_MOST_DIGITS = 400

Cases = list[Interval]
"""One interval for each branch of a conditional, and for each meaning of a name."""


@dataclass(frozen=True)
class Scope:
    file: Path
    values: Mapping[str, Cases]

    def with_values(self, values: Mapping[str, Cases]) -> "Scope":
        return replace(self, values={**self.values, **values})


def estimate(term: Nodes, scope: Scope, constants: Constants) -> Cases:
    try:
        return _Estimator(constants).cases(term, scope)
    except RecursionError:
        return [ANY]


class _Estimator:
    def __init__(self, constants: Constants) -> None:
        self._constants = constants
        self._steps = 0
        self._unfolding: list[str] = []

    def cases(self, nodes: Nodes, scope: Scope) -> Cases:
        self._steps += 1
        if not nodes or self._steps > _MOST_STEPS:
            return [ANY]
        opening = position(nodes, ("if", "let", "fun"))
        if opening == 0:
            return self._binding_or_branching(nodes, scope)
        if opening < len(nodes):  # it reaches to the end
            rest = nodes[opening:]
            nodes = (*nodes[:opening], Node("(", rest[0].start, rest[-1].end, rest))
        if branches := after(nodes, "?"):
            return self._either(before(branches, ":"), after(branches, ":"), scope)
        if all(node.is_operand for node in nodes):
            return self._application(nodes[0], nodes[1:], scope)
        if all(node.is_operand or node.token in ("+", "-", "*", "/", "^") for node in nodes):
            return [self._arithmetic(nodes, scope)]
        return [ANY]

    def _value(self, nodes: Nodes, scope: Scope) -> Interval:
        return hull(self.cases(nodes, scope))

    def _either(self, first: Nodes, second: Nodes, scope: Scope) -> Cases:
        return list(dict.fromkeys([*self.cases(first, scope), *self.cases(second, scope)]))

    def _binding_or_branching(self, nodes: Nodes, scope: Scope) -> Cases:
        """A function has the values of its body."""
        if nodes[0].token == "if":
            _, branches = _split_nested(nodes[1:], "if", "then")
            return self._either(*_split_nested(branches, "if", "else"), scope)
        if nodes[0].token == "fun":
            unknown = {name: [ANY] for name in binders(before(nodes[1:], "=>", ",", ":"))}
            return self.cases(after(nodes, "=>", ","), scope.with_values(unknown))
        binding, body = _split_nested(nodes[1:], "let", "in")
        names = binders(before(binding, "=", ":"))
        value = self.cases(after(binding, "="), scope) if len(names) == 1 else [ANY]
        return self.cases(body, scope.with_values(dict.fromkeys(names, value)))

    def _arithmetic(self, nodes: Nodes, scope: Scope) -> Interval:
        if len(terms := _split(nodes, "+", "-")) > 1:
            total = exactly(0)
            for sign, term in terms:
                total += -self._value(term, scope) if sign == "-" else self._value(term, scope)
            return total
        if nodes[0].token == "-":
            return -self._value(nodes[1:], scope)
        if len(factors := _split(nodes, "*", "/")) > 1:
            if factors[1:] == [("*", factors[0][1])]:
                return self._value(factors[0][1], scope).power(exactly(2))
            product = exactly(1)
            for sign, factor in factors:
                value = self._value(factor, scope)
                product *= value.inverse() if sign == "/" else value
            return product
        if len(powers := _split(nodes, "^")) == 2:
            base, exponent = (self._value(one, scope) for _, one in powers)
            return base.power(exponent)
        return ANY

    def _application(self, head: Node, arguments: Nodes, scope: Scope) -> Cases:
        if head.is_name:
            return self._named(head.token, arguments, scope)
        if arguments:
            return [ANY]
        if head.token in ("(", "%r"):
            return self.cases(head.items, scope)
        if head.token[0].isdigit() and head.token.isascii() and len(head.token) <= _MOST_DIGITS:
            return [exactly(Fraction(head.token))]
        return [{"Pr[": PROBABILITY, "`|": NON_NEGATIVE}.get(head.token, ANY)]

    def _named(self, name: str, arguments: Nodes, scope: Scope) -> Cases:
        if name in scope.values:
            return scope.values[name]
        if name in self._unfolding:
            return [ANY]
        if meanings := self._constants.meanings(name, scope.file):
            found = (case for one in meanings for case in self._unfold(name, one, arguments, scope))
            return list(dict.fromkeys(found))
        last = name.rpartition(".")[2]
        if last == "inv" and len(arguments) == 1:
            return [self._value(arguments, scope).inverse()]
        return [_LIBRARY.get(last, ANY)]

    def _unfold(self, name: str, definition: Definition, arguments: Nodes, scope: Scope) -> Cases:
        values = {parameter: [ANY] for parameter in definition.parameters}
        for parameter, argument in zip(definition.parameters, arguments, strict=False):
            values[parameter] = self.cases((argument,), scope)
        inside = Scope(definition.file, values)
        self._unfolding.append(name)
        if definition.body:
            cases = self.cases(definition.body, inside)
        else:
            floor = self._value(self._constants.floor(name, definition.file), inside)
            cases = [Interval(floor.low, inf)]
        self._unfolding.pop()
        return cases


def _split(nodes: Nodes, *signs: str) -> list[tuple[str, Nodes]]:
    """The parts between these binary operators, each with the operator before it."""
    cuts = [
        at for at in range(1, len(nodes)) if nodes[at].token in signs and nodes[at - 1].is_operand
    ]
    return [
        (nodes[start].token if start >= 0 else "", nodes[start + 1 : end])
        for start, end in zip([-1, *cuts], [*cuts, len(nodes)], strict=True)
    ]


def _split_nested(nodes: Nodes, opening: str, closing: str) -> tuple[Nodes, Nodes]:
    """Around the first closing word that no opening word among the nodes accounts for."""
    depth = 0
    for at, node in enumerate(nodes):
        depth += (node.token == opening) - (node.token == closing)
        if depth < 0:
            return nodes[:at], nodes[at + 1 :]
    return nodes, ()
