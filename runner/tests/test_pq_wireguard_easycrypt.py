"""PQ-WireGuard's EasyCrypt proof. `make prove-easycrypt` checks it; these check what it leaves."""

import re
import subprocess

import pytest

from kemproof.claims.types import Limits
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.provers.easycrypt import bounds, source
from support import EASYCRYPT, ROOT, Project, needs_easycrypt

CLAIMS = "claims/pq-wireguard.toml"
PROOFS = ROOT / "proofs/easycrypt/PqWireGuard"
TEXTS = {file: file.read_text() for file in sorted(PROOFS.rglob("*.ec"))}


@pytest.fixture(scope="module")
def read_by():
    """The files that each piece of evidence reads."""
    workspace = Workspace.open(ROOT / CLAIMS, PROVERS)
    own = [one for one in workspace.evidence if one.prover == "easycrypt"]
    return {one: workspace.snapshot(one).files for one in own}


def test_every_file_is_checked_and_nothing_is_proved_without_conformance(read_by):
    assert TEXTS.keys() <= {file for files in read_by.values() for file in files}
    assert all(PROOFS / "Generated/WgConforming.ec" in files for files in read_by.values())
    assert all(one.slow for one in read_by)


def test_the_definitions_hold_no_proof():
    for file, text in TEXTS.items():
        if file.parent.name in ("Model", "Reductions"):
            assert source.lemmas(file, text) == {}, file


def test_no_bound_of_a_phoare_rule_can_be_negative():
    given = [one for proof in bounds.proofs(TEXTS) for one in proof.bounds if one.rule != "Pr"]
    assert given
    assert [one for one in given if not one.evidently_non_negative] == []


@pytest.mark.parametrize(
    "claim", ["psk", "long-term", "forward-secrecy", "key-secrecy", "all-reasons"]
)
def test_the_docs_show_the_bound_that_is_proved(claim):
    sizes = ("max_parties=2^10", "max_runs=2^20", "max_psks=2^10")
    settings = [word for size in sizes for word in ("--set", size)]
    ran = Project(ROOT, CLAIMS).run("explain", f"pq-wireguard/computational/{claim}", *settings)
    lines = ran.text.split("\n\n")[1].splitlines()
    proved = dict(re.split(r"\s{2,}", line.strip().removeprefix("e.`")) for line in lines)
    page = (ROOT / "docs/protocols/pq-wireguard/easycrypt.md").read_text()
    table = page[page.index("| term | `psk` |") :].split("\n\n")[0].splitlines()
    head, _, *rows = ([cell.strip(" `") for cell in line.split("|")] for line in table)
    column = head.index(claim)
    assert proved == {row[1]: row[column] for row in rows if row[column] != "-"}


def test_each_formula_of_secrecy_is_covered_in_every_setting(read_by):
    covered = [one.claim.split("/")[3] for one in read_by if one.condition]
    assert sorted(covered) == sorted(
        4 * ["initiator-key", "responder-key", "shared-key", "forward-secrecy"]
    )


def complaint(folder, name, changed):
    for file, text in (TEXTS | changed).items():
        (folder / file.name).write_text(text)
    (folder / "easycrypt.project").write_text((PROOFS.parent / "easycrypt.project").read_text())
    folder.chmod(0o755)
    command = EASYCRYPT.command_line(["compile", "-no-eco", name], folder, Limits())
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300).stderr


@needs_easycrypt
@pytest.mark.parametrize("name", ["initiator-key", "forward-secrecy"])
def test_a_formula_that_claims_more_than_the_game_is_not_covered(read_by, tmp_path, name):
    claim = f"pq-wireguard/original/secret-psk/{name}/holds"
    (condition,) = (one.condition for one in read_by if one.claim == claim)
    stronger = condition.replace("c.`has_r_i", "c.`has_r_i /\\ c.`has_e")
    lines = [
        "require import AllCore WgFormulas.",
        f"lemma claimed : {condition} by cbv delta.",
        f"lemma stronger : {stronger} by cbv delta.",
    ]
    said = complaint(tmp_path, "Cover.ec", {PROOFS / "Cover.ec": "\n".join(lines)})
    assert "line 3 " in said
    assert "cannot close goals" in said


@needs_easycrypt
@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        (" /\\ sid_i = it.`fresh_sid", "", "the specification does not make the same checks"),
        ("(Secret shk3)", "(Secret shk2)", "the specification does not make the same checks"),
        ("c Nothing Third", "c Nothing Second", "the specification reports `keys`"),
    ],
)
def test_a_specification_that_differs_does_not_conform(tmp_path, old, new, note):
    programs, proof = (PROOFS / f"Generated/Wg{name}.ec" for name in ("Handshakes", "Conforming"))
    said = complaint(tmp_path, proof.name, {programs: TEXTS[programs].replace(old, new, 1)})
    lines = range(1, TEXTS[proof].count("\n"))
    failed = max(line for line in lines if f"line {line} (" in said)
    assert f"in step I2 of the original-secret initiator, {note}" in source.failure_note(
        TEXTS[proof], failed
    )


@needs_easycrypt
def test_the_setting_that_a_conformance_proof_assumes_does_not_outlast_it(tmp_path):
    """Each is a hint for computation within a section, and must not remain one after it."""
    lines = [
        "require import AllCore WgPrimitives WgHandshake WgGame WgConformance WgConforming.",
        "lemma is_one : variant.`1 = Original \\/ variant.`1 = Repaired by case: (variant.`1).",
        "lemma is_known : variant = (Original, true) \\/ variant = (Repaired, false) by cbv delta.",
    ]
    said = complaint(tmp_path, "Leak.ec", {PROOFS / "Leak.ec": "\n".join(lines)})
    assert "line 3 " in said
    assert "cannot close goals" in said
