(** Without shk2, the two long-term keys open a handshake, however late they are revealed. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition handshake : list Move := honest Original DefaultPsk.
Definition robbed : World := played (handshake ++ [Take (RevealSsk alice); Take (RevealSsk bob)]).

Definition afterwards : summary robbed (honest_notes s) [RevealSsk alice; RevealSsk bob].
Proof. as_played. Qed.

Definition opened : knows_a_key robbed s.
Proof. key_is_known afterwards. Qed.

Theorem forward_secrecy : ~ ForwardSecrecy Original DefaultPsk (fun w v => X1 w v /\ X2 w v /\ X3 w v).
Proof.
  intros claim. assert (calm : summary (played handshake) (honest_notes s) []) by as_played.
  destruct (nth_noted calm 3 eq_refl) as [r accept].
  destruct (claim _ robbed r _ s (is_reachable calm) (honest_link_in_setting _ _) accept
              (no_leak_yet Original DefaultPsk calm) (played_on _ _) opened)
    as (_ & [excuse | excuse] & _); had_not afterwards excuse.
Qed.

Theorem shared_key : ~ SharedKey Original DefaultPsk (fun w v => X1 w v /\ X2 w v /\ X3 w v).
Proof.
  intros claim.
  assert (setting : in_setting Original DefaultPsk s) by apply honest_link_in_setting.
  pose proof (both_accepted (p := Original) (mode := DefaultPsk) afterwards setting eq_refl) as pair.
  destruct (claim _ s s pair eq_refl eq_refl opened) as (_ & [excuse | excuse] & _); had_not afterwards excuse.
Qed.
