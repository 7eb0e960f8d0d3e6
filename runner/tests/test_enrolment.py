"""What enrolment's claims may rest on."""

import pytest

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import ROOT


@pytest.fixture(scope="module")
def evidence():
    everything = Workspace.open(ROOT / "claims/enrolment.toml", PROVERS).evidence
    return [one for one in everything if "/helper/" not in one.claim]


def proofs(evidence, prover):
    own = [one for one in evidence if (one.prover, one.expected) == (prover, "proved")]
    return [one for one in own if not one.model.mutant]


def test_tamarin_proves_all_that_proverif_does_but_what_needs_its_kem(evidence):
    tamarin, proverif = (
        {one.claim for one in proofs(evidence, prover)} for prover in ("tamarin", "proverif")
    )
    assert tamarin == proverif - {"enrolment/near-copy"}


@pytest.mark.parametrize("prover", ["tamarin", "proverif"])
def test_each_proof_is_of_the_whole_model_and_has_a_mutant_that_breaks_it(evidence, prover):
    own = proofs(evidence, prover)
    assert {(one.model.defines, one.slow) for one in own} == {((), False)}
    attacks = [one for one in evidence if (one.prover, one.expected) == (prover, "attack")]
    assert {one.lemma for one in own} == {one.lemma for one in attacks if one.model.mutant}


def test_a_harmless_mutant_keeps_every_proved_claim(evidence):
    survivors = [one for one in evidence if one.claim.endswith("/claims")]
    assert survivors
    for survivor in survivors:
        for one in proofs(evidence, survivor.prover):
            assert f"expand {one.statement}." in survivor.model.insertion.text
