"""Our own EasyCrypt proof. `make prove-easycrypt` checks it; these tests check what it leaves."""

import shutil
import subprocess
from collections import Counter

from kemproof.claims.types import Limits
from kemproof.engine.selection import Selection
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.provers.easycrypt import bounds, project, source
from support import EASYCRYPT, ROOT, needs_easycrypt

PROOFS = ROOT / "proofs/easycrypt"
FOLDERS = (".", "Common", "Model", "Reductions", "Proofs", "Generated")
FILES = sorted(
    file
    for folder in FOLDERS
    for file in (PROOFS / folder).glob("*.ec*")
    if file.suffix in project.SUFFIXES
)


def ours():
    workspace = Workspace.open(ROOT / "claims/kemtls.toml", PROVERS)
    return workspace, [one for one in workspace.evidence if one.prover == "easycrypt"]


def test_every_file_is_checked_and_holds_nothing_that_is_refused():
    workspace, evidence = ours()
    assert set(FILES) <= {path for one in evidence for path in workspace.snapshot(one).files}
    assert [file for file in FILES if any(source.refusals(file.read_text()))] == []


def test_no_cell_is_proved_without_conformance():
    workspace, evidence = ours()
    cells = [one for one in evidence if one.condition]
    assert cells
    for one in cells:
        assert PROOFS / "Generated/Conforming.ec" in workspace.snapshot(one).files


VARYING_BOUNDS = {
    "nonce_collision",
    "(kem_error (attacked pl))",
    "`|guessing_loss pl.`branch|",
    "(mu setups event)",
    "(mu setups bad_setup)",
    "(mu setups good)",
    "(1%r - mu1 random_key zero)",
}
"""The bounds that are not plain numbers. None reads a variable of a program."""

GOALS_OF_BYPHOARE = {
    "endings_orderly": ["1%r", "0%r"],
    "hellos_never_repeat": ["0%r"],
    "rarely_aborts": ["nonce_collision"],
    "rarely_fails": ["kem_error (attacked pl)"],
    "near_narrow": ["`|guessing_loss pl.`branch|"],
    "widening": ["1%r", "0%r"],
    "all_peers": ["1%r"],
    "authentication_bound": ["mu setups bad_setup"],
    "match_bound": ["mu setups bad_setup"],
    "flips_add_up": ["1%r"],
    "on_good_setups": ["mu setups good"],
    "match_is_broken": ["1%r"],
    "constant_key_is_spotted": ["1%r - mu1 random_key zero / 2%r"],
}
"""`byphoare` takes its bound from the goal. These are what EasyCrypt shows after each."""


def our_proofs(extra=""):
    texts = {file: file.read_text() for file in FILES}
    return bounds.proofs(texts | {PROOFS / "Extra.ec": extra})


def test_every_bound_that_a_phoare_rule_is_given_is_evidently_non_negative():
    every = [bound for proof in our_proofs() for bound in proof.bounds]
    given = [bound for bound in every if bound.rule != "Pr"]
    assert [bound for bound in every if bound.negative] == []
    assert [bound for bound in given if not bound.evidently_non_negative] == []
    varying = {one.text for one in given if any(case.low != case.high for case in one.cases)}
    assert varying == VARYING_BOUNDS


def test_every_goal_of_byphoare_is_listed_and_evidently_non_negative():
    uses = Counter(
        proof.name
        for proof in our_proofs()
        for tree in proof.trees
        for word in tree.sentence.words
        if word in ("byphoare", "byehoare", "fel")
    )
    assert uses == {name: len(goals) for name, goals in GOALS_OF_BYPHOARE.items()}
    goals = [goal for some in GOALS_OF_BYPHOARE.values() for goal in some]
    text = "".join(f"conseq (: _ : <= ({goal})).\n" for goal in goals)
    assert [one.evidently_non_negative for one in our_proofs(text)[-1].bounds] == [True] * len(
        goals
    )


def test_the_solvers_are_the_tested_ones():
    file = PROOFS / project.PROJECT_FILE
    assert project.setting({file: file.read_text()}, "provers") == ["Z3@4.13", "CVC5@1.1"]


def test_statements_are_read_in_files_that_hold_no_proof():
    imported = {name for one in ours()[1] for name in one.model.imports}
    for file in FILES:
        if file.stem in imported:
            assert source.lemmas(file, file.read_text()) == {}, file


def test_no_axiom_speaks_of_a_game():
    for _, statement in {axiom for one in ours()[1] for axiom in one.model.assumptions}:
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
def test_a_cell_that_is_stronger_than_the_games_table_is_not_covered(tmp_path):
    lines = [
        "require import AllCore List Session Variants.",
        "lemma claimed : secrecy_in Mutual Server 4 4 = Wfs1 by cbv delta.",
        "lemma stronger : secrecy_in Mutual Server 4 4 = Wfs2 by cbv delta.",
    ]
    (tmp_path / "Cells.ec").write_text("\n".join(lines))
    done = compile_beside_ours(tmp_path, "Cells.ec")
    assert "line 3 " in done.stderr
    assert "cannot close goals" in done.stderr
