"""Checks the wanted lemmas of one model, in as few ProVerif processes as it can."""

import asyncio
import math
from dataclasses import replace

from kemproof.claims.types import Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import misstated
from kemproof.provers.proverif.command import Driver
from kemproof.provers.proverif.judge import Reading
from kemproof.provers.proverif.keys import lemma_key
from kemproof.provers.proverif.model import Lemma, Outline
from kemproof.provers.proverif.rewrite import Task
from kemproof.provers.proverif.scenario import objection_to
from kemproof.provers.proverif.search import search
from kemproof.provers.proverif.separate import Separated
from kemproof.provers.proverif.syntax import same_words

_CUT_OFF = (Verdict.TIMEOUT, Verdict.MEMORY)
_SMALL_MODEL = 32
"""The most lemmas that share a process. Those of a larger model are also grouped by the events that
they conclude: each such event makes all clauses larger, which costs more than a second saturation.
"""


def objection(outline: Outline, evidence: Evidence) -> Outcome | None:
    """Why no verdict of ProVerif could support the evidence, if so."""
    lemma = outline.lemmas.get(evidence.lemma)
    if lemma is None:
        return Outcome(Verdict.MISSING, f"the model has no `(* @lemma {evidence.lemma} *)`")
    if evidence.statement is not None and not same_words(lemma.statement, evidence.statement):
        return misstated(evidence.statement, f"the lemma says {lemma.statement}")
    if evidence.expected is Verdict.REACHABLE and not lemma.asks_for_a_run:
        return misstated("a run", "only a query of facts with no `==>` asks for one")
    if evidence.queries and len(evidence.queries) != lemma.verdicts:
        return misstated(f"{len(evidence.queries)} queries", f"the lemma has {lemma.verdicts}")
    if evidence.scenario and lemma.is_equivalence:
        detail = "an equivalence has no scenario: a part may differ where the whole does not"
        return Outcome(Verdict.ERROR, detail)
    if cause := objection_to(evidence.scenario, outline.items):
        return Outcome(Verdict.ERROR, cause)
    return None


def _dealt(batch: list[Evidence]) -> list[list[Evidence]]:
    """The batch, dealt out like cards to as few processes as keep each one small."""
    hands = math.ceil(len(batch) / _SMALL_MODEL)
    return [batch[hand::hands] for hand in range(hands)]


