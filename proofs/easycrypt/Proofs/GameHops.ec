(* One route of the proof from end to end: the KEM, then each level of the key tree, and then,
   for secrecy, a coin. *)
require import AllCore List Distr StdBigop StdOrder.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound.
require import Partners TargetGuess KemHop RandomTree TestIndependence HybridArgument.
import Bigreal.BRA RealOrder MRat.

op loss (a : advantages) (r : route) = if kem_of r = Ephemeral then ephemeral_loss a r
  else long_term_loss a r.

section.

declare module D <: Driver {-Simulation, -Embedding, -Tree, -Levels, -Divert, -KemOracle,
  -MacOracle,
  -ExtractPrf.Oracle, -ExtractDualPrf.Oracle, -ExpandPrf.Oracle}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

lemma random_tree_is_fair route &m : !forges route =>
  Pr[Hybrid(TreeUser(D)).main((route, height route), 0) @ &m : res] = 1%r / 2%r.
proof.
move=> secrecy.
have -> : Pr[Hybrid(TreeUser(D)).main((route, height route), 0) @ &m : res] =
          Pr[OverPlans.Rand(Ideal(D)).f(drat (plans route), true) @ &m : res].
- byequiv (: ={glob D} /\ arg{1} = ((route, height route), 0) /\
    arg{2} = (drat (plans route), true) ==> ={res}) => //.
  proc; inline Use(TreeUser(D), Levels).main Use(TreeUser(D), Levels).attempt TreeUser(D,
    Guard(Levels)).main Ideal(D).main.
  rcondf {1} ^if; first by move=> &2; wp; call (: true ==> true) => //; inline *; auto => /> *;
    rewrite secrecy.
  wp; call (: ={arg, glob D, Tree.route, Tree.asked, Levels.depth, Levels.settled, Levels.table} ==>
    ={res}); first by sim.
  by inline *; auto => /> p /supp_drat /plans_mem [->].
rewrite (OverPlans.average (Ideal(D))) count_plans sum_plans.
rewrite (eq_bigr _ _ (fun _ => big predT (fun _ => 2%r) (sites route))) => [t _ /=|].
- apply eq_bigr => s _ /=.
  have := flips_add_up D D_ends (plan_at route t s false false) _ _ &m; 1,2: by rewrite /plan_at.
  have := flips_add_up D D_ends (plan_at route t s false true) _ _ &m; 1,2: by rewrite /plan_at.
  by rewrite /flipped /plan_at /=; clear; smt().
by rewrite sum_constant; field; have := guesses_positive route; clear; smt().
qed.

(* The embedded game with the real secret, averaged over the plans, is near the random tree. *)
lemma hops (a : advantages) r &m :
  a.`on_kem r =
    `|Pr[Ind(KemReduction(D)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
      Pr[Ind(KemReduction(D)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]| =>
  (forall x, a.`on_extract x =
    `|Pr[ExtractPrf.Game(ExtractReduction(TreeUser(D))).main(true, x) @ &m : res] -
      Pr[ExtractPrf.Game(ExtractReduction(TreeUser(D))).main(false, x) @ &m : res]|) =>
  (forall x, a.`on_extract_dual x =
    `|Pr[ExtractDualPrf.Game(ExtractDualReduction(TreeUser(D))).main(true, x) @ &m : res] -
      Pr[ExtractDualPrf.Game(ExtractDualReduction(TreeUser(D))).main(false, x) @ &m : res]|) =>
  (forall x, a.`on_expand x =
    `|Pr[ExpandPrf.Game(ExpandReduction(TreeUser(D))).main(true, x) @ &m : res] -
      Pr[ExpandPrf.Game(ExpandReduction(TreeUser(D))).main(false, x) @ &m : res]|) =>
  `|big predT (fun p => Pr[Embedded(D).main(true, p) @ &m : res]) (plans r) / (4%r * guesses r) -
    Pr[Hybrid(TreeUser(D)).main((r, height r), 0) @ &m : res]| <= loss a r - kem_error (kem_of r).
proof.
move=> kem extracts duals expands; pose level := fun d =>
  Pr[Hybrid(TreeUser(D)).main((r, d), 0) @ &m : res].
rewrite -count_plans -(OverPlans.average (Embedded(D))) -/(level (height r)).
move: kem; rewrite !(kem_game D) -(tree_game D).
have scale : forall d x, `|(width r d)%r * x| = (width r d)%r * `|x|.
- by move=> d x; rewrite normrM ger0_norm // le_fromint IntOrder.ltrW width_positive.
have first_level : `|Pr[WithRealTree(TreeUser(D)).main(r) @ &m : res] - level 1| = a.`on_extract (r, 0).
- by rewrite extracts -(extract_level (TreeUser(D)) r &m).
have odd : forall d, d = 1 \/ d = 3 \/ d = 5 => `|level d - level (d + 1)| =
  (width r d)%r * a.`on_expand (r, d).
- by move=> d at; rewrite expands -scale -(expand_level (TreeUser(D)) r d &m).
have even : forall d, d = 2 \/ d = 4 => `|level d - level (d + 1)| =
  (width r d)%r * a.`on_extract_dual (r, d).
- by move=> d at; rewrite duals -scale -(extract_dual_level (TreeUser(D)) r d &m).
move: first_level (odd 1) (even 2) (odd 3) (even 4) (odd 5);
  clear odd even scale extracts duals expands.
move: level (Pr[OverPlans.Rand(Embedded(D)).f(drat (plans r), true) @ &m : res]) => level real.
move: (Pr[WithRealTree(TreeUser(D)).main(r) @ &m : res]) => top.
rewrite /loss /height /width /ephemeral_loss /long_term_loss; case: (kem_of r) => /=.
- by case: pdk => _ /=; clear; smt().
case: pdk => _ /=; rewrite !RField.mulrDr => + <- <- <-; first by move=> + <- <-; clear; smt().
by move=> + _ _; clear; smt().
qed.

end section.
