(* A key schedule below one secret, as a tree of calls to PRFs, and the hybrid that replaces it by random
   values one level at a time. A guard keeps the tree small. Nothing here knows of a protocol. *)
require import AllCore List Distr FMap.
require import Tables LazySampling MultiKey.

abstract theory GuardedTree.
  type key, secret, context.

  (* A link derives a child from its parent. It holds the other arguments of the call. *)
  type link.
  type path = link list.

  (* What a game hands to the reductions. It says which tree is meant. *)
  type route.

  op random_key : key distr.
  op random_root : route -> secret distr.

  (* The root is a secret and no key, so the first link of a path is taken by `sprout`. *)
  op sprout : secret -> path -> key.
  op follow : key -> link -> key.

  (* A query is a path and a context. It is answered with what `finish` makes of the leaf. *)
  op finish : path * context -> key -> key.

  op walk (node : key) (p : path) = foldl follow node p.

  op grow (root : secret) (p : path) = walk (sprout root p) (drop 1 p).

  (* ---- The queries that a user may make ---- *)

  op well_formed : route -> path -> bool.

  (* No route has inner nodes at this depth. Above it, `width` bounds their number at each depth. *)
  op max_height : int.
  op width : route * int -> int.

  (* Any further limit, and that on the number of queries. *)
  op is_modest : route -> (path * context) list -> bool.
  op max_queries : int.

  (* The inner nodes at depth d that the queries pass through. *)
  op node_at (d : int) (q : path * context) = if d < size q.`1 then Some (take d q.`1) else None.
  op nodes (d : int) = firsts (node_at d).

  (* No query ends at an inner node, and there are few of everything. *)
  op [smt_opaque] admissible (r : route) (asked : (path * context) list) =
    (forall q, q \in asked => well_formed r q.`1 /\ !(q.`1 \in nodes (size q.`1) asked)) /\
    (forall d, 1 <= d < max_height => size (nodes d asked) <= width (r, d)) /\
    is_modest r asked /\ size asked <= max_queries.

  module type Source = {
    proc value(q : path * context) : key
  }.

  module type Schedule = {
    proc ask(q : path * context) : key
    proc is_new(q : path * context) : bool
  }.

  module Tree = {
    var route : route
    var asked : (path * context) list
    var answers : (path * context, key) fmap
    var root : secret

    proc reset(r : route) = {
      route <- r;
      asked <- [];
      answers <- empty;
    }
  }.

  module RealTree : Source = {
    proc value(q : path * context) : key = {
      return finish q (grow Tree.root q.`1);
    }
  }.

  (* It passes on each query once, and only while they are admissible. *)
  module Guard (S : Source) : Schedule = {
    import var Tree

    proc ask(q : path * context) : key = {
      var y;
      if (q \notin answers /\ admissible route (q :: asked)) {
        asked <- q :: asked;
        y <@ S.value(q);
        answers.[q] <- y;
      }
      return oget answers.[q];
    }

    proc is_new(q : path * context) : bool = {
      return q \notin answers /\ admissible route (q :: asked);
    }
  }.

  (* ---- A user of the tree ---- *)

  module type User (S : Schedule) = {
    proc main(r : route) : bool
  }.

  module Use (U : User) (S : Source) = {
    proc main(r : route) : bool = {
      var bit;
      Tree.reset(r);
      bit <@ U(Guard(S)).main(r);
      return bit;
    }
  }.

  module WithRealTree (U : User) = {
    proc main(r : route) : bool = {
      var bit;
      Tree.root <$ random_root r;
      bit <@ Use(U, RealTree).main(r);
      return bit;
    }
  }.

  (* ---- The hybrids: all nodes at `depth` are random, and so are all leaves above it ---- *)

  module Levels = {
    var depth : int
    var table : (path, key) fmap

    proc reset(d : int) = {
      depth <- d;
      table <- empty;
    }

    proc value(q : path * context) : key = {
      var y;
      y <$ random_key;
      table <- store table (take depth q.`1) y;
      return finish q (walk (oget table.[take depth q.`1]) (drop depth q.`1));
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

  (* ---- The reduction for one level. Each inner node at the depth is one of a PRF's keys. ---- *)

  module type Children = {
    proc child(i : int, l : link) : key
  }.

  module Split (C : Children) : Source = {
    import var Levels

    proc value(q : path * context) : key = {
      var y;
      if (depth < size q.`1) {
        y <@ C.child(index (take depth q.`1) (nodes depth Tree.asked), nth witness q.`1 depth);
        y <- finish q (walk y (drop (depth + 1) q.`1));
      } else {
        y <@ Levels.value(q);
      }
      return y;
    }
  }.

  module OneLevel (U : User) (C : Children) = {
    proc guess(advice : route * int) : bool = {
      var bit;
      Levels.reset(advice.`2);
      bit <@ Use(U, Split(C)).main(advice.`1);
      return bit;
    }
  }.

  lemma nodes_mem d asked p :
    p \in nodes d asked <=> exists q, q \in asked /\ d < size q.`1 /\ p = take d q.`1.
  proof. by rewrite firsts_mem; apply exists_eq => q /=; rewrite /node_at /#. qed.

  lemma nodes_cons d (q : path * context) asked :
    nodes d (q :: asked) = if d < size q.`1 then enter (nodes d asked) (take d q.`1) else nodes d asked.
  proof. by rewrite /nodes /= /node_at; case: (d < size q.`1). qed.

  lemma newest_well_formed r (q : path * context) asked : admissible r (q :: asked) => well_formed r q.`1.
  proof. by case=> /(_ q _) // []. qed.

  (* ---- The nodes at depth d are an oracle's keys ---- *)

  op as_keys (d : int) (asked : (path * context) list) whole (rest : (path, key) fmap) keys =
    splits predT idfun (fun i _ => i) (nodes d asked) whole rest keys /\
    forall p, rest.[p] <> None => p \in unzip1 asked.

  lemma as_keys_empty d : as_keys d [] empty empty empty.
  proof. by split; [apply splits_empty | smt(emptyE)]. qed.

  lemma inner_number r d (q : path * context) asked : 1 <= d < max_height =>
    admissible r (q :: asked) => d < size q.`1 =>
    0 <= index (take d q.`1) (nodes d (q :: asked)) < width (r, d).
  proof. by move=> level [_ [/(_ d level) + _]] long; rewrite nodes_cons long /=; apply entered_below. qed.

  lemma as_keys_inner r d (q : path * context) asked whole rest keys y : 1 <= d < max_height =>
    admissible r (q :: asked) => d < size q.`1 => as_keys d asked whole rest keys =>
    let i = index (take d q.`1) (nodes d (q :: asked)) in
    as_keys d (q :: asked) (store whole (take d q.`1) y) rest (store keys i y) /\
    walk (oget (store whole (take d q.`1) y).[take d q.`1]) (drop d q.`1) =
    walk (follow (oget (store keys i y).[i]) (nth witness q.`1 d)) (drop (d + 1) q.`1).
  proof.
  move=> level [leaves _] long [before short]; have := splits_enter _ _ _ _ _ _ _ (take d q.`1) before _.
  - move=> p _ @/idfun -> _; apply negbNE; apply/negP => /short /mapP [q' [old same]].
    have [_] := leaves q' _; first by rewrite in_cons old.
    by rewrite -same size_takel 1:/# nodes_cons long /= enter_mem.
  move=> entered; have /= [] := splits_inside _ _ _ _ _ _ _ (take d q.`1) y entered _ _ _ => //.
  - by rewrite enter_mem.
  rewrite /as_keys nodes_cons long /idfun /= => -> -> /=.
  by split=> [p /short ->|] //; rewrite (drop_nth witness) // /#.
  qed.

  lemma as_keys_leaf r d (q : path * context) asked whole rest keys y :
    admissible r (q :: asked) => !(d < size q.`1) => 0 <= d => as_keys d asked whole rest keys =>
    as_keys d (q :: asked) (store whole (take d q.`1) y) (store rest (take d q.`1) y) keys /\
    (store whole (take d q.`1) y).[take d q.`1] = (store rest (take d q.`1) y).[take d q.`1].
  proof.
  move=> [/(_ q _) // [_ leaf] _] shallow ge0_d [before short]; rewrite take_oversize 1:/#.
  have [] := splits_outside _ _ _ _ _ _ _ q.`1 y before _.
  - move: leaf; apply contra => -[_] @/idfun ^ /nodes_mem [q' [_ [long same]]].
    have -> : size q.`1 = d by rewrite same size_takel /#.
    by rewrite nodes_cons shallow.
  by rewrite /as_keys nodes_cons shallow /= => -> -> /= p; rewrite store_get; have := short p; clear; smt().
  qed.

  (* ---- Their children are its random outputs ---- *)

  op is_child (d : int) (p : path) = size p = d + 1.

  op as_outputs (d : int) asked whole (rest : (path, key) fmap) table =
    splits (is_child d) (take d) (fun i p => (i, nth witness p d)) (nodes d asked) whole rest table /\
    forall p, is_child d p => rest.[p] = None.

  lemma as_outputs_empty d : as_outputs d [] empty empty empty.
  proof. by split; [apply splits_empty | smt(emptyE)]. qed.

  lemma as_outputs_inner d (q : path * context) asked whole rest table y : 0 <= d =>
    d < size q.`1 => as_outputs d asked whole rest table =>
    let x = (index (take d q.`1) (nodes d (q :: asked)), nth witness q.`1 d) in
    as_outputs d (q :: asked) (store whole (take (d + 1) q.`1) y) rest (store table x y) /\
    (store whole (take (d + 1) q.`1) y).[take (d + 1) q.`1] = (store table x y).[x].
  proof.
  move=> ge0_d long [before free].
  have last_link : nth witness (take (d + 1) q.`1) d = nth witness q.`1 d by rewrite nth_take /#.
  have shorter : take d (take (d + 1) q.`1) = take d q.`1 by rewrite take_take /#.
  have entered := splits_enter _ _ _ _ _ _ _ (take d q.`1) before _; first by move=> p /free.
  have /= := splits_inside _ _ _ _ _ _ _ (take (d + 1) q.`1) y entered _ _ _.
  - by rewrite /is_child size_takel /#.
  - by rewrite shorter enter_mem.
  - move=> i j p sized /= [-> +] /=; rewrite last_link shorter => back front.
    by rewrite -(take_size p) sized !(take_nth witness) 1,2:/# front back.
  by rewrite /as_outputs nodes_cons long last_link shorter /= => -[-> ->].
  qed.

  lemma as_outputs_leaf d (q : path * context) asked whole rest table y :
    !(d < size q.`1) => as_outputs d asked whole rest table =>
    as_outputs d (q :: asked) (store whole (take (d + 1) q.`1) y) (store rest (take d q.`1) y) table /\
    walk (oget (store whole (take (d + 1) q.`1) y).[take (d + 1) q.`1]) (drop (d + 1) q.`1) =
    walk (oget (store rest (take d q.`1) y).[take d q.`1]) (drop d q.`1).
  proof.
  move=> shallow [before free]; rewrite !take_oversize ?drop_oversize 1..4:/#.
  have other : !is_child d q.`1 by rewrite /is_child; move: shallow; clear; smt().
  have [] := splits_outside _ _ _ _ _ _ _ q.`1 y before _; first by rewrite other.
  rewrite /as_outputs nodes_cons shallow /= => -> -> /= p ^ child /free; rewrite store_get => ->.
  by move: other child; move: (is_child d); clear; smt().
  qed.

  (* Two sources of children that agree on the links of one level look the same to a user. *)
  lemma same_children (U <: User {-Tree, -Levels})
      (C1 <: Children {-U, -Tree, -Levels}) (C2 <: Children {-U, -Tree, -Levels})
      (inv : glob C1 -> glob C2 -> bool) (fits : link -> bool) r d :
    (forall p, well_formed r p => d < size p => fits (nth witness p d)) =>
    equiv [C1.child ~ C2.child :
      ={arg} /\ fits arg{1}.`2 /\ inv (glob C1){1} (glob C2){2} ==> ={res} /\
        inv (glob C1){1} (glob C2){2}] =>
    equiv [OneLevel(U, C1).guess ~ OneLevel(U, C2).guess :
      ={arg, glob U} /\ arg{1} = (r, d) /\ inv (glob C1){1} (glob C2){2} ==> ={res}].
  proof.
  move=> fitting agree; proc; inline *; wp.
  call (: ={Tree.route, Tree.asked, Tree.answers, glob Levels} /\ (Tree.route, Levels.depth){1} = (r, d) /\
    inv (glob C1){1} (glob C2){2}); [| by proc; auto | by auto].
  proc; if => //; inline *; seq 2 2 : (={q, q0, Tree.route, Tree.asked, Tree.answers, glob Levels} /\
    (Tree.route, Levels.depth){1} = (r, d) /\ inv (glob C1){1} (glob C2){2} /\ well_formed Tree.route{1} q0{1}.`1).
  - by auto; smt(newest_well_formed).
  by if => //; [wp; call agree; skip => /> /# | auto].
  qed.

  (* ---- From one hybrid to the next, if `follow` is a PRF ----
     A protocol clones this within a section, and shows by `same_children` that on the links of a level
     its own assumption is this one. *)

  abstract theory LevelHop.
    clone MultiKeyPrf as LinkPrf with
      type key <- key, type argument <- link, type output <- key, type advice <- route * int,
      op f <- follow, op random_key <- fun _ => random_key, op random_output <- random_key, op max_keys <- width
      proof *.

    module ByLink (O : LinkPrf.Functions) = {
      proc child(i : int, l : link) = { var y; y <@ O.evaluate(i, l); return y; }
    }.

    module LevelReduction (U : User) (O : LinkPrf.Functions) = OneLevel(U, ByLink(O)).

    section.

    declare module U <: User {-Tree, -Levels, -LinkPrf.Oracles}.

    local lemma real_children r d &m : 1 <= d < max_height =>
      Pr[LinkPrf.MultiGame(LevelReduction(U)).main(true, (r, d)) @ &m : res] = Pr[Hybrid(U).main(r, d) @ &m : res].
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

    local lemma random_children r d &m : 1 <= d < max_height =>
      Pr[LinkPrf.MultiGame(LevelReduction(U)).main(false, (r, d)) @ &m : res] = Pr[Hybrid(U).main(r, d + 1) @ &m : res].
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

    lemma level_hop real r d &m : 1 <= d < max_height =>
      Pr[LinkPrf.MultiGame(LevelReduction(U)).main(real, (r, d)) @ &m : res] =
      Pr[Hybrid(U).main(r, if real then d else d + 1) @ &m : res].
    proof. by move=> level; case: real => _; [apply real_children | apply random_children]. qed.

    end section.
  end LevelHop.
end GuardedTree.
