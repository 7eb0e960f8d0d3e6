(* The script restated as arithmetic for the solvers, and what stays true as a transcript grows. *)
require import AllCore List.
require import Session Primitives Variants Transcript.

op message_count (f : flow) = stage_length f (stages f).

(* A message of this kind and author stands at the place k. *)
op is_line (f : flow) (k : int) (r : role) (what : kind) =
  with what = Hello => r = Client /\ k = 0
  with what = Answer => r = Server /\ k = hello_place f Server
  with what = Extensions => r = Server /\ k = hello_place f Server + 1
  with what = Request => r = Server /\ !pdk f /\ k = 3
  with what = Identity => if pdk f then r = Client /\ mutual f /\ k = 1 else r = Server /\ f.`asks /\ k = 4
  with what = Response => r = Client /\ !pdk f /\ f.`asks /\ k = 6
  with what = Encapsulation =>
    if r = Client then !pdk f /\ k = ciphertext_place f SsS else mutual f /\ k = ciphertext_place f SsC
  with what = Confirmation => k = finished_place f r.

(* The key of stage i seals messages. *)
op seals (f : flow) (i : int) = if early i then f.`announces else stage_layer f i < 2.

op may_seal (f : flow) (k i : int) = i = 0 \/ (1 <= i <= 5 /\ seals f i /\ stage_length f i <= k /\ (early i => k = 1)).

lemma script_at f k : 0 <= k < message_count f =>
  let line = nth witness (script f) k in is_line f k line.`1 line.`2 /\ may_seal f k line.`3.
proof.
move=> within.
have : k = 0 \/ k = 1 \/ k = 2 \/ k = 3 \/ k = 4 \/ k = 5 \/ k = 6 \/ k = 7 \/ k = 8 \/ k = 9 by smt().
rewrite /script; case: (pdk f) => full /=.
- by case: (mutual f) => both /=; do 9?case; move=> ->> /=; smt().
by case: (f.`asks) => asks; case: (f.`answers) => answers /=; do 9?case; move=> ->> /=; smt().
qed.

(* ---- Prefixes ---- *)

