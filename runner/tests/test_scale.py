"""A table may have roles, levels and upgrades of its own."""

import json

import pytest

from kemproof.base.errors import InputError
from kemproof.claims.reader import load_claims
from kemproof.provers import PROVERS
from support import Project, needs_tamarin

CLAIMS = """\
version = 1
protocol = "two"

[provers.tamarin]
file = "model.spthy"
statements = { weak = "Weak('{stage}')", strong = "Strong('{stage}')", confirmed = "Never('{at}')" }

[tightness]

[table]
provers = ["tamarin"]
roles = ["key-holder", "relay"]
legend = "c-: never confirmed."

[[table.level]]
name = "weak"
sentence = "Key {stage} is secret unless it leaks."
except.key-holder = "The {role}'s key {stage} is secret unless it leaks."

[[table.level]]
name = "strong"
sentence = "Key {stage} is secret."

[[table.upgrade]]
name = "confirmed"
aspect = "confirmation"
mark = " c{at}"
never = " c-"
sentence = "Key {stage} is confirmed at {at}."

[[table.row]]
variant = "plain"
role = "key-holder"
cells = [{ stage = 1, level = "weak" }, { stage = 2, level = "strong" }]
"""


@pytest.fixture
def own(tmp_path):
    project = Project.copy_of("table", tmp_path)
    (project.folder / "claims.toml").write_text(CLAIMS)
    project.edit("model.spthy", "client_1_wfs1", "key_holder_1_weak")
    project.edit("model.spthy", "client_2_wfs2", "key_holder_2_strong")
    return project


def test_its_words_are_in_the_table_the_sentences_and_the_report(own):
    own.edit("claims.toml", 'level = "weak" }', 'level = "weak", confirmed_at = 2 }')
    table, listed = own.run("table").text, own.run("list").text
    assert "  key-holder  ? weak c2    ? strong c-\n\nc-: never confirmed.\n" in table
    assert "The key-holder's key 1 is secret unless it leaks." in listed
    assert (
        "two/plain/key-holder/1/confirmation (expected: proved)\n    Key 1 is confirmed" in listed
    )
    cells = json.loads(own.run("table", "--json").text)["cells"]
    assert [(cell["level"], cell["confirmed_at"]) for cell in cells] == [
        ("weak", 2),
        ("strong", None),
    ]
    explained = own.run("explain", "two/plain/key-holder/2", "--full").text
    assert "nothing stronger to attack: strong is the strongest level\n" in explained
    assert own.run("report").status == 0
    page = (own.folder / "report.html").read_text()
    assert "c-: never confirmed." in page
    assert "wfs" not in table + listed + explained + page


@needs_tamarin
def test_it_is_proved_and_tight(own):
    ran = own.prove("--slow")
    assert ran.status == 0
    assert ran.verdicts == {
        "plain/key-holder/1/secrecy": "proved",
        "plain/key-holder/2/secrecy": "proved",
        "tight/plain/key-holder/1/secrecy": "attack",
        "tight/plain/key-holder/1/confirmation": "attack",
        "tight/plain/key-holder/2/confirmation": "attack",
    }


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('level = "strong" }', 'level = "wfs2" }', "expected one of: weak, strong"),
        ('level = "strong" }', 'level = "strong", fs_at = 2 }', "unknown key `fs_at`"),
        ('role = "key-holder"', 'role = "client"', "expected one of: key-holder, relay"),
        ("{stage} is secret.", "{at} is secret.", "unknown placeholder {at}"),
        ("except.key-holder", "except.server", "unknown key `server`"),
        ('name = "strong"', 'name = "weak"', "share the name `weak`"),
        ('"confirmation"', '"secrecy"', "share the name `secrecy`"),
    ],
)
def test_a_mistake_is_named_with_its_line(own, old, new, cause):
    own.edit("claims.toml", old, new)
    with pytest.raises(InputError, match=rf"claims.toml:\d+: .*{cause}"):
        load_claims(own.folder / own.claims, PROVERS)
