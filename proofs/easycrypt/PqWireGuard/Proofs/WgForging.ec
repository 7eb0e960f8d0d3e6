(* Authentication: a run that accepts with no partner, or a wrong one, has been given a new tag under a
   key that was never asked for. If that key is random, the tag is a forgery. *)
require import AllCore FMap List Distr.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans WgAssumptions WgSimulator WgReductions.
require import WgSetups WgPlaces WgBooks WgHops WgSimulation WgPlanning WgTesting WgTags.

op is_deceived (p : plan) (s : secrets) (a : acceptance) =
  let kn = real_knowledge p s in
  !has (mem (hidden_secrets p)) a.`leaked_before /\ !is_off_plan kn a.`who /\
  is_alone kn (real_keys p s) a.`who a.`keyed_before /\
  forall y, y \in a.`keyed_before => is_heard kn y => seals_other_data kn (real_keys p s) a.`who y.

op [smt_opaque] is_lost (p : plan) (s : secrets) (b : books) =
  has_failed (real_knowledge p s) b \/ is_mismatched (real_knowledge p s) (real_keys p s) b.

(* The sender will never have been deceived. *)
op [smt_opaque] is_safe (p : plan) (s : secrets) (b : books) =
  oapp (predC (is_deceived p s)) (is_lost p s b) b.`accepted.[sender p].

lemma only_sender_is_off_plan p s y : hides_sent p => is_off_plan (real_knowledge p s) y => y.`run = sender p.
proof.
rewrite /is_off_plan /uses_hidden_ephemeral /= plan_is_known /hides_ephemeral /hides_sent.
by case: p => //= ? ? ? ? [].
qed.

(* A usable plan names the only partner, if there is one. *)
lemma usable_partner j s b p : in_order b => needs_forgery j.`reason => usable_plan j s b = Some p =>
  let a = oget b.`tested in
  b.`tested <> None /\ sent_is_secret a.`leaked_before a.`who /\
  p = sent_plan a.`leaked_before a.`who (wrong_partner p) /\
  forall y, y \in a.`keyed_before =>
    (y.`role <> a.`who.`role /\ by_tau s b y) = (wrong_partner p = Some y.`run) /\
    (wrong_partner p = Some y.`run => same_identifier s b y /\
       sent_data (view_of (outputs_of s) y) (keys_of s y) <>
       checked_data (view_of (outputs_of s) a.`who) (keys_of s a.`who)).
proof.
move=> order + /usable_is [/fitting_is [#] is_tested _ + + [_ [_]]] /=; rewrite is_tested.
case: (j.`reason) => //=.
- rewrite no_partner hasPn => -[alone ->] ->; rewrite /wrong_partner /sent_plan /= => y /alone /=.
  by case: (_ /\ _).
