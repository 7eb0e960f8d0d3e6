(* The honest run, by induction along the script, whatever keys have been tested. *)
require import AllCore List.
require import Session Primitives Variants Kemtls HonestRun MessageOrder NetworkStep.
require Steps.

(* ---- The honest messages ---- *)

op pair_for (s : setup) (src : source) =
  if src = SsE then ephemeral_pair (coins_of s Client) else long_term_pair s (opposite (encapsulator src)).

op encapsulated (s : setup) (src : source) =
  encapsulate (kem_for src) (pair_for s src).`1 (coins_for (kem_for src) (coins_of s (encapsulator src))).

op secrets s src = (encapsulated s src).`2.

op message_after s (t : message list) =
  let r = author (size t) in next_message (me s r) (finished_tag (secrets s) r t) t.

(* The first n messages. *)
op [opaque] transcript s n = iter n (fun t => rcons t (message_after s t)) [].

abbrev message_at s n = message_after s (transcript s n).

lemma transcript0 s : transcript s 0 = [].
proof. by rewrite /transcript iter0. qed.

lemma transcriptS s n : 0 <= n => transcript s (n + 1) = rcons (transcript s n) (message_at s n).
proof. by move=> ?; rewrite /transcript iterS. qed.

lemma size_transcript s n : 0 <= n => size (transcript s n) = n.
proof. by elim: n => [|n ? ih]; rewrite ?transcript0 // transcriptS // size_rcons ih. qed.

lemma take_transcript s k n : 0 <= k <= n => take k (transcript s n) = transcript s k.
proof.
elim/natind: n => [n ? ?|n ? ih ?]; first by rewrite (_ : k = n) 1:/# take_oversize // size_transcript /#.
case: (k = n + 1) => [->|?]; first by rewrite take_oversize // size_transcript /#.
by rewrite transcriptS // -cats1 take_catl 1:size_transcript // 1:/# ih /#.
qed.

lemma nth_transcript s k n : 0 <= k < n => nth witness (transcript s n) k = message_at s k.
proof.
move=> ?; rewrite -(nth_take witness (k + 1)) 1,2:/# take_transcript 1:/# transcriptS 1:/#.
by rewrite nth_rcons size_transcript /#.
qed.

(* ---- The honest secrets ---- *)

lemma honest_public_key s src n : is_used src => key_place src < n =>
  kem_key src (transcript s n) = (pair_for s src).`1 /\
  (src <> SsE => key_holder src (transcript s n) = party_of (opposite (encapsulator src))).
proof.
move=> used ?; have place := script_at (key_place src) _; first smt().
rewrite /kem_key /key_holder nth_transcript 1:/# /message_after /next_message size_transcript 1:/# /=.
have -> : author (key_place src) = if src = SsS /\ !pdk then Server else Client by smt().
have -> : kind_at (key_place src) = if src = SsE \/ (src = SsS /\ pdk) then Hello else Identity by smt().
rewrite /key_in /pair_for /encapsulator /opposite /run_at /public_values_of /knows.
by case: (src); case: pdk => ahead; rewrite /= ?ahead.
qed.

lemma honest_ciphertext s src n : is_used src => ciphertext_place src < n =>
  kem_ciphertext src (transcript s n) = (encapsulated s src).`1.
proof.
move=> used ?; have place := script_at (ciphertext_place src) _; first smt().
rewrite /kem_ciphertext nth_transcript 1:/# /message_after /next_message size_transcript 1:/# /=.
have -> : author (ciphertext_place src) = encapsulator src by smt().
case: (src = SsS /\ pdk) => [[->> ahead]|later].
- have -> : kind_at (ciphertext_place SsS) = Hello by smt().
  by rewrite /= ahead; cbv delta.
have [key _] := honest_public_key s src (ciphertext_place src) used _; first smt().
have -> : kind_at (ciphertext_place src) = if src = SsE then Answer else Encapsulation by smt().
by move: key; rewrite /encapsulated => <-; case: (src); cbv delta.
qed.

