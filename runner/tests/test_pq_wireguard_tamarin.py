"""PQ-WireGuard's Tamarin model: what its proofs may rest on, and that conformance can fail."""

import os
import re
import shutil
import subprocess

import pytest

from kemproof.provers.tamarin.source import without_comments
from kemproof.workspace import Workspace
from support import ROOT, Project, needs_tamarin

CLAIMS = "claims/pq-wireguard.toml"
MODEL = ROOT / "models/tamarin/pq-wireguard"
HANDSHAKE = "hacspec/pq-wireguard/src/handshake"


def evidence():
    return [one for one in Workspace.open(ROOT / CLAIMS).evidence if one.prover == "tamarin"]


def test_no_proof_is_narrowed():
    proofs = [one for one in evidence() if one.expected == "proved"]
    assert proofs
    for one in proofs:
        assert (one.model.defines, one.model.mutant, one.slow) == ((), None, False), one.claim


def test_each_property_has_a_mutant_that_breaks_its_proof():
    def kind(lemma):
        return re.sub("^(original|repaired)_(secret|default)_", "", lemma)

    everything = evidence()
    proofs = [one for one in everything if one.expected == "proved" and "/helper/" not in one.claim]
    broken = {one.lemma for one in everything if one.model.mutant and one.expected == "attack"}
    assert broken <= {one.lemma for one in proofs}
    assert {kind(one.lemma) for one in proofs} == set(map(kind, broken))


def test_each_compromise_that_a_lemma_names_is_reported_by_a_rule():
    """Tamarin finds a misspelt fact, but not a misspelt constant."""
    text = "".join(without_comments(path.read_text()) for path in MODEL.rglob("*.spthy"))
    named = set(re.findall(r"\b(?:Has|Had|Took)\(#\w+, '(\w+)'\)", text))
    assert named == set(re.findall(r"\bUses\('(\w+)', <", text))
    assert "psk" in named


@needs_tamarin
@pytest.mark.alone
@pytest.mark.skipif(not shutil.which("cargo"), reason="not checked here: no Rust")
def test_an_edit_to_the_specification_ends_conformance_where_it_applies(tmp_path):
    for name in ("hacspec", "extracted", "claims", "models", "proofs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("Makefile", "Cargo.toml", "Cargo.lock"):
        shutil.copy(ROOT / name, tmp_path)
    sources = Project(tmp_path, CLAIMS)
    # The first edit reaches the repaired profile alone, and the second the default psk alone.
    sources.edit(
        f"{HANDSHAKE}/key_schedule.rs",
        "[Part::Secret(psk), Part::Value(pair)]",
        "[Part::Value(pair), Part::Secret(psk)]",
    )
    sources.edit(
        f"{HANDSHAKE}/party.rs",
        "[Part::Xor(&host.spk, &spk)]",
        "[Part::Label(M1_LABEL), Part::Xor(&host.spk, &spk)]",
    )
    build = {"CARGO_TARGET_DIR": str(tmp_path / "target"), "CARGO_PROFILE_DEV_OPT_LEVEL": "0"}
    subprocess.run(["make", "extract"], cwd=tmp_path, env=os.environ | build, check=True)

    ran = sources.prove("--what-if", "--only", "pq-wireguard/conformance/tamarin/*")
    assert ran.status != 0
    assert ran.verdicts == {
        "conformance/tamarin/original-secret": "reachable",
        "conformance/tamarin/original-default": "unreachable",
        "conformance/tamarin/repaired-secret": "unreachable",
        "conformance/tamarin/repaired-default": "unreachable",
    }
