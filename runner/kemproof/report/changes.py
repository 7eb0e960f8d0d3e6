"""The changes against a revision, for a person to read."""

import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path

from kemproof.base.errors import Exit
from kemproof.base.files import shown
from kemproof.base.text import count, some
from kemproof.claims.verdict import Verdict
from kemproof.engine.changes import Change, Kind
from kemproof.engine.difference import Difference
from kemproof.engine.results import Run
from kemproof.report.caveats import assumption_lines, undecided_lines
from kemproof.report.command_line import command_line
from kemproof.report.mutants import fault_lines
from kemproof.report.summary import edit_notice

_LISTED = (Kind.LOST, Kind.GAINED, Kind.FAILING)
_COUNTED_IF_ANY = {
    Kind.RESTATED: Kind.RESTATED,
    Kind.UNCONFIRMED: Kind.UNCONFIRMED,
    Kind.FAILING: "failing anew",
    Kind.UNDECIDED: Kind.UNDECIDED,
}
_MOST_ERRORS_LISTED = 5
_Claims = dict[str, list[Change]]


def difference_lines(changed: dict[str, list[Difference]], revision: str) -> Iterator[str]:
    """The first change of each role. Those after it mostly follow from it."""
    for protocol, found in changed.items():
        firsts = {(one.site.variant, one.site.role): one for one in reversed(found)}
        variants: dict[str, list[str]] = {}
        for one in reversed(firsts.values()):
            words = " ".join(filter(None, [f"{one.site.role},", one.step, one.event]))
            variants.setdefault(f"{words} ({one.aspect})", []).append(one.site.variant)
        if variants:
            yield f"{protocol}: where each role first differs from {revision}"
        yield from (f"  {words}: {', '.join(names)}" for words, names in variants.items())


def changes_text(
    changes: list[Change],
    run: Run,
    revision: str,
    claims_file: Path | None,
    charts: Mapping[tuple[str, str], Path],
) -> str:
    """A claim is listed under each kind of change that one of its provers shows.

    `charts` is by claim and prover.
    """
    claims: dict[Kind, _Claims] = {kind: {} for kind in Kind}
    for change in changes:
        claims[change.kind].setdefault(change.claim, []).append(change)
    # An edit to the roles restates much in Coq, which must not push an attack off the screen.
    lines = list(_restated(claims[Kind.RESTATED]))
    lines += [line for kind in _LISTED for line in _listed(kind, claims[kind], charts)]
    lines += _unconfirmed(claims[Kind.UNCONFIRMED])
    lines += [f"\n{one.place}: no claim lists the lemma {one.lemma}" for one in run.unlisted]
    lines += [f"\n{prover} is absent: {reason}" for prover, reason in run.absent.items()]
    if failed := next((result for result in run.results if result.failed), None):
        again = ["prove", "--what-if", "--only", failed.evidence.claim]
        if not (failed.outcome and failed.outcome.raw_trace):
            lines.append(f"\nFor the cause of a failure: {command_line(again, claims_file)}")
    for coverage in [] if run.stopped else run.coverage:
        if faults := fault_lines(coverage, fails=False):
            lines += ["", *faults]
    for caveats in (list(assumption_lines(run)), list(undecided_lines(run))):
        lines += ["", *caveats] if caveats else []
    lines += _not_run(run)
    if run.edited:
        lines += ["", *edit_notice(run.edited, claims_file)]
    return "\n".join([*lines, f"\n{_totals(claims, run, revision)}"])


def _listed(kind: Kind, claims: _Claims, charts: Mapping[tuple[str, str], Path]) -> Iterator[str]:
    """A model that does not load, or a proof script that breaks, fails many claims at once."""
    in_error = {
        claim: changes
        for claim, changes in claims.items()
        if all(one.detail.startswith(Verdict.ERROR) for one in changes)
    }
    in_error = in_error if len(in_error) > _MOST_ERRORS_LISTED else {}
    if claims:
        yield from ("", f"{kind}:")
    for claim, changes in claims.items():
        if claim not in in_error:
            yield from (f"  {claim}", f"    {changes[0].sentence}")
            yield from (f"    {one.prover}: {one.detail}" for one in changes)
            drawn = (charts.get((claim, one.prover)) for one in changes)
            yield from (f"    chart: {shown(path)}" for path in drawn if path)
    for (prover, detail), touched in _by_detail(in_error).items():
        yield f"  {prover}: {detail}: {some(touched)}"


def _not_run(run: Run) -> Iterator[str]:
    skipped = count(sum(result.skipped for result in run.results), "check")
    recorded = count(sum(result.recorded for result in run.results), "verdict")
    if any(result.skipped or result.recorded for result in run.results):
        yield ""
    if any(result.skipped for result in run.results):
        yield (
            f"--fail-fast stopped at the first failure, and left out {skipped}."
            " More may be lost or restated."
            if run.stopped
            else f"Left out: {skipped} of claims that another prover has attacked."
        )
    if any(result.recorded for result in run.results):
        yield f"From the record, whose inputs are the same: {recorded}. --recheck runs the provers."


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
    # A claim that one prover was still to check is not known to be unchanged.
    unsettled = changed | claims[Kind.SKIPPED].keys()
    unchanged = claims[Kind.UNCHANGED].keys() - unsettled
    recorded = claims[Kind.RECORDED].keys() - unsettled - unchanged
    every = {claim for found in claims.values() for claim in found}
    totals = [f"{len(claims[kind])} {kind}" for kind in (Kind.LOST, Kind.GAINED)]
    totals += [f"{len(claims[k])} {words}" for k, words in _COUNTED_IF_ANY.items() if claims[k]]
    totals += [f"{len(unchanged)} {Kind.UNCHANGED}"]
    totals += [f"{len(recorded)} {Kind.RECORDED}"] if recorded else []
    totals += [f"{len(every - changed - unchanged - recorded)} {Kind.NOT_CHECKED}"]
    return f"{_state(run)}{count(len(every), 'claim')} against {revision}: {', '.join(totals)}"


def _state(run: Run) -> str:
    if run.interrupted:
        state = "INTERRUPTED. "
    elif run.checked:
        state = "STOPPED. " if run.stopped else ""
    else:
        state = "NO PROVER RAN. " if run.status is Exit.OK else "NOTHING CHECKED. "
    return state + ("NOT THE SPECIFICATION. " if run.edited else "")
