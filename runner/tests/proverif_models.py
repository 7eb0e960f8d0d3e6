"""Small ProVerif projects, written out for one test each."""

import json

from support import Project

PRELUDE = """\
free net: channel.
free a, b: bitstring.
free hidden: bitstring [private].
type key.
fun seal(bitstring, key): bitstring.
reduc forall m: bitstring, k: key; open(seal(m, k), k) = m.
event Start(bitstring).
event End(bitstring).
"""
FIRST_LINE = PRELUDE.count("\n") + 1

# One decryption cannot take off two layers. ProVerif sees that only with precise inputs.
FALSE_ALARM = """\
(* @lemma goal *) query attacker(hidden).
let Once = new k: key; out(net, seal(seal(hidden, k), k)); in(net, x: bitstring);
  out(net, open(x, k)).
process Once
"""

# The hint keeps ProVerif from looking into the ciphertext, so the attack is out of its sight.
HINTED = """\
free k: key [private].
noselect x: bitstring; attacker(seal(x, k)).
let Sender = event Start(a); out(net, seal(a, k)).
let Receiver = in(net, x: bitstring); let m = open(x, k) in event End(m).
let Thief = out(net, k).
(* @lemma goal *) query x: bitstring; event(End(x)) ==> event(Start(x)).
process !Sender | !Receiver | Thief
"""

# Saturation never ends once Pump runs.
PUMP = """\
free ping, pong: channel [private].
let Pump = out(ping, a) | (! in(ping, x: bitstring); out(pong, (x, a)))
  | ! in(pong, x: bitstring); out(ping, (x, b)).
"""


def write_project(folder, model, *, settings="", **claims):
    """Each claim is named after its lemma: `goal="proved"`, or `goal=("attack", {keys})`."""
    (folder / "model.pv").write_text(PRELUDE + model)
    lines = ['version = 1\nprotocol = "p"\n[provers.proverif]\nfile = "model.pv"']
    lines.append(settings or "timeout = 120")
    for name, claim in claims.items():
        expected, keys = (claim, {}) if isinstance(claim, str) else claim
        pairs = ", ".join(f"{k} = {json.dumps(v)}" for k, v in ({"lemma": name} | keys).items())
        lines.append(f'[[claim]]\nid = "p/{name}"\nsentence = "."\nexpected = "{expected}"')
        lines.append(f"proverif = {{ {pairs} }}")
    (folder / "claims.toml").write_text("\n".join(lines))
    return Project(folder)


def judged(folder, model, expected, **keys):
    """The verdict and the detail for the lemma `goal`."""
    ran = write_project(folder, model, goal=(expected, keys)).prove()
    row = ran.rows["goal"]
    assert (ran.status == 0) == (row["verdict"] == expected), ran.text
    return row["verdict"], row["detail"]
