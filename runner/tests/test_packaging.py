"""An installed kemproof carries the models, and works from any folder."""

import json
import shutil
import subprocess
import sys

import pytest

from support import ROOT, TAMARIN


def sh(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """The working tree without what git ignores."""
    ignored = [
        line.rstrip("/").rpartition("/")[2] for line in (ROOT / ".gitignore").read_text().split()
    ]
    return shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".git", *ignored)
    )


def wheel(source):
    sh(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    return str(next(source.glob("dist/*.whl")))


def git_url(source):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
        sh(*git, *words, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("route", [wheel, git_url])
def test_an_installed_kemproof_has_the_models(route, source, tmp_path):
    pip = [sys.executable, "-m", "pip"]
    sh(*pip, "wheel", "--no-index", "--no-build-isolation", "-w", tmp_path / "w", route(source))
    sh(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    sh(*pip, "--python", python, "install", "--no-index", *(tmp_path / "w").glob("*.whl"))
    shutil.rmtree(source)

    kemproof = python.with_name("kemproof")
    cells = json.loads(sh(kemproof, "table", "--json", cwd=tmp_path))["cells"]
    assert ["tamarin" in cell["proved_by"] for cell in cells] == [True] * 84
    bundled = next((tmp_path / "venv").glob("lib/*/site-packages/kemproof/bundled"))
    for model in (ROOT / "models").rglob("*.*"):
        assert (bundled / model.relative_to(ROOT)).read_bytes() == model.read_bytes()
    refused = subprocess.run([kemproof, "prove", "--update-record"], cwd=tmp_path)
    assert refused.returncode == 2
    if TAMARIN is None:
        pytest.skip("not checked here: no Tamarin to prove the installed models with")
    one_cell = ["--variant", "sauth", "--only", "kemtls/sauth/server/1/*", "--prover", "tamarin"]
    assert "OK: 1 as claimed" in sh(kemproof, "prove", *one_cell, cwd=tmp_path)
