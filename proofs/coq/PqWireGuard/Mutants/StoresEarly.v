(** If the responder stores a timestamp when it answers, then under the default psk anybody locks its peer out. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition forged : session := bobs_session (forged_hello l).
Definition refused : hello := new_hello 0 alice l (Name 3).
Definition moves : list Move :=
  linked 1 Responder l ByDefault ++ linked 0 Initiator l ByDefault ++
  [hello_to_bob 1 forged nothing; Hand 0 (timestamp refused)].

Theorem lockout : ~ Lockout Original DefaultPsk (fun w v => has w v Clock \/ X3 w v).
Proof.
  intros claim.
  assert (sum : summary (played moves) [Greeted forged; Stores forged; Answers forged; Greets refused] []) by as_played.
  destruct (claim _ forged refused (is_reachable sum) (honest_link_in_setting _ _)
              (noted_in_order sum 1 3 eq_refl eq_refl) eq_refl) as [excuse | [excuse | [excuse _]]];
    [intros excuse; had_not sum excuse | now rewrite (all_notes _ _ _ sum) | vm_compute; reflexivity
    | had_not sum excuse ..].
Qed.
