"""The steps of a trace as `prove --json` gives them, with the model's own terms."""

from collections import deque
from dataclasses import dataclass
from itertools import accumulate, repeat

LONGEST_TERM = 600
_NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}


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
    """The term with as many lists of arguments as fit, the outermost first, and `…` for others."""
    if len(term) <= width:
        return term
    depths = list(accumulate(map(_NESTING.get, term, repeat(0))))
    shown: dict[int, str] = {}
    room = width - 1
    pending = deque([(0, len(term))] if depths[-1] == min(depths) == 0 else [])
    while pending:
        at, end = pending.popleft()
        level: dict[int, str] = {}
        inner = []
        while at < end and len(level) <= room + 1:
            level[at] = term[at]
            opens = term[at] in "(["
            at += 1
            if opens and (close := depths.index(depths[at - 1] - 1, at)) > at:
                level[at] = "…"
                inner.append((at, close))
                at = close
        if len(level) <= room + 1:  # it takes the place of one `…`
            room -= len(level) - 1
            shown |= level
            pending += inner
    return "".join(shown[at] for at in sorted(shown)) or f"{term[: width - 1]}…"
