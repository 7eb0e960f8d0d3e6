(* What the books say of transcripts, hellos and plans. *)
require import AllCore List.
require import Session Primitives Assumptions Sauth Simulator KeyTree Reductions Invariant.

(* ---- Hash collisions ---- *)

lemma transcript_listed v g n k : in_order v g => live g n =>
  take k (session g n).`state \in transcripts g.
proof.
move=> order alive; have short : size (session g n).`state <= 7
  by have := shape_of v g n order alive; smt().
apply allpairsP; exists (n, if k < 0 then 0 else if 7 < k then 7 else k); rewrite /= !mem_range.
split=> //; split; first by clear; smt().
case: (k < 0) => [?|_]; first by rewrite !take_le0 /#.
by case: (7 < k) => // ?; rewrite !take_oversize /#.
qed.

lemma no_collision g : collisions g = [] <=>
  forall a b, a \in transcripts g => b \in transcripts g => hash a = hash b => a = b.
proof.
split=> [none a b ? ? same|distinct].
- case: (a = b) => // differ; suff : (a, b) \in collisions g by rewrite none.
  by rewrite mem_filter /collide /= differ same /=; apply allpairsP; exists (a, b).
apply mem_eq0 => pair; rewrite mem_filter allpairsP /collide.
apply/negP => -[[differ same] [ab [one [two is_pair]]]].
by apply differ; move: same; rewrite is_pair /=; apply distinct.
qed.

lemma grows_collisions v g h : in_order v h => grows g h => collisions h = [] => collisions g = [].
proof.
move=> order growth; rewrite !no_collision.
suff kept : forall a, a \in transcripts g => a \in transcripts h
  by move=> distinct a b /kept ? /kept; apply distinct.
move=> a /allpairsP [[n k]] /= [/mem_range alive [_ ->]].
have [alive' later] := grows_live g h n growth alive.
case: (k <= size (session g n).`state) => [within|beyond].
- by rewrite -(continues_take _ _ _ later within) (transcript_listed v).
by rewrite take_oversize 1:/# -(take_size (session g n).`state) -(continues_take _ _ _ later) //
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

lemma same_start (s t : message list) n k : take n s = take n t => 0 <= k < n => nth witness s k =
  nth witness t k.
proof. by move=> same within; rewrite -(nth_take _ n s) 1,2:/# same nth_take /#. qed.

lemma same_prefix (s t : message list) n k : take n s = take n t => k <= n => take k s = take k t.
proof. by move=> same within; have := take_take s k n; rewrite same take_take within /= => ->. qed.

lemma heard_hello v g n m : in_order v g => live g n => heard_hello_of g n m =>
  let x = session g n in let y = session g m in
  live g m /\ nth witness x.`state 0 = nth witness y.`state 0 /\
  if x.`role = Client
  then y.`role = Server /\ 1 <= y.`stage /\ 1 <= size x.`state /\ nth witness x.`state 1 =
    nth witness y.`state 1
  else y.`role = Client /\ 1 <= x.`stage /\ 1 <= size y.`state.
proof.
move=> order alive [^ alive' -> heard] /=;
  move: heard (shape_of v g n order alive) (shape_of v g m order alive').
move: (session g n) (session g m) => x y; clear;
  rewrite /received_hello /sent_hello /first_messages.
have := same_start x.`state y.`state 2 0; have := same_start x.`state y.`state 2 1;
  have := same_start x.`state y.`state 1 0.
by rewrite /has_shape; case: (x.`role); case: (y.`role) => //= /#.
qed.

lemma partner_was_heard v g n m i : in_order v g => partners g n m i => heard_hello_of g n m.
proof.
move=> order [[[alive staged] [[alive' staged'] [_ same]]] opposite].
have := stage_fits _ i (shape_of v g n order alive) staged;
  have := stage_fits _ i (shape_of v g m order alive') staged'.
have := same_prefix _ _ _ 1 same; have := same_prefix _ _ _ 2 same.
rewrite /heard_hello_of alive' /received_hello /sent_hello /first_messages /=; move: opposite;
  clear.
by case: ((session g n).`role); case: ((session g m).`role) => //= /#.
qed.

lemma passive_has_origin v g n i : in_order v g => accepted g n i => passive g n i <=>
  origins g n <> [].
proof.
move=> order ^ acc [alive staged]; split=> [[m found]|/first_origin heard]; last first.
- by exists (head witness (origins g n)); right.
suff : m \in origins g n by case: (origins g n).
rewrite origins_mem; case: found => // -[alive' [opposite [_]]].
rewrite /cid staged /=; case: (1 <= i <= (session g m).`stage) => [staged' same|_].
- by apply (partner_was_heard v g n m i order); split=> //; split=> //; split=> //; apply someI.
case _: (i = 1 /\ _) => //= -[->> _] [_] @/stage_messages same.
have := stage_fits _ 1 (shape_of v g n order alive) staged;
  have := size_take_le 1 (session g m).`state.
by rewrite -same size_take /#.
qed.

lemma client_peer v g n : in_order v g => live g n => (session g n).`role = Client =>
  3 <= (session g n).`stage =>
  exists u, pid (session g n) = Some u /\ 0 <= u < max_parties /\
    kem_key LongTerm (session g n).`state = v.`public_key LongTerm u.
proof.
move=> order alive client staged; have := own_messages_of v g n order alive.
rewrite /has_own_messages /pid client staged /= => -[_ [[certificate [known _]] _]].
exists (subject_of (nth witness (session g n).`state 3)); rewrite known /=.
by rewrite /kem_key /key_place /= {1}certificate /key_in /outfit_in.
qed.

