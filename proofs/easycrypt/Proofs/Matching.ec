(* Match security: the six conditions hold unless two nonces collide or a KEM fails. *)
require import AllCore List Distr DList StdOrder.
require import Session Primitives Variants Kemtls Match Authentication Simulator Challenges Invariant Partners.
require import Sampling KemErrors.
import RealOrder.

lemma step_in_order keys coins g n key m : in_order (real_view (keys, coins)) g => may_send g n m =>
  in_order (real_view (keys, coins)) (record_step g n (step (context_of keys coins g n) key (session g n) m)).
proof.
case=> few each [alive ready]; split=> [|n']; first by rewrite /record_step /= size_put.
rewrite live_after_step (session_after_step _ _ _ _ alive); case: (n = n') => [<- _|_]; last exact each.
have [party [shape own]] := each n alive; rewrite /step /=; split; first by rewrite /after_step.
have -> : public_values_of (context_of keys coins g n) = public_values_in (real_view (keys, coins)) n.
- by rewrite /public_values_of /public_values_in /context_of /real_view /pair_in /coins_in /public_keys.
exact (react_keeps_order _ _ _ _ _ shape own ready).
qed.

lemma play_in_order (A <: Attacker {-Challenger}) :
  hoare [Play(A).main : true ==>
    size Challenger.coins = max_sessions /\ in_order (real_view (Challenger.keys, Challenger.coins)) Challenger.books].
proof.
proc; call (: in_order (real_view (Challenger.keys, Challenger.coins)) Challenger.books).
- proc; auto => &hr order /=.
  have /= := serve_in_order _ 0 witness _ witness (NewSession u{hr} v{hr} r{hr} c{hr}) order.
  by case: (may_open _ _).
- proc; auto => &hr order /=; case: (may_send Challenger.books{hr} n{hr} m{hr}) => /= [ready|//].
  exact (step_in_order _ _ _ _ _ _ order ready).
- by proc; auto => &hr order /=; case: (accepted _ _ _) => /=; apply order.
- by proc; auto => &hr order /=; case: (is_party _) => /=; apply order.
- by proc; auto => &hr order /= k _; case: (may_test _ _ _); case: (Challenger.real{hr}) => _ /=; apply order.
have room := ltzW _ _ max_sessions_positive.
by auto => &hr _ keys _ coins /(supp_dlist_size _ _ _ room) -> /=; rewrite in_order_start.
qed.

(* ---- A good setup ---- *)

op nonces_collide (s : setup) = !uniq (map nonce_of s.`2).

op an_ephemeral_fails (s : setup) =
  exists n m, 0 <= n < max_sessions /\ 0 <= m < max_sessions /\ ephemeral_fails s n m.

op a_long_term_fails (s : setup) =
  exists u h, 0 <= u < max_parties /\ 0 <= h < max_handshakes /\ long_term_fails s u (session_of h) (is_second h).

op bad_setup (s : setup) = (an_ephemeral_fails s \/ a_long_term_fails s) \/ nonces_collide s.

lemma mu_bad_setup :
  mu setups bad_setup <=
  (max_sessions * max_sessions)%r * kem_error Ephemeral +
  (max_parties * max_handshakes)%r * kem_error LongTerm +
  (max_sessions * max_sessions)%r * p_max random_nonce.
proof.
have sessions := ltzW _ _ max_sessions_positive; have parties := ltzW _ _ max_parties_positive.
apply (mu_either setups (fun s => an_ephemeral_fails s \/ a_long_term_fails s) nonces_collide).
- apply (mu_either setups an_ephemeral_fails a_long_term_fails).
  + exact (mu_exists_pair setups ephemeral_fails _ _ _ sessions sessions mu_ephemeral_fails).
  apply (mu_exists_pair setups (fun s u h => long_term_fails s u (session_of h) (is_second h)) _ _ _ parties) =>
    [/#|u h party within] /=.
  by apply mu_long_term_fails => //; move: within; clear; smt().
rewrite (dprodEr _ _ (fun coins => !uniq (map nonce_of coins))) dlist_ll 1:keygen_lossless /=.
by rewrite -nonces_are_random birthday.
qed.

(* ---- The conditions ---- *)

section Good.

declare op keys : (pkey * skey) list.
declare op coins : coins list.
declare op g : books.
declare axiom enough : size coins = max_sessions.
declare axiom order : in_order (real_view (keys, coins)) g.
declare axiom good : !bad_setup (keys, coins).

local lemma numbered n : live g n => 0 <= n < max_sessions.
proof. by have [+ _] := order; clear; smt(). qed.

local lemma roles_differ n m i : n <> m => same_sid g n m i => opposite_roles g n m i.
proof.
move=> other [^ acc [alive _] [^ acc' [alive' _] @/sid /= [_ same]]].
have differ : nonce_of (nth witness coins n) <> nonce_of (nth witness coins m).
- have unique : uniq (map nonce_of coins) by have := good; rewrite /bad_setup /nonces_collide /= /#.
  rewrite -!(nth_map witness witness nonce_of) ?enough ?numbered //; apply: contra other => equal.
  by rewrite -(index_uniq witness n _ _ unique) 2:equal ?index_uniq ?size_map ?enough ?numbered.
move: differ; apply contraR => /negb_or [/= roles late].
have first_ : early i => (session g n).`role = Client by move: late; clear; smt().
have /= [greeted one] := stage_hello _ g n i _ order acc first_.
have /= [greeted' two] := stage_hello _ g m i _ order acc' first_.
have := own_nonce _ _ (own_messages_of _ g n order alive) greeted;
  have := own_nonce _ _ (own_messages_of _ g m order alive').
by rewrite -roles greeted' one two same /public_values_in /real_view /= => <- <-.
qed.

(* What the session's messages for stage i say of the secret s. *)
local lemma secret_facts n i s : accepted g n i =>
  let x = session g n in let t = stage_messages x i in let f = flow_of t in let to = recipient s t in
  is_input f s => layer_of f s <= stage_layer f i =>
  is_right_key (public_values_in (real_view (keys, coins)) n) x s to /\
  (x.`role = encapsulator s =>
     kem_ciphertext s t = (encapsulate (kem_for s) to.`2 (coins_for (draw_for f s) (nth witness coins n))).`1 /\
     ((draw_for f s).`2 => fallback)).
proof.
move=> ^ acc [alive _] /= input above; have own := own_messages_of _ g n order alive.
have now : current g (request g n (StageKey i)) by rewrite current_request.
have /= := request_messages _ g _ s order now _; first by rewrite /depends_on /layer_wanted stage_request /request.
rewrite /request /= -/(stage_messages _ _) => -[# held -> -> -> early_ _].
rewrite (own_recipient _ _ s own (ciphertext_has_recipient _ _ held) early_) /= => sends.
rewrite (sent_ciphertext _ _ s own sends held); split.
- by rewrite /own_ciphertext /public_values_in /real_view /coins_in /draw_for.
by have [_ [_ [+ _]]] := shape_of _ g n order alive; move: held sends; clear; smt().
qed.

local lemma secrets_agree n m i s : n <> m => same_sid g n m i =>
  let t = stage_messages (session g n) i in
  is_input (flow_of t) s => layer_of (flow_of t) s <= stage_layer (flow_of t) i =>
  shared_secret (context_of keys coins g n) (session g n).`role t s =
  shared_secret (context_of keys coins g m) (session g m).`role t s.
proof.
move=> other ^ /(roles_differ _ _ _ other) roles [^ acc [/numbered one _] [^ acc' [/numbered two _] @/sid /= [_ same]]].
move=> input above; have /= := secret_facts n i s acc input above; have /= := secret_facts m i s acc'.
rewrite -same input above /=; pose t := stage_messages _ _; pose d := draw_for (flow_of t) s;
  pose u := (recipient s t).`1.
have ephemeral : !ephemeral_fails (keys, coins) n m /\ !ephemeral_fails (keys, coins) m n.
- by have := good; rewrite /bad_setup /an_ephemeral_fails; move: one two; move: ephemeral_fails; clear; smt().
have lasting : forall k, 0 <= k < max_sessions => 0 <= u < max_parties => (d.`2 => fallback) =>
  !long_term_fails (keys, coins) u k d.`2.
- move=> k within party again; have := good; apply contra => fails; left; right; exists u (handshake_of k d.`2).
  by move: within party again fails; move: (long_term_fails _ _) d.`2; clear; smt().
have early_ : early i => s = SsP.
- have /= [_ [_ flow]] := stage_prefix _ g n i order acc; have [alive staged] := acc.
  by have := shape_of _ g n order alive; move: input above staged; rewrite flow; clear; smt().
have := lasting n one; have := lasting m two.
move: ephemeral roles early_ other; rewrite /shared_secret /context_of /is_right_key /public_values_in /real_view /u /d.
rewrite /ephemeral_fails /long_term_fails /kem_fails /opposite_roles /may_be_peer /pair_in /draw_for /= -/t.
by move: (recipient s t) (kem_ciphertext s t) (flow_of t).`offers coins_for ephemeral_pair (session g); clear; smt().
qed.

local lemma keys_agree n m i : n <> m => same_sid g n m i => same_keys keys coins g n m i.
proof.
move=> other later j earlier acc acc'; have ^ same [_ [_ ^ sids @/sid /= [_ seen]]] : same_sid g n m j.
- by apply (same_earlier _ g n m i j order).
rewrite /key_of /key_in_use /is_internal /name sids /stage_key /= -seen /traffic_key /=; pose t := stage_messages _ _.
rewrite (secret_ext _ _ (shared_secret (context_of keys coins g m) (session g m).`role t)) //; first by clear; smt().
by move=> s; apply (secrets_agree n m j s other same).
qed.

local lemma peer_is_right n m i : n <> m => same_sid g n m i => right_peer g n m i.
proof.
move=> other ^ /(roles_differ _ _ _ other) roles [^ acc [alive staged] [acc' @/sid /= [_ same]]] j a first_ due reached.
pose x := session g n; pose s := peer_source (flow_in x) x.`role j.
have now : current g (request g n (StageKey i)) by rewrite current_request.
have [depends [lasting receives]] : depends_on s (request g n (StageKey i)) /\ s <> SsE /\
  (session g m).`role <> encapsulator s.
- rewrite (request_depends _ g n (StageKey i) s order alive staged); have := shape_of _ g n order alive.
  by move: staged first_ due reached roles; rewrite /s /opposite_roles -/x; move: (session g m); clear; smt().
have /= [_ [_ [/ciphertext_has_recipient + [_ [+ _]]]]] := request_messages _ g _ s order now depends.
rewrite /pid /request /= -/x -/s -/(stage_messages _ _) => -> <- /=.
move: depends; rewrite /depends_on /layer_wanted stage_request /request /= => -[input above].
have /= := secret_facts m i s acc'; rewrite -same => /(_ input above) [+ _].
by rewrite /is_right_key lasting receives /= => -[].
qed.

lemma good_setup_matches : sessions_match keys coins g.
proof.
split=> [n m i other same|].
- rewrite (keys_agree n m i other same) (roles_differ n m i other same) (peer_is_right n m i other same) /=.
  by case: same => -[_ +] [[_ +] same]; rewrite /same_cid /cid same => -> ->.
split=> [n m i j|n m m' i one two]; first exact (label_fixes_stage _ g n m i j order).
have three : same_sid g m m' i by rewrite /same_sid; case: one => _ [-> <-]; case: two => _ [-> <-].
have := roles_differ n m i; have := roles_differ n m' i; have := roles_differ m m' i.
rewrite one two three /opposite_roles.
by case: ((session g n).`role); case: ((session g m).`role); case: ((session g m').`role); clear; smt().
qed.

end section Good.

(* With Match security, a session's one partner is its peer's and has its keys. *)
lemma matched_is_authentic v keys coins g : in_order v g => sessions_match keys coins g =>
  authentication_fails keys coins g => some_malicious_acceptance g.
proof.
move=> order [matched _] [n i j [first_ [due [^ acc [alive staged] [honest]]]]]; apply contraLR => none /=.
have [# earlier kept again] : i <= j /\ (early i => pdk (flow_in (session g n))) /\ authenticated_at (session g n) j =
  Some j.
- by move: due; move: (session g n); clear; smt().
have partnered : forall k, accepted g n k => authenticated_at (session g n) k = Some j => has_due_partner g n k.
- by move=> k stage at; apply negbNE; move: none; apply contra => alone; exists n k; split=> //; exists j.
have [m [[same roles] _]] := partnered j acc again.
have [same_key [_ [_ peer]]] := matched n m j _ same; first by move: roles; apply contra => ->.
have ^ shared [own [theirs _]] : same_sid g n m i by apply (earlier_sid v _ _ _ _ _ order same) => // /kept ->.
have partner : partners g n m i by split.
exists m; rewrite partner (peer i j) // (same_key i) //=.
have [m' [_ [-> //|only]]] := partnered i own due.
by right=> other /only ->; rewrite (only m).
qed.

lemma play_matches (A <: Attacker {-Challenger}) :
  phoare [Play(A).main : true ==> !sessions_match Challenger.keys Challenger.coins Challenger.books]
    <= (mu setups bad_setup).
proof. by conseq (pr_setup A bad_setup) (play_in_order A) => //; smt(good_setup_matches). qed.

lemma authentication_bound (A <: Attacker {-Challenger}) &m :
  Pr[MultiStage(A).main() @ &m : authentication_fails Challenger.keys Challenger.coins Challenger.books] <=
  Pr[MultiStage(A).main() @ &m : some_malicious_acceptance Challenger.books] + mu setups bad_setup.
proof.
rewrite Pr[mu_split sessions_match Challenger.keys Challenger.coins Challenger.books] ler_add.
- byequiv (: ={glob A} ==> ={Challenger.keys, Challenger.coins, Challenger.books} /\
    in_order (real_view (Challenger.keys, Challenger.coins)){2} Challenger.books{2}) => //; last first.
  + by move=> &1 &2 [#] -> -> -> order [fails /(matched_is_authentic _ _ _ _ order)]; apply.
  conseq (: _ ==> ={Challenger.keys, Challenger.coins, Challenger.books}) _
    (: true ==> in_order (real_view (Challenger.keys, Challenger.coins)) Challenger.books) => //; last by sim.
  by proc; inline Secrecy(A).main; wp; call (play_in_order A); auto.
byphoare (: true ==> !sessions_match Challenger.keys Challenger.coins Challenger.books) => //.
proc; inline Secrecy(A).main; wp; seq 3 : true 1%r (mu setups bad_setup) 0%r 0%r => //.
by call (play_matches A).
qed.

lemma match_bound (A <: Attacker {-Challenger}) real &m :
  Pr[MatchGame(A).main(real) @ &m : res] <= mu setups bad_setup.
proof.
by byphoare => //; proc; call (play_matches A).
qed.
