"""The targets. Each is a ratio of two costs, taken round by round."""

from dataclasses import dataclass
from statistics import median

from kembench.samples import Samples, spread_of
from kemproof.report.benchmarks.results import Target


@dataclass(frozen=True)
class Cost:
    """A weighted sum of a row's first columns. With no row, it is the cheapest peer's."""

    table: str
    row: str | None
    weights: tuple[int, ...]

    def candidates(self, samples: Samples) -> dict[str, list[float]]:
        return {
            name: [
                sum(w * (x or 0) for w, x in zip(self.weights, one, strict=False)) for one in rounds
            ]
            for name, rounds in samples.get(self.table, {}).items()
            if name == self.row or (self.row is None and not name.startswith("ours"))
        }


_SERVER, _CLIENT, _BOTH, _ALL_THREE = (1,), (0, 1), (1, 1), (1, 1, 1)
_IN_A_SERVER, _IN_A_HANDSHAKE = (0, 1, 1), (1, 2, 2)
_KEM = "ml-kem-768"
_ML_DSA = "rustls, ML-KEM-768, ML-DSA-65"

_TARGETS = (
    (
        "sauth server CPU, to rustls with ML-KEM-768 and ML-DSA-65",
        0.21,
        Cost("handshake", "ours, sauth", _SERVER),
        Cost("handshake", _ML_DSA, _SERVER),
    ),
    (
        "sauth server CPU, to rustls with X25519MLKEM768 and ECDSA P-256",
        0.38,
        Cost("handshake", "ours, sauth, ECDSA root", _SERVER),
        Cost("handshake", "rustls, X25519MLKEM768, ECDSA", _SERVER),
    ),
    (
        "sauth server CPU, to its two KEM operations in the fastest peer",
        1.5,
        Cost("handshake", "ours, sauth", _SERVER),
        Cost(_KEM, None, _IN_A_SERVER),
    ),
    (
        "pdk-sauth client CPU, to rustls with ML-KEM-768 and ML-DSA-65",
        0.3,
        Cost("handshake", "ours, pdk-sauth", _CLIENT),
        Cost("handshake", _ML_DSA, _CLIENT),
    ),
    (
        "the default backend's ML-KEM operations in a handshake, to the fastest peer's",
        0.8,
        Cost(_KEM, "ours, fast", _IN_A_HANDSHAKE),
        Cost(_KEM, None, _IN_A_HANDSHAKE),
    ),
    (
        "the specification's ML-KEM-768, to the fastest AVX2 peer",
        3,
        Cost(_KEM, "ours, specification", _ALL_THREE),
        Cost(_KEM, None, _ALL_THREE),
    ),
    (
        "Dagger with AVX2, to the fastest peer's ML-KEM-768",
        1.25,
        Cost("dagger", "ours, AVX2", _ALL_THREE),
        Cost(_KEM, None, _ALL_THREE),
    ),
    (
        "PQ-WireGuard handshake CPU, both sides, to boringtun",
        0.6,
        Cost("wireguard", "ours, original", _BOTH),
        Cost("wireguard", "boringtun", _BOTH),
    ),
    (
        "time for bulk data, to rustls",
        1.1,
        Cost("bulk", "ours, sauth", _BOTH),
        Cost("bulk", _ML_DSA, _BOTH),
    ),
    (
        "the ring-LWE key exchange, to the fastest of its authors' builds in RLWEKEX",
        0.5,
        Cost("ring-lwe", "ours", _ALL_THREE),
        Cost("ring-lwe", None, _ALL_THREE),
    ),
)


def _target(samples: Samples, name: str, at_most: float, ours: Cost, theirs: Cost) -> Target:
    above, below = ours.candidates(samples), theirs.candidates(samples)
    if not above or not below:
        return Target(name, at_most, None, "")
    peer = min(below, key=lambda row: median(below[row]))
    ratios = [a / b for a, b in zip(*above.values(), below[peer], strict=True)]
    return Target(name, at_most, spread_of(ratios), "" if theirs.row else peer)


def targets_of(samples: Samples) -> tuple[Target, ...]:
    return tuple(_target(samples, *one) for one in _TARGETS)
