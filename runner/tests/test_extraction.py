"""A verdict stands for the specification, so every command looks at that."""

import json
import shutil
import sys

import pytest

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import ROOT, Project, needs_coq

GENERATED = "theories/Definitions.v"
SPECIFICATION = "spec/double.txt"
EXTRACTOR = f"""\
from pathlib import Path
body = Path("{SPECIFICATION}").read_text().partition("#")[0].strip()
assert body
Path("{GENERATED}").write_text(
    f"Definition double (n : nat) : nat := {{body}}.\\n"
    "Definition NeverShrinks : Prop := forall n, n <= double n.\\n"
)
"""


@pytest.fixture
def specified(tmp_path):
    """A Coq project whose definitions are generated, with a fresh record."""
    project = Project.copy_of("coq", tmp_path)
    (project.folder / "spec").mkdir()
    (project.folder / SPECIFICATION).write_text("n + n")
    (project.folder / "extract.py").write_text(EXTRACTOR)
    table = f"""
        [specification]
        sources = ["spec/*.txt"]
        generated = ["{GENERATED}"]
        command = {json.dumps([sys.executable, "extract.py"])}
        needs = "Python"
        """
    project.append("claims.toml", table)
    assert project.run("prove", "--update-record").status == 0
    project.commit()
    return project


@pytest.fixture
def sources(checkout):
    """Our own claims and models, with their specification."""
    for name in ("hacspec", "extracted/symbolic"):
        shutil.copytree(ROOT / name, checkout.folder / name)
    return checkout


def test_what_is_committed_was_extracted_from_this_specification():
    assert Workspace.open(None, PROVERS).unextracted == [], "run `make extract`"


@needs_coq
@pytest.mark.parametrize("command", [["prove", "--what-if"], ["diff"]])
def test_a_command_that_proves_extracts_first(specified, command):
    specified.edit(SPECIFICATION, "n + n", "0")
    ran = specified.run(*command)
    assert ran.status == 1
    assert "double/grows" in ran.text
    assert ":= 0." in (specified.folder / GENERATED).read_text()


@needs_coq
def test_an_edit_that_extracts_to_the_same_keeps_the_record(specified):
    specified.append(SPECIFICATION, " # a comment")
    assert specified.run("doctor").status == 1
    ran = specified.prove()
    assert (ran.status, ran.sources) == (0, {"cache"})
    assert specified.git("diff", "--name-only") == f"claims.extraction.json\n{SPECIFICATION}\n"


@needs_coq
def test_a_new_source_counts_and_an_editors_file_does_not(specified):
    (specified.folder / "spec/.#double.txt").write_text("")
    assert specified.run("doctor").status == 0
    (specified.folder / "spec/more.txt").write_text("")
    assert specified.run("doctor").status == 1


@needs_coq
def test_an_extraction_that_fails_proves_nothing_and_is_tried_again(specified):
    specified.edit(SPECIFICATION, "n + n", "")
    for _ in range(2):
        done = specified.start()
        assert (done.communicate()[0], done.returncode) == ("", 1)
    assert specified.git("diff", "--name-only") == f"{SPECIFICATION}\n"


@needs_coq
def test_an_edit_to_a_generated_file_is_neither_proved_nor_overwritten(specified):
    specified.edit(GENERATED, "n + n", "2 * n")
    ran = specified.prove("--what-if")
    assert (ran.status, ran.report) == (1, None)
    assert f"not as the extraction wrote them: {GENERATED}" in ran.text
    assert "2 * n" in (specified.folder / GENERATED).read_text()
    assert specified.run("extract").status == 0
    assert specified.prove().status == 0


@needs_coq
def test_extract_mends_a_damaged_stamp(specified):
    (specified.folder / "claims.extraction.json").write_text("<<<<<<< HEAD")
    assert specified.prove().status == 2
    assert specified.run("extract").status == 0
    assert specified.git("diff") == ""


@needs_coq
def test_a_pattern_that_matches_nothing_is_refused(specified):
    specified.edit("claims.toml", '["spec/*.txt"]', '["spec/*.txt", "spek/*.txt"]')
    ran = specified.run("doctor")
    assert ran.status == 2
    assert "`spek/*.txt` matches no file" in ran.text


def test_with_no_rust_nothing_stands_for_a_changed_specification(sources):
    sources.commit()
    no_rust = sources.with_git_alone()
    assert sources.run("doctor", env=no_rust).status == 0
    schedule = "hacspec/kemtls/src/handshake/key_schedule.rs"
    sources.edit(schedule, "require(right, ", "require(true, ")
    cause = f"the specification has changed since it was extracted: {schedule}"

    for command in (["prove", "--what-if"], ["diff"], ["trace", "kemtls/replay/pdk-sauth"]):
        ran = sources.run(*command, env=no_rust)
        assert ran.status == 1
        assert cause in ran.text
        assert "needs Rust" in ran.text

    doctor = sources.run("doctor", env=no_rust)
    assert (doctor.status, cause in doctor.text) == (1, True)
    table = json.loads(sources.run("table", "--json").text)
    assert not any(cell["proved_by"] for cell in table["cells"])
    assert cause in sources.run("table").text
    explained = sources.run("explain", "kemtls/match/same-keys").text
    assert "specification has changed" in " ".join(explained.split())
    checks = len(Workspace.open(sources.folder / sources.claims, PROVERS).evidence)
    assert f"{checks} checks stale or not made" in sources.run("report").text
