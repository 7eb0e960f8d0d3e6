"""What came of asking a prover for one lemma."""

from dataclasses import dataclass

from kemproof.claims.types import Assumption
from kemproof.claims.verdict import Verdict


@dataclass(frozen=True)
class Outcome:
    """A verdict, and how it was reached."""

    verdict: Verdict
    detail: str = ""
    seconds: float = 0.0
    cached_on: str | None = None
    """The date of the prover run, if this comes from the cache."""
    raw_trace: str = ""
    """The prover's own text of the attack or the run, from which charts are drawn."""
    proof: str = ""
    """The steps that led the prover to that trace, if it can replay them."""
    queries: tuple[Verdict, ...] = ()
    """The verdict on each query of a lemma that has several, where all are known."""
    assumptions: tuple[Assumption, ...] | None = None
    """The accepted ones that it rests on. With None, all of its model's."""
    unaccepted: tuple[Assumption, ...] = ()
    """Those for want of which there is no verdict."""
