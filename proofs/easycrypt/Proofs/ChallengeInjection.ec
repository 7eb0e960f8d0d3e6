(* A world with a KEM's challenge injected in it looks like the embedded one, until the attacker
   deviates from the plan. *)
require import AllCore List Distr DList.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Sampling Invariant Partners TargetGuess SimulatorCorrectness KeyTreePaths.

op edit_coins (w : world) (n : int) (f : coins -> coins) : world =
  (w.`1, put w.`2 n (f (nth witness w.`2 n))).

op inject_pair (k : kem) (h : int) (w : world) (pair : pkey * skey) : world =
  if k = Ephemeral then edit_coins w h (fun (c : coins) => (c.`1, (pair, c.`2.`2)))
    else (put w.`1 h pair, w.`2).

op inject_coins (k : kem) (n : int) (w : world) (x : kem_coins) : world =
  edit_coins w n (fun (c : coins) =>
    (c.`1, (c.`2.`1, if k = Ephemeral then (x, c.`2.`2.`2) else (c.`2.`2.`1, x)))).

op inject (p : plan) (w : world) (pair : pkey * skey) (x : kem_coins) =
  inject_coins (attacked p) (sender p) (inject_pair (attacked p) (holder p) w pair) x.

lemma plan_ends p : is_plan p =>
  0 <= sender p < max_sessions /\ 0 <= holder p < (if attacked p = Ephemeral then max_sessions
    else max_parties).
proof.
rewrite /is_plan /is_site /sender /holder -/(attacked p) /=; have := max_sessions_positive.
by case: (attacked p) => /= /#.
qed.

lemma pair_redrawn p : is_plan p =>
  redraws random_world (keygen (attacked p)) (inject_pair (attacked p) (holder p)).
proof.
case/plan_ends=> _; have := redraws_whole _ (keygen_lossless (attacked p));
  case: (attacked p) => /= whole within.
- exact (redraws_second (dlist (keygen LongTerm) max_parties) _ _ _ (redraws_entry _ _ _ _ _
    (redraws_second random_nonce _ _ _ (redraws_first _ (random_kem_coins Ephemeral `*`
      random_kem_coins LongTerm) _ _ whole)) within)).
exact (redraws_first _ (dlist session_coins max_sessions) _ _
  (redraws_entry _ _ _ _ _ whole within)).
qed.

lemma coins_redrawn p : is_plan p =>
  redraws random_world (random_kem_coins (attacked p)) (inject_coins (attacked p) (sender p)).
proof.
case/plan_ends=> within _; have := redraws_whole _ (random_kem_coins_lossless (attacked p));
  case: (attacked p) => /= whole.
- exact (redraws_second (dlist (keygen LongTerm) max_parties) _ _ _ (redraws_entry _ _ _ _ _
    (redraws_second random_nonce _ _ _ (redraws_second (keygen Ephemeral) _ _ _
      (redraws_first _ (random_kem_coins LongTerm) _ _ whole))) within)).
exact (redraws_second (dlist (keygen LongTerm) max_parties) _ _ _ (redraws_entry _ _ _ _ _
  (redraws_second random_nonce _ _ _ (redraws_second (keygen Ephemeral) _ _ _
    (redraws_second (random_kem_coins Ephemeral) _ _ _ whole))) within)).
qed.

lemma injection_keeps_world p : is_plan p =>
  dlet random_world (fun w => dlet (keygen (attacked p)) (fun pair =>
    dmap (random_kem_coins (attacked p)) (inject p w pair))) =
  random_world.
proof.
move=> valid; rewrite -{2}(coins_redrawn p valid) -{2}(pair_redrawn p valid) dlet_dlet.
by apply eq_dlet => // w /=; rewrite dlet_dmap; reflexivity.
qed.

(* w' is w with this key pair at the holder, and these coins at the sender. *)
op injected (p : plan) (w : world) pair x (w' : world) =
  (forall n, nonce_of (nth witness w'.`2 n) = nonce_of (nth witness w.`2 n)) /\
  (forall k h, pair_in w' k h = if k = attacked p /\ h = holder p then pair else pair_in w k h) /\
  (forall k n, coins_in w' k n = if k = attacked p /\ n = sender p then x else coins_in w k n).

lemma inject_is_injected p w pair x : is_plan p => w \in random_world =>
  injected p w pair x (inject p w pair x).
proof.
move=> /plan_ends [+ +] /world_sizes [keys coins].
rewrite /injected /inject /inject_coins /inject_pair /edit_coins /pair_in /coins_in /nonce_of
  /ephemeral_pair /coins_for.
move: (sender p) (holder p) => s h; case: (attacked p) => /= within within'.
- split=> [n|]; last split=> [[] n|[] n] //=.
  + by rewrite !nth_put ?size_put ?coins //; clear; smt().
  + by rewrite !nth_put ?size_put ?coins //; clear; smt().
  + by rewrite !nth_put ?size_put ?coins //; clear; smt().
  by rewrite !nth_put ?size_put ?coins //; clear; smt().
split=> [n|]; last split=> [[] n|[] n] //=.
- by rewrite !nth_put ?coins //; clear; smt().
- by rewrite !nth_put ?coins //; clear; smt().
- by rewrite !nth_put ?keys // (eq_sym n).
- by rewrite !nth_put ?coins //; clear; smt().
by rewrite !nth_put ?coins //; clear; smt().
qed.

(* The session has encapsulated with this KEM to the key pk. *)
op has_encapsulated (k : kem) (x : run) (pk : pkey) =
  let s = if k = Ephemeral then SsE else peer_source x.`role in
  is_used s /\ x.`role = encapsulator s /\ ciphertext_place s < size x.`state /\ kem_key s x.`state = pk.

(* A session that could receive a ciphertext for the key to which it encapsulates. *)
op is_own_peer (g : books) (n : int) (u : party) = mutual /\ live g n /\ (session g n).`owner = u.

(* The sender encapsulated to another key than the challenge's, or the holder is corrupted or is the
   sender's own party. *)
op deviates (p : plan) (pk : pkey) (g : books) =
  (exists other, other <> pk /\ live g (sender p) /\
    has_encapsulated (attacked p) (session g (sender p)) other) \/
  (attacked p = LongTerm /\ (holder p \in g.`corrupted \/ is_own_peer g (sender p) (holder p))).

lemma encapsulated_source s (x : run) : is_used s => x.`role = encapsulator s =>
  ciphertext_place s < size x.`state => has_encapsulated (kem_for s) x (kem_key s x.`state).
proof.
by move=> + role; rewrite /has_encapsulated role /kem_for /peer_source /encapsulator; case: (s) => /= -> ->.
qed.

lemma grows_encapsulated g h n k pk : grows g h => live g n =>
  has_encapsulated k (session g n) pk => live h n /\ has_encapsulated k (session h n) pk.
proof.
move=> growth alive; have [-> ^ later [_ [role _]]] /= := grows_live g h n growth alive.
rewrite /has_encapsulated role /=; move: (if _ then SsE else _) => s [# -> -> long <-] /=.
have := places_in_order s; have := continues_size _ _ later; move: long; rewrite /kem_key.
by move: (key_place s) (ciphertext_place s) => *; rewrite (continues_nth _ _ _ later) /#.
qed.

lemma grows_own_peer g h n u : grows g h => is_own_peer g n u => is_own_peer h n u.
proof.
by move=> growth [both [alive <-]]; rewrite /is_own_peer; have [-> [-> _]] := grows_live g h n growth alive.
qed.

lemma grows_deviates p pk g h : grows g h => deviates p pk g => deviates p pk h.
proof.
move=> growth [[other [differs [alive sent]]]|[kem [gone|own]]].
- by left; exists other; rewrite differs /=; apply (grows_encapsulated g).
- by right; rewrite kem /=; left; case: growth => _ [_ [_ [_ [kept _]]]]; apply kept.
by right; rewrite kem (grows_own_peer g h).
qed.

lemma planned_does_not_deviate v p g : in_order v g => as_planned p g =>
  !deviates p (v.`public_key (attacked p) (holder p)) g.
proof.
move=> order /(planned_linked v _ _ order) [s] @/is_linked /= [# _ _ kem role _ <- honest _ _ _].
rewrite /deviates /has_encapsulated /is_own_peer /= role; move: honest; rewrite -kem.
by move: (holder p) (session g _) (live _ _); clear; smt().
qed.

lemma derive_ext (ss ss' : source -> secret) (r : request) :
  (forall s, depends_on s r => ss s = ss' s) => derive ss r.`seen r.`want = derive ss' r.`seen r.`want.
proof.
move=> same; suff : secret_at ss (layer r.`want) = secret_at ss' (layer r.`want).
- by case: (r.`want) => /= ? equal; rewrite /traffic_key /finished_tag equal.
apply secret_ext => [|s used above]; last exact same.
by have := layer_range r.`want; clear; smt().
qed.

lemma injected_value v p w pair x w' g r :
  injected p w pair x w' => !kem_fails (attacked p) pair x => in_order v g => !deviates p pair.`1 g =>
    current g r =>
  real_value w' r =
  embedded_value p w pair.`2 (encapsulate (attacked p) pair.`1 x).`1
    (encapsulate (attacked p) pair.`1 x).`2 r.
proof.
move=> [_ [pairs coins]] @/kem_fails /= correct order on_plan [alive [same due]].
have kem := in_play_kem p r.
have [role owner] : (session g r.`asker).`role = r.`side /\ (session g r.`asker).`owner = r.`host.
- by rewrite {2 4}same /request.
have right_key : by_sender p r => kem_key (in_play p r) r.`seen = pair.`1.
- case=> ^ [used _] /depends_span long [side asker]; rewrite {2}same.
  have [-> _] := request_messages g r.`asker _ _ long.
  have fits := due_fits _ _ (shape_of v g _ order alive) due.
  case: (kem_key (in_play p r) (session g r.`asker).`state = pair.`1) => // differs; apply on_plan; left.
  exists (kem_key (in_play p r) (session g r.`asker).`state); rewrite -asker differs alive -kem /=.
  by apply encapsulated_source => //; [rewrite role | apply (StdOrder.IntOrder.ltr_le_trans _ _ _ long fits)].
have others : forall s, depends_on s r => s <> in_play p r => real_secret w' r s = real_secret w r s.
- move=> s [used _] differs; rewrite /real_secret /= pairs coins.
  have : !(attacked p = LongTerm /\ is_own_peer g (sender p) (holder p)).
  + by move: on_plan; apply contra => -[lasting own]; right; rewrite own.
  move: used differs alive owner; rewrite /in_play /source_for /is_own_peer /holder_for.
  by move: (attacked p) (sender p) (holder p) (kem_key _ _) (kem_ciphertext _ _) (live g) (session g);
    clear; smt().
rewrite /embedded_value /rooted /value_with /real_value; case: (by_sender p r) =>
  [^ sends [_ [side asker]]|not_sender] /=.
- apply derive_ext => s depends /=; case: (s = in_play p r) => [->|/(others _ depends) //].
  by rewrite /real_secret /= -side kem coins asker /= right_key.
case: (by_holder p r) => [[_ [side holds]]|not_holder] /=.
- have own : real_secret w' r (in_play p r) = decapsulate (attacked p) pair.`2 (received p r).
  + by rewrite /real_secret /= side kem pairs holds.
  case: (received p r = (encapsulate (attacked p) pair.`1 x).`1) => [challenge|_].
  + apply derive_ext => s depends /=; case: (s = in_play p r) => [->|/(others _ depends) //].
    by rewrite own challenge.
  by apply derive_ext => s depends /=; case: (s = in_play p r) => [->|/(others _ depends)].
apply derive_ext => s; case: (s = in_play p r) => [-> depends|+ depends]; last exact others.
move: not_sender not_holder; rewrite /by_sender /by_holder depends /real_secret /= kem pairs coins /=.
by case: (r.`side = _) => /= [-> //|->].
qed.

(* Public values that differ in their ciphertexts alone differ in a step only where it encapsulates. *)
lemma react_public_values (me me' : public_values) key tag x m : has_shape x =>
  me.`my_nonce = me'.`my_nonce => me.`my_share = me'.`my_share => me.`certified_key =
    me'.`certified_key =>
  react me key tag x m = react me' key tag x m \/
  exists k pk, me.`my_ciphertext k pk <> me'.`my_ciphertext k pk /\
    has_encapsulated k (after_step x (react me key tag x m)) pk /\
      has_encapsulated k (after_step x (react me' key tag x m)) pk.
proof.
move=> shape nonce share keys; rewrite /react /=; case: (x.`status = Accepted) => // waits.
have /= [_] := next_line x shape waits; move: (author _) (kind_at _) (sealed_by _) => r what sealer line.
case: (r = x.`role) => [own|_]; last by left; clear line; case: what => //=; rewrite keys.
case: (lacks_peer x) => // _; rewrite /has_encapsulated /after_step /proceed /= !size_rcons.
have earlier : forall s m, key_place s < size x.`state => kem_key s (rcons x.`state m) = kem_key s x.`state.
- by move=> s added before; rewrite /kem_key nth_rcons before.
case: what line => line //=; rewrite ?nonce ?share ?keys //.
- case: pdk => // is_early; pose pk := me'.`certified_key _.
  case: (me.`my_ciphertext LongTerm pk = me'.`my_ciphertext LongTerm pk) => [-> //|differs].
  have [client /size_eq0 empty] : x.`role = Client /\ size x.`state = 0 by move: line own; clear; smt().
  right; exists LongTerm pk; rewrite differs client empty /peer_source /kem_key /=.
  by rewrite /is_used /encapsulator /ciphertext_place /key_place is_early /key_in /certificate_in.
- pose pk := kem_key SsE x.`state.
  case: (me.`my_ciphertext Ephemeral pk = me'.`my_ciphertext Ephemeral pk) => [-> //|differs].
  by right; exists Ephemeral pk; rewrite differs /= !earlier -?/pk /=; move: line own; clear; smt().
pose pk := kem_key (peer_source x.`role) x.`state.
case: (me.`my_ciphertext LongTerm pk = me'.`my_ciphertext LongTerm pk) => [-> //|differs].
by right; exists LongTerm pk; rewrite differs /= !earlier -?/pk /=; move: line own; clear; smt().
qed.

lemma injected_keys p w pair x w' ct : injected p w pair x w' =>
  (real_view w').`public_key = (embedded_view p w pair.`1 ct).`public_key.
proof.
case=> _ [pairs _]; rewrite /embedded_view /real_view /=; apply fun_ext => k; apply fun_ext => h.
by rewrite pairs; case: (_ /\ _).
qed.

lemma injected_serve v p w pair x w' c value g k q : injected p w pair x w' => in_order v g =>
  let real = serve (real_view w') c value g k q in
  let embedded = serve (embedded_view p w pair.`1 (encapsulate (attacked p) pair.`1 x).`1) c value g
    k q in
  real = embedded \/ (deviates p pair.`1 real.`1 /\ deviates p pair.`1 embedded.`1).
proof.
move=> ^ /(injected_keys _ _ _ _ _ (encapsulate (attacked p) pair.`1 x).`1) keys
  [nonces [pairs coins]] order.
case: q => //= [n m|u].
- case: (may_send g n m) => // -[alive _]; rewrite /reaction_to.
  have [] := react_public_values (public_values_in (real_view w') n)
    (public_values_in (embedded_view p w pair.`1 (encapsulate (attacked p) pair.`1 x).`1) n)
    (key_from value g n) (fun r => value (request g n (Tag r))) _ m (shape_of v g n order alive) _ _
      _.
  + by rewrite /public_values_in /embedded_view /real_view /= nonces.
  + by rewrite /public_values_in /= keys.
  + by rewrite /public_values_in /= keys.
  + by move=> ->.
  case=> kem pk [differs [sent sent']].
  have [->> [->> other]] : kem = attacked p /\ n = sender p /\ pk <> pair.`1.
  + by move: differs; rewrite /public_values_in /embedded_view /real_view /= coins; clear; smt().
  by right; split; left; exists pk; rewrite other live_after_step alive session_after_step.
case: (is_party u) => // _; case: (attacked p = LongTerm /\ u = holder p) => [[kem ->]|other].
- by right; split; right; rewrite /record_corrupt kem.
by left; rewrite /embedded_view /real_view /= pairs (eq_sym LongTerm) other.
qed.

(* One query that does not stop the embedded machine. *)
lemma injected_advance p w pair x w' c watched s k q :
  injected p w pair x w' => !kem_fails (attacked p) pair x => sound (real_view w') s =>
  !deviates p pair.`1 s.`ledger => s.`delivered = None => !stops watched s.`ledger q =>
  let sent = encapsulate (attacked p) pair.`1 x in
  let real = advance (real_view w') c nobody (real_value w') s k q in
  let embedded = advance (embedded_view p w pair.`1 sent.`1) c watched
    (embedded_value p w pair.`2 sent.`1 sent.`2) s k q in
  real = embedded \/ (deviates p pair.`1 real.`1.`ledger /\ deviates p pair.`1 embedded.`1.`ledger).
proof.
move=> is_injected correct [order _] on_plan running goes;
  rewrite /= !advance_serves ?never_stops // /=.
pose value := embedded_value _ _ _ _ _; rewrite (serve_ext _ c (real_value w') value) //.
- by move=> r /(requests_current _ _ _ _ order);
    apply (injected_value _ _ _ _ _ _ _ _ is_injected correct order on_plan).
by have /= [->|->] := injected_serve _ p w pair x w' c value _ k q is_injected order.
qed.
