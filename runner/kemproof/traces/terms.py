"""Terms as Tamarin and ProVerif print them, and patterns over them."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate, repeat
from weakref import WeakValueDictionary

PAIR, TUPLE = "<", "("
_OPERATORS = frozenset(("^", "*", "++", "+", "-", "%+", "⊕", "="))
_CLOSERS = {"(": ")", "[": "]", "<": ">"}
_TOKEN = re.compile(r"'[^']*'|\+\+|%\+|%'[^']*'|[~$%#!?@]?'[^']*'|[~$%#!?@]?\w[\w.'-]*|\S")
_MOST_NESTED = 200
_NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}
_TERMS: "WeakValueDictionary[tuple[str, tuple[Term, ...]], Term]" = WeakValueDictionary()


class TraceError(ValueError):
    """A prover's trace, or a term, that cannot be read."""


class Term:
    """Equal terms are one object, so comparing them is quick however much they share.

    `head` is a name, an operator, PAIR, TUPLE, or a name with the bracket that opens its arguments.
    """

    __slots__ = ("__weakref__", "args", "head")
    head: str
    args: "tuple[Term, ...]"

    def __new__(cls, head: str, *args: "Term") -> "Term":
        term = _TERMS.get((head, args))
        if term is None:
            term = _TERMS[head, args] = super().__new__(cls)
            term.head, term.args = head, args
        return term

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


_ATOM = Term("_(")


def parse(text: str, names: Mapping[str, Term] | None = None) -> Term:
    """The term, with `names` written out. Raises TraceError."""
    reader = _Reader(text, names or {})
    term = reader.term(0)
    if reader.tokens:
        raise TraceError(f"`{reader.tokens[-1]}` follows a whole term")
    return term


class _Reader:
    def __init__(self, text: str, names: Mapping[str, Term]) -> None:
        self.tokens: list[str] = _TOKEN.findall(text)[::-1]
        self._names = names

    def _next(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def term(self, depth: int) -> Term:
        if depth > _MOST_NESTED:
            raise TraceError("a term is nested too deeply")
        term = self._operand(depth)
        while self._next() in _OPERATORS:
            term = Term(self.tokens.pop(), term, self._operand(depth))
        return term

    def _operand(self, depth: int) -> Term:
        if not self.tokens:
            raise TraceError("a term ends too soon")
        token = self.tokens.pop()
        if token == TUPLE:
            parts = self._list(token, depth)
            return parts[0] if len(parts) == 1 else Term(TUPLE, *parts)
        if token == PAIR:
            *firsts, term = self._list(token, depth) or [Term(TUPLE)]
            for first in reversed(firsts):
                term = Term(PAIR, first, term)
            return term
        if not (token[-1].isalnum() or token[-1] == "_" or len(token) > 1) or token in _OPERATORS:
            raise TraceError(f"`{token}` does not start a term")
        if self._next() in ("(", "["):
            bracket = self.tokens.pop()
            return Term(token + bracket, *self._list(bracket, depth))
        return self._names.get(token) or Term(token)

    def _list(self, opening: str, depth: int) -> list[Term]:
        parts: list[Term] = []
        while self._next() != _CLOSERS[opening]:
            if parts:
                if self._next() != ",":
                    raise TraceError(f"a `{opening}` is not closed")
                self.tokens.pop()
            parts.append(self.term(depth + 1))
        self.tokens.pop()
        return parts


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
