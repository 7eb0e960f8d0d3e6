(* The terms of the bound. *)
require import AllCore Distr.
require import WgPrimitives WgGame.

(* For each reduction, a number that its advantage does not pass with any advice. *)
type advantages = {
  hedging : real;
  long_term : real;
  ephemeral : real;
  dual : real;
  chaining : real;
  forgery : real;
  collision : real
}.

op all_runs = (max_parties * max_runs)%r.

(* The chance that two of all the secrets are equal. *)
op repetition =
  let count = 2 * max_parties + max_psks + 3 * max_parties * max_runs in (count * count)%r * p_max random_key.

(* Each hop is made once with either test bit. *)
op tree_loss (e : advantages) = 2%r * (e.`dual + 7%r * e.`chaining).
op sent_loss (e : advantages) = tree_loss e + 4%r * e.`hedging + 2%r * e.`long_term.
op ephemeral_loss (e : advantages) = tree_loss e + 2%r * e.`ephemeral.

(* The number of plans that may fit a Test, and the loss of each. *)
op plan_count (r : reason) =
  if r = ByPsk then max_psks%r
  else if r = ByEphemeralSecret then all_runs * all_runs
  else 2%r * all_runs * max_parties%r.

op plan_loss (e : advantages) (r : reason) =
  with r = ByPsk => tree_loss e
  with r = BySentSecret => sent_loss e
  with r = ByPartnersSecret => sent_loss e
  with r = ByEphemeralSecret => ephemeral_loss e
  with r = ByAuthentication => sent_loss e + e.`forgery.

op loss (e : advantages) (r : reason) = plan_count r * plan_loss e r + 2%r * (repetition + e.`collision).
