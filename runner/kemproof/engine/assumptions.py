"""Holds what a model assumes against what its claims file accepts."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from kemproof.claims.types import Assumption, Evidence, Model
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import RunError

_MOST_CAUSES = 10


def is_accepted(assumption: Assumption, model: Model) -> bool:
    return any(map(assumption.is_as, model.assumptions))


def refuse_unaccepted(found: Mapping[Assumption, str], model: Model) -> None:
    """`found` has the words for each, in case the claims file does not accept it."""
    if new := tuple(one for one in found if not is_accepted(one, model)):
        causes = list(dict.fromkeys(found[one] for one in new))[:_MOST_CAUSES]
        raise RunError(Outcome(Verdict.ERROR, "\n".join(causes), unaccepted=new))


def resting_on(found: Iterable[Assumption], evidence: Evidence, outcome: Outcome) -> Outcome:
    """The outcome, with those of the accepted assumptions that the model really makes."""
    found = list(found)
    used = tuple(one for one in evidence.model.assumptions if any(map(one.is_as, found)))
    return replace(outcome, assumptions=used)
