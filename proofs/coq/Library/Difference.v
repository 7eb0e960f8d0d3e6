(** Where what a model does first departs from what a specification does. *)

From KemProof Require Export Library.Term.

Section Difference.
  Context {deed : Type} (same_deed : deed -> deed -> bool).
  Hypothesis same_deed_eq : forall a b, same_deed a b = true -> a = b.

  (** The label of the first specified deed that is not the model's. *)
  Fixpoint first_difference (model : list deed) (specified : list (string * deed)) : option string :=
    match model, specified with
    | [], [] => None
    | _ :: _, [] => Some "the end of the specification's run"
    | [], (step, _) :: _ => Some step
    | a :: model, (step, b) :: specified =>
        if same_deed a b then first_difference model specified else Some step
    end.

  Lemma no_difference model :
    forall specified, first_difference model specified = None -> model = map snd specified.
  Proof.
    induction model as [| a model IH]; intros [| [step b] specified]; try easy. cbn.
    destruct (same_deed a b) eqn:E; [| discriminate]. intros <-%IH. now apply same_deed_eq in E as ->.
  Qed.
End Difference.