lemma request_messages g n w k : key_place k + 2 <= span w =>
  kem_key k (request g n w).`seen = kem_key k (session g n).`state /\
  kem_ciphertext k (request g n w).`seen = kem_ciphertext k (session g n).`state.
proof. by move=> long; rewrite /request /kem_key /kem_ciphertext /= !nth_take //#. qed.

lemma depends_span k r : depends_on k r => key_place k + 2 <= span r.`want.
proof. by rewrite /depends_on; case: (r.`want) => /= /#. qed.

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

(* ---- Plans ---- *)

op is_plan (p : plan) =
  0 <= p.`target < max_sessions /\
  if attacked p = Ephemeral then 0 <= p.`other < max_sessions else 0 <= p.`other < max_parties /\
    !p.`serves.

lemma sites_mem r (s : site) : s \in sites r <=>
  if kem_of r = Ephemeral then 0 <= s.`1 < max_sessions else 0 <= s.`1 < max_parties /\ !s.`2.
proof.
case: s => m b; rewrite /sites; case: (kem_of r = Ephemeral) => _ /=.
- rewrite allpairsP; split=> [[x] /= [/mem_range ? [_ [-> _]]] //|?].
  by exists (m, b); rewrite /= mem_range /#.
by rewrite mapP; split=> [[x] /= [/mem_range ? [-> ->]] //|[? ->]]; exists m; rewrite mem_range.
qed.

lemma plan_at_is_plan r t s f c : 0 <= t < max_sessions => s \in sites r =>
  is_plan (plan_at r t s f c).
proof. by move=> within /sites_mem; rewrite /is_plan /attacked /plan_at /= within. qed.

lemma plans_mem r p : p \in plans r => p.`branch = r /\ is_plan p.
proof.
case/flattenP=> ps [/allpairsP [ts [/mem_range ? [? ->]]]] /allpairsP [fc [_ [_ ->]]].
by rewrite /= plan_at_is_plan // /plan_at.
qed.

(* On a passive route the sender answered the holder's hello. On the other the target is the
   sender, and the holder is its peer. *)
lemma planned_ends v p g : in_order v g => as_planned p g =>
  let x = session g p.`target in
  live g p.`target /\
  if attacked p = Ephemeral then heard_hello_of g p.`target p.`other /\
    p.`serves = (x.`role = Server)
  else x.`role = Client /\ 3 <= x.`stage /\ pid x = Some p.`other /\ !(p.`other \in g.`corrupted) /\
       forall i, is_tested g p.`target i => 3 <= i.
proof.
move=> order [[_ each]]; rewrite /site_of /=.
case: (exists i, is_tested g p.`target i) => //= -[i ^ tested [[alive staged] _]]; rewrite alive /=.
case: (origins g p.`target = []) => /= [none [<- [<- _]]|/first_origin heard [<- [<- <-]] //] /=.
have := each _ i tested; rewrite none /= => -[_ [_ [client [late safe]]]].
have [u [peer _]] := client_peer v g _ order alive client _; first smt().
move: safe; rewrite client /peer_corrupted peer /= => -> /=; split=> [/#|j /each].
by rewrite none /= => />.
qed.
