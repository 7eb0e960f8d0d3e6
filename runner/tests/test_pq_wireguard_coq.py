"""The Coq model of PQ-WireGuard: what guards its definitions, and what its proof survives."""

import re

import pytest

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import ROOT, Project, needs_coq

OURS = "claims/pq-wireguard.toml"
MODEL = "proofs/coq/PqWireGuard"
GENERATED = f"{MODEL}/Generated"


@pytest.fixture(scope="module")
def workspace():
    return Workspace.open(ROOT / OURS, PROVERS)


@pytest.fixture(scope="module")
def evidence(workspace):
    return [one for one in workspace.evidence if one.prover == "coq"]


def test_every_file_is_checked(workspace, evidence):
    checked = {path for one in evidence for path in workspace.snapshot(one).files}
    files = set((ROOT / MODEL).rglob("*.v"))
    assert files
    assert files <= checked


def test_the_definitions_hold_no_proof_and_the_manual_lists_them():
    definitions = PROVERS["coq"].read_inputs(ROOT / MODEL / "Properties.v", {})
    assert not any(re.search(r"\b(Proof|Ltac)\b", text) for text in definitions.values())
    page = (ROOT / "docs/protocols/pq-wireguard/coq.md").read_text()
    own = {
        str(path.relative_to(ROOT / MODEL))
        for path in definitions
        if path.is_relative_to(ROOT / MODEL)
    }
    assert own == set(
        re.findall(r"^\| `([\w/]+\.v)` \|", page.partition("## The model")[0], flags=re.MULTILINE)
    )


def test_the_library_and_the_protocols_stand_apart():
    for folder, strangers in [
        ("Library", "kemtls|wireguard"),
        ("Kemtls", "wireguard"),
        ("PqWireGuard", "kemtls"),
    ]:
        for path in (ROOT / "proofs/coq" / folder).rglob("*.v"):
            assert not re.search(strangers, path.read_text().lower()), path


def test_each_property_has_a_mutant_that_refutes_a_statement_which_is_proved(evidence):
    proved = {one.statement: one.claim for one in evidence if one.claim.endswith("/holds")}
    refuted = {one.statement for one in evidence if one.model.mutant and one.expected == "attack"}
    assert refuted <= set(proved)
    properties = {claim.split("/")[-2] for claim in proved.values()}
    assert len(properties) == 15
    assert {proved[statement].split("/")[-2] for statement in refuted} == properties


def replace_all(checkout, name, old, new):
    path = checkout.folder / GENERATED / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@needs_coq
def test_a_new_field_and_another_label_need_no_change_to_a_proof(checkout):
    """InitHello begins with the hash of the responder's key."""
    replace_all(checkout, "Messages.v", "msg_InitHello (", "msg_InitHello (named ")
    replace_all(checkout, "Messages.v", '"InitHello";', '"InitHello"; named;')
    for name in ("Steps.v", "Handshake.v"):
        replace_all(checkout, name, "msg_InitHello ", "msg_InitHello (hash [spk_r]) ")
        replace_all(checkout, name, '"Noise_IKpsk2_', '"Noise_pqIKpsk2_')
    ran = Project(checkout.folder, OURS).prove("--what-if", "--prover", "coq")
    assert " as claimed, 0 failed, 0 not checked here" in ran.text
    assert "60 of 60 formulas shown in both directions by coq" in ran.text


@needs_coq
def test_a_role_that_accepts_other_keys_than_the_description_is_named(checkout):
    replace_all(checkout, "Steps.v", "exported := kdf 3 C []", "exported := hash [tk_i]")
    claim = "original/secret-psk/initiator-key/holds"
    ran = Project(checkout.folder, OURS).prove(
        "--what-if", "--prover", "coq", "--only", f"pq-wireguard/{claim}"
    )
    assert (ran.status, ran.verdicts) == (1, {claim: "error"})
    assert ran.rows[claim]["detail"].startswith(
        "step I2: the initiator does not confirm and accept"
    )
