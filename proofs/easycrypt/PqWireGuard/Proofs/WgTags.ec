(* The simulator for authentication, one query at a time. It never asks for the key that it tests, and
   with the real key it answers as the challenger does. *)
require import AllCore FMap List Distr.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans WgSimulator WgReductions.
require import WgPlaces WgBooks WgSimulation WgTesting.

(* ---- A tag stands for its key ---- *)

op is_for (r : role) (q : query) =
  (get_as_ReadResponse q <> None => r = Initiator) /\
  (get_as_Respond q <> None \/ get_as_ReadConfirmation q <> None => r = Responder).

lemma side_known kn x : (view_known kn x).`side = x.`role.
proof. by rewrite /view_known /view_of. qed.

lemma passes_by_tag v k rest q : accepts_keys q => is_for v.`side q =>
  let others = overlay k (behead (check_labels q)) rest in
  (claimed_tag v others q).`1 = checked_data v k /\
  passes v k q = (passes_but_for_tag v others q /\
    (claimed_tag v others q).`2 = seal (k (checked_label v.`side)) (checked_data v k) None).
proof. by case: v => -[] ? ? ? ? ? ? ? ? ? ?; case: q => *; cbv delta. qed.

op own_tag (v : view) (k : schedule) = seal (k (sent_label v.`side)) (sent_data v k) None.

lemma runs_with_tag v k rest own q : derives_keys q \/ accepts_keys q => is_for v.`side q =>
  let others = overlay k (labels_but_sent v.`side) rest in
  sent_data v others = sent_data v k /\
  passes_with (if derives_keys q then own else own_tag v k) v others q = passes v k q /\
  reply v k q = if derives_keys q then Sent (packet_with (own_tag v k) v others) else Accepted.
proof. by case: v => -[] ? ? ? ? ? ? ? ? ? ?; case: q => *; cbv delta. qed.

lemma refused o keys b q : derives_keys q \/ accepts_keys q => answer_to o keys b q false = Refused.
proof.
by rewrite /answer_to /derives_keys /accepts_keys /get_as_Respond /get_as_ReadResponse /get_as_ReadConfirmation;
  case: q.
qed.

lemma final_check_is kn b q : in_order b => is_final_check kn b q =>
  let x = oget (subject b q) in
  subject b q = Some x /\ x.`run = sender kn.`plan /\ x.`received <> None /\ is_for x.`role q /\ !is_heard kn x /\
  forall l, l \in behead (check_labels q) =>
    l <> checked_label x.`role /\ (l = sent_label x.`role => x \in b.`keyed).
proof.
rewrite /is_final_check /is_heard; have := subject_is b q; case: (subject b q) => //= x /(_ x) + order [#] _ accepts <-.
rewrite order /is_subject /is_for accepts /= => [#] _ _ + + _; case: order => _ [/(_ x) + _]; move: accepts.
rewrite /check_labels /accepts_keys /derives_keys /checked_label /sent_label /hello_labels.
by rewrite /get_as_Respond /get_as_ReadResponse /get_as_ReadConfirmation; case: q => //= /#.
qed.

lemma heard_step_is kn b q : in_order b => uses_heard_tag kn b q =>
  let x = oget (subject b q) in
  subject b q = Some x /\ is_for x.`role q /\ if derives_keys q then !has (is_heard kn) b.`keyed else x \in b.`keyed.
proof.
rewrite /uses_heard_tag => order; case _: (subject b q) => //= x found [heard kind].
have [_ [_ [_ [is_keyed [_ role]]]]] := subject_is _ _ _ order found; split; first exact role.
case: (derives_keys q) => derives; last by apply is_keyed; move: kind; rewrite derives /= => ->.
apply/hasPn => y /(subject_is_new _ _ _ _ order found derives); move: heard; rewrite /is_heard.
by move: (slot_of _ x) (slot_of _ y); clear => /#.
qed.

lemma heard_step_may kn (keys : session -> schedule) b q own : subject b q <> None =>
  may_succeed b q (passes_with own (view_known kn (oget (subject b q))) (keys (oget (subject b q))) q).
proof.
rewrite /may_succeed /passes_with => found + /=; rewrite found /= => + derives; rewrite derives /= => passed.
have [] // := succeeds_may (outputs_known kn) keys b q _; last by move=> _; apply.
by rewrite /succeeds; move: passed; case: (subject b q) found.
qed.

(* The sender, once it has its packet. Its keys do not change any more. *)
op is_settled (kn : knowledge) (b : books) (x : session) =
  b.`sessions.[sender kn.`plan] = Some x /\ x.`received <> None.

lemma stays_settled kn b q success x : in_order b => is_settled kn b x => is_settled kn (advance b q success) x.
proof. by move=> order [found given]; rewrite /is_settled (stays_given _ _ _ _ x). qed.

lemma settled_is_checked kn b q success : in_order b => is_final_check kn b q =>
  is_settled kn (advance b q success) (oget (subject b q)) /\
  forall x, is_settled kn b x => x = oget (subject b q).
proof.
move=> order /(final_check_is _ _ _ order) /= [#] found run_x given _ _ _; rewrite /is_settled -run_x; split.
- by rewrite /advance /= (: subject b q <> None) 1:found //= get_set_sameE.
by move=> x []; apply (subject_is_given b q).
qed.

lemma checking_ends (K <: KeyOracle) (C <: Checker) : islossless K.get => islossless C.seal => islossless C.check =>
  islossless Checking(K, C).step /\ islossless Checking(K, C).ask /\ islossless Checking(K, C).test.
proof.
by move=> get_ll ? ?; have fetch_ll := fetch_ends K get_ll; do !split; islossless; apply random_key_lossless.
qed.

lemma tested_key_ends :
  islossless Checking(KnownKeys, ByTestedKey(KnownKeys)).step /\
  islossless Checking(KnownKeys, ByTestedKey(KnownKeys)).ask /\
  islossless Checking(KnownKeys, ByTestedKey(KnownKeys)).test.
proof.
by apply (checking_ends KnownKeys (ByTestedKey(KnownKeys)) get_ends); islossless; apply random_key_lossless.
qed.

hoare draw_gives x' l' key log : ByTestedKey(KnownKeys).draw :
  x = x' /\ l = l' /\ Deception.tested_key = key /\ KnownKeys.tested = log ==>
  Deception.tested_key = Some res /\ (KnownKeys.real => res = odflt (KnownKeys.keys x' l') key) /\
  KnownKeys.tested = if key = None then (x', l') :: log else log.
proof. by proc; if; inline *; auto => /#. qed.

(* ---- What the key oracle is asked ---- *)

op is_harmless (kn : knowledge) (b : books) (r : request) =
  (r.`2 = sent_label r.`1.`role => r.`1 \in b.`keyed /\ !is_heard kn r.`1) /\
  (r.`2 = checked_label r.`1.`role => !(hides_sent kn.`plan /\ r.`1.`run = sender kn.`plan)).

(* The key of the sender's check, or of the wrong partner's tag. *)
op is_target (kn : knowledge) (b : books) (r : request) =
  (is_settled kn b r.`1 /\ r.`2 = checked_label r.`1.`role) \/
  (r.`1 \in b.`keyed /\ is_heard kn r.`1 /\ r.`2 = sent_label r.`1.`role).

op [smt_opaque] is_discreet (kn : knowledge) (b : books) (key : key option) (asked tested : request list) =
  all (is_harmless kn b) asked /\ if key = None then tested = [] else exists r, tested = [r] /\ is_target kn b r.

lemma stays_discreet kn b q success key asked tested : in_order b =>
  is_discreet kn b key asked tested => is_discreet kn (advance b q success) key asked tested.
proof.
move=> order [/allP harmless one]; split.
- by apply/allP => r /harmless; rewrite /is_harmless; have := stays_keyed b q success r.`1; clear => /#.
move: one; case: (key = None) => [//|_ [r] [-> target]]; exists r; move: target; rewrite /is_target /=.
by case=> [[/(stays_settled _ _ q success _ order) -> ->] //|[#] /(stays_keyed _ q success) -> -> ->].
qed.

lemma ask_discreetly kn b key asked more tested : is_discreet kn b key asked tested =>
  all (is_harmless kn b) more => is_discreet kn b key (asked ++ more) tested.
proof. by rewrite /is_discreet all_cat => -[-> ->]. qed.

lemma test_discreetly kn b key k asked tested r : is_discreet kn b key asked tested => is_target kn b r =>
  is_discreet kn b (Some k) asked (if key = None then r :: tested else tested).
proof. by rewrite /is_discreet => -[-> +] ? /=; case: (key = None) => [_ ->|//]; exists r. qed.

lemma ask_is_harmless kn b q success : in_order b => may_succeed b q success =>
  !is_final_check kn b q => !uses_heard_tag kn b q =>
  all (is_harmless kn (advance b q success)) (requests_of b q success).
proof.
move=> order; rewrite allP /may_succeed /is_final_check /uses_heard_tag =>
  may other unheard [y l] /mem_requests_of [->].
move: may other unheard; have := subject_is b q; rewrite order /is_harmless /advance /=.
case: (subject b q) => [_ /= -> //|x /= /(_ x) /= [_ [_ [_ [+ [_ +]]]]] _].
rewrite /check_labels /reply_labels /accepts_keys /derives_keys /checked_label /sent_label /hello_labels
  /final_labels.
rewrite /get_as_Initiate /get_as_Respond /get_as_ReadResponse /get_as_ReadConfirmation /get_as_CookieKeys.
by rewrite /get_as_Reveal; move: (is_heard kn x) => heard; case: q => //= /#.
qed.

lemma others_are_harmless kn b rs : (forall y l, (y, l) \in rs => l <> Kappa9 /\ l <> Kappa10) =>
  all (is_harmless kn b) rs.
proof. by move=> other; apply/allP => -[y l] /other; rewrite /is_harmless /sent_label /checked_label /#. qed.

hoare step_is_discreet known : Checking(KnownKeys, ByTestedKey(KnownKeys)).step :
  Simulation.kn = known /\ in_order Simulation.books /\ Deception.victim = None /\
  is_discreet known Simulation.books Deception.tested_key KnownKeys.asked KnownKeys.tested ==>
  in_order Simulation.books /\
  is_discreet known Simulation.books Deception.tested_key KnownKeys.asked KnownKeys.tested /\
  (Deception.victim <> None => hides_sent known.`plan /\ is_settled known Simulation.books (oget Deception.victim)).
proof.
proc; sp; exlim Simulation.books, q => b q'; pose x' := oget (subject b q'); if; [|if]; last first.
- ecall (ask_gives known KnownKeys.keys b q' KnownKeys.asked); auto => |> &1 order discreet other unheard.
  by rewrite advance_in_order ?succeeds_may //= ask_discreetly ?stays_discreet ?ask_is_harmless ?succeeds_may.
- inline Checking(KnownKeys, ByTestedKey(KnownKeys)).final_check ByTestedKey(KnownKeys).check; wp.
  seq 6 : (Simulation.books = b /\ in_order b /\ is_final_check known b q' /\ q0 = q' /\ x = x' /\
           is_discreet known (advance b q' false) Deception.tested_key KnownKeys.asked KnownKeys.tested).
  - wp; ecall (fetch_gives KnownKeys.keys (requests x' (behead (check_labels q'))) witness KnownKeys.asked).
    auto => |> &1 order discreet /(final_check_is _ _ _ order) /= [#] _ _ _ _ unheard labels.
    rewrite /x' /=; apply/(stays_discreet _ _ _ _ _ _ _ order)/(ask_discreetly _ _ _ _ _ _ discreet)/allP => -[y l].
    rewrite mem_requests /is_harmless.
    by move=> [-> /labels [-> +]] /=; rewrite unheard.
  conseq (: _ ==> is_discreet known (advance b q' false) Deception.tested_key KnownKeys.asked KnownKeys.tested).
  - move=> &1 [#] -> order check -> -> _ ? ? ? /= ->; rewrite advance_in_order //=.
    have [settled _] := settled_is_checked _ _ _ false order check; case: check => -> _.
    by move: (_ /\ omap _ _ <> _) => [].
  if => //; wp; ecall (draw_gives x' (checked_label x'.`role) Deception.tested_key KnownKeys.tested).
  auto => |> &1 order check discreet _ k _; apply test_discreetly => //; left.
  by have [settled _] /= := settled_is_checked _ _ _ false order check.
inline Checking(KnownKeys, ByTestedKey(KnownKeys)).heard_step ByTestedKey(KnownKeys).seal; wp.
seq 5 : (Simulation.books = b /\ in_order b /\ uses_heard_tag known b q' /\ q0 = q' /\ x = x' /\
         Deception.victim = None /\ may_succeed b q' success /\
         is_discreet known (advance b q' success) Deception.tested_key KnownKeys.asked KnownKeys.tested).
- wp; ecall (fetch_gives KnownKeys.keys (requests x' (labels_but_sent x'.`role)) witness KnownKeys.asked).
  auto => @/x' |> &1 order discreet _ [found [heard _]]; split.
  - exact (heard_step_may known (learn _ _ _)).
  apply/(stays_discreet _ _ _ _ _ _ _ order)/(ask_discreetly _ _ _ _ _ _ discreet)/allP => -[y l].
  rewrite mem_requests /is_harmless /=.
  move: heard; rewrite /is_heard -/x' => [#] _ _ other _ [->]; rewrite other.
  by rewrite /labels_but_sent /hello_labels /sent_label /checked_label; case: (x'.`role) => /=; clear => /#.
if; last by auto => |> *; apply advance_in_order.
wp; ecall (draw_gives x' (sent_label x'.`role) Deception.tested_key KnownKeys.tested).
auto => @/x' |> &1 order [_ [heard _]] + + passed; rewrite passed => may discreet derives k _.
split; first exact advance_in_order.
by apply (test_discreetly _ _ _ _ _ _ _ discreet); right; rewrite /advance /= derives.
qed.

lemma check_is_apart kn keys b x key asked tested : in_order b => hides_sent kn.`plan => is_settled kn b x =>
  is_discreet kn b key asked tested => is_alone kn keys x b.`keyed =>
  marks_apart (marks kn keys asked) (marks kn keys tested).
proof.
move=> [sessions _] sent [^ found /sessions [run_x _] _] [/allP harmless one] /allP /= alone; clear sessions.
move: one; case: (key = None) => [_ -> //|_ [[z l]] [-> target]].
have mark : mark_of (slot_of kn z) (keys z) l = Some (sent_slot x, keys x Tau, checked_label x.`role).
- case: target => /= [[[+ _] ->]|[#] /alone + heard ->].
  - rewrite found /= => <-; rewrite /slot_of /= sent run_x /mark_of /sent_slot /checked_label.
    by case: (x.`role).
  rewrite heard /same_tau /=; case: (z.`role <> x.`role /\ keys z Tau = keys x Tau) => // -[+ same] _; move: heard.
  rewrite /is_heard /mark_of same => [#] _ _ other; rewrite /slot_of /= other /uses_hidden_ephemeral.
  move: sent; rewrite /hides_sent /hides_ephemeral /get_as_HidePsk /get_as_HideSent /get_as_HideEphemeral.
  move: (uses_hidden_ssk _ _ /\ _) => given; case: (kn.`plan) => //=; case: given => //=.
  by rewrite /received_slot /sent_slot /checked_label /sent_label; case: (x.`role); case: (z.`role).
rewrite /marks_apart /marks /= mark /= mapP negb_exists => -[y l'] /=; rewrite /mark_of.
case: (_ /\ _ /\ l' <> Tau) => //=; apply/negP => [#] /harmless + same_slot same_tau label.
have := alone y; rewrite /is_harmless /is_heard /same_tau -label same_tau -same_slot /= sent.
move: same_slot; rewrite /slot_of /= sent /checked_label /sent_label /sent_slot /received_slot /=.
move: (uses_hidden_ssk _ _ /\ _) (uses_hidden_ephemeral _ _) (get_as_HidePsk _ <> None /\ _) => ? ? ?.
by clear; case: (x.`role); case: (y.`role) => /= /#.
qed.

(* ---- The same answers ---- *)

(* The wrong partner y seals under the key that x checks, but with other associated data. *)
op [smt_opaque] seals_other_data (kn : knowledge) (f : session -> schedule) (x y : session) =
  f y (sent_label y.`role) = f x (checked_label x.`role) /\
  sent_data (view_known kn y) (f y) <> checked_data (view_known kn x) (f x).

op [smt_opaque] is_mismatched (kn : knowledge) (f : session -> schedule) (b : books) =
  exists x y, is_settled kn b x /\ y \in b.`keyed /\ is_heard kn y /\ !seals_other_data kn f x y.

lemma is_matched kn f b x y : !is_mismatched kn f b => is_settled kn b x => y \in b.`keyed => is_heard kn y =>
  seals_other_data kn f x y.
proof. by move=> + ? ? ?; apply contraR => ?; exists x y. qed.

(* The tested key and the heard tag are the real ones. *)
op [smt_opaque] tracks (kn : knowledge) (f : session -> schedule) (b : books) (key : key option)
    (heard : (digest * sealed) option) =
  if heard = None
  then !has (is_heard kn) b.`keyed /\
       (key = None \/ exists x, is_settled kn b x /\ key = Some (f x (checked_label x.`role)))
  else exists y, y \in b.`keyed /\ is_heard kn y /\ key = Some (f y (sent_label y.`role)) /\
       heard = Some (sent_data (view_known kn y) (f y), own_tag (view_known kn y) (f y)).

lemma keeps_track kn f b q success key heard : in_order b => tracks kn f b key heard =>
  (success /\ derives_keys q => !is_heard kn (oget (subject b q))) => tracks kn f (advance b q success) key heard.
proof.
rewrite /tracks => order; case: (heard = None) => _; last first.
- by move=> [y] [/(stays_keyed _ q success) ? ?] _; exists y.
move=> [nobody real] other; split; first by move: other; rewrite /advance /=; case: (_ /\ _) => //= ->.
by case: real => [-> //|[x] [? ?]]; right; exists x; rewrite stays_settled.
qed.

lemma tracks_check kn f b q success key heard : in_order b => is_final_check kn b q => tracks kn f b key heard =>
  !is_mismatched kn f (advance b q success) =>
  let x = oget (subject b q) in
  odflt (f x (checked_label x.`role)) key = f x (checked_label x.`role) /\
  omap fst heard <> Some (checked_data (view_known kn x) (f x)) /\
  tracks kn f (advance b q false) (Some (f x (checked_label x.`role))) heard.
proof.
move=> order check + matched /=; have [settled only] := settled_is_checked _ _ _ success order check.
have [settled' _] := settled_is_checked _ _ _ false order check; move: (oget _) settled settled' only => x.
move=> settled settled' only; rewrite /tracks; case: (heard = None) => [-> [nobody real]|_ [y] [#] keyed is_y -> ->] /=.
- split; first by case: real => [-> //|[z] [/only -> ->]].
  by split; [rewrite /advance | exists x].
have [same ->] := is_matched _ _ _ x y matched settled (stays_keyed _ _ _ _ keyed) is_y.
by rewrite same /=; exists y; rewrite stays_keyed // same.
qed.

lemma tracks_seal kn f b q key heard : in_order b => uses_heard_tag kn b q => tracks kn f b key heard =>
  let x = oget (subject b q) in
  if derives_keys q
  then heard = None /\
       (!is_mismatched kn f (advance b q true) => odflt (f x (sent_label x.`role)) key = f x (sent_label x.`role))
  else (oget heard).`2 = own_tag (view_known kn x) (f x).
proof.
move=> order step; have /= [#] _ _ := heard_step_is _ _ _ order step; case: step => _ [is_x _].
rewrite /tracks; case: (derives_keys q) => [derives /hasPn nobody|_ keyed]; case: (heard = None) => _ /=.
- move=> [_ [-> //|[x] [/(stays_settled _ _ q true _ order) settled ->]]] matched.
  have := is_matched _ _ _ _ _ matched settled _ is_x; first by rewrite /advance /= derives.
  by case=> ->.
- by apply/negP => -[y] [/nobody ->].
- by case=> /hasPn /(_ _ keyed).
move=> [y] [#] keyed_y is_y _ ->; rewrite (one_keyed_session b _ _ order keyed keyed_y) //.
by move: is_x is_y; rewrite /is_heard => [#] _ + _ _ [#] _ + _ _ => ->.
qed.

(* What one query does, unless the wrong partner turns out not to be the planned one. *)
op [smt_opaque] follows (kn : knowledge) (f : session -> schedule) (b : books) (q : query) (answer : answer)
    (after : books) (victim : session option) (key : key option) (heard : (digest * sealed) option) =
  let success = succeeds (outputs_known kn) f b q in
  !is_mismatched kn f (advance b q success) =>
  if success /\ is_final_check kn b q then victim = subject b q /\ after.`keyed = b.`keyed
  else victim = None /\ after = advance b q success /\ answer = answer_to (outputs_known kn) f b q success /\
       tracks kn f after key heard.

hoare check_follows known f b q' : Checking(KnownKeys, ByTestedKey(KnownKeys)).final_check :
  q = q' /\ Simulation.kn = known /\ Simulation.books = b /\ KnownKeys.keys = f /\ KnownKeys.real /\
  in_order b /\ is_final_check known b q' /\ tracks known f b Deception.tested_key Deception.heard ==>
  follows known f b q' Refused Simulation.books Deception.victim Deception.tested_key Deception.heard.
proof.
proc; pose x' := oget (subject b q'); pose v' := view_known known x'.
pose others := overlay (f x') (behead (check_labels q')) (witness<:session -> schedule> x').
exlim Deception.tested_key => key; wp; pose k := odflt (f x' (checked_label x'.`role)) key.
seq 5 : (#pre /\ !valid /\ x = x' /\ v = v' /\ keys x' = others /\ claimed = claimed_tag v' others q').
- wp; ecall (fetch_gives f (requests x' (behead (check_labels q'))) witness KnownKeys.asked).
  by auto => @/x' |> *; rewrite learn_requests.
conseq (: _ ==> valid = (passes_but_for_tag v' others q' /\ claimed.`2 = seal k claimed.`1 None) /\
                (Deception.tested_key = key \/ Deception.tested_key = Some k)).
- move=> &1 [#] <- -> _ -> _ _ order check tracked _ -> _ _ -> drawn valid [-> cached]; rewrite /follows /= => matched.
  have /= [#] found _ _ role _ _ := final_check_is _ _ _ order check; have accepts : accepts_keys q' by case: check.
  have /= := tracks_check _ _ _ _ _ _ _ order check tracked matched; rewrite -/x' -/k -/v' => [#] real new still.
  have /= := passes_by_tag v' (f x') (witness<:session -> schedule> x') q' accepts _; first by rewrite side_known.
  rewrite -/others side_known -real => -[-> <-]; rewrite new check /=.
  have -> : succeeds (outputs_known known) f b q' = passes v' (f x') q' by rewrite /succeeds found.
  case: (passes _ _ _) => /=; first by rewrite /advance /= eq_sym.
  by rewrite refused ?accepts //=; case: cached => ->; [apply keeps_track | rewrite real].
if; last by auto => &1 [#] <- -> _ _ _ _ _ _ _ -> -> -> -> _ ->.
inline ByTestedKey(KnownKeys).check; wp; ecall (draw_gives x' (checked_label x'.`role) key KnownKeys.tested).
auto => &1 [#] <- -> _ _ -> -> _ _ _ _ -> -> -> _ -> /=.
by move=> ? ? ? [#] -> -> _.
qed.

hoare heard_step_follows known f b q' : Checking(KnownKeys, ByTestedKey(KnownKeys)).heard_step :
  q = q' /\ Simulation.kn = known /\ Simulation.books = b /\ KnownKeys.keys = f /\ KnownKeys.real /\
  in_order b /\ uses_heard_tag known b q' /\ !is_final_check known b q' /\
  tracks known f b Deception.tested_key Deception.heard ==>
  follows known f b q' res Simulation.books None Deception.tested_key Deception.heard.
proof.
proc; pose x' := oget (subject b q'); pose v' := view_known known x'.
pose others := overlay (f x') (labels_but_sent x'.`role) (witness<:session -> schedule> x').
seq 4 : (#pre /\ x = x' /\ v = v' /\ keys x' = others /\ sent_data v' others = sent_data v' (f x') /\
         success = succeeds (outputs_known known) f b q' /\
         answer_to (outputs_known known) f b q' success =
           if !success then Refused
           else if derives_keys q' then Sent (packet_with (own_tag v' (f x')) v' others) else Accepted).
- wp; ecall (fetch_gives f (requests x' (labels_but_sent x'.`role)) witness KnownKeys.asked).
  auto => |> &1 _ order ^ step [_ [_ kind]] _ tracked; rewrite learn_requests -/x' -/v' -/others.
  have /= [#] found role _ := heard_step_is _ _ _ order step.
  have /= := runs_with_tag v' (f x') (witness<:session -> schedule> x') (oget Deception.heard{1}).`2 q' kind _;
    first by rewrite side_known.
  rewrite side_known -/others (: (if derives_keys q' then (oget Deception.heard{1}).`2 else own_tag v' (f x')) =
                                 (oget Deception.heard{1}).`2).
  - by have /= := tracks_seal _ _ _ _ _ _ order step tracked; case: (derives_keys q') => // _ ->.
  move=> [#] -> -> <- /=; split; first by rewrite /succeeds found.
  by case: (passes _ _ _); [rewrite /answer_to | apply refused].
wp; if; last first.
- auto => &1 [#] -> _ -> _ _ order step other tracked -> -> -> _ is_success answered.
  have /= := tracks_seal _ _ _ _ _ _ order step tracked; rewrite /follows /= -is_success other answered /=.
  move=> sealing idle _; have quiet : !(success{1} /\ derives_keys q') by move: sealing idle; clear => /#.
  by rewrite keeps_track ?quiet //=; move: quiet; case: (success{1}); case: (derives_keys q').
inline ByTestedKey(KnownKeys).seal; wp.
ecall (draw_gives x' (sent_label x'.`role) Deception.tested_key KnownKeys.tested).
auto => &1 [#] -> _ -> -> -> order step other tracked -> -> -> -> is_success + passed derives _ /=.
rewrite passed derives /= => answered k ? ? [#] -> -> _; rewrite /follows /= -is_success passed other answered /=.
have /= := tracks_seal _ _ _ _ _ _ order step tracked; rewrite derives /= => -[_ real] /real ->.
rewrite /tracks /own_tag /v' /x' side_known /=; exists (oget (subject b q')); rewrite side_known /advance /= derives /=.
by case: step.
qed.

lemma step_follows known f b q' : phoare [Checking(KnownKeys, ByTestedKey(KnownKeys)).step :
  q = q' /\ Simulation.kn = known /\ Simulation.books = b /\ KnownKeys.keys = f /\ KnownKeys.real /\
  Deception.victim = None /\ in_order b /\ tracks known f b Deception.tested_key Deception.heard ==>
  follows known f b q' res Simulation.books Deception.victim Deception.tested_key Deception.heard] = 1%r.
proof.
have [ends _] := tested_key_ends.
conseq ends (: _ ==> _) => //; proc; sp; if; first by call (check_follows known f b q'); auto.
if; first by call (heard_step_follows known f b q'); auto.
ecall (ask_gives known f b q' KnownKeys.asked); auto => |> &1 _ order tracked other unheard.
rewrite /follows /= other /= => _; apply keeps_track => // -[/(succeeds_may (outputs_known known) f) [found _] derives].
by move: unheard; rewrite /uses_heard_tag found derives.
qed.
