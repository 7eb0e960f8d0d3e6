"""Which of Coq's known kernel bugs are named, by version and by what the source uses."""

import re

import pytest

from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import Project


@pytest.fixture
def named(tmp_path):
    """The upstream numbers that are named for a project of this text."""
    project = Project.copy_of("coq", tmp_path)

    def numbers(text, version):
        (project.folder / "theories/Theorems.v").write_text("Require Import Facts.\n")
        (project.folder / "theories/Facts.v").write_text(text)
        workspace = Workspace.open(project.folder / project.claims, PROVERS)
        sentences = workspace.known_bugs(workspace.evidence[0], version)
        return {int(number) for one in sentences for number in re.findall(r"\d{5}", one)}

    return numbers


@pytest.mark.parametrize(
    ("version", "numbers"),
    [
        ("8.16.1", {20413, 20455, 20555, 21839, 22378}),
        ("8.20.1", {20413, 20455, 20555, 21682, 21701, 21797, 21839, 22021, 22378, 22382}),
        ("9.1.1", {21682, 21683, 21701, 21797, 21839, 22021, 22378, 22382}),
        ("9.2", {21839, 22021, 22378, 22382}),
        ("9.3.0", {22645}),
        ("9.3.1", set()),
    ],
)
def test_a_bug_is_named_only_for_the_versions_that_have_it(named, version, numbers):
    assert named("Fixpoint f (n : nat) : nat := 0.", version) == numbers


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Definition f := fix f (n : nat) := n.", 20413),
        ("CoFixpoint ones := Cons 1 ones.", 22386),
        ("Set Universe Polymorphism.", 22385),
        ("#[universes(polymorphic)] Definition t := Type.", 22385),
        ("Module Type S. End S.", 21685),
        ("Module Import M := F X.", 21685),
        ("Require Import PArray.", 22716),
    ],
)
def test_a_bug_is_named_only_where_the_source_uses_its_feature(named, text, number):
    assert number in named(text, "8.16.1")
    assert number in named(text, "unknown")
    assert named(f"Module Plain. End Plain. (* {text} *)", "8.16.1") == {22378}
