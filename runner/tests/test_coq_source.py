"""Reading a Coq project, and getting Coq, with no Coq at hand."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.base.errors import ProverAbsentError
from kemproof.provers.coq import install
from kemproof.provers.coq.source import read_project, without_comments
from support import Project


@given(st.lists(st.sampled_from(["(*", "*)", '"', "\n", "a", " ", "(", "*"])))
def test_blanking_comments_moves_nothing(pieces):
    text = "".join(pieces)
    blanked = without_comments(text)
    assert all(b == a or (b == " " and a != "\n") for a, b in zip(text, blanked, strict=True))


def test_the_inputs_are_what_the_file_requires(tmp_path):
    texts = {
        "_CoqProject": '# -Q old Old\n-R "src" P\n',
        "src/Main.v": 'From P Require\n  Import Sub.A. (* "*)" Require Unused. *) Require List.',
        "src/Sub/A.v": "Require Export P.B C.",
        "src/B.v": "",
        "src/Sub/C.v": "",
    }
    (tmp_path / "src/Sub").mkdir(parents=True)
    for name, text in {**texts, "src/Unused.v": ""}.items():
        (tmp_path / name).write_text(text)
    assert set(read_project(tmp_path / "src/Main.v")) == {tmp_path / name for name in texts}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (', statement = "NeverShrinks"', "", "claims.toml:12: coq evidence needs the `statement`"),
        ('"not_always_same"', '"not_always_same", scenario = ["A"]', "unknown key `scenario`"),
        ('["Doubling.Definitions"]', '["A. Axiom"]', "claims.toml:6: `imports` must be a list"),
    ],
)
def test_a_mistake_in_coq_evidence_is_named(tmp_path, old, new, cause):
    project = Project.copy_of("coq", tmp_path)
    project.edit("claims.toml", old, new)
    ran = project.run("prove")
    assert ran.status == 2
    assert cause in ran.text


@pytest.mark.parametrize(
    ("user", "programs", "cause", "calls"),
    [
        (0, {}, "neither is apt-get", []),
        (1000, {"apt-get": 0}, "needs root", []),
        (1000, {"apt-get": 0, "sudo": 1}, "needs root", ["sudo -n apt-get --version"]),
        (
            0,
            {"apt-get": 100},
            "could not install Coq: refused",
            ["apt-get update", "apt-get install -y --no-install-recommends coq libcoq-stdlib"],
        ),
    ],
    ids=["not Debian", "no sudo", "sudo wants a password", "apt fails"],
)
def test_where_coq_cannot_be_installed_the_one_command_is_given(
    tmp_path, monkeypatch, user, programs, cause, calls
):
    log = tmp_path / "calls"
    log.touch()
    for name, status in programs.items():
        script = f'#!/bin/sh\necho {name} "$@" >> "{log}"; echo refused >&2; exit {status}\n'
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: user)
    with pytest.raises(ProverAbsentError, match=cause) as error:
        install.install()
    assert str(error.value).endswith(
        "sudo apt-get install -y --no-install-recommends coq libcoq-stdlib"
    )
    assert log.read_text().splitlines() == calls
