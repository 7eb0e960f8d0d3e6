(** Without the psk in it, the repaired profile's key of m1 is as public as the original's. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition sent : hello := honest_session Repaired SecretPsk.
Definition moves : list Move := linked 0 Initiator sent PairsSecret ++ [Hand 0 the_time].

Theorem m1_key : ~ M1Key Repaired SecretPsk (fun w v => has w v Psk).
Proof.
  intros claim. assert (sum : summary (played moves) [Greets sent] []) by as_played.
  destruct (nth_noted sum 0 eq_refl) as [r said].
  assert (excuse : has (played moves) (Early sent) Psk).
  { apply (claim _ r sent Responder (is_reachable sum) (honest_link_in_setting _ _) (or_introl said)). is_known. }
  had_not sum excuse.
Qed.
