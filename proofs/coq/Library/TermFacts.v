(** What a role has learnt when one of its checks passes. *)

From KemProof Require Export Library.Term.

Lemma same_refl t : same t t = true.
Proof.
  induction t; cbn; rewrite ?Nat.eqb_refl, ?String.eqb_refl, ?IHt, ?IHt1, ?IHt2, ?IHt3; reflexivity.
Qed.

Lemma same_eq s : forall t, same s t = true -> s = t.
Proof.
  induction s; intros [] E; try discriminate E; cbn in E;
    rewrite ?andb_true_iff, ?Nat.eqb_eq, ?String.eqb_eq in E; f_equal; intuition.
Qed.

Lemma bind_some {A B} (result : option A) (next : A -> option B) value :
  bind result next = Some value -> exists x, result = Some x /\ next x = Some value.
Proof. destruct result; cbn; [eauto | discriminate]. Qed.

Lemma check_some {A} found expected (next : option A) value :
  check found expected next = Some value -> found = expected /\ next = Some value.
Proof. unfold check. destruct (same _ _) eqn:E; [auto using same_eq | discriminate]. Qed.

Lemma check_same {A} t (next : option A) : check t t next = next.
Proof. unfold check. now rewrite same_refl. Qed.
