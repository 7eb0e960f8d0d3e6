"""Checks the wanted lemmas of one model, in as few ProVerif processes as it can."""

import asyncio
import math
from dataclasses import replace

from kemproof.claims.types import Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.assumptions import resting_on
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import misstated
from kemproof.provers.proverif import as_written
from kemproof.provers.proverif.command import Driver
from kemproof.provers.proverif.judge import Reading, asks_for_a_run
from kemproof.provers.proverif.keys import lemma_key
from kemproof.provers.proverif.lemma import Lemma
from kemproof.provers.proverif.model import Outline
from kemproof.provers.proverif.rewrite import Task
from kemproof.provers.proverif.scenario import objection_to
from kemproof.provers.proverif.search import search
from kemproof.provers.proverif.separate import Separated
from kemproof.provers.proverif.soundness import UNCHECKED_EQUATIONS
from kemproof.provers.proverif.syntax import without_layout

_SECONDS_WORTH_A_PROCESS = 2
_SMALL_MODEL = 32
"""The most lemmas that share a process. Those of a larger model are also grouped by the events that
they conclude: each such event makes all clauses larger, which costs more than a second saturation.
"""


def objection(outline: Outline, evidence: Evidence) -> Outcome | None:
    """Why no verdict of ProVerif could support the evidence, if so."""
    lemma, statement = outline.lemma_for(evidence), evidence.statement
    if lemma is None:
        or_query = f", and no query `{' '.join(statement.split())}`" if statement else ""
        return Outcome(
            Verdict.MISSING, f"the model has no `(* @lemma {evidence.lemma} *)`{or_query}"
        )
    if statement is not None and without_layout(lemma.statement) != without_layout(statement):
        return misstated(statement, f"the lemma says {lemma.statement}")
    if evidence.expected.is_about_a_run and not lemma.asks_for_a_run:
        return misstated("a run", "only a query of facts with no `==>` asks for one")
    if evidence.expected is Verdict.UNREACHABLE and lemma.verdicts > 1:
        return misstated("one run", f"the lemma has {lemma.verdicts} queries")
    if lemma.is_helper and (evidence.scenario or evidence.queries):
        return Outcome(Verdict.ERROR, "a `lemma` is checked as it stands, and as a whole")
    if evidence.queries and len(evidence.queries) != lemma.verdicts:
        return misstated(f"{len(evidence.queries)} queries", f"the lemma has {lemma.verdicts}")
    if evidence.scenario and lemma.is_equivalence:
        detail = "an equivalence has no scenario: a part may differ where the whole does not"
        return Outcome(Verdict.ERROR, detail)
    if cause := objection_to(evidence.scenario, outline.items):
        return Outcome(Verdict.ERROR, cause)
    return None


def _is_as_written(evidence: Evidence, lemma: Lemma) -> bool:
    """Whether ProVerif gets it with the model's own settings and hints, whatever is expected."""
    narrowed = evidence.scenario or (evidence.model.mutant and evidence.expected.has_trace)
    return not lemma.item.lemma and (lemma.is_helper or not narrowed)


def task_for(outline: Outline, batch: list[Evidence], lemmas: tuple[Lemma, ...]) -> Task:
    first = batch[0]
    if _is_as_written(first, lemmas[0]):
        shared = as_written.can_be_asked(outline, lemmas[0])
        return Task(
            lemmas, declarations=as_written.declarations_for(outline, lemmas if shared else ())
        )
    # Under hints for proofs, ProVerif spends long on traces that it then fails to replay.
    with_traces = not (first.expected.is_proof and outline.proof_hints)
    return Task(lemmas, first.expected.has_trace, first.scenario, with_traces)


def _dealt(batch: list[Evidence]) -> list[list[Evidence]]:
    """The batch, dealt out like cards to as few processes as keep each one small."""
    hands = math.ceil(len(batch) / _SMALL_MODEL)
    return [batch[hand::hands] for hand in range(hands)]


