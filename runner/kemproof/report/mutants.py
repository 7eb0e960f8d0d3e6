"""The generated mutants, for a person and as JSON."""

from collections.abc import Callable, Iterator

from kemproof.base.text import count, some
from kemproof.claims.coverage import Coverage, Examined, Fate
from kemproof.claims.types import Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.results import Run

FORMAT_VERSION = 1
WORDS = {
    Fate.BROKEN: "breaks",
    Fate.HARMLESS: "harmless",
    Fate.ARGUED: "harmless, with no prover",
    Fate.UNSETTLED: "NOT SETTLED",
    Fate.UNEXAMINED: "NOTHING CLAIMED",
}
Confirms = Callable[[Evidence], bool]


def is_confirmed(one: Examined, confirms: Confirms) -> bool:
    return all(map(confirms, one.evidence))


def count_lines(coverage: Coverage, confirms: Confirms) -> list[str]:
    broken, argued = coverage.having(Fate.BROKEN), coverage.having(Fate.ARGUED)
    harmless = len(coverage.having(Fate.HARMLESS, Fate.ARGUED))
    by_argument = f" ({len(argued)} by the extractor's argument, with no prover)" if argued else ""
    lines = [
        f"{coverage.protocol}: {count(len(coverage.mutants), 'generated mutant')}:"
        f" {len(broken)} claimed to break a claim, {harmless} harmless{by_argument}"
    ]
    open_ones = {
        "not settled": coverage.having(Fate.UNSETTLED),
        "with nothing claimed": coverage.having(Fate.UNEXAMINED),
        "with no fresh verdict": [it for it in coverage.mutants if not is_confirmed(it, confirms)],
    }
    return lines + [
        f"  {len(found)} {words}: {some([one.mutant.id for one in found])}"
        for words, found in open_ones.items()
        if found
    ]


def fault_lines(coverage: Coverage, *, fails: bool) -> list[str]:
    heading = f"{'FAIL: ' if fails else ''}the claims do not fit the mutants of {coverage.protocol}"
    return [heading, *(f"  {fault}" for fault in coverage.faults)] if coverage.faults else []


def run_lines(run: Run) -> Iterator[list[str]]:
    """The count is left out of a run that has nothing to do with the mutants."""
    results = {one.evidence: one for one in run.results}

    def confirms(evidence: Evidence) -> bool:
        result = results.get(evidence)
        return not result or result.passed or not (result.outcome or result.stale)

    for coverage in run.coverage:
        if any(one in results for mutant in coverage.mutants for one in mutant.evidence):
            yield count_lines(coverage, confirms)
        yield fault_lines(coverage, fails=run.fails_for_mutants)


def mutant_lines(one: Examined, protocol: str, confirms: Confirms) -> list[str]:
    fate = f"breaks {', '.join(one.breaks)}" if one.breaks else WORDS[one.fate]
    stale = "" if is_confirmed(one, confirms) else " (no fresh verdict)"
    reason = f": {one.reason}" if one.reason else ""
    return [
        f"{protocol}/{one.mutant.id}",
        f"    {one.mutant.sentence}",
        f"    {fate}{stale}{reason}",
    ]


def trial_lines(run: Run, mutant: str) -> list[str]:
    """What to write into the claims file after a search."""
    if attack := next((one for one in run.results if one.words == Verdict.ATTACK), None):
        claim, prover = attack.evidence.claim.partition("/")[2], attack.evidence.prover
        return [
            "It breaks a claim. Under [mutation.broken], with any scenario that is named above:",
            f'"{mutant}" = {{ claim = "{claim}", prover = "{prover}", scenario = [] }}',
        ]
    passed = sum(one.passed for one in run.results)
    return [
        *(f"{prover} is absent: {cause}" for prover, cause in run.absent.items()),
        f"No attack was found. Of {count(len(run.results), 'proof')}, {passed} still go through.",
    ]


def mutants_json(found: list[tuple[str, Examined]], confirms: Confirms) -> dict[str, object]:
    mutants = [
        {
            "id": f"{protocol}/{one.mutant.id}",
            "kind": one.mutant.kind,
            "steps": one.mutant.steps,
            "sentence": one.mutant.sentence,
            "outcome": one.fate,
            "breaks": one.breaks,
            "reason": one.reason or None,
            "evidence": list(dict.fromkeys(it.claim for it in one.evidence)),
            "fresh": is_confirmed(one, confirms),
        }
        for protocol, one in found
    ]
    return {"version": FORMAT_VERSION, "source": "record", "mutants": mutants}
