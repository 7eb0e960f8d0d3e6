(* What each session makes of the messages of an exchange. There are nine flows, so most of it is computed. *)
require import AllCore List.
require import Session Primitives Variants Kemtls HonestRun MessageOrder.

(* The scenario is viable and has this flow, and both roles have the same directory. *)
op is_sound (h : exchange) =
  is_viable h.`scenario /\ h.`flow = flow_for h.`scenario /\
  (h.`values Client).`certified_key = (h.`values Server).`certified_key.

lemma viable_flow sc : is_viable sc => flow_for sc \in flows.
proof.
case=> _ [_ [_ [+ _]]]; rewrite /flow_for /flows /=.
by case: (sc.`client_config.`cached) => [|u] /=; case: (sc.`client_config.`has_certificate);
  case: (sc.`server_config.`wants) => //=; case: (u = _).
qed.

lemma sound_flow h : is_sound h => h.`flow \in flows.
proof. by case=> /viable_flow + [-> _]. qed.

(* What the solvers need to know of these flows. *)
op is_regular (f : flow) =
  (f.`answers => f.`asks) /\ (f.`announces => f.`offers) /\ (!f.`declines => f.`offers /\ !f.`asks).

lemma sound_regular h : is_sound h => is_regular h.`flow.
proof. by move/sound_flow => @/flows /=; do 8?case; move=> ->. qed.

(* ---- A session after k lines ---- *)

op transcript_of (h : exchange) = map (message_for h) (script h.`flow).

(* The length of its transcript, which an early certificate enters late or never. *)
op length_at (f : flow) (r : role) (k : int) =
  if k <= 1 then k else k - b2i (drops f \/ (k = 2 /\ f.`announces /\ r = Client)).

(* The first stage of role r. *)
op starts_at (f : flow) (r : role) = if r = Client /\ f.`offers then 1 else first_shared f.

op state_at (h : exchange) (r : role) (k : int) =
  {| config = config_for h.`scenario r; transcript = take (length_at h.`flow r k) (transcript_of h);
     has_early = 0 < k /\ starts_at h.`flow r = 1; sent_early = 1 < k /\ r = Client /\ h.`flow.`announces |}.

op run_at (h : exchange) (r : role) (k i : int) (st : status) : run =
  {| owner = party_of h.`scenario r; intended = intended_by h.`scenario r; role = r; stage = i; status = st;
     state = state_at h r k |}.

(* The shared secrets as role r works them out. *)
op secrets_of (h : exchange) (c : knowledge) (r : role) (s : source) =
  if r = encapsulator s
  then (encapsulate (kem_for s) (recipient_of h s).`2 (coins_for (draw_for h.`flow s) c.`own_coins)).`2
  else decapsulate (kem_for s) (if s = SsE then (ephemeral_pair c.`own_coins).`2 else c.`own_key) (ciphertext_of h s).

(* ---- By computation ---- *)

(* p holds of each entry and its index, counted from k. *)
op all_from (p : int -> 'a -> bool) (k : int) (xs : 'a list) =
  with xs = [] => true
  with xs = x :: later => p k x /\ all_from p (k + 1) later.

lemma all_from_nth p (xs : 'a list) k : 0 <= k < size xs => all_from p 0 xs => p k (nth witness xs k).
proof.
rewrite -{3}(add0z k); move: {2 3}0 => j; elim: xs j k => [/#|x xs ih j k /= within [here later]].
by case: (k = 0) => [-> //|?]; have := ih (j + 1) (k - 1) _ later; smt().
qed.

lemma sizes h : is_sound h =>
  size (lines h.`flow) = lines_to h.`flow (stages h.`flow) /\
  size (transcript_of h) = stage_length h.`flow (stages h.`flow).
proof. by rewrite size_map => /sound_flow @/flows /=; do 8?case; move=> ->; cbv delta. qed.

