"""Looks for attacks in scenarios of one model, before any proof is tried."""

import math

from kemproof.claims.types import Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Attempt, OutputError, RunError, Searcher
from kemproof.provers.proverif.check import objection
from kemproof.provers.proverif.command import Driver
from kemproof.provers.proverif.judge import Reading
from kemproof.provers.proverif.rewrite import Task
from kemproof.provers.proverif.scenario import objection_to


class ModelSearcher(Searcher):
    # They share one saturation, and what is answered before the cap counts.
    lemmas_at_once = 16

    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    async def attacks(self, attempt: Attempt) -> dict[Evidence, Outcome]:
        outline = self._driver.outline
        if cause := objection_to(attempt.scenario, outline.items):
            raise OutputError(cause)
        asked = {
            one: lemma
            for one in attempt.evidence
            if (lemma := outline.lemma_for(one)) and lemma.merges and not objection(outline, one)
        }
        if not asked:
            return {}
        lemmas = tuple({lemma.name: lemma for lemma in asked.values()}.values())
        task = Task(lemmas, attack_settings=True, scenario=attempt.scenario)
        finished = await self._driver.run(task, attempt.limits, math.inf)
        if finished.stopped and finished.stopped.verdict is Verdict.ERROR:
            raise RunError(finished.stopped)
        reading = Reading.of(task, finished, outline.quiet)
        outcomes = {one: reading.outcome(lemma, Verdict.ATTACK) for one, lemma in asked.items()}
        kept = (Verdict.ATTACK, Verdict.TIMEOUT)
        return {one: outcome for one, outcome in outcomes.items() if outcome.verdict in kept}
