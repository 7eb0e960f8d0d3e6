"""An edit to hacspec/ alone reaches the provers, through `make`."""

import json
import os
import shutil
import subprocess

import pytest

from support import ROOT, Project, Ran, needs_coq, needs_proverif, needs_tamarin

pytestmark = pytest.mark.skipif(not shutil.which("cargo"), reason="not checked here: no Rust")

SCHEDULE = "hacspec/kemtls/src/handshake/key_schedule.rs"
LABELS = "hacspec/kemtls/src/handshake/primitives.rs"
EDITS = {
    "no ss_S": (SCHEDULE, "&self.0, Some(ss_s))", "&self.0, Some(ss_s).filter(|_| false))"),
    "no early ss_S": (SCHEDULE, "None, Some(ss_s))", "None, Some(ss_s).filter(|_| false))"),
    "no ss_e": (SCHEDULE, "&self.0, Some(ss_e))", "&self.0, Some(ss_e).filter(|_| false))"),
    "no check": (SCHEDULE, "require(right, ", "require(right || sender == Role::Server, "),
    "one label": (LABELS, '"s hs traffic"', '"c hs traffic"'),
    "another label": (LABELS, '"s ap traffic"', '"s app traffic"'),
    "a shorter transcript": (
        SCHEDULE,
        "progress.received(p, client_hello);",
        "let _ = (&mut progress, client_hello);",
    ),
}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """One copy of the checkout for all tests, so that Rust builds the dependencies once."""
    folder = tmp_path_factory.mktemp("sources")
    for name in ("hacspec", "extracted", "claims", "models", "proofs", "runner/kemproof"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("Makefile", "Cargo.toml", "Cargo.lock", "kemproof"):
        shutil.copy(ROOT / name, folder)
    return Project(folder, "claims/kemtls.toml")


def prove_after(sources, edit, prover, claims):
    for name in (SCHEDULE, LABELS):
        shutil.copyfile(ROOT / name, sources.folder / name)
    sources.edit(*EDITS[edit])
    report = sources.folder / "report.json"
    report.unlink(missing_ok=True)
    only = " ".join(f"--only kemtls/{claim}" for claim in claims)
    done = subprocess.run(
        ["make", f"prove-{prover}", f"ARGS=--what-if --json {report.name} {only}"],
        cwd=sources.folder,
        env=os.environ | {"CARGO_TARGET_DIR": str(sources.folder / "target")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    assert report.exists(), done.stdout
    return Ran(done.returncode, done.stdout, json.loads(report.read_text()))


@needs_proverif
@pytest.mark.parametrize(
    ("edit", "broken", "intact"),
    [
        ("no ss_S", ["sauth/client/3/secrecy"], "sauth/client/1/secrecy"),
        ("no early ss_S", ["pdk-sauth/client/1/secrecy"], "sauth/client/3/secrecy"),
        ("no ss_e", ["sauth/client/1/secrecy"], "pdk-sauth/client/1/secrecy"),
        (
            "no check",
            ["sauth/client/1/forward-secrecy", "sauth/client/6/authentication"],
            "sauth/client/3/secrecy",
        ),
        ("one label", ["sauth/server/1/secrecy"], "sauth/server/3/secrecy"),
    ],
)
def test_proverif_shows_the_attack(sources, edit, broken, intact):
    """Between them, the edits break each kind of claim in the table."""
    ran = prove_after(sources, edit, "proverif", [*broken, intact])
    assert ran.status != 0
    assert ran.verdicts == dict.fromkeys(broken, "attack") | {intact: "proved"}
    assert all(ran.rows[claim]["trace"] for claim in broken)


@needs_proverif
def test_proverif_shows_the_attack_on_pq_wireguard(sources):
    """The repaired profile's key of m1 loses the pre-shared key."""
    parts = "&[label, spk, Part::Secret(psk)]"
    sources.edit("hacspec/pq-wireguard/src/handshake/party.rs", parts, f"{parts}[..2]")
    target = {"CARGO_TARGET_DIR": str(sources.folder / "target")}
    subprocess.run(
        ["make", "extract"], cwd=sources.folder, env=os.environ | target, check=True, timeout=900
    )
    roles = "models/proverif/pq-wireguard/generated/initiators.pvl"
    assert (sources.folder / roles).read_text() != (ROOT / roles).read_text()

    broken = "repaired/secret-psk/m1-key/holds"
    intact = "repaired/secret-psk/identity-key/holds"
    ran = Project(sources.folder, "claims/pq-wireguard.toml").prove(
        "--what-if", "--prover", "proverif", "--only", f"*/{broken}", "--only", f"*/{intact}"
    )
    assert (ran.status, ran.verdicts) == (1, {broken: "attack", intact: "proved"})
    assert ran.rows[broken]["trace"]


@pytest.mark.parametrize(
    ("prover", "verdict"),
    [
        pytest.param("tamarin", "unreachable", marks=needs_tamarin),
        pytest.param("coq", "error", marks=needs_coq),
    ],
)
@pytest.mark.parametrize("edit", ["another label", "a shorter transcript"])
def test_the_hand_written_models_no_longer_conform(sources, edit, prover, verdict):
    ran = prove_after(sources, edit, prover, ["conformance/sauth"])
    assert ran.status != 0
    assert ran.verdicts == {"conformance/sauth": verdict}
    if prover == "coq":
        assert "Generated/Conforming.v" in ran.text


@needs_coq
def test_nor_does_the_coq_model_of_pq_wireguard(sources):
    sources.edit(
        "hacspec/pq-wireguard/src/handshake/party.rs",
        "p.hash(&[Part::PublicKey(spk_i), Part::PublicKey(spk_r)])",
        "p.hash(&[Part::PublicKey(spk_r), Part::PublicKey(spk_i)])",
    )
    build = os.environ | {"CARGO_TARGET_DIR": str(sources.folder / "target")}
    subprocess.run(["make", "extract"], cwd=sources.folder, env=build, check=True, timeout=900)
    ran = Project(sources.folder, "claims/pq-wireguard.toml").prove(
        "--what-if", "--only", "pq-wireguard/conformance/coq/repaired-secret"
    )
    assert (ran.status, ran.verdicts) == (1, {"conformance/coq/repaired-secret": "error"})
    assert (
        "In Repaired SecretPsk the model differs from the specification."
        ' Initiator: (Some "I1") Responder: (Some "R1")'
    ) in " ".join(ran.report["results"][0]["detail"].split())
