"""Checks the wanted lemmas of one model, in as few ProVerif processes as it can."""

import asyncio
import contextlib
from dataclasses import asdict, replace

from kemproof.claims import Evidence
from kemproof.provers.base import misstated
from kemproof.provers.proverif.command import Driver
from kemproof.provers.proverif.judge import Reading
from kemproof.provers.proverif.model import Lemma, Outline
from kemproof.provers.proverif.rewrite import Task
from kemproof.provers.proverif.scenario import objection_to
from kemproof.provers.proverif.search import search
from kemproof.provers.proverif.syntax import same_words
from kemproof.steps import Step
from kemproof.verdict import Outcome, Verdict

_CUT_OFF = (Verdict.TIMEOUT, Verdict.MEMORY)


def objection(outline: Outline, evidence: Evidence) -> Outcome | None:
    """Why no verdict of ProVerif could support the evidence, if so."""
    lemma = outline.lemmas.get(evidence.lemma)
    if lemma is None:
        return Outcome(Verdict.MISSING, f"the model has no `(* @lemma {evidence.lemma} *)`")
    if evidence.statement is not None and not same_words(lemma.statement, evidence.statement):
        return misstated(evidence.statement, f"the lemma says {lemma.statement}")
    if evidence.expected is Verdict.REACHABLE and not lemma.asks_for_a_run:
        return misstated("a run", "only a query of facts with no `==>` asks for one")
    if evidence.scenario and lemma.is_equivalence:
        detail = "an equivalence has no scenario: a part may differ where the whole does not"
        return Outcome(Verdict.ERROR, detail)
    if cause := objection_to(evidence.scenario, outline.items):
        return Outcome(Verdict.ERROR, cause)
    return None


class ModelCheck:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._bench = driver.bench
        self._outline = driver.outline

    async def run(self, wanted: list[Evidence]) -> None:
        batches: dict[object, list[Evidence]] = {}
        for one in wanted:
            if outcome := objection(self._outline, one) or self._cached(one):
                self._bench.report(one, outcome)
                continue
            alone = None if self._lemma(one).merges else one.lemma
            key = (one.expected is Verdict.PROVED, frozenset(one.scenario), one.limits, alone)
            batches.setdefault(key, []).append(one)
        await asyncio.gather(*map(self._check, batches.values()))

    def _lemma(self, evidence: Evidence) -> Lemma:
        return self._outline.lemmas[evidence.lemma]

    def _lemmas(self, batch: list[Evidence]) -> tuple[Lemma, ...]:
        return tuple({one.lemma: self._lemma(one) for one in batch}.values())

    async def _check(self, batch: list[Evidence]) -> None:
        undecided = await self._ask(batch, may_retry=True)
        if undecided and batch[0].expected is Verdict.PROVED:
            lemmas = self._lemmas(list(undecided))
            async for lemma, attack, _ in search(self._driver, lemmas, batch[0].limits):
                for one in [one for one in undecided if one.lemma == lemma.name]:
                    seconds = attack.seconds + undecided.pop(one).seconds
                    self._settle(one, replace(attack, seconds=seconds))
            for one, outcome in undecided.items():
                detail = f"{outcome.detail}\na search with the attack settings found no trace"
                undecided[one] = replace(outcome, detail=detail)
        for one, outcome in undecided.items():
            self._bench.report(one, outcome)

    async def _ask(self, batch: list[Evidence], *, may_retry: bool) -> dict[Evidence, Outcome]:
        """Reports what one process settles, and returns the rest."""
        proof = batch[0].expected is Verdict.PROVED
        # Under hints for proofs, ProVerif spends long on traces that it then fails to replay.
        with_traces = not (proof and self._outline.proof_hints)
        task = Task(self._lemmas(batch), not proof, batch[0].scenario, with_traces)
        seconds = sum(map(self._bench.estimate, batch))
        reading = Reading.of(task, await self._driver.run(task, batch[0].limits, seconds))
        undecided = {}
        for one in batch:
            outcome = reading.outcome(self._lemma(one), one.expected)
            if outcome.verdict in (Verdict.INCONCLUSIVE, *_CUT_OFF):
                undecided[one] = outcome
            else:
                self._settle(one, outcome)
        held_up = [one for one in undecided if one.lemma not in reading.answers]
        if may_retry and held_up and reading.stuck_at:
            for one in held_up:
                del undecided[one]
            undecided |= await self._ask(held_up, may_retry=False)
        return undecided

    def _key(self, kind: str, evidence: Evidence) -> object:
        return (kind, self._driver.snapshot.inputs_of(evidence), evidence.expected)

    def _settle(self, evidence: Evidence, outcome: Outcome) -> None:
        if outcome.trace:
            self._bench.cache.put(self._key("trace", evidence), list(map(asdict, outcome.trace)))
        self._bench.cache.keep(self._key("lemma", evidence), outcome)
        self._bench.report(evidence, outcome)

    def _cached(self, evidence: Evidence) -> Outcome | None:
        outcome = self._bench.cache.outcome(self._key("lemma", evidence))
        if outcome:
            with contextlib.suppress(TypeError):
                stored = self._bench.cache.get(self._key("trace", evidence))
                return replace(outcome, trace=tuple(Step(**step) for step in stored))
        return outcome
