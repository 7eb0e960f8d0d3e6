(* The books stay in order, whatever the keys are. *)
require import AllCore FMap List.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans.

op may_be_run (x : session) = x.`run \in runs /\ (x.`role = Responder => x.`received <> None).

op [smt_opaque] in_order (b : books) =
  (forall it x, b.`sessions.[it] = Some x => x.`run = it /\ may_be_run x) /\
  (forall x, x \in b.`keyed =>
     b.`sessions.[x.`run] = Some x /\ x.`received <> None /\ x.`setting.`peer <> Party (host x)) /\
  (forall x, x \in b.`revealed => x \in b.`keyed) /\
  (forall it a, b.`accepted.[it] = Some a =>
     a.`who.`run = it /\ a.`who \in b.`keyed /\ forall y, y \in a.`keyed_before => y \in b.`keyed) /\
  forall a, b.`tested = Some a => b.`accepted.[a.`who.`run] = Some a.

(* A session changes only when an initiator is given its packet. *)
op goes_on (y x : session) =
  y = x \/ (y.`received = None /\ y.`run = x.`run /\ y.`role = x.`role /\ y.`setting = x.`setting).

op is_subject (b : books) (q : query) (x : session) =
  may_be_run x /\ (forall y, b.`sessions.[x.`run] = Some y => goes_on y x) /\
  (derives_keys q => x.`received <> None) /\
  (get_as_Reveal q <> None \/ (accepts_keys q /\ !derives_keys q) => x \in b.`keyed) /\
  (accepts_keys q => x.`run \notin b.`accepted) /\
  (get_as_ReadResponse q <> None => x.`role = Initiator) /\
  (get_as_Respond q <> None \/ get_as_ReadConfirmation q <> None => x.`role = Responder).

lemma subject_is b q x : in_order b => subject b q = Some x => is_subject b q x.
proof.
rewrite /is_subject /derives_keys /accepts_keys /get_as_Respond /get_as_ReadResponse.
rewrite /get_as_ReadConfirmation /get_as_Reveal => -[sessions [keyed [_ [accepted _]]]].
case: q => //= [it c|it c p|it p|it|it|it]; rewrite /start /session_if /=; 1,2: smt().
- case _: (b.`sessions.[it]) => [//|y found] /=; have [run_y may] := sessions it y found.
  case: (y.`role = Initiator /\ y.`received = None) => //= -[initiates waits] <-.
  rewrite /may_be_run /goes_on /= run_y found /= domE.
  suff : b.`accepted.[it] = None by case: may; rewrite run_y; clear sessions keyed accepted => /#.
  case _: (b.`accepted.[it]) => [//|a known]; have [run_a [/keyed + _]] := accepted it a known.
  by rewrite run_a found /=; move: waits; clear => /#.
- smt().
- smt().
smt().
qed.

op may_succeed (b : books) (q : query) (success : bool) =
  success => subject b q <> None /\
    (derives_keys q => (oget (subject b q)).`setting.`peer <> Party (host (oget (subject b q)))).

lemma succeeds_may o keys b q : may_succeed b q (succeeds o keys b q).
proof.
rewrite /may_succeed /succeeds; case: (subject b q) => //= x passed derives.
have : has_peer (view_of o x).
- by move: derives passed; rewrite /derives_keys /get_as_Respond /get_as_ReadResponse; case: q => //= /#.
by apply contra => own; rewrite /view_of /= own.
qed.

lemma no_books_in_order : in_order no_books.
proof. by rewrite /in_order /no_books /=; smt(emptyE). qed.

lemma advance_in_order b q success : in_order b => may_succeed b q success => in_order (advance b q success).
proof.
move=> order; have := subject_is b q; rewrite order /may_succeed /advance.
case: (subject b q) => [_ /= ->|x /= /(_ x _) //]; first by rewrite /in_order /=; exact order.
rewrite /is_subject; move: (derives_keys q) (accepts_keys q) (get_as_Reveal q <> None) => derives accepts reveals.
move=> [#] ? later ? ? ? _ _ ?; move: order; rewrite {1}/in_order => [#] sessions keyed revealed accepted tested.
rewrite /in_order /=; do !split.
- by clear keyed revealed accepted tested; smt(get_setE).
- by clear sessions revealed accepted tested; smt(get_setE).
- by clear sessions keyed accepted tested => /#.
- by clear sessions keyed revealed tested; smt(get_setE).
by clear sessions keyed revealed accepted; smt(get_setE).
qed.

lemma test_in_order b it : in_order b => in_order (note_test b it).
proof.
rewrite /in_order /note_test /= => [#] ? ? ? accepted _; do !(split; first done).
by move=> a found; have [-> _] := accepted it a found.
qed.

lemma tested_is_keyed b : in_order b => b.`tested <> None =>
  (oget b.`tested).`who \in b.`keyed /\ forall y, y \in (oget b.`tested).`keyed_before => y \in b.`keyed.
proof. by rewrite /in_order => [#] _ _ _ accepted; case: (b.`tested) => // a /(_ a _) // /accepted. qed.

(* ---- A plan that has failed stays so ---- *)

lemma failedE kn b : in_order b => has_failed kn b <=>
  has (mem (hidden_secrets kn.`plan)) b.`leaked \/ exists it x, b.`sessions.[it] = Some x /\ is_off_plan kn x.
proof.
case=> sessions _; rewrite /has_failed /=; case: (has _ b.`leaked) => //=.
split=> [/#|[it x] [found off]]; have := sessions it x found.
by move: off; rewrite /is_off_plan /uses_hidden_ephemeral /=; smt().
qed.

lemma failure_ignores_success kn b q success :
  has_failed kn (advance b q success) = has_failed kn (advance b q false).
proof. done. qed.

lemma failure_ignores_test kn b it : has_failed kn (note_test b it) = has_failed kn b.
proof. done. qed.

lemma stays_off_plan kn y x : goes_on y x => is_off_plan kn y => is_off_plan kn x.
proof. by case=> [-> //|[#] ? ? ? ?]; rewrite /is_off_plan /uses_hidden_ephemeral /host /= /#. qed.

lemma stays_failed kn b q success : in_order b => has_failed kn b => has_failed kn (advance b q success).
proof.
move=> order; rewrite failure_ignores_success !failedE //; first exact advance_in_order.
case=> [leaked|[it y] [found off]]; [by left; rewrite /advance /= /# | right].
have := subject_is b q; rewrite order /advance /=; case: (subject b q) => [/#|x /= /(_ x _) // [_ [later _]]].
by exists it (if it = x.`run then x else y); rewrite get_setE; smt(stays_off_plan).
qed.

lemma subject_on_plan kn b q x : in_order b => !has_failed kn (advance b q false) => subject b q = Some x =>
  !is_off_plan kn x.
proof.
move=> order + found; rewrite failedE; first exact advance_in_order.
by apply contra => off; right; exists x.`run x; rewrite /advance /= found /= get_set_sameE.
qed.

lemma keyed_on_plan kn b x : in_order b => !has_failed kn b => x \in b.`keyed =>
  may_be_run x /\ x.`received <> None /\ !is_off_plan kn x.
proof. by move=> order; rewrite failedE //; case: order => sessions [keyed _] ? /keyed /#. qed.

(* ---- What is written stays ---- *)

lemma subject_is_given b q x y : in_order b => subject b q = Some x =>
  b.`sessions.[x.`run] = Some y => y.`received <> None => y = x.
proof. by move=> order /(subject_is _ _ _ order) [_ [later _]] /later /#. qed.

lemma subject_is_new b q x y : in_order b => subject b q = Some x => derives_keys q => y \in b.`keyed =>
  y.`run <> x.`run.
proof.
move=> [sessions [keyed _]] + + /keyed [#] + + _; clear keyed.
rewrite /derives_keys /get_as_Respond /get_as_ReadResponse; case: q => //= [it c p|it p].
- by rewrite /start /=; clear => /#.
by rewrite /session_if; case _: (b.`sessions.[it]) => //= z ^ /sessions [+ _]; clear => /#.
qed.

lemma one_keyed_session b x y : in_order b => x \in b.`keyed => y \in b.`keyed => x.`run = y.`run => x = y.
proof. by move=> [_ [keyed _]] /keyed [+ _] /keyed [+ _]; clear => /#. qed.

lemma stays_keyed b q success x : x \in b.`keyed => x \in (advance b q success).`keyed.
proof. by rewrite /advance /= /#. qed.

lemma stays_given b q success it y : in_order b => b.`sessions.[it] = Some y => y.`received <> None =>
  (advance b q success).`sessions.[it] = Some y.
proof.
move=> order; have := subject_is_given b q; rewrite order /advance /=.
by case: (subject b q) => //= x /(_ x y); rewrite get_setE /#.
qed.

lemma stays_accepted b q success it : in_order b => may_succeed b q success => it \in b.`accepted =>
  (advance b q success).`accepted.[it] = b.`accepted.[it].
proof.
move=> order; have := subject_is b q; rewrite order /may_succeed /advance /=.
by case: (subject b q) => [_ /= -> //|x /= /(_ x _) // [_ [_ [_ [_ [+ _]]]]]]; smt(get_setE).
qed.

(* ---- The sessions so far: for each run, the one before its packet and the one after ---- *)

type sessions = (run, session) fmap.

op [smt_opaque] is_seen (m : sessions) (x : session) = may_be_run x /\ oapp (goes_on x) false m.[x.`run].

op seen_in (m : sessions) =
  allpairs (fun it waits => if waits then {| (oget m.[it]) with received = None |} else oget m.[it]) runs [true; false].

lemma seen_is_listed m x : is_seen m x => x \in seen_in m.
proof.
move=> [[is_run _]]; case _: (m.[x.`run]) => //= y found later; apply/allpairsP; exists (x.`run, x <> y).
by rewrite /= is_run found /=; move: later; rewrite /goes_on; clear; case: (x = y) => //= /#.
qed.

lemma subject_is_seen b q success : in_order b => subject b q <> None =>
  is_seen (advance b q success).`sessions (oget (subject b q)).
proof.
move=> order; rewrite /is_seen /advance /=; case _: (subject b q) => //= x /(subject_is _ _ _ order) [-> _].
by rewrite get_set_sameE.
qed.

lemma keyed_is_seen b x : in_order b => x \in b.`keyed => is_seen b.`sessions x.
proof. by rewrite /is_seen => -[sessions [keyed _]] /keyed [^ /sessions [_ ->] ->]. qed.

lemma stays_seen b q x : in_order b => is_seen b.`sessions x => is_seen (advance b q false).`sessions x.
proof.
rewrite /is_seen /advance /= => order [-> +]; case _: (subject b q) => //= y /(subject_is _ _ _ order) [_ [later _]].
rewrite get_setE; case: (x.`run = y.`run) => // ->; case: (b.`sessions.[y.`run]) later => //= z /(_ z) /=.
by rewrite /goes_on; clear => /#.
qed.

lemma sessions_ignore_success b q success : (advance b q success).`sessions = (advance b q false).`sessions.
proof. by rewrite /advance. qed.
