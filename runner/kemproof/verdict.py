"""What a prover can say of a lemma."""

from dataclasses import dataclass
from enum import StrEnum

from kemproof.steps import Step


class Verdict(StrEnum):
    PROVED = "proved"
    ATTACK = "attack"
    REACHABLE = "reachable"
    UNREACHABLE = "unreachable"
    OTHER_ATTACK = "other-attack"
    """A trace breaks a query that is claimed to hold, in a lemma that is claimed to fail."""
    INCONCLUSIVE = "inconclusive"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    ERROR = "error"
    MISSING = "missing"
    MISSTATED = "misstated"
    UNLISTED = "unlisted"

    @property
    def decisive(self) -> bool:
        """Whether the lemma is settled. No other verdict is cached or recorded."""
        return self in (*EXPECTABLE, Verdict.UNREACHABLE)

    @property
    def has_trace(self) -> bool:
        return self.is_attack or self is Verdict.REACHABLE

    @property
    def is_attack(self) -> bool:
        return self in (Verdict.ATTACK, Verdict.OTHER_ATTACK)


EXPECTABLE = (Verdict.PROVED, Verdict.ATTACK, Verdict.REACHABLE)


@dataclass(frozen=True)
class Outcome:
    """A verdict, and how it was reached."""

    verdict: Verdict
    detail: str = ""
    seconds: float = 0.0
    cached_on: str | None = None
    """The date of the prover run, if this comes from the cache."""
    trace: tuple[Step, ...] = ()
    """The attack or the run, if the prover's adapter reads it along with the verdict."""
    raw_trace: str = ""
    """The prover's own text of the attack or the run, from which charts are drawn."""
    queries: tuple[Verdict, ...] = ()
    """The verdict on each query of a lemma that has several, where all are known."""
