"""An edit to hacspec/ alone changes ProVerif's roles, and its verdicts."""

import pytest

from kembench.edits import SCHEDULE
from specification_edits import LABELS, NO_SS_S, PARTY
from support import needs_proverif, needs_rust

pytestmark = [needs_rust, needs_proverif]


@pytest.mark.parametrize(
    ("edit", "broken", "intact"),
    [
        (NO_SS_S, ["sauth/client/3/secrecy"], "sauth/client/1/secrecy"),
        (
            (SCHEDULE, "None, Some(ss_s))", "None, Some(ss_s).filter(|_| false))"),
            ["pdk-sauth/client/1/secrecy"],
            "sauth/client/3/secrecy",
        ),
        (
            (SCHEDULE, "&self.0, Some(ss_e))", "&self.0, Some(ss_e).filter(|_| false))"),
            ["sauth/client/1/secrecy"],
            "pdk-sauth/client/1/secrecy",
        ),
        (
            (SCHEDULE, "require(right, ", "require(right || sender == Role::Server, "),
            ["sauth/client/1/forward-secrecy", "sauth/client/6/authentication"],
            "sauth/client/3/secrecy",
        ),
        (
            (LABELS, '"s hs traffic"', '"c hs traffic"'),
            ["sauth/server/1/secrecy"],
            "sauth/server/3/secrecy",
        ),
    ],
    ids=["no ss_S", "no early ss_S", "no ss_e", "no check", "one label"],
)
def test_proverif_shows_the_attack(sources, edit, broken, intact):
    """Between them, the edits break each kind of claim in the table."""
    sources.edit(edit)
    ran = sources.prove("proverif", "kemtls", *broken, intact)
    assert ran.status != 0
    assert ran.verdicts == dict.fromkeys(broken, "attack") | {intact: "proved"}
    assert all(ran.rows[claim]["trace"] for claim in broken)


def test_proverif_shows_the_attack_on_pq_wireguard(sources):
    """The repaired profile's key of m1 loses the pre-shared key."""
    parts = "&[label, spk, Part::Secret(psk)]"
    sources.edit((PARTY, parts, f"{parts}[..2]"))
    broken = "repaired/secret-psk/m1-key/holds"
    intact = "repaired/secret-psk/identity-key/holds"
    ran = sources.prove("proverif", "pq-wireguard", broken, intact)
    assert ran.status != 0
    assert ran.verdicts == {broken: "attack", intact: "proved"}
    assert ran.rows[broken]["trace"]
