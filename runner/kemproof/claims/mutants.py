"""Reads the mutants of a claims file."""

import re

from kemproof.base.toml_reader import Table
from kemproof.claims.mutant_list import ID
from kemproof.claims.types import Edit, Mutant


def read_mutants(parts: list[Table]) -> dict[str, Mutant]:
    found: dict[str, Mutant] = {}
    for part in parts:
        mutants = part.table("mutants")
        for name in mutants:
            if name in found:
                raise mutants.error(name, f"another file already has the mutant `{name}`")
            mutants.table(name).allow_only("edits", "generated")
            found[name] = read_mutant(name, mutants.table(name))
    return found


def read_mutant(name: str, table: Table) -> Mutant:
    edits = tuple(_edit(edit) for edit in table.tables("edits"))
    generated = table.name("generated", ID, "a mutant's id such as `check/C6/tag`", "")
    if not (edits or generated):
        raise table.error(None, f"the mutant `{name}` has no `edits`")
    return Mutant(name, edits, generated or None)


def named_mutant(evidence: Table, known: dict[str, Mutant]) -> Mutant:
    """One of those that the claims file defines, or else a generated one."""
    name = evidence.text("mutant")
    if name not in known and re.fullmatch(ID, name):
        return Mutant(name, (), name)
    return known[evidence.choice("mutant", known)]


def _edit(table: Table) -> Edit:
    table.allow_only("file", "old", "new", "count")
    return Edit(
        table.existing_file("file"),
        table.text("old"),
        table.text("new", may_be_empty=True),
        table.positive("count", 1),
    )
