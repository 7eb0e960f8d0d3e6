"""Provers that run too long, grow too large, are killed, or are interrupted."""

import contextlib
import os
import pty
import signal
import subprocess

import pytest

from support import TAMARIN, needs_tamarin, processes, wait_for

pytestmark = [pytest.mark.alone, needs_tamarin]


@pytest.fixture
def endless(project):
    """The project, with one more lemma whose proof search never ends."""
    project.append(
        "parts/rules.spthy",
        """
        rule start: [ Fr(~x) ] --[ Started(~x) ]-> [ Loop(~x) ]
        rule again: [ Loop(x) ] --[ Looped(x) ]-> [ Loop(x) ]
        """,
    )
    lemma = 'lemma endless: "All x #l. Looped(x) @ #l ==> Ex #s. Started(x) @ #s"'
    project.edit("model.spthy", "// more lemmas", lemma)
    project.append(
        "claims.toml",
        """
        [[claim]]
        id = "envelope/endless"
        sentence = "Every loop was started."
        expected = "proved"
        tamarin = { lemma = "endless" }
        """,
    )
    return project


def endless_prover(runner):
    """The id and the process group of the Tamarin that is stuck, once its Maude runs too."""

    def found():
        rows = processes()
        for pid, parent, group, command in rows:
            if parent == runner.pid and "--prove=endless" in command:
                return (pid, group) if any(row[1] == pid for row in rows) else None
        return None

    return wait_for(found)


def test_a_timeout_fails_and_is_not_cached(endless):
    endless.edit("claims.toml", 'lemma = "endless"', 'lemma = "endless", timeout = 2')
    for _ in range(2):
        ran = endless.prove()
        assert (ran.status, ran.verdicts["endless"]) == (1, "timeout")
        assert ran.verdicts["message"] == "proved"
        assert ran.report["results"][-1]["source"] == "prover"


def test_a_slow_lemma_does_not_take_its_batch_down(endless):
    lemmas = "".join(f'lemma easy_{n}: "All k #m. Made(k) @ #m ==> k = k"\n' for n in range(3))
    endless.edit("model.spthy", "lemma endless", f"{lemmas}lemma endless")
    endless.edit("claims.toml", 'file = "model.spthy"', 'file = "model.spthy"\ntimeout = 5')
    for n in range(3):
        claim = f'id = "envelope/{n}"\nsentence = "."\nexpected = "proved"'
        endless.append("claims.toml", f'\n[[claim]]\n{claim}\ntamarin.lemma = "easy_{n}"\n')
    ran = endless.prove("--jobs", "1")
    assert [claim for claim, verdict in ran.verdicts.items() if verdict == "timeout"] == ["endless"]
    assert "7 as claimed, 1 failed" in ran.text


def test_running_out_of_memory_fails(endless):
    endless.edit("claims.toml", 'lemma = "endless"', 'lemma = "endless", memory = 30')
    ran = endless.prove()
    assert (ran.status, ran.verdicts["endless"], ran.verdicts["key"]) == (1, "memory", "proved")


def test_a_killed_prover_fails_and_leaves_no_maude(endless):
    with endless.start() as runner:
        pid, group = endless_prover(runner)
        os.kill(pid, signal.SIGKILL)
        text = runner.stdout.read()
    assert runner.returncode == 1
    assert "FAIL envelope/endless: error" in text
    assert "ended by a signal" in text
    wait_for(lambda: all(row[2] != group for row in processes()))


def test_a_killed_runner_leaves_no_prover(endless):
    with endless.start() as runner:
        _, group = endless_prover(runner)
        assert any("maude" in row[3] for row in processes() if row[2] == group)
        runner.kill()
    wait_for(lambda: all(row[2] != group for row in processes()))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_stops_every_process_and_keeps_results(endless, stop):
    with endless.start("--jobs", "2") as runner:
        assert all(" ok " in runner.stdout.readline() for _ in range(4))
        _, group = endless_prover(runner)
        runner.send_signal(stop)
        text = runner.stdout.read()
    assert runner.returncode == 130
    assert "INTERRUPTED: 4 as claimed" in text
    wait_for(lambda: all(row[2] != group for row in processes()))
    ran = endless.prove("--only", "envelope/message")
    assert (ran.status, ran.sources) == (0, {"cache"})


def test_a_file_saved_during_a_run_does_not_get_the_verdict(endless):
    with endless.start("--jobs", "2") as runner:
        endless_prover(runner)
        endless.edit("parts/rules.spthy", "Out(senc(~message, ~key))", "Out(~message)")
        lines = [runner.stdout.readline() for _ in range(4)]
        runner.send_signal(signal.SIGINT)
        runner.stdout.read()
    assert all(" ok " in line for line in lines)
    assert endless.prove("--only", "envelope/message").verdicts == {"message": "attack"}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [("head -c 0", "empty"), ("sed '$d'", "cut off"), ("sed '/summary of/,$d'", "cut off")],
)
@pytest.mark.parametrize("when", ["--heuristic=", "--prove="], ids=["loading", "proving"])
def test_empty_or_cut_off_output_fails(project, damage, cause, when):
    """The real Tamarin runs and succeeds, and part of what it prints is lost on the way."""
    pipe = project.folder / "bin" / "tamarin-prover"
    pipe.parent.mkdir()
    real = f'"{TAMARIN.command[0]}" "$@"'
    pipe.write_text(f'#!/bin/sh\ncase "$*" in *{when}*) {real} | {damage};; *) {real};; esac\n')
    pipe.chmod(0o755)
    ran = project.prove(env={"PATH": f"{pipe.parent}{os.pathsep}{os.environ['PATH']}"})
    assert (ran.status, set(ran.verdicts.values())) == (1, {"error"})
    assert f"output is {cause}" in ran.text


def test_a_terminal_gets_live_progress(endless):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        endless.command("prove", "--jobs", "2"), cwd=endless.folder, stdout=theirs, env=environment
    ) as runner:
        os.close(theirs)
        screen = b""
        while b"4/5, 0 failed" not in screen:
            screen += os.read(ours, 4096)
        runner.send_signal(signal.SIGINT)
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                screen += chunk
    os.close(ours)
    assert b" s  endless" in screen
    assert b"\x1b[J" in screen
    assert b"] ok" not in screen
