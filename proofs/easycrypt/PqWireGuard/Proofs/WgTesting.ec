(* Secrecy: while its plan fits, the distinguisher is the planned game, and never asks for a tested key. *)
require import AllCore FMap List Distr.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans WgSimulator WgReductions.
require import WgSetups WgPlaces WgBooks WgHops WgSimulation WgPlanning.

lemma source_learnt j f a keys :
  source j (same_tau (learn f (taus (a.`who :: a.`keyed_before)) keys) a.`who) a = source j (same_tau f a.`who) a.
proof. by rewrite /source (same_partner _ (same_tau f a.`who)) // => y among; rewrite learn_taus /= ?among. qed.

lemma plan_learnt j f b keys :
  fitting_plan j (same_tau (learn f (taus (compared_at_the_end b)) keys) (oget b.`tested).`who) b =
  fitting_plan j (same_tau f (oget b.`tested).`who) b.
proof. by apply same_plan => is_tested y among; rewrite /compared_at_the_end is_tested learn_taus. qed.

lemma source_is j same a : source j same a = a.`who \/
  (source j same a \in a.`keyed_before /\ same (source j same a)).
proof. by have := partner_is same a; rewrite /source; case: (partner same a) => //= /#. qed.

(* ---- The same answers ---- *)

lemma compared_agree p s b y : suits p s => in_order b => !has_failed (real_knowledge p s) b =>
  b.`tested <> None => y \in compared b => real_keys p s y = keys_of s y.
proof.
move=> suited order on /(tested_is_keyed b order) [? before] among; apply fun_ext => l.
by apply (keyed_agree p s b) => //; move: among; rewrite /compared /= mem_cat; case: order => _ [_ [+ _]] => /#.
qed.

lemma source_agrees j p s b : suits p s => in_order b => !has_failed (real_knowledge p s) b => b.`tested <> None =>
  let a = oget b.`tested in
  real_keys p s (source j (same_tau (real_keys p s) a.`who) a) = keys_of s (source j (by_tau s b) a).
proof.
move=> suited order on is_tested /=.
have -> : source j (same_tau (real_keys p s) (oget b.`tested).`who) (oget b.`tested) =
          source j (by_tau s b) (oget b.`tested).
- rewrite /source (same_partner _ (by_tau s b)) // => y among.
  by rewrite /by_tau /same_tau !(compared_agree p s b) // /compared /= mem_cat among.
apply (compared_agree p s b) => //; rewrite /compared /= mem_cat.
by case: (source_is j (by_tau s b) (oget b.`tested)) => [|[]] ->.
qed.

