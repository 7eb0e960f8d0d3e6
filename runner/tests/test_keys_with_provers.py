"""What an edit costs with the real provers, and what it must not hide."""

import json

import pytest

from kemproof.cli.main import main
from kemproof.engine.scheduler import Scheduler
from support import Project, needs_coq, needs_easycrypt, needs_proverif, needs_tamarin

EXTRA = {
    "tamarin": ("// more lemmas", 'lemma extra: exists-trace "Ex k #m. Made(k) @ #m"'),
    "proverif": ("(* @lemma authentic *)", "(* @lemma extra *) query event(Stolen)."),
}
TAMARIN = pytest.param("tamarin", marks=needs_tamarin)
PROVERIF = pytest.param("proverif", marks=needs_proverif)
COQ = pytest.param("coq", marks=needs_coq)
EASYCRYPT = pytest.param("easycrypt", marks=needs_easycrypt)


def recorded(prover, folder):
    project = Project.copy_of(prover, folder)
    ran = project.prove("--update-record")
    assert ran.status == 0
    return project, ran


def add_lemma(project, prover, lemma):
    mark = EXTRA[prover][0]
    project.edit(next(project.folder.glob("model.*")).name, mark, f"{lemma}\n{mark}")


@pytest.mark.parametrize("prover", [TAMARIN, PROVERIF, COQ, EASYCRYPT])
def test_after_a_comment_no_prover_runs_and_lines_are_right(prover, tmp_path, monkeypatch):
    project, before = recorded(prover, tmp_path)
    project.commit()
    comment = "/* it's /* nested */\n*/ // new\n" if prover == "tamarin" else "(* a (* b *)\n*)\n"
    for path in project.folder.rglob("*"):
        if path.suffix in (".spthy", ".pv", ".pvl", ".v", ".ec"):
            path.write_text(comment + path.read_text().replace("\n", "  \n"))
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr(Scheduler, "run", lambda _, job: pytest.fail(f"{job.label} ran"))
    assert main(["diff", "--claims", project.claims]) == 0
    assert main(["prove", "--claims", project.claims, "--json", "report.json"]) == 0
    after = json.loads((project.folder / "report.json").read_text())["results"]
    assert [row["line"] - 2 for row in after] == [row["line"] for row in before.rows.values()]


@pytest.mark.parametrize("prover", [TAMARIN, PROVERIF])
def test_a_new_lemma_costs_only_itself_and_needs_a_claim(prover, tmp_path):
    project, _ = recorded(prover, tmp_path)
    add_lemma(project, prover, EXTRA[prover][1])
    ran = project.prove(env=project.without_provers())
    assert (ran.status, [one["lemma"] for one in ran.report["unlisted"]]) == (1, ["extra"])
    claim = 'id = "envelope/extra"\nsentence = "It runs."\nexpected = "reachable"'
    project.append("claims.toml", f'[[claim]]\n{claim}\n{prover} = {{ lemma = "extra" }}\n')
    rows = project.prove().rows
    assert [name for name, row in rows.items() if row["source"] != "cache"] == ["extra"]
    assert [name for name, row in rows.items() if row["stale"]] == ["extra"]


@needs_tamarin
def test_a_lemma_that_stops_the_theory_from_loading_fails_all_while_it_is_there(tmp_path):
    project, _ = recorded("tamarin", tmp_path)
    broken = 'lemma extra: "All k #i. Made(k) @ #i ==> last(#i)"'
    add_lemma(project, "tamarin", broken)
    assert set(project.prove().verdicts.values()) == {"error"}
    assert "model.spthy:20" in project.run("explain", "envelope/key").text
    project.edit("model.spthy", broken, "")
    assert "model.spthy:20" not in project.run("explain", "envelope/key").text
    assert project.prove().sources == {"cache"}


@needs_tamarin
def test_a_changed_helper_stales_the_lemmas_that_may_assume_it(tmp_path):
    project, _ = recorded("tamarin", tmp_path)
    project.edit("model.spthy", " & KU(key) @ #k", " & Made(key) @ #k")
    row = project.prove("--only", "envelope/message").rows["message"]
    assert (row["verdict"], row["source"], bool(row["stale"])) == ("proved", "prover", True)


@needs_tamarin
def test_a_comment_can_end_a_branch_that_tamarin_skips(project):
    leak = "rule leak: [ !Key(k) ] --> [ Out(k) ]"
    project.append("parts/rules.spthy", f"#ifdef LEAK\nfunctions: f/1 // off\n{leak}\n#endif\n")
    assert project.prove("--only", "envelope/key").verdicts == {"key": "proved"}
    project.edit("parts/rules.spthy", "// off", "// #else")
    assert project.prove("--only", "envelope/key").verdicts == {"key": "attack"}
