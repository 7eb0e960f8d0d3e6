"""Claims, and the evidence that provers must supply for them."""

from dataclasses import dataclass
from pathlib import Path

from kemproof.cells import Cell
from kemproof.files import Place
from kemproof.verdict import Verdict


@dataclass(frozen=True)
class Edit:
    """Replaces a text that occurs exactly once in a file."""

    file: Path
    old: str
    new: str


@dataclass(frozen=True)
class Mutant:
    """A deliberately broken protocol, given as edits to the files of one model or of several."""

    name: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Model:
    """What a prover loads: a file with all that it includes, under some flags."""

    file: Path
    defines: tuple[str, ...] = ()
    mutant: Mutant | None = None
    imports: tuple[str, ...] = ()
    """The modules in whose terms the claims are stated."""


@dataclass(frozen=True)
class Limits:
    """The caps on one prover process."""

    seconds: int = 600
    memory_mib: int = 4000

    @classmethod
    def widest(cls, evidence: list["Evidence"]) -> "Limits":
        """The caps for work that all of this evidence shares."""
        return cls(
            max(one.limits.seconds for one in evidence),
            max(one.limits.memory_mib for one in evidence),
        )


@dataclass(frozen=True)
class Evidence:
    """One prover's lemma for one claim."""

    claim: str
    prover: str
    model: Model
    lemma: str
    expected: Verdict
    statement: str | None = None
    scenario: tuple[str, ...] = ()
    slow: bool = False
    limits: Limits = Limits()


@dataclass(frozen=True)
class Claim:
    id: str
    sentence: str
    source: str
    expected: Verdict
    variant: str | None
    place: Place
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class ClaimsFile:
    """All that is claimed of one protocol."""

    path: Path
    protocol: str
    claims: dict[str, Claim]
    cells: tuple[Cell, ...]
    variant_defines: dict[str, dict[str, tuple[str, ...]]]
    """For each prover and variant, the flags that keep that variant alone."""

    @property
    def evidence(self) -> list[Evidence]:
        return [one for claim in self.claims.values() for one in claim.evidence]
