"""Our own claims about PQ-WireGuard."""

import json

import pytest

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import ROOT, Project

OURS = "claims/pq-wireguard.toml"

# The formulas of the literature as minimal sets, typed apart from claims/.
X1 = [{"ssk_r"}, {"sigma_i", "r_i"}]
X2 = [{"esk"}, {"e"}]
X3 = [{"ssk_i"}, {"sigma_r", "r_r"}]
PSK = [{"psk"}]
ALWAYS = [set()]
NEVER = []


def both(first, *others):
    return [one | other for one in first for other in both(*others)] if others else first


def formulas_with(psk):
    return {
        "init-hello": psk,
        "resp-hello": both(psk, X1),
        "init-conf": both(psk, X3),
        "initiator-key": both(psk, X1),
        "responder-key": both(psk, X3),
        "shared-key": both(psk, X1, X2, X3),
        "forward-secrecy": both(psk, X1, X2, X3),
        "key-uniqueness": NEVER,
        "uks-initiator": both(psk, X2, X3),
        "uks-responder": both(psk, X1, X2),
        "uks-both": X2,
        "replay": both(psk, X1),
        "lockout": [{"clock"}, *both(psk, X3)],
        "identity-key": X1,
        "m1-key": ALWAYS,
    }


NO_ONE_SIDED_UKS = {"uks-initiator": NEVER, "uks-responder": NEVER}
NO_UKS = NO_ONE_SIDED_UKS | {"uks-both": NEVER}
FORMULAS = {
    "original/secret-psk": formulas_with(PSK),
    "original/default-psk": formulas_with(ALWAYS) | NO_ONE_SIDED_UKS,
    "repaired/secret-psk": formulas_with(PSK) | NO_UKS | {"m1-key": PSK},
    "repaired/default-psk": formulas_with(ALWAYS) | NO_UKS,
}


@pytest.fixture(scope="module")
def ours():
    return Project(ROOT, OURS)


@pytest.fixture(scope="module")
def recorded(ours):
    return json.loads(ours.run("table", "--json").text)["formulas"]


def test_the_claims_are_the_formulas_of_the_literature(recorded):
    def unordered(sets):
        return sorted(map(sorted, sets))

    claimed = {(one["setting"], one["property"]): one["minimal_sets"] for one in recorded}
    assert {where: unordered(sets) for where, sets in claimed.items()} == {
        (setting, name): unordered(sets)
        for setting, formulas in FORMULAS.items()
        for name, sets in formulas.items()
    }


def test_the_record_backs_each_formula_in_both_directions(recorded):
    assert len(recorded) == 60
    secrecy = ("initiator-key", "responder-key", "shared-key", "forward-secrecy")
    for formula in recorded:
        covered = formula["property"] in secrecy
        provers = ["coq", *(["easycrypt"] if covered else []), "proverif", "tamarin"]
        assert formula["proved_by"] == provers, formula


def test_the_manual_shows_the_formulas_of_the_claims(ours):
    grid = ours.run("table").text.split("\n\n")[0]
    assert "uks-both" in grid
    assert grid.replace("•", "✓") in (ROOT / "docs/protocols/pq-wireguard/claims.md").read_text()


def test_a_property_that_always_fails_looks_like_an_attack(ours, tmp_path):
    rows = [line.split() for line in ours.run("table").text.splitlines() if "m1-key" in line]
    assert [" ".join(row[1:]) for row in rows] == ["! ATTACK ! ATTACK", "• unless psk ! ATTACK"]
    assert ours.run("report", "--output", str(tmp_path / "report.html")).status == 0
    page = (tmp_path / "report.html").read_text()
    assert page.count('<td class="attack">') == page.count("<i>!</i>ATTACK</a>") == 5


def test_the_manual_explains_each_property():
    page = (ROOT / "docs/protocols/pq-wireguard/claims.md").read_text()
    assert [name for name in formulas_with(PSK) if f"`{name}`" not in page] == []


def test_no_proof_is_narrowed():
    """A proof is about the protocol itself, with the whole attacker. Only EasyCrypt's is slow."""
    proofs = [
        one for one in Workspace.open(ROOT / OURS, PROVERS).evidence if one.claim.endswith("/holds")
    ]
    assert proofs
    for evidence in proofs:
        computational = evidence.prover == "easycrypt"
        assert (evidence.model.mutant, evidence.slow) == (None, computational), evidence.claim
