(* A table of random nodes, of which a part is kept by an oracle that knows them by number. *)
require import AllCore List FMap.
require import Tables Session Primitives Variants Assumptions KeyTree.

lemma nodes_mem d asked p :
  p \in nodes d asked <=> exists q, q \in asked /\ d < size q.`1 /\ p = take d q.`1.
proof. by rewrite firsts_mem; apply exists_eq => q /=; rewrite /node_at /#. qed.

lemma nodes_cons d (q : path * digest) asked :
  nodes d (q :: asked) = if d < size q.`1 then enter (nodes d asked) (take d q.`1) else nodes d asked.
proof. by rewrite /nodes /= /node_at; case: (d < size q.`1). qed.

lemma tag_keys_cons r (q : path * digest) asked :
  tag_keys r (q :: asked) = if is_peer_tag r q.`1 then enter (tag_keys r asked) q.`1 else tag_keys r asked.
proof. by rewrite /tag_keys /= /tag_key_at; case: (is_peer_tag r q.`1). qed.

lemma newest_well_formed r (q : path * digest) asked : admissible r (q :: asked) => well_formed r q.`1.
proof. by case=> /(_ q _) // []. qed.

lemma entered_below (known : path list) p bound : size (enter known p) <= bound =>
  0 <= index p (enter known p) < bound.
proof. by have := index_mem p (enter known p); rewrite enter_mem index_ge0 /#. qed.

(* `whole` is `rest`, but for the owned paths whose node is known. Those are in `part`, at a place
   that has the number of the node. *)
op splits (owned : path -> bool) (node : path -> path) (place : int -> path -> 'x) (known : path list)
    (whole rest : (path, key) fmap) (part : ('x, key) fmap) =
  (forall p, whole.[p] = if owned p /\ node p \in known then part.[place (index (node p) known) p] else rest.[p]) /\
  forall i p, owned p => size known <= i => part.[place i p] = None.

lemma splits_empty owned node (place : int -> path -> 'x) : splits owned node place [] empty empty empty.
proof. by rewrite /splits /=; smt(emptyE). qed.

lemma splits_enter owned node (place : int -> path -> 'x) known whole rest part n :
  splits owned node place known whole rest part =>
  (forall p, owned p => node p = n => !(n \in known) => rest.[p] = None) =>
  splits owned node place (enter known n) whole rest part.
proof.
case: (n \in known) => [old|^ new /enter_new [last_ longer] [values unset] /= free]; first by rewrite /enter old.
split=> [p|/#]; rewrite values enter_mem; have := enter_index known n (node p).
by have := unset (size known) p; have := free p; move: new last_; clear; smt().
qed.

lemma splits_inside owned node (place : int -> path -> 'x) known whole rest part p y :
  splits owned node place known whole rest part => owned p => node p \in known =>
  (forall i j p', owned p' => place i p' = place j p => i = j /\ (node p' = node p => p' = p)) =>
  let x = place (index (node p) known) p in
  splits owned node place known (store whole p y) rest (store part x y) /\
  (store whole p y).[p] = (store part x y).[x].
proof.
move=> [values unset] mine on alone /=; split; last by rewrite !store_get values mine on.
split=> [p'|i p' other late]; rewrite !store_get ?values.
- have := alone (index (node p') known) (index (node p) known) p'.
  have := nth_index witness (node p) known on; have := nth_index witness (node p') known.
  by move: mine on; clear; smt().
have := alone i (index (node p) known) p' other; have := unset i p' other late.
by move: on late; rewrite -index_mem; clear; smt().
qed.

lemma splits_outside owned node (place : int -> path -> 'x) known whole rest part p y :
  splits owned node place known whole rest part => !(owned p /\ node p \in known) =>
  splits owned node place known (store whole p y) (store rest p y) part /\
  (store whole p y).[p] = (store rest p y).[p].
proof.
move=> [values unset] off; split; last by rewrite !store_get values off.
by split=> // p'; rewrite !store_get !values; move: off; clear; smt().
qed.

(* ---- The nodes at depth d are an oracle's keys ---- *)

op as_keys (d : int) (asked : (path * digest) list) whole (rest : (path, key) fmap) keys =
  splits predT idfun (fun i _ => i) (nodes d asked) whole rest keys /\
  forall p, rest.[p] <> None => p \in unzip1 asked.

lemma as_keys_empty d : as_keys d [] empty empty empty.
proof. by split; [apply splits_empty | smt(emptyE)]. qed.

lemma inner_number r d (q : path * digest) asked : 1 <= d < 6 => admissible r (q :: asked) => d < size q.`1 =>
  0 <= index (take d q.`1) (nodes d (q :: asked)) < width (r, d).
proof. by move=> level [_ [/(_ d level) + _]] long; rewrite nodes_cons long /=; apply entered_below. qed.

lemma as_keys_inner r d (q : path * digest) asked whole rest keys y : 1 <= d < 6 =>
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

lemma as_keys_leaf r d (q : path * digest) asked whole rest keys y :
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

lemma as_outputs_inner d (q : path * digest) asked whole rest table y : 0 <= d =>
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

lemma as_outputs_leaf d (q : path * digest) asked whole rest table y :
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
