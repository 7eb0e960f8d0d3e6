(* The terms in which the theorems are stated. *)
require import AllCore List Distr.
require import Session Primitives Assumptions Sauth KeyTree.

(* Every tested key is unrevealed, and the attacker was passive. *)
op all_tests_passive (g : books) =
  forall n i, is_tested g n i => !is_revealed g n i /\ passive g n i.

(* A client's stages from 3 on may instead have a server that is never corrupted. *)
op all_tests_weakly_fresh (g : books) =
  forall n i, is_tested g n i =>
    !is_revealed g n i /\
    (passive g n i \/ ((session g n).`role = Client /\ 3 <= i /\ !peer_corrupted g n)).

(* The advantages of the reductions, for each advice. *)
type advantages = {
  on_kem          : route -> real;
  on_extract      : route * int -> real;
  on_extract_dual : route * int -> real;
  on_expand       : route * int -> real;
}.

(* What it costs to make the keys below one ss_e random: the paper's games A2 to A8. *)
op ephemeral_loss (a : advantages) (r : route) =
  kem_error Ephemeral + a.`on_kem r +
  a.`on_extract (r, 0) + a.`on_expand (r, 1) + a.`on_extract_dual (r, 2) +
  2%r * (a.`on_expand (r, 3) + a.`on_extract_dual (r, 4) + a.`on_expand (r, 5)).

(* What it costs to make the keys below one ss_S random: the paper's games B2 to B6. *)
op long_term_loss (a : advantages) (r : route) =
  kem_error LongTerm + a.`on_kem r + a.`on_extract (r, 0) +
  max_sessions%r * (a.`on_expand (r, 1) + a.`on_extract_dual (r, 2) + a.`on_expand (r, 3)).

(* The number of guesses on a passive route, and on the others. *)
op session_pairs = 2%r * max_sessions%r * max_sessions%r.
op session_peers = max_sessions%r * max_parties%r.

op nonce_collision = (max_sessions * max_sessions)%r * p_max random_nonce.

op secrecy_loss (a : advantages) =
  session_pairs * ephemeral_loss a Passive + session_peers * long_term_loss a Implicit.

op authentication_loss (a : advantages) (on_mac : real) =
  nonce_collision + session_peers * (long_term_loss a Explicit + max_sessions%r * on_mac).
