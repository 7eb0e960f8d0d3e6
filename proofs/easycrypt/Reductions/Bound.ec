(* The terms in which the theorems are stated. *)
require import AllCore List Distr.
require import Session Primitives Assumptions Variants Kemtls KeyTree.

(* The advantages of the reductions, for each advice. *)
type advantages = {
  on_kem          : route -> real;
  on_extract      : route * int -> real;
  on_extract_dual : route * int -> real;
  on_expand       : route * int -> real;
}.

(* What it costs to make the keys below one ss_e random: the paper's games A2 to A8. *)
op ephemeral_loss (a : advantages) (r : route) =
  let upper = a.`on_expand (r, 1) + a.`on_extract_dual (r, 2) in
  kem_error Ephemeral + a.`on_kem r + a.`on_extract (r, 0) +
  if pdk then 2%r * (upper + a.`on_expand (r, 3))
  else upper + 2%r * (a.`on_expand (r, 3) + a.`on_extract_dual (r, 4) + a.`on_expand (r, 5)).

(* What it costs to make the keys below one ss_S or ss_C random: the paper's games B2 to B6. *)
op long_term_loss (a : advantages) (r : route) =
  kem_error LongTerm + a.`on_kem r + a.`on_extract (r, 0) +
  max_sessions%r * (a.`on_expand (r, 1) + a.`on_extract_dual (r, 2) + a.`on_expand (r, 3) +
                    if pdk then a.`on_extract_dual (r, 4) + a.`on_expand (r, 5) else 0%r).

(* The number of guesses on a passive route, on a route that forges, and on the route Implicit. *)
op session_pairs = 2%r * max_sessions%r * max_sessions%r.
op session_peers = max_sessions%r * max_parties%r.
op implicit_guesses = session_peers * (if pdk then 1%r + max_sessions%r else 1%r).

op nonce_collision = (max_sessions * max_sessions)%r * p_max random_nonce.

(* The chance that Match security fails. *)
op match_loss =
  (max_sessions * max_sessions)%r * kem_error Ephemeral +
  (max_parties * max_sessions)%r * kem_error LongTerm + nonce_collision.

op secrecy_loss (a : advantages) =
  session_pairs * ephemeral_loss a Passive + implicit_guesses * long_term_loss a Implicit.

(* What it costs that a session of one role has a partner once it has checked Finished. *)
op forgery_loss (a : advantages) (on_mac : route -> real) (r : role) =
  session_peers * (long_term_loss a (Explicit r) + max_sessions%r * on_mac (Explicit r)).

op authentication_loss (a : advantages) (on_mac : route -> real) =
  nonce_collision + forgery_loss a on_mac Client + if mutual then forgery_loss a on_mac Server else 0%r.
