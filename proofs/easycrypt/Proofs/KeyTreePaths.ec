(* The key tree holds the values of the key schedule, and a handshake's queries are admissible. *)
require import AllCore List FMap.
require import Tables Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners LazySampling ChallengeInjection.

lemma source_range s : layer_of s = 0 \/ layer_of s = 1 \/ layer_of s = 2.
proof. smt(). qed.

lemma root_kem e r s : is_root e r s => kem_for s = attacked e.`plan_in /\ is_used s /\ layer_of s <= layer r.`want.
proof. by case=> -> [[-> ->] _]. qed.

lemma top_is_root e r s : is_root e r s => is_root e r (top e r).
proof. by rewrite /top; case: s; case: (is_root e r SsE) => //; case: (is_root e r SsS). qed.

(* ---- The values ---- *)

op real_answer (root : secret) (q : path * digest) = finish q (grow root q.`1).

(* What TreeKeyOracle makes of the real tree. *)
op tree_value (e : embedding) (echo : bool) (root : secret) (r : request) =
  let salt = real_answer root (salt_query e r) in
  if in_tree e echo r then real_answer root (address e echo salt r) else outside e echo salt r.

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

lemma salt_walk e r root :
  real_answer root (salt_query e r) = salt_at (fun s => if s = SsS then root else real_secret e.`world_in r s) 2.
proof.
rewrite /real_answer /salt_query /spine /salt_at /= !input_with //.
have [] -> : layer_of SsS = 0 \/ layer_of SsS = 1 by smt().
- by rewrite /finish /is_finished_key /grow /walk /next_salt /derived.
by rewrite /finish /is_finished_key /grow /walk /next_salt /derived.
qed.

lemma leaf_value root (p : path) (ss : source -> secret) (r : request) : p <> [] =>
  grow root p = secret_at ss (layer r.`want) =>
  real_answer root (rcons p (leaf r.`seen r.`want), hash r.`seen) = derive ss r.`seen r.`want.
proof.
move=> some; rewrite /real_answer /finish /= last_rcons.
have -> : forall l, grow root (rcons p l) = follow (grow root p) l.
- by case: p some => // first_ rest _ l; rewrite /grow /salt_of /walk /= !drop0 foldl_rcons.
move=> ->; rewrite /is_finished_key; case: (r.`want) => [i|sender] /=; first by rewrite /traffic_key.
by rewrite /finished_tag /finished_label; case: sender.
qed.

lemma tree_value_is_embedded e echo root r : echo \/ !is_doubled e r =>
  tree_value e echo root r = embedded_value e root r.
proof.
move=> single; rewrite /tree_value /outside /in_tree /address /embedded_value /= -/(real_answer _ _).
have := root_kem e r SsE; have := root_kem e r SsS; have := root_kem e r SsC => of_client of_server ephemeral.
case: (is_cut e echo r) => [[_ [rooted last_]]|whole].
- have other : !is_root e r SsE by move: of_server ephemeral rooted; move: (is_root e r); clear; smt().
  pose ss := fun s => if is_root e r s then root else real_secret e.`world_in r s.
  have salt : real_answer root (salt_query e r) = salt_at ss 2.
  + by rewrite salt_walk /salt_at /input /ss /= rooted other; move: (is_root e r SsC) (real_secret _ _); clear;
      smt().
  have := leaf_value (input ss 2) [Salt (salt_at ss 2)] ss r _ _ => //; first by rewrite last_ /grow /walk /salt_of.
  suff -> : input ss 2 = if is_root e r SsC then root else input (real_secret e.`world_in r) 2.
  + by rewrite salt /real_answer; case: (is_root e r SsC).
  by rewrite /input /ss /=; move: of_client; move: (is_root e r) (real_secret _ _); clear; smt().
case: (is_root e r (top e r)) => [^ rooted /root_kem [_ [used above]]|none]; last first.
- by apply derive_ext => s _ /=; rewrite (_ : !is_root e r s) //; move: none; apply/contra/top_is_root.
rewrite (leaf_value _ _ (fun s => if s = top e r then root else real_secret e.`world_in r s)).
- by rewrite /trunk /spine /=; move: above; move: (layer _) (layer_of _); clear; smt().
- by apply spine_walk => //; have := layer_range r.`want; move: above; clear; smt().
apply derive_ext => s _ /=; congr; have := layer_range r.`want;
  move: rooted whole single of_client of_server ephemeral.
by rewrite /top /is_cut /is_doubled; move: (is_root e r) (layer _) (attacked _); clear; smt().
qed.

(* ---- The queries ---- *)

op has_salt e echo (answers : (path * digest, key) fmap) (r : request) (salt : key) =
  is_cut e echo r => answers.[salt_query e r] = Some salt.

(* The request leads to the query. *)
op leads_to e echo answers (r : request) (q : path * digest) =
  (is_cut e echo r /\ q = salt_query e r) \/
  (in_tree e echo r /\ exists salt, has_salt e echo answers r salt /\ q = address e echo salt r).

op is_leaf (l : link) = oapp (fun (x : _ * _) => x.`1 <> Derived) false (get_as_Expand l).

