"""Proves the wanted lemmas of one theory, and the helpers that they may assume.

A proof that may assume a `[reuse]` lemma which is not proved is made again without it. So one lemma
can prove a whole level, and when it fails each cell still gets a verdict of its own.
"""

import asyncio
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from kemproof.claims.types import Evidence, Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.assumptions import resting_on
from kemproof.engine.estimate import Estimate
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context, RunError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.batches import Goal, Task
from kemproof.provers.tamarin.goals import Goals
from kemproof.provers.tamarin.load import load_theory
from kemproof.provers.tamarin.output import Theory
from kemproof.provers.tamarin.source import misstatement, without_helpers
from kemproof.provers.tamarin.statements import theory_in_source

_Needs = dict[Evidence, list[Goal]]
"""For each piece of evidence: its own goal, then those of its helpers."""


async def check_theory(
    context: Context, snapshot: Snapshot, wanted: list[Evidence], *, derivations: bool
) -> Theory:
    """Reports an outcome for each piece of evidence, or for none and raises RunError."""
    limits = Limits.widest(wanted)
    loading = asyncio.ensure_future(load_theory(context, snapshot, limits, derivations=derivations))
    try:
        return await _Check(context, snapshot, loading).run(wanted)
    finally:
        loading.cancel()


class _Check:
    def __init__(
        self, context: Context, snapshot: Snapshot, loading: asyncio.Future[Theory]
    ) -> None:
        self._context = context
        self._snapshot = snapshot
        self._loading = loading
        self._goals = Goals(context, snapshot, loading, self._report_settled)
        self._waiting: _Needs = {}
        self._sharers: Counter[Goal] = Counter()
        """How many pieces of evidence have the goal as their own. They share its time."""
        self._unfounded: dict[Evidence, Outcome] = {}
        """Evidence whose proof may assume a lemma that is not proved."""
        self._traceless: dict[Evidence, Outcome] = {}
        """Evidence that has not the trace it expects, which a false helper could have hidden."""

    async def run(self, wanted: list[Evidence]) -> Theory:
        """The source tells which proofs to start. Only Tamarin tells which are needed."""
        self._sharers.update(self._goal(one) for one in wanted)
        likely = self._needs(wanted, theory_in_source(self._snapshot))
        early = asyncio.ensure_future(self._goals.settle(self._tasks(likely)))
        try:
            theory = await self._loading
            self._waiting = self._needs(wanted, theory)
            for one in wanted:
                if one not in self._waiting and (objection := self._objection(one, theory)):
                    self._context.report(one, objection)
            await asyncio.gather(early, self._goals.settle(self._tasks(self._waiting)))
        finally:
            early.cancel()
        failed = {
            goal.lemma
            for goal, outcome in self._goals.outcomes.items()
            if not goal.scenario and outcome.verdict is not Verdict.PROVED
        }
        await asyncio.gather(
            self._check_again(self._unfounded, failed),
            self._check_again(self._traceless, theory.lemmas),
        )
        return theory

    def _goal(self, evidence: Evidence) -> Goal:
        """Scenarios that differ in flags which the theory never names can share a process."""
        texts = self._snapshot.files.values()
        flags = (flag for flag in evidence.scenario if any(flag in text for text in texts))
        return Goal(evidence.lemma, tuple(sorted(flags)))

    def _objection(self, evidence: Evidence, theory: Theory) -> Outcome | None:
        if evidence.lemma not in theory.lemmas:
            return Outcome(Verdict.MISSING, f"the theory has no lemma `{evidence.lemma}`")
        if cause := theory.doubts.empty.get(evidence.lemma):
            return Outcome(Verdict.ERROR, cause)
        return misstatement(self._snapshot, evidence)

    def _needs(self, wanted: list[Evidence], theory: Theory) -> _Needs:
        """A false helper can hide a trace but cannot make one up, so only proofs depend on it."""
        needs = {}
        for one in wanted:
            if not self._objection(one, theory):
                helpers = [] if one.expected.has_trace else theory.helpers(one.lemma)
                needs[one] = [self._goal(one), *(Goal(it, ()) for it in helpers)]
        return needs

    def _tasks(self, needs: _Needs) -> list[Task]:
        """A lemma's own limits win over those of lemmas that assume it."""
        helpers = {goal: one for one, goals in needs.items() for goal in goals[1:]}
        own = {goals[0]: one for one, goals in needs.items()}
        tasks = []
        for goal, one in (helpers | own).items():
            estimate = self._context.estimate(one)
            estimate = replace(estimate, seconds=estimate.seconds * max(self._sharers[goal], 1))
            proof = self._context.recorded_proof(one) if one.expected.has_trace else ""
            tasks.append(Task(goal, one.limits, estimate, one.depth_first, goal in helpers, proof))
        return tasks

    async def _check_again(self, first: dict[Evidence, Outcome], helpers: Collection[str]) -> None:
        """Without these helpers. A search keeps its first outcome unless this finds a trace."""
        if not first:
            return
        snapshot = without_helpers(self._snapshot, helpers)
        before, after = theory_in_source(self._snapshot), theory_in_source(snapshot)
        again = [
            one
            for one in first
            if one.lemma in before.lemmas and before.helpers(one.lemma) != after.helpers(one.lemma)
        ]

        def report(evidence: Evidence, outcome: Outcome) -> None:
            in_vain = evidence.expected.has_trace and not outcome.verdict.has_trace
            outcome = replace(outcome, assumptions=first[evidence].assumptions)
            self._context.report(evidence, first[evidence] if in_vain else outcome)

        for one in first:
            if one not in again:
                self._context.report(one, first[one])
        # They now take longer than the record says, by an unknown amount.
        context = replace(self._context, report=report, estimate=lambda _: Estimate())
        try:
            if again:
                await check_theory(context, snapshot, again, derivations=False)
        except RunError:
            for one in again:
                self._context.report(one, first[one])

    def _report_settled(self) -> None:
        for evidence, goals in list(self._waiting.items()):
            if all(goal in self._goals.outcomes for goal in goals):
                del self._waiting[evidence]
                self._settle(evidence, goals[0], goals[1:])

    def _settle(self, evidence: Evidence, goal: Goal, helpers: list[Goal]) -> None:
        theory, outcome = self._loading.result(), self._goals.outcomes[goal]
        outcome = replace(outcome, seconds=outcome.seconds / self._sharers[goal])
        outcome = resting_on(theory.doubts.assumptions, evidence, outcome)
        ended = outcome.verdict.is_proof or outcome.verdict is Verdict.INCONCLUSIVE
        if evidence.expected.has_trace and ended and theory.helpers(goal.lemma):
            self._traceless[evidence] = outcome
            return
        for helper in helpers:
            verdict = self._goals.outcomes[helper].verdict
            if outcome.verdict.is_proof and verdict is not Verdict.PROVED:
                detail = f"its proof may assume `{helper.lemma}`, whose verdict is `{verdict}`"
                self._unfounded[evidence] = replace(
                    outcome, verdict=Verdict.INCONCLUSIVE, detail=detail
                )
                return
        self._context.report(evidence, outcome)
