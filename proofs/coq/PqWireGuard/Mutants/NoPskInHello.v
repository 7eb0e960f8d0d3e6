(** Without the psk in step 4, anybody can make an InitHello. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition forged : hello := forged_hello (honest_link Original SecretPsk).
Definition moves : list Move := linked 1 Responder forged PairsSecret ++ [hello_to_bob 1 forged nothing].

Theorem init_hello : ~ InitHello Original SecretPsk (fun w v => has w v Psk).
Proof.
  intros claim. assert (sum : summary (played moves) [Greeted forged; Answers (bobs_session forged)] []) by as_played.
  destruct (nth_noted sum 0 eq_refl) as [r said].
  destruct (claim _ r forged (is_reachable sum) (honest_link_in_setting _ _) said) as [partner%(noted sum) | excuse];
    [no_such_note partner | had_not sum excuse].
Qed.
