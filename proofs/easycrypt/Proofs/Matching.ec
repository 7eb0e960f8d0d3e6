(* Match security: the six conditions hold unless two nonces collide or a KEM fails. *)
require import AllCore List Distr DList StdOrder.
require import Session Primitives Sauth HonestRun Match Invariant Sampling KemErrors.
import RealOrder.

op outfit_for (s : setup) (n : int) =
  outfit_of {| directory = public_keys s.`1; own_key = witness; own_coins = nth witness s.`2 n |}.

op orderly (s : setup) (g : books) =
  size g.`sessions <= max_sessions /\
  forall n, live g n => has_shape (session g n) /\ has_own_messages (outfit_for s n) (session g n).

lemma open_is_orderly s g u v r : orderly s g => may_open g u => orderly s (open_session g u v r).
proof.
case=> _ each room; rewrite /orderly /live /session /open_session /= size_rcons; split=> [/#|n ?].
rewrite nth_rcons; case: (n < size g.`sessions) => ?; first by apply each => /#.
by rewrite (_ : n = size g.`sessions) 1:/# /has_shape /has_own_messages /= /#.
qed.

lemma step_is_orderly keys coins g n key m : orderly (keys, coins) g => may_send g n m =>
  orderly (keys, coins) (record_step g n (step (context_of keys coins g n) key (session g n) m)).
proof.
case=> few each [alive ready]; split=> [|n']; first by rewrite /record_step /= size_put.
rewrite live_after_step session_after_step //; case: (n = n') => [<- _|_ /each //].
have [shape own] := each n alive; rewrite /step /=.
have -> : outfit_of (context_of keys coins g n) = outfit_for (keys, coins) n by done.
exact (react_keeps_order _ _ _ _ _ shape own ready).
qed.

lemma play_is_orderly (A <: Attacker {-Challenger}) :
  hoare [Play(A).main : true ==>
    size Challenger.coins = max_sessions /\ orderly (Challenger.keys, Challenger.coins) Challenger.books].
proof.
proc; call (: orderly (Challenger.keys, Challenger.coins) Challenger.books).
- by proc; auto => &hr order /=; case: (may_open Challenger.books{hr} u{hr}) => // room; exact (open_is_orderly _ _ _ _ _ order room).
- proc; auto => &hr order /=; case: (may_send Challenger.books{hr} n{hr} m{hr}) => // ready.
  exact (step_is_orderly _ _ _ _ _ _ order ready).
- by proc; auto => &hr order /=; case: (accepted _ _ _) => /=; apply order.
- by proc; auto => &hr order /=; case: (is_party _) => /=; apply order.
- by proc; auto => &hr order /= k _; case: (may_test _ _ _); case: (Challenger.real{hr}) => _ /=; apply order.
have room := ltzW _ _ max_sessions_positive.
auto => &hr _ keys _ coins /(supp_dlist_size _ _ _ room) -> /=.
by rewrite /orderly /live /no_books /#.
qed.

(* ---- A lucky setup ---- *)

op nonces_collide (s : setup) = !uniq (map nonce_of s.`2).

op an_ephemeral_fails (s : setup) =
  exists n m, 0 <= n < max_sessions /\ 0 <= m < max_sessions /\ ephemeral_fails s n m.

op a_long_term_fails (s : setup) =
  exists u m, 0 <= u < max_parties /\ 0 <= m < max_sessions /\ long_term_fails s u m.

op unlucky (s : setup) = (an_ephemeral_fails s \/ a_long_term_fails s) \/ nonces_collide s.

lemma mu_unlucky :
  mu setups unlucky <=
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

lemma same_message (x y : run) i k : sid x i = sid y i => 0 <= k < stage_length i =>
  nth witness x.`state k = nth witness y.`state k.
