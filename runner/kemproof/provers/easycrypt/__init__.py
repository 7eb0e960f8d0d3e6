"""The adapter for the EasyCrypt proof assistant."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from kemproof.claims.conditions import Notation
from kemproof.claims.types import Evidence, Limits
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import (
    BoundCase,
    Context,
    Declaration,
    Found,
    Installation,
    Prover,
    RunError,
)
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.easycrypt import (
    formula,
    gate,
    install,
    keys,
    known_bugs,
    project,
    source,
    statements,
)
from kemproof.provers.easycrypt.build import Build
from kemproof.provers.easycrypt.gate import judge, refuse_the_librarys_names, statement_of


class EasyCrypt(Prover):
    name = "easycrypt"
    suffixes = (".ec", ".eca")
    own_keys = ("imports", "axioms", "covers")
    needs_statement = True
    computational = True
    notation = Notation("/\\", "\\/", "false")

    dependencies = staticmethod(keys.dependencies)
    full_statement = staticmethod(statements.full_statement)
    definitions = staticmethod(statements.definitions)
    assumptions = staticmethod(statements.assumptions)
    known_bugs = staticmethod(known_bugs.known_bugs)

    def read_inputs(self, file: Path, given: Mapping[Path, str]) -> dict[Path, str]:
        return project.read_project(file)

    def declarations(self, snapshot: Snapshot, lemma: str) -> list[Declaration]:
        file = snapshot.model.file
        found = source.lemmas(file, snapshot.files[file]).get(lemma)
        return [found] if found else []

    def shown_statement(self, snapshot: Snapshot, evidence: Evidence) -> str:
        """A lemma in a section does not show its premises."""
        return statement_of(evidence)

    def bound(self, evidence: Evidence, given: Mapping[str, Fraction | bool]) -> list[BoundCase]:
        return formula.cases(statement_of(evidence), given)

    def find(self) -> Installation:
        return install.find()

    def install(self, *, registries_only: bool) -> None:
        install.install(registries_only=registries_only)

    async def inventory(self, context: Context, snapshot: Snapshot, limits: Limits) -> list[Found]:
        file, build = snapshot.model.file, Build(context, snapshot, limits)
        build.refuse_unsound_commands()
        await refuse_the_librarys_names(build, snapshot)
        text = snapshot.files[file]
        declared = source.lemmas(file, text)
        stated = await gate.statements(build, snapshot.model, list(declared))
        return [
            Found(name, statement, source.comment_above_line(text, declared[name].place.line or 1))
            for name, statement in stated.items()
        ]

    async def check(
        self, context: Context, snapshot: Snapshot, wanted: list[Evidence]
    ) -> list[str]:
        def key(evidence: Evidence) -> object:
            return (self.key(snapshot, evidence), evidence.shown_by_a_theorem)

        outcomes = {one: context.cache.outcome(key(one)) for one in wanted}
        if unknown := [one for one in wanted if outcomes[one] is None]:
            fresh = await _build_and_judge(context, snapshot, unknown)
            for one, outcome in zip(unknown, fresh, strict=True):
                context.cache.keep(key(one), outcome)
                outcomes[one] = outcome
        for one, found in outcomes.items():
            if found:
                context.report(one, found)
        file = snapshot.model.file
        return list(source.lemmas(file, snapshot.files[file]))


async def _build_and_judge(
    context: Context, snapshot: Snapshot, wanted: list[Evidence]
) -> list[Outcome]:
    """An outcome for each piece of evidence, with the time shared out."""
    try:
        build = Build(context, snapshot, Limits.widest(wanted))
        build.refuse_unsound_commands()
        await refuse_the_librarys_names(build, snapshot)
        await build.check_each_file()
        outcomes = await judge(build, snapshot.model, wanted)
    except RunError as error:
        return [error.outcome] * len(wanted)
    return [replace(one, seconds=build.seconds / len(wanted)) for one in outcomes]
