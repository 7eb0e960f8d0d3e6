"""Writes the lemmas that follow from the claims."""

import re
from collections.abc import Iterator, Sequence

from kemproof.claims.types import Lemma
from kemproof.claims.verdict import Verdict
from kemproof.provers.text import folded

_MACRO = re.compile(r"(?!(?:event|attacker|table|mess)\b)[\w']+\s*\([\w\s',]*\)")


def lemma_file(lemmas: Sequence[Lemma], requires: Sequence[str]) -> str:
    return "\n\n".join("\n".join(_lines(lemma)) for lemma in lemmas) + "\n"


def conjunction(name: str, statements: Sequence[str]) -> tuple[str, str]:
    """A macro that holds each statement, so that the lemma has all of their queries."""
    body = "".join(f"  {_declaration(one)}\n" for one in statements)
    return f"all_of_{name}()", f"def all_of_{name}() {{\n{body}}}\n"


def _declaration(statement: str) -> str:
    statement = statement.strip()
    return f"{'expand' if _MACRO.fullmatch(statement) else 'query'} {statement}."


def _lines(lemma: Lemma) -> Iterator[str]:
    note = " (false: there is an attack)" if lemma.expected is Verdict.ATTACK else ""
    yield from (f"(* {claim}{note} *)" for claim in lemma.claims)
    yield f"(* @lemma {lemma.name} *)"
    yield "\n".join(folded(_declaration(lemma.statement), r"&&|\|\|", "  ")).lstrip()
