(* The model's honest run, computed move by move, is that of the specification. *)
require import AllCore List.
require import Session Primitives Sauth HonestRun Conformance Handshakes Relaying.

op [opaque] key_at s r i t = stage_key (knows s r) (run_at r i Running t) i.

lemma deeds_at s i st t j st' t' tests p r a :
  deeds_in s (both_at i st t j st' t' tests p) (r, a) =
  let o = answer_to s (both_at i st t j st' t' tests p) (r, a) in
  let k = (if r = Client then i else j) + b2i (o.`outcome = Accepted) in
  (if a = Forward then [Read (head witness p)] else []) ++
  (if r = Client /\ i < 3 <= k then [TookPeer (subject_of (nth witness o.`next 3))] else []) ++
  map Sent o.`output ++
  (if o.`outcome = Accepted
   then [AcceptedStage k (stage_label k, take (stage_length k) o.`next) (key_at s r k o.`next)] else []).
proof.
rewrite /deeds_in /=; move: (answer_to _ _ _) => o.
rewrite /key_at /both_at /stage_key /sid /stage_messages /pid /after_step /context_of /session /books_of.
by rewrite /knows /server_pair /coins_of /number /run_at; case: r => //=; case: (3 <= i + _).
qed.

lemma honest_key_at s r i t : kems_agree s => 1 <= i <= 6 =>
  take (stage_length i) t = messages_of s i => key_at s r i t = honest_key s i.
proof.
move=> agree range same; have := honest_stage_key s (run_at r i Running t) i agree range _.
- by rewrite /stage_messages /run_at.
by rewrite /key_at {1}/run_at.
qed.

lemma sauth_conforms : conforms sauth_handshake.
proof.
move=> opens s r agree; have [# c1 s1 c2 p1 p2 p3 p4 p5] := plain_steps s [].
have /= [# q1 q2 q3 q4 q5 q6 q7 q8] := sealed_steps s [] opens agree.
rewrite -(at_the_start s) /paused_at /all_moves /moves_to /flatten /=.
do 17!(rewrite deeds_at after_at 1:// answer_is_step /=
  ?(c1, s1, c2, p1, p2, p3, p4, p5, q1, q2, q3, q4, q5, q6, q7, q8) /b2i /still_pending /=).
rewrite deeds_at answer_is_step /= q8 /b2i /=; clear c1 s1 c2 p1 p2 p3 p4 p5 q1 q2 q3 q4 q5 q6 q7 q8.
rewrite /stage_length /= !(honest_key_at s _ _ _ agree) /messages_of /transcript /stage_length //=.
by rewrite /shared_key /honest_key /messages_of /transcript /tag_of; case: r; cbv delta.
qed.
