(* One route of the proof from end to end: the KEM, then each level of the key tree, and then,
   for secrecy, a coin. *)
require import AllCore List Distr StdBigop StdOrder.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound.
require import Sampling Partners TargetGuess SimulatorCorrectness KemHop FixedGuess Widening TreeHop RandomTree.
require import TestIndependence HybridArgument.
import Bigreal.BRA RealOrder MRat.

(* What a route costs for each guess of the target and its site. *)
op loss (a : advantages) (r : route) =
  (parties r)%r * (kem_error (kem_of r) + a.`on_kem r + guessing_loss r) +
  big predT (fun echo => tree_loss a (r, echo)) (echoes r).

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

lemma over_plans (M <: ForEcho.T) r echo &m :
  big predT (fun p => Pr[M.main(echo, p) @ &m : res] - idle p) (plans r) =
  4%r * guesses r * (Pr[ForEcho.Rand(M).f(random_plan r, echo) @ &m : res] - base r).
proof.
rewrite random_plan_is_listed (ForEcho.average M) count_plans -sumrB sum_idle; have := guesses_positive r.
by move: (big _ _ (plans r)) (guesses r) => sum count positive; field; move: positive; clear; smt().
qed.

lemma sum_at_most (f g : 'a -> real) (s : 'a list) error : (forall x, x \in s => f x <= g x + error) =>
  big predT f s <= big predT g s + (size s)%r * error.
proof. by move=> each; rewrite -count_predT -Bigreal.sumr_const sumrD; apply Bigreal.ler_sum_seq => p /each. qed.

lemma some_guesses r : 0 < parties r /\ size (range 0 (parties r)) = parties r.
proof. by rewrite size_range; smt(max_parties_positive). qed.

(* The arithmetic, kept apart so that the solvers see only linear goals. *)
lemma scaled (n m x y bound : real) : 0%r <= n => 0%r <= m => `|x - y| <= bound =>
  `|n * (m * x) - n * (m * y)| <= n * (m * bound).
proof. by move=> one two close; rewrite -!RField.mulrBr !normrM (ger0_norm n) // (ger0_norm m) // !ler_wpmul2l. qed.

lemma together (forging : bool) (n total c error kem guess tree ideal real random wide : real) :
  total - 4%r * n * (if forging then 0%r else 1%r / 2%r) <= real + 4%r * n * (c * error) =>
  (!forging => real <= total - 4%r * n * (if forging then 0%r else 1%r / 2%r) + 4%r * n * (c * error)) =>
  random <= wide + 4%r * n * (c * guess) => wide <= random + 4%r * n * (c * guess) =>
  `|real - random| <= 4%r * n * (c * kem) =>
  `|wide - 4%r * n * (if forging then ideal else 0%r)| <= 4%r * n * tree =>
  if forging then total <= 4%r * n * (c * (error + kem + guess) + tree + ideal)
  else `|total - 2%r * n| <= 4%r * n * (c * (error + kem + guess) + tree).
proof.
case: forging => _ /=; rewrite !RField.mulrDr;
  move: (4%r * n * (c * error)) (4%r * n * (c * guess)) (4%r * n * (c * kem)) (4%r * n * tree); last smt().
by move: (4%r * n * ideal); smt().
qed.

section.

declare module D <: Driver {-Simulation, -Embedding, -Tree, -Levels, -KemOracle, -MacOracles,
  -ExtractPrf.Oracle, -ExtractDualPrf.Oracles, -ExpandPrf.Oracles}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

local lemma random_tree_is_fair route echo &m : !forges route =>
  Pr[Hybrid(TreeUser(D)).main((route, echo), height (route, echo)) @ &m : res] = base route.
proof.
move=> secrecy; have -> : Pr[Hybrid(TreeUser(D)).main((route, echo), height (route, echo)) @ &m : res] =
  Pr[ForEcho.Rand(Ideal(D)).f(random_plan route, echo) @ &m : res].
- byequiv (: ={glob D} /\ arg{1} = ((route, echo), height (route, echo)) /\ arg{2} = (random_plan route, echo) ==>
    ={res}) => //.
  proc; inline Use(TreeUser(D), Levels).main TreeUser(D, Guard(Levels)).main TreeClaimant(D, Guard(Levels)).claim
    Ideal(D).main.
  rcondf {1} ^if; first by move=> &2; wp; call (: true ==> true) => //; inline *; auto => &1 [#] _ -> _ _ _ /=;
    rewrite secrecy.
  wp; call (: ={arg, glob D, Tree.route, Tree.asked, Tree.answers, glob Levels} ==> ={res}); first by sim.
  by inline *; auto => &1 &2 [#] -> -> -> -> -> /= x ^ /planned_mem [-> _] ->.
have := over_plans (Ideal(D)) route echo &m; rewrite sum_plans big1 => [t _ /=|].
- apply big1 => s _ /=.
  have := flips_add_up D D_ends (plan_at route t s false false) echo &m _ _; 1,2: by rewrite /plan_at.
  have := flips_add_up D D_ends (plan_at route t s false true) echo &m _ _; 1,2: by rewrite /plan_at.
  by rewrite /idle /bet /flipped /plan_at /= secrecy /b2r /=; clear; smt().
rewrite eq_sym !RField.mulf_eq0 RField.subr_eq0; have := guesses_positive route.
by move: (guesses route) (base route); clear; smt().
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
    total ends r <= 4%r * guesses r *
      (loss a r + big predT (fun echo => Pr[Hybrid(TreeUser(D)).main((r, echo), height (r, echo)) @ &m :
        res]) (echoes r))
  else `|total ends r - 2%r * guesses r| <= 4%r * guesses r * loss a r.
proof.
move=> same orderly kem extracts duals expands; have [some_party sized] := some_guesses r.
pose ideal := fun echo => Pr[Hybrid(TreeUser(D)).main((r, echo), height (r, echo)) @ &m : res].
have levels : forall echo, `|Pr[WithRealTree(TreeUser(D)).main(r, echo) @ &m : res] - ideal echo| <=
  tree_loss a (r, echo).
- move=> echo; rewrite /ideal /tree_loss /= extracts !duals !expands (real_root (TreeUser(D)))
    (random_root (TreeUser(D))).
  rewrite !(extract_dual_level (TreeUser(D))) // !(expand_level (TreeUser(D))) //=.
  have [|[]] -> /= : height (r, echo) = 2 \/ height (r, echo) = 4 \/ height (r, echo) = 6 by clear; smt().
  + by clear; smt().
  + by clear; smt().
  by clear; smt().
clear extracts duals expands; pose excess := fun p => chance (ends (border_of p)) (aim p) - idle p.
pose narrow := fun real p => bigi predT (fun u => Pr[Embedded(D).main(real, (p, u)) @ &m :
  res] - idle p) 0 (parties r).
pose wide := fun p => big predT (fun echo => Pr[Wide(D).main(echo, p) @ &m : res] - idle p) (echoes r).
have by_peer : forall p, p.`branch = r => excess p = bigi predT (fun u =>
  Pr[Mixed(D).main(border_of p) @ &m : aim_at p u Simulation.now.`ledger res] - idle p) 0 (parties r).