lemma honest_secret s r src n : kems_agree s => is_used src => ciphertext_place src < n =>
  shared_secret (knows s r) r (transcript s n) src = secrets s src.
proof.
case=> ephemeral [server client] used ?; have [key _] := honest_public_key s src n used _; first smt().
rewrite /shared_secret /= key honest_ciphertext //; move: used ephemeral server client.
rewrite /secrets /encapsulated /pair_for /kem_fails /is_used /kem_for /encapsulator /opposite /knows.
by case: (src); case: r => //= -> .
qed.

lemma honest_layer s r j n : kems_agree s => 0 <= j <= 2 =>
  (forall src, is_used src => layer_of src <= j => ciphertext_place src < n) =>
  secret_at (shared_secret (knows s r) r (transcript s n)) j = secret_at (secrets s) j.
proof.
move=> agree within known; apply Steps.secret_ext => // src used above.
by rewrite honest_secret // known.
qed.

op honest_key s i = traffic_key (secrets s) i (transcript s (stage_length i)).

lemma honest_stage_key s r j st n i : kems_agree s => 1 <= i <= stages => stage_length i <= n =>
  stage_key (knows s r) (run_at r j st (transcript s n)) i = honest_key s i.
proof.
move=> agree ? ?; rewrite /stage_key /stage_messages /run_at /= take_transcript 1:/#.
by rewrite /honest_key /traffic_key honest_layer // /#.
qed.

lemma honest_tag s r n : kems_agree s => 0 <= n < message_count => kind_at n = Confirmation =>
  tag_due s r (transcript s n) = finished_tag (secrets s) (author n) (transcript s n).
proof.
move=> agree ^ ? /script_at place finished.
by rewrite /tag_due size_transcript 1:/# /finished_tag honest_layer // /#.
qed.

op shared_key s (tests : tested) i =
  odflt (honest_key s i) (assoc tests (i, (stage_label i, transcript s (stage_length i)))).

op wire_at s tests n = to_wire (shared_key s tests) n (message_at s n).

lemma honest_wire s tests r n m : 0 <= n < message_count => sealed_by n = 0 \/ kems_agree s =>
  to_wire (keys_used s tests r (transcript s n)) n m = to_wire (shared_key s tests) n m.
