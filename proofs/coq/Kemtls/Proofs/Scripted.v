(** Whatever it is sent, a run does what the script of some session says. This is the only
    proof that looks at the step functions. It runs each one on an unknown input. *)

From KemProof Require Export Library.TraceFacts Kemtls.Proofs.Parsing Kemtls.Proofs.Session.

Section Scripted.
  Variable r : run.

  Definition scripted (events : list (event note compromise)) :=
    exists as_role s steps,
      events = map (meaning r as_role s) (done as_role (variant_of s) steps) /\
      steps <= 8 /\ owns r as_role s.

  (** The run follows a script now and after each further step, of which there are at most [fuel]. *)
  Fixpoint always (fuel : nat) (s : state) (events : list (event note compromise)) : Prop :=
    scripted events /\
    forall input next more, next_step r s input = Some (next, more) ->
      match fuel with
      | 0 => False
      | S fuel => always fuel next (events ++ Received r input :: map (By r) more)
      end.

  Lemma always_step fuel s events :
    scripted events ->
    (forall input next more, next_step r s input = Some (next, more) ->
       always fuel next (events ++ Received r input :: map (By r) more)) ->
    always (S fuel) s events.
  Proof. now split. Qed.

  Lemma always_at_the_end fuel events : scripted events -> always fuel Connected events.
  Proof. now destruct fuel. Qed.

  Lemma some_pair {A B} (a a' : A) (b b' : B) : Some (a, b) = Some (a', b') -> a' = a /\ b' = b.
  Proof. now intros [= -> ->]. Qed.

  (** Takes apart a step that succeeded, one check at a time. *)
  Ltac undo_checks E :=
    lazymatch type of E with
    | None = _ => discriminate E
    | Some _ = _ => apply some_pair in E as [-> ->]
    | check _ _ _ = _ => apply check_some in E as [-> E]; undo_checks E
    | bind (decaps _ _) _ = _ => apply bind_some in E as (? & [? ->]%decaps_some & E); undo_checks E
    | match decode ?input with _ => _ end = _ =>
        let D := fresh in
        destruct (decode input) eqn:D; [apply decode_some in D as -> |]; undo_checks E
    | match read_record ?key ?input with _ => _ end = _ =>
        let D := fresh in
        destruct (read_record key input) eqn:D; [apply read_record_some in D as -> |]; undo_checks E
    | match ?x with _ => _ end = _ => destruct x; cbv beta iota in E; undo_checks E
    end.

  Ltac scripted_as as_role v steps :=
    exists as_role; eexists (Build_session v _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _); exists steps;
    split; [cbv -[encode_all record stage_key finished_mac encode]; reflexivity |];
    split; [repeat constructor | cbn; repeat eexists].

  Ltac explore as_role variants steps :=
    let show_scripted :=
      unshelve (variants ltac:(fun v => scripted_as as_role v steps)); first [exact 0 | exact zero] in
    lazymatch goal with
    | |- always _ Connected _ => apply always_at_the_end; show_scripted
    | |- always _ (if ?mutual then _ else _) _ => destruct mutual; explore as_role variants steps
    | _ =>
        apply always_step; [show_scripted |];
        let E := fresh in
        intros ? ? ? E;
        cbv beta iota zeta delta [
          next_step send_finished check_finished
          C1_send_hello C2_read_hello C3_read_extensions C3_read_certificate C4_read_ciphertext
          C5_send_finished C6_check_finished S1_answer_hello S2_send_certificate S3_read_ciphertext
          S4_derive_main_secret S5_check_finished S6_send_finished
          PC1_send_hello PC2_read_hello PC3_read_extensions PC3_read_ciphertext
          PC4_check_finished PC5_send_finished
          PS1_read_hello PS2_read_certificate PS3_send_hello PS4_send_extensions PS5_send_finished
          PS6_check_finished] in E;
        undo_checks E; explore as_role variants (S steps)
    end.

  Ltac full_variants try_it := first [try_it Sauth | try_it Mutual].
  Ltac pdk_variants try_it := first [try_it PdkSauth | try_it PdkMutual].

  Lemma every_start_is_scripted c : always 8 (first_state c) [].
  Proof.
    destruct c as [| ? [] | ? ? [] |]; cbn [first_state].
    - explore Client full_variants 0.
    - explore Server full_variants 0.
    - explore Server full_variants 0.
    - explore Client pdk_variants 0.
    - explore Client pdk_variants 0.
    - explore Server pdk_variants 0.
  Qed.

  Theorem every_run_is_scripted s events : ran kemtls r s events -> scripted events.
  Proof.
    intros history. enough (exists fuel, always fuel s events) as [[] []]; auto.
    induction history as [c | s events input next more _ [[| fuel] [_ IH]] stepped].
    - eauto using every_start_is_scripted.
    - destruct (IH _ _ _ stepped).
    - eauto.
  Qed.
End Scripted.