lemma leaf_is_leaf t w : is_leaf (leaf t w).
proof. by rewrite /is_leaf /get_as_Expand; case: w => /= /#. qed.

lemma address_leaf e echo salt r : last witness (address e echo salt r).`1 = leaf r.`seen r.`want.
proof. by rewrite /address /= last_rcons. qed.

lemma salt_link e r : last witness (salt_query e r).`1 = next_salt.
proof. by rewrite /salt_query /spine /=; have [] -> : layer_of SsS = 0 \/ layer_of SsS = 1 by smt(). qed.

lemma salt_is_no_leaf t w : next_salt <> leaf t w.
proof. by have := leaf_is_leaf t w; apply contraL => <-. qed.

(* Only a path's last link is a leaf. It is one unless the tree is cut off there. *)
op is_shaped (r : route) (cut : bool) (p : path) =
  let edge = 2 * (2 - layer_of SsS) in
  0 < size p <= height r /\ (cut => size p <= edge) /\ (is_leaf (last witness p) \/ (cut /\ size p = edge)) /\
  all (fun d => d < size p => fits_level d (nth witness p d) /\ (d < size p - 1 => !is_leaf (nth witness p d)))
    [0; 1; 2; 3; 4; 5].

lemma query_is_shaped e echo answers r q : leads_to e echo answers r q =>
  is_shaped e.`plan_in.`branch (echo /\ attacked e.`plan_in = LongTerm) q.`1.
proof.
have := leaf_is_leaf r.`seen r.`want; rewrite /leads_to /in_tree /address /is_shaped /height -/(attacked _) /=.
move: (leaf _ _) => l output; have expands : get_as_Expand l <> None by move: output; rewrite /is_leaf;
  case: (get_as_Expand l).
have [# salt secret next] : (forall k, !is_leaf (Salt k)) /\ (forall k, !is_leaf (Secret k)) /\
  !is_leaf next_salt by done.
case=> [[[-> [/root_kem [<- _] _]] ->]|[+ [key [_ ->]]]].
- rewrite /salt_query /spine /layer_of /kem_for /=.
  by case: pdk => _; rewrite /= /fits_level /= ?salt ?secret ?next.
case: (is_cut e echo r) => [[-> [/root_kem [<- _] _]] _|whole ^ rooted /root_kem [kem [_ above]]].
- by rewrite /layer_of /kem_for /=; case: pdk => _; rewrite /= /fits_level /= ?salt ?output ?expands.
have : let length = 2 * (layer r.`want - layer_of (top e r)) + 2 in
  length <= (if (attacked e.`plan_in = Ephemeral) = pdk then 4 else 6) /\
  (echo /\ attacked e.`plan_in = LongTerm => length <= 2 * (2 - layer_of SsS)).
- have := layer_range r.`want; move: whole rooted kem; rewrite /is_cut.
  by move: (top e r) (is_root e r) (layer _) (attacked _); clear; smt().
rewrite /trunk /spine /= last_rcons output /=; move: above (2 * (2 - layer_of SsS)).
case: (layer_range r.`want) => [|[]] ->; (case: (source_range (top e r)) => [|[]] -> //=) => edge [-> fits];
by rewrite /fits_level /= ?salt ?secret ?next expands.
qed.

lemma shaped_at r cut (p : path) d : is_shaped r cut p => 0 <= d < size p =>
  fits_level d (nth witness p d) /\ (d < size p - 1 => !is_leaf (nth witness p d)).
proof.
move=> [[_ short] [_ [_ /allP each]]] [ge0_d within]; apply each => //=.
by move: short ge0_d within; clear; smt().
qed.

(* A request that has seen all the session's messages. *)
op latest (g : books) (n : int) =
  let r = request g n (Tag Client) in {| r with seen = (session g n).`state |}.

lemma root_latest e g n w s : is_root e (request g n w) s = (layer_of s <= layer w /\ is_root e (latest g n) s).
proof.
rewrite /is_root /depends_on /=; case: (is_used s /\ layer_of s <= layer w) => [[used above]|no].
- have [_ ->] := request_messages g n w s (layer_span s w used above).
  by rewrite /latest /request /= used above (_ : layer_of s <= 2) //; clear; smt().
by rewrite /latest /request /=; move: no; case: (is_used s) => //= _ ->.
qed.

lemma request_input w g n want j : 0 <= j <= layer want =>
  input (real_secret w (request g n want)) j = input (real_secret w (latest g n)) j.
proof.
move=> below; apply (input_ext _ _ (layer want)); first by have := layer_range want; move: below; clear; smt().
move=> s used /(layer_span _ _ used) /(request_messages g n) [same_key same_ciphertext].
by rewrite /real_secret /= same_key same_ciphertext /holder_for /latest /request.
qed.

lemma spine_prefix w g n want s d : layer_of s <= layer want => d <= 2 * (layer want - layer_of s) + 1 =>
  take d (spine s (real_secret w (request g n want))) = take d (spine s (real_secret w (latest g n))).
proof.
have := request_input w g n want 0; have := request_input w g n want 1; have := request_input w g n want 2.
have := layer_range want; rewrite /spine /salt_at /=; move: (layer want) => top.
by do 6!(move: (input _ _) => ?); case: (source_range s) => [|[]] -> /= /#.
qed.

lemma salt_latest e g n w : layer w = 2 => salt_query e (request g n w) = salt_query e (latest g n).
proof. by move=> last_; rewrite /salt_query /=; apply spine_prefix; rewrite last_; clear; smt(). qed.

(* The node at depth d on the way to any value of session n, but for an echo. *)
op node_of (e : embedding) (g : books) (d n : int) =
  let s = if attacked e.`plan_in = Ephemeral then SsE else top e (latest g n) in
  take d (spine s (real_secret e.`world_in (latest g n))).

lemma query_node e echo answers g n w (q : path * digest) d : leads_to e echo answers (request g n w) q =>
  1 <= d < size q.`1 =>
  (take d q.`1 = node_of e g d n /\ (attacked e.`plan_in = Ephemeral => n \in [sender e.`plan_in;
    receiver e.`plan_in])) \/
  (attacked e.`plan_in = LongTerm /\ take d q.`1 =
    [Salt (oget answers.[salt_query e (latest g (sender e.`plan_in))])]).
