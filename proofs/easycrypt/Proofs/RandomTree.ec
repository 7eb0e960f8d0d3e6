(* From the real key tree to a random one, level
  by level: the paper's games A3 to A8 and B3 to B6. *)
require import AllCore List Distr FMap StdBigop.
require import Session Primitives Variants Assumptions KeyTree Sampling LazySampling.
require PROM.
import Bigreal.BRA MRat.

module WithRealTree (U : User) = {
  proc main(r : route) : bool = {
    var bit;
    Tree.root <$ random_secret (kem_of r);
    bit <@ Use(U, RealTree).main(r);
    return bit;
  }
}.

module Hybrid (U : User) = {
  proc main(at : route * int, j : int) : bool = {
    var bit;
    Levels.reset(at.`2, j);
    bit <@ Use(U, Levels).main(at.`1);
    return bit;
  }
}.

(* The node that stands for the PRF's key is an inner one, so no query reads it. *)
op is_inner (d : int) (p : path) = size p = d /\ (0 < d => !is_leaf (nth witness p (d - 1))).

(* Levels.ask reads its table at this depth. *)
op reach (d j : int) asked (p : path) = d + b2i (d < size p /\ rank d asked p < j).

lemma inner_inside d j (q : path * digest) asked whole rest part y :
  q \in asked => 0 <= d < size q.`1 => well_formed q.`1 => rank d asked q.`1 = j =>
  splits (is_inner d) (fun _ => ()) d j asked whole rest part =>
  splits (is_inner d) (fun _ => ()) d j asked (store whole (take d q.`1) y) rest
    (store part () y) /\
  (store whole (take d q.`1) y).[take d q.`1] = (store part () y).[()].
proof.
move=> known within [_ /(_ (d - 1)) formed] chosen before.
apply (splits_inside _ _ _ _ _ _ _ _ (take d q.`1) y before).
- by rewrite /is_inner size_takel 1:/# nth_take /#.
- by rewrite /through /rank take_take lezz /=; split=> //; apply nodes_asked => /#.
by move=> p [<- _]; rewrite take_size take_take.
qed.

lemma inner_outside d j (q : path * digest) asked :
  q \in asked => 0 <= d => well_formed q.`1 => !(d < size q.`1 /\ rank d asked q.`1 = j) =>
  let p = take (reach d j asked q.`1) q.`1 in
  is_inner d p => take d p \in nodes d asked /\ rank d asked p <> j.
proof.
move=> known ge0_d [some /(_ (d - 1)) formed]; have := nodes_asked d q asked known.
rewrite /reach /rank /is_inner; move: (nodes _ _) => ns /= newest.
by rewrite take_take size_take 1:/#; smt(nth_take).
qed.

(* Its children stand for the PRF's outputs. *)
op is_child (d : int) (p : path) = size p = d + 1.
op link_at (d : int) (p : path) = nth witness p d.

lemma child_inside d j (q : path * digest) asked whole rest part y :
  q \in asked => 0 <= d < size q.`1 => rank d asked q.`1 = j =>
  splits (is_child d) (link_at d) d j asked whole rest part =>
  splits (is_child d) (link_at d) d j asked
    (store whole (take (d + 1) q.`1) y) rest (store part (nth witness q.`1 d) y) /\
  (store whole (take (d + 1) q.`1) y).[take (d + 1) q.`1] =
    (store part (nth witness q.`1 d) y).[nth witness q.`1 d].
proof.
move=> known within chosen before.
have last_link : nth witness q.`1 d = link_at d (take (d + 1) q.`1) by rewrite /link_at nth_take /#.
have shorter : take d (take (d + 1) q.`1) = take d q.`1 by rewrite take_take /#.
rewrite last_link; apply (splits_inside _ _ _ _ _ _ _ _ (take (d + 1) q.`1) y before).
- by rewrite /is_child size_takel /#.
- by rewrite /through /rank shorter; split=> //; apply nodes_asked => /#.
move=> p sized; rewrite shorter -last_link /link_at => front back.
by rewrite -(take_size p) sized !(take_nth witness) 1,2:/# front back.
qed.

lemma child_outside d j (q : path * digest) asked :
  q \in asked => 0 <= d => !(d < size q.`1 /\ rank d asked q.`1 = j) =>
  let p = take (reach d j asked q.`1) q.`1 in
  is_child d p => take d p \in nodes d asked /\ rank d asked p <> j.
proof.
move=> known ge0_d; have := nodes_asked d q asked known.
rewrite /reach /rank /is_child; move: (nodes _ _) => ns /= newest.
by rewrite take_take size_take /#.
qed.

lemma first_link (p : path) : well_formed p => take 1 p = [Salt (salt_of p)].
proof.
case=> some /(_ 0 _) // [+ _]; case: p some => // l rest _.
by rewrite /fits_level /salt_of /= take0; case: l.
qed.

lemma width_positive r d : 0 < width r d.
proof. smt(max_sessions_positive). qed.

section.

declare module U <:
  User {-Tree, -Levels, -ExtractPrf.Oracle, -ExtractDualPrf.Oracle, -ExpandPrf.Oracle}.

(* One key, drawn at the start (RO) or at its first use (LRO). *)
local clone import PROM.FullRO as Cell with
  type in_t <- unit, type out_t <- key, op dout <- fun _ => random_key,
  type d_in_t <- (route * int) * int, type d_out_t <- bool
  proof *.

local clone Prf as LinkPrf with
  type key <- key, type argument <- link, type output <- key, type advice <- route * int,
  op f <- follow, op random_key <- fun _ => random_key, op random_output <- random_key
  proof *.

local clone Average as Over with type input <- route * int, type t <- int proof *.

(* ---- The root ---- *)

local lemma real_root r &m :
  Pr[WithRealTree(U).main(r) @ &m : res] = Pr[ExtractPrf.Game(ExtractReduction(U)).main(true, (r, 0)) @ &m : res].
proof.
have step : equiv [Guard(RealTree).ask ~ Guard(BySalt(ExtractPrf.Oracle)).ask :
    ={arg, Tree.route, Tree.asked} /\ ExtractPrf.Oracle.real{2} /\ Tree.root{1} = ExtractPrf.Oracle.key{2} ==>
    ={res, Tree.route, Tree.asked} /\ ExtractPrf.Oracle.real{2} /\ Tree.root{1} = ExtractPrf.Oracle.key{2}].
- proc; seq 2 2 : (#pre /\ ={y}); first by auto.
  by if => //; inline *; rcondt {2} 3; auto.
byequiv => //; proc; inline {2} 4; wp.
call (: ={arg, glob U} /\ ExtractPrf.Oracle.real{2} /\ Tree.root{1} = ExtractPrf.Oracle.key{2} ==> ={res});
  last by auto => />.
proc; seq 1 1 : (={r, bit, q, tag, Tree.route, Tree.asked} /\
  ExtractPrf.Oracle.real{2} /\ Tree.root{1} = ExtractPrf.Oracle.key{2}).
- by inline *; wp; call (: ={Tree.route, Tree.asked} /\
    ExtractPrf.Oracle.real{2} /\ Tree.root{1} = ExtractPrf.Oracle.key{2}); [conseq step | auto].
by if => //; wp; call step; auto.
qed.

local lemma random_root r &m :
  Pr[Hybrid(U).main((r, 1), 0) @ &m : res] =
  Pr[ExtractPrf.Game(ExtractReduction(U)).main(false, (r, 0)) @ &m : res].
proof.
pose tied := fun d j (t : (path, key) fmap) real (t' : (key, key) fmap) =>
  d = 1 /\ j = 0 /\ !real /\ forall x, t.[[Salt x]] = t'.[x].
have step : equiv [Guard(Levels).ask ~ Guard(BySalt(ExtractPrf.Oracle)).ask :
    ={arg, Tree.route, Tree.asked} /\
    tied Levels.depth{1} Levels.settled{1} Levels.table{1} ExtractPrf.Oracle.real{2} ExtractPrf.Oracle.table{2} ==>
    ={res, Tree.route, Tree.asked} /\
    tied Levels.depth{1} Levels.settled{1} Levels.table{1} ExtractPrf.Oracle.real{2} ExtractPrf.Oracle.table{2}].
- proc; seq 2 2 : (#pre /\ ={y} /\ q{1} \in Tree.asked{1}); first by auto.
  if => //; inline *; rcondf {2} 3; first by auto => @/tied />.
  wp; rnd; wp; skip => @/tied &1 &2 [#] -> -> -> -> -> -> same _ known ok /= y -> /=.
  rewrite (ltzNge (rank _ _ _)) rank_ge0 /= b2i0 /= (first_link _ (asked_well_formed _ _ _ ok known)).
  by move: same; move: (salt_of _); clear; rewrite /store; smt(get_setE).
byequiv => //; proc; inline {2} 4; wp.
call (: ={arg, glob U} /\
  tied Levels.depth{1} Levels.settled{1} Levels.table{1} ExtractPrf.Oracle.real{2} ExtractPrf.Oracle.table{2} ==>
  ={res}); last by inline *; auto => @/tied />; smt(emptyE random_secret_lossless).
proc; seq 1 1 : (={r, bit, q, tag, Tree.route, Tree.asked} /\
  tied Levels.depth{1} Levels.settled{1} Levels.table{1} ExtractPrf.Oracle.real{2} ExtractPrf.Oracle.table{2}).
- by inline *; wp; call (: ={Tree.route, Tree.asked} /\
    tied Levels.depth{1} Levels.settled{1} Levels.table{1} ExtractPrf.Oracle.real{2} ExtractPrf.Oracle.table{2});
    [conseq step | auto].
by if => //; wp; call step; auto.
qed.

lemma extract_level r &m :
  Pr[WithRealTree(U).main(r) @ &m : res] - Pr[Hybrid(U).main((r, 1), 0) @ &m : res] =
  Pr[ExtractPrf.Game(ExtractReduction(U)).main(true, (r, 0)) @ &m : res] -
  Pr[ExtractPrf.Game(ExtractReduction(U)).main(false, (r, 0)) @ &m : res].
proof. by rewrite real_root random_root. qed.

(* ---- One level ---- *)

(* A level has at most `width` inner nodes, so its last hybrid is the first of the next level. *)
local lemma level_is_done r d &m : 0 <= d < 6 =>
  Pr[Hybrid(U).main((r, d), width r d) @ &m : res] = Pr[Hybrid(U).main((r, d + 1), 0) @ &m : res].
proof.
move=> level; pose at := fun r' d1 j1 d2 j2 => r' = r /\ d1 = d /\ j1 = width r d /\ d2 = d + 1 /\
  j2 = 0.
have step : equiv [Guard(Levels).ask ~ Guard(Levels).ask :
    ={arg, Tree.route, Tree.asked, Levels.table} /\
      at Tree.route{1} Levels.depth{1} Levels.settled{1} Levels.depth{2} Levels.settled{2} ==>
    ={res, Tree.route, Tree.asked, Levels.table} /\
      at Tree.route{1} Levels.depth{1} Levels.settled{1} Levels.depth{2} Levels.settled{2}].
- proc; seq 2 2 : (#pre /\ ={y} /\ q{1} \in Tree.asked{1}); first by auto.
  if => //; inline *; wp; rnd; wp;
    skip => @/at &1 &2 [#] ->> ->> ->> ->> ->> ->> ->> ->> ->> _ known ok /=.
  have := rank_below_width r d q{2} _ level ok known;
    have := rank_ge0 (d + 1) Tree.asked{2} q{2}.`1.
  move: (rank d _ _) (rank (d + 1) _ _) => i i' ge0 below y -> /=.
  rewrite (ltzNge i') ge0 /= b2i0 /=; case: (d < size q{2}.`1) => [long|short] /=.
  + by rewrite below // b2i1.
  by rewrite b2i0 /= !take_oversize 1,2:/# !drop_oversize 1,2:/#.
byequiv => //; proc.
call (: ={glob U, arg, Levels.table} /\ at arg{1} Levels.depth{1} Levels.settled{1} Levels.depth{2}
  Levels.settled{2} ==> ={res}); last by inline *; auto.
proc; seq 1 1 : (={r, bit, q, tag, Tree.route, Tree.asked, Levels.table} /\
  at Tree.route{1} Levels.depth{1} Levels.settled{1} Levels.depth{2} Levels.settled{2}).
- by inline *; wp; call (: ={Tree.route, Tree.asked, Levels.table} /\
    at Tree.route{1} Levels.depth{1} Levels.settled{1} Levels.depth{2} Levels.settled{2});
    [conseq step | auto].
by if => //; wp; call step; auto.
qed.

local module ChildIn (G : RO) = {
  module C = {
    proc child(l : link) = { var y; y <@ G.get(); return follow y l; }
  }
  proc distinguish(x : (route * int) * int) = {
    var bit;
    G.sample();
    Levels.reset(x.`1.`2, x.`2);
    bit <@ Use(U, Split(C)).main(x.`1.`1);
    return bit;
  }
}.

local module ByLink (O : LinkPrf.Function) = {
  proc child(l : link) = { var y; y <@ O.evaluate(l); return y; }
}.

local module Against (O : LinkPrf.Function) = OneLevel(U, ByLink(O)).

local module RandomChildren = {
  proc main(at : route * int, j : int) : bool = {
    var bit;
    LinkPrf.Oracle.real <- false;
    LinkPrf.Oracle.table <- empty;
    Levels.reset(at.`2, j);
    bit <@ Use(U, Split(ByLink(LinkPrf.Oracle))).main(at.`1);
    return bit;
  }
}.

local module RealChildren = {
  proc main(at : route * int, j : int) : bool = {
    var bit; bit <@ MainD(ChildIn, RO).distinguish(at, j); return bit;
  }
}.

(* Two sources of children that agree on the links of one level look the same to a user. *)
local lemma same_children
    (C1 <: Children {-U, -Tree, -Levels}) (C2 <: Children {-U, -Tree, -Levels})
    (inv : glob C1 -> glob C2 -> bool) d : 0 <= d =>
  equiv [C1.child ~ C2.child :
    ={arg} /\ fits_level d arg{1} /\ inv (glob C1){1} (glob C2){2} ==>
      ={res} /\ inv (glob C1){1} (glob C2){2}] =>
  equiv [Use(U, Split(C1)).main ~ Use(U, Split(C2)).main :
    ={arg, glob U, Levels.depth, Levels.settled, Levels.table} /\ Levels.depth{1} = d /\
    inv (glob C1){1} (glob C2){2} ==> ={res}].
proof.
move=> ge0_d agree.
have step : equiv [Guard(Split(C1)).ask ~ Guard(Split(C2)).ask :
    ={arg, Tree.route, Tree.asked, Levels.depth, Levels.settled, Levels.table} /\
      Levels.depth{1} = d /\ inv (glob C1){1} (glob C2){2} ==>
    ={res, Tree.route, Tree.asked, Levels.depth, Levels.settled, Levels.table} /\
      Levels.depth{1} = d /\ inv (glob C1){1} (glob C2){2}].
- proc; seq 2 2 : (#pre /\ ={y} /\ q{1} \in Tree.asked{1}); first by auto.
  if => //; call (: ={arg, Tree.asked, Levels.depth, Levels.settled, Levels.table} /\
    Levels.depth{1} = d /\ well_formed arg{1}.`1 /\ inv (glob C1){1} (glob C2){2} ==>
    ={res, Levels.table} /\ inv (glob C1){1} (glob C2){2}); last by auto => &1 &2;
      smt(asked_well_formed).
  proc; if => //; last by inline *; auto.
  wp; call agree; skip => &1 &2 [#] -> -> -> -> -> -> [_ /(_ d) formed] -> long _ /=.
  by have [] := formed _; [done | move=> -> _ /= y1 y2 c1 c2 [-> ->]].
proc; seq 1 1 : (={r, bit, q, tag, Tree.route, Tree.asked, Levels.depth, Levels.settled,
  Levels.table} /\ Levels.depth{1} = d /\ inv (glob C1){1} (glob C2){2}).
- inline *; wp; call (: ={Tree.route, Tree.asked, Levels.depth, Levels.settled, Levels.table} /\
    Levels.depth{1} = d /\ inv (glob C1){1} (glob C2){2}).
  + by conseq step.
  by auto.
by if => //; wp; call step; auto.
qed.

(* With the real PRF the reduction plays hybrid j, and with a random one hybrid j + 1. *)
local lemma real_children r d j &m : 0 <= d =>
  Pr[RealChildren.main((r, d), j) @ &m : res] = Pr[Hybrid(U).main((r, d), j) @ &m : res].
proof.
move=> ge0_d.
have -> : Pr[RealChildren.main((r, d), j) @ &m : res] =
  Pr[MainD(ChildIn, LRO).distinguish((r, d), j) @ &m : res].
- byequiv (: ={arg, glob ChildIn} ==> ={res}) => //; proc *; inline {1} 1; wp.
  by call (FullEager.RO_LRO ChildIn _); [move=> _; apply random_key_lossless | auto => /#].
pose tied := splits (is_inner d) (fun _ => ()) d j.
have step : equiv [Guard(Split(ChildIn(LRO).C)).ask ~ Guard(Levels).ask :
    ={arg, Tree.route, Tree.asked, Levels.depth, Levels.settled} /\ Levels.depth{1} = d /\
      Levels.settled{1} = j /\ tied Tree.asked{1} Levels.table{2} Levels.table{1} RO.m{1} ==>
    ={res, Tree.route, Tree.asked, Levels.depth, Levels.settled} /\ Levels.depth{1} = d /\
      Levels.settled{1} = j /\ tied Tree.asked{1} Levels.table{2} Levels.table{1} RO.m{1}].
- proc; seq 2 2 : (#pre /\ ={y} /\ q{1} \in Tree.asked{1}).
  + by auto => &1 &2 [#] -> -> -> -> -> -> -> before /=; apply splits_later.
  if => //; inline {1} 1; inline {2} 1; sp; if {1}.
  + inline *; wp; rnd; wp; skip => &1 &2 [#] ->> ->> ->> ->> ->> ->> ->> ->> ->> ->> before ->>
      known ok long chosen /= y -> /=.
    have [] := inner_inside d j _ _ _ _ _ y known _ (asked_well_formed _ _ _ ok known) chosen
      before; first done.
    by rewrite chosen /= b2i0 /= (walk_drop _ _ d) // /(store RO.m{1}); case: (() \in RO.m{1}) =>
      /= _ ? ->.
  inline *; wp; rnd; wp; skip => &1 &2 [#] ->> ->> ->> ->> ->> ->> ->> ->> ->> ->> before ->> known
    ok other /= y -> /=.
  have off := inner_outside d j _ _ known ge0_d (asked_well_formed _ _ _ ok known) other.
  by have @/reach [? ->] :=
    splits_outside _ _ _ _ _ _ _ _ (take (reach d j Tree.asked{2} q{2}.`1) q{2}.`1) y before off.
byequiv => //; proc; inline {1} 2; wp.
call (: ={arg, glob U, Levels.depth, Levels.settled} /\ Levels.depth{1} = d /\
  Levels.settled{1} = j /\ tied [] Levels.table{2} Levels.table{1} RO.m{1} ==> ={res}).
- proc; seq 1 1 : (={r, bit, q, tag, Tree.route, Tree.asked, Levels.depth, Levels.settled} /\
    Levels.depth{1} = d /\ Levels.settled{1} = j /\
    tied Tree.asked{1} Levels.table{2} Levels.table{1} RO.m{1}).
  + inline *; wp; call (: ={Tree.route, Tree.asked, Levels.depth, Levels.settled} /\
      Levels.depth{1} = d /\ Levels.settled{1} = j /\
      tied Tree.asked{1} Levels.table{2} Levels.table{1} RO.m{1}).
    * by conseq step.
    by auto.
  by if => //; wp; call step; auto.
by inline *; auto => &1 &2 [#] -> -> -> -> -> /=; apply splits_empty.
qed.

local lemma random_children r d j &m : 0 <= d =>
  Pr[RandomChildren.main((r, d), j) @ &m : res] = Pr[Hybrid(U).main((r, d), j + 1) @ &m : res].
proof.
move=> ge0_d; pose tied := splits (is_child d) (link_at d) d j.
pose set_at := fun real d1 j1 d2 j2 => real = false /\ d1 = d /\ j1 = j /\ d2 = d /\ j2 = j + 1.
have step : equiv [Guard(Split(ByLink(LinkPrf.Oracle))).ask ~ Guard(Levels).ask :
    ={arg, Tree.route, Tree.asked} /\
      set_at LinkPrf.Oracle.real{1} Levels.depth{1} Levels.settled{1} Levels.depth{2}
      Levels.settled{2} /\ tied Tree.asked{1} Levels.table{2} Levels.table{1}
      LinkPrf.Oracle.table{1} ==>
    ={res, Tree.route, Tree.asked} /\
      set_at LinkPrf.Oracle.real{1} Levels.depth{1} Levels.settled{1} Levels.depth{2}
      Levels.settled{2} /\ tied Tree.asked{1} Levels.table{2} Levels.table{1}
      LinkPrf.Oracle.table{1}].
- proc; seq 2 2 : (#pre /\ ={y} /\ q{1} \in Tree.asked{1}).
  + by auto => &1 &2 [#] -> -> -> -> before /=; apply splits_later.
  if => //; inline {1} 1; inline {2} 1; sp; if {1}.
  + inline *; rcondf {1} 3; first by auto => @/set_at />.
    wp; rnd; wp; skip => @/set_at &1 &2 [#] ->> ->> ->> ->> ->> ->> ->> ->> ->> ->> ->> before ->>
      known ok long chosen /= y -> /=.
    have [] := child_inside d j _ _ _ _ _ y known _ chosen before; first done.
    by rewrite chosen long ltzS /= b2i1 /(store LinkPrf.Oracle.table{1});
      case: (_ \in LinkPrf.Oracle.table{1}) => /= ? ->.
  inline *; wp; rnd; wp; skip => @/set_at &1 &2 [#] ->> ->> ->> ->> ->> ->> ->> ->> ->> ->> ->>
    before ->> known ok other /= y -> /=.
  have off := child_outside d j _ _ known ge0_d other.
  have -> : (d < size q{2}.`1 /\ rank d Tree.asked{2} q{2}.`1 < j + 1) = (d < size q{2}.`1 /\
    rank d Tree.asked{2} q{2}.`1 < j).
  + by move: other; move: (rank _ _ _) (size _) => a b; clear; smt().
  by have @/reach [? ->] :=
    splits_outside _ _ _ _ _ _ _ _ (take (reach d j Tree.asked{2} q{2}.`1) q{2}.`1) y before off.
byequiv => //; proc.
call (: ={arg, glob U} /\ set_at LinkPrf.Oracle.real{1} Levels.depth{1} Levels.settled{1}
  Levels.depth{2} Levels.settled{2} /\
  tied [] Levels.table{2} Levels.table{1} LinkPrf.Oracle.table{1} ==> ={res}).
- proc; seq 1 1 : (={r, bit, q, tag, Tree.route, Tree.asked} /\
    set_at LinkPrf.Oracle.real{1} Levels.depth{1} Levels.settled{1} Levels.depth{2}
    Levels.settled{2} /\ tied Tree.asked{1} Levels.table{2} Levels.table{1}
    LinkPrf.Oracle.table{1}).
  + inline *; wp; call (: ={Tree.route, Tree.asked} /\
      set_at LinkPrf.Oracle.real{1} Levels.depth{1} Levels.settled{1} Levels.depth{2}
      Levels.settled{2} /\ tied Tree.asked{1} Levels.table{2} Levels.table{1}
      LinkPrf.Oracle.table{1}).
    * by conseq step.
    by auto.
  by if => //; wp; call step; auto.
by inline *; auto => &1 &2 /= [#] -> -> -> -> -> -> _ @/set_at @/tied /=; apply splits_empty.
qed.

local lemma one_level r d &m : 0 <= d < 6 =>
  Pr[Hybrid(U).main((r, d), 0) @ &m : res] - Pr[Hybrid(U).main((r, d + 1), 0) @ &m : res] =
  (width r d)%r * (Pr[LinkPrf.Game(Against).main(true, (r, d)) @ &m : res] -
                   Pr[LinkPrf.Game(Against).main(false, (r, d)) @ &m : res]).
proof.
move=> ^ level [ge0_d _]; have some := width_positive r d.
have -> : Pr[LinkPrf.Game(Against).main(true, (r, d)) @ &m : res] =
          Pr[Over.Rand(RealChildren).f(drat (range 0 (width r d)), (r, d)) @ &m : res].
- byequiv => //; proc; inline {1} 4; inline {2} 2; inline {2} 4; inline {2} 6; wp.
  call (same_children (ByLink(LinkPrf.Oracle)) (<: ChildIn(RO).C)
    (fun (o : _ * _ * _) (m : (unit, key) fmap) => o.`2 /\ m.[()] = Some o.`1) d ge0_d _).
  + proc; inline *; rcondt {1} 2; first by auto.
    by auto => /> &1 &2 _ _; rewrite random_key_lossless domE => ->.
  swap {1} 2 3; inline *; auto => /> j _ k _.
  by rewrite mem_empty get_set_sameE.
have -> : Pr[LinkPrf.Game(Against).main(false, (r, d)) @ &m : res] =
          Pr[Over.Rand(RandomChildren).f(drat (range 0 (width r d)), (r, d)) @ &m : res].
- byequiv => //; proc; inline {1} 4; inline {2} 2; wp.
  call (same_children (ByLink(LinkPrf.Oracle)) (ByLink(LinkPrf.Oracle))
    (fun (o o' : _ * _ * _) => !o.`2 /\ !o'.`2 /\ o.`3 = o'.`3) d ge0_d _).
  + by proc; inline *; rcondf {1} 2; [auto | rcondf {2} 2; auto].
  by inline *; wp; rnd; wp; rnd {1}; auto => />; rewrite random_key_lossless.
rewrite (Over.average RealChildren) (Over.average RandomChildren) -(level_is_done r d &m level).
rewrite (telescoping_sum (fun j => Pr[Hybrid(U).main((r, d), j) @ &m : res]) 0 (width r d)) 1:/#.
rewrite -RField.mulrBl sumrB size_range /= (_ : max 0 (width r d) = width r d) 1:/#.
rewrite (RField.mulrC (width r d)%r) RField.mulrK 1:/#; apply eq_bigr => j _ /=.
by rewrite (real_children r d j &m ge0_d) (random_children r d j &m ge0_d).
qed.

(* ---- Each level has one kind of link, and so one assumption ---- *)

lemma extract_dual_level r d &m : d = 2 \/ d = 4 =>
  Pr[Hybrid(U).main((r, d), 0) @ &m : res] - Pr[Hybrid(U).main((r, d + 1), 0) @ &m : res] =
  (width r d)%r * (Pr[ExtractDualPrf.Game(ExtractDualReduction(U)).main(true, (r, d)) @ &m : res] -
                   Pr[ExtractDualPrf.Game(ExtractDualReduction(U)).main(false, (r, d)) @ &m : res]).
proof.
move=> level; rewrite (one_level r d &m) 1:/#.
suff same : forall real, Pr[LinkPrf.Game(Against).main(real, (r, d)) @ &m : res] =
  Pr[ExtractDualPrf.Game(ExtractDualReduction(U)).main(real, (r, d)) @ &m : res] by rewrite !same.
move=> real; byequiv => //; proc; inline {1} 4; inline {2} 4; wp.
call (same_children (ByLink(LinkPrf.Oracle)) (BySecret(ExtractDualPrf.Oracle))
  (fun (o : key * bool * (link, key) fmap) (o' : key * bool * (secret, key) fmap) =>
     o.`1 = o'.`1 /\ o.`2 = o'.`2 /\ forall x, o.`3.[Secret x] = o'.`3.[x]) d _ _).
- smt().
- proc; inline *; sp; if => //; auto => @/fits_level /> &1 &2; case: (l{2}) => //=; smt(get_setE).
by inline *; auto => />; smt(emptyE).
qed.

lemma expand_level r d &m : d = 1 \/ d = 3 \/ d = 5 =>
  Pr[Hybrid(U).main((r, d), 0) @ &m : res] - Pr[Hybrid(U).main((r, d + 1), 0) @ &m : res] =
  (width r d)%r * (Pr[ExpandPrf.Game(ExpandReduction(U)).main(true, (r, d)) @ &m : res] -
                   Pr[ExpandPrf.Game(ExpandReduction(U)).main(false, (r, d)) @ &m : res]).
proof.
move=> level; rewrite (one_level r d &m) 1:/#.
suff same : forall real, Pr[LinkPrf.Game(Against).main(real, (r, d)) @ &m : res] =
  Pr[ExpandPrf.Game(ExpandReduction(U)).main(real, (r, d)) @ &m : res] by rewrite !same.
move=> real; byequiv => //; proc; inline {1} 4; inline {2} 4; wp.
call (same_children (ByLink(LinkPrf.Oracle)) (ByLabel(ExpandPrf.Oracle))
  (fun (o : key * bool * (link, key) fmap) (o' : key * bool * (label * digest option, key) fmap) =>
     o.`1 = o'.`1 /\ o.`2 = o'.`2 /\ forall x, o.`3.[Expand x] = o'.`3.[x]) d _ _).
- smt().
- proc; inline *; sp; if => //; auto => @/fits_level /> &1 &2; case: (l{2}) => //=; smt(get_setE).
by inline *; auto => />; smt(emptyE).
qed.

end section.
