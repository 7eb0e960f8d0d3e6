(* The tree has each key of a session where `place_of` says, and keys that differ in slot, tau or
   label lie in different places. *)
require import AllCore List.
require import WgPrimitives WgHandshake WgParties WgPlans WgAssumptions WgKeyTree WgSimulator.

op walk (secret : key) (p : path) = foldl follow (used secret p.`1) p.`2.

op last_output (p : path) = last (oget (get_as_MixedInto p.`1)).`3 (unzip2 p.`2).

(* What may leave the tree: a gate key, any output but a chaining key, tk_i, and the C6 of a hidden
   pre-shared key, which leads to its second use. *)
op is_leaf (p : path) =
  get_as_GateFor p.`1 <> None \/ last_output p <> First \/ count (pred1 Nothing) (unzip1 p.`2) = 2 \/
  (size p.`2 = 1 /\ get_as_Ct2 (head witness p.`2).`1 <> None).

op ends_at_first_leaf (u : use) (above below : link list) =
  with below = [] => is_leaf (u, above)
  with below = l :: rest => !is_leaf (u, above) /\ ends_at_first_leaf u (rcons above l) rest.

op well_formed (p : path) = size p.`2 < height /\ ends_at_first_leaf p.`1 [] p.`2.

op key_in (secret : key) (at : place) =
  with at = Outside y => y
  with at = Inside p => walk secret p.

op is_allowed (at : place) = oapp well_formed true (get_as_Inside at).

(* Only a key that is derived with tau, or after it, is ever tested. *)
type mark = (slot * key * label) option.

op mark_of (at : slot) (k : schedule) (l : label) : mark =
  if at <> Nowhere /\ 7 <= (position l).`1 /\ l <> Tau then Some (at, k Tau, l) else None.

(* The same, read from the place. *)
op mark_in (secret : key) (at : place) : mark =
  let p = oget (get_as_Inside at) in
  let root = oget (get_as_MixedInto p.`1) in
  let body = filter (predC1 Nothing) (unzip1 p.`2) in
  let beyond = size p.`2 - size body in
  if get_as_Inside at <> None /\ get_as_MixedInto p.`1 <> None /\ (0 < beyond \/ last_output p = Third)
  then Some (nth AsShk1 [AsPsk; AsShk3; AsShk2] (size body),
             walk secret (path_to root.`1 root.`2 body Second),
             nth (Final (last_output p)) [Kappa9; Kappa10] beyond)
  else None.

lemma c6_is_placed secret v z at :
  is_allowed (place_of_c6 v z at) /\ mark_in secret (place_of_c6 v z at) = None.
proof. by case: at; cbv delta. qed.

lemma key_is_placed secret v z at l :
  let it = place_of v z at (key_in secret (place_of_c6 v z at)) l in
  is_allowed it /\ key_in secret it = derive v (fill at secret z) l /\
  mark_in secret it = mark_of at (derive v (fill at secret z)) l.
proof. by simplify; case: v => ? [] *; case: at; case: l => *; cbv delta. qed.

op marks (kn : knowledge) (keys : session -> schedule) (rs : request list) =
  map (fun (r : request) => mark_of (slot_of kn r.`1) (keys r.`1) r.`2) rs.

(* What a user of keys must see to, if it is to succeed. *)
op marks_apart (asked tested : mark list) =
  uniq tested /\ all (fun m => m <> None /\ !(m \in asked)) tested.

lemma places_apart secret (asked tested : place list) (known : mark list) :
  all (fun at => mark_in secret at \in None :: known) asked =>
  marks_apart known (map (mark_in secret) tested) => kept_apart asked tested.
proof.
rewrite /kept_apart /marks_apart all_map !allP /preim => covered [/uniq_map -> apart] /= at /apart /=.
by have /= := covered at; case: at => [y|p]; [rewrite /mark_in /get_as_Inside /= | smt()].
qed.