proof.
move=> /script_at @/describes [# _ _ _ _ _ _]; rewrite /to_wire.
case: (sealed_by n = 0) => //= _ [# ? ? inner ?] agree.
by rewrite /keys_used /= inner honest_stage_key // 1:/# take_transcript 1:/#.
qed.

(* ---- From message to message ---- *)

(* The first stage needs no keys. *)
op can_reach s i = enough_parties /\ 1 <= i <= stages /\ (i = 1 \/ (opens_what_is_sealed /\ kems_agree s)).

lemma keys_if_needed s i n : can_reach s i => 0 <= n < stage_length i =>
  0 <= n < message_count /\
  ((sealed_by n = 0 /\ kind_at n <> Confirmation) \/ (opens_what_is_sealed /\ kems_agree s)).
proof.
case=> _ [range needed] ?; have within : 0 <= n < message_count by have := lengths_within i range; smt().
rewrite within /=; case: needed => [->>|->] //; left; have := script_at n within; smt().
qed.

lemma honest_send s i n y tests : can_reach s i => 0 <= n < stage_length i =>
  does s (author n) i (transcript s n) y tests [] Prompt [wire_at s tests n] i (transcript s (n + 1)).
proof.
move=> ^ reach [parties [range _]] ^ short [? ?]; have [within keys] := keys_if_needed s i n reach short.
have := sends s (author n) i (transcript s n) y tests [] parties range; rewrite size_transcript //=.
have -> : next_message (me s (author n)) (tag_due s (author n) (transcript s n)) (transcript s n) =
          message_at s n.
- rewrite /message_after /next_message size_transcript //=.
  case: keys => [[_]|[_ agree]]; first by case: (kind_at n).
  by have := honest_tag s (author n) n agree within; case: (kind_at n) => //= ->.
by rewrite honest_wire // -?transcriptS //; [case: keys => [[->]|[_ ->]] | apply].
qed.

lemma honest_read s i n y tests : can_reach s i => 0 <= n < stage_length i =>
  does s (opposite (author n)) i (transcript s n) y tests [wire_at s tests n] Forward
    [] i (transcript s (n + 1)).
proof.
move=> ^ reach [parties [range _]] ^ short [? ?]; have [within keys] := keys_if_needed s i n reach short.
rewrite transcriptS // /message_after /=; apply reads; rewrite ?size_transcript //.
- by rewrite /opposite; case: (author n).
- by case: keys => [[_ ->]|[_ agree]] //; apply honest_tag.
rewrite /wire_at -(honest_wire s tests (opposite (author n))) //; first by case: keys => [[->]|[_ ->]].
rewrite opened_wire; first by case: keys => -[->].
by rewrite /message_after size_transcript.
qed.

(* Both sessions head for stage i, and have the first n messages. *)
op together s i n tests =
  facing Client (heading Client i (transcript s n)) (heading Server i (transcript s n)) tests [].

lemma together_as r s i n tests : together s i n tests =
  facing r (heading r i (transcript s n)) (heading (opposite r) i (transcript s n)) tests [].
proof. by rewrite /together /facing /opposite; case: r. qed.

lemma opposite_twice r : opposite (opposite r) = r.
proof. by rewrite /opposite; case: r. qed.

lemma next_place s i n tests : can_reach s i => 0 <= n < stage_length i =>
  after_moves s (together s i n tests) (pass_on n) = together s i (n + 1) tests.
proof.
move=> reach short; rewrite /after_moves /pass_on /= (together_as (author n)).
have [_ [_ ->]] := honest_send s i n (heading (opposite (author n)) i (transcript s n)) tests reach short.
have [_ [_]] := honest_read s i n (heading (author n) i (transcript s (n + 1))) tests reach short.
by rewrite /still_pending /= (facing_sym (author n)) (together_as (opposite (author n))) opposite_twice.
qed.

(* ---- From stage to stage ---- *)

op before_stage s i tests = together s (max 1 (i - 1)) (length_before i) tests.

lemma before_first s : before_stage s 1 [] = (two_sessions, []).
proof. by rewrite (at_the_start Client) /before_stage /together /length_before /= transcript0. qed.

lemma before_next s i tests : 1 <= i => before_stage s (i + 1) tests = together s i (stage_length i) tests.
proof. by move=> ?; rewrite /before_stage /length_before /=; congr => /#. qed.

lemma honest_resume s r i y tests : 1 <= i < stages =>
  does s r i (transcript s (stage_length i)) y tests [] Resume [] (i + 1) (transcript s (stage_length i)).
proof. by move=> ?; apply resumes; rewrite ?size_transcript /#. qed.

lemma both_resume s i tests : 1 <= i <= stages =>
  after_moves s (before_stage s i tests) (resumption i) = together s i (length_before i) tests.
proof.
move=> ?; rewrite /resumption /after_moves; case: (i = 1) => [->|later] //=.
have within : 1 <= i - 1 < stages by smt().
rewrite (before_next s (i - 1)) 1:/# /length_before later /= /together.
pose t := transcript s (stage_length (i - 1)).
have [_ [_ ->]] /= := honest_resume s Client (i - 1) (heading Server (i - 1) t) tests within.
have [_ [_]] /= := honest_resume s Server (i - 1) (heading Client i t) tests within.
by rewrite !(facing_sym Client).
qed.

lemma next_stage s i tests : can_reach s i =>
  after_moves s (before_stage s i tests) (moves_to i) = together s i (stage_length i) tests.
proof.
move=> ^ reach [_ [range _]]; have [# ? ? _] := lengths_within i range.
rewrite /moves_to after_both both_resume //.
apply (along (fun n w => w = together s i n tests)) => //= n w ? ->.
by apply next_place => // /#.
qed.
