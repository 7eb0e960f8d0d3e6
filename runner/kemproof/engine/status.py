"""What is known of a piece of evidence without running a prover, and where that comes from."""

from dataclasses import dataclass, replace
from enum import StrEnum

from kemproof.claims.types import Assumption, Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.last_runs import LastRun, LastRuns
from kemproof.engine.workspace import Workspace


class Origin(StrEnum):
    RECORD = "recorded"
    CACHE = "cached"
    STALE = "stale"
    """Recorded for other inputs."""
    NONE = "not checked"


@dataclass(frozen=True)
class Status:
    evidence: Evidence
    origin: Origin
    verdict: Verdict | None = None
    checked: str = ""
    prover_version: str = ""
    seconds: float = 0.0
    detail: str = ""
    raw_trace: str = ""
    variant: str = ""
    """Set if the verdict is for a model that held this variant alone."""
    edited: bool = False
    """Whether the model has a generated file that a person has edited."""
    used: tuple[Assumption, ...] | None = None

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        """Those that its verdict rests on."""
        decided = self.current and self.verdict and self.verdict.decisive
        return self.evidence.rests_on(self.used) if decided else ()

    @property
    def current(self) -> bool:
        return self.origin in (Origin.RECORD, Origin.CACHE)

    @property
    def holds(self) -> bool:
        return self.current and self.verdict is self.evidence.expected and not self.edited

    @property
    def fails(self) -> bool:
        return bool(self.current and self.verdict and not self.evidence.admits(self.verdict))

    @property
    def provenance(self) -> str:
        run = f"on {self.checked}, by version {self.prover_version}"
        alone = f", with {self.variant} alone" if self.variant else ""
        alone += ", on an edited model that is not the specification" if self.edited else ""
        return {
            Origin.RECORD: f"from the record: checked {run}",
            Origin.CACHE: f"from this machine's cache: checked {run}{alone}",
            Origin.STALE: f"stale: `{self.verdict}` was recorded for other inputs, {run}",
            Origin.NONE: "neither in the record nor in this machine's cache",
        }[self.origin]


def status_of(workspace: Workspace, evidence: Evidence) -> Status:
    """The record's word if it is fresh, unless the last run here said something else, or more."""
    return replace(_status(workspace, evidence), edited=bool(workspace.edited(evidence)))


def _status(workspace: Workspace, evidence: Evidence) -> Status:
    inputs = workspace.inputs(evidence)
    found = LastRuns().last(evidence, inputs, workspace.snapshot(evidence).digest)
    cached = found and _cached(evidence, found)
    entry = workspace.record(evidence).entry(evidence)
    if entry is None:
        return cached or _failed_alone(workspace, evidence) or Status(evidence, Origin.NONE)
    recorded = Status(
        evidence,
        Origin.RECORD,
        entry.verdict,
        entry.checked,
        entry.prover_version,
        entry.seconds,
        used=entry.assumptions,
    )
    if entry.inputs != inputs:
        stale = replace(recorded, origin=Origin.STALE)
        return cached or _failed_alone(workspace, evidence) or stale
    if entry.verdict is Verdict.ATTACK:
        recorded = replace(recorded, raw_trace=workspace.recorded_attack(evidence))
    says_more = cached and cached.raw_trace and not recorded.raw_trace
    if cached and (cached.verdict is not entry.verdict or says_more):
        return cached
    return recorded


def _cached(evidence: Evidence, found: LastRun) -> Status:
    outcome = found.outcome
    return Status(
        evidence,
        Origin.CACHE,
        outcome.verdict,
        outcome.cached_on or "",
        found.prover_version,
        outcome.seconds,
        outcome.detail,
        outcome.raw_trace,
        used=outcome.assumptions,
    )


def _failed_alone(workspace: Workspace, evidence: Evidence) -> Status | None:
    """A failure under `prove --variant`. A pass there says nothing of the whole model."""
    own = workspace.claims[evidence.claim].variant
    variants = workspace.file(evidence).variant_defines.get(evidence.prover, {})
    for variant, flags in variants.items():
        if own in (variant, None):
            defines = tuple(sorted({*evidence.model.defines, *flags}))
            alone = replace(evidence, model=replace(evidence.model, defines=defines))
            found = LastRuns().last(
                alone, workspace.inputs(alone), workspace.snapshot(alone).digest
            )
            if found and not evidence.admits(found.outcome.verdict):
                return replace(_cached(evidence, found), variant=variant)
    return None
