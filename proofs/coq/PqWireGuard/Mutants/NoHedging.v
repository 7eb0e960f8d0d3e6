(** Without sigma, r_i alone gives shk1, and r_r alone shk3. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition greeting : list Move := linked 0 Initiator l ByDefault ++ [Hand 0 the_time; Take (RevealR 0)].

Theorem identity_key : ~ IdentityKey Original DefaultPsk X1.
Proof.
  intros claim. assert (sum : summary (played greeting) [Greets s] [RevealR 0]) by as_played.
  destruct (nth_noted sum 0 eq_refl) as [r said].
  destruct (claim _ r s (is_reachable sum) (honest_link_in_setting _ _) said) as [excuse | [excuse _]];
    [is_known | had_not sum excuse ..].
Qed.

Definition fooled : session := forged_session s.
Definition moves : list Move :=
  greeting ++ [Hand 0 (resp_hello fooled nothing (sid 0) (Encaps (spk alice) (shk3 fooled) nothing))].

Theorem initiator_key : ~ InitiatorKey Original DefaultPsk X1.
Proof.
  intros claim. assert (sum : summary (played moves) [Greets s; Accepts Initiator fooled] [RevealR 0]) by as_played.
  destruct (nth_noted sum 1 eq_refl) as [r accept].
  destruct (claim _ r fooled (is_reachable sum) (honest_link_in_setting _ _) accept) as [excuse | [excuse _]];
    [key_is_known sum | had_not sum excuse ..].
Qed.

Definition answer : session := bobs_session (forged_hello l).
Definition answering : list Move :=
  linked 1 Responder l ByDefault ++
  [hello_to_bob 1 answer nothing; Take (RevealR 1); Hand 1 (init_conf answer nothing (sid 1))].

Theorem responder_key : ~ ResponderKey Original DefaultPsk X3.
Proof.
  intros claim. assert (sum : summary (played answering) (responders_notes answer) [RevealR 1]) by as_played.
  destruct (nth_noted sum 3 eq_refl) as [r accept].
  destruct (claim _ r answer (is_reachable sum) (honest_link_in_setting _ _) accept) as [excuse | [excuse _]];
    [key_is_known sum | had_not sum excuse ..].
Qed.
