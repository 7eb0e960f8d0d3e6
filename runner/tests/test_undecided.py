"""Claims that are undecided, and claims that there is no run."""

import pytest

from small_models import SIZES, TICKET
from support import Project, needs_coq, needs_tamarin

LOOP = """
    rule Start: [ Fr(~x) ] --[ Started(~x) ]-> [ Loop(~x) ]
    rule Again: [ Loop(x) ] --[ Looped(x) ]-> [ Loop(x) ]
    lemma endless [reuse]: "All x #l. Looped(x) @ #l ==> Ex #s. Started(x) @ #s"
    lemma after: "All x #a #b. Started(x) @ a & Started(x) @ b ==> #a = #b"
"""


@pytest.fixture
def unfinished(tmp_path):
    project = Project.of(tmp_path, {"Sizes.v": f"{SIZES}Lemma todo : 1 = 1. Admitted.\n"})
    assert project.run("init", "Sizes.v", "--accept-assumptions").status == 0
    return project


@needs_coq
def test_it_shows_everywhere_and_never_counts_as_proved(unfinished):
    ran = unfinished.prove("--update-record", "--junit", "junit.xml")
    assert (ran.status, ran.rows["todo"]["status"]) == (0, "undecided")
    assert "OK: 2 as claimed, 0 failed, 0 not checked here, 1 undecided" in ran.text
    assert "undecided, and so not proved:\n  Sizes/todo" in ran.text
    assert '<skipped message="undecided"' in (unfinished.folder / "junit.xml").read_text()
    assert "todo" not in unfinished.record.read_text()
    assert "undecided in coq, and so not proved" in unfinished.run("explain", "Sizes/todo").text
    unfinished.run("report")
    page = (unfinished.folder / "report.html").read_text()
    assert "2 of 3 claims stand" in page
    assert "Undecided, and so not proved: 1 claim" in page
    ran = unfinished.run("doctor")
    assert (ran.status, "3 claims, 1 undecided; the record matches" in ran.text) == (0, True)
    unfinished.commit()
    ran = unfinished.run("diff")
    assert (ran.status, "1 undecided" in ran.text) == (0, True)


@needs_coq
def test_a_run_of_nothing_else_does_not_pass(unfinished):
    ran = unfinished.prove("--only", "Sizes/todo")
    assert (ran.status, "NOTHING CHECKED" in ran.text) == (3, True)


@needs_coq
@pytest.mark.parametrize(
    ("new", "words"),
    [("Lemma todo : 1 = 1. easy. Qed.", 'write expected = "proved"'), ("", "no theorem `todo`")],
)
def test_it_fails_once_it_is_decided_or_gone(unfinished, new, words):
    unfinished.edit("Sizes.v", "Lemma todo : 1 = 1. Admitted.", new)
    ran = unfinished.prove()
    assert (ran.status, words in ran.text) == (1, True)


@needs_coq
def test_diff_counts_a_claim_that_becomes_undecided_as_lost(unfinished):
    unfinished.prove("--update-record")
    unfinished.commit()
    unfinished.edit("Sizes.v", "Proof. reflexivity. Qed.", "Admitted.")
    unfinished.edit(
        "claims.toml", '`empty\'` holds."\nexpected = "proved"', '."\nexpected = "undecided"'
    )
    ran = unfinished.run("diff")
    assert ran.status == 1
    assert "the claim now says something else" in ran.text


@needs_coq
def test_in_coq_there_is_no_run_if_the_negation_is_proved(tmp_path):
    project = Project.of(tmp_path, {"Main.v": "Lemma none : ~ (0 = 1). easy. Qed.\n"})
    project.run("init", "Main.v")
    project.edit("claims.toml", '"proved"', '"unreachable"')
    assert project.prove().verdicts == {"none": "misstated"}
    project.edit("claims.toml", "0 <> 1", "0 = 1")
    assert project.prove().verdicts == {"none": "unreachable"}


@needs_tamarin
def test_a_false_helper_cannot_make_a_run_unreachable(tmp_path):
    project = Project.of(tmp_path, {"ticket.spthy": TICKET})
    project.run("init", "ticket.spthy")
    helper = 'lemma no [reuse]: "All c #p. Punched(c) @ p ==> F"\nlemma punched:'
    project.edit("ticket.spthy", "lemma punched:", helper)
    project.edit("claims.toml", '"reachable"', '"unreachable"')
    assert project.prove().verdicts["punched"] == "reachable"


@needs_tamarin
@pytest.mark.alone
def test_a_lemma_that_does_not_end_is_left_to_the_slow_tier_and_assumed_by_none(tmp_path):
    project = Project.of(tmp_path, {"ticket.spthy": TICKET.replace("// more", LOOP)})
    assert project.run("init", "ticket.spthy", "--timeout", "4").status == 0
    assert (project.expected["endless"], project.expected["after"]) == ("undecided", "proved")
    ran = project.prove("--no-cache")
    assert (ran.status, ran.verdicts["endless"], ran.verdicts["after"]) == (0, None, "proved")
    assert "ticket/endless (tamarin, in the slow tier)" in ran.text


@needs_tamarin
@pytest.mark.alone
def test_what_has_no_verdict_when_the_time_is_up_is_undecided(tmp_path):
    project = Project.of(tmp_path, {"ticket.spthy": TICKET.replace("// more", LOOP)})
    assert project.run("init", "ticket.spthy", "--total", "6", "--jobs", "2").status == 0
    assert (project.expected["endless"], project.expected["punched"]) == ("undecided", "reachable")