proof.
rewrite /sid /stage_messages /= => same ?.
by rewrite -(nth_take witness (stage_length i) x.`state) 1,2:/# same nth_take /#.
qed.

lemma earlier_sid g n m i j : same_sid g n m i => 1 <= j <= i => same_sid g n m j.
proof.
case=> ? [? same] ?; split; first smt().
split; first smt().
have /(congr1 (take (stage_length j))) : stage_messages (session g n) i = stage_messages (session g m) i.
- by case: same.
by rewrite /sid /stage_messages !take_take (_ : stage_length j <= stage_length i) 1:/#.
qed.

section Lucky.

declare op keys : (pkey * skey) list.
declare op coins : coins list.
declare op g : books.
declare axiom enough : size coins = max_sessions.
declare axiom order : orderly (keys, coins) g.
declare axiom lucky : !unlucky (keys, coins).

local lemma facts n i : accepted g n i =>
  0 <= n < max_sessions /\ 1 <= i <= (session g n).`stage <= 6 /\
  stage_length i <= size (session g n).`state /\
  has_own_messages (outfit_for (keys, coins) n) (session g n).
proof. by case=> alive ?; have [few /(_ n alive) [shape ->]] := order; smt(). qed.

local lemma roles_differ n m i : n <> m => same_sid g n m i => opposite_roles g n m.
proof.
move=> other [/facts [? [? [? mine]]] [/facts [? [? [? theirs]]] same]].
have differ : nonce_of (nth witness coins n) <> nonce_of (nth witness coins m).
- have unique : uniq (map nonce_of coins) by have := lucky; rewrite /unlucky /nonces_collide /= /#.
  rewrite -!(nth_map witness witness nonce_of) ?enough //; apply: contra other => equal.
  by rewrite -(index_uniq witness n _ _ unique) 2:equal ?index_uniq ?size_map ?enough.
have := same_message _ _ i 0 same _; first smt().
have := same_message _ _ i 1 same _; first smt().
move: mine theirs; rewrite /opposite_roles /has_own_messages /outfit_for /outfit_of /=.
by case: ((session g n).`role); case: ((session g m).`role) => //= /#.
qed.

local lemma secrets_agree n m i k :
  (session g n).`role = Client => (session g m).`role = Server => same_sid g n m i =>
  (k = LongTerm => 3 <= i) =>
  shared_secret (context_of keys coins g n) Client (stage_messages (session g n) i) k =
  shared_secret (context_of keys coins g m) Server (stage_messages (session g n) i) k.
proof.
move=> client server [/facts [? [? [? +]]] [/facts [? [? [? +]]] same]].
rewrite /has_own_messages client server /valid_certificate /outfit_for /outfit_of /kem_key /key_place /=.
move=> [hello later] [answer certificate].
rewrite /shared_secret /context_of /kem_key /kem_ciphertext /key_place /encapsulator /stage_messages.
case: k => /= [|?].
- have works : !ephemeral_fails (keys, coins) n m by have := lucky; rewrite /unlucky /an_ephemeral_fails /#.
  rewrite !nth_take 1..4:/# (same_message _ _ i 1 same) 1:/# answer 1:/#.
  rewrite -(same_message _ _ i 0 same) 1:/# hello 1:/# /key_in /ciphertext_in /=.
  by move: works; rewrite /ephemeral_fails (_ : n <> m) 1:/#.
have [[_ [+ _]] sent] := later _; first smt().
rewrite !nth_take 1..4:/# sent (same_message _ _ i 3 same) 1:/# certificate 1:/#.
rewrite /subject_of /key_in /ciphertext_in /= => party.
have : !long_term_fails (keys, coins) (session g m).`owner n.
- by have := lucky; rewrite /unlucky /a_long_term_fails /#.
by rewrite /long_term_fails /kem_fails /public_keys /= => ->.
qed.

local lemma stage_keys_agree n m i :
  (session g n).`role = Client => (session g m).`role = Server => same_sid g n m i =>
  stage_key (context_of keys coins g n) (session g n) i =
  stage_key (context_of keys coins g m) (session g m) i.
proof.
move=> client server same; have [_ [_ [_ /= messages]]] := same.
rewrite /stage_key /= -messages client server /traffic_key /main_secret /authenticated_secret /handshake_secret.
rewrite (secrets_agree n m i Ephemeral) //=; case: (i <= 2) => // ?.
by rewrite (secrets_agree n m i LongTerm) // /#.
qed.

local lemma keys_agree n m i : n <> m => same_sid g n m i => same_keys keys coins g n m i.
proof.
move=> other same j /(earlier_sid _ _ _ _ _ same) {same} same.
have := roles_differ n m j other same; rewrite /opposite_roles => roles.
have [_ [_ sids]] := same; rewrite /key_of /key_in_use /name sids.
case: ((session g n).`role = Client) => ?; first by rewrite (stage_keys_agree n m j) // /#.
by rewrite (stage_keys_agree m n j) // /#.
qed.

local lemma peer_is_right n m i : n <> m => same_sid g n m i => right_peer g n m i.
proof.
move=> other same j a _ due ?; have := roles_differ n m i other same; rewrite /opposite_roles => roles.
move: due; rewrite /authenticated_at; case: ((session g n).`role = Client) => // client /= last_stage.
have server : (session g m).`role = Server by move: roles; rewrite client; case: ((session g m).`role).
case: same => /facts [_ [? _]] [/facts [_ [_ [? +]]] same].
rewrite /has_own_messages /pid client server /= ifT 1:/# (same_message _ _ i 3 same) 1:/#.
by case=> _ -> //; smt().
qed.

lemma lucky_sessions_match : sessions_match keys coins g.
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

end section Lucky.

lemma match_bound (A <: Attacker {-Challenger}) real &m :
  Pr[MatchGame(A).main(real) @ &m : res] <= mu setups unlucky.
proof.
byphoare => //; proc.
call (: true ==> !sessions_match Challenger.keys Challenger.coins Challenger.books) => //.
conseq (pr_setup A unlucky) (play_is_orderly A) => //.
smt(lucky_sessions_match).
qed.
