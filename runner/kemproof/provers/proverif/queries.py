"""Writes out the queries that a declaration stands for, so that they can join others."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from kemproof.provers.proverif.syntax import Item, SourceError, is_identifier

QUESTIONS = ("query", "noninterf", "weaksecret")
RESERVED = "kemproof_"
"""The start of every name that the runner adds to a model."""
MARK = f"{RESERVED}mark_"
"""Mark n is an event that never happens. It is asked just before the nth lemma or declaration."""


@dataclass(frozen=True)
class Query:
    words: tuple[str, ...]

    @property
    def has_verdict(self) -> bool:
        return self.words[0] != "putbegin"

    @property
    def premise_events(self) -> list[str]:
        return _events(self.words[: self._arrow])

    @property
    def concluded_events(self) -> list[str]:
        return _events(self.words[self._arrow :])

    @property
    def _arrow(self) -> int:
        return self.words.index("==>") if "==>" in self.words else len(self.words)

    @property
    def premise_tables(self) -> list[str]:
        return _facts(self.words[: self._arrow], ("table",))

    @property
    def options(self) -> tuple[str, ...]:
        """The list in square brackets that it ends with, if that is not part of a `new`."""
        words = self.words
        if words[-1] != "]":
            return ()
        depth = 0
        for index in reversed(range(len(words))):
            depth += (words[index] == "]") - (words[index] == "[")
            if depth == 0:
                break
        return () if words[max(index - 2, 0)] == "new" else words[index:]

    @property
    def is_encoded(self) -> bool:
        """Whether ProVerif answers it on a process of its own making, and out of turn."""
        return "public_vars" in self.words or (self.words[0] == "secret" and bool(self.options))

    @property
    def is_plain(self) -> bool:
        """Whether it ends with no options, and is about the process as written."""
        return "public_vars" not in self.words and not self.options


@dataclass(frozen=True)
class Group:
    """One declaration. A variable's name now tells its type, so groups can be merged."""

    keyword: str
    variables: dict[str, str]
    queries: tuple[Query, ...]
    hidden: tuple[str, ...] = ()
    """The constants that its variables hide."""

    @property
    def merges(self) -> bool:
        return self.keyword == "query" and all(query.is_plain for query in self.queries)

    @property
    def verdicts(self) -> int:
        return sum(query.has_verdict for query in self.queries)

    @property
    def options(self) -> tuple[str, ...]:
        """Those of the whole declaration."""
        last = self.queries[-1]
        return () if last.words[0] == "secret" else last.options

    def only(self, numbers: Container[int]) -> "Group":
        """The queries with these numbers among those that have a verdict, from 0."""
        *others, last = self.queries
        bare = [*others, Query(last.words[: len(last.words) - len(self.options)])]
        hints = [query for query in bare if not query.has_verdict]
        numbered = enumerate(query for query in bare if query.has_verdict)
        *kept, final = (query for number, query in numbered if number in numbers)
        return replace(self, queries=(*hints, *kept, Query((*final.words, *self.options))))

    @property
    def text(self) -> str:
        """As a person would write it, with just the variables that it uses."""
        queries = [query for query in self.queries if query.has_verdict]
        used = {word for query in queries for word in query.words}
        variables = {name: kind for name, kind in self.variables.items() if name in used}
        head = heading(self.keyword, variables).removeprefix("query")
        return spelt(f"{head} {'; '.join(' '.join(query.words) for query in queries)}".strip())

    @property
    def asks_for_events(self) -> bool:
        """Whether it says only that some events never happen."""
        others = {"attacker", "mess", "table"}
        return self.asks_for_a_run and all(
            query.premise_events and others.isdisjoint(query.words)
            for query in self.queries
            if query.has_verdict
        )

    @property
    def asks_for_a_run(self) -> bool:
        """Whether each query says only that something never happens."""
        return self.keyword == "query" and not any(
            "==>" in query.words or query.words[0] == "secret" for query in self.queries
        )


def _events(words: Sequence[str]) -> list[str]:
    return _facts(words, ("event", "inj-event"))


def _facts(words: Sequence[str], keywords: tuple[str, ...]) -> list[str]:
    return [
        name
        for keyword, bracket, name in zip(words, words[1:], words[2:], strict=False)
        if keyword in keywords and bracket == "(" and is_identifier(name)
    ]


def heading(keyword: str, variables: Mapping[str, str]) -> str:
    declared = ", ".join(f"{name}: {kind}" for name, kind in variables.items())
    return f"{keyword} {declared};" if declared else keyword


def hiding(name: str, what: str) -> str:
    return (
        f"the variable `{name}` hides the {what} of that name, so the query is not about it;"
        " rename the variable"
    )


def spelt(words: str) -> str:
    """Words with a space between each two, under their own names and with the usual spaces."""
    words = re.sub(rf"{RESERVED}\d+_", "", words)
    return re.sub(r"(?<=\w) (?=\()|(?<=[(@\[]) | (?=[),@\]])", "", words)


