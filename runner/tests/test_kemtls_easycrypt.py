"""Our own EasyCrypt proof. `make prove-easycrypt` checks it; these tests check what it leaves."""

import shutil
import subprocess

from kemproof.claims import Limits
from kemproof.provers.easycrypt import source
from kemproof.provers.text import one_line
from kemproof.selection import Selection
from kemproof.workspace import Workspace
from support import EASYCRYPT, ROOT, needs_easycrypt

PROOFS = ROOT / "proofs/easycrypt"
FILES = sorted([*PROOFS.rglob("*.ec"), *PROOFS.rglob("*.eca")])


def ours():
    workspace = Workspace.open(ROOT / "claims/kemtls.toml")
    return workspace, [one for one in workspace.evidence if one.prover == "easycrypt"]


def test_every_file_is_checked_and_holds_nothing_that_is_refused():
    workspace, evidence = ours()
    assert set(FILES) <= {path for one in evidence for path in workspace.snapshot(one).files}
    assert [file for file in FILES if any(source.refusals(file.read_text()))] == []


def test_statements_are_read_in_files_that_hold_no_proof():
    imported = {name for one in ours()[1] for name in one.model.imports}
    for file in FILES:
        if file.stem in imported:
            assert source.lemmas(file, file.read_text()) == {}, file


def test_no_axiom_speaks_of_a_game():
    for _, statement in {axiom for one in ours()[1] for axiom in one.model.axioms}:
        assert statement.startswith("0 < max_") or "is_lossless" in statement
        assert not any(sign in statement for sign in ("Pr[", "/\\", "=>"))


def test_the_proof_runs_only_when_it_is_asked_for():
    workspace, evidence = ours()

    def runs(**options):
        return [one for one in Selection(**options).split(workspace)[0] if one in evidence]

    assert runs() == runs(only=("kemtls/sauth/*",)) == []
    assert runs(provers=("easycrypt",)) == runs(slow=True) == evidence
    assert runs(only=("kemtls/computational/match",))


def compile_beside_ours(folder, name):
    for file in [*FILES, PROOFS / "easycrypt.project"]:
        if not (folder / file.name).exists():
            shutil.copy(file, folder)
    folder.chmod(0o755)
    command = EASYCRYPT.command_line(["compile", "-no-eco", name], folder, Limits())
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)


@needs_easycrypt
def test_the_games_table_has_the_mutual_cells_too(checkout, tmp_path):
    """The theorem does not cover these cells, so no run of the prover asks this."""
    checkout.edit("claims/kemtls/easycrypt.toml", '"kemtls/sauth/*"', '"kemtls/*mutual/*/?/*"')
    evidence = Workspace.open(checkout.folder / checkout.claims).evidence
    conditions = [one.condition for one in evidence if one.condition and "mutual/" in one.claim]
    assert len(conditions) == 62
    stronger = "secrecy_in Mutual Server 3 3 = Wfs2"
    lemmas = [
        f"lemma cell{n} : {one} by cbv delta." for n, one in enumerate([*conditions, stronger])
    ]
    lines = ["require import AllCore List Session Variants.", *lemmas]
    (tmp_path / "Cells.ec").write_text("\n".join(map(one_line, lines)))
    done = compile_beside_ours(tmp_path, "Cells.ec")
    assert f"line {len(lines)} " in done.stderr
    assert "cannot close goals" in done.stderr


@needs_easycrypt
def test_a_wrong_label_does_not_conform(tmp_path):
    """Only the one file that compares the runs is checked, to save time."""
    text = (PROOFS / "Generated/Handshakes.ec").read_text()
    assert text.index("label_s_ap_traffic") < text.index("op mutual_handshake")
    wrong = text.replace("label_s_ap_traffic", "label_c_ap_traffic", 1)
    (tmp_path / "Handshakes.ec").write_text(wrong)
    done = compile_beside_ours(tmp_path, "Conforming.ec")
    assert done.returncode != 0
    proofs = (tmp_path / "Conforming.ec").read_text()
    last_step = proofs[: proofs.index("qed.", proofs.index("lemma sauth_conforms"))].count("\n")
    assert f"line {last_step} " in done.stderr
    assert "cannot close goals" in done.stderr
