(* The key tree holds the values of the key schedule, and a handshake's queries are admissible. *)
require import AllCore List.
require import Session Primitives Assumptions Sauth Simulator KeyTree Reductions Invariant Partners
  Tables.

lemma rooted_depends p ct r : rooted p ct r => depends_on (attacked p) r.
proof. by case=> [[]|[[]]]. qed.

lemma rung_range w : rung w = 0 \/ rung w = 1 \/ rung w = 2.
proof. by case: w => /= /#. qed.

lemma address_value p w r root : depends_on (attacked p) r =>
  value_with p w r root = finish (address p w r) (walk root (address p w r).`1).
proof.
rewrite /depends_on /value_with /address /finish /walk /= last_rcons foldl_rcons /is_finished_key.
rewrite /spine /fork /next_salt; case: (r.`want) => [i|sender] /=.
- rewrite /traffic_key; case: (i <= 2) => _; last case: (i <= 4) => _.
  + by case: (attacked p) => //=; reflexivity.
  + by case: (attacked p) => /=; reflexivity.
  by case: (attacked p) => /=; reflexivity.
by rewrite /finished_label; case: sender; case: (attacked p) => /=; reflexivity.
qed.

lemma address_size p w r : depends_on (attacked p) r =>
  size (address p w r).`1 = 2 * rung r.`want + (if attacked p = Ephemeral then 2 else 0).
proof.
rewrite /depends_on /address /= size_rcons /spine.
by case: (rung_range r.`want) => [|[]] ->; case: (attacked p).
qed.

lemma address_short p w r : depends_on (attacked p) r => size (address p w r).`1 <=
  height p.`branch.
proof. by move/(address_size p w r) => ->; have := rung_range r.`want;
  rewrite /height /attacked /#. qed.

lemma address_leaf p w r : last witness (address p w r).`1 = leaf r.`seen r.`want.
proof. by rewrite /address /= last_rcons. qed.

lemma leaf_expands t w : exists x, leaf t w = Expand x /\ x.`1 <> Derived.
proof.
case: w => [i|sender]; first by exists (stage_label i, Some (hash t)) => /=; smt().
by exists (finished_label sender, None) => /=; smt().
qed.

lemma well_formed_checked (p : path) : 0 < size p <= 6 =>
  all (fun d => d < size p => fits_level d (nth witness p d) /\
    (is_leaf (nth witness p d) <=> d = size p - 1))
    [0; 1; 2; 3; 4; 5] =>
  well_formed p.
proof. by move=> [some short] /allP each; split=> // d [ge0_d within]; apply each => //=;
  move: short ge0_d within; clear; smt(). qed.

lemma address_well_formed p w r : depends_on (attacked p) r => well_formed (address p w r).`1.
proof.
rewrite /depends_on /address /spine /next_salt /=;
  have [x [-> output]] := leaf_expands r.`seen r.`want.
case: (rung_range r.`want) => [|[]] ->; case: (attacked p) => //=; apply well_formed_checked => //=;
by rewrite /fits_level /is_leaf /get_as_Salt /get_as_Secret /get_as_Expand /= output.
qed.

lemma late_secret w g n want : 5 <= span want =>
  real_secret w (request g n want) = real_secret w (request g n (StageKey 3)).
proof.
move=> late; apply fun_ext => k; rewrite /real_secret.
have [-> ->] := request_messages g n want k _; first smt().
have [-> ->] := request_messages g n (StageKey 3) k _; first smt().
by rewrite /holder_for /request.
qed.

(* The node at depth d on the way to any value of session n. *)
op node_of (p : plan) (w : world) (g : books) (d n : int) =
  take d (spine (attacked p) (fork (attacked p) (real_secret w (request g n (StageKey 3))))).

lemma address_node p w g r d : current g r => depends_on (attacked p) r =>
  d < size (address p w r).`1 =>
  take d (address p w r).`1 = node_of p w g d r.`asker.
proof.
move=> [_ [same _]] depends ^ inner; rewrite (address_size _ _ _ depends) => shallow.
rewrite /address /= -cats1 take_catl; first by move: inner; rewrite /address /= size_rcons ltzS.
rewrite take_take ifT; first by move: shallow; clear; smt().
case: (0 < rung r.`want) => [late|early].
- by rewrite {1}same late_secret //; move: late; case: (r.`want) => /=; clear; smt().
have [kem top] : attacked p = Ephemeral /\ d <= 1 by move: depends shallow early; clear; smt().
by rewrite /node_of kem /spine /=; case: (d <= 0) => // _; rewrite ifT 1:/# ifT 1:/#.
qed.

