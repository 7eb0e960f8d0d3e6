"""Hands evidence to the provers, and keeps what they say."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from kemproof.base.digest import digest_of
from kemproof.base.errors import InputError
from kemproof.base.files import Place
from kemproof.claims.types import Evidence, Model
from kemproof.claims.verdict import Verdict
from kemproof.engine.cache import Cache
from kemproof.engine.last_runs import LastRuns
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context
from kemproof.engine.results import Result, Run, Unlisted
from kemproof.engine.scheduler import Scheduler
from kemproof.engine.workspace import Workspace

Report = Callable[[Evidence, Outcome], None]


class Listener(Protocol):
    def finished(self, result: Result) -> None: ...

    def tell(self, text: str) -> None: ...


class _ThisRunOnly(Cache):
    """In place of the cache, so that a model which is checked bit by bit is loaded once.

    It keeps no verdict.
    """

    def __init__(self, prover: str, version: str) -> None:
        super().__init__(prover, version, enabled=False)
        self._values: dict[str, object] = {}

    def get(self, key: object) -> Any:
        return self._values.get(digest_of(key))

    def put(self, key: object, value: object) -> None:
        self._values[digest_of(key)] = value

    def keep(self, key: object, outcome: Outcome) -> None:
        pass


@dataclass
class Checker:
    workspace: Workspace
    run: Run
    scheduler: Scheduler
    scratch: Path
    listener: Listener
    outcomes: dict[Evidence, Outcome]
    use_cache: bool
    fail_fast: bool
    _caches: dict[str, Cache] = field(default_factory=dict)
    _stop: asyncio.Event = field(default_factory=asyncio.Event)

    def cache(self, prover: str) -> Cache:
        if prover not in self._caches:
            version = self.run.installations[prover].description
            in_bits = not self.use_cache and self.workspace.provers[prover].finds_traces
            self._caches[prover] = (
                _ThisRunOnly(prover, version)
                if in_bits
                else Cache(prover, version, enabled=self.use_cache)
            )
        return self._caches[prover]

    def context(self, prover: str, report: Report) -> Context:
        installation, estimate = self.run.installations[prover], self.workspace.estimate
        cache, proof = self.cache(prover), self._recorded_proof
        return Context(
            installation,
            self.scheduler,
            cache,
            self.scratch,
            estimate,
            report,
            recorded_proof=proof,
        )

    def _recorded_proof(self, evidence: Evidence) -> str:
        """No verdict depends on the recorded traces, so a damaged file only costs time."""
        try:
            return self.workspace.recorded_proof(evidence)
        except InputError:
            return ""

    def report(self, evidence: Evidence, outcome: Outcome) -> None:
        self.keep(evidence, outcome)
        result = Result(evidence, outcome)
        self.listener.finished(result)
        if result.failed:
            self._fail()

    def keep(self, evidence: Evidence, outcome: Outcome) -> None:
        self.outcomes[evidence] = outcome
        version = self.run.installations[evidence.prover].version
        inputs, text = self.workspace.inputs(evidence), self.workspace.snapshot(evidence).digest
        LastRuns(enabled=self.use_cache).note(evidence, inputs, outcome, version, text)

    def _fail(self) -> None:
        if self.fail_fast:
            self.run.stopped = True
            self._stop.set()

    async def until_stopped(self, work: Coroutine[Any, Any, None]) -> None:
        """Does the work. If the run is to stop at a failure, that ends it and its processes."""
        task, stop = asyncio.ensure_future(work), asyncio.ensure_future(self._stop.wait())
        try:
            await asyncio.wait([task, stop], return_when=asyncio.FIRST_COMPLETED)
        finally:
            stop.cancel()
            task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()

    async def check(self, evidence: list[Evidence], report: Report | None = None) -> None:
        """All models at once. Another `report` must pass each outcome on to this one's."""
        models: dict[tuple[str, Model], list[Evidence]] = {}
        for one in evidence:
            models.setdefault((one.prover, one.model), []).append(one)
        checks = (self._check_model(wanted, report or self.report) for wanted in models.values())
        await asyncio.gather(*checks)

    async def _check_model(self, wanted: list[Evidence], report: Report) -> None:
        prover, snapshot = wanted[0].prover, self.workspace.snapshot(wanted[0])
        lemmas: list[str] = []
        if snapshot.problem is None:
            context = self.context(prover, report)
            lemmas = await self.workspace.provers[prover].check(context, snapshot, wanted)
        for one in wanted:
            if one not in self.outcomes:
                report(one, Outcome(Verdict.ERROR, snapshot.problem or "there was no verdict"))
        add_unlisted(self.workspace, self.run, wanted[0], lemmas)
        if self.run.unlisted:
            self._fail()


def add_unlisted(workspace: Workspace, run: Run, evidence: Evidence, lemmas: list[str]) -> None:
    """Notes those of these lemmas of the evidence's model that no claim lists.

    A claim about a mutant does not list the lemma for the protocol itself.
    """
    prover, model = evidence.prover, evidence.model
    if model.mutant:
        return
    listed = {
        one.lemma
        for one in workspace.evidence
        if (one.prover, one.model.file, one.model.mutant) == (prover, model.file, None)
    }
    for lemma in lemmas:
        if lemma not in listed:
            declared = workspace.provers[prover].declarations(workspace.snapshot(evidence), lemma)
            found = Unlisted(prover, lemma, declared[0].place if declared else Place(model.file))
            run.unlisted += [found] if found not in run.unlisted else []
