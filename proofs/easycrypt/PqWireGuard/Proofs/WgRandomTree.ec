(* A key of the tree that is never asked for cannot be told from random. *)
require import AllCore List Distr FMap.
require import WgPrimitives WgHandshake WgPlans WgAssumptions WgKeyTree.

module RealPaths : Paths = {
  proc key_at(p : path) : key = { return walk DualPrf.Oracle.key p; }
}.

module RealTree (U : TreeUser) = {
  proc main(a : advice) : bool = {
    var guess;
    DualPrf.Oracle.key <$ random_key;
    guess <@ Use(U, RealPaths).main(a);
    return guess;
  }
}.

lemma first_leaf u above below : ends_at_first_leaf u above below =>
  is_leaf (u, above ++ below) /\ forall d, 0 <= d < size below => !is_leaf (u, above ++ take d below).
proof.
elim: below above => [|l rest ih] above /=; first by rewrite cats0 /#.
move=> [inner /ih [leaf earlier]]; rewrite -cat_rcons leaf /= => d within.
by case: (d <= 0) => ?; rewrite ?cats0 // -cat_rcons earlier /#.
qed.

lemma get_store (table : ('a, key) fmap) x y z :
  (store table x y).[z] = if z = x then Some (odflt y table.[x]) else table.[z].
proof. by rewrite /store; smt(get_setE). qed.

section.

declare module U <: TreeUser {-TreeLog, -Level, -ChainOracle, -DualPrf.Oracle}.

declare axiom U_ends (T <: Tree {-U}) : islossless T.ask => islossless T.test => islossless U(T).main.

(* All nodes down to this depth are random. *)
local module Levels : Paths = {
  var depth : int
  var table : (path, key) fmap

  proc key_at(p : path) : key = {
    var y;
    y <$ random_key;
    table <- store table (p.`1, take depth p.`2) y;
    return foldl follow (oget table.[p.`1, take depth p.`2]) (drop depth p.`2);
  }
}.

local module Hybrid = {
  proc main(depth : int, a : advice) : bool = {
    var guess;
    Levels.depth <- depth;
    Levels.table <- empty;
    guess <@ Use(U, Levels).main(a);
    return guess;
  }
}.

local lemma real_secret a &m :
  Pr[RealTree(U).main(a) @ &m : res] = Pr[DualPrf.Game(DualReduction(U)).main(true, a) @ &m : res].
proof.
have look : equiv [Guard(RealPaths).look ~ Guard(BelowSecret(DualPrf.Oracle)).look :
  ={arg, DualPrf.Oracle.key} /\ DualPrf.Oracle.real{2} ==> ={res} /\ ={DualPrf.Oracle.key}].
- by proc; sp; if => //; inline *; rcondt{2} 3; auto.
byequiv => //; proc; inline *; wp.
call (: ={glob TreeLog, DualPrf.Oracle.key} /\ DualPrf.Oracle.real{2}); last by auto.
- by proc; wp; call look.
by proc; wp; if => //; [call look | auto].
qed.

local lemma random_secret a &m :
  Pr[DualPrf.Game(DualReduction(U)).main(false, a) @ &m : res] = Pr[Hybrid.main(0, a) @ &m : res].
proof.
pose related := fun (real : bool) (depth : int) (uses : (use, key) fmap) (table : (path, key) fmap) =>
  !real /\ depth = 0 /\ forall u, uses.[u] = table.[u, []].
have look : equiv [Guard(BelowSecret(DualPrf.Oracle)).look ~ Guard(Levels).look :
  ={arg} /\ related DualPrf.Oracle.real{1} Levels.depth{2} DualPrf.Oracle.table{1} Levels.table{2} ==>
  ={res} /\ related DualPrf.Oracle.real{1} Levels.depth{2} DualPrf.Oracle.table{1} Levels.table{2}].
- proc; sp; if => //; inline *; rcondf{1} 3; first by auto => /#.
  by auto => /> &1 &2 *; rewrite take0 drop0; smt(get_store get_setE).
byequiv => //; proc; inline *; wp.
call (: ={glob TreeLog} /\
        related DualPrf.Oracle.real{1} Levels.depth{2} DualPrf.Oracle.table{1} Levels.table{2}).
- by proc; wp; call look.
- by proc; wp; if => //; [call look | auto].
by auto => />; smt(random_key_lossless emptyE).
qed.

local lemma real_level a d &m : 0 <= d =>
  Pr[Hybrid.main(d, a) @ &m : res] =
  Pr[ChainPrf(ChainReduction(U)).main(true, {| a with step = d |}) @ &m : res].
proof.
move=> ge0_d; pose related := fun (table leaves keys : (path, key) fmap) =>
  forall p, table.[p] = if is_leaf p then leaves.[p] else keys.[p].
have look : equiv [Guard(Levels).look ~ Guard(BelowLevel(ChainOracle)).look :
  ={arg} /\ Levels.depth{1} = d /\ Level.depth{2} = d /\ ChainOracle.real{2} /\
  related Levels.table{1} Level.leaves{2} ChainOracle.keys{2} ==>
  ={res} /\ related Levels.table{1} Level.leaves{2} ChainOracle.keys{2}].
- proc; sp; if => //; inline *; sp.
  conseq (: ={p} /\ well_formed p{1} /\ Levels.depth{1} = d /\ Level.depth{2} = d /\ ChainOracle.real{2} /\
            related Levels.table{1} Level.leaves{2} ChainOracle.keys{2} ==> _); first smt().
  if{2}; auto => &1 &2 [#] -> [_ /first_leaf /= [leaf inner]] -> -> real same within y -> /=.
  - by rewrite take_oversize // drop_oversize //=; smt(get_store).
  by rewrite real (drop_nth witness d) 1:/# /=; have := inner d; clear inner; smt(get_store).
byequiv => //; proc; inline *; wp.
call (: ={glob TreeLog} /\ Levels.depth{1} = d /\ Level.depth{2} = d /\ ChainOracle.real{2} /\
        related Levels.table{1} Level.leaves{2} ChainOracle.keys{2}); last by auto.
- by proc; wp; call look.
by proc; wp; if => //; [call look | auto].
qed.

local lemma random_level a d &m : 0 <= d =>
  Pr[ChainPrf(ChainReduction(U)).main(false, {| a with step = d |}) @ &m : res] =
  Pr[Hybrid.main(d + 1, a) @ &m : res].
proof.
move=> ge0_d; pose related := fun (leaves : (path, key) fmap) (children : (path * link, key) fmap)
  (table : (path, key) fmap) =>
  (forall u ls, size ls <= d => table.[u, ls] = leaves.[u, ls]) /\
  forall u ls l, size ls = d => table.[u, rcons ls l] = children.[(u, ls), l].
have look : equiv [Guard(BelowLevel(ChainOracle)).look ~ Guard(Levels).look :
  ={arg} /\ Level.depth{1} = d /\ Levels.depth{2} = d + 1 /\ !ChainOracle.real{1} /\
  related Level.leaves{1} ChainOracle.table{1} Levels.table{2} ==>
  ={res} /\ related Level.leaves{1} ChainOracle.table{1} Levels.table{2}].
- proc; sp; if => //; inline *; sp.
  conseq (: ={p} /\ Level.depth{1} = d /\ Levels.depth{2} = d + 1 /\ !ChainOracle.real{1} /\
            related Level.leaves{1} ChainOracle.table{1} Levels.table{2} ==> _); first smt().
  if{1}.
  - auto => &1 &2 [#] -> -> -> real same within y -> /=.
    by rewrite take_oversize 1:/# drop_oversize 1:/# /=; smt(get_store size_rcons).
  rcondf{1} 4; first by auto.
  auto => &1 &2 [#] -> -> -> real same within /= y -> /=.
  rewrite (take_nth witness) 1:/# /=; have : size (take d p{2}.`2) = d by rewrite size_take /#.
  move: (take d _) (nth _ _ d) => ls l size_ls; rewrite /related !get_store /=.
  by smt(get_store size_rcons rconssI rconsIs last_rcons).
byequiv => //; proc; inline *; wp.
call (: ={glob TreeLog} /\ Level.depth{1} = d /\ Levels.depth{2} = d + 1 /\ !ChainOracle.real{1} /\
        related Level.leaves{1} ChainOracle.table{1} Levels.table{2}).
- by proc; wp; call look.
- by proc; wp; if => //; [call look | auto].
by auto => />; smt(emptyE).
qed.

local lemma apart_ask at asked tested :
  kept_apart (at :: asked) tested = (kept_apart asked tested /\ !(at \in tested)).
proof. by rewrite /kept_apart !allP /#. qed.

local lemma apart_test at asked tested : kept_apart asked (at :: tested) =
  (kept_apart asked tested /\ get_as_Inside at <> None /\ !(at \in tested) /\ !(at \in asked)).
proof. by rewrite /kept_apart /= /#. qed.

local lemma all_random a &m :
  Pr[Hybrid.main(height, {| a with real = true |}) @ &m : res] =
  Pr[Hybrid.main(height, {| a with real = false |}) @ &m : res].
proof.
have look_ends : islossless Guard(Levels).look by islossless; apply random_key_lossless.
have ask_spoilt : phoare [Guard(Levels).ask :
  !kept_apart TreeLog.asked TreeLog.tested ==> !kept_apart TreeLog.asked TreeLog.tested] = 1%r.
- by proc; wp; call look_ends; auto => />; smt(apart_ask).
have test_spoilt : phoare [Guard(Levels).test :
  !kept_apart TreeLog.asked TreeLog.tested ==> !kept_apart TreeLog.asked TreeLog.tested] = 1%r.
- by proc; wp; if; [call look_ends|]; auto => />; smt(apart_test random_key_lossless).
byequiv => //; proc; inline *; wp.
call (: !kept_apart TreeLog.asked TreeLog.tested,
        ={TreeLog.asked, TreeLog.tested, Levels.depth} /\ Levels.depth{1} = height /\
        TreeLog.real{1} /\ !TreeLog.real{2} /\
        (forall p, !(Inside p \in TreeLog.tested{1}) => Levels.table{1}.[p] = Levels.table{2}.[p]) /\
        (forall p, !(Inside p \in TreeLog.asked{1}) => Levels.table{2}.[p] = None),
        !kept_apart TreeLog.asked{1} TreeLog.tested{1}).
- exact U_ends.
- proc; inline *; sp; if; auto => |>; last by smt(apart_ask).
  move=> &1 &2; rewrite /get_as_Inside; case: (at{2}) => //= p ? ? ? ? ? [short _] y _.
  by rewrite take_oversize // drop_oversize //=; smt(apart_ask get_store).
- by move=> &2 bad; conseq ask_spoilt => />.
- by move=> &1; conseq ask_spoilt => />.
- proc; rcondf{2} 1; first by auto => />.
  if{1}; last by auto => |>; smt(apart_test).
  inline *; sp; if{1}; auto => |>; last by smt(apart_test random_key_lossless).
  move=> &1 &2; rewrite /get_as_Inside; case: (at{2}) => //= p ? ? ? ? ? [short _] _ y _.
  by rewrite take_oversize // drop_oversize //=; smt(apart_test get_store).
- by move=> &2 bad; conseq test_spoilt => />.
- by move=> &1; conseq test_spoilt => />.
by auto => |>; smt(emptyE).
qed.

lemma tree_bound (dual chaining : real) a &m :
  (forall a, `|Pr[DualPrf.Game(DualReduction(U)).main(true, a) @ &m : res] -
               Pr[DualPrf.Game(DualReduction(U)).main(false, a) @ &m : res]| <= dual) =>
  (forall a, `|Pr[ChainPrf(ChainReduction(U)).main(true, a) @ &m : res] -
               Pr[ChainPrf(ChainReduction(U)).main(false, a) @ &m : res]| <= chaining) =>
  `|Pr[RealTree(U).main({| a with real = true |}) @ &m : res] -
    Pr[RealTree(U).main({| a with real = false |}) @ &m : res]| <= 2%r * (dual + 7%r * chaining).
proof.
move=> on_dual on_chain.
have down : forall a d, 0 <= d =>
  `|Pr[RealTree(U).main(a) @ &m : res] - Pr[Hybrid.main(d, a) @ &m : res]| <= dual + d%r * chaining.
- move=> a'; elim=> [|d ge0_d]; first by rewrite (real_secret a' &m) -(random_secret a' &m) /= on_dual.
  rewrite (real_level a' d &m) // -(random_level a' d &m) //.
  by have := on_chain {| a' with step = d |}; clear on_chain on_dual => /#.
have := down {| a with real = true |} height _ => //; have := down {| a with real = false |} height _ => //.
by rewrite (all_random a &m) /height; clear => /#.
qed.

end section.
