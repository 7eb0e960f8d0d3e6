"""Our own EasyCrypt proof. `make prove-easycrypt` checks it; these tests check what it leaves."""

import shutil
import subprocess

from kemproof.claims import Limits
from kemproof.provers.easycrypt import source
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


@needs_easycrypt
def test_a_wrong_label_does_not_conform(tmp_path):
    """Only the one file that compares the runs is checked, to save time."""
    for file in FILES:
        shutil.copy(file, tmp_path)
    tmp_path.chmod(0o755)
    generated = tmp_path / "Handshakes.ec"
    text = generated.read_text()
    assert text.count("label_s_ap_traffic") == 1
    generated.write_text(text.replace("label_s_ap_traffic", "label_c_ap_traffic"))
    command = EASYCRYPT.command_line(["compile", "-no-eco", "Conforming.ec"], tmp_path, Limits())
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode != 0
    last_step = len((tmp_path / "Conforming.ec").read_text().splitlines()) - 1
    assert f"line {last_step} " in done.stderr
    assert "cannot close goals" in done.stderr
