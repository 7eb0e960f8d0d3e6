"""Proves the wanted lemmas of one theory, and the helpers that they may assume."""

import asyncio
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kemproof.claims.types import Evidence, Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context, RunError, misstated
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.capture import Capture
from kemproof.provers.tamarin.command import proof_options, run_tamarin
from kemproof.provers.tamarin.keys import lemma_key
from kemproof.provers.tamarin.output import Theory, parse_summary
from kemproof.provers.tamarin.source import declarations, same_formula

# Tamarin spends seconds on a theory before its first proof step, so short lemmas share a process.
_BATCHES_PER_CORE = 2
_LONGEST_BATCH_SECONDS = 90
_BATCH_PATIENCE = 4
_BATCH_GRACE_SECONDS = 30


@dataclass(frozen=True)
class _Goal:
    lemma: str
    scenario: tuple[str, ...]


@dataclass(frozen=True)
class _Task:
    goal: _Goal
    limits: Limits
    seconds: float
    depth_first: bool


class TheoryCheck:
    def __init__(self, context: Context, snapshot: Snapshot, theory: Theory) -> None:
        self._context = context
        self._snapshot = snapshot
        self._theory = theory
        self._outcomes: dict[_Goal, Outcome] = {}
        self._waiting: dict[Evidence, list[_Goal]] = {}
        """For evidence not yet reported: its own goal, then those of its helpers."""
        self._sharers: Counter[_Goal] = Counter()
        """How many pieces of evidence have the goal as their own. They share its time."""

    async def run(self, wanted: list[Evidence]) -> None:
        for evidence in wanted:
            if objection := self._objection(evidence):
                self._context.report(evidence, objection)
                continue
            # A false helper can hide a trace but cannot make one up, so only proofs depend on it.
            proof = evidence.expected is Verdict.PROVED
            helpers = self._theory.helpers(evidence.lemma) if proof else []
            goals = [_Goal(evidence.lemma, evidence.scenario), *(_Goal(one, ()) for one in helpers)]
            self._waiting[evidence] = goals
            self._sharers[goals[0]] += 1

        tasks: dict[_Goal, _Task] = {}
        for own in (False, True):  # a lemma's own limits win over those of lemmas that assume it
            for evidence, goals in self._waiting.items():
                for goal in goals[:1] if own else goals[1:]:
                    seconds = self._context.estimate(evidence) * (self._sharers[goal] if own else 1)
                    tasks[goal] = _Task(goal, evidence.limits, seconds, evidence.depth_first)
        for goal in list(tasks):
            if cached := self._context.cache.traced_outcome(self._key(goal)):
                self._outcomes[goal] = cached
                del tasks[goal]
        self._report_settled()
        batches = _batches(list(tasks.values()), self._context.scheduler.jobs)
        await asyncio.gather(*(self._prove(batch) for batch in batches))

    def _key(self, goal: _Goal) -> object:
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

    async def _prove(self, batch: list[_Task]) -> None:
        lemmas = [task.goal.lemma for task in batch]
        seconds = sum(task.seconds for task in batch)
        limits = batch[0].limits
        if len(batch) > 1:
            patience = math.ceil(_BATCH_PATIENCE * seconds) + _BATCH_GRACE_SECONDS
            limits = replace(limits, seconds=min(limits.seconds, patience))
        capture = Capture(self._context.scratch)
        try:
            finished = await run_tamarin(
                self._context,
                self._snapshot,
                [
                    *proof_options(lemmas, batch[0].goal.scenario, batch[0].depth_first),
                    capture.option,
                ],
                label=lemmas[0] + (f" and {len(batch) - 1} more" if len(batch) > 1 else ""),
                limits=limits,
                seconds=seconds,
            )
            outcomes = self._read(batch, finished.stdout, finished.seconds, capture)
        except RunError as error:
            if len(batch) > 1 and error.outcome.verdict in (Verdict.TIMEOUT, Verdict.MEMORY):
                await asyncio.gather(*(self._prove([task]) for task in batch))
                return
            outcomes = {task.goal: error.outcome for task in batch}
        for goal, outcome in outcomes.items():
            self._context.cache.keep_traced(self._key(goal), outcome)
        self._outcomes |= outcomes
        self._report_settled()

    def _read(
        self, batch: list[_Task], stdout: str, seconds: float, capture: Capture
    ) -> dict[_Goal, Outcome]:
        """The batch's outcomes, with its time shared out by proof steps."""
        results, searched = parse_summary(stdout), Theory.parse(stdout)
        steps = sum(results[task.goal.lemma].steps for task in batch if task.goal.lemma in results)
        graphs = capture.graphs([name for name, one in results.items() if one.verdict.has_trace])
        outcomes = {}
        for goal in (task.goal for task in batch):
            result = results.get(goal.lemma)
            if result is None:
                outcome = Outcome(Verdict.MISSING, f"Tamarin gave no verdict on `{goal.lemma}`")
            elif goal.scenario and (change := searched.departure_from(self._theory, goal.lemma)):
                detail = f"a scenario may only take traces away, and this one {change}"
                outcome = Outcome(Verdict.ERROR, detail)
            elif goal.scenario and result.verdict in (Verdict.PROVED, Verdict.UNREACHABLE):
                outcome = Outcome(Verdict.INCONCLUSIVE, "there is no trace within the scenario")
            else:
                detail = "" if result.verdict.decisive else f"Tamarin says: {result.words}"
                share = seconds * result.steps / max(steps, 1)
                graph = graphs.get(goal.lemma, "")
                outcome = Outcome(result.verdict, detail, share, raw_trace=graph)
            outcomes[goal] = outcome
        return outcomes

    def _report_settled(self) -> None:
        for evidence, goals in list(self._waiting.items()):
            if all(goal in self._outcomes for goal in goals):
                del self._waiting[evidence]
                self._context.report(evidence, self._given_helpers(goals[0], goals[1:]))

    def _given_helpers(self, goal: _Goal, helpers: list[_Goal]) -> Outcome:
        outcome = self._outcomes[goal]
        outcome = replace(outcome, seconds=outcome.seconds / self._sharers[goal])
        for helper in helpers:
            verdict = self._outcomes[helper].verdict
            if outcome.verdict is Verdict.PROVED and verdict is not Verdict.PROVED:
                detail = f"its proof may assume `{helper.lemma}`, whose verdict is `{verdict}`"
                return replace(outcome, verdict=Verdict.INCONCLUSIVE, detail=detail)
        return outcome


def _batches(tasks: list[_Task], cores: int) -> Iterator[list[_Task]]:
    """Packs tasks that can share a process, longest first, each into the first batch with room."""
    share = sum(task.seconds for task in tasks) / (cores * _BATCHES_PER_CORE)
    room = min(share, _LONGEST_BATCH_SECONDS)
    groups: dict[object, list[list[_Task]]] = {}
    for task in sorted(tasks, key=lambda task: -task.seconds):
        batches = groups.setdefault((task.goal.scenario, task.depth_first, task.limits), [])
        for batch in batches:
            if sum(other.seconds for other in batch) + task.seconds <= room:
                batch.append(task)
                break
        else:
            batches.append([task])
    for batches in groups.values():
        yield from batches
