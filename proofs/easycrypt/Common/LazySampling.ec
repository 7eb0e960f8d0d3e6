(* A table of random nodes, of which a part is kept by an oracle that knows them by number. *)
require import AllCore List FMap.
require import Tables.

lemma entered_below (known : 'p list) p bound : size (enter known p) <= bound =>
  0 <= index p (enter known p) < bound.
proof. by have := index_mem p (enter known p); rewrite enter_mem index_ge0 /#. qed.

(* `whole` is `rest`, but for the owned paths whose node is known. Those are in `part`, at a place
   that has the number of the node. *)
op splits (owned : 'p -> bool) (node : 'p -> 'p) (place : int -> 'p -> 'x) (known : 'p list)
    (whole rest : ('p, 'k) fmap) (part : ('x, 'k) fmap) =
  (forall p, whole.[p] = if owned p /\ node p \in known then part.[place (index (node p) known) p] else rest.[p]) /\
  forall i p, owned p => size known <= i => part.[place i p] = None.

lemma splits_empty owned node (place : int -> 'p -> 'x) :
  splits owned node place [] empty<:'p, 'k> empty empty.
proof. by rewrite /splits /=; smt(emptyE). qed.

lemma splits_enter owned node (place : int -> 'p -> 'x) known (whole : ('p, 'k) fmap) rest part n :
  splits owned node place known whole rest part =>
  (forall p, owned p => node p = n => !(n \in known) => rest.[p] = None) =>
  splits owned node place (enter known n) whole rest part.
proof.
case: (n \in known) => [old|^ new /enter_new [last_ longer] [values unset] /= free]; first by rewrite /enter old.
split=> [p|/#]; rewrite values enter_mem; have := enter_index known n (node p).
by have := unset (size known) p; have := free p; move: new last_; clear; smt().
qed.

lemma splits_inside owned node (place : int -> 'p -> 'x) known whole rest part p (y : 'k) :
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

lemma splits_outside owned node (place : int -> 'p -> 'x) known whole rest part p (y : 'k) :
  splits owned node place known whole rest part => !(owned p /\ node p \in known) =>
  splits owned node place known (store whole p y) (store rest p y) part /\
  (store whole p y).[p] = (store rest p y).[p].
proof.
move=> [values unset] off; split; last by rewrite !store_get values off.
by split=> // p'; rewrite !store_get !values; move: off; clear; smt().
qed.
