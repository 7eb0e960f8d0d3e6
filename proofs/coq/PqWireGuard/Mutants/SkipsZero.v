(** An initiator that does not check [zero] accepts anybody's RespHello. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition fooled : session := Session s (Encaps (epk s) nothing nothing) nothing nothing.
Definition moves : list Move := and_forge 0 (linked 0 Initiator l ByDefault ++ [Hand 0 the_time]).

Theorem resp_hello : ~ RespHello Original DefaultPsk X1.
Proof.
  intros claim. assert (sum : summary (played moves) [Greets s; Accepts Initiator fooled] []) by as_played.
  destruct (nth_noted sum 1 eq_refl) as [r accept].
  destruct (claim _ r fooled (is_reachable sum) (honest_link_in_setting _ _) accept)
    as [partner%(noted sum) | [excuse | [excuse _]]]; [no_such_note partner | had_not sum excuse ..].
Qed.
