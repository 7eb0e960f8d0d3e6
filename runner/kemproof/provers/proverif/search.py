"""Looks for attacks on lemmas that ProVerif could not prove, within a fixed budget."""

import math
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace

from kemproof.claims.types import Limits
from kemproof.claims.verdict import Verdict
from kemproof.engine.outcome import Outcome
from kemproof.provers.proverif.command import Driver
from kemproof.provers.proverif.judge import Reading
from kemproof.provers.proverif.lemma import Lemma
from kemproof.provers.proverif.rewrite import Task

_BUDGET_SECONDS = 180
_SCENARIO_SECONDS = (15, 60)
"""The least and the most that one scenario is given."""


async def search(
    driver: Driver, lemmas: Sequence[Lemma], limits: Limits
) -> AsyncIterator[tuple[Lemma, Outcome, Reading]]:
    """Yields each attack that is found. A scenario proves nothing, so there is no other outcome."""
    scenarios = driver.outline.searches or ((),)
    still_open = list(lemmas)
    left: float = _BUDGET_SECONDS
    for tried, scenario in enumerate(scenarios):
        if not still_open or left <= 0:
            return
        least, most = _SCENARIO_SECONDS
        share = min(max(math.ceil(left / (len(scenarios) - tried)), least), most, limits.seconds)
        task = Task(tuple(still_open), attack_settings=True, scenario=scenario)
        finished = await driver.run(task, replace(limits, seconds=share), priority=0)
        left -= finished.seconds
        reading = Reading.of(task, finished, driver.outline.quiet)
        where = f" in the scenario {', '.join(scenario)}" if scenario else ""
        for lemma in task.lemmas:
            outcome = reading.outcome(lemma, Verdict.ATTACK)
            if outcome.verdict is Verdict.ATTACK:
                still_open.remove(lemma)
                detail = f"found with the attack settings{where}"
                yield lemma, replace(outcome, detail=detail), reading
        # Those that had no turn go first next time, and the one that held them up goes last.
        still_open.sort(key=lambda one: (one.name in reading.answers, one is reading.stuck_at))
