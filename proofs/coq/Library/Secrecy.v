(** The one secrecy invariant: if all that the attacker has seen is public, so is all that it
    can derive. Each secret carries its own label. A key or a [Secret] is public only if
    it was given out, and a shared secret only if the key that it was encapsulated to is. *)

From KemProof Require Export Library.TraceFacts.

Section Secrecy.
  (** The keys, hashes, MACs and sealed messages that honest runs gave out or lost. *)
  Variable issued : term -> Prop.

  Fixpoint public (t : term) : Prop :=
    match t with
    | Const _ | Name _ | Nonce _ _ | Pk _ => True
    | LongTermKey _ | EphemeralKey _ | Secret _ _ => issued t
    | SharedSecret _ _ (Pk sk) => public sk
    | SharedSecret _ _ _ => False
    | Pair a b | Extract a b => public a /\ public b
    | Encaps (Pk sk) ss coins => public sk -> public ss /\ public coins
    | Encaps _ _ _ => True
    | Seal key m => public key /\ public m \/ issued t /\ (public key -> public m)
    | Expand key _ _ | Hmac key _ => public key \/ issued t
    | Hash m => issued t \/ public m
    | Var _ | KeyOf _ => False
    end.

  Theorem derives_only_public (seen : term -> Prop) t :
    (forall s, seen s -> public s) -> derives seen t -> public t.
  Proof.
    intros all_public derivation. induction derivation; cbn in *; try tauto.
    - auto.
    - destruct pk; tauto.
  Qed.
End Secrecy.

(** The same serves for any other notion of what is public that no derivation leaves. *)
Section Invariant.
  Variable public : term -> Prop.
  Hypothesis closed : forall (seen : term -> Prop) t, (forall s, seen s -> public s) -> derives seen t -> public t.
  Context {config state note compromise : Type} (P : protocol config state note compromise).

  (** It is enough that all loot is public, and that a run which is given only public terms
      sends only public terms. *)
  Theorem knows_only_public w :
    reachable P w -> (forall c, compromised w c -> public (loot P c)) ->
    (forall earlier r t, reachable P earlier -> incl (trace earlier) (trace w) ->
       (forall input, In (Received r input) (trace earlier) -> public input) ->
       In (By r (Send t)) (trace earlier) -> public t) ->
    forall t, knows P w t -> public t.
  Proof.
    intros R looted sent.
    set (fed_public (earlier : world state note compromise) :=
           forall r input, In (Received r input) (trace earlier) -> public input).
    assert (known : forall earlier t, reachable P earlier -> incl (trace earlier) (trace w) ->
                      fed_public earlier -> knows P earlier t -> public t).
    { intros earlier t R' kept fed. apply closed.
      intros u [[r ?] | (c & ?%kept & ->)]; [apply (sent earlier r); eauto | auto]. }
    enough (forall earlier, reachable P earlier -> incl (trace earlier) (trace w) -> fed_public earlier)
      by eauto using incl_refl.
    induction 1 as [| before after R' IH moved]; intros kept; [intros ? ? [] |].
    apply (incl_tran (move_keeps_events _ _ _ moved)) in kept. specialize (IH kept).
    destruct moved; intros r' input' [old | new]%in_app_or; eauto.
    - destruct new.
    - destruct new as [[= _ <-] | (? & [=] & _)%in_map_iff]. eauto.
    - now destruct new as [[=] | []].
  Qed.
End Invariant.
