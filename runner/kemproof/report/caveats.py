"""What a run says of the claims that are undecided, and of the assumptions under its verdicts."""

import textwrap
from collections.abc import Iterable, Iterator

from kemproof.base.text import count, listed, some
from kemproof.claims import writer
from kemproof.claims.types import Assumption
from kemproof.engine.results import Result, Run

_LONGEST_NAMES = 70
_LONGEST_TEXT = 200


def assuming(assumptions: Iterable[Assumption]) -> str:
    """Words to go with a verdict: the names, if they are short."""
    distinct = dict.fromkeys(assumptions)
    names = listed(list(dict.fromkeys(one.name for one in distinct)))
    if len(names) > _LONGEST_NAMES:
        return f"under {count(len(distinct), 'assumption')}"
    return names and f"assuming {names}"


def assumption_lines(run: Run) -> Iterator[str]:
    """Those that the same verdicts rest on stand together."""
    claims: dict[Assumption, list[str]] = {}
    for result in run.results:
        for one in result.assumptions:
            claims.setdefault(one, []).append(result.evidence.claim)
    groups: dict[tuple[str, ...], list[Assumption]] = {}
    for one, resting in claims.items():
        groups.setdefault(tuple(resting), []).append(one)
    for resting_on_all, assumptions in groups.items():
        yield f"assumed by {count(len(resting_on_all), 'verdict')}, {some(list(resting_on_all))}:"
        for name, text in assumptions:
            yield f"  {name}: {textwrap.shorten(text, _LONGEST_TEXT, placeholder=' …')}"


def undecided_lines(run: Run) -> Iterator[str]:
    undecided = [result for result in run.results if result.undecided]
    yield from ["undecided, and so not proved:"] if undecided else []
    for result in undecided:
        words = "in the slow tier" if result.deferred else result.words
        yield f"  {result.evidence.claim} ({result.evidence.prover}, {words})"


def acceptance_lines(result: Result) -> Iterator[str]:
    """What to add to the claims file, for a failure that only lacks that."""
    evidence = result.evidence
    if result.outcome and (new := result.outcome.unaccepted):
        yield "  to accept that as an assumption, add this to the claims file:"
        for one in new:
            yield from ("", writer.assumption(one, evidence.model.name, evidence.prover))
    elif result.outcome and evidence.undecided and result.outcome.verdict.decisive:
        yield f'  it is decided now: write expected = "{result.outcome.verdict}"'
