"""The steps of a trace, in a form from which a message sequence chart can be drawn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, compress, repeat

_LINE_TERM_WIDTH = 100
_NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}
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
    # Terms run to megabytes, so nothing here loops over characters in Python.
    after = list(accumulate(map(_NESTING.get, term, repeat(0))))
    depths = list(map(min, [0, *after], after))
    sizes = Counter(depths)
    best = f"{term[: width - 1]}…"
    for deepest, size in enumerate(accumulate(sizes[depth] for depth in range(len(sizes)))):
        if size > width:
            break
        kept = compress(range(len(term)), map(deepest.__ge__, depths))
        text = "".join(
            term[at] + ("…" if at + 1 < len(term) and depths[at + 1] > deepest else "")
            for at in kept
        )
        best = text if len(text) <= width else best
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
