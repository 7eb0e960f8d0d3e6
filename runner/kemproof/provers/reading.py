"""What each prover's files and traces say, read without the prover."""

from collections.abc import Callable
from dataclasses import dataclass

from kemproof.charts.moves import Trace
from kemproof.charts.names import Names
from kemproof.claims import Evidence
from kemproof.provers.base import Excerpt
from kemproof.provers.coq import meaning as coq
from kemproof.provers.easycrypt import meaning as easycrypt
from kemproof.provers.proverif import meaning as proverif
from kemproof.provers.proverif import moves
from kemproof.provers.tamarin import graph
from kemproof.provers.tamarin import meaning as tamarin
from kemproof.snapshot import Snapshot


@dataclass(frozen=True)
class Reader:
    definitions: Callable[[Snapshot, Evidence, str], list[Excerpt]] = lambda *_: []
    """What a statement's names stand for."""
    assumptions: Callable[[Snapshot, Evidence, Names], dict[str, list[str]]] = lambda *_: {}
    """Lines of text, by topic."""
    trace: Callable[[str], Trace] | None = None


_READERS = {
    "tamarin": Reader(tamarin.definitions, tamarin.assumptions, graph.read_trace),
    "proverif": Reader(proverif.definitions, proverif.assumptions, moves.read_trace),
    "coq": Reader(coq.definitions, coq.assumptions),
    "easycrypt": Reader(easycrypt.definitions, easycrypt.assumptions),
}


def reader(prover: str) -> Reader:
    return _READERS.get(prover, Reader())
