"""The claims that failure formulas call for, on a small model."""

import json

import pytest

from kemproof.base.errors import InputError
from kemproof.claims.reader import load_claims
from kemproof.provers import PROVERS
from support import Project, needs_tamarin

GRID = """\
letter
  property     pin                 no-pin
  secrecy    ✓ unless pin and X  ✓ unless X
  sent-once  ✓ holds             ✓ holds
"""


@pytest.fixture
def letter(tmp_path):
    return Project.copy_of("formulas", tmp_path)


def failures(ran):
    return {claim: row["verdict"] for claim, row in ran.rows.items() if row["status"] != "passed"}


def claims(letter):
    return load_claims(letter.folder / letter.claims, PROVERS).claims


@needs_tamarin
def test_an_exact_formula_passes_in_both_directions_and_is_shown(letter):
    ran = letter.prove("--update-record")
    assert ran.status == 0
    assert ran.verdicts == {
        "pin/secrecy/holds": "proved",
        "pin/secrecy/with/key-pin": "attack",
        "pin/secrecy/with/coins-pin": "attack",
        "no-pin/secrecy/holds": "proved",
        "no-pin/secrecy/with/key": "attack",
        "no-pin/secrecy/with/coins": "attack",
        "pin/sent-once/holds": "proved",
        "pin/sent-once/reachable": "reachable",
        "no-pin/sent-once/holds": "proved",
        "no-pin/sent-once/reachable": "reachable",
    }
    assert GRID in ran.text
    assert "4 of 4 formulas shown in both directions by tamarin" in ran.text
    assert GRID.replace("✓", "•") in letter.run("table").text
    assert json.loads(letter.run("table", "--json").text)["formulas"][0] == {
        "protocol": "letter",
        "setting": "pin",
        "property": "secrecy",
        "fails": "pin and X",
        "minimal_sets": [["key", "pin"], ["coins", "pin"]],
        "proved_by": ["tamarin"],
    }
    letter.edit("claims.toml", "the PIN", "<b>the PIN")
    assert letter.run("report").status == 0
    page = (letter.folder / "report.html").read_text()
    assert 'href="#formula:letter/pin/secrecy"' in page
    assert 'id="formula:letter/pin/secrecy"' in page
    assert "pin: &lt;b&gt;the PIN" in page

    letter.edit("claims.toml", '"pin and X"', '"X"')
    formulas = json.loads(letter.run("table", "--json").text)["formulas"]
    assert [one["proved_by"] for one in formulas] == [[], ["tamarin"], ["tamarin"], ["tamarin"]]


@needs_tamarin
def test_a_proof_alone_does_not_show_a_formula(letter):
    ran = letter.prove("--only", "*/holds")
    assert ran.status == 0
    assert GRID.replace("✓", "·") in ran.text


@needs_tamarin
@pytest.mark.parametrize(
    ("old", "new", "failing"),
    [
        ("senc(~message, ~pin)", "~message", {"pin/secrecy/holds": "attack"}),
        (
            "~pin), h(~coins))), Out(senc(~coins, ~key))",
            "~pin), h(~coins)))",
            {"pin/secrecy/with/key-pin": "proved"},
        ),
    ],
    ids=["weaker", "stronger"],
)
def test_a_protocol_that_differs_either_way_fails(letter, old, new, failing):
    letter.edit("model.spthy", old, new)
    ran = letter.prove()
    assert (ran.status, failures(ran)) == (1, failing)
    assert "✗ unless pin and X  ✓ unless X" in ran.text


def test_a_sentence_spells_out_its_formula_or_its_set(letter):
    found = claims(letter)
    assert found["letter/pin/secrecy/holds"].sentence == (
        "With a PIN, the message stays secret, unless the attacker has pin and (key or coins)."
    )
    assert found["letter/pin/secrecy/with/key-pin"].sentence == (
        "With a PIN, the attacker reads the message, with only key and pin."
    )


def test_an_exception_a_scenario_and_the_slow_tier_apply_where_they_are_named(letter):
    letter.edit("claims.toml", '"pin and X"', '"pin and X"\nexcept = { "no-*" = "pin" }')
    letter.edit("tamarin.toml", '==> {others}"', '==> F", scenario = ["ONE", "WITH_{Atom}"]')
    letter.edit("tamarin.toml", "has =", 'slow = ["*/with/key-*"]\nhas =')
    found = {
        id.removeprefix("letter/"): (claim.evidence[0].scenario, claim.evidence[0].slow)
        for id, claim in claims(letter).items()
        if "/secrecy/" in id
    }
    assert found == {
        "pin/secrecy/holds": ((), False),
        "pin/secrecy/with/key-pin": (("ONE", "WITH_Key", "WITH_Pin"), True),
        "pin/secrecy/with/coins-pin": (("ONE", "WITH_Coins", "WITH_Pin"), False),
        "no-pin/secrecy/with/nothing": (("ONE",), False),
    }


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("claims.toml", '"pin and X"', '"pin and coin"', "did you mean `coins`"),
        ("claims.toml", '"pin and X"', '"pin and key or coins"', "add brackets"),
        ("claims.toml", '"pin and X"', '"pin and (X"', "not the end"),
        ("claims.toml", '"pin and X"', '"pin and"', "a compromise is missing"),
        ("claims.toml", 'fails = "never"', 'except = { nopin = "key" }', "matches no setting"),
        ("claims.toml", '["pin"]', '["pins"]', "unknown compromise `pins`"),
        ("claims.toml", 'X = "key', 'key = "key', "already a compromise"),
        ("claims.toml", 'pin = "the', 'never = "the', "cannot be a name"),
        ("tamarin.toml", '#k) ==> {formula}"', '#k) ==> T"', "must hold {formula}"),
        ("tamarin.toml", "{others}", "F", "must be held to its set"),
        ("tamarin.toml", "_with_{set}", "_with_{sets}", "did you mean `set`"),
        ("tamarin.toml", "property.secrecy]", "property.secret]", "did you mean `secrecy`"),
        ("tamarin.toml", "\"Has(run, '{atom}')\"", '{ key = "K" }', "`pin` is missing"),
        ("tamarin.toml", "holds = { lemma", 'holds = { scenario = ["A"], lemma', "every trace"),
    ],
)
def test_a_mistake_is_named_with_its_line(letter, file, old, new, cause):
    text = (letter.folder / file).read_text()
    line = text[: text.index(old)].count("\n") + 1
    letter.edit(file, old, new)
    with pytest.raises(InputError) as refused:
        claims(letter)
    assert f"{file}:{line}: " in str(refused.value)
    assert cause in str(refused.value)


def test_a_property_needs_a_prover(letter):
    part = letter.folder / "tamarin.toml"
    part.write_text(part.read_text().partition("[formulas.tamarin.property.sent-once")[0])
    with pytest.raises(InputError, match="no prover gives evidence for `sent-once`"):
        claims(letter)


def test_a_claim_that_every_prover_leaves_to_another_is_refused(letter):
    letter.edit("tamarin.toml", "has = ", 'without = ["*/with/key"]\nhas = ')
    with pytest.raises(
        InputError, match="no prover gives evidence for `letter/no-pin/secrecy/with"
    ):
        claims(letter)
