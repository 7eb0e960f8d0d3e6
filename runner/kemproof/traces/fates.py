"""What becomes of each message of a trace, and where each delivered message comes from."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kemproof.traces.chart import Fate
from kemproof.traces.moves import Move
from kemproof.traces.names import MessageRule
from kemproof.traces.terms import Term, match

_HEADER = Term("_")


@dataclass(frozen=True)
class Delivery:
    fate: Fate
    origin: int | None = None
    """The move that sent this message, or the message from which a forgery takes fields."""
    fields: tuple[str, ...] = ()
    """The headers that differ from the origin's, or the fields that a forgery takes from it."""
    again: bool = False
    """Whether a run has received those fields of a forgery before."""


@dataclass(frozen=True)
class _Message:
    term: Term
    body: Term
    """The term less its headers."""
    rule: MessageRule | None = None
    values: dict[str, Term] = field(default_factory=dict)

    @classmethod
    def of(cls, term: Term, rules: tuple[MessageRule, ...]) -> "_Message":
        for rule in rules:
            if (values := match(rule.pattern, term)) is not None:
                return cls(term, _less_headers(rule.pattern, term, rule.headers), rule, values)
        return cls(term, term)

    def changed_headers(self, other: "_Message") -> tuple[str, ...]:
        headers = self.rule.headers if self.rule else ()
        return tuple(name for name in headers if self.values[name] is not other.values.get(name))

    def shared_fields(self, other: "_Message") -> tuple[str, ...]:
        if self.rule is None or self.rule is not other.rule:
            return ()
        # A match binds from right to left.
        names = (name for name in reversed(self.values) if name not in self.rule.headers)
        return tuple(name for name in names if self.values[name] is other.values[name])


def _less_headers(pattern: Term, term: Term, headers: tuple[str, ...]) -> Term:
    if pattern.head == "=":
        for side in pattern.args:
            term = _less_headers(side, term, headers)
        return term
    if not pattern.args or term is _HEADER:
        return _HEADER if pattern.head[0] == "?" and pattern.head[1:] in headers else term
    parts = zip(pattern.args, term.args, strict=True)
    return Term(term.head, *(_less_headers(*pair, headers) for pair in parts))


def fates_of(moves: dict[int, Move], rules: tuple[MessageRule, ...]) -> dict[int, Delivery]:
    """For each `in` and `out`, by its place in the trace."""
    fates: dict[int, Delivery] = {}
    sent: dict[int, _Message] = {}
    received: list[_Message] = []

    def origins(message: _Message) -> Iterator[Delivery]:
        """The most exact account comes first."""
        for part in ("term", "body"):
            same = [at for at, one in sent.items() if getattr(one, part) is getattr(message, part)]
            waiting = [at for at in reversed(same) if fates[at].fate is not Fate.SENT]
            for at in waiting or same:
                fate = Fate.FORWARDED if waiting else Fate.REPLAYED
                yield Delivery(fate, at, message.changed_headers(sent[at]))
        shared = {at: fields for at, one in sent.items() if (fields := message.shared_fields(one))}
        for at in sorted(shared, key=lambda at: -len(shared[at])):
            again = any(set(shared[at]) <= set(message.shared_fields(one)) for one in received)
            yield Delivery(Fate.FORGED, at, shared[at], again)
        yield Delivery(Fate.FORGED)

    for index, move in moves.items():
        message = _Message.of(move.term, rules)
        if move.to:
            fates[index] = Delivery(Fate.PRIVATE)
        elif move.kind == "out":
            fates[index] = Delivery(Fate.INTERCEPTED if move.used else Fate.DROPPED)
            sent[index] = message
        else:
            found = fates[index] = next(origins(message))
            received.append(message)
            if found.fate is Fate.FORWARDED and found.origin is not None:
                fates[found.origin] = Delivery(Fate.SENT)
    return fates
