(* In the random tree, a server's Finished that was never asked for is a forged MAC: the paper's
   game B8. *)
require import AllCore List Distr FMap StdOrder.
require import Primitives Assumptions KeyTree Tables RandomTree.
require PROM PlugAndPray.

lemma server_tag_alone (p p' : path) :
  is_server_tag p => is_server_tag p' => take 3 p' = take 3 p => p' = p.
proof.
move=> [sized ends] [sized' ends'] front; rewrite -(take_size p) -(take_size p') sized sized'.
rewrite !(take_nth witness 3) ?sized ?sized' // front.
by move: ends ends'; rewrite -!nth_last sized sized' /= => -> ->.
qed.

lemma server_tag_whole (p : path) : well_formed p => is_server_tag (take 4 p) => take 4 p = p.
proof.
move=> [_ /(_ 3) formed] [sized]; rewrite -nth_last sized /= nth_take // => ends.
by apply take_oversize; move: sized formed; rewrite size_take // ends /is_leaf /get_as_Expand /= /#.
qed.

(* The tables of the random tree and of the reduction, and what the MAC's oracle was asked. *)
op diverted (j : int) asked whole rest (cell : (unit, key) fmap) (tagged : digest list) =
  splits is_server_tag (fun _ => ()) 3 j asked whole rest cell /\
  forall h, h \in tagged => exists p, (p, h) \in asked /\ is_server_tag p /\ through 3 j asked p.

lemma diverted_later j q asked whole rest cell tagged :
  diverted j asked whole rest cell tagged => diverted j (q :: asked) whole rest cell tagged.
proof.
case=> tables tags; split=> [|h /tags [p [known [server on]]]]; first exact splits_later.
by exists p; rewrite in_cons known server through_later.
qed.

lemma diverted_inside j (q : path * digest) asked whole rest cell tagged y :
  diverted j asked whole rest cell tagged => q \in asked => is_server_tag q.`1 =>
    rank 3 asked q.`1 = j =>
  diverted j asked (store whole (take 4 q.`1) y) rest (store cell () y) (q.`2 :: tagged) /\
  finish q (walk (oget (store whole (take 4 q.`1) y).[take 4 q.`1]) (drop 4 q.`1)) =
  mac (oget (store cell () y).[()]) q.`2.
proof.
move=> [tables tags] known ^ server [sized ends] chosen.
have on : through 3 j asked q.`1 by split=> //; apply nodes_asked; rewrite ?sized.
rewrite take_oversize ?drop_oversize ?sized //.
have [tables' ->] := splits_inside _ _ _ _ _ _ _ _ _ y tables server on _.
- by move=> p' other front _; apply server_tag_alone.
rewrite /finish /is_finished_key ends /walk /=; split=> // h /= [->|/tags //].
by exists q.`1; rewrite server on -pairS.
qed.

lemma diverted_outside j (q : path * digest) asked whole rest cell tagged y :
  diverted j asked whole rest cell tagged => q \in asked => well_formed q.`1 =>
  !(is_server_tag q.`1 /\ rank 3 asked q.`1 = j) =>
  diverted j asked (store whole (take 4 q.`1) y) (store rest (take 4 q.`1) y) cell tagged /\
  (store whole (take 4 q.`1) y).[take 4 q.`1] = (store rest (take 4 q.`1) y).[take 4 q.`1].
proof.
move=> [tables tags] known formed other.
have [tables' ->] := splits_outside _ _ _ _ _ _ _ _ (take 4 q.`1) y tables _; last by split.
move=> server; move: (server); rewrite (server_tag_whole _ formed server) => ^ whole_path [sized _].
by split; [apply nodes_asked; rewrite ?sized | move: other; rewrite whole_path].
qed.

lemma diverted_fresh j (q : path * digest) asked whole rest cell tagged :
  diverted j asked whole rest cell tagged => !(q \in asked) => is_server_tag q.`1 =>
  rank 3 (q :: asked) q.`1 = j => !(q.`2 \in tagged).
proof.
move=> [_ tags] new ^ server [sized _] chosen; apply/negP => /tags [p [known [other on]]].
have on' : through 3 j (q :: asked) q.`1 by split=> //; apply nodes_asked; rewrite ?sized.
have same := server_tag_alone _ _ server other (through_same _ _ _ _ _ (through_later 3 j q _ _ on)
  on').
by move: known; rewrite same -pairS.
qed.

lemma no_level_settled d asked p : (rank d asked p < 0) = false.
proof. by rewrite ltzNge rank_ge0. qed.

op forged_rank (asked : (path * digest) list) =
  let j = rank 3 asked (head witness asked).`1 in if 0 <= j < max_sessions then j else 0.

section.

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
    bit <@ Hybrid(U).main((Explicit, 4), 0);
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
    (h, tag) <@ MacReduction(U, O).forge();
    k <@ G.get();
    return tag = mac k h /\ !(h \in MacOracle.tagged);
  }
}.

local lemma key_drawn_late &m :
  Pr[EufCma(MacReduction(U)).main() @ &m : res] = Pr[MainD(KeyIn, LRO).distinguish() @ &m : res].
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
seq 7 7 : (i{1} = Divert.chosen{2} /\ r{1} = Explicit /\ Tree.route{1} = Explicit /\
  ={q, Tree.asked} /\ tag{1} = tag0{2} /\
  Levels.depth{1} = 4 /\ Levels.settled{1} = 0 /\
  diverted i{1} Tree.asked{1} Levels.table{1} Levels.table{2} RO.m{2} MacOracle.tagged{2}).
- inline *; wp.
  call (: ={Tree.route, Tree.asked, Levels.depth, Levels.settled} /\ Levels.depth{1} = 4 /\
    Levels.settled{1} = 0 /\
    diverted Divert.chosen{2} Tree.asked{1} Levels.table{1} Levels.table{2} RO.m{2}
      MacOracle.tagged{2}).
  + proc; seq 2 2 : (#pre /\ ={y} /\ q{1} \in Tree.asked{1}).
    * by auto => &1 &2 [#] -> -> -> -> -> -> -> before /=; apply diverted_later.
    if => //; inline {1} 1; inline {2} 1; sp; if {2}.
    * inline *; wp; rnd; wp; skip => &1 &2 [] [#] ->> ->> ->> ->> ->> ->> ->> ->> ->> ->> before ->>
        known ok [server chosen] /= y -> /=.
      have [] := diverted_inside _ _ _ _ _ _ _ y before known server chosen.
      by rewrite no_level_settled /= b2i0 /= /(store RO.m{2}); case: (() \in RO.m{2}) => /= _ ? ->.
    inline *; wp; rnd; wp; skip => &1 &2 [#] ->> ->> ->> ->> ->> ->> ->> ->> ->> ->> before ->>
      known ok other /= y -> /=.
    rewrite no_level_settled /= b2i0 /=.
    by have [? ->] := diverted_outside _ _ _ _ _ _ _ y before known
      (asked_well_formed _ _ _ ok known) other.
  auto => &1 &2 -> /= j -> /=; split=> [|/#].
  by split=> //; apply splits_empty.
case: (bit1{1} /\ is_server_tag q{1}.`1 /\ !(q{1} \in Tree.asked{1}) /\
  admissible Explicit (q{1} :: Tree.asked{1}) /\
  rank 3 (q{1} :: Tree.asked{1}) q{1}.`1 = i{1}).
- rcondt {1} 1; first by auto.
  inline *; rcondt {1} 5; first by auto => &1 /#.
  wp; rnd; wp; skip => &1 &2 [#] ->> _ _ ->> ->> ->> -> -> before _ server new ok chosen.
  rewrite /= no_level_settled (diverted_fresh _ _ _ _ _ _ _ before new server chosen) /= b2i0 /= =>
    y -> /=.
  have [_ ->] := diverted_inside _ q{2} _ _ _ _ _ y (diverted_later _ q{2} _ _ _ _ _ before)
    (mem_head _ _) server chosen.
  by rewrite /store; case: (() \in RO.m{2}) => /= _ />.
seq 1 0 : (!(bit1{1} /\ i{1} = forged_rank Tree.asked{1})); last by inline *; auto => /> *;
  rewrite random_key_lossless /#.
if {1}; last by skip => &1 &2 /#.
inline {1} 2; seq 4 0 : (!(bit1{1} /\ i{1} = forged_rank Tree.asked{1})).
- wp; skip => &1 &2 [#] _ _ _ _ _ _ _ _ _ + succeeds ->; rewrite succeeds /forged_rank.
  have := rank_below_width Explicit 3 q{1} (q{1} :: Tree.asked{1}) _ => //;
    have := rank_ge0 3 (q{1} :: Tree.asked{1}) q{1}.`1.
  rewrite head_cons /width /kem_of /is_server_tag; move: (rank _ _ _) (admissible _ _) => j ok;
    clear; smt().
by wp; if {1}; [inline *; auto => /> *; rewrite random_key_lossless /# | auto => /#].
qed.

lemma unforgeable &m :
  Pr[Hybrid(U).main((Explicit, 4), 0) @ &m : res] <=
    max_sessions%r * Pr[EufCma(MacReduction(U)).main() @ &m : res].
proof.
have some := max_sessions_positive.
have -> : Pr[Hybrid(U).main((Explicit, 4), 0) @ &m : res] = Pr[Ranked.main() @ &m : res.`1 /\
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
