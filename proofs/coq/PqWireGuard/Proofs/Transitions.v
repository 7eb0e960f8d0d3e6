(** The steps of the specification keep to its description of a handshake: each is taken on these
    inputs, and on no others. *)

From KemProof Require Export Library.TermFacts PqWireGuard.Protocol.

Definition hello_in (n : note) : hello :=
  match n with Greets h | Greeted h | NewTimestamp h => h | Answers s | Stores s | Accepts _ s => s end.

(** Where a run stands, with the values that it has. *)
Inductive position :=
  | AtStart (c : config)
  | AtI1 (me : party) (l : link)
  | AtI2 (me : party) (h : hello)
  | AtR1 (me : party) (l : link)
  | AtR3 (sid_i : term) (s : session)
  | Connected.

Definition first_step (c : config) : link -> position :=
  match takes c with Initiator => AtI1 (host c) | Responder => AtR1 (host c) end.

Definition I1_actions r me (h : hello) : list (action note) :=
  [Send (init_hello h (sid r) (ciphertext (spk_r h) (hedged me r))); Report (Greets h)].

Definition R1_actions r me (h : hello) sid_i (s := new_session r me h) : list (action note) :=
  [Verify (NewTimestamp h); Report (Greeted h);
   Send (resp_hello s (sid r) sid_i (ciphertext (spk_i h) (hedged me r))); Report (Answers s)].

Definition I2_actions r (s : session) sid_r : list (action note) :=
  [Send (init_conf s (sid r) sid_r); Report (Accepts Initiator s)].

Definition R3_actions (s : session) : list (action note) :=
  [Verify (NewTimestamp s); Report (Stores s); Report (Accepts Responder s)].

Inductive transition (r : run) : position -> term -> position -> list (action note) -> Prop :=
  | Linking c peer chosen :
      same peer (spk (host c)) = false ->
      transition r (AtStart c) (Pair peer chosen) (first_step c (link_to c peer chosen)) []
  | I1 me l now (h := new_hello r me l now) : transition r (AtI1 me l) now (AtI2 me h) (I1_actions r me h)
  | R1_R2 me (h : hello) sid_i coins :
      transition r (AtR1 me h) (init_hello h sid_i (Encaps (spk me) (shk1 h) coins))
        (AtR3 sid_i (new_session r me h)) (R1_actions r me h sid_i)
  | I2 me (s : session) sid_r coins2 coins3 :
      ct2 s = Encaps (Pk (esk r)) (shk2 s) coins2 ->
      transition r (AtI2 me s) (resp_hello s sid_r (sid r) (Encaps (spk me) (shk3 s) coins3)) Connected
        (I2_actions r s sid_r)
  | R3 sid_i s : transition r (AtR3 sid_i s) (init_conf s sid_i (sid r)) Connected (R3_actions s).

(** * What a state does, if it has just one next step *)

Definition after (s : state) (input : term) : state :=
  match s with Running (Step _ form _ next) known => Running next (learn form input known) | _ => s end.

Definition has_learnt (s : state) (input : term) : string -> term :=
  value_in match after s input with Running _ known => known | _ => [] end.

Definition is_over (s : state) : bool := match s with Running Stop _ => true | _ => false end.

Section NextStep.
  Variables (r : run) (s : state) (input : term).
  Let filled := fill r (has_learnt s input).

  Definition awaited : option term := match s with Running (Step _ form _ _) _ => Some (filled form) | _ => None end.

  Let text := match s with Running (Step _ _ actions _) _ => actions | _ => [] end.

  Definition done : list (action note) := map (perform instance filled) text.

  Definition derived : list term :=
    flat_map (fun a => match snd a with Report (Keys _ _ all) => map filled (items all) | _ => [] end) text.

  (** It takes this input, does this, derives these keys, and is over or not. *)
  Definition takes_it actions keys over : Prop :=
    (awaited, done, derived, is_over (after s input)) = (Some input, actions, keys, over).
End NextStep.

Lemma only_if_awaited r s input {form result} :
  awaited r s input = Some form -> next_step r s input = Some result -> input = form.
Proof. destruct s as [| []]; try discriminate. now intros [= <-] (? & [? _]%check_some & _)%bind_some. Qed.

Lemma if_it_takes r s input {actions keys over} :
  takes_it r s input actions keys over ->
  next_step r s input = Some (after s input, actions) /\ is_over (after s input) = over.
Proof.
  intros [[[fits <-]%pair_equal_spec _]%pair_equal_spec ?]%pair_equal_spec. split; [| assumption].
  destruct s as [| []]; try discriminate fits. injection fits as fits. unfold has_learnt in fits.
  cbn [next_step take_step after] in *. now rewrite fits, check_same.
Qed.

(** * Step by step *)

