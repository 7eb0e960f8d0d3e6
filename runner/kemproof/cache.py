"""Results of earlier prover runs on this machine, keyed on their inputs."""

import contextlib
import json
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kemproof import __version__
from kemproof.errors import InputError
from kemproof.files import write_text
from kemproof.snapshot import digest_of
from kemproof.verdict import Outcome, Verdict

FORMAT_VERSION = 1


def cache_folder() -> Path:
    if chosen := os.environ.get("KEMPROOF_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kemproof"


def today() -> str:
    return datetime.now(UTC).date().isoformat()


class Cache:
    """One prover version's results. An entry that cannot be read or written is only a miss."""

    def __init__(self, prover: str, version: str, *, enabled: bool) -> None:
        self._folder = cache_folder() / "results" / prover
        self._scope = (__version__, version)
        self._enabled = enabled

    def _file(self, key: object) -> Path:
        return self._folder / f"{digest_of(self._scope, key)}.json"

    def get(self, key: object) -> Any:
        if not self._enabled:
            return None
        try:
            entry = json.loads(self._file(key).read_bytes())
            return entry["value"] if entry["version"] == FORMAT_VERSION else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def put(self, key: object, value: object) -> None:
        if self._enabled:
            with contextlib.suppress(InputError):
                write_text(self._file(key), json.dumps({"version": FORMAT_VERSION, "value": value}))

    def outcome(self, key: object) -> Outcome | None:
        try:
            verdict, seconds, date = self.get(key)
            return Outcome(Verdict(verdict), seconds=float(seconds), cached_on=str(date))
        except (ValueError, TypeError):
            return None

    def keep(self, key: object, outcome: Outcome) -> None:
        if outcome.verdict.decisive:
            self.put(key, [outcome.verdict, outcome.seconds, today()])
