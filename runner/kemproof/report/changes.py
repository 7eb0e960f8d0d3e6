"""The changes against a revision, for a person to read."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from kemproof.base.text import count, some
from kemproof.engine.changes import Change, Kind
from kemproof.engine.results import Run
from kemproof.report.command_line import command_line
from kemproof.report.summary import edit_notice

_LISTED = (Kind.LOST, Kind.GAINED, Kind.FAILING)
_COUNTED_IF_ANY = {
    Kind.RESTATED: Kind.RESTATED,
    Kind.UNCONFIRMED: Kind.UNCONFIRMED,
    Kind.FAILING: "failing anew",
}
_Claims = dict[str, list[Change]]


def changes_text(
    changes: list[Change],
    run: Run,
    revision: str,
    claims_file: Path | None,
    *,
    cached: bool = False,
) -> str:
    """A claim is listed under each kind of change that one of its provers shows."""
    claims: dict[Kind, _Claims] = {kind: {} for kind in Kind}
    for change in changes:
        claims[change.kind].setdefault(change.claim, []).append(change)
    lines = []
    for kind in _LISTED:
        if claims[kind]:
            lines += ["", f"{kind}:"]
        for claim, evidence in claims[kind].items():
            lines += [f"  {claim}", f"    {evidence[0].sentence}"]
            lines += [f"    {one.prover}: {one.detail}" for one in evidence]
    lines += _restated(claims[Kind.RESTATED])
    lines += _unconfirmed(claims[Kind.UNCONFIRMED])
    lines += [f"\n{one.place}: no claim lists the lemma {one.lemma}" for one in run.unlisted]
    lines += [f"\n{prover} is absent: {reason}" for prover, reason in run.absent.items()]
    if failed := next((result for result in run.results if result.failed), None):
        again = ["prove", "--what-if", "--only", failed.evidence.claim]
        lines.append(f"\nFor the cause of a failure: {command_line(again, claims_file)}")
    attacks = [one for one in run.results if one.failed and one.outcome and one.outcome.raw_trace]
    if attacks and cached:
        explain = ["explain", attacks[0].evidence.claim]
        lines.append(f"For the steps of an attack: {command_line(explain, claims_file)}")
    if run.edited:
        lines += ["", *edit_notice(run.edited, claims_file)]
    return "\n".join([*lines, f"\n{_totals(claims, run, revision)}"])


def _by_detail(claims: _Claims) -> dict[tuple[str, str], list[str]]:
    """The claims that share a prover and a detail."""
    groups: dict[tuple[str, str], list[str]] = {}
    for claim, changes in claims.items():
        for change in changes:
            groups.setdefault((change.prover, change.detail), []).append(claim)
    return groups


def _restated(claims: _Claims) -> Iterator[str]:
    """Each change is shown once, under all the claims that it touches."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for (prover, detail), touched in _by_detail(claims).items():
        groups.setdefault(tuple(touched), []).append(f"{prover}, {detail}")
    if groups:
        yield from ("", f"{Kind.RESTATED}:")
    for sharers, details in groups.items():
        yield from (f"  {claim}" for claim in sharers)
        yield from (textwrap.indent(detail, "    ") for detail in details)


def _unconfirmed(claims: _Claims) -> Iterator[str]:
    if claims:
        yield from ("", f"{Kind.UNCONFIRMED}:")
    for (prover, detail), touched in _by_detail(claims).items():
        yield f"  {prover} did not run, and {detail}: {some(touched)}"


def _totals(claims: dict[Kind, _Claims], run: Run, revision: str) -> str:
    changed = {claim for kind in (*_LISTED, *_COUNTED_IF_ANY) for claim in claims[kind]}
    unchanged = claims[Kind.UNCHANGED].keys() - changed
    unchecked = claims[Kind.NOT_CHECKED].keys() - changed - unchanged
    totals = [f"{len(claims[kind])} {kind}" for kind in (Kind.LOST, Kind.GAINED)]
    totals += [f"{len(claims[k])} {words}" for k, words in _COUNTED_IF_ANY.items() if claims[k]]
    totals += [f"{len(unchanged)} {Kind.UNCHANGED}", f"{len(unchecked)} {Kind.NOT_CHECKED}"]
    total = count(len(changed | unchanged | unchecked), "claim")
    state = "INTERRUPTED. " if run.interrupted else "" if run.checked else "NOTHING CHECKED. "
    state += "NOT THE SPECIFICATION. " if run.edited else ""
    return f"{state}{total} against {revision}: {', '.join(totals)}"
