"""`explain` fits a screen, and still says where each verdict comes from."""

import re

import pytest

from kemproof.claims.verdict import Verdict
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from kemproof.report.brief import brief
from kemproof.report.explain import cell_id
from samples import REPLAY, SAMPLES, no_provers, plant, record_all
from support import ROOT, Project

SCREEN = 36


def explain(project, *words):
    ran = project.run("explain", *words, env=no_provers(project))
    assert ran.status == 0, ran.text
    return ran.text


def test_each_of_our_cells_and_formulas_and_any_group_fits_a_screen(monkeypatch):
    monkeypatch.chdir(ROOT)
    workspace = Workspace.open(None, PROVERS)
    names = [cell_id(cell) for file in workspace.files for cell in file.cells]
    names += [one.id for file in workspace.files for one in file.failures.formulas]
    assert len(names) > 100
    for name in [*names, "kemtls/mutual", "pq-wireguard/original"]:
        under = [one for one in workspace.claims.values() if one.id.startswith(f"{name}/")]
        assert len(brief(workspace, name, under, None).splitlines()) <= SCREEN, name


def test_a_cell_gives_its_claims_and_then_why_it_is_no_stronger(tmp_path):
    project = Project.copy_of("table", tmp_path)
    record_all(project)
    text = explain(project, "two/plain/client/1")
    own, stronger = text.split("Why it is no stronger\n")
    assert own.startswith("two/plain/client/1: wfs1 a-\n\ntwo/plain/client/1/secrecy\n  Unless")
    assert "\n  ✓ proved in tamarin; recorded on 2001-02-03\n" in own
    assert stronger.startswith(
        "  The plain client's stage 1 is not wfs2.\n    two/tight/plain/client/1/secrecy\n"
        "    ! attack, as claimed, in tamarin; recorded on 2001-02-03\n"
    )
    assert stronger.count("as claimed") == 3
    assert explain(project, "two/plain/client/1/secrecy").count("as claimed") == 1
    assert "No prover ran." in text
    assert "Weak('1')" not in text
    assert "Weak('1')" in explain(project, "two/plain/client/1", "--full")


def test_a_formula_gives_its_proof_and_each_minimal_set(tmp_path):
    project = Project.copy_of("formulas", tmp_path)
    record_all(project)
    text = explain(project, "letter/pin/secrecy")
    assert text.startswith("letter/pin/secrecy: unless pin and X\n  X = key or coins\n")
    assert "    letter/pin/secrecy/with/key-pin\n    letter/pin/secrecy/with/coins-pin\n" in text
    assert "Why it is not empty" in explain(project, "letter/pin/sent-once")
    plant(project, "letter/pin/secrecy/with/key-pin", "", verdict=Verdict.PROVED)
    assert (
        "✗ FAILS: proved in tamarin, where `attack` is claimed; cached on"
        in explain(project, "letter/pin/secrecy").partition("no stronger")[2]
    )


def test_an_attack_is_shown_until_it_is_stale(project):
    assert "? not checked in tamarin" in explain(project, "envelope/replay")
    record_all(project)
    text = explain(project, "envelope/replay")
    assert re.search(r"tamarin's attack \(recorded; \d+ steps, \d+ runs\)\n   1\. ", text)
    (project.folder / "claims.traces.json.xz").unlink()
    assert "No trace is stored. To find one:" in explain(project, "envelope/replay")
    project.edit("parts/rules.spthy", "rule send:", "rule send_message:")
    text = explain(project, "envelope/replay")
    assert "? stale in tamarin: `attack` was recorded for other inputs" in text
    assert "its inputs have changed" in text
    assert "prove --what-if --only envelope/replay --claims claims.toml" in text
    assert "!" not in text


def test_a_cell_that_fails_ends_in_the_shortest_attack_on_the_claim_that_fails(checkout):
    claim = "kemtls/pdk-sauth/client/4/forward-secrecy"
    plant(checkout, claim, SAMPLES["tamarin", "kemtls/over-claim/3/stage-6"])
    plant(checkout, claim, SAMPLES["proverif", "kemtls/replay/pdk-sauth"], "proverif")
    text = explain(checkout, "kemtls/pdk-sauth/client/4")
    assert "✗ FAILS: attack in tamarin and proverif, where `proved` is claimed; cached on" in text
    assert f"proverif's attack on {claim} (cached; " in text
    assert ("tamarin's attack" in text, "no stronger" in text) == (False, False)
    first, worst, *_ = explain(checkout, "kemtls/pdk-sauth").splitlines()
    assert first.startswith("kemtls/pdk-sauth: 1 failing, ")
    assert worst.startswith("  ✗ kemtls/pdk-sauth/client ")


@pytest.mark.parametrize(("raw", "words"), [(REPLAY, "replays"), ("no graph", "cannot be read")])
def test_a_failure_has_its_steps_or_says_why_not(project, raw, words):
    plant(project, "envelope/message", raw)
    assert words in explain(project, "envelope/message")
