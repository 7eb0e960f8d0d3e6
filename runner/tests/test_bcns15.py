"""What the claims of BCNS15 may rest on."""

import pytest

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import ROOT


@pytest.mark.parametrize("prover", ["tamarin", "proverif"])
def test_each_formula_is_proved_against_the_whole_attacker_and_mutants_are_rejected(prover):
    everything = Workspace.open(ROOT / "claims/bcns15.toml", PROVERS).evidence
    own = [one for one in everything if one.prover == prover]
    proofs = [one for one in own if one.claim.endswith("/holds")]
    assert len(proofs) == 18
    for one in proofs:
        flags = {one.claim.split("/")[1].upper(), "ECDSA"} if prover == "tamarin" else set()
        assert (set(one.model.defines), one.scenario) == (flags, ())
        assert not one.model.mutant

    attacked = {one.lemma for one in own if one.model.mutant and one.expected == "attack"}
    rejecting = {one.claim.split("/")[-2] for one in proofs if one.lemma in attacked}
    assert rejecting == {"authentication", "server-keys", "client-keys"}
