"""Turns a trace into a chart."""

from collections import Counter
from collections.abc import Iterator

from kemproof.base.text import listed
from kemproof.traces.chart import ATTACKER_LANE, Arrow, Chart, Fate, Lane, Mark, Row, Tone
from kemproof.traces.fates import Delivery, fates_of
from kemproof.traces.joining import joined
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
    rows = joined(rows)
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

    def rows(self) -> Iterator[Row]:
        messages = {
            index: move
            for index, move in enumerate(self._moves)
            if move.kind in _MESSAGES and move.actor in self.runs and not self._rules[index]
        }
        fates = fates_of(messages, self._names.messages)
        for index, move in enumerate(self._moves):
            lane = self._lane(move.actor)
            if move.to == move.actor:
                yield Mark(lane, (f"in private: {self.naming.name(move.term)}",), Tone.EVENT)
            elif index in messages:
                yield self._arrow(index, fates[index])
            elif lines := self._words(move, self._rules[index]):
                compromise = Tone.COMPROMISE if lane == ATTACKER_LANE else Tone.EVENT
                yield Mark(lane, lines, Tone.ENDING if move.actor == ATTACKER else compromise)

    def _arrow(self, index: int, delivery: Delivery) -> Arrow:
        move, fate, name = self._moves[index], delivery.fate, self.naming.name
        lane = self._lane(move.actor)
        if move.kind == "out":
            target = self._lane(move.to or ATTACKER)
            return Arrow(lane, target, (name(move.term),), fate, sent_at=index)
        if delivery.origin is None:
            return Arrow(ATTACKER_LANE, lane, (name(move.term),), fate)
        origin, fields = self._moves[delivery.origin], listed(delivery.fields)
        if fate is Fate.FORGED:
            how = "which replays" if delivery.again else "with"
            detail = f"{how} the {fields} of {name(origin.term)}"
            return Arrow(ATTACKER_LANE, lane, (name(move.term),), fate, detail=detail)
        sender, detail = self._lane(origin.actor), fields and f"with another {fields}"
        messages = (name(origin.term),)
        return Arrow(ATTACKER_LANE, lane, messages, fate, sender, detail, delivery.origin)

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

    def lanes(self, rows: list[Row]) -> tuple[Lane, ...]:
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
