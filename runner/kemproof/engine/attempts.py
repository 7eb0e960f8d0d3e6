"""Has the provers look for attacks in scenarios, and for a shorter one where an attack is long."""

import asyncio
import sys
from collections.abc import Iterator
from dataclasses import replace

from kemproof.claims.types import Evidence, Model
from kemproof.claims.verdict import Verdict
from kemproof.engine.attacks import chart_of
from kemproof.engine.checker import Checker
from kemproof.engine.outcome import Outcome
from kemproof.engine.probes import Probe
from kemproof.engine.prover import Attempt, Order, RunError, Searcher
from kemproof.traces.chart import Length
from kemproof.traces.terms import TraceError

_LONG = Length(steps=20, runs=2)
"""An attack with more of either may well have a shorter form."""
_SHORTER_TRIES, _SHORTER_SECONDS = 4, 5

Found = dict[Evidence, Outcome]


def attacked(found: Found) -> list[Evidence]:
    return [one for one, outcome in found.items() if outcome.verdict is Verdict.ATTACK]


class Attempts:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._workspace = checker.workspace
        self._searchers: dict[tuple[str, Model], Searcher] = {}
        self._exhausted: set[tuple[Evidence, tuple[str, ...] | None]] = set()
        """The scenarios in which a search has run to its end."""
        self._complaints: set[str] = set()

    def searcher(self, evidence: Evidence) -> Searcher:
        key = (evidence.prover, evidence.model)
        if key not in self._searchers:
            snapshot, prover = self._workspace.snapshot(evidence), self._workspace.prover(evidence)
            context = self._checker.context(evidence.prover, self._checker.report)
            self._searchers[key] = (
                Searcher()
                if snapshot.problem
                else prover.searcher(context, snapshot, evidence.limits)
            )
        return self._searchers[key]

    async def ready(self) -> None:
        await asyncio.gather(*(searcher.ready() for searcher in self._searchers.values()))

    def close(self) -> None:
        for searcher in self._searchers.values():
            searcher.close()

    async def attacks(self, probe: Probe) -> Found:
        """The attacks in the probe's scenario, and a `timeout` for what it had no time for."""
        scenario = probe.scenario or ()
        attempt = Attempt(probe.evidence, scenario, probe.seconds, probe.order)
        try:
            found = await self.searcher(probe.evidence[0]).attacks(attempt)
        except RunError as error:
            found = {}
            if str(error) not in self._complaints:
                self._complaints.add(str(error))
                where = f"{probe.place}: " if probe.place else ""
                self._checker.listener.tell(f"{where}this scenario is left out: {error}")
        cut_off = found.keys() - attacked(found)
        self._exhausted.update((one, scenario) for one in probe.evidence if one not in cut_off)
        detail = f"found in the scenario {', '.join(scenario)}" if scenario else ""
        return {one: replace(outcome, detail=detail) for one, outcome in found.items()}

    async def shortest(self, hit: Probe, attack: Outcome, plan: list[Probe]) -> Outcome:
        """The attack on the evidence of `hit`, or a shorter one that a brief look finds."""
        (evidence,) = hit.evidence
        length = self._length(evidence, attack)
        if length.steps <= _LONG.steps and length.runs <= _LONG.runs:
            return attack
        tries = [
            replace(probe, evidence=hit.evidence, seconds=_SHORTER_SECONDS)
            for probe in list(self._smaller(hit, plan))[:_SHORTER_TRIES]
        ]
        results = await asyncio.gather(*map(self.attacks, tries))
        others = [found[evidence] for found in results if attacked(found)]
        return min([attack, *others], key=lambda one: self._length(evidence, one))

    def _smaller(self, hit: Probe, plan: list[Probe]) -> Iterator[Probe]:
        """The same search breadth first, and the earlier scenarios that may yet have an attack."""
        (evidence,) = hit.evidence
        if self.searcher(evidence).has_orders:
            yield replace(hit, order=Order.BREADTH_FIRST)
        for probe in plan:
            earlier = evidence in probe.evidence and probe.rank < hit.rank
            if earlier and probe.scenario and (evidence, probe.scenario) not in self._exhausted:
                yield probe

    def _length(self, evidence: Evidence, attack: Outcome) -> Length:
        try:
            return chart_of(self._workspace, evidence, attack.raw_trace).length
        except TraceError:
            return Length(sys.maxsize, 0)
