"""An assumption is red until the claims file accepts it, and then stands beside each verdict."""

import re

import pytest

from small_models import LOCKER, SIZES, TICKET
from support import Project, needs_coq, needs_proverif, needs_tamarin

KEM = "functions: capsule/2, shared/2, open/2\nequations: open(capsule(k, r), k) = shared(k, r)\n"
BY_EXTENSIONALITY = """
    From Coq Require Import FunctionalExtensionality.
    Theorem same : (fun n => 0 + n) = (fun n : nat => n + 0).
    Proof. apply functional_extensionality. intro n. apply plus_n_O. Qed.
"""
CASES = [
    pytest.param(
        "ticket.spthy",
        TICKET.replace("// more", KEM),
        "Subterm Convergence Warning",
        ("= shared(k, r)", "= shared(k, r), open(shared(k, r), r) = capsule(r, k)"),
        marks=needs_tamarin,
        id="warning",
    ),
    pytest.param(
        "ticket.spthy",
        TICKET.replace("// more", 'restriction equal: "All x y #i. Eq(x, y) @ i ==> x = y"'),
        "absent action",
        ("Eq(x, y) @ i ==> x = y", "Issued(x, y) @ i ==> Ex #j. Paid(x) @ j"),
        marks=needs_tamarin,
        id="idle restriction",
    ),
    pytest.param(
        "locker.pv",
        f"set privateCommOnPublicTerms = false.\n{LOCKER}",
        "privateCommOnPublicTerms",
        ("(* more *)", "set predicatesImplementable = nocheck."),
        marks=needs_proverif,
        id="setting",
    ),
    pytest.param(
        "locker.pv",
        LOCKER.replace("(* more *)", "axiom x: bitstring; event(Opened(x)) ==> x = pin."),
        "axiom",
        ("==> x = pin.", "==> x = pin.\naxiom event(Opened(code)) ==> false."),
        marks=needs_proverif,
        id="ProVerif axiom",
    ),
    pytest.param(
        "Main.v",
        "Axiom small : 0 < 1.\nTheorem uses : True.\nProof. exact (let _ := small in I). Qed.\n",
        "small",
        ("Axiom small : 0 < 1.", "Axiom small : 1 < 0."),
        marks=needs_coq,
        id="Coq axiom",
    ),
]


def confirm(project):
    """Takes the comment signs from the assumptions that `init` has listed."""
    claims = project.folder / "claims.toml"
    listed = re.compile(r"(?m)^# (?=\[\[assumption)(?:.+\n)+")
    claims.write_text(listed.sub(lambda it: re.sub(r"(?m)^# ", "", it[0]), claims.read_text()))


@pytest.mark.parametrize(("name", "text", "assumption", "another"), CASES)
def test_it_is_listed_then_stated_and_a_new_one_is_red(tmp_path, name, text, assumption, another):
    project = Project.of(tmp_path, {name: text})
    ran = project.run("init", name)
    assert (ran.status, assumption in ran.text) == (1, True), ran.text
    ran = project.prove()
    assert (ran.status, {row["status"] for row in ran.rows.values()}) == (1, {"failed"})
    unconfirmed = (project.folder / "claims.toml").read_text()

    confirm(project)
    for _ in ("the prover", "the cache"):
        ran = project.prove("--update-record")
        assert ran.status == 0, ran.text
        assert all(row["assumptions"][0]["name"] == assumption for row in ran.rows.values())
        assert ran.text.count(f", assuming {assumption}") == len(ran.rows)
        assert ran.text.rstrip().endswith(f"; {len(ran.rows)} under assumptions")
    claim, absent = ran.report["results"][0]["claim"], project.without_provers()
    assert f"assuming {assumption}" in " ".join(
        project.run("explain", claim, env=absent).text.split()
    )
    project.run("report", env=absent)
    assert f"assuming {assumption}" in (project.folder / "report.html").read_text()

    project.edit(name, *another)
    ran = project.prove("--what-if")
    assert ran.status == 1
    assert all(row["unaccepted"] for row in ran.rows.values())
    project.edit(name, *reversed(another))

    (project.folder / "claims.toml").write_text(unconfirmed)
    assert project.prove("--what-if").status == 1
    assert project.run("doctor").status == 1


@needs_coq
def test_a_theorem_names_just_the_axioms_that_it_uses(tmp_path):
    project = Project.of(tmp_path, {"Sizes.v": SIZES + BY_EXTENSIONALITY})
    assert project.run("init", "Sizes.v", "--accept-assumptions").status == 0
    rows = project.prove("--update-record").rows
    assert [claim for claim, row in rows.items() if row["assumptions"]] == ["same"]
    assert (
        "assuming"
        not in project.run("explain", "Sizes/never_zero", env=project.without_provers()).text
    )


