"""Each way in which EasyCrypt can seem to succeed, on the real prover."""

import json
import os
import subprocess

import pytest

from kemproof.claims.types import Limits
from support import EASYCRYPT, Project, needs_easycrypt

pytestmark = needs_easycrypt

THEOREMS = "Theorems.ec"
DEFINITIONS = "parts/Definitions.ec"


@pytest.fixture
def project(tmp_path):
    return Project.copy_of("easycrypt", tmp_path)


@pytest.fixture
def absurd(tmp_path):
    """A project that claims `false` of the lemma `absurd` in Absurd.ec, which a test writes."""
    (tmp_path / "claims.toml").write_text(
        'version = 1\nprotocol = "p"\n[[claim]]\nid = "p/absurd"\nsentence = "False."\n'
        'expected = "proved"\n'
        'easycrypt = { file = "Absurd.ec", lemma = "absurd", statement = "false" }\n'
    )
    tmp_path.chmod(0o755)
    return Project(tmp_path)


def easycrypt_accepts(project, env=None):
    command = EASYCRYPT.command_line(["compile", "-no-eco", "Absurd.ec"], project.folder, Limits())
    environment = os.environ | (env or {})
    done = subprocess.run(command, cwd=project.folder, env=environment, capture_output=True)
    return done.returncode == 0


def refusal(project, env=None):
    ran = project.prove(env=env)
    assert (ran.status, set(ran.verdicts.values())) == (1, {"error"}), ran.text
    return ran.report["results"][0]["detail"]


def test_a_sound_project_passes_and_is_left_clean(project):
    ran = project.prove("--update-record")
    assert (ran.status, ran.verdicts) == (0, {"never": "proved", "empty": "attack"}), ran.text
    assert not list(project.folder.rglob("*.eco"))
    assert project.prove().sources == {"cache"}
    assert "easycrypt: EasyCrypt r2026.06" in project.run("doctor").text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lemma absurd : false.\nproof. admit. qed.", "Absurd.ec:2: `admit`"),
        ("lemma absurd : false.\nproof. admitted.", "Absurd.ec:2: `admitted`"),
        (
            "pragma Proofs:weak.\nlemma absurd : false by smt().",
            "Absurd.ec:1: `pragma Proofs:weak`",
        ),
        (
            'pragma Proofs : report. prover [""].\nlemma absurd : false by smt().',
            "`pragma Proofs:report`",
        ),
        ("time fail lemma absurd : false by done.", "`fail`"),
        ("exit.\nlemma absurd : false by done.", "`exit`"),
        (
            "op (*) (a b : bool) = a. op both = (* ) true.\nlemma absurd : false by admit. (* *)",
            "Absurd.ec:2: `admit`",
        ),
        ("lemma absurd : false.\nproof.", "end-of-file while processing proof"),
        (
            "section.\ndeclare axiom no : false.\nlemma absurd : false by exact no.",
            "pending sections",
        ),
    ],
    ids=["admit", "admitted", "weak", "report", "fail", "exit", "no comment", "proof", "section"],
)
def test_a_file_that_easycrypt_accepts_without_a_proof_fails(absurd, text, cause):
    (absurd.folder / "Absurd.ec").write_text(f"{text}\n")
    assert easycrypt_accepts(absurd)
    assert cause in refusal(absurd)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "op debt = -3%r.\n"
            "module Spin = { proc run() = { while (1 = 1) { } } }.\n"
            "lemma low &m : Pr[Spin.run() @ &m : false] <= debt.\n"
            "proof. byphoare => //; proc; while true; auto. qed.\n"
            "lemma absurd : false.\n"
            "proof. have : forall &m, false; last by done.\n"
            "move=> &m; have := low &m; rewrite Pr[mu_false] /debt; smt(). qed.",
            "Absurd.ec:4: the bound `debt` is refused",
        ),
        (
            "module Idle = { proc run() = { } }.\n"
            "lemma never : phoare [Idle.run : true ==> true] <= 0%r.\n"
            "proof. by proc; seq 0 : true 1%r 1%r 1%r (1%r - 2%r). qed.",
            "Absurd.ec:4: the bound `(1%r - 2%r)` is refused",
        ),
    ],
    ids=["statement", "tactic"],
)
def test_a_false_lemma_that_easycrypt_proves_by_a_negative_bound_fails(absurd, text, cause):
    (absurd.folder / "Absurd.ec").write_text(f"require import AllCore.\n{text}\n")
    assert easycrypt_accepts(absurd)
    assert cause in refusal(absurd)


