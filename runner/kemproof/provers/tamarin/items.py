"""Splits a theory's source, under some flags, into its declarations."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from kemproof.base.files import Place
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.preprocessor import active_parts
from kemproof.provers.tamarin.terms import without_quoted

# Few keywords are reserved, so each is known by what follows it. An indented `let` is a rule's.
_START = re.compile(
    r"""(?<![\w~$#%.])(?:
        (?P<named> rule | lemma | diffLemma | restriction | axiom | test | export )
            (?= \s* (?: \(\s*modulo \s \w+ \s*\) | \s ) \s* \w+ \s* [\[:] )
      | (?P<block> builtins | functions | equations | macros | predicates? | tactic | heuristic
                 | options | process )
            (?= \s* (?: \[\w+\] \s* )? : (?! \s* (?:msg|fresh|pub|node|nat) \b ) )
      | ^ (?P<process> let ) \b
      | (?P<end> end ) (?= \s* \Z )
    )""",
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True)
class Item:
    keyword: str
    path: Path
    offset: int
    code: str
    """All after the keyword, with comments blanked. It starts at the offset in the file."""

    @cached_property
    def name(self) -> str:
        found = re.match(r"\s*(?:\(\s*modulo\s+\w+\s*\)\s*)?(\w+)", self.code)
        return found[1] if found else ""

    def place(self, snapshot: Snapshot) -> Place:
        return Place(self.path, snapshot.files[self.path].count("\n", 0, self.offset) + 1)


def declared(snapshot: Snapshot, *keywords: str, flags: tuple[str, ...] = ()) -> list[Item]:
    """Those with one of the keywords, under the model's flags and these."""
    return [item for item in _items(snapshot, flags) if item.keyword in keywords]


@lru_cache(maxsize=1024)
def _items(snapshot: Snapshot, flags: tuple[str, ...]) -> list[Item]:
    parts = active_parts(snapshot.files, snapshot.model.file, (*snapshot.model.defines, *flags))
    return [item for part in parts for item in _items_in(*part)]


@lru_cache(maxsize=1024)
def _items_in(path: Path, code: str) -> list[Item]:
    starts = list(_START.finditer(without_quoted(code)))
    return [
        Item(start[0], path, start.end(), code[start.end() : end].rstrip())
        for start, end in zip(starts, [*(one.start() for one in starts[1:]), None], strict=False)
    ]
