"""The steps of a trace as `prove --json` gives them, with the model's own terms."""

from dataclasses import dataclass

from kemproof.traces.chart import ATTACKER_LANE
from kemproof.traces.charting import run_names
from kemproof.traces.moves import ATTACKER, Actor, Trace
from kemproof.traces.names import Names
from kemproof.traces.terms import shortened, spelt

LONGEST_TERM = 600


@dataclass(frozen=True)
class Step:
    kind: str
    """`out`, `in`, `event`, `insert`, `get`, or `goal` for what the attacker has achieved."""
    actor: str
    """The part of the protocol that takes the step, with the number of its run if it has many."""
    term: str
    channel: str = ""
    recipe: str = ""
    """The attacker's name for a message that goes out, or how it built one that comes in."""


def steps_of(trace: Trace, names: Names) -> list[Step]:
    runs = run_names(trace, names)

    def who(actor: Actor) -> str:
        return actor.label or (runs[actor].name if actor in runs else actor.source)

    steps = []
    for move in trace.moves:
        if move.actor == ATTACKER or move.kind == "rule" or move.quiet:
            continue
        term = spelt(move.term, LONGEST_TERM).replace(", ", trace.comma)
        recipe = shortened(move.recipe, LONGEST_TERM)
        steps.append(Step(move.kind, who(move.actor), term, move.channel, recipe))
        if move.to:
            steps.append(Step("in", who(move.to), term, move.channel))
    return [*steps, *(Step("goal", ATTACKER_LANE, sentence) for sentence in trace.conclusion)]
