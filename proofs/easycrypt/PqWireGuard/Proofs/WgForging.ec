(* Authentication: a run that accepts without a partner has been given a tag under a key that was
   never asked for. If that key is random, the tag is a forgery. *)
require import AllCore FMap List Distr.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans WgAssumptions WgSimulator WgReductions.
require import WgSetups WgPlaces WgBooks WgHops WgSimulation WgPlanning WgTesting.

(* The key of the tag that a role checks, and of the one that it sends. *)
op checked_label (x : session) = if x.`role = Initiator then Kappa9 else Kappa10.
op sent_label (x : session) = if x.`role = Initiator then Kappa10 else Kappa9.

lemma passes_by_tag v k rest q : accepts_keys q =>
  let others = overlay k (behead (check_labels q)) rest in
  passes v k q = (passes_but_for_tag v others q /\
    (claimed_tag v others q).`2 = seal (k (head witness (check_labels q))) (claimed_tag v others q).`1 None).
proof. by case: q => *; cbv delta. qed.

lemma final_check_is kn b q : in_order b => is_final_check kn b q =>
  let x = oget (subject b q) in
  subject b q = Some x /\ x.`run = sender kn.`plan /\ x.`received <> None /\ x.`run \notin b.`accepted /\
  head witness (check_labels q) = checked_label x /\
  forall l, l \in behead (check_labels q) => l <> checked_label x /\ (l = sent_label x => x \in b.`keyed).
proof.
rewrite /is_final_check; have := subject_is b q; case: (subject b q) => //= x /(_ x) + order [#] _ accepts <-.
rewrite order /is_subject accepts /= => [#] _ _ + + waits; rewrite waits; case: order => _ [/(_ x) + _];
  move: accepts.
rewrite /check_labels /accepts_keys /derives_keys /checked_label /sent_label /hello_labels.
by rewrite /get_as_Respond /get_as_ReadResponse /get_as_ReadConfirmation; case: q => //= /#.
qed.

(* The sender, once it has its packet. Its keys do not change any more. *)
op is_settled (kn : knowledge) (b : books) (x : session) =
  b.`sessions.[sender kn.`plan] = Some x /\ x.`received <> None.

lemma stays_settled kn b q success x : in_order b => is_settled kn b x => is_settled kn (advance b q success) x.
proof. by move=> order [found given]; rewrite /is_settled (stays_given _ _ _ _ x). qed.

lemma settled_is_checked kn b q x : in_order b => is_final_check kn b q =>
  (is_settled kn b x => x = oget (subject b q)) /\ is_settled kn (advance b q false) (oget (subject b q)).
proof.
move=> order /(final_check_is _ _ _ order) /= [#] found run_x given _ _ _; rewrite /is_settled -run_x; split.
- by case; apply (subject_is_given b q).
by rewrite /advance /= (: subject b q <> None) 1:found //= get_set_sameE.
qed.

lemma checking_ends (K <: KeyOracle) (C <: Checker) : islossless K.get => islossless C.check =>
  islossless Checking(K, C).final_check /\ islossless Checking(K, C).ask /\ islossless Checking(K, C).test.
proof.
by move=> get_ll check_ll; have fetch_ll := fetch_ends K get_ll; do !split; islossless; apply random_key_lossless.
qed.

lemma check_ends : islossless ByTestedKey(KnownKeys).check.
proof. by islossless; apply random_key_lossless. qed.

(* ---- What the key oracle is asked ---- *)

op is_harmless (kn : knowledge) (b : books) (r : request) =
  (r.`2 = sent_label r.`1 => r.`1 \in b.`keyed) /\
  (r.`2 = checked_label r.`1 => !(hides_sent kn.`plan /\ r.`1.`run = sender kn.`plan)).

lemma stays_harmless kn b q success asked :
  all (is_harmless kn b) asked => all (is_harmless kn (advance b q success)) asked.
proof. by rewrite !allP => before r /before; rewrite /is_harmless /advance /= /#. qed.

lemma ask_is_harmless kn b q success : in_order b => may_succeed b q success => !is_final_check kn b q =>
  all (is_harmless kn (advance b q success)) (requests_of b q success).
proof.
move=> order; rewrite allP /may_succeed /is_final_check => may other [y l] /mem_requests_of [->].
move: may other; have := subject_is b q; rewrite order /is_harmless /advance /=.
case: (subject b q) => [_ /= -> //|x /= /(_ x) /= [_ [_ [_ [+ [_ +]]]]] _].
rewrite /check_labels /reply_labels /accepts_keys /derives_keys /checked_label /sent_label /hello_labels
  /final_labels.
rewrite /get_as_Initiate /get_as_Respond /get_as_ReadResponse /get_as_ReadConfirmation /get_as_CookieKeys.
by rewrite /get_as_Reveal; case: q => //= /#.
qed.

lemma others_are_harmless kn b rs : (forall y l, (y, l) \in rs => l <> Kappa9 /\ l <> Kappa10) =>
  all (is_harmless kn b) rs.
proof. by move=> other; apply/allP => -[y l] /other; rewrite /is_harmless /sent_label /checked_label /#. qed.

lemma check_is_apart kn keys b x asked : hides_sent kn.`plan => x.`run = sender kn.`plan =>
  all (is_harmless kn b) asked => has_no_partner keys x b.`keyed =>
  marks_apart (marks kn keys asked) (marks kn keys [(x, checked_label x)]).
proof.
move=> sent run_x /allP harmless /hasPn alone.
have slot : slot_of kn x = sent_slot x by rewrite /slot_of /= sent run_x.
have mark : mark_of (sent_slot x) (keys x) (checked_label x) = Some (sent_slot x, keys x Tau, checked_label x).
- by rewrite /mark_of /sent_slot /checked_label; case: (x.`role).
rewrite /marks_apart /marks /= slot mark /= mapP negb_exists => -[y l] /=; rewrite /mark_of.
case: (_ /\ _ /\ l <> Tau) => //=; apply/negP => [#] /harmless + same_slot same_tau label.
have := alone y; move: same_slot; rewrite /is_harmless /same_tau -label same_tau /slot_of /= sent /=.
rewrite /checked_label /sent_label /sent_slot /received_slot.
move: (uses_hidden_ssk _ _ /\ _) (uses_hidden_ephemeral _ _) (get_as_HidePsk _ <> None /\ _) => ? ? ?.
by clear; case: (x.`role); case: (y.`role) => /= /#.
qed.