- move=> p branch; have [ll each] := orderly (border_of p).
  rewrite /excess /chance /aim /= (bet_cases p _ (fun (x : _ * _) => counts p x.`1) (fun (x : _ * _) =>
    forges p.`branch \/ x.`2)
    (fun (x : _ * _) => peer_of p x.`1) _ ll (range_uniq 0 (parties r))).
  + by move=> x /each [_ [v order]]; rewrite mem_range -branch; apply (counted_peer v).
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
have enough_parties : 0%r <= (parties r)%r by rewrite le_fromint IntOrder.ltrW.
have by_kem : `|big predT (narrow true) (plans r) - big predT (narrow false) (plans r)| <=
  4%r * guesses r * ((parties r)%r * a.`on_kem r).
- rewrite /narrow /= !(over_guesses (Embedded(D))) // kem !(kem_game D); apply scaled => //.
  by move: (base r); clear; smt().
have by_tree : `|big predT wide (plans r) - 4%r * guesses r * (if forges r then big predT ideal (echoes r) else 0%r)| <=
  4%r * guesses r * big predT (fun echo => tree_loss a (r, echo)) (echoes r).
- have -> : (if forges r then big predT ideal (echoes r) else 0%r) = big predT (fun echo =>
    ideal echo - base r) (echoes r).
  + case: (forges r) => [forging|secrecy]; first by apply eq_bigr => echo _; rewrite /base forging.
    by rewrite big1 // => echo _; rewrite /ideal /= random_tree_is_fair.
  rewrite /wide exchange_big !mulr_sumr sumrB; apply/(ler_trans _ _ _ (Bigreal.big_normr _ _ _))/Bigreal.ler_sum.
  move=> echo _ /=; rewrite (over_plans (Wide(D))) -(tree_game D D_ends) -RField.mulrBr normrM ger0_norm // ler_wpmul2l
    //.
  by have := levels echo; move: (ideal echo) (base r) (tree_loss a _); clear; smt().
have sum : big predT excess (plans r) = total ends r - 4%r * guesses r * base r by rewrite -sum_idle sumrB.

by move: above below up down by_kem by_tree; rewrite sum count_plans /loss /base; apply together.
qed.

end section.
