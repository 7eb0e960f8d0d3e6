(** What the attacker can build from a handshake's values, and take from its packets. *)

From KemProof Require Export PqWireGuard.Witnesses.Parties PqWireGuard.Proofs.Schedule.

(** The term is made of constants and these unknowns. *)
Fixpoint made_of (names : list string) (t : term) : bool :=
  match t with
  | Const _ | Name _ => true
  | Var x => listed names x
  | Pk a | Hash a => made_of names a
  | Pair a b | Seal a b | Extract a b | Hmac a b => made_of names a && made_of names b
  | Encaps a b c | Expand a b c => made_of names a && (made_of names b && made_of names c)
  | _ => false
  end.

Definition MadeOf (names : list string) (pick : description -> term) :=
  EveryProfile (fun _ d => made_of names (pick d))
    (words ("the attacks need a packet or key that is made of no more than" :: names)).

Definition link_values := ["spk_i"; "spk_r"; "psk"].
Definition hello_values := link_values ++ ["epk"; "shk1"; "timestamp"].
Definition session_values := hello_values ++ ["ct2"; "shk2"; "shk3"].

Section Forging.
  Context {seen : term -> Prop}.
  Notation K := (derives seen).

  Lemma make value names t : Forall (fun x => K (value x)) names -> made_of names t = true -> K (fill this value t).
  Proof.
    intros all. induction t; cbn [made_of fill]; try discriminate; rewrite ?andb_true_iff;
      try exact (listed_value _ _ _ all); intros ?; constructor; tauto.
  Qed.

  Lemma make_part names pick s more :
    MadeOf names pick -> Forall (fun x => K (value_of s more x)) names -> K (part pick s more).
  Proof. intros made all. exact (make _ _ _ all (in_profile made _)). Qed.

  Ltac from_values := repeat (apply Forall_cons; [assumption |]); apply Forall_nil.
  Ltac make_from names := apply (make_part names); [by_inspection | from_values].

  Definition knows_link (l : link) : Prop := K (spk_i l) /\ K (spk_r l) /\ K (psk l).
  Definition knows_hello (h : hello) : Prop := knows_link h /\ K (epk h) /\ K (shk1 h) /\ K (timestamp h).
  Definition knows_session (s : session) : Prop := knows_hello s /\ K (ct2 s) /\ K (shk2 s) /\ K (shk3 s).

  Lemma make_default_psk a b : K a -> K b -> K (default_psk a b).
  Proof.
    intros. apply (make (fun _ => xor a b) ["keys"] (psk_from (Var "keys"))); [| reflexivity].
    apply Forall_cons; [| apply Forall_nil]. apply MakePair; [apply AnyConst |]. unfold unordered.
    destruct (owner a), (owner b); try destruct (_ <=? _)%nat; now apply MakePair.
  Qed.

  Lemma make_m1_key (h : hello) recipient :
    K (spk_i h) -> K (spk_r h) -> (profile_of h = Repaired -> K (psk h)) -> K (m1_key h recipient).
  Proof.
    intros ? ? repaired. unfold m1_key, part. cbn [begun hello_of]. destruct (profile_of h).
    - apply (make _ ["spk_i"; "spk_r"]); [from_values | now destruct recipient].
    - specialize (repaired eq_refl). apply (make _ link_values); [from_values | now destruct recipient].
  Qed.

  Lemma make_kappa3 (h : hello) : K (spk_i h) -> K (spk_r h) -> K (epk h) -> K (shk1 h) -> K (kappa3 h).
  Proof. intros. make_from ["spk_i"; "spk_r"; "epk"; "shk1"]. Qed.

  Lemma make_a_key s : knows_session s -> K (session_key s 1).
  Proof. intros (((? & ? & ?) & ? & ? & ?) & ? & ? & ?). make_from session_values. Qed.

  Lemma make_init_hello_around h sid_i ct1 : knows_hello h -> K sid_i -> K ct1 -> K (init_hello h sid_i ct1).
  Proof. intros ((? & ? & ?) & ? & ? & ?) ? ?. make_from ("sid_i" :: "ct1" :: hello_values). Qed.

  (** The attacker encapsulates a secret that it knows, to any key. *)
  Lemma make_init_hello h sid_i :
    knows_hello h -> K sid_i -> K (init_hello h sid_i (Encaps (spk_r h) (shk1 h) nothing)).
  Proof.
    intros all ?. apply make_init_hello_around; [assumption .. |]. apply MakeEncaps; [apply all .. | apply AnyConst].
  Qed.

  Lemma make_resp_hello s sid_r sid_i :
    knows_session s -> K sid_r -> K sid_i -> K (resp_hello s sid_r sid_i (Encaps (spk_i s) (shk3 s) nothing)).
  Proof.
    intros (((? & ? & ?) & ? & ? & ?) & ? & ? & ?) ? ?.
    assert (K (Encaps (spk_i s) (shk3 s) nothing)) by (apply MakeEncaps; [assumption .. | apply AnyConst]).
    make_from ("sid_i" :: "sid_r" :: "ct3" :: session_values).
  Qed.

  Lemma make_init_conf s sid_i sid_r : knows_session s -> K sid_i -> K sid_r -> K (init_conf s sid_i sid_r).
  Proof. intros (((? & ? & ?) & ? & ? & ?) & ? & ? & ?) ? ?. make_from ("sid_i" :: "sid_r" :: session_values). Qed.

  Lemma take_field k x {s more} : has_field k x = true -> K (part (text_of k) s more) -> K (value_of s more x).
  Proof.
    intros member%(is_a_field (profile_of s)). revert member. unfold fields_of, part.
    induction (text_of k _); cbn [fields]; try (intros [equal | []]; try discriminate equal).
    - intros [? | ?]%in_app_or both; [apply TakeFirst in both | apply TakeSecond in both]; auto.
    - now injection equal as ->.
  Qed.

  Lemma take_sid_i {h sid_i ct1} : K (init_hello h sid_i ct1) -> K sid_i.
  Proof. exact (take_field Greeting "sid_i" eq_refl). Qed.

  Lemma take_epk {h sid_i ct1} : K (init_hello h sid_i ct1) -> K (epk h).
  Proof. exact (take_field Greeting "epk" eq_refl). Qed.

  Lemma take_ct1 {h sid_i ct1} : K (init_hello h sid_i ct1) -> K ct1.
  Proof. exact (take_field Greeting "ct1" eq_refl). Qed.

  Lemma take_sid_r {s sid_r sid_i ct3} : K (resp_hello s sid_r sid_i ct3) -> K sid_r.
  Proof. exact (take_field Response "sid_r" eq_refl). Qed.

  Lemma take_echo {s sid_r sid_i ct3} : K (resp_hello s sid_r sid_i ct3) -> K sid_i.
  Proof. exact (take_field Response "sid_i" eq_refl). Qed.

  Lemma take_ct2 {s sid_r sid_i ct3} : K (resp_hello s sid_r sid_i ct3) -> K (ct2 s).
  Proof. exact (take_field Response "ct2" eq_refl). Qed.

  Lemma take_ct3 {s sid_r sid_i ct3} : K (resp_hello s sid_r sid_i ct3) -> K ct3.
  Proof. exact (take_field Response "ct3" eq_refl). Qed.

  Lemma take_shared sk coins : K (Pk sk) -> K (ciphertext (Pk sk) coins) -> K sk \/ K coins -> K (shared (Pk sk) coins).
  Proof.
    intros key sent [opener | ?];
      [exact (TakeSecret _ _ _ _ sent opener) | apply MakeExpand; [| apply AnyConst |]; assumption].
  Qed.

  Lemma make_hedged p r : K (sigma p) -> K (randomness r) -> K (hedged p r).
  Proof.
    intros. apply
      (make (value_in [("sigma", sigma p); ("r", randomness r)]) ["sigma"; "r"] (coins_from (Var "sigma") (Var "r")));
      [from_values | reflexivity].
  Qed.
End Forging.

Arguments knows_link : clear implicits.
Arguments knows_hello : clear implicits.
Arguments knows_session : clear implicits.
