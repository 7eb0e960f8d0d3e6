(* The assumptions on the primitives, as games. *)
require import AllCore List Distr FMap.
require import SecurityGames WgPrimitives WgHandshake WgParties WgPlans.

(* ---- IND-CCA of the long-term KEM, and IND-CPA of the ephemeral one ---- *)

(* A random key, and what is public about it. *)
op key_pairs (public : key -> 'a) = dmap random_key (fun seed => (public seed, seed)).

clone KemSecurity as LongTerm with
  type kem <- unit, type pkey <- pkey, type skey <- key, type ciphertext <- ciphertext,
  type kem_coins <- key, type secret <- key, type advice <- advice,
  op keygen <- fun _ => key_pairs public_key,
  op random_kem_coins <- fun _ => random_key, op random_secret <- fun _ => random_key,
  op encapsulate <- fun _ => encapsulate, op decapsulate <- fun _ => decapsulate
  proof *.

clone KemSecurity as Ephemeral with
  type kem <- unit, type pkey <- ephemeral_pkey, type skey <- key, type ciphertext <- ephemeral_ciphertext,
  type kem_coins <- key, type secret <- key, type advice <- advice,
  op keygen <- fun _ => key_pairs ephemeral_key,
  op random_kem_coins <- fun _ => random_key, op random_secret <- fun _ => random_key,
  op encapsulate <- fun _ => encapsulate_ephemeral, op decapsulate <- fun _ => decapsulate_ephemeral
  proof *.

module NoDecapsulation : Ephemeral.Decapsulation = {
  proc decapsulate(ct : ephemeral_ciphertext) : key option = { return None; }
}.

(* IND-CPA on success: the guess counts only if the challenge would have been decapsulated right.
   The attacker is not told whether it would. *)
module CpaOnSuccess (B : Ephemeral.KemAttacker) = {
  proc main(real : bool, advice : advice) : bool = {
    var esk, e, random, sent, guess;
    esk <$ random_key;
    e <$ random_key;
    random <$ random_key;
    sent <- encapsulate_ephemeral (ephemeral_key esk) e;
    guess <@ B(NoDecapsulation).guess(advice, ephemeral_key esk, sent.`1, if real then sent.`2 else random);
    return guess /\ ephemeral_kem_works esk e;
  }
}.

(* ---- The KDF as a PRF, keyed in either way ---- *)

(* The coins of an encapsulation. The advice says whether sigma is the key, or else r. *)
op keyed_hedge (k : bool * key) (x : key) = if k.`1 then hedge k.`2 x else hedge x k.`2.

clone Prf as HedgePrf with
  type key <- bool * key, type argument <- key, type output <- key, type advice <- advice,
  op f <- keyed_hedge, op random_output <- random_key,
  op random_key <- fun (a : advice) => key_pairs (fun _ => by_sigma a.`hidden)
  proof *.

(* The uses of a secret that is mixed in. Only the repaired profile puts the identities beside it, or
   hashes it into a gate key, and only if it is the pre-shared key. *)
type use = [ MixedInto of key & digest option & output | GateFor of gate & pkey ].

op used (secret : key) (u : use) =
  with u = MixedInto c names o => kdf c (along_with secret names) o
  with u = GateFor g recipient => hash_to_key [Label g; Spk recipient; Key secret].

clone Prf as DualPrf with
  type key <- key, type argument <- use, type output <- key, type advice <- advice,
  op f <- used, op random_key <- fun _ => random_key, op random_output <- random_key
  proof *.

(* The KDF keyed by chaining keys: a PRF under many independent keys. The attacker names them as it
   likes, and each is drawn at its first use. *)
type link = input * output.
type path = use * link list.

op follow (c : key) (l : link) = kdf c l.`1 l.`2.

op store (table : ('a, key) fmap) (x : 'a) (y : key) = if x \in table then table else table.[x <- y].

module type Functions = {
  proc evaluate(handle : path, l : link) : key
}.

module type ChainAttacker (O : Functions) = {
  proc guess(advice : advice) : bool
}.

module ChainOracle : Functions = {
  var real : bool
  var keys : (path, key) fmap
  var table : (path * link, key) fmap

  proc evaluate(handle : path, l : link) : key = {
    var y;
    y <$ random_key;
    if (real) {
      keys <- store keys handle y;
      y <- follow (oget keys.[handle]) l;
    } else {
      table <- store table (handle, l) y;
      y <- oget table.[handle, l];
    }
    return y;
  }
}.

module ChainPrf (B : ChainAttacker) = {
  proc main(real : bool, advice : advice) : bool = {
    var guess;
    ChainOracle.real <- real;
    ChainOracle.keys <- empty;
    ChainOracle.table <- empty;
    guess <@ B(ChainOracle).guess(advice);
    return guess;
  }
}.

(* ---- Collisions in the first or second output of the KDF. The advantage is Pr[res]. ---- *)

type kdf_call = key * input.

op collide (one other : kdf_call) =
  one <> other /\ has (fun o => kdf one.`1 one.`2 o = kdf other.`1 other.`2 o) [First; Second].

module type Collider = {
  proc find(advice : bool) : kdf_call * kdf_call
}.

module KdfCollision (B : Collider) = {
  proc main(advice : bool) : bool = {
    var calls;
    calls <@ B.find(advice);
    return collide calls.`1 calls.`2;
  }
}.

(* ---- Integrity of the AEAD: to seal nothing under a key of which one has seen no ciphertext, in
   any number of tries. The key is drawn at the first. The advantage is Pr[res]. ---- *)

module type Verification = {
  proc verify(associated : digest, tag : sealed) : bool
}.

module type Forger (O : Verification) = {
  proc forge(advice : advice) : unit
}.

module AeadOracle : Verification = {
  var key : key option
  var forged : bool

  proc verify(associated : digest, tag : sealed) : bool = {
    var drawn;
    if (key = None) {
      drawn <$ random_key;
      key <- Some drawn;
    }
    forged <- forged \/ tag = seal (oget key) associated None;
    return forged;
  }
}.

module Forgery (B : Forger) = {
  proc main(advice : advice) : bool = {
    AeadOracle.key <- None;
    AeadOracle.forged <- false;
    B(AeadOracle).forge(advice);
    return AeadOracle.forged;
  }
}.
