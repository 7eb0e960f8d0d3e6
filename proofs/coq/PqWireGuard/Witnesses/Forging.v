(** What the attacker can build from a handshake's values, and take from its packets. *)

From KemProof Require Export PqWireGuard.Witnesses.Cast.

Section Forging.
  Context {seen : term -> Prop}.
  Notation K := (derives seen).

  Lemma make_tuple fields : Forall K fields -> K (tuple fields).
  Proof. induction 1; [apply AnyConst | now apply MakePair]. Qed.

  Lemma make_hash parts : Forall K parts -> K (hash parts).
  Proof. intros. now apply MakeHash, make_tuple. Qed.

  Lemma make_kdf n key input : K key -> Forall K input -> K (kdf n key input).
  Proof. intros. apply MakeExpand; [apply MakeExtract, make_tuple | apply AnyName | apply AnyConst]; assumption. Qed.

  Lemma make_seal key associated m : K key -> K associated -> K m -> K (seal key associated m).
  Proof. intros. now apply MakeSeal; [apply MakePair |]. Qed.

  Ltac build :=
    repeat first [ assumption | apply Forall_cons | apply Forall_nil | apply AnyConst
                 | apply make_hash | apply make_kdf | apply make_seal ].

  Definition knows_link (l : link) : Prop := K (spk_i l) /\ K (spk_r l) /\ K (psk l).
  Definition knows_hello (h : hello) : Prop := knows_link h /\ K (epk h) /\ K (shk1 h) /\ K (timestamp h).
  Definition knows_session (s : session) : Prop := knows_hello s /\ K (ct2 s) /\ K (shk2 s) /\ K (shk3 s).

  Lemma make_default_psk a b : K a -> K b -> K (default_psk a b).
  Proof.
    intros. build. apply MakePair; [apply AnyConst |]. unfold unordered.
    destruct (owner a), (owner b); try destruct (_ <=? _)%nat; now apply MakePair.
  Qed.

  Lemma make_m1_key l recipient :
    K (key_of l recipient) -> (profile_of l = Repaired -> K (psk l)) -> K (m1_key l recipient).
  Proof. unfold m1_key. destruct (profile_of l); intros; build; auto. Qed.

  Lemma make_packet l recipient kind fields : knows_link l -> Forall K fields -> K (packet l recipient kind fields).
  Proof.
    intros (? & ? & ?) ?. assert (K (message kind fields)) by (apply make_tuple; build).
    apply MakePair, MakeHmac; try assumption. apply make_m1_key; [now destruct recipient | auto].
  Qed.

  Lemma make_step3 n o : K (epk o) -> K (shk1 o) -> K (step3 n o).
  Proof. intros. build. Qed.

  Lemma make_first_half h : knows_hello h -> K (ltk h) /\ K (time h) /\ K (C4 h) /\ K (H5 h).
  Proof.
    intros ((initiator & responder & preshared) & ephemeral & secret & stamp).
    assert (Forall K (identities h)) by (unfold identities; destruct (profile_of h); build).
    assert (K (H3 h)) by build. assert (K (ltk h)) by build. assert (K (time h)) by build.
    repeat split; build.
  Qed.

  Lemma make_second_half s : knows_session s -> K (zero s) /\ K (conf s) /\ K (C10 s).
  Proof.
    intros (first & sent & second & third). destruct (make_first_half _ first) as (_ & _ & chain & hashed).
    destruct first as [(_ & _ & ?) _].
    assert (K (C8 s)) by (do 3 (apply make_kdf; [| build]); assumption).
    assert (K (H9 s)) by build. assert (K (zero s)) by build. repeat split; build.
  Qed.

  Lemma make_a_key s : knows_session s -> K (session_key s 1).
  Proof. intros (_ & _ & ?)%make_second_half. now apply make_kdf. Qed.

  Lemma make_init_hello_around h sid_i ct1 : knows_hello h -> K sid_i -> K ct1 -> K (init_hello h sid_i ct1).
  Proof.
    intros all ? ?. destruct (make_first_half _ all) as (? & ? & _). destruct all as (? & ? & _).
    apply make_packet; build.
  Qed.

  (** The attacker encapsulates a secret that it knows, to any key. *)
  Lemma make_init_hello h sid_i :
    knows_hello h -> K sid_i -> K (init_hello h sid_i (Encaps (spk_r h) (shk1 h) nothing)).
  Proof.
    intros all ?. apply make_init_hello_around; [assumption .. |]. apply MakeEncaps; [apply all .. | apply AnyConst].
  Qed.

  Lemma make_resp_hello s sid_r sid_i :
    knows_session s -> K sid_r -> K sid_i -> K (resp_hello s sid_r sid_i (Encaps (spk_i s) (shk3 s) nothing)).
  Proof.
    intros all ? ?. destruct (make_second_half _ all) as (? & _). destruct all as ([link _] & ? & _ & ?).
    apply make_packet; build. apply MakeEncaps; build. apply link.
  Qed.

  Lemma make_init_conf s sid_i sid_r : knows_session s -> K sid_i -> K sid_r -> K (init_conf s sid_i sid_r).
  Proof.
    intros all ? ?. destruct (make_second_half _ all) as (_ & ? & _). apply make_packet; build. apply all.
  Qed.

  Lemma take_field place {l recipient kind fields} : K (packet l recipient kind fields) -> K (nth place fields nothing).
  Proof.
    intros all%TakeFirst%TakeSecond. revert place. induction fields as [| field fields IH].
    - intros []; apply AnyConst.
    - intros [| place]; [exact (TakeFirst _ _ _ all) | exact (IH (TakeSecond _ _ _ all) place)].
  Qed.

  Lemma take_shared sk coins : K (Pk sk) -> K (ciphertext (Pk sk) coins) -> K sk \/ K coins -> K (shared (Pk sk) coins).
  Proof. intros key sent [opener | ?]; [exact (TakeSecret _ _ _ _ sent opener) | apply MakeExpand; build]. Qed.

  Lemma make_hedged p r : K (sigma p) -> K (randomness r) -> K (hedged p r).
  Proof. intros. build. Qed.
End Forging.

Arguments knows_link : clear implicits.
Arguments knows_hello : clear implicits.
Arguments knows_session : clear implicits.
