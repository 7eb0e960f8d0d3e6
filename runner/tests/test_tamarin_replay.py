"""Tamarin replays a recorded trace, and no text in the record can make one up."""

import json
import lzma

import pytest

from kemproof.provers.tamarin.replay import printed_proofs
from support import Project, needs_tamarin

REPLAYED = "it replayed the recorded trace"
TRACES = "claims.traces.json.xz"


@pytest.fixture
def recorded(tmp_path):
    project = Project.copy_of("tamarin", tmp_path)
    assert project.prove("--update-record").status == 0
    return project


def plant(project, proof):
    """Gives every recorded trace this proof."""
    path = project.folder / TRACES
    stored = json.loads(lzma.decompress(path.read_bytes()))
    stored["traces"].append(proof)
    for entry in stored["entries"]:
        entry["proof"] = len(stored["traces"]) - 1
    path.write_bytes(lzma.compress(json.dumps(stored).encode()))


def receive_once(project):
    once = 'restriction once: "All m #a #b. Received(m) @ #a & Received(m) @ #b ==> #a = #b"'
    project.edit("model.spthy", "lemma key_is_secret", f"{once}\nlemma key_is_secret")


@needs_tamarin
def test_an_attack_and_a_run_are_replayed_with_the_same_steps(tmp_path):
    project = Project.copy_of("tamarin", tmp_path)
    searched, replayed = project.prove("--update-record"), project.prove("--no-cache")
    assert replayed.status == 0
    for claim in ("replay", "arrives"):
        assert (searched.rows[claim]["detail"], replayed.rows[claim]["detail"]) == ("", REPLAYED)
        assert replayed.rows[claim]["trace"] == searched.rows[claim]["trace"] != []


@needs_tamarin
def test_a_shard_hands_its_proofs_to_the_record(tmp_path):
    project = Project.copy_of("tamarin", tmp_path)
    project.prove("--verdicts", "verdicts.json")
    assert project.run("record", "verdicts.json").status == 0
    assert project.prove("--no-cache").rows["arrives"]["detail"] == REPLAYED


@needs_tamarin
def test_a_trace_that_is_gone_is_not_replayed(recorded):
    receive_once(recorded)
    ran = recorded.prove()
    assert (ran.verdicts["replay"], ran.verdicts["arrives"]) == ("proved", "reachable")


@needs_tamarin
def test_a_trace_that_has_changed_is_sought_again(recorded):
    recorded.edit("parts/rules.spthy", "rule send:", "rule post:")
    ran = recorded.prove("--what-if")
    assert (ran.status, ran.rows["replay"]["detail"]) == (0, "")


@needs_tamarin
@pytest.mark.parametrize("proof", ["SOLVED", "simplify SOLVED", "by contradiction", "solve( ("])
def test_a_made_up_proof_gives_no_attack(recorded, proof):
    receive_once(recorded)
    plant(recorded, proof)
    ran = recorded.prove()
    assert (ran.verdicts["replay"], ran.verdicts["arrives"]) == ("proved", "reachable")


@needs_tamarin
def test_a_proof_that_brings_its_own_rule_gives_no_run(recorded):
    recorded.edit("model.spthy", "Sent(message) @ #s & Received", "Made(message) @ #s & Received")
    steps = "solve( Made( message ) @ #s ) case both solve( Received( 'm' ) @ #r ) case both"
    rule = "rule both: [ ] --[ Made('m'), Received('m') ]-> [ ]"
    plant(recorded, f"simplify {steps} SOLVED qed qed {rule}")
    assert recorded.prove("--only", "*/arrives").verdicts == {"arrives": "unreachable"}


@needs_tamarin
def test_a_damaged_file_of_traces_costs_no_verdict(recorded):
    (recorded.folder / TRACES).write_text("not xz")
    assert recorded.prove("--no-cache").status == 0


def test_a_printed_proof_loses_its_layout_and_keeps_its_constants():
    stdout = """
lemma safe:
  all-traces "∀ x #i. (A( x ) @ #i) ⇒ ⊥"
/* guarded formula: "..." */
simplify
by contradiction /* from formulas */

lemma run:
  exists-trace "∃ #i. A( 'a  b' ) @ #i"
/* guarded formula: "..." */
simplify
solve( A( 'a  b'
       ) @ #i )
  case one
  SOLVED // trace found
qed

end
"""
    proof = "simplify solve( A( 'a  b' ) @ #i ) case one SOLVED qed"
    assert printed_proofs(stdout) == {"run": proof}
