(** What one run has done, whatever it was sent. *)

From KemProof Require Export Library.TraceFacts PqWireGuard.Proofs.Transitions PqWireGuard.Properties.

Section Course.
  Variable r : run.
  Notation Event := (event note compromise).

  Let greeting me (h : hello) setup : list Event :=
    [Received r (Pair (spk_r h) setup); Received r (timestamp h);
     By r (Send (init_hello h (sid r) (ciphertext (spk_r h) (hedged me r)))); By r (Report (Greets h))].

  Let answering me (s : session) setup sid_i ct1 : list Event :=
    [Received r (Pair (spk_i s) setup); Received r (init_hello s sid_i ct1);
     By r (Verify (NewTimestamp s)); By r (Report (Greeted s));
     By r (Send (resp_hello s (sid r) sid_i (ciphertext (spk_i s) (hedged me r)))); By r (Report (Answers s))].

  Definition made_hello me (h : hello) : Prop :=
    spk_i h = spk me /\ epk h = Pk (esk r) /\ shk1 h = shared (spk_r h) (hedged me r).

  Definition made_answer me (s : session) : Prop :=
    spk_r s = spk me /\ ct2 s = ciphertext (epk s) (ephemeral_coins r) /\
    shk2 s = shared (epk s) (ephemeral_coins r) /\ shk3 s = shared (spk_i s) (hedged me r).

  Inductive course : position -> list Event -> Prop :=
    | Begun c : course (AtStart c) []
    | BeforeI1 me l setup : spk_i l = spk me -> course (AtI1 me l) [Received r (Pair (spk_r l) setup)]
    | BeforeR1 me l setup : spk_r l = spk me -> course (AtR1 me l) [Received r (Pair (spk_i l) setup)]
    | AfterI1 me h setup : made_hello me h -> course (AtI2 me h) (greeting me h setup)
    | AfterR2 me s setup sid_i ct1 : made_answer me s -> course (AtR3 sid_i s) (answering me s setup sid_i ct1)
    | AfterI2 me (s : session) setup sid_r ct3 :
        made_hello me s ->
        course Connected (greeting me s setup ++
          [Received r (resp_hello s sid_r (sid r) ct3); By r (Send (init_conf s (sid r) sid_r));
           By r (Report (Accepts Initiator s))])
    | AfterR3 me s setup sid_i ct1 :
        made_answer me s ->
        course Connected (answering me s setup sid_i ct1 ++
          [Received r (init_conf s sid_i (sid r)); By r (Verify (NewTimestamp s));
           By r (Report (Stores s)); By r (Report (Accepts Responder s))]).

  Lemma ran_its_course s events : ran pq_wireguard r s events -> exists p, stands r p s /\ course p events.
  Proof.
    induction 1 as [c | s events input next actions _ (p & here & IH) stepped];
      [exists (AtStart c); split; constructor |].
    destruct (step_is_transition _ _ _ _ _ _ here stepped) as (p' & taken & there). exists p'. split; [exact there |].
    clear here there stepped. destruct taken as [[me []] peer chosen | me l now | me h | |]; inversion_clear IH.
    - now apply (BeforeI1 me (link_to (Config me Initiator _ _) peer chosen) chosen).
    - now apply (BeforeR1 me (link_to (Config me Responder _ _) peer chosen) chosen).
    - now apply (AfterI1 me (new_hello r me l now)).
    - now apply (AfterR2 me (new_session r me h)).
    - now apply AfterI2.
    - now apply AfterR3.
  Qed.
End Course.

Definition role_in (n : note) : role :=
  match n with Greets _ => Initiator | Accepts as_role _ => as_role | _ => Responder end.

Definition peer_key (n : note) : term :=
  match role_in n with Initiator => spk_r (hello_in n) | Responder => spk_i (hello_in n) end.

Definition own_key (n : note) : term :=
  match role_in n with Initiator => spk_i (hello_in n) | Responder => spk_r (hello_in n) end.

Section Runs.
  Context {w : World} (R : reachable pq_wireguard w).

  Lemma course_of r : exists s events, course r s events /\
    incl events (trace w) /\ forall a, In (By r a) (trace w) -> In (By r a) events.
  Proof.
    enough (exists s, course r s (filter (is_of r) (trace w))) as [s ?].
    { exists s, (filter (is_of r) (trace w)). repeat split; [assumption | apply incl_filter |].
      intros a happened. apply filter_In. split; [exact happened | apply Nat.eqb_refl]. }
    pose proof (each_run_ran pq_wireguard w r R) as history. cbv zeta in history.
    destruct (runs w r); [apply ran_its_course in history as (? & _ & ?); eauto | rewrite history].
    exists (AtStart (Config 0 Initiator Original ByDefault)). constructor.
  Qed.

  Definition got (r : run) (input : term) : Prop := In (Received r input) (trace w).

  (** What lies behind each thing that a run does. *)
  Definition grounds (r : run) (a : action note) : Prop :=
    match a with
    | Report (Greets h) => exists me, made_hello r me h
    | Report (Greeted h) => exists sid_i ct1, got r (init_hello h sid_i ct1)
    | Report (Answers s) => exists me, made_answer r me s
    | Report (Stores _ | NewTimestamp _) | Verify _ => True
    | Report (Accepts Initiator s) =>
        reported w r (Greets s) /\ exists sid_r ct3, got r (resp_hello s sid_r (sid r) ct3)
    | Report (Accepts Responder s) => reported w r (Answers s) /\ exists sid_i, got r (init_conf s sid_i (sid r))
    | Send t =>
        (exists me (h : hello), t = init_hello h (sid r) (ciphertext (spk_r h) (hedged me r)) /\
           made_hello r me h /\ reported w r (Greets h) /\ got r (timestamp h)) \/
        (exists me (s : session) sid_i ct1, t = resp_hello s (sid r) sid_i (ciphertext (spk_i s) (hedged me r)) /\
           made_answer r me s /\ reported w r (Answers s) /\ got r (init_hello s sid_i ct1)) \/
        (exists s sid_r ct3, t = init_conf s (sid r) sid_r /\
           reported w r (Accepts Initiator s) /\ got r (resp_hello s sid_r (sid r) ct3))
    end.

  Lemma actions_of r (claim : action note -> Prop) (events : list (event note compromise)) a :
    In (By r a) events -> Forall (fun e => match e with By _ a => claim a | _ => True end) events -> claim a.
  Proof. intros member all. exact (proj1 (Forall_forall _ _) all _ member). Qed.

  Ltac each_action := repeat apply Forall_cons; try exact I; try apply Forall_nil.

  Theorem grounded r a : In (By r a) (trace w) -> grounds r a.
  Proof.
    destruct (course_of r) as (s & events & taken & happened & all). intros member%all. clear all.
    apply (actions_of _ _ _ _ member). clear member. apply incl_Forall_in_iff in happened.
    destruct taken; each_action; cbn [app] in happened;
      repeat (apply Forall_cons_iff in happened as [? happened]); unfold grounds, got, reported.
    all: try solve [eauto].
    1, 3: left; eauto 6.
    1, 3: right; left; eauto 8.
    right; right; eauto 6.
  Qed.

  Theorem keys_were_given {r n} :
    reported w r n -> (exists me, own_key n = spk me) /\ exists chosen, got r (Pair (peer_key n) chosen).
  Proof.
    destruct (course_of r) as (s & events & taken & happened & all). intros member%all. clear all.
    apply (actions_of r (fun a => match a with
                                  | Report n => (exists me, own_key n = spk me) /\ exists chosen,
                                  got r (Pair (peer_key n) chosen)
                                  | _ => True
                                  end) _ _ member).
    clear member.
    destruct taken as [| | | me ? ? [own _] | me ? ? ? ? [own _] | me ? ? ? ? [own _] | me ? ? ? ? [own _]];
      each_action; (split; [exists me; exact own | eexists; exact (happened _ (or_introl eq_refl))]).
  Qed.

  (** A run has one role and one InitHello. *)
  Theorem one_handshake {r n n'} :
    reported w r n -> reported w r n' -> role_in n = role_in n' /\ hello_in n = hello_in n'.
  Proof.
    destruct (course_of r) as (s & events & taken & _ & all). intros first%all second%all.
    apply (actions_of r (fun a => match a with Report m => role_in m = role_in n' /\ hello_in m = hello_in n'
                                          | _ => True end) _ _ first).
    clear all first. destruct taken; each_action;
      repeat destruct second as [second | second]; try easy; now injection second as <-.
  Qed.
End Runs.
