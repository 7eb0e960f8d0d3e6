"""Gives each term and party of one trace a short name of its own."""

from collections.abc import Mapping
from re import Match

from kemproof.base.text import listed
from kemproof.traces.chart import definite
from kemproof.traces.names import SLOT, Names
from kemproof.traces.terms import Term, match, shortened, written

_PARTIES = ("Alice", "Bob", "Carol", "Dave", "Erin", "Frank", "Grace", "Heidi")
_PRIMES = ("", "\N{PRIME}", "\N{DOUBLE PRIME}", "\N{TRIPLE PRIME}")
_DEPTH = 2
_WIDTH = 44


class Naming:
    """Two terms get the same name only if they are equal: the later one gets a prime."""

    def __init__(self, names: Names) -> None:
        self._rules = names.terms
        self._given: dict[Term, str] = {}
        self._taken: dict[str, int] = {}
        self._parties: dict[Term, str] = {}
        self._holders: dict[Term, dict[str, list[str]]] = {}

    def name(self, term: Term) -> str:
        if term not in self._given:
            text = self._by_rule(term) or shortened(self._plain(term, _DEPTH), _WIDTH)
            text = text.strip("'") or text if not term.args else text
            earlier = self._taken[text] = self._taken.get(text, -1) + 1
            mark = _PRIMES[earlier] if earlier < len(_PRIMES) else f"#{earlier + 1}"
            self._given[term] = text + mark
        return self._given[term]

    def _by_rule(self, term: Term) -> str:
        for pattern, wording in self._rules:
            if (found := match(pattern, term)) is not None:
                return self.fill(wording, found)
        return ""

    def _plain(self, term: Term, depth: int) -> str:
        def part(inner: Term) -> str:
            named = any(match(pattern, inner) is not None for pattern, _ in self._rules)
            return self.name(inner) if named else self._plain(inner, depth - 1)

        return written(term, part if depth else None)

    def party(self, term: Term) -> str:
        number = len(self._parties)
        fresh = _PARTIES[number] if number < len(_PARTIES) else f"party {number + 1}"
        return self._parties.setdefault(term, fresh)

    def hold(self, term: Term, what: str, run: str) -> None:
        runs = self._holders.setdefault(term, {}).setdefault(what, [])
        runs += [] if definite(run) in runs else [definite(run)]

    def whose(self, term: Term) -> str:
        """Such as "the stage 3 key of server 1", or nothing if no run holds the term."""
        held = self._holders.get(term, {})
        return listed([f"the {what} of {listed(sorted(runs))}" for what, runs in held.items()])

    def fill(self, wording: str, values: Mapping[str, Term]) -> str:
        def slot(found: Match[str]) -> str:
            term = values[found[2]]
            if found[1] == "@":
                return self.party(term)
            return (found[1] == "&" and self.whose(term)) or self.name(term)

        return SLOT.sub(slot, wording)