(* What the solvers need to know of line k. *)
op describes (f : flow) (k : int) (l : line) =
  let place = k - b2i (drops f) in
  (l.`2 = Hello => l.`1 = Client) /\ (l.`2 = Answer => l.`1 = Server) /\ (is_dropped f k => l.`1 = Client) /\
  (l.`2 = Confirmation => l.`3 <> 0 /\ place = finished_place f l.`1 /\ lines_to f (implicit_stage f) <= k) /\
  (l.`3 <> 0 => !is_dropped f k =>
     length_at f Client k = place /\ length_at f Server k = place /\
     first_shared f <= l.`3 <= stages f /\ lines_to f l.`3 <= k /\
     (l.`1 = Server => k < lines_to f (implicit_stage f) => l.`3 = implicit_stage f - 1)).

lemma line_at h k : is_sound h => 0 <= k < size (lines h.`flow) => describes h.`flow k (line h.`flow k).
proof.
move=> /sound_flow + /(all_from_nth (describes h.`flow)) each => listed; apply each.
by move: listed => @/flows /=; do 8?case; move=> ->; cbv delta.
qed.

lemma in_place h s : is_sound h => is_input h.`flow s =>
  recipient_in s (nth witness (transcript_of h) (key_place h.`flow s)) = recipient_of h s /\
  ciphertext_in (nth witness (transcript_of h) (ciphertext_place h.`flow s)) = ciphertext_of h s.
proof.
by move/sound_flow; case: h => sc f values tags @/flows /=; do 8?case; move=> ->; case: s; cbv delta.
qed.

(* Each Finished may hold any function of the messages before it. *)
lemma tags_exist sc values (tag : role -> message list -> key) : is_viable sc =>
  exists h, h.`scenario = sc /\ h.`flow = flow_for sc /\ h.`values = values /\
    forall r, h.`tags r = tag r (take (finished_place h.`flow r) (transcript_of h)).
proof.
move/viable_flow; move: (flow_for sc) => f listed.
pose having := fun tags => {| scenario = sc; flow = f; values = values; tags = tags |}.
pose better := fun tags r => tag r (take (finished_place f r) (transcript_of (having tags))).
exists (having (better (better witness))); rewrite /better /having; clear better having.
by move: listed => @/flows /=; do 8?case; move=> -> []; cbv delta.
qed.

(* The session expects line k, sends or takes its message, and then has one more line. *)
op follows (h : exchange) r i st (k : int) (l : line) =
  let x = run_at h r k i st in let me = h.`values r in let m = message_for h l in
  next_line x = l /\ enter_message me x m = state_at h r (k + 1) /\
  if l.`1 = r then !lacks_peer x /\ compose me (h.`tags l.`1) x l.`2 = m else is_valid me (h.`tags l.`1) x m l.`2.

section.

local lemma flow_of_computes t : flow_of t =
  let at = nth EncryptedExtensions t in
  {| offers = offer_in (at 0) <> None; announces = oapp early_certificate false (offer_in (at 0));
     declines = get_as_ServerHello (at 1) <> None; asks = get_as_CertificateRequest (at 3) <> None;
     answers = get_as_Certificate (at 6) <> None |}.
proof. by rewrite /flow_of. qed.

hint simplify flow_of_computes.

lemma flow_so_far h n : is_sound h => flow_of (take n (transcript_of h)) = known n h.`flow.
proof.
move/sound_flow; have at : forall (t : message list) k, 0 <= k =>
  nth EncryptedExtensions (take n t) k = if k < n then nth EncryptedExtensions t k else EncryptedExtensions.
- move=> t k ?; case: (k < n) => ?; first by rewrite nth_take /#.
  by rewrite nth_default //; case: (0 <= n) => ?; [rewrite size_take | rewrite take_le0]; smt().
rewrite /= !at // /known; case: h => sc f values tags /= @/flows /=.
by do 8?case; move=> ->; cbv delta; case: (0 < n); case: (1 < n); case: (3 < n); case: (6 < n); cbv delta.
qed.

lemma follows_line h r i st k : is_sound h => 0 <= k < size (lines h.`flow) =>
  !(is_dropped h.`flow k /\ r = Server) => follows h r i st k (line h.`flow k).
proof.
move=> ^ /sound_flow + + /(all_from_nth (fun k l => !(is_dropped h.`flow k /\ r = Server) => follows h r i st k l)).
move=> listed sound; apply; move: listed sound.
case: h => -[client server [cached certificate ?] [? ? wanted]] f values tags /= @/flows /=.
by do 8?case; move=> ->; case: r; cbv delta; smt().
qed.

end section.

(* ---- Identifiers and keys ---- *)

op messages_to (h : exchange) (i : int) = take (stage_length h.`flow i) (transcript_of h).

(* The identifier of stage i, for both sessions. *)
op sid_of (h : exchange) (i : int) : ident = (stage_label (flow_of (messages_to h i)) i, messages_to h i).

lemma stage_messages_at h r k j st i : is_sound h => 1 <= i <= stages h.`flow => lines_to h.`flow i <= k =>
  stage_messages (run_at h r k j st) i = messages_to h i.
proof.
move=> ^ sound /sound_regular regular within long.
rewrite /stage_messages /run_at /state_at /= flow_so_far // take_take /messages_to.
suff [-> ->] : stage_length (known (length_at h.`flow r k) h.`flow) i = stage_length h.`flow i /\
  stage_length h.`flow i <= length_at h.`flow r k by done.
by move: (h.`flow) regular within long; clear; smt().
qed.

lemma sid_at h r k j st i : is_sound h => 1 <= i <= stages h.`flow => lines_to h.`flow i <= k =>
  sid (run_at h r k j st) i = sid_of h i.
proof. by move=> *; rewrite /sid /= stage_messages_at. qed.

lemma secret_so_far h c r s n : is_sound h => is_input h.`flow s => ciphertext_place h.`flow s < n =>
  shared_secret c r (take n (transcript_of h)) s = secrets_of h c r s.
proof.
move=> ^ sound /sound_regular regular used long; rewrite /shared_secret /recipient /kem_ciphertext flow_so_far //.
have [# -> -> -> ? ?] : key_place (known n h.`flow) s = key_place h.`flow s /\
  ciphertext_place (known n h.`flow) s = ciphertext_place h.`flow s /\
  draw_for (known n h.`flow) s = draw_for h.`flow s /\ 0 <= n /\ key_place h.`flow s < n.