lemma queries_mem p w ct rs q : q \in tree_queries p w ct rs <=> exists r, r \in rs /\
  rooted p ct r /\ q = address p w r.
proof. by rewrite mapP; apply exists_eq => r /=; rewrite mem_filter andbCA andbA. qed.

lemma queries_cons p w ct r rs : tree_queries p w ct (r :: rs) =
  if rooted p ct r then address p w r :: tree_queries p w ct rs else tree_queries p w ct rs.
proof. by rewrite /tree_queries /=; case: (rooted p ct r). qed.

lemma queries_admissible v p w ct g rs asked :
  in_order v g => (forall r, r \in rs => current g r) =>
    (forall q, q \in asked => q \in tree_queries p w ct rs) =>
  admissible p.`branch asked.
proof.
move=> [few _] now from; split=> [|d level].
- by apply/allP => q /from /queries_mem [r [_ [/rooted_depends ? ->]]]; apply address_well_formed.
pose askers := if d < (if attacked p = Ephemeral then 3 else 1) then [0]
  else if attacked p = Ephemeral then [sender p; holder p] else range 0 max_sessions.
have -> : width p.`branch d = size (map (node_of p w g d) askers).
- rewrite size_map /askers /width -/(attacked p) !(fun_if size) size_range /=.
  by have := max_sessions_positive; clear; smt().
apply uniq_leq_size; first exact nodes_uniq.
move=> x /nodes_mem [q [/from /queries_mem [r [/now here [root ->]]] [inner ->]]].
rewrite (address_node p w g r d here (rooted_depends _ _ _ root) inner) /askers.
case _: (d < _) => [top|_].
- by rewrite /node_of /spine /=; move: top; case: (attacked p) => /=; clear; smt().
apply (map_f (node_of p w g d)) => /=; case: (attacked p = Ephemeral) => [kem|_].
- by move: root; rewrite /rooted /by_sender /by_holder /holder_for kem /= => -[|] />.
by rewrite mem_range; case: here => + _; move: few; clear; smt().
qed.

lemma stage_label_injective i j : 1 <= i <= 6 => 1 <= j <= 6 => stage_label i = stage_label j =>
  i = j.
proof. smt(). qed.

(* Without a hash collision, only sessions with the same identifier share a stage key's place. *)
lemma same_address v p w g t i r : in_order v g => collisions g = [] => accepted g t i =>
  current g r =>
  (address p w r).`1 = (address p w (request g t (StageKey i))).`1 =>
  r.`want = StageKey i /\ same_sid g t r.`asker i.
proof.
move=> order distinct ^ acc [alive staged] ^ now [alive' [same due]] place.
have := address_leaf p w r; rewrite place address_leaf {2}/request /=.
have := same_hash v g (request g t (StageKey i)) r order distinct _ now;
  first by rewrite current_request.
case: (r.`want) same due => [j|//] /= same due equal [labels /equal].
have <<- : i = j.
- apply stage_label_injective => //; first by have := shape_of v g t order alive; move: staged;
    clear; smt().
  by have := shape_of v g _ order alive'; move: due; clear; smt().
rewrite {1}same /request /= => messages.
by rewrite /same_sid acc /accepted alive' due /sid /stage_messages messages.
qed.
