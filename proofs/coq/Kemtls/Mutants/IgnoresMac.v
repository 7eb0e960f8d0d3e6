(** A client that takes any MAC completes with the attacker, once its stage 4 key is revealed.
    This file compiles only with the edits of the mutant client-ignores-mac in claims/kemtls.toml. *)

From KemProof Require Import Kemtls.Witnesses.Moves.

Theorem sauth_client_3_auth_at_6 : ~ AuthenticatedAt Sauth Client 3 6.
Proof.
  pose (s := session_with Sauth true false).
  apply (refute_authentication
           (alone Client Sauth 5 ++ [Take (reveal_of s 4); Hand 0 (record (key_at s 4) (Finished zero))])).
  by_computation.
Qed.
