"""Works out the bound of a statement `... <= BOUND` as a sum of multiples of its unknowns.

It reads `forall`, premises, `let`, `fun`, `if`, tuples, arithmetic, comparisons and connectives.
What it cannot know, such as a probability or a field of a record, stays in the sum under its own
text. The bound may be followed by `/\\ forall ...`, which says something else.
"""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from kemproof.engine.prover import BoundCase, BoundError
from kemproof.provers.easycrypt import syntax
from kemproof.provers.easycrypt.syntax import Node, Nodes
from kemproof.provers.text import one_line

_MOST_FLAGS = 4
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_LEVELS = (("\\/", "||"), ("/\\", "&&"), ("=", "<>", *_ORDERS), ("+", "-"), ("*", "/"))
"""The infix operators, from the loosest."""

Sum = dict[tuple[str, ...], Fraction]
"""The factor of each product of unknowns."""


@dataclass(frozen=True)
class _Unknown:
    """A name that nothing defines, with its arguments so far."""

    text: str


_Value = Sum | bool | _Unknown | tuple["_Value", ...] | Callable[["_Value"], "_Value"]
_Scope = Mapping[str, "Callable[[], _Value]"]


class _OpenFlagError(Exception):
    """A condition is a name with no value."""


def cases(statement: str, given: Mapping[str, Fraction | bool]) -> list[BoundCase]:
    """One for each choice of the conditions that are not given. Raises BoundError."""
    reader = _Reader(one_line(statement))
    names = {node.token for row in syntax.rows_of(reader.nodes) for node in row}
    if absent := [name for name in given if name not in names]:
        raise BoundError(f"its statement has no `{absent[0]}`")

    def each(flags: dict[str, bool]) -> Iterator[BoundCase]:
        values = {**given, **flags}
        try:
            total = reader.bound(reader.nodes, {name: _lazy(one) for name, one in values.items()})
            yield BoundCase(flags, {" * ".join(term): one for term, one in total.items() if one})
        except _OpenFlagError as flag:
            if len(flags) == _MOST_FLAGS:
                raise BoundError(f"too many conditions are open; set `{flag}`") from None
            for value in (False, True):
                yield from each(flags | {str(flag): value})

    try:
        return list(each({}))
    except RecursionError:
        raise BoundError("its statement is nested too deeply") from None


def _lazy(value: _Value | Fraction) -> Callable[[], _Value]:
    known: _Value = {(): value} if isinstance(value, Fraction) else value
    return lambda: known


