"""Shows the bound of a computational claim as a table: the factor of each term, in each case."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction

from kemproof.base.text import in_columns
from kemproof.claims.types import Claim
from kemproof.engine.prover import BoundCase, BoundError
from kemproof.engine.workspace import Workspace
from kemproof.report.explain import recorded_state

_SETTING = re.compile(r"([A-Za-z_][\w']*)=(true|false|\d{1,80}|2\^-?\d{1,3})", re.ASCII)


def setting(text: str) -> tuple[str, Fraction | bool]:
    """Reads NAME=VALUE. Raises ValueError."""
    if not (found := _SETTING.fullmatch(text)):
        raise ValueError(f"{text!a} is not NAME=VALUE, with a value such as 1000, 2^30 or true")
    name, value = found.groups()
    if value in ("true", "false"):
        return name, value == "true"
    return name, Fraction(2) ** int(value[2:]) if "^" in value else Fraction(value)


def bounds(workspace: Workspace, claims: list[Claim], given: Mapping[str, Fraction | bool]) -> str:
    """Each theorem once, though it covers several of the claims."""
    theorems = {
        (one.prover, one.statement): one
        for claim in claims
        for one in claim.evidence
        if workspace.prover(one).computational and one.statement
    }
    paragraphs, refusals = [], []
    for evidence in theorems.values():
        try:
            rows = table(workspace.prover(evidence).bound(evidence, given))
        except BoundError as error:
            refusals.append(f"{evidence.claim}: {error}")
            continue
        head = [
            f"{evidence.claim}: the bound of {evidence.lemma}",
            f"  record: {recorded_state(workspace, evidence)}",
            "  It is the sum of each term times its factor.",
            "  A game's term is the largest advantage that its reduction has with any advice.",
        ]
        paragraphs.append("\n".join([*head, "", *(f"  {row}" for row in rows)]))
    if not paragraphs:
        raise BoundError(refusals[0] if refusals else f"{claims[0].id} has no computational bound")
    return "\n\n".join(paragraphs)


def table(cases: list[BoundCase]) -> list[str]:
    flags = dict.fromkeys(name for case in cases for name in case.flags)
    terms = dict.fromkeys(term for case in cases for term in case.factors)
    words = {True: "true", False: "false", None: "either"}
    rows = [[name, *(words[case.flags.get(name)] for case in cases)] for name in flags]
    rows += [[term or "1", *(power(case.factors.get(term)) for case in cases)] for term in terms]
    return in_columns(rows)


def power(factor: Fraction | None) -> str:
    """A small whole number as it is, and any other as a power of two, rounded up."""
    if factor is None:
        return "-"
    if factor < 0 or (factor.denominator == 1 and factor < 1024):
        return str(factor)
    exponent = math.log2(factor.numerator) - math.log2(factor.denominator)
    return f"2^{math.ceil(round(exponent * 10, 6)) / 10:g}"