proof.
pose r := request g n w; have [asker wants] : r.`asker = n /\ r.`want = w by rewrite /r /request.
have source : forall s, is_root e r s => s = top e r =>
  (if attacked e.`plan_in = Ephemeral then SsE else top e (latest g n)) = s.
- move=> s + ->>; rewrite /top !root_latest; have := root_kem e (latest g n) SsE.
  have := root_kem e (latest g n) SsS; have := root_kem e (latest g n) SsC.
  by move: (is_root e (latest g n)) (layer w) (attacked _); clear; smt().
rewrite /leads_to /in_tree /address /node_of; case=>
  [[[_ [^ rooted /root_kem [kem _] last_]] ->]|[+ [salt [+ ->]]]].
- rewrite (source SsS rooted) -?kem /kem_for /=.
  + by rewrite /top rooted; have := root_kem e r SsE; move: kem; move: (is_root e r); clear; smt().
  rewrite salt_latest -?wants // /salt_query /= => -[_ short]; left; rewrite take_take ifT //.
  by apply/ltzW/(StdOrder.IntOrder.ltr_le_trans _ _ _ short)/size_take_le; clear; smt().
rewrite /has_salt; case: (is_cut e echo r) => /= [[_ [rooted last_]] twice|_ ^ rooted /root_kem [kem [_ above]]].
- have [lasting <-] : attacked e.`plan_in = LongTerm /\ n = sender e.`plan_in.
  + by move: rooted twice; rewrite /is_root /= asker; move: (depends_on) (sender _) (attacked _); clear; smt().
  rewrite salt_latest -?wants // => -> /= within; right; rewrite lasting /=.
  by have -> : d = 1 by move: within; clear; smt().
rewrite size_rcons ltzS => -[_ short]; left; split.
- have within : d <= 2 * (layer r.`want - layer_of (top e r)) + 1.
  + by apply/(StdOrder.IntOrder.ler_trans _ _ _ short)/size_take_le; move: above; move: (layer _) (layer_of _);
      clear; smt().
  by rewrite -cats1 take_catl // take_take within /= (source _ rooted) //; apply spine_prefix; rewrite -wants.
