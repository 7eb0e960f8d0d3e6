"""The steps of a trace, in a form from which a message sequence chart can be drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

_LINE_TERM_WIDTH = 100
_VERBS = {"out": "sends", "in": "receives", "event": "event", "insert": "stores", "get": "reads"}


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


def shortened(term: str, width: int) -> str:
    """The term, with its innermost arguments left out until it fits."""
    if len(term) <= width:
        return term
    depths, depth = [], 0
    for character in term:
        depth -= character in ")]"
        depths.append(depth)
        depth += character in "(["
    best = f"{term[: width - 1]}…"
    for deepest in range(max(depths) + 1):
        kept = "".join(
            character if depth <= deepest else "…"
            for character, depth, before in zip(term, depths, [0, *depths], strict=False)
            if min(depth, before) <= deepest
        )
        if len(kept) > width:
            break
        best = kept
    return best


def listing(steps: Sequence[Step]) -> list[str]:
    """A numbered line for each step."""
    width = max((len(step.actor) for step in steps), default=0)
    return [
        f"{number:4}. {step.actor:{width}}  {_words(step)}" for number, step in enumerate(steps, 1)
    ]


def _words(step: Step) -> str:
    if step.kind not in _VERBS:
        return step.term
    recipe = f"{shortened(step.recipe, _LINE_TERM_WIDTH // 2)} = " if step.recipe else ""
    return f"{_VERBS[step.kind]} {recipe}{shortened(step.term, _LINE_TERM_WIDTH)}"
