"""Decides which lemmas share a process.

Tamarin works out a theory's sources before its first proof step, which can take longer than many
proofs together. So lemmas that can share a process do, unless that leaves a core with no work.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kemproof.claims.types import Limits
from kemproof.engine.estimate import Estimate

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
    estimate: Estimate
    depth_first: bool = False
    is_helper: bool = False
    proof: str = ""
    """The recorded way to its trace."""


Batch = list[Task]


def seconds_of(batch: Batch) -> float:
    return sum(task.estimate.seconds for task in batch)


def limits_of(batch: Batch) -> Limits:
    """A shared process that takes far longer than expected has met a lemma that is stuck."""
    limits = batch[0].limits
    patience = math.ceil(_PATIENCE * seconds_of(batch)) + _GRACE_SECONDS
    return replace(limits, seconds=min(limits.seconds, patience)) if batch[1:] else limits


def batches(tasks: list[Task], cores: int) -> Iterator[Batch]:
    groups: dict[object, Batch] = {}
    for task in tasks:
        key = (task.goal.scenario, task.depth_first, task.limits, task.estimate.timed)
        groups.setdefault(key, []).append(task)
    for_each_core = seconds_of(tasks) / cores
    for group in groups.values():
        seconds = seconds_of(group)
        longest = min(_LONGEST_SECONDS, group[0].limits.seconds / 2)
        worth_it = min(math.ceil(seconds / for_each_core), cores, int(seconds / _SHORTEST_SECONDS))
        # A lemma that has never ended may be stuck, and should hold up few others.
        if not group[0].estimate.timed:
            worth_it = cores * _UNTIMED_BATCHES_PER_CORE
        yield from _balanced(group, max(worth_it, math.ceil(seconds / longest), 1))


def parts(batch: Batch) -> list[Batch]:
    """Smaller batches for one that passed a cap. A stuck lemma is most likely a helper, since those
    that assume it have little left to prove."""
    alone = [[task] for task in batch if task.is_helper]
    others = [task for task in batch if not task.is_helper]
    return [*alone, *_balanced(others, 1 if alone else _PARTS)]


def _balanced(tasks: list[Task], count: int) -> list[Batch]:
    found: list[Batch] = [[] for _ in range(min(count, len(tasks)))]
    for task in sorted(tasks, key=lambda task: -task.estimate.seconds):
        min(found, key=lambda batch: (seconds_of(batch), len(batch))).append(task)
    return found
