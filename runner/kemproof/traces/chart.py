"""A message sequence chart: lanes, and numbered rows of messages and marks."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from kemproof.base.text import count

ATTACKER_LANE = "attacker"
_LONGEST_LINE = 80


class Fate(StrEnum):
    SENT = "sent"
    """It is delivered in a later row."""
    INTERCEPTED = "intercepted"
    """No run receives it, and the attacker makes use of it."""
    DROPPED = "dropped"
    RELAYED = "relayed"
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
    message: str
    fate: Fate
    sender: str = ""
    """The run that first sent a message which the attacker now delivers."""

    def __str__(self) -> str:
        if self.target == ATTACKER_LANE:
            return f"sends {self.message}" + ("" if self.fate is Fate.SENT else f" ({self.fate})")
        if self.fate is Fate.PRIVATE:
            return f"sends {self.message} to {self.target} (private channel)"
        if self.source != ATTACKER_LANE:
            return f"sends {self.message} to {self.target} (relayed unchanged)"
        if self.fate is Fate.FORGED:
            return f"forges {self.message} for {self.target}"
        verb = "replays" if self.fate is Fate.REPLAYED else "relays"
        return f"{verb} {self.message} from {self.sender} to {self.target}"


@dataclass(frozen=True)
class Mark:
    source: str
    lines: tuple[str, ...]
    tone: Tone

    def __str__(self) -> str:
        return "; ".join(self.lines)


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
    rows: tuple[Arrow | Mark, ...]
    idle_runs: int = 0

    @property
    def length(self) -> Length:
        return Length(len(self.rows), len(self.lanes) - 1)

    @property
    def notes(self) -> list[str]:
        owners = [f"{lane.name} is {lane.owner}'s" for lane in self.lanes if lane.owner]
        return [*([f"Runs: {', '.join(sorted(owners))}."] if owners else []), *self.omissions]

    @property
    def omissions(self) -> list[str]:
        runs = count(self.idle_runs, "run")
        return [f"Left out: {runs} on which nothing depends."] if self.idle_runs else []

    def listing(self) -> list[str]:
        """A numbered line for each row."""
        width = max((len(row.source) for row in self.rows), default=0)
        lines = []
        for number, row in enumerate(self.rows, 1):
            long = len(str(row)) > _LONGEST_LINE
            first, *others = row.lines if isinstance(row, Mark) and long else [str(row)]
            lines.append(f"{number:4}. {row.source:{width}}  {first}")
            lines += [" " * (width + 8) + line for line in others]
        return [*lines, *(f"      {note}" for note in self.notes)]
