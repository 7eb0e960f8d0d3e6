"""Finds the bounds on probabilities that an EasyCrypt project writes down.

The `phoare` rules of r2026.06 take for granted that no bound is negative. Given one that is, they
prove that a probability is below zero, and so anything.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from kemproof.base.files import Place
from kemproof.provers.easycrypt import project
from kemproof.provers.easycrypt.constants import Constants, binders, bound_in
from kemproof.provers.easycrypt.estimate import Cases, Scope, estimate
from kemproof.provers.easycrypt.intervals import ANY, hull
from kemproof.provers.easycrypt.syntax import Nodes, Tree, after, before, operands, rows_of, trees

_COMPARISONS = ("<=", "<", "=", ">=", ">")
_WITHIN_A_TERM = ("+", "-", "*", "/", "^", "%/", "%%")
_AFTER_A_TERM = re.compile(r"[a-z]+|[,;]|[<=>]+|/\\|\\/|&&|\|\|")
_STATING = ("lemma", "axiom", "equiv", "hoare", "ehoare", "phoare", "realize")


@dataclass(frozen=True)
class Bound:
    place: Place
    rule: str
    """The tactic that is given it, `phoare` for a judgment, or `Pr` for a comparison."""
    text: str
    cases: Cases

    @property
    def negative(self) -> bool:
        return any(case.negative for case in self.cases)

    @property
    def evidently_non_negative(self) -> bool:
        return hull(self.cases).non_negative


@dataclass(frozen=True)
class Proof:
    """A statement, with all that follows it up to the next."""

    file: Path
    name: str
    trees: list[Tree]
    bounds: list[Bound]

    def uses(self, *words: str) -> bool:
        return any(word in tree.sentence.words for tree in self.trees for word in words)


def proofs(files: Mapping[Path, str]) -> list[Proof]:
    theories = {file: text for file, text in files.items() if file.suffix in project.SUFFIXES}
    constants = Constants(theories)
    found = []
    for file, text in theories.items():
        scope = Scope(file, {})
        found.append(Proof(file, "", [], []))
        for tree in trees(text):
            if head := _head(tree.nodes):
                found.append(Proof(file, head[0], [], []))
                scope = Scope(file, {name: [ANY] for name in head[1:]})
            scope = scope.with_values({name: [ANY] for name in bound_in(tree.nodes)})
            for name, body in _posed(tree.nodes):
                scope = scope.with_values({name: estimate(body, scope, constants)})
            found[-1].trees.append(tree)
            found[-1].bounds.extend(_bounds(tree, scope, constants))
    return found


def refusals(files: Mapping[Path, str]) -> Iterator[tuple[Place, str]]:
    for proof in proofs(files):
        for bound in proof.bounds:
            if bound.negative:
                why = "EasyCrypt's phoare rules prove false from a negative one"
                yield bound.place, f"the bound `{bound.text}` is refused: {why}"


def _head(nodes: Nodes) -> tuple[str, ...]:
    """The name and the parameters, if the sentence states a lemma."""
    while nodes and nodes[0].token in ("local", "declare", "global", "time"):
        nodes = nodes[1:]
    if not nodes or nodes[0].token not in _STATING:
        return ()
    is_tactic = nodes[0].token.endswith("hoare") and (
        not after(before(nodes, ";"), ":") or nodes[1].token in ("split", "equiv")
    )
    return () if is_tactic else binders(before(nodes[1:], ":", "by"))


def _posed(nodes: Nodes) -> Iterator[tuple[str, Nodes]]:
    for at, node in enumerate(nodes):
        if node.token == "pose":
            rest = before(nodes[at + 1 :], ";")
            if len(names := binders(before(rest, ":="))) == 1:
                yield names[0], after(rest, ":=")


def _bounds(tree: Tree, scope: Scope, constants: Constants) -> Iterator[Bound]:
    def bound(rule: str, term: Nodes) -> Bound:
        place = Place(scope.file, tree.line_of(term[0]))
        return Bound(place, rule, tree.text_of(term), estimate(term, scope, constants))

    for row in rows_of(tree.nodes):
        for at, node in enumerate(row):
            for term in _given_to(node.token, row, at + 1):
                if term.token != "_":
                    yield bound(node.token.rstrip("["), (term,))
        for lesser, greater in _compared(row):
            # A difference of probabilities may well be negative.
            if _has_probability(lesser) and bound("Pr", lesser).evidently_non_negative:
                yield bound("Pr", greater)


def _given_to(word: str, row: Nodes, start: int) -> Nodes:
    """The bounds that the word takes from the row, from that position on."""
    if word not in ("phoare[", "phoare", "seq", "rnd", "while", "fel", "conseq"):
        return ()
    rest = before(row[start:], ";")
    match word, [node.token for node in rest[:2]]:
        case "phoare[", _:
            return operands(rest[1:2])
        case "phoare", ["split", second]:
            return operands(rest[2:] if second == "!" else rest[1:])
        case "phoare", _:
            judgment = after(rest, ":")
            return judgment[2:3] if judgment and judgment[0].token == "[" else ()
        case "seq" | "rnd", _:
            arguments = operands(after(rest, ":") if word == "seq" else rest)
            return arguments[1:5] if len(arguments) >= 5 else ()
        case "while", _:
            return operands(rest)[3:4] if len(operands(rest)) == 4 else ()
        case "fel", _:
            return operands(rest)[2:3]
    return tuple(one for node in rest if node.token == "(" for one in _new_bound(node.items))


def _new_bound(nodes: Nodes) -> Nodes:
    """Of `conseq (_ : PRE ==> POST : <= BOUND)`, in which the comparison is optional."""
    rest = after(nodes, ":")
    tokens = [node.token for node in rest]
    if tokens[-2:-1] == [":"] and tokens.count("?") < tokens.count(":"):
        return rest[-1:]
    return rest[-1:] if tokens[-3:-2] == [":"] and tokens[-2] in _COMPARISONS else ()


def _compared(row: Nodes) -> Iterator[tuple[Nodes, Nodes]]:
    """The lesser and the greater side of each comparison. An equation counts both ways."""
    for at, node in enumerate(row):
        if node.token not in _COMPARISONS:
            continue
        start = at
        while start and (row[start - 1].is_operand or row[start - 1].token in _WITHIN_A_TERM):
            start -= 1
        left, right = row[start:at], _term_at(row, at + 1)
        if left and right and node.token in ("<=", "<", "="):
            yield left, right
        if left and right and node.token in (">=", ">", "="):
            yield right, left


def _term_at(row: Nodes, start: int) -> Nodes:
    end = start
    while end < len(row) and (row[end].is_operand or row[end].token in _WITHIN_A_TERM):
        end += 1
    if end < len(row) and row[end].token in ("if", "let"):
        return before(row[start:], "by", ";", "=>")
    return row[start:end] if end == len(row) or _AFTER_A_TERM.fullmatch(row[end].token) else ()


def _has_probability(nodes: Nodes) -> bool:
    return any(node.token == "Pr[" for row in rows_of(nodes) for node in row)
