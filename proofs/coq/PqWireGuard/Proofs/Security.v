(** Each property with its failure formula, for all traces and in every setting. *)

From KemProof Require Export PqWireGuard.Proofs.Invariant.

Definition with_psk (rest : formula) : formula := fun w v => has w v Psk /\ rest w v.
Definition both (one other : formula) : formula := fun w v => one w v /\ other w v.
Definition all_three : formula := both X1 (both X2 X3).
Definition never : formula := fun _ _ => False.

(** The attacker always has the default psk, so it drops out of the formula. *)
Definition psk_and (mode : psk_mode) (rest : formula) : formula :=
  match mode with SecretPsk => with_psk rest | DefaultPsk => rest end.

Lemma psk_and_intro mode (rest : formula) w v : has w v Psk -> rest w v -> psk_and mode rest w v.
Proof. now destruct mode. Qed.

Section InOneWorld.
  Context {w : World} (R : reachable pq_wireguard w).
  Notation exposed := (exposed (w := w)).

  Lemma initiator_has_partner {r s} :
    accepted w r Initiator s -> (exists partner, reported w partner (Answers s)) \/ exposed s.
  Proof. intros (_ & ? & ? & packet)%(grounded R). exact (got_packet R Response packet). Qed.

  Lemma responder_has_partner {r s} :
    accepted w r Responder s -> (exists partner, accepted w partner Initiator s) \/ exposed s.
  Proof. intros (_ & ? & packet)%(grounded R). exact (got_packet R Confirmation packet). Qed.

  Lemma initiator_exposed {r s} : accepted w r Initiator s -> exposed s -> with_psk X1 w (Whole s).
  Proof.
    intros [said _]%(grounded R) (? & ? & _). split; [now apply public_psk | now apply (public_shk1 R r)].
  Qed.

  Lemma responder_exposed {r s} : accepted w r Responder s -> exposed s -> with_psk X3 w (Whole s).
  Proof.
    intros [said _]%(grounded R) (? & _ & _ & ? & _). split; [now apply public_psk | now apply (public_shk3 R r)].
  Qed.

  Lemma pair_exposed {ri rr} {i r : session} :
    accepted w ri Initiator i -> reported w rr (Answers r) -> keys i = keys r -> exposed i ->
    with_psk X1 w (Whole i) /\ X2 w (Whole i) /\ with_psk (both X2 X3) w (Whole r).
  Proof.
    intros accept answer (same_epk & _ & same2 & same3 & same_psk & _)%keys_bind all.
    split; [exact (initiator_exposed accept all) |]. destruct all as (psk_public & _ & public2 & public3 & _).
    destruct (grounded R _ _ accept) as [(me & _ & fresh & _)%(grounded R) _].
    rewrite same_epk in fresh. rewrite same2 in public2. rewrite same3 in public3. rewrite same_psk in psk_public.
    pose proof (public_shk2 R _ _ _ answer fresh public2) as x2. split.
    - destruct x2 as [[[] | ([] & ? & value)] | [[] | ([] & ? & value)]]; try contradiction value;
        [left | right]; right; eexists; (split; [eassumption |]); cbn in *; congruence.
    - split; [now apply public_psk | split; [exact x2 | now apply (public_shk3 R rr)]].
  Qed.

  Lemma ephemeral_key_is_fresh {r r'} {h h' : hello} :
    reported w r (Greets h) -> reported w r' (Greets h') -> epk h = epk h' -> r = r'.
  Proof. intros (? & _ & -> & _)%(grounded R) (? & _ & -> & _)%(grounded R). now intros [=]. Qed.

  Lemma ephemeral_secret_is_fresh {r r' s s'} :
    reported w r (Answers s) -> reported w r' (Answers s') -> shk2 s = shk2 s' -> r = r'.
  Proof. intros (? & _ & _ & -> & _)%(grounded R) (? & _ & _ & -> & _)%(grounded R). now intros [=]. Qed.
End InOneWorld.

