"""What an earlier release wrote opens whole, and its record is still fresh."""

import json

import pytest

from support import Project, needs_coq, needs_easycrypt, needs_proverif, needs_tamarin


@pytest.fixture
def stored(tmp_path):
    return Project.copy_of("stored-0.1.0", tmp_path)


def test_the_record_is_fresh_until_the_model_changes(stored):
    ran = stored.run("doctor", env=stored.without_provers())
    assert (ran.status, "the record matches the models" in ran.text) == (0, True)
    stored.edit("model.pv", "out(net, h(code))", "out(net, code)")
    assert stored.run("doctor", env=stored.without_provers()).status == 1


@pytest.mark.parametrize("claim", ["stored/mutant", "stored/hash"])
def test_its_attacks_are_drawn(stored, claim):
    assert stored.run("chart", claim, "--output", "attack.svg").status == 0
    assert "attacker" in (stored.folder / "attack.svg").read_text()


@pytest.mark.parametrize(
    "prover",
    [
        pytest.param("tamarin", marks=needs_tamarin),
        pytest.param("proverif", marks=needs_proverif),
        pytest.param("coq", marks=needs_coq),
        pytest.param("easycrypt", marks=needs_easycrypt),
    ],
)
def test_each_prover_agrees_with_it_and_nothing_is_restated(stored, prover):
    stored.commit()
    assert stored.prove("--prover", prover).status == 0
    ran = stored.run("diff", "--prover", prover)
    assert (ran.status, "0 lost, 0 gained" in ran.text) == (0, True)


def test_its_entries_are_carried_over_with_no_prover_and_then_outlast_a_comment(stored):
    def entries():
        document = json.loads(stored.record.read_text())
        keys = {row.pop("inputs") for row in document["entries"]}
        return document["version"], keys, document["entries"]

    _, old_keys, old_rows = entries()
    stored.prove("--update-record", env=stored.without_provers())
    version, keys, rows = entries()
    assert (version, keys & old_keys, rows) == (2, set(), old_rows)
    stored.append("model.spthy", "// new\n")
    for name in ("model.pv", "Main.v", "Main.ec"):
        stored.append(name, "(* new *)\n")
    assert stored.run("doctor", env=stored.without_provers()).status == 0
    for claim in ("stored/mutant", "stored/hash"):
        assert stored.run("chart", claim, "--output", "attack.svg").status == 0


def test_an_entry_for_other_inputs_is_not_carried_over(stored):
    edit = ("Out(h(~code)) ]", "Out(h(~code)), Out(~code) ]")
    stored.edit("model.spthy", *edit)
    ran = stored.prove("--update-record", env=stored.without_provers())
    assert {row["prover"] for row in ran.report["results"] if row["stale"]} == {"tamarin"}
    assert stored.run("chart", "stored/mutant", "--output", "attack.svg").status == 1
    stored.edit("model.spthy", *reversed(edit))
    assert stored.run("doctor", env=stored.without_provers()).status == 0


def test_its_file_of_verdicts_is_taken(stored):
    rows = [row | {"attack": ""} for row in json.loads(stored.record.read_text())["entries"]]
    (stored.folder / "verdicts.json").write_text(json.dumps({"version": 1, "verdicts": rows}))
    stored.record.unlink()
    assert stored.run("record", "verdicts.json").status == 0
