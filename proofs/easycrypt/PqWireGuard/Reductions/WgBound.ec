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
  collision : real;
  hashing : real
}.

op all_runs = (max_parties * max_runs)%r.

(* The chance that two of all the secrets are equal. *)
op repetition =
  let count = 2 * max_parties + max_psks + 3 * max_parties * max_runs in (count * count)%r * p_max random_key.

(* The chances that two seeds give one long-term key, or one epk, and that two coins give one ct2. *)
op same_spk = mu (random_key `*` random_key) (fun (x : _ * _) => public_key x.`1 = public_key x.`2).
op same_epk = mu (random_key `*` random_key) (fun (x : _ * _) => ephemeral_key x.`1 = ephemeral_key x.`2).
op same_ct2 =
  mu (random_key `*` (random_key `*` random_key)) (fun (x : _ * (_ * _)) =>
    (encapsulate_ephemeral (ephemeral_key x.`1) x.`2.`1).`1 = (encapsulate_ephemeral (ephemeral_key x.`1) x.`2.`2).`1).

(* The chance that any of those happens in a game. *)
op twins =
  max_parties%r * (max_parties%r * same_spk) + all_runs * (all_runs * same_epk) +
  all_runs * (all_runs * (all_runs * same_ct2)).

(* Each hop is made once with either test bit. *)
op tree_loss (e : advantages) = 2%r * (e.`dual + 7%r * e.`chaining).
op sent_loss (e : advantages) = tree_loss e + 4%r * e.`hedging + 2%r * e.`long_term.
op ephemeral_loss (e : advantages) = tree_loss e + 2%r * e.`ephemeral.

(* The number of plans that may fit a Test, and the loss of each. *)
op plan_count (r : reason) =
  if r = ByPsk then max_psks%r
  else if r = ByEphemeralSecret then all_runs * all_runs
  else if r = ByBinding then 2%r * all_runs * max_parties%r * all_runs
  else 2%r * all_runs * max_parties%r.

op plan_loss (e : advantages) (r : reason) =
  with r = ByPsk => tree_loss e
  with r = BySentSecret => sent_loss e
  with r = ByPartnersSecret => sent_loss e
  with r = ByEphemeralSecret => ephemeral_loss e
  with r = ByAuthentication => sent_loss e + e.`forgery
  with r = ByBinding => sent_loss e + e.`forgery.

op clash_loss (e : advantages) (r : reason) =
  if r = ByBinding then repetition + e.`collision + (twins + e.`hashing) else repetition + e.`collision.

op loss (e : advantages) (r : reason) = plan_count r * plan_loss e r + 2%r * clash_loss e r.
