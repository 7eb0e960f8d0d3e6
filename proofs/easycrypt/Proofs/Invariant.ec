(* What holds of the challenger's books after any queries, whatever keys the sessions use. *)
require import AllCore List.
require import Session Primitives Sauth Simulator.

(* ---- One session ---- *)

op has_shape (x : run) =
  let n = size x.`state in
  let paused = x.`status = Accepted in
  (x.`stage = 0 /\ !paused /\ 0 <= n <= b2i (x.`role = Client)) \/
  (x.`stage = 1 /\ paused /\ n = 2) \/
  (x.`stage = 2 /\ if paused then n = 2 else if x.`role = Client then 2 <= n <= 3 else n = 4) \/
  (x.`stage = 3 /\ paused /\ n = 5) \/
  (x.`stage = 4 /\ (x.`role = Client => paused) /\ n = 5) \/
  (x.`stage = 5 /\ (x.`role = Server => paused) /\ n = 6) \/
  (x.`stage = 6 /\ paused /\ n = 7).

op has_own_messages (me : outfit) (x : run) =
  let t = x.`state in
  if x.`role = Client then
    (1 <= size t => nth witness t 0 = ClientHello me.`my_nonce me.`my_share) /\
    (3 <= x.`stage =>
       valid_certificate me x (nth witness t 3) /\
       nth witness t 4 = ClientKemCiphertext (me.`my_ciphertext LongTerm (kem_key LongTerm t)))
  else
    (1 <= x.`stage =>
       nth witness t 1 = ServerHello me.`my_nonce
         (me.`my_ciphertext Ephemeral (kem_key Ephemeral t))) /\
    (4 <= size t => nth witness t 3 = Certificate x.`owner (me.`certified_key x.`owner)).

op continues (x y : run) =
  y.`owner = x.`owner /\ y.`role = x.`role /\ y.`intended = x.`intended /\ x.`stage <= y.`stage /\
  (exists added, y.`state = x.`state ++ added) /\
  (y.`stage = x.`stage => y.`status = Accepted => x.`status = Accepted) /\
  (x.`status = Rejected => y = x).

