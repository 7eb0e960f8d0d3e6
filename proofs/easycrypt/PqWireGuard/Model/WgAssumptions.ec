(* The assumptions on the primitives, as games. *)
require import AllCore List Distr.
require import SecurityGames MultiKey WgPrimitives WgHandshake WgParties WgPlans.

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

(* The KDF keyed by chaining keys. The advice also has a depth of the key schedule. *)
type link = input * output.

op follow (c : key) (l : link) = kdf c l.`1 l.`2.

(* At each depth a run has a key before it gets its packet, and one after. A hidden psk doubles that. *)
op max_chaining_keys = 4 * (max_parties * max_runs).

clone MultiKeyPrf as ChainPrf with
  type key <- key, type argument <- link, type output <- key, type advice <- advice * int,
  op f <- follow, op random_key <- fun _ => random_key, op random_output <- random_key,
  op max_keys <- fun _ => max_chaining_keys
  proof *.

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

(* ---- Collisions in the hash of the handshake and of names. A digest is sealed as it is, so `text_of`
   loses nothing. The advantage is Pr[res]. ---- *)

op hashes_collide (pair : part list * part list) =
  pair.`1 <> pair.`2 /\ text_of (hash pair.`1) = text_of (hash pair.`2).

module type HashCollider = {
  proc find(advice : bool) : part list * part list
}.

module HashCollision (B : HashCollider) = {
  proc main(advice : bool) : bool = {
    var pair;
    pair <@ B.find(advice);
    return hashes_collide pair;
  }
}.

(* ---- One-time integrity of the AEAD, whose nonce is fixed: to seal nothing with new associated data, in
   any number of tries, after at most one ciphertext. The key is drawn at its first use. The advantage is
   Pr[res]. ---- *)

module type Aead = {
  proc seal(associated : digest) : sealed
  proc verify(associated : digest, tag : sealed) : bool
}.

module type Forger (O : Aead) = {
  proc forge(advice : advice) : unit
}.

module AeadOracle : Aead = {
  var key : key option
  var sealed_with : digest option
  var forged : bool

  proc draw() : key = {
    var drawn;
    if (key = None) {
      drawn <$ random_key;
      key <- Some drawn;
    }
    return oget key;
  }

  (* A second query gets the first one's answer. *)
  proc seal(associated : digest) : sealed = {
    var k;
    k <@ draw();
    sealed_with <- Some (odflt associated sealed_with);
    return seal k (oget sealed_with) None;
  }

  proc verify(associated : digest, tag : sealed) : bool = {
    var k;
    k <@ draw();
    forged <- forged \/ (tag = seal k associated None /\ sealed_with <> Some associated);
    return tag = seal k associated None;
  }
}.

module Forgery (B : Forger) = {
  proc main(advice : advice) : bool = {
    AeadOracle.key <- None;
    AeadOracle.sealed_with <- None;
    AeadOracle.forged <- false;
    B(AeadOracle).forge(advice);
    return AeadOracle.forged;
  }
}.
