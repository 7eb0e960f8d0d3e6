"""How a run differs from what an earlier record vouches for."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from kemproof.claims import Evidence
from kemproof.results import NOT_CHECKED, Result
from kemproof.selection import Selection
from kemproof.workspace import Workspace


class Kind(StrEnum):
    LOST = "lost"
    GAINED = "gained"
    FAILING = "failing, and not recorded before"
    UNCHANGED = "unchanged"
    NOT_CHECKED = NOT_CHECKED


@dataclass(frozen=True)
class Change:
    kind: Kind
    claim: str
    sentence: str
    prover: str
    detail: str = ""


def changes(
    earlier: list[Workspace], now: Workspace, results: list[Result], selection: Selection
) -> list[Change]:
    """One change for each piece of evidence, or two if it now says something else."""
    held = {
        (one.claim, one.prover): (one, workspace.claims[one.claim].sentence)
        for workspace in earlier
        for one in workspace.evidence
        if selection.admits(one) and workspace.objection(one) is None
    }
    found: list[Change] = []
    for result in results:
        before = held.pop((result.evidence.claim, result.evidence.prover), None)
        found += _compared(before, result, now.claims[result.evidence.claim].sentence)
    for one, sentence in held.values():
        found.append(Change(Kind.LOST, one.claim, sentence, one.prover, "no longer claimed"))
    return found


def _compared(
    before: tuple[Evidence, str] | None, result: Result, sentence: str
) -> Iterator[Change]:
    evidence = result.evidence
    if before and _meaning(before[0]) != _meaning(evidence):
        detail = "the claim now says something else"
        yield Change(Kind.LOST, evidence.claim, before[1], evidence.prover, detail)
        before = None
    if result.outcome is None:
        kind, detail = Kind.NOT_CHECKED, ""
    elif result.passed:
        kind, detail = Kind.UNCHANGED if before else Kind.GAINED, str(result.words)
    else:
        kind = Kind.LOST if before else Kind.FAILING
        detail = f"{result.words}, where `{evidence.expected}` is claimed"
    yield Change(kind, evidence.claim, sentence, evidence.prover, detail)


def _meaning(evidence: Evidence) -> tuple[object, ...]:
    mutant = evidence.model.mutant
    words = "".join(f"{evidence.statement or ''} {evidence.condition or ''}".split())
    return evidence.expected, words, mutant.name if mutant else None
