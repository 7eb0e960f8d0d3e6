"""What the runner needs from a prover's adapter."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from kemproof.cache import Cache
from kemproof.claims import Evidence
from kemproof.errors import InputError
from kemproof.files import Place
from kemproof.scheduler import Scheduler
from kemproof.snapshot import Snapshot
from kemproof.verdict import Outcome, Verdict


@dataclass(frozen=True)
class Installation:
    """A prover that runs on this machine."""

    version: str
    command: tuple[str, ...]
    description: str
    environment: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Declaration:
    """A lemma as its author wrote it."""

    place: Place
    statement: str


@dataclass(frozen=True)
class Excerpt:
    """A definition as its author wrote it, with its comments."""

    name: str
    place: Place
    text: str


@dataclass(frozen=True)
class Bench:
    """All that an adapter works with while it checks a model."""

    installation: Installation
    scheduler: Scheduler
    cache: Cache
    scratch: Path
    estimate: Callable[[Evidence], float]
    """The seconds that a piece of evidence is likely to take."""
    report: Callable[[Evidence, Outcome], None]
    steps: Callable[[Evidence, str], list[str]] = lambda *_: []
    """The steps of a raw trace, for a person to read."""


class RunError(Exception):
    """A run of a prover that gave no verdicts."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.detail)
        self.outcome = outcome


class OutputError(RunError):
    """The prover refused the model, or its output is not that of a whole run."""

    def __init__(self, cause: str) -> None:
        super().__init__(Outcome(Verdict.ERROR, cause))


def misstated(called_for: str, found: str) -> Outcome:
    return Outcome(Verdict.MISSTATED, f"the claim calls for {called_for}\n{found}")


class Prover(ABC):
    name: str
    own_keys: tuple[str, ...]
    """The keys of evidence that only this prover takes."""
    needs_statement = False
    """Whether a verdict means nothing unless the claims file gives the statement."""
    finds_traces = False
    computational = False
    """Whether its proofs bound probabilities, where the others take cryptography as perfect."""
    lemma_pattern = r"\w[\w']*(\.\w[\w']*)*"
    scenario_pattern = r"\w+"
    """What each entry of a scenario must look like."""

    @abstractmethod
    def read_inputs(self, file: Path) -> dict[Path, str]:
        """The text of the file and of all that it depends on. Needs no prover."""

    def refuse_endless(self, snapshot: Snapshot, evidence: Evidence) -> None:  # noqa: B027
        """Raises InputError for a model that the prover would never finish reading."""

    @abstractmethod
    def declarations(self, snapshot: Snapshot, lemma: str) -> list[Declaration]:
        """Where the lemma is written down. Needs no prover."""

    @abstractmethod
    def find(self) -> Installation:
        """Raises ProverAbsentError if no supported version runs here."""

    @abstractmethod
    def install(self, *, registries_only: bool) -> None:
        """Installs the published package, or raises ProverAbsentError."""

    @abstractmethod
    async def check(self, bench: Bench, snapshot: Snapshot, wanted: list[Evidence]) -> list[str]:
        """Reports an outcome for each piece of evidence, and returns all of the model's lemmas."""

    async def trace(
        self, bench: Bench, snapshot: Snapshot, evidence: Evidence, folder: Path
    ) -> str:
        """Finds the evidence's trace, saves it in the folder, and describes it."""
        raise InputError(f"{self.name} does not search for traces")
