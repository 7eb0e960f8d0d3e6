"""Our own claims and model."""

import json
import os
import re
import subprocess

import pytest

from kemproof.engine.selection import Selection
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.provers.tamarin.source import without_comments
from support import ROOT, TAMARIN, needs_coq, needs_proverif, needs_tamarin

SHARED = "models/tamarin/tls"
THEORIES = [
    path
    for name in ("tls", "kemtls", "tls13")
    for path in (ROOT / "models/tamarin" / name).rglob("*.spthy")
]

# The table of the literature, typed apart from claims/: level, fs at, authenticated at.
FULL_CLIENT = "wfs1,6,6 wfs1,6,6 wfs2,6,6 wfs2,6,6 wfs2,6,6 fs,6,6"
PDK_CLIENT = "none,,4 wfs2,4,4 wfs2,4,4 fs,4,4 fs,5,"
TABLE = {
    ("sauth", "client"): FULL_CLIENT,
    ("sauth", "server"): "wfs1,, wfs1,, wfs1,, wfs1,, wfs1,, wfs1,,",
    ("mutual", "client"): FULL_CLIENT,
    ("mutual", "server"): "wfs1,5,5 wfs1,5,5 wfs1,5,5 wfs1,5,5 fs,5,5 fs,6,",
    ("pdk-sauth", "client"): PDK_CLIENT,
    ("pdk-sauth", "server"): "none,, wfs1,, wfs1,, wfs1,, wfs1,,",
    ("pdk-mutual", "client"): PDK_CLIENT,
    ("pdk-mutual", "server"): "none,,5 wfs1,5,5 wfs1,5,5 wfs2,5,5 fs,5,5",
}


def test_the_record_backs_the_44_cells_of_the_literature(checkout):
    expected = []
    for (variant, role), row in TABLE.items():
        for stage, cell in enumerate(row.split(), 1):
            level, *later = cell.split(",")
            fs_at, auth_at = (int(one) if one else None for one in later)
            where = {"protocol": "kemtls", "variant": variant, "role": role, "stage": stage}
            what = {"level": level, "fs_at": fs_at, "auth_at": auth_at}
            expected.append(where | what | {"proved_by": sorted(PROVERS)})
    assert len(expected) == 44
    printed = json.loads(checkout.run("table", "--json").text)
    assert printed.pop("computational") == ["easycrypt"]
    assert printed == {"version": 1, "source": "record", "cells": expected}


def test_the_readme_shows_the_table_of_the_claims(checkout):
    readme = (ROOT / "README.md").read_text()
    grid = checkout.run("table").text.split("\n\n")[0]
    assert grid.replace("•", "✓") in readme


def test_no_table_proof_is_narrowed():
    """Cells and Match are proved with all variants together, on the protocol itself."""
    for evidence in Workspace.open(ROOT / "claims/kemtls.toml", PROVERS).evidence:
        if evidence.claim.startswith("kemtls/harmless/"):
            assert evidence.model.defines == ()
        elif evidence.prover == "easycrypt":
            assert evidence.model.mutant is None
        elif evidence.claim.startswith(("kemtls/hybrid/", "kemtls/identity-hiding/")):
            assert {*evidence.model.defines} <= {"X25519_BROKEN"} or "/alone/" in evidence.claim
            assert evidence.model.mutant is None
        elif evidence.expected == "proved" and "/deniability/" not in evidence.claim:
            assert (evidence.model.defines, evidence.model.mutant, evidence.slow) == (
                (),
                None,
                False,
            )


@pytest.mark.parametrize("half", ["ml-kem", "x25519"])
def test_both_provers_have_every_cell_with_either_half_broken(half):
    workspace = Workspace.open(ROOT / "claims/kemtls.toml", PROVERS)
    ids = [id for cell in workspace.files[0].cells for id in cell.properties()]
    assert len(ids) > 44
    for id in ids:
        claim = workspace.claims[id.replace("/", f"/hybrid/{half}-broken/", 1)]
        assert [one.prover for one in claim.evidence] == ["tamarin", "proverif"]
        assert all(map(workspace.vouches_for, claim.evidence))


