"""The targets for the proofs, on small projects. No test here holds anything to a time."""

import json
import sys
from dataclasses import replace

import pytest

from kembench import __main__ as driver
from kembench import loop
from kembench.baseline import Kept, Setting, against_baseline
from kembench.copies import Copy
from kembench.edits import BREAKING, COMMENTS, Edit
from kemproof.base.errors import InputError
from kemproof.report.benchmarks.results import load_results
from proverif_models import write_project
from support import KEMPROOF, ROOT, Project, needs_proverif

MODEL = """\
(* @lemma secret *) query attacker(hidden).
(* @lemma ends *) query event(End(a)).
process event End(a)"""
DIFF = [*KEMPROOF, "diff", "--claims", "claims.toml"]


@pytest.fixture
def copy(tmp_path):
    project = write_project(tmp_path, MODEL, secret="proved", ends="reachable")
    assert project.run("prove", "--update-record").status == 0
    project.commit()
    with Copy.of(tmp_path) as copy:
        yield copy
    assert project.git("status", "--short") == ""


@needs_proverif
@pytest.mark.parametrize(
    ("new", "counts"),
    [
        ("process out(net, hidden); event End(a)", True),
        ("process event End(b)", True),
        ("process event End(a); out(net, a)", False),
        ("process event End(undeclared)", False),
    ],
    ids=["an attack", "no honest run", "harmless", "an error"],
)
def test_only_a_broken_claim_gives_a_time(copy, new, counts):
    edit = Edit("model.pv", "process event End(a)", new)
    assert (loop.first_attack(copy, lambda it: it.edit(edit), DIFF) is not None) == counts


@needs_proverif
def test_the_comment_target_is_missed_if_a_prover_runs(copy):
    assert loop.after_comment(copy, "model.pv", "(* A comment. *)\n", DIFF)[1]
    assert not loop.after_comment(copy, "model.pv", "free more: bitstring.\n", DIFF)[1]
    assert loop.comment_target({"here": (1, True), "there": (2, True)}).outcome == "met"
    assert loop.comment_target({"here": (1, False), "there": (2, True)}).outcome == "missed"


@pytest.mark.parametrize(
    ("edit", "mutants", "outcome", "seconds"),
    [
        (10, [20] * 9 + [None], "met", 20),
        (10, [20] * 8 + [70, 80], "missed", 70),
        (10, [20] * 8 + [None] * 2, "missed", 120),
        (61, [20] * 10, "missed", 61),
        (None, [20] * 10, "missed", 120),
    ],
)
def test_every_edit_counts_and_nine_in_ten_mutants(edit, mutants, outcome, seconds):
    target = loop.attack_target({"quick": 1, "slow": edit}, dict(enumerate(mutants)), 50)
    assert (target.outcome, target.ratio.median) == (outcome, seconds)
    assert "a seeded sample of 10 of the 50 mutants" in target.against


def test_the_sample_is_the_same_each_time():
    names = list("abcdefgh")
    assert loop.sample_of(names, 3) == loop.sample_of(names, 3) != names[:3]
    assert sorted(loop.sample_of(names, None)) == sorted(loop.sample_of(names, 99)) == names


def test_our_edits_apply_to_the_checkout():
    for file, old, _ in (edit for edits in BREAKING.values() for edit in edits):
        assert (ROOT / file).read_text().count(old) == 1, file
    assert all((ROOT / file).is_file() for file, _ in COMMENTS.values())


def test_the_baseline_runs_once_for_a_machine_and_its_provers_and_only_a_pass_counts(tmp_path):
    project, log = Project(tmp_path / "checkout"), tmp_path / "log"
    project.folder.mkdir()
    project.append("job.sh", f"echo old >> '{log}'\n")
    project.commit()
    project.edit("job.sh", "echo old", "echo new")
    setting = Setting("HEAD", "sh job.sh", "a machine", "a prover 1.0")

    def measure(setting):
        log.write_text("")
        _, target = against_baseline(project.folder, setting, Kept(tmp_path / "baseline.json"))
        return log.read_text().split(), "kept from" in target.against, target.ratio is not None

    assert measure(setting) == (["new", "old"], False, True)
    assert measure(setting) == (["new"], True, True)
    assert measure(replace(setting, provers="a prover 2.0")) == (["new", "old"], False, True)
    assert measure(replace(setting, machine="another")) == (["new", "old"], False, True)
    project.append("job.sh", "exit 1\n")
    assert measure(setting) == (["new"], False, False)

    (tmp_path / "baseline.json").write_text("{}")
    with pytest.raises(InputError, match=r"baseline\.json"):
        measure(setting)


def test_with_no_prover_no_target_is_measured(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("KEMPROOF_CACHE", str(tmp_path))
    targets = [f"--target={name}" for name in ("attack", "comment", "tamarin", "sauth", "prove")]
    monkeypatch.setattr(sys, "argv", ["", "--programs=.", f"--output={tmp_path}", *targets])
    assert driver.main() == 0
    lines = [line for line in capsys.readouterr().out.splitlines() if "tamarin is absent" in line]
    assert [line.split()[:2] for line in lines] == [["not", "measured"]] * 5

    path = tmp_path / "bench.json"
    earlier = json.loads(path.read_text())
    for target in earlier["targets"]:
        del target["unit"], target["fault"]
    path.write_text(json.dumps(earlier))
    assert load_results(path).tally == "0 of 15 targets met"


def test_a_folder_with_no_patch_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no file that ends in"):
        loop.breaking_edits(tmp_path)
