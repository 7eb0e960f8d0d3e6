"""Runs the provers on the selected evidence, and holds the verdicts against the record."""

import asyncio
import signal
import tempfile
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from kemproof.cache import Cache, today
from kemproof.claims import Evidence, Model
from kemproof.errors import ProverAbsentError
from kemproof.files import Place
from kemproof.last_runs import LastRuns
from kemproof.provers import PROVERS
from kemproof.provers.base import Bench, Installation
from kemproof.record import Entry
from kemproof.report.progress import Progress
from kemproof.results import Result, Run, Unlisted
from kemproof.scheduler import Scheduler
from kemproof.selection import Selection
from kemproof.snapshot import Snapshot
from kemproof.verdict import Outcome, Verdict
from kemproof.workspace import Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    jobs: int = 1
    use_cache: bool = True
    require_all: bool = False
    update_record: bool = False
    what_if: bool = False
    set_up: Callable[[str], Installation] = lambda prover: PROVERS[prover].find()
    """Gives the prover's installation, or raises ProverAbsentError."""


def run_interruptibly(work: Coroutine[Any, Any, T]) -> T:
    """Ctrl-C, SIGTERM and SIGHUP stop the work's processes, then raise KeyboardInterrupt."""

    async def guarded() -> T:
        task = asyncio.ensure_future(work)
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
        return await task

    try:
        return asyncio.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def prove(workspace: Workspace, selection: Selection, options: Options) -> Run:
    started = time.monotonic()
    to_run, recorded_only = selection.split(workspace)
    workspace.read_names()  # a damaged file is refused before the proofs, not after them
    if options.update_record:
        for file in workspace.files:
            workspace.traces(file.protocol)
    run = Run(what_if=options.what_if, variant=selection.variant)
    _find_provers(run, to_run, options)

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
    if options.update_record:
        _update_records(workspace, run, outcomes)
    for one in (*to_run, *recorded_only):
        stale = workspace.objection(one) if is_recorded(one) else None
        run.results.append(Result(one, outcomes.get(one), stale, one in recorded_only))
    run.orphans = [
        entry
        for file in workspace.files
        for entry in workspace.records[file.protocol].orphans(file)
    ]
    run.seconds = time.monotonic() - started
    return run


def _find_provers(run: Run, evidence: list[Evidence], options: Options) -> None:
    for prover in dict.fromkeys(one.prover for one in evidence):
        try:
            run.installations[prover] = options.set_up(prover)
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
        last_runs.note(one, workspace.inputs(one), outcome, run.installations[one.prover].version)
        progress.finished(Result(one, outcome))

    async def check_model(prover: str, wanted: list[Evidence]) -> None:
        snapshot = workspace.snapshot(wanted[0])
        lemmas: list[str] = []
        if snapshot.problem is None:
            installation = run.installations[prover]
            cache = Cache(prover, installation.description, enabled=options.use_cache)
            bench = Bench(installation, scheduler, cache, Path(scratch), workspace.estimate, report)
            lemmas = await PROVERS[prover].check(bench, snapshot, wanted)
        for one in wanted:
            if one not in outcomes:
                report(one, Outcome(Verdict.ERROR, snapshot.problem or "there was no verdict"))
        for unlisted in _unlisted(workspace, prover, snapshot, lemmas):
            if unlisted not in run.unlisted:
                run.unlisted.append(unlisted)

    with tempfile.TemporaryDirectory(prefix="kemproof-") as scratch:
        async with Progress(len(evidence), scheduler) as progress:
            try:
                await asyncio.gather(*(check_model(key[0], one) for key, one in models.items()))
            finally:
                run.peak_memory_mib = scheduler.peak_memory_mib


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
            declared = PROVERS[prover].declarations(snapshot, lemma)
            place = declared[0].place if declared else Place(snapshot.model.file)
            found.append(Unlisted(prover, lemma, place))
    return found


def _update_records(workspace: Workspace, run: Run, outcomes: dict[Evidence, Outcome]) -> None:
    """Writes the verdicts that provers gave, expected or not. Other entries stay as they are."""
    # A model with a lemma that nobody listed has not passed, and no record may say that it has.
    if run.unlisted:
        return
    for one, outcome in outcomes.items():
        record = workspace.record(one)
        if outcome.verdict.decisive:
            entry = Entry(
                one.claim,
                one.prover,
                outcome.verdict,
                run.installations[one.prover].version,
                outcome.cached_on or today(),
                round(outcome.seconds, 1),
                workspace.inputs(one),
            )
            record.put(entry)
            if outcome.verdict is Verdict.ATTACK:
                workspace.traces(one.claim.split("/")[0]).put(one, entry.inputs, outcome.raw_trace)
    for file in workspace.files:
        if any(one.claim in file.claims for one in outcomes):
            record = workspace.records[file.protocol]
            for orphan in record.orphans(file):
                record.drop(orphan.claim, orphan.prover)
            record.save()
            workspace.traces(file.protocol).save(record)
