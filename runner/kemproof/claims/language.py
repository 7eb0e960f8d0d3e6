"""What the claims need to know of a prover: which keys it takes, and how it writes lemmas."""

from abc import ABC
from collections.abc import Mapping, Sequence

from kemproof.claims.conditions import Notation
from kemproof.claims.types import Insertion, Lemma


class Language(ABC):
    """The part of `engine.prover.Prover` that a claims file is read with."""

    name: str
    own_keys: tuple[str, ...]
    """The keys of evidence that only this prover takes."""
    notation: Notation
    needs_statement = False
    """Whether a verdict means nothing unless the claims file gives the statement."""
    finds_by_statement = False
    """Whether evidence with a `statement` can do without `lemma`."""
    lemma_pattern = r"\w[\w']*(\.\w[\w']*)*"
    scenario_pattern = r"\w+"
    """What each entry of a scenario must look like."""
    shows_tightness = False
    """Whether it attacks the claims of [tightness], for which it needs `insertion`."""
    end_of_model: str | None = None
    """If a copy of a model can gain a `lemma_file`: the pattern before whose last match it goes."""
    comment = "(* {} *)"
    lemma_file_keys: tuple[str, ...] | None = None
    """If it has `lemma_file`: which of `attributes`, `proof` and `requires` [[lemmas]] takes."""

    def lemma_file(self, lemmas: Sequence[Lemma], requires: Sequence[str]) -> str:
        """The text of a file that states these lemmas."""
        raise NotImplementedError

    def conjunction(self, name: str, statements: Sequence[str]) -> tuple[str, str]:
        """What a lemma of this name states to say them all, and what must stand before it."""
        return f" {self.notation.both} ".join(f"({one})" for one in statements), ""

    def insertion(self, statements: Mapping[str, str]) -> Insertion:
        """What adds lemmas of these names to a copy of a model."""
        raise NotImplementedError


Languages = Mapping[str, Language]
