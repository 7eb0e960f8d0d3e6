"""Progress: a live status on a terminal, and in a log a line for each result and each silence."""

import asyncio
import os
import shutil
import sys
import time
from collections.abc import Callable

from kemproof.base.console import say, write
from kemproof.base.text import count, plain
from kemproof.engine.outcome import Outcome
from kemproof.engine.results import Result
from kemproof.engine.scheduler import Scheduler
from kemproof.report.caveats import assuming

_REDRAW_SECONDS = 0.2
_SILENT_SECONDS = 10.0
_BAR_WIDTH = 24
_MOST_JOBS_SHOWN = 8


class Progress:
    def __init__(self, total: int | Callable[[], int], scheduler: Scheduler) -> None:
        """`total` is the number of checks, or gives it as far as it is known."""
        self._total = total
        self._scheduler = scheduler
        self._live = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        self._done = 0
        self._failed = 0
        self._drawn = 0
        self._started = self._last_line = time.monotonic()

    @property
    def _checks(self) -> int:
        return self._total() if callable(self._total) else self._total

    async def __aenter__(self) -> "Progress":
        self._drawing = asyncio.create_task(self._redraw() if self._live else self._log_silences())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._drawing.cancel()
        self._replace_status([])

    def finished(self, result: Result) -> None:
        assert result.outcome
        mark = "ok" if result.passed else "FAIL" if result.failed else "open"
        evidence, caveat = result.evidence, assuming(result.assumptions)
        self._failed += result.failed
        self.count(mark, evidence.claim, evidence.prover, result.outcome, caveat)

    def count(self, mark: str, name: str, prover: str, outcome: Outcome, caveat: str = "") -> None:
        """Takes note of one more verdict."""
        if self._drawing.done():
            self._drawing.result()  # raises the error with which the output was lost
        self._done += 1
        if self._live and mark == "ok":
            return
        self._replace_status([])
        cost = "cached" if outcome.cached_on else f"{outcome.seconds:.1f} s"
        self._line(
            f"{mark:4} {outcome.verdict:9} {name} ({prover}, {cost}){caveat and ', '}{caveat}"
        )

    def tell(self, text: str) -> None:
        """Prints something that is to stay."""
        self._replace_status([])
        say(text)
        self._last_line = time.monotonic()

    def _line(self, words: str) -> None:
        say(f"[{self._done:{len(str(self._checks))}}/{self._checks}] {words}")
        self._last_line = time.monotonic()

    def _files(self) -> list[str]:
        return [
            f"{prover} has checked {tally.done} of {count(tally.total, 'file')}"
            for prover, tally in self._scheduler.files.items()
            if tally.done < tally.total
        ]

    def _jobs(self) -> list[tuple[str, float]]:
        """The label of each process, and for how many seconds it has run."""
        jobs = list(self._scheduler.running.values())[:_MOST_JOBS_SHOWN]
        return [(label, time.monotonic() - since) for label, since in jobs]

    async def _log_silences(self) -> None:
        while True:
            await asyncio.sleep(_REDRAW_SECONDS)
            now = time.monotonic()
            if now - self._last_line >= _SILENT_SECONDS and (jobs := self._jobs()):
                running = ", ".join(f"{label} ({seconds:.0f} s)" for label, seconds in jobs)
                state = "; ".join([*self._files(), f"running {running}"])
                self._line(f"after {now - self._started:.0f} s: {state}")

    async def _redraw(self) -> None:
        while True:
            await asyncio.sleep(_REDRAW_SECONDS)
            now = time.monotonic()
            filled = _BAR_WIDTH * self._done // max(self._checks, 1)
            self._replace_status(
                [
                    f"[{'#' * filled:.<{_BAR_WIDTH}}] {self._done}/{self._checks},"
                    f" {self._failed} failed, {now - self._started:.0f} s",
                    *self._files(),
                    *(f"  {seconds:4.0f} s  {label}" for label, seconds in self._jobs()),
                ]
            )

    def _replace_status(self, lines: list[str]) -> None:
        width = shutil.get_terminal_size().columns - 1
        erase = f"\r\x1b[{self._drawn}A\x1b[J" if self._drawn else ""
        write(erase + "".join(f"{plain(line)[:width]}\n" for line in lines))
        self._drawn = len(lines)
