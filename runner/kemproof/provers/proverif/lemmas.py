"""Writes the lemmas that follow from the claims."""

import re
from collections.abc import Iterator, Sequence

from kemproof.claims.types import Lemma
from kemproof.claims.verdict import Verdict
from kemproof.provers.text import folded

_MACRO = re.compile(r"(?!(?:event|attacker|table|mess)\b)[\w']+\s*\([\w\s',]*\)")


def lemma_file(lemmas: Sequence[Lemma], requires: Sequence[str]) -> str:
    return "\n\n".join("\n".join(_lines(lemma)) for lemma in lemmas) + "\n"


def _lines(lemma: Lemma) -> Iterator[str]:
    note = " (false: there is an attack)" if lemma.expected is Verdict.ATTACK else ""
    yield from (f"(* {claim}{note} *)" for claim in lemma.claims)
    yield f"(* @lemma {lemma.name} *)"
    statement = lemma.statement.strip()
    keyword = "expand" if _MACRO.fullmatch(statement) else "query"
    yield "\n".join(folded(f"{keyword} {statement}.", r"&&|\|\|", "  ")).lstrip()