class Expander:
    """Follows a model's declarations in order, and expands the macros that hold queries."""

    def __init__(self) -> None:
        self._macros: dict[str, tuple[Item, frozenset[str]]] = {}
        """Each `def` that holds queries, and the constants that were declared before it."""
        self._constants: set[str] = set()
        self._users: dict[str, str] = {}
        """For each name that a macro takes from outside, that macro."""
        self._names: dict[tuple[str, str], str] = {}

    def holds_queries(self, item: Item) -> bool:
        if item.keyword == "expand":
            return _call(item)[0] in self._macros
        return item.keyword in QUESTIONS or any(map(self.holds_queries, item.body))

    def note(self, item: Item) -> None:
        """Learns of a constant, or of a macro that holds queries."""
        if item.keyword in ("free", "const", "channel"):
            words = item.words
            names = words[: words.index(":")] if ":" in words else words
            self._constants.update(names)
            self._refuse_late(item, names)
        if item.keyword in ("event", "fun", "table", "pred", "letfun"):
            self._refuse_late(item, item.words[:1])
        if item.keyword == "def" and self.holds_queries(item):
            name = _call(item)[0]
            if name in self._macros:
                raise SourceError(item.place, f"the macro `{name}` is already defined")
            for inner in item.body:
                if inner.keyword == "def" or not self.holds_queries(inner):
                    raise SourceError(
                        inner.place, f"`{name}` holds queries, so it can hold nothing else"
                    )
            self._macros[name] = item, frozenset(self._constants)
            self._note_uses(item)

    def _note_uses(self, macro: Item) -> None:
        name, parameters = _call(macro)
        for group in (one for item in macro.body for one in self.groups(item, parameters)):
            for query in group.queries:
                self._users |= dict.fromkeys(filter(is_identifier, query.words), name)

    def _refuse_late(self, item: Item, names: list[str]) -> None:
        """ProVerif would reject the model as written, and the merged copy would hide that."""
        for name in names:
            if name in self._users:
                raise SourceError(
                    item.place,
                    f"the macro `{self._users[name]}` uses `{name}`, so declare it before that",
                )

    def groups(self, item: Item, parameters: Sequence[str] = ()) -> Iterator[Group]:
        """The item's declarations, with `_` for each parameter of the macro that holds it."""
        return self._groups(item, dict.fromkeys(parameters, "_"), self._constants)

    def _groups(
        self, item: Item, arguments: Mapping[str, str], constants: Set[str]
    ) -> Iterator[Group]:
        if item.keyword != "expand":
            yield self._group(item, arguments, constants)
            return
        name, given = _call(item)
        macro, constants = self._macros[name]
        parameters = _call(macro)[1]
        if len(given) != len(parameters):
            raise SourceError(
                item.place, f"`{name}` takes {len(parameters)} arguments, not {len(given)}"
            )
        values = [arguments.get(word, word) for word in given]
        for inner in macro.body:
            yield from self._groups(inner, dict(zip(parameters, values, strict=True)), constants)

    def _group(self, item: Item, arguments: Mapping[str, str], constants: Set[str]) -> Group:
        parts = split(item.words, ";")
        declared: dict[str, str] = {}
        if len(parts) > 1 and parts[0][1:2] in ([","], [":"]):
            declared = _variables(item, parts.pop(0))
        if not all(parts):
            raise SourceError(item.place, f"this `{item.keyword}` has an empty part")
        renaming, variables = dict(arguments), {}
        for name, written in declared.items():
            if name in arguments:
                raise SourceError(item.place, hiding(name, "parameter"))
            kind = arguments.get(written, written)
            renaming[name] = self._fresh(name, kind)
            variables[renaming[name]] = kind
        for before, name in zip(item.words, item.words[1:], strict=False):
            if before == "let":
                renaming[name] = self._fresh(name, "let")
        queries = tuple(Query(tuple(_renamed(part, renaming, arguments))) for part in parts)
        return Group(item.keyword, variables, queries, tuple(sorted(constants & declared.keys())))

    def _fresh(self, name: str, kind: str) -> str:
        return self._names.setdefault((name, kind), f"{RESERVED}{len(self._names)}_{name}")


def _renamed(
    words: list[str], renaming: Mapping[str, str], arguments: Mapping[str, str]
) -> Iterator[str]:
    """A query's variables do not hide the names that it takes from the process."""
    brackets = 0
    listing = False
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        brackets += (word == "[") - (word == "]")
        listing = listing or word in ("secret", "public_vars", "putbegin")
        bound_in_name = brackets > 0 and before in ("[", ";") and after == "="
        of_process = listing or before == "new" or bound_in_name
        yield (arguments if of_process else renaming).get(word, word)


def split(words: Sequence[str], separator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    depth = 0
    for word in words:
        depth += (word in ("(", "[")) - (word in (")", "]"))
        if word == separator and depth == 0:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts


def _variables(item: Item, words: list[str]) -> dict[str, str]:
    """Reads `x, y: t, z: u`."""
    variables = {}
    kind = None
    for part in reversed(split(words, ",")):
        if len(part) == 3 and part[1] == ":":
            kind = part[2]
        elif len(part) != 1:
            kind = None
        if kind is None or not is_identifier(part[0]) or part[0] in variables:
            raise SourceError(item.place, "expected distinct variables, as in `x: type, y: type;`")
        variables[part[0]] = kind
    return dict(reversed(variables.items()))


def _call(item: Item) -> tuple[str, list[str]]:
    """The name and the arguments of a `def` or an `expand`."""
    words = item.words[: item.words.index("{")] if item.keyword == "def" else item.words
    if words[1:2] == ["("] and words[-1] == ")":
        parts = split(words[2:-1], ",") if words[2:-1] else []
        if all(len(part) == 1 and is_identifier(part[0]) for part in parts):
            return words[0], [part[0] for part in parts]
    raise SourceError(item.place, f"expected `{item.keyword} Name(identifier, ...)`")
