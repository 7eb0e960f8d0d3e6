(** Builds a trace of two runs, step by step. Its values may be variables, so that one trace serves
    every setting and every set of compromises. *)

From KemProof Require Export PqWireGuard.Witnesses.Forging PqWireGuard.Proofs.Transitions.

(** The attacker has seen these packets, and these reveals. *)
Definition at_hand (packets : list term) (stolen : list compromise) (t : term) : Prop :=
  In t packets \/ In t (map taken stolen).

(** [i] and [r] are the states of runs 0 and 1. *)
Record scene (w : World) (i r : option state) (notes : list note) (packets : list term) stolen : Prop := {
  summed :> summary w notes stolen;
  states : runs w 0 = i /\ runs w 1 = r;
  were_sent : forall t, In t packets -> exists sender, In (By sender (Send t)) (trace w)
}.

Lemma at_hand_is_known {w i r notes packets stolen t} :
  scene w i r notes packets stolen -> derives (at_hand packets stolen) t -> knows pq_wireguard w t.
Proof.
  intros set. apply derives_more. intros u [sent | (c & <- & ?%(was_stolen set))%in_map_iff].
  - left. exact (were_sent _ _ _ _ _ _ set _ sent).
  - right. now exists c.
Qed.

Lemma empty_scene : scene nothing_yet None None [] [] [].
Proof. repeat split; [constructor | intros ? []]. Qed.

Lemma summary_after w w' notes stolen events :
  summary w notes stolen -> move pq_wireguard w w' -> trace w' = trace w ++ events ->
  summary w' (notes ++ notes_in events) (stolen ++ reveals_in events).
Proof. intros [R <- <-] moved longer. split; [now apply (Later _ _ w) | rewrite longer; apply flat_map_app ..]. Qed.

Lemma reveal more : forall {w i r notes packets stolen}, scene w i r notes packets stolen ->
  exists later, evolves pq_wireguard w later /\ scene later i r notes packets (stolen ++ more).
