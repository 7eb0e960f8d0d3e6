(* The primitives of KEMTLS, as arbitrary functions, and all the axioms of the proof: the two
   counts are positive, and sampling always ends. *)
require import AllCore List Distr RealFLub.
require import Session.

op max_parties, max_sessions : int.
axiom max_parties_positive : 0 < max_parties.
axiom max_sessions_positive : 0 < max_sessions.

(* Whether a client goes on when its pre-distributed key is declined, as the specification's does. It is
   left open, so each theorem holds either way. Such a client has begun two handshakes. *)
op fallback : bool.
op max_handshakes = (if fallback then 2 else 1) * max_sessions.

(* A string of one hash length: a secret of the key schedule, or a MAC. *)
type key.
op zero : key.
op random_key : key distr.
axiom random_key_lossless : is_lossless random_key.

type nonce.
op random_nonce : nonce distr.
axiom random_nonce_lossless : is_lossless random_nonce.

(* Two KEMs, which may differ. Both draw their values from the same types. *)
type kem = [ Ephemeral | LongTerm ].
type pkey, skey, ciphertext, kem_coins.

(* A shared secret. Each KEM has its own distribution of them, and so its own length. `no_secret`
   is the string of zeros that a layer of the key schedule takes in where it has none. *)
type secret.
op no_secret : secret.
op random_secret : kem -> secret distr.
axiom random_secret_lossless k : is_lossless (random_secret k).

op keygen : kem -> (pkey * skey) distr.
op random_kem_coins : kem -> kem_coins distr.
op encapsulate : kem -> pkey -> kem_coins -> ciphertext * secret.
op decapsulate : kem -> skey -> ciphertext -> secret.
axiom keygen_lossless k : is_lossless (keygen k).
axiom random_kem_coins_lossless k : is_lossless (random_kem_coins k).

op kem_fails (k : kem) (pair : pkey * skey) (coins : kem_coins) =
  let sent = encapsulate k pair.`1 coins in decapsulate k pair.`2 sent.`1 <> sent.`2.

(* The least delta for which the KEM is delta-correct. *)
op kem_error (k : kem) =
  mu (keygen k `*` random_kem_coins k) (fun (x : _ * _) => kem_fails k x.`1 x.`2).

(* The largest chance to guess a ciphertext for a long-term key before it is made. *)
op ciphertext_guess =
  flub (fun (pair : pkey * skey) =>
    if pair \in keygen LongTerm
    then p_max (dmap (random_kem_coins LongTerm) (fun coins => (encapsulate LongTerm pair.`1 coins).`1))
    else 0%r).

(* The offer of a pre-distributed key. It has the server's certificate in place of its hash. *)
type offer = {
  cached_certificate : party * pkey;
  early_ciphertext   : ciphertext;
  names_suite        : bool;  (* it says which suite stage 1 has, as an honest one does *)
  early_certificate  : bool;  (* the client's certificate follows *)
}.

(* A PdkServerHello takes the offer. *)
type message = [
  | ClientHello of nonce & pkey
  | PdkClientHello of nonce & pkey & offer
  | ServerHello of nonce & ciphertext
  | PdkServerHello of nonce & ciphertext
  | EncryptedExtensions
  | CertificateRequest of bool  (* whether it names the KEM of the client's certificate *)
  | Certificate of party & pkey
  | EmptyCertificate
  | ClientKemCiphertext of ciphertext
  | ServerKemCiphertext of ciphertext
  | Finished of key
].

type label = [
  | Derived         (* "derived" *)
  | Ets             (* "c e traffic" *)
  | Chts            (* "c hs traffic" *)
  | Shts            (* "s hs traffic" *)
  | Cahts           (* "c ahs traffic" *)
  | Sahts           (* "s ahs traffic" *)
  | Cats            (* "c ap traffic" *)
  | Sats            (* "s ap traffic" *)
  | Exporter        (* "exp master" *)
  | ClientFinished  (* "client" *)
  | ServerFinished  (* "server" *)
].

type digest.
op hash : message list -> digest.

(* HKDF-Extract takes the salt first. HKDF-Expand-Label takes a label and perhaps a context. *)
op extract : key -> secret -> key.
op expand : key -> label -> digest option -> key.
op mac : key -> digest -> key.

(* Encryption of handshake messages. The number is the message's place in the transcript.
   Nothing is assumed of these two. *)
type sealed.
op seal : key -> int -> message -> sealed.
op unseal : key -> int -> sealed -> message option.

(* A premise of the honest runs, and of no theorem about security. *)
op opens_what_is_sealed = forall k n m, unseal k n (seal k n m) = Some m.

type wire = [ Clear of message | Sealed of sealed ].
