(* The hybrid over the handshakes and the guesses of a plan, as sums. `ends c` is the distribution of
   the final books and the attacker's guess, when Test is random for the handshakes below c. *)
require import AllCore List Distr StdBigop StdOrder.
require import Sampling Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound.
require import Invariant Partners TargetGuess Finished FixedGuess Freshness.
import Bigreal.BRA RealOrder.

type ending = books * bool.

lemma max_handshakes_positive : 0 < max_handshakes.
proof. smt(max_sessions_positive). qed.

lemma sum_plans r (f : plan -> real) : big predT f (plans r) =
  bigi predT (fun t => big predT (fun s =>
    f (plan_at r t s false false) + f (plan_at r t s false true) +
    f (plan_at r t s true false) + f (plan_at r t s true true)) (sites r)) 0 max_handshakes.
proof.
rewrite big_mapT sum_pairs; apply eq_bigr => t _ /=; rewrite sum_pairs; apply eq_bigr => s _ /=.
by rewrite sum_pairs /(\o) !big_consT !big_nil /= !big_consT !big_nil /=; ring.
qed.

op guesses (r : route) = if kem_of r = Ephemeral then session_pairs else max_handshakes%r.

lemma sum_constant r x : bigi predT (fun _ => big predT (fun _ => x) (sites r)) 0 max_handshakes =
  guesses r * x.
proof.
rewrite !Bigreal.sumr_const !count_predT /guesses /session_pairs /sites.
have [sessions handshakes] : size (range 0 max_sessions) = max_sessions /\ size (range 0 max_handshakes) =
  max_handshakes.
- by rewrite !size_range; smt(max_sessions_positive).
by case: (kem_of r = Ephemeral) => _; rewrite handshakes ?size_allpairs ?sessions //= fromintM; ring.
qed.

lemma count_plans r : (size (plans r))%r = 4%r * guesses r.
proof.
have := sum_plans r (fun _ => 1%r); rewrite Bigreal.sumr_const count_predT /= => ->.
by rewrite sum_constant; ring.
qed.

lemma guesses_positive r : 0%r < guesses r.
proof.
have /lt_fromint sessions := max_sessions_positive; have /lt_fromint handshakes := max_handshakes_positive.
by rewrite /guesses /session_pairs; case: (kem_of r = Ephemeral) => _; rewrite ?mulr_gt0.
qed.

(* The probability of an event, and how much more often the guess is true than false in it. *)
op chance (d : ending distr) (event : books -> bool -> bool) = mu d (fun (x : ending) =>
  event x.`1 x.`2).
op bias (d : ending distr) (event : books -> bool) =
  chance d (fun g b => event g /\ b) - chance d (fun g b => event g /\ !b).

op is_orderly (d : ending distr) =
  is_lossless d /\ forall x, x \in d => is_dated x.`1 /\ exists v, in_order v x.`1.

lemma chance_le d (e e' : books -> bool -> bool) : is_orderly d =>
  (forall v g b, in_order v g => is_dated g => e g b => e' g b) => chance d e <= chance d e'.
proof. by case=> _ orderly implies; apply mu_le => x /orderly [dated [v order]];
  apply (implies v). qed.

lemma chance_or d (e e' : books -> bool -> bool) : chance d (fun g b => e g b \/ e' g b) <=
  chance d e + chance d e'.
proof.
have := mu_or d (fun (x : ending) => e x.`1 x.`2) (fun (x : ending) => e' x.`1 x.`2).
by rewrite /chance /predU /= => ->; rewrite ger_addl oppr_le0 ge0_mu.
qed.

lemma chance_close d (e e' : books -> bool -> bool) (bad : books -> bool) : is_orderly d =>
  (forall v g b, in_order v g => is_dated g => !bad g => e g b = e' g b) =>
  `|chance d e - chance d e'| <= chance d (fun g _ => bad g).
proof.
move=> orderly same.
have := chance_le d e (fun g b => e' g b \/ bad g) orderly _.
- by move=> v g b order dated /=; case: (bad g) => // /(same v g b order dated) ->.
have := chance_le d e' (fun g b => e g b \/ bad g) orderly _.
- by move=> v g b order dated /=; case: (bad g) => // /(same v g b order dated) ->.
have /= := chance_or d e (fun g _ => bad g); have /= := chance_or d e' (fun g _ => bad g).
by do 5!(move: (chance _ _) => ?); clear orderly same; smt().
qed.

lemma chance_bet d (event : books -> bool) coin flip : is_lossless d =>
  chance d (fun g b => (if event g then b else coin) <> flip) =
  let sure = chance d (fun g b => event g /\ if coin then !b else b) in if coin = flip then sure
    else 1%r - sure.
proof.
move=> ll /=; rewrite /chance /=; case: (coin = flip) => [<-|differ].
- by apply mu_eq => x /=; case: (event x.`1); case: coin; case: (x.`2).
rewrite -ll -mu_not; apply mu_eq => x; rewrite /predC /=; move: differ.
by case: (event x.`1); case: coin; case: flip; case: (x.`2).
qed.

lemma bias_cases d (f : books -> 'x) xs : is_orderly d => uniq xs => forall (event : books -> bool),
  (forall v g, in_order v g => event g => f g \in xs) =>
  bias d event = big predT (fun y => bias d (fun g => event g /\ f g = y)) xs.
proof.
case=> _ orderly; elim: xs => [_ event never|y ys ih [new distinct] event among].
- by rewrite big_nil /bias /chance !mu0_false // => x /orderly [_ [v /never]] /= ->.
rewrite big_consT /= (eq_big_seq _ (fun z => bias d (fun g => (fun g => event g /\ f g <> y) g /\
  f g = z))).
- move=> z here /=; congr; apply fun_ext => g; case: (f g = z) => //= ->.
  by have -> : z <> y by apply/negP => same; move: here; rewrite same.
rewrite -ih //; first by move=> v g order /= [/(among v g order) /= [] ->].
rewrite /bias /chance /= (mu_split d (fun (x : ending) => event x.`1 /\ x.`2) (fun (x : ending) =>
  f x.`1 = y)).
rewrite (mu_split d (fun (x : ending) => event x.`1 /\ !x.`2) (fun (x : ending) => f x.`1 = y))
  /predI /predC /=.
have commute : forall (a b c : ending -> bool), mu d (fun x => (a x /\ b x) /\ c x) =
  mu d (fun x => (a x /\ c x) /\ b x).
- by move=> a b c; apply mu_eq => x /=; rewrite andbAC.
have /= -> := commute (fun (x : ending) => event x.`1) (fun (x : ending) =>
  x.`2) (fun (x : ending) => f x.`1 = y).
have /= -> := commute (fun (x : ending) => event x.`1) (fun (x : ending) =>
  x.`2) (fun (x : ending) => f x.`1 <> y).
have /= -> := commute (fun (x : ending) => event x.`1) (fun (x : ending) =>
  !x.`2) (fun (x : ending) => f x.`1 = y).
have /= -> := commute (fun (x : ending) => event x.`1) (fun (x : ending) =>
  !x.`2) (fun (x : ending) => f x.`1 <> y).
by ring.
qed.

(* The sum over all plans of the chance that the real game ends as the plan asks. *)
op total (ends : int -> ending distr) (r : route) = big predT (fun p =>
  chance (ends (border_of p)) (aim p)) (plans r).

op at_site (wide : bool) (t : int) (place : (kem * site) option) (g : books) = covered wide g /\
  site_of g t = place.

op step_at (ends : int -> ending distr) (wide : bool) (t : int) (place : (kem * site) option) =
  bias (ends t) (at_site wide t place) - bias (ends (t + 1)) (at_site wide t place).

(* An event of the game, given the test bit and the coin. *)
op mean (ends : int -> ending distr) (event : bool -> bool -> books -> bool -> bool) =
  (chance (ends 0) (event true true) + chance (ends 0) (event true false) +
   chance (ends max_handshakes) (event false true) + chance (ends max_handshakes) (event false false)) /
     4%r.

op guessed (counts : books -> bool) (real coin : bool) (g : books) (guess : bool) =
  if counts g then guess = real else coin.

op happens (event : books -> bool) (_ _ : bool) (g : books) (_ : bool) = event g.

op has_collision (g : books) = collisions g <> [].
op goes_wrong (g : books) = has_collision g \/ some_malicious_acceptance g.

section.

declare op ends : int -> ending distr.
declare axiom orderly c : is_orderly (ends c).

local lemma lossless c : is_lossless (ends c).
proof. by case: (orderly c). qed.

local lemma total_secrecy r : !forges r => total ends r - 2%r * guesses r =
  bigi predT (fun t => big predT (fun s => step_at ends (r <> PassiveOnly) t (Some (kem_of r, s)))
    (sites r)) 0 max_handshakes.
proof.
move=> secrecy; rewrite /total sum_plans (RField.mulrC 2%r) -sum_constant sumrB;
  apply eq_bigr => t _ /=.
rewrite sumrB; apply eq_bigr => s _ /=;
  pose event := at_site (r <> PassiveOnly) t (Some (kem_of r, s)).
have aims : forall f c, aim (plan_at r t s f c) = fun g b => (if event g then b else c) <> f.
- move=> f c; apply fun_ext => g; apply fun_ext => b.
  by rewrite /aim /counts /bet /as_planned /attacked /plan_at /= secrecy /event /at_site; case: (s).
rewrite !aims !chance_bet ?lossless /border_of /plan_at /= secrecy /= b2i0 b2i1 /step_at -/event
  /bias /=.
by ring.
qed.

(* The hybrid telescopes, and each of its steps splits by the target's site. *)
lemma secrecy_sum wide :
  (forall t, step_at ends wide t None = 0%r) =>
  mean ends (guessed (covered wide)) - 1%r / 2%r =
  (if wide then (total ends Passive - 2%r * guesses Passive) + (total ends Implicit - 2%r * guesses
    Implicit)
   else total ends PassiveOnly - 2%r * guesses PassiveOnly) / 4%r.
proof.
move=> untested; rewrite !total_secrecy //.
have -> : mean ends (guessed (covered wide)) - 1%r / 2%r =
  (bias (ends 0) (covered wide) - bias (ends max_handshakes) (covered wide)) / 4%r.
- have bets : forall real coin, guessed (covered wide) real coin =
    fun g b => (if covered wide g then b else coin = real) <> !real.
  + move=> real coin; apply fun_ext => g; apply fun_ext => b; rewrite /guessed.
    by case: (covered wide g); case: real; case: coin; case: b.
  by rewrite /mean !bets !chance_bet ?lossless /bias /=; field.
congr; rewrite (telescoping_sum (fun c => bias (ends c) (covered wide))) 1:IntOrder.ltrW
  1:max_handshakes_positive /=.
have steps : forall t, bias (ends t) (covered wide) - bias (ends (t + 1)) (covered wide) =
  big predT (step_at ends wide t) (cases wide).
- move=> t; rewrite !(bias_cases _ (fun g => site_of g t) (cases wide) (orderly _) (cases_uniq wide)
    (covered wide)).
  + by move=> v g; apply covered_case.
  + by move=> v g; apply covered_case.
  by rewrite sumrB; reflexivity.
rewrite (eq_bigr _ _ (fun t => big predT (step_at ends wide t) (cases wide))); first by move=> t _;
  apply steps.
clear steps; move: untested; case: wide => _ untested /=; rewrite ?sumrD; apply eq_bigr => t _ /=.
- by rewrite /cases /= big_consT untested big_cat !big_mapT /kem_of.
by rewrite /cases /= big_consT untested cats0 big_mapT /sites /kem_of.
qed.

lemma mean_close (e e' : bool -> bool -> books -> bool -> bool) (bad : books -> bool) :
  (forall v g real coin b, in_order v g => is_dated g => !bad g => e real coin g b =
    e' real coin g b) =>
  `|mean ends e - mean ends e'| <= mean ends (happens bad).
proof.
move=> same; have close : forall c real coin,
  `|chance (ends c) (e real coin) - chance (ends c) (e' real coin)| <=
    chance (ends c) (happens bad real coin).
- by move=> c real coin; apply (chance_close _ _ _ bad (orderly c)) => v g b; apply same.
have := close 0 true true; have := close 0 true false; have := close max_handshakes false true;
  have := close max_handshakes false false.
by rewrite /mean; clear; do 12!(move: (chance _ _) => ?); smt().
qed.

local op unpartnered_at (c : int) = bigi predT (fun h => chance (ends c) (fun g _ => is_deceived_in h g)) 0
  max_handshakes.

local lemma wrong_at_most c : chance (ends c) (fun g _ => goes_wrong g) <=
  chance (ends c) (fun g _ => has_collision g) + chance (ends c) (fun g _ => repeated_hello g) + unpartnered_at c.
proof.
apply (ler_trans (chance (ends c) (fun g b => (fun g _ => has_collision g \/ repeated_hello g) g b \/
  (fun g _ => has (fun h => is_deceived_in h g) (range 0 max_handshakes)) g b))).
- apply (chance_le _ _ _ (orderly c)) => v g b order _ /= [-> //|malicious].
  case: (has_collision g) => //= /negbNE distinct; case: (repeated_hello g) => //= unique.
  by have [h found] := malicious_is_unpartnered v g order distinct unique malicious; apply hasP; exists h;
    rewrite mem_range.
apply/(ler_trans _ _ _ (chance_or _ _ _))/ler_add.
- exact (chance_or (ends c) (fun g _ => has_collision g) (fun g _ => repeated_hello g)).
exact (mu_has_le (fun (x : ending) h => is_deceived_in h x.`1) (ends c) (range 0 max_handshakes)).
qed.

(* A union bound over the handshake that is unpartnered. *)
lemma authentication_sum :
  (forall c, chance (ends c) (fun g _ => repeated_hello g) = 0%r) =>
  mean ends (happens goes_wrong) <= mean ends (happens has_collision) + total ends Explicit / 4%r.
proof.
move=> never; have sum : total ends Explicit = 2%r * (unpartnered_at 0 + unpartnered_at max_handshakes).
- rewrite /total sum_plans /unpartnered_at /= sumrD mulr_sumr; apply eq_bigr => h _ /=.
  have aims : forall f c, aim (plan_at Explicit h (0, false) f c) = fun g _ => is_deceived_in h g.
  + move=> f c; apply fun_ext => g; apply fun_ext => b;
      rewrite /aim /counts /bet /is_deceived_in /is_deceived /is_checker.
    by rewrite /peer_of /attacked /target /again /plan_at /forges /get_as_Explicit.
  by rewrite /sites /kem_of /= big_seq1 /= !aims /border_of /plan_at /forges /get_as_Explicit /= b2i0 b2i1 /=; ring.
have := wrong_at_most 0; have := wrong_at_most max_handshakes; have := never 0; have := never max_handshakes.
by rewrite sum /mean /happens /=; clear; do 2!(move: (unpartnered_at _) => ?); do 6!(move: (chance _ _) => ?); smt().
qed.

end section.
