"""Reads the axioms that Coq prints, and holds them against those that are accepted."""

import re

from kemproof.claims.types import Assumption, Model
from kemproof.provers.text import one_line

CLOSED = "Closed under the global context"
_AXIOM = re.compile(r"([\w.']+) : (.+)")


def axioms_in(printed: str) -> list[Assumption] | None:
    """From `Print Assumptions`. None if it lists anything else, such as a check that is off."""
    if printed == CLOSED:
        return []
    heading, *entries = re.split(r"\n(?=\S)", printed)
    found = [_AXIOM.fullmatch(one_line(entry)) for entry in entries]
    if heading != "Axioms:" or not (found and all(found)):
        return None
    return [Assumption(one[1], one[2]) for one in found if one]


def is_named(full_name: str, name: str) -> bool:
    """Coq leaves out as much of the start of a name as it can."""
    return f".{full_name}".endswith(f".{name}")


def accepted_as(axiom: Assumption, model: Model) -> Assumption | None:
    for one in model.assumptions:
        if (is_named(one.name, axiom.name) or is_named(axiom.name, one.name)) and one.says_as(
            axiom
        ):
            return one
    return None
