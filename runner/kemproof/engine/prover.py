"""What the runner needs from a prover's adapter."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from fractions import Fraction
from pathlib import Path

from kemproof.base.digest import digest_of
from kemproof.base.errors import InputError
from kemproof.base.files import Place
from kemproof.base.toml_writer import Value
from kemproof.claims.binding import Binding
from kemproof.claims.language import Language
from kemproof.claims.types import Evidence, Limits, Model
from kemproof.claims.verdict import Verdict
from kemproof.engine.cache import Cache
from kemproof.engine.estimate import Estimate
from kemproof.engine.outcome import Outcome
from kemproof.engine.scheduler import Scheduler
from kemproof.engine.snapshot import Snapshot
from kemproof.engine.statement import FullStatement, Part
from kemproof.traces.moves import Trace
from kemproof.traces.names import Names
from kemproof.traces.terms import TraceError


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
class Found:
    """A lemma, with all that a new claim on it needs."""

    lemma: str
    statement: str | None
    comment: str = ""
    """The one above it."""
    label: str = ""
    """A short name, if `lemma` is its text and no name."""


@dataclass(frozen=True)
class BoundCase:
    """A bound on a probability, once some of its conditions are settled."""

    flags: Mapping[str, bool]
    factors: Mapping[str, Fraction]
    """The bound is the sum of each of these terms times its factor."""


class BoundError(InputError):
    """A statement has no bound that can be worked out."""


@dataclass(frozen=True)
class Excerpt:
    """A definition as its author wrote it, with its comments."""

    name: str
    place: Place
    text: str


@dataclass(frozen=True)
class Context:
    """All that an adapter works with while it checks a model."""

    installation: Installation
    scheduler: Scheduler
    cache: Cache
    scratch: Path
    estimate: Callable[[Evidence], Estimate]
    report: Callable[[Evidence, Outcome], None]
    steps: Callable[[Evidence, str], list[str]] = lambda *_: []
    """The steps of a raw trace, for a person to read."""
    recorded_proof: Callable[[Evidence], str] = lambda _: ""
    """The way to the trace that was last recorded, even for other inputs."""
    undecided: Callable[[Model], set[str]] = lambda _: set()
    """The lemmas of a model that the claims file leaves undecided."""

    def seconds(self, evidence: Iterable[Evidence]) -> float:
        return sum(self.estimate(one).seconds for one in evidence)


class Order(Enum):
    """How a prover goes through the cases of a search."""

    OWN = auto()
    DEPTH_FIRST = auto()
    BREADTH_FIRST = auto()


@dataclass(frozen=True)
class Attempt:
    """One process that looks for attacks on lemmas which are claimed to hold."""

    evidence: tuple[Evidence, ...]
    scenario: tuple[str, ...]
    seconds: int
    order: Order

    @property
    def limits(self) -> Limits:
        """Its seconds are those of the CPU, so that a busy machine finds the same attack first."""
        return replace(Limits.widest(list(self.evidence)), cpu_seconds=self.seconds)


class Searcher:
    """Looks for attacks in scenarios of one model. A scenario proves nothing."""

    lemmas_at_once = 1
    """How many are worth one process."""
    has_orders = False
    """Whether an attempt's order makes a difference."""

    async def ready(self) -> None:
        """Returns once the work that every check of the model shares is in the cache."""

    async def attacks(self, attempt: Attempt) -> dict[Evidence, Outcome]:
        """An `attack` or a `timeout` for the evidence that has one. Raises RunError."""
        return {}

    def close(self) -> None:
        """Ends what it has started."""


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


