"""The changes against a revision, for a person to read."""

from pathlib import Path

from kemproof.changes import Change, Kind
from kemproof.report.text import command_line, count
from kemproof.results import Run

_LISTED = (Kind.LOST, Kind.GAINED, Kind.FAILING)


def changes_text(
    changes: list[Change],
    run: Run,
    revision: str,
    claims_file: Path | None,
    *,
    cached: bool = False,
) -> str:
    """A claim is listed under each kind of change that one of its provers shows."""
    claims: dict[Kind, dict[str, list[Change]]] = {kind: {} for kind in Kind}
    for change in changes:
        claims[change.kind].setdefault(change.claim, []).append(change)
    lines = []
    for kind in _LISTED:
        if claims[kind]:
            lines += ["", f"{kind}:"]
        for claim, evidence in claims[kind].items():
            lines += [f"  {claim}", f"    {evidence[0].sentence}"]
            lines += [f"    {one.prover}: {one.detail}" for one in evidence]
    lines += [f"\n{one.place}: no claim lists the lemma {one.lemma}" for one in run.unlisted]
    lines += [f"\n{prover} is absent: {reason}" for prover, reason in run.absent.items()]
    if failed := next((result for result in run.results if result.failed), None):
        again = ["prove", "--what-if", "--only", failed.evidence.claim]
        lines.append(f"\nFor the cause of a failure: {command_line(again, claims_file)}")
    attacks = [one for one in run.results if one.failed and one.outcome and one.outcome.raw_trace]
    if attacks and cached:
        explain = ["explain", attacks[0].evidence.claim]
        lines.append(f"For the steps of an attack: {command_line(explain, claims_file)}")

    changed = {claim for kind in _LISTED for claim in claims[kind]}
    unchanged = claims[Kind.UNCHANGED].keys() - changed
    unchecked = claims[Kind.NOT_CHECKED].keys() - changed - unchanged
    totals = [f"{len(claims[kind])} {kind}" for kind in (Kind.LOST, Kind.GAINED)]
    totals += [f"{len(claims[Kind.FAILING])} failing anew"] if claims[Kind.FAILING] else []
    totals += [f"{len(unchanged)} {Kind.UNCHANGED}", f"{len(unchecked)} {Kind.NOT_CHECKED}"]
    total = count(len(changed | unchanged | unchecked), "claim")
    state = "INTERRUPTED. " if run.interrupted else ""
    return "\n".join([*lines, f"\n{state}{total} against {revision}: {', '.join(totals)}"])
