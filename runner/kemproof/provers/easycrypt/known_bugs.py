"""Names the known soundness bugs of EasyCrypt r2026.06 whose rules a project's source uses."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from kemproof.claims.types import Evidence
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.easycrypt import bounds
from kemproof.provers.easycrypt.bounds import Proof
from kemproof.provers.easycrypt.intervals import exactly
from kemproof.provers.easycrypt.syntax import after, before, operands, rows_of


def known_bugs(snapshot: Snapshot, evidence: Evidence, version: str) -> list[str]:
    """One sentence for each. To use such a rule is not to misuse it."""
    return _of_project(tuple(snapshot.files.items()))


@lru_cache(maxsize=8)
def _of_project(files: tuple[tuple[Path, str], ...]) -> list[str]:
    return list(_sentences(bounds.proofs(dict(files))))


def _sentences(proofs: list[Proof]) -> Iterator[str]:
    bounded = [one for one in proofs if one.uses("phoare", "byphoare")]
    if bounded:
        yield (
            "EasyCrypt's phoare rules prove false from a negative bound, and only one that the"
            " source shows is refused (upstream issues 1100 to 1102 and 1119)"
        )
    if any(one.uses("call", "while", "rnd") for one in bounded):
        yield (
            "EasyCrypt's phoare rules call, while and rnd are unsound for a bound that reads"
            " a variable which the program writes (upstream issue 1124)"
        )
    if any(2 in _arities_of_while(one) and not _all_bounds_are_one(one) for one in bounded):
        yield (
            "EasyCrypt's phoare rule while, with a variant, is unsound for a bound other than 1"
            " (upstream issue 1103)"
        )
    if any(4 in _arities_of_while(one) for one in proofs):
        yield (
            "EasyCrypt's phoare rule while, with a variant that need not fall each time,"
            " is reported to be unsound (upstream issue 917)"
        )
    if any(one.uses("async") for one in proofs):
        yield "EasyCrypt's async while is reported to be unsound (upstream issue 774)"
    if any(one.uses("fel") for one in proofs):
        yield "EasyCrypt's fel proves false from a negative weight (upstream pull request 1096)"
    if any(one.uses("byehoare") for one in proofs):
        yield "EasyCrypt's byehoare takes a negative bound for 0 (upstream pull request 1095)"
    if any(one.uses("eager") for one in proofs):
        yield (
            "EasyCrypt does not instantiate a lemma's variables in the programs of an eager"
            " judgment (upstream pull request 1056)"
        )
    if any(_edits_a_submodule(one) for one in proofs):
        yield (
            "EasyCrypt's `with` changes which variables a submodule uses"
            " (upstream commit 2cd9b21d7)"
        )


def _arities_of_while(proof: Proof) -> set[int]:
    return {
        len(operands(row[at + 1 :]))
        for tree in proof.trees
        if "while" in tree.sentence.words and "module" not in tree.sentence.words
        for row in rows_of(tree.nodes)
        for at, node in enumerate(row)
        if node.token == "while" and not (at and row[at - 1].token == "async")
    }


def _all_bounds_are_one(proof: Proof) -> bool:
    """`byphoare` takes its bound from the goal, which the source does not show."""
    return not proof.uses("byphoare") and all(one.cases == [exactly(1)] for one in proof.bounds)


def _edits_a_submodule(proof: Proof) -> bool:
    return any(
        "." in node.token
        for tree in proof.trees
        if {"module", "with"} <= set(tree.sentence.words) and "clone" not in tree.sentence.words
        for node in before(after(tree.nodes, "="), "with")
    )
