"""PQ-WireGuard's Tamarin model: what its proofs may rest on."""

import re

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.provers.tamarin.source import without_comments
from support import ROOT

CLAIMS = "claims/pq-wireguard.toml"
MODEL = "models/tamarin/pq-wireguard"


def evidence():
    return [
        one for one in Workspace.open(ROOT / CLAIMS, PROVERS).evidence if one.prover == "tamarin"
    ]


def sources():
    return {path: without_comments(path.read_text()) for path in (ROOT / MODEL).rglob("*.spthy")}


def test_no_proof_is_narrowed():
    proofs = [one for one in evidence() if one.expected == "proved"]
    assert proofs
    for one in (one for one in proofs if "/harmless/" not in one.claim):
        assert (one.model.defines, one.model.mutant, one.slow) == ((), None, False), one.claim


def test_each_property_has_a_mutant_that_breaks_its_proof():
    def kind(lemma):
        return re.sub("^(original|repaired)_(secret|default)_", "", lemma)

    everything = [one for one in evidence() if "/harmless/" not in one.claim]
    proofs = [one for one in everything if one.expected == "proved" and "/helper/" not in one.claim]
    broken = {one.lemma for one in everything if one.model.mutant and one.expected == "attack"}
    assert broken <= {one.lemma for one in proofs}
    assert {kind(one.lemma) for one in proofs} == set(map(kind, broken))


def test_each_compromise_that_a_lemma_names_is_reported_by_a_rule():
    """Tamarin finds a misspelt fact, but not a misspelt constant."""
    text = "".join(sources().values())
    named = set(re.findall(r"\b(?:Has|Had|Took)\(#\w+, '(\w+)'\)", text))
    assert named == set(re.findall(r"\bUses\('(\w+)', <", text))
    assert "psk" in named


def test_the_manual_explains_each_restriction_that_a_proof_rests_on():
    text = "".join(text for path, text in sources().items() if path.name != "scenarios.spthy")
    restrictions = re.findall(r"\brestriction (\w+):", text)
    page = (ROOT / "docs/protocols/pq-wireguard/tamarin.md").read_text()
    section = page.split("\n## Restrictions\n")[1].split("\n## ")[0]
    assert restrictions
    assert sorted(restrictions) == sorted(re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE))