by move: rooted; rewrite /is_root /= asker; move: (top e r) (depends_on) (sender _) (receiver _) (attacked _);
  clear; smt().
qed.

(* In a full handshake, nothing above AHS depends on the session. *)
lemma top_nodes e g d n : attacked e.`plan_in = Ephemeral => !pdk => 1 <= d < 3 => node_of e g d n =
  node_of e g d 0.
proof.
move=> kem full top; rewrite /node_of kem /= /spine /salt_at (_ : layer_of SsE = 0) 1:/# /=.
by have [|] -> : d = 1 \/ d = 2 by smt().
qed.

(* The query of session n for what it wants, or with None for its salt. *)
op query_of e echo (answers : (path * digest, key) fmap) (g : books) (n : int) (w : want option) =
  let salt = salt_query e (latest g n) in
  if w = None then salt else address e echo (oget answers.[salt]) (request g n (oget w)).

op wants = None :: map Some (Tag Client :: Tag Server :: map StageKey [1; 2; 3; 4; 5; 6; 7]).

lemma query_is_listed v e echo answers g r q : in_order v g => current g r => leads_to e echo answers r q =>
  exists w, w \in wants /\ q = query_of e echo answers g r.`asker w.
proof.
move=> order [alive [same due]]; case=> [[[_ [_ last_]] ->]|[_ [salt [known ->]]]].
- by exists None; rewrite /query_of /= {1}same salt_latest.
exists (Some r.`want); split.
- by have := shape_of v g _ order alive; rewrite /wants; case: (r.`want) due => /=; clear; smt().
move: known; rewrite /query_of /= -same /has_salt /address; case: (is_cut e echo r) => //= -[_ [_ last_]].
by rewrite {1}same salt_latest // => ->.
qed.

(* The requests are those of one moment of a game. *)
op coherent (rs : request list) = exists v g, in_order v g /\ forall r, r \in rs => current g r.

op explained e echo answers (rs : request list) (asked : (path * digest) list) =
  uniq asked /\ forall q, q \in asked => exists r, r \in rs /\ leads_to e echo answers r q.

lemma queries_admissible e echo answers rs asked : coherent rs => explained e echo answers rs asked =>
  admissible e.`plan_in.`branch asked.