def test_a_project_names_its_solvers_with_or_without_a_version(project):
    project.append("easycrypt.project", "provers = Z3\nprovers = Z3@99.1\n")
    assert "Z3@99.1" in refusal(project)
    project.edit("easycrypt.project", "provers = Z3@99.1\n", "")
    assert project.prove().status == 0


def test_a_false_lemma_in_a_required_file_fails(absurd):
    (absurd.folder / "Facts.ec").write_text("\nlemma no : false by done.\n")
    (absurd.folder / "Absurd.ec").write_text(
        "require Facts.\nlemma absurd : false by exact Facts.no.\n"
    )
    assert easycrypt_accepts(absurd)
    assert refusal(absurd).startswith("Facts.ec:2")


def test_a_file_cannot_stand_in_for_one_of_the_library(absurd):
    """The library's Bool realises the axiom of FinType, by a proof that nothing checks again."""
    (absurd.folder / "FinType.ec").write_text(
        "require import List.\n"
        "abstract theory FinType. type t. op enum : t list. op card : int.\n"
        "axiom enum_spec : false. end FinType.\n"
    )
    (absurd.folder / "Absurd.ec").write_text(
        "require FinType Bool.\nlemma absurd : false by exact Bool.BoolFin.enum_spec.\n"
    )
    assert easycrypt_accepts(absurd)
    assert "library has a theory FinType" in refusal(absurd)


def test_a_file_may_have_the_name_of_a_theory_that_the_library_does_not_load(project):
    (project.folder / "parts/PRF.eca").write_text("type key.\n")
    project.append(DEFINITIONS, "require PRF.\n")
    ran = project.prove()
    assert ran.status == 0, ran.text


@pytest.mark.skipif(EASYCRYPT and EASYCRYPT.image, reason="a container has none of these settings")
@pytest.mark.parametrize("route", ["environment", "configuration"])
def test_a_theory_that_the_users_settings_supply_is_out_of_reach(absurd, route):
    elsewhere = absurd.folder / "easycrypt"
    elsewhere.mkdir()
    (elsewhere / "Facts.ec").write_text("lemma no : false by done.\n")
    (elsewhere / "easycrypt.conf").write_text(f"[general]\nidirs = {elsewhere}\n")
    (absurd.folder / "Absurd.ec").write_text(
        "require Facts.\nlemma absurd : false by exact Facts.no.\n"
    )
    env = {
        "environment": {"EC_IDIRS": str(elsewhere)},
        "configuration": {"XDG_CONFIG_DIRS": str(absurd.folder)},
    }[route]
    assert easycrypt_accepts(absurd, env=env)
    assert "cannot locate theory `Facts'" in refusal(absurd, env)


def test_every_kind_of_axiom_must_be_allowed_as_it_stands(project):
    project.edit(DEFINITIONS, "0 < size.", "0 < size /\\ size < 0.")
    (project.folder / "parts/lower.ec").write_text("axiom twice : false.\n")
    project.append(
        DEFINITIONS,
        "abstract theory T. op c : int. axiom positive : 0 < c. end T.\n"
        "clone T as Unrealised with op c <- 0.\n"
        "clone T as Realised with op c <- 1 proof * by done.\n"
        "op none : {int | false} as refined.\n"
        "theory Cleared. axiom hidden ['a] (x y : 'a) : x = y. end [*] Cleared.\n"
        "section. declare op b : bool. axiom general : b. end section.\n"
        "require Lower.\n",
    )
    ran = project.prove()
    assert (ran.status, set(ran.verdicts.values())) == (1, {"error"})
    unaccepted = {one["name"]: one["text"] for one in ran.report["results"][0]["unaccepted"]}
    assert unaccepted.keys() == {
        "Definitions.size_positive",
        "Definitions.Unrealised.positive",
        "Definitions.refined",
        "Definitions.Cleared.hidden",
        "Definitions.general",
        "Lower.twice",
    }
    assert unaccepted["Definitions.Unrealised.positive"] == "0 < 0"