op [smt_opaque] is_prefix (t t' : message list) = exists added, t' = t ++ added.

lemma prefix_refl t : is_prefix t t.
proof. by exists []; rewrite cats0. qed.

lemma prefix_rcons t m : is_prefix t (rcons t m).
proof. by exists [m]; rewrite cats1. qed.

lemma prefix_take n t : is_prefix (take n t) t.
proof. by exists (drop n t); rewrite cat_take_drop. qed.

lemma prefix_trans t' t t'' : is_prefix t t' => is_prefix t' t'' => is_prefix t t''.
proof. by move=> [a ->] [b ->]; exists (a ++ b); rewrite catA. qed.

lemma prefix_size t t' : is_prefix t t' => size t <= size t'.
proof. by case=> added ->; rewrite size_cat lez_addl size_ge0. qed.

lemma prefix_nth t t' k : is_prefix t t' => k < size t => nth witness t' k = nth witness t k.
proof. by case=> added -> within; rewrite nth_cat within. qed.

lemma prefix_start t t' k : is_prefix t t' => k <= size t => take k t' = take k t.
proof. by case=> added ->; apply take_catl. qed.

(* ---- Flows ---- *)

(* What the first n messages show of a flow. *)
op known (n : int) (f : flow) =
  {| offers = 0 < n /\ f.`offers; announces = 0 < n /\ f.`announces; declines = 1 < n /\ f.`declines;
     asks = 3 < n /\ f.`asks; answers = 6 < n /\ f.`answers |}.

lemma prefix_flow t t' : is_prefix t t' => flow_of t = known (size t) (flow_of t').
proof.
case=> added ->; have at : forall k, nth EncryptedExtensions t k =
  if k < size t then nth EncryptedExtensions (t ++ added) k else EncryptedExtensions.
- by move=> k; rewrite nth_cat; case: (k < size t) => // ?; rewrite nth_out /#.
rewrite /known /flow_of /= !at; move: (nth _ (t ++ added)) (size t) => m n.
by do !split; case: (_ < n).
qed.

lemma flow_known t : flow_of t = known (size t) (flow_of t).
proof. exact (prefix_flow _ _ (prefix_refl t)). qed.

lemma flow_rcons t m : let f = flow_of t in let k = size t in
  flow_of (rcons t m) =
  {| offers = if k = 0 then offer_in m <> None else f.`offers;
     announces = if k = 0 then oapp early_certificate false (offer_in m) else f.`announces;
     declines = if k = 1 then get_as_ServerHello m <> None else f.`declines;
     asks = if k = 3 then get_as_CertificateRequest m <> None else f.`asks;
     answers = if k = 6 then get_as_Certificate m <> None else f.`answers |}.
proof.
have at : forall k, nth EncryptedExtensions (rcons t m) k = if size t = k then m else nth EncryptedExtensions t k.
- by move=> k; rewrite nth_rcons; case: (k < size t) => [/#|?]; rewrite nth_out /#.
by rewrite /flow_of /= !at; do !split; case: (size t = _).
qed.

lemma announcer_offers t : (flow_of t).`announces => (flow_of t).`offers.
proof. by rewrite /flow_of /=; case: (offer_in _). qed.

(* ---- What a prefix has, the whole has in the same place ---- *)

lemma hello_within r t t' : is_prefix t t' =>
  has_hello r t = (hello_place (flow_of t') r < size t) /\ (has_hello r t => hello r t' = hello r t).
proof.
move=> prefix; have := prefix_nth t t' (hello_place (flow_of t) r) prefix.
by rewrite /has_hello /hello (prefix_flow _ _ prefix); move: (size t) (flow_of t') (nth witness t) (nth witness t');
  clear; smt().
qed.

lemma recipient_within s t t' : is_prefix t t' =>
  has_recipient s t = (is_used (flow_of t') s /\ key_place (flow_of t') s < size t) /\
  (has_recipient s t => recipient s t' = recipient s t).
proof.
move=> prefix; have := prefix_nth t t' (key_place (flow_of t) s) prefix.
rewrite /has_recipient /recipient (prefix_flow _ _ prefix).
by move: (size t) (flow_of t') (nth witness t) (nth witness t') (recipient_in s); clear; smt().
qed.

lemma ciphertext_within s t t' : is_prefix t t' =>
  has_ciphertext s t = (is_used (flow_of t') s /\ ciphertext_place (flow_of t') s < size t) /\
  (has_ciphertext s t => kem_ciphertext s t' = kem_ciphertext s t /\ draw_for (flow_of t') s = draw_for (flow_of t) s).
proof.
move=> prefix; have := prefix_nth t t' (ciphertext_place (flow_of t) s) prefix.
rewrite /has_ciphertext /kem_ciphertext (prefix_flow _ _ prefix).
by move: (size t) (flow_of t') (nth witness t) (nth witness t') ciphertext_in; clear; smt().
qed.

lemma ciphertext_has_recipient s t : has_ciphertext s t => has_recipient s t.
proof. smt(). qed.

lemma prefix_hello r t t' : is_prefix t t' => has_hello r t => has_hello r t' /\ hello r t' = hello r t.
proof.
move=> ^ /prefix_size shorter /(hello_within r) [place same] ^ /same -> /=; rewrite place /has_hello.
by move: shorter; move: (hello_place _ _); clear; smt().
qed.

lemma prefix_recipient s t t' : is_prefix t t' => has_recipient s t =>
  has_recipient s t' /\ recipient s t' = recipient s t.
proof.
move=> ^ /prefix_size shorter /(recipient_within s) [place same] ^ /same -> /=; rewrite place /has_recipient.
by move: shorter; move: (key_place _ _) (is_used _ _); clear; smt().
qed.

lemma prefix_ciphertext s t t' : is_prefix t t' => has_ciphertext s t =>
  has_ciphertext s t' /\ kem_ciphertext s t' = kem_ciphertext s t /\ recipient s t' = recipient s t /\
  draw_for (flow_of t') s = draw_for (flow_of t) s.
proof.
move=> ^ prefix ^ /prefix_size shorter /(ciphertext_within s) [place same] ^ /same [-> ->].
move=> ^ /ciphertext_has_recipient /(prefix_recipient _ _ _ prefix) [_ ->] /=; rewrite place /has_ciphertext.
by move: shorter; move: (ciphertext_place _ _) (is_used _ _); clear; smt().
qed.
