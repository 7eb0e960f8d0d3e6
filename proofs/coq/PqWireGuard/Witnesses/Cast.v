(** The parties and values of the concrete traces, and a summary of a trace. *)

From KemProof Require Export Library.TraceFacts PqWireGuard.Conformance.

Definition alice : party := party_of Initiator.
Definition bob : party := party_of Responder.

(** A key that the attacker registers, and values that it makes up. *)
Definition outsider : term := Pk (Name 5).
Definition made_up (n : nat) : term := Name (6 + n).

Definition source_of (mode : psk_mode) : psk_source :=
  match mode with SecretPsk => PairsSecret | DefaultPsk => ByDefault end.

Definition honest_link (p : profile) (mode : psk_mode) : link :=
  Link p (spk alice) (spk bob)
    match mode with SecretPsk => the_psk | DefaultPsk => default_psk (spk alice) (spk bob) end.

Lemma honest_link_in_setting p mode : in_setting p mode (honest_link p mode).
Proof. split; [reflexivity |]. destruct mode; [now intros [[=] _] | now split]. Qed.

(** Alice's InitHello, and Bob's answer to any InitHello. *)
Definition alices_hello (l : link) : hello := new_hello 0 alice l the_time.
Definition bobs_session (h : hello) : session := new_session 1 bob h.
Definition honest_session p mode : session := bobs_session (alices_hello (honest_link p mode)).

Definition alices_packet (l : link) : term :=
  init_hello (alices_hello l) (sid 0) (ciphertext (spk_r l) (hedged alice 0)).
Definition answer_of (host : party) (h : hello) (sid_i : term) : term :=
  resp_hello (new_session 1 host h) (sid 1) sid_i (ciphertext (spk_i h) (hedged host 1)).

(** The attacker's own InitHello, and its own answer. *)
Definition forged_hello (l : link) : hello := Hello (Offer l (Pk (made_up 0)) (made_up 1)) the_time.
Definition forged_session (h : hello) : session :=
  Session h (Encaps (epk h) (made_up 2) nothing) (made_up 2) (made_up 3).

(** * A summary of a trace *)

Definition notes_in (events : list (event note compromise)) : list note :=
  flat_map (fun e => match e with By _ (Report n) => [n] | _ => [] end) events.

Definition reveals_in (events : list (event note compromise)) : list compromise :=
  flat_map (fun e => match e with Compromised c => [c] | _ => [] end) events.

Record summary (w : World) (notes : list note) (stolen : list compromise) : Prop := {
  is_reachable : reachable pq_wireguard w;
  all_notes : notes_in (trace w) = notes;
  all_reveals : reveals_in (trace w) = stolen
}.

Arguments is_reachable {w notes stolen}.

Section Summary.
  Context {w notes stolen} (summed : summary w notes stolen).

  Lemma noted n : (exists r, reported w r n) <-> In n notes.
  Proof.
    destruct summed as [_ <- _]. unfold notes_in. rewrite in_flat_map. split.
    - intros [r ?]. exists (By r (Report n)). cbn. auto.
    - intros ([| r [] |] & ? & found); try contradiction. destruct found as [<- | []]. now exists r.
  Qed.

  Lemma nth_noted place {n} : nth_error notes place = Some n -> exists r, reported w r n.
  Proof. now intros ?%nth_error_In%noted. Qed.

  Lemma was_stolen c : compromised w c <-> In c stolen.
  Proof.
    destruct summed as [_ _ <-]. unfold reveals_in. rewrite in_flat_map. split.
    - intros ?. exists (Compromised c). cbn. auto.
    - intros ([] & ? & found); try contradiction. now destruct found as [<- | []].
  Qed.
End Summary.

Lemma no_leak_yet p mode {w notes} : summary w notes [] -> ~ long_term_leak w (Whole (honest_session p mode)).
Proof.
  intros calm. assert (none : forall v a, ~ revealed w v a) by (intros v a (c & []%(was_stolen calm) & _)).
  intros [leak | [[leak | leak] | [[leak | leak] | [[leak | leak] | [leak | leak]]]]];
    first [exact (none _ _ leak) | discriminate leak | exact leak].
Qed.

(** Closes a goal by a hypothesis that a note is in a list that has none of its kind. *)
Ltac no_such_note member := repeat (destruct member as [member | member]; [discriminate member |]); destruct member.
