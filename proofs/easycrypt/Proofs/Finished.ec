(* A session that accepts its peer's Finished without a partner has taken a tag that no session sent. *)
require import AllCore List.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners TargetGuess ChallengeInjection.

(* The place of the Finished that role c checks. *)
op checked_place (c : role) = finished_place (opposite c).

lemma checking_stage c : authenticates c =>
  1 <= checks_at c <= stages /\ stage_layer (checks_at c) = 2 /\
    stage_length (checks_at c) = checked_place c + 1 /\
  is_used (peer_source c) /\ ciphertext_place (peer_source c) < checked_place c.
proof. smt(). qed.

lemma has_checked (x : run) c : authenticates c => has_shape x =>
  checks_at c <= x.`stage <=> checked_place c < size x.`state.
proof. smt(). qed.

(* Session t of role c took the Finished of its peer u, who was honest until then, and has no
   partner. *)
op unpartnered (c : role) (t : int) (u : party) (g : books) =
  authenticates c /\ collisions g = [] /\ accepted g t (checks_at c) /\ (session g t).`role = c /\
  pid (session g t) = Some u /\ !((t, checks_at c, u) \in g.`preceded) /\
  forall m, !partners g t m (checks_at c).

op is_deceived (c : role) (t : int) (g : books) = unpartnered c t (oget (pid (session g t))) g.

