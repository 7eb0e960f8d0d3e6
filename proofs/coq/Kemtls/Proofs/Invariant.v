(** KEMTLS keeps the secrecy invariant: all that its runs send or lose is public. *)

From KemProof Require Export Library.Secrecy Kemtls.Proofs.Runs.

Section Invariant.
  Variable w : World.
  Hypothesis R : reachable kemtls w.

  (** Some run has sent this MAC as its Finished. *)
  Definition honest_mac (mac : term) : Prop :=
    exists r sender s steps, plays w r sender s steps /\ mac = mac_of s sender /\
      did sender (variant_of s) steps (Sends (FinishedFrom sender)).

  (** Any record may be honest, unless it holds a Finished that nobody sent. So the proof takes
      nothing from the encryption of the handshake. *)
  Definition issued (t : term) : Prop :=
    match t with
    | LongTermKey p => compromised w (Corrupt p)
    | EphemeralKey r => compromised w (RevealEphemeral r)
    | Expand _ _ _ => exists id, compromised w (RevealKey id t)
    | Hash _ => True
    | Hmac _ _ => honest_mac t
    | Seal _ content => forall mac, content = encode (Finished mac) -> honest_mac mac
    | _ => False
    end.

  Notation public := (public issued).

  Lemma revealed_key_is_a_stage_key id key :
    compromised w (RevealKey id key) -> exists secret, key = stage_key secret (fst id) (snd id).
  Proof.
    intros (events & earlier & r & vs & role & stage & accept%earlier)%(compromise_was_allowed _ _ _ R).
    destruct (every_run_plays w r R) as (? & s & ? & P).
    destruct (report_is_in_script P _ accept) as (_ & _ & -> & -> & _). eexists. reflexivity.
  Qed.

  Lemma record_is_public key m :
    public (encode m) -> (forall mac, m = Finished mac -> honest_mac mac) -> public (record key m).
  Proof. intros content honest. right. split; [intros mac ?%encode_injective |]; auto. Qed.

  Lemma sent_is_public r t :
    In (By r (Send t)) (trace w) -> (forall s, t = encode (SH s) -> public (session_id s)) -> public t.
  Proof.
    destruct (every_run_plays w r R) as (as_role & s & steps & P).
    intros ([] & done & E)%(in_script _ _ _ _ _ P) echo; try discriminate E. injection E as ->.
    pose proof (did_well_placed _ _ _ _ done) as placed. pose proof (own_values _ _ _ _ _ P) as own.
    destruct p as [| [] | | | | | | | sender]; cbn in placed; subst; cbn [wire].
    10: { assert (honest_mac (mac_of s as_role)) by (red; eauto 8).
          apply record_is_public; [cbn; tauto | now intros mac [= <-]]. }
    4-9: apply record_is_public; [| discriminate].
    - exact I.
    - destruct own as (N & K & (Id & m & n & H & O) & S & C). unfold CH, ct_S. rewrite N, K, Id, H, O, S, C.
      destruct (is_pdk _); cbn; tauto.
    - specialize (echo s eq_refl). destruct own as (N & (n & _ & O & _) & S & C & _).
      unfold SH. rewrite N, O, S, C.
      destruct (is_pdk _); repeat split; auto; first [now apply fresh_ciphertext_is_public | now left].
    - cbn. tauto.
    - destruct own as (_ & (_ & n & _ & ->) & _). cbn. tauto.
    - cbn. tauto.
    - destruct own as (_ & _ & _ & S & C). unfold CKC, ct_S. rewrite S, C. cbn. tauto.
    - cbn. tauto.
    - destruct own as (_ & _ & _ & _ & S & C). unfold SKC. rewrite S, C. cbn. tauto.
  Qed.

  (** A server echoes whatever it gets as the session id, and that gives nothing away. *)
  Lemma echo_was_received earlier r s :
    reachable kemtls earlier -> In (By r (Send (encode (SH s)))) (trace earlier) ->
    exists input, In (Received r input) (trace earlier) /\ (public input -> public (session_id s)).
  Proof.
    intros (as_role & s' & steps & P)%(every_run_plays earlier r) ([] & done & E)%(in_script _ _ _ _ _ P);
      try discriminate E.
    assert (same : encode (SH s) = wire s' p) by (cbn [meaning] in E; congruence).
    assert (p = HelloFrom Server /\ session_id s = session_id s') as [-> ->].
    { destruct p as [| [] | | | | | | |]; cbn [wire] in same; unfold CH, SH in same;
        destruct (is_pdk (variant_of s)), (is_pdk (variant_of s')); try discriminate same;
        now injection same. }
    pose proof (did_well_placed _ _ _ _ done) as <-. exists (encode (CH s')). split.
    - apply (also_did P _ (Gets (HelloFrom Client)) done). now destruct (variant_of s').
    - unfold CH. destruct (is_pdk _); cbn; tauto.
  Qed.

  Theorem known_is_public t : knows kemtls w t -> public t.
  Proof.
    apply (knows_only_public _ _ _ R).
    - intros [p | r | id key] taken; try exact taken.
      destruct (revealed_key_is_a_stage_key _ _ taken) as [secret ->]. right. now exists id.
    - intros earlier r u R' kept inputs sent. apply (sent_is_public r _ (kept _ sent)). intros s ->.
      destruct (echo_was_received _ _ _ R' sent) as (input & ?%inputs & ?). auto.
  Qed.

  (** * Down the key schedule *)

  (** Only stage keys can be revealed, and no other secret has the label of one. *)
  Lemma public_expansion secret text context :
    (forall name, text <> label name) -> public (Expand secret (Const text) context) -> public secret.
  Proof.
    intros other [? | [id [? [= _ same _]]%revealed_key_is_a_stage_key]]; [assumption |].
    now apply other in same.
  Qed.

  Lemma public_next_secret secret ss : public (next_secret secret ss) -> public secret /\ public ss.
  Proof. intros [?%public_expansion ?]; [auto | now intros []]. Qed.

  Lemma known_key s stage :
    unrevealed w (sid_at s stage) -> knows kemtls w (key_at s stage) ->
    public (secret_for s (name_at (variant_of s) stage)).
  Proof.
    intros safe [? | [[name log] taken]]%known_is_public; [assumption |].
    destruct (revealed_key_is_a_stage_key _ _ taken) as [secret [E1 E2]%stage_key_injective].
    cbn [fst snd] in E1, E2. subst name log. now apply safe in taken.
  Qed.

  (** Whether the shared secret encapsulated to this role's long-term key is in a stage key. *)
  Definition mixes v (holder : role) (name : key_name) : bool :=
    match holder, name with
    | Server, (ETS | CHTS | SHTS) => is_pdk v
    | Server, _ => true
    | Client, (CATS | SATS) => is_mutual v
    | Client, _ => false
    end.

  Definition ss_for s (holder : role) := match holder with Server => ss_S s | Client => ss_C s end.

  Lemma public_ingredients s name :
    public (secret_for s name) ->
    (name <> ETS -> public (ss_e s)) /\
    forall holder, mixes (variant_of s) holder name = true -> public (ss_for s holder).
  Proof.
    unfold secret_for, MS, AHS, HS, ES, main_secret, authenticated_secret, handshake_secret.
    intros H. destruct (variant_of s), name; cbn [is_pdk is_mutual] in H;
      repeat (apply public_next_secret in H as [H ?]); destruct H;
      (split; [tauto | now intros []]).
  Qed.

  (** * The three reasons why a secret is not public *)

  Context {r as_role s steps} (P : plays w r as_role s steps).

  Lemma peer_secret_is_safe :
    reported w r (Peer (party_of s (other as_role))) -> peer_uncorrupted w r ->
    ~ public (ss_for s (other as_role)).
  Proof.
    intros named safe. destruct P as [_ own _ _]. destruct as_role; cbn.
    - destruct own as (_ & _ & _ & -> & _). exact (safe _ named).
    - destruct own as (_ & _ & _ & _ & -> & _). exact (safe _ named).
  Qed.

  Lemma ephemeral_secret_is_safe sender :
    reported w r (Heard (hello_of s (other as_role)) (pk_e s)) ->
    reported w sender (Said (hello_of s (other as_role))) -> ephemeral_unrevealed w r ->
    ~ public (ss_e s).
  Proof.
    intros heard (s' & theirs & same)%(said_by_its_owner _ _ _ _ R) safe.
    destruct P as [_ own _ _]. destruct as_role; apply (f_equal (hd EncryptedExtensions)) in same.
    - apply same_server_values in same as (_ & K' & ->).
      destruct own as (_ & K & _), theirs as (_ & _ & -> & _).
      rewrite <- K'. rewrite K in *. exact (safe _ _ heard).
    - apply same_client_values in same as (_ & K' & _).
      destruct own as (_ & _ & -> & _), theirs as (_ & K & _).
      rewrite K', K in *. exact (safe _ _ heard).
  Qed.

  Lemma own_secret_is_safe sender :
    is_pdk (variant_of s) = true -> reported w sender (Said (hello_of s Client)) ->
    ~ compromised w (Corrupt (server s)) -> ~ public (ss_S s).
  Proof.
    intros pdk (s' & (_ & _ & _ & made & _) & same)%(said_by_its_owner _ _ _ _ R).
    apply (f_equal (hd EncryptedExtensions)), same_client_values in same as (_ & _ & same).
    destruct (same pdk) as [-> ->]. now rewrite made.
  Qed.

  (** A Finished that the attacker can deliver was sent by an honest run, or its secret is public. *)
  Lemma known_finished sender :
    knows kemtls w (wire s (FinishedFrom sender)) -> honest_mac (mac_of s sender) \/ public (MS s).
  Proof.
    intros [[_ (_ & [key | mac] & _)] | [sealed _]]%known_is_public; auto.
    right. refine (public_expansion _ _ (Const "") _ key). now destruct sender; intros [].
  Qed.
End Invariant.
