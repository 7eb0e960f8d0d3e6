(* With constant keys and a constant MAC, either session can be led through the script alone. *)
require import AllCore List Distr DList StdOrder.
require import Session Primitives Variants Kemtls HonestRun Witnesses MessageOrder NetworkStep.
require import NonVacuity KemErrors.
import RealOrder.

op can_impersonate = keys_are_constant /\ tags_are_constant /\ opens_what_is_sealed /\ enough_parties.

(* The victim r heads for stage i with n messages, and the other session has not moved. *)
op on_forgeries (s : setup) r i n (w : world) = exists t unread, size t = n /\
  w = facing r (heading r i t) (heading (opposite r) 1 []) []
        (forged_flight (public_keys s.`1) r n ++ unread).

lemma flight_from directory r n : n < message_count =>
  forged_flight directory r n =
  (if author n = r then [] else [to_wire (fun _ => zero) n (forged directory n)]) ++
  forged_flight directory r (n + 1).
proof.
have -> : message_count = size script by rewrite /script; case: pdk => ?; case: mutual => ? /= /#.
by move=> ?; rewrite /forged_flight range_ltn //=; case: (author n = r).
qed.

lemma reads_forgery (s : setup) r i t y p : can_impersonate => 1 <= i <= stages => size t < stage_length i =>
  author (size t) <> r =>
  let m = forged (public_keys s.`1) (size t) in
  does s r i t y [] (to_wire (fun _ => zero) (size t) m :: p) Forward [] i (rcons t m).
proof.
case=> constant [tags [opens parties]] range short others /=.
pose guessed := {| my_nonce = witness; my_share = witness; my_ciphertext = fun _ _ => witness;
                  certified_key = public_keys s.`1 |}.
have -> : forged (public_keys s.`1) (size t) = next_message guessed zero t.
- rewrite /forged /next_message /=; have /= -> := congr1 fst _ _ (at_the_start (author (size t)) []).
  by rewrite facing_session /heading /run_at /guessed; case: (kind_at _).
apply reads => //; first by move: others; rewrite /opposite; case: (author _); case: (r).
- by rewrite /guessed /public_values_of /knows.
- by rewrite /tag_due /finished_tag tags.
have -> : keys_used s [] r t = fun _ => zero.
- by apply fun_ext => k; rewrite /keys_used /= constant_stage_key.
by apply opened_wire; right.
qed.

lemma on_forgeries_place s r i n w : can_impersonate => 1 <= i <= stages => 0 <= n < stage_length i =>
  on_forgeries s r i n w => on_forgeries s r i (n + 1) (after_moves s w (moves_of r (pass_on n))).
proof.
move=> ^ constant [_ [_ [_ parties]]] range [_ +] [t unread [<<- ->]] => short.
rewrite flight_from; first by have := lengths_within i range; smt().
pose y := heading (opposite r) 1 []; pose later := forged_flight _ r (size t + 1).
have other : (opposite (author (size t)) = r) = (author (size t) <> r).
- by rewrite /opposite; case: (author _); case: (r).
rewrite /moves_of /pass_on /after_moves /= other; case: (author (size t) = r) => turn /=.
- have /= [_ [_]] := sends s r i t y [] (later ++ unread) parties range short turn.
  move: (next_message _ _ _) => m; move: (to_wire _ _ m) => sent; rewrite turn => ->.
  by exists (rcons t m) (unread ++ [sent]); rewrite size_rcons catA.
have /= [_ [_]] := reads_forgery s r i t y (later ++ unread) constant range short turn.
move: other (forged _ _); rewrite turn /= eqT => -> m ->.
by exists (rcons t m) unread; rewrite size_rcons cats0.
qed.

lemma moves_of_all r (moves : int -> (role * action) list) ks :
  moves_of r (flatten (map moves ks)) = flatten (map (fun k => moves_of r (moves k)) ks).
proof. by elim: ks => //= k ks; rewrite !flatten_cons /moves_of filter_cat => ->. qed.

lemma on_forgeries_stage s r i w : can_impersonate => 1 <= i <= stages =>
  on_forgeries s r (max 1 (i - 1)) (length_before i) w =>
  on_forgeries s r i (stage_length i) (after_moves s w (moves_of r (moves_to i))).
proof.
move=> constant range before; have [# ? ? _] := lengths_within i range.
rewrite /moves_to /moves_of filter_cat -!/(moves_of r _) after_both moves_of_all.
apply (along (on_forgeries s r i)) => //=; first by move=> n v ?; apply on_forgeries_place => // /#.
move: before; rewrite /length_before /resumption; case: (i = 1) => [-> //|later].
rewrite (_ : max 1 (i - 1) = i - 1) 1:/# => -[t unread [paused ->]].
have -> : moves_of r [(Client, Resume); (Server, Resume)] = [(r, Resume)] by case: (r).
pose p := _ ++ unread; have [_ [_]] := resumes s r (i - 1) t (heading (opposite r) 1 []) [] p _ paused.
- smt().
by rewrite /after_moves /= cats0 => ->; exists t unread.
qed.

lemma on_forgeries_to_the_end (s : setup) r : can_impersonate => authenticates r =>
  maliciously_accepted
    (after_moves s (two_sessions, forged_flight (public_keys s.`1) r 0) (moves_of r all_moves)).`1
    (number r) 1.
proof.
move=> constant checks; pose w := after_moves _ _ _.
have : on_forgeries s r (max 1 (stages + 1 - 1)) (length_before (stages + 1)) w.
- rewrite /w /all_moves moves_of_all.
  apply (along (fun i => on_forgeries s r (max 1 (i - 1)) (length_before i))) => /= [/#|i v ? before|].
  + have [-> ->] : max 1 i = i /\ length_before (i + 1) = stage_length i by smt().
    by apply on_forgeries_stage => // /#.
  by exists [] []; rewrite cats0 (at_the_start r).
have [-> ->] : max 1 (stages + 1 - 1) = stages /\ length_before (stages + 1) = stage_length stages by smt().
case=> t unread [complete ->]; have empty : 0 <> stage_length 1 by smt().
exists (checks_at r); rewrite /has_due_partner /partners /same_sid /accepted /peer_corrupted_before.
rewrite facing_session /facing /heading /= complete empty /b2i /live /session /books_of /run_at /number.
by clear w; case: r checks => /= checks; case: (pid _) => /= /#.
qed.

lemma impersonates r : can_impersonate => 2 <= max_sessions => authenticates r =>
  phoare [Impostor(Challenger).deceive :
    victim = r /\ directory = public_keys Challenger.keys /\ Challenger.books = no_books ==>
    maliciously_accepted Challenger.books (number r) 1] = 1%r.
proof.
move=> ^ constant [_ [_ [_ parties]]] room checks; proc.
exlim Challenger.keys, Challenger.coins => keys coins.
call (make_moves (keys, coins) (two_sessions, forged_flight (public_keys keys) r 0) (moves_of r all_moves)).
call (open_both_opens room parties); skip => &hr [# <- <- -> -> ->] /= g -> /= h ->.
exact (on_forgeries_to_the_end (keys, coins)).
qed.

lemma server_is_impersonated &m :
  keys_are_constant => tags_are_constant => opens_what_is_sealed => 2 <= max_sessions => enough_parties =>
  Pr[Play(ImpersonatesServer).main(true) @ &m : some_malicious_acceptance Challenger.books] = 1%r.
proof.
move=> constant tags opens room parties; rewrite eqr_le Pr[mu_le1] /=.
have <- : Pr[Play(ImpersonatesServer).main(true) @ &m : maliciously_accepted Challenger.books 0 1] = 1%r.
- byphoare => //; proc; inline ImpersonatesServer(Challenger).guess; wp.
  call (impersonates Client _ room _) => //; auto => &hr _ /=.
  by rewrite -!/(is_lossless _) !dlist_ll ?keygen_lossless ?session_coins_lossless.
by rewrite Pr[mu_sub] // => &hr deceived; exists 0 1; rewrite deceived /#.
qed.

lemma client_is_impersonated &m :
  keys_are_constant => tags_are_constant => opens_what_is_sealed =>
  2 <= max_sessions => mutual => 2 <= max_parties =>
  Pr[Play(ImpersonatesClient).main(true) @ &m :
       maliciously_accepted Challenger.books (number Server) 1] = 1%r.
proof.
move=> constant tags opens room both parties; byphoare => //; proc.
inline ImpersonatesClient(Challenger).guess; wp; call (impersonates Server _ room _); 1,2: smt().
auto => &hr _ /=.
by rewrite -!/(is_lossless _) !dlist_ll ?keygen_lossless ?session_coins_lossless.
qed.
