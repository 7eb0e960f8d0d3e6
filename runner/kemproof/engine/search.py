"""Looks for what an edit broke, and only then proves what it did not."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable
from dataclasses import replace

from kemproof.claims.types import Evidence, Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.attempts import Attempts, Found, attacked
from kemproof.engine.checker import Checker
from kemproof.engine.difference import Difference
from kemproof.engine.last_runs import LastRuns
from kemproof.engine.outcome import Outcome
from kemproof.engine.probes import Probe, probes
from kemproof.engine.results import Result

_BUDGET_SECONDS = 120
"""For how long the probes may run, all added up, since the last failure."""
_CAP_GROWTH = 2.5
_REST_RANK, _RETRY_RANK = 1.0, 8.0
"""How far back the rest of a large probe goes, and one that has passed its cap."""
_GRACE_SECONDS = 3
"""How long an attack waits for the earlier probes that are still running."""


async def attacks_first(
    changed: dict[str, list[Difference]],
    describe: Callable[[Result], str],
    checker: Checker,
    evidence: list[Evidence],
) -> None:
    """Each failure is told as it is found, in the words of `describe`."""
    await _Search(checker, evidence, changed, describe).run()


class _Search:
    def __init__(
        self,
        checker: Checker,
        evidence: list[Evidence],
        changed: dict[str, list[Difference]],
        describe: Callable[[Result], str],
    ) -> None:
        self._checker = checker
        self._workspace = checker.workspace
        self._evidence = evidence
        self._describe = describe
        self._attempts = Attempts(checker)
        self._doubtful = [one for one in evidence if not self._passed_before(one)]
        self._plan = probes(self._workspace, self._doubtful, changed)
        self._attacked: set[str] = set()
        self._untold: list[Evidence] = []
        self._shortening: list[asyncio.Task[None]] = []
        self._spent = 0.0

    def _passed_before(self, evidence: Evidence) -> bool:
        """Then the cache is likely to have its verdict, and no probe is worth the time."""
        last_runs = LastRuns(enabled=self._checker.use_cache)
        last = last_runs.last(evidence, self._workspace.inputs(evidence))
        return last is not None and last.outcome.verdict is evidence.expected

    def _is_open(self, evidence: Evidence) -> bool:
        doomed = evidence.expected is Verdict.PROVED and evidence.claim in self._attacked
        return not (self._checker.run.stopped or doomed or evidence in self._checker.outcomes)

    async def run(self) -> None:
        try:
            await self._checker.until_stopped(self._work())
            await asyncio.gather(*self._shortening)
        finally:
            for task in self._shortening:
                task.cancel()
            self._attempts.close()
            for one in list(self._untold):
                self._tell(one)

    async def _work(self) -> None:
        for one in filter(self._is_open, self._doubtful):
            if attack := self._kept_attack(one):
                self._report(one, attack)
        await self._probe()
        if self._checker.run.stopped:
            return
        await self._attempts.ready()
        # One prover at a time, so that none tries to prove what another has attacked.
        for prover in sorted(self._workspace.provers.values(), key=lambda it: not it.finds_traces):
            own = (one for one in self._evidence if one.prover == prover.name)
            await self._checker.check(list(filter(self._is_open, own)), self._report)

    async def _probe(self) -> None:
        """Keeps a probe on each core, until there is none left or the budget is spent."""
        queue = list(self._plan)
        running: dict[asyncio.Task[Found], Probe] = {}
        try:
            while True:
                while len(running) < self._checker.scheduler.jobs and (probe := self._next(queue)):
                    running[asyncio.ensure_future(self._try(probe))] = probe
                if not running:
                    return
                done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                hit = min((running[it].rank for it in done if attacked(it.result())), default=0)
                if earlier := [task for task, probe in running.items() if probe.rank < hit]:
                    await asyncio.wait(earlier, timeout=_GRACE_SECONDS)
                for task, probe in sorted(running.items(), key=lambda pair: pair[1].rank):
                    if task.done():
                        del running[task]
                        self._settle(probe, task.result(), queue)
        finally:
            for task in running:
                task.cancel()

    def _next(self, queue: list[Probe]) -> Probe | None:
        """Takes as much of the first open probe as suits one process."""
        while queue and self._spent < _BUDGET_SECONDS:
            probe = queue.pop(min(range(len(queue)), key=lambda index: queue[index].rank))
            if wanted := tuple(filter(self._is_open, probe.evidence)):
                most = self._attempts.searcher(wanted[0]).lemmas_at_once
                if wanted[most:]:
                    queue.append(
                        replace(probe, rank=probe.rank + _REST_RANK, evidence=wanted[most:])
                    )
                return replace(probe, evidence=wanted[:most])
        return None

    async def _try(self, probe: Probe) -> Found:
        if probe.scenario is None:
            await self._attempts.searcher(probe.evidence[0]).ready()
        started = time.monotonic()
        found = await (
            self._check(probe) if probe.scenario is None else self._attempts.attacks(probe)
        )
        self._spent += time.monotonic() - started
        return found

    async def _check(self, probe: Probe) -> Found:
        """The evidence keeps its own caps, so each verdict that comes in time is final."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(probe.seconds):
                await self._checker.check(list(probe.evidence), self._report)
        return dict.fromkeys(filter(self._is_open, probe.evidence), Outcome(Verdict.TIMEOUT))

    def _settle(self, probe: Probe, found: Found, queue: list[Probe]) -> None:
        """Reports the attacks. What passed its cap comes again, in halves and for longer."""
        for one in filter(self._is_open, attacked(found)):
            self._report(one, found[one], probe)
        again = tuple(one for one, outcome in found.items() if outcome.verdict is Verdict.TIMEOUT)
        if not again:
            return
        # A rule that is slow on one variant is likely to be slow on the others.
        for index, other in enumerate(queue):
            if probe.place and other.place == probe.place:
                queue[index] = replace(other, rank=other.rank + _RETRY_RANK)
        seconds = math.ceil(probe.seconds * _CAP_GROWTH)
        if seconds <= min(_BUDGET_SECONDS, Limits.widest(list(again)).seconds):
            later = replace(probe, rank=probe.rank + _RETRY_RANK, seconds=seconds)
            queue += [replace(later, evidence=half) for half in (again[::2], again[1::2]) if half]

    def _report(self, evidence: Evidence, outcome: Outcome, probe: Probe | None = None) -> None:
        too_late = self._checker.run.stopped
        self._checker.report(evidence, outcome)
        if too_late or evidence.admits(outcome.verdict):
            return
        self._spent = 0.0
        self._untold.append(evidence)
        if (evidence.expected, outcome.verdict) == (Verdict.PROVED, Verdict.ATTACK):
            self._attacked.add(evidence.claim)
            hit = replace(probe or Probe(math.inf, (), ()), evidence=(evidence,))
            self._shortening.append(asyncio.ensure_future(self._tell_shortest(hit, outcome)))
        else:
            self._tell(evidence)

    async def _tell_shortest(self, hit: Probe, attack: Outcome) -> None:
        (evidence,) = hit.evidence
        if not self._kept_attack(evidence):
            attack = await self._attempts.shortest(hit, attack, self._plan)
            self._checker.keep(evidence, attack)
            self._checker.cache(evidence.prover).keep_traced(self._key(evidence), attack)
        self._tell(evidence)

    def _tell(self, evidence: Evidence) -> None:
        self._untold.remove(evidence)
        if text := self._describe(Result(evidence, self._checker.outcomes[evidence])):
            self._checker.listener.tell(text)

    def _kept_attack(self, evidence: Evidence) -> Outcome | None:
        return self._checker.cache(evidence.prover).traced_outcome(self._key(evidence))

    def _key(self, evidence: Evidence) -> object:
        return ("shortest attack", self._workspace.inputs(evidence), evidence.expected)
