(** PQ-WireGuard keeps the secrecy invariant. So a key of the schedule is public only if all that
    went into it is, and a shared secret only if its formula holds. *)

From KemProof Require Export Library.Secrecy PqWireGuard.Proofs.Runs PqWireGuard.Proofs.Conditions.

Section Invariant.
  Context {w : World} (R : reachable pq_wireguard w).

  Definition lost (t : term) : Prop := exists c, compromised w c /\ t = taken c.

  Definition honestly_sealed (t : term) : Prop :=
    exists r k s more field, reported w r (sender k s) /\ In field (fields_of k (profile_of s)) /\
                             is_sealed field = true /\ t = fill this (value_of s more) field.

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

  Lemma public_fields value t : public (fill this value t) <-> Forall (fun f => public (fill this value f)) (fields t).
  Proof. induction t; cbn [fields]; rewrite ?Forall_app, ?Forall_cons_iff, ?Forall_nil_iff; try tauto. cbn. tauto. Qed.

  Lemma public_field k x {s more} :
    public (part (text_of k) s more) -> has_field k x = true -> public (value_of s more x).
  Proof. intros all%public_fields field. exact (proj1 (Forall_forall _ _) all _ (is_a_field _ field)). Qed.

  Lemma public_if_shown value names t :
    Forall (fun x => public (value x)) names -> shows_only names t = true -> public (fill this value t).
  Proof.
    intros all. induction t; cbn [shows_only]; try discriminate; try (intros _; exact I).
    - intros []%andb_true_iff. split; auto.
    - now right.
    - right. auto.
    - exact (listed_value _ _ _ all).
  Qed.

  Lemma public_packet k r s more :
    reported w r (sender k s) -> Forall (fun x => public (value_of s more x)) (shown k) ->
    public (part (text_of k) s more).
  Proof.
    intros said all. apply public_fields, Forall_forall. intros field member.
    pose proof (public_if_shown _ _ _ all (for_each (for_each no_secret_is_sent (each_packet k (profile_of s))) member))
      as content.
    destruct field as [| | | | | | | | | | key m | | | | | |]; try exact content.
    right. split; [now exists r, k, s, more, (Seal key m) | now intros _].
  Qed.

  Lemma public_ciphertext key coins :
    (forall sk, key = Pk sk -> public sk -> public coins) -> public (ciphertext key coins).
  Proof. destruct key; try easy. intros given opened%(given _ eq_refl). split; [left |]; exact opened. Qed.

  Lemma long_term_ciphertext_is_public r n me :
    reported w r n -> public (ciphertext (peer_key n) (hedged me r)).
  Proof.
    intros said. apply public_ciphertext. intros sk key opened. right. right. exists me, r, n.
    repeat split; [exact said |]. rewrite key. now intros p [= ->].
  Qed.

  Lemma both_keys_are_public {earlier r n} :
    reachable pq_wireguard earlier -> reported earlier r n ->
    (forall input, got (w := earlier) r input -> public input) ->
    public (spk_i (hello_in n)) /\ public (spk_r (hello_in n)).
  Proof.
    intros R' ([me own] & chosen & named)%(keys_were_given R') inputs. apply inputs in named as [peer _].
    unfold own_key, peer_key in *. destruct (role_in n); now rewrite own.
  Qed.

  Theorem known_is_public t : knows pq_wireguard w t -> public t.
  Proof.
    apply (knows_only_public _ (derives_only_public issued) _ _ R).
    { intros c happened. assert (lost (taken c)) by now exists c.
      destruct c as [| | | | | | s n |]; [try left; assumption .. | | exact I].
      assert (asked : lost_key (session_key s n)) by now exists s, n. cbn [loot pq_wireguard taken].
      destruct (session_key_form s n) as [-> | (? & ? & ? & _ & form)]; [exact I |]. rewrite form in *. right. now left.
      }
    intros earlier r u R' kept inputs sent.
    destruct (grounded R' _ _ sent) as
      [(me & h & -> & (_ & fresh & _) & said & now%inputs) |
      [(me & s & sid_i & ct1 & -> & (_ & fresh & _) & said & echo%inputs) |
        (s & sid_r & ct3 & -> & said & echo%inputs)]];
      destruct (both_keys_are_public R' said inputs) as [initiator responder]; apply kept in said.
    - apply (public_packet Greeting r (begun h) _ said). repeat apply Forall_cons; try apply Forall_nil;
        [exact initiator | exact responder | exact I | | exact
          (long_term_ciphertext_is_public _ _ me said) | exact now].
      change (public (epk h)). now rewrite fresh.
    - apply (public_packet Response r s _ said). repeat apply Forall_cons; try apply Forall_nil;
        [exact initiator | exact responder | exact (public_field Greeting "sid_i" echo eq_refl) | exact I |
         | exact (long_term_ciphertext_is_public _ _ me said)].
      change (public (ct2 s)). rewrite fresh. apply public_ciphertext. intros sk key opened. right. exists r, s.
      repeat split; [exact said |]. rewrite key. now intros maker [= ->].
    - apply (public_packet Confirmation r s _ said). repeat apply Forall_cons; try apply Forall_nil;
        [exact initiator | exact responder | exact I | exact (public_field Response "sid_r" echo eq_refl)].
  Qed.

  (** * Down the key schedule *)

  Lemma is_no_key value a b c :
    forallb (never_equal (Expand a b c)) key_texts = true -> ~ lost_key (fill this value (Expand a b c)).
  Proof.
    intros apart (s & n & _ & equal). destruct (session_key_form s n) as [form | (? & ? & ? & member & form)];
      rewrite form in equal; [discriminate equal | exact (never_equal_sound (for_each apart member) equal)].
  Qed.

  Lemma public_ingredient value t :
    public (fill this value t) -> forall i, In i (ingredients t) -> public (fill this value i).
  Proof.
    induction t; intros whole i; cbn [ingredients]; try (intros [<- | []]; exact whole).
    1, 2: destruct whole; intros [? | ?]%in_app_or; auto.
    - destruct (forallb _ _) eqn:apart; [| easy]. apply andb_true_iff in apart as [no_coins no_key].
      destruct whole as [? | [asked | (me & r & _ & equal & _)]];
        [auto | destruct (is_no_key value _ _ _ no_key asked) |].
      rewrite hedged_form in equal. destruct (never_equal_sound (value := value) (r := this) no_coins equal).
    - destruct whole as [[] | ?]. auto.
  Qed.

  Lemma public_values {value names t} :
    takes_in names t = true -> public (fill this value t) ->
    fold_right (fun x rest => public (value x) /\ rest) True names.
  Proof.
    intros all whole. induction names as [| x names IH]; [exact I |].
    apply andb_true_iff in all as [(? & member & <-%same_eq)%existsb_exists rest].
    exact (conj (public_ingredient _ _ whole _ member) (IH rest)).
  Qed.

  Definition exposed (s : session) : Prop :=
    public (psk s) /\ public (shk1 s) /\ public (shk2 s) /\ public (shk3 s) /\ True.

  Lemma known_key s : knows_a_key w s -> exposed s.
  Proof.
    intros (key & (n & <- & number)%in_map_iff & known%known_is_public & unrevealed).
    pose proof (for_each (in_profile keys_are_secret (profile_of s)) number) as form. cbv beta in form.
    unfold session_key at 1 in unrevealed. unfold session_key, part in known. unfold part in unrevealed.
    destruct (key_number n _); try discriminate form. apply both_true in form as [no_coins secrets].
    destruct known as [secret | [(? & ? & asked & equal) | (me & r & _ & equal & _)]].
    - exact (public_values secrets secret).
    - destruct (unrevealed _ _ asked equal).
    - rewrite hedged_form in equal. destruct (never_equal_sound (value := value_of s []) (r := this) no_coins equal).
  Qed.

  Lemma public_kappa3 h : public (kappa3 h) -> public (shk1 h).
  Proof. intros key. apply (public_values (in_profile identity_is_sealed _) key). Qed.

  Lemma public_m1_key (h : hello) recipient : profile_of h = Repaired -> public (m1_key h recipient) -> public (psk h).
  Proof.
    unfold m1_key, part. cbn [begun hello_of]. intros -> key.
    refine (proj1 (public_values (for_each m1_takes_the_psk _) key)). destruct recipient; cbn; auto.
  Qed.

  (** * Who sent a packet *)

  Lemma got_packet k {r s more} :
    got (w := w) r (part (text_of k) s more) ->
    (exists partner, reported w partner (sender k s)) \/
    fold_right (fun x rest => public (value_of s more x) /\ rest) True (needed k).
  Proof.
    intros all%(received_was_known _ _ _ _ R)%known_is_public%public_fields.
    pose proof (for_each packets_are_authentic (each_packet k (profile_of s)))
      as (field & member & found)%existsb_exists.
    apply (proj1 (Forall_forall _ _) all) in member. destruct field; try discriminate found.
    apply both_true in found as [secrets unique].
    destruct member as [[key _] | [(partner & k' & s' & more' & other & said & theirs & sealed & equal) _]];
      [right; exact (public_values secrets key) | left; exists partner].
    pose proof (for_each (for_each unique (each_packet k' (profile_of s'))) theirs) as alike. cbv beta in alike.
    rewrite sealed in alike.
    destruct (if_equal_sound (value := value_of s more) (r := this) alike equal)
      as (known & held &
        [[<-%internal_kind_dec_bl profiles%internal_profile_dec_bl]%both_true values%(bound_values held)]%both_true).
    replace (sender k s) with (sender k s'); [exact said |]. clear - profiles values.
    destruct s as [[[[]]]], s' as [[[[]]]], k; cbv in profiles, values |- *; congruence.
  Qed.

  Lemma got_init_hello {r h sid_i ct1} :
    got (w := w) r (init_hello h sid_i ct1) ->
    (exists partner, reported w partner (Greets h)) \/ public (psk h) /\ public (shk1 h).
  Proof. intros [? | (? & ? & _)]%(got_packet Greeting); auto. Qed.

  (** * From a public secret to its formula *)

  Lemma lost_is_revealed c :
    lost (taken c) -> match c with RevealPsk _ _ | RevealKey _ _ | SetClock _ _ => True | _ => compromised w c end.
  Proof.
    intros (c' & happened & equal). destruct c' as [| | | | | | s n |].
    7: cbn [taken] in equal; destruct (session_key_form s n) as [form | (? & ? & ? & _ & form)]; rewrite form in equal.
    all: destruct c; try exact I; try discriminate equal; now injection equal as ->.
  Qed.

  Lemma public_psk v : public (psk (beginning v)) -> has w v Psk.
  Proof.
    set (h := beginning v). destruct (same (psk h) (secret_psk (spk_i h) (spk_r h))) eqn:secret.
    - apply same_eq in secret. rewrite secret. intros [(c & ? & equal) | (? & ? & [=] & _)].
      right. exists c. split; [assumption |]. rewrite <- secret in equal at 1.
      destruct c as [| | | | | | s n |]; [exact equal | rewrite secret in equal; try discriminate equal ..].
      cbn [taken] in equal.
      destruct (session_key_form s n) as [form | (? & ? & ? & _ & form)]; now rewrite form in equal.
    - left. intros equal. fold h in equal. now rewrite equal, same_refl in secret.
  Qed.

  Lemma public_shared key coins : public (shared key coins) -> public coins.
  Proof.
    intros [? | [asked | (? & ? & ? & [=] & _)]]; [assumption |].
    destruct (is_no_key (value_in [("key", key); ("coins", coins)]) _ _ _
                (for_each secrets_are_no_keys (or_intror (or_introl eq_refl))) asked).
  Qed.

  Lemma public_long_term_secret r n me :
    reported w r n -> public (shared (peer_key n) (hedged me r)) ->
    (owner (peer_key n) = None \/ exists p, compromised w (RevealSsk p) /\ peer_key n = spk p) \/
    compromised w (RevealSigma me) /\ compromised w (RevealR r).
  Proof.
    intros said coins%public_shared.
    destruct coins as [(hedge & random & _) | [asked | (me' & r' & n' & [= _ <-] & said' & opened)]].
    - right. destruct hedge as [? | (? & ? & [=] & _)], random as [? | (? & ? & [=] & _)].
      split; [now apply (lost_is_revealed (RevealSigma me)) | now apply (lost_is_revealed (RevealR r))].
    - destruct (is_no_key (value_in [("party", Name me); ("run", Nonce r "maker")]) _ _ _
                  (for_each secrets_are_no_keys (or_introl eq_refl)) asked).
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
