"""Runs Tamarin on the goals of one theory, while the theory is still being checked.

A trace that the record knows the way to is replayed, and sought only if that fails.
"""

import asyncio
import contextlib
from collections.abc import Callable

from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context, RunError
from kemproof.engine.scheduler import Finished
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.batches import (
    Batch,
    Goal,
    Task,
    batches,
    limits_of,
    parts,
    seconds_of,
)
from kemproof.provers.tamarin.capture import Capture
from kemproof.provers.tamarin.command import label_of, order_of, proof_options, run_tamarin
from kemproof.provers.tamarin.keys import lemma_key
from kemproof.provers.tamarin.output import Theory, parse_summary
from kemproof.provers.tamarin.replay import printed_proofs, with_proofs


class Goals:
    """No outcome counts, or is cached, unless `loading` gives the theory."""

    def __init__(
        self,
        context: Context,
        snapshot: Snapshot,
        loading: asyncio.Future[Theory],
        on_outcomes: Callable[[], None],
    ) -> None:
        self._context = context
        self._snapshot = snapshot
        self._loading = loading
        self._on_outcomes = on_outcomes
        self._started: set[Goal] = set()
        self.outcomes: dict[Goal, Outcome] = {}

    async def settle(self, tasks: list[Task]) -> None:
        """Those that an earlier call has not taken up."""
        new = [task for task in tasks if task.goal not in self._started]
        self._started.update(task.goal for task in new)
        for task in new:
            if cached := self._context.cache.traced_outcome(self._key(task.goal)):
                self.outcomes[task.goal] = cached
        self._on_outcomes()
        unknown = [task for task in new if task.goal not in self.outcomes]
        await asyncio.gather(*map(self._settle, batches(unknown, self._context.scheduler.jobs)))

    def _key(self, goal: Goal) -> object:
        return ("lemma", lemma_key(self._snapshot, goal.lemma, goal.scenario))

    async def _settle(self, batch: Batch) -> None:
        if known := [task for task in batch if task.proof]:
            with contextlib.suppress(RunError):
                outcomes = await self._run(known, replay=True)
                self._keep({goal: one for goal, one in outcomes.items() if one.verdict.has_trace})
        if rest := [task for task in batch if task.goal not in self.outcomes]:
            await self._prove(rest)

    async def _prove(self, batch: Batch) -> None:
        try:
            outcomes = await self._run(batch, replay=False)
        except RunError as error:
            if len(batch) > 1 and error.outcome.verdict.passed_a_cap:
                await asyncio.gather(*map(self._prove, parts(batch)))
                return
            outcomes = {task.goal: error.outcome for task in batch}
        self._keep(outcomes)

    async def _run(self, batch: Batch, *, replay: bool) -> dict[Goal, Outcome]:
        """In a replay, Tamarin only checks the proofs that the theory holds."""
        lemmas, first = [task.goal.lemma for task in batch], batch[0]
        snapshot, capture = self._snapshot, Capture(self._context.scratch)
        if replay:
            snapshot = with_proofs(snapshot, {task.goal.lemma: task.proof for task in batch})
        options = proof_options(
            snapshot.model,
            [] if replay else lemmas,
            first.goal.scenario,
            order_of(first.depth_first),
        )
        finished = await run_tamarin(
            self._context,
            snapshot,
            [*options, capture.option],
            label=label_of(lemmas),
            limits=limits_of(batch),
            seconds=seconds_of(batch),
        )
        whole = await asyncio.shield(self._loading)
        return _outcomes([task.goal for task in batch], finished, capture, whole, replay=replay)

    def _keep(self, outcomes: dict[Goal, Outcome]) -> None:
        for goal, outcome in outcomes.items():
            self._context.cache.keep_traced(self._key(goal), outcome)
        self.outcomes |= outcomes
        self._on_outcomes()


def _outcomes(
    goals: list[Goal], finished: Finished, capture: Capture, whole: Theory, *, replay: bool
) -> dict[Goal, Outcome]:
    """With the time shared out by proof steps."""
    results, searched = parse_summary(finished.stdout), Theory.parse(finished.stdout)
    steps = sum(results[goal.lemma].steps for goal in goals if goal.lemma in results)
    graphs = capture.graphs([name for name, one in results.items() if one.verdict.has_trace])
    proofs = printed_proofs(finished.stdout)
    outcomes = {}
    for goal in goals:
        result = results.get(goal.lemma)
        if result is None:
            outcome = Outcome(Verdict.MISSING, f"Tamarin gave no verdict on `{goal.lemma}`")
        elif (goal.scenario or replay) and (change := searched.departure_from(whole, goal.lemma)):
            outcome = Outcome(Verdict.ERROR, change)
        elif goal.scenario and result.verdict.is_proof:
            outcome = Outcome(Verdict.INCONCLUSIVE, "there is no trace within the scenario")
        else:
            detail = "it replayed the recorded trace" if replay else ""
            if not result.verdict.decisive:
                detail = f"Tamarin says: {result.words}"
            share = finished.seconds * result.steps / max(steps, 1)
            graph, proof = graphs.get(goal.lemma, ""), proofs.get(goal.lemma, "")
            outcome = Outcome(result.verdict, detail, share, raw_trace=graph, proof=proof)
        outcomes[goal] = outcome
    return outcomes
