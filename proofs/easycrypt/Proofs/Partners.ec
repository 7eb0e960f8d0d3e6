(* What the books say of transcripts, hellos and peers. *)
require import AllCore List StdOrder.
require import Tables Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant.
import IntOrder.

(* ---- Hash collisions ---- *)

lemma transcript_listed v g n k : in_order v g => live g n =>
  take k (messages (session g n)) \in transcripts g.
proof.
move=> order alive; have short : size (messages (session g n)) <= 10
  by have := shape_of v g n order alive; smt().
apply allpairsP; exists (n, if k < 0 then 0 else if 10 < k then 10 else k); rewrite /= !mem_range.
split=> //; split; first by clear; smt().
case: (k < 0) => [?|_]; first by rewrite !take_le0 /#.
by case: (10 < k) => // ?; rewrite !take_oversize /#.
qed.

lemma no_collision g : collisions g = [] <=>
  forall a b, a \in transcripts g => b \in transcripts g => hash a = hash b => a = b.
proof. by rewrite /collisions no_collisions_in. qed.

lemma grows_collisions v g h : in_order v h => grows g h => collisions h = [] => collisions g = [].
proof.
move=> order growth; rewrite !no_collision.
suff kept : forall a, a \in transcripts g => a \in transcripts h
  by move=> distinct a b /kept ? /kept; apply distinct.
