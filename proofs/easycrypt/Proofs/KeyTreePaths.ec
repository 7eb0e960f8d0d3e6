(* The key tree holds the values of the key schedule, and a handshake's queries are admissible. *)
require import AllCore List.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners LazySampling.

lemma rooted_depends p ct r : rooted p ct r => depends_on (in_play p r) r.
proof. by case=> [[]|[[]]]. qed.

lemma layer_range w : layer w = 0 \/ layer w = 1 \/ layer w = 2.
proof. by case: w => /= /#. qed.

lemma source_range s : layer_of s = 0 \/ layer_of s = 1 \/ layer_of s = 2.
proof. smt(). qed.

lemma input_with (ss : source -> secret) s root j : is_used s => 0 <= j <= 2 =>
  input (fun s' => if s' = s then root else ss s') j = if j = layer_of s then root else input ss j.
proof. by rewrite /input /=; case: s => /= /#. qed.

lemma spine_walk (ss : source -> secret) s root j : is_used s => layer_of s <= j <= 2 =>
  grow root (take (2 * (j - layer_of s) + 1) (spine s ss)) =
  secret_at (fun s' => if s' = s then root else ss s') j.
proof.
move=> used; rewrite /secret_at /spine /salt_at /= => between.
rewrite !input_with //; first by move: between; clear; smt().
have : j = 0 \/ j = 1 \/ j = 2 by move: between; clear; smt().
by move: between; case: (source_range s) => [|[]] -> + [|[]] ->> //= _; rewrite /grow /walk /next_salt /derived.
qed.

lemma grow_rcons root (p : path) l : p <> [] => grow root (rcons p l) = follow (grow root p) l.
proof. by case: p => // first_ rest _; rewrite /grow /salt_of /walk /= !drop0 foldl_rcons. qed.

lemma address_value p w r root : depends_on (in_play p r) r =>
  value_with p w r root = finish (address p w r) (grow root (address p w r).`1).
proof.
case=> used above; rewrite /value_with /address /finish /= last_rcons grow_rcons.
- by rewrite /spine /=; move: above; clear; smt().
rewrite spine_walk //; first by have := layer_range r.`want; move: above; clear; smt().
rewrite /is_finished_key; case: (r.`want) => [i|sender] /=.
- by rewrite /traffic_key.
by rewrite /finished_tag /finished_label; case: sender.
qed.

lemma address_size p w r : depends_on (in_play p r) r =>
  size (address p w r).`1 = 2 * (layer r.`want - layer_of (in_play p r)) + 2.
proof.
case=> _; rewrite /address /= size_rcons /spine.
by case: (layer_range r.`want) => [|[]] ->; (case: (source_range (in_play p r)) => [|[]] ->).
qed.

lemma address_short p w r : depends_on (in_play p r) r => size (address p w r).`1 <= height p.`branch.
proof.
move/(address_size p w r) => ->; have := layer_range r.`want; have := in_play_kem p r.
by rewrite /height /attacked; move: (in_play p r) (layer _) (kem_of _); smt().
qed.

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

lemma address_well_formed p w r : depends_on (in_play p r) r => well_formed (address p w r).`1.
proof.
rewrite /depends_on /address /spine /next_salt /=;
  have [x [-> output]] := leaf_expands r.`seen r.`want.
case=> _; case: (layer_range r.`want) => [|[]] ->; (case: (source_range (in_play p r)) => [|[]] -> //=);
  apply well_formed_checked => //=;
by rewrite /fits_level /is_leaf /get_as_Salt /get_as_Secret /get_as_Expand /= output.
qed.

(* A request that has seen all the session's messages. *)
op latest (g : books) (n : int) =
  let r = request g n (StageKey 1) in {| r with seen = (session g n).`state |}.

lemma request_input w g n want j : 0 <= j <= layer want =>
  input (real_secret w (request g n want)) j = input (real_secret w (latest g n)) j.
proof.
move=> below; apply (input_ext _ _ (layer want)); first by have := layer_range want; move: below; clear; smt().
move=> s used /(layer_span _ _ used) /(request_messages g n) [same_key same_ciphertext].
by rewrite /real_secret /= same_key same_ciphertext /holder_for /latest /request.
qed.

lemma spine_prefix s (ss ss' : source -> secret) top d : layer_of s <= top <= 2 =>
  (forall j, 0 <= j <= top => input ss j = input ss' j) => d <= 2 * (top - layer_of s) + 1 =>
  take d (spine s ss) = take d (spine s ss').
proof.
move=> + same; have := same 0; have := same 1; have := same 2; rewrite /spine /salt_at /=; clear same.
by do 6!(move: (input _ _) => ?); case: (source_range s) => [|[]] -> /= /#.
qed.

(* The node at depth d on the way to any value of session n. *)
op node_of (p : plan) (w : world) (g : books) (d n : int) =
  take d (spine (source_for p n (session g n).`role) (real_secret w (latest g n))).

lemma address_node p w g r d : current g r => depends_on (in_play p r) r =>
  d < size (address p w r).`1 => take d (address p w r).`1 = node_of p w g d r.`asker.
proof.
move=> [_ [same _]] ^ depends [_ above] ^ inner; rewrite (address_size _ _ _ depends) => shallow.
have within : d <= 2 * (layer r.`want - layer_of (in_play p r)) + 1.
- by move: shallow; move: (2 * _); clear; smt().
rewrite /address /= -cats1 take_catl; first by move: inner; rewrite /address /= size_rcons ltzS.
rewrite take_take within /= /node_of (_ : (session g r.`asker).`role = r.`side) 1:same 1:/request //.
apply (spine_prefix (in_play p r) _ _ (layer r.`want)) => //.
- by rewrite above /=; have := layer_range r.`want; clear; smt().
by move=> j below; rewrite {1}same request_input.
qed.

(* In a full handshake, nothing above AHS depends on the session. *)
lemma top_nodes p w g d n : d < (if attacked p = Ephemeral /\ !pdk then 3 else 1) =>
  node_of p w g d n = node_of p w g d 0.
proof.
case: (d <= 0) => [top _|deeper]; first by rewrite /node_of !take_le0.
case: (attacked p = Ephemeral /\ !pdk) => [[kem full] top|/#].
rewrite /node_of /source_for kem /= /spine /salt_at (_ : layer_of SsE = 0) 1:/# /=.
by have [|] -> : d = 1 \/ d = 2 by smt().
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
pose askers := if d < (if attacked p = Ephemeral /\ !pdk then 3 else 1) then [0]
  else if attacked p = Ephemeral then [sender p; holder p] else range 0 max_sessions.
have -> : width p.`branch d = size (map (node_of p w g d) askers).
- rewrite size_map /askers /width -/(attacked p) !(fun_if size) size_range /=.
  by have := max_sessions_positive; clear; smt().
apply uniq_leq_size; first exact nodes_uniq.
move=> x /nodes_mem [q [/from /queries_mem [r [/now here [root ->]]] [inner ->]]].
rewrite (address_node p w g r d here (rooted_depends _ _ _ root) inner) /askers.
case _: (d < _) => [top|_].
- by rewrite /= top_nodes.
apply (map_f (node_of p w g d)) => /=; case: (attacked p = Ephemeral) => [kem|_].
- by move: root; rewrite /rooted /by_sender /by_holder /holder_for kem /= => -[|] />.
by rewrite mem_range; case: here => + _; move: few; clear; smt().
qed.

lemma stage_label_injective i j : 1 <= i <= stages => 1 <= j <= stages => stage_label i = stage_label j =>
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
case: (r.`want) same due => [j|sender _ _ _] /=; last by clear; smt().
move=> same due equal [labels /equal].
have <<- : i = j.
- apply stage_label_injective => //; first by have := shape_of v g t order alive; move: staged;
    clear; smt().
  by have := shape_of v g _ order alive'; move: due; clear; smt().
rewrite {1}same /request /= => messages.
by rewrite /same_sid acc /accepted alive' due /sid /stage_messages messages.
qed.