class _Reader:
    def __init__(self, code: str) -> None:
        self._code = code
        self.nodes = syntax.parse(code)

    def _text(self, nodes: Nodes) -> str:
        return self._code[nodes[0].start : nodes[-1].end] if nodes else ""

    def _unread(self, nodes: Nodes) -> BoundError:
        return BoundError(f"cannot work out `{self._text(nodes)[:60]}`")

    def bound(self, nodes: Nodes, scope: _Scope) -> Sum:
        """The right side of the conclusion."""
        first = nodes[0].token if nodes else ""
        if first == "forall":
            return self.bound(syntax.after(nodes, ","), scope)
        if first == "let":
            return self.bound(*self._let(nodes, scope))
        head = syntax.before(nodes, "forall")
        if head != nodes and head[-1].token == "/\\" and syntax.after(head, "<="):
            nodes = head[:-1]
        at = syntax.position(nodes, ("=>", "<="))
        premise = syntax.position(nodes, ("=>", "fun", "let"))
        if premise < len(nodes) and nodes[premise].token == "=>":
            return self.bound(nodes[premise + 1 :], scope)
        left = {node.token for row in syntax.rows_of(nodes[:at]) for node in row}
        if at == len(nodes) or "Pr[" not in left:
            raise BoundError("its statement does not bound a probability from above")
        return self._sum(nodes[at + 1 :], scope)

    def _let(self, nodes: Nodes, scope: _Scope) -> tuple[Nodes, _Scope]:
        end = self._closing(nodes, "let", "in")
        if end < 4 or nodes[2].token != "=" or not nodes[1].is_name:
            raise self._unread(nodes)
        return nodes[end + 1 :], {**scope, nodes[1].token: lambda: self._value(nodes[3:end], scope)}

    def _closing(self, nodes: Nodes, opening: str, closing: str) -> int:
        """Where the word stands that belongs to the first."""
        depth = 0
        for at, node in enumerate(nodes):
            depth += (node.token == opening) - (node.token == closing)
            if depth == 0:
                return at
        raise self._unread(nodes)

    def _value(self, nodes: Nodes, scope: _Scope) -> _Value:
        if not nodes:
            raise BoundError("its statement lacks an operand")
        if nodes[0].token == "let":
            return self._value(*self._let(nodes, scope))
        if nodes[0].token == "fun":
            return self._function(syntax.before(nodes, "=>")[1:], syntax.after(nodes, "=>"), scope)
        if nodes[0].token == "if":
            then, otherwise = (self._closing(nodes, "if", word) for word in ("then", "else"))
            holds = self._truth(nodes[1:then], scope)
            return self._value(
                nodes[then + 1 : otherwise] if holds else nodes[otherwise + 1 :], scope
            )
        # `if`, `let` and `fun` reach as far to the right as they can.
        own = syntax.before(nodes, "if", "let", "fun")
        for level in _LEVELS:
            if places := [at for at, node in enumerate(own) if node.token in level and at]:
                at = places[-1]
                return self._infix(nodes[:at], nodes[at].token, nodes[at + 1 :], scope)
        if nodes[0].token == "!":
            return not self._truth(nodes[1:], scope)
        value = self._operand(nodes[0], scope)
        for node in nodes[1:]:
            argument = self._operand(node, scope)
            if isinstance(value, _Unknown):
                shown = argument.text if isinstance(argument, _Unknown) else self._text((node,))
                value = _Unknown(f"{value.text} {shown}")
            elif callable(value):
                value = value(argument)
            else:
                raise self._unread(nodes)
        return value

    def _function(self, parameters: Nodes, body: Nodes, scope: _Scope) -> _Value:
        if not parameters:
            return self._value(body, scope)
        if not parameters[0].is_name:
            raise self._unread(parameters)
        name = parameters[0].token
        return lambda one: self._function(parameters[1:], body, {**scope, name: _lazy(one)})

    def _infix(self, left: Nodes, sign: str, right: Nodes, scope: _Scope) -> _Value:
        if sign in _LEVELS[0]:
            return self._truth(left, scope) or self._truth(right, scope)
        if sign in _LEVELS[1]:
            return self._truth(left, scope) and self._truth(right, scope)
        if sign in ("=", "<>", *_ORDERS):
            numbers = self._number(left, scope), self._number(right, scope)
            return bool({**_ORDERS, "=": operator.eq, "<>": operator.ne}[sign](*numbers))
        first = self._sum(left, scope)
        if sign == "/":
            if divisor := self._number(right, scope):
                return {term: factor / divisor for term, factor in first.items()}
            raise self._unread(right)
        second = self._sum(right, scope)
        if sign == "*":
            pairs = [
                (tuple(sorted(one + other)), first[one] * second[other])
                for one in first
                for other in second
            ]
        else:
            weight = 1 if sign == "+" else -1
            pairs = [*first.items(), *((term, weight * one) for term, one in second.items())]
        total: Sum = {}
        for term, factor in pairs:
            total[term] = total.get(term, Fraction(0)) + factor
        return total

    def _operand(self, node: Node, scope: _Scope) -> _Value:
        if node.token == "%r":
            return self._sum(node.items, scope)
        if node.token == "(":
            parts = _split(node.items, ",")
            values = tuple(self._value(part, scope) for part in parts)
            return values if len(values) > 1 else values[0]
        if node.token == "Pr[" or (node.token == "`|" and _is_distance(node.items)):
            return _Unknown(self._game(node if node.token == "Pr[" else node.items[0], scope))
        if node.token.startswith(".`") and node.items:
            record = self._operand(node.items[0], scope)
            if isinstance(record, _Unknown):
                return _Unknown(record.text + node.token)
        if node.token[0].isdigit():
            return {(): Fraction(node.token)}
        if node.token in ("true", "false"):
            return node.token == "true"
        if not node.is_name:
            raise self._unread((node,))
        return scope[node.token]() if node.token in scope else _Unknown(node.token)

    def _game(self, chance: Node, scope: _Scope) -> str:
        """The game and its attacker, with those arguments that are constructors on their own."""
        call = syntax.before(chance.items, "@")
        if len(call) < 2:
            raise self._unread((chance,))
        *module, arguments = call
        words = [part[0].token for part in _split(arguments.items, ",") if len(part) == 1]
        kept = ", ".join(word for word in words if word[0].isupper() and word not in scope)
        name = self._text(tuple(module)).removesuffix(".main")
        return f"{name} for {kept}" if kept else name

    def _sum(self, nodes: Nodes, scope: _Scope) -> Sum:
        value = self._value(nodes, scope)
        if isinstance(value, _Unknown):
            return {(value.text,): Fraction(1)}
        if not isinstance(value, dict):
            raise BoundError(f"`{self._text(nodes)[:60]}` must be a number")
        return value

    def _number(self, nodes: Nodes, scope: _Scope) -> Fraction:
        value = self._sum(nodes, scope)
        if unknown := [term for term in value if term]:
            raise BoundError(f"it needs the value of `{unknown[0][0]}`")
        return value.get((), Fraction(0))

    def _truth(self, nodes: Nodes, scope: _Scope) -> bool:
        value = self._value(nodes, scope)
        if isinstance(value, _Unknown) and value.text.isidentifier():
            raise _OpenFlagError(value.text)
        if not isinstance(value, bool):
            raise BoundError(f"`{self._text(nodes)[:60]}` must be true or false")
        return value


def _is_distance(nodes: Nodes) -> bool:
    return [node.token for node in nodes] == ["Pr[", "-", "Pr["]


def _split(nodes: Nodes, separator: str) -> list[Nodes]:
    at = syntax.position(nodes, (separator,))
    return [nodes] if at == len(nodes) else [nodes[:at], *_split(nodes[at + 1 :], separator)]
