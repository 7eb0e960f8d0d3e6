"""The figures of Schwabe, Stebila and Wiggers for NIST's round 3, by table and by our row's name.

They are from the KEMTLS paper (eprint 2020/534, Tables 3 and 4), and from Stebila's talk "Recent
results for KEMTLS" (2022), which has the times for our two links, and the pre-distributed and
cached rows. Those of BCNS15 are from that paper's Table III.
"""

from typing import TypeAlias

Figures: TypeAlias = dict[str, tuple[float | None, ...]]

SUMMED = ("KKDD mutual", "NNXF sauth", "NNXF sauth, intermediate", "KMDD pdk-sauth")
"""These are sums of the algorithms' sizes. The talk misprints the first, and has no other."""

# Bytes of keys, ciphertexts and signatures; nothing; TCP payload; the server's and client's µs.
_SIZES: Figures = {
    "KKDD sauth": (5556, None, None, 17, 48),
    "KKDD sauth, intermediate": (9288, None, 10471, 17, 70),
    "KKDD mutual": (9544,),
    "KKDD pdk-sauth": (2336,),
    "KKDD pdk-mutual": (6324,),
    "NNFF sauth": (3486, None, None, 21, 107),
    "NNFF sauth, intermediate": (5073, None, 6359, 21, 149),
    "NNFF mutual": (5574,),
    "NNFF pdk-sauth": (2097,),
    "NNFF pdk-mutual": (4185,),
    "NNXF sauth": (3775,),
    "NNXF sauth, intermediate": (4497,),
    "KMDD pdk-sauth": (1664,),
    "KDDD sauth": (7720, None, None, 72, 59),
    "KDDD sauth, intermediate": (11452, None, 12639, 72, 81),
    "KDDD cached-sauth": (3988,),
    "KDDD cached-mutual": (10140,),
    "NFFF sauth": (3675, None, None, 241, 138),
    "NFFF sauth, intermediate": (5262, None, 6524, 241, 180),
    "NFFF cached-sauth": (2088,),
    "NFFF cached-mutual": (4365,),
}

_NEAR: Figures = {
    "KKDD sauth": (63.2, 94.8, 94.7),
    "KKDD sauth, intermediate": (63.7, 95.2),
    "KKDD mutual": (95.2, 126.6, 126.6),
    "KKDD pdk-sauth": (63.1, 94.3, 63.0),
    "KKDD pdk-mutual": (63.5, 94.7, 63.4),
    "NNFF sauth": (63.1, 94.7, 94.6),
    "NNFF sauth, intermediate": (63.7, 95.3),
    "NNFF mutual": (95.0, 126.4, 126.3),
    "NNFF pdk-sauth": (63.1, 94.3, 63.0),
    "NNFF pdk-mutual": (63.6, 94.9, 63.6),
    "KDDD sauth": (63.8, 95.1),
    "KDDD sauth, intermediate": (64.1, 95.4),
    "KDDD cached-sauth": (63.9, 95.1, 63.8),
    "KDDD cached-mutual": (64.5, 96.2, 63.9),
    "NFFF sauth": (64.8, 96.0),
    "NFFF sauth, intermediate": (65.1, 96.4),
    "NFFF cached-sauth": (64.8, 96.1, 64.7),
    "NFFF cached-mutual": (66.2, 98.1, 64.8),
}

_FAR: Figures = {
    "KKDD sauth": (397.4, 594.6, 594.5),
    "KKDD sauth, intermediate": (434.7, 638.0),
    "KKDD mutual": (598.3, 794.6, 794.6),
    "KKDD pdk-sauth": (395.3, 591.4, 395.2),
    "KKDD pdk-mutual": (400.2, 596.5, 400.2),
    "NNFF sauth": (396.0, 593.0, 593.0),
    "NNFF sauth, intermediate": (397.6, 594.7),
    "NNFF mutual": (595.3, 791.7, 791.7),
    "NNFF pdk-sauth": (395.3, 591.5, 395.2),
    "NNFF pdk-mutual": (397.6, 593.8, 397.5),
    "KDDD sauth": (405.1, 602.3),
    "KDDD sauth, intermediate": (410.3, 609.8),
    "KDDD cached-sauth": (397.2, 593.4, 397.1),
    "KDDD cached-mutual": (400.1, 616.8, 399.5),
    "NFFF sauth": (397.8, 593.9),
    "NFFF sauth, intermediate": (399.8, 596.0),
    "NFFF cached-sauth": (397.0, 593.2, 396.9),
    "NFFF cached-mutual": (398.3, 597.7, 397.0),
}

# BCNS15: bytes of the handshake; connections a second, with a payload of 1 byte.
_ECDSA: Figures = {"ECDHE": (1278, 645.9), "RLWE": (9469, 507.5), "hybrid": (9607, 362.9)}
_RSA: Figures = {"ECDHE": (2360, 177.4), "RLWE": (10479, 164.2), "hybrid": (10690, 145.1)}

PUBLISHED = {
    "paper": _SIZES,
    "bcns15-ecdsa": _ECDSA,
    "bcns15-rsa": _RSA,
    "near": _NEAR,
    "far": _FAR,
}
