"""Each generated mutant breaks a claim, or is listed with its reason and what is proved of it."""

import json
import shutil
import sys

import pytest

from kemproof.claims.coverage import Fate, coverage_of
from kemproof.engine.workspace import Workspace
from kemproof.provers import PROVERS
from support import ROOT, Project, needs_coq, needs_tamarin

SPECIFICATION = "spec/double.rs"
KEPT = "claims.mutants.json.xz"
COUNT = "double: 3 generated mutants: 1 claimed to break a claim, 2 harmless (1 by the extractor's"


@pytest.fixture
def extracted(tmp_path):
    project = Project.copy_of("mutants", tmp_path)
    claims = project.folder / project.claims
    claims.write_text(claims.read_text().replace('"python3"', json.dumps(sys.executable)))
    assert project.run("extract").status == 0
    return project


@pytest.fixture
def recorded(extracted):
    ran = extracted.run("prove", "--slow", "--update-record")
    assert (ran.status, COUNT in ran.text) == (0, True), ran.text
    assert printed(extracted) == ["check/times", "check/zero"]
    extracted.commit()
    return extracted


def printed(project):
    """The mutants that the extractor was asked for since this was last called."""
    log = project.folder / "printed.log"
    names = sorted(log.read_text().split()) if log.exists() else []
    log.write_text("")
    return names


def listed(project):
    return {one["id"]: one for one in json.loads(project.run("mutants", "--json").text)["mutants"]}


def test_the_list_says_what_is_claimed_and_that_nothing_is_proved_yet(extracted):
    found = listed(extracted)
    assert {id: (one["outcome"], one["breaks"], one["fresh"]) for id, one in found.items()} == {
        "double/check/zero": ("broken", ["double/grows"], False),
        "double/check/times": ("harmless", [], False),
        "double/label/spaced": ("argued", [], True),
    }
    assert "2 with no fresh verdict" in extracted.run("mutants").text
    assert extracted.run("mutants", "--only", "double/none").status == 2
    assert printed(extracted) == []


@needs_coq
def test_a_mutant_is_printed_again_only_if_code_has_changed_and_it_is_needed(recorded):
    recorded.edit(SPECIFICATION, "own =", "// A comment.\nown =")
    assert (recorded.run("prove").status, printed(recorded)) == (0, [])

    recorded.edit(SPECIFICATION, "n  +  n", "(n + n)")
    assert (recorded.run("diff").status, printed(recorded)) == (0, ["check/zero"])
    assert not listed(recorded)["double/check/times"]["fresh"]
    assert (recorded.run("prove").status, printed(recorded)) == (0, ["check/times"])
    assert listed(recorded)["double/check/times"]["fresh"]


@needs_coq
def test_a_change_to_a_mutant_alone_makes_its_verdict_stale_and_a_harmful_one_fails(recorded):
    recorded.edit(SPECIFICATION, "2 * n", "4 * (n - 1)")
    ran = recorded.prove()
    assert ran.status == 1
    assert {id for id, row in ran.rows.items() if row["stale"]} == {
        "harmless/check/times/both",
        "harmless/check/times/run",
    }
    assert "1 with no fresh verdict: check/times" in ran.text
    ran = recorded.prove("--what-if", "--only", "*/both")
    assert (ran.status, ran.verdicts) == (1, {"harmless/check/times/both": "error"})


@needs_coq
def test_a_copy_with_no_specification_proves_the_mutants_that_it_came_with(recorded):
    shutil.rmtree(recorded.folder / "spec")
    (recorded.folder / "extract.py").unlink()
    assert recorded.run("doctor").status == 0
    assert recorded.prove("--no-cache", "--only", "*/mutant/*").verdicts == {
        "mutant/zero": "attack"
    }
    (recorded.folder / KEPT).write_bytes(b"damaged")
    ran = recorded.prove("--only", "*/mutant/*")
    assert (ran.status, ran.verdicts) == (1, {"mutant/zero": "error"})
    assert "no specification to print its mutants from" in ran.text