@needs_coq
def test_what_a_failure_prints_is_what_to_add(tmp_path):
    project = Project.of(tmp_path, {"Sizes.v": BY_EXTENSIONALITY})
    project.run("init", "Sizes.v")
    project.append("claims.toml", re.search(r"\n\[\[assumption(.+\n)+", project.prove().text)[0])
    assert project.prove().status == 0


@needs_coq
def test_an_update_accepts_only_when_told_to(tmp_path):
    project = Project.of(tmp_path, {"Sizes.v": BY_EXTENSIONALITY})
    project.run("init", "Sizes.v")
    assert (project.run("init", "--update").status, project.prove().status) == (1, 1)
    assert (project.folder / "claims.toml").read_text().count("[[assumption]]") == 1
    assert project.run("init", "--update", "--accept-assumptions").status == 0
    assert project.prove().status == 0


@needs_coq
def test_an_update_accepts_for_claims_that_a_person_wrote(tmp_path):
    project = Project.copy_of("coq", tmp_path)
    project.append("theories/Facts.v", "Axiom spare : 0 < 1.\n")
    assert project.prove().status == 1
    assert project.run("init", "--update", "--accept-assumptions").status == 0
    assert project.prove().status == 0


@needs_coq
def test_an_admitted_theorem_is_never_proved_and_nor_is_one_from_false(tmp_path):
    text = (
        "Lemma todo : 1 = 2. Admitted.\nLemma uses : 2 = 1. Proof. symmetry. exact todo. Qed.\n"
        "Axiom no : False.\nLemma any : 3 = 4. Proof. destruct no. Qed.\n"
    )
    project = Project.of(tmp_path, {"Main.v": text})
    project.run("init", "Main.v", "--accept-assumptions")
    assert project.expected == {"todo": "undecided", "uses": "proved", "any": "undecided"}
    assert project.prove().rows["uses"]["assumptions"] == [{"name": "todo", "text": "1 = 2"}]
    claims = project.folder / "claims.toml"
    claims.write_text(claims.read_text().replace('"undecided"', '"proved"'))
    verdicts = project.prove().verdicts
    assert verdicts == {"todo": "inconclusive", "uses": "proved", "any": "inconclusive"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        pytest.param(
            "t.spthy",
            TICKET.replace("Issued(c, p) @ i & K(p)", "Isued(p) @ i & K(p)"),
            marks=needs_tamarin,
        ),
        pytest.param(
            "t.spthy", TICKET.replace("Punched(c) @ q", "Puched(c) @ q"), marks=needs_tamarin
        ),
        pytest.param(
            "l.pv",
            LOCKER.replace("(* more *)", "event Lost. query event(Lost)."),
            marks=needs_proverif,
        ),
    ],
    ids=["premise", "run", "event"],
)
def test_an_empty_lemma_cannot_be_accepted_and_fails_alone(tmp_path, name, text):
    project = Project.of(tmp_path, {name: text})
    assert project.run("init", name, "--accept-assumptions").status == 1
    claims = project.folder / "claims.toml"
    written = claims.read_text()
    for expected in ("undecided", "proved", "unreachable"):
        claims.write_text(written.replace('"undecided"', f'"{expected}"'))
        ran = project.prove()
        assert ran.status == 1
        assert [row["verdict"] for row in ran.rows.values() if row["status"] == "failed"] == [
            "error"
        ]


@needs_tamarin
def test_an_excuse_that_no_rule_gives_can_be_accepted(tmp_path):
    text = TICKET.replace("K(p) @ k ==> F", "K(p) @ k ==> Ex #r. Revealed(p) @ r")
    project = Project.of(tmp_path, {"ticket.spthy": text})
    assert project.run("init", "ticket.spthy", "--accept-assumptions").status == 0
    assert "Revealed/1" in project.prove().rows["pin_is_secret"]["assumptions"][0]["text"]


@needs_tamarin
def test_what_makes_tamarin_unsound_cannot_be_accepted(tmp_path):
    last = 'restriction r: "All c #t. Punched(c) @ t & last(#t) ==> F"'
    project = Project.of(tmp_path, {"ticket.spthy": TICKET.replace("// more", last)})
    ran = project.run("init", "ticket.spthy", "--accept-assumptions")
    assert (ran.status, "uses `last`" in ran.text) == (1, True)
    assert not (project.folder / "claims.toml").exists()
