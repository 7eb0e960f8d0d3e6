"""The ProVerif model of PQ-WireGuard: what guards its queries, and its charts."""

import re
import tomllib

import pytest

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import ROOT, Project, needs_proverif

OURS = "claims/pq-wireguard.toml"
MODEL = ROOT / "models/proverif/pq-wireguard"


@pytest.fixture(scope="module")
def workspace():
    return Workspace.open(ROOT / OURS, PROVERS)


@pytest.fixture(scope="module")
def evidence(workspace):
    return [one for one in workspace.evidence if one.prover == "proverif"]


def test_each_property_has_a_mutant_that_refutes_a_lemma_which_is_proved(evidence):
    proved = {(one.model.file, one.lemma): one for one in evidence if one.expected == "proved"}
    refuted = {(one.model.file, one.lemma) for one in evidence if one.model.mutant}
    assert refuted <= set(proved)

    def properties(lemmas):
        claims = (proved[lemma].claim for lemma in lemmas)
        return {claim.split("/")[-2] for claim in claims if claim.endswith("/holds")} - {"repaired"}

    assert len(properties(proved)) == 15
    assert properties(refuted) == properties(proved)


def test_an_attack_refutes_an_instance_of_the_proofs_query_with_no_excuse():
    claims = tomllib.loads((ROOT / "claims/pq-wireguard/proverif.toml").read_text())
    templates = claims["formulas"]["proverif"]["property"]
    model = "".join(path.read_text() for path in MODEL.glob("*.pvl"))
    attacked = dict(re.findall(r"def (\w+)Always\(profile, kind\) \{.*?;(.*?)\.\n\}", model, re.S))
    # One has no attack. Those of the other two fix the timestamps, and show the harm as well.
    for name in sorted(set(templates) - {"key-uniqueness", "replay", "lockout"}):
        query = templates[name]["holds"]["statement"].partition(";")[2]
        query = query.replace("|| ({formula})", "").replace("{formula}", "false")
        query = query.replace("{profile}", "profile").replace("{psk}_psk", "kind")
        if "Holds" in query:
            query = re.sub(r"\bkey\b", "kdf1(chain, none)", query).replace("role", "initiator")
        assert attacked[name.title().replace("-", "")].split() == query.split(), name


def test_the_slow_tier_is_as_documented_and_each_mutant_still_applies(workspace, evidence):
    for one in evidence:
        hidden = "/identity-hiding/" in one.claim and one.expected.is_proof
        assert one.slow == bool(one.model.mutant or hidden or "/binding/" in one.claim), one.claim
        assert workspace.snapshot(one).problem is None


@pytest.mark.parametrize("entry", sorted(path.name for path in MODEL.glob("*.pv")))
def test_each_entry_file_has_every_role_and_the_whole_attacker(entry):
    process = (MODEL / entry).read_text().split("\nprocess\n")[1]
    roles = re.findall(r"^let (\w+) =", (MODEL / "parties.pvl").read_text(), flags=re.MULTILINE)
    assert len(roles) == 8
    links = ["PublicKeys", "AnyPeers", "SecretPsks", "ChosenPsks"]
    wanted = {*roles, *links, "RevealLongTermSecrets", "RevealRandomness"}
    assert wanted <= set(re.findall(r"\w+", process))


@pytest.mark.parametrize("role", ["initiator", "responder"])
def test_each_set_of_compromises_either_shows_an_identity_or_is_proved_not_to(evidence, role):
    prefix = f"pq-wireguard/identity-hiding/{role}/repaired/secret-psk/"
    hidden = {"initiator": "alice", "responder": "bob"}[role]
    owners = {"i": {"alice"}, "r": {"bob"}}
    owners[role[0]].add("carol")
    leaks = {"psk": {"LeakPsk"}, "r_i": {"LeakRI"}, "r_r": {"LeakRR"}}
    leaks |= {"esk": {"LeakEsk"}, "e": {"LeakE"}}
    for side, parties in owners.items():
        leaks[f"ssk_{side}"] = {f"LeakSsk({party})" for party in parties}
        leaks[f"sigma_{side}"] = {f"LeakSigma({party})" for party in parties}

    attacks, proofs = [], []
    for one in (one for one in evidence if one.claim.startswith(prefix)):
        process = one.model.file.read_text().split("\nprocess\n")[1]
        assert f"diff[{hidden}, carol]" in process
        found = set(re.findall(r"Leak\w+(?:\(\w+\))?", process))
        if one.expected == "attack":
            attacks.append({name for name in leaks if leaks[name] & found})
            assert attacks[-1] == set(one.claim.split("/")[-1].split("-"))
        else:
            proofs.append({name for name in leaks if leaks[name] <= found})

    for bits in range(2 ** len(leaks)):
        has = {name for place, name in enumerate(leaks) if bits >> place & 1}
        assert any(one <= has for one in attacks) != any(has <= one for one in proofs), has


@needs_proverif
def test_an_attack_is_told_in_the_protocols_names(checkout):
    claim = "pq-wireguard/original/secret-psk/resp-hello/with/psk-ssk_r"
    ran = Project(checkout.folder, OURS).run("trace", claim, "--prover", "proverif")
    assert ran.status == 0
    for words in ("greets Bob", "reveals Bob's ssk", "forges RespHello", "accepts tk_i for Bob"):
        assert words in ran.text


@needs_proverif
@pytest.mark.parametrize(
    ("power", "verdict"), [("", "inconclusive"), ("ImplicitRejection", "reachable")]
)
def test_only_implicit_rejection_lets_a_run_go_on_with_such_a_ciphertext(checkout, power, verdict):
    (checkout.folder / "own.pv").write_text(
        "(* @library models/proverif/pq-wireguard/decapsulation.pvl *) event GoesOn.\n"
        "let Run = let shk = decapsulate(long_term, ssk_of(none), none) in event GoesOn.\n"
        "(* @lemma run *) query event(GoesOn).\n"
        "process Correctness | ImplicitRejection | Run"
    )
    checkout.claims = "own.toml"
    (checkout.folder / checkout.claims).write_text(
        'version = 1\nprotocol = "own"\n[[claim]]\nid = "own/run"\nsentence = "It goes on."\n'
        'expected = "reachable"\n[claim.proverif]\nlemma = "run"\nfile = "own.pv"\n'
        f"scenario = {['Run', *filter(None, [power])]}\n"
    )
    assert checkout.prove().verdicts == {"run": verdict}
