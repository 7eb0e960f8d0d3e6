(* The key tree holds the values of the key schedule, if the echo is the expected one. *)
require import AllCore List.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners ChallengeInjection.

lemma source_range f s : layer_of f s = 0 \/ layer_of f s = 1 \/ layer_of f s = 2.
proof. smt(). qed.

lemma root_kem e r s : is_root e r s =>
  kem_for s = attacked e.`plan_in /\ is_input (flow_seen r) s /\ layer_of (flow_seen r) s <= layer_wanted r.
proof. by case=> -> [[-> ->] _]. qed.

(* All that the solvers need to know of a request's roots. *)
lemma roots_of e r : let f = flow_seen r in let k = attacked e.`plan_in in
  0 <= layer_wanted r <= 2 /\
  (is_root e r SsE => k = Ephemeral /\ layer_of f SsE <= layer_wanted r) /\
  (is_rooted_at_server e r => k = LongTerm /\ layer_of f (server_source f) <= layer_wanted r) /\
  (is_root e r SsC => k = LongTerm /\ mutual f /\ layer_wanted r = 2).
proof.
have := root_kem e r SsE; have := root_kem e r (server_source (flow_seen r)); have := root_kem e r SsC.
have := layer_range (flow_seen r) r.`want; rewrite /is_rooted_at_server -/(layer_wanted r) /=.
by move: (is_root e r) (layer_wanted r) (attacked _); clear; smt().
qed.

lemma top_is_root e r s : is_root e r s => is_root e r (top e r).
proof.
move=> ^ rooted /root_kem [_ [input _]]; rewrite /top /is_rooted_at_server.
case: (is_root e r SsE) => one; first exact one.
case: (is_root e r (server_source (flow_seen r))) => two; first exact two.
by move: rooted; case: input => [|[|[+ _]]] => ->; rewrite ?one ?two.
qed.

(* ---- The values ---- *)

op real_answer (root : secret) (q : path * digest) = finish q (grow root q.`1).

(* What TreeKeyOracle makes of the real tree. *)
op tree_value (e : embedding) (echo : echo) (root : secret) (r : request) =
  let salt = real_answer root (salt_query e echo r) in
  if in_tree e echo r then real_answer root (address e echo salt r) else outside e echo salt r.

(* The layers strictly between i and j take in the same. *)
op same_between f (ss ss' : source -> secret) (i j : int) = forall k, i < k < j => input f ss k = input f ss' k.

lemma salt_ext f ss ss' j : 0 <= j <= 2 => same_between f ss ss' (-1) j => salt_at f ss j = salt_at f ss' j.
proof.
by move=> + same; have := same 0; have := same 1; rewrite /salt_at /=; move: (input f ss) (input f ss'); clear; smt().
qed.

lemma descent_walk f ss ss' i j : 0 <= i <= j <= 2 => same_between f ss ss' i (j + 1) =>
  grow (input f ss' i) (take (2 * (j - i) + 1) (descent f ss i (salt_at f ss' i))) = secret_at f ss' j.
proof.
move=> between same; have := same 1; have := same 2; rewrite /secret_at /descent /salt_at /=.
have : (i = 0 \/ i = 1 \/ i = 2) /\ (j = 0 \/ j = 1 \/ j = 2) by move: between; clear; smt().
move: between; clear same => + [[|[]] ->> [|[]] ->>] //=; rewrite /grow /walk /next_salt /derived /salt_of //=;
  by clear; smt().
qed.

lemma salt_walk f ss ss' i j h : 0 <= i < j <= 2 => same_between f ss ss' i j =>
  real_answer (input f ss' i) (take (2 * (j - i)) (descent f ss i (salt_at f ss' i)), h) = salt_at f ss' j.
proof.
move=> between /(_ 1); rewrite /real_answer /descent /salt_at /=.
have : (i = 0 /\ j = 1) \/ (i = 0 /\ j = 2) \/ (i = 1 /\ j = 2) by move: between; clear; smt().
by case=> [|[]] [-> ->]; rewrite /= /finish /is_finished_key /grow /walk /next_salt /derived /salt_of //= => ->.
qed.

lemma leaf_value root (p : path) (ss : source -> secret) (r : request) : p <> [] =>
  grow root p = secret_at (flow_seen r) ss (layer_wanted r) =>
  real_answer root (rcons p (leaf r.`seen r.`want), hash r.`seen) = derive ss r.`seen r.`want.
proof.
move=> some; rewrite /real_answer /finish /= last_rcons.
have -> : forall l, grow root (rcons p l) = follow (grow root p) l.
- by case: p some => // first_ rest _ l; rewrite /grow /salt_of /walk /= !drop0 foldl_rcons.
move=> ->; rewrite /is_finished_key /layer_wanted; case: (r.`want) => [i|sender] /=; first by rewrite /traffic_key.
by rewrite /finished_tag /finished_label; case: sender.
qed.

