(* What holds of one session after any steps, whatever keys it uses. *)
require import AllCore List.
require import Session Primitives Variants Kemtls MessageOrder.

op has_shape (x : run) =
  let n = size x.`state in
  0 <= x.`stage <= stages /\ (0 < x.`stage => stage_length x.`stage <= n) /\
  if x.`status = Accepted then 0 < x.`stage /\ n = stage_length x.`stage
  else x.`stage < stages /\ n < stage_length (x.`stage + 1).

(* The message m may stand where the transcript has the public key for s. *)
op is_right_key (me : public_values) (x : run) (s : source) (m : message) =
  let u = (certificate_in m).`1 in
  if s = SsE then x.`role = Client => key_in s m = me.`my_share
  else key_in s m = me.`certified_key u /\ if x.`role = encapsulator s then may_be_peer x u else u = x.`owner.

op [smt_opaque] has_own_messages (me : public_values) (x : run) =
  let t = x.`state in
  (hello_place x.`role < size t => nonce_in (nth witness t (hello_place x.`role)) = me.`my_nonce) /\
  (forall s, is_used s => key_place s < size t => is_right_key me x s (nth witness t (key_place s))) /\
  (forall s, is_used s => x.`role = encapsulator s => ciphertext_place s < size t =>
     kem_ciphertext s t = me.`my_ciphertext (kem_for s) (recipient s t)).

op continues (x y : run) =
  y.`owner = x.`owner /\ y.`role = x.`role /\ y.`intended = x.`intended /\ x.`stage <= y.`stage /\
  (exists added, y.`state = x.`state ++ added) /\
  (y.`stage = x.`stage => y.`status = Accepted => x.`status = Accepted) /\
  (x.`status = Rejected => y = x).

op is_ready (x : run) (m : wire input) =
  x.`stage < stages /\ x.`status <> Rejected /\ (x.`status = Accepted <=> m = Continue).

lemma new_in_order me u v r :
  let x = {| owner = u; intended = v; role = r; stage = 0; status = Running; state = [] |} in
  has_shape x /\ has_own_messages me x.
proof. by rewrite /has_own_messages /= /#. qed.

lemma stage_fits (x : run) i : has_shape x => 1 <= i <= x.`stage => stage_length i <= size x.`state.
proof. smt(). qed.

lemma stage_reached (x : run) i : has_shape x => 1 <= i <= stages => stage_length i <= size x.`state =>
  x.`status <> Accepted => i <= x.`stage.
proof. smt(). qed.

lemma next_line (x : run) : has_shape x => x.`status <> Accepted =>
  let k = size x.`state in 0 <= k < message_count /\ describes k (author k) (kind_at k) (sealed_by k).
proof. by move=> shape waits /=; have := script_at (size x.`state); have := size_ge0 x.`state; smt(). qed.

(* ---- One step ---- *)

(* The session may add m to its transcript: it is the author, or m is valid. *)
op may_add (me : public_values) (tag : role -> key) (x : run) (m : message) =
  let k = size x.`state in
  x.`status <> Accepted /\
  if author k = x.`role then !lacks_peer x /\ m = compose me (tag (author k)) x (kind_at k)
  else is_valid me (tag (author k)) x m (kind_at k).

lemma react_cases me key tag (x : run) m : let r = react me key tag x m in
  (x.`status = Accepted /\ r = proceed x x.`state []) \/
  (x.`status <> Accepted /\ (author (size x.`state) = x.`role => lacks_peer x) /\ r = reject x) \/
  exists added sent, may_add me tag x added /\ r = proceed x (rcons x.`state added) sent.
proof.
rewrite /react /may_add /=; case: (x.`status = Accepted) => //= _.
pose k := size x.`state; case: (author k = x.`role) => /= _.
- case: (lacks_peer x) => //= _; pose own := compose _ _ _ _.
  by exists own [to_wire key k own].
by case _: (_ /\ _) => //= -[_ valid]; right; exists (oget (from_wire key k m)) [].
qed.

lemma added_fits me tag x m : has_shape x => may_add me tag x m =>
  let k = size x.`state in
  (hello_place x.`role = k => nonce_in m = me.`my_nonce) /\
  (forall s, is_used s => key_place s = k => is_right_key me x s m) /\
  (forall s, is_used s => x.`role = encapsulator s => ciphertext_place s = k =>
     ciphertext_in m = me.`my_ciphertext (kem_for s)
       (if key_place s = k then ((certificate_in m).`1, key_in s m) else recipient s x.`state)).
proof.
move=> shape [waits]; have /= [within] := next_line x shape waits; clear shape.
move: (author _) (kind_at _) (sealed_by _) => r what sealer line.
case: (r = x.`role) => [own [peer ->]|other].
- by case: what line => /= line; rewrite /kem_message; move: recipient; smt().
by case: what line => /= line; rewrite /kem_message; move: recipient; smt().
qed.

