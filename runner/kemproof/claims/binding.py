"""What a KEM binds, in the notions of Cremers, Dax and Medinger, "Keeping Up with the KEMs".

A binding is a set of notions that holds all which follows from them.
"""

import re
from collections.abc import Collection, Iterable
from itertools import combinations

from kemproof.base.text import did_you_mean
from kemproof.base.toml_reader import Table

Binding = frozenset[str]

NONE: Binding = frozenset()
_LEVELS = ("MAL", "LEAK")
_KINDS = ("K-PK", "K-CT", "K,CT-PK")
NOTIONS = tuple(f"{level}-BIND-{kind}" for level in _LEVELS for kind in _KINDS)
"""The stronger come first."""

_IMPLICATIONS = [
    *(({f"MAL-BIND-{kind}"}, f"LEAK-BIND-{kind}") for kind in _KINDS),
    *(({f"{at}-BIND-K-PK"}, f"{at}-BIND-K,CT-PK") for at in _LEVELS),
    *(({f"{at}-BIND-K-CT", f"{at}-BIND-K,CT-PK"}, f"{at}-BIND-K-PK") for at in _LEVELS),
]


def closure(notions: Iterable[str]) -> Binding:
    known = frozenset(notions)
    more = known | {then for given, then in _IMPLICATIONS if given <= known}
    return known if more == known else closure(more)


def _subsets(notions: Collection[str]) -> list[tuple[str, ...]]:
    """The smaller come first."""
    ordered = [one for one in NOTIONS if one in notions]
    return [some for size in range(len(ordered) + 1) for some in combinations(ordered, size)]


def named(binding: Binding) -> tuple[str, ...]:
    """The fewest notions from which it follows."""
    return next(some for some in _subsets(binding) if closure(some) == binding)


def words(binding: Binding) -> str:
    return " + ".join(named(binding)) or "none"


def strongest_without(least: Collection[Binding]) -> list[Binding]:
    """The largest bindings that hold none of these."""
    every = dict.fromkeys(map(closure, _subsets(NOTIONS)))
    lacking = [one for one in every if not any(needed <= one for needed in least)]
    return [one for one in lacking if not any(one < other for other in lacking)]


def flag(notion: str) -> str:
    """The name by which a model knows it."""
    return re.sub(r"\W", "_", notion)


def read_notions(table: Table, key: str, names: Iterable[str] | None = None) -> tuple[str, ...]:
    notions = tuple(table.words(key, r".*") if names is None else names)
    for notion in notions:
        if notion not in NOTIONS:
            hint = did_you_mean(notion, NOTIONS)
            raise table.error(key, f"unknown notion of binding `{notion}`; {hint}")
    return notions


def read_binding(table: Table, key: str) -> Binding:
    return closure(read_notions(table, key))