def test_the_model_restricts_nothing_outside_its_scenarios():
    for path in THEORIES:
        code = without_comments(path.read_text())
        if path.name == "scenarios.spthy":
            code = re.sub(r"#ifdef.*?#endif", "", code, flags=re.DOTALL)
        assert not re.search(r"restrict|axiom|sorry|\blast\(", code), path


def test_every_accepted_key_can_be_revealed():
    count = 0
    for path in THEORIES:
        for rule in re.split(r"^rule ", without_comments(path.read_text()), flags=re.MULTILINE)[1:]:
            for sid_and_key in re.findall(r"Accept\(~\w+, '\w+', '\d', (.*?)\)", rule):
                assert f"!StageKey({sid_and_key})" in rule
                count += 1
            assert (
                rule.count("Accept(") == rule.count("!StageKey(") or "generated" not in path.parts
            )
    assert count >= 22


@pytest.mark.parametrize("protocol", sorted(os.listdir(ROOT / "models/tamarin")))
def test_no_tamarin_model_has_a_macro_or_a_step_that_is_written_by_hand(protocol):
    steps = 0
    for path in (ROOT / "models/tamarin" / protocol).rglob("*.spthy"):
        code = without_comments(path.read_text())
        assert "macros" not in code, path
        labelled = re.findall(r"^rule [A-Z]+\d", code, flags=re.MULTILINE)
        assert not labelled or "generated" in path.parts, path
        steps += len(labelled)
    assert steps or protocol == "tls"


@needs_tamarin
@pytest.mark.parametrize(
    ("mutant", "comment", "excuse"),
    [
        ("none-client", "or the server was corrupted", "role = 'client'"),
        ("none-server", "or the server was corrupted", "role = 'server'"),
        ("wfs1", "or the hello was forged, or", "(Ex party #c. Corrupted(party) @ #c)"),
        ("wfs2", "or the peer was corrupted, at", "(Ex hello pk_e #h. {forged})"),
        ("fs", "or the ephemeral key was revealed,\n", "(Ex party #c. Corrupted(party) @ #c)"),
        ("auth", "or a run of the peer had", "(Ex any #r. Revealed(any) @ #r)"),
    ],
)
def test_a_weakened_definition_lets_its_mutant_through(checkout, mutant, comment, excuse):
    forged = "Heard(run, hello, pk_e) @ #h & not (Ex sender #s. Said(sender, hello) @ #s)"
    weakened = f"| {excuse.format(forged=forged)} // {comment}"
    checkout.edit(f"{SHARED}/definitions.spthy", f"// {comment}", weakened)
    ran = checkout.prove("--what-if", "--prover", "tamarin", "--only", f"kemtls/mutant/{mutant}")
    assert ran.status == 1
    assert ran.verdicts[f"mutant/{mutant}"] in ("proved", "inconclusive")


def test_every_coq_file_is_checked():
    workspace = Workspace.open(ROOT / "claims/kemtls.toml", PROVERS)
    checked = {path for one in workspace.evidence for path in workspace.snapshot(one).files}
    others = set((ROOT / "proofs/coq/PqWireGuard").rglob("*.v"))
    assert set((ROOT / "proofs/coq").rglob("*.v")) - others <= checked


def test_each_condition_of_match_has_a_coq_mutant_that_refutes_its_very_statement():
    workspace = Workspace.open(ROOT / "claims/kemtls.toml", PROVERS)
    evidence = [one for one in workspace.evidence if one.prover == "coq"]
    proved = {one.statement for one in evidence if one.claim.startswith("kemtls/match/")}
    assert len(proved) == 6
    assert proved <= {one.statement for one in evidence if one.model.mutant}


