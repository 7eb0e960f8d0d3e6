(* The primitives of PQ-WireGuard, as arbitrary functions, and all the axioms of the proof. *)
require import AllCore List Distr.

(* Each party has max_runs runs. Any link may be configured with any of the pre-shared keys. *)
op max_parties, max_runs, max_psks : int.
axiom counts_positive : 0 < max_parties /\ 0 < max_runs /\ 0 < max_psks.

(* 32 bytes: a seed, coins, a shared secret of either KEM, or a key. *)
type key.
op random_key : key distr.
axiom random_key_lossless : is_lossless random_key.

(* Classic McEliece, which never fails. A secret key is the seed that it was made from. *)
type pkey, ciphertext.
op public_key : key -> pkey.
op encapsulate : pkey -> key -> ciphertext * key.
op decapsulate : key -> ciphertext -> key.
axiom long_term_kem_correct ssk coins :
  decapsulate ssk (encapsulate (public_key ssk) coins).`1 = (encapsulate (public_key ssk) coins).`2.

(* Dagger, which may fail. *)
type ephemeral_pkey, ephemeral_ciphertext.
op ephemeral_key : key -> ephemeral_pkey.
op encapsulate_ephemeral : ephemeral_pkey -> key -> ephemeral_ciphertext * key.
op decapsulate_ephemeral : key -> ephemeral_ciphertext -> key.

op ephemeral_kem_works (esk e : key) =
  let sent = encapsulate_ephemeral (ephemeral_key esk) e in decapsulate_ephemeral esk sent.`1 = sent.`2.

op ephemeral_error = mu (random_key `*` random_key) (fun (x : _ * _) => !ephemeral_kem_works x.`1 x.`2).

(* A text is a timestamp or a party's name, as it is sealed. *)
type digest, text, sealed.
op text_of : digest -> text.
op later : text -> text -> bool.

(* The AEAD with nonce 0 takes a key, the associated data, and a text or nothing. *)
op seal : key -> digest -> text option -> sealed.
op unseal : key -> digest -> sealed -> text option.

op opens_what_is_sealed = forall k h t, unseal k h (seal k h (Some t)) = Some t.

(* The inputs of the KDF have five different lengths, so no two are the same bytes. *)
type input = [
  | Epk of ephemeral_pkey
  | Ct2 of ephemeral_ciphertext
  | Secret of key
  | Paired of key & digest
  | Nothing
].
type output = [ First | Second | Third ].
op kdf : key -> input -> output -> key.

(* "mac1----" and "cookie--". *)
type gate = [ M1 | Cookie ].

type part = [
  | Construction  (* "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s" *)
  | Identifier    (* "WireGuard v1 zx2c4 Jason@zx2c4.com" *)
  | Label of gate
  | Digest of digest
  | Key of key
  | Spk of pkey
  | Xor of pkey & pkey
  | Public of input
  | Sealed of sealed
].

(* The hash, as a public value and as a key. *)
op hash : part list -> digest.
op hash_to_key : part list -> key.

type sid, tag.

type message = [
  | InitHello of sid & ephemeral_pkey & ciphertext & sealed & sealed
  | RespHello of sid & sid & ephemeral_ciphertext & ciphertext & sealed
  | InitConf of sid & sid & sealed
].

(* A packet is a message and its m1. *)
type packet = message * tag.
op mac : key -> message -> tag.
