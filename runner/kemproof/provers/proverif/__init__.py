"""The adapter for ProVerif."""

from pathlib import Path

from kemproof.base.errors import KemproofError
from kemproof.claims.conditions import Notation
from kemproof.claims.types import Evidence, Limits
from kemproof.engine.prover import Context, Declaration, Installation, Prover, Searcher
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.proverif import install, keys, lemmas, moves, scenario, statements
from kemproof.provers.proverif.check import ModelCheck
from kemproof.provers.proverif.command import Driver
from kemproof.provers.proverif.libraries import read_model
from kemproof.provers.proverif.model import outline_of
from kemproof.provers.proverif.searcher import ModelSearcher
from kemproof.provers.proverif.show import show_trace
from kemproof.provers.proverif.syntax import LEMMA_NAME, SourceError


class ProVerif(Prover):
    name = "proverif"
    own_keys = ("scenario", "queries")
    trace_format = ("ProVerif's trace", "txt")
    lemma_pattern = LEMMA_NAME
    scenario_pattern = scenario.ENTRY
    notation = Notation("&&", "||", "false")
    end_of_model = r"(?m)^process\b"
    lemma_file_keys = ()

    conjunction = staticmethod(lemmas.conjunction)
    lemma_file = staticmethod(lemmas.lemma_file)
    dependencies = staticmethod(keys.dependencies)
    lemmas_in_source = staticmethod(keys.lemmas_in_source)
    full_statement = staticmethod(statements.full_statement)
    definitions = staticmethod(statements.definitions)
    assumptions = staticmethod(statements.assumptions)
    read_trace = staticmethod(moves.read_trace)

    def read_inputs(self, file: Path) -> dict[Path, str]:
        return read_model(file)

    def declarations(self, snapshot: Snapshot, lemma: str) -> list[Declaration]:
        try:
            found = outline_of(snapshot).lemmas.get(lemma)
        except SourceError:
            return []
        return [Declaration(found.item.place, found.statement)] if found else []

    def find(self) -> Installation:
        return install.find()

    def install(self, *, registries_only: bool) -> None:
        if not registries_only:
            install.install()

    async def check(
        self, context: Context, snapshot: Snapshot, wanted: list[Evidence]
    ) -> list[str]:
        try:
            outline = outline_of(snapshot)
        except SourceError as error:
            for evidence in wanted:
                context.report(evidence, error.outcome)
            return []
        await ModelCheck(Driver(context, snapshot, outline)).run(wanted)
        return list(outline.lemmas)

    def scenarios(self, snapshot: Snapshot) -> tuple[scenario.Scenario, ...]:
        try:
            return outline_of(snapshot).searches
        except SourceError:
            return ()

    def searcher(self, context: Context, snapshot: Snapshot, limits: Limits) -> Searcher:
        try:
            return ModelSearcher(Driver(context, snapshot, outline_of(snapshot)))
        except SourceError:
            return Searcher()

    async def trace(
        self, context: Context, snapshot: Snapshot, evidence: Evidence, folder: Path
    ) -> str:
        try:
            outline = outline_of(snapshot)
        except SourceError as error:
            raise KemproofError(str(error)) from error
        return await show_trace(Driver(context, snapshot, outline), evidence, folder)
