(* A world with a KEM's challenge injected in it looks like the embedded one, until the attacker
   deviates from the plan. *)
require import AllCore List Distr DList.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Sampling Invariant Partners TargetGuess SimulatorCorrectness.

(* ---- Drawing the holder's key pair or the sender's coins again ---- *)

op edit_coins (w : world) (n : int) (f : coins -> coins) : world =
  (w.`1, put w.`2 n (f (nth witness w.`2 n))).

op inject_pair (k : kem) (h : int) (w : world) (pair : pkey * skey) : world =
  if k = Ephemeral then edit_coins w h (fun (c : coins) => (c.`1, (pair, c.`2.`2)))
  else (put w.`1 h pair, w.`2).

op inject_coins (k : kem) (n : int) (w : world) (x : kem_coins) : world =
  edit_coins w n (fun (c : coins) =>
    (c.`1, (c.`2.`1, if k = Ephemeral then (x, c.`2.`2.`2) else (c.`2.`2.`1, x)))).

op has_pair (k : kem) (h : int) = 0 <= h < (if k = Ephemeral then max_sessions else max_parties).

lemma plan_ends p u : is_plan p => 0 <= u < parties p.`branch =>
  0 <= sender p < max_sessions /\ has_pair (attacked p) (holder p u).
proof.
by rewrite /is_plan /is_site /sender /holder /receiver /parties /has_pair -/(attacked p) /=;
  case: (attacked p) => /= /#.
qed.

lemma pair_redrawn k h : has_pair k h => redraws random_world (keygen k) (inject_pair k h).
proof.
have := redraws_whole _ (keygen_lossless k); rewrite /has_pair; case: k => /= whole within.
- exact (redraws_second (dlist (keygen LongTerm) max_parties) _ _ _ (redraws_entry _ _ _ _ _
    (redraws_second random_nonce _ _ _
      (redraws_first _ (random_kem_coins Ephemeral `*` random_kem_coins LongTerm) _ _ whole)) within)).
exact (redraws_first _ (dlist session_coins max_sessions) _ _ (redraws_entry _ _ _ _ _ whole within)).
qed.

lemma coins_redrawn k n : 0 <= n < max_sessions => redraws random_world (random_kem_coins k) (inject_coins k n).
proof.
move=> within; have := redraws_whole _ (random_kem_coins_lossless k); case: k => /= whole.
- exact (redraws_second (dlist (keygen LongTerm) max_parties) _ _ _ (redraws_entry _ _ _ _ _
    (redraws_second random_nonce _ _ _ (redraws_second (keygen Ephemeral) _ _ _
      (redraws_first _ (random_kem_coins LongTerm) _ _ whole))) within)).
exact (redraws_second (dlist (keygen LongTerm) max_parties) _ _ _ (redraws_entry _ _ _ _ _
  (redraws_second random_nonce _ _ _ (redraws_second (keygen Ephemeral) _ _ _
    (redraws_second (random_kem_coins Ephemeral) _ _ _ whole))) within)).
qed.

op same_nonces (w w' : world) = forall n, nonce_of (nth witness w'.`2 n) = nonce_of (nth witness w.`2 n).

(* w' is w with another key pair, or with other coins. *)
op with_pair (k : kem) (h : int) (w : world) pair (w' : world) =
  same_nonces w w' /\ (forall k' n, coins_in w' k' n = coins_in w k' n) /\
  forall k' h', pair_in w' k' h' = if k' = k /\ h' = h then pair else pair_in w k' h'.

op with_coins (k : kem) (n : int) (w : world) x (w' : world) =
  same_nonces w w' /\ (forall k' h, pair_in w' k' h = pair_in w k' h) /\
  forall k' n', coins_in w' k' n' = if k' = k /\ n' = n then x else coins_in w k' n'.

lemma pair_injected k h w pair : has_pair k h => w \in random_world =>
  with_pair k h w pair (inject_pair k h w pair).
proof.
move=> + /world_sizes [keys coins].
rewrite /has_pair /with_pair /same_nonces /inject_pair /edit_coins /pair_in /coins_in /nonce_of /ephemeral_pair
  /coins_for.
case: k => /= within; last by case=> //= n; rewrite nth_put ?keys // (eq_sym n).
by do !split; [move=> n | case=> n | case=> n]; rewrite //= !nth_put ?coins //; clear; smt().
qed.

lemma coins_injected k n w x : 0 <= n < max_sessions => w \in random_world =>
  with_coins k n w x (inject_coins k n w x).
proof.
move=> within /world_sizes [keys coins].
rewrite /with_coins /same_nonces /inject_coins /edit_coins /pair_in /coins_in /nonce_of /ephemeral_pair
  /coins_for /=.
by do !split; [move=> m | case=> m | case=> m]; rewrite //= !nth_put ?coins //; clear; smt().
qed.

(* ---- Deviating from the plan ---- *)

(* The session has encapsulated with this KEM to that recipient. *)
op has_encapsulated (k : kem) (x : run) (to : party * pkey) =
  let s = if k = Ephemeral then SsE else peer_source x.`role in
  is_used s /\ x.`role = encapsulator s /\ ciphertext_place s < size x.`state /\ recipient s x.`state = to.

(* The sender encapsulated to another than the holder, or the holder is corrupted. *)
op deviates (p : plan) (u : party) (pk : pkey) (g : books) =
  (exists to, misses p u pk to /\ live g (sender p) /\ has_encapsulated (attacked p) (session g (sender p)) to) \/
  (attacked p = LongTerm /\ u \in g.`corrupted).

lemma starts_on_plan p u pk : !deviates p u pk start.`ledger.
proof. by rewrite /deviates /start /no_books /live /= /#. qed.

lemma encapsulated_source s (x : run) : is_used s => x.`role = encapsulator s =>
  ciphertext_place s < size x.`state => has_encapsulated (kem_for s) x (recipient s x.`state).
proof.
by move=> + role; rewrite /has_encapsulated role /kem_for /peer_source /encapsulator; case: (s) => /= -> ->.
qed.

lemma grows_encapsulated g h n k to : grows g h => live g n =>
  has_encapsulated k (session g n) to => live h n /\ has_encapsulated k (session h n) to.
proof.
move=> growth alive; have [-> ^ later [_ [role _]]] /= := grows_live g h n growth alive.
rewrite /has_encapsulated role /=; move: (if _ then SsE else _) => s [# -> -> long <-] /=.
have := places_in_order s; have := continues_size _ _ later; move: long; rewrite /recipient /key_holder /kem_key.
by move: (key_place s) (ciphertext_place s) => *; rewrite (continues_nth _ _ _ later) /#.
qed.

lemma grows_deviates p u pk g h : grows g h => deviates p u pk g => deviates p u pk h.
proof.
move=> growth [[to [differs [alive sent]]]|[kem gone]].
- by left; exists to; rewrite differs /=; apply (grows_encapsulated g).
by right; rewrite kem /=; case: growth => _ [_ [_ [_ [kept _]]]]; apply kept.
qed.

lemma awaiting_peer v g t : in_order v g => awaits_finished g t => authenticates (session g t).`role =>
  exists u, pid (session g t) = Some u /\ 0 <= u < max_parties /\
    has_encapsulated LongTerm (session g t) (u, v.`public_key LongTerm u).
proof.
move=> order [alive [place _]] checks; have /= [u [named [party key]]] := known_peer v g t order alive _ _.
- by move: checks; clear; smt().
- by move: checks place; clear; smt().
by exists u; rewrite named party /has_encapsulated /= key; move: checks place; clear; smt().
qed.

lemma course_is_plan v p s : in_order v s.`ledger => on_course p s =>
  let u = peer_of p s.`ledger in
  0 <= u < parties p.`branch /\ !deviates p u (v.`public_key (attacked p) (holder p u)) s.`ledger.
proof.
move=> order; rewrite /on_course /=; case: (forges p.`branch) => [/forging_plan [kem is_sender]|_].
- rewrite /is_attempt /= => -[# _ waits role checks _ + _].
  have [u [named [party sent]]] := awaiting_peer v _ _ order waits _; first by rewrite role.
  rewrite /peer_corrupted /deviates /misses /peer_of /parties /holder -/(attacked p) kem is_sender named /= party
    => -> /=.
  by move: sent; rewrite /has_encapsulated /= => -[# _ _ _ ->]; clear; smt().
move=> /(planned_linked v _ _ order) [source] @/is_linked /= [# _ _ kem role _ hit -> -> honest _ _] /=.
rewrite /deviates /has_encapsulated /= role.
have -> : (if attacked p = Ephemeral then SsE else peer_source (encapsulator source)) = source.
- by rewrite -kem; clear; smt().
by move: hit honest; move: misses recipient (peer_of p s.`ledger) (attacked p); clear; smt().
qed.

(* ---- Two views that differ only for an attacker that deviates ---- *)

op resembles (p : plan) (u : party) (pk : pkey) (v v' : view) =
  v.`nonces = v'.`nonces /\ v.`public_key = v'.`public_key /\ v'.`public_key (attacked p) (holder p u) = pk /\
  (forall n k to, v.`ciphertexts n k to <> v'.`ciphertexts n k to => k = attacked p /\ n = sender p /\
    misses p u pk to) /\
  forall h, v.`secret_keys h <> v'.`secret_keys h => attacked p = LongTerm /\ h = u.

(* Public values that differ in their ciphertexts alone differ in a step only where it encapsulates. *)
lemma react_public_values (me me' : public_values) key tag x m : has_shape x =>
  me.`my_nonce = me'.`my_nonce => me.`my_share = me'.`my_share => me.`certified_key = me'.`certified_key =>
  react me key tag x m = react me' key tag x m \/
  exists k to, me.`my_ciphertext k to <> me'.`my_ciphertext k to /\
    has_encapsulated k (after_step x (react me key tag x m)) to /\
    has_encapsulated k (after_step x (react me' key tag x m)) to.
proof.
move=> shape nonce share keys; rewrite /react /=; case: (x.`status = Accepted) => // waits.
have /= [_] := next_line x shape waits; move: (author _) (kind_at _) (sealed_by _) => r what sealer line.
case: (r = x.`role) => [own|_]; last by left; clear line; case: what => //=; rewrite keys.
case: (lacks_peer x) => // _; rewrite /has_encapsulated /after_step /proceed /= !size_rcons.
have earlier : forall s m, key_place s < size x.`state => recipient s (rcons x.`state m) = recipient s x.`state.
- by move=> s added before; rewrite /recipient /key_holder /kem_key nth_rcons before.
case: what line => line //=; rewrite ?nonce ?share ?keys //.
- case: pdk => // is_early; pose to := (oget x.`intended, me'.`certified_key (oget x.`intended)).
  case: (me.`my_ciphertext LongTerm to = me'.`my_ciphertext LongTerm to) => [-> //|differs].
  have [client /size_eq0 empty] : x.`role = Client /\ size x.`state = 0 by move: line own; clear; smt().
  right; exists LongTerm to; rewrite differs client empty /peer_source /recipient /key_holder /kem_key /=.
  by rewrite /is_used /encapsulator /ciphertext_place /key_place is_early /key_in /certificate_in.
- pose to := recipient SsE x.`state.
  case: (me.`my_ciphertext Ephemeral to = me'.`my_ciphertext Ephemeral to) => [-> //|differs].
  by right; exists Ephemeral to; rewrite differs /= !earlier -?/to /=; move: line own; clear; smt().
pose to := recipient (peer_source x.`role) x.`state.
case: (me.`my_ciphertext LongTerm to = me'.`my_ciphertext LongTerm to) => [-> //|differs].
by right; exists LongTerm to; rewrite differs /= !earlier -?/to /=; move: line own; clear; smt().
qed.

lemma resembling_serve p u pk v v' c value g k q : resembles p u pk v v' => in_order v g =>
  serve v c value g k q = serve v' c value g k q \/
  (deviates p u pk (serve v c value g k q).`1 /\ deviates p u pk (serve v' c value g k q).`1).
proof.
move=> [nonces [keys [_ [ciphertexts secrets]]]] order; case: q => //= [n m|h|n i]; last by rewrite nonces.
- case: (may_send g n m) => // -[alive _]; rewrite /reaction_to.
  have [] := react_public_values (public_values_in v n) (public_values_in v' n)
    (key_from value g n) (fun r => value (request g n (Tag r))) _ m (shape_of v g n order alive) _ _ _;
    1..3: by rewrite /public_values_in /= ?nonces ?keys.
  + by move=> ->.
  case=> kem to [+ [sent sent']]; rewrite {1 2}/public_values_in /= => /ciphertexts [->> [->> other]].
  by right; split; left; exists to; rewrite other live_after_step alive session_after_step.
case: (is_party h) => // _; case: (v.`secret_keys h = v'.`secret_keys h) => [-> //|/secrets [kem ->]].
by right; split; right; rewrite /record_corrupt kem.
qed.

lemma resembling_advance p u pk v v' c w value s k q : resembles p u pk v v' => in_order v s.`ledger =>
  advance v c w value s k q = advance v' c w value s k q \/
  (deviates p u pk (advance v c w value s k q).`1.`ledger /\
    deviates p u pk (advance v' c w value s k q).`1.`ledger).
proof.
move=> alike order; rewrite /advance /=; case: (s.`delivered = None) => //= _; case: (stops _ _ _) => //=.
by have [->|->] := resembling_serve p u pk v v' c value _ k q alike order.
qed.

lemma derive_ext (ss ss' : source -> secret) (r : request) :
  (forall s, depends_on s r => ss s = ss' s) => derive ss r.`seen r.`want = derive ss' r.`seen r.`want.
proof.
move=> same; suff : secret_at ss (layer r.`want) = secret_at ss' (layer r.`want).
- by case: (r.`want) => /= ? equal; rewrite /traffic_key /finished_tag equal.
apply secret_ext => [|s used above]; last exact same.
by have := layer_range r.`want; clear; smt().
qed.

(* ---- The real game, with the challenge's coins at the sender ---- *)

lemma injected_view p u w x w' : with_coins (attacked p) (sender p) w x w' =>
  let pk = (pair_in w (attacked p) (holder p u)).`1 in
  resembles p u pk (real_view w') (narrow_view p w u pk (encapsulate (attacked p) pk x).`1).
proof.
case=> nonces [pairs coins]; rewrite /resembles /narrow_view /real_view /misses /=.
split; first by apply fun_ext => n; apply nonces.
split; first by apply fun_ext => k; apply fun_ext => h; rewrite pairs; case _: (_ /\ _) => // -[-> ->].
split=> [n k to|h]; last by rewrite pairs; case: (_ /\ _).
by rewrite coins; move: (attacked p) (sender p) (pair_in _ _ _); clear; smt().
qed.

lemma injected_value v p u w x w' g r :
  let pair = pair_in w (attacked p) (holder p u) in let sent = encapsulate (attacked p) pair.`1 x in
  0 <= u < parties p.`branch => with_coins (attacked p) (sender p) w x w' => !kem_fails (attacked p) pair x =>
  in_order v g => !deviates p u pair.`1 g => current g r =>
  real_value w' r = embedded_value (one_challenge p w u sent.`1) sent.`2 r.
proof.
move=> pair sent party [_ [pairs coins]] @/kem_fails /= correct order on_plan [alive [same due]].
apply derive_ext => s ^ depends [used _] /=.
have right_key : kem_for s = attacked p => r.`side = encapsulator s => r.`asker = sender p => kem_key s r.`seen =
  pair.`1.
- move=> kem side asker; have long := depends_span s r depends; rewrite same.
  have [-> _] := request_messages g r.`asker _ _ long.
  apply negbNE; move: on_plan; apply contra => differs; left.
  exists (recipient s (session g r.`asker).`state); rewrite -asker alive /misses {1}/recipient /= differs -kem /=.
  apply encapsulated_source => //; first by rewrite -side {2}same /request.
  exact (StdOrder.IntOrder.ltr_le_trans _ _ _ long (due_fits _ _ (shape_of v g _ order alive) due)).
move: right_key correct party; rewrite /is_root /real_secret /one_challenge /= depends pairs coins /sent /pair.
rewrite /holder /holder_for /parties -/(attacked p).
by move: (attacked p) (sender p) (receiver p) (kem_key _ _) (kem_ciphertext _ _) (pair_in w) (coins_in w); clear;
  smt().
qed.

(* ---- Two machines with such views ---- *)

(* What the reduction to the KEM outputs, if it has guessed the party u. *)
op verdict (p : plan) (u : party) (value : request -> key) (s : simulation) (guess : bool) =
  bet p (on_course p s /\ peer_of p s.`ledger = u) (says p s guess (value (last_request p s))).

lemma attempt_is_current p s : is_attempt p s => current s.`ledger (last_request p s).
proof. by case=> _ [[alive [place _]] [role _]]; rewrite /last_request current_request alive /= place role. qed.

lemma idle_bet p b b' : bet p false b = bet p false b'.
proof. by rewrite /bet. qed.

(* The values count only if the game ends on course, and then only a current one does. *)
lemma same_bet p extra (f f' : request -> key) s guess :
  (extra => forall r, current s.`ledger r => f r = f' r) =>
  bet p (on_course p s /\ extra) (says p s guess (f (last_request p s))) =
  bet p (on_course p s /\ extra) (says p s guess (f' (last_request p s))).
proof.
rewrite /bet /says /on_course; case: (forges p.`branch) => // _; case: extra => // _ /= same.
by case: (is_attempt p s) => //= /attempt_is_current /same ->.
qed.

lemma resembling_machines (D <: Driver {-Simulation, -Embedding}) p u pk v v' c w f f' (bad : books -> bool) :
  (forall (O <: QueryOracle {-D}), islossless O.ask => islossless D(O).guess) =>
  resembles p u pk v v' => !bad no_books => (forall g h, grows g h => bad g => bad h) =>
  (forall g r, in_order v g => !deviates p u pk g => !bad g => current g r => f r = f' r) =>
  equiv [Machine(D).play ~ Machine(D).play : ={glob D} /\ arg{1} = (v, c, w, f) /\ arg{2} = (v', c, w, f') ==>
    !bad Simulation.now{2}.`ledger => verdict p u f Simulation.now{1} res{1} =
      verdict p u f' Simulation.now{2} res{2}].
proof.
move=> ends ^ alike [nonces [keys [key _]]] good stays same.
pose together := fun s => sound v s /\ sound v' s /\ !deviates p u pk s.`ledger /\ !bad s.`ledger.
pose apart := fun s t => sound v s /\ sound v' t /\
  (bad t.`ledger \/ (deviates p u pk s.`ledger /\ deviates p u pk t.`ledger)).
conseq (machines_diverge D ends v c w f v' c w f' together apart nonces _ _ _ _ _ _).
- move=> &1 &2 _ guess1 guess2 s t [[[-> ->] [[order _] [_ [on_plan fine]]]]
    _|[[order _] [[order' _] [-> //|[lost lost'] _]]]].
  + by apply same_bet => _ r; apply same.
  have /= := course_is_plan v p s order; have /= := course_is_plan v' p t order'; rewrite /verdict /bet keys.
  move: key lost lost'; move: (on_course p) (peer_of p) (deviates p) (holder p) (says _ _ _ _) (says _ _ _ _).
  by clear; smt().
- by rewrite keys.
- by rewrite /together !sound_start starts_on_plan.
- move=> s k q _ [^ ok [order _] [ok' [on_plan fine]]].
  have := advance_sound v c w f s k q ok; have := advance_sound v' c w f' s k q ok'.
  rewrite (advance_ext v c w f f') //; first by move=> r /(wanted_current _ _ _ _ _ order); apply same.
  rewrite /together /apart; have [->|[-> ->] -> -> //] := resembling_advance p u pk v v' c w f' s k q alike order.
  by move=> -> -> /=; case: (deviates _ _ _ _); case: (bad _).
- by move=> s t [_ [_ [+|[_ +]]]]; rewrite /together => ->.
- move=> s t k q [ok [ok' either]]; rewrite /apart advance_sound // ok' /=; case: either => [-> //|[lost ->]].
  by rewrite (grows_deviates _ _ _ _ _ (advance_grows _ _ _ _ _ _ _) lost).
move=> s t k q [ok [ok' either]]; rewrite /apart advance_sound // ok /=; case: either => [wrong|[-> lost]].
- by rewrite (stays _ _ (advance_grows _ _ _ _ _ _ _) wrong).
by rewrite (grows_deviates _ _ _ _ _ (advance_grows _ _ _ _ _ _ _) lost).
qed.
