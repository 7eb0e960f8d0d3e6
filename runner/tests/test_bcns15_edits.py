"""An edit to the specification of BCNS15 alone gives an attack."""

import pytest

from support import needs_proverif, needs_rust, needs_tamarin

pytestmark = needs_rust

SCHEDULE, CLIENT, SERVER = (
    f"hacspec/bcns15/src/handshake/{name}.rs" for name in ("key_schedule", "client", "server")
)

ANY_SIGNATURE = [(CLIENT, "content, &signature.value),", "content, &signature.value) || true,")]
ECDH_ALONE = [(SCHEDULE, "p.concatenate(&ecdh, &ring)", "p.concatenate(&ecdh, &ecdh)")]
# The signature keeps its late place, and no longer covers the client's half of the key exchange.
UNSIGNED_REPLY = [
    (SERVER, "p.absorb(&mut session.transcript, encoded);\n            let ecdh", "let ecdh"),
    (
        CLIENT,
        "session.send(p, Message::ClientKeyExchange { shares, hint })?",
        "send(p, &mut p.transcript(), Message::ClientKeyExchange { shares, hint }, None)?",
    ),
]


def on(prover, *values, id):
    needs = {"proverif": needs_proverif, "tamarin": needs_tamarin}[prover]
    return pytest.param(prover, *values, marks=needs, id=f"{id}-{prover}")


@pytest.mark.parametrize(
    ("prover", "edits", "broken", "intact"),
    [
        on("proverif", ANY_SIGNATURE, "plain/authentication", "plain/server-keys", id="unsigned"),
        on("proverif", ECDH_ALONE, "hybrid/server-keys", "plain/server-keys", id="ECDH alone"),
        on("proverif", UNSIGNED_REPLY, "plain/client-keys", "hybrid/server-keys", id="probed"),
        on("tamarin", ANY_SIGNATURE, "plain/authentication", None, id="unsigned"),
    ],
)
def test_the_edit_gives_an_attack(sources, prover, edits, broken, intact):
    sources.edit(*edits)
    expected = {f"late/{broken}/holds": "attack"}
    if intact:
        expected[f"late/{intact}/holds"] = "proved"
    ran = sources.prove(prover, "bcns15", *expected)
    assert ran.status != 0
    assert {claim: ran.verdicts[claim] for claim in expected} == expected
    assert ran.rows[f"late/{broken}/holds"]["trace"]