@needs_coq
def test_a_new_mutant_fails_the_run_until_something_is_said_of_it(recorded):
    recorded.append(SPECIFICATION, "check/new = S n\n")
    ran = recorded.prove("--junit", "junit.xml")
    assert (ran.status, len(ran.report["mutant_faults"])) == (1, 1)
    assert "nothing is claimed of `check/new`" in ran.text
    assert "kemproof mutants --attack double/check/new" in ran.text
    assert ran.text.splitlines()[-1].startswith("FAILED")
    assert "<failure" in (recorded.folder / "junit.xml").read_text()
    assert [recorded.run(command).status for command in ("doctor", "mutants")] == [1, 1]
    assert recorded.run("prove", "--what-if").status == 0

    recorded.append("claims.toml", '[mutation.unsettled]\n"check/new" = "No proof yet."\n')
    ran = recorded.run("prove")
    assert (ran.status, "1 not settled: check/new" in ran.text) == (0, True)


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        (SPECIFICATION, "check/zero", "label/zero", "claims.toml:33: `check/zero` is no longer"),
        (SPECIFICATION, "check/times = 2 * n", "", "claims.toml:57: `check/times` is no longer"),
        ("claims.toml", '"label/*"', '"check/*"', "nothing is claimed of `label/spaced`"),
        ("claims.toml", '"check/times" =', '"check/zero" =', "`check/zero` breaks double/grows"),
        # An attack on something that is not claimed of the protocol shows nothing.
        ("claims.toml", '"shrinks", statement = "', '"x", statement = "~', "of `check/zero`"),
    ],
)
def test_claims_that_do_not_fit_the_mutants_are_named(extracted, name, old, new, fault):
    extracted.edit(name, old, new)
    assert extracted.run("extract").status == 0
    ran = extracted.run("mutants")
    assert (ran.status, fault in ran.text) == (1, True), ran.text


def test_a_mutant_that_changes_nothing_proves_nothing(extracted):
    extracted.edit(SPECIFICATION, "2 * n", "n + n")
    ran = extracted.run("extract", "--mutants")
    assert (ran.status, "`check/times` changes no file of this model" in ran.text) == (1, True)


def test_an_extractor_that_fails_leaves_the_mutants_as_they_were(extracted):
    assert extracted.run("extract", "--mutants").status == 0
    kept = (extracted.folder / KEPT).read_bytes()
    extracted.edit(SPECIFICATION, "2 * n", "n * 2")
    extracted.edit("extract.py", "json.dump(", "sys.exit(3)\n    json.dump(")
    ran = extracted.run("extract", "--mutants")
    assert (ran.status, "printed no mutant" in ran.text) == (1, True)
    assert (extracted.folder / KEPT).read_bytes() == kept


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('["both", "run"]', '["both"]', "needs both a proof and an honest run"),
        ('["both", "run"]', '["run"]', "needs both a proof and an honest run"),
        ('["both", "run"]', '["both", "rum"]', "did you mean `run`"),
        ('["grows", "zero"]', '["grows", "four"]', "proofs alone, or honest runs alone"),
        ('["four"]', '["five"]', "`five` matches no proof or run of coq"),
        ('"It is the same function."', '""', "is empty"),
        ('"check/times" =', '"times" =', "expected a mutant's id"),
        ('hint = "unfold double; split; lia"', "", "`hint` is missing"),
        ("argued =", 'unsettled = { "check/times" = "Why?" }\nargued =', "already stands at"),
        ("argued =", 'broken."a/b" = { claim = "four", prover = "coq" }\nargued =', "to prove"),
        ("argued =", 'broken."a/b" = { claim = "grow", prover = "coq" }\nargued =', "`grows`?"),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, old, new, cause):
    project = Project.copy_of("mutants", tmp_path)
    project.edit("claims.toml", old, new)
    ran = project.run("list")
    assert (ran.status, "claims.toml:" in ran.text, cause in ran.text) == (2, True, True), ran.text


def test_the_report_shows_the_claim_that_each_check_serves_and_keeps_text_as_text(extracted):
    assert extracted.run("report").status == 0
    section = (extracted.folder / "report.html").read_text().split('id="checks"')[1]
    section = section.split("</section>")[0]
    assert "<td>D1</td><td>It is &lt;0&gt;." in section
    assert '<a href="#double/grows">' in section
    assert "It is the same function." in section
    assert "2 with no fresh verdict" in section