Definition has_a_condition :
  list (action note) -> bool := existsb (fun a => match a with Verify _ => true | _ => false end).

(** Proves nothing. It only says more than [as_described] can of a check that is missing. *)
Ltac expect_a_condition l objection :=
  lazymatch goal with |- takes_it ?r ?s ?input _ _ _ =>
    first [assert_succeeds assert (has_a_condition (done r s input) = true) by (destruct l as [[]]; reflexivity)
          | fail 1 objection]
  end.

(** Both sides of the goal are the same in either profile of the link. *)
Ltac as_described l own objection :=
  destruct l as [[] ? ? ?]; cbn [spk_i spk_r] in own; subst; lazymatch goal with |- ?done = _ =>
    first [abstract vm_cast_no_check (eq_refl done) | fail 1 objection]
  end.

Definition after_I1 me l now := after (started me Initiator l) now.

Definition after_R2 me (h : hello) sid_i coins :=
  after (started me Responder h) (init_hello h sid_i (Encaps (spk me) (shk1 h) coins)).

Lemma I1_sends r me l now :
  spk_i l = spk me -> takes_it r (started me Initiator l) now (I1_actions r me (new_hello r me l now)) [] false.
Proof. intros own. red. as_described l own "step I1: the initiator does not begin as the proof's description says". Qed.

Lemma R1_awaits r me l input :
  spk_r l = spk me -> exists key secret now sid_i coins,
    awaited r (started me Responder l) input =
    Some (init_hello (Hello (Offer l key secret) now) sid_i (Encaps (spk me) secret coins)).
Proof.
  intros own. pose (s := started me Responder l).
  exists (has_learnt s input "epk"), (has_learnt s input "secret_of_ct1"),
    match done r s input with (Verify n | Report n) :: _ => timestamp (hello_in n) | _ => nothing end,
    (has_learnt s input "sid_i"), (has_learnt s input "coins_of_secret_of_ct1").
  subst s. as_described l own "step R1: the responder takes an InitHello without having checked all of it".
Qed.

Lemma R1_answers r me l key secret now sid_i coins (h := Hello (Offer l key secret) now) :
  spk_r l = spk me ->
  takes_it r (started me Responder l) (init_hello h sid_i (Encaps (spk me) secret coins)) (R1_actions r me h sid_i)
    [] false.
Proof.
  intros own. subst h.
  expect_a_condition l "step R1: the responder answers an InitHello without having checked its timestamp".
  red. as_described l own "step R1 or R2: the responder does not answer as in an honest run".
Qed.

Lemma I2_awaits r me l now input :
  spk_i l = spk me -> exists sid_r secret2 coins2 secret3 coins3,
    awaited r (after_I1 me l now) input =
    Some (resp_hello (Session (new_hello r me l now) (Encaps (Pk (esk r)) secret2 coins2) secret2 secret3)
            sid_r (sid r) (Encaps (spk me) secret3 coins3)).
Proof.
  intros own. pose (value := has_learnt (after_I1 me l now) input).
  exists (value "sid_r"), (value "secret_of_ct2"), (value "coins_of_secret_of_ct2"),
    (value "secret_of_ct3"), (value "coins_of_secret_of_ct3").
  subst value. as_described l own "step I2: the initiator takes a RespHello without having checked all of it".
Qed.

Lemma I2_accepts r me l now sid_r secret2 coins2 secret3 coins3
    (s := Session (new_hello r me l now) (Encaps (Pk (esk r)) secret2 coins2) secret2 secret3) :
  spk_i l = spk me ->
  takes_it r (after_I1 me l now) (resp_hello s sid_r (sid r) (Encaps (spk me) secret3 coins3))
    (I2_actions r s sid_r) (keys s) true.
Proof.
  intros own. subst s. red. as_described l own "step I2: the initiator does not confirm and accept as in an honest run".
Qed.

Lemma R3_awaits r me l key secret now sid_i coins input (h := Hello (Offer l key secret) now) :
  spk_r l = spk me ->
  awaited r (after_R2 me h sid_i coins) input = Some (init_conf (new_session r me h) sid_i (sid r)).
Proof.
  intros own. subst h. as_described l own "step R3: the responder takes an InitConf without having checked all of it".
Qed.

Lemma R3_accepts r me l key secret now sid_i coins (h := Hello (Offer l key secret) now) (s := new_session r me h) :
  spk_r l = spk me -> takes_it r (after_R2 me h sid_i coins) (init_conf s sid_i (sid r)) (R3_actions s) (keys s) true.
Proof.
  intros own. subst h s.
  expect_a_condition l "step R3: the responder accepts without having checked the timestamp again".
  red. as_described l own "step R3: the responder does not store the timestamp and accept the initiator's keys".
Qed.

(** * All steps together *)

