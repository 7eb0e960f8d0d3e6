"""What the claims of TLS 1.3 rest on, and what the manual says of them."""

import subprocess

import pytest

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.report.table import by_row
from support import KEMPROOF, ROOT, needs_proverif, needs_rust

HANDSHAKE = "hacspec/tls13/src/handshake"


@pytest.fixture(scope="module")
def workspace():
    return Workspace.open(None, PROVERS)


def cells_of(workspace, protocol):
    return next(file for file in workspace.files if file.protocol == protocol).cells


def test_both_provers_have_every_cell_with_all_variants_together(workspace):
    cells = cells_of(workspace, "tls13")
    assert len(cells) == 40
    for claim in (workspace.claims[id] for cell in cells for id in cell.properties()):
        assert [one.prover for one in claim.evidence] == ["tamarin", "proverif"]
        for one in claim.evidence:
            assert (one.model.defines, one.model.mutant, one.slow) == ((), None, False)
            assert workspace.vouches_for(one)


def test_a_cell_means_what_it_does_for_kemtls(workspace):
    ours, theirs = (
        workspace.claims[f"{protocol}/sauth/client/1/secrecy"] for protocol in ("tls13", "kemtls")
    )
    assert ours.sentence == theirs.sentence
    for own, other in zip(ours.evidence, theirs.evidence, strict=False):
        assert own.statement == other.statement
        files = [workspace.snapshot(one).files for one in (own, other)]
        definitions = [[path for path in one if path.stem == "definitions"] for one in files]
        assert definitions[0] == definitions[1] != []


def test_the_manual_has_the_table(workspace):
    manual = (ROOT / "docs/protocols/tls13/claims.md").read_text()
    for (variant, role), row in by_row(cells_of(workspace, "tls13")).items():
        name = "every client" if role == "client" else f"`{variant}`"
        line = next(one for one in manual.splitlines() if name in one and "wfs1" in one)
        assert line.endswith(f"| {' | '.join(map(str, row.values()))} |")


def test_kemtls_authenticates_the_server_a_round_trip_later_as_its_paper_says():
    command = [*KEMPROOF, "table", "--compare", "kemtls/sauth", "tls13/sauth"]
    text = subprocess.check_output(command, cwd=ROOT, text=True)
    assert [" ".join(line.split()) for line in text.splitlines()[:6]] == [
        "kemtls/sauth tls13/sauth",
        "client may send at • 1 • 1",
        "at the level • wfs2 • wfs1",
        "fs at • 2 • 1",
        "authenticated at • 2 • 1",
        "server may send at • 1.5 • 0.5",
    ]


@needs_rust
@needs_proverif
def test_an_edit_that_takes_any_signature_gives_an_attack(sources):
    sources.edit((f"{HANDSHAKE}/authentication.rs", "require(right,", "require(right || true,"))
    broken, intact = "sauth/client/3/forward-secrecy", "sauth/client/3/secrecy"
    ran = sources.prove("proverif", "tls13", broken, intact)
    assert ran.status != 0
    assert (ran.verdicts[broken], ran.verdicts[intact]) == ("attack", "proved")
