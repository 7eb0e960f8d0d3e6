"""A claim that still verifies, but now says something else, is restated."""

import pytest

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import Project, needs_proverif, needs_tamarin

RULES = "parts/rules.spthy"
SECRET = '"All message #s #k. Sent(message) @ #s & K(message) @ #k ==> F"'
PREDICATES = """\
predicates:
  Hidden(m) <=> not (Ex #k. K(m) @ #k),
  Unused(m) <=> Ex #r. Received(m) @ #r
"""
CLAIMS = {
    "tamarin": "envelope/message",
    "proverif": "envelope/spare",
    "coq": "double/grows",
    "easycrypt": "guess/never",
}


def project_of(prover, folder):
    project = Project.copy_of(prover, folder)
    if prover == "tamarin":
        project.append(RULES, PREDICATES)
        project.edit("model.spthy", SECRET, '"All m #s. Sent(m) @ #s ==> Hidden(m)"')
    return project


def meaning(project, prover):
    workspace = Workspace.open(project.folder / project.claims, PROVERS)
    return workspace.full_statement(workspace.claims[CLAIMS[prover]].evidence[0])


def changes_by(edit, prover, folder):
    project = project_of(prover, folder)
    before = meaning(project, prover)
    project.edit(*edit)
    after = meaning(project, prover)
    changes = list(after.changes_from(before))
    assert bool(changes) == (after.digest != before.digest)
    return [change.splitlines()[0].removesuffix(":") for change in changes]


@pytest.mark.parametrize(
    ("prover", "edit", "part"),
    [
        ("tamarin", ("model.spthy", "==> Hidden(m)", "==> T"), "the lemma"),
        ("tamarin", (RULES, "K(m) @ #k),", "K(m) @ #k & F),"), "the predicate Hidden"),
        (
            "tamarin",
            (RULES, "rule send:", 'restriction no: "All m #s. Sent(m) @ #s ==> F"\nrule send:'),
            "the restriction no",
        ),
        (
            "tamarin",
            (RULES, "Sent(~message) ]", "Sent(~message), _restrict(F) ]"),
            "the restrictions within send",
        ),
        ("proverif", ("parts/roles.pvl", "(wanted).", "(seal(a, wanted))."), "the def Hidden"),
        ("proverif", ("model.pv", "Hidden(spare)", "Hidden(shared)"), "the lemma"),
        (
            "proverif",
            ("model.pv", "process (", "restriction event(Stolen) ==> false.\nprocess ("),
            "the restrictions",
        ),
        (
            "proverif",
            ("model.pv", "process (", "set attacker = passive.\nprocess ("),
            "the setting attacker",
        ),
        (
            "coq",
            ("theories/Definitions.v", "forall n, n <= double n", "True"),
            "the definition of NeverShrinks",
        ),
        ("coq", ("theories/Definitions.v", "n + n", "n"), "the definition of double"),
        ("coq", ("claims.toml", '"NeverShrinks"', '"True"'), "the claimed statement"),
        ("easycrypt", ("parts/Definitions.ec", "A.guess();", ""), "the definition of Game"),
        (
            "easycrypt",
            ("claims.toml", '"0 < size"', '"false"'),
            "the axiom Definitions.size_positive",
        ),
    ],
)
def test_the_part_that_changed_is_named(tmp_path, prover, edit, part):
    assert changes_by(edit, prover, tmp_path)[0] == part


@pytest.mark.parametrize(
    ("prover", "edit"),
    [
        ("tamarin", ("model.spthy", "==> Hidden(m)", "==>\n  Hidden( m )")),
        ("tamarin", ("model.spthy", "is_secret:", "is_secret [use_induction]: // a hint")),
        ("tamarin", (RULES, "Received(m) @ #r", "Made(m) @ #r")),
        ("tamarin", (RULES, "Out(senc(~message, ~key))", "Out(~message)")),
        ("proverif", ("parts/roles.pvl", "query attacker", "(* why *) query  attacker")),
        ("proverif", ("parts/roles.pvl", "out(net, shared)", "out(net, spare)")),
        ("coq", ("theories/Definitions.v", "n + n.", "n + n. (* why *) Definition one := 1.")),
        ("easycrypt", ("parts/Definitions.ec", "then 2 else 1", "then 3 else 1")),
    ],
)
def test_comments_hints_rules_and_unused_definitions_restate_nothing(tmp_path, prover, edit):
    assert changes_by(edit, prover, tmp_path) == []


@pytest.mark.parametrize(
    ("prover", "edits", "shown"),
    [
        pytest.param(
            "tamarin",
            [
                (RULES, "Out(senc(~message, ~key))", "Out(senc(~message, ~key)), Out(~message)"),
                ("model.spthy", '"All m #s. Sent(m) @ #s ==> Hidden(m)"', '"T"'),
            ],
            "- All m #s. Sent(m) @ #s ==> Hidden(m)\n    + T\n",
            marks=needs_tamarin,
        ),
        pytest.param(
            "proverif",
            [("parts/roles.pvl", "attacker(wanted).", "attacker(wanted) ==> event(Stolen).")],
            "+ query attacker(wanted) ==> event(Stolen).\n",
            marks=needs_proverif,
        ),
    ],
    ids=["gutted lemma", "weakened def"],
)
def test_diff_shows_it_and_fails_even_once_it_is_recorded(tmp_path, prover, edits, shown):
    project = project_of(prover, tmp_path)
    assert project.prove("--update-record").status == 0
    project.commit()
    for edit in edits:
        project.edit(*edit)
    assert "it has been restated since it was recorded" in project.prove().text
    recording = project.prove("--update-record")
    assert recording.status == 0
    assert f"another statement than before: {CLAIMS[prover]}\n" in recording.text
    for environment in (None, project.with_git_alone()):
        ran = project.run("diff", env=environment)
        assert ran.status == 1
        assert f"restated:\n  {CLAIMS[prover]}\n" in ran.text
        assert shown in ran.text