@needs_tamarin
def test_the_search_finds_the_claim_that_a_mutant_breaks(extracted, tmp_path):
    envelope = Project.copy_of("tamarin", tmp_path / "envelope")
    for name in ("extract.py", "claims.toml"):
        text = (extracted.folder / name).read_text()
        if name == "claims.toml":
            text = (
                text[text.index("[specification]") : text.index("[provers")]
                + text[text.index("[mutation]") : text.index("[mutation.proofs")]
            )
        envelope.append(name, text)
    rules = (envelope.folder / "parts/rules.spthy").read_text()
    body = f"{rules!r}.replace('Out(senc(~message, ~key))', body)"
    envelope.edit(
        "extract.py", '"generated/Double.v": f', f'"generated/rules.spthy": {body}, "x": f'
    )
    envelope.edit("model.spthy", "parts/", "generated/")
    (envelope.folder / "spec").mkdir()
    envelope.append(SPECIFICATION, "own = Out(senc(~message, ~key))\nkey/clear = Out(~message)\n")

    ran = envelope.run("mutants", "--attack", "envelope/key/clear")
    line = '"key/clear" = { claim = "message", prover = "tamarin", scenario = [] }'
    assert (ran.status, ran.text.splitlines()[-1]) == (0, line), ran.text
    assert not (envelope.folder / KEPT).exists()
    envelope.append("claims.toml", f"[mutation.broken]\n{line}\n")
    ran = envelope.prove("--slow")
    assert (ran.status, ran.verdicts["mutant/key/clear"]) == (0, "attack")


@pytest.mark.parametrize("protocol", ["kemtls", "pq-wireguard", "enrolment", "tls13", "bcns15"])
def test_each_mutant_of_ours_is_examined(protocol):
    coverage = coverage_of(Workspace.open(ROOT / f"claims/{protocol}.toml", PROVERS).files[0])
    assert coverage.faults == ()
    kinds = {one.mutant.kind for one in coverage.having(Fate.BROKEN)}
    # BCNS15 seals nothing but Finished, which needs no seal.
    assert kinds >= {"check", "secret", "transcript"} | ({"key"} if protocol != "bcns15" else set())
    assert {one.mutant.kind for one in coverage.having(Fate.ARGUED)} == {"label"}


@pytest.mark.parametrize("name", ["KEMTLS", "PQ-WireGuard", "enrolment", "tls13", "BCNS15"])
def test_the_manual_has_the_count(name):
    coverage = coverage_of(Workspace.open(ROOT / f"claims/{name.lower()}.toml", PROVERS).files[0])
    fates = (Fate.BROKEN, Fate.HARMLESS, Fate.ARGUED)
    numbers = [len(coverage.mutants), *(len(coverage.having(fate)) for fate in fates)]
    assert numbers[0] - sum(numbers[1:]) == {"BCNS15": 2}.get(name, 0)
    row = " | ".join([name, *map(str, numbers)])
    assert f"| {row} |" in (ROOT / "docs/reference/mutants.md").read_text()


def test_the_lemma_of_a_survivor_states_every_cell_or_formula():
    workspace = Workspace.open(None, PROVERS)
    for file in (one for one in workspace.files if one.cells or one.failures.formulas):
        ids = [id for cell in file.cells for id in cell.properties()]
        ids += [f"{formula.id}/holds" for formula in file.failures.formulas]
        wanted = [one for id in ids if id in file.claims for one in file.claims[id].evidence]
        for survivor in coverage_of(file).having(Fate.HARMLESS):
            proofs = [one for one in survivor.evidence if one.expected == "proved"]
            own = [one.statement for one in wanted if one.prover == proofs[0].prover]
            stated = " ".join(word for one in proofs for word in one.model.insertion.text.split())
            assert len(own) >= min(len(ids), 50) > 0
            assert [one for one in own if " ".join(one.split()) not in stated] == []
