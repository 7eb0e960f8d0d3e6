(* Paths, and a table of random nodes of which one part is kept in a second table. *)
require import AllCore List FMap.
require import Session Primitives Variants Assumptions KeyTree.

lemma store_get (t : ('a, key) fmap) x y z :
  (store t x y).[z] = if z = x /\ t.[x] = None then Some y else t.[z].
proof. by rewrite /store domE; case: (t.[x] = None) => //=; rewrite get_setE. qed.

lemma nodes_mem d asked p :
  p \in nodes d asked <=> exists q, q \in asked /\ d < size q.`1 /\ p = take d q.`1.
proof.
elim: asked p => //= q older ih p.
suff -> : (p \in if d < size q.`1 /\ !(take d q.`1 \in nodes d older)
  then rcons (nodes d older) (take d q.`1) else nodes d older) <=>
    (d < size q.`1 /\ p = take d q.`1) \/ p \in nodes d older.
- rewrite ih; split=> [[?|[q' [known ?]]]|[q' [[->|known] ?]]];
    [by exists q | by exists q'; rewrite known | by left | by right; exists q'].
case: (d < size q.`1) => //= _; case: (take d q.`1 \in nodes d older) => /= [known|_];
  last by rewrite mem_rcons.
by split=> [->|[->|]].
qed.

lemma nodes_uniq d asked : uniq (nodes d asked).
proof. by elim: asked => //= q older ih; smt(rcons_uniq). qed.

lemma nodes_asked d (q : path * digest) asked : q \in asked => d < size q.`1 =>
  take d q.`1 \in nodes d asked.
proof. by move=> known long; apply nodes_mem; exists q. qed.

lemma asked_well_formed r (q : path * digest) asked : admissible r asked => q \in asked =>
  well_formed q.`1.
proof. by case=> /allP each _ /each. qed.

lemma rank_ge0 d asked p : 0 <= rank d asked p.
proof. exact index_ge0. qed.

lemma rank_below_width r d (q : path * digest) asked :
  0 <= d < 6 => admissible r asked => q \in asked => d < size q.`1 => rank d asked q.`1 < width r d.
proof.
move=> level [_ /(_ d level) few] known /(nodes_asked d q asked known).
by rewrite /rank -index_mem /#.
qed.

lemma walk_drop y (p : path) d : 0 <= d < size p =>
  walk y (drop d p) = walk (follow y (nth witness p d)) (drop (d + 1) p).
proof. by move=> within; rewrite (drop_nth witness). qed.

(* The path goes through the j-th node at depth d. *)
op through (d j : int) (asked : (path * digest) list) (p : path) =
  take d p \in nodes d asked /\ rank d asked p = j.

lemma through_later d j q asked p : through d j asked p => through d j (q :: asked) p.
proof.
rewrite /through /rank /= => -[known chosen].
by case: (d < size q.`1 /\ !(take d q.`1 \in nodes d asked)) => // _;
  rewrite -cats1 mem_cat index_cat known.
qed.

lemma through_same d j asked p p' : through d j asked p => through d j asked p' =>
  take d p = take d p'.
proof. by rewrite /through /rank; smt(nth_index). qed.

(* `whole` is `rest`, but for the owned paths through one node, whose values are in `part`. *)
op splits (owned : path -> bool) (slot : path -> 'x) (d j : int) asked
    (whole rest : (path, key) fmap) (part : ('x, key) fmap) =
  (forall p, whole.[p] = if owned p /\ through d j asked p then part.[slot p] else rest.[p]) /\
  (forall p, owned p => !(take d p \in nodes d asked) => rest.[p] = None) /\
  (size (nodes d asked) <= j => part = empty).

lemma splits_empty owned (slot : path -> 'x) d j : splits owned slot d j [] empty empty empty.
proof. by rewrite /splits /through /=; smt(emptyE). qed.

lemma splits_later owned (slot : path -> 'x) d j q asked whole rest part :
  splits owned slot d j asked whole rest part => splits owned slot d j (q :: asked) whole rest part.
proof.
rewrite /splits /through /rank /=; case: (d < size q.`1 /\ !(take d q.`1 \in nodes d asked)) =>
  // -[_].
move: (nodes d asked) (take d q.`1) => ns n new [values [unset untouched]].
split=> [p|]; last by rewrite size_rcons; split=> [p|/#]; rewrite mem_rcons /= /#.
by rewrite values -cats1 mem_cat index_cat /= index_cons; smt(emptyE).
qed.

lemma splits_inside owned (slot : path -> 'x) d j asked whole rest part p y :
  splits owned slot d j asked whole rest part => owned p => through d j asked p =>
  (forall p', owned p' => take d p' = take d p => slot p' = slot p => p' = p) =>
  splits owned slot d j asked (store whole p y) rest (store part (slot p) y) /\
  (store whole p y).[p] = (store part (slot p) y).[slot p].
proof.
move=> [values [unset _]] mine on alone; split; last by rewrite !store_get values mine on.
split=> [p'|]; last by rewrite /through /rank -index_mem in on; smt().
by rewrite !store_get !values; have := through_same d j asked p' p; smt().
qed.

lemma splits_outside owned (slot : path -> 'x) d j asked whole rest part p y :
  splits owned slot d j asked whole rest part =>
  (owned p => take d p \in nodes d asked /\ rank d asked p <> j) =>
  splits owned slot d j asked (store whole p y) (store rest p y) part /\
  (store whole p y).[p] = (store rest p y).[p].
proof.
move=> [values [unset untouched]] off; split; last by rewrite !store_get values /#.
by split=> [p'|]; [|split=> // p']; rewrite !store_get ?values /#.
qed.
