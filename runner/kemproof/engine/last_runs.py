"""The last outcome of each piece of evidence on this machine, for commands that run no prover."""

from dataclasses import dataclass

from kemproof.claims.types import Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.cache import Cache, today
from kemproof.engine.outcome import Outcome


@dataclass(frozen=True)
class LastRun:
    outcome: Outcome
    """Its `cached_on` is the date of the prover run."""
    prover_version: str


class LastRuns:
    """Keyed on the inputs alone, so that it can be read without asking a prover for its version.
    It holds undecided outcomes too, and so never stands in for a run."""

    def __init__(self, *, enabled: bool = True) -> None:
        self._cache = Cache("last-runs", "", enabled=enabled)

    def note(self, evidence: Evidence, inputs: str, outcome: Outcome, version: str) -> None:
        key = (evidence.prover, inputs, evidence.expected)
        value = {
            "verdict": outcome.verdict,
            "detail": outcome.detail,
            "seconds": outcome.seconds,
            "checked": outcome.cached_on or today(),
            "prover_version": version,
            "trace": self._cache.keep_trace(outcome.raw_trace),
        }
        if self._cache.get(key) != value:
            self._cache.put(key, value)

    def last(self, evidence: Evidence, inputs: str) -> LastRun | None:
        value = self._cache.get((evidence.prover, inputs, evidence.expected))
        try:
            outcome = Outcome(
                Verdict(value["verdict"]),
                str(value["detail"]),
                float(value["seconds"]),
                str(value["checked"]),
                raw_trace=self._cache.trace(value["trace"]) or "",
            )
            return LastRun(outcome, str(value["prover_version"]))
        except (KeyError, TypeError, ValueError):
            return None
