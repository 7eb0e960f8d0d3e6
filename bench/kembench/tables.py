"""What the samples mean: each table's words and columns, and the papers' figures beside ours."""

from dataclasses import replace

from kembench.samples import Rounds, Samples, spread_of
from kemproof.report.benchmarks.results import Column, Row, Table


def _columns(unit: str, *names: str) -> tuple[Column, ...]:
    return tuple(Column(name, unit) for name in names)


def _published(name: str, *figures: float | None) -> Row:
    return Row(name, "published", tuple(spread_of([one]) if one else None for one in figures))


_KEM = _columns("µs", "keygen", "encaps", "decaps")
_AS_BYTES = "Keys and ciphertexts pass as bytes. The owner keeps its key in its fastest form."
_TIMES = _columns("ms", "client can send", "client has the reply", "server is authenticated")
_LINK = (
    "Ours have ML-KEM-512 and an ML-DSA-44 root. The published figures are for Kyber and Dilithium"
    " at level 1, by Schwabe, Stebila and Wiggers. All include TCP's handshake."
)

_TABLES = (
    Table("ml-kem-512", "ML-KEM-512", _AS_BYTES, _KEM, ()),
    Table("ml-kem-768", "ML-KEM-768", _AS_BYTES, _KEM, ()),
    Table("ml-kem-1024", "ML-KEM-1024", _AS_BYTES, _KEM, ()),
    Table("dagger", "Dagger", "The portable code is the specification.", _KEM, ()),
    Table(
        "mceliece",
        "Classic McEliece 460896",
        "Key generation tries again until it succeeds, so its time varies with the seed.",
        (Column("keygen", "ms"), *_KEM[1:]),
        (),
    ),
    Table(
        "possession",
        "ML-KEM keys with proofs of possession",
        "CPU time. Making includes the key. A fast set has 31 parties, and a small one 256.",
        (*_columns("ms", "make", "verify"), Column("proof", "bytes")),
        (),
    ),
    Table(
        "handshake",
        "KEMTLS and TLS 1.3: one handshake",
        "Ours have ML-KEM-768 and an ML-DSA-65 root, unless the row names another. Each chain is"
        " one leaf. The suite is AES-128-GCM.",
        (
            *_columns("µs", "server CPU", "client CPU"),
            *_columns("bytes", "server sends", "client sends"),
        ),
        (),
    ),
    Table(
        "memory",
        "KEMTLS and TLS 1.3: memory in one handshake",
        "Only Rust's heap is counted: not the stack, and not what aws-lc takes from C.",
        (
            *_columns("allocations", "server", "client"),
            *_columns("KiB", "server's peak", "client's peak"),
        ),
        (),
    ),
    Table(
        "wireguard",
        "PQ-WireGuard and WireGuard: one handshake",
        "Up to the transport messages that confirm the keys: one in WireGuard, and two in ours.",
        (*_columns("µs", "initiator CPU", "responder CPU"), Column("both send", "bytes")),
        (),
    ),
    Table(
        "bulk",
        "Bulk data",
        "CPU time for a mebibyte, in writes of 16 KiB, under AES-128-GCM.",
        _columns("µs", "send", "receive"),
        (),
    ),
    Table(
        "near",
        "A link with a round trip of 31.1 ms, at 1000 Mbit/s",
        _LINK,
        _TIMES,
        (
            _published("published: sauth", 63.2, 94.8, 94.7),
            _published("published: mutual", 95.2, 126.6, 126.6),
            _published("published: pdk-sauth", 63.1, 94.3, 63.0),
            _published("published: pdk-mutual", 63.5, 94.7, 63.4),
            _published("published: TLS 1.3", 64.3, 95.5, None),
        ),
    ),
    Table(
        "far",
        "A link with a round trip of 195.6 ms, at 10 Mbit/s",
        _LINK,
        _TIMES,
        (
            _published("published: sauth", 397.4, 594.6, 594.5),
            _published("published: mutual", 598.3, 794.6, 794.6),
            _published("published: pdk-sauth", 395.3, 591.4, 395.2),
            _published("published: pdk-mutual", 400.2, 596.5, 400.2),
            _published("published: TLS 1.3", 411.6, 852.4, None),
        ),
    ),
    Table(
        "loopback",
        "Throughput on loopback",
        "Each handshake has a new TCP connection, a request and a reply. Clients and server share"
        " the machine's cores.",
        (
            *(
                Column(name, "handshakes/s", more_is_better=True)
                for name in ("1 client", "10 clients", "100 clients", "1000 clients")
            ),
            Column("bulk data", "MB/s", more_is_better=True),
        ),
        (),
    ),
    Table(
        "proofs",
        "Proof time",
        "One run each, with no cache, on all cores: a variant's row of the KEMTLS table, or a"
        " profile's failure formulas. Tamarin's KEMTLS model holds that variant alone. EasyCrypt"
        " proves all variants at once, and is listed where it covers the row.",
        _columns("s", "Tamarin", "ProVerif", "Coq", "EasyCrypt"),
        (),
    ),
    Table(
        "growth",
        "Tamarin, as variants are added",
        "The same lemmas, those of the sauth row, in a model that holds more and more variants.",
        _columns("s", "proof time"),
        (),
    ),
    Table(
        "first-attack",
        "From an edit to its first attack",
        "`kemproof diff --fail-fast` with an empty cache, from Rust that was built before the edit."
        " A gap is an edit or a mutant on which it found no attack in time.",
        _columns("s", "time"),
        (),
    ),
    Table(
        "comment",
        "After an edit to a comment",
        "`kemproof diff` with an empty cache.",
        _columns("s", "time"),
        (),
    ),
    Table(
        "whole",
        "The whole proof",
        "One run each, in a copy, with an empty cache, on all cores.",
        _columns("s", "now", "the baseline"),
        (),
    ),
)

_NO_PEERS = ("proofs", "growth", "first-attack", "comment", "whole")


def _row(table: Table, name: str, rounds: Rounds) -> Row:
    columns = [[one for one in column if one is not None] for column in zip(*rounds, strict=True)]
    cells = [spread_of(one) if one else None for one, _ in zip(columns, table.columns, strict=True)]
    ours = name.startswith("ours") or table.id in _NO_PEERS
    return Row(name, "ours" if ours else "peer", tuple(cells))


def tables_of(samples: Samples) -> tuple[Table, ...]:
    return tuple(
        replace(table, rows=(*(_row(table, *row) for row in rows.items()), *table.rows))
        for table in _TABLES
        if (rows := samples.get(table.id))
    )
