"""An edit to enrolment's specification alone gives an attack in both provers."""

import pytest

from support import needs_proverif, needs_rust, needs_tamarin

pytestmark = needs_rust

SCHEDULE, HOLDER, AUTHORITY, PRIMITIVES = (
    f"hacspec/enrolment/src/handshake/{name}.rs"
    for name in ("key_schedule", "holder", "authority", "primitives")
)

# No type lets a secret become a message, so the oracle first needs a primitive that does.
ORACLE = [
    (
        PRIMITIVES,
        "    /// HKDF-Extract.\n",
        "/// Oops.\nfn show(&self, _: &Self::Secret) -> Self::Value { loop {} }\n/// Extract.\n",
    ),
    (
        "extracted/symbolic/src/protocols/enrolment/backend.rs",
        "    fn extract(",
        "fn show(&self, secret: &Term) -> Term { *secret }\nfn extract(",
    ),
    (HOLDER, "&challenge.witness, &bound.witness(p)", "&challenge.witness, &challenge.witness"),
    (HOLDER, "bound.answer(p)", "p.show(&p.decapsulate(key, &challenge.ciphertext)?)"),
]
NO_NAME = [(SCHEDULE, "key, attributes, ciphertext]", "key, ciphertext]")]
IN_THE_CLEAR = [(AUTHORITY, "p.seal(&bound.sealing_key(p), &certificate)", "certificate.clone()")]
UNBOUND_PROOF = [(SCHEDULE, "&[attributes]", "&[attributes][..0]")]


@pytest.mark.parametrize(
    "prover",
    [pytest.param("proverif", marks=needs_proverif), pytest.param("tamarin", marks=needs_tamarin)],
)
@pytest.mark.parametrize(
    ("edits", "broken", "intact"),
    [
        (ORACLE, "kemtls/authentication", "secret-keys"),
        (NO_NAME, "challenged/asked", "proved/asked"),
        (IN_THE_CLEAR, "certificate", "proved/asked"),
        (UNBOUND_PROOF, "proved/asked", "secret-keys"),
    ],
    ids=["an oracle", "no name", "in the clear", "an unbound proof"],
)
def test_the_edit_gives_an_attack(sources, edits, broken, intact, prover):
    sources.edit(*edits)
    ran = sources.prove(prover, "enrolment", broken, intact)
    assert ran.status != 0
    assert (ran.verdicts[broken], ran.verdicts[intact]) == ("attack", "proved")
    assert ran.rows[broken]["trace"]
