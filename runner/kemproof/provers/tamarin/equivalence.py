"""Proves the wanted lemmas of a theory with two sides, and the helpers that they may assume."""

import asyncio
from dataclasses import replace

from kemproof.claims.types import Evidence, Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.assumptions import resting_on
from kemproof.engine.outcome import Outcome
from kemproof.engine.prover import Context, RunError
from kemproof.engine.scheduler import Finished
from kemproof.engine.snapshot import Snapshot
from kemproof.provers.tamarin.batches import (
    Batch,
    Goal,
    Task,
    batches,
    limits_of,
    parts,
    seconds_of,
)
from kemproof.provers.tamarin.command import label_of, proof_options, run_tamarin
from kemproof.provers.tamarin.equivalence_output import (
    DEFAULT_EQUIVALENCE,
    DiffResult,
    DiffTheory,
    parse_diff_summary,
)
from kemproof.provers.tamarin.keys import lemma_key
from kemproof.provers.tamarin.source import declarations, misstatement

NO_SCENARIO = "a theory with two sides has no `scenario`: taking traces away can make up an attack"


async def check_diff_theory(
    context: Context, snapshot: Snapshot, theory: DiffTheory, wanted: list[Evidence]
) -> list[str]:
    """Reports an outcome for each piece of evidence, and returns the lemmas that need a claim."""
    needs: dict[Evidence, list[str]] = {}
    for evidence in wanted:
        if objection := _objection(snapshot, theory, evidence):
            context.report(evidence, objection)
        else:
            # A false helper can hide a trace but cannot make one up, so only proofs depend on it.
            needs[evidence] = [] if evidence.expected.has_trace else theory.helpers(evidence.lemma)
    # A lemma's own limits win over those of lemmas that assume it.
    askers = {helper: evidence for evidence, helpers in needs.items() for helper in helpers}
    askers |= {evidence.lemma: evidence for evidence in needs}

    cached = {lemma: context.cache.outcome(_key(snapshot, lemma)) for lemma in askers}
    tasks = [
        Task(Goal(lemma, ()), asker.limits, context.estimate(asker))
        for lemma, asker in askers.items()
        if not cached[lemma]
    ]
    proofs: dict[str, asyncio.Task[dict[str, Outcome]]] = {}
    for batch in batches(tasks, context.scheduler.jobs):
        proof = asyncio.create_task(_prove(context, snapshot, batch))
        proofs |= {task.goal.lemma: proof for task in batch}

    async def known(lemma: str) -> Outcome:
        return cached[lemma] or (await proofs[lemma])[lemma]

    async def settle(evidence: Evidence) -> None:
        helpers = {helper: await known(helper) for helper in needs[evidence]}
        outcome = _given(helpers, await known(evidence.lemma))
        context.report(evidence, resting_on(theory.doubts.assumptions, evidence, outcome))

    await asyncio.gather(*proofs.values(), *map(settle, needs))
    return lemmas_to_claim(snapshot, theory)


def lemmas_to_claim(snapshot: Snapshot, theory: DiffTheory) -> list[str]:
    """All diffLemmas say the same, so the one that Tamarin adds needs a claim only if alone."""
    if len(theory.equivalences) > 1 and not declarations(snapshot.files, DEFAULT_EQUIVALENCE):
        return [name for name in theory.names if name != DEFAULT_EQUIVALENCE]
    return theory.names


async def run_diff(
    context: Context, snapshot: Snapshot, lemmas: list[str], limits: Limits, seconds: float = 0.0
) -> Finished:
    options = ["--diff", *proof_options(snapshot.model, lemmas)]
    return await run_tamarin(
        context, snapshot, options, label=label_of(lemmas), limits=limits, seconds=seconds
    )


def outcome_of(stdout: str, lemma: str) -> Outcome:
    """A lemma that stands on both sides holds only if it holds on each."""
    results = [one for one in parse_diff_summary(stdout) if one.name == lemma]
    if not results:
        return Outcome(Verdict.MISSING, f"Tamarin gave no verdict on `{lemma}`")
    verdicts = {one.result.verdict for one in results}
    detail = f"Tamarin says: {'; '.join(map(_words, results))}"
    if len(verdicts) == 1:
        verdict = verdicts.pop()
        return Outcome(verdict, "" if verdict.decisive else detail)
    for refuted in (Verdict.ATTACK, Verdict.UNREACHABLE):
        if refuted in verdicts:
            return Outcome(refuted, detail)
    return Outcome(Verdict.INCONCLUSIVE, detail)


def _words(one: DiffResult) -> str:
    return f"on the {one.side}, {one.result.words}" if one.side else one.result.words


def _objection(snapshot: Snapshot, theory: DiffTheory, evidence: Evidence) -> Outcome | None:
    if evidence.lemma not in theory.names:
        return Outcome(Verdict.MISSING, f"the theory has no lemma `{evidence.lemma}`")
    if cause := NO_SCENARIO if evidence.scenario else theory.doubts.empty.get(evidence.lemma):
        return Outcome(Verdict.ERROR, cause)
    return misstatement(snapshot, evidence)


def _key(snapshot: Snapshot, lemma: str) -> object:
    return ("diff lemma", lemma_key(snapshot, lemma))


async def _prove(context: Context, snapshot: Snapshot, batch: Batch) -> dict[str, Outcome]:
    """The time is shared out as it was expected to go."""
    shares = {task.goal.lemma: task.estimate.seconds / seconds_of(batch) for task in batch}
    try:
        run = await run_diff(context, snapshot, list(shares), limits_of(batch), seconds_of(batch))
        outcomes = {
            lemma: replace(outcome_of(run.stdout, lemma), seconds=run.seconds * share)
            for lemma, share in shares.items()
        }
    except RunError as error:
        if not (batch[1:] and error.outcome.verdict.passed_a_cap):
            return dict.fromkeys(shares, error.outcome)
        found = await asyncio.gather(*(_prove(context, snapshot, part) for part in parts(batch)))
        return {lemma: outcome for part in found for lemma, outcome in part.items()}
    for lemma, outcome in outcomes.items():
        context.cache.keep(_key(snapshot, lemma), outcome)
    return outcomes


def _given(helpers: dict[str, Outcome], outcome: Outcome) -> Outcome:
    for name, helper in helpers.items():
        if outcome.verdict.is_proof and helper.verdict is not Verdict.PROVED:
            detail = f"its proof may assume `{name}`, whose verdict is `{helper.verdict}`"
            return replace(outcome, verdict=Verdict.INCONCLUSIVE, detail=detail)
    return outcome
