"""Claims, and the evidence that provers must supply for them."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kemproof.base.files import Place
from kemproof.claims.binding import NONE, Binding, closure
from kemproof.claims.cells import Cell, Property
from kemproof.claims.verdict import Verdict


@dataclass(frozen=True)
class Edit:
    """Replaces a text that occurs exactly `count` times in a file."""

    file: Path
    old: str
    new: str
    count: int = 1


@dataclass(frozen=True)
class Insertion:
    """Generated text, which goes before the last match of a pattern in a model's own file."""

    before: str
    text: str


@dataclass(frozen=True)
class Mutant:
    """A deliberately broken protocol, given as edits to the files of one model or of several."""

    name: str
    edits: tuple[Edit, ...]
    generated: str | None = None
    """The id of the generated mutant that the edits, if it has any, are made to."""


class Assumption(NamedTuple):
    """A warning, a setting or an axiom, under which a verdict holds."""

    name: str
    text: str

    def is_as(self, other: "Assumption") -> bool:
        """White space does not count."""
        return self.name == other.name and self.says_as(other)

    def says_as(self, other: "Assumption") -> bool:
        return "".join(self.text.split()) == "".join(other.text.split())


@dataclass(frozen=True)
class Model:
    """What a prover loads: a file with all that it includes, under some flags."""

    file: Path
    defines: tuple[str, ...] = ()
    mutant: Mutant | None = None
    imports: tuple[str, ...] = ()
    """The modules in whose terms the claims are stated."""
    insertion: Insertion | None = None
    assumptions: tuple[Assumption, ...] = ()
    """Those that the claims file accepts."""
    preprocess: tuple[str, ...] = ()
    """The command that prints the model, given the file."""
    libraries: tuple[Path, ...] = ()
    files: tuple[Path, ...] = ()
    """What else the prover needs beside it, such as an oracle's imports."""
    auto_sources: bool = False
    heuristic: str = ""
    oracle: Path | None = None
    stop_on_trace: str = ""
    binding: Binding = NONE
    """What its KEM is taken to bind."""
    name: str = field(default="", compare=False)
    """That of its table under [models], if it has one."""


@dataclass(frozen=True)
class Limits:
    """The caps on one prover process."""

    seconds: int = 600
    memory_mib: int = 4000
    cpu_seconds: int | None = None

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
    depth_first: bool = False
    """Whether the search follows each case to its end, which suits a scenario with few runs."""
    condition: str | None = None
    """What must hold by computation for a general theorem to cover this claim of the table."""
    queries: tuple[Verdict, ...] = ()
    """What each query of an attacked lemma comes to, where the claims file says so."""
    seconds: float | None = field(default=None, compare=False)
    """How long the check once took, where the claims file says so."""
    first_model: Path | None = field(default=None, compare=False)
    """If it is a lemma of that model, claimed again of this one."""

    @property
    def undecided(self) -> bool:
        return self.expected is Verdict.UNDECIDED

    @property
    def shown_by_a_theorem(self) -> Verdict:
        """The verdict if a proof assistant confirms what the claim calls for."""
        return Verdict.PROVED if self.undecided else self.expected

    def admits(self, verdict: Verdict) -> bool:
        return verdict.is_open if self.undecided else verdict is self.expected

    def rests_on(self, used: tuple[Assumption, ...] | None) -> tuple[Assumption, ...]:
        """All that its model accepts, unless the prover has said which are `used`."""
        return self.model.assumptions if used is None else used


@dataclass(frozen=True)
class Claim:
    id: str
    sentence: str
    source: str
    expected: Verdict
    variant: str | None
    place: Place
    evidence: tuple[Evidence, ...]
    about: Property | None = None


@dataclass(frozen=True)
class Bound:
    """Why one aspect of a cell can be no stronger."""

    aspect: str
    claim: str | None
    """The claim that attacks the next stronger property, if there is such a property."""
    reason: str = ""
    """Why there is none."""
    findings: tuple[str, ...] = ()
    """The claims that prove more than the cell says. The bound lies beyond them."""


@dataclass(frozen=True)
class Formula:
    """Exactly when one property fails in one setting."""

    protocol: str
    setting: str
    name: str
    fails: str
    minimal_sets: tuple[tuple[str, ...], ...]
    claims: tuple[str, ...]
    """The proof, and an attack for each minimal set of compromises."""

    @property
    def id(self) -> str:
        return f"{self.protocol}/{self.setting}/{self.name}"


@dataclass(frozen=True)
class FormulaTable:
    compromises: dict[str, str] = field(default_factory=dict)
    """What each name stands for."""
    shorthands: dict[str, str] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)
    """The sentence of each."""
    formulas: tuple[Formula, ...] = ()


@dataclass(frozen=True)
class Kem:
    """What is known of a real KEM's binding."""

    name: str
    has: Binding
    lacks: tuple[str, ...]
    source: str


