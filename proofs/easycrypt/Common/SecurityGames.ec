(* The assumptions as games, for any protocol: Appendix A of the KEMTLS paper. A game hands its
   argument `advice` to the attacker unchanged, so that one module can stand for several reductions. *)
require import AllCore List Distr FMap.

(* The decapsulations that an attacker may ask for: none, one, or any number. *)
type attack = [ Cpa | OneCca | Cca ].

(* ---- IND-CPA, IND-1CCA and IND-CCA (Figure 6), for a family of KEMs ----
   The advantage is the distance between Pr[res] with real = true and with real = false. *)

abstract theory KemSecurity.
  type kem, pkey, skey, ciphertext, kem_coins, secret, advice.

  op keygen : kem -> (pkey * skey) distr.
  op random_kem_coins : kem -> kem_coins distr.
  op random_secret : kem -> secret distr.
  op encapsulate : kem -> pkey -> kem_coins -> ciphertext * secret.
  op decapsulate : kem -> skey -> ciphertext -> secret.

  module type Decapsulation = {
    proc decapsulate(ct : ciphertext) : secret option
  }.

  module type KemAttacker (O : Decapsulation) = {
    proc guess(advice : advice, pk : pkey, ct : ciphertext, ss : secret) : bool
  }.

  module KemOracle : Decapsulation = {
    var kem : kem
    var attack : attack
    var sk : skey
    var challenge : ciphertext
    var asked : bool

    proc decapsulate(ct : ciphertext) : secret option = {
      var answer <- None;
      if (ct <> challenge /\ (attack = Cca \/ (attack = OneCca /\ !asked))) {
        answer <- Some (decapsulate kem sk ct);
      }
      asked <- true;
      return answer;
    }
  }.

  module Ind (B : KemAttacker) = {
    proc main(kem : kem, attack : attack, real : bool, advice : advice) : bool = {
      var pair, coins, random, sent, guess;
      pair <$ keygen kem;
      coins <$ random_kem_coins kem;
      random <$ random_secret kem;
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
end KemSecurity.

(* ---- PRF (Definition A.2). A dual PRF is one with its arguments exchanged. ----
   The advantage is the distance between Pr[res] with real = true and with real = false. *)

abstract theory Prf.
  type key, argument, output, advice.

  op f : key -> argument -> output.

  (* The advice also says which keys are meant, such as the secrets of which KEM. *)
  op random_key : advice -> key distr.
  op random_output : output distr.

  module type Function = {
    proc evaluate(x : argument) : output
  }.

  module type Attacker (O : Function) = {
    proc guess(advice : advice) : bool
  }.

  module Oracle : Function = {
    var real : bool
    var key : key
    var table : (argument, output) fmap

    proc evaluate(x : argument) : output = {
      var y;
      if (real) {
        y <- f key x;
      } else {
        y <$ random_output;
        if (x \notin table) {
          table.[x] <- y;
        }
        y <- oget table.[x];
      }
      return y;
    }
  }.

  module Game (B : Attacker) = {
    proc main(real : bool, advice : advice) : bool = {
      var guess;
      Oracle.real <- real;
      Oracle.key <$ random_key advice;
      Oracle.table <- empty;
      guess <@ B(Oracle).guess(advice);
      return guess;
    }
  }.
end Prf.

(* ---- EUF-CMA (Figure 5). The advantage is Pr[res]. ---- *)

abstract theory MacSecurity.
  type key, text, tag, advice.

  op random_key : key distr.
  op mac : key -> text -> tag.

  module type Tagging = {
    proc tag(h : text) : tag
  }.

  module type Forger (O : Tagging) = {
    proc forge(advice : advice) : text * tag
  }.

  module MacOracle : Tagging = {
    var key : key
    var tagged : text list

    proc tag(h : text) : tag = {
      tagged <- h :: tagged;
      return mac key h;
    }
  }.

  module EufCma (B : Forger) = {
    proc main(advice : advice) : bool = {
      var h, tag;
      MacOracle.key <$ random_key;
      MacOracle.tagged <- [];
      (h, tag) <@ B(MacOracle).forge(advice);
      return tag = mac MacOracle.key h /\ !(h \in MacOracle.tagged);
    }
  }.
end MacSecurity.

(* ---- Collision resistance (Definition A.1). The advantage is Pr[res]. ---- *)

abstract theory HashSecurity.
  type text, digest.

  op hash : text -> digest.

  op collide (pair : text * text) = pair.`1 <> pair.`2 /\ hash pair.`1 = hash pair.`2.

  module type Collider = {
    proc find() : text * text
  }.

  module Collision (B : Collider) = {
    proc main() : bool = {
      var pair;
      pair <@ B.find();
      return collide pair;
    }
  }.
end HashSecurity.
