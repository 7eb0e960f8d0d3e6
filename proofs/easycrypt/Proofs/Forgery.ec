(* In the random tree, a peer's Finished that was never asked for is a forged MAC: the paper's
   game B8. *)
require import AllCore List Distr FMap StdOrder.
require import Session Primitives Variants Assumptions KeyTree LazySampling RandomTree.
require PROM PlugAndPray.

section.

declare op route : route.
declare axiom forging : forges route.

(* The depth of the MS below which the tag lies. *)
local op parent = tag_depth route - 1.

local lemma depths : 0 < parent /\ parent < tag_depth route <= height route /\ height route <= 6.
proof. by have := forging; rewrite /parent; case: route => /#. qed.

local lemma peer_tag_alone (p p' : path) :
  is_peer_tag route p => is_peer_tag route p' => take parent p' = take parent p => p' = p.
proof.
have ? := depths; move=> [sized ends] [sized' ends'] front.
rewrite -(take_size p) -(take_size p') sized sized' (_ : tag_depth route = parent + 1) 1:/#.
rewrite !(take_nth witness parent) ?sized ?sized' 1,2:/# front.
by move: ends ends'; rewrite -!nth_last sized sized' -/parent => -> ->.
qed.

local lemma peer_tag_whole (p : path) : well_formed p => is_peer_tag route (take (height route) p) =>
  take (height route) p = p.
proof.
have ? := depths; move=> [_ /(_ parent) formed] [sized].
rewrite -nth_last sized -/parent nth_take 1,2:/# => ends; apply take_oversize.
move: sized formed; rewrite size_take 1:/# ends /is_leaf /get_as_Expand /=.
by move: (fits_level _ _) (height route) depths; smt().
qed.

(* The tables of the random tree and of the reduction, and what the MAC's oracle was asked. *)
local op diverted (j : int) asked whole rest (cell : (unit, key) fmap) (tagged : digest list) =
  splits (is_peer_tag route) (fun _ => ()) parent j asked whole rest cell /\
  forall h, h \in tagged => exists p, (p, h) \in asked /\ is_peer_tag route p /\ through parent j asked p.

local lemma diverted_later j q asked whole rest cell tagged :
  diverted j asked whole rest cell tagged => diverted j (q :: asked) whole rest cell tagged.
proof.
case=> tables tags; split=> [|h /tags [p [known [tag_path on]]]]; first exact splits_later.
by exists p; rewrite in_cons known tag_path through_later.
qed.

local lemma diverted_inside j (q : path * digest) asked whole rest cell tagged y :
  diverted j asked whole rest cell tagged => q \in asked => is_peer_tag route q.`1 =>
    rank parent asked q.`1 = j =>
  diverted j asked (store whole (take (height route) q.`1) y) rest (store cell () y) (q.`2 :: tagged) /\
  finish q (walk (oget (store whole (take (height route) q.`1) y).[take (height route) q.`1])
    (drop (height route) q.`1)) =
  mac (oget (store cell () y).[()]) q.`2.
proof.
move=> [tables tags] known ^ tag_path [sized ends] chosen.
have on : through parent j asked q.`1 by split=> //; apply nodes_asked; rewrite ?sized //; have := depths.
rewrite take_oversize ?drop_oversize ?sized; 1,2: by have := depths.
have [tables' ->] := splits_inside _ _ _ _ _ _ _ _ q.`1 y tables tag_path on _.
- by move=> p' other front _; apply peer_tag_alone.
rewrite /finish (_ : is_finished_key (last witness q.`1)) 1:/# /walk /=; split=> // h /= [->|/tags //].
by exists q.`1; rewrite tag_path on -pairS.
qed.

local lemma diverted_outside j (q : path * digest) asked whole rest cell tagged y :
  diverted j asked whole rest cell tagged => q \in asked => well_formed q.`1 =>
  !(is_peer_tag route q.`1 /\ rank parent asked q.`1 = j) =>
  diverted j asked (store whole (take (height route) q.`1) y) (store rest (take (height route) q.`1) y)
    cell tagged /\
  (store whole (take (height route) q.`1) y).[take (height route) q.`1] =
    (store rest (take (height route) q.`1) y).[take (height route) q.`1].
proof.
move=> [tables tags] known formed other.
have [tables' ->] := splits_outside _ _ _ _ _ _ _ _ (take (height route) q.`1) y tables _; last by split.
move=> tag_path; move: (tag_path); rewrite (peer_tag_whole _ formed tag_path) => ^ whole_path [sized _].
by split; [apply nodes_asked; rewrite ?sized //; have := depths | move: other; rewrite whole_path].
qed.

local lemma diverted_fresh j (q : path * digest) asked whole rest cell tagged :
  diverted j asked whole rest cell tagged => !(q \in asked) => is_peer_tag route q.`1 =>
  rank parent (q :: asked) q.`1 = j => !(q.`2 \in tagged).
proof.
move=> [_ tags] new ^ tag_path [sized _] chosen; apply/negP => /tags [p [known [other on]]].
have on' : through parent j (q :: asked) q.`1 by split=> //; apply nodes_asked; rewrite ?sized //;
  have := depths.
have same := peer_tag_alone _ _ tag_path other (through_same _ _ _ _ _ (through_later parent j q _ _ on)
  on').
by move: known; rewrite same -pairS.
qed.

local lemma no_level_settled d asked p : (rank d asked p < 0) = false.
proof. by rewrite ltzNge rank_ge0. qed.

local op forged_rank (asked : (path * digest) list) =
  let j = rank parent asked (head witness asked).`1 in if 0 <= j < max_sessions then j else 0.

declare module U <: User {-Tree, -Levels, -Divert, -MacOracle}.

local clone import PROM.FullRO as Cell with
  type in_t <- unit, type out_t <- key, op dout <- fun _ => random_key,
  type d_in_t <- unit, type d_out_t <- bool
  proof *.

local clone PlugAndPray as Guessing with
  type tval <- int, op indices <- range 0 max_sessions, type tin <- unit, type tres <- bool * int
  proof *.
realize indices_not_nil by rewrite range_ltn ?max_sessions_positive.

local module Ranked = {
  proc main() : bool * int = {
    var bit;
    bit <@ Hybrid(U).main((route, height route), 0);
    return (bit, forged_rank Tree.asked);
  }
}.

local module KeyIn (G : RO) = {
  module O = {
    proc tag(h : digest) = {
      var k; k <@ G.get(); MacOracle.tagged <- h :: MacOracle.tagged; return mac k h;
    }
  }
  proc distinguish() = {
    var h, tag, k;
    G.sample();
    MacOracle.tagged <- [];
    (h, tag) <@ MacReduction(U, O).forge(route);
    k <@ G.get();
    return tag = mac k h /\ !(h \in MacOracle.tagged);
  }
}.

local lemma key_drawn_late &m :
  Pr[EufCma(MacReduction(U)).main(route) @ &m : res] = Pr[MainD(KeyIn, LRO).distinguish() @ &m : res].
proof.
have <- : Pr[MainD(KeyIn, RO).distinguish() @ &m : res] = Pr[MainD(KeyIn, LRO).distinguish() @ &m :
  res].
- by byequiv (FullEager.RO_LRO KeyIn _) => // _; apply random_key_lossless.
byequiv => //; proc; inline *; wp; rnd {2}; wp.
call (: ={Tree.route, Tree.asked, Levels.depth, Levels.settled, Levels.table, Divert.chosen,
  MacOracle.tagged} /\
  RO.m{2}.[()] = Some MacOracle.key{1}).
- proc; seq 2 2 : (#pre /\ ={y}); first by auto.
  if => //; inline {1} 1; inline {2} 1; sp; if => //; last by inline *; auto.
  by inline *; auto => /> &1 &2; rewrite random_key_lossless domE => ->.
auto => /> k _; rewrite mem_empty get_set_sameE random_key_lossless /= =>
  j _ result tagged m drawn other _.
by rewrite domE drawn.
qed.

local equiv guess_forges : Guessing.Guess(Ranked).main ~ MainD(KeyIn, LRO).distinguish :
  ={glob U} ==> res{1}.`2.`1 /\ res{1}.`1 = res{1}.`2.`2 => res{2}.
proof.
proc; swap {1} 2 -1; inline Ranked.main Hybrid(U).main Use(U, Levels).main.
inline KeyIn(LRO).distinguish MacReduction(U, KeyIn(LRO).O).forge; wp.
seq 7 8 : (i{1} = Divert.chosen{2} /\ r{1} = route /\ Tree.route{1} = route /\
  ={q, Tree.asked} /\ tag{1} = tag0{2} /\
  Levels.depth{1} = height route /\ Levels.settled{1} = 0 /\
  diverted i{1} Tree.asked{1} Levels.table{1} Levels.table{2} RO.m{2} MacOracle.tagged{2}).
- inline *; wp.
  call (: ={Tree.route, Tree.asked, Levels.depth, Levels.settled} /\ Tree.route{1} = route /\
    Levels.depth{1} = height route /\
    Levels.settled{1} = 0 /\
    diverted Divert.chosen{2} Tree.asked{1} Levels.table{1} Levels.table{2} RO.m{2}
      MacOracle.tagged{2}).
  + proc; seq 2 2 : (#pre /\ ={y} /\ q{1} \in Tree.asked{1}).
    * by auto => &1 &2 [#] -> -> -> -> -> -> -> -> before /=; apply diverted_later.
    if => //; inline {1} 1; inline {2} 1; sp; if {2}.
    * inline *; wp; rnd; wp; skip => &1 &2 [] [#] ->> ->> ->> ->> ->> ->> ->> ->> ->> ->> ->> before ->>
        known ok [tag_path chosen] /= y -> /=.
      have [] := diverted_inside _ _ _ _ _ _ _ y before known tag_path chosen.
      by rewrite no_level_settled /= b2i0 /= /(store RO.m{2}); case: (() \in RO.m{2}) => /= _ ? ->.
    inline *; wp; rnd; wp; skip => &1 &2 [#] ->> ->> ->> ->> ->> ->> ->> ->> ->> ->> ->> before ->>
      known ok other /= y -> /=.
    rewrite no_level_settled /= b2i0 /=.
    by have [? ->] := diverted_outside _ _ _ _ _ _ _ y before known
      (asked_well_formed _ _ _ ok known) other.
  auto => &1 &2 -> /= j -> /=; split=> [|/#].
  by split=> //; apply splits_empty.
case: (bit1{1} /\ is_peer_tag route q{1}.`1 /\ !(q{1} \in Tree.asked{1}) /\
  admissible route (q{1} :: Tree.asked{1}) /\
  rank parent (q{1} :: Tree.asked{1}) q{1}.`1 = i{1}).
- rcondt {1} 1; first by auto => />; have := forging.
  inline *; rcondt {1} 5; first by auto => &1 /#.
  wp; rnd; wp; skip => &1 &2 [#] ->> _ _ ->> ->> ->> -> -> before _ tag_path new ok chosen.
  rewrite /= no_level_settled (diverted_fresh _ _ _ _ _ _ _ before new tag_path chosen) /= b2i0 /= =>
    y -> /=.
  have [_ ->] := diverted_inside _ q{2} _ _ _ _ _ y (diverted_later _ q{2} _ _ _ _ _ before)
    (mem_head _ _) tag_path chosen.
  by rewrite /store; case: (() \in RO.m{2}) => /= _ />.
seq 1 0 : (!(bit1{1} /\ i{1} = forged_rank Tree.asked{1})); last by inline *; auto => /> *;
  rewrite random_key_lossless /#.
if {1}; last by have ? := forging; skip => &1 &2 /#.
inline {1} 2; seq 4 0 : (!(bit1{1} /\ i{1} = forged_rank Tree.asked{1})).
- wp; skip => &1 &2 [#] _ -> _ _ _ _ _ _ _ + succeeds _; rewrite succeeds /forged_rank.
  have := rank_below_width route parent q{1} (q{1} :: Tree.asked{1}) _; first by have := depths; clear; smt().
  have := rank_ge0 parent (q{1} :: Tree.asked{1}) q{1}.`1.
  have := depths; have := forging; rewrite head_cons /is_peer_tag;
    move: (rank _ _ _) (admissible _ _) => j ok;
    clear; smt().
by wp; if {1}; [inline *; auto => /> *; rewrite random_key_lossless /# | auto => /#].
qed.

lemma unforgeable &m :
  Pr[Hybrid(U).main((route, height route), 0) @ &m : res] <=
    max_sessions%r * Pr[EufCma(MacReduction(U)).main(route) @ &m : res].
proof.
have some := max_sessions_positive.
have -> : Pr[Hybrid(U).main((route, height route), 0) @ &m : res] = Pr[Ranked.main() @ &m : res.`1 /\
  0 <= res.`2 < max_sessions].
- byequiv => //; proc *; inline Ranked.main; wp.
  call (: ={arg, glob U} ==> ={res}); first by sim.
  by auto => /> *; rewrite /forged_rank /=; move: (rank _ _ _) => j /#.
have /= -> := Guessing.PBound_mult Ranked (fun _ (o : bool * int) => o.`1 /\
  0 <= o.`2 < max_sessions)
  (fun _ (o : bool * int) => o.`2) () &m _.
- by move=> _ o /=; rewrite mem_range.
rewrite undup_id 1:range_uniq size_range (_ : max 0 (max_sessions - 0) = max_sessions) 1:/#
  key_drawn_late.
apply StdOrder.RealOrder.ler_wpmul2l; first smt().
by byequiv guess_forges => // /#.
qed.

end section.
