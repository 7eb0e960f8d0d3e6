"""What a run found."""

from dataclasses import dataclass, field
from pathlib import Path

from kemproof.base.errors import Exit
from kemproof.base.files import Place
from kemproof.claims.coverage import Coverage
from kemproof.claims.types import Assumption, Evidence
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Installation
from kemproof.engine.record import Entry

NOT_CHECKED = "not checked here"


@dataclass(frozen=True)
class Result:
    evidence: Evidence
    outcome: Outcome | None
    """None if no prover ran for it here."""
    stale: str | None = None
    """Why the record does not vouch for it, if it should and does not."""
    deferred: bool = False
    """Whether it is in the slow tier, and that tier was not asked for."""
    recorded: bool = False
    """Whether it was not run because the record vouches for it."""
    skipped: bool = False
    """Whether it was not run because of a failure."""

    @property
    def passed(self) -> bool:
        return self.outcome is not None and self.outcome.verdict is self.evidence.expected

    @property
    def failed(self) -> bool:
        return self.outcome is not None and not self.evidence.admits(self.outcome.verdict)

    @property
    def undecided(self) -> bool:
        """Whether its claim says that no verdict is known, and this run gave none."""
        return self.evidence.undecided and not self.failed

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        """Those that its verdict rests on."""
        if self.outcome is None or not self.outcome.verdict.decisive:
            return ()
        return self.evidence.rests_on(self.outcome.assumptions)

    @property
    def words(self) -> str:
        if self.outcome is not None:
            return self.outcome.verdict
        return f"stale, {NOT_CHECKED}" if self.stale else NOT_CHECKED


@dataclass(frozen=True)
class Unlisted:
    """A lemma that is in a model and in no claim."""

    prover: str
    lemma: str
    place: Place


@dataclass
class Run:
    what_if: bool = False
    variant: str | None = None
    results: list[Result] = field(default_factory=list)
    unlisted: list[Unlisted] = field(default_factory=list)
    orphans: list[Entry] = field(default_factory=list)
    installations: dict[str, Installation] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)
    """For each prover that cannot be had, the reason."""
    required: set[str] = field(default_factory=set)
    restated: list[Entry] = field(default_factory=list)
    """The entries that this run wrote over one with another statement."""
    edited: list[Path] = field(default_factory=list)
    """The generated files that a person has edited, in the models that provers ran on."""
    coverage: list[Coverage] = field(default_factory=list)
    """What is claimed of the generated mutants of each protocol in the run."""
    of_some_claims: bool = False
    """Whether it was asked for some claims by their ids, and so answers for no others."""
    interrupted: bool = False
    stopped: bool = False
    """Whether it ended at the first failure."""
    seconds: float = 0.0
    peak_memory_mib: int = 0

    @property
    def stale(self) -> list[Result]:
        """Results that the record gets wrong, other than those that failed anyway."""
        return [result for result in self.results if result.stale and not result.failed]

    @property
    def mutant_faults(self) -> list[str]:
        return [fault for one in self.coverage for fault in one.faults]

    @property
    def fails_for_mutants(self) -> bool:
        return bool(self.mutant_faults) and not (self.what_if or self.of_some_claims)

    @property
    def lacks_a_prover(self) -> bool:
        return bool(self.required & self.absent.keys())

    @property
    def checked(self) -> bool:
        return any(result.outcome and not result.undecided for result in self.results)

    @property
    def status(self) -> Exit:
        if self.interrupted:
            return Exit.INTERRUPTED
        if self.unlisted or any(result.failed for result in self.results):
            return Exit.FAILED
        if self.lacks_a_prover:
            return Exit.NOT_CHECKED
        if self.fails_for_mutants or ((self.stale or self.orphans) and not self.what_if):
            return Exit.FAILED
        known = self.checked or any(result.recorded for result in self.results)
        return Exit.OK if known and not self.edited else Exit.NOT_CHECKED
