"""Terms as Tamarin and ProVerif print them, and patterns over them."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import accumulate, repeat

PAIR, TUPLE = "<", "("
_OPERATORS = frozenset(("^", "*", "++", "+", "-", "%+", "⊕", "="))
_CLOSERS = {"(": ")", "[": "]", "<": ">"}
_TOKEN = re.compile(r"'[^']*'|\+\+|%\+|%'[^']*'|[~$%#!?@]?'[^']*'|[~$%#!?@]?\w[\w.'-]*|\S")
_MOST_NESTED = 200
_NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}


class TraceError(ValueError):
    """A prover's trace, or a term, that cannot be read."""


class Term:
    """Equal terms are one object, so comparing them is quick however much they share.

    `head` is a name, an operator, PAIR, TUPLE, or a name with the bracket that opens its arguments.
    """

    __slots__ = ("args", "head")
    head: str
    args: "tuple[Term, ...]"

    def __new__(cls, head: str, *args: "Term") -> "Term":
        return _the_term(head, args)

    def __repr__(self) -> str:
        return spelt(self, 200)

    @property
    def name(self) -> str:
        return self.head.rstrip("([")

    @property
    def parts(self) -> "tuple[Term, ...]":
        """The arguments, with Tamarin's nested pairs as one list."""
        if self.head != PAIR:
            return self.args
        parts, rest = [], self
        while rest.head == PAIR:
            parts.append(rest.args[0])
            rest = rest.args[1]
        return (*parts, rest)

    def subterms(self) -> "Iterator[Term]":
        seen, pending = {self}, [self]
        while pending:
            term = pending.pop()
            yield term
            fresh = [arg for arg in dict.fromkeys(term.args) if arg not in seen]
            seen.update(fresh)
            pending += fresh


@cache
def _the_term(head: str, args: tuple[Term, ...]) -> Term:
    term = object.__new__(Term)
    term.head, term.args = head, args
    return term


_ATOM = Term("_(")


def parse(text: str) -> Term:
    """Raises TraceError."""
    return Parser().parse(text)


class Parser:
    """Reads the terms of one trace. Provers write each term out in full wherever it occurs, so the
    text of an application that was read before is only compared."""

    def __init__(self) -> None:
        self.names: dict[str, Term] = {}
        """Abbreviations, which are written out. Each must be added before its first use."""
        self._seen: dict[str, list[tuple[str, Term]]] = {}
        """The text and term of each application, by the text up to its first `)`."""
        self._text = ""
        self._token = ""
        self._start = self._end = 0

    def parse(self, text: str) -> Term:
        """Raises TraceError."""
        self._text = text
        self._move_to(0)
        term = self._term(0)
        if self._token:
            raise TraceError(f"`{self._token}` follows a whole term")
        return term

    def _move_to(self, position: int) -> None:
        if found := _TOKEN.search(self._text, position):
            self._token, (self._start, self._end) = found[0], found.span()
        else:
            self._token = ""

    def _term(self, depth: int) -> Term:
        if depth > _MOST_NESTED:
            raise TraceError("a term is nested too deeply")
        term = self._operand(depth)
        while (operator := self._token) in _OPERATORS:
            self._move_to(self._end)
            term = Term(operator, term, self._operand(depth))
        return term

    def _operand(self, depth: int) -> Term:
        text, token, start, end = self._text, self._token, self._start, self._end
        if not token:
            raise TraceError("a term ends too soon")
        if token in (TUPLE, PAIR):
            parts, end = self._list(depth)
            self._move_to(end)
            return _paired(parts) if token == PAIR else _tupled(parts)
        if not (token[-1].isalnum() or token[-1] == "_" or len(token) > 1) or token in _OPERATORS:
            raise TraceError(f"`{token}` does not start a term")
        key = text[start : text.find(")", end) + 1] if text.startswith("(", end) else ""
        for spelling, term in self._seen.get(key, ()):
            if text.startswith(spelling, start):
                self._move_to(start + len(spelling))
                return term
        self._move_to(end)
        if (bracket := self._token) not in ("(", "["):
            return self.names.get(token) or Term(token)
        parts, end = self._list(depth)
        term = Term(token + bracket, *parts)
        if key:
            self._seen.setdefault(key, []).append((text[start:end], term))
        self._move_to(end)
        return term

    def _list(self, depth: int) -> tuple[list[Term], int]:
        """The terms in the bracket that opens here, and where it ends."""
        opening = self._token
        parts: list[Term] = []
        self._move_to(self._end)
        while self._token != _CLOSERS[opening]:
            if parts:
                if self._token != ",":
                    raise TraceError(f"a `{opening}` is not closed")
                self._move_to(self._end)
            parts.append(self._term(depth + 1))
        return parts, self._end


