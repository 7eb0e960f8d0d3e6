"""Shards write one record between them, at once or through one job."""

import json

import pytest

from support import Project, needs_coq, needs_tamarin


@pytest.fixture
def proofs(tmp_path):
    return Project.copy_of("coq", tmp_path)


def handed_over(project, shards):
    names = [f"shard-{index}.json" for index in range(1, shards + 1)]
    for index, name in enumerate(names, 1):
        assert project.run("prove", "--shard", f"{index}/{shards}", "--verdicts", name).status == 0
    return names


@needs_coq
def test_shards_that_run_at_once_lose_no_entry(proofs):
    shards = [proofs.start("--shard", f"{index}/3", "--update-record") for index in (1, 2, 3)]
    for shard in shards:
        shard.communicate()
    assert [shard.returncode for shard in shards] == [0, 0, 0]
    assert len(json.loads(proofs.record.read_text())["entries"]) == 3
    assert proofs.run("doctor").status == 0


@needs_tamarin
def test_a_job_with_no_prover_records_verdicts_and_attacks(project):
    names = handed_over(project, 2)
    assert not project.record.exists()
    no_prover = project.without_provers()
    assert project.run("record", *names, env=no_prover).status == 0
    assert "receive" in project.run("explain", "envelope/replay", env=no_prover).text
    assert project.prove().status == 0


@needs_coq
def test_a_shard_that_is_missing_leaves_the_record_stale(proofs):
    first, second = handed_over(proofs, 2)
    ran = proofs.run("record", first)
    assert (ran.status, "the record is stale" in ran.text) == (1, True)
    assert proofs.run("record", second).status == 0


@needs_coq
def test_verdicts_on_other_inputs_are_refused(proofs):
    names = handed_over(proofs, 1)
    proofs.edit("theories/Definitions.v", "n + n", "0")
    ran = proofs.run("record", *names)
    assert (ran.status, proofs.record.exists()) == (2, False)
    assert "is for other inputs" in ran.text


def test_files_with_no_verdict_record_nothing(proofs):
    proofs.run("prove", "--verdicts", "none.json", env=proofs.without_provers())
    assert (proofs.run("record", "none.json").status, proofs.record.exists()) == (3, False)
