"""Results of earlier prover runs on this machine, keyed on their inputs."""

import contextlib
import gzip
import hashlib
import json
import os
import re
import zlib
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kemproof import __version__
from kemproof.base.digest import digest_of
from kemproof.base.errors import InputError
from kemproof.base.files import write_bytes, write_text
from kemproof.claims.types import Assumption
from kemproof.claims.verdict import Verdict
from kemproof.engine.file_cache import FileCache
from kemproof.engine.outcome import Outcome

FORMAT_VERSION = 1


def cache_folder() -> Path:
    if chosen := os.environ.get("KEMPROOF_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kemproof"


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def stored_assumptions(value: Any) -> tuple[Assumption, ...] | None:
    """Raises TypeError or ValueError for what the cache did not write."""
    return None if value is None else tuple(Assumption(str(one), str(its)) for one, its in value)


class Cache:
    """One prover version's results. An entry that cannot be read or written is only a miss."""

    def __init__(self, prover: str, version: str, *, enabled: bool) -> None:
        self._folder = cache_folder() / "results" / prover
        self._scope = (__version__, version)
        self._enabled = enabled
        self.files = FileCache(self._folder / "files", version) if enabled else None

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
            verdict, seconds, date, used = self.get(key)
            return Outcome(
                Verdict(verdict),
                seconds=float(seconds),
                cached_on=str(date),
                assumptions=stored_assumptions(used),
            )
        except (ValueError, TypeError):
            return None

    def keep(self, key: object, outcome: Outcome) -> None:
        if outcome.verdict.decisive:
            self.put(key, [outcome.verdict, outcome.seconds, today(), outcome.assumptions])

    def traced_outcome(self, key: object) -> Outcome | None:
        """The outcome with its raw trace. One whose trace is lost is a miss."""
        outcome = self.outcome(key)
        if outcome is None or not outcome.verdict.has_trace:
            return outcome
        trace = self.trace(self.get(("raw trace", key)))
        proof = self.trace(self.get(("proof", key))) or ""
        return None if trace is None else replace(outcome, raw_trace=trace, proof=proof)

    def keep_traced(self, key: object, outcome: Outcome) -> None:
        if outcome.verdict.has_trace:
            self.put(("raw trace", key), self.keep_trace(outcome.raw_trace))
        if outcome.proof:
            self.put(("proof", key), self.keep_trace(outcome.proof))
        self.keep(key, outcome)

    def trace(self, name: object) -> str | None:
        if name == "":
            return ""
        if not (self._enabled and isinstance(name, str) and re.fullmatch("[0-9a-f]{64}", name)):
            return None
        try:
            return gzip.decompress(_trace_file(name).read_bytes()).decode()
        except (OSError, EOFError, ValueError, zlib.error):
            return None

    def keep_trace(self, trace: str) -> str:
        """Stores each distinct trace once, and returns the name under which to ask for it."""
        data = trace.encode(errors="replace")
        name = hashlib.sha256(data).hexdigest() if data else ""
        if self._enabled and self.trace(name) is None:
            with contextlib.suppress(InputError):
                write_bytes(_trace_file(name), gzip.compress(data, 6, mtime=0))
        return name


class ThisRunOnly(Cache):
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


def _trace_file(name: str) -> Path:
    return cache_folder() / "results" / "traces" / f"{name}.gz"
