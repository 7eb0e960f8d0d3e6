"""Finds one claim's trace, saves what is needed to repeat it, and describes it."""

import shlex
from dataclasses import replace
from pathlib import Path

from kemproof.base.errors import KemproofError
from kemproof.base.files import write_text
from kemproof.claims.types import Evidence
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.provers.proverif.check import objection, task_for
from kemproof.provers.proverif.command import Driver
from kemproof.provers.proverif.judge import Reading
from kemproof.provers.proverif.search import search


async def show_trace(driver: Driver, evidence: Evidence, folder: Path) -> str:
    outcome, reading = await _find(driver, evidence)
    command, _ = driver.prepare(reading.task, folder / "model")
    log = folder / "proverif.txt"
    write_text(log, reading.finished.stdout)
    draw = shlex.join([command[0], "-graph", str(folder), *command[1:]])
    return "\n".join(
        [
            f"ProVerif found this trace for {evidence.lemma}:",
            *driver.context.steps(evidence, outcome.raw_trace),
            f"With every term in full: {log}",
            f"To draw it:              cd {shlex.quote(str(folder / 'model'))} && {draw}",
        ]
    )


async def _find(driver: Driver, evidence: Evidence) -> tuple[Outcome, Reading]:
    outcome = objection(driver.outline, evidence)
    if outcome is None:
        lemma = driver.outline.lemma_for(evidence)
        assert lemma
        proof = not evidence.expected.has_trace
        if proof and driver.outline.searches:
            async for _, attack, reading in search(driver, [lemma], evidence.limits):
                return attack, reading
        task = replace(task_for(driver.outline, [evidence], (lemma,)), with_traces=True)
        finished = await driver.run(task, evidence.limits, priority=0)
        reading = Reading.of(task, finished, driver.outline.quiet)
        outcome = reading.outcome(lemma, evidence.expected)
        if outcome.verdict in (Verdict.ATTACK, Verdict.REACHABLE):
            return outcome, reading
        if proof and not (outcome.verdict.decisive or driver.outline.searches):
            async for _, attack, reading in search(driver, [lemma], evidence.limits):
                return attack, reading
    cause = f"there is no trace: the verdict on `{evidence.lemma}` is `{outcome.verdict}`"
    raise KemproofError(f"{cause}\n{outcome.detail}".strip())