- by move: (h.`flow) regular used long; clear; case: s; smt().
by rewrite !nth_take //; have [-> ->] := in_place h s sound used.
qed.

(* The first n messages hold all that layer j takes in. *)
op covers (f : flow) (n j : int) =
  0 <= j <= 2 /\ (j = 2 => finished_place f Client <= n \/ finished_place f Server <= n) /\
  forall s, is_input f s => layer_of f s <= j => ciphertext_place f s < n.

lemma layer_so_far h c r n j : is_sound h => covers h.`flow n j =>
  secret_at (flow_of (take n (transcript_of h))) (shared_secret c r (take n (transcript_of h))) j =
  secret_at h.`flow (secrets_of h c r) j.
proof.
move=> ^ sound /sound_regular regular [within [late long]]; rewrite flow_so_far //.
have same : forall s, is_input h.`flow s => ciphertext_place h.`flow s < n =>
  shared_secret c r (take n (transcript_of h)) s = secrets_of h c r s by move=> s; apply secret_so_far.
move: (same SsE) (same SsP) (same SsS) (same SsC) (long SsE) (long SsP) (long SsS) (long SsC) regular within late.
by move: (h.`flow) (shared_secret _ _ _) (secrets_of _ _ _); clear; smt().
qed.

(* The key of a shared stage, in terms of the secrets that role r works out. *)
lemma key_so_far h c r i : is_sound h => first_shared h.`flow <= i <= stages h.`flow =>
  traffic_key (shared_secret c r (messages_to h i)) i (messages_to h i) =
  expand (secret_at h.`flow (secrets_of h c r) (stage_layer h.`flow i)) (sid_of h i).`1 (Some (hash (messages_to h i))).
proof.
move=> ^ sound /sound_regular regular within; rewrite /traffic_key /sid_of /=; congr.
have -> : stage_layer (flow_of (messages_to h i)) i = stage_layer h.`flow i.
- by rewrite flow_so_far //; move: (h.`flow) regular within; clear; smt().
by apply layer_so_far => //; move: (h.`flow) regular within; clear; smt().
qed.
