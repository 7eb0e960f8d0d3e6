(* A world with a KEM's challenge planted in it looks like the embedded one, until the attacker
   strays from the plan. *)
require import AllCore List Distr DList.
require import Session Primitives Assumptions Sauth Simulator KeyTree Reductions.
require import Sampling Invariant Partners Machine Addresses.

op edit_coins (w : world) (n : int) (f : coins -> coins) : world =
  (w.`1, put w.`2 n (f (nth witness w.`2 n))).

op plant_pair (k : kem) (h : int) (w : world) (pair : pkey * skey) : world =
  if k = Ephemeral then edit_coins w h (fun (c : coins) => (c.`1, (pair, c.`2.`2)))
    else (put w.`1 h pair, w.`2).

op plant_coins (k : kem) (n : int) (w : world) (x : kem_coins) : world =
  edit_coins w n (fun (c : coins) =>
    (c.`1, (c.`2.`1, if k = Ephemeral then (x, c.`2.`2.`2) else (c.`2.`2.`1, x)))).

op plant (p : plan) (w : world) (pair : pkey * skey) (x : kem_coins) =
  plant_coins (attacked p) (sender p) (plant_pair (attacked p) (holder p) w pair) x.

lemma plan_ends p : is_plan p =>
  0 <= sender p < max_sessions /\ 0 <= holder p < (if attacked p = Ephemeral then max_sessions
    else max_parties).
proof. by rewrite /is_plan /sender /holder; move: (attacked p) => k /#. qed.

lemma pair_redrawn p : is_plan p =>
  redraws random_world (keygen (attacked p)) (plant_pair (attacked p) (holder p)).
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
  redraws random_world (random_kem_coins (attacked p)) (plant_coins (attacked p) (sender p)).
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

lemma planting_keeps_world p : is_plan p =>
  dlet random_world (fun w => dlet (keygen (attacked p)) (fun pair =>
    dmap (random_kem_coins (attacked p)) (plant p w pair))) =
  random_world.
proof.
move=> valid; rewrite -{2}(coins_redrawn p valid) -{2}(pair_redrawn p valid) dlet_dlet.
by apply eq_dlet => // w /=; rewrite dlet_dmap; reflexivity.
qed.

(* w' is w with this key pair at the holder, and these coins at the sender. *)
op planted (p : plan) (w : world) pair x (w' : world) =
  (forall n, nonce_of (nth witness w'.`2 n) = nonce_of (nth witness w.`2 n)) /\
  (forall k h, pair_in w' k h = if k = attacked p /\ h = holder p then pair else pair_in w k h) /\
  (forall k n, coins_in w' k n = if k = attacked p /\ n = sender p then x else coins_in w k n).

lemma plant_planted p w pair x : is_plan p => w \in random_world =>
  planted p w pair x (plant p w pair x).
proof.
move=> /plan_ends [+ +] /world_sizes [keys coins].
rewrite /planted /plant /plant_coins /plant_pair /edit_coins /pair_in /coins_in /nonce_of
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
  x.`role = encapsulator k /\ key_place k + 2 <= size x.`state /\ kem_key k x.`state = pk.

(* The sender encapsulated to another key than the challenge's, or the holder is corrupted. *)
op strays (p : plan) (pk : pkey) (g : books) =
  (exists other, other <> pk /\ live g (sender p) /\
    has_encapsulated (attacked p) (session g (sender p)) other) \/
  (attacked p = LongTerm /\ holder p \in g.`corrupted).

lemma grows_encapsulated g h n k pk : grows g h => live g n =>
  has_encapsulated k (session g n) pk =>
  live h n /\ has_encapsulated k (session h n) pk.
proof.
move=> growth alive [role [long <-]]; have [-> later] /= := grows_live g h n growth alive.
rewrite /has_encapsulated /kem_key (continues_nth _ _ _ later) 1:/# /=.
by case: later => _ [-> [_ [_ [[added ->] _]]]]; rewrite role size_cat /=; have := size_ge0 added;
  move: long; clear; smt().
qed.

lemma grows_strays p pk g h : grows g h => strays p pk g => strays p pk h.
proof.
move=> growth [[other [differs [alive sent]]]|[kem gone]].
- by left; exists other; rewrite differs /=; apply (grows_encapsulated g).
by right; rewrite kem /=; case: growth => _ [_ [_ [_ [kept _]]]]; apply kept.
qed.

lemma planned_does_not_stray v p g : in_order v g => as_planned p g =>
  !strays p (v.`public_key (attacked p) (holder p)) g.
proof.
move=> order /(planned_ends v _ _ order) /= [alive];
  rewrite /strays /has_encapsulated /sender /holder.
case: (attacked p) => /=; last first.
- case=> client [staged [peer [-> _]]] /=;
    have [u [+ [_ ->]]] := client_peer v g _ order alive client staged.
  by rewrite peer /= => ->; clear; smt().
case=> heard ->; have /= [alive' [hello]] := heard_hello v g _ _ order alive heard.
have := own_messages_of v g _ order alive; have := own_messages_of v g _ order alive'.
rewrite /has_own_messages /kem_key /key_place /=; case: ((session g p.`target).`role) => /=.
- by move=> _ [own _] [_ [_ [/own mine _]]]; rewrite -hello mine /key_in /outfit_in /=; clear;
    smt().
move=> + _ [client [_ long]]; rewrite client /= => -[/(_ long) mine _].
by rewrite hello mine /key_in /outfit_in /=; clear; smt().
qed.

lemma derive_ext (ss ss' : kem -> key) (r : request) :
  (forall k, depends_on k r => ss k = ss' k) => derive ss r.`seen r.`want =
    derive ss' r.`seen r.`want.
proof.
move=> same; have := same LongTerm; have := same Ephemeral; rewrite /depends_on /= => ephemeral.
case: (r.`want) => [i|sender] /=.
- rewrite /traffic_key /main_secret /authenticated_secret /handshake_secret ephemeral.
  by case: (i <= 2) => //= _; case: (i <= 4) => /= _ ->.
by rewrite /finished_tag /main_secret /authenticated_secret /handshake_secret ephemeral => ->.
qed.

lemma planted_value v p w pair x w' g r :
  planted p w pair x w' => !kem_fails (attacked p) pair x => in_order v g => !strays p pair.`1 g =>
    current g r =>
  real_value w' r =
  embedded_value p w pair.`2 (encapsulate (attacked p) pair.`1 x).`1
    (encapsulate (attacked p) pair.`1 x).`2 r.
proof.
move=> [_ [pairs coins]] @/kem_fails /= correct order on_plan [alive [same due]].
have right_key : by_sender p r => kem_key (attacked p) r.`seen = pair.`1.
- case=> /depends_span long [side asker]; rewrite {1}same;
    have [-> _] := request_messages g r.`asker _ _ long.
  have fits := due_fits _ _ (shape_of v g _ order alive) due.
  case: (kem_key (attacked p) (session g r.`asker).`state = pair.`1) => // differs; apply on_plan;
    left.
  exists (kem_key (attacked p) (session g r.`asker).`state);
    rewrite -asker differs alive /has_encapsulated /= -side {2}same /request /=.
  by move: long fits; clear; smt().
have others : forall k, k <> attacked p => real_secret w' r k = real_secret w r k.
- by move=> k differs; rewrite /real_secret pairs coins differs.
rewrite /embedded_value /rooted /value_with /real_value; case: (by_sender p r) =>
  [^ sends [_ [side asker]]|not_sender] /=.
- apply derive_ext => k _ /=; case: (k = attacked p) => [->|/others //].
  by rewrite /real_secret side coins asker /= right_key.
case: (by_holder p r) => [[_ [side holds]]|not_holder] /=.
- have own : real_secret w' r (attacked p) = decapsulate (attacked p) pair.`2 (received p r).
  + by rewrite /real_secret side pairs holds.
  case: (received p r = (encapsulate (attacked p) pair.`1 x).`1) => [challenge|_].
  + by apply derive_ext => k _ /=; case: (k = attacked p) => [->|/others //]; rewrite own challenge.
  by apply derive_ext => k _ /=; case: (k = attacked p) => [->|/others].
apply derive_ext => k; case: (k = attacked p) => [-> depends|/others //].
move: not_sender not_holder; rewrite /by_sender /by_holder depends /real_secret pairs coins /=.
by case: (r.`side = _) => /= [-> //|->].
qed.

(* Outfits that differ in their ciphertexts alone differ in a step only where it encapsulates. *)
lemma react_outfit (me me' : outfit) key tag x m : has_shape x =>
  me.`my_nonce = me'.`my_nonce => me.`my_share = me'.`my_share => me.`certified_key =
    me'.`certified_key =>
  react me key tag x m = react me' key tag x m \/
  exists k pk, me.`my_ciphertext k pk <> me'.`my_ciphertext k pk /\
    has_encapsulated k (after_step x (react me key tag x m)) pk /\
      has_encapsulated k (after_step x (react me' key tag x m)) pk.
proof.
move=> shape nonce share keys; have certificates : valid_certificate me x = valid_certificate me' x.
- by apply fun_ext => c; rewrite /valid_certificate keys.
rewrite /react /client_step /server_step /= nonce share keys certificates.
case: (x.`status = Accepted) => // _; case: (x.`role = Client) => role.
- case: (size x.`state = 0) => // _; case: (size x.`state = 1) => // _; case: (size x.`state = 2) =>
    // _.
  case: (size x.`state = 3) => // long; case: (oapp _ _ _) => //; pose c := oget _.
  case: (me.`my_ciphertext LongTerm (key_in c) = me'.`my_ciphertext LongTerm (key_in c)) =>
    [-> //|differs].
  right; exists LongTerm (key_in c).
  by rewrite differs /has_encapsulated /after_step /accept /kem_key /key_place /encapsulator /=
    !size_cat !nth_cat long role.
case: (x.`stage = 0) => // fresh; case: (oapp _ _ _) => //; pose c := oget _.
case: (me.`my_ciphertext Ephemeral (key_in c) = me'.`my_ciphertext Ephemeral (key_in c)) =>
  [-> //|differs].
have [empty server] : size x.`state = 0 /\ x.`role = Server by move: shape fresh role; clear; smt().
right; exists Ephemeral (key_in c).
by rewrite differs /has_encapsulated /after_step /accept /kem_key /key_place /encapsulator /=
  !size_cat !nth_cat empty server.
qed.

lemma planted_keys p w pair x w' ct : planted p w pair x w' =>
  (real_view w').`public_key = (embedded_view p w pair.`1 ct).`public_key.
proof.
case=> _ [pairs _]; rewrite /embedded_view /real_view /=; apply fun_ext => k; apply fun_ext => h.
by rewrite pairs; case: (_ /\ _).
qed.

lemma planted_serve v p w pair x w' c value g k q : planted p w pair x w' => in_order v g =>
  let real = serve (real_view w') c value g k q in
  let embedded = serve (embedded_view p w pair.`1 (encapsulate (attacked p) pair.`1 x).`1) c value g
    k q in
  real = embedded \/ (strays p pair.`1 real.`1 /\ strays p pair.`1 embedded.`1).
proof.
move=> ^ /(planted_keys _ _ _ _ _ (encapsulate (attacked p) pair.`1 x).`1) keys
  [nonces [pairs coins]] order.
case: q => //= [n m|u].
- case: (may_send g n m) => // -[alive _]; rewrite /reaction_to.
  have [] := react_outfit (outfit_in (real_view w') n)
    (outfit_in (embedded_view p w pair.`1 (encapsulate (attacked p) pair.`1 x).`1) n)
    (key_from value g n) (fun r => value (request g n (Tag r))) _ m (shape_of v g n order alive) _ _
      _.
  + by rewrite /outfit_in /embedded_view /real_view /= nonces.
  + by rewrite /outfit_in /= keys.
  + by rewrite /outfit_in /= keys.
  + by move=> ->.
  case=> kem pk [differs [sent sent']].
  have [->> [->> other]] : kem = attacked p /\ n = sender p /\ pk <> pair.`1.
  + by move: differs; rewrite /outfit_in /embedded_view /real_view /= coins; clear; smt().
  by right; split; left; exists pk; rewrite other live_after_step alive session_after_step.
case: (is_party u) => // _; case: (attacked p = LongTerm /\ u = holder p) => [[kem ->]|other].
- by right; split; right; rewrite /record_corrupt kem.
by left; rewrite /embedded_view /real_view /= pairs (eq_sym LongTerm) other.
qed.

(* One query that does not stop the embedded machine. *)
lemma planted_advance p w pair x w' c watched s k q :
  planted p w pair x w' => !kem_fails (attacked p) pair x => sound (real_view w') s =>
  !strays p pair.`1 s.`ledger => s.`delivered = None => !stops watched s.`ledger q =>
  let sent = encapsulate (attacked p) pair.`1 x in
  let real = advance (real_view w') c nobody (real_value w') s k q in
  let embedded = advance (embedded_view p w pair.`1 sent.`1) c watched
    (embedded_value p w pair.`2 sent.`1 sent.`2) s k q in
  real = embedded \/ (strays p pair.`1 real.`1.`ledger /\ strays p pair.`1 embedded.`1.`ledger).
proof.
move=> is_planted correct [order _] on_plan running goes;
  rewrite /= !advance_serves ?never_stops // /=.
pose value := embedded_value _ _ _ _ _; rewrite (serve_ext _ c (real_value w') value) //.
- by move=> r /requests_current;
    apply (planted_value _ _ _ _ _ _ _ _ is_planted correct order on_plan).
by have /= [->|->] := planted_serve _ p w pair x w' c value _ k q is_planted order.
qed.
