"""The adapter for the EasyCrypt proof assistant."""

from dataclasses import replace
from pathlib import Path

from kemproof.claims import Evidence, Limits
from kemproof.provers.base import Bench, Declaration, Installation, Prover, RunError
from kemproof.provers.easycrypt import install, project, source
from kemproof.provers.easycrypt.build import Build
from kemproof.provers.easycrypt.gate import judge, refuse_the_librarys_names
from kemproof.snapshot import Snapshot
from kemproof.verdict import Outcome


class EasyCrypt(Prover):
    name = "easycrypt"
    own_keys = ("imports", "axioms", "covers")
    needs_statement = True
    computational = True

    def read_inputs(self, file: Path) -> dict[Path, str]:
        return project.read_project(file)

    def declarations(self, snapshot: Snapshot, lemma: str) -> list[Declaration]:
        file = snapshot.model.file
        found = source.lemmas(file, snapshot.files[file]).get(lemma)
        return [found] if found else []

    def find(self) -> Installation:
        return install.find()

    def install(self, *, registries_only: bool) -> None:
        install.install(registries_only=registries_only)

    async def check(self, bench: Bench, snapshot: Snapshot, wanted: list[Evidence]) -> list[str]:
        def key(evidence: Evidence) -> object:
            return (snapshot.inputs_of(evidence), evidence.expected)

        outcomes = {one: bench.cache.outcome(key(one)) for one in wanted}
        if unknown := [one for one in wanted if outcomes[one] is None]:
            fresh = await _build_and_judge(bench, snapshot, unknown)
            for one, outcome in zip(unknown, fresh, strict=True):
                bench.cache.keep(key(one), outcome)
                outcomes[one] = outcome
        for one, found in outcomes.items():
            if found:
                bench.report(one, found)
        file = snapshot.model.file
        return list(source.lemmas(file, snapshot.files[file]))


async def _build_and_judge(
    bench: Bench, snapshot: Snapshot, wanted: list[Evidence]
) -> list[Outcome]:
    """An outcome for each piece of evidence, with the time shared out."""
    try:
        build = Build(bench, snapshot, Limits.widest(wanted))
        build.refuse_unsound_commands()
        await refuse_the_librarys_names(build)
        await build.check_each_file()
        outcomes = await judge(build, snapshot.model, wanted)
    except RunError as error:
        return [error.outcome] * len(wanted)
    return [replace(one, seconds=build.seconds / len(wanted)) for one in outcomes]