Section Settings.
  Variables (p : profile) (mode : psk_mode).

  (** * Agreement *)

  Theorem init_hello_holds : InitHello p mode (fun w v => has w v Psk).
  Proof.
    intros w r h R _ (? & ? & packet)%(grounded R).
    destruct (got_init_hello R packet) as [| []]; [now left | right; now apply public_psk].
  Qed.

  Theorem resp_hello_holds : RespHello p mode (psk_and mode X1).
  Proof.
    intros w r s R _ accept. destruct (initiator_has_partner R accept) as [| all]; [now left | right].
    apply psk_and_intro; apply (initiator_exposed R accept all).
  Qed.

  Theorem init_conf_holds : InitConf p mode (psk_and mode X3).
  Proof.
    intros w r s R _ accept. destruct (responder_has_partner R accept) as [| all]; [now left | right].
    apply psk_and_intro; apply (responder_exposed R accept all).
  Qed.

  (** * Secrecy *)

  Theorem initiator_key_holds : InitiatorKey p mode (psk_and mode X1).
  Proof. intros w r s R _ accept all%(known_key R). apply psk_and_intro; apply (initiator_exposed R accept all). Qed.

  Theorem responder_key_holds : ResponderKey p mode (psk_and mode X3).
  Proof. intros w r s R _ accept all%(known_key R). apply psk_and_intro; apply (responder_exposed R accept all). Qed.

  Theorem shared_key_holds : SharedKey p mode (psk_and mode all_three).
  Proof.
    intros w i r (R & _ & equal & [ri accept] & [rr [answer _]%(grounded R)]) same_i same_r all%(known_key R).
    destruct (pair_exposed R accept answer equal all) as ([? x1] & x2 & _ & _ & x3).
    apply psk_and_intro; [assumption |]. split; [exact x1 | split; [exact x2 |]].
    apply keys_bind in equal as (_ & _ & _ & same3 & _).
    unfold X3, has, revealed, reveals, given, beginning in *. now rewrite same_i, same_r, same3.
  Qed.

  (** A run that accepts before any long-term leak has a partner, so its keys are shared keys. *)
  Theorem forward_secrecy_holds : ForwardSecrecy p mode (psk_and mode all_three).
  Proof.
    intros w later r as_role s R _ accept calm since known.
    assert ((exists ri, accepted w ri Initiator s) /\ exists rr, reported w rr (Answers s)) as [[ri I] [rr A]].
    { unfold long_term_leak in calm. destruct as_role.
      - destruct (initiator_has_partner R accept) as [| [_ leak]%(initiator_exposed R accept)]; [eauto |].
        unfold X1 in leak. tauto.
      - destruct (responder_has_partner R accept) as [| [_ leak]%(responder_exposed R accept)].
        + apply (grounded R) in accept as [? _]. eauto.
        + unfold X3 in leak. tauto. }
    apply (evolves_keeps_events _ _ _ since) in I, A. pose proof (reachable_later _ _ _ R since) as R'.
    destruct (pair_exposed R' I A eq_refl (known_key R' _ known)) as ([? x1] & _ & _ & rest).
    apply psk_and_intro; [assumption | exact (conj x1 rest)].
  Qed.

  Theorem key_uniqueness_holds : KeyUniqueness p mode never.
  Proof.
    intros w r r' [] s s' R _ [first _]%(grounded R) [second _]%(grounded R) (? & _ & ? & _)%keys_bind; left.
    - now apply (ephemeral_key_is_fresh R first second).
    - now apply (ephemeral_secret_is_fresh R first second).
  Qed.

  (** * Unknown key share *)

  (** If the initiator got the responder's own [zero], the two agree. If not, the attacker made it. *)
  Lemma disagreement {w} {i r : session} :
    same_keys p mode w i r -> hello_of i <> hello_of r ->
    with_psk X1 w (Whole i) /\ X2 w (Whole i) /\ with_psk (both X2 X3) w (Whole r).
  Proof.
    intros (R & _ & equal & [ri accept] & [rr [answer _]%(grounded R)]) differ.
    destruct (initiator_has_partner R accept) as [[partner answer'] | all];
      [| exact (pair_exposed R accept answer equal all)].
    apply keys_bind in equal as (_ & _ & same2 & _).
    rewrite (ephemeral_secret_is_fresh R answer' answer same2) in answer'.
    now destruct (one_handshake R answer' answer).
  Qed.

  Theorem uks_initiator_holds : UksInitiator p mode (with_psk (both X2 X3)).
  Proof. intros w i r pair _ wrong. apply (disagreement pair). congruence. Qed.

  Theorem uks_responder_holds : UksResponder p mode (with_psk (both X1 X2)).
  Proof.
    intros w i r pair wrong _. destruct (disagreement pair) as ([? ?] & ? & _); [congruence |].
    split; [| split]; assumption.
  Qed.

  (** Its formula counts reveals only: both peers may be the attacker's. *)
  Theorem uks_both_holds : UksBoth p mode (fun w v => revealed w v Esk \/ revealed w v E).
  Proof.
    intros w i r pair wrong _. destruct (disagreement pair) as (_ & [[[] |] | [[] |]] & _); [congruence | auto ..].
  Qed.

  (** * Identities *)

  Theorem identity_key_holds : IdentityKey p mode X1.
  Proof. intros w r h R _ said ?%(known_is_public R)%public_kappa3. now apply (public_shk1 R r). Qed.

  Theorem m1_key_holds : M1Key Repaired mode (fun w v => has w v Psk).
  Proof.
    intros w r h recipient R [repaired _] _ ?%(known_is_public R)%(public_m1_key _ _ repaired). now apply public_psk.
  Qed.
End Settings.

(** * Where the keys bind the parties *)

Lemma repaired_binds_both {mode w} {i r : session} :
  same_keys Repaired mode w i r -> spk_i i = spk_i r /\ spk_r i = spk_r r.
Proof. intros (_ & [repaired _] & bound%keys_bind & _). now apply bound. Qed.

Lemma default_binds_one_to_the_other {p w} {i r : session} :
  same_keys p DefaultPsk w i r -> spk_i i = spk_i r <-> spk_r i = spk_r r.
Proof.
  intros (_ & (_ & first & second) & (_ & _ & _ & _ & equal & _)%keys_bind & _).
  apply default_psk_binds. now rewrite <- first, <- second.
Qed.

Theorem repaired_has_no_uks mode :
  UksInitiator Repaired mode never /\ UksResponder Repaired mode never /\ UksBoth Repaired mode never.
Proof. repeat split; now intros w i r [? ?]%repaired_binds_both. Qed.

Theorem default_has_no_uks_on_one_side p : UksInitiator p DefaultPsk never /\ UksResponder p DefaultPsk never.
Proof. split; intros w i r ?%default_binds_one_to_the_other; unfold never; tauto. Qed.