lemma keeping_keeps_own me (x y : run) : has_own_messages me x =>
  (y.`owner, y.`intended, y.`role, y.`state) = (x.`owner, x.`intended, x.`role, x.`state) =>
  has_own_messages me y.
proof.
move=> + [# owner intended role state].
by rewrite /has_own_messages /is_right_key /may_be_peer /= owner intended role state.
qed.

lemma adding_keeps_own me tag (x y : run) m : has_shape x => has_own_messages me x => may_add me tag x m =>
  (y.`owner, y.`intended, y.`role, y.`state) = (x.`owner, x.`intended, x.`role, rcons x.`state m) =>
  has_own_messages me y.
proof.
move=> shape + /(added_fits _ _ _ _ shape) /= [nonce [keys ciphertexts]] [# owner intended role state].
rewrite /has_own_messages /= => -[nonce' [keys' ciphertexts']]; rewrite role state size_rcons !ltzS.
split; first by rewrite nth_rcons; move: nonce nonce'; move: (hello_place _); clear; smt().
split=> s used.
- have -> : is_right_key me y = is_right_key me x by rewrite /is_right_key /may_be_peer owner intended role.
  have := keys s used; have := keys' s used; rewrite nth_rcons ltzS.
  by move: (key_place s) (is_right_key me x s); clear; smt().
move=> mine; have := ciphertexts s used mine; have := ciphertexts' s used mine.
have : key_place s <= ciphertext_place s by clear; smt().
rewrite /kem_ciphertext /recipient /key_holder /kem_key !nth_rcons ltzS.
by move: (key_place s) (ciphertext_place s) (key_in s) ciphertext_in certificate_in; clear; smt().
qed.

lemma react_keeps_order me key tag x m :
  has_shape x => has_own_messages me x => is_ready x m =>
  has_shape (after_step x (react me key tag x m)) /\
  has_own_messages me (after_step x (react me key tag x m)).
proof.
move=> shape own ready.
have /= [[paused ->]|[[waits [_ ->]]|[added sent [^ may [waits _] ->]]]] := react_cases me key tag x m.
- split; first by move: shape ready paused; clear; smt().
  by apply (keeping_keeps_own me x _ own); rewrite /after_step /proceed.
- split; first by move: shape ready waits; clear; smt().
  by apply (keeping_keeps_own me x _ own); rewrite /after_step /reject.
split; last by apply (adding_keeps_own me tag x _ added shape own may); rewrite /after_step /proceed.
by rewrite /has_shape /after_step /proceed /= size_rcons; move: shape ready waits; clear; smt().
qed.

lemma react_appends me key tag x m : exists added, (react me key tag x m).`next = x.`state ++ added.
proof.
have /= [[_ ->]|[[_ [_ ->]]|[added sent [_ ->]]]] := react_cases me key tag x m.
- by exists []; rewrite cats0 /proceed.
- by exists []; rewrite cats0 /reject.
by exists [added]; rewrite cats1 /proceed.
qed.

lemma continues_refl x : continues x x.
proof. by rewrite /continues /=; exists []; rewrite cats0. qed.

lemma react_continues me key tag x m :
  is_ready x m => continues x (after_step x (react me key tag x m)).
proof.
by have := react_appends me key tag x m; move: (react _ _ _ _ _) => r; rewrite /continues /after_step /= /#.
qed.

lemma continues_size x y : continues x y => size x.`state <= size y.`state.
proof. by case=> _ [_ [_ [_ [[added ->] _]]]]; rewrite size_cat lez_addl size_ge0. qed.

lemma continues_take x y k :
  continues x y => k <= size x.`state => take k y.`state = take k x.`state.
proof. by case=> _ [_ [_ [_ [[added ->] _]]]] ?; apply take_catl. qed.

lemma continues_nth x y k :
  continues x y => k < size x.`state => nth witness y.`state k = nth witness x.`state k.
proof. by case=> _ [_ [_ [_ [[added ->] _]]]] within; rewrite nth_cat within. qed.

(* The step at which the Finished of `sender` is due. *)
lemma finished_step me key tag (x : run) m sender :
  x.`status <> Accepted => size x.`state = finished_place sender =>
  let r = react me key tag x m in let finished = Finished (tag sender) in
  if x.`role = sender \/ from_wire key (size x.`state) m = Some finished
  then r.`next = rcons x.`state finished else r.`outcome = Rejected /\ r.`next = x.`state.
proof.
move=> waits place; have line := script_at (size x.`state) _; first by rewrite place; clear; smt().
have [writes kind] : author (size x.`state) = sender /\ kind_at (size x.`state) = Confirmation.
- by move: line place; clear; smt().
have peer : !lacks_peer x by move: place; clear; smt().
rewrite /react /= waits writes kind peer /= /proceed /reject (eq_sym sender).
by case: (x.`role = sender) => //= _; case: (from_wire _ _ _) => //= got; case: (got = _).
qed.

(* ---- A layer depends on the secrets up to it, and no others ---- *)

lemma input_ext (ss ss' : source -> secret) top j : 0 <= j <= top <= 2 =>
  (forall s, is_used s => layer_of s <= top => ss s = ss' s) => input ss j = input ss' j.
proof. by move=> + same; have := same SsE; have := same SsS; have := same SsC; clear; smt(). qed.

lemma secret_ext (ss ss' : source -> secret) j : 0 <= j <= 2 =>
  (forall s, is_used s => layer_of s <= j => ss s = ss' s) => secret_at ss j = secret_at ss' j.
proof.
move=> within same; have := input_ext ss ss' j 0 _ same; first smt().
have := input_ext ss ss' j j _ same; first smt().
by have := input_ext ss ss' j 1; rewrite /secret_at /salt_at /=; smt().
qed.

(* ---- What the transcript says of a session ---- *)

lemma own_nonce me (x : run) : has_own_messages me x => hello_place x.`role < size x.`state =>
  nonce_in (nth witness x.`state (hello_place x.`role)) = me.`my_nonce.
proof. by rewrite /has_own_messages /= => -[]. qed.

lemma own_share me (x : run) : has_own_messages me x => x.`role = Client => 0 < size x.`state =>
  kem_key SsE x.`state = me.`my_share.
proof.
by rewrite /has_own_messages /= => -[_ [/(_ SsE) + _]] client some; rewrite /is_right_key /= client; apply.
qed.

lemma own_certificate me (x : run) s : has_own_messages me x => is_used s => s <> SsE =>
  key_place s < size x.`state =>
  let u = key_holder s x.`state in
  kem_key s x.`state = me.`certified_key u /\
  if x.`role = encapsulator s then may_be_peer x u else u = x.`owner.
proof.
rewrite /has_own_messages /= => -[_ [+ _]] used lasting long => /(_ s used long).
by rewrite /is_right_key /kem_key /key_holder; case: s used lasting long.
qed.

lemma own_ciphertext me (x : run) s : has_own_messages me x => is_used s => x.`role = encapsulator s =>
  ciphertext_place s < size x.`state =>
  kem_ciphertext s x.`state = me.`my_ciphertext (kem_for s) (recipient s x.`state).
proof. by rewrite /has_own_messages /= => -[_ [_ /(_ s)]]. qed.
