(* The deeds of the model's honest run follow from the script. Computed for each variant, they are
   those of the specification. *)
require import AllCore List.
require import Session Primitives Variants Kemtls HonestRun Conformance Handshakes Moves Relaying.

(* ---- The deeds, for any variant ---- *)

op peer_taken (r : role) (n : int) =
  if is_used (peer_source r) /\ key_place (peer_source r) = n then [TookPeer (party_of (opposite r))] else [].

op stage_accepted s i n =
  if n = stage_length i then [AcceptedStage i (stage_label i, transcript s n) (honest_key s i)] else [].

op place_deeds s r i n =
  (if author n = r then peer_taken r n ++ [Sent (wire_at s [] n)]
   else Read (wire_at s [] n) :: peer_taken r n) ++
  stage_accepted s i (n + 1).

op stage_deeds s r i =
  stage_accepted s i (length_before i) ++
  flatten (map (place_deeds s r i) (range (length_before i) (stage_length i))).

op honest_deeds s r = flatten (map (stage_deeds s r) (range 1 (stages + 1))).

lemma move_deeds s r i n y p a sent j n' : kems_agree s => 1 <= j <= stages => 0 <= n <= n' <= n + 1 =>
  does s r i (transcript s n) y [] p a sent j (transcript s n') =>
  deeds_in s (facing r (heading r i (transcript s n)) y [] p) (r, a) =
  (if a = Forward then [Read (head witness p)] else []) ++ (if n' = n then [] else peer_taken r n) ++
  map Sent sent ++ stage_accepted s j n'.
proof.
move=> agree range counts [before [answer _]];
  rewrite /deeds_in /= answer facing_session /after_step before /=.
rewrite /heading facing_context /status_at /run_at /= !size_transcript 1,2:/#; congr; first congr; congr.
- by rewrite /facing.
- rewrite /peer_taken /pid /= size_transcript 1:/#.
  case: (is_used (peer_source r)) => used /=; last by case: (n' = n).
  have := honest_public_key s (peer_source r) n' used.
  have [-> ->] : peer_source r <> SsE /\ encapsulator (peer_source r) = r by case: (r).
  move: (key_holder _ _) (key_place _) (kem_key _ _ = _) (party_of _) counts => holder place key peer.
  by clear; smt().
rewrite /stage_accepted; case: (n' = stage_length j) => //= ->; rewrite /b2i /=.
rewrite -(honest_stage_key s r j Accepted (stage_length j)) //.
by rewrite /sid /stage_messages /= take_transcript //; have := lengths_within j range;
  move: (stage_length j) => l /#.
qed.

lemma deeds_of_both s r w earlier later : deeds_from s r w (earlier ++ later) =
  deeds_from s r w earlier ++ deeds_from s r (after_moves s w earlier) later.
proof. by elim: earlier w => //= m rest ih w; rewrite ih catA. qed.

lemma deeds_along (at : int -> world) s r moves deeds a b : a <= b =>
  (forall k, a <= k < b =>
     after_moves s (at k) (moves k) = at (k + 1) /\ deeds_from s r (at k) (moves k) = deeds k) =>
  deeds_from s r (at a) (flatten (map moves (range a b))) = flatten (map deeds (range a b)).
proof.
have -> : a = b - (b - a) by ring.
move: (b - a) => n; rewrite (_ : b - n <= b <=> 0 <= n) 1:/#.
elim: n => [|n ? ih each]; first by rewrite range_geq.
rewrite range_ltn 1:/# /= !flatten_cons deeds_of_both.
have [-> ->] := each (b - (n + 1)) _; first smt().
by rewrite (_ : b - (n + 1) + 1 = b - n) 1:/# ih // => k ?; apply each => /#.
qed.

lemma passing_deeds s r i n : kems_agree s => can_reach s i => 0 <= n < stage_length i =>
  deeds_from s r (together s i n []) (pass_on n) = place_deeds s r i n.
proof.
move=> agree ^ reach [_ [range _]] short; rewrite /pass_on /= (together_as (author n)).
have sending := honest_send s i n (heading (opposite (author n)) i (transcript s n)) [] reach short.
have reading := honest_read s i n (heading (author n) i (transcript s (n + 1))) [] reach short.
rewrite (move_deeds _ _ _ _ _ _ _ _ _ _ agree range _ sending) 1:/#; case: sending => _ [_ ->].
rewrite /still_pending /= facing_sym (move_deeds _ _ _ _ _ _ _ _ _ _ agree range _ reading) 1:/#.
have -> : n + 1 <> n by smt().
by rewrite /place_deeds /opposite; case: (author n); case: r; rewrite /= !cats0.
qed.

lemma resuming_deeds s r i : kems_agree s => 1 <= i <= stages =>
  deeds_from s r (before_stage s i []) (resumption i) = stage_accepted s i (length_before i).
proof.
move=> agree range; rewrite /resumption /length_before; case: (i = 1) => [->|later] /=.
- by rewrite /stage_accepted ifF 1:/#.
have within : 1 <= i - 1 < stages by smt().
rewrite (before_next s (i - 1)) 1:/# /together; pose t := transcript s (stage_length (i - 1)).
have /= client := honest_resume s Client (i - 1) (heading Server (i - 1) t) [] within.
have /= server := honest_resume s Server (i - 1) (heading Client i t) [] within.
rewrite (move_deeds _ _ _ _ _ _ _ _ _ _ agree range _ client) 1:/#; case: client => _ [_ ->].
rewrite /still_pending /= facing_sym /opposite /= (move_deeds _ _ _ _ _ _ _ _ _ _ agree range _ server) 1:/#.
by case: r; rewrite /= ?cats0.
qed.

lemma honest_deeds_conform : conforms honest_deeds.
proof.
move=> opens parties s r agree; rewrite -(before_first s).
apply (deeds_along (fun i => before_stage s i [])) => /= [/#|i within].
have range : 1 <= i <= stages by smt().
have reach : can_reach s i by rewrite /can_reach range opens agree.
have [# ? ? _] := lengths_within i range.
rewrite next_stage // before_next 1:/# /= /moves_to deeds_of_both both_resume //.
rewrite resuming_deeds // /stage_deeds; congr.
apply (deeds_along (fun n => together s i n [])) => //= n ?.
by rewrite next_place // 1:/# passing_deeds // /#.
qed.

(* ---- The deeds of each variant ---- *)

lemma computed handshake : (forall s r, honest_deeds s r = handshake s r) => conforms handshake.
proof. by move=> same opens parties s r agree; rewrite -same; apply honest_deeds_conform. qed.

lemma iota_step a n : 0 < n => iota_ a n = a :: iota_ (a + 1) (n - 1).
proof. by move=> ?; rewrite -iotaS 1:/#. qed.

lemma iteri_step n f (x : 'a) : 0 < n => iteri n f x = f (n - 1) (iteri (n - 1) f x).
proof. by move=> ?; rewrite -iteriS 1:/#. qed.

hint simplify iota0, iota_step, iteri0, iteri_step.

(* Each proof first unfolds the definitions, so that the variant shows, and then computes. *)
lemma sauth_conforms : variant = Sauth => conforms sauth_handshake.
proof.
move=> chosen; apply computed => s r; cbv delta; rewrite /transcript; cbv delta.
by rewrite chosen; cbv delta; rewrite chosen; case: r; cbv delta.
qed.

lemma mutual_conforms : variant = Mutual => conforms mutual_handshake.
proof.
move=> chosen; apply computed => s r; cbv delta; rewrite /transcript; cbv delta.
by rewrite chosen; cbv delta; rewrite chosen; case: r; cbv delta.
qed.

lemma pdk_sauth_conforms : variant = PdkSauth => conforms pdk_sauth_handshake.
proof.
move=> chosen; apply computed => s r; cbv delta; rewrite /transcript; cbv delta.
by rewrite chosen; cbv delta; rewrite chosen; case: r; cbv delta.
qed.

lemma pdk_mutual_conforms : variant = PdkMutual => conforms pdk_mutual_handshake.
proof.
move=> chosen; apply computed => s r; cbv delta; rewrite /transcript; cbv delta.
by rewrite chosen; cbv delta; rewrite chosen; case: r; cbv delta.
qed.
