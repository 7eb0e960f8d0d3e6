"""Compiled files are shared and kept, and none that is damaged or planted gets past the gate."""

import json
import os
import subprocess

import pytest

from kemproof.cli.main import main
from kemproof.engine import file_cache
from kemproof.engine.cache import Cache
from kemproof.engine.file_cache import FileCache
from kemproof.engine.scheduler import Scheduler
from support import COQ, Project, needs_coq

FACTS = "theories/Facts.v"
THEOREMS = "theories/Theorems.v"
MUTANT = """
[[mutants.other.edits]]
file = "theories/Theorems.v"
old = "(same 1)"
new = "(same 2)"

[[claim]]
id = "double/mutant"
sentence = "Two shows it too."
expected = "attack"
coq = { lemma = "not_always_same", statement = "forall n, double n = n", mutant = "other" }
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project.copy_of("coq", tmp_path)
    monkeypatch.chdir(project.folder)
    return project


@pytest.fixture
def prove(project, private_cache, monkeypatch):
    """Proves with no cached verdict. Gives the verdicts, and the files that coqc ran on."""
    labels = []
    run = Scheduler.run
    monkeypatch.setattr(
        Scheduler, "run", lambda own, job: labels.append(job.label) or run(own, job)
    )

    def prove(*words):
        labels.clear()
        for verdict in private_cache.glob("results/coq/*.json"):
            verdict.unlink()
        main(["prove", "--claims", project.claims, "--json", "report.json", *words])
        rows = json.loads((project.folder / "report.json").read_text())["results"]
        compiled = [label.split("/")[-1] for label in labels if label.startswith("coqc ")]
        return [row["verdict"] for row in rows], sorted(compiled)

    return prove


PASSED = ["proved", "attack", "reachable"]
ALL = ["Definitions.v", "Facts.v", "Theorems.v"]


@needs_coq
def test_a_proof_is_compiled_again_only_if_it_or_what_it_requires_changes(project, prove):
    assert prove() == (PASSED, ALL)
    project.edit(THEOREMS, "(same 1)", "(same 2)")
    assert prove() == (PASSED, ["Definitions.v", "Theorems.v"])
    assert prove("--no-cache") == (PASSED, ALL)
    project.append("theories/Definitions.v", "Definition one := 1.\n")
    assert prove() == (PASSED, ALL)


@needs_coq
def test_the_models_of_a_run_share_what_they_compile(project, prove, private_cache):
    project.append("claims.toml", MUTANT)
    assert prove("--no-cache") == ([*PASSED, "attack"], [*ALL, "Theorems.v"])
    assert not (private_cache / "results").exists()


@needs_coq
def test_a_file_that_loads_a_source_depends_on_it(project, prove):
    (project.folder / "theories/Part.v").write_text("Definition part := 1.\n")
    project.append(FACTS, 'Load "theories/Part.v".\nGoal part = 1. reflexivity. Qed.\n')
    project.append(THEOREMS, "From Doubling Require Part.\n")
    assert prove()[0] == PASSED
    project.edit("theories/Part.v", "1", "2")
    assert set(prove()[0]) == {"error"}


def compiled_elsewhere(folder, **sources):
    """The last of these files, as Coq compiles it under the project's names."""
    for name, text in sources.items():
        (folder / f"{name}.v").write_text(text)
        subprocess.run(
            [*COQ.program("coqc"), "-Q", ".", "Doubling", f"{name}.v"], cwd=folder, check=True
        )
    return (folder / f"{name}.vo").read_bytes()


@needs_coq
@pytest.mark.parametrize("kind", ["admitted", "other definitions", "no library"])
@pytest.mark.parametrize("true", [False, True])
def test_a_planted_file_changes_no_verdict(project, prove, tmp_path, monkeypatch, kind, true):
    fact = "Lemma plus_grows n m : m <= n + m. Admitted."
    if not true:
        project.edit("theories/Definitions.v", "n <= double n", "n < double n")
        fact = "Lemma plus_grows n m : m < n + m. Admitted."
    planted = {
        "admitted": lambda: compiled_elsewhere(tmp_path, Facts=fact),
        "other definitions": lambda: compiled_elsewhere(
            tmp_path,
            Definitions="Definition NeverShrinks := True.",
            Facts=f"From Doubling Require Import Definitions. {fact}",
        ),
        "no library": lambda: b"junk",
    }[kind]()
    monkeypatch.setattr(FileCache, "get", lambda *_: planted)
    assert prove()[0] == (PASSED if true else ["error", "attack", "reachable"])


def test_a_damaged_or_misplaced_file_is_a_miss(tmp_path):
    cache = FileCache(tmp_path, "1")
    cache.put("a", b"first\n" * 99)
    (first,) = tmp_path.iterdir()
    cache.put("b", b"second")
    (second,) = set(tmp_path.iterdir()) - {first}
    assert (cache.get("a"), FileCache(tmp_path, "2").get("a")) == (b"first\n" * 99, None)
    whole = first.read_bytes()
    flipped = whole[:-8] + bytes([whole[-8] ^ 1]) + whole[-7:]
    for damaged in (b"", whole[:-1], flipped, second.read_bytes()):
        first.write_bytes(damaged)
        assert cache.get("a") is None


def test_the_files_used_longest_ago_make_room(private_cache, monkeypatch):
    monkeypatch.setattr(file_cache, "LARGEST_MIB", 1)
    cache = Cache("coq", "1", enabled=True).files
    for key in "ab":
        cache.put(key, os.urandom(400_000))
    for file in private_cache.glob("results/coq/files/*"):
        os.utime(file, (0, 0))
    assert cache.get("a")
    cache.put("c", os.urandom(400_000))
    assert [key for key in "abc" if cache.get(key)] == ["a", "c"]


FACTS_CLAIMED = """
[[claim]]
id = "double/fact"
sentence = "A part of the project has a claim of its own."
expected = "proved"
coq = { file = "theories/Part.v", lemma = "part", statement = "True" }
"""


@needs_coq
@pytest.mark.parametrize(("more", "verdict"), [("", "proved"), ("Axiom idle : 0 = 1.", "error")])
def test_one_coqchk_serves_a_project_and_its_parts(project, monkeypatch, more, verdict):
    part = f"Require Doubling.Definitions.\n{more}\nLemma part : True. Proof. exact I. Qed.\n"
    (project.folder / "theories/Part.v").write_text(part)
    project.append(THEOREMS, "Require Doubling.Part.\n")
    project.append("claims.toml", FACTS_CLAIMED)
    programs = []
    run = Scheduler.run
    monkeypatch.setattr(
        Scheduler, "run", lambda own, job: programs.append(job.label.split()[0]) or run(own, job)
    )
    main(["prove", "--claims", project.claims, "--json", "report.json", "--no-cache"])
    rows = json.loads((project.folder / "report.json").read_text())["results"]
    assert {row["claim"]: row["verdict"] for row in rows}["double/fact"] == verdict
    assert programs.count("coqchk") == 1
