"""After an edit to hacspec/ alone, EasyCrypt's conformance fails, and the error says where."""

import os
import re
import shutil
import subprocess

import pytest

from support import ROOT, Project, needs_easycrypt

pytestmark = [
    needs_easycrypt,
    pytest.mark.skipif(not shutil.which("cargo"), reason="not checked here: no Rust"),
]

HANDSHAKE = "hacspec/kemtls/src/handshake"
CLAIMS = "claims/kemtls/easycrypt.toml"


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """One copy for all tests. Its conformance claims name the one file that proves them."""
    folder = tmp_path_factory.mktemp("sources")
    for name in ("hacspec", "extracted", "claims", "models", "proofs", "runner/kemproof"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("Makefile", "Cargo.toml", "Cargo.lock", "kemproof"):
        shutil.copy(ROOT / name, folder)
    narrow = r'file = "../../proofs/easycrypt/Generated/Conforming.ec", \g<0>'
    text, count = re.subn(r'lemma = "\w+_conforms"', narrow, (ROOT / CLAIMS).read_text())
    assert count == 4
    (folder / CLAIMS).write_text(text)
    return Project(folder, "claims/kemtls.toml")


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (
            "key_schedule.rs",
            "require(right, ",
            "require(right || sender == Role::Client, ",
            "in step S5 of the sauth server, the specification does not make the same checks",
        ),
        (
            "key_schedule.rs",
            "&self.0, Some(ss_s))",
            "&self.0, Some(ss_s).filter(|_| false))",
            "in step C3 of the sauth client, the specification accepts stage 3, and the model",
        ),
        (
            "primitives.rs",
            '"s ap traffic"',
            '"s app traffic"',
            'in step C6, the model lacks the label "s app traffic"',
        ),
    ],
    ids=["the server skips Finished", "no ss_S", "another label"],
)
def test_conformance_fails_and_names_the_step(sources, file, old, new, cause):
    name = f"{HANDSHAKE}/{file}"
    sources.edit(name, old, new)
    try:
        done = subprocess.run(
            ["make", "prove-easycrypt", "ARGS=--what-if --only kemtls/*/conformance/sauth"],
            cwd=sources.folder,
            env=os.environ | {"CARGO_TARGET_DIR": str(sources.folder / "target")},
            capture_output=True,
            text=True,
            timeout=900,
        )
    finally:
        shutil.copyfile(ROOT / name, sources.folder / name)
    assert done.returncode != 0
    assert cause in " ".join(done.stdout.split()), done.stdout + done.stderr
