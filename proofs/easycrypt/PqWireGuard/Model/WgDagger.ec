(* Dagger as it is built from Saber's encryption, with the hash of its secret as an oracle, and the
   assumptions on its parts. *)
require import AllCore List Distr FMap.
require import Tables WgPrimitives WgPlans WgAssumptions.

(* SHA3-512 makes a message and coins of e. The secret is SHA3-256 of the message, and of nothing else. *)
op expand : key -> key * key.
op encrypt : ephemeral_pkey -> key -> key -> ephemeral_ciphertext.
op decrypt : key -> ephemeral_ciphertext -> key.
op hash_message : key -> key.

op ephemeral_kem_is_dagger =
  (forall epk e, encapsulate_ephemeral epk e = (encrypt epk (expand e).`1 (expand e).`2, hash_message (expand e).`1)) /\
  forall esk ct, decapsulate_ephemeral esk ct = hash_message (decrypt esk ct).

(* ---- IND-CPA on success, for any hash ---- *)

module type Hash = {
  proc hash(message : key) : key
}.

module type HashFamily = {
  proc init() : unit
  proc hash(message : key) : key
}.

module FixedHash : HashFamily = {
  proc init() = { }
  proc hash(message : key) : key = { return hash_message message; }
}.

module RandomOracle : HashFamily = {
  var table : (key, key) fmap

  proc init() = { table <- empty; }

  proc hash(message : key) : key = {
    var y;
    y <$ random_key;
    table <- store table message y;
    return oget table.[message];
  }
}.

(* The attacker's queries are answered up to this number. *)
op max_hashes : int.

module Hashes = { var asked : key list }.

module Limited (H : Hash) : Hash = {
  proc hash(message : key) : key = {
    var y <- witness;
    if (size Hashes.asked < max_hashes) {
      Hashes.asked <- message :: Hashes.asked;
      y <@ H.hash(message);
    }
    return y;
  }
}.

module type HashAttacker (H : Hash) = {
  proc guess(advice : advice, epk : ephemeral_pkey, ct : ephemeral_ciphertext, ss : key) : bool
}.

module DaggerOnSuccess (H : HashFamily) (B : HashAttacker) = {
  proc main(real : bool, advice : advice) : bool = {
    var esk, e, random, ct, sent, received, guess;
    H.init();
    Hashes.asked <- [];
    esk <$ random_key;
    e <$ random_key;
    random <$ random_key;
    ct <- encrypt (ephemeral_key esk) (expand e).`1 (expand e).`2;
    sent <@ H.hash((expand e).`1);
    received <@ H.hash(decrypt esk ct);
    guess <@ B(Limited(H)).guess(advice, ephemeral_key esk, ct, if real then sent else random);
    return guess /\ received = sent;
  }
}.

(* The attacker with the fixed hash, as one of CpaOnSuccess. *)
module WithFixedHash (B : HashAttacker) (O : Ephemeral.Decapsulation) = {
  proc guess(advice : advice, pk : ephemeral_pkey, ct : ephemeral_ciphertext, ss : key) : bool = {
    var guess;
    Hashes.asked <- [];
    guess <@ B(Limited(FixedHash)).guess(advice, pk, ct, ss);
    return guess;
  }
}.

(* ---- Plain IND-CPA of the encryption. Nothing is decrypted. ----
   The advantage is the distance between Pr[res] with the first message and with the second. *)

module type CpaAttacker = {
  proc choose(advice : advice, epk : ephemeral_pkey) : key * key
  proc guess(ct : ephemeral_ciphertext) : bool
}.

module EncryptionCpa (B : CpaAttacker) = {
  proc main(first : bool, advice : advice) : bool = {
    var esk, messages, coins, guess;
    esk <$ random_key;
    messages <@ B.choose(advice, ephemeral_key esk);
    coins <$ random_key;
    guess <@ B.guess(encrypt (ephemeral_key esk) (if first then messages.`1 else messages.`2) coins);
    return guess;
  }
}.

(* ---- `expand` as a pseudorandom generator ---- *)

module type PrgAttacker = {
  proc guess(advice : advice, output : key * key) : bool
}.

module ExpansionPrg (B : PrgAttacker) = {
  proc main(real : bool, advice : advice) : bool = {
    var e, message, coins, guess;
    e <$ random_key;
    message <$ random_key;
    coins <$ random_key;
    guess <@ B.guess(advice, if real then expand e else (message, coins));
    return guess;
  }
}.
