(** PQ-WireGuard keeps the secrecy invariant. So a key of the schedule is public only if all that
    went into it is, and a shared secret only if its formula holds. *)

From KemProof Require Export Library.Secrecy PqWireGuard.Proofs.Runs PqWireGuard.Proofs.Schedule.

Section Invariant.
  Context {w : World} (R : reachable pq_wireguard w).

  Definition lost (t : term) : Prop := exists c, compromised w c /\ t = taken c.

  Definition peer_key (n : note) : term :=
    match role_in n with Initiator => spk_r (hello_in n) | Responder => spk_i (hello_in n) end.

  Definition honestly_sealed (t : term) : Prop :=
    exists r,
      (exists h, reported w r (Greets h) /\ (t = ltk h \/ t = time h)) \/
      (exists s, reported w r (Answers s) /\ t = zero s) \/
      (exists s, reported w r (Accepts Initiator s) /\ t = conf s).

  Definition lost_key (t : term) : Prop := exists s n, compromised w (RevealKey s n) /\ t = session_key s n.

  (** Coins are given out with a ciphertext, unless it is for a key that is still secret. *)
  Definition issued (t : term) : Prop :=
    match t with
    | LongTermKey _ | EphemeralKey _ => lost t
    | Secret _ _ =>
        lost t \/ exists r s, t = ephemeral_coins r /\ reported w r (Answers s) /\
                              forall maker, epk s = Pk (esk maker) -> lost (esk maker)
    | Expand _ _ _ =>
        lost_key t \/
        exists me r n, t = hedged me r /\ reported w r n /\ forall p, peer_key n = spk p -> lost (ssk p)
    | Hmac _ _ => True
    | Seal _ _ => honestly_sealed t
    | _ => False
    end.

  Notation public := (public issued).

  (** * All that is sent is public *)

  Lemma public_tuple fields : public (tuple fields) <-> Forall public fields.
  Proof. induction fields; [now split | rewrite Forall_cons_iff; cbn; tauto]. Qed.

  Lemma public_packet l recipient kind fields : public (packet l recipient kind fields) <-> Forall public fields.
  Proof.
    rewrite <- public_tuple. split; [intros [[_ ?] _]; assumption |].
    intros ?. split; [now split | right; exact I].
  Qed.

  Lemma public_field field l recipient kind fields :
    public (packet l recipient kind fields) -> public (nth field fields nothing).
  Proof. intros all%public_packet. revert field. induction all; intros []; cbn [nth]; easy. Qed.

  Lemma public_ciphertext key coins :
    (forall sk, key = Pk sk -> public sk -> public coins) -> public (ciphertext key coins).
  Proof. destruct key; try easy. intros given opened%(given _ eq_refl). split; [left |]; exact opened. Qed.

  Lemma long_term_ciphertext_is_public r n me :
    reported w r n -> public (ciphertext (peer_key n) (hedged me r)).
  Proof.
    intros said. apply public_ciphertext. intros sk key opened. right. right. exists me, r, n.
    repeat split; [exact said |]. rewrite key. now intros p [= ->].
  Qed.

  Lemma public_seal key associated m :
    honestly_sealed (seal key associated m) -> public m -> public (seal key associated m).
  Proof. right. now split. Qed.

  Theorem known_is_public t : knows pq_wireguard w t -> public t.
  Proof.
    apply (knows_only_public _ (derives_only_public issued) _ _ R).
    { intros c happened. assert (lost (taken c)) by now exists c.
      destruct c as [| | | | | | s n |]; [try left; assumption .. | right; left; now exists s, n | exact I]. }
    intros earlier r u R' kept inputs sent.
    destruct (grounded R' _ _ sent) as
      [(me & h & -> & (own & fresh & _) & said%kept & now%inputs) |
      [(me & s & sid_i & ct1 & -> & (_ & fresh & _) & said%kept & echo%inputs%(public_field 0)) |
       (s & sid_r & ct3 & -> & said%kept & echo%inputs%(public_field 0))]];
      apply public_packet; repeat apply Forall_cons; try apply Forall_nil; try exact echo; try exact I.
    - now rewrite fresh.
    - exact (long_term_ciphertext_is_public _ _ me said).
    - apply public_seal; [exists r; left; exists h; auto | rewrite own; now right].
    - apply public_seal; [exists r; left; exists h; auto | assumption].
    - rewrite fresh. apply public_ciphertext. intros sk key opened. right. exists r, s.
      repeat split; [exact said |]. rewrite key. now intros maker [= ->].
    - exact (long_term_ciphertext_is_public _ _ me said).
    - apply public_seal; [exists r; right; left; exists s; auto | exact I].
    - apply public_seal; [exists r; right; right; exists s; auto | exact I].
  Qed.

  Lemma got_field field {r l recipient kind fields} :
    got (w := w) r (packet l recipient kind fields) -> public (nth field fields nothing).
  Proof. now intros ?%(received_was_known _ _ _ _ R)%known_is_public%(public_field field). Qed.

  (** * Down the key schedule *)

  (** Each kind of key, and so each kind of sealed field, lies at a depth of its own. *)
  Fixpoint depth (t : term) : nat :=
    match t with
    | Seal (Pair key _) _ => depth key
    | Expand (Extract key _) _ _ => S (depth key)
    | _ => 0
    end.

  Ltac by_depth equal := apply (f_equal depth) in equal; discriminate equal.

  Lemma public_kdf n m key input first rest :
    public (kdf n (kdf m key input) (first :: rest)) -> public (kdf m key input) /\ public first.
  Proof. intros [[? [? _]] | [(? & ? & _ & [=]) | (? & ? & ? & [=] & _)]]. now split. Qed.

  Lemma public_kdf_of_nothing n m key input (t := kdf n (kdf m key input) []) :
    public t -> public (kdf m key input) \/ lost_key t.
  Proof. intros [[? _] | [? | (? & ? & ? & [=] & _)]]; auto. Qed.

  Lemma public_step3 n o : public (step3 n o) -> public (shk1 o).
  Proof. now intros [_ ?]%public_kdf. Qed.

  Lemma public_step4 n o : public (step4 n o) -> public (psk o) /\ public (shk1 o).
  Proof. now intros [?%public_step3 ?]%public_kdf. Qed.

  Definition exposed (s : session) : Prop :=
    public (psk s) /\ public (shk1 s) /\ public (shk2 s) /\ public (shk3 s).

  Lemma public_step9 n s : public (step9 n s) -> exposed s.
  Proof. now intros [[[[[_ ?]%public_step4 _]%public_kdf ?]%public_kdf ?]%public_kdf ?]%public_kdf. Qed.

  Lemma public_step10 n s : public (step10 n s) -> exposed s.
  Proof. intros [?%public_step9 | (? & ? & _ & equal)]%public_kdf_of_nothing; [assumption | by_depth equal]. Qed.

  Lemma known_key s : knows_a_key w s -> exposed s.
  Proof.
    intros (key & (n & <- & _)%in_map_iff & known%known_is_public%public_kdf_of_nothing & unrevealed).
    destruct known as [known | (? & ? & asked & equal)]; [exact (public_step10 _ _ known) |].
    destruct (unrevealed _ _ asked equal).
  Qed.

  (** * Who sealed a field *)

  Lemma public_time h : public (time h) -> (exists r, reported w r (Greets h)) \/ public (psk h) /\ public (shk1 h).
  Proof.
    intros [[[key _] _] | [(r & [(h' & ? & [equal | equal]) | [(s & _ & equal) | (s & _ & equal)]]) _]].
    - right. apply (public_step4 _ _ key).
    - by_depth equal.
    - apply time_binds in equal as ->. eauto.
    - by_depth equal.
    - by_depth equal.
  Qed.

  Lemma public_zero s : public (zero s) -> (exists r, reported w r (Answers s)) \/ exposed s.
  Proof.
    intros [[[key _] _] | [(r & [(h & _ & [equal | equal]) | [(s' & ? & equal) | (s' & _ & equal)]]) _]].
    - right. exact (public_step9 _ _ key).
    - by_depth equal.
    - by_depth equal.
    - apply zero_binds in equal as ->. eauto.
    - by_depth equal.
  Qed.

  Lemma public_conf s : public (conf s) -> (exists r, accepted w r Initiator s) \/ exposed s.
  Proof.
    intros [[[key _] _] | [(r & [(h & _ & [equal | equal]) | [(s' & _ & equal) | (s' & ? & equal)]]) _]].
    - right. exact (public_step10 _ _ key).
    - by_depth equal.
    - by_depth equal.
    - by_depth equal.
    - apply conf_binds in equal as ->. eauto.
  Qed.

  (** * From a public secret to its formula *)

  Lemma lost_is_revealed c :
    lost (taken c) -> match c with RevealPsk _ _ | RevealKey _ _ | SetClock _ _ => True | _ => compromised w c end.
  Proof. intros (c' & happened & equal). destruct c, c'; try easy; now injection equal as ->. Qed.

  Lemma public_psk v : public (psk (beginning v)) -> has w v Psk.
  Proof.
    set (h := beginning v). destruct (same (psk h) (secret_psk (spk_i h) (spk_r h))) eqn:secret.
    - apply same_eq in secret. rewrite secret. intros [(c & ? & equal) | (? & ? & [=] & _)].
      right. exists c. split; [assumption |]. rewrite <- secret in equal at 1.
      destruct c; [exact equal | rewrite secret in equal; discriminate equal ..].
    - left. intros equal. fold h in equal. now rewrite equal, same_refl in secret.
  Qed.

  Lemma public_shared key coins : public (shared key coins) -> public coins.
  Proof. intros [? | [(? & ? & _ & [=]) | (? & ? & ? & [=] & _)]]. assumption. Qed.

  Lemma public_long_term_secret r n me :
    reported w r n -> public (shared (peer_key n) (hedged me r)) ->
    (owner (peer_key n) = None \/ exists p, compromised w (RevealSsk p) /\ peer_key n = spk p) \/
    compromised w (RevealSigma me) /\ compromised w (RevealR r).
  Proof.
    intros said coins%public_shared.
    destruct coins as [(hedge & random & _) | [(? & ? & _ & [=]) | (me' & r' & n' & [= _ <-] & said' & opened)]].
    - right. destruct hedge as [? | (? & ? & [=] & _)], random as [? | (? & ? & [=] & _)].
      split; [now apply (lost_is_revealed (RevealSigma me)) | now apply (lost_is_revealed (RevealR r))].
    - left. destruct (owner (peer_key n)) as [p |] eqn:owned; [right | now left].
      apply owner_some in owned. exists p. split; [| exact owned].
      apply (lost_is_revealed (RevealSsk p)), opened. rewrite <- owned. unfold peer_key.
      now destruct (one_handshake R said said') as [-> ->].
  Qed.

  Lemma public_shk1 r v : reported w r (Greets (beginning v)) -> public (shk1 (beginning v)) -> X1 w v.
  Proof.
    intros said. destruct (grounded R _ _ said) as (me & own & _ & made). rewrite made.
    intros [[? | (p & ? & ?)] | [? ?]]%(public_long_term_secret _ _ _ said).
    - now left; left.
    - left; right. now exists (RevealSsk p).
    - right. split; right; [now exists (RevealSigma me) | exists (RevealR r); cbn; eauto].
  Qed.

  Lemma public_shk3 r s : reported w r (Answers s) -> public (shk3 s) -> X3 w (Whole s).
  Proof.
    intros said. destruct (grounded R _ _ said) as (me & own & _ & _ & made). rewrite made.
    intros [[? | (p & ? & ?)] | [? ?]]%(public_long_term_secret _ _ _ said).
    - now left; left.
    - left; right. now exists (RevealSsk p).
    - right. split; right; [now exists (RevealSigma me) | exists (RevealR r); cbn; eauto].
  Qed.

  Lemma public_shk2 r s maker :
    reported w r (Answers s) -> epk s = Pk (esk maker) -> public (shk2 s) -> X2 w (Whole s).
  Proof.
    intros said fresh. destruct (grounded R _ _ said) as (me & _ & _ & made & _). rewrite made.
    intros [coins | (r' & s' & [= <-] & said' & opened)]%public_shared.
    - right; right. exists (RevealE r). split; [exact (lost_is_revealed (RevealE r) coins) | exact made].
    - left; right. exists (RevealEsk maker). split; [| exact fresh].
      apply (lost_is_revealed (RevealEsk maker)), opened.
      destruct (one_handshake R said said') as [_ equal]. cbn in equal. now rewrite <- equal.
  Qed.
End Invariant.
