"""How a trace violates one statement: which secret is learnt, or which partner is lacking."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from kemproof.base.text import listed
from kemproof.traces.chart import Mark, Tone
from kemproof.traces.moves import Actor, Move, Trace
from kemproof.traces.names import SECRET, Names, Partnering
from kemproof.traces.naming import Naming
from kemproof.traces.terms import Term, match


@dataclass
class Run:
    name: str
    role: str
    owners: set[str] = field(default_factory=set)
    peers: list[str] = field(default_factory=list)

    @property
    def owner(self) -> str:
        """Nothing if one copy of a process plays several parties."""
        return min(self.owners) if len(self.owners) == 1 else ""


def focused(trace: Trace, statement: Term, names: Names) -> Trace:
    """The trace with each secret learnt once, and only if the statement is about it. A lemma that
    states many claims has the attacker learn the secrets of them all."""
    known = {move.term for move in trace.moves if move.kind == "knows"}
    secrets = {
        values[SECRET]
        for pattern, event in names.secrets
        if (stated := match(pattern, statement)) is not None
        for move in trace.moves
        if (values := match(event, move.term, stated))
    }
    if secrets & known or any(
        match(one.statement, statement) is not None for one in names.partners
    ):
        known &= secrets
    moves: list[Move] = []
    for move in trace.moves:
        if move.kind != "knows" or (move.term in known and move not in moves):
            moves.append(move)
    return replace(trace, moves=tuple(moves))


def partner_violation(
    trace: Trace, statement: Term, names: Names, runs: dict[Actor, Run], naming: Naming
) -> Mark | None:
    for rule in names.partners:
        stated = match(rule.statement, statement)
        for when, actor, values in _claims(trace, rule, stated) if stated is not None else []:
            if actor not in runs:
                continue
            run = runs[actor]
            partners = {
                move.actor: index
                for index, move in reversed(list(enumerate(trace.moves)))
                if move.actor in runs
                and runs[move.actor].role != run.role
                and match(rule.accepts, move.term, values) is not None
            }
            found = [(runs[one], partners[one] > when) for one in runs if one in partners]
            if words := _fault(run, found, naming.fill(rule.of, values)):
                return Mark(run.name, (words,), Tone.ENDING)
    return None


def _claims(
    trace: Trace, rule: Partnering, stated: dict[str, Term]
) -> Iterator[tuple[int, Actor, dict[str, Term]]]:
    """Where the lemma has a run claim a partner, and what that partner must have accepted."""
    for index, move in enumerate(trace.moves):
        named = move.goal in rule.times if rule.times else move.goal
        if named and (values := match(rule.when, move.term, stated)) is not None:
            for own in trace.moves:
                accepted = match(rule.accepts, own.term, values)
                if own.actor == move.actor and accepted is not None:
                    yield index, move.actor, accepted


def _fault(run: Run, partners: list[tuple[Run, bool]], of: str) -> str:
    """`partners` has each other run that accepted the same, and whether it did so too late."""
    if not partners:
        return f"has no partner for {of}"
    if len(partners) > 1:
        return f"has {len(partners)} partners for {of}: {listed([one.name for one, _ in partners])}"
    partner, late = partners[0]
    if late:
        return f"had no partner for {of} in time: {partner.name} accepts it only afterwards"
    if not run.peers:
        return f"shares {of} with {partner.name}, but has named no peer"
    if partner.owner not in run.peers:
        return f"shares {of} with {partner.name}, which is not a run of its peer {run.peers[-1]}"
    return ""
