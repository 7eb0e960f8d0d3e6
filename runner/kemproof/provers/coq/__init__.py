"""The adapter for the Coq proof assistant."""

from dataclasses import replace
from pathlib import Path

from kemproof.claims.conditions import Notation
from kemproof.claims.types import Evidence, Limits
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context, Declaration, Installation, OutputError, Prover, RunError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.coq import install, keys, known_bugs, lemmas, source, statements
from kemproof.provers.coq.build import Build
from kemproof.provers.coq.gate import judge


class Coq(Prover):
    name = "coq"
    own_keys = ("imports",)
    needs_statement = True
    notation = Notation("/\\", "\\/", "False")
    lemma_file_keys = ("proof", "requires")

    lemma_file = staticmethod(lemmas.lemma_file)
    dependencies = staticmethod(keys.dependencies)
    full_statement = staticmethod(statements.full_statement)
    definitions = staticmethod(statements.definitions)
    assumptions = staticmethod(statements.assumptions)
    known_bugs = staticmethod(known_bugs.known_bugs)

    def read_inputs(self, file: Path) -> dict[Path, str]:
        return source.read_project(file)

    def declarations(self, snapshot: Snapshot, lemma: str) -> list[Declaration]:
        return [
            one
            for file in source.theorem_files(snapshot.files, snapshot.model.file)
            for one in source.declarations(file, snapshot.files[file], lemma.rpartition(".")[2])
        ]

    def find(self) -> Installation:
        return install.find()

    def install(self, *, registries_only: bool) -> None:
        install.install()

    async def check(
        self, context: Context, snapshot: Snapshot, wanted: list[Evidence]
    ) -> list[str]:
        def key(evidence: Evidence) -> object:
            return (self.key(snapshot, evidence), evidence.expected)

        theorems = context.cache.get(("theorems", keys.project_key(snapshot)))
        outcomes = {one: context.cache.outcome(key(one)) for one in wanted}
        unknown = [one for one in wanted if outcomes[one] is None or not isinstance(theorems, list)]
        if unknown:
            theorems, fresh = await _build_and_judge(context, snapshot, unknown)
            for one, outcome in zip(unknown, fresh, strict=True):
                context.cache.keep(key(one), outcome)
                outcomes[one] = outcome
        for one, found in outcomes.items():
            if found:
                context.report(one, found)
        return list(theorems)


async def _build_and_judge(
    context: Context, snapshot: Snapshot, wanted: list[Evidence]
) -> tuple[list[str], list[Outcome]]:
    """The file's theorems, and an outcome for each piece of evidence, with the time shared out."""
    build = Build(context, snapshot, Limits.widest(wanted))
    try:
        theorems = await build.compile()
        outcomes = await judge(build, snapshot.model.imports, wanted)
        # A project that does not compile must not pass, even if no claim here rests on the cause.
        if build.broken and all(one.verdict.decisive for one in outcomes):
            raise OutputError("\n".join(build.broken.values()))
        objection = await build.recheck() if any(one.verdict.decisive for one in outcomes) else None
    except RunError as error:
        return [], [error.outcome] * len(wanted)
    context.cache.put(("theorems", keys.project_key(snapshot)), theorems)
    if objection:
        outcomes = [objection if one.verdict.decisive else one for one in outcomes]
    return theorems, [replace(one, seconds=build.seconds / len(wanted)) for one in outcomes]
