"""The adapter for the Tamarin prover."""

from pathlib import Path

from kemproof.claims import Evidence, Limits
from kemproof.errors import KemproofError
from kemproof.provers.base import Bench, Declaration, Installation, Prover, RunError
from kemproof.provers.tamarin import install, source
from kemproof.provers.tamarin.check import TheoryCheck
from kemproof.provers.tamarin.equivalence import check_diff_theory
from kemproof.provers.tamarin.equivalence_trace import find_diff_trace
from kemproof.provers.tamarin.items import declared
from kemproof.provers.tamarin.load import load_diff_theory, load_theory, needs_diff
from kemproof.provers.tamarin.trace import find_trace
from kemproof.snapshot import Snapshot


class Tamarin(Prover):
    name = "tamarin"
    own_keys = ("defines", "scenario")
    finds_traces = True

    def read_inputs(self, file: Path) -> dict[Path, str]:
        return source.read_theory(file)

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

    async def check(self, bench: Bench, snapshot: Snapshot, wanted: list[Evidence]) -> list[str]:
        limits = Limits.widest(wanted)
        try:
            if await needs_diff(bench, snapshot, limits):
                sides = await load_diff_theory(bench, snapshot, limits)
                return await check_diff_theory(bench, snapshot, sides, wanted)
            theory = await load_theory(bench, snapshot, limits)
        except RunError as error:
            for evidence in wanted:
                bench.report(evidence, error.outcome)
            return []
        await TheoryCheck(bench, snapshot, theory).run(wanted)
        return list(theory.lemmas)

    async def trace(
        self, bench: Bench, snapshot: Snapshot, evidence: Evidence, folder: Path
    ) -> str:
        try:
            if await needs_diff(bench, snapshot, evidence.limits):
                return await find_diff_trace(bench, snapshot, evidence, folder)
        except RunError as error:
            raise KemproofError(str(error)) from error
        return await find_trace(bench, snapshot, evidence, folder)
