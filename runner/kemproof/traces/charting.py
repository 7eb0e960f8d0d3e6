"""Turns a trace into a chart. Rows keep the order of the moves."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from kemproof.traces.chart import ATTACKER_LANE, Arrow, Chart, Fate, Lane, Mark, Tone
from kemproof.traces.moves import ATTACKER, Actor, Move, Trace
from kemproof.traces.names import EventRule, Names, among
from kemproof.traces.naming import Naming
from kemproof.traces.terms import Term, match
from kemproof.traces.violations import Run, focused, partner_violation

_MESSAGES = ("in", "out")
_VERBS = {"insert": "stores ", "get": "reads ", "rule": "rule "}


def build_chart(
    trace: Trace, names: Names, statement: Term | None = None, *, attack: bool = True
) -> Chart:
    """`statement` is what the lemma says, if that is one term."""
    trace = focused(trace, statement or Term("any"), names)
    builder = _Builder(trace, names)
    rows = list(builder.rows())
    if statement and (
        violation := partner_violation(trace, statement, names, builder.runs, builder.naming)
    ):
        rows.append(violation)
    goals = [
        move.actor for move in trace.moves if move.goal == "goal" and move.actor in builder.runs
    ]
    if (
        attack
        and goals
        and not any(isinstance(row, Mark) and row.tone is Tone.ENDING for row in rows)
    ):
        rows.append(Mark(builder.runs[goals[-1]].name, ("breaks the claim",), Tone.ENDING))
    rows = _joined(rows)
    return Chart(builder.lanes(rows), tuple(rows), trace.idle_runs)


def _matches(move: Move, rules: list[EventRule]) -> Iterator[tuple[EventRule, dict[str, Term]]]:
    term = Term(f"{move.kind}(", move.term) if move.kind in _MESSAGES else move.term
    for rule in [] if move.to or move.actor == ATTACKER else rules:
        if (values := match(rule.pattern, term)) is not None:
            yield rule, values


def run_names(trace: Trace, names: Names) -> dict[Actor, Run]:
    """Each run is called by its role, or else by its source, with a number if there are several.
    Whatever serves the attacker has no run."""
    actors = dict.fromkeys(one for move in trace.moves for one in (move.actor, move.to) if one)
    casting = [rule for rule in names.events if rule.role]
    cast = {move.actor: rule.role for move in trace.moves for rule, _ in _matches(move, casting)}
    roles = {
        actor: names.role(actor.source) or cast.get(actor) or actor.source
        for actor in actors
        if actor != ATTACKER and not among(actor.source, names.attacker)
        if names.role(actor.source) or cast.get(actor) != ATTACKER_LANE
    }
    total, seen = Counter(roles.values()), Counter[str]()
    runs = {}
    for actor, role in roles.items():
        seen[role] += 1
        numbered = total[role] > 1 or role == ATTACKER_LANE
        runs[actor] = Run(f"{role} {seen[role]}" if numbered else role, role)
    return runs


class _Builder:
    def __init__(self, trace: Trace, names: Names) -> None:
        self._moves = trace.moves
        self._names = names
        self.naming = Naming(names)
        self.runs = run_names(trace, names)
        wording = [rule for rule in names.events if not rule.role]
        self._rules = [list(_matches(move, wording)) for move in trace.moves]
        self._worded = {
            move.actor
            for move, rules in zip(trace.moves, self._rules, strict=True)
            if any(rule.say for rule, _ in rules)
        }
        for move, rules in zip(trace.moves, self._rules, strict=True):
            for rule, values in rules if move.actor in self.runs else []:
                self._learn(self.runs[move.actor], rule, values)

    def _learn(self, run: Run, rule: EventRule, values: dict[str, Term]) -> None:
        if rule.owner:
            run.owners.add(self.naming.fill(rule.owner, values))
        if rule.peer:
            run.peers.append(self.naming.fill(rule.peer, values))
        for name, what in rule.holds.items():
            self.naming.hold(values[name], self.naming.fill(what, values), run.name)

    def _lane(self, actor: Actor) -> str:
        return self.runs[actor].name if actor in self.runs else ATTACKER_LANE

    def rows(self) -> Iterator[Arrow | Mark]:
        messages = {
            index: move
            for index, move in enumerate(self._moves)
            if move.kind in _MESSAGES and move.actor in self.runs and not self._rules[index]
        }
        fates = _fates(messages)
        for index, move in enumerate(self._moves):
            lane = self._lane(move.actor)
            if move.to == move.actor:
                yield Mark(lane, (f"in private: {self.naming.name(move.term)}",), Tone.EVENT)
            elif index in messages:
                fate, sender = fates[index]
                far = self._lane(move.to or ATTACKER)
                ends = (lane, far) if move.kind == "out" else (far, lane)
                origin = self._lane(sender) if sender else ""
                yield Arrow(*ends, self.naming.name(move.term), fate, origin)
            elif lines := self._words(move, self._rules[index]):
                compromise = Tone.COMPROMISE if lane == ATTACKER_LANE else Tone.EVENT
                yield Mark(lane, lines, Tone.ENDING if move.actor == ATTACKER else compromise)

    def _words(self, move: Move, rules: list[tuple[EventRule, dict[str, Term]]]) -> tuple[str, ...]:
        name, whose = self.naming.name, self.naming.whose(move.term)
        if move.kind == "knows":
            return (f"learns {name(move.term)}{whose and ', '}{whose}",)
        if move.kind == "says":
            pieces = move.term.head.strip().split("{}")
            filled = zip(pieces, [*map(name, move.term.args), ""], strict=False)
            return ("".join(piece + term for piece, term in filled),)
        if rules:
            wordings = [((move.goal and rule.goal) or rule.say, values) for rule, values in rules]
            return tuple(self.naming.fill(text, values) for text, values in wordings if text)
        if move.kind in _MESSAGES:  # of something that serves the attacker
            unworded = move.kind == "out" and move.actor not in self._worded
            return (f"obtains {whose or name(move.term)}",) if unworded else ()
        if move.kind == "rule" and self._names.role(move.actor.source):
            return ()
        if among(move.term.name, self._names.quiet) or (move.quiet and not move.goal):
            return ()
        return (_VERBS.get(move.kind, "") + name(move.term),)

    def lanes(self, rows: list[Arrow | Mark]) -> tuple[Lane, ...]:
        """The first role stands left of the attacker, and so does a run of no known role that
        speaks before it listens. On each side, earlier runs stand nearer."""
        arrows = [row for row in rows if isinstance(row, Arrow)]
        used = {row.source for row in rows} | {arrow.target for arrow in arrows}
        roles = list(self._names.roles)
        lanes = [Lane(ATTACKER_LANE)]
        for run in self.runs.values():
            if run.name in used:
                own = [one for one in arrows if run.name in (one.source, one.target)]
                speaks = not own or own[0].source == run.name
                left = run.role == roles[0] if run.role in roles else speaks
                lanes.insert(0 if left else len(lanes), Lane(run.name, run.owner))
        return tuple(lanes)


def _fates(messages: dict[int, Move]) -> dict[int, tuple[Fate, Actor | None]]:
    """What becomes of each message, and for one that is delivered, who sent it."""
    fates: dict[int, tuple[Fate, Actor | None]] = {}
    waiting: dict[Term, list[int]] = {}
    senders: dict[Term, Actor] = {}
    for index, move in messages.items():
        if move.to:
            fates[index] = (Fate.PRIVATE, None)
        elif move.kind == "out":
            fates[index] = (Fate.INTERCEPTED if move.used else Fate.DROPPED, None)
            waiting.setdefault(move.term, []).append(index)
            senders.setdefault(move.term, move.actor)
        elif waiting.get(move.term):
            sent = waiting[move.term].pop()
            fates[sent], fates[index] = (Fate.SENT, None), (Fate.RELAYED, messages[sent].actor)
        else:
            sender = senders.get(move.term)
            fates[index] = (Fate.REPLAYED if sender else Fate.FORGED, sender)
    return fates


def _joined(rows: list[Arrow | Mark]) -> list[Arrow | Mark]:
    """Neighbouring marks become one, and so do a flight and its delivery if nothing is between."""
    joined: list[Arrow | Mark] = []
    index = 0
    while index < len(rows):
        row, last = rows[index], joined[-1] if joined else None
        if flight := _flight(rows[index:]):
            joined += flight
            index += 2 * len(flight)
            continue
        if (
            isinstance(last, Mark)
            and isinstance(row, Mark)
            and row == replace(last, lines=row.lines)
        ):
            joined[-1] = replace(last, lines=last.lines + row.lines)
        else:
            joined.append(row)
        index += 1
    return joined


def _flight(rows: list[Arrow | Mark]) -> list[Arrow]:
    """The sends that the rows start with, from run to run, if just they are relayed next."""
    sends: list[Arrow] = []
    for row in rows:
        if not (isinstance(row, Arrow) and row.fate is Fate.SENT and row.source == rows[0].source):
            break
        sends.append(row)
    flight = [
        replace(got, source=sent.source)
        for sent, got in zip(sends, rows[len(sends) :], strict=False)
        if isinstance(got, Arrow)
        and (got.fate, got.message, got.sender) == (Fate.RELAYED, sent.message, sent.source)
        and got.target != sent.source
    ]
    return flight if len(flight) == len(sends) else []
