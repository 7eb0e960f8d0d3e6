(** The one secrecy invariant: if all that the attacker has seen is public, so is all that it
    can derive. Each secret carries its own label. A long-term or ephemeral key is public only if
    it was given out, and a shared secret only if the key that it was encapsulated to is. *)

From KemProof Require Export Library.Attacker.

Section Secrecy.
  (** The keys, MACs and sealed messages that honest runs gave out or lost. *)
  Variable issued : term -> Prop.

  Fixpoint public (t : term) : Prop :=
    match t with
    | Const _ | Name _ | Nonce _ _ | Pk _ | Hash _ => True
    | LongTermKey _ | EphemeralKey _ => issued t
    | SharedSecret _ _ (Pk sk) => public sk
    | SharedSecret _ _ _ => False
    | Pair a b | Extract a b => public a /\ public b
    | Encaps (Pk sk) ss coins => public sk -> public ss /\ public coins
    | Encaps _ _ _ => True
    | Seal key m => public key /\ public m \/ issued t /\ (public key -> public m)
    | Expand key _ _ | Hmac key _ => public key \/ issued t
    end.

  Theorem derives_only_public (seen : term -> Prop) t :
    (forall s, seen s -> public s) -> derives seen t -> public t.
  Proof.
    intros all_public derivation. induction derivation; cbn in *; try tauto.
    - auto.
    - destruct pk; tauto.
  Qed.

  (** An honest run may encapsulate a fresh secret to any key, even one from the attacker. *)
  Lemma fresh_ciphertext_is_public r purpose key coins :
    public coins -> public (Encaps key (SharedSecret r purpose key) coins).
  Proof. destruct key; cbn; tauto. Qed.
End Secrecy.
