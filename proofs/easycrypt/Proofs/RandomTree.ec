(* From the real key tree to a random one, level by level: the paper's games A3 to A8 and B3 to B6. *)
require import AllCore List Distr FMap.
require import Tables Session Primitives Variants Assumptions KeyTree LazySampling.

module WithRealTree (U : User) = {
  proc main(r : route) : bool = {
    var bit;
    Tree.root <$ random_secret (kem_of r);
    bit <@ Use(U, RealTree).main(r);
    return bit;
  }
}.

module Hybrid (U : User) = {
  proc main(r : route, d : int) : bool = {
    var bit;
    Levels.reset(d);
    bit <@ Use(U, Levels).main(r);
    return bit;
  }
}.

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

local clone MultiKey.MultiKeyPrf as LinkPrf with
  type key <- key, type argument <- link, type output <- key, type advice <- route * int,
  op f <- follow, op random_key <- fun _ => random_key, op random_output <- random_key, op max_keys <- width
  proof *.

local module ByLink (O : LinkPrf.Functions) = {
  proc child(i : int, l : link) = { var y; y <@ O.evaluate(i, l); return y; }
}.

local module Against (O : LinkPrf.Functions) = OneLevel(U, ByLink(O)).

local lemma real_children r d &m : 1 <= d < 6 =>
  Pr[LinkPrf.MultiGame(Against).main(true, (r, d)) @ &m : res] = Pr[Hybrid(U).main(r, d) @ &m : res].
proof.
move=> level; byequiv => //; proc; inline *; wp.
call (: ={Tree.route, Tree.asked, Tree.answers, Levels.depth} /\
  (Tree.route, Levels.depth, LinkPrf.Oracles.advice, LinkPrf.Oracles.random){1} = (r, d, (r, d), 0) /\
  as_keys d Tree.asked{1} Levels.table{2} Levels.table{1} LinkPrf.Oracles.keys{1});
  [| by proc; auto | by auto; smt(as_keys_empty)].
proc; if => //; inline *; case: (d < size q{1}.`1).
- rcondt {1} ^if; first by auto => />.
  rcondt {1} ^if; first by move=> &2; wp; skip => &1 [#] !->> _ _ ok /(inner_number _ _ _ _ level ok).
  rcondf {1} ^if; first by auto => /> *; rewrite ltzNge index_ge0.
  wp; rnd; wp; skip => &1 &2 [#] !->> before _ ok long.
  have each := as_keys_inner r d q{2} Tree.asked{2} Levels.table{2} Levels.table{1} LinkPrf.Oracles.keys{1}.
  by move=> /= y -> /=; have /= [-> ->] := each y level ok long before.
rcondf {1} ^if; first by auto => />.
wp; rnd; wp; skip => &1 &2 [#] !->> before _ ok short /= y -> /=.
by have [-> ->] := as_keys_leaf r d _ _ _ _ _ y ok short _ before; first smt().
qed.

local lemma random_children r d &m : 1 <= d < 6 =>
  Pr[LinkPrf.MultiGame(Against).main(false, (r, d)) @ &m : res] = Pr[Hybrid(U).main(r, d + 1) @ &m : res].
proof.
move=> level; byequiv => //; proc; inline *; wp.
call (: ={Tree.route, Tree.asked, Tree.answers} /\ Levels.depth{2} = d + 1 /\
  (Tree.route, Levels.depth, LinkPrf.Oracles.advice, LinkPrf.Oracles.random){1} = (r, d, (r, d), width (r, d)) /\
  as_outputs d Tree.asked{1} Levels.table{2} Levels.table{1} LinkPrf.Oracles.table{1});
  [| by proc; auto | by auto; smt(as_outputs_empty)].
proc; if => //; inline *; case: (d < size q{1}.`1).
- rcondt {1} ^if; first by auto => />.
  do 2!(rcondt {1} ^if; first by move=> &2; wp; skip => &1 [#] !->> _ _ ok /(inner_number _ _ _ _ level ok)).
  wp; rnd; wp; skip => &1 &2 [#] !->> before _ _ long /= y -> /=.
  by have /= [-> ->] := as_outputs_inner d q{2} _ _ _ _ y _ long before; first smt().
rcondf {1} ^if; first by auto => />.
wp; rnd; wp; skip => &1 &2 [#] !->> before _ _ short /= y -> /=.
by have [-> ->] := as_outputs_leaf d _ _ _ _ _ y short before.
qed.

(* Two sources of children that agree on the links of one level look the same to a user. *)
local lemma same_children (C1 <: Children {-U, -Tree, -Levels}) (C2 <: Children {-U, -Tree, -Levels})
    (inv : glob C1 -> glob C2 -> bool) r d : 0 <= d =>
  equiv [C1.child ~ C2.child :
    ={arg} /\ fits_level d arg{1}.`2 /\ inv (glob C1){1} (glob C2){2} ==> ={res} /\
      inv (glob C1){1} (glob C2){2}] =>
  equiv [OneLevel(U, C1).guess ~ OneLevel(U, C2).guess :
    ={arg, glob U} /\ arg{1} = (r, d) /\ inv (glob C1){1} (glob C2){2} ==> ={res}].
proof.
move=> ge0_d agree; proc; inline *; wp.
call (: ={Tree.route, Tree.asked, Tree.answers, glob Levels} /\ Levels.depth{1} = d /\
  inv (glob C1){1} (glob C2){2}); [| by proc; auto | by auto].
proc; if => //; inline *; seq 2 2 : (={q, q0, Tree.route, Tree.asked, Tree.answers, glob Levels} /\
  Levels.depth{1} = d /\ inv (glob C1){1} (glob C2){2} /\ well_formed Tree.route{1} q0{1}.`1).
- by auto; smt(newest_well_formed).
by if => //; [wp; call agree; skip => /> /# | auto].
qed.

lemma extract_dual_level real r d &m : d = 2 \/ d = 4 =>
  Pr[ExtractDualPrf.MultiGame(ExtractDualReduction(U)).main(real, (r, d)) @ &m : res] =
  Pr[Hybrid(U).main(r, if real then d else d + 1) @ &m : res].
proof.
move=> level; suff -> : Pr[ExtractDualPrf.MultiGame(ExtractDualReduction(U)).main(real, (r, d)) @ &m : res] =
  Pr[LinkPrf.MultiGame(Against).main(real, (r, d)) @ &m : res].
- by case: real => _; [apply real_children | apply random_children] => /#.
byequiv => //; proc.
call (same_children (BySecret(ExtractDualPrf.Oracles)) (ByLink(LinkPrf.Oracles))
  (fun (o : _ * _ * _ * (int * secret, key) fmap) (o' : _ * _ * _ * (int * link, key) fmap) =>
     (o.`1, o.`2, o.`3) = (o'.`1, o'.`2, o'.`3) /\ forall i x, o.`4.[i, x] = o'.`4.[i, Secret x]) r d _ _).
- smt().
- proc; inline *; sp; if => //; [if => //|]; auto => @/fits_level /> &1 &2; case: (l{2}) => //=; smt(store_get).
by inline *; auto => />; smt(emptyE).
qed.

lemma expand_level real r d &m : d = 1 \/ d = 3 \/ d = 5 =>
  Pr[ExpandPrf.MultiGame(ExpandReduction(U)).main(real, (r, d)) @ &m : res] =
  Pr[Hybrid(U).main(r, if real then d else d + 1) @ &m : res].
proof.
move=> level; suff -> : Pr[ExpandPrf.MultiGame(ExpandReduction(U)).main(real, (r, d)) @ &m : res] =
  Pr[LinkPrf.MultiGame(Against).main(real, (r, d)) @ &m : res].
- by case: real => _; [apply real_children | apply random_children] => /#.
byequiv => //; proc.
call (same_children (ByLabel(ExpandPrf.Oracles)) (ByLink(LinkPrf.Oracles))
  (fun (o : _ * _ * _ * (int * (label * digest option), key) fmap) (o' : _ * _ * _ * (int * link, key) fmap) =>
     (o.`1, o.`2, o.`3) = (o'.`1, o'.`2, o'.`3) /\ forall i x, o.`4.[i, x] = o'.`4.[i, Expand x]) r d _ _).
- smt().
- proc; inline *; sp; if => //; [if => //|]; auto => @/fits_level /> &1 &2; case: (l{2}) => //=; smt(store_get).
by inline *; auto => />; smt(emptyE).
qed.

end section.
