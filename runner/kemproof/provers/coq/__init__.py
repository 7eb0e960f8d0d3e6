"""The adapter for the Coq proof assistant."""

from dataclasses import replace
from pathlib import Path

from kemproof.claims import Evidence, Limits
from kemproof.provers.base import Bench, Declaration, Installation, Prover, RunError
from kemproof.provers.coq import install, source
from kemproof.provers.coq.build import Build
from kemproof.provers.coq.gate import judge
from kemproof.snapshot import Snapshot
from kemproof.verdict import Outcome


class Coq(Prover):
    name = "coq"
    own_keys = ("imports",)
    needs_statement = True

    def read_inputs(self, file: Path) -> dict[Path, str]:
        return source.read_project(file)

    def declarations(self, snapshot: Snapshot, lemma: str) -> list[Declaration]:
        file = snapshot.model.file
        return source.declarations(file, snapshot.files[file], lemma.rpartition(".")[2])

    def find(self) -> Installation:
        return install.find()

    def install(self, *, registries_only: bool) -> None:
        install.install()

    async def check(self, bench: Bench, snapshot: Snapshot, wanted: list[Evidence]) -> list[str]:
        def key(evidence: Evidence) -> object:
            return (snapshot.inputs_of(evidence), evidence.expected)

        theorems = bench.cache.get(("theorems", snapshot.digest))
        outcomes = {one: bench.cache.outcome(key(one)) for one in wanted}
        unknown = [one for one in wanted if outcomes[one] is None or not isinstance(theorems, list)]
        if unknown:
            theorems, fresh = await _build_and_judge(bench, snapshot, unknown)
            for one, outcome in zip(unknown, fresh, strict=True):
                bench.cache.keep(key(one), outcome)
                outcomes[one] = outcome
        for one, found in outcomes.items():
            if found:
                bench.report(one, found)
        return list(theorems)


async def _build_and_judge(
    bench: Bench, snapshot: Snapshot, wanted: list[Evidence]
) -> tuple[list[str], list[Outcome]]:
    """The file's theorems, and an outcome for each piece of evidence, with the time shared out."""
    build = Build(bench, snapshot, Limits.widest(wanted))
    try:
        theorems = await build.compile()
        outcomes = await judge(build, snapshot.model.imports, wanted)
        objection = await build.recheck()
    except RunError as error:
        return [], [error.outcome] * len(wanted)
    bench.cache.put(("theorems", snapshot.digest), theorems)
    if objection:
        outcomes = [objection if one.verdict.decisive else one for one in outcomes]
    return theorems, [replace(one, seconds=build.seconds / len(wanted)) for one in outcomes]
