"""After an edit to hacspec/ alone, EasyCrypt's conformance fails, and the error says where."""

import pytest

from kembench.edits import KEMTLS, SERVER_SKIPS_FINISHED
from specification_edits import LABELS, NO_SS_S
from support import needs_easycrypt, needs_rust

pytestmark = [needs_rust, needs_easycrypt]

CLAIMS = "claims/kemtls/easycrypt-conformance.toml"

# With this claim in place of ours, only the one file that compares the two sides is checked.
EQUALITY = """
[[claim]]
id = "kemtls/equality"
sentence = "Each kind of party does what the specification's does."
expected = "proved"

[claim.easycrypt]
file = "../../proofs/easycrypt/Generated/Conforming.ec"
imports = ["Conformance", "Handshakes"]
lemma = "each_kind_conforms"
statement = "forall k, conforms_as k (specification k)"
"""

ANSWERS_ANY_REQUEST = (
    f"{KEMTLS}/handshake/client/full.rs",
    "kems.contains(&own.kem)",
    "kems.contains(&own.kem) || kems.is_empty()",
)
TAKES_AN_UNWANTED_CERTIFICATE = (
    f"{KEMTLS}/handshake/server/hello.rs",
    "Off => !offer.early_certificate",
    "Off => true",
)
HIDES_ITS_EARLY_CERTIFICATE = (
    f"{KEMTLS}/handshake/client/hello.rs",
    "FallBack {\n                        early_certificate: config.identity.is_some()",
    "FallBack { early_certificate: false",
)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        pytest.param(
            SERVER_SKIPS_FINISHED,
            "in step S5 of ServerThatNeverAsks (sauth), the specification does not make the same",
            id="the server skips Finished",
        ),
        pytest.param(
            NO_SS_S,
            "in step C3 of AnonymousClient (sauth, after a declined request), the specification "
            "accepts stage 3, and the model differs",
            id="no ss_S",
        ),
        pytest.param(
            (LABELS, '"s ap traffic"', '"s app traffic"'),
            'AnonymousClient: in step C6, the model lacks the label "s app traffic"',
            id="another label",
        ),
        pytest.param(
            ANSWERS_ANY_REQUEST,
            "in step C3 of CertifiedClient (mutual), the specification sends Certificate, and",
            id="no request is declined",
        ),
        pytest.param(
            TAKES_AN_UNWANTED_CERTIFICATE,
            "in step S1 of ServerThatNeverAsks (pdk-mutual), the specification and the model go",
            id="one fallback less",
        ),
        pytest.param(
            HIDES_ITS_EARLY_CERTIFICATE,
            "in step C2 of CertifiedPdkClient, the specification reports `fall_back`, and",
            id="another fallback",
        ),
    ],
)
def test_conformance_fails_and_names_the_step(sources, edit, cause):
    sources.edit(edit)
    (sources.folder / CLAIMS).write_text(EQUALITY)
    ran = sources.prove("easycrypt", "kemtls", "equality")
    assert ran.status != 0
    assert cause in " ".join(ran.text.split()), ran.text