class Prover(Language):
    """Only `find`, `install` and the coroutines need the program. The rest reads text."""

    suffixes: tuple[str, ...]
    """Those of its models' files."""
    trace_format: tuple[str, str] | None = None
    """If it finds traces: what its own text of one is called, and the suffix of such a file."""
    computational = False
    """Whether its proofs bound probabilities, where the others take cryptography as perfect."""
    lists_assumptions = True
    """Whether `inventory` meets a model's assumptions, where otherwise only `check` does."""

    @property
    def finds_traces(self) -> bool:
        return self.trace_format is not None

    @property
    def label(self) -> str:
        return f"{self.name} (computational)" if self.computational else self.name

    @abstractmethod
    def read_inputs(self, file: Path, given: Mapping[Path, str]) -> dict[Path, str]:
        """The text of the file, of those that are already `given`, and of all that they need."""

    def with_binding(
        self, files: dict[Path, str], bound: Binding
    ) -> tuple[dict[Path, str], str | None]:
        """The files of the model whose KEM binds this, or why there is no such model."""
        return files, None

    def likely_settings(
        self, file: Path, given: Mapping[Path, str]
    ) -> dict[str, Value | list[Path]]:
        """What the claims file should say of a model, by the look of it and of its folder."""
        return {}

    @abstractmethod
    async def inventory(self, context: Context, snapshot: Snapshot, limits: Limits) -> list[Found]:
        """The lemmas that can have a claim. Raises RunError."""

    @abstractmethod
    def dependencies(self, snapshot: Snapshot, evidence: Evidence) -> str:
        """A hash of all in the model that the verdict depends on. When in doubt, text counts."""

    def key(self, snapshot: Snapshot, evidence: Evidence) -> str:
        """What a verdict is kept under: its dependencies, and what the claims file asks."""
        asked = [evidence.lemma, evidence.statement, sorted(evidence.scenario)]
        asked += [evidence.condition, list(evidence.queries)]
        return digest_of(self.dependencies(snapshot, evidence), asked, snapshot.problem is None)

    def lemmas_in_source(self, snapshot: Snapshot) -> list[str]:
        """The lemmas that can be added to a model without a change to any other's key."""
        return []

    def lemmas_of(self, snapshot: Snapshot, evidence: Evidence) -> tuple[str, ...]:
        """The model's own names for what the evidence claims."""
        return (evidence.lemma,)

    def refuse_endless(self, snapshot: Snapshot, evidence: Evidence) -> None:
        """Raises InputError for a model that the prover would never finish reading."""

    @abstractmethod
    def declarations(self, snapshot: Snapshot, lemma: str) -> list[Declaration]:
        """Where the lemma is written down."""

    def declaration(self, snapshot: Snapshot, evidence: Evidence) -> Declaration | None:
        return next(iter(self.declarations(snapshot, evidence.lemma)), None)

    def shown_statement(self, snapshot: Snapshot, evidence: Evidence) -> str:
        """The lemma's statement, for a person to read."""
        found = self.declaration(snapshot, evidence)
        return found.statement if found else evidence.statement or ""

    @abstractmethod
    def full_statement(
        self, snapshot: Snapshot, evidence: Evidence, asked: list[Part]
    ) -> FullStatement:
        """All that the lemma says, together with what the claims file asks of it."""

    @abstractmethod
    def definitions(self, snapshot: Snapshot, evidence: Evidence, statement: str) -> list[Excerpt]:
        """What a statement's names stand for, for a person to read."""

    @abstractmethod
    def assumptions(
        self, snapshot: Snapshot, evidence: Evidence, names: Names
    ) -> dict[str, list[str]]:
        """Lines of text, by topic."""

    def known_bugs(self, snapshot: Snapshot, evidence: Evidence, version: str) -> list[str]:
        """The soundness bugs of a version of the prover that could touch the verdict."""
        return []

    def bound(self, evidence: Evidence, given: Mapping[str, Fraction | bool]) -> list[BoundCase]:
        """The bound that the claim states, for these values of its names. Raises BoundError."""
        raise BoundError(f"{self.name} proves no bounds")

    def read_trace(self, raw: str) -> Trace:
        """The moves in the prover's own text of a trace. Raises TraceError."""
        raise TraceError(f"{self.name} has no traces")

    @abstractmethod
    def find(self) -> Installation:
        """Raises ProverAbsentError if no supported version runs here."""

    @abstractmethod
    def install(self, *, registries_only: bool) -> None:
        """Installs the published package, or raises ProverAbsentError."""

    @abstractmethod
    async def check(
        self, context: Context, snapshot: Snapshot, wanted: list[Evidence]
    ) -> list[str]:
        """Reports an outcome for each piece of evidence, and returns all of the model's lemmas."""

    def scenarios(self, snapshot: Snapshot) -> tuple[tuple[str, ...], ...]:
        """Those in which the model itself says to look for attacks, smallest first."""
        return ()

    def searcher(self, context: Context, snapshot: Snapshot, limits: Limits) -> Searcher:
        """It may start work at once, so it needs a running event loop."""
        return Searcher()

    async def trace(
        self, context: Context, snapshot: Snapshot, evidence: Evidence, folder: Path
    ) -> str:
        """Finds the evidence's trace, saves it in the folder, and describes it."""
        raise InputError(f"{self.name} does not search for traces")
