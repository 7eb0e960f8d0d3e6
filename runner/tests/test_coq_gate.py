"""Each way in which Coq can seem to succeed, on the real prover."""

import os
import shlex

import pytest

from support import COQ, Project, needs_coq

pytestmark = needs_coq

THEOREMS = "theories/Theorems.v"
FACTS = "theories/Facts.v"
THEOREM = "Theorem never_shrinks : NeverShrinks.\nProof. intros n. apply plus_grows. Qed."
FROM_FALSE = "Theorem never_shrinks : NeverShrinks.\nProof. destruct {}. Qed."


@pytest.fixture
def project(tmp_path):
    return Project.copy_of("coq", tmp_path)


def test_a_sound_project_passes_and_is_left_clean(project):
    ran = project.prove()
    assert ran.status == 0, ran.text
    assert ran.verdicts == {"grows": "proved", "same": "attack", "four": "reachable"}
    assert not list(project.folder.rglob("*.vo"))
    assert project.prove().sources == {"cache"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Theorem never_shrinks : NeverShrinks.\nProof. Admitted.", "never_shrinks"),
        ("Axiom cheat : False.\n" + FROM_FALSE.format("cheat"), "cheat"),
        ("Local Parameter cheat : False.\n" + FROM_FALSE.format("cheat"), "cheat"),
        (
            "Unset Guard Checking.\nFixpoint loop (n : nat) : False := loop n.\n"
            "Set Guard Checking.\n" + FROM_FALSE.format("(loop 0)"),
            "assumed to be guarded",
        ),
        (
            "Unset Positivity Checking.\nInductive bad := Bad (_ : bad -> False).\n"
            "Definition no (b : bad) : False := match b with Bad f => f b end.\n"
            + FROM_FALSE.format("(no (Bad no))"),
            "assumed to be positive",
        ),
        ("Unset Universe Checking.\n" + THEOREM, "unsafe hierarchy"),
        (
            "From Coq Require Import Classical.\n"
            + THEOREM.replace("intros n.", "intros n. apply NNPP. intros no. apply no."),
            "classic",
        ),
    ],
    ids=["Admitted", "Axiom", "Parameter", "guard", "positivity", "universes", "library axiom"],
)
def test_a_proof_that_is_not_closed_fails(project, text, cause):
    project.edit(THEOREMS, THEOREM, text)
    ran = project.prove()
    assert (ran.status, ran.verdicts["grows"]) == (1, "inconclusive")
    assert cause in ran.report["results"][0]["detail"]
    assert f"{THEOREMS}:" in ran.text


def test_an_admitted_lemma_in_a_required_file_defeats_the_cache_and_the_record(project):
    assert project.prove("--update-record").status == 0
    project.edit(FACTS, "induction n; simpl; auto. Qed.", "Admitted.")
    ran = project.prove()
    assert (ran.status, ran.verdicts["grows"]) == (1, "inconclusive")
    assert project.prove(env=project.without_provers()).status == 1


def test_coqchk_finds_a_hole_that_no_theorem_uses(project):
    project.append(FACTS, "Lemma unused : False. Admitted.\n")
    ran = project.prove()
    assert (ran.status, set(ran.verdicts.values())) == (1, {"error"})
    assert "coqchk finds these assumed, not proved: Doubling.Facts.unused" in ran.text


@pytest.mark.parametrize(
    "text",
    [
        "Section S.\nHypothesis cheat : False.\n" + FROM_FALSE.format("cheat") + "\nEnd S.",
        "Theorem never_shrinks : 0 <= double 0.\nProof. auto. Qed.",
        "Definition NeverShrinks := True.\nTheorem never_shrinks : NeverShrinks. easy. Qed.",
        "Notation NeverShrinks := True.\nTheorem never_shrinks : NeverShrinks.\nProof. easy. Qed.",
    ],
    ids=["section hypothesis", "weakened", "redefined", "notation"],
)
def test_another_statement_fails(project, text):
    project.edit(THEOREMS, THEOREM, text)
    ran = project.prove()
    assert (ran.status, ran.verdicts["grows"], ran.verdicts["four"]) == (
        1,
        "misstated",
        "reachable",
    )
    assert "the claim calls for NeverShrinks" in ran.text


@pytest.mark.parametrize(
    ("old", "new", "claim", "verdict"),
    [
        ('expected = "attack"', 'expected = "proved"', "same", "misstated"),
        ("double n = 4", "double n = 6", "four", "misstated"),
        ('"NeverShrinks"', '"NeverShrink"', "grows", "error"),
    ],
)
def test_a_changed_claim_fails_though_the_old_one_is_cached(project, old, new, claim, verdict):
    project.prove()
    project.edit("claims.toml", old, new)
    ran = project.prove()
    assert (ran.status, ran.verdicts[claim]) == (1, verdict)


