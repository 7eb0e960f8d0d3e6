"""What a prover can say of a lemma."""

from enum import StrEnum


class Verdict(StrEnum):
    PROVED = "proved"
    ATTACK = "attack"
    REACHABLE = "reachable"
    UNREACHABLE = "unreachable"
    OTHER_ATTACK = "other-attack"
    """A trace breaks a query that is claimed to hold, in a lemma that is claimed to fail."""
    UNDECIDED = "undecided"
    """Only a claim says this: it expects a verdict that is open."""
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
        return self.is_proof or self in (Verdict.ATTACK, Verdict.REACHABLE)

    @property
    def is_open(self) -> bool:
        """Whether the prover was asked the right question, and did not settle it."""
        return self is Verdict.INCONCLUSIVE or self.passed_a_cap

    @property
    def passed_a_cap(self) -> bool:
        return self in (Verdict.TIMEOUT, Verdict.MEMORY)

    @property
    def is_proof(self) -> bool:
        """Whether it speaks of every trace."""
        return self in (Verdict.PROVED, Verdict.UNREACHABLE)

    @property
    def has_trace(self) -> bool:
        return self.is_attack or self is Verdict.REACHABLE

    @property
    def is_attack(self) -> bool:
        return self in (Verdict.ATTACK, Verdict.OTHER_ATTACK)

    @property
    def is_about_a_run(self) -> bool:
        return self in (Verdict.REACHABLE, Verdict.UNREACHABLE)

    @property
    def refutes(self) -> bool:
        """Whether a proof assistant shows it by proving the statement's negation."""
        return self in (Verdict.ATTACK, Verdict.UNREACHABLE)


EXPECTABLE = (*(one for one in Verdict if one.decisive), Verdict.UNDECIDED)
