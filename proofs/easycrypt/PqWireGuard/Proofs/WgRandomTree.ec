(* A key of the tree that is never asked for cannot be told from random. *)
require import AllCore List Distr FMap.
require import Tables WgPrimitives WgHandshake WgPlans WgAssumptions WgKeyTree WgPlaces WgWidth.
import Guarded.

(* The real tree, with no guard. *)
module RealPlaces = {
  import var TreeLog

  proc ask(at : place) : key = {
    asked <- at :: asked;
    return key_in Tree.root at;
  }

  proc test(at : place) : key = {
    var y;
    y <$ random_key;
    tested <- at :: tested;
    return if real then key_in Tree.root at else y;
  }
}.

module Unguarded (U : TreeUser) = {
  proc main(a : advice) : bool = {
    var guess;
    Tree.root <$ random_key;
    guess <@ Logged(U, RealPlaces).main(a);
    return guess;
  }
}.

lemma grow_is_walk secret at : get_as_Inside at <> None => grow secret (query_at at).`1 = key_in secret at.
proof.
rewrite /query_at /get_as_Inside; case: at => //= -[u ls]; rewrite /grow /WgPlaces.walk /Guarded.walk /use_of /edges /=.
by rewrite drop0 /get_as_Root /=; elim: ls (used secret u) => //= l ls ih c; rewrite ih.
qed.

lemma key_outside secret at : get_as_Inside at = None => oget (get_as_Outside at) = key_in secret at.
proof. by rewrite /get_as_Inside /get_as_Outside; case: at. qed.

lemma same_query at at' : get_as_Inside at <> None => get_as_Inside at' <> None => query_at at = query_at at' =>
  at = at'.
proof. by rewrite /query_at /get_as_Inside; case: at; case: at' => //= p p' /edges_differ. qed.

lemma is_asked_more at ats q :
  is_asked (at :: ats) q <=> (get_as_Inside at <> None /\ q = query_at at) \/ is_asked ats q.
proof. by rewrite /is_asked /=; move: query_at => f /#. qed.

lemma fewer_are_admissible a ats ats' : (forall at, at \in ats => at \in ats') =>
  are_admissible a ats' => are_admissible a ats.
proof.
move=> within each qs distinct asked; apply each => // q /asked [at] [/within ? ?].
by exists at.
qed.

(* The guard has passed on the queries for these places, and has their real answers. *)
op [smt_opaque] has_passed (secret : key) (ats : place list) qs (answers : (edge list * unit, key) fmap) =
  uniq qs /\ (forall q, q \in qs <=> is_asked ats q) /\
  forall q, answers.[q] = if q \in qs then Some (grow secret q.`1) else None.

