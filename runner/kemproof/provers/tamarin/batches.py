"""Decides which lemmas share a process.

Tamarin works out a theory's sources before its first proof step, which can take longer than many
proofs together. So each core does that once, unless there is too little to share out.
"""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from kemproof.claims.types import Limits
from kemproof.engine.record import UNKNOWN_SECONDS

_SHORTEST_SECONDS = 15
_LONGEST_SECONDS = 150
_PATIENCE = 4
_GRACE_SECONDS = 30
_PARTS = 4
_UNTIMED_BATCHES_PER_CORE = 3


@dataclass(frozen=True)
class Goal:
    lemma: str
    scenario: tuple[str, ...]


@dataclass(frozen=True)
class Task:
    goal: Goal
    limits: Limits
    seconds: float
    depth_first: bool


Batch = list[Task]


def seconds_of(batch: Batch) -> float:
    return sum(task.seconds for task in batch)


def limits_of(batch: Batch) -> Limits:
    """A shared process that takes far longer than expected has met a lemma that is stuck."""
    limits = batch[0].limits
    patience = math.ceil(_PATIENCE * seconds_of(batch)) + _GRACE_SECONDS
    return replace(limits, seconds=min(limits.seconds, patience)) if batch[1:] else limits


def batches(tasks: list[Task], cores: int) -> Iterator[Batch]:
    groups: dict[object, Batch] = {}
    for task in tasks:
        groups.setdefault((task.goal.scenario, task.depth_first, task.limits), []).append(task)
    for group in groups.values():
        seconds = seconds_of(group)
        longest = min(_LONGEST_SECONDS, group[0].limits.seconds / 2)
        worth_it = min(cores, int(seconds / _SHORTEST_SECONDS))
        # A lemma that has never ended may be stuck, and should hold up few others.
        if all(task.seconds == UNKNOWN_SECONDS for task in group):
            worth_it = cores * _UNTIMED_BATCHES_PER_CORE
        yield from _balanced(group, max(worth_it, math.ceil(seconds / longest), 1))


def parts(batch: Batch, helpers: Collection[str]) -> list[Batch]:
    """Smaller batches for one that passed a cap. A stuck lemma is most likely a helper, since those
    that assume it have little left to prove."""
    alone = [[task] for task in batch if task.goal.lemma in helpers]
    others = [task for task in batch if task.goal.lemma not in helpers]
    return [*alone, *_balanced(others, 1 if alone else _PARTS)]


def _balanced(tasks: list[Task], count: int) -> list[Batch]:
    found: list[Batch] = [[] for _ in range(min(count, len(tasks)))]
    for task in sorted(tasks, key=lambda task: -task.seconds):
        min(found, key=lambda batch: (seconds_of(batch), len(batch))).append(task)
    return found
