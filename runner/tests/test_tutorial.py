"""docs/guide/tutorial.md works as written."""

import re
from xml.etree import ElementTree

import pytest

from kemproof.engine.record import Entry
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import ROOT, needs_coq, needs_proverif, needs_rust, needs_tamarin
from tutorial_steps import Command, Edit, borrow_dependencies, clone_into, commit, shell, steps_in

PAGE = (ROOT / "docs/guide/tutorial.md").read_text(encoding="utf-8")
INTRODUCTION, REMOVE_A_CHECK, ADD_A_FIELD = map(steps_in, re.split(r"(?m)^## ", PAGE))


@pytest.fixture
def clone(tmp_path):
    clone_into(tmp_path)
    return tmp_path


def follow(steps, clone):
    """Each part ends by leaving the clone as it found it."""
    for step in steps:
        step.carry_out(clone)
    assert shell(clone, "git status --short --untracked-files=no").stdout == ""


def labels(chart):
    texts = ElementTree.parse(chart).findall(".//{*}text")
    assert texts
    return ["".join(text.itertext()) for text in texts]


def mend_the_records(clone):
    """The page starts from a fresh record, and ours is stale in the middle of a change."""
    for path in (clone / "claims").glob("*.toml"):
        workspace = Workspace.open(path, PROVERS)
        workspace.generate()
        workspace.print_mutants(one for one in workspace.evidence if not one.slow)
        (record,) = workspace.records.values()
        for one in workspace.evidence:
            if not (one.slow or workspace.vouches_for(one)):
                inputs = workspace.inputs(one)
                record.put(Entry(one.claim, one.prover, one.expected, "1", "2001-02-03", 4, inputs))
        record.save()


@needs_rust
@needs_tamarin
def test_remove_a_check(clone, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("charts")))
    monkeypatch.delenv("CARGO_TARGET_DIR", raising=False)
    borrow_dependencies(clone)
    mend_the_records(clone)
    commit(clone)
    follow(REMOVE_A_CHECK, clone)
    drawn, shown = clone / "attack.svg", ROOT / "docs/guide/tutorial-attack.svg"
    assert labels(drawn) == labels(shown), f"the chart has changed: cp {drawn} {shown}"


@needs_rust
@needs_tamarin
@needs_proverif
@needs_coq
def test_add_a_field(clone):
    borrow_dependencies(clone)
    # Of the page's whole `diff`, which takes too long, the cell of the step that has changed.
    claims = "--only kemtls/honest-run/sauth --only 'kemtls/sauth/server/3/*'"
    others = f"./kemproof prove --what-if --prover proverif --prover coq {claims}"
    follow([*ADD_A_FIELD[:-1], Command(others), ADD_A_FIELD[-1]], clone)


def test_the_page_names_no_claim_beforehand():
    assert "--only" not in PAGE


def test_no_step_stands_outside_the_two_parts():
    assert INTRODUCTION == []


@pytest.mark.parametrize("part", [REMOVE_A_CHECK, ADD_A_FIELD], ids=["check", "field"])
def test_the_edits_apply_without_any_prover(clone, part):
    for step in part:
        if isinstance(step, Edit):
            step.carry_out(clone)
    assert shell(clone, "git diff --quiet").returncode == 1


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("console\n$ false", r"\$ false"),
        ("console\n$ true  # fails", r"\$ true"),
        ("console\n$ echo 12 lost\n2 lost", "the page quotes '2 lost'"),
        ("console\n$ echo a; echo b\nb\na", "the page quotes 'a'"),
        ("console\nfalse", "output with no command"),
        ("bash\nfalse", "unknown kind"),
        ("diff\n--- a/file\n+++ b/file\n@@ -1 +1 @@\n-other\n+new", "file"),
    ],
)
def test_a_page_that_is_wrong_fails(tmp_path, block, complaint):
    (tmp_path / "file").write_text("old\n")
    with pytest.raises(AssertionError, match=complaint):
        follow(steps_in(f"```{block}\n```\n"), tmp_path)
