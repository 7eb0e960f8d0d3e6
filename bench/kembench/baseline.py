"""How long the whole proof takes, against an earlier commit on the same machine and provers."""

import sys
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path

from kembench.copies import Copy
from kembench.samples import Samples, spread_of
from kemproof.base.console import say
from kemproof.base.files import json_text, write_text
from kemproof.base.json_reader import JsonValue
from kemproof.report.benchmarks.results import Target, figure

BASELINE = "98d48bc"
FORMAT_VERSION = 1


def target_for(command: str) -> Target:
    return Target(f"`{command}` with no cache, to its time at {BASELINE}", 0.5, None, "")


@dataclass(frozen=True)
class Setting:
    """All that an earlier time must share with this run, to stand for it."""

    commit: str
    command: str
    machine: str
    provers: str


class Kept:
    """The baseline's times, which take long to measure and do not change."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._times: dict[Setting, tuple[float, str]] = {}
        if path.exists():
            for one in JsonValue.read(path, FORMAT_VERSION).field("times").items():
                names = ("commit", "command", "machine", "provers")
                setting = Setting(*(one.field(name).text() for name in names))
                if seconds := one.field("seconds").amount():
                    self._times[setting] = (seconds, one.field("date").text())

    def get(self, setting: Setting) -> tuple[float, str] | None:
        """The seconds, and the date on which they were measured."""
        return self._times.get(setting)

    def put(self, setting: Setting, seconds: float) -> None:
        self._times[setting] = (seconds, date.today().isoformat())
        times = [
            asdict(one) | {"seconds": taken, "date": day}
            for one, (taken, day) in self._times.items()
        ]
        write_text(self._path, json_text({"version": FORMAT_VERSION, "times": times}))


def _seconds(checkout: Path, revision: str | None, command: str) -> float | None:
    """Only a run in which every claim holds gives a time."""
    say(f"  {command}, at {revision or 'the working tree'}", sys.stderr)
    with Copy.of(checkout, revision) as copy:
        timed = copy.run(command.split())
    if timed.status:
        say(timed.complaint, sys.stderr)
    return None if timed.status else timed.seconds


def against_baseline(checkout: Path, setting: Setting, kept: Kept) -> tuple[Samples, Target]:
    target = target_for(setting.command)
    ours = _seconds(checkout, None, setting.command)
    if ours is None:
        return {}, replace(target, against="it fails")
    theirs, day = kept.get(setting) or (_seconds(checkout, setting.commit, setting.command), "")
    samples: Samples = {"whole": {setting.command: [[ours, theirs]]}}
    if theirs is None:
        return samples, replace(target, against=f"it fails at {setting.commit}")
    if not day:
        kept.put(setting, theirs)
    against = f"{figure(ours)} s, to {figure(theirs)} s" + (f", kept from {day}" if day else "")
    return samples, replace(target, ratio=spread_of([ours / theirs]), against=against)