@pytest.mark.parametrize(
    "text", ["", f"(* {THEOREM} *)", "Theorem never_shrinks : NeverShrinks.\nProof. Abort."]
)
def test_a_missing_theorem_fails(project, text):
    project.edit(THEOREMS, THEOREM, text)
    ran = project.prove()
    assert (ran.status, ran.verdicts["grows"]) == (1, "missing")


def test_a_theorem_that_nobody_listed_fails(project):
    project.append(THEOREMS, "Lemma extra : True.\nProof. easy. Qed.\n")
    for _ in ("fresh", "cached"):
        ran = project.prove()
        assert ran.status == 1
        assert f"{THEOREMS}:11: no claim lists" in ran.text


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        (FACTS, " Qed.", "", "pending proofs"),
        (FACTS, " Qed.", " Qed. \nLemma unused : 0 = 1. Proof. easy. Qed.", "`unused` no longer"),
        (FACTS, "Import Definitions", "Import Theorems", "require each other"),
        (FACTS, "Import Definitions", "Import Gone", "Gone"),
    ],
    ids=["unfinished proof", "wrong proof that no claim needs", "cycle", "missing file"],
)
def test_a_project_that_does_not_compile_fails(project, name, old, new, cause):
    project.edit(name, old, new)
    ran = project.prove()
    assert (ran.status, set(ran.verdicts.values())) == (1, {"error"})
    assert cause in ran.text


def test_a_wrong_proof_fails_just_the_claims_that_rest_on_it(project):
    project.edit(FACTS, "induction n; simpl; auto.", "reflexivity.")
    for _ in ("fresh", "cached"):
        ran = project.prove()
        assert ran.status == 1
        assert ran.verdicts == {"grows": "error", "same": "attack", "four": "reachable"}
        assert ran.rows["grows"]["detail"].startswith("the proof of `plus_grows` no longer goes")
        assert f"{FACTS}:4" in ran.text


def test_the_project_file_cannot_switch_checks_off(project):
    project.append("_CoqProject", "-arg -type-in-type\n")
    project.append(FACTS, "Definition T := Type. Definition paradox : T := T.\n")
    ran = project.prove()
    assert ran.status == 1
    assert "universe inconsistency" in ran.text


def test_a_timeout_fails(project):
    project.edit("claims.toml", "[provers.coq]", "[provers.coq]\ntimeout = 3")
    project.append(FACTS, "Goal True. do 999999999 (do 999999999 idtac). Abort.\n")
    assert set(project.prove().verdicts.values()) == {"timeout"}


@pytest.mark.parametrize("program", ["coqtop", "coqchk"])
def test_lost_output_fails(project, program):
    """The real program runs and succeeds, and only the first line of what it prints arrives."""
    folder = project.folder / "bin"
    folder.mkdir()
    for name in ("coqc", "coqtop", "coqchk"):
        damage = " 2>&1 | sed -n 1p" if name == program else ""
        real = shlex.join(COQ.program(name))
        (folder / name).write_text(f'#!/bin/sh\n{real} "$@"{damage}\n')
        (folder / name).chmod(0o755)
    ran = project.prove(env={"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"})
    assert (ran.status, set(ran.verdicts.values())) == (1, {"error"})
    assert f"{program}'s output is empty or cut off" in ran.text


def test_one_file_needs_no_project_and_no_imports(project):
    (project.folder / "_CoqProject").unlink()
    definitions = (project.folder / "theories/Definitions.v").read_text()
    facts = (project.folder / FACTS).read_text().split("\n", 1)[1].replace("Lemma", "Definition")
    project.edit(THEOREMS, "From Doubling Require Import Definitions Facts.", definitions + facts)
    project.edit("claims.toml", 'imports = ["Doubling.Definitions"]', "")
    ran = project.prove()
    assert ran.status == 0, ran.text


@pytest.mark.skipif(not (COQ and COQ.version.startswith("9.")), reason="not checked here: no Rocq")
def test_rocq_needs_none_of_coqs_names(project):
    folder = project.folder / "bin"
    folder.mkdir()
    rocq = os.path.join(os.path.dirname(COQ.command[0]), "rocq")
    (folder / "rocq").write_text(
        f'#!/bin/sh\nPATH={shlex.quote(os.environ["PATH"])} exec {shlex.quote(rocq)} "$@"\n'
    )
    (folder / "rocq").chmod(0o755)
    assert project.prove(env={"PATH": str(folder)}).status == 0
    project.append(FACTS, "Lemma unused : False. Admitted.\n")
    assert (
        "assumed, not proved: Doubling.Facts.unused"
        in project.prove(env={"PATH": str(folder)}).text
    )


def test_a_missing_standard_library_is_named(project):
    project.append(FACTS, "From Stdlib Require Import Gone.\n")
    ran = project.prove()
    assert ran.status == 1
    assert "libcoq-stdlib on Debian" in ran.text
