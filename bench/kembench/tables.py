"""What the samples mean: each table's words and columns, and the papers' figures beside ours."""

from collections.abc import Iterator
from dataclasses import replace

from kembench.instructions import SUFFIX
from kembench.published import PUBLISHED, SUMMED
from kembench.samples import Rounds, Samples, spread_of
from kemproof.report.benchmarks.results import Column, Row, Table


def _columns(unit: str, *names: str) -> tuple[Column, ...]:
    return tuple(Column(name, unit) for name in names)


_KEM = _columns("µs", "keygen", "encaps", "decaps")
_AS_BYTES = "Keys and ciphertexts pass as bytes. The owner keeps its key in its fastest form."
_TIMES = _columns("ms", "client can send", "client has the reply", "server is authenticated")
_LINK = (
    "All include TCP's handshake, and its congestion window starts at ten segments. The published"
    " figures are by Schwabe, Stebila and Wiggers. Level 3 is ML-KEM-768 and ML-DSA-65."
)
_SUITE = (
    Column("handshake", "bytes"),
    Column("rate", "connections/s", more_is_better=True),
    *_columns("µs", "server CPU", "client CPU"),
)
_TLS_12 = (
    "The curve is P-256. Ten clients share the cores with the server, on loopback. The published"
    " rates are of Apache on a Core 2 Duo of its own, with a reply of 1 byte, and the published"
    " sizes have other certificates and hellos."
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
        " one leaf. The suite is AES-128-GCM. X25519MLKEM768 is our default, whose client also"
        " sends a share for ML-KEM-768.",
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
        "paper",
        "The papers' instantiations",
        "A label names the ephemeral KEM, the leaf's, the intermediate CA's algorithm and the"
        " root's: K is ML-KEM-512 (Kyber in the papers), D ML-DSA-44 (Dilithium), N NTRU, F Falcon,"
        " X XMSS^MT and M Classic McEliece. KDDD and NFFF are our TLS 1.3, whose leaf signs."
        " The intermediate is sent only where a row says so."
        " Objects are the keys, ciphertexts and signatures that were received. The papers count 690"
        " bytes for a Falcon signature, and so does the first column. Their CPU times are of the"
        " asymmetric operations alone, on another processor; ours are of the whole handshake. Their"
        " rows with SIKE, Rainbow or GeMSS are broken, and left out.",
        (
            *_columns("bytes", "objects", "as sent", "all records"),
            *_columns("µs", "server CPU", "client CPU"),
        ),
        (),
    ),
    Table(
        "ring-lwe",
        "The ring-LWE key exchange of BCNS15",
        "CPU time. Ours is constant-time. The authors' code is measured only where RLWEKEX names"
        " a build of it.",
        _KEM,
        (),
    ),
    Table("bcns15-ecdsa", "BCNS15 and TLS 1.2 with ECDHE, under ECDSA", _TLS_12, _SUITE, ()),
    Table("bcns15-rsa", "BCNS15 and TLS 1.2 with ECDHE, under RSA-3072", _TLS_12, _SUITE, ()),
    Table(
        "near",
        "A link with a round trip of 31.1 ms, at 1000 Mbit/s",
        _LINK,
        _TIMES,
        (),
    ),
    Table(
        "far",
        "A link with a round trip of 195.6 ms, at 10 Mbit/s",
        _LINK,
        _TIMES,
        (),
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


def _published(table: Table, name: str) -> Row:
    figures = PUBLISHED[table.id][name]
    figures += (None,) * (len(table.columns) - len(figures))
    source = "summed" if table.id == "paper" and name in SUMMED else "published"
    cells = tuple(spread_of([one]) if one else None for one in figures)
    return Row(f"{source}: {name}", "published", cells)


def _rows(table: Table, measured: dict[str, Rounds]) -> Iterator[Row]:
    """A published row follows the measured one of its name, or else comes last."""
    left = list(PUBLISHED.get(table.id, ()))
    for name, rounds in measured.items():
        yield _row(table, name, rounds)
        if (short := name.partition(", ")[2]) in left:
            left.remove(short)
            yield _published(table, short)
    yield from (_published(table, name) for name in left)


def _with_verdict_on_sizes(table: Table) -> Table:
    objects = {row.name: row.cells[0] for row in table.rows}
    theirs = {name: spread_of([row[0] or 0]) for name, row in PUBLISHED[table.id].items()}
    others = [name for name, cell in theirs.items() if objects.get(f"ours, {name}") != cell]
    verdict = f"{len(theirs) - len(others)} of {len(theirs)} rows have the papers' size"
    rest = f"; not {' or '.join(others)}" if others else ""
    return replace(table, note=f"{table.note} {verdict}{rest}.")


def _of_instructions(times: Table) -> Table:
    names = [column.name.removesuffix(" CPU") for column in times.columns if column.unit == "µs"]
    if times.id == "handshake":
        names += [f"{name} in SHA-256" for name in names]
    note = (
        "Callgrind's count, outside the kernel and SHA-256. Valgrind's processor has no SHA"
        " extensions, so that hash takes many times its usual instructions."
    )
    columns = _columns("thousands", *names)
    return Table(times.id + SUFFIX, f"{times.title}, in instructions", note, columns, ())


def tables_of(samples: Samples) -> tuple[Table, ...]:
    tables = (
        replace(table, rows=tuple(_rows(table, rows)))
        for times in _TABLES
        for table in (times, _of_instructions(times))
        if (rows := samples.get(table.id))
    )
    return tuple(_with_verdict_on_sizes(one) if one.id == "paper" else one for one in tables)
