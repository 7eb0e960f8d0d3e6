"""Runs the provers on the selected evidence, and holds the verdicts against the record."""

import asyncio
import signal
import tempfile
import time
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from kemproof.base.errors import KemproofError, ProverAbsentError
from kemproof.base.files import Place
from kemproof.claims.types import Evidence, Model
from kemproof.claims.verdict import Verdict
from kemproof.engine.cache import Cache
from kemproof.engine.last_runs import LastRuns
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context, Installation, Prover
from kemproof.engine.recording import recordable, update_records
from kemproof.engine.results import Result, Run, Unlisted
from kemproof.engine.scheduler import Scheduler
from kemproof.engine.selection import Selection
from kemproof.engine.snapshot import Snapshot
from kemproof.engine.workspace import Workspace

T = TypeVar("T")


class Listener(Protocol):
    def finished(self, result: Result) -> None: ...


@dataclass(frozen=True)
class Options:
    progress: Callable[[int, Scheduler], AbstractAsyncContextManager[Listener]]
    """From the number of checks, the display that is told of each result."""
    jobs: int = 1
    use_cache: bool = True
    require_all: bool = False
    update_record: bool = False
    what_if: bool = False
    set_up: Callable[[Prover], Installation] = lambda prover: prover.find()
    """Gives the prover's installation, or raises ProverAbsentError."""


def run_interruptibly(work: Coroutine[Any, Any, T]) -> T:
    """Each signal to stop ends the work's processes, then raises KeyboardInterrupt."""

    async def guarded() -> T:
        task = asyncio.ensure_future(work)
        asyncio.get_running_loop().set_exception_handler(_unless_it_repeats_the_first_error)
        for stop in (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
        return await task

    try:
        return asyncio.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def _unless_it_repeats_the_first_error(
    loop: asyncio.AbstractEventLoop, context: dict[str, Any]
) -> None:
    """A full disk fails many tasks at once. The first ends the run, and is the one to tell."""
    if not isinstance(context.get("exception"), OSError | KemproofError):
        loop.default_exception_handler(context)


def prove(workspace: Workspace, selection: Selection, options: Options) -> Run:
    started = time.monotonic()
    to_run, recorded_only = selection.split(workspace, by_recorded_times=not options.update_record)
    workspace.read_names()  # a damaged file is refused before the proofs, not after them
    workspace.refuse_endless(to_run)
    if options.update_record:
        for file in workspace.files:
            workspace.traces(file.protocol)
    run = Run(what_if=options.what_if, variant=selection.variant)
    _find_provers(workspace, run, to_run, options)

    def is_recorded(evidence: Evidence) -> bool:
        return workspace.record(evidence).exists and not selection.variant

    # With no record to fall back on, a run that checks nothing must not pass.
    run.required = {
        one.prover
        for one in to_run
        if options.require_all or selection.provers or not is_recorded(one)
    }
    runnable = [one for one in to_run if one.prover in run.installations]
    outcomes: dict[Evidence, Outcome] = {}
    try:
        run_interruptibly(_check(workspace, runnable, options, run, outcomes))
    except KeyboardInterrupt:
        run.interrupted = True
    run.results = [Result(one, outcomes.get(one)) for one in to_run]
    run.results += [Result(one, None, deferred=True) for one in recorded_only]
    _add_unlisted_in_source(workspace, run, [*to_run, *recorded_only])
    run.edited = sorted({path for one in outcomes for path in workspace.edited(one)})
    if options.update_record:
        run.restated = update_records(workspace, recordable(workspace, run))
    run.results = [
        replace(one, stale=workspace.objection(one.evidence)) if is_recorded(one.evidence) else one
        for one in run.results
    ]
    run.orphans = [
        entry
        for file in workspace.files
        for entry in workspace.records[file.protocol].orphans(file)
    ]
    run.seconds = time.monotonic() - started
    return run


def _find_provers(
    workspace: Workspace, run: Run, evidence: list[Evidence], options: Options
) -> None:
    for prover in dict.fromkeys(one.prover for one in evidence):
        try:
            run.installations[prover] = options.set_up(workspace.provers[prover])
        except ProverAbsentError as error:
            run.absent[prover] = str(error)


async def _check(
    workspace: Workspace,
    evidence: list[Evidence],
    options: Options,
    run: Run,
    outcomes: dict[Evidence, Outcome],
) -> None:
    scheduler = Scheduler(options.jobs)
    last_runs = LastRuns(enabled=options.use_cache)
    models: dict[tuple[str, Model], list[Evidence]] = {}
    for one in evidence:
        models.setdefault((one.prover, one.model), []).append(one)

    def report(one: Evidence, outcome: Outcome) -> None:
        outcomes[one] = outcome
        version, text = run.installations[one.prover].version, workspace.snapshot(one).digest
        last_runs.note(one, workspace.inputs(one), outcome, version, text)
        progress.finished(Result(one, outcome))

    async def check_model(prover: str, wanted: list[Evidence]) -> None:
        snapshot = workspace.snapshot(wanted[0])
        lemmas: list[str] = []
        if snapshot.problem is None:
            installation = run.installations[prover]
            cache = Cache(prover, installation.description, enabled=options.use_cache)
            context = Context(
                installation, scheduler, cache, Path(scratch), workspace.estimate, report
            )
            lemmas = await workspace.provers[prover].check(context, snapshot, wanted)
        for one in wanted:
            if one not in outcomes:
                report(one, Outcome(Verdict.ERROR, snapshot.problem or "there was no verdict"))
        for unlisted in _unlisted(workspace, prover, snapshot, lemmas):
            if unlisted not in run.unlisted:
                run.unlisted.append(unlisted)

    with tempfile.TemporaryDirectory(prefix="kemproof-", ignore_cleanup_errors=True) as scratch:
        async with options.progress(len(evidence), scheduler) as progress:
            try:
                await asyncio.gather(*(check_model(key[0], one) for key, one in models.items()))
            finally:
                run.peak_memory_mib = scheduler.peak_memory_mib


def _add_unlisted_in_source(workspace: Workspace, run: Run, evidence: list[Evidence]) -> None:
    """A new lemma makes no other stale, so it must be noticed where its prover does not run."""
    for one in {(one.prover, one.model): one for one in evidence}.values():
        snapshot = workspace.snapshot(one)
        lemmas = workspace.prover(one).lemmas_in_source(snapshot)
        found = _unlisted(workspace, one.prover, snapshot, lemmas)
        run.unlisted += [unlisted for unlisted in found if unlisted not in run.unlisted]


def _unlisted(
    workspace: Workspace, prover: str, snapshot: Snapshot, lemmas: list[str]
) -> list[Unlisted]:
    """A claim about a mutant does not list the lemma for the protocol itself."""
    if snapshot.model.mutant:
        return []
    listed = {
        one.lemma
        for one in workspace.evidence
        if (one.prover, one.model.file, one.model.mutant) == (prover, snapshot.model.file, None)
    }
    found = []
    for lemma in lemmas:
        if lemma not in listed:
            declared = workspace.provers[prover].declarations(snapshot, lemma)
            place = declared[0].place if declared else Place(snapshot.model.file)
            found.append(Unlisted(prover, lemma, place))
    return found