proof.
move=> [v g [^ order [few _] now]] [distinct from]; have some := max_sessions_positive.
have sessions : size (range 0 max_sessions) = max_sessions by rewrite size_range; move: some; clear; smt().
have within : forall r, current g r => r.`asker \in range 0 max_sessions.
- by move=> r [+ _]; rewrite mem_range; move: few; clear; smt().
split=> [q /from [r [_ /query_is_shaped shaped]]|].
- split; first by split=> [|d /(shaped_at _ _ _ _ shaped) []] //; case: shaped.
  apply/negP => /nodes_mem [q' [/from [r' [_ /query_is_shaped shaped']] [long prefix]]].
  have [[positive _] [_ [ends _]]] := shaped; have [_ [short _]] := shaped'.
  have [_] := shaped_at _ _ _ (size q.`1 - 1) shaped' _; first by move: positive long; clear; smt().
  rewrite -(nth_take witness (size q.`1)) -?prefix ?nth_last; 1,2: by move: positive; clear; smt().
  by move: ends short long; move: (is_leaf _) (layer_of _) (attacked _); clear; smt().
split=> [d level|].
- pose p := e.`plan_in; pose echoed := [Salt (oget answers.[salt_query e (latest g (sender p))])].
  pose all_nodes := if attacked p = LongTerm then echoed :: map (node_of e g d) (range 0 max_sessions)
    else map (node_of e g d) (if !pdk /\ d < 3 then [0] else [sender p; receiver p]).
  have -> : width (p.`branch, d) = size all_nodes.
  + rewrite /all_nodes /width /= -/(attacked p) (fun_if size) /= !size_map sessions (fun_if size) /=.
    by move: level; move: (attacked p); clear; smt().
  apply uniq_leq_size; first exact firsts_uniq.
  move=> x /nodes_mem [q [/from [r [/now ^ here [_ [same _]] +]] [inner ->]]]; rewrite same => leads.
  have : 1 <= d < size q.`1 by case: level.
  case/(query_node _ _ _ _ _ _ _ d leads)=> [[-> ends]|[kem ->]]; last by rewrite /all_nodes /p kem /echoed /p.
  rewrite /all_nodes; move: ends; rewrite -/p; case _: (attacked p) => /= kem; last by right;
    apply/(map_f (node_of e g d))/within.
  case: (!pdk /\ d < 3) => [[full top] _|_ ends]; last by case: ends => ->.
  by rewrite /= top_nodes //; case: level.
split.
- pose tag := Some (Tag (opposite (checker e.`plan_in.`branch))).
  rewrite -sessions -(size_map (fun n => (query_of e echo answers g n tag).`1)); apply uniq_leq_size;
    first exact firsts_uniq.
  move=> x /firsts_mem [q [/from [r [/now here /(query_is_listed v _ _ _ g _ _ order here) [w [_ ->]]]]]].
  rewrite /tag_key_at; case _: (is_peer_tag _ _) => //= peer <-; apply/mapP; exists r.`asker; rewrite within //=.
  suff -> : w = tag by done.
  move: peer; rewrite /is_peer_tag /query_of /tag; case: w => /= [|w]; first by rewrite salt_link /next_salt.
  by rewrite address_leaf /request /=; move: (checker _); case: w => //=; clear; smt().
have -> : max_queries = size (allpairs (query_of e echo answers g) (range 0 max_sessions) wants).
- by rewrite size_allpairs sessions /max_queries /wants /=; ring.
apply uniq_leq_size => // q /from [r [/now here /(query_is_listed v _ _ _ g _ _ order here) [w [listed ->]]]].
by apply allpairsP; exists (r.`asker, w); rewrite /= within.
qed.

(* ---- What the guard has kept ---- *)

op kept e echo rs (asked : (path * digest) list) (answers : (path * digest, key) fmap) =
  (forall q, q \in answers <=> q \in asked) /\ explained e echo answers rs asked.

lemma kept_nothing e echo rs : kept e echo rs [] empty.
proof. by split=> // q; rewrite mem_empty. qed.

lemma kept_more e echo rs rs' asked answers : kept e echo rs asked answers => kept e echo (rs' ++ rs) asked answers.
proof. by case=> dom [distinct from]; split=> //; split=> // q /from [r [here leads]]; exists r;
  rewrite mem_cat here. qed.

lemma kept_next e echo rs asked answers r q : coherent rs => kept e echo rs asked answers => r \in rs =>
  leads_to e echo answers r q => q \notin answers =>
  admissible e.`plan_in.`branch (q :: asked) /\ forall y, kept e echo rs (q :: asked) answers.[q <- y].
proof.
move=> one_moment [dom [distinct from]] here leads new.
suff after : forall y, kept e echo rs (q :: asked) answers.[q <- y].
- by split=> //; have [_] := after witness; apply queries_admissible.
have still : forall y r' q', leads_to e echo answers r' q' => leads_to e echo answers.[q <- y] r' q'.
- move=> y r' q' [first_|[inside [salt [known is_address]]]]; [by left | right; split=> //; exists salt;
    split=> // /known].
  by rewrite get_setE; move: new; move: (salt_query _ _); clear; smt().
move=> y; split=> [q'|]; first by rewrite mem_set dom /= orbC.
split=> [|q' /= [->|/from [r' [there old]]]]; first by rewrite /= -dom.
- by exists r; rewrite here still.
by exists r'; rewrite there still.
qed.

lemma coherent_wanted v w s q : sound v s => coherent (wanted w s q ++ s.`log).
proof. by move=> ^ ok [order _]; exists v s.`ledger; split=> // r; apply (sound_current v). qed.

lemma stage_label_injective i j : 1 <= i <= stages => 1 <= j <= stages => stage_label i = stage_label j => i = j.
proof. smt(). qed.

(* Without a hash collision, only sessions with the same identifier share a stage key's leaf. *)
lemma same_leaf v g t i r : in_order v g => collisions g = [] => accepted g t i => current g r =>
  leaf r.`seen r.`want = leaf (request g t (StageKey i)).`seen (StageKey i) =>
  r.`want = StageKey i /\ same_sid g t r.`asker i.
proof.
move=> order distinct ^ acc [alive staged] ^ now [alive' [same due]] /eq_sym.
have := same_hash v g (request g t (StageKey i)) r order distinct _ now; first by rewrite current_request.
case: (r.`want) same due => [j|sender _ _ _] /=; last by clear; smt().
move=> same due equal [labels /equal].
have <<- : i = j.
- apply stage_label_injective => //; first by have := shape_of v g t order alive; move: staged; clear; smt().
  by have := shape_of v g _ order alive'; move: due; clear; smt().
rewrite {1}same /request /= => messages.
by rewrite /same_sid acc /accepted alive' due /sid /stage_messages messages.
qed.

(* ---- Echoes ---- *)

lemma doubled_is_echoed v e g r : in_order v g => current g r => is_doubled e r => is_echoed e g.
proof.
move=> order [alive [same due]] [one two]; have [_ [used above]] := root_kem _ _ _ two.
rewrite /is_echoed /=; have <- : r.`asker = sender e.`plan_in.
- by move: one two; rewrite /is_root /=; move: (depends_on) (sender _) (attacked _); clear; smt().
rewrite alive (StdOrder.IntOrder.ltr_le_trans _ _ _ (layer_span _ _ used above)
  (due_fits _ _ (shape_of v g _ order alive) due)).
by move: one two; rewrite /is_doubled {1 2}same !root_latest /= => -[_ ->] [_ ->]; clear; smt().
qed.

lemma grows_echoed e g h : grows g h => is_echoed e g => is_echoed e h.
proof.
move=> growth [alive [long]]; rewrite /is_echoed /is_doubled /= !root_latest.
have [-> ^ later [owner [role _]]] := grows_live g h _ growth alive.
rewrite (StdOrder.IntOrder.ltr_le_trans _ _ _ long (continues_size _ _ later)) =>
  -[[-> one] [-> ^ two /root_kem [_ [used _]]]] /=.
move: one two; rewrite /is_root /depends_on /latest /request /kem_ciphertext /= owner role
  !(continues_nth _ _ _ later) //.
by move: long used; move: (size _); clear; smt().
qed.

(* If the echo was guessed rightly, a value that takes in the root is in the tree. *)
lemma root_in_tree e g n w s : is_root e (request g n w) s =>
  (layer w = 2 => attacked e.`plan_in = LongTerm => n = sender e.`plan_in) =>
  in_tree e (is_echoed e g) (request g n w).
proof.
move=> /top_is_root rooted sends; rewrite /in_tree rooted;
  case _: (is_cut _ _ _) => //= -[[_ [_ [_ twice]]] [/root_kem [kem _] layered]].
have last_ : layer w = 2 by move: layered; rewrite /request.
by move: twice; rewrite -sends // -?kem // !root_latest last_.
qed.

lemma salt_unused e echo salt salt' r : (is_cut e echo r => salt = salt') =>
  address e echo salt r = address e echo salt' r /\ outside e echo salt r = outside e echo salt' r.
proof. by rewrite /outside /address /=; case: (is_cut e echo r) => [_ ->|]. qed.
