(* Match security: the six conditions hold unless two nonces collide or a KEM fails. *)
require import AllCore List Distr DList StdOrder.
require import Session Primitives Variants Kemtls HonestRun Match Authentication Simulator Invariant Partners.
require import Sampling KemErrors.
import RealOrder.

op public_values_for (s : setup) (n : int) =
  public_values_of {| directory = public_keys s.`1; own_key = witness; own_coins = nth witness s.`2 n |}.

op orderly (s : setup) (g : books) =
  size g.`sessions <= max_sessions /\
  forall n, live g n => has_shape (session g n) /\ has_own_messages (public_values_for s n) (session g n).

lemma open_is_orderly s g u v r : orderly s g => may_open g u => orderly s (open_session g u v r).
proof.
case=> _ each room; rewrite /orderly /live /session /open_session /= size_rcons; split=> [/#|n ?].
rewrite nth_rcons; case: (n < size g.`sessions) => ?; first by apply each => /#.
by rewrite ifT 1:/#; have /= := new_in_order (public_values_for s n) u v r.
qed.

lemma step_is_orderly keys coins g n key m : orderly (keys, coins) g => may_send g n m =>
  orderly (keys, coins) (record_step g n (step (context_of keys coins g n) key (session g n) m)).
proof.
case=> few each [alive ready]; split=> [|n']; first by rewrite /record_step /= size_put.
rewrite live_after_step session_after_step //; case: (n = n') => [<- _|_ /each //].
have [shape own] := each n alive; rewrite /step /=.
have -> : public_values_of (context_of keys coins g n) = public_values_for (keys, coins) n by done.
exact (react_keeps_order _ _ _ _ _ shape own ready).
qed.

lemma play_is_orderly (A <: Attacker {-Challenger}) :
  hoare [Play(A).main : true ==>
    size Challenger.coins = max_sessions /\ orderly (Challenger.keys, Challenger.coins) Challenger.books].
proof.
proc; call (: orderly (Challenger.keys, Challenger.coins) Challenger.books).
- by proc; auto => &hr order /=; case: (may_open Challenger.books{hr} u{hr}) => // room;
    exact (open_is_orderly _ _ _ _ _ order room).
- proc; auto => &hr order /=; case: (may_send Challenger.books{hr} n{hr} m{hr}) => // ready.
  exact (step_is_orderly _ _ _ _ _ _ order ready).
- by proc; auto => &hr order /=; case: (accepted _ _ _) => /=; apply order.
- by proc; auto => &hr order /=; case: (is_party _) => /=; apply order.
- by proc; auto => &hr order /= k _; case: (may_test _ _ _); case: (Challenger.real{hr}) => _ /=; apply order.
have room := ltzW _ _ max_sessions_positive.
auto => &hr _ keys _ coins /(supp_dlist_size _ _ _ room) -> /=.
by rewrite /orderly /live /no_books /#.
qed.

(* ---- A good setup ---- *)

op nonces_collide (s : setup) = !uniq (map nonce_of s.`2).

op an_ephemeral_fails (s : setup) =
  exists n m, 0 <= n < max_sessions /\ 0 <= m < max_sessions /\ ephemeral_fails s n m.

op a_long_term_fails (s : setup) =
  exists u m, 0 <= u < max_parties /\ 0 <= m < max_sessions /\ long_term_fails s u m.

op bad_setup (s : setup) = (an_ephemeral_fails s \/ a_long_term_fails s) \/ nonces_collide s.

lemma mu_bad_setup :
  mu setups bad_setup <=
  (max_sessions * max_sessions)%r * kem_error Ephemeral +
  (max_parties * max_sessions)%r * kem_error LongTerm +
  (max_sessions * max_sessions)%r * p_max random_nonce.
proof.
have sessions := ltzW _ _ max_sessions_positive; have parties := ltzW _ _ max_parties_positive.
apply (mu_either setups (fun s => an_ephemeral_fails s \/ a_long_term_fails s) nonces_collide).
- apply (mu_either setups an_ephemeral_fails a_long_term_fails).
  + exact (mu_exists_pair setups ephemeral_fails _ _ _ sessions sessions mu_ephemeral_fails).
  exact (mu_exists_pair setups long_term_fails _ _ _ parties sessions mu_long_term_fails).
rewrite (dprodEr _ _ (fun coins => !uniq (map nonce_of coins))) dlist_ll 1:keygen_lossless /=.
by rewrite -nonces_are_random birthday.
qed.

(* ---- The conditions ---- *)

lemma same_messages (x y : run) i : sid x i = sid y i => stage_messages x i = stage_messages y i.
proof. by rewrite /sid /=. qed.

lemma same_message (x y : run) i k : sid x i = sid y i => 0 <= k < stage_length i =>
  nth witness x.`state k = nth witness y.`state k.
proof. by move/same_messages; apply same_start. qed.

section Good.

declare op keys : (pkey * skey) list.
declare op coins : coins list.
declare op g : books.
declare axiom enough : size coins = max_sessions.
declare axiom order : orderly (keys, coins) g.
declare axiom good : !bad_setup (keys, coins).

local lemma facts n i : accepted g n i =>
  0 <= n < max_sessions /\ 1 <= i <= (session g n).`stage <= stages /\
  stage_length i <= size (session g n).`state /\
  has_own_messages (public_values_for (keys, coins) n) (session g n).
proof. by case=> alive ?; have [few /(_ n alive) [shape ->]] := order; move: few shape; smt(). qed.

local lemma roles_differ n m i : n <> m => same_sid g n m i => opposite_roles g n m i.
proof.
move=> other [/facts [? [staged [long mine]]] [/facts [? [_ [long' theirs]]] same]].
have differ : nonce_of (nth witness coins n) <> nonce_of (nth witness coins m).
- have unique : uniq (map nonce_of coins) by have := good; rewrite /bad_setup /nonces_collide /= /#.
  rewrite -!(nth_map witness witness nonce_of) ?enough //; apply: contra other => equal.
  by rewrite -(index_uniq witness n _ _ unique) 2:equal ?index_uniq ?size_map ?enough.
have := same_message _ _ i (hello_place (session g n).`role) same.
have := own_nonce _ _ mine; have := own_nonce _ _ theirs.
rewrite /opposite_roles /public_values_for /public_values_of /=.
by move: differ long long'; move: nonce_in (session g n) (session g m); clear; smt().
qed.

(* Session n holds the key to which session m encapsulated the secret s. *)
local lemma decapsulates n m i s : same_sid g n m i => is_used s => layer_of s <= stage_layer i =>
  (session g n).`role <> encapsulator s => (session g m).`role = encapsulator s =>
  let t = stage_messages (session g n) i in
  shared_secret (context_of keys coins g n) (session g n).`role t s =
  shared_secret (context_of keys coins g m) (session g m).`role t s.
proof.
move=> [/facts [first_ [_ [long mine]]] [/facts [second [_ [long' theirs]]] same]] used above receives sends /=.
have /= inside := layer_span s (StageKey i) used above; have before := places_in_order s.
have [# fit fit' fits] : key_place s < size (session g n).`state /\ key_place s < size (session g m).`state /\
  ciphertext_place s < size (session g m).`state.
- by move: inside before long long'; move: (key_place s) (ciphertext_place s) (stage_length i); clear; smt().
have key : nth witness (session g n).`state (key_place s) = nth witness (session g m).`state (key_place s).
- by apply (same_message _ _ i _ same); move: inside before; move: (key_place s) (ciphertext_place s);
    clear; smt().
rewrite (same_messages _ _ _ same); have [+ +] := request_messages g m (StageKey i) s inside.
rewrite /shared_secret /context_of /request /stage_messages /= receives sends /= => -> ->.
rewrite (own_ciphertext _ _ s theirs used sends fits) /public_values_for /public_values_of /recipient /=.
case: (s = SsE) => [->>|lasting].
- have works : !ephemeral_fails (keys, coins) n m by have := good; rewrite /bad_setup /an_ephemeral_fails /#.
  have := own_share _ _ mine _ _; 1,2: by move: receives fit; clear; smt().
  rewrite /kem_key key /public_values_for /public_values_of /= => ->; move: works;
    rewrite /ephemeral_fails /kem_for.
  by rewrite (_ : n <> m) //; move: receives sends; clear; smt().
have /= [certified] := own_certificate _ _ s theirs used lasting fit'; rewrite sends /= => -[party _].
have /= [_] := own_certificate _ _ s mine used lasting fit; rewrite receives /= /key_holder key => <-.
have : !long_term_fails (keys, coins) (key_holder s (session g m).`state) m.
- by have := good; rewrite /bad_setup /a_long_term_fails; move: party second; move: (key_holder _ _); smt().
by rewrite certified /kem_for lasting /long_term_fails /kem_fails
  /public_values_for /public_values_of /public_keys /key_holder.
qed.

(* The servers that share an early stage belong to the party that the hello names. *)
local lemma replayed_secret n m i : same_sid g n m i => early i =>
  (session g n).`role = Server => (session g m).`role = Server => (session g n).`owner = (session g m).`owner.
proof.
move=> [/facts [_ [_ [long mine]]] [/facts [_ [_ [long' theirs]]] same]] is_early server server'.
have /= := own_certificate _ _ SsS mine _ _ _; 1..3: by move: long is_early; clear; smt().
have /= := own_certificate _ _ SsS theirs _ _ _; 1..3: by move: long' is_early; clear; smt().
rewrite server server' /encapsulator /= => -[_ <-] [_ <-].
by rewrite /key_holder (same_message _ _ i _ same) //; move: is_early; clear; smt().
qed.

local lemma secrets_agree n m i s : n <> m => same_sid g n m i => is_used s => layer_of s <= stage_layer i =>
  let t = stage_messages (session g n) i in
  shared_secret (context_of keys coins g n) (session g n).`role t s =
  shared_secret (context_of keys coins g m) (session g m).`role t s.
proof.
move=> other ^ same [acc [acc' sids]] used above /=.
case: ((session g n).`role = (session g m).`role) => [roles|differ].
- have [//|[is_early server]] := roles_differ n m i other same.
  have -> : s = SsS by move: above is_early; clear; smt().
  by rewrite /shared_secret /context_of -roles server /encapsulator /= (replayed_secret n m i) // -roles.
case: ((session g m).`role = encapsulator s) => sends.
- by have /= := decapsulates n m i s same used above _ sends; first by rewrite -sends.
rewrite (same_messages _ _ _ sids) eq_sym; have /= := decapsulates m n i s _ used above sends _ => //.
- by rewrite /same_sid acc acc' sids.
by move: differ sends; move: (encapsulator s); clear; smt().
qed.

local lemma keys_agree n m i : n <> m => same_sid g n m i => same_keys keys coins g n m i.
proof.
move=> other same j /(earlier_sid _ _ _ _ _ same) {same} ^ same [_ [_ sids]].
rewrite /key_of /key_in_use /name sids /stage_key /= -(same_messages _ _ _ sids) /traffic_key.
rewrite (secret_ext _ (shared_secret (context_of keys coins g m) (session g m).`role
  (stage_messages (session g n) j)) (stage_layer j)) //; first by clear; smt().
by move=> s used above; have /= := secrets_agree n m j s other same used above.
qed.

local lemma peer_is_right n m i : n <> m => same_sid g n m i => right_peer g n m i.
proof.
move=> other same j a _ due reached; have roles := roles_differ n m i other same.
case: same => /facts [_ [_ [long _]]] [/facts [_ [_ [long' theirs]]] same].
pose s := peer_source (session g n).`role.
have [# used lasting receives first_place inside] :
  is_used s /\ s <> SsE /\ (session g m).`role <> encapsulator s /\ 0 <= key_place s /\
    key_place s < stage_length i.
- by move: due reached roles; rewrite /s /opposite_roles; move: (session g n) (session g m); clear; smt().
have /= [_] := own_certificate _ _ s theirs used lasting (IntOrder.ltr_le_trans _ _ _ inside long').
rewrite receives /= /pid /= -/s used (IntOrder.ltr_le_trans _ _ _ inside long) /= => <-.
by rewrite /key_holder (same_message _ _ i _ same).
qed.

lemma good_setup_matches : sessions_match keys coins g.
proof.
split=> [n m i other same|].
- rewrite keys_agree // (roles_differ n m i) // peer_is_right //=.
  by case: same => -[_ +] [[_ +] same]; rewrite /same_cid /cid same => -> ->.
split=> [n m i j /facts [_ [? _]] /facts [_ [? _]] [+ _]|n m m' i one two]; first smt().
have three : same_sid g m m' i by rewrite /same_sid; case: one => _ [-> <-]; case: two => _ [-> <-].
have := roles_differ n m i; have := roles_differ n m' i; have := roles_differ m m' i.
rewrite one two three /opposite_roles.
by case: ((session g n).`role); case: ((session g m).`role); case: ((session g m').`role) => /#.
qed.

end section Good.

(* With Match security, a session's one partner is its peer's and has its keys. *)
lemma matched_is_authentic keys coins g : sessions_match keys coins g =>
  authentication_fails keys coins g => some_malicious_acceptance g.
proof.
move=> [matched _] [n i j [first_ [due [acc [honest]]]]]; apply contraLR => none /=.
have [# earlier within again] : i <= j /\ j <= stages /\ authenticated_at (session g n).`role j = Some j.
- by move: due; move: (session g n).`role; clear; smt().
have partnered : forall k, 1 <= k <= j => authenticated_at (session g n).`role k = Some j =>
  has_due_partner g n k.
- move=> k staged at; apply negbNE; move: none; apply contra => alone.
  by exists n k; split; [move: staged within; clear; smt() | exists j].
have last_ : 1 <= j <= j by move: first_ earlier; clear; smt().
have [m [[same roles] _]] := partnered j last_ again.
have [same_key [_ [_ peer]]] := matched n m j _ same; first by move: roles; apply contra => ->.
have partner : partners g n m i by split=> //; apply (earlier_sid _ _ _ _ _ same).
exists m; rewrite partner (peer j j) // same_key //=.
have [m' [_ [-> //|only]]] := partnered i _ due; first done.
by right=> other /only ->; rewrite (only m).
qed.

lemma play_matches (A <: Attacker {-Challenger}) :
  phoare [Play(A).main : true ==> !sessions_match Challenger.keys Challenger.coins Challenger.books]
    <= (mu setups bad_setup).
proof. by conseq (pr_setup A bad_setup) (play_is_orderly A) => //; smt(good_setup_matches). qed.

lemma authentication_bound (A <: Attacker {-Challenger}) &m :
  Pr[MultiStage(A).main() @ &m : authentication_fails Challenger.keys Challenger.coins Challenger.books] <=
  Pr[MultiStage(A).main() @ &m : some_malicious_acceptance Challenger.books] + mu setups bad_setup.
proof.
rewrite Pr[mu_split sessions_match Challenger.keys Challenger.coins Challenger.books] ler_add.
- by rewrite Pr[mu_sub] // => &1 [fails /matched_is_authentic]; apply.
byphoare (: true ==> !sessions_match Challenger.keys Challenger.coins Challenger.books) => //.
proc; inline Secrecy(A).main; wp; seq 3 : true 1%r (mu setups bad_setup) 0%r 0%r => //.
by call (play_matches A).
qed.

lemma match_bound (A <: Attacker {-Challenger}) real &m :
  Pr[MatchGame(A).main(real) @ &m : res] <= mu setups bad_setup.
proof.
by byphoare => //; proc; call (play_matches A).
qed.
