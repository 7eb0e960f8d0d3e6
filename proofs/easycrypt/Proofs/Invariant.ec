(* What holds of the challenger's books after any queries, whatever keys the sessions use. *)
require import AllCore List.
require import Session Primitives Variants Kemtls Simulator MessageOrder.
require export Steps.

(* ---- The books ---- *)

op in_order (v : view) (g : books) =
  size g.`sessions <= max_sessions /\
  forall n, live g n =>
    is_party (session g n).`owner /\ has_shape (session g n) /\
      has_own_messages (public_values_in v n) (session g n).

op grows (g h : books) =
  size g.`sessions <= size h.`sessions /\
  (forall n, live g n => continues (session g n) (session h n)) /\
  (forall x, x \in g.`revealed => x \in h.`revealed) /\
  (forall x, x \in unzip1 g.`tests => x \in unzip1 h.`tests) /\
  (forall u, u \in g.`corrupted => u \in h.`corrupted) /\
  (forall x, x \in g.`preceded => x \in h.`preceded) /\
  (forall n j u, u \in g.`corrupted => live h n => 2 <= j <= (session h n).`stage =>
    (live g n /\ j <= (session g n).`stage) \/ (n, j, u) \in h.`preceded).

lemma in_order_start v : in_order v no_books.
proof. smt(max_sessions_positive). qed.

lemma shape_of v g n : in_order v g => live g n => has_shape (session g n).
proof. by case=> _ each /each. qed.

lemma owner_is_party v g n : in_order v g => live g n => is_party (session g n).`owner.
proof. by case=> _ each /each. qed.

lemma own_messages_of v g n :
  in_order v g => live g n => has_own_messages (public_values_in v n) (session g n).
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
case: q => [u p r cf|n m|n i|u|n i] /=.
- case: (may_open g u) => _ /=; last exact grows_refl.
  rewrite /grows /accepted /live /session /open_session /= size_rcons.
  split; first smt().
  split=> [n ?|]; first by rewrite nth_rcons; smt(continues_refl).
  by split=> // n j ? _; rewrite nth_rcons /#.
- case: (may_send g n m) => [[alive ready]|_] /=; last exact grows_refl.
  split; first by rewrite /record_step /= size_put.
  split.
  + move=> n' _; rewrite session_after_step //.
    by case: (n = n') => [<-|_]; [rewrite /reaction_to react_continues | apply continues_refl].
  pose r := reaction_to _ _ _ _ _.
  do 3!(split; first by rewrite /record_step).
  split; first by move=> x; rewrite /record_step /= mem_cat => ->.
  move=> n' j u gone; rewrite live_after_step session_after_step //.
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
move=> order; case: q => [u p r cf|n m|n i|u|n i] /=.
- case: (may_open g u) => //= room; case: order => _ each.
  rewrite /in_order /live /session /open_session /= size_rcons; split=> [/#|n ?].
  rewrite nth_rcons; case: (n < size g.`sessions) => ?; first by apply each => /#.
  by rewrite ifT 1:/#; have /= := new_in_order (public_values_in v n) u p r cf; case: room => _ ->.
- case: (may_send g n m) => //= -[alive ready]; case: order => few each.
  split=> [|n']; first by rewrite /record_step /= size_put.
  rewrite live_after_step (session_after_step _ _ _ _ alive); case: (n = n') => [<- _|_]; last exact each.
  have [party [shape own]] := each n alive; rewrite /reaction_to; split; first by rewrite /after_step.
  exact (react_keeps_order _ _ _ _ _ shape own ready).
- by case: (accepted g n i) => _ /=; apply order.
- by case: (is_party u) => _ /=; apply order.
by case: (may_test g n i) => _ /=; apply order.
qed.

lemma grows_live g h n : grows g h => live g n => live h n /\ continues (session g n) (session h n).
proof. by case=> more [each _] alive; rewrite each //= /#. qed.

(* ---- What a session has, it keeps ---- *)

op is_due (x : run) (w : want) =
  with w = StageKey i => first_stage x <= i <= x.`stage
  with w = Tag sender => finished_place (flow_in x) sender <= size (messages x).

lemma due_fits (x : run) w : has_shape x => is_due x w => span (flow_in x) w <= size (messages x).
proof. by case: w => /= /#. qed.

(* The messages that a value covers. *)
lemma due_prefix (x : run) w : has_shape x => is_due x w =>
  let length = span (flow_in x) w in let t = take length (messages x) in
  is_prefix t (messages x) /\ size t = length /\ flow_of t = known length (flow_in x).
proof.
move=> shape due length t; have sized : size t = length by apply size_takel; rewrite due_fits //= /length; clear; smt().
by rewrite (prefix_flow _ _ (prefix_take length _)) prefix_take -/t sized.
qed.

lemma continues_due (x y : run) w : has_shape x => continues x y => is_due x w =>
  is_due y w /\ span (flow_in y) w = span (flow_in x) w /\
  take (span (flow_in y) w) (messages y) = take (span (flow_in x) w) (messages x).
proof.
move=> shape later due; suff [-> ->] /= : is_due y w /\ span (flow_in y) w = span (flow_in x) w.
- by apply prefix_start; [apply continues_prefix | apply due_fits].
by have := continues_flow _ _ later; case: w due => /=; smt().
qed.

lemma grows_accepted v g h n i : in_order v g => grows g h => accepted g n i =>
  accepted h n i /\ sid (session h n) i = sid (session g n) i.
proof.
move=> order growth [alive staged]; have [alive' later] := grows_live g h n growth alive.
have /= [due [_]] := continues_due _ _ (StageKey i) (shape_of v g n order alive) later staged.
by rewrite /accepted /sid /stage_messages /= alive' due => ->.
qed.

(* ---- Requests ---- *)

(* The session has all the messages that the request names. *)
op current (g : books) (r : request) =
  live g r.`asker /\ r = request g r.`asker r.`want /\ is_due (session g r.`asker) r.`want.

op has_used (g : books) (n : int) (w : want) =
  with w = StageKey i =>
    is_revealed g n i \/ name g n i \in unzip1 g.`tests \/
      (is_internal g n i /\ has_moved_on (session g n) i)
  with w = Tag sender =>
    finished_place (flow_in (session g n)) sender < size (messages (session g n)) \/
    ((session g n).`role <> sender /\ (session g n).`status = Rejected).

(* The books show that the value was asked for. *)
op spent (g : books) (r : request) = current g r /\ has_used g r.`asker r.`want.

op sound (v : view) (s : simulation) =
  in_order v s.`ledger /\ forall r, r \in s.`log => spent s.`ledger r.

lemma current_request g n w : current g (request g n w) = (live g n /\ is_due (session g n) w).
proof. by rewrite /current /request. qed.

lemma grows_request v g h n w : in_order v g => grows g h => live g n => is_due (session g n) w =>
  request h n w = request g n w /\ live h n /\ is_due (session h n) w.
proof.
move=> order growth alive due; have [-> ^ later [owner [role _]]] /= := grows_live g h n growth alive.
by rewrite /request /= owner role; have [-> [_ ->]] := continues_due _ _ w (shape_of v g n order alive) later due.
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
  by case: growth => _ [_ [? [? _]]]; rewrite /is_revealed /is_internal /name same /has_moved_on;
    move: (sid _ _) internal; smt().
by have := continues_flow _ _ later; move: later due; clear; smt().
qed.

lemma keys_wanted_mem g n w : w \in keys_wanted g n <=>
  exists i, w = StageKey i /\ i <= 5 /\ accepted g n i /\ is_internal g n i /\ !is_replaced g n i.
proof.
rewrite /keys_wanted mapP; apply exists_eq => i /=; rewrite mem_filter mem_range /=.
by move: (is_internal _ _ _) (is_replaced _ _ _); smt().
qed.

lemma tags_wanted_mem (x : run) w : has_shape x =>
  w \in tags_wanted x <=>
  exists sender, w = Tag sender /\ x.`status <> Accepted /\ size (messages x) = finished_place (flow_in x) sender.
proof.
move=> shape; rewrite /tags_wanted; case: (x.`status = Accepted) => //= waits.
have := finished_is_due x Client shape waits; have := finished_is_due x Server shape waits.
by move: (author x) (finished_place _); clear; case: (kind_due x = Confirmation) => /= /#.
qed.

lemma requests_current v g q r : in_order v g => r \in requests g q => current g r.
proof.
move=> order; case: q => [u p ro cf|n m|n i|u|n i] //=.
- case: (may_send g n m) => // -[alive _] /mapP [w [+ ->]].
  rewrite current_request alive mem_cat keys_wanted_mem (tags_wanted_mem _ _ (shape_of v g n order alive)).
  by case=> [[i [-> [_ [[_ staged] _]]]]|[sender [-> [_ place]]]] //=; rewrite place.
- by case _: (accepted g n i /\ _) => //= ? ->; rewrite current_request /#.
by case: (may_test g n i) => //= -[? _] ->; rewrite current_request /#.
qed.

lemma requests_spent v c value g k q r :
  in_order v g => r \in requests g q => spent (serve v c value g k q).`1 r.
proof.
move=> order asked; split.
- exact (grows_current v g _ _ order (serve_grows _ _ _ _ _ _) (requests_current v _ _ _ order asked)).
case: q asked => [u p ro cf|n m|n i|u|n i] //=.
- case: (may_send g n m) => // -[alive ready] /mapP [w [+ ->]].
  rewrite mem_cat keys_wanted_mem /request /= => -[[i [-> [_ [acc [inner _]]]]] /=|].
  + right; right; have := serve_grows v c value g k (Send n m); rewrite /= (_ : may_send g n m) //= => growth.
    rewrite /is_internal; have [_ ->] := grows_accepted v _ _ n i order growth acc.
    by split=> //; rewrite session_after_step //= /has_moved_on /after_step /=; move: acc;
      move: (reaction_to _ _ _ _ _);
      clear; smt().
  case/(tags_wanted_mem _ _ (shape_of v g n order alive))=> sender [-> [waits place]] /=.
  rewrite session_after_step //= /after_step /reaction_to /=.
  have /= := finished_step (public_values_in v n) (key_from value g n) (fun r => value (request g n (Tag r)))
    _ m sender (shape_of v g n order alive) waits place.
  pose reaction := react _ _ _ _ _; case _: ((session g n).`role = sender \/ _) =>
    /= [_ ->|/negb_or [other _] [rejected _]]; [left | by right].
  have := prefix_flow _ _ (prefix_rcons (messages (session g n)) (Finished (value (request g n (Tag sender))))).
  by rewrite size_rcons; move: place; move: (flow_of (rcons _ _)); clear; smt().
- case: (accepted g n i) => //= _; case: (is_replaced g n i) => //= _ ->.
  by rewrite /request /=; left; rewrite /is_revealed /record_reveal /=; left.
case: (may_test g n i) => //= _ ->.
by rewrite /request /=; right; left; rewrite /record_test /=; left.
qed.

lemma wanted_current v w s q r : in_order v s.`ledger => r \in wanted w s q => current s.`ledger r.
proof.
move=> order; rewrite /wanted /=; case: (s.`delivered = None) => //= _.
case: (stops w s.`ledger q) => [[_ [_ [alive _]]]|_]; last exact (requests_current v).
by case/mapP=> x [/keys_wanted_mem [i [-> [_ [acc _]]]] ->]; rewrite current_request.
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
move=> ^ before [order logged]; rewrite /advance /wanted /=.
case: (s.`delivered = None) => _ /=; last exact before.
case: (stops w s.`ledger q) => [[_ [_ waits]]|_]; rewrite /sound /=.
- split=> // r /mem_cat [|/logged //]; case/mapP=> x [/keys_wanted_mem [i [-> [_ [acc [inner _]]]]] ->].
  by rewrite /spent current_request /request /= inner; move: acc waits; clear; smt().
have order' := serve_in_order v c value _ k q order; split=> // r /mem_cat [|/logged].
- exact requests_spent.
exact (grows_spent v _ _ _ order order' (serve_grows _ _ _ _ _ _)).
qed.

lemma sound_current v w s q r : sound v s => r \in wanted w s q ++ s.`log => current s.`ledger r.
proof. by case=> order logged /mem_cat [/(wanted_current v _ _ _ _ order)|/logged []]. qed.

(* ---- A query depends on the values that it asks for, and no others ---- *)

lemma stage_is_internal (x : run) i : has_shape x => first_stage x <= i <= x.`stage =>
  internal (sid x i) = seals (flow_in x) i.
proof.
move=> shape staged; rewrite /internal /sid /stage_messages /= (prefix_flow _ _ (prefix_take _ (messages x))).
by rewrite size_takel; move: shape staged; clear; smt().
qed.

(* The keys agree for the stages that may seal a message. *)
op same_seals (key key' : int -> key) (x : run) =
  forall i, i <= 5 => first_stage x <= i <= x.`stage => internal (sid x i) => key i = key' i.

lemma wire_ext key key' (x : run) : has_shape x => x.`status <> Accepted => same_seals key key' x =>
  to_wire key x = to_wire key' x /\ from_wire key x = from_wire key' x.
proof.
move=> shape waits same; have [_ [clear_|[low [sealing staged]]]] := next_is_due x shape waits.
- by split; apply fun_ext => m; rewrite /to_wire /from_wire clear_.
have := same (sealed_by x) low staged _; first by rewrite stage_is_internal.
by move=> equal; split; apply fun_ext => m; rewrite /to_wire /from_wire equal.
qed.

lemma react_ext me (key key' : int -> key) (tag tag' : role -> key) (x : run) m :
  has_shape x => same_seals key key' x =>
  (forall r, Tag r \in tags_wanted x => tag r = tag' r) =>
  react me key tag x m = react me key' tag' x m.
proof.
move=> shape keys; rewrite /tags_wanted /react /=; case: (x.`status = Accepted) => //= waits.
have [-> ->] := wire_ext key key' x shape waits keys.
by case: (kind_due x) => //= /(_ (author x)) /= ->.
qed.

lemma key_from_ext (value value' : request -> key) g n i :
  (!is_replaced g n i => value (request g n (StageKey i)) = value' (request g n (StageKey i))) =>
  key_from value g n i = key_from value' g n i.
proof.
rewrite /key_from /key_in_use /is_replaced -assocTP.
by case: (is_internal g n i) => //=; case: (assoc _ _).
qed.

lemma serve_ext v c (value value' : request -> key) g k q : in_order v g =>
  (forall r, r \in requests g q => value r = value' r) => serve v c value g k q =
    serve v c value' g k q.
proof.
move=> order; case: q => [u p ro cf|n m|n i|u|n i] //=.
- case: (may_send g n m) => // -[alive ready] same.
  suff -> : reaction_to v value g n m = reaction_to v value' g n m by done.
  rewrite /reaction_to; apply react_ext => //; first exact (shape_of v).
  + move=> i ? ? ?; apply key_from_ext => ?; apply same; apply (map_f (request _ _)).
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
case: waits => alive [_ running].
have [_ -> //] := wire_ext (key_from value s.`ledger w) (key_from value' s.`ledger w) _
  (shape_of v _ w order alive) _ _.
- by rewrite running.
move=> i ? ? ?; apply key_from_ext => ?; apply same; apply (map_f (request _ _)).
by rewrite keys_wanted_mem; exists i.
qed.

lemma advance_lookup v c w value s k q : sound v s =>
  advance v c w (lookup (wanted w s q) (map value (wanted w s q))) s k q =
    advance v c w value s k q.
proof.
move=> ok; apply advance_ext => // r asked.
by rewrite /lookup (nth_map witness) ?index_ge0 ?index_mem // nth_index.
qed.
