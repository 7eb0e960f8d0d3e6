"""Looks for attacks in scenarios of one theory."""

import asyncio
from functools import partial

from kemproof.claims.types import Evidence, Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Attempt, Context, Order, OutputError, RunError, Searcher
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.capture import Capture
from kemproof.provers.tamarin.command import proof_options, run_tamarin
from kemproof.provers.tamarin.load import load_theory
from kemproof.provers.tamarin.output import Theory, parse_summary
from kemproof.provers.tamarin.source import declarations, misstatement

_ORDERS = {Order.OWN: "", Order.DEPTH_FIRST: "SEQDFS", Order.BREADTH_FIRST: "BFS"}


class TheorySearcher(Searcher):
    """The whole theory is loaded beside the first attempts, and no attack counts before it is."""

    # Tamarin gives no verdict until it has them all, so a slow lemma would hide an attack.
    lemmas_at_once = 1
    has_orders = True

    def __init__(self, context: Context, snapshot: Snapshot, limits: Limits) -> None:
        self._context = context
        self._snapshot = snapshot
        self._load = partial(load_theory, context, snapshot, limits)
        self._whole = asyncio.ensure_future(self._load(derivations=False))
        self._checked: asyncio.Future[Theory] | None = None

    async def ready(self) -> None:
        self._checked = self._checked or asyncio.ensure_future(self._load())
        await asyncio.wait([self._checked])

    def close(self) -> None:
        for task in filter(None, [self._whole, self._checked]):
            task.cancel()

    async def attacks(self, attempt: Attempt) -> dict[Evidence, Outcome]:
        wanted = [one for one in attempt.evidence if self._is_as_claimed(one)]
        lemmas = list(dict.fromkeys(one.lemma for one in wanted))
        if not lemmas or (self._whole.done() and self._whole.exception()):
            return {}
        capture = Capture(self._context.scratch)
        order = _ORDERS[attempt.order]
        options = proof_options(self._snapshot.model, lemmas, attempt.scenario, order)
        try:
            finished = await run_tamarin(
                self._context,
                self._snapshot,
                [*options, capture.option],
                label=f"attacking {', '.join(lemmas)}",
                limits=attempt.limits,
                first=True,
            )
        except RunError as error:
            if error.outcome.verdict is Verdict.ERROR and await self._loads():
                raise
            return dict.fromkeys(
                wanted if error.outcome.verdict is Verdict.TIMEOUT else [], error.outcome
            )
        results = parse_summary(finished.stdout)
        graphs = capture.graphs([name for name, one in results.items() if one.verdict.has_trace])
        attacked = [name for name, one in results.items() if one.verdict is Verdict.ATTACK]
        found = [one for one in wanted if one.lemma in attacked]
        if not (found and await self._loads()):
            return {}
        self._refuse_another_theory(Theory.parse(finished.stdout), found)
        seconds = finished.seconds / len(lemmas)
        return {
            one: Outcome(Verdict.ATTACK, seconds=seconds, raw_trace=graphs.get(one.lemma, ""))
            for one in found
        }

    def _is_as_claimed(self, evidence: Evidence) -> bool:
        written = declarations(self._snapshot.files, evidence.lemma)
        return bool(written) and not misstatement(self._snapshot, evidence)

    async def _loads(self) -> bool:
        """If not, the check of the model will say why."""
        await asyncio.wait([self._whole])
        return self._whole.exception() is None

    def _refuse_another_theory(self, searched: Theory, found: list[Evidence]) -> None:
        for one in found:
            if objection := searched.departure_from(self._whole.result(), one.lemma):
                raise OutputError(objection)
