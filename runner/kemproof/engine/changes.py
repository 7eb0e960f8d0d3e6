"""How a run differs from what an earlier revision claims, and its record vouches for."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from kemproof.claims.types import Evidence
from kemproof.engine.results import NOT_CHECKED, Result, Run
from kemproof.engine.selection import Selection
from kemproof.engine.workspace import Workspace


class Kind(StrEnum):
    LOST = "lost"
    RESTATED = "restated"
    UNCONFIRMED = "unconfirmed"
    GAINED = "gained"
    FAILING = "failing, and not recorded before"
    UNCHANGED = "unchanged"
    RECORDED = "as recorded"
    SKIPPED = "skipped"
    UNDECIDED = "undecided"
    NOT_CHECKED = NOT_CHECKED

    @property
    def fails(self) -> bool:
        return self in (Kind.LOST, Kind.RESTATED, Kind.UNCONFIRMED, Kind.FAILING)


@dataclass(frozen=True)
class Change:
    kind: Kind
    claim: str
    sentence: str
    prover: str
    detail: str = ""


@dataclass(frozen=True)
class _Earlier:
    workspace: Workspace
    evidence: Evidence

    @property
    def held(self) -> bool:
        return self.workspace.vouches_for(self.evidence)

    def is_as(self, now: Workspace, evidence: Evidence) -> bool:
        """Whether it has the same inputs, which is quicker to tell than what it means."""
        mutants = [one.model.mutant and one.model.mutant.name for one in (self.evidence, evidence)]
        same = self.workspace.inputs(self.evidence) == now.inputs(evidence)
        return same and mutants[0] == mutants[1]

    def lost(self, detail: str) -> Change:
        claim = self.workspace.claims[self.evidence.claim]
        return Change(Kind.LOST, claim.id, claim.sentence, self.evidence.prover, detail)


def was_held(earlier: list[Workspace], evidence: Evidence) -> bool:
    """Whether the earlier record vouched for the same claim, by the same prover."""
    claims = [(one, one.claims[evidence.claim]) for one in earlier if evidence.claim in one.claims]
    return any(
        (one.prover, one.expected) == (evidence.prover, evidence.expected)
        and workspace.vouches_for(one)
        for workspace, claim in claims
        for one in claim.evidence
    )


def changes(
    earlier: list[Workspace], now: Workspace, run: Run, selection: Selection
) -> list[Change]:
    """At least one change for each piece of evidence.

    A run that has stopped is to end at once, so only its verdicts are compared.
    """
    claimed = {
        (one.claim, one.prover): _Earlier(workspace, one)
        for workspace in earlier
        for one in workspace.evidence
        if selection.admits(one)
    }
    found: list[Change] = []
    for result in run.results:
        before = claimed.pop((result.evidence.claim, result.evidence.prover), None)
        if run.stopped and result.outcome is None:
            found.append(_change(now, result, _unrun(result)))
        else:
            found += _compared(before, now, result, by_meaning=not run.stopped)
    return found + [one.lost("no longer claimed") for one in claimed.values() if one.held]


def _unrun(result: Result) -> Kind:
    return (
        Kind.RECORDED if result.recorded else Kind.SKIPPED if result.skipped else Kind.NOT_CHECKED
    )


def _change(now: Workspace, result: Result, kind: Kind, detail: str = "") -> Change:
    claim = now.claims[result.evidence.claim]
    return Change(kind, claim.id, claim.sentence, result.evidence.prover, detail)


def _compared(
    before: _Earlier | None, now: Workspace, result: Result, *, by_meaning: bool
) -> Iterator[Change]:
    evidence = result.evidence
    change = partial(_change, now, result)
    held = before is not None and before.held
    if before and held and before.evidence.expected is not evidence.expected:
        yield before.lost("the claim now says something else")
        held = False
    elif before and by_meaning and not before.is_as(now, evidence):
        earlier = before.workspace.full_statement(before.evidence)
        for part in now.full_statement(evidence).changes_from(earlier):
            yield change(Kind.RESTATED, part)
    if result.passed:
        yield change(Kind.UNCHANGED if held else Kind.GAINED, result.words)
    elif result.failed:
        detail = f"{result.words}, where `{evidence.expected}` is claimed"
        yield change(Kind.LOST if held else Kind.FAILING, detail)
    elif result.undecided:
        yield change(Kind.UNDECIDED)
    elif result.recorded:
        yield change(Kind.RECORDED if held else Kind.GAINED, f"{evidence.expected}, in the record")
    elif result.skipped:
        yield change(Kind.SKIPPED)
    elif held and not result.deferred and (objection := now.objection(evidence)):
        yield change(Kind.UNCONFIRMED, objection)
    else:
        yield change(Kind.NOT_CHECKED)