(* At most one key is tested: that of the sender's check. *)
op one_test (kn : knowledge) (b : books) (victim : session option) (key : key option) (tested : request list) =
  if victim <> None
  then hides_sent kn.`plan /\ (oget victim).`run = sender kn.`plan /\ tested =
    [(oget victim, checked_label (oget victim))]
  else if key = None then tested = []
  else exists x, is_settled kn b x /\ tested = [(x, checked_label x)].

(* ---- The same answers ---- *)

op holds_real_key (kn : knowledge) (f : session -> schedule) (b : books) (key : key option) =
  key = None \/ exists x, is_settled kn b x /\ key = Some (f x (checked_label x)).

lemma keeps_real_key kn f b q success key : in_order b =>
  holds_real_key kn f b key => holds_real_key kn f (advance b q success) key.
proof. by move=> order [->|[x] [? ?]] //; right; exists x; rewrite stays_settled. qed.

lemma checks known f b q' : phoare [Checking(KnownKeys, ByTestedKey(KnownKeys)).final_check :
  q = q' /\ Simulation.kn = known /\ Simulation.books = b /\ KnownKeys.keys = f /\ KnownKeys.real /\
  Deception.victim = None /\ in_order b /\ is_final_check known b q' /\
    holds_real_key known f b Deception.tested_key ==>
  if succeeds (outputs_known known) f b q' then Deception.victim = subject b q' /\ Simulation.books = b
  else Deception.victim = None /\ Simulation.books = advance b q' false /\
       holds_real_key known f Simulation.books Deception.tested_key] = 1%r.
proof.
have [ends _] := checking_ends KnownKeys (ByTestedKey(KnownKeys)) get_ends check_ends.
conseq ends (: _ ==> _) => //; proc; pose x' := oget (subject b q').
seq 4 : (#pre /\ !success /\ x = x' /\ v = view_known known x' /\
         keys x' = overlay (f x') (behead (check_labels q')) (witness<:session -> schedule> x')).
- ecall (fetch_gives f (requests x' (behead (check_labels q'))) witness KnownKeys.asked).
  by auto => |> *; rewrite learn_requests.
seq 1 : (q = q' /\ x = x' /\ Simulation.books = b /\ Deception.victim = None /\ subject b q' = Some x' /\
         success = succeeds (outputs_known known) f b q' /\
         holds_real_key known f (advance b q' false) Deception.tested_key); last by auto => |> /#.
if; last first.
- auto => |> &1.
  move=> _ order check real_key unsuccessful same; have /= [#] found _ _ _ _ _ := final_check_is _ _ _ order check.
  rewrite keeps_real_key //= /succeeds found /= (passes_by_tag _ _ (witness<:session -> schedule> x')) 1:/#.
  by rewrite -same => ->.
inline *; sp; if; auto => |> &1.
- move=> _ order check _ _ same others y _; have /= [#] found _ _ _ label _ := final_check_is _ _ _ order check.
  rewrite /succeeds found /= (passes_by_tag _ _ (witness<:session -> schedule> x')) 1:/# -same others /=.
  do 2!(split; first done).
  by right; exists x'; rewrite label; have [_ ->] := settled_is_checked _ _ _ x' order check.
move=> _ order check real_key _ same others cached;
  have /= [#] found _ _ _ label _ := final_check_is _ _ _ order check.
rewrite keeps_real_key //= /succeeds found /= (passes_by_tag _ _ (witness<:session -> schedule> x')) 1:/# -same
  others /=.
move: real_key; rewrite /holds_real_key cached /= => -[y] [settled ->];
  have [/(_ settled) -> _] := settled_is_checked _ _ _ y order check.
by rewrite label.
qed.

op is_deceived (p : plan) (s : secrets) (a : acceptance) =
  !has (mem (hidden_secrets p)) a.`leaked_before /\ !is_off_plan (real_knowledge p s) a.`who /\
  has_no_partner (keys_of s) a.`who a.`keyed_before.

(* The sender will never have been deceived. *)
op [smt_opaque] is_safe (p : plan) (s : secrets) (b : books) =
  oapp (predC (is_deceived p s)) (has_failed (real_knowledge p s) b) b.`accepted.[sender p].

lemma usable_is_deceived j s b p : in_order b => j.`reason = ByAuthentication => usable_plan j s b = Some p =>
  sender p \in b.`accepted /\ !is_safe p s b.
proof.
move=> order reason /usable_is [/fitting_is + _]; rewrite reason /= => [#] is_tested _ alone secret plan.
have [is_keyed _] := tested_is_keyed b order is_tested.
have /= := sent_plan_fits s b _ _ order is_keyed secret; rewrite -plan => [#] _ unleaked on _.
have found : b.`accepted.[sender p] = Some (oget b.`tested).
- by rewrite plan /sender /sent_plan /=; case: order => _ [_ [_ [_ ->]]] //; apply some_oget.
by rewrite domE /is_safe found /predC /is_deceived /= unleaked on; move: alone; rewrite no_partner.
qed.

lemma failed_is_safe p s b q success : hides_sent p => in_order b => may_succeed b q success =>
  sender p \notin b.`accepted => has_failed (real_knowledge p s) (advance b q success) =>
    is_safe p s (advance b q success).
proof.
move=> sent order may waits failed; rewrite /is_safe failed; move: (failed).
rewrite failedE ?advance_in_order //; have [sessions _] := advance_in_order b q success order may.
move: sessions may waits; rewrite /advance /may_succeed domE /=;
  case: (success /\ accepts_keys q) => [[-> accepts]|_] /=; last first.
- by move=> _ _ ->.
rewrite get_setE (: get_as_Leak q = None) /=; first by case: (q) accepts; cbv delta.
move=> + [found _] waits; rewrite found /=; case: (sender p = (oget (subject b q)).`run) => [is_sender|_];
  last by rewrite waits.
move=> sessions; rewrite /predC /is_deceived /= => -[leak|[it y] [at off]]; first by move: leak;
  rewrite /real_knowledge /knowledge_of /= => ->.
have [run_y _] := sessions it y at; suff <- : y = oget (subject b q) by rewrite off.
suff same : y.`run = sender p by move: at; rewrite -run_y same is_sender get_set_sameE /= => ->.
move: off sent; rewrite /is_off_plan /uses_hidden_ephemeral /real_knowledge /knowledge_of /hides_ephemeral
  /hides_sent /=.
by case: (p) => //= ? ? ? [].
qed.

lemma stays_safe p s b q success : hides_sent p => in_order b => may_succeed b q success =>
  is_safe p s b => is_safe p s (advance b q success).
proof.
move=> sent order may; case: (sender p \in b.`accepted) => [accepted|waits].
- by rewrite /is_safe stays_accepted //; move: accepted; rewrite domE; case: (b.`accepted.[_]).
by rewrite {1}/is_safe (: b.`accepted.[sender p] = None) 1:/# /= => ?; apply/failed_is_safe/stays_failed.
qed.

op [smt_opaque] is_decided (p : plan) (s : secrets) (b : books) =
  has_failed (real_knowledge p s) b \/ sender p \in b.`accepted.

lemma stays_decided p s b q success : in_order b => may_succeed b q success =>
  is_decided p s b => is_decided p s (advance b q success).
proof.
move=> order may [failed|accepted]; first by left; apply stays_failed.
by right; rewrite domE stays_accepted.
qed.

lemma decided_ignores_test p s b it : is_decided p s (note_test b it) = is_decided p s b.
proof. by rewrite /is_decided failure_ignores_test. qed.

op [smt_opaque] has_won (keys : session -> schedule) (victim : session option) (b : books) =
  victim <> None /\ has_no_partner keys (oget victim) b.`keyed.

lemma partner_learnt f x keyed keys : has_no_partner (learn f (taus (x :: keyed)) keys) x keyed =
  has_no_partner f x keyed.
proof. by rewrite /has_no_partner; congr; apply/eq_iff/eq_in_has => y among /=; rewrite learn_taus /= ?among. qed.

(* One query, before anything is decided. *)
lemma undecided_step p s b q : hides_sent p => suits p s => in_order b => !is_decided p s b =>
  let kn = real_knowledge p s in
  let success = succeeds (outputs_of s) (keys_of s) b q in
  let after = advance b q success in
  (is_decided p s after /\ is_safe p s after) \/
  (succeeds (outputs_known kn) (real_keys p s) b q = success /\
   answer_to (outputs_known kn) (real_keys p s) b q success = answer_to (outputs_of s) (keys_of s) b q success /\
   is_decided p s after = (success /\ is_final_check kn b q) /\
   (is_decided p s after => is_safe p s after \/ has_won (real_keys p s) (subject b q) b)).
proof.
move=> sent suited order; rewrite {1}/is_decided negb_or => -[on waits] /=.
have := succeeds_may (outputs_of s) (keys_of s) b q; have /= := step_agrees p s b q suited order.
move: (succeeds (outputs_of s) _ _ _) => success agrees may.
case: (has_failed (real_knowledge p s) (advance b q success)) => [failed|still].
- by left; rewrite /is_decided failed failed_is_safe.
right; have [-> ->] /= := agrees still; rewrite /is_decided still /is_final_check /=.
rewrite plan_is_known sent /is_safe domE /advance /=; move: waits; rewrite domE /= => waits.
case: (success /\ accepts_keys q) => [[passed accepts]|]; last by rewrite waits /#.
have [found _] := may passed; rewrite passed accepts found get_setE /= (eq_sym (sender p)).
case: ((oget (subject b q)).`run = sender p) => [is_sender|_] /=; last by rewrite waits.
have check : is_final_check (real_knowledge p s) b q by rewrite /is_final_check plan_is_known.
have /= [#] is_x _ given _ _ _ := final_check_is _ _ _ order check.
have [runs _] := subject_is _ _ _ order is_x; 
have on_x := subject_on_plan (real_knowledge p s) b q _ order _ is_x;
  first by rewrite -(failure_ignores_success _ _ _ success).
rewrite /has_won found /predC /is_deceived /= on_x /=.
suff -> : has_no_partner (real_keys p s) (oget (subject b q)) b.`keyed =
          has_no_partner (keys_of s) (oget (subject b q)) b.`keyed by case: (has_no_partner _ _ _).
rewrite /has_no_partner; congr; apply/eq_iff/eq_in_has => y among /=.
by rewrite /same_tau (keyed_agree p s b y) // (keys_agree p s (oget _)) ?given.
qed.

lemma refused o keys b q : accepts_keys q => answer_to o keys b q false = Refused.
proof. by rewrite /answer_to /accepts_keys /get_as_ReadResponse /get_as_ReadConfirmation; case: q. qed.

section.

declare module A <: Attacker {-Challenger, -Simulation, -Deception, -KnownKeys, -AeadOracle}.

declare axiom A_ends (O <: Queries {-A}) : islossless O.ask => islossless O.test => islossless A(O).guess.

lemma impersonator_ends (K <: KeyOracle {-A}) (C <: Checker {-A}) :
  islossless K.get => islossless C.check => islossless Impersonator(A, K, C).main.
proof.
move=> get_ll check_ll; have [#] _ ask_ll test_ll := checking_ends K C get_ll check_ll.
by proc; call (fetch_ends K get_ll); call (A_ends (Checking(K, C)) ask_ll test_ll); auto.
qed.

lemma impersonator_keeps_apart known : hoare [Impersonator(A, KnownKeys, ByTestedKey(KnownKeys)).main :
  Simulation.kn = known /\ Simulation.books = no_books /\ Deception.tested_key = None /\
  KnownKeys.asked = [] /\ KnownKeys.tested = [] ==>
  res => marks_apart (marks known KnownKeys.keys KnownKeys.asked) (marks known KnownKeys.keys KnownKeys.tested)].
proof.
proc; ecall (fetch_gives KnownKeys.keys (taus (oget Deception.victim :: Simulation.books.`keyed)) witness
  KnownKeys.asked).
call (: Simulation.kn = known /\ in_order Simulation.books /\
  all (is_harmless known Simulation.books) KnownKeys.asked /\
        one_test known Simulation.books Deception.victim Deception.tested_key KnownKeys.tested).
- proc; sp; if => //; if; last first.
  - ecall (ask_gives known KnownKeys.keys Simulation.books q KnownKeys.asked);
      auto => |> &1 order harmless one other.
    rewrite all_cat ask_is_harmless ?succeeds_may // stays_harmless // advance_in_order ?succeeds_may //=.
    by move: one; rewrite /one_test /=; smt(stays_settled).
  inline Checking(KnownKeys, ByTestedKey(KnownKeys)).final_check.
  seq 5 : (#pre /\ q0 = q /\ !success /\ x = oget (subject Simulation.books q)).
  - ecall (fetch_gives KnownKeys.keys (requests x (behead (check_labels q))) witness KnownKeys.asked).
    auto => |> &1 order harmless _ /(final_check_is _ _ _ order) /= [#] _ _ _ _ _ labels.
    by rewrite all_cat harmless allP => -[y l]; rewrite mem_requests /is_harmless => -[-> /labels /#].
  seq 1 : (Simulation.kn = known /\ in_order Simulation.books /\ Deception.victim = None /\
           all (is_harmless known Simulation.books) KnownKeys.asked /\ is_final_check known Simulation.books q0 /\
           x = oget (subject Simulation.books q0) /\
           if Deception.tested_key = None then !success /\ KnownKeys.tested = []
           else KnownKeys.tested = [(x, checked_label x)]).
  - if; [inline *; sp; if|]; auto => |> &1 order _; rewrite /one_test /=.
    - by have /= := final_check_is known _ q{1} order; case: (is_final_check _ _ _) => //= [#] _ _ _ _ ->.
    - by smt(settled_is_checked).
    by smt(settled_is_checked).
  auto => |> &1 order harmless check; rewrite advance_in_order ?stays_harmless //= /one_test /=.
  by have [_] := settled_is_checked _ _ _ witness order check; case: check => /#.
- proc; sp; if => //; wp; ecall (fetch_gives KnownKeys.keys (requests x final_labels) witness KnownKeys.asked).
  auto => |> &1 order harmless one *; rewrite test_in_order //= all_cat.
  rewrite (: is_harmless known (note_test _ _) = is_harmless known Simulation.books{1}) // harmless.
  by rewrite others_are_harmless // => y l; rewrite mem_requests /final_labels /#.
auto => |> &1; rewrite no_books_in_order /one_test /= => victim ? asked tested b _ harmless + deceived.
rewrite deceived /= partner_learnt => [#] sent run_x -> alone; apply (check_is_apart _ _ b) => //.
by rewrite all_cat harmless others_are_harmless // => y l; rewrite mem_taus /#.
qed.

lemma impersonator_is_planned j' p &m : j'.`reason = ByAuthentication => hides_sent p =>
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
ecall{1} (fetches KnownKeys.keys{1} (taus (oget Deception.victim{1} :: Simulation.books{1}.`keyed)) witness
  KnownKeys.asked{1}).
pose known := real_knowledge p s'; pose f := real_keys p s'.
have [#] _ ask_ll test_ll := checking_ends KnownKeys (ByTestedKey(KnownKeys)) get_ends check_ends.
call (: in_order Challenger.books /\ is_decided p s' Challenger.books,
        Simulation.job{1} = j' /\ Simulation.job{2} = j' /\ Simulation.books{1} = Challenger.books{2} /\
        in_order Challenger.books{2} /\ Challenger.secrets{2} = s' /\ suits p s' /\ Simulation.kn{1} = known /\
        KnownKeys.keys{1} = f /\ KnownKeys.real{1} /\ Challenger.real{2} = j'.`bit /\ Deception.victim{1} = None /\
        holds_real_key known f Simulation.books{1} Deception.tested_key{1},
        is_safe p s' Challenger.books{2} \/ has_won f Deception.victim{1} Simulation.books{1}).
- exact A_ends.
- proc; rcondt{1} 2; first by auto.
  wp; sp; if{1}.
  - ecall{1} (checks known f Simulation.books{1} q{1}).
    auto => &1 &2 [#] -> + -> -> -> -> order -> suited -> -> -> -> -> real_key check /=.
    rewrite order check real_key suited ask_keeps_order //= => undecided key victim books.
    have /= := undecided_step p s' _ q{2} sent suited order undecided.
    rewrite -/known -/f check /=; case=> [[-> ->] //|[#] -> _ ->].
    by case: (succeeds _ _ _ _) => /= [+ [-> ->] //|[#] -> -> ->]; rewrite refused //; case: check.
  ecall{1} (asks known f Simulation.books{1} q{1} KnownKeys.asked{1}).
  auto => &1 &2 [#] _ + -> -> -> -> order -> suited -> -> -> -> -> real_key other /=.
  rewrite order suited ask_keeps_order //= => undecided ? ? ? [#] -> -> _.
  have /= := undecided_step p s' _ q{2} sent suited order undecided.
  by rewrite -/known -/f other /=; case=> [[-> ->] //|[#] -> -> -> _ /=]; rewrite keeps_real_key.
- move=> &2 _; case (is_safe p s' Challenger.books{2}) => safe; first by conseq ask_ll.
  by proc; rcondf 2; auto => |>; rewrite /has_won /#.
- move=> &1; proc; auto => |> &2 order decided; rewrite ask_keeps_order ?stays_decided ?succeeds_may //=.
  by case=> [safe|-> //]; rewrite stays_safe ?succeeds_may.
- proc; sp; if; [by move=> |> | | by auto => |> /#]; wp.
  ecall{1} (fetches f (requests x{1} final_labels) witness KnownKeys.asked{1}).
  auto => &1 &2 [#] _ _ + -> -> -> -> order -> suited -> -> -> -> -> real_key _ may /=.
  rewrite order test_in_order //= => undecided ? -> ? -> ? -> /= ? ? [-> _].
  rewrite decided_ignores_test undecided suited /source reason /=.
  split; last exact real_key.
  case: (j'.`bit) => // _; rewrite learn_requests /overlay /final_labels /=.
  have [is_keyed _] := tested_is_keyed _ (test_in_order _ it{2} order) _; first by case: may => _;
    rewrite /note_test /= domE.
  by move: undecided; rewrite /is_decided negb_or => -[on _]; rewrite /f !(keyed_agree p s' Challenger.books{2}).
- move=> &2 _; case (is_safe p s' Challenger.books{2}) => safe; first by conseq test_ll.
  by proc; rcondf 2; auto => |>; rewrite /has_won /#.
- move=> &1; proc; sp; if => //; auto => |> *.
  by rewrite random_key_lossless test_in_order.
auto => &1 &2 [#] <- -> -> -> -> -> -> -> -> ->; rewrite /at_step /= no_books_in_order => suited.
rewrite -/(real_knowledge p s') -/(real_keys p s') -/known -/f suited /=.
split=> [|_ guess guess' ? asked key victim books ? books' related keys ? [-> _]].
- by rewrite /is_decided /is_safe /holds_real_key {2 4}/no_books /= mem_empty emptyE /=; case: (has_failed _ _).
rewrite partner_learnt; move: related; have := usable_is_deceived j' s' books' p;
  rewrite /has_won /is_decided reason.
by move: (usable_plan _ _ _) (has_no_partner _ _ _) => found alone /#.
qed.

lemma random_key_is_forged j p &m : j.`reason = ByAuthentication =>
  Pr[Stage(Simulator(A)).main(at_step p j false 0) @ &m : res] <=
  Pr[Forgery(ToAead(A)).main(at_step p j false 0) @ &m : res].
proof.
move=> reason; byequiv => //; proc; inline Stage(Simulator(A)).with_secrets ToAead(A, AeadOracle).forge; wp.
seq 8 4 : (={glob A} /\ s{2} = s0{1} /\ a0{1} = at_step p j false 0 /\ a{2} = a0{1} /\ !result0{1} /\
           AeadOracle.key{2} = None /\ !AeadOracle.forged{2} /\
           coins{1} = coins_of s0{1} (sender p) /\ secret{1} = hidden_value p s0{1} coins{1}).
- by wp; rnd{1}; rnd{1}; auto => |>; rewrite random_key_lossless /at_step.
if{1}; last first.
- call{2} (impersonator_ends KnownKeys (ByVerification(AeadOracle)) get_ends _).
  - by islossless; apply random_key_lossless.
  by inline *; auto => |>.
inline WithKeys(Simulator(A)).main KnownKeys.start Simulator(A, KnownKeys).main.
rcondt{1} ^if; first by auto => |>; rewrite /at_step.
have fetch : equiv [Common(KnownKeys).fetch ~ Common(KnownKeys).fetch : ={arg, KnownKeys.keys} ==> ={res}] by sim.
wp; call (: ={glob A, glob Simulation, KnownKeys.keys} /\ !KnownKeys.real{1} /\ Deception.tested_key{1} = None /\
            AeadOracle.key{2} = None /\ !AeadOracle.forged{2} ==> res{1} => AeadOracle.forged{2}); last first.
- by inline *; auto => |>; rewrite /at_step.
proc; call fetch.
call (: ={glob Simulation, KnownKeys.keys, Deception.victim} /\ !KnownKeys.real{1} /\
        Deception.tested_key{1} = AeadOracle.key{2} /\ AeadOracle.forged{2} = (Deception.victim{2} <> None)).
- proc; sp; if => //; if => //; last by call (: ={glob Simulation, KnownKeys.keys}); [sim | auto].
  inline Checking(KnownKeys, ByTestedKey(KnownKeys)).final_check
    Checking(KnownKeys, ByVerification(AeadOracle)).final_check.
  seq 5 5 : (#pre /\ ={q0, x, v, keys, success} /\ !success{1}); first by call fetch; auto.
  by if => //; [inline *; sp; if => // |]; auto => |> /#.
- by proc; sp; if => //; wp; call fetch; auto.
by auto => |>.
qed.

end section.
