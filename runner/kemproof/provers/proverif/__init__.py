"""The adapter for ProVerif."""

from pathlib import Path

from kemproof.base.errors import KemproofError
from kemproof.claims import binding
from kemproof.claims.conditions import Notation
from kemproof.claims.types import Evidence, Limits
from kemproof.engine.prover import Context, Declaration, Installation, Prover, RunError, Searcher
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.proverif import install, inventory, keys, lemmas, moves, scenario, statements
from kemproof.provers.proverif.check import ModelCheck
from kemproof.provers.proverif.command import Driver
from kemproof.provers.proverif.flags import with_flags
from kemproof.provers.proverif.libraries import read_model
from kemproof.provers.proverif.model import accepted_outline, outline_of
from kemproof.provers.proverif.searcher import ModelSearcher
from kemproof.provers.proverif.show import show_trace
from kemproof.provers.proverif.syntax import LEMMA_NAME, SourceError


class ProVerif(Prover):
    name = "proverif"
    suffixes = (".pv", ".pcv", ".mpv")
    own_keys = ("scenario", "queries", "preprocess", "libraries", "binding")
    finds_by_statement = True
    trace_format = ("ProVerif's trace", "txt")
    lemma_pattern = LEMMA_NAME
    scenario_pattern = scenario.ENTRY
    notation = Notation("&&", "||", "false")
    end_of_model = r"(?m)^process\b"
    lemma_file_keys = ()

    read_inputs = staticmethod(read_model)
    likely_settings = staticmethod(inventory.likely_settings)
    inventory = staticmethod(inventory.inventory)
    lemmas_of = staticmethod(keys.lemmas_of)
    conjunction = staticmethod(lemmas.conjunction)
    lemma_file = staticmethod(lemmas.lemma_file)
    dependencies = staticmethod(keys.dependencies)
    lemmas_in_source = staticmethod(keys.lemmas_in_source)
    full_statement = staticmethod(statements.full_statement)
    definitions = staticmethod(statements.definitions)
    assumptions = staticmethod(statements.assumptions)
    read_trace = staticmethod(moves.read_trace)

    def with_binding(
        self, files: dict[Path, str], bound: binding.Binding
    ) -> tuple[dict[Path, str], str | None]:
        files, absent = with_flags(files, sorted(map(binding.flag, bound)))
        if absent:
            return (
                files,
                f"`binding` sets the flag `letfun {absent[0]} = false.`, which the model lacks",
            )
        return files, None

    def declarations(self, snapshot: Snapshot, lemma: str) -> list[Declaration]:
        try:
            found = outline_of(snapshot).lemmas.get(lemma)
        except SourceError:
            return []
        return [Declaration(found.item.place, found.statement)] if found else []

    def declaration(self, snapshot: Snapshot, evidence: Evidence) -> Declaration | None:
        try:
            found = outline_of(snapshot).lemma_for(evidence)
        except SourceError:
            return None
        return Declaration(found.item.place, found.statement) if found else None

    def find(self) -> Installation:
        return install.find()

    def install(self, *, registries_only: bool) -> None:
        if not registries_only:
            install.install()

    async def check(
        self, context: Context, snapshot: Snapshot, wanted: list[Evidence]
    ) -> list[str]:
        try:
            outline = accepted_outline(snapshot)
        except RunError as error:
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
            return ModelSearcher(Driver(context, snapshot, accepted_outline(snapshot)))
        except RunError:
            return Searcher()

    async def trace(
        self, context: Context, snapshot: Snapshot, evidence: Evidence, folder: Path
    ) -> str:
        try:
            outline = accepted_outline(snapshot)
        except RunError as error:
            raise KemproofError(str(error)) from error
        return await show_trace(Driver(context, snapshot, outline), evidence, folder)