@dataclass(frozen=True)
class Need:
    """The least bindings that end the attacks on one lemma."""

    name: str
    least: tuple[Binding, ...]
    claims: tuple[str, ...]
    kems: tuple[Kem, ...]
    """Those that the attacks would have to abuse."""


@dataclass(frozen=True)
class Group:
    """Claims whose binding is shown beside that of the cells and formulas."""

    name: str
    claims: tuple[str, ...]


@dataclass(frozen=True)
class BindingTable:
    fixed: dict[str, Binding]
    """For each prover that takes no `binding`, the one that its models have."""
    kems: tuple[Kem, ...]
    also: tuple[Group, ...]
    needs: tuple[Need, ...]


@dataclass(frozen=True)
class Specification:
    """The sources that the models stand for, and the files that are extracted from them."""

    place: Place
    folder: Path
    sources: tuple[str, ...]
    generated: tuple[str, ...]
    """Like the sources, globs within the folder."""
    command: tuple[str, ...]
    needs: str
    """What must be installed for the command to run."""
    ignores_rust_comments: bool = False
    """Whether the command writes the same, whatever the comments and layout of its `.rs` files."""

    @property
    def stamp(self) -> Path:
        return self.place.file.with_suffix(".extraction.json")


@dataclass(frozen=True)
class Site:
    """Where in a protocol something has changed."""

    variant: str
    role: str
    stage: int | None = None

    def fill(self, templates: tuple[str, ...]) -> tuple[str, ...]:
        """Raises KeyError for an unknown field."""
        fields = {"stage": str(self.stage or "*")}
        for name, value in (("variant", self.variant), ("role", self.role)):
            words = re.findall(r"[^\W_]+", value)
            fields[name] = value
            fields[name.upper()] = "_".join(words).upper()
            fields[name.title()] = "".join(word.title() for word in words)
        return tuple(template.format_map(fields) for template in templates)


@dataclass(frozen=True)
class SearchRule:
    """Which claims a kind of change puts in doubt, and in which scenario to attack them."""

    place: Place
    changes: tuple[str, ...]
    variants: tuple[str, ...]
    roles: tuple[str, ...]
    claims: tuple[str, ...]
    """Like the three above, globs. These and the scenario are filled in for a `Site`."""
    prover: str
    scenario: tuple[str, ...] | None
    """With None, the evidence is checked as it stands."""
    depth_first: bool = False
    seconds: int = 12
    """The cap on the first try."""


@dataclass(frozen=True)
class Search:
    steps: Path | None = None
    """The generated summary of what each role does."""
    rules: tuple[SearchRule, ...] = ()


@dataclass(frozen=True)
class Listing:
    """A generated mutant that breaks no claim."""

    mutant: str
    place: Place
    reason: str
    proofs: tuple[str, ...] = ()
    """The claims that show it harmless. With none, it is not settled."""


@dataclass(frozen=True)
class Mutation:
    """Where a specification's mutants come from, and those that no claim attacks."""

    place: Place
    list: Path
    command: tuple[str, ...]
    listed: dict[str, Listing]
    argued: tuple[str, ...]
    """Globs for those of which the extractor's own argument is taken."""


@dataclass(frozen=True)
class Lemma:
    """A lemma that follows from the claims."""

    name: str
    statement: str
    expected: Verdict
    claims: tuple[str, ...]
    hint: str
    """How it is to be proved: its attributes, or its tactic."""
    flags: tuple[str, ...]
    """Those of its variant. A model without them has no such lemma."""


@dataclass(frozen=True)
class LemmaFile:
    path: Path
    comment: str
    """How a line of comment is written there, with `{}` for its text."""
    body: str


@dataclass(frozen=True)
class ClaimsFile:
    """All that is claimed of one protocol."""

    path: Path
    protocol: str
    claims: dict[str, Claim]
    cells: tuple[Cell, ...]
    variant_defines: dict[str, dict[str, tuple[str, ...]]]
    """For each prover and variant, the flags that keep that variant alone."""
    tightness: dict[Cell, list[Bound]] = field(default_factory=dict)
    parts: tuple[Path, ...] = ()
    """The files that it includes."""
    failures: FormulaTable = field(default_factory=FormulaTable)
    specification: Specification | None = None
    lemma_files: tuple[LemmaFile, ...] = ()
    search: Search = Search()
    mutation: Mutation | None = None
    binding: BindingTable | None = None
    flights: Path | None = None
    """The file that says when an honest run accepts each stage of the table."""

    def binding_of(self, evidence: Evidence) -> Binding:
        """All that the claims say that the evidence's KEM binds."""
        if not self.binding:
            return evidence.model.binding
        return closure(evidence.model.binding | self.binding.fixed.get(evidence.prover, NONE))

    @property
    def evidence(self) -> list[Evidence]:
        return [one for claim in self.claims.values() for one in claim.evidence]