def _tupled(parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Term(TUPLE, *parts)


def _paired(parts: list[Term]) -> Term:
    *firsts, term = parts or [Term(TUPLE)]
    for first in reversed(firsts):
        term = Term(PAIR, first, term)
    return term


def written(term: Term, part: Callable[[Term], str] | None) -> str:
    """The term's top level, with `part` to write each argument, or with `…` for them all."""
    if term.head in _OPERATORS:
        return f"({term.head.join(map(part, term.args))})" if part else "…"
    if term.head[-1] not in _CLOSERS:
        return term.head
    inner = ", ".join(map(part, term.parts)) if part else "…" if term.args else ""
    return f"{term.head}{inner}{_CLOSERS[term.head[-1]]}"


def spelt(term: Term, width: int) -> str:
    """The term to the greatest depth that fits."""

    def to_depth(one: Term, depth: int) -> str:
        return written(one, (lambda part: to_depth(part, depth - 1)) if depth else None)

    best = to_depth(term, 0)
    for depth in range(1, _MOST_NESTED // 4):
        deeper = to_depth(term, depth)
        if deeper == best or len(deeper) > width:
            break
        best = deeper
    return best


def shortened(term: str, width: int) -> str:
    """The term with as many lists of arguments as fit, the outermost first, and `…` for others."""
    if len(term) <= width:
        return term
    depths = list(accumulate(map(_NESTING.get, term, repeat(0))))
    shown: dict[int, str] = {}
    room = width - 1
    pending = deque([(0, len(term))] if depths[-1] == min(depths) == 0 else [])
    while pending:
        at, end = pending.popleft()
        level: dict[int, str] = {}
        inner = []
        while at < end and len(level) <= room + 1:
            level[at] = term[at]
            opens = term[at] in "(["
            at += 1
            if opens and (close := depths.index(depths[at - 1] - 1, at)) > at:
                level[at] = "…"
                inner.append((at, close))
                at = close
        if len(level) <= room + 1:  # it takes the place of one `…`
            room -= len(level) - 1
            shown |= level
            pending += inner
    return "".join(shown[at] for at in sorted(shown)) or f"{term[: width - 1]}…"


def substituted(term: Term, values: Mapping[Term, Term]) -> Term:
    """The term with each outermost subterm that has a value replaced."""
    done = dict(values)

    def visit(one: Term) -> Term:
        if one not in done:
            done[one] = Term(one.head, *map(visit, one.args))
        return done[one]

    return visit(term)


def variables(pattern: Term) -> set[str]:
    return {one.name[1:] for one in pattern.subterms() if one.head[0] == "?"}


def match(
    pattern: Term, term: Term, bound: Mapping[str, Term] | None = None
) -> dict[str, Term] | None:
    """`_` matches anything and `_()` any term with no arguments. `?x` binds a term and `?f(_)` a
    name, and `?x=f(_)` is both sides."""
    if pattern.head != term.head and pattern.head[0] not in "?_=":
        return None
    found = dict(bound or {})
    pending = [(pattern, term)]
    while pending:
        wanted, given = pending.pop()
        if wanted.head == "=":
            pending += [(side, given) for side in wanted.args]
        elif wanted.head[0] == "?" and not wanted.args:
            if found.setdefault(wanted.head[1:], given) is not given:
                return None
        elif wanted.head[0] == "?" and len(wanted.args) == len(given.args):
            pending += [
                (Term(wanted.name), Term(given.name)),
                *zip(wanted.args, given.args, strict=True),
            ]
        elif wanted.head == given.head and len(wanted.args) == len(given.args):
            pending += zip(wanted.args, given.args, strict=True)
        elif wanted.head != "_" and (wanted is not _ATOM or given.args):
            return None
    return found
