"""Conditions on what the attacker has: compromises, joined by `and` and `or`."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from kemproof.base.text import did_you_mean

KEYWORDS = ("and", "or", "always", "never")
_MOST_NESTED = 50
_MOST_SETS = 1000


class ConditionError(ValueError):
    pass


@dataclass(frozen=True)
class Join:
    every: bool
    """`and` if true, and `or` if not."""
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Shorthand:
    name: str
    definition: "Condition"


Condition = str | Join | Shorthand
"""A string is one compromise."""
ALWAYS = Join(True, ())
NEVER = Join(False, ())


@dataclass(frozen=True)
class Notation:
    both: str
    either: str
    never: str
    always: str = "always"


WORDS = Notation("and", "or", "never")


def join(every: bool, parts: list[Condition]) -> Condition:
    """With constants folded away, and no needless nesting."""
    if Join(not every, ()) in parts:
        return Join(not every, ())
    flat = [
        one
        for part in parts
        for one in (part.parts if isinstance(part, Join) and part.every == every else [part])
    ]
    return flat[0] if len(flat) == 1 else Join(every, tuple(flat))


def parse(text: str, names: Mapping[str, Condition]) -> Condition:
    """`and` and `or` may meet only across brackets, so that no reader needs their precedence."""
    tokens = ["", *reversed(re.findall(r"\w+|\S", text))]
    known = {"always": ALWAYS, "never": NEVER, **names}

    def operand(depth: int) -> Condition:
        token = tokens.pop()
        if token == "(":
            return chain(")", depth + 1)
        if token in known:
            return known[token]
        if token in KEYWORDS or not re.fullmatch(r"\w+", token):
            raise ConditionError(f"a compromise is missing before {_shown(token)}")
        raise ConditionError(f"unknown compromise `{token}`; {did_you_mean(token, names)}")

    def chain(end: str, depth: int) -> Condition:
        if depth > _MOST_NESTED:
            raise ConditionError("the brackets are nested too deeply")
        parts, words = [operand(depth)], set()
        while (token := tokens.pop()) != end:
            if token not in ("and", "or"):
                raise ConditionError(f"expected `and`, `or` or {_shown(end)}, not {_shown(token)}")
            words.add(token)
            parts.append(operand(depth))
        if len(words) > 1:
            raise ConditionError("`and` and `or` stand side by side; add brackets")
        return join("and" in words, parts)

    return chain("", 0)


def _shown(token: str) -> str:
    return f"`{token}`" if token else "the end"


def given(condition: Condition, known: Collection[str]) -> Condition:
    """What is left of it if the attacker has these from the start."""
    match condition:
        case Shorthand(_, definition):
            left = given(definition, known)
            return condition if left == definition and left not in (ALWAYS, NEVER) else left
        case Join(every, parts):
            return join(every, [given(part, known) for part in parts])
        case _:
            return ALWAYS if condition in known else condition


def expanded(condition: Condition) -> Condition:
    """With no shorthands."""
    match condition:
        case Shorthand(_, definition):
            return expanded(definition)
        case Join(every, parts):
            return join(every, [expanded(part) for part in parts])
        case _:
            return condition


def minimal_sets(condition: Condition) -> list[frozenset[str]]:
    """Each set of compromises that makes it true, and has no smaller part that does."""
    match condition:
        case Shorthand(_, definition):
            return minimal_sets(definition)
        case Join(False, parts):
            return _minimal([one for part in parts for one in minimal_sets(part)])
        case Join(_, parts):
            sets = [frozenset[str]()]
            for choices in map(minimal_sets, parts):
                sets = _minimal([have | more for have in sets for more in choices])
            return sets
        case _:
            return [frozenset([condition])]


def _minimal(sets: list[frozenset[str]]) -> list[frozenset[str]]:
    distinct = list(dict.fromkeys(sets))
    if len(distinct) > _MOST_SETS:
        raise ConditionError(f"it has more than {_MOST_SETS} sets of compromises to attack")
    return [one for one in distinct if not any(other < one for other in distinct)]


def spelt(
    condition: Condition, notation: Notation = WORDS, atom: Callable[[str], str] = str
) -> str:
    match condition:
        case Shorthand(name, _):
            return name
        case Join(every, ()):
            return notation.always if every else notation.never
        case Join(every, parts):
            texts = (
                ("({})" if isinstance(part, Join) else "{}").format(spelt(part, notation, atom))
                for part in parts
            )
            return f" {notation.both if every else notation.either} ".join(texts)
        case _:
            return atom(condition)
