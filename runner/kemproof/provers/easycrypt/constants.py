"""Finds what the names of an EasyCrypt project stand for, as far as its text shows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from kemproof.provers.easycrypt.project import theory_of
from kemproof.provers.easycrypt.syntax import Nodes, after, before, position, rows_of, trees

_DEFINING = ("op", "const", "abbrev")


@dataclass(frozen=True)
class Definition:
    file: Path
    parameters: tuple[str, ...]
    body: Nodes
    """Empty if the name is only declared."""


class Constants:
    def __init__(self, files: Mapping[Path, str]) -> None:
        self._definitions: dict[str, list[Definition]] = defaultdict(list)
        self._floors: dict[tuple[Path, str], Nodes] = {}
        for file, text in files.items():
            for tree in trees(text):
                for name, parameters, body in _defined(tree.nodes):
                    self._definitions[name].append(Definition(file, parameters, body))
                if floor := _floor(tree.nodes):
                    self._floors[file, floor[-1].token] = floor[:-2]

    def meanings(self, name: str, file: Path) -> list[Definition]:
        """What the name may mean in the file. A declared name means what any clone makes of it."""
        *theories, last = name.split(".")
        every = self._definitions.get(last, [])
        near = [
            one
            for one in every
            if (theory_of(one.file) in theories if theories else one.file == file)
        ]
        return near if near and all(one.body for one in near) else every

    def floor(self, name: str, file: Path) -> Nodes:
        """The term that an axiom of this file puts below a declared name, if any."""
        return self._floors.get((file, name.rpartition(".")[2]), ())


def binders(nodes: Nodes) -> tuple[str, ...]:
    """The names of `a (b c : int)`."""
    rows = [before(node.items, ":", "<:") if node.token == "(" else (node,) for node in nodes]
    return tuple(node.token for row in rows for node in row if node.is_name)


def bound_in(nodes: Nodes) -> set[str]:
    """The names that a quantifier, a function or a `let` binds anywhere among the nodes."""
    return {
        name
        for row in rows_of(nodes)
        for at, node in enumerate(row)
        if node.token in ("forall", "exists", "fun", "let")
        for name in binders(before(row[at + 1 :], ",", "=>", "=", ":"))
    }


def _defined(nodes: Nodes) -> Iterator[tuple[str, tuple[str, ...], Nodes]]:
    """By `op`, `const` and `abbrev`, on their own or in a clone."""
    starts = [at for at, node in enumerate(nodes) if node.token in _DEFINING]
    if not starts or nodes[0].token in ("print", "locate", "search"):
        return
    for start, end in zip(starts, [*starts[1:], len(nodes)], strict=True):
        rest = before(nodes[start + 1 : end], "axiomatized", "as", "proof", "rename")
        at = position(rest, ("=", "<-", "<="))
        head, body = before(rest[:at], ":"), rest[at + 1 :]
        names = binders(head)
        if any(node.token == "," for node in head):
            yield from ((name, (), ()) for name in names)
        elif names:
            if position(body, ("forall", "exists")) == len(body):
                body = before(body, ",")
            yield names[0].rpartition(".")[2], names[1:], body


def _floor(nodes: Nodes) -> Nodes:
    """The statement, if the nodes are `axiom NAME : NUMBER <= NAME`, or the same with `<`."""
    if len(before(nodes, ":")) != 2 or nodes[0].token != "axiom":
        return ()
    statement = after(nodes, ":")
    fits = len(statement) == 3 and statement[1].token in ("<", "<=") and statement[2].is_name
    return statement if fits else ()
