"""How long a check is likely to take, which steers scheduling and nothing else."""

from dataclasses import dataclass

from kemproof.claims.types import Limits

_LEAST_SECONDS = 0.1


@dataclass(frozen=True)
class Estimate:
    seconds: float = 5.0
    timed: bool = False
    """Whether the check is known to have ended before."""

    @classmethod
    def of(cls, seconds: float, limits: Limits) -> "Estimate":
        return cls(min(max(seconds, _LEAST_SECONDS), limits.seconds), timed=True)