lemma passes_one_more a secret at ats ats' qs answers : has_passed secret ats qs answers =>
  (forall it, it \in ats' <=> it = at \/ it \in ats) => are_admissible a ats' =>
  let q = query_at at in
  if get_as_Inside at = None then has_passed secret ats' qs answers
  else if q \in answers
  then at \in ats /\ oget answers.[q] = key_in secret at /\ has_passed secret ats' qs answers
  else admissible a (q :: qs) /\ has_passed secret ats' (q :: qs) answers.[q <- key_in secret at].
proof.
move=> [distinct [listed real]] more fits /=.
have asked : forall q, is_asked ats' q <=> (get_as_Inside at <> None /\ q = query_at at) \/ q \in qs.
- by move=> q; rewrite listed -is_asked_more; apply exists_eq => it /=; rewrite more.
case: (get_as_Inside at = None) => inside; first by split=> //; split=> // q; rewrite asked inside.
rewrite domE real; case: (query_at at \in qs) => /= [old|new].
- rewrite grow_is_walk //=; split; first by have /listed [it] [#] ? ? equal := old; rewrite (same_query at it).
  by split=> //; split=> // q; rewrite asked inside /=; split=> [->|[->|]].
split; first by apply fits => [|q]; rewrite /= ?new ?distinct ?asked ?inside.
rewrite /has_passed /= new distinct /=; split=> q; first by rewrite asked inside.
by rewrite get_setE real; case: (q = query_at at) => //= ->; rewrite grow_is_walk.
qed.

lemma apart_ask at asked tested :
  kept_apart (at :: asked) tested = (kept_apart asked tested /\ !(at \in tested)).
proof. by rewrite /kept_apart !allP /#. qed.

lemma apart_test at asked tested : kept_apart asked (at :: tested) =
  (kept_apart asked tested /\ get_as_Inside at <> None /\ !(at \in tested) /\ !(at \in asked)).
proof. by rewrite /kept_apart /= /#. qed.

(* Two random trees that differ only in the tested keys. Each has drawn no node that it has not given out. *)
op [smt_opaque] differ_at (tested : place list) (answers answers' : (edge list * unit, key) fmap)
    (table table' : (edge list, key) fmap) =
  (forall q, (q \in answers) = (q \in answers')) /\
  (forall q, !is_asked tested q => answers.[q] = answers'.[q]) /\
  forall es, (es, ()) \notin answers => table.[es] = None /\ table'.[es] = None.

lemma differ_once_more a tested tested' qs answers answers' table table' (q : edge list * unit) y y' :
  differ_at tested answers answers' table table' => q \notin answers => admissible a (q :: qs) =>
  (forall it, is_asked tested it => is_asked tested' it) => y = y' \/ is_asked tested' q =>
  let es = take height q.`1 in
  Guarded.walk (oget (store table es y).[es]) (drop height q.`1) = y /\
  Guarded.walk (oget (store table' es y').[es]) (drop height q.`1) = y' /\
  differ_at tested' answers.[q <- y] answers'.[q <- y'] (store table es y) (store table' es y').
proof.
case: q => es [] [doms [same unset]] new /newest_well_formed /= [_ short] more either.
rewrite take_oversize // drop_oversize // !store_get; have [-> ->] := unset es new; rewrite /Guarded.walk /=.
split=> [q|]; first by rewrite !mem_set doms.
split=> [q|es']; last by rewrite mem_set !store_get /= negb_or => -[/unset ? ->].
by rewrite !get_setE; have := same q; have := more q; move: either; move: (is_asked tested) (is_asked tested');
  clear => /#.
qed.

lemma differ_at_more at tested answers answers' table table' :
  differ_at tested answers answers' table table' => differ_at (at :: tested) answers answers' table table'.
proof. by move=> [? [same ?]]; split=> //; split=> // q; rewrite is_asked_more negb_or => -[_ /same]. qed.

section.

declare module U <: TreeUser {-TreeLog, -Tree, -Levels, -DualPrf.Oracle, -ChainPrf.Oracles}.

declare axiom U_ends (T <: Tree {-U}) : islossless T.ask => islossless T.test => islossless U(T).main.

declare axiom U_is_modest a :
  hoare [U(RealPlaces).main : TreeLog.asked = [] /\ TreeLog.tested = [] ==>
    are_admissible a (TreeLog.asked ++ TreeLog.tested)].

(* ---- The guard never refuses ---- *)

local lemma guard_is_idle a' &m :
  Pr[WithRealTree(AsUser(U)).main(a') @ &m : res] = Pr[Unguarded(U).main(a') @ &m : res].
proof.
byequiv => //; proc; inline *; wp.
suff same : equiv [U(Places(Guard(RealTree))).main ~ U(RealPlaces).main :
  ={arg, glob U, glob TreeLog, Tree.root} /\ (TreeLog.asked, TreeLog.tested){2} = ([], []) /\
  (Tree.route, Tree.asked, Tree.answers){1} = (a', [], empty) ==>
  are_admissible a' (TreeLog.asked{2} ++ TreeLog.tested{2}) => ={res, glob TreeLog}].
- call (: ={arg, glob U, glob TreeLog, Tree.root} /\ (TreeLog.asked, TreeLog.tested){2} = ([], []) /\
          (Tree.route, Tree.asked, Tree.answers){1} = (a', [], empty) ==> ={res, glob TreeLog}); last by auto.
  by conseq same _ (U_is_modest a') => |>.
have ll := random_key_lossless.
proc (!are_admissible a' (TreeLog.asked ++ TreeLog.tested))
  (={glob TreeLog, Tree.root} /\ Tree.route{1} = a' /\
   has_passed Tree.root{2} (TreeLog.asked{2} ++ TreeLog.tested{2}) Tree.asked{1} Tree.answers{1}).
- by move=> |> &2 _; rewrite /has_passed /is_asked /= => q; rewrite emptyE.
- by move=> &1 &2; case: (are_admissible _ _).
- exact U_ends.
- proc; inline *; auto => |> &1 &2 _ passed.
  have := passes_one_more a' _ at{2} _ (at{2} :: (TreeLog.asked{2} ++ TreeLog.tested{2})) _ _ passed _ => //.
  rewrite !get_set_sameE /=; case: (get_as_Inside at{2} = None) => where /=.
  - by rewrite (key_outside Tree.root{2}) //; move: (are_admissible _ _) (key_in _ _); clear => /#.
  rewrite grow_is_walk //; move: (query_at _) (key_in _ _) (are_admissible _ _) => q y fine.
  by move: (admissible _ _); clear => /#.
- by move=> &2 _; islossless.
- by move=> &1; proc; auto => |> &2; apply/contra/fewer_are_admissible => at /= ->.
- proc; inline *; auto => |> &1 &2 _ passed.
  have := passes_one_more a' _ at{2} _ (TreeLog.asked{2} ++ at{2} :: TreeLog.tested{2}) _ _ passed _.
  - by move=> it; rewrite !mem_cat /=; clear => /#.
  rewrite !get_set_sameE /=; case: (get_as_Inside at{2} = None) => where /=.
  - by rewrite (key_outside Tree.root{2}) //; move: (are_admissible _ _) (key_in _ _); clear => /#.
  rewrite grow_is_walk //; move: (query_at _) (key_in _ _) (are_admissible _ _) => q y fine.
  by move: (admissible _ _); clear => /#.
- by move=> &2 _; islossless.
have fewer : forall asked at tested, are_admissible a' (asked ++ at :: tested) => are_admissible a' (asked ++ tested).
- by move=> asked at tested; apply fewer_are_admissible => it; rewrite !mem_cat /= => -[|] ->.
by move=> &1; proc; auto => /#.
qed.

(* ---- The root, and the levels below it ---- *)

local lemma real_secret a &m :
  Pr[WithRealTree(AsUser(U)).main(a) @ &m : res] = Pr[DualPrf.Game(DualReduction(U)).main(true, a) @ &m : res].
proof.
byequiv => //; proc; inline *; wp.
have look : equiv [Places(Guard(RealTree)).look ~ Places(Guard(BelowSecret(DualPrf.Oracle))).look :
  ={arg, Tree.route, Tree.asked, Tree.answers} /\ Tree.root{1} = DualPrf.Oracle.key{2} /\ DualPrf.Oracle.real{2} ==>
  ={res, Tree.asked, Tree.answers}].
- proc; sp; if; [by move=> |> | | by auto]; inline *; sp 1 1; if; [by move=> |> | | by auto].
  by rcondt{2} ^if; auto.
call (: ={glob TreeLog, Tree.route, Tree.asked, Tree.answers} /\ Tree.root{1} = DualPrf.Oracle.key{2} /\
        DualPrf.Oracle.real{2}); last by auto.
- by proc; wp; call look.
by proc; auto; call look; inline *; auto.
qed.

local lemma random_secret a &m :
  Pr[DualPrf.Game(DualReduction(U)).main(false, a) @ &m : res] = Pr[Hybrid(AsUser(U)).main(a, 1) @ &m : res].
proof.
pose related := fun (uses : (use, key) fmap) (table : (edge list, key) fmap) => forall u, uses.[u] = table.[[Root u]].
have look : equiv [Places(Guard(BelowSecret(DualPrf.Oracle))).look ~ Places(Guard(Levels)).look :
  ={arg, Tree.route, Tree.asked, Tree.answers} /\ !DualPrf.Oracle.real{1} /\ Levels.depth{2} = 1 /\
  related DualPrf.Oracle.table{1} Levels.table{2} ==>
  ={res, Tree.asked, Tree.answers} /\ related DualPrf.Oracle.table{1} Levels.table{2}].
- proc; sp; if; [by move=> |> | | by auto]; inline *; sp; if; [by move=> |> | | by auto].
  rcondf{1} ^if; first by auto.
  auto => |> &1 &2 _ + _ _ _ y _; have [u [-> ->]] : exists u,
    use_of (query_at at{2}).`1 = u /\ take 1 (query_at at{2}).`1 = [Root u].
  - by exists (oget (get_as_Inside at{2})).`1; rewrite /query_at /edges /use_of /get_as_Root /= take0.
  by rewrite /related /store; move: (query_at _) (drop _ _) Guarded.walk; clear; smt(get_setE).
byequiv => //; proc; inline *; wp.
call (: ={glob TreeLog, Tree.route, Tree.asked, Tree.answers} /\ !DualPrf.Oracle.real{1} /\ Levels.depth{2} = 1 /\
        related DualPrf.Oracle.table{1} Levels.table{2}).
- by proc; wp; call look.
- by proc; auto; call look; inline *; auto.
by auto => @/related |>; rewrite random_key_lossless /= => ? _ u; rewrite !emptyE.
qed.

local clone import LevelHop as Hop.

local lemma chain_level real a d &m : 1 <= d < height =>
  Pr[ChainPrf.MultiGame(ChainReduction(U)).main(real, (a, d)) @ &m : res] =
  Pr[Hybrid(AsUser(U)).main(a, if real then d else d + 1) @ &m : res].
proof.
move=> level; rewrite -(level_hop (AsUser(U)) real a d &m level).
byequiv (: ={arg, glob U, glob TreeLog} /\ arg{1} = (real, (a, d)) ==> ={res}) => //; proc.
call (same_children (AsUser(U)) (ByKdf(ChainPrf.Oracles)) (ByLink(LinkPrf.Oracles))
  (fun (o : _ * _ * _ * (int * link, key) fmap) (o' : _ * _ * _ * (int * edge, key) fmap) =>
     (o.`1, o.`2, o.`3) = (o'.`1, o'.`2, o'.`3) /\ forall i l, o.`4.[i, l] = o'.`4.[i, Link l])
  (fun e => get_as_Link e <> None) a d _ _).
- move=> [|e es] [[_ [_ /allP links]] _] //= inner; rewrite (: d <> 0) /=; first smt().
  by apply/links/mem_nth => /#.
- by proc; inline *; sp; if => //; [if => //|]; auto => @/descend @/get_as_Link /> &1 &2; case: (l{2}) => //=;
    smt(store_get).
by inline *; auto => />; smt(emptyE).
qed.

(* ---- In the random tree, the test bit makes no difference ---- *)

local lemma all_random a &m :
  Pr[Hybrid(AsUser(U)).main({| a with real = true |}, height) @ &m : res] =
  Pr[Hybrid(AsUser(U)).main({| a with real = false |}, height) @ &m : res].
proof.
have ll := random_key_lossless; have look_ends : islossless Places(Guard(Levels)).look by islossless.
have ask_spoilt : phoare [Places(Guard(Levels)).ask :
  !kept_apart TreeLog.asked TreeLog.tested ==> !kept_apart TreeLog.asked TreeLog.tested] = 1%r.
- by proc; wp; call look_ends; auto => &1; rewrite apart_ask => ->.
have test_spoilt : phoare [Places(Guard(Levels)).test :
  !kept_apart TreeLog.asked TreeLog.tested ==> !kept_apart TreeLog.asked TreeLog.tested] = 1%r.
- by proc; auto; call look_ends; inline *; auto => &1; rewrite apart_test ll => ->.
have any_route : forall r, admissible r = admissible a by done.
byequiv => //; proc; inline *; wp.
call (: !kept_apart TreeLog.asked TreeLog.tested,
        ={TreeLog.asked, TreeLog.tested, Tree.asked} /\ Levels.depth{1} = height /\ Levels.depth{2} = height /\
        TreeLog.real{1} /\ !TreeLog.real{2} /\
        differ_at TreeLog.tested{1} Tree.answers{1} Tree.answers{2} Levels.table{1} Levels.table{2},
        !kept_apart TreeLog.asked{1} TreeLog.tested{1}).
- exact U_ends.
- proc; inline *; sp; if; [by move=> |> | | by auto => |> /#]; sp; if.
  - by move=> |> &1 &2 _ _ _ [-> _] _; rewrite (any_route Tree.route{1}) (any_route Tree.route{2}).
  - auto => |> &1 &2 _ _ _ differ _ new ok y _.
    have /= := differ_once_more _ _ TreeLog.tested{2} _ _ _ _ _ _ y y differ new ok _ _ => // [#] -> -> ->.
    by rewrite !get_set_sameE; case: (kept_apart _ _).
  auto => |> &1 &2 _ _ _ [_ [same _]] inside _; rewrite apart_ask => -[_ untested]; rewrite same //.
  by apply/negP => -[it] [#] among ? equal; move: untested; rewrite (same_query at{2} it).
- by move=> &2 bad; conseq ask_spoilt => />.
- by move=> &1; conseq ask_spoilt => />.
- proc; inline *; case (get_as_Inside at{1} <> None /\ query_at at{1} \notin Tree.answers{1} /\
                        admissible a (query_at at{1} :: Tree.asked{1})).
  - rcondt{1} ^if; first by auto => |>.
    rcondt{2} ^if; first by auto => |>.
    rcondt{1} ^if; first by auto => |> &1; rewrite (any_route Tree.route{1}).
    rcondt{2} ^if; first by auto => |> &2 _ _ _ [<- _]; rewrite (any_route Tree.route{2}).
    swap{2} ^random<$ @ 1; auto => |> &1 &2 _ _ _ differ inside new ok y _ y' _.
    have := differ_once_more _ _ (at{2} :: TreeLog.tested{2}) _ _ _ _ _ _ y y' differ new ok _ _.
    - by move=> it; rewrite is_asked_more => ->.
    - by rewrite is_asked_more inside.
    by move=> /= [#] -> -> ->; rewrite (any_route Tree.route{1}) ok get_set_sameE.
  wp; rnd; sp; if; [by move=> |> | |].
  - have alike : forall r qs, admissible r qs = admissible a qs by done.
    rcondf{1} ^if; first by auto => /#.
    rcondf{2} ^if; first by auto => @/differ_at /#.
    by auto => |>; smt(differ_at_more apart_test mem_cat).
  by auto => |>; smt(apart_test).
- by move=> &2 bad; conseq test_spoilt => />.
- by move=> &1; conseq test_spoilt => />.
by auto => |>; rewrite /differ_at /=; smt(emptyE).
qed.

lemma tree_bound (dual chaining : real) a &m :
  (forall a, `|Pr[DualPrf.Game(DualReduction(U)).main(true, a) @ &m : res] -
               Pr[DualPrf.Game(DualReduction(U)).main(false, a) @ &m : res]| <= dual) =>
  (forall a, `|Pr[ChainPrf.MultiGame(ChainReduction(U)).main(true, a) @ &m : res] -
               Pr[ChainPrf.MultiGame(ChainReduction(U)).main(false, a) @ &m : res]| <= chaining) =>
  `|Pr[Unguarded(U).main({| a with real = true |}) @ &m : res] -
    Pr[Unguarded(U).main({| a with real = false |}) @ &m : res]| <= 2%r * (dual + 7%r * chaining).
proof.
move=> on_dual on_chain.
have down : forall a d, 0 <= d => d < height =>
  `|Pr[Unguarded(U).main(a) @ &m : res] - Pr[Hybrid(AsUser(U)).main(a, d + 1) @ &m : res]| <= dual + d%r * chaining.
- move=> a'; elim=> [_|d ge0_d ih above].
  - by rewrite -(guard_is_idle a' &m) (real_secret a' &m) /= -(random_secret a' &m) on_dual.
  have := on_chain (a', d + 1); rewrite (chain_level true a' (d + 1) &m) 1:/# (chain_level false a' (d + 1) &m) 1:/# /=.
  by have := ih _; [smt() | clear => /#].
have /= := down {| a with real = true |} 7 _ _ => //; have /= := down {| a with real = false |} 7 _ _ => //.
by have := all_random a &m; rewrite /height; clear => /#.
qed.

end section.
