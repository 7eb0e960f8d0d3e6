"""A message sequence chart: lanes, and numbered steps of messages and marks."""

import textwrap
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from kemproof.base.text import count, listed

ATTACKER_LANE = "attacker"
_LONGEST_LINE = 100


def definite(run: str) -> str:
    return run if run[-1].isdigit() else f"the {run}"


class Fate(StrEnum):
    SENT = "sent"
    """It is delivered in a later row."""
    INTERCEPTED = "intercepted"
    """No run receives it, and the attacker makes use of it."""
    DROPPED = "dropped"
    FORWARDED = "forwarded"
    REPLAYED = "replayed"
    """It is delivered more often than it was sent."""
    FORGED = "forged"
    """No run has sent it."""
    PRIVATE = "private"


class Tone(StrEnum):
    EVENT = "event"
    COMPROMISE = "compromise"
    ENDING = "ending"


@dataclass(frozen=True)
class Lane:
    name: str
    owner: str = ""


@dataclass(frozen=True)
class Arrow:
    source: str
    target: str
    messages: tuple[str, ...]
    fate: Fate
    sender: str = ""
    """The run that first sent a message which the attacker now delivers."""
    detail: str = ""
    """What the attacker has changed in a message, or what it has copied into a forgery."""
    sent_at: int | None = field(default=None, compare=False)
    """The move that sent the message, which ties a delivery to it."""

    @property
    def lanes(self) -> tuple[str, ...]:
        return self.source, self.target

    @property
    def clauses(self) -> list[str]:
        return [str(self)]

    def __str__(self) -> str:
        what, detail = listed(self.messages), self.detail and f", {self.detail}"
        if self.target == ATTACKER_LANE:
            return f"sends {what}" + ("" if self.fate is Fate.SENT else f" ({self.fate})")
        if self.fate is Fate.PRIVATE:
            return f"sends {what} to {self.target} (private channel)"
        if self.source != ATTACKER_LANE:
            return f"sends {what} to {self.target} ({self.fate}{detail})"
        if self.fate is Fate.FORGED:
            return f"forges {what} for {self.target}{detail}"
        verb = "replays" if self.fate is Fate.REPLAYED else "forwards"
        return f"{verb} {what} from {self.sender} to {self.target}{detail}"


@dataclass(frozen=True)
class Mark:
    source: str
    lines: tuple[str, ...]
    tone: Tone

    @property
    def lanes(self) -> tuple[str, ...]:
        return (self.source,)

    @property
    def clauses(self) -> list[str]:
        """The lines, with one for each that is repeated."""
        repeats = ((line, len(list(same))) for line, same in groupby(self.lines))
        return [f"{line} ({times} times)" if times > 1 else line for line, times in repeats]

    def __str__(self) -> str:
        return "; ".join(self.clauses)


Row = Arrow | Mark


class Length(NamedTuple):
    """The shorter of two traces compares as the smaller."""

    steps: int
    runs: int

    def __str__(self) -> str:
        return f"{count(self.steps, 'step')}, {count(self.runs, 'run')}"


@dataclass(frozen=True)
class Chart:
    lanes: tuple[Lane, ...]
    """From left to right."""
    rows: tuple[Row, ...]
    idle_runs: int = 0

    @property
    def steps(self) -> list[list[Row]]:
        """A step is all that one lane does until another acts. The ending is a step of its own."""

        def turn(row: Row) -> tuple[str, bool]:
            return row.source, isinstance(row, Mark) and row.tone is Tone.ENDING

        return [list(rows) for _, rows in groupby(self.rows, turn)]

    @property
    def length(self) -> Length:
        return Length(len(self.steps), len(self.lanes) - 1)

    @property
    def notes(self) -> list[str]:
        owned = sorted((lane.owner, lane.name) for lane in self.lanes if lane.owner)
        owners = [
            f"{owner} runs {listed([definite(name) for _, name in runs])}"
            for owner, runs in groupby(owned, lambda run: run[0])
        ]
        return [*([f"{'; '.join(owners)}."] if owners else []), *self.omissions]

    @property
    def omissions(self) -> list[str]:
        runs = count(self.idle_runs, "run")
        return [f"Left out: {runs} on which nothing depends."] if self.idle_runs else []

    def listing(self) -> list[str]:
        """The numbered steps, with a line for each row."""
        width = max((len(row.source) for row in self.rows), default=0)
        room = max(_LONGEST_LINE - width - 8, _LONGEST_LINE // 2)
        wrapper = textwrap.TextWrapper(
            room, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )
        lines = []
        for number, rows in enumerate(self.steps, 1):
            texts = (one for row in rows for one in _fitted(row, room))
            first, *others = (line for text in texts for line in wrapper.wrap(text) or [""])
            lines.append(f"{number:4}. {rows[0].source:{width}}  {first}")
            lines += [" " * (width + 8) + line for line in others]
        return [*lines, *(f"      {note}" for note in self.notes)]


def _fitted(row: Row, room: int) -> list[str]:
    return row.clauses if len(str(row)) > room else [str(row)]
