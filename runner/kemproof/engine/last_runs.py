"""The last outcome of each piece of evidence on this machine, for commands that run no prover."""

from dataclasses import dataclass

from kemproof.claims.types import Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.cache import Cache, stored_assumptions, today
from kemproof.engine.outcome import Outcome


@dataclass(frozen=True)
class LastRun:
    outcome: Outcome
    """Its `cached_on` is the date of the prover run."""
    prover_version: str


class LastRuns:
    """Keyed on the inputs alone, so that it can be read without asking a prover for its version.
    It holds undecided outcomes too, and so never stands in for a run.

    An undecided outcome may name a line, or come from another lemma that does not load. So it
    stands only for the very `text` that it came from, which is the digest of a snapshot.
    """

    def __init__(self, *, enabled: bool = True) -> None:
        self._cache = Cache("last-runs", "", enabled=enabled)

    def note(
        self, evidence: Evidence, inputs: str, outcome: Outcome, version: str, text: str = ""
    ) -> None:
        key, used = (evidence.prover, inputs, evidence.expected), outcome.assumptions
        value = {
            "verdict": outcome.verdict,
            "detail": outcome.detail,
            "seconds": outcome.seconds,
            "checked": outcome.cached_on or today(),
            "prover_version": version,
            "text": "" if outcome.verdict.decisive else text,
            "trace": self._cache.keep_trace(outcome.raw_trace),
            "assumptions": None if used is None else list(map(list, used)),
        }
        if self._cache.get(key) != value:
            self._cache.put(key, value)

    def last(self, evidence: Evidence, inputs: str, text: str = "") -> LastRun | None:
        value = self._cache.get((evidence.prover, inputs, evidence.expected))
        try:
            outcome = Outcome(
                Verdict(value["verdict"]),
                str(value["detail"]),
                float(value["seconds"]),
                str(value["checked"]),
                raw_trace=self._cache.trace(value["trace"]) or "",
                assumptions=stored_assumptions(value.get("assumptions")),
            )
            found = LastRun(outcome, str(value["prover_version"]))
            return found if value["text"] in ("", text) else None
        except (KeyError, TypeError, ValueError):
            return None
