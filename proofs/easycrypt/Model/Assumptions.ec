(* The assumptions on the primitives of KEMTLS. SecurityGames.ec, MultiKey.ec and MultiUserKem.ec have the games. *)
require import AllCore List Distr.
require import Session Primitives Variants MultiKey MultiUserKem.
require export SecurityGames.

(* The branch of the proof that a reduction serves. *)
type route = [ PassiveOnly | Passive | Implicit | Explicit ].

(* A session that is its own peer may be given its own ciphertext back, in a full handshake or with a
   pre-distributed key. The reductions to HKDF and HMAC serve a route and one of these cases. *)
type echo = [ NoEcho | FullEcho | PdkEcho ].
type subtree = route * echo.

op kem_of (r : route) = if r = PassiveOnly \/ r = Passive then Ephemeral else LongTerm.

clone include MultiUserKemSecurity with
  type kem <- kem, type pkey <- pkey, type skey <- skey, type ciphertext <- ciphertext,
  type kem_coins <- kem_coins, type secret <- secret, type advice <- route,
  op keygen <- keygen, op random_kem_coins <- random_kem_coins, op random_secret <- random_secret,
  op encapsulate <- encapsulate, op decapsulate <- decapsulate, op users_kem <- LongTerm, op max_users <- max_parties
  proof *.

(* HKDF-Extract keyed by its secret, which is one of the route's KEM. *)
clone Prf as ExtractPrf with
  type key <- secret, type argument <- key, type output <- key, type advice <- subtree * int,
  op f <- fun (ss : secret) (salt : key) => extract salt ss,
  op random_key <- fun (x : subtree * int) => random_secret (kem_of x.`1.`1), op random_output <- random_key
  proof *.

(* How many keys a subtree has at a depth of the key schedule. The two sessions that share ss_e may
   differ in every other secret. Any session may get a ciphertext for a long-term key, each with its
   own salt, and its sender may have it at two more places. *)
op width (x : subtree * int) = if kem_of x.`1.`1 = Ephemeral then 2 else max_sessions + 2.

(* HKDF-Extract keyed by its salt. *)
clone MultiKeyPrf as ExtractDualPrf with
  type key <- key, type argument <- secret, type output <- key, type advice <- subtree * int,
  op f <- extract, op random_key <- fun _ => random_key, op random_output <- random_key, op max_keys <- width
  proof *.

clone MultiKeyPrf as ExpandPrf with
  type key <- key, type argument <- label * digest option, type output <- key, type advice <- subtree * int,
  op f <- fun (k : key) (x : label * digest option) => expand k x.`1 x.`2,
  op random_key <- fun _ => random_key, op random_output <- random_key, op max_keys <- width
  proof *.

clone include MultiKeyMac with
  type key <- key, type text <- digest, type tag <- key, type advice <- subtree,
  op random_key <- random_key, op mac <- mac, op max_keys <- 2 * max_sessions
  proof *.

clone include HashSecurity with type text <- message list, type digest <- digest, op hash <- hash proof *.
