"""Theories that Tamarin accepts, though its verdicts on them would be empty or wrong."""

import pytest

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import Project, needs_tamarin

TICKETS = """\
rule Issue: [ Fr(~code) ] --[ Issued(~code) ]-> [ Open(~code), Out(~code) ]
rule Punch: [ Open(code) ] --[ Punched(code) ]-> [ ]
"""
PUNCHED = 'lemma goal: "All code #p. Punched(code) @ p ==> Ex #i. Issued(code) @ i"'


def write_project(folder, body, expected="proved"):
    (folder / "model.spthy").write_text(f"theory Ticket begin\n{TICKETS}{body}\nend\n")
    (folder / "claims.toml").write_text(
        f"""
        version = 1
        protocol = "t"
        provers.tamarin.file = "model.spthy"
        [[claim]]
        id = "t/goal"
        sentence = "."
        expected = "{expected}"
        tamarin.lemma = "goal"
        """
    )
    return Project(folder)


def refusal(folder, body):
    ran = write_project(folder, body).prove()
    assert (ran.status, ran.verdicts) == (1, {"goal": "error"}), ran.text
    return ran.rows["goal"]["detail"]


@needs_tamarin
@pytest.mark.parametrize(
    ("body", "action"),
    [
        ('lemma goal: "All c #i #k. Isued(c) @ i & K(c) @ k ==> F"', "Isued"),
        ('lemma goal: "All c d #i #k. Issued(c, d) @ i & K(c) @ k ==> F"', "Issued"),
        ('lemma goal: "All c #i. Open(c) @ i ==> F"', "Open"),
        (
            "predicate: Given(c) <=> Ex #i. Isued(c) @ i\n"
            'lemma goal: "All c #k. K(c) @ k & Given(c) ==> F"',
            "Isued",
        ),
        (f'restriction r: "All c #i. Issued(c) @ i ==> Ex #j. Paid(c) @ j"\n{PUNCHED}', "Paid"),
        ('// --[ Lost(c) ]->\nlemma goal: "All c #i. Lost(c) @ i ==> F"', "Lost"),
    ],
    ids=["name", "arity", "state fact", "predicate", "restriction", "only in a comment"],
)
def test_an_action_that_no_rule_has_is_refused(tmp_path, body, action):
    assert action in refusal(tmp_path, body)


@needs_tamarin
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (
            'restriction follows: "All c #t. Issued(c) @ t & last(#t) ==> F"\n'
            'lemma goal [use_induction]: "All c #t. Issued(c) @ t ==> F"',
            "model.spthy:4: the restriction `follows` uses `last`",
        ),
        (
            'restriction either: "(All c #t. Issued(c) @ t ==> F)'
            f' | (All c #t. Punched(c) @ t ==> F)"\n{PUNCHED}',
            "the restriction `either` does not start with `All`",
        ),
        (
            "macros: swap(x, y) = <y, x>\n"
            "rule Start: [ Fr(~id) ] --> [ Pair(~id, <'a', 'b'>) ]\n"
            "rule Swap: [ Pair(~id, <x, y>) ] --> [ Pair(~id, swap(x, y)) ]\n" + PUNCHED,
            "the looping fact `Pair` holds the macro `swap`",
        ),
    ],
    ids=["last", "ignored restriction", "macro in a looping fact"],
)
def test_what_is_known_to_be_unsound_is_refused(tmp_path, body, cause):
    assert cause in refusal(tmp_path, body)


@needs_tamarin
@pytest.mark.parametrize(
    "body",
    [
        "lemma goal: \"All c #p. Punched(c) @ p ==> not (c = 'Lost(c) @ i & last(#i)')\"",
        f'restriction r: "not (Ex c #i #j. Punched(c) @ i & Punched(c) @ j & i < j)"\n{PUNCHED}',
        f"rule Check: [ In(<x, y>) ] --[ _restrict(x = y) ]-> [ ]\n{PUNCHED}",
        "process: new n; event Begun(n); event Ended(n)\n"
        'lemma goal: "All n #e. Ended(n) @ e ==> Ex #b. Begun(n) @ b"',
    ],
    ids=["constant", "negated restriction", "embedded restriction", "process"],
)
def test_what_only_looks_alike_is_proved(tmp_path, body):
    ran = write_project(tmp_path, body).prove()
    assert (ran.status, ran.verdicts) == (0, {"goal": "proved"}), ran.text


@pytest.mark.parametrize(
    ("body", "topic"),
    [
        (PUNCHED.replace("goal", "goal [use_induction]"), "induction"),
        (PUNCHED.replace("goal", "helper [sources]") + f"\n{PUNCHED}", "induction"),
        (f"builtins: natural-numbers\n{PUNCHED}", "natural numbers"),
        (f"process: new n; out(n)\n{PUNCHED}", "a process"),
    ],
)
def test_a_known_bug_is_named_only_where_its_feature_is_used(tmp_path, body, topic):
    def named(text):
        workspace = Workspace.open(write_project(tmp_path, text).folder / "claims.toml", PROVERS)
        return any(topic in bug for bug in workspace.known_bugs(workspace.evidence[0], "1.12.0"))

    assert named(body)
    assert not named(PUNCHED)


@needs_tamarin
def test_a_known_bug_stands_beside_the_verdict_everywhere(tmp_path):
    project = write_project(tmp_path, PUNCHED.replace("goal", "goal [use_induction]"))
    bug = "induction may misjudge"
    ran = project.prove("--update-record")
    assert (ran.status, bug in ran.text) == (0, True)
    assert any(bug in one for one in ran.rows["goal"]["known_bugs"])
    assert bug in project.run("explain", "t/goal", "--full").text
    assert project.run("report").status == 0
    assert bug in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("command", ["prove", "doctor"])
def test_includes_that_never_end_are_refused(project, command):
    project.append("parts/rules.spthy", '#include "again.spthy"\n')
    (project.folder / "parts/again.spthy").write_text('#include "rules.spthy"\n')
    ran = project.run(command)
    assert ran.status == 2
    assert "never end: parts/rules.spthy includes parts/again.spthy includes" in ran.text


def test_includes_that_multiply_are_refused(project):
    project.append("parts/rules.spthy", '#include "0.spthy"\n')
    for level in range(40):
        (project.folder / f"parts/{level}.spthy").write_text(f'#include "{level + 1}.spthy"\n' * 2)
    (project.folder / "parts/40.spthy").write_text("")
    ran = project.run("prove")
    assert ran.status == 2
    assert "at most 1000 includes" in ran.text
