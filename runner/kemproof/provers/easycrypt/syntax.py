"""Reads a sentence of EasyCrypt as a tree of brackets. It accepts any text, and judges none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from kemproof.provers.easycrypt import source
from kemproof.provers.text import one_line

_TOKEN = re.compile(
    r"""(?: Pr | phoare | e?hoare | equiv | eager ) \s* \[
      | `\| | \|\| | \.\[ | \.`\w+ | %\s*[A-Za-z]\w*
      | \d+ (?: \.\d+ )?
      | &? [A-Za-z_][\w']* (?: \.[A-Za-z_][\w']* )*
      | \\[A-Za-z]\w*
      | (?: <= | >= | := | [=*/^] ) (?= -\s*[\w(`] )
      | : (?= [<>]= )
      | [=<>+*/\\%&^:\#$-]+
      | \S""",
    re.VERBOSE | re.ASCII,
)
_CLOSING = {"(": ")", "[": "]", "{": "}", "`|": "|", ".[": "]"}
_KEYWORD = re.compile(
    r"if|then|else|let|in|forall|exists|fun|with|by|first|last|have|suff|proof|axiomatized|as"
    r"|seq|rnd|while|call|conseq|fel|phoare|split"
)
_SUFFIX = re.compile(r"\.[\[`]|%[A-Za-z]|\{")


@dataclass(frozen=True)
class Node:
    """A word or a sign; an opening bracket with what it holds; or a suffix with its operand."""

    token: str
    start: int = field(compare=False)
    end: int = field(compare=False)
    items: tuple["Node", ...] = ()

    @property
    def is_name(self) -> bool:
        first = self.token[0]
        return (
            (first.isalpha() or first == "_")
            and not self.token.endswith("[")
            and not _KEYWORD.fullmatch(self.token)
        )

    @property
    def is_operand(self) -> bool:
        """Whether it can be an argument with no further brackets."""
        return self.is_name or self.token[0].isdigit() or bool(self.items) or self.token in _CLOSING


Nodes = tuple[Node, ...]


@dataclass(frozen=True)
class Tree:
    sentence: source.Sentence
    nodes: Nodes

    def line_of(self, node: Node) -> int:
        return self.sentence.line + self.sentence.code.count("\n", 0, node.start)

    def text_of(self, nodes: Nodes) -> str:
        return one_line(self.sentence.code[nodes[0].start : nodes[-1].end])


@lru_cache(maxsize=256)
def trees(text: str) -> tuple[Tree, ...]:
    return tuple(Tree(one, parse(one.code)) for one in source.sentences(text))


def parse(code: str) -> Nodes:
    opened: list[Node] = []
    rows: list[list[Node]] = [[]]

    def add(node: Node) -> None:
        row = rows[-1]
        if _SUFFIX.match(node.token) and row and row[-1].is_operand:
            operand = row.pop()
            node = Node(node.token, operand.start, node.end, (operand, *node.items))
        row.append(node)

    def close(end: int) -> None:
        opening = opened.pop()
        add(Node(opening.token, opening.start, end, tuple(rows.pop())))

    for found in _TOKEN.finditer(code):
        node = Node("".join(found[0].split()), *found.span())
        if opened and node.token == _CLOSING.get(opened[-1].token, "]"):
            close(node.end)
        elif node.token in _CLOSING or node.token.endswith("["):
            opened.append(node)
            rows.append([])
        else:
            add(node)
    while opened:
        close(len(code))
    return tuple(rows[0])


def rows_of(nodes: Nodes) -> Iterator[Nodes]:
    """These nodes, and what each bracket among them holds, at any depth."""
    pending = [nodes]
    while pending:
        row = pending.pop()
        yield row
        pending += [node.items for node in reversed(row) if node.items]


def operands(nodes: Nodes) -> Nodes:
    """Those at the start: the arguments of a tactic, if the nodes follow its name."""
    ends = (at for at, node in enumerate(nodes) if not node.is_operand)
    return nodes[: next(ends, len(nodes))]


def position(nodes: Nodes, tokens: Sequence[str]) -> int:
    """Of the first of these tokens, or else the end."""
    return next((at for at, node in enumerate(nodes) if node.token in tokens), len(nodes))


def before(nodes: Nodes, *tokens: str) -> Nodes:
    return nodes[: position(nodes, tokens)]


def after(nodes: Nodes, *tokens: str) -> Nodes:
    return nodes[position(nodes, tokens) + 1 :]
