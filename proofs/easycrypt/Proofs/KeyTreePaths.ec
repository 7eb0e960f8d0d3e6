(* The queries that a handshake makes of the key tree are admissible. *)
require import AllCore List FMap.
require import Tables Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners LazySampling.
require export KeyTreeValues Echoes.

op has_salt e echo (answers : (path * digest, key) fmap) (r : request) (salt : key) =
  is_cut e echo r => answers.[salt_query e echo r] = Some salt.

(* The request leads to the query. *)
op leads_to e echo answers (r : request) (q : path * digest) =
  (is_cut e echo r /\ q = salt_query e echo r) \/
  (in_tree e echo r /\ exists salt, has_salt e echo answers r salt /\ q = address e echo salt r).

op is_leaf (l : link) = oapp (fun (x : _ * _) => x.`1 <> Derived) false (get_as_Expand l).

lemma leaf_is_leaf t w : is_leaf (leaf t w).
proof. by rewrite /is_leaf /get_as_Expand; case: w => /= /#. qed.

lemma address_leaf e echo salt r : last witness (address e echo salt r).`1 = leaf r.`seen r.`want.
proof. by rewrite /address /= last_rcons. qed.

lemma salt_link e echo r : is_cut e echo r => last witness (salt_query e echo r).`1 = next_salt.
proof.
have /= [+ _] := roots_of e r; move=> + [_]; rewrite /salt_query /spine /descent /cut_layer /=.
have [] -> : layer_of (flow_seen r) (server_source (flow_seen r)) = 0 \/
  layer_of (flow_seen r) (server_source (flow_seen r)) = 1 by smt().
- by case: echo => @/layers //=; move: (layer_wanted r); smt().
by case: echo => @/layers //=; move: (layer_wanted r); smt().
qed.

lemma salt_is_no_leaf t w : next_salt <> leaf t w.
proof. by have := leaf_is_leaf t w; apply contraL => <-. qed.

(* Only a path's last link is a leaf. It is one unless the tree is cut off there. *)
op is_shaped (r : subtree) (p : path) =
  0 < size p <= height r /\ (is_leaf (last witness p) \/ size p = height r) /\
  all (fun d => d < size p => fits_level d (nth witness p d) /\ (d < size p - 1 => !is_leaf (nth witness p d)))
    [0; 1; 2; 3; 4; 5].

lemma descent_is_shaped r f ss i salt n t w : 0 <= i => 0 <= n => i + n <= 2 => 2 * n + 2 <= height r =>
  is_shaped r (rcons (take (2 * n + 1) (descent f ss i salt)) (leaf t w)) /\
  (i + n < 2 => 2 * n + 2 = height r => is_shaped r (take (2 * n + 2) (descent f ss i salt))).
proof.
have := leaf_is_leaf t w; move: (leaf t w) => l output.
have expands : get_as_Expand l <> None by move: output; rewrite /is_leaf; case: (get_as_Expand l).
have [# first_ secret next] : (forall k, !is_leaf (Salt k)) /\ (forall k, !is_leaf (Secret k)) /\ !is_leaf next_salt
  by done.
move=> ? ? ?; have : (i = 0 /\ (n = 0 \/ n = 1 \/ n = 2)) \/ (i = 1 /\ (n = 0 \/ n = 1)) \/ (i = 2 /\ n = 0) by smt().
rewrite /is_shaped /descent; move: (height r) (input f ss) => top_ ins.
by case=> [[-> [|[]]]|[[-> []]|[->]]] -> /= ->; rewrite /fits_level /= ?first_ ?secret ?next ?output ?expands.
qed.

lemma query_is_shaped e echo answers r q : leads_to e echo answers r q => is_shaped (e.`plan_in.`branch, echo) q.`1.
proof.
have /= roots := roots_of e r; pose f := flow_seen r; pose ss := real_secret e.`world_in r.
have shaped := descent_is_shaped (e.`plan_in.`branch, echo) f ss.
rewrite /leads_to /in_tree /address /trunk /salt_query /spine /down_from /= -/f -/ss.
case=> [[[rooted beyond] ->]|[+ [salt [_ ->]]]] /=.
- rewrite (_ : 2 * layers echo = 2 * (layers echo - 1) + 2) 1:/#; pose i := layer_of f _.
  have [_ -> //] := shaped i (salt_at f ss i) (layers echo - 1) r.`seen r.`want _ _ _ _;
  by move: roots rooted beyond; rewrite /i /f; move: (is_root e r) (is_rooted_at_server e r); clear; smt().
case: (is_cut e echo r) => [[_ beyond] [last_ _]|whole rooted].
- have [-> //] := shaped (cut_layer echo r) salt (layer_wanted r - cut_layer echo r) r.`seen r.`want _ _ _ _;
  by case: roots => + _; move: beyond last_; move: (layer_wanted r) (cut_layer echo r); clear; smt().
pose i := layer_of f (top e r).
have [-> //] := shaped i (salt_at f ss i) (layer_wanted r - i) r.`seen r.`want _ _ _ _;
by move: roots rooted whole; rewrite /i /f /top /is_cut /cut_layer /is_rooted_at_server;
  move: (is_root e r) (layer_wanted r); clear; smt().
qed.

lemma shaped_at r (p : path) d : is_shaped r p => 0 <= d < size p =>
  fits_level d (nth witness p d) /\ (d < size p - 1 => !is_leaf (nth witness p d)).
proof.
move=> [[_ short] [_ /allP each]] [ge0_d within]; apply each => //=.
by move: short ge0_d within; clear; smt().
qed.

(* ---- There are few nodes, and few queries ---- *)

(* The node at depth d on the way to any value of session n, but for an early stage and an echo. *)
op node_of (e : embedding) (g : books) (d n : int) =
  let r = latest g n in take d (spine e r (if attacked e.`plan_in = Ephemeral then SsE else top e r)).

