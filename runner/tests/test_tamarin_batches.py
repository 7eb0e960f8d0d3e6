"""Which lemmas share a process of Tamarin, and which helpers its copy of a theory has."""

import random
from dataclasses import replace
from itertools import chain

import pytest

from kemproof.claims.types import Limits
from kemproof.engine.estimate import Estimate
from kemproof.provers.tamarin.batches import Goal, Task, batches, parts
from kemproof.provers.tamarin.source import without_reuse


def tasks(*seconds, scenario=()):
    return [
        Task(Goal(f"l{n}", scenario), Limits(), Estimate(one, timed=True))
        for n, one in enumerate(seconds)
    ]


@pytest.mark.parametrize(
    ("seconds", "cores", "count"),
    [([1] * 10, 8, 1), ([1] * 100, 2, 2), ([1] * 100, 4, 4), ([10] * 60, 2, 4), ([100], 2, 1)],
)
def test_each_core_loads_a_theory_once_if_the_work_is_worth_it(seconds, cores, count):
    assert len(list(batches(tasks(*seconds), cores))) == count


def test_a_scenario_stays_whole_while_there_is_work_for_the_other_cores():
    given = [*tasks(20, 20), *tasks(20, 20, scenario=("SMALL",))]
    assert [len(list(batches(given, cores))) for cores in (2, 4)] == [2, 4]


def test_a_lemma_that_has_never_ended_holds_up_none_that_has():
    new = Task(Goal("new", ()), Limits(), Estimate())
    assert [new] in batches([*tasks(1, 1, 1), new], 1)


@pytest.mark.parametrize("seed", range(20))
def test_each_lemma_is_in_one_batch_of_its_scenario_and_every_split_is_smaller(seed):
    draw = random.Random(seed)
    given = [
        replace(task, is_helper=draw.random() < 0.1)
        for scenario in [(), ("SMALL",)]
        for task in tasks(*draw.choices([0.1, 5, 90], k=draw.randint(1, 40)), scenario=scenario)
    ]
    found = list(batches(given, draw.randint(1, 8)))
    assert sorted(map(given.index, chain(*found))) == list(range(len(given)))
    for batch in found:
        assert len({task.goal.scenario for task in batch}) == 1
        split = parts(batch)
        assert sorted(map(batch.index, chain(*split))) == list(range(len(batch)))
        assert len(batch) == 1 or all(0 < len(part) < len(batch) for part in split)


@pytest.mark.parametrize(
    ("head", "left"),
    [
        ("a [reuse]", "a "),
        ("a [reuse, heuristic={t}]", "a [ heuristic={t}]"),
        ("a [use_induction,\n reuse]", "a [use_induction]\n"),
        ("a [hide_lemma=reuse]", "a [hide_lemma=reuse]"),
        ("b [reuse]", "b [reuse]"),
    ],
)
def test_only_the_named_lemma_loses_reuse(head, left):
    text = '// lemma a [reuse]: "F"\nlemma {}: "F"'
    assert without_reuse(text.replace("{}", head), {"a"}) == text.replace("{}", left)
