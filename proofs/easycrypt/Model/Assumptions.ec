(* The assumptions of Appendix A of the KEMTLS paper, as games. A game hands its argument `advice`
   to the attacker unchanged, so that one module can stand for several reductions. *)
require import AllCore List Distr FMap.
require import Session Primitives.

(* The branch of the proof that a reduction serves. Explicit names the role that checks a Finished. *)
type route = [ PassiveOnly | Passive | Implicit | Explicit of role ].

(* ---- IND-1CCA and IND-CCA (Figure 6) ----
   The advantage is the distance between Pr[res] with real = true and with real = false. *)

type attack = [ OneCca | Cca ].

module type Decapsulation = {
  proc decapsulate(ct : ciphertext) : key option
}.

module type KemAttacker (O : Decapsulation) = {
  proc guess(advice : route, pk : pkey, ct : ciphertext, ss : key) : bool
}.

module KemOracle : Decapsulation = {
  var kem : kem
  var attack : attack
  var sk : skey
  var challenge : ciphertext
  var asked : bool

  proc decapsulate(ct : ciphertext) : key option = {
    var answer <- None;
    if (ct <> challenge /\ (attack = Cca \/ !asked)) {
      answer <- Some (decapsulate kem sk ct);
    }
    asked <- true;
    return answer;
  }
}.

module Ind (B : KemAttacker) = {
  proc main(kem : kem, attack : attack, real : bool, advice : route) : bool = {
    var pair, coins, random, sent, guess;
    pair <$ keygen kem;
    coins <$ random_kem_coins kem;
    random <$ random_key;
    sent <- encapsulate kem pair.`1 coins;
    KemOracle.kem <- kem;
    KemOracle.attack <- attack;
    KemOracle.sk <- pair.`2;
    KemOracle.challenge <- sent.`1;
    KemOracle.asked <- false;
    guess <@ B(KemOracle).guess(advice, pair.`1, sent.`1, if real then sent.`2 else random);
    return guess;
  }
}.

(* ---- PRF and dual PRF (Definition A.2) ----
   The advantage is the distance between Pr[res] with real = true and with real = false. *)

abstract theory Prf.
  type argument.
  op f : key -> argument -> key.

  module type Function = {
    proc evaluate(x : argument) : key
  }.

  module type Attacker (O : Function) = {
    proc guess(advice : route * int) : bool
  }.

  module Oracle : Function = {
    var real : bool
    var key : key
    var table : (argument, key) fmap

    proc evaluate(x : argument) : key = {
      var y;
      if (real) {
        y <- f key x;
      } else {
        y <$ random_key;
        if (x \notin table) {
          table.[x] <- y;
        }
        y <- oget table.[x];
      }
      return y;
    }
  }.

  module Game (B : Attacker) = {
    proc main(real : bool, advice : route * int) : bool = {
      var guess;
      Oracle.real <- real;
      Oracle.key <$ random_key;
      Oracle.table <- empty;
      guess <@ B(Oracle).guess(advice);
      return guess;
    }
  }.
end Prf.

(* HKDF-Extract keyed by its secret. *)
clone Prf as ExtractPrf with
  type argument <- key, op f <- fun (secret salt : key) => extract salt secret
  proof *.

(* HKDF-Extract keyed by its salt. *)
clone Prf as ExtractDualPrf with
  type argument <- key, op f <- extract
  proof *.

clone Prf as ExpandPrf with
  type argument <- label * digest option,
  op f <- fun (secret : key) (x : label * digest option) => expand secret x.`1 x.`2
  proof *.

(* ---- EUF-CMA (Figure 5). The advantage is Pr[res]. ---- *)

module type Tagging = {
  proc tag(h : digest) : key
}.

module type Forger (O : Tagging) = {
  proc forge(advice : route) : digest * key
}.

module MacOracle : Tagging = {
  var key : key
  var tagged : digest list

  proc tag(h : digest) : key = {
    tagged <- h :: tagged;
    return mac key h;
  }
}.

module EufCma (B : Forger) = {
  proc main(advice : route) : bool = {
    var h, tag;
    MacOracle.key <$ random_key;
    MacOracle.tagged <- [];
    (h, tag) <@ B(MacOracle).forge(advice);
    return tag = mac MacOracle.key h /\ !(h \in MacOracle.tagged);
  }
}.

(* ---- Collision resistance (Definition A.1). The advantage is Pr[res]. ---- *)

op collide (pair : message list * message list) =
  pair.`1 <> pair.`2 /\ hash pair.`1 = hash pair.`2.

module type Collider = {
  proc find() : message list * message list
}.

module Collision (B : Collider) = {
  proc main() : bool = {
    var pair;
    pair <@ B.find();
    return collide pair;
  }
}.