class ModelCheck:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._context = driver.context
        self._outline = driver.outline
        self._known = dict(driver.outline.lemmas)
        """The model's lemmas, and the single queries that are asked on their own."""
        self._unproved: dict[str, Lemma] = {}
        self._separated: list[Separated] = []
        self._outcomes: dict[Evidence, Outcome] = {}

    async def run(self, wanted: list[Evidence]) -> None:
        batches: dict[object, list[Evidence]] = {}
        for one in self._to_ask(wanted):
            if outcome := self._context.cache.traced_outcome(self._key(one)):
                self._report(one, outcome)
                continue
            proof = one.expected is Verdict.PROVED
            lemma = self._lemma(one)
            alone = None if lemma.merges else lemma.name
            events = lemma.concluded_events if len(self._outline.lemmas) > _SMALL_MODEL else None
            key = (proof, frozenset(one.scenario), one.limits, alone, events)
            batches.setdefault(key, []).append(one)
        parts = (part for batch in batches.values() for part in _dealt(batch))
        await asyncio.gather(*map(self._check, parts))

    def _to_ask(self, wanted: list[Evidence]) -> list[Evidence]:
        """Reports the objections. An attacked lemma with several queries is asked in parts."""
        asked: list[Evidence] = []
        for one in wanted:
            if outcome := objection(self._outline, one):
                self._context.report(one, outcome)
            elif separated := Separated.of(one, self._lemma(one)):
                self._separated.append(separated)
                self._known |= {lemma.name: lemma for lemma in separated.parts.values()}
                asked += separated.parts
            else:
                asked.append(one)
        return asked

    def _report(self, evidence: Evidence, outcome: Outcome) -> None:
        self._outcomes[evidence] = outcome
        if separated := next((one for one in self._separated if evidence in one.parts), None):
            if separated.parts.keys() <= self._outcomes.keys():
                self._context.report(separated.whole, separated.outcome(self._outcomes))
            return
        count = self._lemma(evidence).verdicts
        if count > 1 and outcome.verdict in (Verdict.PROVED, Verdict.REACHABLE):
            outcome = replace(outcome, queries=(outcome.verdict,) * count)
        self._context.report(evidence, outcome)

    def _lemma(self, evidence: Evidence) -> Lemma:
        return self._known[evidence.lemma]

    def _lemmas(self, batch: list[Evidence]) -> tuple[Lemma, ...]:
        return tuple({one.lemma: self._lemma(one) for one in batch}.values())

    async def _check(self, batch: list[Evidence]) -> None:
        batch = await self._refute_first_queries(batch)
        undecided = await self._ask(batch, may_retry=True) if batch else {}
        if undecided and batch[0].expected is Verdict.PROVED:
            lemmas = [self._unproved[lemma.name] for lemma in self._lemmas(list(undecided))]
            async for lemma, attack, _ in search(self._driver, lemmas, batch[0].limits):
                for one in [one for one in undecided if one.lemma == lemma.name]:
                    seconds = attack.seconds + undecided.pop(one).seconds
                    self._settle(one, replace(attack, seconds=seconds))
            for one, outcome in undecided.items():
                detail = f"{outcome.detail}\na search with the attack settings found no trace"
                undecided[one] = replace(outcome, detail=detail)
        for one, outcome in undecided.items():
            self._report(one, outcome)

    async def _refute_first_queries(self, batch: list[Evidence]) -> list[Evidence]:
        """One false query refutes a mutant, and a true one can take long under the attack settings.
        So this asks only the first of each expected attack, and returns what is left to ask."""
        attacks = [one for one in batch if one.expected is Verdict.ATTACK]
        lemmas = self._lemmas(attacks)
        if not any(lemma.merges and lemma.verdicts > 1 for lemma in lemmas):
            return batch
        firsts = {lemma.name: lemma.without(range(1, lemma.verdicts)) for lemma in lemmas}
        task = Task(tuple(firsts.values()), attack_settings=True, scenario=batch[0].scenario)
        seconds = self._context.seconds(attacks)
        finished = await self._driver.run(task, batch[0].limits, seconds)
        reading = Reading.of(task, finished, self._outline.quiet)
        left = list(batch)
        for one in attacks:
            outcome = reading.outcome(firsts[one.lemma], Verdict.ATTACK)
            if outcome.verdict is Verdict.ATTACK:
                self._settle(one, outcome)
                left.remove(one)
        return left

    async def _ask(self, batch: list[Evidence], *, may_retry: bool) -> dict[Evidence, Outcome]:
        """Reports what one process settles, and returns the rest."""
        proof = batch[0].expected is Verdict.PROVED
        # Under hints for proofs, ProVerif spends long on traces that it then fails to replay.
        with_traces = not (proof and self._outline.proof_hints)
        task = Task(self._lemmas(batch), not proof, batch[0].scenario, with_traces)
        seconds = self._context.seconds(batch)
        finished = await self._driver.run(task, batch[0].limits, seconds)
        reading = Reading.of(task, finished, self._outline.quiet)
        undecided = {}
        for one in batch:
            outcome = reading.outcome(self._lemma(one), one.expected)
            if outcome.verdict in (Verdict.INCONCLUSIVE, *_CUT_OFF):
                undecided[one] = outcome
                self._unproved[one.lemma] = reading.unproved_part(self._lemma(one))
            else:
                self._settle(one, outcome)
        held_up = [one for one in undecided if one.lemma not in reading.answers]
        if may_retry and held_up and reading.stuck_at:
            for one in held_up:
                del undecided[one]
            undecided |= await self._ask(held_up, may_retry=False)
        return undecided

    def _key(self, evidence: Evidence) -> object:
        lemma = lemma_key(self._driver.snapshot, self._lemma(evidence))
        return ("lemma", lemma, sorted(evidence.scenario), evidence.expected)

    def _settle(self, evidence: Evidence, outcome: Outcome) -> None:
        self._context.cache.keep_traced(self._key(evidence), outcome)
        self._report(evidence, outcome)
