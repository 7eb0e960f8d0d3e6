"""What an earlier release wrote opens whole, and its record is still fresh."""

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
