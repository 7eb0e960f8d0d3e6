"""An edit to hacspec/ alone changes Tamarin's rules, and its verdicts."""

import os
import re
import shutil
import subprocess

import pytest

from support import ROOT, Project, needs_tamarin

pytestmark = pytest.mark.skipif(not shutil.which("cargo"), reason="not checked here: no Rust")

SCHEDULE = "hacspec/kemtls/src/handshake/key_schedule.rs"
RESPONDER = "hacspec/pq-wireguard/src/handshake/responder.rs"
PARTY = "hacspec/pq-wireguard/src/handshake/party.rs"
GENERATED = "models/tamarin/pq-wireguard/generated"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One copy of the checkout for all tests, so that Rust builds the dependencies once."""
    folder = tmp_path_factory.mktemp("sources")
    for name in ("hacspec", "extracted", "claims", "models", "proofs", "runner/kemproof"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("Cargo.toml", "Cargo.lock", "kemproof"):
        shutil.copy(ROOT / name, folder)
    return folder


def extract_after(folder, protocol, *edits):
    project = Project(folder, f"claims/{protocol}.toml")
    for name in (SCHEDULE, RESPONDER, PARTY):
        shutil.copyfile(ROOT / name, folder / name)
    for edit in edits:
        project.edit(*edit)
    subprocess.run(
        ["./kemproof", "extract", "--claims", project.claims],
        cwd=folder,
        env=os.environ | {"CARGO_TARGET_DIR": str(folder / "target")},
        check=True,
        timeout=900,
    )
    return project


@needs_tamarin
@pytest.mark.parametrize(
    ("protocol", "edit", "claim"),
    [
        pytest.param(
            "kemtls",
            (SCHEDULE, "require(right, ", "require(right || sender == Role::Client, "),
            "mutual/server/5/authentication",
            id="the server skips Finished",
        ),
        pytest.param(
            "pq-wireguard",
            (RESPONDER, "    peer.check_timestamp(p, &timestamp)?;\n", ""),
            "original/secret-psk/replay/holds",
            id="no timestamp check at R1",
        ),
    ],
)
def test_a_dropped_check_gives_an_attack(folder, protocol, edit, claim):
    project = extract_after(folder, protocol, edit)
    ran = project.prove("--what-if", "--prover", "tamarin", "--only", f"{protocol}/{claim}")
    assert (ran.status, ran.verdicts) == (1, {claim: "attack"})
    assert ran.rows[claim]["trace"]


def test_a_rewriting_is_dropped_where_its_condition_fails(folder):
    """R3 stores any timestamp, and the repaired profile takes any m1."""
    extract_after(
        folder,
        "pq-wireguard",
        (RESPONDER, "    peer.check_timestamp(p, &claimed.timestamp)?;\n", ""),
        (PARTY, "p.same(&packet.m1, ", "!self.strict || p.same(&packet.m1, "),
        (
            PARTY,
            "pub struct Gate<P: Primitives> {",
            "pub struct Gate<P: Primitives> { strict: bool,",
        ),
        (PARTY, "m1: key(M1_LABEL),", "m1: key(M1_LABEL), strict: profile == Profile::Original,"),
    )
    before, after = ((one / GENERATED / "responder.spthy").read_text() for one in (ROOT, folder))
    for sign in (r"Checks\(link", r"In\(packet\(", r"Step\('R3', profile"):
        assert re.search(sign, before)
        assert not re.search(sign, after)
    assert "Step('R3', 'original'" in after
    assert "Step('R3', 'repaired'" in after
