"""The adapter for the Tamarin prover."""

from pathlib import Path

from kemproof.claims import Evidence, Limits
from kemproof.provers.base import Bench, Declaration, Installation, Prover, RunError
from kemproof.provers.tamarin import install, source
from kemproof.provers.tamarin.check import TheoryCheck
from kemproof.provers.tamarin.load import load_theory
from kemproof.provers.tamarin.trace import find_trace
from kemproof.snapshot import Snapshot


class Tamarin(Prover):
    name = "tamarin"
    own_keys = ("defines", "scenario")
    finds_traces = True

    def read_inputs(self, file: Path) -> dict[Path, str]:
        return source.read_theory(file)

    def declarations(self, snapshot: Snapshot, lemma: str) -> list[Declaration]:
        return source.declarations(snapshot.files, lemma)

    def find(self) -> Installation:
        return install.find()

    def install(self, *, registries_only: bool) -> None:
        if not registries_only:
            install.install()

    async def check(self, bench: Bench, snapshot: Snapshot, wanted: list[Evidence]) -> list[str]:
        try:
            theory = await load_theory(bench, snapshot, Limits.widest(wanted))
        except RunError as error:
            for evidence in wanted:
                bench.report(evidence, error.outcome)
            return []
        await TheoryCheck(bench, snapshot, theory).run(wanted)
        return list(theory.lemmas)

    async def trace(
        self, bench: Bench, snapshot: Snapshot, evidence: Evidence, folder: Path
    ) -> str:
        return await find_trace(bench, snapshot, evidence, folder)
