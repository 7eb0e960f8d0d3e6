(* From the real key tree to a random one, level by level: the paper's games A3 to A8 and B3 to B6. *)
require import AllCore List Distr FMap.
require import Tables Session Primitives Variants Assumptions KeyTree.

lemma first_link r (p : path) : well_formed r p => take 1 p = [Salt (salt_of p)].
proof.
case=> -[some _] /(_ 0 _) //; case: p some => // l rest _.
by rewrite /fits_level /salt_of /= take0; case: l.
qed.

section.

declare module U <: User {-Tree, -Levels, -ExtractPrf.Oracle, -ExtractDualPrf.Oracles, -ExpandPrf.Oracles}.

(* ---- The root ---- *)

lemma real_root r &m :
  Pr[ExtractPrf.Game(ExtractReduction(U)).main(true, (r, 0)) @ &m : res] = Pr[WithRealTree(U).main(r) @ &m : res].
proof.
byequiv => //; proc; inline *; wp.
call (: ={Tree.route, Tree.asked, Tree.answers} /\ ExtractPrf.Oracle.real{1} /\
  Tree.root{2} = ExtractPrf.Oracle.key{1}); [| by proc; auto | by auto => />].
by proc; if => //; inline *; rcondt {1} ^if; auto.
qed.

lemma random_root r &m :
  Pr[ExtractPrf.Game(ExtractReduction(U)).main(false, (r, 0)) @ &m : res] = Pr[Hybrid(U).main(r, 1) @ &m : res].
proof.
byequiv => //; proc; inline *; wp.
call (: ={Tree.route, Tree.asked, Tree.answers} /\ !ExtractPrf.Oracle.real{1} /\ Levels.depth{2} = 1 /\
  forall x, Levels.table{2}.[[Salt x]] = ExtractPrf.Oracle.table{1}.[x]);
  [| by proc; auto | by auto => />; smt(emptyE random_secret_lossless)].
proc; if => //; inline *; rcondf {1} ^if; first by auto.
wp; rnd; wp; skip => &1 &2 [#] -> -> -> -> -> -> same _ /newest_well_formed /first_link /= -> y -> /=.
by move: same; move: (salt_of _); clear; rewrite /store; smt(get_setE).
qed.

(* ---- The levels below. Each has one kind of link, and so one assumption. ---- *)

local clone import LevelHop as Hop.

lemma extract_dual_level real r d &m : d = 2 \/ d = 4 =>
  Pr[ExtractDualPrf.MultiGame(ExtractDualReduction(U)).main(real, (r, d)) @ &m : res] =
  Pr[Hybrid(U).main(r, if real then d else d + 1) @ &m : res].
proof.
move=> level; suff -> : Pr[ExtractDualPrf.MultiGame(ExtractDualReduction(U)).main(real, (r, d)) @ &m : res] =
  Pr[LinkPrf.MultiGame(LevelReduction(U)).main(real, (r, d)) @ &m : res].
- by apply (level_hop U) => /#.
byequiv => //; proc.
call (same_children U (BySecret(ExtractDualPrf.Oracles)) (ByLink(LinkPrf.Oracles))
  (fun (o : _ * _ * _ * (int * secret, key) fmap) (o' : _ * _ * _ * (int * link, key) fmap) =>
     (o.`1, o.`2, o.`3) = (o'.`1, o'.`2, o'.`3) /\ forall i x, o.`4.[i, x] = o'.`4.[i, Secret x])
  (fits_level d) r d _ _).
- by move=> p [_ fitting] ?; apply fitting => /#.
- proc; inline *; sp; if => //; [if => //|]; auto => @/fits_level /> &1 &2; case: (l{2}) => //=; smt(store_get).
by inline *; auto => />; smt(emptyE).
qed.

lemma expand_level real r d &m : d = 1 \/ d = 3 \/ d = 5 =>
  Pr[ExpandPrf.MultiGame(ExpandReduction(U)).main(real, (r, d)) @ &m : res] =
  Pr[Hybrid(U).main(r, if real then d else d + 1) @ &m : res].
proof.
move=> level; suff -> : Pr[ExpandPrf.MultiGame(ExpandReduction(U)).main(real, (r, d)) @ &m : res] =
  Pr[LinkPrf.MultiGame(LevelReduction(U)).main(real, (r, d)) @ &m : res].
- by apply (level_hop U) => /#.
byequiv => //; proc.
call (same_children U (ByLabel(ExpandPrf.Oracles)) (ByLink(LinkPrf.Oracles))
  (fun (o : _ * _ * _ * (int * (label * digest option), key) fmap) (o' : _ * _ * _ * (int * link, key) fmap) =>
     (o.`1, o.`2, o.`3) = (o'.`1, o'.`2, o'.`3) /\ forall i x, o.`4.[i, x] = o'.`4.[i, Expand x])
  (fits_level d) r d _ _).
- by move=> p [_ fitting] ?; apply fitting => /#.
- proc; inline *; sp; if => //; [if => //|]; auto => @/fits_level /> &1 &2; case: (l{2}) => //=; smt(store_get).
by inline *; auto => />; smt(emptyE).
qed.

end section.
