(** Without shk2, the two long-term keys open a handshake, however late they are revealed. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition handshake : list Move := honest Original DefaultPsk.
Definition thefts : list Move := [Take (RevealSsk alice); Take (RevealSsk bob)].

Theorem forward_secrecy : ~ ForwardSecrecy Original DefaultPsk (fun w v => X1 w v /\ X2 w v /\ X3 w v).
Proof.
  intros claim. assert (calm : summary (played handshake) honest_notes []) by as_played.
  assert (sum : summary (played (handshake ++ thefts)) honest_notes [RevealSsk alice; RevealSsk bob]) by as_played.
  destruct (nth_noted calm 3 eq_refl) as [r accept].
  destruct (claim _ (played (handshake ++ thefts)) r _ s (is_reachable calm) (honest_link_in_setting _ _) accept)
    as (_ & [excuse | excuse] & _); [| apply played_on | first_key_is_known | had_not sum excuse ..].
  exact (no_leak_yet Original DefaultPsk calm).
Qed.
