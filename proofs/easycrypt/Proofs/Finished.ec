(* A session that accepts its peer's Finished without a partner has taken a tag that no session sent. *)
require import AllCore List.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners TargetGuess ChallengeInjection.

(* The place of the Finished that a session checks. *)
op checked_place (x : run) = finished_place (flow_in x) (opposite x.`role).

op has_checked (x : run) = checked_place x < size (messages x).

lemma checking_stage (x : run) : has_shape x =>
  4 <= checks_at x /\ stage_length (flow_in x) (checks_at x) = checked_place x + 1 /\
  (has_checked x <=> checks_at x <= x.`stage).
proof. smt(). qed.

(* By that place, a session has negotiated all. *)
lemma continues_checker p (x y : run) : continues x y => checked_place x <= size (messages x) =>
  checked_place y = checked_place x /\ checks_at y = checks_at x /\ is_checker p y = is_checker p x /\
  size (messages x) <= size (messages y).
proof. by move=> ^ /continues_flow + [_ [+ _]]; rewrite /is_checker; move: (again p); smt(). qed.

(* The target took the Finished of its peer, who was honest until then, and has no partner. *)
op is_deceived (p : plan) (g : books) =
  let t = target p in let x = session g t in
  collisions g = [] /\ live g t /\ has_checked x /\ is_checker p x /\
  !((t, checks_at x, peer_of p g) \in g.`preceded) /\ forall m, !partners g t m (checks_at x).

op has_failed (p : plan) (x : run) =
  (x.`status = Rejected /\ !has_checked x) \/ (checked_place x <= size (messages x) /\ !is_checker p x).

(* It is too late for that, with the peer u. pk is the key of u. *)
op safe (p : plan) (u : party) (pk : pkey) (g : books) =
  let t = target p in let x = session g t in
  collisions g <> [] \/
  (u \in g.`corrupted /\ (live g t => has_checked x => (t, checks_at x, u) \in g.`preceded)) \/
  (live g t /\ has_failed p x) \/
  (exists other, other <> (u, pk) /\ live g t /\ has_encapsulated (LongTerm, again p) x other) \/
  (exists m, partners g t m (checks_at x)).