op is_ready (x : run) (m : wire input) =
  x.`stage < 6 /\ x.`status <> Rejected /\ (x.`status = Accepted <=> m = Continue).

lemma react_appends me key tag x m : exists added, (react me key tag x m).`next = x.`state ++ added.
proof.
have stays : exists added, x.`state = x.`state ++ added by exists []; rewrite cats0.
have either : forall b (r r' : (message list, wire) reaction),
    (exists added, r.`next = x.`state ++ added) => (exists added, r'.`next = x.`state ++ added) =>
    exists added, (if b then r else r').`next = x.`state ++ added.
- by move=> b r r' yes no; case: b => _; [apply yes | apply no].
rewrite /react /client_step /server_step /=.
by do !apply either; rewrite /accept /wait /reject //= /#.
qed.

lemma react_keeps_order me key tag x m :
  has_shape x => has_own_messages me x => is_ready x m =>
  has_shape (after_step x (react me key tag x m)) /\
  has_own_messages me (after_step x (react me key tag x m)).
proof.
case: x => u v r i status t.
rewrite /has_shape /has_own_messages /is_ready /after_step /react /valid_certificate /kem_key
  /key_place /=.
case: r => /=.
- rewrite /client_step /accept /wait /reject /valid_certificate /= => shape own ready.
  case: (status = Accepted) => paused.
  + case: (i = 1 \/ i = 3) => ? /=; first by rewrite cats0 /#.
    by case: (i = 4) => ? /=; rewrite size_cat !nth_cat /= /#.
  case: (size t = 0) => ?; first by case: (m = Init) => ? /=; rewrite ?size_cat ?nth_cat /= /#.
  case: (size t = 1) => ?; first by case: (oapp _ _ _) => /=; rewrite ?size_cat ?nth_cat /= /#.
  case: (size t = 2) => ?; first by case: (opened _ _ _ = _) => /=;
    rewrite ?size_cat ?nth_cat /= /#.
  case: (size t = 3) => n.
  + case: (opened _ _ _) => [/#|c] /=.
    by case _: (c = _ /\ _) => ? /=; rewrite ?size_cat ?nth_cat n /= /#.
  by case: (opened _ _ _ = _) => /=; rewrite ?size_cat ?nth_cat /= /#.
rewrite /server_step /accept /wait /reject /= => shape own ready.
case: (status = Accepted) => paused.
- case: (i = 1 \/ i = 3) => ? /=; first by rewrite cats0 /#.
  case: (i = 2) => ? /=; first by rewrite size_cat !nth_cat /= /#.
  by case: (i = 4) => ? /=; rewrite size_cat !nth_cat /= /#.
case: (i = 0) => ?; first by case: (oapp _ _ _) => /=; rewrite ?size_cat ?nth_cat /= /#.
case: (i = 2) => ?; first by case: (oapp _ _ _) => /=; rewrite ?size_cat ?nth_cat /= /#.
by case: (opened _ _ _ = _) => /=; rewrite ?size_cat ?nth_cat /= /#.
qed.

lemma continues_refl x : continues x x.
proof. by rewrite /continues /=; exists []; rewrite cats0. qed.

lemma react_continues me key tag x m :
  is_ready x m => continues x (after_step x (react me key tag x m)).
proof. by have := react_appends me key tag x m; rewrite /continues /after_step /= /#. qed.

lemma continues_take x y k :
  continues x y => k <= size x.`state => take k y.`state = take k x.`state.
proof. by case=> _ [_ [_ [_ [[added ->] _]]]] ?; apply take_catl. qed.

lemma continues_nth x y k :
  continues x y => k < size x.`state => nth witness y.`state k = nth witness x.`state k.
proof. by case=> _ [_ [_ [_ [[added ->] _]]]] within; rewrite nth_cat within. qed.

lemma stage_fits (x : run) i : has_shape x => 1 <= i <= x.`stage => stage_length i <= size x.`state.
proof. smt(). qed.

(* ---- The books ---- *)

op in_order (v : view) (g : books) =
  size g.`sessions <= max_sessions /\
  forall n, live g n => has_shape (session g n) /\ has_own_messages (outfit_in v n) (session g n).

op grows (g h : books) =
  size g.`sessions <= size h.`sessions /\
  (forall n, live g n => continues (session g n) (session h n)) /\
  (forall x, x \in g.`revealed => x \in h.`revealed) /\
  (forall x, x \in unzip1 g.`tests => x \in unzip1 h.`tests) /\
  (forall u, u \in g.`corrupted => u \in h.`corrupted) /\
  (forall x, x \in g.`preceded => x \in h.`preceded) /\
  (forall n j u, u \in g.`corrupted => accepted h n j => accepted g n j \/
    (n, j, u) \in h.`preceded).

lemma in_order_start v : in_order v no_books.
proof. smt(max_sessions_positive). qed.

lemma shape_of v g n : in_order v g => live g n => has_shape (session g n).
proof. by case=> _ each /each. qed.

lemma own_messages_of v g n :
  in_order v g => live g n => has_own_messages (outfit_in v n) (session g n).
proof. by case=> _ each /each. qed.

lemma session_after_step g n r m : live g n =>
  session (record_step g n r) m = if n = m then after_step (session g n) r else session g m.
proof. by move=> alive; rewrite {1}/session /record_step /= nth_put. qed.

lemma live_after_step g n r m : live (record_step g n r) m = live g m.
proof. by rewrite /live /record_step /= size_put. qed.

lemma grows_same_sessions (g h : books) :
  h.`sessions = g.`sessions => h.`preceded = g.`preceded =>
  (forall x, x \in g.`revealed => x \in h.`revealed) =>
  (forall x, x \in unzip1 g.`tests => x \in unzip1 h.`tests) =>
  (forall u, u \in g.`corrupted => u \in h.`corrupted) => grows g h.
proof. by rewrite /grows /accepted /live /session => -> ->; smt(continues_refl). qed.

lemma grows_refl g : grows g g.
proof. by apply grows_same_sessions. qed.

lemma serve_grows v c value g k q : grows g (serve v c value g k q).`1.
proof.
case: q => [u p r|n m|n i|u|n i] /=.
- case: (may_open g u) => _ /=; last exact grows_refl.
  rewrite /grows /accepted /live /session /open_session /= size_rcons.
  split; first smt().
  split=> [n ?|]; first by rewrite nth_rcons; smt(continues_refl).
  by split=> // n j ? _; rewrite nth_rcons /#.
- case: (may_send g n m) => [[alive ready]|_] /=; last exact grows_refl.
  split; first by rewrite /record_step /= size_put.
  split.
  + move=> n' _; rewrite session_after_step //.
    by case: (n = n') => [<-|_]; [apply react_continues | apply continues_refl].
  pose r := reaction_to _ _ _ _ _.
  do 3!(split; first by rewrite /record_step).
  split; first by move=> x; rewrite /record_step /= mem_cat => ->.
  move=> n' j u gone; rewrite /accepted live_after_step session_after_step //.
  case: (n = n') => [<-|/#]; rewrite /record_step /after_step /= mem_cat.
  by case: (r.`outcome = Accepted) => [_|/#]; rewrite mapP /#.
- by case: (accepted g n i) => _ /=; apply grows_same_sessions => //= x;
    rewrite /record_reveal /= => ->.
- by case: (is_party u) => _ /=; apply grows_same_sessions => //= x; rewrite /record_corrupt /= =>
    ->.
by case: (may_test g n i) => _ /=; apply grows_same_sessions => //= x; rewrite /record_test /= =>
  ->.
qed.

lemma serve_in_order v c value g k q : in_order v g => in_order v (serve v c value g k q).`1.
proof.
move=> order; case: q => [u p r|n m|n i|u|n i] /=.
- case: (may_open g u) => //= room; case: order => _ each.
  rewrite /in_order /live /session /open_session /= size_rcons; split=> [/#|n ?].
  rewrite nth_rcons; case: (n < size g.`sessions) => ?; first by apply each => /#.
  by rewrite (_ : n = size g.`sessions) 1:/# /has_shape /has_own_messages /= /#.
- case: (may_send g n m) => //= -[alive ready]; case: order => few each.
  split=> [|n']; first by rewrite /record_step /= size_put.
  rewrite live_after_step session_after_step //; case: (n = n') => [<- _|_ /each //].
  by have [shape own] := each n alive; apply (react_keeps_order _ _ _ _ _ shape own ready).
- by case: (accepted g n i) => _ /=; apply order.
- by case: (is_party u) => _ /=; apply order.
by case: (may_test g n i) => _ /=; apply order.
qed.

lemma grows_live g h n : grows g h => live g n => live h n /\ continues (session g n) (session h n).
proof. by case=> more [each _] alive; rewrite each //= /#. qed.

lemma grows_accepted v g h n i : in_order v g => grows g h => accepted g n i =>
  accepted h n i /\ sid (session h n) i = sid (session g n) i.
proof.
move=> order growth [alive staged]; have [? later] := grows_live g h n growth alive.
split; first smt().
rewrite /sid /stage_messages /=; apply continues_take => //.
by apply stage_fits => //; apply (shape_of v).
qed.

(* ---- Requests ---- *)

op is_due (x : run) (w : want) =
  with w = StageKey i => 1 <= i <= x.`stage
  with w = Tag sender => (if sender = Client then 4 else 5) <= x.`stage.

(* The session has all the messages that the request names. *)
op current (g : books) (r : request) =
  live g r.`asker /\ r = request g r.`asker r.`want /\ is_due (session g r.`asker) r.`want.

op has_used (g : books) (n : int) (w : want) =
  with w = StageKey i =>
    is_revealed g n i \/ name g n i \in unzip1 g.`tests \/
      (internal i /\ has_moved_on (session g n) i)
  with w = Tag sender =>
    sender = Server =>
    (session g n).`stage = 6 \/ ((session g n).`role = Client /\ (session g n).`status = Rejected).

(* The books show that the value was asked for. *)
op spent (g : books) (r : request) = current g r /\ has_used g r.`asker r.`want.

op sound (v : view) (s : simulation) =
  in_order v s.`ledger /\ forall r, r \in s.`log => spent s.`ledger r.

lemma due_fits (x : run) w : has_shape x => is_due x w => span w <= size x.`state.
proof. by case: w => /= /#. qed.

lemma current_request g n w : current g (request g n w) = (live g n /\ is_due (session g n) w).
proof. by rewrite /current /request. qed.

lemma grows_request v g h n w : in_order v g => grows g h => live g n => is_due (session g n) w =>
  request h n w = request g n w /\ live h n /\ is_due (session h n) w.
proof.
move=> order growth alive due; have [-> later] /= := grows_live g h n growth alive.
rewrite /request /= (continues_take _ _ _ later); first by apply due_fits => //; apply (shape_of v).
by case: w due => /= /#.
qed.

lemma grows_current v g h r : in_order v g => grows g h => current g r => current h r.
proof.
by move=> order growth [alive [same due]]; rewrite /current;
  have [-> [-> ->]] := grows_request v g h _ _ order growth alive due.
qed.

lemma grows_spent v g h r : in_order v g => in_order v h => grows g h => spent g r => spent h r.
proof.
move=> order order' growth [now used]; split; first exact (grows_current v g).
case: now => alive [_ due]; have [alive' later] := grows_live g h _ growth alive.
case: (r.`want) due used => [i|sender] /= due.
- have [_ same] := grows_accepted v g h r.`asker i order growth _; first done.
  by case: growth => _ [_ [? [? _]]]; rewrite /is_revealed /name same /has_moved_on /#.
by have := shape_of v h _ order' alive'; smt().
qed.

lemma keys_wanted_mem g n w : w \in keys_wanted g n <=>
  exists i, w = StageKey i /\ 1 <= i <= 4 /\ i <= (session g n).`stage /\ !is_replaced g n i.
proof. by rewrite /keys_wanted mapP; apply exists_eq => i /=; rewrite mem_filter mem_range /#. qed.

lemma requests_current g q r : r \in requests g q => current g r.
proof.
case: q => [u p ro|n m|n i|u|n i] //=.
- case: (may_send g n m) => // -[alive _] /mapP [w [+ ->]].
  rewrite current_request alive mem_cat keys_wanted_mem /tags_wanted /= => -[[i [-> ?]] /= /#|].
  case: ((session g n).`stage = 4) => [/= + -> /#|_].
  by case _: ((session g n).`stage = 5 /\ _) => //= + -> /#.
- by case _: (accepted g n i /\ _) => //= ? ->; rewrite current_request /#.
by case: (may_test g n i) => //= -[? _] ->; rewrite current_request /#.
qed.

lemma last_step me key tag (x : run) m :
  has_shape x => x.`stage = 5 => x.`status <> Rejected => (x.`status = Accepted <=>
    x.`role = Server) =>
  let r = react me key tag x m in
  if x.`role = Server \/ opened (key 4) 6 m = Some (Finished (tag Server))
  then r.`outcome = Accepted /\ r.`next = x.`state ++ [Finished (tag Server)]
  else r.`outcome = Rejected.
proof.
move=> shape staged ? ?; have long : size x.`state = 6 by smt().
by rewrite /react /client_step /server_step staged long /= /#.
qed.

lemma requests_spent v c value g k q r :
  in_order v g => r \in requests g q => spent (serve v c value g k q).`1 r.
proof.
move=> order asked; split.
- exact (grows_current v g _ _ order (serve_grows _ _ _ _ _ _) (requests_current _ _ _ asked)).
case: q asked => [u p ro|n m|n i|u|n i] //=.
- case: (may_send g n m) => // -[alive ready] /mapP [w [+ ->]].
  rewrite mem_cat keys_wanted_mem /request /= => -[[i [-> ?]] /=|].
  + by right; right; rewrite session_after_step //= /has_moved_on /after_step /= /#.
  rewrite /tags_wanted; case: ((session g n).`stage = 4) => [_ /= -> //|_].
  case _: ((session g n).`stage = 5 /\ _) => //= -[staged turn] -> /=.
  rewrite session_after_step //= /after_step /reaction_to /=.
  pose tag := fun r => value (request g n (Tag r)).
  have /= := last_step (outfit_in v n) (key_from value g n) tag _ m (shape_of v g n order alive)
    staged _ turn.
  + smt().
  by move: (react _ _ _ _ _) => result; case: ((session g n).`role) => /#.
- case: (accepted g n i) => //= _; case: (is_replaced g n i) => //= _ ->.
  by rewrite /request /=; left; rewrite /is_revealed /record_reveal /=; left.
case: (may_test g n i) => //= _ ->.
by rewrite /request /=; right; left; rewrite /record_test /=; left.
qed.

lemma wanted_current w s q r : r \in wanted w s q => current s.`ledger r.
proof.
rewrite /wanted /=; case: (s.`delivered = None) => //= _.
case: (stops w s.`ledger q) => [[_ [_ [alive _]]]|_]; last exact requests_current.
by case/mapP=> x [/keys_wanted_mem [i [-> ?]] ->]; rewrite current_request /#.
qed.

lemma sound_start v : sound v start.
proof. by rewrite /sound /start /= in_order_start. qed.

lemma advance_log v c w value s k q : (advance v c w value s k q).`1.`log = wanted w s q ++ s.`log.
proof. by rewrite /advance /wanted /=; case: (s.`delivered = None) => //= _;
  case: (stops _ _ _). qed.

lemma advance_grows v c w value s k q : grows s.`ledger (advance v c w value s k q).`1.`ledger.
proof.
rewrite /advance /=; case: (s.`delivered = None) => _ /=; last exact grows_refl.
by case: (stops w s.`ledger q) => _ /=; [apply grows_refl | apply serve_grows].
qed.

lemma advance_sound v c w value s k q : sound v s => sound v (advance v c w value s k q).`1.
proof.
move=> ^ before [order logged]; rewrite /advance /wanted /=; case: (s.`delivered = None) => //= _.
case: (stops w s.`ledger q) => [[_ [_ waits]]|_]; rewrite /sound /=.
- split=> // r /mem_cat [|/logged //]; case/mapP=> x [/keys_wanted_mem [i [-> ?]] ->].
  by rewrite /spent current_request /request /= /#.
have order' := serve_in_order v c value _ k q order; split=> // r /mem_cat [|/logged].
- exact requests_spent.
exact (grows_spent v _ _ _ order order' (serve_grows _ _ _ _ _ _)).
qed.

lemma sound_current v w s q r : sound v s => r \in wanted w s q ++ s.`log => current s.`ledger r.
proof. by case=> _ logged /mem_cat [/wanted_current|/logged []]. qed.

(* ---- A query depends on the values that it asks for, and no others ---- *)

lemma react_ext me (key key' : int -> key) (tag tag' : role -> key) (x : run) m :
  has_shape x => is_ready x m =>
  (forall i, 1 <= i <= 4 => i <= x.`stage => key i = key' i) =>
  (forall r, Tag r \in tags_wanted x => tag r = tag' r) =>
  react me key tag x m = react me key' tag' x m.
proof.
move=> shape ready keys tags.
have := keys 1; have := keys 2; have := keys 3; have := keys 4; have := tags Client;
  have := tags Server.
clear keys tags; rewrite /tags_wanted /react /client_step /server_step /=.
have : x.`stage = 0 \/ x.`stage = 1 \/ x.`stage = 2 \/ x.`stage = 3 \/ x.`stage = 4 \/ x.`stage = 5
  by smt().
by do 5?case; move=> staged; move: shape; rewrite /has_shape staged /= /#.
qed.

lemma key_from_ext (value value' : request -> key) g n i :
  (!is_replaced g n i => value (request g n (StageKey i)) = value' (request g n (StageKey i))) =>
  key_from value g n i = key_from value' g n i.
proof.
rewrite /key_from /key_in_use /is_replaced -assocTP.
by case: (internal i) => //=; case: (assoc _ _).
qed.

lemma serve_ext v c (value value' : request -> key) g k q : in_order v g =>
  (forall r, r \in requests g q => value r = value' r) => serve v c value g k q =
    serve v c value' g k q.
proof.
move=> order; case: q => [u p ro|n m|n i|u|n i] //=.
- case: (may_send g n m) => // -[alive ready] same.
  suff -> : reaction_to v value g n m = reaction_to v value' g n m by done.
  apply react_ext => //; first exact (shape_of v).
  + move=> i ? ?; apply key_from_ext => ?; apply same; apply (map_f (request _ _)).
    by rewrite mem_cat keys_wanted_mem; left; exists i.
  by move=> r asked /=; apply same; apply (map_f (request _ _)); rewrite mem_cat asked.
- case: (accepted g n i) => //= _ same; apply key_from_ext => kept.
  by apply same; rewrite kept.
by case: (may_test g n i) => //= _ same; rewrite same.
qed.

lemma advance_ext v c w (value value' : request -> key) s k q : sound v s =>
  (forall r, r \in wanted w s q => value r = value' r) =>
  advance v c w value s k q = advance v c w value' s k q.
proof.
case=> order _; rewrite /advance {1}/wanted /=; case: (s.`delivered = None) => //= _.
case: (stops w s.`ledger q) => [[_ [_ waits]]|_] same; last by rewrite (serve_ext v c value value').
rewrite (key_from_ext value value') // => ?; apply same; apply (map_f (request _ _)).
by rewrite keys_wanted_mem; exists 4 => /#.
qed.

lemma advance_lookup v c w value s k q : sound v s =>
  advance v c w (lookup (wanted w s q) (map value (wanted w s q))) s k q =
    advance v c w value s k q.
proof.
move=> ok; apply advance_ext => // r asked.
by rewrite /lookup (nth_map witness) ?index_ge0 ?index_mem // nth_index.
qed.
