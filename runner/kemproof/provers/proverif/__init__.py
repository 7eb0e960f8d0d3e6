"""The adapter for ProVerif."""

from pathlib import Path

from kemproof.claims import Evidence
from kemproof.errors import KemproofError
from kemproof.provers.base import Bench, Declaration, Installation, Prover
from kemproof.provers.proverif import install, scenario
from kemproof.provers.proverif.check import ModelCheck
from kemproof.provers.proverif.command import Driver
from kemproof.provers.proverif.libraries import read_model
from kemproof.provers.proverif.model import outline_of
from kemproof.provers.proverif.show import show_trace
from kemproof.provers.proverif.syntax import LEMMA_NAME, SourceError
from kemproof.snapshot import Snapshot


class ProVerif(Prover):
    name = "proverif"
    own_keys = ("scenario", "queries")
    finds_traces = True
    lemma_pattern = LEMMA_NAME
    scenario_pattern = scenario.ENTRY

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

    async def check(self, bench: Bench, snapshot: Snapshot, wanted: list[Evidence]) -> list[str]:
        try:
            outline = outline_of(snapshot)
        except SourceError as error:
            for evidence in wanted:
                bench.report(evidence, error.outcome)
            return []
        await ModelCheck(Driver(bench, snapshot, outline)).run(wanted)
        return list(outline.lemmas)

    async def trace(
        self, bench: Bench, snapshot: Snapshot, evidence: Evidence, folder: Path
    ) -> str:
        try:
            outline = outline_of(snapshot)
        except SourceError as error:
            raise KemproofError(str(error)) from error
        return await show_trace(Driver(bench, snapshot, outline), evidence, folder)
