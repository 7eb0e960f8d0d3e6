(* The terms in which the theorems are stated. *)
require import AllCore List Distr.
require import Session Primitives Assumptions Variants Kemtls KeyTree Plans Challenges.

(* The advantages of the reductions, for each advice. *)
type advantages = {
  on_kem          : route -> real;
  on_extract      : subtree * int -> real;
  on_extract_dual : subtree * int -> real;
  on_expand       : subtree * int -> real;
}.

(* The losses below take advantages against many keys at once. These are what those against one key
   amount to. *)
op from_single_keys (a : advantages) =
  {| a with on_extract_dual = fun x => (width x)%r * a.`on_extract_dual x;
            on_expand = fun x => (width x)%r * a.`on_expand x |}.

(* What it costs to make the keys below one shared secret random: the paper's A3 to A8, or B3 to B6. *)
op tree_loss (a : advantages) (r : subtree) =
  a.`on_extract (r, 0) + a.`on_expand (r, 1) +
  (if height r < 4 then 0%r else a.`on_extract_dual (r, 2) + a.`on_expand (r, 3)) +
  if height r < 6 then 0%r else a.`on_extract_dual (r, 4) + a.`on_expand (r, 5).

(* The chance that some session is given a ciphertext that nobody has seen. *)
op guessing_loss (r : route) = if kem_of r = Ephemeral then 0%r else max_sessions%r * ciphertext_guess.

op session_pairs = 2%r * max_handshakes%r * max_sessions%r.

(* The paper's case A: the target, its role, and the session whose hello it received are guessed. *)
op ephemeral_loss (a : advantages) (r : route) =
  session_pairs * (kem_error Ephemeral + a.`on_kem r + tree_loss a (r, NoEcho)).

(* Its case B: the target is guessed, and for the KEM its peer too. The rest has a term for each kind of echo. *)
op long_term_loss (a : advantages) (r : route) (forgery : subtree -> real) =
  let below = fun echo => tree_loss a (r, echo) + forgery (r, echo) in
  max_handshakes%r *
  (max_parties%r * (kem_error LongTerm + a.`on_kem r + max_sessions%r * ciphertext_guess) +
   (below NoEcho + below FullEcho + below PdkEcho)).

op nonce_collision = (max_sessions * max_sessions)%r * p_max random_nonce.

(* The chance that Match security fails. *)
op match_loss =
  (max_sessions * max_sessions)%r * kem_error Ephemeral +
  (max_parties * max_handshakes)%r * kem_error LongTerm + nonce_collision.

op secrecy_loss (a : advantages) = ephemeral_loss a Passive + long_term_loss a Implicit (fun _ => 0%r).

(* What it costs that a session has a partner once it has checked Finished. *)
op authentication_loss (a : advantages) (on_mac : subtree -> real) = long_term_loss a Explicit on_mac.
