"""Runs the provers on the selected evidence, and holds the verdicts against the record."""

import asyncio
import signal
import tempfile
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from kemproof.base.errors import KemproofError, ProverAbsentError
from kemproof.claims.coverage import coverage_of
from kemproof.claims.types import Evidence
from kemproof.engine.checker import Checker, Listener, add_unlisted
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Installation, Prover
from kemproof.engine.recording import recordable, update_records
from kemproof.engine.results import Result, Run
from kemproof.engine.scheduler import Scheduler
from kemproof.engine.selection import Selection
from kemproof.engine.workspace import Workspace

T = TypeVar("T")


async def all_at_once(checker: Checker, evidence: list[Evidence]) -> None:
    await checker.until_stopped(checker.check(evidence))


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
    fail_fast: bool = False
    trust_record: bool = False
    """Whether to leave out the evidence that the record vouches for."""
    strategy: Callable[[Checker, list[Evidence]], Awaitable[None]] = all_at_once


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
    # A run that does not answer for the record needs only the mutants that it proves.
    workspace.print_mutants(to_run if options.what_if else [*to_run, *recorded_only])
    workspace.refuse_endless(to_run)
    if options.update_record:
        for file in workspace.files:
            workspace.traces(file.protocol)
    run = Run(
        what_if=options.what_if, variant=selection.variant, of_some_claims=bool(selection.only)
    )
    files = {workspace.file(one).protocol: workspace.file(one) for one in (*to_run, *recorded_only)}
    run.coverage = list(filter(None, map(coverage_of, files.values())))

    def is_recorded(evidence: Evidence) -> bool:
        return workspace.record(evidence).exists and not selection.variant

    # With no record to fall back on, a run that checks nothing must not pass.
    run.required = {
        one.prover
        for one in to_run
        if options.require_all or selection.provers or not is_recorded(one)
    }
    recorded = {one for one in to_run if options.trust_record and workspace.vouches_for(one)}
    needed = [one for one in to_run if one not in recorded or one.prover in run.required]
    _find_provers(workspace, run, needed, options)
    runnable = [one for one in needed if one.prover in run.installations and one not in recorded]
    outcomes: dict[Evidence, Outcome] = {}
    try:
        run_interruptibly(_check(workspace, runnable, options, run, outcomes))
    except KeyboardInterrupt:
        run.interrupted = True
    skipped = set() if run.interrupted else set(runnable) - outcomes.keys()
    run.results = [
        Result(one, outcomes.get(one), recorded=one in recorded, skipped=one in skipped)
        for one in to_run
    ]
    run.results += [Result(one, None, deferred=True) for one in recorded_only]
    _add_unlisted_in_source(workspace, run, [*to_run, *recorded_only])
    run.edited = sorted({path for one in outcomes for path in workspace.edited(one)})
    if options.update_record:
        run.restated = update_records(workspace, recordable(workspace, run))
    # To tell why each entry is stale takes seconds, which a stopped `--what-if` does without.
    run.results = [
        replace(one, stale=workspace.objection(one.evidence))
        if (one.outcome or not (run.stopped and options.what_if)) and is_recorded(one.evidence)
        else one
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
    with tempfile.TemporaryDirectory(prefix="kemproof-", ignore_cleanup_errors=True) as scratch:
        async with options.progress(len(evidence), scheduler) as progress:
            checker = Checker(
                workspace,
                run,
                scheduler,
                Path(scratch),
                progress,
                outcomes,
                use_cache=options.use_cache,
                fail_fast=options.fail_fast,
            )
            try:
                await options.strategy(checker, evidence)
            finally:
                run.peak_memory_mib = scheduler.peak_memory_mib


def _add_unlisted_in_source(workspace: Workspace, run: Run, evidence: list[Evidence]) -> None:
    """A new lemma makes no other stale, so it must be noticed where its prover does not run."""
    for one in {(one.prover, one.model): one for one in evidence if not one.model.mutant}.values():
        lemmas = workspace.prover(one).lemmas_in_source(workspace.snapshot(one))
        add_unlisted(workspace, run, one, lemmas)
