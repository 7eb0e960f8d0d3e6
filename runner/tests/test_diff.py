"""`kemproof diff`, in a user's own repository."""

import pytest

from proverif_models import write_project
from support import needs_proverif

MODEL = """\
(* @lemma secret *) query attacker(hidden).
(* @lemma ends *) query event(End(a)).
process event End(a)"""


@pytest.fixture
def repository(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("temporary")))
    project = write_project(tmp_path, MODEL, secret="proved", ends="reachable")
    project.commit()
    return project


@pytest.fixture
def recorded(repository):
    assert repository.run("prove", "--update-record").status == 0
    repository.commit()
    return repository


def totals(ran):
    return ran.status, ran.text.splitlines()[-1].partition(": ")[2]


@needs_proverif
def test_a_broken_claim_is_lost_and_nothing_is_written(recorded):
    recorded.edit("model.pv", "process ", "process out(net, hidden); ")
    recorded.git("add", "--all")
    ran = recorded.run("diff")
    assert totals(ran) == (1, "1 lost, 0 gained, 1 unchanged, 0 not checked here")
    assert "lost:\n  p/secret\n" in ran.text
    assert "proverif: attack, where `proved` is claimed" in ran.text
    assert recorded.git("status", "--short") == "M  model.pv\n"


@needs_proverif
def test_what_the_old_record_lacks_is_gained_or_failing(recorded):
    recorded.edit("model.pv", "process event End(a)", "process event End(b)")
    expected = "0 lost, 1 gained, 1 failing anew, 0 unchanged, 0 not checked here"
    assert totals(recorded.run("diff", "HEAD~1")) == (1, expected)


@needs_proverif
def test_a_claim_that_was_turned_round_is_not_unchanged(recorded):
    recorded.edit("model.pv", "process ", "process out(net, hidden); ")
    recorded.edit("claims.toml", '"proved"', '"attack"')
    ran = recorded.run("diff")
    assert totals(ran) == (1, "1 lost, 1 gained, 1 unchanged, 0 not checked here")
    assert "the claim now says something else" in ran.text


@needs_proverif
def test_a_claim_that_was_dropped_is_lost_unless_it_is_filtered_out(recorded):
    recorded.edit("claims.toml", "p/secret", "p/renamed")
    ran = recorded.run("diff")
    assert totals(ran) == (1, "1 lost, 1 gained, 0 unchanged, 1 as recorded, 0 not checked here")
    assert "no longer claimed" in ran.text
    assert recorded.run("diff", "--only", "p/ends").status == 0


@needs_proverif
def test_a_stale_record_vouches_for_nothing(recorded):
    recorded.append("model.pv", "; event End(b)")
    recorded.commit()
    assert totals(recorded.run("diff")) == (0, "0 lost, 2 gained, 0 unchanged, 0 not checked here")


@needs_proverif
def test_after_a_comment_the_record_speaks_and_no_prover_is_needed(recorded):
    recorded.edit("model.pv", "process ", "(* The whole protocol. *)\nprocess ")
    for environment in (None, recorded.with_git_alone()):
        ran = recorded.run("diff", env=environment)
        expected = "0 lost, 0 gained, 0 unchanged, 2 as recorded, 0 not checked here"
        assert totals(ran) == (0, expected)
        assert ran.text.splitlines()[-1].startswith("NO PROVER RAN. ")
    assert recorded.run("diff", "--require-all", env=recorded.with_git_alone()).status == 3


@needs_proverif
@pytest.mark.parametrize("option", ["--recheck", "--no-cache"])
def test_the_provers_run_on_request_and_then_are_needed(recorded, option):
    ran = recorded.run("diff", option)
    assert totals(ran) == (0, "0 lost, 0 gained, 2 unchanged, 0 not checked here")
    assert ("cached" in ran.text) == (option == "--recheck")
    ran = recorded.run("diff", option, env=recorded.with_git_alone())
    assert totals(ran) == (3, "0 lost, 0 gained, 0 unchanged, 2 not checked here")


@needs_proverif
def test_a_lemma_with_no_claim_fails_though_no_prover_runs(recorded):
    recorded.edit("model.pv", "process ", "(* @lemma more *) query attacker(a).\nprocess ")
    ran = recorded.run("diff")
    assert (ran.status, "no claim lists the lemma more" in ran.text) == (1, True)


@needs_proverif
def test_without_the_prover_an_edit_is_unconfirmed(recorded):
    recorded.edit("model.pv", "process ", "process out(net, hidden); ")
    ran = recorded.run("diff", env=recorded.with_git_alone())
    assert totals(ran) == (1, "0 lost, 0 gained, 2 unconfirmed, 0 unchanged, 0 not checked here")


@pytest.mark.parametrize("revision", ["no-such-branch", "HEAD:claims.toml", "a b"])
def test_an_unknown_revision_is_named(repository, revision):
    ran = repository.run("diff", revision)
    assert ran.status == 2
    assert f"`{revision}` is not a revision" in ran.text


def test_a_folder_outside_git_is_named(tmp_path):
    project = write_project(tmp_path, MODEL, secret="proved", ends="reachable")
    ran = project.run("diff", env={"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)})
    assert ran.status == 2
    assert "is not in a git repository" in ran.text
