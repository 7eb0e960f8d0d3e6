(** The parties and values of the concrete traces, and a summary of a trace. *)

From KemProof Require Export Library.TermFacts Library.TraceFacts PqWireGuard.Proofs.Events PqWireGuard.Properties.

Definition party_of (as_role : role) : party := match as_role with Initiator => 2 | Responder => 3 end.
Definition alice : party := party_of Initiator.
Definition bob : party := party_of Responder.

(** What a right clock reads at first. *)
Definition the_time : term := present [].

(** A key that the attacker registers, and values that it makes up. *)
Definition outsider : term := Pk (Name 5).
Definition made_up (n : nat) : term := Name (6 + n).

(** No concrete trace lasts this long. *)
Definition distant_future : term := Name 20.

Definition source_of (mode : psk_mode) : psk_source :=
  match mode with SecretPsk => PairsSecret | DefaultPsk => ByDefault end.

Definition honest_link (p : profile) (mode : psk_mode) : link :=
  Link p (spk alice) (spk bob)
    match mode with SecretPsk => secret_psk (spk alice) (spk bob) | DefaultPsk => default_psk (spk alice) (spk bob) end.

Lemma honest_link_in_setting p mode : in_setting p mode (honest_link p mode).
Proof. split; [reflexivity |]. destruct mode; [now intros [[=] _] | now split]. Qed.

(** Alice's InitHello, and Bob's answer to any InitHello. *)
Definition alices_hello (l : link) : hello := new_hello 0 alice l the_time.
Definition bobs_session (h : hello) : session := new_session 1 bob h.
Definition honest_session p mode : session := bobs_session (alices_hello (honest_link p mode)).

Definition honest_notes (s : session) : list note :=
  [Greets s; Greeted s; Answers s; Accepts Initiator s; Stores s; Accepts Responder s].
Definition responders_notes (s : session) : list note := [Greeted s; Answers s; Stores s; Accepts Responder s].

Definition greeting_of (r : run) (h : hello) : term := init_hello h (sid r) (ciphertext (spk_r h) (hedged alice r)).
Definition alices_packet (l : link) : term := greeting_of 0 (alices_hello l).
Definition answer_of (host : party) (h : hello) (sid_i : term) : term :=
  resp_hello (new_session 1 host h) (sid 1) sid_i (ciphertext (spk_i h) (hedged host 1)).

(** The attacker's own InitHello, and its own answer. *)
Definition forged_hello (l : link) : hello := Hello (Offer l (Pk (made_up 0)) (made_up 1)) distant_future.
Definition forged_session (h : hello) : session :=
  Session h (Encaps (epk h) (made_up 2) nothing) (made_up 2) (made_up 3).

(** * A summary of a trace *)

Record summary (w : World) (notes : list note) (stolen : list compromise) : Prop := {
  is_reachable : reachable pq_wireguard w;
  all_notes : notes_in (trace w) = notes;
  all_reveals : reveals_in (trace w) = stolen
}.

Arguments is_reachable {w notes stolen}.

Section Summary.
  Context {w notes stolen} (summed : summary w notes stolen).

  Lemma noted n : (exists r, reported w r n) <-> In n notes.
  Proof. now rewrite <- in_notes, (all_notes _ _ _ summed). Qed.

  Lemma nth_noted place {n} : nth_error notes place = Some n -> exists r, reported w r n.
  Proof. now intros ?%nth_error_In%noted. Qed.

  Lemma was_stolen c : compromised w c <-> In c stolen.
  Proof. now rewrite <- in_reveals, (all_reveals _ _ _ summed). Qed.

  Lemma first_key_is_known s :
    forallb (fun c => match c with RevealKey _ _ => false | _ => true end) stolen = true ->
    knows pq_wireguard w (session_key s 1) -> knows_a_key w s.
  Proof.
    intros none known. exists (session_key s 1). split; [now left |]. split; [exact known |].
    intros ? ? asked%was_stolen. discriminate (proj1 (forallb_forall _ _) none _ asked).
  Qed.

  Lemma noted_in_order first second {n n'} :
    nth_error (firstn second notes) first = Some n -> hd_error (skipn second notes) = Some n' -> precedes w n n'.
  Proof.
    intros member%nth_error_In next. exists (firstn second notes), (tl (skipn second notes)). split; [| exact member].
    rewrite (all_notes _ _ _ summed), <- (firstn_skipn second notes) at 1. f_equal.
    destruct (skipn second notes); [discriminate | now injection next as ->].
  Qed.
End Summary.

Lemma both_accepted {p mode w stolen} {i r : session} :
  summary w [Greets i; Greeted r; Answers r; Accepts Initiator i; Stores r; Accepts Responder r] stolen ->
  both_in_setting p mode i r -> keys i = keys r -> same_keys p mode w i r.
Proof.
  intros sum setting equal.
  exact (conj (is_reachable sum)
    (conj setting (conj equal (conj (nth_noted sum 3 eq_refl) (nth_noted sum 5 eq_refl))))).
Qed.

Lemma no_leak_yet p mode {w notes} : summary w notes [] -> ~ long_term_leak w (Whole (honest_session p mode)).
Proof.
  intros calm. assert (none : forall v a, ~ revealed w v a) by (intros v a (c & []%(was_stolen calm) & _)).
  intros [leak | [[leak | leak] | [[leak | leak] | [[leak | leak] | [leak | leak]]]]];
    first [exact (none _ _ leak) | discriminate leak | exact leak].
Qed.

(** Closes a goal by a hypothesis that a note is in a list that has none of its kind. *)
Ltac no_such_note member := repeat (destruct member as [member | member]; [discriminate member |]); destruct member.
