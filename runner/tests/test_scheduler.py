"""The scheduler and the shards, on ordinary processes."""

import asyncio
import sys

from hypothesis import given
from hypothesis import strategies as st

from kemproof.claims.types import Evidence, Limits, Model
from kemproof.engine.scheduler import Job, Scheduler
from kemproof.engine.selection import shard_of
from support import processes, wait_for


def run(jobs, at_once=1):
    async def all_of_them():
        scheduler = Scheduler(at_once)
        return await asyncio.gather(*map(scheduler.run, jobs))

    return asyncio.run(all_of_them())


def shell(script, folder, priority=0, seconds=60):
    return Job("", ["sh", "-c", script], folder, Limits(seconds), priority)


def test_the_longest_job_starts_first_and_alone(tmp_path):
    run([shell(f"echo {n} >> log; sleep 0.05; echo {n} >> log", tmp_path, n) for n in (1, 3, 2)])
    assert (tmp_path / "log").read_text().split() == ["3", "3", "2", "2", "1", "1"]


def test_jobs_run_side_by_side(tmp_path):
    meet = "touch {}; until [ -e {} ]; do sleep 0.01; done"
    jobs = [shell(meet.format("a", "b"), tmp_path), shell(meet.format("b", "a"), tmp_path)]
    assert [finished.status for finished in run(jobs, at_once=2)] == [0, 0]


def test_only_the_last_jobs_spread_over_the_cores(tmp_path):
    jobs = [Job("", ["echo"], tmp_path, Limits(), -n, parallel=["-N2"]) for n in range(6)]
    said = [finished.stdout.strip() for finished in run(jobs, at_once=2)]
    assert (said[:2], said[-2:]) == (["", ""], ["-N2", "-N2"])


def test_a_timeout_stops_the_children_too(tmp_path):
    [finished] = run([shell("sleep 600 & echo $!; wait", tmp_path, seconds=1)])
    assert finished.stopped.verdict == "timeout"
    wait_for(lambda: all(row[0] != int(finished.stdout) for row in processes()))


def test_a_cap_on_cpu_stops_a_busy_process_and_not_one_that_waits(tmp_path):
    limits = Limits(cpu_seconds=1)
    scripts = ("while :; do :; done", "sleep 2")
    busy, idle = run([Job("", ["sh", "-c", one], tmp_path, limits, 0) for one in scripts], 2)
    assert (busy.stopped.detail, idle.stopped, idle.status) == ("no verdict in 1 s of CPU", None, 0)
    assert not list(tmp_path.iterdir())


def test_a_job_that_is_called_off_as_its_turn_comes_gives_its_slot_back(tmp_path):
    async def call_off():
        scheduler = Scheduler(1)
        first = asyncio.ensure_future(scheduler.run(shell("true", tmp_path)))
        await asyncio.sleep(0)
        scheduler._start_next()
        first.cancel()
        return await asyncio.wait_for(scheduler.run(shell("echo next", tmp_path)), 120)

    assert asyncio.run(call_off()).stdout == "next\n"


def test_the_memory_cap_covers_the_children(tmp_path):
    hog = f"'{sys.executable}' -c 'import time; x = b\"x\" * (200 << 20); time.sleep(600)' & wait"
    [finished] = run([Job("", ["sh", "-c", hog], tmp_path, Limits(20, 100), 0)])
    assert finished.stopped.verdict == ("memory" if sys.platform == "linux" else "timeout")


def test_a_program_that_cannot_start_is_an_error(tmp_path):
    [finished] = run([Job("", [str(tmp_path / "gone")], tmp_path, Limits(), 0)])
    assert finished.stopped.verdict == "error"


@given(st.lists(st.floats(0.1, 100), min_size=1, max_size=30), st.integers(1, 8))
def test_shards_are_disjoint_whole_and_even(seconds, count):
    times = {Evidence(f"p/{n}", "t", Model(None), "", "proved"): s for n, s in enumerate(seconds)}
    shards = [shard_of(list(times), times.get, index + 1, count) for index in range(count)]
    assert sorted(one.claim for shard in shards for one in shard) == sorted(e.claim for e in times)
    loads = [sum(map(times.get, shard)) for shard in shards]
    assert max(loads) - min(loads) <= max(seconds) + 1e-6
