"""What a prover can say of a lemma."""

from enum import StrEnum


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
