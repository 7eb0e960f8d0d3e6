(* Finite maps and lists as the reductions use them: to remember, to number, and to find collisions. *)
require import AllCore List FMap.

(* An entry, once made, stays. *)
op store (table : ('a, 'b) fmap) (x : 'a) (y : 'b) = if x \in table then table else table.[x <- y].

lemma store_get (t : ('a, 'b) fmap) x y z :
  (store t x y).[z] = if z = x /\ t.[x] = None then Some y else t.[z].
proof. by rewrite /store domE; case: (t.[x] = None) => //=; rewrite get_setE. qed.

(* ---- Numbering ---- *)

op enter (known : 'b list) (x : 'b) = if x \in known then known else rcons known x.

(* What f finds in a history that has the newest first: each once, oldest first. *)
op firsts (f : 'a -> 'b option) (history : 'a list) : 'b list =
  with history = [] => []
  with history = q :: older => oapp (enter (firsts f older)) (firsts f older) (f q).

lemma enter_mem (known : 'b list) x y : y \in enter known x <=> y = x \/ y \in known.
proof. by rewrite /enter; case: (x \in known); rewrite ?mem_rcons /#. qed.

lemma enter_index (known : 'b list) x y : y \in known => index y (enter known x) = index y known.
proof. by rewrite /enter; case: (x \in known) => // _ old; rewrite -cats1 index_cat old. qed.

lemma enter_new (known : 'b list) x : !(x \in known) =>
  index x (enter known x) = size known /\ size (enter known x) = size known + 1.
proof. by move=> new; rewrite /enter new /= size_rcons -cats1 index_cat new index_head. qed.

lemma firsts_mem (f : 'a -> 'b option) history x :
  x \in firsts f history <=> exists q, q \in history /\ f q = Some x.
proof.
elim: history => //= q older ih.
have -> : (x \in oapp (enter (firsts f older)) (firsts f older) (f q)) <=> f q = Some x \/ x \in firsts f older.
- by case: (f q) => //= y; rewrite enter_mem (eq_sym y).
rewrite ih; split=> [[?|[q' [known ?]]]|[q' [[->|known] ?]]];
  [by exists q | by exists q'; rewrite known | by left | by right; exists q'].
qed.

lemma firsts_uniq (f : 'a -> 'b option) history : uniq (firsts f history).
proof. by elim: history => //= q older ih; case: (f q) => //= x; rewrite /enter; smt(rcons_uniq). qed.

(* ---- Collisions, in one pass ---- *)

op [opaque smt_opaque] index_by (f : 'a -> 'b) (xs : 'a list) = foldr (fun x (t : ('b, 'a) fmap) =>
  t.[f x <- x]) empty xs.

op [opaque smt_opaque] collisions_in (f : 'a -> 'b) (xs : 'a list) =
  let table = index_by f xs in
  filter (fun (pair : _ * _) => pair.`1 <> pair.`2) (map (fun x => (x, oget table.[f x])) xs).

lemma indexed (f : 'a -> 'b) xs y x : (index_by f xs).[y] = Some x => x \in xs /\ f x = y.
proof. by rewrite /index_by; elim: xs => /= [|z zs]; rewrite ?emptyE ?get_setE /#. qed.

lemma index_finds (f : 'a -> 'b) xs x : x \in xs =>
  exists x', (index_by f xs).[f x] = Some x' /\ x' \in xs /\ f x' = f x.
proof.
move=> here; have : (index_by f xs).[f x] <> None.
- by rewrite /index_by; elim: xs here => //= z zs; rewrite get_setE /#.
by case _: (index_by f xs).[f x] => // x' /indexed found _; exists x'.
qed.

lemma collisions_collide (f : 'a -> 'b) xs pair : pair \in collisions_in f xs =>
  pair.`1 <> pair.`2 /\ f pair.`1 = f pair.`2 /\ pair.`1 \in xs /\ pair.`2 \in xs.
proof.
rewrite /collisions_in /= List.mem_filter => -[/= -> +] /= => /mapP [x [here ->]] /=.
by have [x' [-> [there same]]] := index_finds f xs x here; rewrite /= same.
qed.

lemma no_collisions_in (f : 'a -> 'b) xs :
  collisions_in f xs = [] <=> forall a b, a \in xs => b \in xs => f a = f b => a = b.
proof.
split=> [none|distinct]; last by apply mem_eq0 => pair; apply/negP => /collisions_collide /#.
suff own : forall x, x \in xs => x = oget (index_by f xs).[f x] by move=> a b /own + /own /#.
move=> x here; apply negbNE; apply/negP => differ.
suff : (x, oget (index_by f xs).[f x]) \in collisions_in f xs by rewrite none.
by rewrite /collisions_in /= List.mem_filter /= differ /=; apply mapP; exists x.
qed.
