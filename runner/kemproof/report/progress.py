"""Progress: a live status on a terminal, and a plain line for each result elsewhere."""

import asyncio
import os
import shutil
import sys
import time

from kemproof.base.console import say, write
from kemproof.base.text import plain
from kemproof.engine.results import Result
from kemproof.engine.scheduler import Scheduler

_REDRAW_SECONDS = 0.2
_BAR_WIDTH = 24
_MOST_JOBS_SHOWN = 8


class Progress:
    def __init__(self, total: int, scheduler: Scheduler) -> None:
        self._total = total
        self._scheduler = scheduler
        self._live = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        self._done = 0
        self._failed = 0
        self._drawn = 0
        self._started = time.monotonic()

    async def __aenter__(self) -> "Progress":
        self._drawing = asyncio.create_task(self._keep_drawing())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._drawing.cancel()
        self._replace_status([])

    def finished(self, result: Result) -> None:
        self._done += 1
        self._failed += result.failed
        if self._live and result.passed:
            return
        self._replace_status([])
        outcome = result.outcome
        cost = (
            "" if outcome is None else "cached" if outcome.cached_on else f"{outcome.seconds:.1f} s"
        )
        say(
            f"[{self._done:{len(str(self._total))}}/{self._total}]"
            f" {'ok  ' if result.passed else 'FAIL'} {result.words:9}"
            f" {result.evidence.claim} ({result.evidence.prover}, {cost})"
        )

    async def _keep_drawing(self) -> None:
        while self._live:
            await asyncio.sleep(_REDRAW_SECONDS)
            now = time.monotonic()
            filled = _BAR_WIDTH * self._done // max(self._total, 1)
            jobs = list(self._scheduler.running.values())[:_MOST_JOBS_SHOWN]
            self._replace_status(
                [
                    f"[{'#' * filled:.<{_BAR_WIDTH}}] {self._done}/{self._total},"
                    f" {self._failed} failed, {now - self._started:.0f} s",
                    *(f"  {now - since:4.0f} s  {label}" for label, since in jobs),
                ]
            )

    def _replace_status(self, lines: list[str]) -> None:
        width = shutil.get_terminal_size().columns - 1
        erase = f"\r\x1b[{self._drawn}A\x1b[J" if self._drawn else ""
        write(erase + "".join(f"{plain(line)[:width]}\n" for line in lines))
        self._drawn = len(lines)
