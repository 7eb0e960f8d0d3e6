(* An attacker that can seal messages for a session can lead it through the script alone: a client up
   to its first Finished, and with constant keys and a constant MAC either session to the end. *)
require import AllCore List Distr DList StdOrder.
require import Session Primitives Variants Kemtls HonestRun Witnesses MessageOrder NetworkStep.
require import NonVacuity KemErrors.
import RealOrder.

(* From the messages `base` up to stage i, the victim r reads under the key k, and expects the tag zero. *)
op can_forge (s : setup) (k : key) (r : role) (base : message list) (i : int) =
  opens_what_is_sealed /\ enough_parties /\
  forall added, let t = base ++ added in size t < stage_length i => author (size t) <> r =>
    (sealed_by (size t) <> 0 => keys_used s [] r t (sealed_by (size t)) = k) /\
    (kind_at (size t) = Confirmation => tag_due s r t = zero).

(* The victim r heads for stage i with n messages, and the other session has not moved. *)
op on_forgeries (s : setup) k r base i n (w : world) = exists added unread, size (base ++ added) = n /\
  w = facing r (heading r i (base ++ added)) (heading (opposite r) 1 []) []
        (forged_flight (public_keys s.`1) k r n ++ unread).

lemma flight_from directory k r n : n < message_count =>
  forged_flight directory k r n =
  (if author n = r then [] else [to_wire (fun _ => k) n (forged directory n)]) ++
  forged_flight directory k r (n + 1).
proof.
have -> : message_count = size script by rewrite /script; case: pdk => ?; case: mutual => ? /= /#.
by move=> ?; rewrite /forged_flight range_ltn //=; case: (author n = r).
qed.

lemma reads_forgery (s : setup) k r base added i y p : can_forge s k r base i => 1 <= i <= stages =>
  size (base ++ added) < stage_length i => author (size (base ++ added)) <> r =>
  let t = base ++ added in let m = forged (public_keys s.`1) (size t) in
  does s r i t y [] (to_wire (fun _ => k) (size t) m :: p) Forward [] i (rcons t m).
proof.
case=> opens [parties /(_ added)] /=; move: (base ++ added) => t known range short others.
have [key tag] := known short others.
pose guessed := {| my_nonce = witness; my_share = witness; my_ciphertext = fun _ _ => witness;
                  certified_key = public_keys s.`1 |}.
have -> : forged (public_keys s.`1) (size t) = next_message guessed zero t.
- rewrite /forged /next_message /=; have /= -> := congr1 fst _ _ (at_the_start (author (size t)) []).
  by rewrite facing_session /heading /run_at /guessed; case: (kind_at _).
apply reads => //; first by move: others; rewrite /opposite; case: (author _); case: (r).
- by rewrite /guessed /public_values_of /knows.
have -> : to_wire (fun _ => k) (size t) = to_wire (keys_used s [] r t) (size t).
- by apply fun_ext => m; rewrite /to_wire; case: (sealed_by (size t) = 0) => // /key ->.
by apply opened_wire; right.
qed.

lemma on_forgeries_place s k r base i n w : can_forge s k r base i => 1 <= i <= stages =>
  0 <= n < stage_length i => on_forgeries s k r base i n w =>
  on_forgeries s k r base i (n + 1) (after_moves s w (moves_of r (pass_on n))).
proof.
move=> ^ able [_ [parties _]] range [_ +] [added unread [<<- ->]]; pose t := base ++ added; move=> short.
rewrite flight_from; first by have := lengths_within i range; move: short; clear; smt().
pose y := heading (opposite r) 1 []; pose later := forged_flight _ k r (size t + 1).
have other : (opposite (author (size t)) = r) = (author (size t) <> r).
- by rewrite /opposite; case: (author _); case: (r).
rewrite /moves_of /pass_on /after_moves /= other; case: (author (size t) = r) => turn /=.
- have /= [_ [_]] := sends s r i t y [] (later ++ unread) parties range short turn.
  move: (next_message _ _ _) => m; move: (to_wire _ _ m) => sent; rewrite turn => ->.
  by exists (rcons added m) (unread ++ [sent]); rewrite -rcons_cat size_rcons catA.
have /= [_ [_]] := reads_forgery s k r base added i y (later ++ unread) able range short turn.
rewrite -/t; move: other (forged _ _); rewrite turn /= eqT => -> m ->.
by exists (rcons added m) unread; rewrite -rcons_cat size_rcons cats0.
qed.

lemma moves_of_all r (moves : int -> (role * action) list) ks :
  moves_of r (flatten (map moves ks)) = flatten (map (fun k => moves_of r (moves k)) ks).
proof. by elim: ks => //= k ks; rewrite !flatten_cons /moves_of filter_cat => ->. qed.

lemma on_forgeries_stage s k r base i w : can_forge s k r base i => 1 <= i <= stages =>
  on_forgeries s k r base (max 1 (i - 1)) (length_before i) w =>
  on_forgeries s k r base i (stage_length i) (after_moves s w (moves_of r (moves_to i))).
proof.
move=> constant range before; have [# ? ? _] := lengths_within i range.
rewrite /moves_to /moves_of filter_cat -!/(moves_of r _) after_both moves_of_all.
apply (along (on_forgeries s k r base i)) => //=; first by move=> n v ?; apply on_forgeries_place => // /#.
move: before; rewrite /length_before /resumption; case: (i = 1) => [-> //|later].
rewrite (_ : max 1 (i - 1) = i - 1) 1:/# => -[t unread [paused ->]].
have -> : moves_of r [(Client, Resume); (Server, Resume)] = [(r, Resume)] by case: (r).
pose p := _ ++ unread; have [_ [_]] := resumes s r (i - 1) (base ++ t) (heading (opposite r) 1 []) [] p _ paused.
- smt().
by rewrite /after_moves /= cats0 => ->; exists t unread.
qed.

lemma on_forgeries_up_to (s : setup) r j : 1 <= j <= stages =>
  (forall i, 1 <= i <= j => can_forge s zero r [] i) =>
  on_forgeries s zero r [] j (stage_length j)
    (after_moves s (two_sessions, forged_flight (public_keys s.`1) zero r 0) (moves_of r (moves_up_to j))).
proof.
move=> within able; have next : forall i, 1 <= i => max 1 i = i /\ length_before (i + 1) = stage_length i.
- by clear; smt().
pose holds := fun i => on_forgeries s zero r [] (max 1 (i - 1)) (length_before i).
pose w := after_moves _ _ _; suff : holds (j + 1) w.
- by rewrite /holds /=; have [-> ->] := next j _; first by case: within.
rewrite /w /moves_up_to moves_of_all; apply (along holds) => @/holds /=.
- by move: within; clear; smt().
- move=> i v inside before; have [-> ->] := next i _; first by case: inside.
  by apply on_forgeries_stage => //; [apply able |]; move: inside within; clear; smt().
by exists [] []; rewrite !cats0 (at_the_start r).
qed.

(* ---- A fresh Test under an active attacker ---- *)

op with_revealed (names : (int * ident) list) (w : world) : world = ({| w.`1 with revealed = names |}, w.`2).

lemma reveals_change_no_move s names moves w :
  after_moves s (with_revealed names w) moves = with_revealed names (after_moves s w moves).
proof.
elim: moves w => // m later ih w; rewrite /after_moves /= -!/(after_moves _ _ _) -ih; congr.
rewrite /after_move; have -> : answer_to s (with_revealed names w) m = answer_to s w m.
- by rewrite /answer_to; reflexivity.
have -> : may_send (with_revealed names w).`1 = may_send w.`1 by reflexivity.
rewrite (_ : (with_revealed names w).`2 = w.`2) 1:/with_revealed //=.
by case: (may_send w.`1 _ _); rewrite /with_revealed /record_step /session.
qed.

lemma before_the_third i n : 1 <= i <= 3 => 0 <= n < stage_length i => author n <> Client =>
  kind_at n <> Confirmation /\ (sealed_by n <> 0 => i = 3 /\ sealed_by n = 2 /\ internal 2).
proof.
move=> ? ?; have : n = 0 \/ n = 1 \/ n = 2 \/ n = 3 \/ n = 4 \/ n = 5 by smt().
rewrite /author /kind_at /sealed_by /script.
by case: pdk => full; case: mutual => both /=; do 5?case; move=> ->> /=; smt().
qed.

op alone (i : int) (t : message list) = books_of (run_at Client i Accepted t) (run_at Server 0 Running []) [].

lemma left_alone i t p : size t = stage_length i =>
  facing Client (heading Client i t) (heading (opposite Client) 1 []) [] p = (alone i t, p).
proof.
have empty : 0 <> stage_length 1 by smt().
by move=> whole; rewrite /facing /heading /status_at /opposite whole /= empty /b2i /alone.
qed.

lemma second_stage (s : setup) : opens_what_is_sealed => enough_parties => exists t, size t = stage_length 2 /\
  (after_moves s (two_sessions, forged_flight (public_keys s.`1) zero Client 0)
     (moves_of Client (moves_up_to 2))).`1 = alone 2 t.
proof.
move=> opens parties; have [t unread /= [whole ->]] := on_forgeries_up_to s Client 2 _ _; first by clear; smt().
- move=> i early_; split=> //; split=> // t /= short theirs.
  by have := before_the_third i (size t); have := size_ge0 t; move: early_ short theirs; clear; smt().
by exists t; rewrite left_alone.
qed.

lemma third_stage (s : setup) t : opens_what_is_sealed => enough_parties => size t = stage_length 2 =>
  let g = alone 2 t in let k = key_of (context_of s.`1 s.`2 g 0) g 0 2 in
  exists t', size t' = stage_length 3 /\
    (after_moves s (record_reveal g 0 2, forged_flight (public_keys s.`1) k Client (stage_length 2))
       (moves_of Client (moves_to 3))).`1 = {| (alone 3 t') with revealed = [name g 0 2] |}.
proof.
move=> opens parties whole g k; pose flight := forged_flight _ _ _ _.
have -> : (record_reveal g 0 2, flight) = with_revealed [name g 0 2] (g, flight) by reflexivity.
rewrite reveals_change_no_move.
have [added unread [whole' ->]] := on_forgeries_stage s k Client t 3 (g, flight) _ _ _.
- split=> //; split=> // added /= short theirs.
  have [-> sealer] /= := before_the_third 3 (size (t ++ added)) _ _ theirs; 1,2: by rewrite ?size_ge0.
  case/sealer=> _ [-> inner]; rewrite /keys_used /k /key_of /key_in_use /g /alone /books_of /= !assoc_nil inner /=.
  rewrite /stage_key /stage_messages /context_of /session /run_at /= -whole take_size_cat // take_size.
  by rewrite /knows /long_term_pair /coins_of /number.
- by clear; smt().
- by exists [] []; rewrite !cats0 /length_before /= left_alone.
by exists (t ++ added); rewrite left_alone.
qed.

lemma third_test t x k : size t = stage_length 3 =>
  let g = {| (alone 3 t) with revealed = [(2, x)] |} in
  may_test g 0 3 /\ is_fresh_without_a_partner (record_test g 0 3 k).
proof.
move=> whole g; have two : forall n, live g n = (n = 0 \/ n = 1) by rewrite /live /g /alone /books_of /=; clear;
  smt().
have [client server] : session g 0 = run_at Client 3 Accepted t /\ session g 1 = run_at Server 0 Running [].
- by rewrite /session /g /alone /books_of.
have only : forall n i, accepted g n i = (n = 0 /\ 1 <= i <= 3).
- by move=> n i; rewrite /accepted two; move: client server; move: (session g); clear; smt().
split.
- rewrite /may_test /is_tested only {1}/g /alone /books_of /= => _ m [_ [+ _]].
  by rewrite only /= => ->; rewrite client /has_moved_on /run_at.
pose h := record_test g 0 3 k; have tested : forall n i, is_tested h n i = (n = 0 /\ i = 3).
- move=> n i; have -> : is_tested h n i = (accepted g n i /\ name g n i = name g 0 3).
  + by rewrite /is_tested /accepted /live /name /session /h /record_test /g /alone /books_of.
  by rewrite only /name /=; move: (sid _ _ = sid _ _) (eq_refl (sid (session g 0) 3)); clear; smt().
rewrite /is_fresh_without_a_partner /number /= tested /=; split.
- move=> n i; rewrite tested => -[-> ->]; split; first by rewrite /is_revealed /name /h /record_test /g.
  exists 3; have -> : accepted h 0 3 = accepted g 0 3 by reflexivity.
  have -> : secrecy (session h 0).`role 3 3 = Wfs2 by rewrite (_ : session h 0 = session g 0) // client; clear;
    smt().
  by rewrite only /=; right; rewrite /peer_corrupted /h /record_test /g /alone /books_of /=; case: (pid _).
have -> : passive h 0 3 = passive g 0 3 by reflexivity.
apply/negP => -[m]; rewrite /contributive_partners /heard_hello_of /= two.
case: (m = 0) => [-> //|_]; case: (m = 1) => //= ->.
by rewrite server /cid /sent_hello /hello_of /run_at /=; clear; smt().
qed.

lemma active_test_is_fresh real &m : opens_what_is_sealed => 2 <= max_sessions => enough_parties =>
  Pr[Play(PosesAsServer).main(real) @ &m : is_fresh_without_a_partner Challenger.books] = 1%r.
proof.
move=> opens room parties; byphoare => //; proc; inline PosesAsServer(Challenger).guess; wp.
seq 5 : true 1%r 1%r 0%r 0%r (Challenger.books = no_books /\ directory = public_keys Challenger.keys) => //.
- by auto.
- by auto; rewrite -!/(is_lossless _) !dlist_ll ?keygen_lossless ?session_coins_lossless.
exlim Challenger.keys, Challenger.coins => keys coins.
have [t [whole second]] := second_stage (keys, coins) opens parties.
have /= [t' [whole' third]] := third_stage (keys, coins) t opens parties whole.
pose k := key_of (context_of keys coins (alone 2 t) 0) (alone 2 t) 0 2.
inline Challenger.test Challenger.reveal; wp; rnd predT; wp.
call (make_moves (keys, coins) (record_reveal (alone 2 t) 0 2,
  forged_flight (public_keys keys) k Client (stage_length 2))
  (moves_of Client (moves_to 3))); wp.
call (make_moves (keys, coins) (two_sessions, forged_flight (public_keys keys) zero Client 0)
  (moves_of Client (moves_up_to 2))).
call (open_both_opens room parties); skip => &1 [# <- <- -> ->] /= g -> /= h ->.
rewrite second /number /= (_ : accepted (alone 2 t) 0 2) 1:/accepted 1:/live 1:/session 1:/alone 1:/books_of
  1:/run_at //=.
split=> // _ h' ->; rewrite third random_key_lossless /predT /name /= => key _.
have /= [-> ->] := third_test t' (sid (session (alone 2 t) 0) 2) key whole'; pose real_key := stage_key _ _ _.
by have /= [_ ->] := third_test t' (sid (session (alone 2 t) 0) 2) real_key whole'.
qed.

(* ---- Constant keys and a constant MAC ---- *)

op can_impersonate = keys_are_constant /\ tags_are_constant /\ opens_what_is_sealed /\ enough_parties.

lemma on_forgeries_to_the_end (s : setup) r : can_impersonate => authenticates r =>
  maliciously_accepted
    (after_moves s (two_sessions, forged_flight (public_keys s.`1) zero r 0) (moves_of r all_moves)).`1
    (number r) 1.
proof.
move=> [constant [tags [opens parties]]] checks; have := on_forgeries_up_to s r stages _ _; first by clear; smt().
- move=> i _; split=> //; split=> // t /= _ _.
  by rewrite /tag_due /finished_tag tags /keys_used /= constant_stage_key.
rewrite /all_moves; case=> t unread /= [complete ->]; have empty : 0 <> stage_length 1 by smt().
exists (checks_at r); rewrite /has_due_partner /partners /same_sid /accepted /peer_corrupted_before.
rewrite facing_session /facing /heading /= complete empty /b2i /live /session /books_of /run_at /number.
by clear constant tags opens; case: r checks => /= checks; case: (pid _) => /= /#.
qed.

lemma impersonates r : can_impersonate => 2 <= max_sessions => authenticates r =>
  phoare [Impostor(Challenger).deceive :
    victim = r /\ directory = public_keys Challenger.keys /\ Challenger.books = no_books ==>
    maliciously_accepted Challenger.books (number r) 1] = 1%r.
proof.
move=> ^ constant [_ [_ [_ parties]]] room checks; proc.
exlim Challenger.keys, Challenger.coins => keys coins.
call (make_moves (keys, coins) (two_sessions, forged_flight (public_keys keys) zero r 0)
  (moves_of r all_moves)).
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
