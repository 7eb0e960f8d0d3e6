(** A client that wants the server 7, and takes any certificate as that one's, is the partner of another.
    This file compiles only with the edits of the mutant server-name-unchecked in claims/kemtls/mutants.toml. *)

From KemProof Require Import Kemtls.Mutants.Partners.

Definition moves : plan := first_flights 3 Sauth.

Theorem match_right_peer : ~ MatchRightPeer.
Proof.
  intros claim.
  destruct (one_sid (played moves) 0 Client 3 1 Server 3 any_keys) as (id & ? & ? & A & B & _); [by_computation |].
  destruct (claim _ _ _ _ _ _ _ _ _ _ _ _ _ (played_is_reachable moves) A B 3 eq_refl eq_refl (le_n 3))
    as (chain & peer & owner).
  refine (no_reports (played moves) 0 1 (fun a b => match a, b with Peer _ t, Owner t' => same t t' | _, _ => false end)
            _ _ _ peer owner (same_refl _)).
  by_refutation.
Qed.
