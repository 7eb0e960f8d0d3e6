"""Proves the wanted lemmas of one theory, and the helpers that they may assume.

A proof that may assume a `[reuse]` lemma which is not proved is made again without it. So one lemma
can prove a whole level, and when it fails each cell still gets a verdict of its own.
A trace that the record knows the way to is replayed, and sought only if that fails.
"""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from kemproof.claims.types import Evidence, Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context, RunError, misstated
from kemproof.engine.record import UNKNOWN_SECONDS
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
from kemproof.provers.tamarin.command import proof_options, run_tamarin
from kemproof.provers.tamarin.keys import lemma_key
from kemproof.provers.tamarin.load import load_theory
from kemproof.provers.tamarin.output import Theory, parse_summary
from kemproof.provers.tamarin.replay import printed_proofs, with_proofs
from kemproof.provers.tamarin.source import declarations, same_formula, without_helpers


class TheoryCheck:
    def __init__(self, context: Context, snapshot: Snapshot, theory: Theory) -> None:
        self._context = context
        self._snapshot = snapshot
        self._theory = theory
        self._outcomes: dict[Goal, Outcome] = {}
        self._waiting: dict[Evidence, list[Goal]] = {}
        """For evidence not yet reported: its own goal, then those of its helpers."""
        self._sharers: Counter[Goal] = Counter()
        """How many pieces of evidence have the goal as their own. They share its time."""
        self._unfounded: dict[Evidence, Outcome] = {}
        """Evidence whose proof may assume a lemma that is not proved."""
        self._traceless: dict[Evidence, Outcome] = {}
        """Evidence that has not the trace it expects, which a false helper could have hidden."""

    async def run(self, wanted: list[Evidence]) -> None:
        for evidence in wanted:
            if objection := self._objection(evidence):
                self._context.report(evidence, objection)
                continue
            # A false helper can hide a trace but cannot make one up, so only proofs depend on it.
            proof = evidence.expected is Verdict.PROVED
            helpers = self._theory.helpers(evidence.lemma) if proof else []
            goals = [Goal(evidence.lemma, evidence.scenario), *(Goal(one, ()) for one in helpers)]
            self._waiting[evidence] = goals
            self._sharers[goals[0]] += 1

        tasks: dict[Goal, Task] = {}
        for own in (False, True):  # a lemma's own limits win over those of lemmas that assume it
            for evidence, goals in self._waiting.items():
                for goal in goals[:1] if own else goals[1:]:
                    seconds = self._context.estimate(evidence) * (self._sharers[goal] if own else 1)
                    tasks[goal] = Task(goal, evidence.limits, seconds, evidence.depth_first)
        for goal in list(tasks):
            if cached := self._context.cache.traced_outcome(self._key(goal)):
                self._outcomes[goal] = cached
                del tasks[goal]
        self._report_settled()
        shared = batches(list(tasks.values()), self._context.scheduler.jobs)
        await asyncio.gather(*map(self._replay_or_prove, shared))
        failed = {
            goal.lemma
            for goal, outcome in self._outcomes.items()
            if not goal.scenario and outcome.verdict is not Verdict.PROVED
        }
        await asyncio.gather(
            self._check_again(self._unfounded, failed),
            self._check_again(self._traceless, self._theory.lemmas),
        )

    async def _check_again(self, first: dict[Evidence, Outcome], helpers: Collection[str]) -> None:
        """Without these helpers. A search keeps its first outcome unless this finds a trace."""
        if not first:
            return
        snapshot, theory = without_helpers(self._snapshot, helpers), self._theory
        with contextlib.suppress(RunError):
            limits = Limits.widest(list(first))
            theory = await load_theory(self._context, snapshot, limits, derivations=False)

        def report(evidence: Evidence, outcome: Outcome) -> None:
            in_vain = evidence.expected.has_trace and not outcome.verdict.has_trace
            self._context.report(evidence, first[evidence] if in_vain else outcome)

        again = []
        for evidence, outcome in first.items():
            if theory.helpers(evidence.lemma) == self._theory.helpers(evidence.lemma):
                report(evidence, outcome)
            else:
                again.append(evidence)
        # They now take longer than the record says, by an unknown amount.
        context = replace(self._context, report=report, estimate=lambda _: UNKNOWN_SECONDS)
        await TheoryCheck(context, snapshot, theory).run(again)

    def _key(self, goal: Goal) -> object:
        return ("lemma", lemma_key(self._snapshot, goal.lemma, goal.scenario))

    def _objection(self, evidence: Evidence) -> Outcome | None:
        if evidence.lemma not in self._theory.lemmas:
            return Outcome(Verdict.MISSING, f"the theory has no lemma `{evidence.lemma}`")
        if evidence.statement is not None:
            written = [one.statement for one in declarations(self._snapshot.files, evidence.lemma)]
            for statement in written or ["nothing that can be found in the source"]:
                if not same_formula(statement, evidence.statement):
                    return misstated(evidence.statement, f"the lemma says {statement}")
        return None

    async def _replay_or_prove(self, batch: Batch) -> None:
        lemmas = {task.goal: task.goal.lemma for task in batch}
        proofs = {
            lemmas[goals[0]]: proof
            for evidence, goals in self._waiting.items()
            if goals[0] in lemmas and evidence.expected.has_trace
            if (proof := self._context.recorded_proof(evidence))
        }
        if known := [task for task in batch if task.goal.lemma in proofs]:
            with contextlib.suppress(RunError):
                outcomes = await self._run(known, with_proofs(self._snapshot, proofs), prove=False)
                self._keep({goal: one for goal, one in outcomes.items() if one.verdict.has_trace})
        if rest := [task for task in batch if task.goal not in self._outcomes]:
            await self._prove(rest)

    async def _prove(self, batch: Batch) -> None:
        try:
            outcomes = await self._run(batch, self._snapshot, prove=True)
        except RunError as error:
            if len(batch) > 1 and error.outcome.verdict in (Verdict.TIMEOUT, Verdict.MEMORY):
                helpers = {goal.lemma for goals in self._waiting.values() for goal in goals[1:]}
                await asyncio.gather(*map(self._prove, parts(batch, helpers)))
                return
            outcomes = {task.goal: error.outcome for task in batch}
        self._keep(outcomes)

    async def _run(self, batch: Batch, snapshot: Snapshot, *, prove: bool) -> dict[Goal, Outcome]:
        """Without `prove`, Tamarin only checks the proofs that the theory holds."""
        lemmas = [task.goal.lemma for task in batch]
        capture = Capture(self._context.scratch)
        options = proof_options(
            lemmas if prove else [], batch[0].goal.scenario, batch[0].depth_first
        )
        finished = await run_tamarin(
            self._context,
            snapshot,
            [*options, capture.option],
            label=lemmas[0] + (f" and {len(batch) - 1} more" if len(batch) > 1 else ""),
            limits=limits_of(batch),
            seconds=seconds_of(batch),
        )
        return self._read(batch, finished.stdout, finished.seconds, capture, replayed=not prove)

    def _keep(self, outcomes: dict[Goal, Outcome]) -> None:
        for goal, outcome in outcomes.items():
            self._context.cache.keep_traced(self._key(goal), outcome)
        self._outcomes |= outcomes
        self._report_settled()

    def _read(
        self, batch: Batch, stdout: str, seconds: float, capture: Capture, *, replayed: bool
    ) -> dict[Goal, Outcome]:
        """The batch's outcomes, with its time shared out by proof steps."""
        results, searched = parse_summary(stdout), Theory.parse(stdout)
        steps = sum(results[task.goal.lemma].steps for task in batch if task.goal.lemma in results)
        graphs = capture.graphs([name for name, one in results.items() if one.verdict.has_trace])
        proofs = printed_proofs(stdout)
        outcomes = {}
        for goal in (task.goal for task in batch):
            result = results.get(goal.lemma)
            if result is None:
                outcome = Outcome(Verdict.MISSING, f"Tamarin gave no verdict on `{goal.lemma}`")
            elif (goal.scenario or replayed) and (
                change := searched.departure_from(self._theory, goal.lemma)
            ):
                detail = f"a scenario may only take traces away, and this one {change}"
                outcome = Outcome(Verdict.ERROR, detail)
            elif goal.scenario and result.verdict in (Verdict.PROVED, Verdict.UNREACHABLE):
                outcome = Outcome(Verdict.INCONCLUSIVE, "there is no trace within the scenario")
            else:
                detail = "it replayed the recorded trace" if replayed else ""
                if not result.verdict.decisive:
                    detail = f"Tamarin says: {result.words}"
                share = seconds * result.steps / max(steps, 1)
                graph, proof = graphs.get(goal.lemma, ""), proofs.get(goal.lemma, "")
                outcome = Outcome(result.verdict, detail, share, raw_trace=graph, proof=proof)
            outcomes[goal] = outcome
        return outcomes

    def _report_settled(self) -> None:
        for evidence, goals in list(self._waiting.items()):
            if all(goal in self._outcomes for goal in goals):
                del self._waiting[evidence]
                self._settle(evidence, goals[0], goals[1:])

    def _settle(self, evidence: Evidence, goal: Goal, helpers: list[Goal]) -> None:
        outcome = self._outcomes[goal]
        outcome = replace(outcome, seconds=outcome.seconds / self._sharers[goal])
        ended = outcome.verdict in (Verdict.PROVED, Verdict.UNREACHABLE, Verdict.INCONCLUSIVE)
        if evidence.expected.has_trace and ended and self._theory.helpers(goal.lemma):
            self._traceless[evidence] = outcome
            return
        for helper in helpers:
            verdict = self._outcomes[helper].verdict
            if outcome.verdict is Verdict.PROVED and verdict is not Verdict.PROVED:
                detail = f"its proof may assume `{helper.lemma}`, whose verdict is `{verdict}`"
                self._unfounded[evidence] = replace(
                    outcome, verdict=Verdict.INCONCLUSIVE, detail=detail
                )
                return
        self._context.report(evidence, outcome)