def test_the_coq_definitions_hold_no_proof_and_the_library_no_kemtls():
    definitions = PROVERS["coq"].read_inputs(ROOT / "proofs/coq/Kemtls/Properties.v", {})
    assert len(definitions) == 11
    assert not any(re.search(r"\b(Proof|Ltac)\b", text) for text in definitions.values())
    for path in (ROOT / "proofs/coq/Library").glob("*.v"):
        assert "kemtls" not in path.read_text().lower()


def test_coq_backs_tamarin_but_for_tightness_and_what_rests_on_sealed_records():
    alone = {
        claim.id.split("/")[1]
        for claim in Workspace.open(ROOT / "claims/kemtls.toml", PROVERS).claims.values()
        if len({"coq", "tamarin"} & {one.prover for one in claim.evidence}) == 1
    }
    tightness = {"tight", "excuse", "mutant", "harmless"}
    assert alone <= tightness | {
        "finding",
        "helper",
        "sealed-certificate",
        "deniability",
        "fallback",
        "honest-run",
        "hybrid",
    }


def test_every_proverif_file_is_checked_and_none_restricts_the_attacker():
    workspace = Workspace.open(None, PROVERS)
    evidence = [one for one in workspace.evidence if one.prover == "proverif"]
    checked = {path for one in evidence for path in workspace.snapshot(one).files}
    assert checked == set((ROOT / "models/proverif").rglob("*.pv*")) != set()
    for path in checked:
        narrowing = r"^\s*(restriction|set attacker|set ignoreTypes)\b"
        assert not re.search(narrowing, path.read_text(), flags=re.MULTILINE), path


@needs_proverif
@pytest.mark.parametrize("secret", ["secret_key_of(MlKem768, chain_S)", "long_term_seed(none)"])
def test_a_forger_that_needs_a_secret_key_is_refused(checkout, secret):
    start = "letfun forge_sauth(server_name, chain_S, pk_S: bitstring) ="
    forger = "models/proverif/kemtls/generated/forger.pvl"
    checkout.edit(forger, start, f"{start} let stolen = {secret} in")
    ran = checkout.prove("--what-if", "--only", "kemtls/deniability/sauth")
    assert (ran.status, ran.verdicts) == (1, {"deniability/sauth": "error"})
    assert secret.partition("(")[0] in ran.rows["deniability/sauth"]["detail"]


@needs_coq
def test_a_mutants_attack_does_not_work_on_kemtls_itself(checkout):
    checkout.edit(
        "claims/kemtls/mutants.toml",
        'coq = { tier = "slow", mutant = "secret/ss_S-in-AHS", ',
        "coq = { ",
    )
    ran = checkout.prove("--what-if", "--prover", "coq", "--only", "kemtls/mutant/wfs2")
    assert (ran.status, ran.verdicts) == (1, {"mutant/wfs2": "error"})
    assert "Mutants/NoServerSecret.v" in ran.text


@pytest.mark.parametrize("variant", ["sauth", "mutual", "pdk-sauth", "pdk-mutual"])
def test_a_variant_alone_has_every_lemma_that_is_asked_of_it(variant):
    workspace = Workspace.open(ROOT / "claims" / "kemtls.toml", PROVERS)
    to_run, _ = Selection(("tamarin",), variant=variant).split(workspace)
    assert f"kemtls/honest-run/{variant}" in {one.claim for one in to_run}
    for one in to_run:
        assert one.lemma in PROVERS["tamarin"].lemmas_in_source(workspace.snapshot(one)), one.claim


@needs_tamarin
@pytest.mark.parametrize(("flag", "kept"), [("NO_HELPERS", True), ("CLIENT_ALONE", False)])
def test_a_proof_without_helpers_still_faces_registered_keys(flag, kept):
    command = [*TAMARIN.command, "kemtls.spthy", "-DSAUTH", f"-D{flag}", "--parse-only"]
    theory = subprocess.check_output(command, cwd=ROOT / "models/tamarin/kemtls", text=True)
    assert ("register_key" in theory) == kept
