"""An edit to hacspec/ alone reaches Coq: the proofs hold again, or say which step broke them."""

import os
import shutil
import subprocess

import pytest

from support import ROOT, Project, needs_coq

pytestmark = [
    needs_coq,
    pytest.mark.skipif(not shutil.which("cargo"), reason="not checked here: no Rust"),
]

KEMTLS = "hacspec/kemtls/src"
WIREGUARD = "hacspec/pq-wireguard/src/handshake"
NEW_FIELD = [
    (
        f"{KEMTLS}/handshake/message.rs",
        "ClientKemCiphertext {\n",
        "ClientKemCiphertext {\n/// The hash of the server's certificate.\nnamed: P::Value,\n",
    ),
    (
        f"{KEMTLS}/handshake/client/full.rs",
        "ClientKemCiphertext { ct_s }",
        "ClientKemCiphertext { named: p.certificate_hash(&chain), ct_s }",
    ),
    (
        f"{KEMTLS}/handshake/server/mod.rs",
        "ClientKemCiphertext { ct_s }) => {",
        "ClientKemCiphertext { named, ct_s }) => {"
        " let own = p.certificate_hash(&config.identity.chain);"
        ' require(p.same(&named, &own), Alert::ILLEGAL_PARAMETER, "another certificate")?;',
    ),
    (
        f"{KEMTLS}/bytes/encode.rs",
        "{ ct_s } => out.bytes(ct_s),",
        "{ named, ct_s } => { out.vector(1, named)?; out.bytes(ct_s) }",
    ),
    (
        f"{KEMTLS}/bytes/decode.rs",
        "Message::ClientKemCiphertext {",
        "Message::ClientKemCiphertext { named: body.vector(1)?.to_vec(),",
    ),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One copy of the checkout for all tests, so that Rust builds the dependencies once."""
    folder = tmp_path_factory.mktemp("sources")
    for name in ("hacspec", "extracted", "claims", "models", "proofs", "runner/kemproof"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("Cargo.toml", "Cargo.lock", "kemproof"):
        shutil.copy(ROOT / name, folder)
    return folder


def prove_after(folder, protocol, edits, claims):
    project = Project(folder, f"claims/{protocol}.toml")
    try:
        for edit in edits:
            project.edit(*edit)
        subprocess.run(
            project.command("extract"),
            cwd=folder,
            env=os.environ | {"CARGO_TARGET_DIR": str(folder / "target")},
            check=True,
            timeout=900,
        )
        only = [word for claim in claims for word in ("--only", f"{protocol}/{claim}")]
        return project.prove("--what-if", "--prover", "coq", *only)
    finally:
        for name, _, _ in edits:
            shutil.copyfile(ROOT / name, folder / name)


def first_line(ran, claim):
    return ran.rows[claim]["detail"].splitlines()[0]


def test_a_server_that_skips_finished_breaks_what_rests_on_it_and_nothing_else(folder):
    edit = "require(right, ", "require(right || sender == Role::Client, "
    broken = {
        "mutual/server/5/authentication": "S5",
        "pdk-mutual/server/5/forward-secrecy": "PS6",
    }
    intact = ["mutual/server/5/secrecy", "mutual/client/6/authentication", "match/same-keys"]
    schedule = f"{KEMTLS}/handshake/key_schedule.rs"
    ran = prove_after(folder, "kemtls", [(schedule, *edit)], [*broken, *intact])
    assert ran.status == 1
    assert ran.verdicts == dict.fromkeys(broken, "error") | dict.fromkeys(intact, "proved")
    for claim, step in broken.items():
        assert first_line(ran, claim) == (
            f"step {step}: the server accepts stage 5"
            " without having checked a MAC that only its peer can make"
        )
        assert first_line(ran, claim) in ran.text


def test_a_responder_that_takes_any_timestamp_is_named(folder):
    edit = f"{WIREGUARD}/responder.rs", "    peer.check_timestamp(p, &timestamp)?;\n", ""
    claim = "original/secret-psk/replay/holds"
    ran = prove_after(folder, "pq-wireguard", [edit], [claim])
    assert (ran.status, ran.verdicts) == (1, {claim: "error"})
    assert first_line(ran, claim) == (
        "step R1: the responder answers an InitHello without having checked its timestamp"
    )


def test_a_new_field_and_another_label_need_no_change_to_a_proof(folder):
    label = f"{KEMTLS}/handshake/primitives.rs", '"c hs traffic"', '"c hello"'
    ran = prove_after(folder, "kemtls", [*NEW_FIELD, label], [])
    assert ran.status == 0, ran.text
    assert "44 of 44 cells proved by coq" in ran.text
    steps = (folder / "proofs/coq/Kemtls/Generated/Steps.v").read_text()
    assert "msg_ClientKemCiphertext (Hash chain) ct_S" in steps
    assert '"c hello"' in steps
