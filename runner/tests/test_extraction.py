"""A verdict stands for the specification, so every command looks at that."""

import json
import shutil
import sys
from dataclasses import replace

import pytest

from kemproof.base.digest import digest_of
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import ROOT, Project, needs_coq

GENERATED = "theories/Definitions.v"
SPECIFICATION = "spec/double.txt"
EXTRACTOR = f"""\
from pathlib import Path
body = Path("{SPECIFICATION}").read_text().partition("#")[0].strip()
assert body
for extra in Path("spec").glob("*.extra"):
    Path("theories", extra.stem + ".out").write_text(extra.read_text())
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
@pytest.mark.parametrize("format_1", [False, True])
def test_a_verdict_is_fresh_again_if_its_own_model_came_out_the_same(specified, format_1):
    specified.edit("claims.toml", '["spec/*.txt"]', '["spec/*"]')
    specified.edit("claims.toml", f'["{GENERATED}"]', f'["{GENERATED}", "theories/*.out"]')
    (specified.folder / "spec/other.extra").write_text("first")
    assert specified.run("extract").status == 0
    if format_1:
        workspace = Workspace.open(specified.folder / specified.claims, PROVERS)
        record, extraction = (
            workspace.records["double"],
            workspace.generated(workspace.files[0]).extraction,
        )
        for one in workspace.evidence:
            key = digest_of(workspace.snapshot(one).digest, one.lemma, one.statement, [])
            record.put(
                replace(record.entry(one), inputs=digest_of(key, digest_of(extraction.written)))
            )
        record.save()
        specified.edit(specified.record.name, '"version": 2', '"version": 1')
    specified.commit()
    assert specified.run("doctor").status == 0
    (specified.folder / "spec/other.extra").write_text("second")
    assert "stale in 3 places" in specified.run("doctor").text
    assert specified.run("extract").status == 0
    assert specified.run("doctor").status == 0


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
def test_an_edited_file_is_proved_but_never_as_the_specification(specified):
    specified.edit(GENERATED, "n + n.", "n + n. Definition one := 1.")
    ran = specified.prove("--what-if", "--junit", "out.xml")
    assert (ran.status, ran.report["edited"]) == (3, [GENERATED])
    assert [(row["status"], row["edited"]) for row in ran.rows.values()] == [
        ("passed", [GENERATED])
    ] * 3
    assert ran.text.splitlines()[-1].startswith("NOT THE SPECIFICATION: 3 as claimed")
    assert 'failures="1"' in (specified.folder / "out.xml").read_text()

    assert specified.prove("--update-record").status == 1
    specified.prove("--verdicts", "verdicts.json")
    assert json.loads((specified.folder / "verdicts.json").read_text())["verdicts"] == []
    assert specified.git("diff", "--name-only") == f"{GENERATED}\n"

    statuses = {"diff": 3, "doctor": 1, "report": 0, "explain double/grows": 0}
    for command, status in statuses.items():
        ran = specified.run(*command.split())
        assert (ran.status, GENERATED in ran.text) == (status, True), command
        assert "not the specification" in ran.text.lower()
    page = (specified.folder / "report.html").read_text()
    assert "0 of 3 claims stand as claimed" in page
    assert f"edited by hand: {GENERATED}" in page


@needs_coq
def test_diff_shows_what_an_edit_loses_until_git_restores_it(specified):
    specified.edit(GENERATED, "n + n", "0")
    ran = specified.run("diff", "--only", "double/grows")
    assert ran.status == 1
    assert "NOT THE SPECIFICATION. 1 claim against HEAD: 1 lost" in ran.text
    specified.git("restore", GENERATED)
    assert specified.run("diff", "--only", "double/grows").status == 0


@needs_coq
@pytest.mark.parametrize("committed", [False, True])
def test_only_overwrite_undoes_an_edit(specified, committed):
    specified.edit(GENERATED, "n + n", "2 * n")
    if committed:
        specified.commit()
    assert specified.run("extract").status == 1
    specified.append(SPECIFICATION, " # a comment")
    for command in ("prove", "diff", "extract"):
        ran = specified.run(command)
        assert ran.status == 1
        assert f"edited by hand:\n  {GENERATED}" in ran.text
        assert "2 * n" in (specified.folder / GENERATED).read_text()
    assert specified.run("extract", "--overwrite").status == 0
    assert specified.prove().status == 0


@needs_coq
def test_what_git_puts_back_is_no_edit(specified):
    specified.edit(SPECIFICATION, "n + n", "0")
    assert specified.run("extract").status == 0
    specified.git("restore", GENERATED)
    assert "not those of the last extraction" in specified.run("doctor").text
    ran = specified.prove()
    assert (ran.status, ran.report["edited"]) == (1, [])
    assert ":= 0." in (specified.folder / GENERATED).read_text()


@needs_coq
def test_a_file_that_is_no_longer_written_goes(specified):
    specified.edit("claims.toml", '["spec/*.txt"]', '["spec/*"]')
    specified.edit("claims.toml", f'["{GENERATED}"]', f'["{GENERATED}", "theories/*.out"]')
    for name in ("kept", "dropped"):
        (specified.folder / f"spec/{name}.extra").write_text(name)
    assert specified.run("extract").status == 0
    (specified.folder / "spec/dropped.extra").unlink()
    assert "Removed theories/dropped.out" in specified.run("extract").text
    assert [path.name for path in specified.folder.glob("theories/*.out")] == ["kept.out"]


@needs_coq
def test_one_command_for_two_claims_files_spares_and_stamps_both(specified):
    (specified.folder / "spec/other.extra").write_text("first")
    text = (specified.folder / "claims.toml").read_text()
    text = text.replace(f'["{GENERATED}"]', '["theories/*.out"]').replace("*.txt", "*.extra")
    (specified.folder / "other.toml").write_text(text)
    other = Project(specified.folder, "other.toml")
    assert other.run("extract").status == 0

    (specified.folder / "spec/other.extra").write_text("second")
    assert specified.run("extract").status == 0
    assert other.run("doctor").status == 0

    specified.append("theories/other.out", ", edited")
    assert specified.run("extract").status == 1
    assert (specified.folder / "theories/other.out").read_text() == "second, edited"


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


def test_a_comment_in_our_rust_needs_no_extraction(sources):
    schedule = sources.folder / "hacspec/kemtls/src/handshake/key_schedule.rs"
    schedule.write_text("// New.\n" + schedule.read_text().replace("/// ", "/// More.\n/// "))
    assert Workspace.open(sources.folder / sources.claims, PROVERS).unextracted == []


@needs_coq
def test_a_command_that_writes_all_of_its_files_runs_once(specified):
    assert specified.run("extract").text.count("Extracting with") == 1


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