lemma plan_agrees j p s b : !needs_forgery j.`reason => suits p s => in_order b =>
  !has_failed (real_knowledge p s) b =>
  (usable_plan j s b = Some p) = (fitting_plan j (same_tau (real_keys p s) (oget b.`tested).`who) b = Some p).
proof.
move=> secrecy suited order on; rewrite (same_plan j _ (by_tau s b)).
- by move=> ? y ?; rewrite /by_tau /same_tau !(compared_agree p s b).
have other : j.`reason <> ByBinding by case: (j.`reason) secrecy.
by rewrite /usable_plan secrecy other /=; move: (fitting_plan _ _ _) suited on => found; clear => /#.
qed.

lemma usable_is j s b p : usable_plan j s b = Some p =>
  fitting_plan j (by_tau s b) b = Some p /\ suits p s /\
  (needs_forgery j.`reason \/ !has_failed (real_knowledge p s) b) /\
  (j.`reason = ByBinding => !is_unusable ByBinding s b).
proof. by rewrite /usable_plan /=; case: (fitting_plan _ _ _) => //= found /#. qed.

(* ---- What the key oracle is asked ---- *)

op only_revealed (b : books) (asked : request list) = forall y o, (y, Final o) \in asked => y \in b.`revealed.

op tested_requests (j : job) (keys : session -> schedule) (b : books) =
  oapp (fun a => rev (requests (source j (same_tau keys a.`who) a) final_labels)) [] b.`tested.

lemma mem_requests_of b q success y l : (y, l) \in requests_of b q success =>
  y = oget (subject b q) /\ ((subject b q <> None /\ l \in check_labels q) \/ (success /\ l \in reply_labels q)).
proof. by rewrite mem_cat /requests_if; smt(mem_requests). qed.

lemma ask_only_reveals b q success asked :
  only_revealed b asked => only_revealed (advance b q success) (asked ++ requests_of b q success).
proof.
move=> before y o; rewrite mem_cat /advance /= => -[/before /#|/mem_requests_of [->]].
move: (oget (subject b q)) (subject b q <> None) => x found.
by case: success; case: q; cbv delta.
qed.

lemma taus_reveal_nothing b asked xs : only_revealed b asked => only_revealed b (asked ++ taus xs).
proof. by move=> before y o; rewrite mem_cat mem_taus /=; apply before. qed.

lemma source_is_hidden j kn same b : !needs_forgery j.`reason => fitting_plan j same b = Some kn.`plan =>
  slot_of kn (source j same (oget b.`tested)) <> Nowhere.
proof.
move=> secrecy /fitting_is [#] _ _; move: (oget b.`tested) => a.
rewrite /slot_of /source /uses_hidden_ephemeral /uses_hidden_ssk /sent_slot /received_slot /= => + ->.
rewrite /hides_sent /hides_ephemeral /sender /initiator /responder /get_as_HidePsk.
case: (j.`reason) secrecy => //=; rewrite /sent_plan /psk_is_secret /=.
- by case: (get_as_Configured _).
- by case: (a.`who.`role).
- by case: (partner same a) => //= y; case: (y.`role).
by case: (a.`who.`role).
qed.

lemma tests_are_apart j kn keys b asked : !needs_forgery j.`reason => only_revealed b asked =>
  fitting_plan j (same_tau keys (oget b.`tested).`who) b = Some kn.`plan =>
  marks_apart (marks kn keys asked) (marks kn keys (tested_requests j keys b)).
proof.
move=> secrecy revealed fits; have := source_is_hidden _ _ _ _ secrecy fits.
have [#] := fitting_is _ _ _ _ fits; rewrite /tested_requests; case: (b.`tested) => //= a /hasPn unrevealed _ _.
have : keys (source j (same_tau keys a.`who) a) Tau = keys a.`who Tau.
- by case: (source_is j (same_tau keys a.`who) a) => [->|[]].
move: (source _ _ _) => x same hidden.
have unasked : forall o, !(Some (slot_of kn x, keys x Tau, Final o) \in marks kn keys asked).
- move=> o; rewrite mapP negb_exists => -[y l] /=; rewrite /mark_of same; case: (_ /\ _ /\ l <> Tau) => //=.
  by apply/negP => [#] seen _ equal label; have := unrevealed y (revealed y o _); rewrite ?label // /same_tau equal.
by rewrite /marks_apart {1 3}/marks /requests /final_labels /rev /mark_of /= hidden /= !unasked.
qed.

lemma testing_asks (K <: KeyOracle) : islossless K.get => islossless Testing(K).ask.
proof. by move=> get_ll; proc; call (ask_ends K get_ll). qed.

lemma testing_ends (K <: KeyOracle) : islossless K.get => islossless K.test => islossless Testing(K).test.
proof. by move=> get_ll test_ll; have fetch_ll := fetch_ends K get_ll; islossless. qed.

section.

declare module A <: Attacker {-Challenger, -Simulation, -Deception, -KnownKeys}.

declare axiom A_ends (O <: Queries {-A}) : islossless O.ask => islossless O.test => islossless A(O).guess.

lemma distinguisher_keeps_apart known : hoare [Distinguisher(A, KnownKeys).main :
  Simulation.kn = known /\ !needs_forgery Simulation.job.`reason /\ Simulation.books = no_books /\
  KnownKeys.asked = [] /\ KnownKeys.tested = [] ==>
  res => marks_apart (marks known KnownKeys.keys KnownKeys.asked) (marks known KnownKeys.keys KnownKeys.tested)].
proof.
proc; ecall (fetch_gives KnownKeys.keys (taus (compared_at_the_end Simulation.books)) witness KnownKeys.asked).
call (: only_revealed Simulation.books KnownKeys.asked /\
        KnownKeys.tested = tested_requests Simulation.job KnownKeys.keys Simulation.books).
- proc; ecall (ask_gives Simulation.kn KnownKeys.keys Simulation.books (resolved (outputs_known Simulation.kn) q)
    KnownKeys.asked).
  by auto => |> &1; apply ask_only_reveals.
- proc; sp; if => //; inline KnownKeys.test; auto.
  ecall (fetch_gives KnownKeys.keys (taus (a.`who :: a.`keyed_before)) witness KnownKeys.asked).
  auto => |> &1 revealed [untested accepted] *; rewrite source_learnt; split; first exact taus_reveal_nothing.
  by move: accepted; rewrite /tested_requests untested /note_test domE /=; case: (_.[_]).
auto => |> &1 secrecy; split=> [//|_ _ asked b guess revealed _ _].
by rewrite plan_learnt; apply/tests_are_apart/taus_reveal_nothing.
qed.

lemma distinguisher_is_planned j' p b &m : !needs_forgery j'.`reason =>
  Pr[Planned(A).main(j', b) @ &m : res = Some p] = Pr[Stage(Simulator(A)).main(at_step p j' b 0) @ &m : res].
proof.
move=> secrecy; byequiv => //; proc; inline Stage(Simulator(A)).with_secrets; wp.
seq 4 8 : (={glob A} /\ Challenger.secrets{1} = s0{2} /\ Challenger.real{1} = b /\ j{1} = j' /\
           Challenger.books{1} = no_books /\ Simulation.job{1} = j' /\ a0{2} = at_step p j' b 0 /\ !result0{2} /\
           coins{2} = coins_of s0{2} (sender p) /\ secret{2} = hidden_value p s0{2} coins{2}).
- by wp; rnd{2}; rnd{2}; auto => |>; rewrite random_key_lossless /at_step.
exlim s0{2} => s'; if{2}; last first.
- call{1} (A_ends FromSource _ _); 1,2: by islossless; apply random_key_lossless.
  auto => &1 &2 [#] <- _ -> _ -> _ _ -> -> _ _ /=; rewrite /at_step /= => unsuited guess books.
  by have := usable_is j' s' books p; rewrite unsuited /=; case: guess.
inline WithKeys(Simulator(A)).main KnownKeys.start Simulator(A, KnownKeys).main.
rcondf{2} ^if; first by auto => |>; rewrite /at_step.
inline Distinguisher(A, KnownKeys).main; wp.
ecall{2} (fetches KnownKeys.keys{2} (taus (compared_at_the_end Simulation.books{2})) witness KnownKeys.asked{2}).
pose known := real_knowledge p s'.
have both_ask : forall books q, in_order books => has_failed known books =>
  forall o keys, in_order (advance books q (succeeds o keys books q)) /\
                 has_failed known (advance books q (succeeds o keys books q)).
- by move=> books q order failed o keys; rewrite stays_failed // advance_in_order ?succeeds_may.
call (: in_order Simulation.books /\ has_failed known Simulation.books,
        ={Simulation.job} /\ Challenger.books{1} = Simulation.books{2} /\ in_order Simulation.books{2} /\
        Challenger.secrets{1} = s' /\ suits p s' /\ Simulation.kn{2} = known /\
        KnownKeys.keys{2} = real_keys p s' /\ KnownKeys.real{2} = Challenger.real{1},
        in_order Challenger.books{1} /\ has_failed known Challenger.books{1}).
- exact A_ends.
- proc; ecall{2} (asks known (real_keys p s') Simulation.books{2} (resolved (outputs_of s') q{2}) KnownKeys.asked{2}).
  auto => &1 &2 [#] _ -> -> -> order -> suited -> -> -> /=; rewrite (resolved_agrees p s') /=.
  move: (resolved _ q{2}) => asked ? ? ? [#] -> -> _; rewrite suited /=.
  rewrite !advance_in_order ?succeeds_may //= !(failure_ignores_success _ _ _ (succeeds _ _ _ _)).
  case: (has_failed known (advance Simulation.books{2} asked false)) => //= on.
  by have /= [-> ->] := step_agrees p s' _ asked suited order on.
- by move=> &2 [? ?]; proc; auto => |> &1 order failed; apply both_ask.
- move=> &1; conseq (testing_asks KnownKeys get_ends)
    (: in_order Simulation.books /\ has_failed known Simulation.books ==>
    in_order Simulation.books /\ has_failed known Simulation.books) => //.
  proc; ecall (ask_gives Simulation.kn KnownKeys.keys Simulation.books (resolved (outputs_known Simulation.kn) q)
    KnownKeys.asked).
  by auto => |> &2 order failed; apply both_ask.
- proc; sp; if; [by move=> |> | | by auto => |> /#]; inline KnownKeys.test; auto.
  ecall{2} (fetches KnownKeys.keys{2} (taus (a{2}.`who :: a{2}.`keyed_before)) witness KnownKeys.asked{2}).
  auto => &1 &2 [#] _ _ + -> -> -> order -> suited -> -> -> [_ accepted] /=; rewrite order /= => on ? ? [-> _].
  rewrite test_in_order // failure_ignores_test on source_learnt suited /=.
  have /= -> := source_agrees Simulation.job{2} p s' (note_test Simulation.books{2} it{2}) suited _ on _.
  - exact test_in_order.
  - by rewrite /note_test /= -domE.
  by case: (Challenger.real{1}) => /> .
- move=> &2 [? ?]; proc; sp; if => //; auto => |> *.
  by rewrite random_key_lossless test_in_order.
- move=> &1; conseq (testing_ends KnownKeys _ _)
    (: in_order Simulation.books /\ has_failed known Simulation.books ==>
    in_order Simulation.books /\ has_failed known Simulation.books) => //; 2,3: by islossless;
      apply random_key_lossless.
  proc; sp; if => //; inline KnownKeys.test; auto; call (: true) => //.
  by auto => |> *; rewrite test_in_order.
auto => &1 &2 [#] <- -> -> -> -> -> -> -> _ -> ->; rewrite /at_step /= no_books_in_order => suited.
rewrite -/(real_knowledge p s') -/(real_keys p s') -/known suited /=.
move=> guess guess' ? books ? asked books' related keys ? [-> _].
rewrite plan_learnt plan_is_known; move: related; have := plan_agrees j' p s' books secrecy suited.
have := usable_is j' s' books p; rewrite -/known secrecy; clear both_ask.
by move: (usable_plan _ _ _) => found /#.
qed.

end section.