lemma grows_safe v p u pk g h : in_order v g => in_order v h => grows g h => safe p u pk g => safe p u pk h.
proof.
move=> order order' growth; rewrite /safe /=; move: (target p) => t.
have kept : live g t => has_checked (session g t) => checks_at (session h t) = checks_at (session g t).
- by move=> /(grows_live _ _ _ growth) [_ later] /ltzW /(continues_checker p _ _ later) [_ []].
case=> [clash|[[gone before]|[[alive over]|[[other [differs [alive sent]]]|[m [[acc [acc' same]] differ]]]]]].
- by left; move: clash; apply/contra/(grows_collisions v).
- right; left; have [_ [_ [_ [_ [corrupted [preceded late]]]]]] := growth; rewrite corrupted //= => alive'.
  have [# lasts _ ->] := checking_stage _ (shape_of v h t order' alive'); move=> staged.
  have [[alive reached]|//] := late t (checks_at (session h t)) u gone alive' _; first by move: lasts staged; clear;
    smt().
  suff checked : has_checked (session g t) by rewrite kept // preceded before.
  have [_ ^ /continues_flow + [_ [+ _]]] := grows_live g h t growth alive; have := shape_of v g t order alive.
  by move: reached; move: (session g t) (session h t); clear; smt().
- right; right; left; have [-> ^ later [_ [_ [_ [_ [_ [_ [_ ended]]]]]]]] /= := grows_live g h t growth alive.
  case: over => [^ over [/ended -> _]|[due wrong]]; [by left | right].
  by have [# -> _ -> longer] := continues_checker p _ _ later due; rewrite wrong (lez_trans _ _ _ due longer).
- by do 3!right; left; exists other; rewrite differs /=; apply (grows_encapsulated g).
do 4!right; exists m; have [alive [_ staged]] := acc; rewrite (kept alive).
- by have [# _ _ ->] := checking_stage _ (shape_of v g t order alive).
rewrite /partners /same_sid; have [-> ->] := grows_accepted v g h t _ order growth acc.
have [-> ->] := grows_accepted v g h m _ order growth acc'; have [_ [_ [-> _]]] := grows_live g h t growth alive.
by have [_ [_ [-> _]]] := grows_live g h m growth _; first by case: acc'.
qed.

lemma deceived_is_not_safe v p g : in_order v g => attacked p = LongTerm => is_deceived p g =>
  0 <= peer_of p g < max_parties /\ !safe p (peer_of p g) (v.`public_key LongTerm (peer_of p g)) g.
proof.
move=> order kem [distinct [alive [checked [checks [honest alone]]]]].
have /= [-> [_ sent]] /= := checker_knows_peer v p g order kem alive (ltzW _ _ checked) checks.
rewrite /safe /has_failed /= distinct alive checked checks honest /= negb_or; split; last by apply/negP => -[m];
  apply alone.
by apply/negP => -[other [+ /(one_recipient _ _ _ _ sent) <<-]].
qed.

lemma serve_session v c value g k q n : live (serve v c value g k q).`1 n =>
  let y = session (serve v c value g k q).`1 n in
  messages y = [] \/ (live g n /\ y = session g n) \/
  exists m, q = Send n m /\ may_send g n m /\
    y = after_step (session g n) (reaction_to v value g n m).
proof.
case: q => [u peer r cf|n' m|n' i|u|n' i] /=.
- case: (may_open g u) => /= [_|_ -> //];
    rewrite /live /session /open_session /= size_rcons nth_rcons.
  by move: (size _) => count; clear; smt().
- case: (may_send g n' m) => /= [^ may [alive _]|_ -> //];
    rewrite live_after_step session_after_step //.
  by case: (n' = n) => [<- _|_ -> //]; right; right; exists m.
- by rewrite /live /session /record_reveal; case: (accepted g n' i) => _ /= ->.
- by rewrite /live /session /record_corrupt; case: (is_party u) => _ /= ->.
by rewrite /live /session /record_test; case: (may_test g n' i) => _ /= ->.
qed.

(* Session t has not taken its peer's Finished, and each session that has come so far has sent its own. *)
op before_finished (t : int) (value : request -> key) (g : books) =
  forall n, live g n =>
    let x = session g n in let place = finished_place (flow_in x) x.`role in
    (n = t => !has_checked x) /\
    (place < size (messages x) => nth witness (messages x) place = Finished (value (request g n (Tag x.`role)))).

lemma serve_before_finished v border value t g k q : in_order v g => !stops t g q =>
  before_finished t value g => before_finished t value (serve v border value g k q).`1.
proof.
move=> order goes before n /serve_session /=; rewrite /request /=.
case=> [empty|[[alive ->]|[m [is_send [[alive ready] ->]]]]].
- by move: empty; move: (session _ n) => y empty; rewrite /has_checked /checked_place empty /=; clear; smt().
- by have := before n alive; rewrite /request.
have := before n alive; rewrite /request /= /reaction_to; have shape := shape_of v g n order alive.
pose x := session g n; pose tag := fun r => value (request g n (Tag r)); pose r := react _ _ _ _ _.
have later : continues x (after_step x r) by apply react_continues.
have /= by_step := finished_by_step (public_values_in v n) (key_from value g n) tag x m.
case=> unchecked sent; split=> [->>|].
- rewrite /has_checked /checked_place /after_step /=; apply/negP => /(by_step _ shape ready) [|[waits place]].
  + by apply unchecked.
  apply goes; rewrite /stops is_send /input_of /get_as_Send /awaits_finished /= alive -/x place.
  by move: ready waits; rewrite -/x; clear; smt().
rewrite {1 2 3}/after_step /= => /(by_step _ shape ready) either.
have /= := continues_due _ _ (Tag x.`role) shape later _; first by move: either; clear; smt().
rewrite /after_step /= => -[_ [place ->]]; rewrite place.
case: either => [long|[waits due]].
- by have := prefix_nth _ _ _ (continues_prefix _ _ later) long; rewrite /after_step /= => ->; apply sent.
have /= -> := finished_step (public_values_in v n) (key_from value g n) tag x m x.`role shape waits due.
by rewrite -/x nth_rcons due /tag /request.
qed.

lemma deviates_safe p u pk value g : forges p.`branch => before_finished (target p) value g =>
  deviates p u pk g => safe p u pk g.
proof.
move=> /forging_plan [# kem is_sender draws] before; rewrite /deviates /misses kem is_sender draws /=.
case=> [[to [wrong sent]]|gone]; first by do 3!right; left; exists to; rewrite sent /=; move: wrong; clear; smt().
by right; left; rewrite gone /= => /before /= [->].
qed.

(* A session that has sent the Finished which another takes is its partner. *)
lemma sender_is_partner v g t m : in_order v g => live g t => live g m =>
  let x = session g t in let y = session g m in
  y.`role <> x.`role => size (messages x) = checked_place x + 1 => is_prefix (messages x) (messages y) =>
  partners g t m (checks_at x).
proof.
move=> order alive alive' x y differ sized prefix; have shape := shape_of v g t order alive.
have [# due due' length length'] : (first_stage x <= checks_at x <= x.`stage) = true /\
  (first_stage y <= checks_at x <= y.`stage) = true /\ stage_length (flow_in x) (checks_at x) = size (messages x) /\
  stage_length (flow_in y) (checks_at x) = size (messages x).
- have := shape_of v g m order alive'; have := prefix_size _ _ prefix; have := prefix_flow _ _ prefix.
  by move: shape sized; rewrite -/x -/y; clear; smt().
rewrite /partners /same_sid /accepted /sid /stage_messages -/x -/y alive alive' due due' length length' /=.
by rewrite (prefix_start _ _ _ prefix) //= eq_sym.
qed.

(* The query at which the embedded machine stops. The real one checks the Finished. *)
lemma at_finished v v' p u value border pk s k q guess :
  forges p.`branch => sound v s => s.`delivered = None => stops (target p) s.`ledger q =>
  !deviates p u pk s.`ledger =>
  safe p u pk (serve v border value s.`ledger k q).`1 \/
  verdict p u value (advance v' border (target p) value s k q).`1 guess.
proof.
move=> forging ^ ok [order _] running ^ stopped [is_send [input ^ waits [alive [place status]]]] on_plan.
have [# kem is_sender draws] := forging_plan p forging; have shape := shape_of v _ _ order alive.
pose g := s.`ledger; pose t := target p; pose x := session g t.
have may : may_send g t (input_of q) by rewrite /may_send /= alive status input /=; move: shape status; clear; smt().
have order' := serve_in_order v border value _ k q order.
case: (collisions g = [] /\ is_checker p x) => [[distinct checks]|/negb_and void]; last first.
- left; apply (grows_safe v _ _ _ _ _ order order' (serve_grows _ _ _ _ _ _)).
  by case: void => wrong; [left | right; right; left; split=> //; right; rewrite /checked_place -place].
move: order'; rewrite /advance /= running stopped /= -/g; pose s' := mk_simulation _ _ _.
have -> : (serve v border value g k q).`1 = record_step g t (reaction_to v value g t (input_of q)).
- by rewrite {1}is_send /= may.
have /= := finished_step (public_values_in v t) (key_from value g t) (fun r => value (request g t (Tag r))) x
  (input_of q) _ shape _ place; first by rewrite status.
rewrite (_ : x.`role <> opposite x.`role) /=; first by clear; smt().
rewrite /reaction_to -/x -/(last_request p s); move: (react _ _ _ _ _) => r.
have now : session (record_step g t r) t = after_step x r by rewrite session_after_step.
case: (from_wire (key_from value g t) x (input_of q) = Some (Finished (value (last_request p s)))) =>
  [genuine next order'|_ [rejects next] _]; last first.
- left; right; right; left; rewrite live_after_step alive -/t now /=; left.
  by rewrite /has_checked /checked_place /after_step /= rejects next /x /g /t place.
case: (was_sent g t (value (last_request p s))) => [[m [alive' [other sent]]]|new].
- have differ : t <> m by move: other; apply contra => <-.
  left; do 4!right; exists m; apply (sender_is_partner v _ t m order'); rewrite ?live_after_step //.
  + by rewrite now session_after_step // differ.
  + rewrite now /checked_place /after_step /= next size_rcons.
    have := prefix_flow _ _ (prefix_rcons (messages x) (Finished (value (last_request p s)))).
    by move: place; rewrite -/g -/t -/x; move: (flow_of (rcons _ _)); clear; smt().
  by rewrite now session_after_step // differ /after_step /= next -sent prefix_take.
right; have /= [_ [_ sent]] := checker_knows_peer v p g order kem alive _ checks; first by rewrite /= place.
have [peer honest] : peer_of p g = u /\ !(u \in g.`corrupted).
- move: on_plan; rewrite /deviates /misses kem is_sender draws alive /= negb_or negb_exists /= =>
    -[/(_ (peer_of p g, v.`public_key LongTerm (peer_of p g)))].
  by rewrite sent /=; move: (peer_of p g); clear; smt().
rewrite /verdict /bet /on_course /says /is_attempt forging /=.
have -> : last_request p s' = last_request p s by reflexivity.
by rewrite /s' /= genuine /get_as_Finished /= waits checks distinct peer honest new.
qed.
