"""Runs the real command on copies of small projects."""

import json
import os
import shutil
import subprocess
import sys
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest

from kemproof.base.errors import ProverAbsentError
from kemproof.provers import PROVERS

ROOT = Path(__file__).resolve().parents[2]
PROJECTS = Path(__file__).parent / "projects"
KEMPROOF = [sys.executable, str(ROOT / "kemproof")]


def _installation(prover):
    try:
        return PROVERS[prover].find()
    except ProverAbsentError:
        return None


TAMARIN = _installation("tamarin")
needs_tamarin = pytest.mark.skipif(TAMARIN is None, reason="not checked here: no Tamarin")
COQ = _installation("coq")
needs_coq = pytest.mark.skipif(COQ is None, reason="not checked here: no Coq")
EASYCRYPT = _installation("easycrypt")
needs_easycrypt = pytest.mark.skipif(EASYCRYPT is None, reason="not checked here: no EasyCrypt")
PROVERIF = _installation("proverif")
needs_proverif = pytest.mark.skipif(PROVERIF is None, reason="not checked here: no ProVerif")
needs_m4 = pytest.mark.skipif(not shutil.which("m4"), reason="not checked here: no m4")
needs_rust = pytest.mark.skipif(not shutil.which("cargo"), reason="not checked here: no Rust")


@dataclass
class Ran:
    status: int
    text: str
    report: dict | None

    @property
    def verdicts(self):
        return {row["claim"].split("/", 1)[1]: row["verdict"] for row in self.report["results"]}

    @property
    def rows(self):
        return {row["claim"].split("/", 1)[1]: row for row in self.report["results"]}

    @property
    def sources(self):
        return {row["source"] for row in self.report["results"]}


@dataclass
class Project:
    folder: Path
    claims: str = "claims.toml"

    @classmethod
    def copy_of(cls, name, parent):
        return cls(shutil.copytree(PROJECTS / name, parent / "a project"))

    @classmethod
    def copy_of_checkout(cls, parent):
        for name in ("claims", "models", "proofs"):
            shutil.copytree(ROOT / name, parent / "checkout" / name)
        return cls(parent / "checkout", "claims/kemtls.toml")

    @property
    def record(self):
        return (self.folder / self.claims).with_suffix(".record.json")

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert text.count(old) == 1, f"{old!r} occurs {text.count(old)} times in {name}"
        (self.folder / name).write_text(text.replace(old, new))

    def append(self, name, text):
        with (self.folder / name).open("a") as file:
            file.write(text)

    @classmethod
    def of(cls, parent, files):
        """A project with these files, and no claims yet."""
        project = cls(parent / "a project")
        for name, text in files.items():
            (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (project.folder / name).write_text(text)
        return project

    @property
    def stated(self):
        """The claims file as data."""
        return tomllib.loads((self.folder / self.claims).read_text("utf-8-sig"))

    @property
    def expected(self):
        return {one["id"].split("/", 1)[1]: one["expected"] for one in self.stated["claim"]}

    def command(self, *words):
        return [*KEMPROOF, *words, "--output" if words[0] == "init" else "--claims", self.claims]

    def run(self, *words, env=None):
        done = subprocess.run(
            self.command(*words),
            cwd=self.folder,
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )
        assert "Traceback" not in done.stdout, done.stdout
        return Ran(done.returncode, done.stdout, None)

    def prove(self, *words, env=None):
        report = self.folder / "report.json"
        report.unlink(missing_ok=True)
        ran = self.run("prove", "--json", report.name, *words, env=env)
        ran.report = json.loads(report.read_text()) if report.exists() else None
        return ran

    def start(self, *words):
        return subprocess.Popen(
            self.command("prove", *words), cwd=self.folder, stdout=subprocess.PIPE, text=True
        )

    def without_provers(self):
        """An environment in which no prover can be found."""
        return {"PATH": str(self.folder / "empty"), "KEMPROOF_CACHE": str(self.folder / "empty")}

    def with_git_alone(self):
        programs = self.folder / ".git" / "bin"
        programs.mkdir(exist_ok=True)
        if not (programs / "git").exists():
            (programs / "git").symlink_to(shutil.which("git"))
        return self.without_provers() | {"PATH": str(programs)}

    def git(self, *words):
        author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *author, *words], cwd=self.folder, text=True)

    def commit(self):
        self.git("init", "--quiet")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--no-gpg-sign", "--message", "Save")


def processes():
    """The id, parent, process group and command of every live process."""
    listing = subprocess.run(
        ["ps", "-A", "-ww", "-o", "pid=,ppid=,pgid=,stat=,args="], capture_output=True, text=True
    )
    rows = [line.split(None, 4) for line in listing.stdout.splitlines()]
    return [(int(r[0]), int(r[1]), int(r[2]), r[-1]) for r in rows if not r[3].startswith("Z")]


def wait_for(condition):
    """The condition's first true value. The deadline only keeps a failing test from hanging."""
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value