lemma top_latest v e g r : in_order v g => is_late g r => is_root e r (top e r) =>
  (if attacked e.`plan_in = Ephemeral then SsE else top e (latest g r.`asker)) = top e r.
proof.
move=> order late; have /= := roots_of e r; have /= := roots_of e (latest g r.`asker).
have /= [# + _ flow _ _] := late_request v g r order late.
rewrite /top /is_rooted_at_server flow !(root_latest v e g r) //.
by move: (is_root e (latest g _)) (layer_wanted r) (layer_wanted _) (attacked _); clear; smt().
qed.

lemma query_node v e echo answers g r (q : path * digest) d : in_order v g => current g r =>
  leads_to e echo answers r q => 1 <= d < size q.`1 =>
  let p = e.`plan_in in
  (take d q.`1 = node_of e g d r.`asker /\ (attacked p = Ephemeral => r.`asker \in [sender p; receiver p])) \/
  (attacked p = LongTerm /\ take d q.`1 \in [[Salt zero];
    [Salt (oget answers.[salt_query e echo (latest g (sender p))])]]).
proof.
move=> order now; have /= roots := roots_of e r; rewrite /leads_to /in_tree /address /trunk /down_from /node_of /=.
case=> [[^ cut [rooted beyond] ->]|[+ [salt [+ ->]]]].
- have late := cut_is_late v _ _ g _ order now cut.
  have [kem first_] : attacked e.`plan_in = LongTerm /\ top e r = server_source (flow_seen r).
  + by move: roots rooted; rewrite /top; move: (is_root e r) (is_rooted_at_server e r) (attacked _); clear; smt().
  rewrite (top_latest v e g r order late) first_; first exact rooted.
  rewrite kem /salt_query /= => -[_ short]; left.
  have within : d <= 2 * layers echo by apply/ltzW/(StdOrder.IntOrder.ltr_le_trans _ _ _ short)/size_take_le; clear;
    smt().
  by rewrite take_take within /=; apply (spine_prefix v) => //; move: beyond within; move: (layer_wanted r); clear;
    smt().
rewrite /has_salt; case: (is_cut e echo r) => /= [^ cut [rooted beyond] [last_ twice]|_ ^ rooted /root_kem
  [kem [_ above]]].
- have [# kem layered] : attacked e.`plan_in = LongTerm /\ layer_wanted r = 2 by case: roots => _ [_ [_ /(_ twice)]].
  rewrite (salt_latest v e echo g) // (doubled_is_senders e r) // last_ layered /descent => -> /= within; right.
  by rewrite kem /= (_ : d = 1) //; move: within; clear; smt().
rewrite size_rcons ltzS => -[positive short].
have within : d <= 2 * (layer_wanted r - layer_of (flow_seen r) (top e r)) + 1.
- by apply/(StdOrder.IntOrder.ler_trans _ _ _ short)/size_take_le; move: above; move: (layer_wanted r) (layer_of _ _);
    clear; smt().
rewrite -cats1 take_catl // take_take within /=; case: (is_late g r) => [late|].
- left; rewrite (top_latest v) // (spine_prefix v e g) //=; move: rooted; rewrite /is_root /=.
  by move: (top e r) (depends_on) (sender _) (receiver _) (attacked _) (drawn _); clear; smt().
move=> /(early_request v e echo g r order now) [offered [first_ _]]; right.
have [# is_early -> ->] : top e r = SsP /\ d = 1 /\ attacked e.`plan_in = LongTerm.
- by move: kem above within positive offered first_; move: (top e r) (layer_wanted r) (attacked _); clear; smt().
by rewrite is_early /spine /descent /layer_of /salt_at /first_salt /= offered.
qed.

(* The query of session n for what it wants, or with None for its salt. *)
op query_of e echo (answers : (path * digest, key) fmap) (g : books) (n : int) (w : want option) =
  let salt = salt_query e echo (latest g n) in
  if w = None then salt else address e echo (oget answers.[salt]) (request g n (oget w)).

op wants = None :: map Some (Tag Client :: Tag Server :: map StageKey [1; 2; 3; 4; 5; 6; 7; 8]).

lemma query_is_listed v e echo answers g r q : in_order v g => current g r => leads_to e echo answers r q =>
  exists w, w \in wants /\ q = query_of e echo answers g r.`asker w /\
    last witness q.`1 = oapp (leaf r.`seen) next_salt w.
proof.
move=> order ^ now [alive [same due]]; case=> [[cut ->]|[_ [salt [known ->]]]].
- by exists None; rewrite salt_link // /query_of /= (salt_latest v e echo g).
exists (Some r.`want); rewrite address_leaf /=; split.
- by have := shape_of v g _ order alive; rewrite /wants; case: (r.`want) due => /=; clear; smt().
move: known; rewrite /query_of /= -same /has_salt /address /trunk; case: (is_cut e echo r) => //= cut.
by rewrite (salt_latest v e echo g) // => ->.
qed.

(* The requests are those of one moment of a game. *)
op coherent (rs : request list) = exists v g, in_order v g /\ forall r, r \in rs => current g r.

op explained e echo answers (rs : request list) (asked : (path * digest) list) =
  uniq asked /\ forall q, q \in asked => exists r, r \in rs /\ leads_to e echo answers r q.

lemma queries_admissible e echo answers rs asked : coherent rs => explained e echo answers rs asked =>
  admissible (e.`plan_in.`branch, echo) asked.
proof.
move=> [v g [^ order [few _] now]] [distinct from]; have some := max_sessions_positive.
have sessions : size (range 0 max_sessions) = max_sessions by rewrite size_range; move: some; clear; smt().
have within : forall r, current g r => r.`asker \in range 0 max_sessions.
- by move=> r [+ _]; rewrite mem_range; move: few; clear; smt().
split=> [q /from [r [_ /query_is_shaped shaped]]|].
- split; first by split=> [|d /(shaped_at _ _ _ shaped) []] //; case: shaped.
  apply/negP => /nodes_mem [q' [/from [r' [_ /query_is_shaped shaped']] [long prefix]]].
  have [[positive _] [ends _]] := shaped; have [[_ short] _] := shaped'.
  have [_] := shaped_at _ _ (size q.`1 - 1) shaped' _; first by move: positive long; clear; smt().
  rewrite -(nth_take witness (size q.`1)) -?prefix ?nth_last; 1,2: by move: positive; clear; smt().
  by move: ends short long; move: (is_leaf _) (height _); clear; smt().
split=> [d level|].
- pose p := e.`plan_in; pose echoed := [Salt (oget answers.[salt_query e echo (latest g (sender p))])].
  pose all_nodes := if attacked p = LongTerm then [[Salt zero]; echoed] ++ map (node_of e g d) (range 0 max_sessions)
    else map (node_of e g d) [sender p; receiver p].
  have -> : width ((p.`branch, echo), d) = size all_nodes.
  + by rewrite /all_nodes /width /= -/(attacked p) (fun_if size) /= !size_map sessions; move: (attacked p); clear;
      smt().
  apply uniq_leq_size; first exact firsts_uniq.
  move=> x /nodes_mem [q [/from [r [/now here leads]] [inner ->]]].
  have /= := query_node v e echo answers g r q d order here leads _; first by case: level.
  rewrite /all_nodes -/p -/echoed; case=> [[-> ends]|[-> [] ->]] //.
  move: ends; case: (attacked p) => /= [[] -> //|].
  by right; right; apply/(map_f (node_of e g d))/within.
split.
- pose tags := allpairs (fun n w => (query_of e echo answers g n (Some (Tag w))).`1) (range 0 max_sessions) [Client;
    Server].
  have -> : 2 * max_sessions = size tags by rewrite size_allpairs sessions /=; ring.
  apply uniq_leq_size; first exact firsts_uniq.
  move=> x /firsts_mem [q [/from [r [/now here /(query_is_listed v _ _ _ g _ _ order here) [w [_ [listed last_]]]]]]].
  rewrite /tag_key_at; case _: (is_tag _) => /= [|//]; rewrite /is_tag last_ listed; clear listed last_.
  case: w => [|[i|sender]] /=; 1,2: by rewrite /is_finished_key /next_salt.
  by move=> _ <-; apply allpairsP; exists (r.`asker, sender); rewrite /= (within r here) /=; case: sender.
have -> : max_queries = size (allpairs (query_of e echo answers g) (range 0 max_sessions) wants).
- by rewrite size_allpairs sessions /max_queries /wants /=; ring.
apply uniq_leq_size => // q /from [r [/now here /(query_is_listed v _ _ _ g _ _ order here) [w [listed [-> _]]]]].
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
  admissible (e.`plan_in.`branch, echo) (q :: asked) /\ forall y, kept e echo rs (q :: asked) answers.[q <- y].
proof.
move=> one_moment [dom [distinct from]] here leads new.
suff after : forall y, kept e echo rs (q :: asked) answers.[q <- y].
- by split=> //; have [_] := after witness; apply queries_admissible.
have still : forall y r' q', leads_to e echo answers r' q' => leads_to e echo answers.[q <- y] r' q'.
- move=> y r' q' [first_|[inside [salt [known is_address]]]]; [by left | right; split=> //; exists salt;
    split=> // /known].
  by rewrite get_setE; move: new; move: (salt_query _ _ _); clear; smt().
move=> y; split=> [q'|]; first by rewrite mem_set dom /= orbC.
split=> [|q' /= [->|/from [r' [there old]]]]; first by rewrite /= -dom.
- by exists r; rewrite here still.
by exists r'; rewrite there still.
qed.

lemma coherent_wanted v w s q : sound v s => coherent (wanted w s q ++ s.`log).
proof. by move=> ^ ok [order _]; exists v s.`ledger; split=> // r; apply (sound_current v). qed.

(* Without a hash collision, only sessions with the same identifier share a stage key's leaf. *)
lemma same_leaf v g t i r : in_order v g => collisions g = [] => accepted g t i => current g r =>
  leaf r.`seen r.`want = leaf (request g t (StageKey i)).`seen (StageKey i) =>
  r.`want = StageKey i /\ same_sid g t r.`asker i.
proof.
move=> order distinct ^ acc [alive staged] ^ now [alive' [same due]] /eq_sym.
have := same_hash v g (request g t (StageKey i)) r order distinct _ now; first by rewrite current_request.
case: (r.`want) same due => [j|sender _ _ _] /=; last by clear; smt().
move=> same due equal [+ /equal]; rewrite same /request /= -!/(stage_messages _ _) => labels seen.
have <<- : i = j by apply (label_fixes_stage v g t r.`asker) => //; rewrite /sid /= labels.
by rewrite /same_sid acc /accepted alive' due /sid /= seen.
qed.