rewrite /is_unusable /= negb_or => wrong plan [unspoilt]; move: wrong plan.
have tells : forall y, y \in (oget b.`tested).`keyed_before => by_tau s b y = same_identifier s b y.
- by move=> y among; apply tau_tells => //; rewrite /compared /= mem_cat among.
rewrite /is_unbound /= is_tested (same_partner (by_tau s b) (same_identifier s b) _ tells).
have [_ keyed] := tested_is_keyed b order is_tested.
case _: (partner _ _) => //= z /partner_is [#] before other same [-> ->] -> /=.
rewrite negb_or negb_exists /wrong_partner /sent_plan /= => -[differ only] y among; rewrite tells //.
have -> : (z.`run = y.`run) = (y = z).
- by apply/eq_iff; split=> [?|-> //]; apply (one_keyed_session b) => //; rewrite ?keyed // eq_sym.
case: (y = z) => [->|second]; first by rewrite other same differ.
by have := only y; rewrite among second /=; case: (_ /\ _).
qed.

lemma usable_is_deceived j s b p : in_order b => needs_forgery j.`reason => usable_plan j s b = Some p =>
  sender p \in b.`accepted /\ !is_safe p s b.
proof.
move=> order reason usable; have [_ [suited _]] := usable_is _ _ _ _ usable.
have /= [#] is_tested secret plan partners := usable_partner _ _ _ _ order reason usable.
have [is_keyed before] := tested_is_keyed b order is_tested.
have /= := sent_plan_fits s b _ _ (wrong_partner p) order is_keyed secret; rewrite -plan => [#] _ unleaked on _.
have [sent is_sender] : hides_sent p /\ sender p = (oget b.`tested).`who.`run.
- by rewrite plan /hides_sent /sender /sent_plan.
have found : b.`accepted.[sender p] = Some (oget b.`tested).
- by rewrite is_sender; case: order => _ [_ [_ [_ ->]]] //; apply some_oget.
have agree : forall y, y \in b.`keyed =>
  real_keys p s y = keys_of s y /\ view_known (real_knowledge p s) y = view_of (outputs_of s) y.
- move=> y keyed_y; have on_y : !is_off_plan (real_knowledge p s) y.
  - apply: contra on => ^ /(only_sender_is_off_plan _ _ _ sent); rewrite is_sender => same.
    by rewrite (one_keyed_session b _ _ order keyed_y is_keyed same).
  case: order => sessions [/(_ y keyed_y) [/sessions [_ may] [given _]] _].
  by rewrite view_agrees //=; apply fun_ext => l; rewrite keys_agree ?given.
have [keys_x view_x] := agree _ is_keyed.
rewrite domE /is_safe found /predC /is_deceived /= unleaked on /is_alone allP /= /is_heard plan_is_known.
split=> y ^ /before /agree [keys_y view_y] /partners [].
- by rewrite /by_tau /same_tau keys_x keys_y => -> _; case: (wrong_partner p = _).
move=> + + [_ [is_y _]]; rewrite is_y /= eqT /seals_other_data keys_x keys_y view_x view_y => -[other _] [same ->] /=.
rewrite (same_keys s y (oget b.`tested).`who) //; first by rewrite /sent_label; case: (y.`role).
by move: other; rewrite /sent_label /checked_label; case: (y.`role); case: ((oget b.`tested).`who.`role).
qed.

lemma stays_lost p s b q success : in_order b => is_lost p s b => is_lost p s (advance b q success).
proof.
move=> order [failed|[x y] [#] ? ? ? ?]; first by left; apply stays_failed.
by right; exists x y; rewrite stays_settled // stays_keyed.
qed.

lemma lost_is_safe p s b q success : hides_sent p => in_order b => may_succeed b q success =>
  sender p \notin b.`accepted => is_lost p s (advance b q success) => is_safe p s (advance b q success).
proof.
move=> sent order may waits lost; rewrite /is_safe lost; move: lost.
rewrite /is_lost failedE ?advance_in_order //; have [sessions _] := advance_in_order b q success order may.
move: sessions may waits; rewrite /is_mismatched /is_settled plan_is_known /advance /may_succeed domE /=.
case: (success /\ accepts_keys q) => [[-> accepts]|_] /=; last by move=> _ _ ->.
rewrite get_setE (: get_as_Leak q = None) /=; first by case: (q) accepts; cbv delta.
move=> + [found _] waits; rewrite found /=; case: (sender p = (oget (subject b q)).`run) => [is_sender|_];
  last by rewrite waits.
move=> sessions; rewrite /predC /is_deceived /= => -[[-> //|[it y] [at off]]|[x y] [#] + _ keyed heard other].
- have [run_y _] := sessions it y at; suff <- : y = oget (subject b q) by rewrite off.
  by move: at; rewrite -run_y (only_sender_is_off_plan p s y) // is_sender get_set_sameE /= => ->.
rewrite is_sender get_set_sameE /= => is_x; apply/negP => [#] _ _ _ /(_ y _ heard); last by rewrite is_x.
move: keyed heard; rewrite /is_heard plan_is_known is_sender; case: (derives_keys q) => //= _.
by case=> [-> //|].
qed.

lemma stays_safe p s b q success : hides_sent p => in_order b => may_succeed b q success =>
  is_safe p s b => is_safe p s (advance b q success).
proof.
move=> sent order may; case: (sender p \in b.`accepted) => [accepted|waits].
- by rewrite /is_safe stays_accepted //; move: accepted; rewrite domE; case: (b.`accepted.[_]).
by rewrite {1}/is_safe (: b.`accepted.[sender p] = None) 1:/# /= => ?; apply/lost_is_safe/stays_lost.
qed.

op [smt_opaque] is_decided (p : plan) (s : secrets) (b : books) = is_lost p s b \/ sender p \in b.`accepted.

lemma stays_decided p s b q success : in_order b => may_succeed b q success =>
  is_decided p s b => is_decided p s (advance b q success).
proof.
move=> order may [lost|accepted]; first by left; apply stays_lost.
by right; rewrite domE stays_accepted.
qed.

lemma decided_ignores_test p s b it : is_decided p s (note_test b it) = is_decided p s b.
proof. by rewrite /is_decided /is_lost failure_ignores_test. qed.

op [smt_opaque] has_won (kn : knowledge) (keys : session -> schedule) (victim : session option) (b : books) =
  victim <> None /\ is_alone kn keys (oget victim) b.`keyed.

lemma alone_learnt kn f victim b keys :
  (victim <> None /\ is_alone kn (learn f (taus (victim_and_others victim b)) keys) (oget victim) b.`keyed) =
  has_won kn f victim b.
proof.
rewrite /has_won /victim_and_others; case: victim => //= x.
by apply/eq_iff/eq_in_all => y among /=; rewrite learn_taus /= ?among.
qed.

(* One query, before anything is decided. *)
lemma undecided_step p s b q answer books victim key heard :
  hides_sent p => suits p s => in_order b => !is_decided p s b =>
  follows (real_knowledge p s) (real_keys p s) b q answer books victim key heard =>
  let success = succeeds (outputs_of s) (keys_of s) b q in
  let after = advance b q success in
  if is_decided p s after then is_safe p s after \/ has_won (real_knowledge p s) (real_keys p s) victim books
  else victim = None /\ books = after /\ answer = answer_to (outputs_of s) (keys_of s) b q success /\
       tracks (real_knowledge p s) (real_keys p s) after key heard.
proof.
move=> sent suited order; rewrite {1}/is_decided negb_or => -[_ waits]; rewrite /follows /=.
have := succeeds_may (outputs_of s) (keys_of s) b q; have /= := step_agrees p s b q suited order.
move: (succeeds (outputs_of s) _ _ _) => success agrees may.
case: (is_lost p s (advance b q success)) => [lost _|^ still]; first by rewrite /is_decided lost lost_is_safe.
rewrite {1}/is_lost negb_or => -[on matched]; have [-> ->] /= := agrees on; rewrite matched /=.
have -> : is_decided p s (advance b q success) = (success /\ is_final_check (real_knowledge p s) b q).
- rewrite /is_decided still /is_final_check plan_is_known sent /advance /=; move: may waits; rewrite /may_succeed.
  by move: (accepts_keys q) (sender p) => ? ?; clear; smt(mem_set).
case: (success /\ is_final_check (real_knowledge p s) b q) => [[passed check] [-> keyed]|_ [#] -> -> -> //].
move: check; rewrite /is_final_check plan_is_known => [#] _ accepts found is_sender.
rewrite /has_won keyed found /is_safe /advance /= passed accepts is_sender /= get_set_sameE /predC /is_deceived /=.
by case: (is_alone _ _ _ _).
qed.

section.

declare module A <: Attacker {-Challenger, -Simulation, -Deception, -KnownKeys, -AeadOracle}.

declare axiom A_ends (O <: Queries {-A}) : islossless O.ask => islossless O.test => islossless A(O).guess.

lemma impersonator_ends (K <: KeyOracle {-A}) (C <: Checker {-A}) :
  islossless K.get => islossless C.seal => islossless C.check => islossless Impersonator(A, K, C).main.
proof.
move=> get_ll seal_ll check_ll; have [#] _ ask_ll test_ll := checking_ends K C get_ll seal_ll check_ll.
by proc; call (fetch_ends K get_ll); call (A_ends (Checking(K, C)) ask_ll test_ll); auto.
qed.

lemma impersonator_keeps_apart known : hoare [Impersonator(A, KnownKeys, ByTestedKey(KnownKeys)).main :
  Simulation.kn = known /\ Simulation.books = no_books /\ Deception.tested_key = None /\
  KnownKeys.asked = [] /\ KnownKeys.tested = [] ==>
  res => marks_apart (marks known KnownKeys.keys KnownKeys.asked) (marks known KnownKeys.keys KnownKeys.tested)].
proof.
proc; ecall (fetch_gives KnownKeys.keys (taus (victim_and_others Deception.victim Simulation.books)) witness
  KnownKeys.asked).
call (: Simulation.kn = known /\ in_order Simulation.books /\
  is_discreet known Simulation.books Deception.tested_key KnownKeys.asked KnownKeys.tested /\
  (Deception.victim <> None => hides_sent known.`plan /\ is_settled known Simulation.books (oget Deception.victim))).
- by proc; sp; if => //; call (step_is_discreet known); auto.
- proc; sp; if => //; wp; ecall (fetch_gives KnownKeys.keys (requests x final_labels) witness KnownKeys.asked).
  auto => |> &1 order discreet *; rewrite test_in_order //=; apply ask_discreetly; first exact discreet.
  by apply others_are_harmless => y l; rewrite mem_requests /final_labels /#.
auto => &1 [#] -> -> -> -> -> /=; rewrite no_books_in_order {1}/is_discreet /=.
move=> asked tested key victim b [#] order discreet settled keys ? [-> ->]; rewrite alone_learnt => -[/settled [? ?]].
apply (check_is_apart _ _ b _ key) => //; apply ask_discreetly => //.
by apply others_are_harmless => y l; rewrite mem_taus /#.
qed.

lemma impersonator_is_planned j' p &m : needs_forgery j'.`reason => hides_sent p =>
  Pr[Planned(A).main(j', j'.`bit) @ &m : res = Some p] <=
    Pr[Stage(Simulator(A)).main(at_step p j' true 0) @ &m : res].
proof.
move=> reason sent; byequiv => //; symmetry; proc; inline Stage(Simulator(A)).with_secrets; wp.
seq 8 4 : (={glob A} /\ Challenger.secrets{2} = s0{1} /\ Challenger.real{2} = j'.`bit /\ j{2} = j' /\
           Challenger.books{2} = no_books /\ Simulation.job{2} = j' /\ a0{1} = at_step p j' true 0 /\
           coins{1} = coins_of s0{1} (sender p) /\ secret{1} = hidden_value p s0{1} coins{1}).
- by wp; rnd{1}; rnd{1}; auto => |>; rewrite random_key_lossless /at_step.
exlim s0{1} => s'; if{1}; last first.
- call{2} (A_ends FromSource _ _); 1,2: by islossless; apply random_key_lossless.
  auto => &1 &2 [#] <- _ -> _ -> _ _ -> _ _ /=; rewrite /at_step /= => unsuited guess books.
  by have := usable_is j' s' books p; rewrite unsuited /=; case: guess.
inline WithKeys(Simulator(A)).main KnownKeys.start Simulator(A, KnownKeys).main.
rcondt{1} ^if; first by auto => |>; rewrite /at_step.
inline Impersonator(A, KnownKeys, ByTestedKey(KnownKeys)).main; wp.
ecall{1} (fetches KnownKeys.keys{1} (taus (victim_and_others Deception.victim{1} Simulation.books{1})) witness
  KnownKeys.asked{1}).
pose known := real_knowledge p s'; pose f := real_keys p s'.
have [#] _ ask_ll test_ll := tested_key_ends.
call (: in_order Challenger.books /\ is_decided p s' Challenger.books,
        Simulation.job{1} = j' /\ Simulation.job{2} = j' /\ Simulation.books{1} = Challenger.books{2} /\
        in_order Challenger.books{2} /\ Challenger.secrets{2} = s' /\ suits p s' /\ Simulation.kn{1} = known /\
        KnownKeys.keys{1} = f /\ KnownKeys.real{1} /\ Challenger.real{2} = j'.`bit /\ Deception.victim{1} = None /\
        tracks known f Simulation.books{1} Deception.tested_key{1} Deception.heard{1},
        is_safe p s' Challenger.books{2} \/ has_won known f Deception.victim{1} Simulation.books{1}).
- exact A_ends.
- proc; rcondt{1} 2; first by auto.
  wp; ecall{1} (step_follows known f Simulation.books{1} (resolved (outputs_of s') q{1})).
  auto => &1 &2 [#] + -> -> -> -> order -> suited -> -> -> -> -> tracked /=.
  rewrite (resolved_agrees p s') order tracked suited ask_keeps_order //= => undecided answer heard key victim books.
  move=> /(undecided_step _ _ _ _ _ _ _ _ _ sent suited order undecided) /=.
  by case: (is_decided _ _ _) => //= [#] -> -> -> ->.
- move=> &2 _; case (is_safe p s' Challenger.books{2}) => safe; first by conseq ask_ll.
  by proc; rcondf 2; auto => |>; rewrite /has_won /#.
- move=> &1; proc; auto => |> &2 order decided; rewrite ask_keeps_order ?stays_decided ?succeeds_may //=.
  by case=> [safe|-> //]; rewrite stays_safe ?succeeds_may.
- proc; sp; if; [by move=> |> | | by auto => |> /#]; wp.
  ecall{1} (fetches f (requests x{1} final_labels) witness KnownKeys.asked{1}).
  auto => &1 &2 [#] _ _ + -> -> -> -> order -> suited -> -> -> -> -> tracked _ may /=.
  rewrite order test_in_order //= => undecided ? -> ? -> ? -> /= ? ? [-> _].
  rewrite decided_ignores_test undecided suited /source (: j'.`reason <> ByPartnersSecret) /=;
    first by case: (j'.`reason) reason.
  split; last exact tracked.
  case: (j'.`bit) => // _; rewrite learn_requests /overlay /final_labels /=.
  have [is_keyed _] := tested_is_keyed _ (test_in_order _ it{2} order) _; first by case: may => _;
    rewrite /note_test /= domE.
  by move: undecided; rewrite /is_decided /is_lost !negb_or => [#] on _ _;
    rewrite /f !(keyed_agree p s' Challenger.books{2}).
- move=> &2 _; case (is_safe p s' Challenger.books{2}) => safe; first by conseq test_ll.
  by proc; rcondf 2; auto => |>; rewrite /has_won /#.
- move=> &1; proc; sp; if => //; auto => |> *.
  by rewrite random_key_lossless test_in_order.
auto => &1 &2 [#] <- -> -> -> -> -> -> -> -> ->; rewrite /at_step /= no_books_in_order => suited.
rewrite -/(real_knowledge p s') -/(real_keys p s') -/known -/f suited /=.
split=> [|_ guess guess' ? heard key victim asked books ? books' related keys ? [-> _]].
- by rewrite /is_decided /is_safe /tracks /no_books /= mem_empty emptyE /=; case: (is_lost _ _ _).
rewrite alone_learnt; move: related; have := usable_is_deceived j' s' books' p; rewrite /is_decided reason.
by move: (usable_plan _ _ _) => found; clear => /#.
qed.

lemma random_key_is_forged j p &m : needs_forgery j.`reason =>
  Pr[Stage(Simulator(A)).main(at_step p j false 0) @ &m : res] <=
  Pr[Forgery(ToAead(A)).main(at_step p j false 0) @ &m : res].
proof.
move=> reason; byequiv => //; proc; inline Stage(Simulator(A)).with_secrets ToAead(A, AeadOracle).forge; wp.
seq 8 5 : (={glob A} /\ s{2} = s0{1} /\ a0{1} = at_step p j false 0 /\ a{2} = a0{1} /\ !result0{1} /\
           AeadOracle.key{2} = None /\ AeadOracle.sealed_with{2} = None /\
           coins{1} = coins_of s0{1} (sender p) /\ secret{1} = hidden_value p s0{1} coins{1}).
- by wp; rnd{1}; rnd{1}; auto => |>; rewrite random_key_lossless /at_step.
if{1}; last first.
- call{2} (impersonator_ends KnownKeys (ByAead(AeadOracle)) get_ends _ _);
    1,2: by islossless; apply random_key_lossless.
  by inline *; auto => |>.
inline WithKeys(Simulator(A)).main KnownKeys.start Simulator(A, KnownKeys).main.
rcondt{1} ^if; first by auto => |>; rewrite /at_step.
have fetch : equiv [Common(KnownKeys).fetch ~ Common(KnownKeys).fetch : ={arg, KnownKeys.keys} ==> ={res}] by sim.
have draw : equiv [ByTestedKey(KnownKeys).draw ~ AeadOracle.draw :
  !KnownKeys.real{1} /\ Deception.tested_key{1} = AeadOracle.key{2} ==>
  ={res} /\ Deception.tested_key{1} = AeadOracle.key{2}] by proc; if => //; inline *; auto => |>.
wp; call (: ={glob A, glob Simulation, KnownKeys.keys} /\ !KnownKeys.real{1} /\ Deception.tested_key{1} = None /\
            AeadOracle.key{2} = None /\ AeadOracle.sealed_with{2} = None ==> res{1} => AeadOracle.forged{2});
  last by inline *; auto => |>; rewrite /at_step.
proc; call fetch.
call (: ={glob Simulation, KnownKeys.keys, Deception.victim, Deception.heard} /\ !KnownKeys.real{1} /\
        Deception.tested_key{1} = AeadOracle.key{2} /\ AeadOracle.sealed_with{2} = omap fst Deception.heard{2} /\
        (Deception.victim{2} <> None => AeadOracle.forged{2})); last 2 first.
- by proc; sp; if => //; wp; call fetch; auto.
- by auto => |> /#.
proc; sp; if; [by move=> |> | | by auto => |>].
inline Checking(KnownKeys, ByTestedKey(KnownKeys)).step Checking(KnownKeys, ByAead(AeadOracle)).step; sp; wp.
if; [by move=> |> | | if; [by move=> |> | | ]]; last first.
- by call (: ={glob Simulation, KnownKeys.keys}); [sim | auto].
- inline Checking(KnownKeys, ByTestedKey(KnownKeys)).final_check Checking(KnownKeys, ByAead(AeadOracle)).final_check.
  seq 6 6 : (#pre /\ ={q1, x, v, keys, valid, claimed} /\ !valid{1}); first by wp; call fetch; auto.
  wp; if => //; last by auto => |>.
  by inline ByTestedKey(KnownKeys).check ByAead(AeadOracle).check AeadOracle.verify; wp; call draw; auto => |> /#.
inline Checking(KnownKeys, ByTestedKey(KnownKeys)).heard_step Checking(KnownKeys, ByAead(AeadOracle)).heard_step.
seq 5 5 : (#pre /\ ={q1, x, v, keys, success}); first by wp; call fetch; auto.
wp; if => //.
by inline ByTestedKey(KnownKeys).seal ByAead(AeadOracle).seal AeadOracle.seal; wp; call draw; auto => |>.
qed.

end section.