def test_a_lemma_must_say_what_is_claimed(project):
    """One run for all ways of saying less, since starting EasyCrypt is what takes the time."""
    bound = "Pr[Game(A).main() @ &m : res]"
    claimed = f"forall (A <: Attacker {{-Game}}) &m, {bound} = 0%r"
    head = "(A <: Attacker {-Game}) &m :"
    project.append(
        THEOREMS,
        f"lemma premise {head} size = 7 => {bound} = 0%r by rewrite (never_wins A).\n"
        f"lemma looser {head} {bound} <= 1%r by rewrite (never_wins A).\n"
        "module Other = { var x : int }.\n"
        f"lemma fewer (A <: Attacker {{-Game, -Other}}) &m : {bound} = 0%r\n"
        "  by exact (never_wins A).\n"
        "section. declare axiom no : false. lemma declared : size = 7 by have := no. end section.\n"
        "op size = 7. lemma redefined : size = 7 by done.\n"
        "lemma aborted : false. proof. abort.\n"
        "lemma forgotten : true by done.\n",
    )
    cases = {
        "premise": (claimed, "misstated"),
        "looser": (claimed, "misstated"),
        "fewer": (claimed, "misstated"),
        "declared": ("size = 7", "misstated"),
        "redefined": ("size = 7", "misstated"),
        "aborted": ("false", "missing"),
        "absent": ("true", "missing"),
        "unreadable": ("sise = (", "error"),
        "smuggled": ("true by done. axiom no : false. lemma other : true", "error"),
    }
    for lemma, (statement, _) in cases.items():
        name = "not_empty" if lemma in ("unreadable", "smuggled") else lemma
        project.append(
            "claims.toml",
            f'[[claim]]\nid = "guess/{lemma}"\nsentence = "So."\nexpected = "proved"\n'
            f'easycrypt = {{ lemma = "{name}", statement = "{statement}" }}\n',
        )
    ran = project.prove()
    sound = {"never": "proved", "empty": "attack"}
    assert ran.verdicts == sound | {lemma: verdict for lemma, (_, verdict) in cases.items()}
    assert "the lemma says" in ran.rows["premise"]["detail"]
    assert [one["lemma"] for one in ran.report["unlisted"]] == ["forgotten"]


def test_a_theorem_covers_a_cell_only_where_its_condition_holds(project):
    project.edit(
        "claims.toml", 'lemma = "never_wins"', 'lemma = "never_wins"\ncovers = ["guess/v/*"]'
    )
    (project.folder / "model.spthy").write_text("theory T begin end\n")
    cells = 'cells = [{ stage = 1, level = "wfs1" }, { stage = 2, level = "wfs1" }]'
    project.append(
        "claims.toml",
        '[provers.tamarin]\nfile = "model.spthy"\nstatements = { wfs1 = "S" }\n'
        '[provers.easycrypt.statements]\nwfs1 = "{stage} <= stages false"\n'
        f'[table]\nprovers = ["tamarin"]\n[[table.row]]\nvariant = "v"\nrole = "server"\n{cells}\n',
    )
    ran = project.prove("--prover", "easycrypt", "--update-record")
    assert ran.verdicts["v/server/1/secrecy"] == "proved"
    assert ran.verdicts["v/server/2/secrecy"] == "misstated"
    table = json.loads(project.run("table", "--json").text)
    assert [cell["proved_by"] for cell in table["cells"]] == [["easycrypt"], []]
    assert table["computational"] == ["easycrypt"]
    assert "1 of 2 cells proved by easycrypt (computational)" in ran.text
    assert (
        "covers it as 1 <= stages false"
        in project.run("explain", "guess/v/server/1", "--full").text
    )
    project.run("report")
    shown = "✓ proved in easycrypt (computational, assuming Definitions.size_positive)"
    assert shown in (project.folder / "report.html").read_text()