op has_failed (c : role) (x : run) = x.`role <> c \/ (x.`status = Rejected /\
  size x.`state <= checked_place c).

(* It is too late for that. pk is the key of u. *)
op safe (c : role) (t : int) (u : party) (pk : pkey) (g : books) =
  (collisions g <> [] \/ !authenticates c) \/
  (u \in g.`corrupted /\ (accepted g t (checks_at c) => (t, checks_at c, u) \in g.`preceded)) \/
  (live g t /\ has_failed c (session g t)) \/
  (exists other, other <> (u, pk) /\ live g t /\ has_encapsulated LongTerm (session g t) other) \/
  (exists m, partners g t m (checks_at c)).

lemma grows_safe v c t u pk g h : in_order v g => in_order v h => grows g h => safe c t u pk g =>
  safe c t u pk h.
proof.
move=> order order' growth
  [void|[[gone early]|[[alive over]|[[other [differs [alive sent]]]|[m [[acc [acc' same]] differ]]]]]].
- left; case: void => [clash|-> //].
  by left; move: clash; apply/contra/(grows_collisions v).
- right; left; case: growth => _ [_ [_ [_ [corrupted [preceded late]]]]].
  by rewrite corrupted //= => /(late _ _ _ gone) [/early /preceded|].
- right; right; left; have [-> [_ [role [_ [_ [_ [_ ended]]]]]]] /= := grows_live g h t growth alive.
  by case: over => [wrong|^ over [/ended -> _]]; [left; rewrite role | right].
- by do 3!right; left; exists other; rewrite differs /=; apply (grows_encapsulated g).
do 4!right; exists m; rewrite /partners /same_sid.
have [-> ->] := grows_accepted v g h t _ order growth acc.
have [-> ->] := grows_accepted v g h m _ order growth acc'.
have [_ [_ [-> _]]] := grows_live g h t growth _; first by case: acc.
by have [_ [_ [-> _]]] := grows_live g h m growth _; first by case: acc'.
qed.

lemma checker_knows_peer v c t g : in_order v g => authenticates c => accepted g t (checks_at c) =>
  (session g t).`role = c =>
  checked_place c < size (session g t).`state /\
  exists u, pid (session g t) = Some u /\ 0 <= u < max_parties /\
    recipient (peer_source c) (session g t).`state = (u, v.`public_key LongTerm u).
proof.
move=> order checks [alive [_ +]] role; rewrite (has_checked _ c checks (shape_of v g t order alive)) => long.
have [# _ _ _ _ used before] := checking_stage c checks; have /= := known_peer v g t order alive.
rewrite role long /=; apply => //; have := places_in_order (peer_source c).
by move: before long; move: (key_place _) (ciphertext_place _) (checked_place c); clear; smt().
qed.

lemma safe_not_unpartnered v c t u g : in_order v g => unpartnered c t u g =>
  !safe c t u (v.`public_key LongTerm u) g.
proof.
move=> order [checks [distinct [acc [role [peer [honest alone]]]]]].
have [long [u' [+ [_ key]]]] := checker_knows_peer v c t g order checks acc role.
rewrite peer /= => <<-.
rewrite /safe distinct checks acc honest /has_failed /has_encapsulated /= role key lezNgt long /=.
by move: alone; move: (partners g t) (session g t) (live g t); clear; smt().
qed.

lemma serve_session v c value g k q n : live (serve v c value g k q).`1 n =>
  let y = session (serve v c value g k q).`1 n in
  y.`state = [] \/ (live g n /\ y = session g n) \/
  exists m, q = Send n m /\ may_send g n m /\
    y = after_step (session g n) (reaction_to v value g n m).
proof.
case: q => [u peer r|n' m|n' i|u|n' i] /=.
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

(* Session t has not taken its peer's Finished, and each session of the other role that has come so
   far has sent its own. *)
op before_finished (c : role) (t : int) (value : request -> key) (g : books) =
  forall n, live g n => checked_place c < size (session g n).`state =>
    if (session g n).`role = c then n <> t
    else nth witness (session g n).`state (checked_place c) =
      Finished (value (request g n (Tag (opposite c)))).

lemma serve_before_finished v border value c t g k q : in_order v g => !stops t g q =>
  before_finished c t value g => before_finished c t value (serve v border value g k q).`1.
proof.
move=> order goes before n /serve_session /=; rewrite /request /= -/(checked_place c).
case=> [-> /=|[[alive ->]|[m [is_send [[alive ready] ->]]]]]; first by clear; smt().
- by have := before n alive; rewrite /request /checked_place.
have := before n alive; rewrite /request /= -/(checked_place c) /reaction_to.
pose x := session g n; pose tag := fun r => value (request g n (Tag r)).
pose r := react _ _ _ _ _; have later : continues x (after_step x r) by apply react_continues.
case: (checked_place c < size x.`state) => /= [long|short].
- by rewrite (continues_nth _ _ _ later long) (continues_take _ _ _ later (ltzW _ _ long)) /after_step.
rewrite /after_step /= => long.
have [waits place] : x.`status <> Accepted /\ size x.`state = checked_place c.
- move: long; rewrite /r.
  have /= [[_ ->]|[[_ [_ ->]]|[added sent [[waits _] ->]]]] :=
    react_cases (public_values_in v n) (key_from value g n) tag x m;
    rewrite /proceed /reject //= size_rcons.
  by move: short waits; move: (checked_place c) (size _); clear; smt().
case: (x.`role = c) => [role|other].
- apply/negP => ->>; apply goes; rewrite /stops is_send /input_of /get_as_Send /awaits_finished /= alive -/x.
  by rewrite place role; move: ready waits; rewrite -/x; clear; smt().
have /= := finished_step (public_values_in v n) (key_from value g n) tag x m (opposite c) waits place.
rewrite (_ : x.`role = opposite c) /=; first by move: other; clear; smt().
rewrite -/r => ->; rewrite nth_rcons place /= -cats1 take_size_cat // /tag /request /= -/x.
by rewrite -/(checked_place c) -place take_size; move: other; clear; smt().
qed.

lemma deviates_safe v p u pk value g : forges p.`branch => in_order v g =>
  before_finished (checker p.`branch) p.`target value g =>
  deviates p u pk g => safe (checker p.`branch) p.`target u pk g.
proof.
move=> forging order; rewrite /deviates /misses; have [-> ->] /= := forging_plan p forging.
move: (checker _) => c before [[to [wrong sent]]|gone].
- by do 3!right; left; exists to; rewrite sent /=; move: wrong; clear; smt().
case: (authenticates c) => [checks|never]; last by left; rewrite never.
case: (accepted g p.`target (checks_at c)) => [[alive [_]]|early]; last by right; left; rewrite gone early.
rewrite (has_checked _ c checks (shape_of v g _ order alive)) => /(before _ alive) /= other.
by right; right; left; rewrite alive /=; left; move: other; case: (_ = c).
qed.

