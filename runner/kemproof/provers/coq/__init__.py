"""The adapter for the Coq proof assistant."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from kemproof.claims.conditions import Notation
from kemproof.claims.types import Evidence, Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context, Declaration, Installation, OutputError, Prover, RunError
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.coq import (
    install,
    inventory,
    keys,
    known_bugs,
    lemmas,
    recheck,
    source,
    statements,
)
from kemproof.provers.coq.build import Build
from kemproof.provers.coq.compilation import Compilation
from kemproof.provers.coq.gate import judge

_ABOUT_A_LIBRARY = re.compile(r"\.vo\b|\blibrary\b|Anomaly|by a signal")


class Coq(Prover):
    name = "coq"
    suffixes = (".v",)
    own_keys = ("imports", "axioms")
    needs_statement = True
    lists_assumptions = False
    notation = Notation("/\\", "\\/", "False")
    end_of_model = r"\Z"
    lemma_file_keys = ("proof", "requires")

    inventory = staticmethod(inventory.inventory)
    lemma_file = staticmethod(lemmas.lemma_file)
    dependencies = staticmethod(keys.dependencies)
    full_statement = staticmethod(statements.full_statement)
    definitions = staticmethod(statements.definitions)
    assumptions = staticmethod(statements.assumptions)
    known_bugs = staticmethod(known_bugs.known_bugs)

    def read_inputs(self, file: Path, given: Mapping[Path, str]) -> dict[Path, str]:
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
            return (self.key(snapshot, evidence), evidence.shown_by_a_theorem)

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
    context: Context, snapshot: Snapshot, wanted: list[Evidence], *, use_cache: bool = True
) -> tuple[list[str], list[Outcome]]:
    """The file's theorems, and an outcome for each piece of evidence, with the time shared out."""
    build = Build(context, snapshot, Limits.widest(wanted))
    compilation = Compilation(build, use_cache=use_cache)
    theorems = None
    try:
        with recheck.under_way(build):
            theorems = await compilation.run()
            outcomes, theorems = await judge(build, wanted, theorems)
            outcomes = await _rechecked(build, outcomes)
        context.cache.put(("theorems", keys.project_key(snapshot)), theorems)
    except RunError as error:
        outcomes = [error.outcome] * len(wanted)
    if compilation.used_the_cache and _may_be_the_caches_fault(
        build, outcomes, theorems is not None
    ):
        return await _build_and_judge(context, snapshot, wanted, use_cache=False)
    return theorems or [], [replace(one, seconds=build.seconds / len(wanted)) for one in outcomes]


async def _rechecked(build: Build, outcomes: list[Outcome]) -> list[Outcome]:
    # A project that does not compile must not pass, even if no claim here rests on the cause.
    if build.broken and all(one.verdict.decisive for one in outcomes):
        raise OutputError("\n".join(build.broken.values()))
    if any(one.verdict.decisive for one in outcomes) and (
        objection := await recheck.objection(build)
    ):
        return [objection if one.verdict.decisive else one for one in outcomes]
    return outcomes


def _may_be_the_caches_fault(build: Build, outcomes: list[Outcome], compiled: bool) -> bool:
    """A proof or a definition that Coq rejects is not worth a second build."""
    failures = [one for one in outcomes if one.verdict in (Verdict.ERROR, Verdict.INCONCLUSIVE)]
    if compiled:
        return bool(failures) and not build.broken
    return any(_ABOUT_A_LIBRARY.search(one.detail) for one in failures)
