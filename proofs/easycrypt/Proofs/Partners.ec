(* What the books say of transcripts, hellos and plans. *)
require import AllCore List.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Invariant.

(* ---- Hash collisions ---- *)

lemma transcript_listed v g n k : in_order v g => live g n =>
  take k (session g n).`state \in transcripts g.
proof.
move=> order alive; have short : size (session g n).`state <= 10
  by have := shape_of v g n order alive; smt().
apply allpairsP; exists (n, if k < 0 then 0 else if 10 < k then 10 else k); rewrite /= !mem_range.
split=> //; split; first by clear; smt().
case: (k < 0) => [?|_]; first by rewrite !take_le0 /#.
by case: (10 < k) => // ?; rewrite !take_oversize /#.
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

lemma earlier_sid g n m i j : same_sid g n m i => 1 <= j <= i => same_sid g n m j.
proof.
case=> [[alive staged] [[alive' staged'] [_ same]]] earlier.
do 2!(split; first by split=> //; move: staged staged' earlier; clear; smt()).
by rewrite /sid /=; apply (same_prefix _ _ _ _ same); move: earlier; clear; smt().
qed.

lemma heard_hello g n m :
  let x = session g n in let y = session g m in let place = hello_place y.`role in
  heard_hello_of g n m <=>
  live g m /\ y.`role = opposite x.`role /\ place < size x.`state /\ place < size y.`state /\
  nth witness x.`state 0 = nth witness y.`state 0 /\ nth witness x.`state place = nth witness y.`state place.
proof.
rewrite /heard_hello_of /=; move: (session g n) (session g m) (live g m) => x y alive.
by rewrite /received_hello /sent_hello /hello_of /opposite; case: (x.`role); case: (y.`role) => //= /#.
qed.

lemma partner_was_heard v g n m i : in_order v g => (early i => (session g n).`role = Server) =>
  partners g n m i => heard_hello_of g n m.
