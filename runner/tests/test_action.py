"""The GitHub Action's own steps, run here with the variables that GitHub would set."""

import json
import os
import re
import subprocess
import sys

import pytest
import yaml

from kemproof.report.workflow import workflow
from small_models import SIZES
from support import ROOT, Project, needs_coq

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
WORKFLOW = ".github/workflows/kemproof.yml"


def run_action(project, temporary, **inputs):
    """The status, log and summary. Steps that use another action are left out."""
    values = {
        f"inputs.{name}": inputs.get(name, one["default"]) for name, one in ACTION["inputs"].items()
    }
    values["runner.temp"] = str(temporary)
    summary, outputs, log = temporary / "summary", temporary / "outputs", ""
    summary.write_text("")
    github = {
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_WORKSPACE": str(project.folder),
        "GITHUB_STEP_SUMMARY": str(summary),
        "GITHUB_OUTPUT": str(outputs),
        "PATH": f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}",
    }
    for step in (one for one in ACTION["runs"]["steps"] if "run" in one):
        outputs.write_text("")
        own = {
            name: re.sub(r"\$\{\{ (\S+) \}\}", lambda found: values[found[1]], value)
            for name, value in step["env"].items()
        }
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=project.folder,
            env=os.environ | github | own,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        log += done.stdout
        if done.returncode:
            break
        for name, _, value in (line.partition("=") for line in outputs.read_text().splitlines()):
            values[f"steps.{step['id']}.outputs.{name}"] = value
    return done.returncode, log, summary.read_text()


def commands(log):
    """The lines that GitHub would act on."""
    live = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", log)
    return [line for line in map(str.strip, live.splitlines()) if line.startswith("::")]


@pytest.fixture
def adopted(tmp_path):
    project = Project.of(tmp_path, {"proofs, all/Sizes.v": SIZES})
    project.git("init", "--quiet")
    project.claims = "proofs, all/claims.toml"
    ran = project.run("init", "proofs, all/Sizes.v", "--workflow", "owner/kemproof@v1")
    assert ran.status == 0, ran.text
    return project


@needs_coq
def test_the_written_workflow_passes_and_then_uses_the_cache(adopted, tmp_path):
    step = yaml.safe_load((adopted.folder / WORKFLOW).read_text())["jobs"]["prove"]["steps"][-1]
    assert step["uses"] == "owner/kemproof@v1"
    assert step["with"].keys() <= ACTION["inputs"].keys()
    for source in ("prover", "cache"):
        status, log, summary = run_action(adopted, tmp_path, claims=step["with"]["claims"])
        assert (status, commands(log)) == (0, []), log
        assert "OK: 2 as claimed" in summary
        results = json.loads((tmp_path / "kemproof-results.json").read_text())["results"]
        assert {one["source"] for one in results} == {source}
        assert ("cached on" in summary) == (source == "cache")


@needs_coq
def test_the_shards_share_the_claims_out(adopted, tmp_path):
    summaries = [
        run_action(adopted, tmp_path, claims=adopted.claims, shard=f"{n}/2")[2] for n in (1, 2)
    ]
    assert sorted("never_zero" in one for one in summaries) == [False, True]
    assert all("OK: 1 as claimed" in one for one in summaries)


@needs_coq
def test_a_failing_lemma_is_marked_and_text_stays_text(adopted, tmp_path):
    adopted.edit("proofs, all/Sizes.v", "never_zero a :", "never_zero a (H : False) :")
    sentence = r'"100% <b>[a](b)\n\n::error::forged"'
    adopted.edit(adopted.claims, """'''No size is "zero".'''""", sentence)
    status, log, summary = run_action(adopted, tmp_path, claims=adopted.claims)
    (mark,) = commands(log)
    assert status == 1
    assert mark.startswith(
        "::error file=proofs%2C all/Sizes.v,line=7,title=Sizes/never_zero%3A mis"
    )
    assert "100%25 <b>[a](b)%0A%0A::error::forged" in mark
    assert "<td>100% &lt;b&gt;[a](b) ::error::forged</td>" in summary


@needs_coq
def test_a_workflow_is_not_overwritten(adopted):
    before = (adopted.folder / WORKFLOW).read_text()
    assert adopted.run("init", "--update", "--workflow", "other/kemproof@v2").status == 2
    assert (adopted.folder / WORKFLOW).read_text() == before


@needs_coq
@pytest.mark.parametrize("inputs", [{"slow": "yes"}, {"shard": "3/2"}, {"claims": "$(true).toml"}])
def test_a_bad_input_fails_the_job(adopted, tmp_path, inputs):
    assert run_action(adopted, tmp_path, **{"claims": adopted.claims} | inputs)[0] == 2


@pytest.mark.parametrize(("seconds", "checks", "shards"), [(0, 0, 1), (1500, 9, 3), (1500, 2, 2)])
def test_a_long_proof_gets_more_shards(seconds, checks, shards):
    job = yaml.safe_load(workflow("./", "claims.toml", seconds, checks))["jobs"]["prove"]
    assert job["strategy"]["matrix"]["shard"] == list(range(1, shards + 1))
