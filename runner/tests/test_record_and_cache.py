"""An old verdict is never taken for a new one."""

import json

import pytest

from support import needs_tamarin

pytestmark = needs_tamarin

LEAK = (
    "parts/rules.spthy",
    "Out(senc(~message, ~key))",
    "Out(senc(~message, ~key)), Out(~message)",
)
HARMLESS = ("parts/rules.spthy", "rule send:", "rule send_message:")


@pytest.fixture
def recorded(project):
    assert project.prove("--update-record").status == 0
    return project


def test_a_second_run_comes_from_the_cache_and_says_so(project):
    assert project.prove().sources == {"prover"}
    again = project.prove()
    assert (again.status, again.sources) == (0, {"cache"})
    assert "4 verdicts came from the cache" in again.text
    assert project.prove("--no-cache").sources == {"prover"}
    assert not project.record.exists()


def test_an_edit_to_an_included_file_defeats_the_cache(project):
    project.prove()
    project.edit(*LEAK)
    ran = project.prove()
    assert (ran.status, ran.verdicts["message"], ran.sources) == (1, "attack", {"prover"})


@pytest.mark.parametrize("junk", ["", "[]", '{"version": 1, "value": 7}', '{"version": 9}'])
def test_a_damaged_cache_is_only_a_miss(project, private_cache, junk):
    project.prove()
    for entry in private_cache.glob("results/*/*.json"):
        entry.write_text(junk)
    ran = project.prove()
    assert (ran.status, ran.sources) == (0, {"prover"})


def test_a_cache_that_cannot_be_written_is_no_failure(project, private_cache):
    (private_cache / "results").write_text("a file in the folder's place")
    assert project.prove().status == 0


def test_the_record_is_not_a_fresh_verdict(recorded):
    ran = recorded.prove(env=recorded.without_provers())
    assert (ran.status, set(ran.verdicts.values())) == (3, {None})
    assert "NOTHING CHECKED: 0 as claimed, 0 failed, 4 not checked here" in ran.text


def test_an_edit_to_an_included_file_stales_the_record(recorded):
    recorded.edit(*HARMLESS)
    for environment, what_if in ((None, 0), (recorded.without_provers(), 3)):
        ran = recorded.prove(env=environment)
        assert ran.status == 1
        assert "its inputs have changed" in ran.text
        assert recorded.prove("--what-if", env=environment).status == what_if
    assert recorded.prove("--update-record").status == 0
    assert recorded.prove().status == 0


def test_what_if_still_fails_for_an_attack(recorded):
    recorded.edit(*LEAK)
    assert recorded.prove("--what-if").status == 1


def test_a_recorded_attack_fails_where_no_prover_runs(recorded):
    recorded.edit(*LEAK)
    assert recorded.prove("--update-record").status == 1
    ran = recorded.prove(env=recorded.without_provers())
    assert ran.status == 1
    assert "the record says `attack`" in ran.text


def test_the_record_must_agree_with_the_prover(recorded):
    recorded.edit(recorded.record.name, '"verdict": "attack"', '"verdict": "proved"')
    ran = recorded.prove()
    assert (ran.status, ran.verdicts["replay"]) == (1, "attack")
    assert "the record says `proved`" in ran.text


def test_another_version_must_agree_on_verdicts_only(recorded):
    document = json.loads(recorded.record.read_text())
    for entry in document["entries"]:
        entry["prover_version"] = "another"
    recorded.record.write_text(json.dumps(document))
    assert recorded.prove("--no-cache").status == 0


def test_recording_the_same_verdicts_changes_nothing(recorded):
    before = recorded.record.read_bytes()
    assert recorded.prove("--update-record", "--no-cache", "--only", "envelope/key").status == 0
    assert recorded.record.read_bytes() == before


def test_only_a_prover_writes_the_record(recorded):
    before = recorded.record.read_bytes()
    recorded.edit(*HARMLESS)
    assert recorded.prove("--update-record", env=recorded.without_provers()).status == 1
    recorded.edit("parts/rules.spthy", "rule receive:", "rule receive")
    assert recorded.prove("--update-record").status == 1
    assert recorded.record.read_bytes() == before


@pytest.mark.parametrize("options", [[], ["--require-all"]])
def test_a_run_in_which_every_claim_is_slow_has_checked_nothing(recorded, options):
    recorded.edit("claims.toml", 'file = "model.spthy"', 'file = "model.spthy"\ntier = "slow"')
    ran = recorded.prove(*options)
    assert ran.status == 3
    assert "NOTHING CHECKED" in ran.text


def test_the_slow_tier_is_held_to_its_record(project):
    project.edit("claims.toml", '"received_once"', '"received_once", tier = "slow"')
    assert project.prove("--update-record").status == 1
    assert project.prove("--update-record", "--slow").status == 0
    ran = project.prove()
    assert (ran.status, ran.verdicts["replay"]) == (0, None)
    assert project.prove("--only", "envelope/replay").verdicts == {"replay": "attack"}
    project.edit(*HARMLESS)
    assert project.prove("--update-record").status == 1