move=> a /allpairsP [[n k]] /= [/mem_range alive [_ ->]].
have [alive' later] := grows_live g h n growth alive.
case: (k <= size (messages (session g n))) => [within|beyond].
- by rewrite -(prefix_start _ _ _ (continues_prefix _ _ later) within) (transcript_listed v).
by rewrite take_oversize 1:/# -(take_size (messages (session g n))) -(prefix_start _ _ _ (continues_prefix _ _ later))
  //
  (transcript_listed v).
qed.

lemma same_hash v g r r' : in_order v g => collisions g = [] => current g r => current g r' =>
  hash r.`seen = hash r'.`seen => r.`seen = r'.`seen.
proof.
move=> order /no_collision distinct [? [-> _]] [? [-> _]].
by rewrite /request /=; apply distinct; apply (transcript_listed v).
qed.

(* ---- Hellos ---- *)

lemma origins_mem g n m : m \in origins g n <=> heard_hello_of g n m.
proof. by rewrite mem_filter mem_range; split=> [[] //|^ [alive _] ->]; apply alive. qed.

lemma first_origin g n : origins g n <> [] => heard_hello_of g n (head witness (origins g n)).
proof. by rewrite -origins_mem; case: (origins g n). qed.

lemma stage_prefix v g n i : in_order v g => accepted g n i =>
  let x = session g n in let length = stage_length (flow_in x) i in let t = stage_messages x i in
  is_prefix t (messages x) /\ size t = length /\ flow_of t = known length (flow_in x).
proof. by move=> order [alive staged]; apply (due_prefix _ (StageKey i) (shape_of v g n order alive) staged). qed.

(* Sessions with one identifier have negotiated the same so far. *)
lemma same_flow v g n m i : in_order v g => same_sid g n m i =>
  let f = flow_in (session g n) in let f' = flow_in (session g m) in
  stage_length f' i = stage_length f i /\ known (stage_length f i) f' = known (stage_length f i) f.
proof.
move=> order [acc [acc' @/sid /= [_ same]]].
have /= [_ [sized <-]] := stage_prefix v g n i order acc; have /= [_ []] := stage_prefix v g m i order acc'.
by rewrite -same sized => <- ->.
qed.

(* They share the earlier stages that both have. *)
lemma same_earlier v g n m i j : in_order v g => same_sid g n m i => j <= i => accepted g n j => accepted g m j =>
  same_sid g n m j.
proof.
move=> order ^ /(same_flow v _ _ _ _ order) /= flows [[alive staged] [_ @/sid /= [_ same]]] earlier acc acc'.
pose x := session g n; pose y := session g m.
have [length shorter] :
  stage_length (flow_in y) j = stage_length (flow_in x) j /\ stage_length (flow_in x) j <= stage_length (flow_in x) i.
- by have := shape_of v g n order alive; move: flows staged earlier; rewrite -/x -/y; move: x y; clear; smt().
suff : stage_messages x j = stage_messages y j by rewrite /same_sid /sid acc acc' /= -/x -/y => ->.
move: same; rewrite /stage_messages -/x -/y length; case: flows => -> _ /(congr1 (take (stage_length (flow_in x) j))).
by rewrite -/x !take_take shorter.
qed.

(* Both have stage 1 only if the offer was taken. *)
lemma earlier_sid v g n m i j : in_order v g => same_sid g n m i => 1 <= j <= i =>
  (early j => early i \/ pdk (flow_in (session g n))) => same_sid g n m j.
proof.
move=> order ^ same ^ /(same_flow v _ _ _ _ order) /= flows [[alive staged] [[alive' staged'] _]] earlier kept.
suff [acc acc'] : accepted g n j /\ accepted g m j by apply (same_earlier v g n m i) => //; case: earlier.
rewrite /accepted alive alive' /=; have := shape_of v g n order alive; have := shape_of v g m order alive'.
by move: flows staged staged' earlier kept; move: (session g n) (session g m); clear; smt().
qed.

lemma label_fixes_stage v g n m i j : in_order v g => accepted g n i => accepted g m j =>
  sid (session g n) i = sid (session g m) j => i = j.
proof.
move=> order ^ acc [alive staged] ^ acc' [alive' staged'] @/sid /= [+ same]; rewrite -same.
have /= [_ [_ flow]] := stage_prefix v g n i order acc; have /= [_ [_]] := stage_prefix v g m j order acc';
  rewrite -same.
have := shape_of v g n order alive; have := shape_of v g m order alive'.
by move: flow staged staged'; move: (flow_of (stage_messages _ _)); clear; smt().
qed.

lemma heard_hello g n m :
  let t = messages (session g n) in let t' = messages (session g m) in let r = (session g m).`role in
  heard_hello_of g n m <=>
  live g m /\ r = opposite (session g n).`role /\ has_hello r t /\ has_hello r t' /\
  hello Client t = hello Client t' /\ hello r t = hello r t'.
proof.
rewrite /heard_hello_of /=; move: (session g n) (session g m) (live g m) => x y alive.
rewrite /received_hello /sent_hello /hello_of /opposite; move: has_hello hello => has it.
by case: (x.`role); case: (y.`role) => //= /#.
qed.

lemma stage_hello v g n i r : in_order v g => accepted g n i => (early i => r = Client) =>
  let x = session g n in has_hello r (messages x) /\ hello r (messages x) = hello r (stage_messages x i).
proof.
move=> order acc late; have /= [prefix [sized flow]] := stage_prefix v g n i order acc.
by apply (prefix_hello _ _ _ prefix); rewrite /has_hello sized flow; move: late; move: (flow_of _); clear; smt().
qed.

lemma partner_was_heard v g n m i : in_order v g => (early i => (session g n).`role = Server) =>
  partners g n m i => heard_hello_of g n m.
proof.
move=> order late [[acc [^ acc' [alive _] @/sid /= [_ same]]] differ]; have /= -> := heard_hello g n m.
have first_ : early i => (session g m).`role = Client by move: late differ; clear; smt().
have /= [-> ->] := stage_hello v g n i _ order acc first_; have /= [-> ->] := stage_hello v g m i _ order acc' first_.
have /= [_ ->] := stage_hello v g n i Client order acc; have /= [_ ->] := stage_hello v g m i Client order acc'.
by rewrite same alive /=; move: differ; clear; smt().
qed.

lemma passive_has_origin v g n i : in_order v g => accepted g n i =>
  (early i => (session g n).`role = Server) => passive g n i <=> origins g n <> [].
proof.
move=> order ^ acc [alive staged] late; split=> [[m found]|/first_origin heard]; last first.
- by exists (head witness (origins g n)); right.
suff : m \in origins g n by case: (origins g n).
rewrite origins_mem; case: found => // -[alive' [differ [_]]].
rewrite /cid staged /=; case: (first_stage (session g m) <= i <= (session g m).`stage) => [staged' same|_].
- by apply (partner_was_heard v g n m i order late); split=> //; split=> //; split=> //; apply someI.
case _: (i = _ /\ _) => //= -[second _] @/sid /= [_ same]; have /= [_ [+ _]] := stage_prefix v g n i order acc.
by have := size_take_le 1 (messages (session g m)); rewrite same second; move: (flow_of _); clear; smt().
qed.

(* ---- Peers ---- *)

lemma same_peer (x : run) i j : pdk (flow_in x) \/ early i = early j => pid x i = pid x j.
proof.
by move=> alike; rewrite /pid /= (_ : peer_source _ _ i = peer_source (flow_in x) x.`role j) //; move: alike; clear;
  smt().
qed.

lemma known_peer v g n s : in_order v g => live g n =>
  let x = session g n in let to = recipient s (messages x) in
  s <> SsE => x.`role = encapsulator s => has_recipient s (messages x) =>
  0 <= to.`1 < max_parties /\ to.`2 = v.`public_key LongTerm to.`1.
proof.
move=> order alive /= lasting sends named.
have := own_recipient _ _ s (own_messages_of v g n order alive) named _.
- by have := shape_of v g n order alive; move: sends named; clear; smt().
by rewrite /is_right_key /public_values_in lasting sends /= => -[-> [-> _]].
qed.

(* ---- Requests ---- *)

lemma layer_range f w : layer f w = 0 \/ layer f w = 1 \/ layer f w = 2.
proof. by case: w => /= /#. qed.

lemma stage_request g n i : (request g n (StageKey i)).`seen = stage_messages (session g n) i.
proof. by rewrite /request. qed.

(* Only the request for an early stage may see another key schedule than its session has. *)
lemma request_flow v g n w : in_order v g => live g n => is_due (session g n) w =>
  let f = flow_in (session g n) in let f' = flow_seen (request g n w) in
  layer f' w = layer f w /\ f'.`offers = f.`offers /\ pdk f' = (w = StageKey 1 \/ pdk f) /\
  (layer f w = 2 => mutual f' = mutual f).
proof.
move=> order alive due; have shape := shape_of v g n order alive; have /= [_ [_]] := due_prefix _ w shape due.
by rewrite /request /= => ->; case: w due => /=; move: shape; clear; smt().
qed.

lemma request_depends v g n w s : in_order v g => live g n => is_due (session g n) w =>
  let f = flow_in (session g n) in
  depends_on s (request g n w) = if w = StageKey 1 then s = SsP else is_input f s /\ layer_of f s <= layer f w.
proof.
move=> order alive due; have /= := request_flow v g n w order alive due; have := layer_range (flow_in (session g n)) w.
rewrite /depends_on /layer_wanted (_ : (request g n w).`want = w) 1:/request //.
by move: (flow_seen _) (flow_in _); clear; smt().
qed.

(* A secret that a request takes in is one that its session's transcript has. *)
lemma request_messages v g r s : in_order v g => current g r => depends_on s r =>
  let x = session g r.`asker in let t = messages x in
  r.`side = x.`role /\ r.`host = x.`owner /\ has_ciphertext s t /\
  kem_ciphertext s r.`seen = kem_ciphertext s t /\ recipient s r.`seen = recipient s t /\
  draw_for (flow_seen r) s = draw_for (flow_in x) s /\
  (s = SsP => x.`state.`has_early) /\ (s = SsS => x.`role = Server => !x.`state.`has_early).
proof.
move=> order [alive []]; move: r.`asker r.`want alive => n w alive ->> due.
have /= -> := request_depends v g n w s order alive due; have shape := shape_of v g n order alive.
have /= [prefix [sized flow]] := due_prefix _ w shape due; rewrite /request /= => depends.
have [# -> -> -> ->] /= := prefix_ciphertext s _ _ prefix _.
- by rewrite /has_ciphertext sized flow; clear prefix sized flow; case: w due depends => /=; move: shape; clear; smt().
by clear prefix sized flow; case: w due depends => /=; move: shape; clear; smt().
qed.

lemma implicit_depends v g n i : in_order v g => accepted g n i =>
  let x = session g n in
  is_implicit x i => depends_on (peer_source (flow_in x) x.`role i) (request g n (StageKey i)).
proof.
move=> order [alive staged] /=; have /= -> := request_depends v g n (StageKey i) (peer_source (flow_in (session g n))
  (session g n).`role i) order alive staged.
by have := shape_of v g n order alive; move: staged; move: (session g n); clear; smt().
qed.

(* ---- The handshake that a Test counts against ---- *)

lemma same_nonce v g n m : in_order v g => distinct_nonces v.`nonces => live g n => 0 <= m < max_sessions =>
  v.`nonces m = v.`nonces n => m = n.
proof.
by move=> [few _] @/distinct_nonces /no_collisions_in distinct alive within; apply distinct;
  rewrite mem_range //; move: few alive; clear; smt().
qed.

lemma handshake_range v g n i : in_order v g => live g n =>
  let again = is_renewed (session g n) i in let h = handshake_of n again in
  0 <= h < max_handshakes /\ session_of h = n /\ is_second h = again.
proof.
by move=> ^ order [few _] alive; have [_ [_ [+ _]]] := shape_of v g n order alive; move: few alive; clear; smt().
qed.

lemma charged_range v nonces g n i : in_order v g => live g n => 0 <= charged nonces g n i < max_handshakes.
proof.
move=> ^ order [few _] alive; have /= [within _] := handshake_range v g n i order alive.
rewrite /charged /=; case: (is_early_server g n i) => // _.
by case _: (FMap."_.[_]" _ _) => /= [|m /indexed [/mem_range + _]]; move: few alive; clear; smt().
qed.

lemma grows_renewed v g h n i : in_order v g => grows g h => accepted g n i =>
  is_renewed (session h n) i = is_renewed (session g n) i.
proof.
move=> order growth [alive staged]; have [_ ^ /continues_flow + [_ [role _]]] := grows_live g h n growth alive.
by have := stage_fits _ i (shape_of v g n order alive) staged; move: role; clear; smt().
qed.

lemma grows_charged v nonces g h n i : in_order v g => grows g h => accepted g n i =>
  charged nonces h n i = charged nonces g n i.
proof.
move=> order growth ^ acc [alive _]; have [_ ^ /continues_prefix prefix [_ [role _]]] := grows_live g h n growth alive.
have /= [greeted _] := stage_hello v g n i Client order acc; have [_ same] := prefix_hello _ _ _ prefix greeted.
by rewrite /charged /is_early_server /= role same (grows_renewed v g h).
qed.

lemma same_offer t t' : has_hello Client t => has_hello Client t' => hello Client t = hello Client t' =>
  take 1 t = take 1 t' /\ (flow_of t).`offers = (flow_of t').`offers.
proof.
rewrite /has_hello /hello /hello_place /flow_of /=; case: t => // m t _; case: t' => // m' t' _ /= ->.
by rewrite !take0.
qed.

(* A covered Test that counts against h is one of h's own stages, which a server may share. *)
lemma charged_to v wide g n i : in_order v g => distinct_nonces v.`nonces => covered wide g => is_tested g n i =>
  let h = charged v.`nonces g n i in let t = session_of h in
  is_own_test g h i /\ (n = t \/ (is_early_server g n i /\ (session g t).`role = Client /\
                                  stage_messages (session g n) i = stage_messages (session g t) i)).
proof.
move=> ^ order [few _] distinct [_ each] ^ tested [[alive staged] listed].
case: (is_early_server g n i) => [^ shared [is_early server]|own]; last first.
- have /= [_ [first_ second]] := handshake_range v g n i order alive.
  by rewrite /charged /is_own_test /= own /= first_ second own tested.
have /first_origin : origins g n <> [].
- by have [_] := each n i tested; rewrite /is_guarded /=; move: is_early server; move: (origins g n); clear; smt().
move: (head _ _) => m; have /= -> := heard_hello g n m; rewrite server /opposite /=.
case=> alive' [^ client ->] [long [long' [same _]]]; have [start offers] := same_offer _ _ long long' same.
have -> : charged v.`nonces g n i = m.
- have := own_nonce _ _ (own_messages_of v g m order alive').
  rewrite /charged /= shared client /public_values_in /= long' same /= => ->.
  have [m' [-> [/mem_range within equal]]] /= := index_finds v.`nonces (range 0 max_sessions) m _.
  + by rewrite mem_range; move: few alive'; clear; smt().
  exact (same_nonce v g).
have equal : stage_messages (session g n) i = stage_messages (session g m) i.
- by rewrite /stage_messages /stage_length is_early.
have [first_ mine] : !is_second m /\ session_of m = m by move: few alive'; clear; smt().
rewrite /is_own_test /is_early_server /is_renewed /after_fallback /= mine first_ client equal is_early /=.
split; last by move: listed; rewrite /name /sid /= equal.
split=> //; have := shape_of v g m order alive'; have := shape_of v g n order alive.
by move: staged is_early long' offers client; move: (session g n) (session g m); clear; smt().
qed.

(* ---- The simulator when it does not stop ---- *)

lemma never_stops g q : !stops nobody g q.
proof. by rewrite /stops /awaits_finished /live /nobody. qed.

lemma advance_serves v c w value s k q : s.`delivered = None => !stops w s.`ledger q =>
  advance v c w value s k q =
  ({| ledger = (serve v c value s.`ledger k q).`1; log = requests s.`ledger q ++ s.`log;
    delivered = None |},
   (serve v c value s.`ledger k q).`2).
proof. by move=> running goes; rewrite /advance /wanted /= running goes. qed.

lemma grows_tested v g h n i : in_order v g => grows g h => is_tested g n i =>
  is_tested h n i /\ name h n i = name g n i /\ request h n (StageKey i) = request g n (StageKey i).
proof.
move=> order growth [^ acc [alive staged] tested].
have [acc' same] := grows_accepted v g h n i order growth acc.
have [-> _] := grows_request v g h n (StageKey i) order growth alive staged.
by rewrite /is_tested /name same acc' /=; case: growth => _ [_ [_ [kept _]]]; apply kept.
qed.

lemma test_recorded g n i k : accepted g n i =>
  is_tested (record_test g n i k) n i /\ is_revealed (record_test g n i k) n i =
    is_revealed g n i /\
  request (record_test g n i k) n (StageKey i) = request g n (StageKey i).
proof.
move=> acc; split; last by split; reflexivity.
by move: acc; rewrite /is_tested /accepted /live /name /session /record_test /= /#.
qed.

lemma test_keeps_charges nonces g n i k : charged nonces (record_test g n i k) = charged nonces g.
proof. by apply fun_ext => m; apply fun_ext => j; rewrite /charged /is_early_server /session /record_test. qed.
