"""Finds the lemmas of models that have no claims yet, and their present verdicts."""

import asyncio
import contextlib
import tempfile
from collections.abc import Awaitable, Callable, Collection
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from kemproof.claims.types import Assumption, Evidence, Limits, Model
from kemproof.claims.verdict import Verdict
from kemproof.engine.checker import cache_for
from kemproof.engine.estimate import Estimate
from kemproof.engine.inputs import read_inputs
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context, Found, Installation, Prover, RunError
from kemproof.engine.scheduler import Scheduler
from kemproof.engine.snapshot import Snapshot

Tell = Callable[["Survey", Found, Outcome], None]


@dataclass
class Survey:
    """One model. It goes on as if each assumption that it meets were accepted."""

    prover: Prover
    installation: Installation
    model: Model
    limits: Limits
    claimed: Collection[Evidence] = ()
    """The evidence that the claims file already has for it."""
    lemmas: dict[Found, Outcome | None] = field(default_factory=dict)
    """Those with no claim, each with its outcome if it has had its turn."""
    assumptions: list[Assumption] = field(default_factory=list)
    """Those that the claims file does not accept yet."""
    problem: str | None = "the time was up before its lemmas were known"

    async def run(self, context: Context, tell: Tell) -> None:
        inputs = read_inputs(self.prover, self.model)
        if inputs.problem:
            self.problem = inputs.problem
            return
        snapshot = Snapshot(self.model, inputs.files, origins=inputs.origins)
        try:
            snapshot = await self._accepting(snapshot, partial(self._list, context))
            self.problem = None
            await self._accepting(snapshot, partial(self._check, context, tell))
        except RunError as error:
            self.problem = snapshot.with_sources(error.outcome.detail)

    async def _accepting(
        self, snapshot: Snapshot, work: Callable[[Snapshot], Awaitable[None]]
    ) -> Snapshot:
        while True:
            accepted = tuple(sorted({*self.model.assumptions, *self.assumptions}))
            snapshot = replace(snapshot, model=replace(self.model, assumptions=accepted))
            try:
                await work(snapshot)
                return snapshot
            except RunError as error:
                new = [one for one in error.outcome.unaccepted if one not in accepted]
                if not new:
                    raise
                self.assumptions += dict.fromkeys(new)

    async def _list(self, context: Context, snapshot: Snapshot) -> None:
        self.prover.refuse_endless(snapshot, _evidence(self, snapshot, Found("", None)))
        listed = {lemma for one in self.claimed for lemma in self.prover.lemmas_of(snapshot, one)}
        found = await self.prover.inventory(context, snapshot, self.limits)
        self.lemmas = {one: None for one in found if one.lemma not in listed}

    async def _check(self, context: Context, tell: Tell, snapshot: Snapshot) -> None:
        wanted = {
            _evidence(self, snapshot, one): one for one, known in self.lemmas.items() if not known
        }
        again = [
            replace(one, model=snapshot.model)
            for one in ([] if self.prover.lists_assumptions else self.claimed)
            if one.model == self.model
        ]
        unaccepted: list[Assumption] = []

        def report(evidence: Evidence, outcome: Outcome) -> None:
            if new := [one for one in outcome.unaccepted if one not in evidence.model.assumptions]:
                unaccepted.extend(new)
            elif evidence in wanted:
                outcome = replace(outcome, detail=snapshot.with_sources(outcome.detail))
                self.lemmas[wanted[evidence]] = outcome
                tell(self, wanted[evidence], outcome)

        if asked := [*wanted, *again]:
            await self.prover.check(replace(context, report=report), snapshot, asked)
        if unaccepted:
            raise RunError(Outcome(Verdict.ERROR, unaccepted=tuple(unaccepted)))


def _evidence(survey: Survey, snapshot: Snapshot, found: Found) -> Evidence:
    prover, model, limits = survey.prover.name, snapshot.model, survey.limits
    return Evidence(
        "", prover, model, found.lemma, Verdict.UNDECIDED, found.statement, limits=limits
    )


async def survey_all(
    surveys: list[Survey],
    scheduler: Scheduler,
    progress: AbstractAsyncContextManager[Tell],
    *,
    seconds: int,
    use_cache: bool,
) -> None:
    """What has no outcome after these seconds keeps none."""
    with tempfile.TemporaryDirectory(prefix="kemproof-", ignore_cleanup_errors=True) as scratch:

        def context(one: Survey) -> Context:
            cache = cache_for(one.prover, one.installation, use_cache)
            return Context(
                one.installation,
                scheduler,
                cache,
                Path(scratch),
                lambda _: Estimate(),
                lambda *_: None,
            )

        async with progress as tell:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await asyncio.gather(*(one.run(context(one), tell) for one in surveys))
