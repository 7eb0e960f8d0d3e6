"""What each prover's files and traces say, read without the prover."""

from collections.abc import Callable
from dataclasses import dataclass

from kemproof.charts.moves import Trace
from kemproof.charts.names import Names
from kemproof.claims import Evidence
from kemproof.meaning import Meaning, Part
from kemproof.provers.base import Excerpt
from kemproof.provers.coq import meaning as coq
from kemproof.provers.coq.known_bugs import known_bugs as coq_bugs
from kemproof.provers.easycrypt import meaning as easycrypt
from kemproof.provers.easycrypt.known_bugs import known_bugs as easycrypt_bugs
from kemproof.provers.proverif import meaning as proverif
from kemproof.provers.proverif import moves
from kemproof.provers.tamarin import graph
from kemproof.provers.tamarin import meaning as tamarin
from kemproof.provers.tamarin.known_bugs import known_bugs as tamarin_bugs
from kemproof.snapshot import Snapshot


@dataclass(frozen=True)
class Reader:
    definitions: Callable[[Snapshot, Evidence, str], list[Excerpt]]
    """What a statement's names stand for, for a person to read."""
    assumptions: Callable[[Snapshot, Evidence, Names], dict[str, list[str]]]
    """Lines of text, by topic."""
    meaning: Callable[[Snapshot, Evidence, list[Part]], Meaning]
    """All that the lemma says, together with what the claims file asks of it."""
    known_bugs: Callable[[Snapshot, Evidence, str], list[str]] = lambda *_: []
    """The soundness bugs of a version of the prover that could touch the verdict."""
    trace: Callable[[str], Trace] | None = None


_READERS = {
    "tamarin": Reader(
        tamarin.definitions, tamarin.assumptions, tamarin.meaning, tamarin_bugs, graph.read_trace
    ),
    "proverif": Reader(
        proverif.definitions, proverif.assumptions, proverif.meaning, trace=moves.read_trace
    ),
    "coq": Reader(coq.definitions, coq.assumptions, coq.meaning, coq_bugs),
    "easycrypt": Reader(
        easycrypt.definitions, easycrypt.assumptions, easycrypt.meaning, easycrypt_bugs
    ),
}


def reader(prover: str) -> Reader:
    return _READERS[prover]
