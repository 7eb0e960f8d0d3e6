(* What holds of one session after any steps, whatever keys it uses. *)
require import AllCore List.
require import Session Primitives Variants Kemtls.
require export MessageOrder.

(* A session has stage 1 if it is a client that offers, or a server that takes the offer. *)
op knows_offer (r : role) (s : state) =
  let f = flow_of s.`transcript in let n = size s.`transcript in
  (s.`has_early => f.`offers) /\ (s.`sent_early => s.`has_early) /\
  if r = Client then s.`has_early = f.`offers /\ (falls_back f => fallback) else 1 < n => s.`has_early = pdk f.

op has_shape (x : run) =
  let f = flow_in x in let n = size (messages x) in
  0 <= n /\ f = known n f /\ knows_offer x.`role x.`state /\
  0 <= x.`stage <= stages f /\ (0 < x.`stage => first_stage x <= x.`stage /\ stage_length f x.`stage <= n) /\
  if x.`status = Accepted then 0 < x.`stage /\ n = stage_length f x.`stage
  else x.`stage < stages f /\ n < stage_length f (next_stage x).

(* The transcript may name this recipient for the secret s. *)
op is_right_key (me : public_values) (x : run) (s : source) (to : party * pkey) =
  if s = SsE then x.`role = Client => to.`2 = me.`my_share
  else to.`2 = me.`certified_key to.`1 /\ if x.`role = encapsulator s then may_be_peer x to.`1 else to.`1 = x.`owner.

op [smt_opaque] is_own (me : public_values) (x : run) (has_early : bool) (t : message list) =
  (has_hello x.`role t => nonce_in (hello x.`role t) = me.`my_nonce) /\
  (forall s, has_recipient s t => (s = SsP => has_early) => is_right_key me x s (recipient s t)) /\
  (forall s, x.`role = encapsulator s => has_ciphertext s t =>
     kem_ciphertext s t = me.`my_ciphertext (draw_for (flow_of t) s) (recipient s t)).

op has_own_messages (me : public_values) (x : run) = is_own me x x.`state.`has_early (messages x).

op continues (x y : run) =
  y.`owner = x.`owner /\ y.`role = x.`role /\ y.`intended = x.`intended /\ x.`stage <= y.`stage /\
  is_prefix (messages x) (messages y) /\
  (0 < size (messages x) => y.`state.`has_early = x.`state.`has_early) /\
  (y.`stage = x.`stage => y.`status = Accepted => x.`status = Accepted) /\
  (x.`status = Rejected => y = x).

op is_ready (x : run) (m : wire input) =
  x.`stage < last_stage x /\ x.`status <> Rejected /\ (x.`status = Accepted <=> m = Continue).

lemma owns_nothing me x has_early : is_own me x has_early [].
proof. by rewrite /is_own /has_hello /has_recipient /has_ciphertext /=; move: (flow_of _); smt(). qed.

lemma new_in_order me u v r c :
  let x = {| owner = u; intended = v; role = r; stage = 0; status = Running; state = initial c |} in
  has_shape x /\ has_own_messages me x.
proof.
rewrite /has_own_messages /has_shape /knows_offer /initial /= owns_nothing /=.
by have /= := flow_known []; move: (flow_of _); smt().
qed.

lemma stage_fits (x : run) i : has_shape x => first_stage x <= i <= x.`stage =>
  stage_length (flow_in x) i <= size (messages x).
proof. smt(). qed.

(* The line that is due. Before the server's hello, the transcript does not tell whether the offer is taken. *)
op is_next (x : run) (r : role) (what : kind) (sealer : int) =
  let f = flow_in x in let k = size (messages x) in
  (if k = 1 /\ if x.`role = Client then x.`state.`sent_early else !x.`state.`has_early
   then r = Server /\ what = Answer else is_line f k r what) /\
  (sealer = 0 \/ (sealer <= 5 /\ seals f sealer /\ first_stage x <= sealer <= x.`stage)).

lemma next_is_due (x : run) : has_shape x => x.`status <> Accepted => is_next x (author x) (kind_due x) (sealed_by x).
proof.
move=> shape waits; rewrite /is_next /next_line /=; case _: (size _ = 1 /\ _) => //= goes.
have /= + := script_at (flow_in x) (size (messages x)) _; first by move: shape waits; clear; smt().
case=> -> /=.
by have := announcer_offers (messages x); move: (nth witness (script _) _).`3 shape waits goes; clear; smt().
qed.

(* ---- One step ---- *)

(* The session may go on with m: it is the author, or m is valid. *)
op may_add (me : public_values) (tag : role -> key) (x : run) (m : message) =
  x.`status <> Accepted /\
  if author x = x.`role then !lacks_peer x /\ m = compose me (tag (author x)) x (kind_due x)
  else is_valid me (tag (author x)) x m (kind_due x).

lemma react_cases me key tag (x : run) m : let r = react me key tag x m in
  (x.`status = Accepted /\ r = proceed x x.`state []) \/
  (x.`status <> Accepted /\ r = reject x) \/
  exists added sent, may_add me tag x added /\ r = proceed x (enter_message me x added) sent.
proof.
rewrite /react /may_add /=; case: (x.`status = Accepted) => //= _; case: (author x = x.`role) => /= _.
- by case: (lacks_peer x) => //= _; pose own := compose _ _ _ _; right; exists own [to_wire key x own].
by case _: (_ /\ _) => //= -[_ valid]; right; exists (oget (from_wire key x m)) [].
qed.

(* The message may follow the transcript t. *)
op fits (me : public_values) (x : run) (has_early : bool) (t : message list) (m : message) =
  let f = flow_of (rcons t m) in let k = size t in
  (hello_place f x.`role = k => nonce_in m = me.`my_nonce) /\
  (forall s, is_used f s => key_place f s = k => (s = SsP => has_early) => is_right_key me x s (recipient_in s m)) /\
  (forall s, is_used f s => x.`role = encapsulator s => ciphertext_place f s = k =>
     ciphertext_in m = me.`my_ciphertext (draw_for f s) (if s = SsP then recipient_in s m else recipient s t)).

lemma adding_keeps_own me x has_early t m : is_own me x has_early t => fits me x has_early t m =>
  is_own me x has_early (rcons t m).
proof.
have prefix := prefix_rcons t m; have newest : nth witness (rcons t m) (size t) = m by rewrite nth_rcons.
rewrite /is_own /fits /= => -[nonce [keys ciphertexts]] [nonce' [keys' ciphertexts']]; split.
- have := hello_within x.`role _ _ prefix; move: nonce nonce' newest; move: (has_hello _ t) (hello _ t) => had old.
  rewrite /has_hello /hello size_rcons.
  by move: (hello_place _ _) (nth witness (rcons t m)) nonce_in (size t); clear; smt().
split=> s.
- have := recipient_within s _ _ prefix; have := keys s; have := keys' s; move: newest.
  move: (has_recipient s t) (recipient s t) => had old; rewrite /has_recipient /recipient size_rcons.
  move: (is_used _ _) (key_place _ _) (nth witness (rcons t m)) (recipient_in s).
  by move: (is_right_key me x s) (size t); clear; smt().
move=> mine; case: (has_ciphertext s t) => [^ /(prefix_ciphertext _ _ _ prefix) [# _ -> -> ->] old _|new].
- exact ciphertexts.
have [+ _] := ciphertext_within s _ _ prefix; rewrite new /has_ciphertext size_rcons => + [used short].
rewrite used /= => late; have place : ciphertext_place (flow_of (rcons t m)) s = size t.
- by move: late short; move: (ciphertext_place _ _); clear; smt().
rewrite /kem_ciphertext place newest (ciphertexts' s used mine place); congr; case: (s = SsP) => [is_early|later].
- by rewrite /recipient -{1}newest -place is_early /key_place /ciphertext_place.
have [known_ -> //] := recipient_within s _ _ prefix; rewrite known_ used /= -place.
by move: later; move: (flow_of _); clear; smt().
qed.

(* The ways in which a step changes the state. *)
lemma entering me tag (x : run) m : has_shape x => may_add me tag x m =>
  let s = x.`state in let t = messages x in let s' = enter_message me x m in
  (size t = 1 /\ s.`has_early /\ s' = {| s with sent_early = true |} /\ kind_due x = Identity) \/
  (size t = 1 /\ x.`role = Client /\ (flow_of t).`announces /\ get_as_PdkServerHello m <> None /\ kind_due x = Answer /\
   s' = {| s with transcript = rcons (rcons t (own_certificate me x)) m |}) \/
  (s' = {| s with transcript = rcons t m; has_early = s'.`has_early |} /\
   s'.`has_early = (if size t = 0 then oapp (fun o => x.`role = Client \/ takes_offer me x o) false (offer_in m)
                    else s.`has_early) /\
   (size t = 1 => x.`role = Client => kind_due x = Answer /\ ((flow_of t).`announces => get_as_ServerHello m <> None))).
proof.
move=> shape [waits]; have [+ _] := next_is_due x shape waits; have := announcer_offers (messages x).
move: (author x) (kind_due x) => r what; rewrite /enter_message /= -size_eq0.
case: (size (messages x) = 0) => [^ /size_eq0 -> //|some] /=.
case: (size (messages x) = 1 /\ x.`role = Client) => [[one client]|]; last by clear; smt().
have [_ [flow [offer _]]] := shape; move: flow offer; rewrite /knows_offer one client /=.
case: ((flow_in x).`announces) => announces /=; last by move: announces; case: what => /=; clear; smt().
by move: announces; case: what => /=; clear; smt().
qed.

lemma added_fits me tag (x : run) m : has_shape x => may_add me tag x m =>
  let t = messages x in
  (size t = 1 => x.`role = Client => kind_due x = Answer /\ ((flow_of t).`announces => get_as_ServerHello m <> None)) =>
  fits me x (if size t = 0 then oapp (fun o => x.`role = Client \/ takes_offer me x o) false (offer_in m)
             else x.`state.`has_early) t m.
proof.
move=> ^ shape [_ [flow [offer _]]] [waits]; have [+ _] := next_is_due x shape waits; clear shape waits.
have /= := flow_rcons (messages x) m; rewrite /fits /lacks_peer -size_eq0 /=.
move: (flow_of (rcons _ _)) (author x) (kind_due x) (tag _) => f' r what due grown line.
case: (r = x.`role) => [own [peer ->>]|other valid].
- move: grown line; case: what => /=; rewrite /own_ciphertext /own_certificate; move: recipient; smt().
move: valid grown line; case: what => /=; move: recipient; smt().
qed.

lemma entering_keeps_own me tag (x : run) m : has_shape x => has_own_messages me x => may_add me tag x m =>
  is_own me x (enter_message me x m).`has_early (enter_message me x m).`transcript.
proof.
move=> shape own may; have /= [[# _ _ -> _] //|[[# one client announces taken _ ->]|[# -> early_ answer]]] :=
  entering me tag x m shape may; rewrite /=.
- have offers := announcer_offers _ announces; have [_ [flow _]] := shape.
  have /= first_ := flow_rcons (messages x) (own_certificate me x).
  have /= := flow_rcons (rcons (messages x) (own_certificate me x)) m; rewrite size_rcons one /= => second.
  apply adding_keeps_own; first apply (adding_keeps_own _ _ _ _ _ own).
  + by rewrite /fits /= first_ one /own_certificate /=; move: client announces offers; move: recipient; clear; smt().
  by rewrite /fits /= second first_ size_rcons one /own_certificate /=; move: client announces offers; move: recipient;
    clear; smt().
rewrite early_; apply adding_keeps_own; last by have /= := added_fits me tag x m shape may answer.
by case: (size (messages x) = 0) => [/size_eq0 ->|_]; [apply owns_nothing | apply own].
qed.

(* What a step makes of the transcript's length and flow. *)
lemma entering_keeps_shape me tag (x : run) m sent : has_shape x => x.`status <> Rejected => may_add me tag x m =>
  has_shape (after_step x (proceed x (enter_message me x m) sent)).
proof.
move=> shape running ^ may [waits]; have [+ _] := next_is_due x shape waits.
have /= [[# one early_ -> _] _ _|[[# one client announces taken _ ->] _ _|[# -> early_ answer]]] :=
  entering me tag x m shape may.
- by move: shape waits one early_; clear; smt().
- have offers := announcer_offers _ announces.
  have /= first_ := flow_rcons (messages x) (own_certificate me x).
  have /= := flow_rcons (rcons (messages x) (own_certificate me x)) m; rewrite size_rcons one first_ one /= => second.
  rewrite /has_shape /knows_offer /after_step /proceed /next_stage /first_stage /= !size_rcons second one /=.
  by rewrite /own_certificate /=; move: shape waits one client announces offers; clear; smt().
have /= := flow_rcons (messages x) m; move: early_ answer; move: (enter_message _ _ _).`has_early => e.
rewrite /has_shape /knows_offer /after_step /proceed /next_stage /first_stage /= size_rcons.
move: (flow_of (rcons _ _)) (author x) (kind_due x) (tag _) (takes_offer me x); clear may.
move=> f' r what due takes early_ answer grown line; case: (r = x.`role) => [own [_ ->>]|other valid].
- by move: early_ answer grown line; case: what => /=; smt().
by move: valid answer line; case: what => /=; smt().
qed.

lemma react_keeps_order me key tag x m :
  has_shape x => has_own_messages me x => is_ready x m =>
  has_shape (after_step x (react me key tag x m)) /\
  has_own_messages me (after_step x (react me key tag x m)).
proof.
move=> shape own ready; have same : forall r, is_own me (after_step x r) = is_own me x by done.
rewrite /has_own_messages same; clear same.
have /= [[paused ->]|[[waits ->]|[added sent [may ->]]]] := react_cases me key tag x m.
- by split; [move: shape ready paused; clear; smt() | rewrite /after_step /proceed].
- by split; [move: shape ready waits; clear; smt() | rewrite /after_step /reject].
split; last by rewrite /after_step /proceed /=; apply (entering_keeps_own me tag).
by apply (entering_keeps_shape me tag) => //; case: ready => _ [].
qed.

lemma entering_appends me x m : is_prefix (messages x) (enter_message me x m).`transcript /\
  (0 < size (messages x) => (enter_message me x m).`has_early = x.`state.`has_early).
proof.
rewrite /enter_message /=; case: (messages x = []) => [-> /=|_]; first by exists [m].
have twice := prefix_trans _ _ _ (prefix_rcons (messages x) (own_certificate me x)) (prefix_rcons _ m).
have := prefix_rcons (messages x) m; have := prefix_refl (messages x); move: twice.
by move: (own_certificate me x) rcons<:message>; clear; smt().
qed.

lemma continues_refl x : continues x x.
proof. by rewrite /continues /= prefix_refl. qed.

lemma react_continues me key tag x m : is_ready x m => continues x (after_step x (react me key tag x m)).
proof.
have : let s = (react me key tag x m).`next in
  is_prefix (messages x) s.`transcript /\ (0 < size (messages x) => s.`has_early = x.`state.`has_early).
- have /= [[_ ->]|[[_ ->]|[added sent [_ ->]]]] := react_cases me key tag x m;
    rewrite /proceed /reject /= ?prefix_refl //.
  exact entering_appends.
by move: (react _ _ _ _ _) => r; rewrite /continues /after_step /= /#.
qed.

lemma continues_prefix x y : continues x y => is_prefix (messages x) (messages y).
proof. by case=> _ [_ [_ [_ []]]]. qed.

(* All that the solvers need to know of a later state. *)
lemma continues_flow x y : continues x y =>
  size (messages x) <= size (messages y) /\ flow_in x = known (size (messages x)) (flow_in y).
proof. by move/continues_prefix=> prefix; rewrite prefix_size // -prefix_flow. qed.

(* Finished is due exactly at its place. *)
lemma finished_is_due (x : run) sender : has_shape x => x.`status <> Accepted =>
  size (messages x) = finished_place (flow_in x) sender <=> kind_due x = Confirmation /\ author x = sender.
proof.
move=> shape waits; have [+ _] := next_is_due x shape waits; move: (author x) (kind_due x) => r what.
by case: what => /=; clear; smt().
qed.

(* The step at which the Finished of `sender` is due. *)
lemma finished_step me key tag (x : run) m sender :
  has_shape x => x.`status <> Accepted => size (messages x) = finished_place (flow_in x) sender =>
  let r = react me key tag x m in let finished = Finished (tag sender) in
  if x.`role = sender \/ from_wire key x m = Some finished
  then r.`next.`transcript = rcons (messages x) finished else r.`outcome = Rejected /\ r.`next = x.`state.
proof.
move=> shape waits ^ place /(finished_is_due x sender shape waits) [kind writes].
have [some late] : messages x <> [] /\ size (messages x) <> 1 by rewrite -size_eq0; move: place; clear; smt().
rewrite /react /lacks_peer /enter_message /= waits writes kind some late /= /proceed /reject (eq_sym sender).
by case: (x.`role = sender) => //= _; case: (from_wire _ _ _) => //= got; case: (got = _) => // ->.
qed.

(* No other step reaches beyond that place. *)
lemma finished_by_step me key tag (x : run) m sender : has_shape x => is_ready x m =>
  let t = (react me key tag x m).`next.`transcript in
  finished_place (flow_of t) sender < size t =>
  finished_place (flow_in x) sender < size (messages x) \/
  (x.`status <> Accepted /\ size (messages x) = finished_place (flow_in x) sender).
proof.
move=> shape /(react_continues me key tag) /continues_flow [_]; rewrite /after_step /=.
have /= [[_ ->]|[[_ ->]|[added sent [^ may [-> _] ->]]]] := react_cases me key tag x m; rewrite /proceed /reject /=;
  1,2: by move=> _ ->.
have /= [[# _ _ -> _]|[[# one _ _ _ _ ->]|[# -> _ _]]] := entering me tag x added shape may;
  rewrite /= ?size_rcons ?one; by move: (flow_of _); clear; smt().
qed.

(* ---- A layer depends on the secrets up to it, and no others ---- *)

lemma input_ext f (ss ss' : source -> secret) top j : 0 <= j <= top <= 2 =>
  (forall s, is_input f s => layer_of f s <= top => ss s = ss' s) => input f ss j = input f ss' j.
proof. by move=> + same; have := same SsE; have := same (server_source f); have := same SsC; clear; smt(). qed.

lemma secret_ext f (ss ss' : source -> secret) j : 0 <= j <= 2 =>
  (forall s, is_input f s => layer_of f s <= j => ss s = ss' s) => secret_at f ss j = secret_at f ss' j.
proof.
move=> within same; have := input_ext f ss ss' j 0 _ same; first smt().
have := input_ext f ss ss' j j _ same; first smt().
have : 1 <= j => input f ss 1 = input f ss' 1 by move=> ?; apply (input_ext f ss ss' j 1 _ same); smt().
by rewrite /secret_at /salt_at /=; move: within (input f ss) (input f ss'); clear; smt().
qed.

(* ---- What the transcript says of a session ---- *)

lemma own_nonce me (x : run) : has_own_messages me x => has_hello x.`role (messages x) =>
  nonce_in (hello x.`role (messages x)) = me.`my_nonce.
proof. by case. qed.

lemma own_recipient me (x : run) s : has_own_messages me x => has_recipient s (messages x) =>
  (s = SsP => x.`state.`has_early) => is_right_key me x s (recipient s (messages x)).
proof. by case=> _ [/(_ s)]. qed.

lemma sent_ciphertext me (x : run) s : has_own_messages me x => x.`role = encapsulator s =>
  has_ciphertext s (messages x) => kem_ciphertext s (messages x) = own_ciphertext me x s.
proof. by case=> _ [_ /(_ s)]; rewrite /own_ciphertext. qed.
