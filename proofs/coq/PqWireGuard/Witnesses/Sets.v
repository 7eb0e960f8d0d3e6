(** A set of compromises: what it gives the attacker, and that a trace keeps within it. *)

From KemProof Require Export PqWireGuard.Witnesses.Traces.

Scheme Equality for atom.

Definition holds (set : list atom) (a : atom) : bool := existsb (atom_beq a) set.

Lemma holds_iff set a : holds set a = true <-> In a set.
Proof.
  unfold holds. rewrite existsb_exists. split; [now intros (b & ? & ->%internal_atom_dec_bl) |].
  exists a. now destruct a.
Qed.

Definition reveal_of (a : atom) : compromise :=
  match a with
  | Psk => RevealPsk (spk alice) (spk bob)
  | Ssk_i => RevealSsk alice | Sigma_i => RevealSigma alice | R_i => RevealR 0 | Esk => RevealEsk 0
  | Ssk_r => RevealSsk bob | Sigma_r => RevealSigma bob | R_r => RevealR 1 | E => RevealE 1
  | Clock => SetClock alice distant_future
  end.

(** * What a set gives *)

Definition gives_psk mode set := match mode with SecretPsk => holds set Psk | DefaultPsk => negb (holds set Psk) end.
Definition gives_X1 set := holds set Ssk_r || holds set Sigma_i && holds set R_i.
Definition gives_X2 set := holds set Esk || holds set E.
Definition gives_X3 set := holds set Ssk_i || holds set Sigma_r && holds set R_r.

Section Learning.
  Context {packets : list term} {set : list atom}.
  Notation seen := (at_hand packets (map reveal_of set)).

  Lemma learn a : holds set a = true -> derives seen (taken (reveal_of a)).
  Proof. intros ?%holds_iff. apply Seen. right. now do 2 apply in_map. Qed.

  Lemma learn_link p mode : gives_psk mode set = true -> knows_link seen (honest_link p mode).
  Proof.
    intros given. repeat split; try apply AnyPublicKey.
    destruct mode; [exact (learn _ given) | apply make_default_psk; apply AnyPublicKey].
  Qed.

  Lemma learn_shk1 : gives_X1 set = true ->
    derives seen (ciphertext (spk bob) (hedged alice 0)) -> derives seen (shared (spk bob) (hedged alice 0)).
  Proof.
    intros [?%learn | [?%learn ?%learn]%andb_true_iff]%orb_true_iff ?; apply take_shared;
      auto using AnyPublicKey, make_hedged;
      apply AnyPublicKey.
  Qed.

  Lemma learn_shk3 : gives_X3 set = true ->
    derives seen (ciphertext (spk alice) (hedged bob 1)) -> derives seen (shared (spk alice) (hedged bob 1)).
  Proof.
    intros [?%learn | [?%learn ?%learn]%andb_true_iff]%orb_true_iff ?; apply take_shared;
      auto using AnyPublicKey, make_hedged;
      apply AnyPublicKey.
  Qed.

  Lemma learn_shk2 : gives_X2 set = true -> derives seen (Pk (esk 0)) ->
    derives seen (ciphertext (Pk (esk 0)) (ephemeral_coins 1)) ->
    derives seen (shared (Pk (esk 0)) (ephemeral_coins 1)).
  Proof. intros [?%learn | ?%learn]%orb_true_iff ? ?; apply take_shared; auto. Qed.
End Learning.

(** * Keeping within a set *)

Fixpoint any_of (test : atom -> Prop) (atoms : list atom) : Prop :=
  match atoms with [] => False | [a] => test a | a :: rest => test a \/ any_of test rest end.

Lemma any_of_exists test atoms : any_of test atoms -> exists a, In a atoms /\ test a.
Proof.
  induction atoms as [| a [| b rest] IH]; [easy | exists a; cbn; auto |].
  intros [? | (c & ? & ?)%IH]; [exists a | exists c]; cbn; auto.
Qed.

Definition others (mode : psk_mode) (set : list atom) : list atom :=
  filter (fun a => negb (holds match mode with SecretPsk => set | DefaultPsk => Psk :: set end a))
    [Psk; Ssk_i; Ssk_r; Sigma_i; Sigma_r; R_i; R_r; Esk; E; Clock].

(** The attacker has more than the set, or some reveal is no value of the handshake. These two
    unfold to the formulas that the runner spells out. *)
Definition beyond mode set : formula := fun w v => stray w v \/ any_of (has w v) (others mode set).
Definition revealed_beyond mode set : formula := fun w v => stray w v \/ any_of (revealed w v) (others mode set).

Definition among (atoms set : list atom) : bool := forallb (holds atoms) set.

(** Each reveal of the set is that of one value of this view, and of no other. *)
Definition fits (set : list atom) (v : view) : Prop :=
  forall b, In b set -> forall a, reveals (reveal_of b) v a <-> a = b.

Lemma fits_among atoms set v :
  among atoms set = true ->
  (forall b, holds atoms b = true -> holds set b = true -> forall a, reveals (reveal_of b) v a <-> a = b) ->
  fits set v.
Proof. unfold among. rewrite forallb_forall. intros within each b member. apply each; [auto | now apply holds_iff]. Qed.

Lemma opens_the_session {w states notes packets set} s :
  so_far w states notes packets (map reveal_of set) -> knows_session (at_hand packets (map reveal_of set)) s ->
  knows_a_key w s.
Proof.
  intros built all. apply (first_key_is_known built); [| exact (at_hand_is_known built (make_a_key _ all))].
  now apply forallb_forall; intros c ([] & <- & _)%in_map_iff.
Qed.

Section Within.
  Context {w notes set} (summed : summary w notes (map reveal_of set)) (mode : psk_mode) (v : view).
  Hypothesis fitting : fits set v.

  Lemma no_stray : ~ stray w v.
  Proof. intros (c & (b & <- & member)%(was_stolen summed)%in_map_iff & none). now apply (none b), fitting. Qed.

  Lemma no_other a : In a (others mode set) -> ~ revealed w v a.
  Proof.
    intros [_ other]%filter_In (c & (b & <- & member)%(was_stolen summed)%in_map_iff & value).
    apply (fitting _ member) in value as ->. apply holds_iff in member.
    destruct mode; [| unfold holds in *; cbn [existsb] in other]; now rewrite member, ?orb_true_r in other.
  Qed.

  Lemma not_revealed_beyond : ~ revealed_beyond mode set w v.
  Proof. intros [[]%no_stray | (a & other & value)%any_of_exists]. exact (no_other a other value). Qed.

  Lemma not_beyond p : link_of (beginning v) = honest_link p mode -> ~ beyond mode set w v.
  Proof.
    intros honest [[]%no_stray | (a & other & [free | value])%any_of_exists]; [| exact (no_other a other value)].
    rewrite honest in free. apply filter_In in other as [_ other]. now destruct a, mode.
  Qed.
End Within.

(** Proves [fits] for a concrete view, by going through all pairs of atoms. *)
Ltac each_reveal_fits within :=
  apply (fits_among _ _ _ within); intros [] usable member; try discriminate usable; clear usable;
  try (exfalso; cbn [gives_psk] in *; rewrite member in *; discriminate); clear;
  intros []; (split; intros value;
    first [ reflexivity | contradiction value | discriminate value | eexists; reflexivity
          | split; reflexivity | destruct value as [? value]; discriminate value ]).
