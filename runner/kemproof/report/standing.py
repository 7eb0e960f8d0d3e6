"""How some evidence stands as a whole, in a mark and a word or in a line for each verdict."""

from collections.abc import Iterable, Iterator

from kemproof.base.text import listed
from kemproof.claims.verdict import Verdict
from kemproof.engine.status import Origin, Status
from kemproof.engine.workspace import Workspace
from kemproof.report.caveats import assuming
from kemproof.report.formula_grid import ATTACK_MARK

MARKS = {"good": "✓", "attack": ATTACK_MARK, "bad": "✗", "warn": "?"}


def state_of(statuses: list[Status]) -> tuple[str, str]:
    """A kind for the worst of them, and a word."""
    if any(one.fails for one in statuses):
        return "bad", "fails"
    if any(one.evidence.undecided for one in statuses):
        return "warn", Verdict.UNDECIDED
    for origin in (Origin.STALE, Origin.NONE):
        if any(one.origin is origin for one in statuses):
            return "warn", origin
    if any(one.edited for one in statuses):
        return "warn", "not the specification"
    cached = any(one.origin is Origin.CACHE for one in statuses)
    return "good", Origin.CACHE if cached else Origin.RECORD


def kind_of(statuses: list[Status]) -> str:
    """Attacks that stand as claimed do not get the mark of a proof."""
    kind = state_of(statuses)[0]
    attacks = all(one.verdict is Verdict.ATTACK for one in statuses)
    return "attack" if kind == "good" and attacks else kind


def dates_of(statuses: Iterable[Status]) -> str:
    dates = sorted({one.checked for one in statuses if one.current})
    return " to ".join(dict.fromkeys(dates[:1] + dates[-1:]))


def verdict_lines(statuses: list[Status], workspace: Workspace) -> Iterator[tuple[str, str]]:
    """Of one claim, each with its kind. Failures come first, and like verdicts share a line."""
    groups: dict[object, list[Status]] = {}
    for one in sorted(statuses, key=lambda one: not one.fails):
        key = (one.origin, one.verdict, one.variant, one.edited)
        groups.setdefault(key, []).append(one)
    for group in groups.values():
        provers = listed([_prover(one, workspace) for one in group])
        kind = kind_of(group)
        yield kind, f"{MARKS[kind]} {_verdict(group, provers)}"


def _prover(known: Status, workspace: Workspace) -> str:
    prover = workspace.prover(known.evidence)
    notes = ", ".join(
        filter(None, ["computational" * prover.computational, assuming(known.assumptions)])
    )
    return f"{prover.name} ({notes})" if notes else prover.name


def _verdict(group: list[Status], provers: str) -> str:
    known = group[0]
    if known.evidence.undecided and not known.fails:
        last = f"; {known.verdict} on {dates_of(group)}" if known.current else ""
        return f"{Verdict.UNDECIDED} in {provers}, and so not proved{last}"
    if known.origin is Origin.NONE:
        return f"{Origin.NONE} in {provers}"
    if known.origin is Origin.STALE:
        return f"{Origin.STALE} in {provers}: `{known.verdict}` was recorded for other inputs"
    source = f"{known.origin} on {dates_of(group)}"
    source += f", with {known.variant} alone" if known.variant else ""
    source += ", on an edited model that is not the specification" if known.edited else ""
    if known.fails:
        claimed = known.evidence.expected
        return f"FAILS: {known.verdict} in {provers}, where `{claimed}` is claimed; {source}"
    as_claimed = ", as claimed," if known.verdict is Verdict.ATTACK else ""
    return f"{known.verdict}{as_claimed} in {provers}; {source}"