(* The query at which the embedded machine stops. The real one checks the Finished. *)
lemma at_finished v v' p u value border pk s k q guess :
  let c = checker p.`branch in
  forges p.`branch => sound v s => s.`delivered = None => stops p.`target s.`ledger q =>
  !deviates p u pk s.`ledger =>
  safe c p.`target u pk (serve v border value s.`ledger k q).`1 \/
  verdict p u value (advance v' border p.`target value s k q).`1 guess.
proof.
move=> c forging ^ ok [order _] running ^ stopped [is_send [input ^ waits [alive [place status]]]] on_plan.
have [kem is_sender] := forging_plan p forging.
have shape := shape_of v _ _ order alive.
have may : may_send s.`ledger p.`target (input_of q).
- by rewrite /may_send /= alive status input /=; move: shape status; clear; smt().
have order' := serve_in_order v border value _ k q order.
case: (collisions s.`ledger = [] /\ authenticates c /\ (session s.`ledger p.`target).`role = c); last first.
- move=> void; left; apply (grows_safe v _ _ _ _ _ _ order order' (serve_grows _ _ _ _ _ _)).
  by move: void; rewrite !negb_and => -[|[]] wrong; rewrite /safe /has_failed alive wrong.
case=> distinct [checks role]; move: place; rewrite role => place.
have [# first_stage _ _ length used _] := checking_stage c checks.
move: order'; rewrite /advance /= running stopped /=; pose s' := mk_simulation _ _ _.
have -> : (serve v border value s.`ledger k q).`1 =
  record_step s.`ledger p.`target (reaction_to v value s.`ledger p.`target (input_of q)).
- by rewrite {1}is_send /= may.
have /= := finished_step (public_values_in v p.`target) (key_from value s.`ledger p.`target)
  (fun r => value (request s.`ledger p.`target (Tag r))) _ (input_of q) _ _ place; first by rewrite status.
rewrite role (_ : c <> opposite c) /=; first by clear; smt().
rewrite /reaction_to -/(last_request p s); move: (react _ _ _ _ _) => r.
case: (from_wire (key_from value s.`ledger p.`target) (size (session s.`ledger p.`target).`state)
  (input_of q) =
  Some (Finished (value (last_request p s)))) => [genuine next order'|_ [rejects next] _]; last first.
- left; right; right; left; rewrite live_after_step session_after_step //= alive /=.
  by right; rewrite /after_step /= rejects next place.
case: (was_sent s.`ledger p.`target (value (last_request p s))) => [[m [alive' [+ +]]]|new].
- rewrite role place -/(checked_place c) => other state.
  have long : checked_place c < size (session s.`ledger m).`state.
  + have := size_take_le (checked_place c + 1) (session s.`ledger m).`state.
    have := congr1 size _ _ state; rewrite size_rcons place size_take; first by clear; smt().
    by rewrite -/(checked_place c); move: (checked_place c) (size _); clear; smt().
  have differ : p.`target <> m by apply/negP => same; move: other; rewrite -same role.
  
  have := has_checked _ c checks (shape_of v _ p.`target order' _); first by rewrite live_after_step.
  rewrite session_after_step //= {2}/after_step /= next size_rcons place ltzS /= => staged.
  left; do 4!right; exists m.
  rewrite /partners /same_sid /accepted !live_after_step !session_after_step // differ alive alive' /=.
  rewrite staged first_stage (has_checked _ c checks (shape_of v _ m order alive')) long.
  rewrite /sid /stage_messages /after_step /= length state next role (eq_sym c) other /=.
  by rewrite take_oversize // size_rcons place.
right; have /= [peer [named [_ sent]]] := awaiting_peer v _ _ order waits _; first by rewrite role.
have [<<- honest] : peer = u /\ !(u \in s.`ledger.`corrupted).
- move: on_plan; rewrite /deviates /misses kem is_sender alive /= negb_or negb_exists /= =>
    -[/(_ (peer, v.`public_key LongTerm peer))].
  by rewrite sent /=; clear; smt().
rewrite /verdict /bet /on_course /says /is_attempt /peer_of /peer_corrupted forging kem /=.
have -> : last_request p s' = last_request p s by reflexivity.
by rewrite /s' /= genuine /get_as_Finished /= waits role checks distinct named /= honest new.
qed.
