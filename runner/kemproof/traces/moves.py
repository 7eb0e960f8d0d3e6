"""A trace as a prover's reader gives it: who did what, in order, with every term in full."""

from dataclasses import dataclass, field
from typing import Literal

from kemproof.traces.terms import Term

Kind = Literal["in", "out", "event", "insert", "get", "rule", "knows", "says"]


@dataclass(frozen=True)
class Actor:
    """One run."""

    source: str
    """The component, or the run's first rule."""
    copy: str = ""
    label: str = field(default="", compare=False)
    """What the model calls it, if it has a name there."""


ATTACKER = Actor("")


@dataclass(frozen=True)
class Move:
    actor: Actor
    kind: Kind
    """`rule` starts a later rule of a run. The attacker `knows` a secret, or the prover `says`, in
    the term's head, what else it has achieved, with `{}` for each argument."""
    term: Term
    goal: str = ""
    """If the lemma speaks of this move: Tamarin's name for its time, or `goal` in ProVerif."""
    quiet: bool = False
    used: bool = False
    """Whether the attacker makes use of this `out`."""
    to: Actor | None = None
    """The receiver, if the attacker has no part in this `out`."""
    channel: str = ""
    recipe: str = ""
    """The attacker's name for a message that goes out, or how it built one that comes in."""


@dataclass(frozen=True)
class Trace:
    moves: tuple[Move, ...]
    idle_runs: int = 0
    """How many runs are left out because nothing else depends on them."""
    conclusion: tuple[str, ...] = ()
    """What the attacker has achieved, in sentences with the model's own terms."""
    comma: str = ", "
    """What the prover writes between arguments."""
