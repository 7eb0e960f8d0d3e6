(** If the exported key is a hash of tk_i, then a reveal of tk_i gives it away. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition robbed : World := played (honest Original DefaultPsk ++ [Take (RevealKey s 1)]).

Theorem initiator_key : ~ InitiatorKey Original DefaultPsk X1.
Proof.
  intros claim. assert (sum : summary robbed (honest_notes s) [RevealKey s 1]) by as_played.
  destruct (nth_noted sum 3 eq_refl) as [r accept].
  destruct (claim _ r s (is_reachable sum) (honest_link_in_setting _ _) accept) as [excuse | [excuse _]];
    [| had_not sum excuse ..].
  exists (hash [session_key s 1]). split; [exact (nth_error_In (keys s) 2 eq_refl) |].
  split; [is_known |]. intros s' n happened.
  destruct (proj1 (was_stolen sum (RevealKey s' n)) happened) as [asked | []].
  change (hash [session_key s 1] <> taken (RevealKey s' n)). rewrite <- asked. vm_compute. discriminate.
Qed.
