"""The last lines of `prove` say what happened and what to type, and what they say works."""

import shlex

import pytest

from samples import record_all
from support import Project, needs_coq


def ending(ran, lines):
    return ran.text.splitlines()[-lines:]


@pytest.fixture
def coq(tmp_path):
    return Project.copy_of("coq", tmp_path)


@needs_coq
def test_a_stale_record_is_not_called_a_failed_claim_and_the_advice_mends_it(coq):
    record_all(coq)
    coq.append("theories/Definitions.v", "Definition unused := 0.\n")
    ran = coq.prove()
    checks = len(ran.verdicts)
    what, keep, attempt, last = ending(ran, 4)
    assert (ran.status, "FAILED" in ran.text) == (1, False)
    assert what == f"No claim failed, but the proof record is out of date in {checks} places."
    assert last == f"STALE RECORD: {checks} as claimed, 0 failed, 0 not checked here"
    assert (attempt.endswith("add --what-if."), coq.prove("--what-if").status) == (True, 0)
    _, *words, _, _ = shlex.split(keep.partition(": ")[2])
    assert (coq.run(*words).status, coq.prove().status) == (0, 0)


@needs_coq
def test_a_failure_is_named_again_at_the_end(coq):
    coq.append("theories/Theorems.v", "Theorem extra : True. Proof. exact I. Qed.\n")
    assert ending(coq.prove(), 2)[0].startswith("In no claim: extra. Give each lemma a claim")
    coq.append("theories/Facts.v", "Nonsense.\n")
    ran = coq.prove()
    named, last = ending(ran, 2)
    assert named.startswith(f"Not as claimed: {ran.report['results'][0]['claim']}")
    assert last.startswith("FAILED: 0 as claimed")


def test_with_no_prover_each_ending_says_what_to_install(project):
    def prove(lines):
        return ending(project.prove(env=project.without_provers()), lines)

    needs, last = prove(2)
    assert needs.startswith("This needs tamarin. To install: ")
    assert needs.endswith("kemproof setup --prover tamarin")
    assert last.startswith("PROVER ABSENT:")
    record_all(project)
    assert prove(2) == [needs, "NOTHING CHECKED: 0 as claimed, 0 failed, 4 not checked here"]
    project.edit("parts/rules.spthy", "rule send:", "rule send_message:")
    what, install, keep, last = prove(4)
    assert what == "No prover ran, and the proof record is out of date in 4 places."
    assert install.endswith("setup --prover tamarin")
    assert keep.endswith("prove --update-record --claims claims.toml")
    assert last.startswith("STALE RECORD:")


def test_an_empty_shard_says_so(project):
    record_all(project)
    ran = project.prove("--shard", "9/9")
    assert ending(ran, 2)[0] == "No check was selected: choose other claims, or fewer shards."
