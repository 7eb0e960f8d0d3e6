(** A responder that does not check [conf] accepts anybody's InitConf. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition fooled : session := bobs_session (forged_hello l).
Definition moves : list Move := and_forge 1 (linked 1 Responder l ByDefault ++ [hello_to_bob 1 fooled nothing]).

Theorem init_conf : ~ InitConf Original DefaultPsk X3.
Proof.
  intros claim.
  assert (sum : summary (played moves) (responders_notes fooled) []) by as_played.
  destruct (nth_noted sum 3 eq_refl) as [r accept].
  destruct (claim _ r fooled (is_reachable sum) (honest_link_in_setting _ _) accept)
    as [partner | [excuse | [excuse _]]]; [| had_not sum excuse ..].
  unfold accepted in partner. apply (noted sum) in partner. no_such_note partner.
Qed.
