"""Writes the lemmas that follow from the claims."""

from collections.abc import Iterator, Sequence

from kemproof.claims.types import Lemma
from kemproof.provers.text import folded


def lemma_file(lemmas: Sequence[Lemma], requires: Sequence[str]) -> str:
    imports = ["\n".join(f"Require Import {module}." for module in requires)] if requires else []
    return "\n\n".join([*imports, *("\n".join(_lines(lemma)) for lemma in lemmas)]) + "\n"


def _lines(lemma: Lemma) -> Iterator[str]:
    yield from (f"(** {claim} *)" for claim in lemma.claims)
    statement = f"~ ({lemma.statement})" if lemma.expected.refutes else lemma.statement
    head, lines = f"Theorem {lemma.name} :", folded(f"{statement}.", r"/\\|\\/", "  ")
    yield from [head, *lines] if lines[1:] or len(head + lines[0]) > 100 else [head + lines[0][1:]]
    yield f"Proof. {lemma.hint.strip().removesuffix('.')}. Qed."
