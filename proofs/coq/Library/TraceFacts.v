(** Facts about the traces of any protocol. The main one is that each run can be studied alone. *)

From KemProof Require Export Library.Trace.

Lemma derives_more (seen more : term -> Prop) t :
  (forall s, seen s -> more s) -> derives seen t -> derives more t.
Proof.
  intros grows derivation.
  induction derivation; [apply Seen; auto | constructor; assumption .. | | | | | ];
    eauto 2 using TakeFirst, TakeSecond, TakeSecret, TakeCoins, TakeMessage.
Qed.

Section TraceFacts.
  Context {config state note compromise : Type} (P : protocol config state note compromise).

  Lemma evolves_trans w1 w2 w3 : evolves P w1 w2 -> evolves P w2 w3 -> evolves P w1 w3.
  Proof. induction 2; [assumption | econstructor; eassumption]. Qed.

  Lemma reachable_later w1 w2 : reachable P w1 -> evolves P w1 w2 -> reachable P w2.
  Proof. apply evolves_trans. Qed.

  Lemma move_keeps_events w1 w2 : move P w1 w2 -> incl (trace w1) (trace w2).
  Proof. intros []; apply incl_appl, incl_refl. Qed.

  Lemma evolves_keeps_events w1 w2 : evolves P w1 w2 -> incl (trace w1) (trace w2).
  Proof. induction 1; eauto using incl_refl, incl_tran, move_keeps_events. Qed.

  Lemma knows_more w1 w2 t : incl (trace w1) (trace w2) -> knows P w1 t -> knows P w2 t.
  Proof. intros grows. apply derives_more. intros s [[r ?] | [c []]]; [left | right]; eauto. Qed.

  Lemma compromise_was_allowed w c :
    reachable P w -> compromised w c -> exists events, incl events (trace w) /\ allowed P events c.
  Proof.
    induction 1 as [| w1 w2 _ IH moved]; [intros [] |]. intros happened.
    enough (exists events, incl events (trace w1) /\ allowed P events c) as (events & ? & ?)
      by eauto using incl_tran, move_keeps_events.
    destruct moved; apply in_app_or in happened as [old | new]; auto.
    - destruct new.
    - now destruct new as [| (? & ? & _)%in_map_iff].
    - destruct new as [[= <-] | []]. eauto using incl_refl.
  Qed.

  Lemma received_was_known w r t : reachable P w -> In (Received r t) (trace w) -> knows P w t.
  Proof.
    induction 1 as [| w1 w2 _ IH moved]; [intros [] |]. intros happened.
    apply (knows_more w1 w2 _ (move_keeps_events _ _ moved)).
    destruct moved; apply in_app_or in happened as [old | new]; auto.
    - destruct new.
    - now destruct new as [[= _ <-] | (? & [=] & _)%in_map_iff].
    - now destruct new.
  Qed.

  (** From its start, and on any inputs at all, the run can give these events and be in this state. *)
  Inductive ran (r : run) : state -> list (event note compromise) -> Prop :=
    | Started c : ran r (start P c) []
    | Stepped s events input next actions :
        ran r s events -> step P r s input = Some (next, actions) ->
        ran r next (events ++ Received r input :: map (By r) actions).

  Definition is_of (r : run) (e : event note compromise) : bool :=
    match e with Received actor _ | By actor _ => Nat.eqb r actor | Compromised _ => false end.

  Lemma events_of_a_step r actor input actions :
    let events := Received actor input :: map (By actor) actions in
    filter (is_of r) events = if Nat.eqb r actor then events else [].
  Proof.
    cbn. destruct (Nat.eqb r actor) eqn:E; [f_equal |]; induction actions; cbn; rewrite ?E; congruence.
  Qed.

  Theorem each_run_ran w r :
    reachable P w ->
    let events := filter (is_of r) (trace w) in
    match runs w r with Some s => ran r s events | None => events = [] end.
  Proof.
    cbv zeta. induction 1 as [| w1 w2 _ IH moved]; [reflexivity |].
    destruct moved as [r' c idle | r' s input next actions running _ stepped _ | c _];
      cbn [runs trace extend after_compromise]; rewrite filter_app, ?events_of_a_step.
    - rewrite app_nil_r. destruct (Nat.eqb_spec r r') as [-> | _]; [| exact IH].
      rewrite idle in IH. rewrite IH. constructor.
    - destruct (Nat.eqb_spec r r') as [-> | _]; [| now rewrite app_nil_r].
      rewrite running in IH. econstructor; eassumption.
    - now rewrite app_nil_r.
  Qed.
End TraceFacts.