Inductive stands (r : run) : position -> state -> Prop :=
  | StandsAtStart c : stands r (AtStart c) (Unlinked c)
  | StandsAtI1 me l : spk_i l = spk me -> stands r (AtI1 me l) (started me Initiator l)
  | StandsAtR1 me l : spk_r l = spk me -> stands r (AtR1 me l) (started me Responder l)
  | StandsAtI2 me l now : spk_i l = spk me -> stands r (AtI2 me (new_hello r me l now)) (after_I1 me l now)
  | StandsAtR3 me l key secret now sid_i coins (h := Hello (Offer l key secret) now) :
      spk_r l = spk me -> stands r (AtR3 sid_i (new_session r me h)) (after_R2 me h sid_i coins)
  | StandsAtEnd s : is_over s = true -> stands r Connected s.

Lemma stands_at r p s :
  stands r p s ->
  match p with
  | AtStart c => s = Unlinked c
  | AtI1 me l => spk_i l = spk me /\ s = started me Initiator l
  | AtR1 me l => spk_r l = spk me /\ s = started me Responder l
  | AtI2 me h => exists l now, spk_i l = spk me /\ h = new_hello r me l now /\ s = after_I1 me l now
  | AtR3 sid_i whole => exists me l key secret now coins, let h := Hello (Offer l key secret) now in
                          spk_r l = spk me /\ whole = new_session r me h /\ s = after_R2 me h sid_i coins
  | Connected => True
  end.
Proof. intros []; repeat eexists; assumption. Qed.

Theorem transition_is_step r p s input p' actions :
  stands r p s -> transition r p input p' actions ->
  exists s', next_step r s input = Some (s', actions) /\ stands r p' s'.
Proof.
  intros here%stands_at taken.
  destruct taken as [c peer chosen other | me l now | me [[l key secret] now] sid_i coins
                    | me [h c2 secret2 secret3] sid_r coins2 coins3 made | sid_i whole].
  - subst s. cbn [next_step take_peer]. rewrite other. eexists. split; [reflexivity |].
    destruct c as [? []]; now constructor.
  - destruct here as [own ->]. eexists.
    split; [apply (if_it_takes _ _ _ (I1_sends r me l now own)) | now apply StandsAtI2].
  - destruct here as [own ->]. eexists.
    split; [apply (if_it_takes _ _ _ (R1_answers r me l key secret now sid_i coins own)) | now apply StandsAtR3].
  - destruct here as (l & now & own & equal & ->). cbn [hello_of ct2 shk2] in equal, made. subst h c2.
    destruct (if_it_takes _ _ _ (I2_accepts r me l now sid_r secret2 coins2 secret3 coins3 own)) as [step over].
    eexists. exact (conj step (StandsAtEnd _ _ over)).
  - destruct here as (me & l & key & secret & now & coins & own & -> & ->).
    destruct (if_it_takes _ _ _ (R3_accepts r me l key secret now sid_i coins own)) as [step over].
    eexists. exact (conj step (StandsAtEnd _ _ over)).
Qed.

Lemma input_has_a_transition r p s input result :
  stands r p s -> next_step r s input = Some result -> exists p' actions, transition r p input p' actions.
Proof.
  intros [c | me l own | me l own | me l now own | me l key secret now sid_i coins h own | over is_over] stepped.
  - destruct input; try discriminate stepped. cbn [next_step take_peer] in stepped.
    destruct (same _ _) eqn:other; [discriminate stepped |]. do 2 eexists. now apply Linking.
  - do 2 eexists. apply I1.
  - destruct (R1_awaits r me l input own) as (key & secret & now & sid_i & coins & form).
    rewrite (only_if_awaited _ _ _ form stepped). do 2 eexists.
    exact (R1_R2 r me (Hello (Offer l key secret) now) sid_i coins).
  - destruct (I2_awaits r me l now input own) as (sid_r & secret2 & coins2 & secret3 & coins3 & form).
    rewrite (only_if_awaited _ _ _ form stepped). do 2 eexists.
    exact (I2 r me (Session (new_hello r me l now) _ secret2 secret3) sid_r coins2 coins3 eq_refl).
  - rewrite (only_if_awaited _ _ _ (R3_awaits r me l key secret now sid_i coins input own) stepped). do 2 eexists.
    apply R3.
  - destruct over as [| []]; discriminate.
Qed.

Theorem step_is_transition r p s input s' actions :
  stands r p s -> next_step r s input = Some (s', actions) ->
  exists p', transition r p input p' actions /\ stands r p' s'.
Proof.
  intros here stepped. destruct (input_has_a_transition _ _ _ _ _ here stepped) as (p' & expected & taken).
  destruct (transition_is_step _ _ _ _ _ _ here taken) as (next & same_step & there).
  rewrite stepped in same_step. injection same_step as <- <-. eauto.
Qed.
