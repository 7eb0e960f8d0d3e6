"""A long check of files shows which file it is at, and how many are left."""

import asyncio
import re
import sys

import pytest

from kemproof.claims.types import Limits
from kemproof.cli.main import main
from kemproof.engine.scheduler import Job, Scheduler
from kemproof.report import progress
from support import Project, needs_coq, needs_easycrypt


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(progress, "_SILENT_SECONDS", 0)
    monkeypatch.setattr(progress, "_REDRAW_SECONDS", 0.01)


@pytest.mark.parametrize("terminal", [False, True])
def test_the_display_names_the_file_and_counts_the_files(tmp_path, capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    scheduler = Scheduler(1)

    async def check(name, script, priority):
        with scheduler.counting_file("coq"):
            await scheduler.run(Job(name, ["sh", "-c", script], tmp_path, Limits(60), priority))

    async def watch():
        async with progress.Progress(5, scheduler):
            checks = asyncio.gather(
                check("coqc A.v", "true", 2),
                check("coqc B.v", "until [ -e seen ]; do sleep 0.01; done", 1),
            )
            while "B.v" not in (text := capsys.readouterr().out) and not checks.done():
                await asyncio.sleep(0.01)
            (tmp_path / "seen").touch()
            await checks
        return text

    text = asyncio.run(watch())
    line = r"coq has checked 1 of 2 files\n +\d+ s  coqc B.v\n"
    log = r"\[0/5\] after \d+ s: coq has checked 1 of 2 files; running coqc B.v \(\d+ s\)\n"
    assert re.search(line if terminal else log, text), text
    assert terminal or "\x1b" not in text


@pytest.mark.parametrize(
    ("prover", "files"),
    [pytest.param("coq", 3, marks=needs_coq), pytest.param("easycrypt", 2, marks=needs_easycrypt)],
)
def test_a_proof_assistant_counts_its_files(tmp_path, capsys, prover, files):
    project = Project.copy_of(prover, tmp_path)
    assert main(["prove", "-j1", "--claims", str(project.folder / project.claims)]) == 0
    line = rf"{prover} has checked {files - 1} of {files} files; running \w+ \S+\.(v|ec) "
    assert re.search(line, capsys.readouterr().out)
