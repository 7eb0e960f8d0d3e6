"""The Coq model of PQ-WireGuard: what guards its definitions, and that it is held to hacspec/."""

import re

import pytest

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import ROOT, Project, needs_coq

OURS = "claims/pq-wireguard.toml"
MODEL = "proofs/coq/PqWireGuard"
SETTINGS = ["original-secret", "original-default", "repaired-secret", "repaired-default"]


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
    definitions = PROVERS["coq"].read_inputs(ROOT / MODEL / "Conformance.v")
    assert not any(re.search(r"\b(Proof|Ltac)\b", text) for text in definitions.values())
    page = (ROOT / "docs/pq-wireguard-coq.md").read_text()
    own = {path.name for path in definitions if path.is_relative_to(ROOT / MODEL)}
    assert own == set(re.findall(r"^\| `(\w+\.v)` \|", page, flags=re.MULTILINE))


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
    refuted = {one.statement for one in evidence if one.model.mutant}
    assert refuted <= set(proved)
    properties = {claim.split("/")[-2] for claim in proved.values()}
    assert len(properties) == 15
    assert {proved[statement].split("/")[-2] for statement in refuted} == properties


@needs_coq
def test_a_model_with_another_key_schedule_does_not_conform(checkout):
    checkout.edit(f"{MODEL}/Messages.v", "hash [H5 s; ct2 s]", "hash [ct2 s; H5 s]")
    ran = Project(checkout.folder, OURS).prove("--what-if", "--only", "*/conformance/coq/*")
    assert ran.status == 1
    assert ran.verdicts == {f"conformance/coq/{setting}": "error" for setting in SETTINGS}
    assert (
        "In Original SecretPsk the model differs from the specification."
        ' Initiator: (Some "I2") Responder: (Some "R2")'
    ) in " ".join(ran.report["results"][0]["detail"].split())
