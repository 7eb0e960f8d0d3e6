(** All that the attacker can know is exposed. So a stage key is known only if it was revealed, or
    each secret in it is exposed. *)

From KemProof Require Export Library.Secrecy Kemtls.Proofs.Runs.

(** The fields of a message. Each record counts as open, so nothing rests on the handshake's encryption. *)
Fixpoint fields (t : term) : list term :=
  match t with Pair a b => fields a ++ fields b | Seal _ m => fields m | _ => [t] end.

Definition fields_read (h : history) : list term := flat_map (fun s => fields (form s)) h.
Definition fields_sent : history -> list term := among (fun a => match snd a with Send t => fields t | _ => [] end).

Definition is_harmless (t : term) : bool :=
  match t with
  | Const _ | Name _ | Nonce _ _ | Pk _ | Hash _ | Hmac _ _ => true
  | Encaps key (SharedSecret _ _ key') (Const _) => same key key'
  | _ => false
  end.

Lemma no_secret_is_sent :
  EveryHistory (fun h => forallb (fun t => is_harmless t ||| existsb (same t) (fields_read h)) (fields_sent (newest h)))
    "the run sends a value that may be secret".
Proof. by_inspection. Qed.

(** * Labels *)

Definition label_in (key : term) : string := match key with Expand _ (Const text) _ => text | _ => "" end.
Definition secret_in (key : term) : term := argument 0 key.

(** Each label of a stage key, with the name of the first key that has it. *)
Definition labels : list (string * string) := Eval vm_compute in
  fold_left (fun found '(_, a) =>
               let text := label_in (key_of a) in
               if existsb (fun l => String.eqb text (fst l)) found then found else (text, key_name a) :: found) places
                 [].

Definition name_with (text : string) : option string := option_map snd (find (fun l => String.eqb text (fst l)) labels).

Definition is_stage_key (a : acceptance) : bool :=
  match key_of a, name_with (label_in (key_of a)) with
  | Expand _ (Const _) (Hash log), Some name => String.eqb name (key_name a) && same log (log_of a)
  | _, _ => false
  end.

Lemma keys_take_their_sids :
  EveryPlace (fun _ => is_stage_key) (fun _ _ => ["with a key that lacks a label of its own, or a message of its sid"]).
Proof. by_inspection. Qed.

Lemma stage_key_form {w r value h a} :
  accepts_at w r value h a ->
  exists secret text, key_of a = Expand secret (Const text) (Hash (log_of a)) /\ name_with text = Some (key_name a).
Proof.
  intros form%(at_this_place keys_take_their_sids). unfold is_stage_key in form.
  destruct (key_of a) as [| | | | | | | | | | | | secret text context | | | |]; try discriminate form.
  destruct text; try discriminate form. destruct context; try discriminate form. cbn [label_in] in form.
  destruct (name_with text) eqn:named; [| discriminate form].
  apply andb_true_iff in form as [<-%String.eqb_eq <-%same_eq]. eauto.
Qed.

(** What goes into a secret of the key schedule. A stage key can be revealed, so it passes on nothing. *)
Fixpoint ingredients (t : term) : list term :=
  match t with
  | Extract a b => ingredients a ++ ingredients b
  | Expand secret (Const text) _ => if name_with text then [] else ingredients secret
  | _ => [t]
  end.

Section Invariant.
  Variable w : World.

  Definition was_sent (t : term) : Prop :=
    exists r value h text, took w r value h /\ In h all_histories /\ In text (fields_sent (newest h)) /\
                           (exists key m, text = Hmac key m) /\ t = fill r value text.

  Fixpoint exposed (t : term) : Prop :=
    match t with
    | Const _ | Name _ | Nonce _ _ | Pk _ | Hash _ => True
    | LongTermKey p => compromised w (Corrupt p)
    | EphemeralKey r => compromised w (RevealEphemeral r)
    | SharedSecret _ _ (Pk sk) => exposed sk
    | Pair a b | Extract a b => exposed a /\ exposed b
    | Encaps (Pk sk) ss coins => exposed sk -> exposed ss /\ exposed coins
    | Encaps _ _ _ => True
    | Seal _ m => exposed m
    | Expand key _ _ => exposed key \/ exists id, compromised w (RevealKey id t)
    | Hmac key _ => exposed key \/ was_sent t
    | _ => False
    end.

  Lemma derives_only_exposed (seen : term -> Prop) t : (forall s, seen s -> exposed s) -> derives seen t -> exposed t.
  Proof. intros all derivation. induction derivation; cbn in *; try tauto; [auto | destruct pk; tauto]. Qed.

  Lemma exposed_fields r value t : exposed (fill r value t) <-> Forall (fun f => exposed (fill r value f)) (fields t).
  Proof.
    induction t; cbn [fields]; rewrite ?Forall_app, ?Forall_cons_iff, ?Forall_nil_iff; cbn [fill exposed]; tauto.
  Qed.

  Lemma field_was_received {earlier r value h field} :
    took earlier r value h -> (forall input, In (Received r input) (trace earlier) -> exposed input) ->
    In field (fields_read h) -> exposed (fill r value field).
  Proof.
    intros T inputs (s & taken & member)%in_flat_map. revert field member. apply Forall_forall, exposed_fields, inputs.
    apply (step_happened _ _ _ _ _ _ _ T taken). now left.
  Qed.

  Hypothesis R : reachable kemtls w.

  Lemma revealed_key_form {id key} :
    compromised w (RevealKey id key) ->
    exists secret text, key = Expand secret (Const text) (Hash (snd id)) /\ name_with text = Some (fst id).
  Proof.
    intros (events & earlier & r & n & vs & role & stage & accept%earlier)%(compromise_was_allowed _ _ _ R).
    destruct (place_of_report R accept) as (value & h & a & A & [= _ _ _ _ -> ->]).
    destruct (stage_key_form A) as (secret & text & -> & ?). cbn. eauto.
  Qed.

  Theorem known_is_exposed t : knows kemtls w t -> exposed t.
  Proof.
    apply (knows_only_public _ derives_only_exposed _ _ R).
    - intros [p | r | id key] taken; try exact taken.
      destruct (revealed_key_form taken) as (? & ? & -> & _). right. now exists id.
    - intros earlier r u R' kept inputs sent. destruct (whole_run R' r) as (value & whole & T & all).
      destruct (all _ sent) as (s & [l done] & taken & member & equal).
      destruct done as [text | |]; try discriminate equal.
      injection equal as ->. apply exposed_fields, Forall_forall. intros field in_text.
      assert (in_run : In field (fields_sent whole)) by (apply in_among; eauto).
      destruct (when_newest T in_run) as (h & T' & is_history & in_step).
      pose proof (for_each (for_each no_secret_is_sent is_history) in_step) as safe. cbv beta in safe.
      destruct (is_harmless field) eqn:harmless.
      2: { apply existsb_exists in safe as (? & read & <-%same_eq). exact (field_was_received T' inputs read). }
      destruct field as [| | | | | | | | | key secret coins | | | | key m | | |]; try discriminate harmless;
        try exact I.
      + destruct secret; try discriminate harmless. destruct coins; try discriminate harmless.
        apply same_eq in harmless as <-. cbn. destruct (fill r value key); cbn; tauto.
      + right. exists r, value, h, (Hmac key m). split; [exact (follows_more _ _ _ _ _ _ _ kept T') | eauto 8].
  Qed.

  Lemma exposed_ingredient r value t :
    exposed (fill r value t) -> forall i, In i (ingredients t) -> exposed (fill r value i).
  Proof.
    induction t; intros whole i; cbn [ingredients]; try (intros [<- | []]; exact whole).
    - destruct whole. intros [? | ?]%in_app_or; auto.
    - destruct t2; try (intros [<- | []]; exact whole). destruct (name_with text) eqn:unnamed; [easy |].
      destruct whole as [? | (id & (? & ? & [= _ <- _] & ?)%revealed_key_form)]; [auto | congruence].
  Qed.

  Lemma known_key {r value h a} :
    accepts_at w r value h a -> unrevealed w (key_name a, fill r value (log_of a)) ->
    knows kemtls w (fill r value (key_of a)) -> exposed (fill r value (secret_in (key_of a))).
  Proof.
    intros (secret & text & -> & named)%stage_key_form safe [? | ([name log] & taken)]%known_is_exposed; [assumption |].
    destruct (revealed_key_form taken) as (? & ? & [= _ <- <-] & named'). rewrite named in named'.
    injection named' as <-. now apply safe in taken.
  Qed.

  Lemma received_mac {r value h key m} :
    took w r value h -> In (Hmac key m) (fields_read h) ->
    exposed (fill r value key) \/ was_sent (fill r value (Hmac key m)).
  Proof.
    intros T read. refine (field_was_received T _ read). intros input got.
    exact (known_is_exposed _ (received_was_known _ _ _ _ R got)).
  Qed.
End Invariant.
