"""Models as their authors would write them, with nothing in them for the runner."""

TICKET = """\
theory Ticket begin
rule Issue: [ Fr(~code), Fr(~pin) ] --[ Issued(~code, ~pin) ]-> [ Open(~code), Out(~code) ]
rule Punch: [ Open(code) ] --[ Punched(code) ]-> [ ]

/* Nobody but the issuer
 * learns a pin.
 *
 * A second paragraph. */
lemma pin_is_secret: "All c p #i #k. Issued(c, p) @ i & K(p) @ k ==> F"

// The code is secret too.
lemma code_is_secret: "All c p #i #k. Issued(c, p) @ i & K(c) @ k ==> F"

lemma punched: exists-trace "Ex c #p. Punched(c) @ p"

lemma punched_twice: exists-trace "Ex c #p #q. Punched(c) @ p & Punched(c) @ q & p < q"
// more
end
"""
TICKET_VERDICTS = {
    "pin_is_secret": "proved",
    "code_is_secret": "attack",
    "punched": "reachable",
    "punched_twice": "unreachable",
}

LOCKER = """\
free net: channel.
free code, pin: bitstring [private].
event Locked(bitstring).
event Opened(bitstring).

(* Neither secret is ever sent. *)
query attacker(code); attacker(pin).
query x: bitstring, unused: bitstring; event(Opened(x)) ==> event(Locked(x)).
query event(Opened(pin)).
query event(Opened(code)).
(* more *)
process event Locked(pin); out(net, code); event Opened(pin)
"""
LOCKER_VERDICTS = {
    "attacker-code": "attack",
    "attacker-pin": "proved",
    "Opened-Locked": "proved",
    "Opened": "reachable",
    "Opened-2": "unreachable",
}

SIZES = """\
Section Sizes.
  Variable A : Type.
  Variable size : A -> nat.
  Hypothesis positive : forall a, 0 < size a.

  (** No size is "zero". *)
  Theorem never_zero a : size a <> 0.
  Proof. intros E. pose proof (positive a) as P. rewrite E in P. inversion P. Qed.
End Sizes.

Lemma empty' : @length nat nil = 0.
Proof. reflexivity. Qed.
"""
SIZES_VERDICTS = {"never_zero": "proved", "empty-prime": "proved"}