(* The value of a request, from any layer down. *)
lemma value_from (r : request) ss ss' i : let f = flow_seen r in
  0 <= i <= layer_wanted r <= 2 => same_between f ss ss' i (layer_wanted r + 1) =>
  real_answer (input f ss' i)
    (rcons (down_from i r (descent f ss i (salt_at f ss' i))) (leaf r.`seen r.`want), hash r.`seen) =
  derive ss' r.`seen r.`want.
proof.
move=> f between same; apply leaf_value; last exact descent_walk.
by rewrite /down_from /descent /=; move: between; move: (layer_wanted r); clear; smt().
qed.

lemma tree_value_is_embedded e echo root r : (is_doubled e r => echo = echo_for (flow_seen r)) =>
  tree_value e echo root r = embedded_value e root r.
proof.
move=> single; rewrite /tree_value /outside /in_tree /address /trunk /embedded_value /= -/(real_answer _ _).
pose f := flow_seen r; pose ss := real_secret e.`world_in r; pose ss' := fun s => if is_root e r s then root else ss s.
have : forall k, 0 <= k <= 2 => input f ss' k =
  if (k = layer_of f SsE /\ is_root e r SsE) \/ (k = layer_of f (server_source f) /\ is_rooted_at_server e r) \/
     (k = 2 /\ mutual f /\ is_root e r SsC) then root else input f ss k.
- by rewrite /ss' /input /is_rooted_at_server -/f /=; move: (is_root e r); clear; smt().
have /= := roots_of e r; move: single; rewrite /is_doubled -/f => single roots inputs.
case: (is_cut e echo r) => [[rooted beyond]|whole].
- pose i := layer_of f (server_source f); pose j := cut_layer echo r.
  have : (0 <= i < j <= layer_wanted r <= 2) = true /\ layers echo = j - i /\ input f ss' i = root /\
    same_between f ss ss' (-1) i /\ same_between f ss ss' i j /\ same_between f ss ss' j (layer_wanted r + 1) /\
    input f ss' j = if j = 2 /\ is_root e r SsC then root else input f ss j.
  + move: single roots inputs rooted beyond; rewrite /same_between /i /j /cut_layer -/f.
    by move: (input f ss) (input f ss') (is_root e r) (is_rooted_at_server e r) (layer_wanted r) (attacked _); clear;
      smt().
  move=> [# between kept first_ above before after entry].
  have -> : real_answer root (salt_query e echo r) = salt_at f ss' j.
  + rewrite /salt_query /spine /= -/f -/ss -/i kept (salt_ext f ss ss' i _ above) -?first_ ?salt_walk //;
    by move: between; move: (layer_wanted r); clear; smt().
  have /= <- := value_from r ss ss' j _ after; first by move: between; move: (layer_wanted r); clear; smt().
  by rewrite -/f entry; case: (j = 2 /\ _).
case: (is_root e r (top e r)) => [rooted|none]; last first.
- by apply derive_ext => s _ /=; rewrite /ss' /= (_ : !is_root e r s) //; move: none; apply/contra/top_is_root.
pose i := layer_of f (top e r).
have : (0 <= i <= layer_wanted r <= 2) = true /\ input f ss' i = root /\ same_between f ss ss' (-1) i /\
  same_between f ss ss' i (layer_wanted r + 1).
- move: single roots inputs rooted whole; rewrite /same_between /i /top /is_cut /cut_layer /is_rooted_at_server -/f.
  by move: (input f ss) (input f ss') (is_root e r) (layer_wanted r) (attacked _); clear; smt().
move=> [# between first_ above after]; have /= <- := value_from r ss ss' i _ after; first by rewrite between.
by rewrite /spine /= -/f -/ss -/i first_ (salt_ext f ss ss' i _ above) //; move: between; move: (layer_wanted r); clear;
  smt().
qed.

lemma salt_unused e echo salt salt' r : (is_cut e echo r => salt = salt') =>
  address e echo salt r = address e echo salt' r /\ outside e echo salt r = outside e echo salt' r.
proof. by rewrite /outside /address /trunk /=; case: (is_cut e echo r) => [_ ->|]. qed.
