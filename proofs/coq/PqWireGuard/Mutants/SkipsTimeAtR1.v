(** A responder that does not check the timestamp at R1 answers a finished handshake's InitHello. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition moves : list Move :=
  honest Original DefaultPsk ++ linked 2 Responder l ByDefault ++ [Hand 2 (alices_packet l)].

Theorem replay : ~ Replay Original DefaultPsk X1.
Proof.
  intros claim.
  assert (sum : summary (played moves) (honest_notes s ++ [Greeted s; Answers (new_session 2 bob s)]) []) by as_played.
  destruct (nth_noted sum 0 eq_refl) as [r said].
  destruct (claim _ r s s (is_reachable sum) (honest_link_in_setting _ _) said
              (noted_in_order sum 5 6 eq_refl eq_refl) eq_refl eq_refl) as [excuse | [excuse _]]; had_not sum excuse.
Qed.