class ModelCheck:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._context = driver.context
        self._outline = driver.outline
        self._known: dict[Evidence, Lemma] = {}
        """With the single queries that are asked on their own."""
        self._unproved: dict[str, Lemma] = {}
        self._separated: list[Separated] = []
        self._outcomes: dict[Evidence, Outcome] = {}

    async def run(self, wanted: list[Evidence]) -> None:
        batches: dict[object, list[Evidence]] = {}
        unchanged: dict[object, list[Evidence]] = {}
        for one in self._to_ask(wanted):
            lemma = self._lemma(one)
            if outcome := self._context.cache.traced_outcome(self._key(one)):
                self._report(one, outcome)
            elif _is_as_written(one, lemma):
                shared = as_written.can_be_asked(self._outline, lemma)
                unchanged.setdefault((one.limits, None if shared else lemma.name), []).append(one)
            else:
                alone = None if lemma.merges else lemma.name
                large = len(self._outline.lemmas) > _SMALL_MODEL
                sought = (one.expected.is_proof, one.undecided, frozenset(one.scenario))
                key = (sought, one.limits, alone, lemma.concluded_events if large else None)
                batches.setdefault(key, []).append(one)
        await asyncio.gather(
            *(self._check(part) for batch in batches.values() for part in _dealt(batch)),
            *(
                self._check_as_written(part)
                for it in unchanged.values()
                for part in self._shared(it)
            ),
        )

    def _shared(self, batch: list[Evidence]) -> list[list[Evidence]]:
        """Whole declarations, shared among the cores. Each process would prove every `lemma`."""
        if any(item.keyword == "lemma" for item in self._outline.items):
            return [batch]
        declarations: dict[object, list[Evidence]] = {}
        for one in batch:
            declarations.setdefault(self._lemma(one).item, []).append(one)
        worth_it = int(self._context.seconds(batch) / _SECONDS_WORTH_A_PROCESS)
        count = max(min(self._context.scheduler.jobs, worth_it, len(declarations)), 1)
        parts: list[list[Evidence]] = [[] for _ in range(count)]
        for own in sorted(declarations.values(), key=self._context.seconds, reverse=True):
            min(parts, key=self._context.seconds).extend(own)
        return parts

    async def _check_as_written(self, batch: list[Evidence]) -> None:
        while batch:
            reading = await self._read(batch)
            held_up = reading.held_up if reading.task.declarations else []
            for one in batch:
                if self._lemma(one) not in held_up:
                    self._settle(one, reading.outcome(self._lemma(one), one.expected))
            batch = [one for one in batch if self._lemma(one) in held_up]

    async def _read(self, batch: list[Evidence]) -> Reading:
        task = task_for(self._outline, batch, self._lemmas(batch))
        finished = await self._driver.run(task, batch[0].limits, self._context.seconds(batch))
        return Reading.of(task, finished, self._outline.quiet)

    def _to_ask(self, wanted: list[Evidence]) -> list[Evidence]:
        """Reports the objections. An attacked lemma with several queries is asked in parts."""
        asked: list[Evidence] = []
        for one in wanted:
            if outcome := objection(self._outline, one):
                self._context.report(one, outcome)
            elif lemma := self._outline.lemma_for(one):
                separated = None if lemma.is_helper else Separated.of(one, lemma)
                self._separated += filter(None, [separated])
                own = separated.parts if separated else {one: lemma}
                self._known |= own
                asked += own
        return asked

    def _report(self, evidence: Evidence, outcome: Outcome) -> None:
        outcome = resting_on([*self._outline.assumptions, UNCHECKED_EQUATIONS], evidence, outcome)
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
        return self._known[evidence]

    def _lemmas(self, batch: list[Evidence]) -> tuple[Lemma, ...]:
        return tuple({lemma.name: lemma for lemma in map(self._lemma, batch)}.values())

    async def _check(self, batch: list[Evidence]) -> None:
        batch = await self._refute_first_queries(batch)
        undecided = await self._ask(batch, may_retry=True) if batch else {}
        if undecided and batch[0].expected.is_proof:
            lemmas = [self._unproved[lemma.name] for lemma in self._lemmas(list(undecided))]
            async for lemma, attack, _ in search(self._driver, lemmas, batch[0].limits):
                for one in [one for one in undecided if self._lemma(one).name == lemma.name]:
                    seconds = attack.seconds + undecided.pop(one).seconds
                    verdict = Verdict.REACHABLE if one.expected.is_about_a_run else attack.verdict
                    self._settle(one, replace(attack, verdict=verdict, seconds=seconds))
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
            outcome = reading.outcome(firsts[self._lemma(one).name], Verdict.ATTACK)
            if outcome.verdict is Verdict.ATTACK:
                self._settle(one, outcome)
                left.remove(one)
        return left

    async def _ask(self, batch: list[Evidence], *, may_retry: bool) -> dict[Evidence, Outcome]:
        """Reports what one process settles, and returns the rest."""
        reading = await self._read(batch)
        undecided = {}
        for one in batch:
            outcome = reading.outcome(self._lemma(one), one.expected)
            if outcome.verdict.is_open:
                undecided[one] = outcome
                self._unproved[self._lemma(one).name] = reading.unproved_part(self._lemma(one))
            else:
                self._settle(one, outcome)
        held_up = [one for one in undecided if self._lemma(one).name not in reading.answers]
        if may_retry and held_up and reading.stuck_at:
            for one in held_up:
                del undecided[one]
            undecided |= await self._ask(held_up, may_retry=False)
        return undecided

    def _key(self, evidence: Evidence) -> object:
        lemma, expected = self._lemma(evidence), evidence.expected
        key = lemma_key(self._driver.snapshot, lemma)
        if _is_as_written(evidence, lemma):
            return ("as written", key, asks_for_a_run(lemma, expected))
        return ("lemma", key, sorted(evidence.scenario), expected)

    def _settle(self, evidence: Evidence, outcome: Outcome) -> None:
        self._context.cache.keep_traced(self._key(evidence), outcome)
        self._report(evidence, outcome)
