"""Reads a raw trace of ProVerif, with every term in full."""

import json
import re
import string
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

from kemproof.traces.moves import ATTACKER, Actor, Kind, Move, Trace
from kemproof.traces.terms import Parser, Term, TraceError, shortened, substituted

_LONGEST_GOAL = 100
_WHERE = r"at \{(\d+)\}(?: in copy (\w+(?:, \w+)*))?"
_UP_TO_A_SPACE = r"\S*+(?:\s\S*+)*?"
_ACTION = re.compile(
    rf"(in|out|event|insert|get)\b ?({_UP_TO_A_SPACE}) {_WHERE}(?:.*? received {_WHERE})?"
)
_GOAL = re.compile(r"\n(?:The (?:attacker|event|table|message)|A process) .*", re.DOTALL)
_NEW = re.compile(rf"new .* creating (\S+) {_WHERE}")
_EXECUTED = re.compile(rf"The event (.*?) (?:\(with environment.*\) )?is executed {_WHERE}")
_HAS = re.compile(r"The attacker has the message (?:.* = )?(.*?)(?: in phase \d+)?\.")
_PRESENT = re.compile(r"The table element (.*?) is present.*")
_NO_ENTRY = ": else branch taken"
_BETWEEN_WORDS = {ord(sign): " " for sign in string.punctuation if sign not in "~_'"}
_HANDLE = re.compile(r"~M\w*")


def read_trace(raw: str) -> Trace:
    header, _, text = raw.partition("\n")
    try:
        context = json.loads(header)
        reader = _Reader(dict(context["components"]), set(context["quiet"]))
    except (KeyError, TypeError, ValueError) as error:
        raise TraceError("this is not a trace of ProVerif") from error
    goal = _GOAL.search(f"\n{text}")
    for line in text[: goal.start() if goal else None].splitlines():
        reader.read_step(line)
    for sentence in re.split(r"(?<=\.)\n", goal[0].strip()) if goal else []:
        reader.read_goal(" ".join(sentence.split()))
    idle = set(reader.idle_runs())
    moves = tuple(move for move in reader.moves if move.actor not in idle)
    return Trace(moves, len(idle), tuple(reader.conclusion), comma=",")


class _Reader:
    def __init__(self, components: Mapping[str, str], quiet: set[str]) -> None:
        self._components = components
        self._quiet = quiet
        self._terms = Parser()
        self.moves: list[Move] = []
        self.conclusion: list[str] = []
        self._copies: dict[str, list[str]] = {}
        """For each component, its copies in the order in which they first take a step."""
        self._made: dict[Actor, set[str]] = {}
        """For each run, its fresh names and the attacker's names for its messages."""
        self._senders: dict[str, int] = {}
        """For each of those names for a message, the number of its move."""
        self._words: dict[Actor, set[str]] = {}
        """For each run, every word of its steps."""

    def _actor(self, occurrence: str, copy: str | None) -> Actor:
        name = self._components.get(occurrence) or "process"
        copies = self._copies.setdefault(name, [])
        if copy and copy not in copies:
            copies.append(copy)
        return Actor(name, copy or "", f"{name} {copies.index(copy) + 1}" if copy else name)

    def _note(self, actor: Actor, text: str) -> None:
        self._words.setdefault(actor, set()).update(text.translate(_BETWEEN_WORDS).split())

    def _use(self, recipe: str) -> None:
        for handle in self._senders.keys() & _HANDLE.findall(recipe):
            self.moves[self._senders[handle]] = replace(
                self.moves[self._senders[handle]], used=True
            )

    def read_step(self, line: str) -> None:
        if new := _NEW.match(line):
            maker = Actor(self._components.get(new[2]) or "process", new[3] or "")
            self._made.setdefault(maker, set()).add(new[1])
        found = _ACTION.match(line)
        if found is None or found[2].endswith(_NO_ENTRY):
            return
        kind, text, actor = cast(Kind, found[1]), found[2], self._actor(found[3], found[4])
        self._note(actor, text)
        if kind not in ("in", "out"):
            term = self._terms.parse(text)
            self.moves.append(Move(actor, kind, term, quiet=term.name in self._quiet))
            return
        action, _, bindings = text.partition(" with ")
        if kind == "out":
            self._made.setdefault(actor, set()).update(_HANDLE.findall(action))
            self._senders |= dict.fromkeys(_HANDLE.findall(action), len(self.moves))
        else:
            self._use(action)
        pairs = [pair.args for pair in self._terms.parse(f"with[{bindings}]").args]
        values = {pair[0]: pair[1] for pair in pairs if len(pair) == 2}
        message = substituted(self._message(action), values)
        receiver = self._actor(found[5], found[6]) if found[5] else None
        channel, _, recipe = action[1:-1].partition(", ")
        recipe = "" if message is self._message(action) else recipe
        self.moves.append(Move(actor, kind, message, to=receiver, channel=channel, recipe=recipe))

    def _message(self, action: str) -> Term:
        parts = self._terms.parse(action).args
        if len(parts) != 2:
            raise TraceError("a step has no channel and message")
        return parts[1]

    def read_goal(self, sentence: str) -> None:
        words = re.sub(_WHERE, lambda at: f"in {self._actor(at[1], at[2]).label}", sentence).split()
        self.conclusion.append(" ".join(shortened(word, _LONGEST_GOAL) for word in words))
        self._note(ATTACKER, sentence)
        self._use(sentence)
        if has := _HAS.fullmatch(sentence):
            self.moves.append(Move(ATTACKER, "knows", self._terms.parse(has[1])))
        elif executed := _EXECUTED.match(sentence):
            self._mark(self._terms.parse(executed[1]), self._actor(executed[2], executed[3]))
        elif not _PRESENT.fullmatch(sentence):
            self.moves.append(Move(ATTACKER, "says", _wording(sentence, self._terms)))

    def _mark(self, event: Term, actor: Actor) -> None:
        for index, move in enumerate(self.moves):
            if (move.actor, move.kind, move.term) == (actor, "event", event):
                self.moves[index] = replace(move, goal="goal")

    def idle_runs(self) -> Iterator[Actor]:
        """Copies that send something, of which no other step and no goal makes any use."""
        used = {move.term for move in self.moves if move.kind == "get"}
        busy = {move.actor for move in self.moves if move.goal or move.to or move.term in used}
        busy |= {move.to for move in self.moves if move.to}
        tested = any(move.kind == "says" for move in self.moves)
        for actor, made in self._made.items():
            others = (words for other, words in self._words.items() if other != actor)
            sends = any(move.actor == actor and move.kind == "out" for move in self.moves)
            idle = actor.copy and sends and actor not in busy and not tested
            if idle and all(made.isdisjoint(words) for words in others):
                yield actor


def _wording(sentence: str, parser: Parser) -> Term:
    """The sentence with its terms as arguments. Of `recipe = value`, the value is kept."""
    words, terms = [], []
    for word in re.sub(r"(?<!\S)\S+ = (?=\S)", "", re.sub(rf" {_WHERE}", "", sentence)).split():
        core = word.rstrip(".,")
        try:
            terms += [parser.parse(core)] if core.endswith((")", "]")) else []
        except TraceError:
            core = ""
        words.append("{}" + word[len(core) :] if core.endswith((")", "]")) else word[:60])
    text = " ".join(words).removeprefix("The attacker ").removesuffix(".")
    return Term(f"{text[:1].lower()}{text[1:]} ", *terms)
