"""The adapter for the Tamarin prover."""

from collections.abc import Mapping
from pathlib import Path

from kemproof.base.errors import KemproofError
from kemproof.claims.conditions import Notation
from kemproof.claims.types import Evidence, Insertion, Limits
from kemproof.engine.prover import Context, Declaration, Installation, Prover, RunError, Searcher
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin import (
    graph,
    install,
    inventory,
    keys,
    known_bugs,
    lemmas,
    source,
    statements,
)
from kemproof.provers.tamarin.check import check_theory
from kemproof.provers.tamarin.equivalence import check_diff_theory
from kemproof.provers.tamarin.equivalence_trace import find_diff_trace
from kemproof.provers.tamarin.items import declared
from kemproof.provers.tamarin.load import load_diff_theory, needs_diff
from kemproof.provers.tamarin.search import TheorySearcher
from kemproof.provers.tamarin.trace import find_trace


class Tamarin(Prover):
    name = "tamarin"
    suffixes = (".spthy",)
    own_keys = (
        *("defines", "scenario", "depth_first", "preprocess", "files"),
        *("auto_sources", "heuristic", "oracle", "stop_on_trace"),
    )
    shows_tightness = True
    trace_format = ("Tamarin's graph", "dot")
    notation = Notation("&", "|", "F")
    end_of_model: str = r"(?m)^[ \t]*end\b"
    lemma_file_keys = ("attributes",)
    comment = "// {}"

    read_inputs = staticmethod(source.read_theory)
    likely_settings = staticmethod(inventory.likely_settings)
    inventory = staticmethod(inventory.inventory)
    lemma_file = staticmethod(lemmas.lemma_file)
    dependencies = staticmethod(keys.dependencies)
    lemmas_in_source = staticmethod(keys.lemmas_in_source)
    full_statement = staticmethod(statements.full_statement)
    definitions = staticmethod(statements.definitions)
    assumptions = staticmethod(statements.assumptions)
    known_bugs = staticmethod(known_bugs.known_bugs)
    read_trace = staticmethod(graph.read_trace)

    def insertion(self, statements: Mapping[str, str]) -> Insertion:
        """They share a line before the theory's `end`, so that no other line moves."""
        texts = (f'lemma {name}: "{statement}" ' for name, statement in statements.items())
        return Insertion(self.end_of_model, "".join(texts))

    def refuse_endless(self, snapshot: Snapshot, evidence: Evidence) -> None:
        for flags in dict.fromkeys([(), evidence.scenario]):
            declared(snapshot, flags=flags)

    def declarations(self, snapshot: Snapshot, lemma: str) -> list[Declaration]:
        return source.declarations(snapshot.files, lemma)

    def find(self) -> Installation:
        return install.find()

    def install(self, *, registries_only: bool) -> None:
        if not registries_only:
            install.install()

    async def check(
        self, context: Context, snapshot: Snapshot, wanted: list[Evidence]
    ) -> list[str]:
        # A proof that might assume an undecided lemma would only have to be made again.
        snapshot = source.without_helpers(snapshot, context.undecided(snapshot.model))
        try:
            lemmas = await _check(context, snapshot, wanted)
        except RunError as error:
            for evidence in wanted:
                context.report(evidence, error.outcome)
            return []
        if snapshot.model.auto_sources:
            return [name for name in lemmas if not name.startswith(statements.AUTO_SOURCES)]
        return lemmas

    def searcher(self, context: Context, snapshot: Snapshot, limits: Limits) -> Searcher:
        two_sides = source.mentions_diff(snapshot)
        return Searcher() if two_sides else TheorySearcher(context, snapshot, limits)

    async def trace(
        self, context: Context, snapshot: Snapshot, evidence: Evidence, folder: Path
    ) -> str:
        try:
            if await needs_diff(context, snapshot, evidence.limits):
                return await find_diff_trace(context, snapshot, evidence, folder)
        except RunError as error:
            raise KemproofError(str(error)) from error
        return await find_trace(context, snapshot, evidence, folder)


async def _check(context: Context, snapshot: Snapshot, wanted: list[Evidence]) -> list[str]:
    limits = Limits.widest(wanted)
    if await needs_diff(context, snapshot, limits):
        sides = await load_diff_theory(context, snapshot, limits)
        return await check_diff_theory(context, snapshot, sides, wanted)
    # An edit to the text can give a rule a value that it cannot derive, and so an attack.
    mutant = snapshot.model.mutant
    printed = mutant is not None and not mutant.edits
    attacked = printed and all(one.expected.has_trace for one in wanted)
    return list((await check_theory(context, snapshot, wanted, derivations=not attacked)).lemmas)
