"""Runs prover processes: a few at once, longest first, under time and memory caps."""

import asyncio
import contextlib
import heapq
import itertools
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from kemproof.base.files import MIB
from kemproof.claims.types import Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome

_POLL_SECONDS = 0.02
_POLLS_PER_MEMORY_CHECK = 25
_STDERR_TAIL_BYTES = 1 << 16


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Job:
    label: str
    command: Sequence[str]
    folder: Path
    limits: Limits
    priority: float
    """Of the jobs that wait, the one with the highest starts first."""
    environment: Mapping[str, str] = field(default_factory=dict)
    script: Path | None = None
    """Commands for standard input. Errors then go to standard output, each beside its command."""
    parallel: Sequence[str] = ()
    """Arguments to use several cores, added if too few jobs wait to keep the others busy."""


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str
    seconds: float
    stopped: Outcome | None = None
    """Set if the process did not end by its own choice."""


@dataclass
class Tally:
    done: int = 0
    total: int = 0


class Scheduler:
    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self.running: dict[int, tuple[str, float]] = {}
        """The label and start time of each process."""
        self.files: dict[str, Tally] = {}
        """For each prover that checks whole files before it gives any verdict, how far it is."""
        self.peak_memory_mib = 0
        self._free = jobs
        self._waiting: list[tuple[float, int, asyncio.Future[None]]] = []
        self._arrivals = itertools.count()

    @contextlib.contextmanager
    def counting_file(self, prover: str) -> Iterator[None]:
        """Goes around the check of one file and its wait for others, so the total is known soon."""
        tally = self.files.setdefault(prover, Tally())
        tally.total += 1
        try:
            yield
        finally:
            tally.done += 1

    def _start_next(self) -> None:
        while self._free and self._waiting:
            turn = heapq.heappop(self._waiting)[2]
            if not turn.cancelled():
                self._free -= 1
                turn.set_result(None)

    @contextlib.asynccontextmanager
    async def _slot(self, priority: float) -> AsyncIterator[None]:
        # Slots are handed out after a pause, so that jobs that are queued together compete.
        loop = asyncio.get_running_loop()
        turn: asyncio.Future[None] = loop.create_future()
        heapq.heappush(self._waiting, (-priority, next(self._arrivals), turn))
        loop.call_later(_POLL_SECONDS, self._start_next)
        try:
            await turn
            yield
        finally:
            # A job can be called off just after it was given its slot.
            self._free += not turn.cancelled()
            loop.call_later(_POLL_SECONDS, self._start_next)

    async def run(self, job: Job) -> Finished:
        """Runs the job when its turn comes. Nothing that it started outlives this call."""
        async with self._slot(job.priority):
            if len(self._waiting) < self.jobs:
                job = replace(job, command=[*job.command, *job.parallel])
            with (
                tempfile.TemporaryFile() as stdout,
                tempfile.TemporaryFile() as stderr,
                _process_group() as group,
            ):
                started = time.monotonic()
                try:
                    process = _spawn(job, group, stdout, stderr)
                except OSError as error:
                    cause = f"cannot start {job.command[0]}: {error.strerror}"
                    return Finished(-1, "", "", 0.0, Outcome(Verdict.ERROR, cause))
                self.running[process.pid] = (job.label, started)
                try:
                    stopped = await self._watch(process, group, job.limits, started)
                finally:
                    del self.running[process.pid]
                    _kill(group)
                    process.kill()
                    process.wait()
                seconds = time.monotonic() - started
                _refuse_a_full_folder()
                output = _read(stdout), _read(stderr, _STDERR_TAIL_BYTES)
                return Finished(process.returncode, *output, seconds, stopped)

    async def _watch(
        self, process: subprocess.Popen[bytes], group: int, limits: Limits, started: float
    ) -> Outcome | None:
        for poll in itertools.count():
            seconds = time.monotonic() - started
            if process.poll() is not None:
                break
            if seconds > limits.seconds:
                return Outcome(Verdict.TIMEOUT, f"no verdict within {limits.seconds} s", seconds)
            if poll % _POLLS_PER_MEMORY_CHECK == 0:
                used = _group_memory_mib(group)
                self.peak_memory_mib = max(self.peak_memory_mib, used)
                if used > limits.memory_mib:
                    return out_of_memory(limits, seconds)
            await asyncio.sleep(_POLL_SECONDS)
        if limits.cpu_seconds and process.returncode == -signal.SIGXCPU:
            return Outcome(Verdict.TIMEOUT, f"no verdict in {limits.cpu_seconds} s of CPU", seconds)
        if process.returncode < 0:
            cause = signal.strsignal(-process.returncode)
            return Outcome(Verdict.ERROR, f"the prover was ended by a signal ({cause})", seconds)
        return None


def out_of_memory(limits: Limits, seconds: float) -> Outcome:
    return Outcome(Verdict.MEMORY, f"no verdict within {limits.memory_mib} MiB", seconds)


@contextlib.contextmanager
def _process_group() -> Iterator[int]:
    """A new group that cannot outlive the runner, even if that is killed.

    Its leader waits on a pipe that only the runner holds, and kills the group when that closes.
    """
    with subprocess.Popen(
        ["/bin/sh", "-c", "trap '' HUP INT QUIT TERM; read line; kill -s KILL 0"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    ) as leader:
        try:
            yield leader.pid
        finally:
            _kill(leader.pid)


def _kill(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def _refuse_a_full_folder() -> None:
    """A prover that could not write all of its output may seem to have said something else."""
    with tempfile.TemporaryFile() as probe:
        probe.write(b"\0")


def _spawn(job: Job, group: int, stdout: IO[bytes], stderr: IO[bytes]) -> subprocess.Popen[bytes]:
    command = job.command
    if job.limits.cpu_seconds:
        capped = f'ulimit -c 0; ulimit -S -t {job.limits.cpu_seconds}; exec "$@"'
        command = ["/bin/sh", "-c", capped, "sh", *command]
    with open(job.script or os.devnull, "rb") as stdin:
        return subprocess.Popen(
            command,
            cwd=job.folder,
            env={**os.environ, **job.environment},
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.STDOUT if job.script else stderr,
            process_group=group,
        )


def _read(file: IO[bytes], last_bytes: int = sys.maxsize) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - last_bytes))
    return file.read().decode(errors="replace")


def _group_memory_mib(group: int) -> int:
    """The resident memory of a process group, or 0 on a system with no /proc."""
    pages = 0
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            fields = stat.read_bytes().rpartition(b")")[2].split()
            if int(fields[2]) == group:
                pages += int(fields[21])
    return pages * os.sysconf("SC_PAGE_SIZE") // MIB
