"""After an edit to hacspec/ alone, EasyCrypt's conformance fails, and the error says where."""

import re

import pytest

from kembench.edits import SERVER_SKIPS_FINISHED
from specification_edits import LABELS, NO_SS_S
from support import needs_easycrypt, needs_rust

pytestmark = [needs_rust, needs_easycrypt]

CLAIMS = "claims/kemtls/easycrypt.toml"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (
            SERVER_SKIPS_FINISHED,
            "in step S5 of the sauth server, the specification does not make the same checks",
        ),
        (
            NO_SS_S,
            "in step C3 of the sauth client, the specification accepts stage 3, and the model",
        ),
        (
            (LABELS, '"s ap traffic"', '"s app traffic"'),
            'in step C6, the model lacks the label "s app traffic"',
        ),
    ],
    ids=["the server skips Finished", "no ss_S", "another label"],
)
def test_conformance_fails_and_names_the_step(sources, edit, cause):
    sources.edit(edit)
    # Only the one file that proves conformance is checked.
    narrow = r'file = "../../proofs/easycrypt/Generated/Conforming.ec", \g<0>'
    text, count = re.subn(r'lemma = "\w+_conforms"', narrow, sources.text(CLAIMS))
    assert count == 4
    (sources.folder / CLAIMS).write_text(text)
    ran = sources.prove("easycrypt", "kemtls", "computational/conformance/sauth")
    assert ran.status != 0
    assert cause in " ".join(ran.text.split()), ran.text
