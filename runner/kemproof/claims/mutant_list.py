"""The list of mutants that an extractor writes."""

import re
from dataclasses import dataclass
from pathlib import Path

from kemproof.base.json_reader import JsonValue

FORMAT_VERSION = 1
ID = r"[A-Za-z0-9][A-Za-z0-9._-]*(/[A-Za-z0-9][A-Za-z0-9._-]*)+"
"""It has a `/`, and can be a part of a claim's id."""
TOGETHER = "+"
"""It joins the ids of mutants that only add runs, for the one that has the runs of them all."""


@dataclass(frozen=True)
class GeneratedMutant:
    id: str
    kind: str
    steps: tuple[str, ...]
    sentence: str
    argument: str
    """What the extractor has worked out to show that it is harmless, if anything."""


def read_mutant_list(path: Path) -> dict[str, GeneratedMutant]:
    mutants = {}
    for row in JsonValue.read(path, FORMAT_VERSION).field("mutants").items():
        name, kind, sentence = (row.field(key).text() for key in ("id", "kind", "sentence"))
        if name in mutants or not re.fullmatch(ID, name):
            raise row.field("id").error(f"expected a new id such as `check/C6/tag`, not {name!r}")
        argument = row.field("argument").text() if "argument" in row.entries() else ""
        mutants[name] = GeneratedMutant(name, kind, row.field("steps").texts(), sentence, argument)
    return mutants
