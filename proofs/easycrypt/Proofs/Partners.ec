(* What the books say of transcripts, hellos and peers. *)
require import AllCore List StdOrder.
require import Tables Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant.
import IntOrder.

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
proof. by rewrite /collisions no_collisions_in. qed.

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
  exists u, pid x = Some u /\ 0 <= u < max_parties /\ recipient s x.`state = (u, v.`public_key LongTerm u).
proof.
move=> order alive x s used long; exists (key_holder s x.`state).
have /= := own_certificate _ x s (own_messages_of v g n order alive) used _ long; first by clear; smt().
by rewrite /pid /= -/s used long /public_values_in /recipient /=; move: (kem_key _ _) (key_holder _ _); smt().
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

lemma layer_range w : layer w = 0 \/ layer w = 1 \/ layer w = 2.
proof. by case: w => /= /#. qed.

lemma layer_span s w : is_used s => layer_of s <= layer w => ciphertext_place s < span w.
proof. by case: w => /= /#. qed.

lemma implicit_peer v g n i : in_order v g => accepted g n i =>
  let x = session g n in let s = peer_source x.`role in
  is_implicit x.`role i =>
  ciphertext_place s < size x.`state /\
  exists u, pid x = Some u /\ 0 <= u < max_parties /\ recipient s x.`state = (u, v.`public_key LongTerm u).
proof.
move=> order [alive staged] x s [used above]; have /= inside := layer_span s (StageKey i) used above.
have long := ltr_le_trans _ _ _ inside (stage_fits x i (shape_of v g n order alive) staged).
have [_ before] := places_in_order s; split=> //.
exact (known_peer v g n order alive used (ler_lt_trans _ _ _ before long)).
qed.

lemma depends_span s r : depends_on s r => ciphertext_place s < span r.`want.
proof. by case; apply layer_span. qed.

(* ---- The session that a Test counts against ---- *)

lemma same_nonce v g n m : in_order v g => distinct_nonces v.`nonces => live g n => 0 <= m < max_sessions =>
  v.`nonces m = v.`nonces n => m = n.
proof.
by move=> [few _] @/distinct_nonces /no_collisions_in distinct alive within; apply distinct;
  rewrite mem_range //; move: few alive; clear; smt().
qed.

lemma charged_range nonces g n i : 0 <= n < max_sessions => 0 <= charged nonces g n i < max_sessions.
proof.
rewrite /charged; case: (is_early_server g n i) => // _.
by case _: (FMap."_.[_]" _ _) => //= m /indexed [/mem_range].
qed.

lemma grows_charged v nonces g h n i : in_order v g => grows g h => accepted g n i =>
  charged nonces h n i = charged nonces g n i.
proof.
move=> order growth [alive staged]; have [_ ^ later [_ [role _]]] := grows_live g h n growth alive.
rewrite /charged /is_early_server role (continues_nth _ _ 0 later) //.
by have := stage_fits _ i (shape_of v g n order alive) staged; clear; smt().
qed.

(* A covered Test that counts against t is one of t's own stages, which a server may share. *)
lemma charged_to v wide g n i : in_order v g => distinct_nonces v.`nonces => covered wide g => is_tested g n i =>
  let t = charged v.`nonces g n i in
  is_own_test g t i /\
  (n = t \/ (is_early_server g n i /\ (session g t).`role = Client /\
             nth witness (session g n).`state 0 = nth witness (session g t).`state 0)).
proof.
move=> ^ order [few _] distinct [_ each] ^ tested [[alive staged] listed].
case: (is_early_server g n i) => [^ shared [is_early server]|own];
  last by rewrite /charged /is_own_test own /= tested.
have /first_origin : origins g n <> [].
- by have [_] := each n i tested; rewrite /is_guarded /= server; move: is_early; move: (origins g n); clear; smt().
move: (head _ _) => m; have /= -> := heard_hello g n m; rewrite server /opposite /=.
case=> alive' [^ client ->]; rewrite /hello_place /= => -[long [long' [same _]]].
have -> : charged v.`nonces g n i = m.
- have := own_nonce _ _ (own_messages_of v g m order alive').
  rewrite /charged shared client /hello_place /public_values_in /= long' same /= => ->.
  have [m' [-> [/mem_range within equal]]] /= := index_finds v.`nonces (range 0 max_sessions) m _.
  + by rewrite mem_range; move: few alive'; clear; smt().
  exact (same_nonce v g).
rewrite /is_own_test /is_early_server client same /=; have length : stage_length i = 1 by move: is_early; clear;
  smt().
split; first by split=> //; have := shape_of v g m order alive'; move: staged is_early long'; clear; smt().
by move: listed; rewrite /name /sid /stage_messages length !(take_nth witness 0) // !take0 same.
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