Proof.
  induction more as [| c more IH] using rev_ind; intros * set.
  - exists w. rewrite app_nil_r. split; [constructor | exact set].
  - destruct (IH _ _ _ _ _ _ set) as (w' & since & [sum running sent]).
    pose proof (Compromise pq_wireguard w' c I) as moved. exists (after_compromise w' c).
    split; [exact (Later _ _ _ _ since moved) |]. split; [| exact running |].
    + rewrite app_assoc, <- (app_nil_r notes). exact (summary_after _ _ _ _ [Compromised c] sum moved eq_refl).
    + intros t [sender ?]%sent. exists sender. apply in_or_app. now left.
Qed.

Definition possible i r notes packets stolen : Prop := exists w, scene w i r notes packets stolen.

Lemma reveal_first stolen : possible None None [] [] stolen.
Proof. destruct (reveal stolen empty_scene) as (w & _ & set). now exists w. Qed.

Definition packets_in (actions : list (action note)) : list term :=
  flat_map (fun a => match a with Send t => [t] | _ => [] end) actions.

Section Moves.
  Context {i r : option state} {notes : list note} {packets : list term} {stolen : list compromise}.
  Hypothesis before : possible i r notes packets stolen.

  Let state_of as_role := match as_role with Initiator => i | Responder => r end.
  Let after as_role (next : state) :=
    match as_role with Initiator => possible (Some next) r | Responder => possible i (Some next) end.

  Lemma begin as_role c : state_of as_role = None -> after as_role (Unlinked c) notes packets stolen.
  Proof.
    destruct before as [w [sum [at_i at_r] sent]]. intros idle.
    assert (moved : move pq_wireguard w (extend w (run_of as_role) (Unlinked c) [])).
    { apply (Start pq_wireguard). rewrite <- idle. now destruct as_role. }
    pose proof (summary_after _ _ _ _ [] sum moved eq_refl) as sum'. rewrite !app_nil_r in sum'.
    destruct as_role; eexists; (split; [exact sum' | now split |]); cbn; now rewrite app_nil_r.
  Qed.

  Lemma deliver as_role {s input next actions} :
    transition (run_of as_role) s input next actions -> state_of as_role = Some s ->
    derives (at_hand packets stolen) input ->
    after as_role next (notes ++ notes_in (map (By (run_of as_role)) actions)) (packets_in actions ++ packets) stolen.
  Proof.
    destruct before as [w set]. intros stepped%transition_is_step waiting known%(at_hand_is_known set).
    destruct set as [sum [at_i at_r] sent].
    assert (running : runs w (run_of as_role) = Some s) by (rewrite <- waiting; now destruct as_role).
    pose proof (Deliver pq_wireguard _ _ _ _ _ _ running known stepped) as moved.
    pose proof (summary_after _ _ _ _ _ sum moved eq_refl) as sum'.
    replace (reveals_in _) with (@nil compromise) in sum' by (clear; now induction actions).
    rewrite app_nil_r in sum'.
    assert (forall t, In t (packets_in actions ++ packets) -> exists sender,
              In (By sender (Send t)) (trace w ++ Received (run_of as_role) input :: map (By (run_of as_role)) actions)).
    { intros t [([] & ? & found)%in_flat_map | [sender ?]%sent]%in_app_or; try contradiction.
      - destruct found as [<- | []]. eexists. apply in_or_app. right. right. now apply in_map.
      - exists sender. apply in_or_app. now left. }
    destruct as_role; eexists; (split; [exact sum' | now split | assumption]).
  Qed.
End Moves.

(** The attacker can have this host take this link, in this role. *)
Definition can_link (seen : term -> Prop) (me : party) (as_role : role) (l : link) : Prop :=
  exists source chosen,
    let peer := match as_role with Initiator => spk_r l | Responder => spk_i l end in
    link_to (Config me as_role (profile_of l) source) peer chosen = l /\ same peer (spk me) = false /\
    derives seen (Pair peer chosen).

Section Steps.
  Context {i r : option state} {notes : list note} {packets : list term} {stolen : list compromise}.
  Notation seen := (at_hand packets stolen).

  Lemma alice_greets l :
    possible None r notes packets stolen -> can_link seen alice Initiator l ->
    possible (Some (AtI2 alice (alices_hello l))) r (notes ++ [Greets (alices_hello l)]) (alices_packet l :: packets) stolen.
  Proof.
    intros before (source & chosen & linked & other & known).
    set (c := Config _ _ _ _) in linked. pose proof (begin before Initiator c eq_refl) as begun.
    pose proof (deliver begun Initiator (Linking _ c _ chosen other) eq_refl known) as ready.
    rewrite linked, app_nil_r in ready. exact (deliver ready Initiator (I1 _ alice l the_time) eq_refl (AnyName _ _)).
  Qed.

  Lemma host_answers me (h : hello) sid_i coins (s := new_session 1 me h) :
    possible i None notes packets stolen -> can_link seen me Responder h ->
    derives seen (init_hello h sid_i (Encaps (spk me) (shk1 h) coins)) ->
    possible i (Some (AtR3 sid_i s)) (notes ++ [Greeted h; Answers s]) (answer_of me h sid_i :: packets) stolen.
  Proof.
    intros before (source & chosen & linked & other & known) hello.
    set (c := Config _ _ _ _) in linked. pose proof (begin before Responder c eq_refl) as begun.
    pose proof (deliver begun Responder (Linking _ c _ chosen other) eq_refl known) as ready.
    rewrite linked, app_nil_r in ready. exact (deliver ready Responder (R1_R2 _ me h sid_i coins) eq_refl hello).
  Qed.

  Lemma alice_accepts (s : session) sid_r coins2 coins3 :
    possible (Some (AtI2 alice s)) r notes packets stolen -> ct2 s = Encaps (Pk (esk 0)) (shk2 s) coins2 ->
    derives seen (resp_hello s sid_r (sid 0) (Encaps (spk alice) (shk3 s) coins3)) ->
    possible (Some Connected) r (notes ++ [Accepts Initiator s]) (init_conf s (sid 0) sid_r :: packets) stolen.
  Proof. intros before made. exact (deliver before Initiator (I2 _ alice s sid_r coins2 coins3 made) eq_refl). Qed.

  Lemma host_accepts {sid_i s} :
    possible i (Some (AtR3 sid_i s)) notes packets stolen -> derives seen (init_conf s sid_i (sid 1)) ->
    possible i (Some Connected) (notes ++ [Stores s; Accepts Responder s]) packets stolen.
  Proof. intros before. exact (deliver before Responder (R3 _ sid_i s) eq_refl). Qed.
End Steps.

Lemma nth_packet place {packets stolen t} : nth_error packets place = Some t -> derives (at_hand packets stolen) t.
Proof. intros ?%nth_error_In. apply Seen. now left. Qed.

Lemma honest_parties_link seen p mode as_role : can_link seen (party_of as_role) as_role (honest_link p mode).
Proof.
  exists (source_of mode), nothing.
  destruct mode, as_role; repeat split; (apply MakePair; [apply AnyPublicKey | apply AnyConst]).
Qed.
