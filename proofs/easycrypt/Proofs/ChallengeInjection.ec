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

op inject_coins (d : draw) (n : int) (w : world) (x : kem_coins) : world =
  edit_coins w n (fun (c : coins) =>
    let lasting = c.`2.`2.`2 in
    (c.`1, (c.`2.`1, if d.`1 = Ephemeral then (x, lasting)
                     else (c.`2.`2.`1, if d.`2 then (lasting.`1, x) else (x, lasting.`2))))).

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
      (redraws_first _
        (random_kem_coins Ephemeral `*` (random_kem_coins LongTerm `*` random_kem_coins LongTerm)) _ _ whole)) within)).
exact (redraws_first _ (dlist session_coins max_sessions) _ _ (redraws_entry _ _ _ _ _ whole within)).
qed.

lemma coins_redrawn (d : draw) n : 0 <= n < max_sessions =>
  redraws random_world (random_kem_coins d.`1) (inject_coins d n).
proof.
move=> within; pose lasting := random_kem_coins LongTerm.
have inside : forall redraw, redraws (random_kem_coins Ephemeral `*` (lasting `*` lasting)) (random_kem_coins d.`1)
  redraw =>
  redraws random_world (random_kem_coins d.`1)
    (fun w x => edit_coins w n (fun (c : coins) => (c.`1, (c.`2.`1, redraw c.`2.`2 x)))).
- move=> redraw again; exact (redraws_second (dlist (keygen LongTerm) max_parties) _ _ _ (redraws_entry _ _ _ _ _
    (redraws_second random_nonce _ _ _ (redraws_second (keygen Ephemeral) _ _ _ again)) within)).
have := redraws_whole _ (random_kem_coins_lossless d.`1); case: d inside => -[] /= again inside whole.
- exact (inside _ (redraws_first _ (lasting `*` lasting) _ _ whole)).
case: again => _.
- exact (inside _ (redraws_second (random_kem_coins Ephemeral) _ _ _ (redraws_second lasting _ _ _ whole))).
exact (inside _ (redraws_second (random_kem_coins Ephemeral) _ _ _ (redraws_first _ lasting _ _ whole))).
qed.

op same_nonces (w w' : world) = forall n, nonce_of (nth witness w'.`2 n) = nonce_of (nth witness w.`2 n).

(* No session uses the ephemeral KEM twice. *)
op is_draw (d : draw) = d.`1 = Ephemeral => !d.`2.

(* w' is w with another key pair, or with other coins. *)
op with_pair (k : kem) (h : int) (w : world) pair (w' : world) =
  same_nonces w w' /\ (forall d n, coins_in w' d n = coins_in w d n) /\
  forall k' h', pair_in w' k' h' = if k' = k /\ h' = h then pair else pair_in w k' h'.

op with_coins (d : draw) (n : int) (w : world) x (w' : world) =
  same_nonces w w' /\ (forall k h, pair_in w' k h = pair_in w k h) /\
  forall d' n', is_draw d' => coins_in w' d' n' = if d' = d /\ n' = n then x else coins_in w d' n'.

lemma pair_injected k h w pair : has_pair k h => w \in random_world =>
  with_pair k h w pair (inject_pair k h w pair).
proof.
move=> + /world_sizes [keys coins].
rewrite /has_pair /with_pair /same_nonces /inject_pair /edit_coins /pair_in /coins_in /nonce_of /ephemeral_pair
  /coins_for.
case: k => /= within; last by case=> //= n; rewrite nth_put ?keys // (eq_sym n).
by do !split; [move=> n | move=> d n | case=> n]; rewrite //= !nth_put ?coins //; clear; smt().
qed.

lemma coins_injected p w x : 0 <= sender p < max_sessions => w \in random_world =>
  with_coins (drawn p) (sender p) w x (inject_coins (drawn p) (sender p) w x).
proof.
move: (sender p) => n within /world_sizes [keys coins].
rewrite /with_coins /same_nonces /inject_coins /edit_coins /pair_in /coins_in /nonce_of /ephemeral_pair
  /coins_for /=.
by do !split; [move=> m | case=> m | move=> d m]; rewrite /= ?nth_put ?coins //; clear; smt().
qed.

(* ---- Deviating from the plan ---- *)

(* The session has encapsulated with these coins to that recipient. *)
op has_encapsulated (d : draw) (x : run) (to : party * pkey) =
  exists s, x.`role = encapsulator s /\ has_ciphertext s (messages x) /\ draw_for (flow_in x) s = d /\
    recipient s (messages x) = to.

(* The sender encapsulated to another than the holder, or the holder is corrupted. *)
op deviates (p : plan) (u : party) (pk : pkey) (g : books) =
  (exists to, misses p u pk to /\ live g (sender p) /\ has_encapsulated (drawn p) (session g (sender p)) to) \/
  (attacked p = LongTerm /\ u \in g.`corrupted).

lemma starts_on_plan p u pk : !deviates p u pk start.`ledger.
proof. by rewrite /deviates /start /no_books /live /= /#. qed.

lemma one_recipient d (x : run) to to' : has_encapsulated d x to => has_encapsulated d x to' => to = to'.
proof.
move=> [s [sends [[used _] [draws <-]]]] [s' [sends' [[used' _] [draws' <-]]]].
suff -> : s = s' by done.
by move: sends' used used' draws'; rewrite sends -draws /draw_for /=; clear; case: s; case: s' => //= /#.
qed.

lemma grows_encapsulated g h n k to : grows g h => live g n =>
  has_encapsulated k (session g n) to => live h n /\ has_encapsulated k (session h n) to.
proof.
move=> growth alive [s [# sends sent <- <-]].
have [-> ^ /continues_prefix prefix [_ [role _]]] /= := grows_live g h n growth alive.
by exists s; rewrite role; have [# -> _ -> ->] := prefix_ciphertext _ _ _ prefix sent.
qed.

lemma grows_deviates p u pk g h : grows g h => deviates p u pk g => deviates p u pk h.
proof.
move=> growth [[to [differs [alive sent]]]|[kem gone]].
- by left; exists to; rewrite differs /=; apply (grows_encapsulated g).
by right; rewrite kem /=; case: growth => _ [_ [_ [_ [kept _]]]]; apply kept.
qed.

(* A session that has come to its peer's Finished, and authenticates, has encapsulated to that peer. *)
lemma checker_knows_peer v p g : in_order v g => attacked p = LongTerm => live g (target p) =>
  let x = session g (target p) in let u = peer_of p g in
  is_due x (Tag (opposite x.`role)) => is_checker p x =>
  0 <= u < max_parties /\ pid x (checks_at x) = Some u /\
  has_encapsulated (LongTerm, again p) x (u, v.`public_key LongTerm u).
proof.
move=> order kem alive x /= due [checks renewed]; pose s := long_term_source (flow_in x) x.`role (again p).
have [# lasting sends sent draws] :
  s <> SsE /\ x.`role = encapsulator s /\ has_ciphertext s (messages x) /\ draw_for (flow_in x) s = (LongTerm, again p).
- by rewrite /s -renewed; move: due checks; clear; smt().
have named := ciphertext_has_recipient _ _ sent; have /= [party key] := known_peer v g _ s order alive lasting sends
  named.
rewrite /peer_of /pid /peer_source kem /= -/x -/(is_renewed x _) renewed -/s named party /=.
by exists s; rewrite -key -pairS.
qed.

lemma course_is_plan v p s : in_order v s.`ledger => on_course p s =>
  let u = peer_of p s.`ledger in
  0 <= u < parties p.`branch /\ !deviates p u (v.`public_key (attacked p) (holder p u)) s.`ledger.
proof.
move=> order /= course; pose u := peer_of p s.`ledger; pose pk := v.`public_key (attacked p) (holder p u).
suff [-> [honest [to [hit sent]]]] /= : 0 <= u < parties p.`branch /\ (attacked p = LongTerm =>
  !(u \in s.`ledger.`corrupted)) /\
  exists to, !misses p u pk to /\ has_encapsulated (drawn p) (session s.`ledger (sender p)) to.
- by apply/negP => -[[other [+ [_ /(one_recipient _ _ _ _ sent) <<-]]]|[/honest]].
move: course; rewrite /on_course; case: (forges p.`branch) => [/forging_plan [# kem -> ->]|_].
- rewrite /is_attempt /= -/u => -[# _ [alive [place _]] checks _ -> _].
  have /= [party [_ sent]] := checker_knows_peer v p _ order kem alive _ checks; first by rewrite /= place.
  rewrite /parties -/(attacked p) kem party /=; exists (u, v.`public_key LongTerm u).
  by rewrite /misses /pk /holder kem.
move=> /(planned_linked v _ _ order) [source] @/is_linked /= [# _ draws role sent hit -> -> honest _ _] /=.
by split=> //; exists (recipient source (messages (session s.`ledger (sender p)))); split=> //; exists source.
qed.

(* ---- Two views that differ only for an attacker that deviates ---- *)

op resembles (p : plan) (u : party) (pk : pkey) (v v' : view) =
  v.`nonces = v'.`nonces /\ v.`public_key = v'.`public_key /\ v'.`public_key (attacked p) (holder p u) = pk /\
  (forall n d to, is_draw d => v.`ciphertexts n d to <> v'.`ciphertexts n d to => d = drawn p /\ n = sender p /\
    misses p u pk to) /\
  forall h, v.`secret_keys h <> v'.`secret_keys h => attacked p = LongTerm /\ h = u.

lemma ciphertext_added s t m : let f = flow_of t in
  (if size t = 1 then s = SsE /\ (pdk f /\ mutual f => get_as_ServerHello m <> None)
   else is_used f s /\ ciphertext_place f s = size t /\ 1 < size t) =>
  has_ciphertext s (rcons t m).
proof.
have /= := flow_rcons t m; rewrite /has_ciphertext size_rcons /=.
by have := flow_known t; move: (flow_of (rcons t m)) (flow_of t) (size t); smt().
qed.

(* Sending m puts the ciphertext for s into the transcript. *)
lemma encapsulating me (x : run) s m sent : x.`role = encapsulator s => has_recipient s (messages x) =>
  (x.`role = Client => size (messages x) <> 1) => has_ciphertext s (rcons (messages x) m) =>
  has_encapsulated (draw_for (flow_in x) s) (after_step x (proceed x (enter_message me x m) sent))
    (recipient s (messages x)).
proof.
move=> sends named late holds; exists s; rewrite /after_step /proceed /=.
have -> : (enter_message me x m).`transcript = rcons (messages x) m.
- by rewrite /enter_message /= -size_eq0; move: named late; move: (rcons (messages x)) (takes_offer me x); clear; smt().
have [_ ->] := prefix_recipient _ _ _ (prefix_rcons _ m) named; rewrite holds sends /=.
by have := prefix_flow _ _ (prefix_rcons (messages x) m); move: named; move: (flow_of (rcons _ _)); clear; smt().
qed.

(* Public values that differ in their ciphertexts alone differ in a step only where it encapsulates. *)
lemma react_public_values (me me' : public_values) key tag x m : has_shape x =>
  me.`my_nonce = me'.`my_nonce => me.`my_share = me'.`my_share => me.`certified_key = me'.`certified_key =>
  react me key tag x m = react me' key tag x m \/
  exists k to, me.`my_ciphertext k to <> me'.`my_ciphertext k to /\
    has_encapsulated k (after_step x (react me key tag x m)) to /\
    has_encapsulated k (after_step x (react me' key tag x m)) to.
proof.
move=> shape nonce share keys; rewrite /react /=; case: (x.`status = Accepted) => // waits.
have -> : enter_message me' = enter_message me by rewrite /enter_message /own_certificate /takes_offer keys.
have [+ _] := next_is_due x shape waits; move: (author x) (kind_due x) => r what line.
case: (r = x.`role) => [own|_]; last first.
- by left; clear line; case: what => /=; rewrite /is_peer_certificate ?keys.
case: (lacks_peer x) => _; first by left.
have [_ [flow [offer _]]] := shape.
case: what line => line /=; rewrite /own_certificate ?nonce ?share ?keys /=; 3..6,8: by [].
- case: (x.`state.`config.`cached = None) => _ /=; first trivial.
  rewrite /own_offer /= keys; pose to := (oget _, _).
  case: (me.`my_ciphertext (LongTerm, false) to = me'.`my_ciphertext (LongTerm, false) to) => [-> //|differs].
  have [client /size_eq0 empty] : x.`role = Client /\ size (messages x) = 0 by move: line own; clear; smt().
  right; exists (LongTerm, false) to; rewrite differs /=; split; exists SsP;
  by rewrite /after_step /proceed /enter_message /= empty client /has_ciphertext /is_used /flow_of.
- case: (own_ciphertext me x SsE = own_ciphertext me' x SsE) => [-> //|differs].
  right; exists (draw_for (flow_in x) SsE) (recipient SsE (messages x)); split=> //.
    by split; (apply encapsulating; last apply ciphertext_added); move: line own flow offer; clear; smt().
pose s := if x.`role = Client then SsS else SsC.
case: (own_ciphertext me x s = own_ciphertext me' x s) => [|differs]; first by rewrite /s; case: (x.`role = Client) =>
  _ ->.
right; exists (draw_for (flow_in x) s) (recipient s (messages x)); split=> //.
by split; (apply encapsulating; last apply ciphertext_added); move: line own flow; rewrite /s; clear; smt().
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
  case=> kem to [+ [sent sent']]; rewrite {1 2}/public_values_in /= => differs.
  have [->> [->> other]] := ciphertexts n kem to _ differs; first by case: sent => s [# _ _ <- _]; clear; smt().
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
move=> same; suff : secret_at (flow_seen r) ss (layer_wanted r) = secret_at (flow_seen r) ss' (layer_wanted r).
- by rewrite /layer_wanted; case: (r.`want) => /= ? equal; rewrite /traffic_key /finished_tag /= equal.
apply secret_ext => [|s used above]; last exact same.
by have := layer_range (flow_seen r) r.`want; clear; smt().
qed.

(* ---- The real game, with the challenge's coins at the sender ---- *)

lemma injected_view p u w x w' : with_coins (drawn p) (sender p) w x w' =>
  let pk = (pair_in w (attacked p) (holder p u)).`1 in
  resembles p u pk (real_view w') (narrow_view p w u pk (encapsulate (attacked p) pk x).`1).
proof.
case=> nonces [pairs coins]; rewrite /resembles /narrow_view /real_view /misses /=.
split; first by apply fun_ext => n; apply nonces.
split; first by apply fun_ext => k; apply fun_ext => h; rewrite pairs; case _: (_ /\ _) => // -[-> ->].
split=> [n d to proper|h]; last by rewrite pairs; case: (_ /\ _).
by rewrite (coins _ _ proper) /drawn; move: (attacked p) (sender p) (pair_in _ _ _) (coins_in w) (again p); clear;
  smt().
qed.

lemma injected_value v p u w x w' g r :
  let pair = pair_in w (attacked p) (holder p u) in let sent = encapsulate (attacked p) pair.`1 x in
  0 <= u < parties p.`branch => with_coins (drawn p) (sender p) w x w' => !kem_fails (attacked p) pair x =>
  in_order v g => !deviates p u pair.`1 g => current g r =>
  real_value w' r = embedded_value (one_challenge p w u sent.`1) sent.`2 r.
proof.
move=> pair sent party [_ [pairs coins]] @/kem_fails /= correct order on_plan ^ now [alive _].
apply derive_ext => s depends /=.
have right_key : draw_for (flow_seen r) s = drawn p => r.`side = encapsulator s => r.`asker = sender p =>
  (recipient s r.`seen).`2 = pair.`1.
- have /= [# -> _ held _ -> -> _ _] := request_messages v g r s order now depends; move=> draws side asker.
  apply negbNE; move: on_plan; apply contra => differs; left; exists (recipient s (messages (session g r.`asker))).
  by rewrite -asker alive /misses differs /=; exists s.
move: right_key correct party; rewrite /is_root /real_secret /one_challenge /= depends pairs coins /sent /pair.
- by clear; smt().
rewrite /holder /holder_for /parties /drawn /draw_for -/(attacked p).
move: (attacked p) (sender p) (receiver p) (recipient _ _) (kem_ciphertext _ _) (pair_in w) (coins_in w) (again p).
by clear; smt().
qed.

(* ---- Two machines with such views ---- *)

(* What the reduction to the KEM outputs, if it has guessed the party u. *)
op verdict (p : plan) (u : party) (value : request -> key) (s : simulation) (guess : bool) =
  bet p (on_course p s /\ peer_of p s.`ledger = u) (says p s guess (value (last_request p s))).

lemma attempt_is_current p s : is_attempt p s => current s.`ledger (last_request p s).
proof. by case=> _ [[alive [place _]] _]; rewrite /last_request current_request alive /= place. qed.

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
  rewrite (advance_ext v c w f f' s k q ok).
  + by move=> r /(wanted_current _ _ _ _ _ order); apply (same _ r order on_plan fine).
  rewrite /together /apart; have [->|[-> ->] -> -> //] := resembling_advance p u pk v v' c w f' s k q alike order.
  by move=> -> -> /=; case: (deviates _ _ _ _); case: (bad _).
- by move=> s t [_ [_ [+|[_ +]]]]; rewrite /together => ->.
- move=> s t k q [ok [ok' either]]; rewrite /apart advance_sound // ok' /=; case: either => [-> //|[lost ->]].
  by rewrite (grows_deviates _ _ _ _ _ (advance_grows _ _ _ _ _ _ _) lost).
move=> s t k q [ok [ok' either]]; rewrite /apart advance_sound // ok /=; case: either => [wrong|[-> lost]].
- by rewrite (stays _ _ (advance_grows _ _ _ _ _ _ _) wrong).
by rewrite (grows_deviates _ _ _ _ _ (advance_grows _ _ _ _ _ _ _) lost).
qed.
