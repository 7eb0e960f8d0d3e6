(* The keys of few sessions make a small tree, so the guard passes on all queries for them. *)
require import AllCore FMap List.
require import Tables WgPrimitives WgHandshake WgParties WgGame WgPlans WgAssumptions WgKeyTree.
require import WgSetups WgPlaces WgBooks.

op all_labels = [
  GateKey M1 Initiator; GateKey M1 Responder; GateKey Cookie Initiator; GateKey Cookie Responder;
  Kappa3; Kappa4; Tau; Kappa9; Kappa10; Final First; Final Second; Final Third
].

(* The place of a session's key with this label, or with none that of its C6. *)
op [smt_opaque] place_for (kn : knowledge) (ssk secret : key) (x : session) (l : label option) =
  let z = shares_known kn (opened_by kn ssk x) x in
  let c6 = place_of_c6 (view_known kn x) z (slot_of kn x) in
  oapp (place_of (view_known kn x) z (slot_of kn x) (key_in secret c6)) c6 l.

op [smt_opaque] are_placed (kn : knowledge) (ssk secret : key) (m : sessions) (ats : place list) =
  forall at, at \in ats => exists x l, is_seen m x /\ at = place_for kn ssk secret x l.

op is_asked (ats : place list) (q : edge list * unit) =
  exists at, at \in ats /\ get_as_Inside at <> None /\ q = query_at at.

(* The guard takes the queries for these places, in any order. *)
op [smt_opaque] are_admissible (a : advice) (ats : place list) =
  forall qs, uniq qs => (forall q, q \in qs => is_asked ats q) => Guarded.admissible a qs.

lemma edges_differ p p' : edges p = edges p' => p = p'.
proof.
case: p p' => u ls [u' ls']; rewrite /edges /= => -[-> same] /=.
by apply (inj_map Link) => // l l'.
qed.

lemma size_edges p : size (edges p) = 1 + size p.`2.
proof. by rewrite /edges /= size_map. qed.

lemma first_leaf u above below : ends_at_first_leaf u above below =>
  is_leaf (u, above ++ below) /\ forall d, 0 <= d < size below => !is_leaf (u, above ++ take d below).
proof.
elim: below above => [|l rest ih] above /=; first by rewrite cats0 /#.
move=> [inner /ih [leaf earlier]]; rewrite -cat_rcons leaf /= => d within.
by case: (d <= 0) => ?; rewrite ?cats0 // -cat_rcons earlier /#.
qed.

lemma leaf_is_not_inner p p' : well_formed p => well_formed p' => size (edges p) < size (edges p') =>
  edges p <> take (size (edges p)) (edges p').
proof.
move=> [_ /first_leaf /= [leaf _]] [_ /first_leaf /= [_ /(_ (size p.`2)) inner]]; rewrite !size_edges => shorter.
have -> : take (1 + size p.`2) (edges p') = edges (p'.`1, take (size p.`2) p'.`2).
- by rewrite /edges /= map_take; have := size_ge0 p.`2; clear => /#.
apply/negP => /edges_differ same; move: inner; rewrite -same; move: leaf shorter; rewrite -pairS => ->.
by have := size_ge0 p.`2; clear => /#.
qed.

(* All inner nodes of a session lie on the way to its C6, or on the way to tk_i. *)
lemma on_a_spine kn ssk secret x l :
  let at = place_for kn ssk secret x l in
  let spine = place_for kn ssk secret x (omap (fun _ => Final First) l) in
  is_allowed at /\
  (get_as_Inside at <> None =>
   take (size (oget (get_as_Inside at)).`2) (query_at at).`1 =
     take (size (oget (get_as_Inside at)).`2) (query_at spine).`1).
proof.
rewrite /place_for /=; move: (view_known kn x) (shares_known _ _ _) (slot_of kn x) => v z at.
case: l => [|l] /=; first by have [] := c6_is_placed secret v z at.
have /= [+ _] := key_is_placed secret v z at l; move: (key_in _ _) => c6 -> /=.
by case: v => ? [] ? ? ? ? ? ? ? ? ?; case: at; case: l; cbv delta.
qed.

lemma placed_are_admissible a kn ssk secret m ats : are_placed kn ssk secret m ats => are_admissible a ats.
proof.
move=> placed qs distinct asked; pose at := place_for kn ssk secret.
have from : forall q, q \in qs => exists x l p, x \in seen_in m /\ get_as_Inside (at x l) = Some p /\
  well_formed p /\ q = (edges p, ()).
- move=> q /asked [it] [#] /placed [x l] [/seen_is_listed listed ->] inside ->;
    exists x l (oget (get_as_Inside (at x l))).
  have /= [+ _] := on_a_spine kn ssk secret x l; move: inside; rewrite listed /is_allowed /query_at /at.
  by case: (get_as_Inside _).
have size_seen : size (seen_in m) = 2 * (max_parties * max_runs) by rewrite size_allpairs size_runs /= mulzC.
split=> [q /from [x l p] [#] _ _ formed -> /=|].
- split; last first.
  - apply/negP => /Guarded.nodes_mem [q'] [/from [x' l' p'] [#] _ _ formed' ->] /=.
    by rewrite negb_and -implybE; apply leaf_is_not_inner.
  rewrite size_edges /has_one_root /edges /get_as_Root /= all_map allP /preim /get_as_Link /=.
  by case: formed => + _; clear => /#.
split=> [d [ge1_d _]|] /=; last first.
- have -> : max_queries = size (allpairs (fun x l => query_at (at x l)) (seen_in m) (None :: map Some all_labels)).
  - by rewrite size_allpairs size_seen /max_queries /all_labels /=; ring.
  apply uniq_leq_size => // q /from [x l p] [#] listed inside _ ->; apply/allpairsP; exists (x, l).
  by rewrite /= listed /query_at inside /all_labels /=; case: (l) => [|[[] []| | | | | |[]]].
have -> : max_chaining_keys =
  size (allpairs (fun x l => take d (query_at (at x l)).`1) (seen_in m) [None; Some (Final First)]).
- by rewrite size_allpairs size_seen /max_chaining_keys /=; ring.
apply uniq_leq_size; first exact firsts_uniq.
move=> node /Guarded.nodes_mem [q] [/from [x l p] [#] listed inside _ ->] /= [+ ->]; rewrite size_edges => inner.
apply/allpairsP; exists (x, omap (fun _ => Final First) l); rewrite /= listed /=; split; first by case: (l).
have /= [_] := on_a_spine kn ssk secret x l; rewrite -/at {1}/query_at inside /= => /(congr1 (take d)).
by rewrite !take_take (: d <= size p.`2) //; move: inner; clear => /#.
qed.
