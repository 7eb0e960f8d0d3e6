"""An edit to hacspec/ alone reaches Coq: the proofs hold again, or say which step broke them."""

from kembench.edits import NO_TIMESTAMP_CHECK_AT_R1, SERVER_SKIPS_FINISHED
from specification_edits import LABELS, NEW_FIELD
from support import needs_coq, needs_rust

pytestmark = [needs_rust, needs_coq]


def first_line(ran, claim):
    return ran.rows[claim]["detail"].splitlines()[0]


def test_a_server_that_skips_finished_breaks_what_rests_on_it_and_nothing_else(sources):
    sources.edit(SERVER_SKIPS_FINISHED)
    broken = {
        "mutual/server/5/authentication": "S5",
        "pdk-mutual/server/5/forward-secrecy": "PS6",
    }
    intact = ["mutual/server/5/secrecy", "mutual/client/6/authentication", "match/same-keys"]
    ran = sources.prove("coq", "kemtls", *broken, *intact)
    assert ran.status != 0
    assert ran.verdicts == dict.fromkeys(broken, "error") | dict.fromkeys(intact, "proved")
    for claim, step in broken.items():
        assert first_line(ran, claim) == (
            f"step {step}: the server accepts stage 5"
            " without having checked a MAC that only its peer can make"
        )
        assert first_line(ran, claim) in ran.text


def test_a_responder_that_takes_any_timestamp_is_named(sources):
    sources.edit(NO_TIMESTAMP_CHECK_AT_R1)
    claim = "original/secret-psk/replay/holds"
    ran = sources.prove("coq", "pq-wireguard", claim)
    assert ran.status != 0
    assert ran.verdicts == {claim: "error"}
    assert first_line(ran, claim) == (
        "step R1: the responder answers an InitHello without having checked its timestamp"
    )


def test_a_new_field_and_another_label_need_no_change_to_a_proof(sources):
    sources.edit(*NEW_FIELD, (LABELS, '"c hs traffic"', '"c hello"'))
    ran = sources.prove("coq", "kemtls")
    assert ran.status == 0, ran.text
    assert "44 of 44 cells proved by coq" in ran.text
    steps = sources.text("proofs/coq/Kemtls/Generated/Steps.v")
    assert "msg_ClientKemCiphertext (Hash chain) ct_S" in steps
    assert '"c hello"' in steps
