"""Edits to a copy of the checkout. The tests prove on them, and the benchmarks time them."""

from typing import NamedTuple

KEMTLS = "hacspec/kemtls/src"
SCHEDULE = f"{KEMTLS}/handshake/key_schedule.rs"
WIREGUARD = "hacspec/pq-wireguard/src/handshake"
RESPONDER = f"{WIREGUARD}/responder.rs"


class Edit(NamedTuple):
    """Replaces a text that occurs once in a file."""

    file: str
    old: str
    new: str


SERVER_SKIPS_FINISHED = Edit(
    SCHEDULE, "require(right, ", "require(right || sender == Role::Client, "
)
NO_TIMESTAMP_CHECK_AT_R1 = Edit(RESPONDER, "    peer.check_timestamp(p, &timestamp)?;\n", "")

BREAKING = {
    "the server takes any Finished": [SERVER_SKIPS_FINISHED],
    "R1 does not check the timestamp": [NO_TIMESTAMP_CHECK_AT_R1],
    "the exporter comes from no secret": [
        Edit(
            SCHEDULE,
            "&self.0,\n                Label::Exporter",
            "&p.extract(progress.suite, None, None), Label::Exporter",
        )
    ],
    "the client's certificate goes under CHTS": [
        Edit(
            f"{KEMTLS}/handshake/client/full.rs",
            "&certificate, Some(KeyName::Cahts)",
            "&certificate, Some(KeyName::Chts)",
        ),
        Edit(
            f"{KEMTLS}/handshake/server/mod.rs",
            "(Step::S4, Some(KeyName::Cahts))",
            "(Step::S4, Some(KeyName::Chts))",
        ),
    ],
}

COMMENTS = {
    "in the Rust": (SCHEDULE, "// A comment.\n"),
    "in a Tamarin model": ("models/tamarin/tls/definitions.spthy", "// A comment.\n"),
    "in a ProVerif model": ("models/proverif/tls/definitions.pvl", "(* A comment. *)\n"),
    "in a Coq file": ("proofs/coq/Kemtls/Properties.v", "(* A comment. *)\n"),
}
"""Each is a file, and a line to put first in it."""