proof.
move=> order late [[[alive staged] [[alive' staged'] [_ same]]] differ].
have := stage_fits _ i (shape_of v g n order alive) staged.
have := stage_fits _ i (shape_of v g m order alive') staged'.
have := same_start _ _ _ 0 same; have := same_start _ _ _ (hello_place (session g m).`role) same.
have /= -> := heard_hello g n m; move: alive' differ late.
by move: (session g n) (session g m) (live g m); clear; smt().
qed.

lemma passive_has_origin v g n i : in_order v g => accepted g n i =>
  (early i => (session g n).`role = Server) => passive g n i <=> origins g n <> [].
proof.
move=> order ^ acc [alive staged] late; split=> [[m found]|/first_origin heard]; last first.
- by exists (head witness (origins g n)); right.
suff : m \in origins g n by case: (origins g n).
rewrite origins_mem; case: found => // -[alive' [differ [_]]].
rewrite /cid staged /=; case: (1 <= i <= (session g m).`stage) => [staged' same|_].
- by apply (partner_was_heard v g n m i order late); split=> //; split=> //; split=> //; apply someI.
case _: (i = _ /\ _) => //= -[second _] [_] @/stage_messages same.
have := stage_fits _ i (shape_of v g n order alive) staged; have := size_take_le 1 (session g m).`state.
by rewrite -same size_take; move: second; clear; smt().
qed.

lemma known_peer v g n : in_order v g => live g n =>
  let x = session g n in let s = peer_source x.`role in
  is_used s => key_place s < size x.`state =>
  exists u, pid x = Some u /\ 0 <= u < max_parties /\ (mutual => x.`owner <> u) /\
    kem_key s x.`state = v.`public_key LongTerm u.
proof.
move=> order alive x s used long; exists (key_holder s x.`state).
have /= := own_certificate _ x s (own_messages_of v g n order alive) used _ long; first by clear; smt().
by rewrite /pid /= -/s used long /outfit_in /=; move: (kem_key _ _) (key_holder _ _); smt().
qed.

lemma places_in_order s : 0 <= key_place s <= ciphertext_place s.
proof. smt(). qed.

lemma request_messages g n w s : ciphertext_place s < span w =>
  kem_key s (request g n w).`seen = kem_key s (session g n).`state /\
  kem_ciphertext s (request g n w).`seen = kem_ciphertext s (session g n).`state.
proof.
move=> long; have := places_in_order s; rewrite /request /kem_key /kem_ciphertext /=.
by move: long; move: (key_place s) (ciphertext_place s) (span w) => *; rewrite !nth_take //#.
qed.

lemma rung_span s w : is_used s => rung_of s <= rung w => ciphertext_place s < span w.
proof. by case: w => /= /#. qed.

lemma secret_ext (ss ss' : source -> key) j : 0 <= j <= 2 =>
  (forall s, is_used s => rung_of s <= j => ss s = ss' s) => secret_at ss j = secret_at ss' j.
proof. by move=> + same; have := same SsE; have := same SsS; have := same SsC; clear; smt(). qed.

lemma depends_span s r : depends_on s r => ciphertext_place s < span r.`want.
proof. by case; apply rung_span. qed.

lemma in_play_kem p r : kem_for (in_play p r) = attacked p.
proof. smt(). qed.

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

op is_site (r : route) (s : site) =
  if kem_of r = Ephemeral then 0 <= s.`1 < max_sessions /\ s.`2 = 0
  else 0 <= s.`2 < max_parties /\
    if s.`3 then pdk /\ r = Implicit /\ 0 <= s.`1 < max_sessions else s.`1 = 0.

op is_plan (p : plan) = 0 <= p.`target < max_sessions /\ is_site p.`branch (p.`other, p.`named, p.`serves).

lemma sites_mem r (s : site) : s \in sites r <=> is_site r s.
proof.
case: s => m u b; rewrite /sites /is_site; case: (kem_of r = Ephemeral) => _ /=.
- rewrite allpairsP; split=> [[x] /= [/mem_range ? [_ [-> [-> _]]]] //|?].
  by exists (m, b); rewrite /= mem_range /#.
rewrite mem_cat mapP allpairsP; split=> [[[x]|[x]] /=|?]; rewrite ?mem_range; 1,2: smt().
case: (b) => ?; [right; exists (m, u) | left; exists u]; rewrite /= !mem_range /#.
qed.

lemma plan_at_is_plan r t s f c : 0 <= t < max_sessions => s \in sites r =>
  is_plan (plan_at r t s f c).
proof. by move=> within /sites_mem; rewrite /is_plan /plan_at /= within; case: s. qed.

lemma plans_mem r p : p \in plans r => p.`branch = r /\ is_plan p.
proof.
case/flattenP=> ps [/allpairsP [ts [/mem_range ? [? ->]]]] /allpairsP [fc [_ [_ ->]]].
by rewrite /= plan_at_is_plan // /plan_at.
qed.

(* The sender has encapsulated the secret s to the holder's key, which is not corrupted. The target
   is the sender or has received its ciphertext, and each of its tested keys takes in s. *)
op is_linked (v : view) (p : plan) (g : books) (s : source) =
  let x = session g p.`target in let y = session g (sender p) in
  live g (sender p) /\ is_used s /\ kem_for s = attacked p /\
  y.`role = encapsulator s /\ ciphertext_place s < size y.`state /\
  kem_key s y.`state = v.`public_key (attacked p) (holder p) /\
  (attacked p = LongTerm => !(holder p \in g.`corrupted) /\ (mutual => y.`owner <> holder p)) /\
  source_for p p.`target x.`role = s /\
  (forall i, is_tested g p.`target i => rung_of s <= stage_rung i) /\
  (p.`target = sender p \/
   (x.`role <> encapsulator s /\ (if s = SsE then p.`target else x.`owner) = holder p /\
    kem_ciphertext s x.`state = kem_ciphertext s y.`state)).

lemma early_linked v p g : in_order v g => pdk => is_tested g p.`target 1 =>
  let x = session g p.`target in
  x.`role = Server => heard_hello_of g p.`target p.`other => !(x.`owner \in g.`corrupted) =>
  attacked p = LongTerm => p.`named = x.`owner => p.`serves => is_linked v p g SsS.
proof.
move=> order is_early [[alive _] _] /= server + honest kem host serves.
have /= -> := heard_hello g p.`target p.`other; rewrite server /opposite /=.
case=> alive' [^ client ->]; rewrite /hello_place /= => -[long [long' [same _]]].
have place : key_place SsS = 0 /\ ciphertext_place SsS = 0 by move: is_early; clear; smt().
have /= := own_certificate _ _ SsS (own_messages_of v g _ order alive) _ _ _; 1..3: smt().
have /= := own_certificate _ _ SsS (own_messages_of v g _ order alive') _ _ _; 1..3: smt().
rewrite /is_linked /source_for /sender /holder /= kem serves host /= client server alive' honest.
rewrite /kem_key /kem_ciphertext /key_holder /outfit_in; case: place => -> ->; rewrite same long' /=.
move: client server is_early; move: (nth _ _ _) (is_tested _ _); clear; smt().
qed.

lemma passive_linked v p g i : in_order v g => is_tested g p.`target i =>
  (forall j, is_tested g p.`target j => !early j) => heard_hello_of g p.`target p.`other =>
  attacked p = Ephemeral => p.`serves = ((session g p.`target).`role = Server) => is_linked v p g SsE.
proof.
move=> order ^ tested [[alive staged] _] late + kem serves.
have /= -> := heard_hello g p.`target p.`other; case=> alive' heard.
have := stage_fits _ i (shape_of v g _ order alive) staged; have := late i tested.
have := own_share _ _ (own_messages_of v g _ order alive).
have := own_share _ _ (own_messages_of v g _ order alive').
rewrite /is_linked /source_for /sender /holder /kem_key /kem_ciphertext /outfit_in /= kem serves /=.
move: heard late alive alive'; case _: ((session g p.`target).`role) => /= role; rewrite ?role /=;
  by move: role; move: (is_tested _ _) (key_in SsE) (live g) (session g _) (session g p.`other); clear; smt().
qed.

lemma implicit_linked v p g i : in_order v g => is_tested g p.`target i =>
  let x = session g p.`target in
  (forall j, is_tested g p.`target j => is_implicit x.`role j) => !peer_corrupted g p.`target =>
  attacked p = LongTerm => p.`named = oget (pid x) => !p.`serves => is_linked v p g (peer_source x.`role).
proof.
move=> order ^ tested [[alive staged] _] /= implicit + kem peer serves;
  have [used above] := implicit i tested.
have /= inside := rung_span _ (StageKey i) used above.
have fits := stage_fits _ i (shape_of v g _ order alive) staged.
have /= /(_ used _) := known_peer v g _ order alive.
- by have := places_in_order (peer_source (session g p.`target).`role); move: inside fits; clear; smt().
case=> u [named_u [_ [another key]]]; rewrite /peer_corrupted named_u /= => honest.
rewrite /is_linked /source_for /sender /holder /= kem serves /= peer named_u /= alive used key honest /=.
by move: implicit another inside fits; move: (is_tested _ _) (session g _); clear; smt().
qed.

lemma planned_linked v p g : in_order v g => as_planned p g => exists s, is_linked v p g s.
proof.
move=> order [[_ each]]; rewrite /site_of /=.
case: (exists i, is_tested g p.`target i) => //= -[i tested].
have guarded : forall j, is_tested g p.`target j => 1 <= j /\ is_guarded true g p.`target j.
- move=> j ^ [[_ [-> _]] _] /each [_]; rewrite /is_guarded /=.
  by case=> [[-> early_]|[_ ->]] //=; left => /early_ [_ ->].
clear each; case: (pdk /\ is_tested g p.`target 1) => /= [[is_early first_]|late].
- have [_] := guarded 1 first_; rewrite /is_guarded /= (_ : early 1) //=.
  case: ((session g p.`target).`role = Server) => /= [server|client [implicit honest]].
  + case=> [[/first_origin heard honest]|[+ _]]; last by rewrite server; clear; smt().
    case=> /eq_sym kem [# origin /eq_sym host serves]; exists SsS.
    by apply (early_linked v p g order is_early first_ server) => //; [rewrite -origin | rewrite -serves].
  case=> /eq_sym kem [# _ /eq_sym peer serves]; exists (peer_source (session g p.`target).`role).
  apply (implicit_linked v p g i order tested) => //; last by rewrite -serves.
  by move=> j _; move: implicit; clear; smt().
case: (origins g p.`target = []) => /= [none|/first_origin heard] [/eq_sym kem [# origin peer serves]].
- exists (peer_source (session g p.`target).`role); apply (implicit_linked v p g i order tested) => //.
  + by move=> j /guarded [_]; rewrite /is_guarded /= none /= => -[].
  + by have [_] := guarded i tested; rewrite /is_guarded /= none /= => -[].
  + by rewrite peer.
  by rewrite -serves.
exists SsE; apply (passive_linked v p g i order tested) => //; [| by rewrite -origin | by rewrite serves].
by move=> j ^ /guarded [+ _]; move: late; move: (is_tested _ _); clear; smt().
qed.
