(* One route of the proof from end to end: the KEM, then each level of the key tree, and then,
   for secrecy, a coin. *)
require import AllCore List Distr StdBigop StdOrder.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound.
require import Sampling Partners TargetGuess SimulatorCorrectness KemHop FixedGuess Widening TreeHop RandomTree.
require import TestIndependence HybridArgument.
import Bigreal.BRA RealOrder MRat.

(* What a route costs for each guess of the target and its site. *)
op loss (a : advantages) (r : route) =
  (parties r)%r * (kem_error (kem_of r) + a.`on_kem r + guessing_loss r) + (echoes r)%r * tree_loss a r.

(* The chance to win a bet that does not count. *)
op base (r : route) = if forges r then 0%r else 1%r / 2%r.

lemma sum_idle r : big predT idle (plans r) = 4%r * guesses r * base r.
proof.
rewrite sum_plans /idle /bet /plan_at /base /=.
by rewrite sum_constant /b2r; case: (forges r) => _ //=; field.
qed.

lemma over_guesses (M <: OverPlans.T) r n real &m : 0 < n =>
  big predT (fun p => bigi predT (fun i => Pr[M.main(real, (p, i)) @ &m : res] - idle p) 0 n) (plans r) =
  4%r * guesses r * (n%r * (Pr[OverPlans.Rand(M).f(random_plan r `*` drange 0 n, real) @ &m : res] - base r)).
proof.
move=> some; have sized : size (range 0 n) = n by rewrite size_range /#.
rewrite random_plan_is_listed drat_range drat_pairs (OverPlans.average M) sum_pairs size_allpairs fromintM
  count_plans sized /=.
rewrite (eq_bigr _ _ (fun p => bigi predT (fun i => Pr[M.main(real, (p, i)) @ &m : res]) 0 n - n%r * idle p)).
- by move=> p _ /=; rewrite -sumrB Bigreal.sumr_const count_predT sized.
rewrite -sumrB -mulr_sumr sum_idle; have := guesses_positive r;
  move: (big _ _ (plans r)) (guesses r) => sum count positive.
by field; move: some positive; clear; smt().
qed.

lemma sum_at_most (f g : 'a -> real) (s : 'a list) error : (forall x, x \in s => f x <= g x + error) =>
  big predT f s <= big predT g s + (size s)%r * error.
proof. by move=> each; rewrite -count_predT -Bigreal.sumr_const sumrD; apply Bigreal.ler_sum_seq => p /each. qed.

lemma some_guesses r : 0 < parties r /\ 0 < echoes r /\ size (range 0 (parties r)) = parties r.
proof. by rewrite size_range; smt(max_parties_positive). qed.

(* The arithmetic, kept apart so that the solvers see only linear goals. *)
lemma scaled (n m x y bound : real) : 0%r <= n => 0%r <= m => `|x - y| <= bound =>
  `|n * (m * x) - n * (m * y)| <= n * (m * bound).
proof. by move=> one two close; rewrite -!RField.mulrBr !normrM (ger0_norm n) // (ger0_norm m) // !ler_wpmul2l. qed.

lemma together (forging : bool) (n total c e error kem guess tree ideal real random wide : real) :
  total - 4%r * n * (if forging then 0%r else 1%r / 2%r) <= real + 4%r * n * (c * error) =>
  (!forging => real <= total - 4%r * n * (if forging then 0%r else 1%r / 2%r) + 4%r * n * (c * error)) =>
  random <= wide + 4%r * n * (c * guess) => wide <= random + 4%r * n * (c * guess) =>
  `|real - random| <= 4%r * n * (c * kem) =>
  `|wide - 4%r * n * (e * (ideal - if forging then 0%r else 1%r / 2%r))| <= 4%r * n * (e * tree) =>
  (!forging => ideal = if forging then 0%r else 1%r / 2%r) =>
  if forging then total <= 4%r * n * (c * (error + kem + guess) + e * tree + e * ideal)
  else `|total - 2%r * n| <= 4%r * n * (c * (error + kem + guess) + e * tree).
proof.
case: forging => _ /= => [|+ + + + + + ->>] /=; rewrite !RField.mulrDr;
  move: (4%r * n * (c * error)) (4%r * n * (c * guess)) (4%r * n * (c * kem)) (4%r * n * (e * tree)); last smt().
by move: (4%r * n * (e * ideal)); smt().
qed.

section.

declare module D <: Driver {-Simulation, -Embedding, -Tree, -Levels, -KemOracle, -MacOracles,
  -ExtractPrf.Oracle, -ExtractDualPrf.Oracles, -ExpandPrf.Oracles}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

local lemma random_tree_is_fair route &m : !forges route =>
  Pr[Hybrid(TreeUser(D)).main(route, height route) @ &m : res] = base route.
proof.
move=> secrecy; have [_ [some _]] := some_guesses route.
have -> : Pr[Hybrid(TreeUser(D)).main(route, height route) @ &m : res] =
  Pr[OverPlans.Rand(Ideal(D)).f(random_plan route `*` drange 0 (echoes route), true) @ &m : res].
- byequiv (: ={glob D} /\ arg{1} = (route, height route) /\
    arg{2} = (random_plan route `*` drange 0 (echoes route), true) ==> ={res}) => //.
  proc; inline Use(TreeUser(D), Levels).main TreeUser(D, Guard(Levels)).main TreeClaimant(D,
    Guard(Levels)).claim Ideal(D).main.
  rcondf {1} ^if; first by move=> &2; wp; call (: true ==> true) => //; inline *; auto => &1 [#] _ -> _ _ _ /=;
    rewrite secrecy.
  wp; call (: ={arg, glob D, Tree.route, Tree.asked, Tree.answers, glob Levels} ==> ={res}); first by sim.
  by inline *; auto => &1 &2 [#] -> -> -> -> _ /= x ^ /guessed_mem [-> _] ->.
have := over_guesses (Ideal(D)) route (echoes route) true &m some; rewrite sum_plans big1 => [t _ /=|].
- apply big1 => s _ /=; rewrite !sumrD; apply big1 => i _ /=.
  have := flips_add_up D D_ends (plan_at route t s false false) i &m _ _; 1,2: by rewrite /plan_at.
  have := flips_add_up D D_ends (plan_at route t s false true) i &m _ _; 1,2: by rewrite /plan_at.
  by rewrite /idle /bet /flipped /plan_at /= secrecy /b2r /=; clear; smt().
rewrite eq_sym !RField.mulf_eq0 RField.subr_eq0; have := guesses_positive route.
by move: some; move: (guesses route) (base route); clear; smt().
qed.

(* The sum over all plans of the real game is near what it would be if no bet counted, but for a forgery. *)
lemma hops (a : advantages) (ends : int -> ending distr) r &m :
  (forall c event, chance (ends c) event = Pr[Mixed(D).main(c) @ &m : event Simulation.now.`ledger res]) =>
  (forall c, is_orderly (ends c)) =>
  (forall r, a.`on_kem r =
    `|Pr[Ind(KemReduction(D)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
      Pr[Ind(KemReduction(D)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|) =>
  (forall x, a.`on_extract x =
    `|Pr[ExtractPrf.Game(ExtractReduction(TreeUser(D))).main(true, x) @ &m : res] -
      Pr[ExtractPrf.Game(ExtractReduction(TreeUser(D))).main(false, x) @ &m : res]|) =>
  (forall x, a.`on_extract_dual x =
    `|Pr[ExtractDualPrf.MultiGame(ExtractDualReduction(TreeUser(D))).main(true, x) @ &m : res] -
      Pr[ExtractDualPrf.MultiGame(ExtractDualReduction(TreeUser(D))).main(false, x) @ &m : res]|) =>
  (forall x, a.`on_expand x =
    `|Pr[ExpandPrf.MultiGame(ExpandReduction(TreeUser(D))).main(true, x) @ &m : res] -
      Pr[ExpandPrf.MultiGame(ExpandReduction(TreeUser(D))).main(false, x) @ &m : res]|) =>
  if forges r then
    total ends r <= 4%r * guesses r * (loss a r + (echoes r)%r * Pr[Hybrid(TreeUser(D)).main(r, height r) @ &m :
      res])
  else `|total ends r - 2%r * guesses r| <= 4%r * guesses r * loss a r.
proof.
move=> same orderly kem extracts duals expands; have [# some_party some_echo sized] := some_guesses r.
pose ideal := Pr[Hybrid(TreeUser(D)).main(r, height r) @ &m : res].
have levels : `|Pr[WithRealTree(TreeUser(D)).main(r) @ &m : res] - ideal| <= tree_loss a r.
- rewrite /ideal /tree_loss /height extracts !duals !expands (real_root (TreeUser(D))) (random_root (TreeUser(D))).
  rewrite !(extract_dual_level (TreeUser(D))) // !(expand_level (TreeUser(D))) //=.
  by clear; case: (kem_of r = Ephemeral); case: pdk => _ _ /=; clear; smt().
clear extracts duals expands; pose excess := fun p => chance (ends (border_of p)) (aim p) - idle p.
pose narrow := fun real p => bigi predT (fun u => Pr[Embedded(D).main(real, (p, u)) @ &m :
  res] - idle p) 0 (parties r).
pose wide := fun p => bigi predT (fun i => Pr[Wide(D).main(true, (p, i)) @ &m : res] - idle p) 0 (echoes r).
have by_peer : forall p, p.`branch = r => excess p = bigi predT (fun u =>
  Pr[Mixed(D).main(border_of p) @ &m : aim_at p u Simulation.now.`ledger res] - idle p) 0 (parties r).
- move=> p branch; have [ll each] := orderly (border_of p).
  rewrite /excess /chance /aim /= (bet_cases p _ (fun (x : _ * _) => counts p x.`1) (fun (x : _ * _) =>
    forges p.`branch \/ x.`2)
    (fun (x : _ * _) => peer_of p x.`1) (parties r) ll).
  + exact IntOrder.ltrW.
  + by move=> x /each [_ [v order]]; rewrite -branch; apply (counted_peer v).
  by apply eq_bigr => u _ /=; rewrite -(same _ (aim_at p u)).
have above := sum_at_most excess (narrow true) (plans r) ((parties r)%r * kem_error (kem_of r)) _.
- move=> p /plans_mem [branch valid]; rewrite by_peer // -{2}sized; apply sum_at_most => u /mem_range party /=.
  have := aim_at_most D D_ends p u &m valid _; rewrite /attacked branch //.
  by move: (kem_error _) (idle p); clear; smt().
have below : !forges r =>
  big predT (narrow true) (plans r) <= big predT excess (plans r) +
    (size (plans r))%r * ((parties r)%r * kem_error (kem_of r)).
- move=> secrecy; apply sum_at_most => p /plans_mem [branch valid]; rewrite by_peer // -{2}sized.
  apply sum_at_most => u /mem_range party /=; have := aim_at_least D D_ends p u &m valid _ _;
    rewrite /attacked branch //.
  by move: (kem_error _) (idle p); clear; smt().
have widened : forall p, p \in plans r => `|narrow false p - wide p| <= (parties r)%r * guessing_loss r.
- by move=> p /plans_mem [branch _]; have := widening D D_ends p &m; rewrite branch.
have up := sum_at_most (narrow false) wide (plans r) ((parties r)%r * guessing_loss r) _.
- by move=> p /widened; move: (narrow false p) (wide p) ((parties r)%r * guessing_loss r); clear; smt().
have down := sum_at_most wide (narrow false) (plans r) ((parties r)%r * guessing_loss r) _.
- by move=> p /widened; move: (narrow false p) (wide p) ((parties r)%r * guessing_loss r); clear; smt().
have positive : 0%r <= 4%r * guesses r by have := guesses_positive r; move: (guesses r); clear; smt().
have [# enough_parties enough_echoes] : 0%r <= (parties r)%r /\
  0%r <= (echoes r)%r by rewrite !le_fromint !IntOrder.ltrW.
have by_kem : `|big predT (narrow true) (plans r) - big predT (narrow false) (plans r)| <=
  4%r * guesses r * ((parties r)%r * a.`on_kem r).
- rewrite /narrow /= !(over_guesses (Embedded(D))) // kem !(kem_game D); apply scaled => //.
  by move: (base r); clear; smt().
have by_tree : `|big predT wide (plans r) - 4%r * guesses r * ((echoes r)%r * (ideal - base r))| <=
  4%r * guesses r * ((echoes r)%r * tree_loss a r).
- rewrite /wide (over_guesses (Wide(D))) // -(tree_game D D_ends); apply scaled => //.
  by move: levels; move: ideal (base r) (tree_loss a r); clear; smt().
have sum : big predT excess (plans r) = total ends r - 4%r * guesses r * base r by rewrite -sum_idle sumrB.
have fair : !forges r => ideal = base r by apply random_tree_is_fair.
by move: above below up down by_kem by_tree fair; rewrite sum count_plans /loss /base; apply together.
qed.

end section.
