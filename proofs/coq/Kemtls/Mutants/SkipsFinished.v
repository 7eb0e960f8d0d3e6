(** A client that does not wait for Finished completes with the attacker, who corrupts the server later.
    This file compiles only with the edits of the mutant client-skips-finished in claims/kemtls.toml. *)

From KemProof Require Import Kemtls.Witnesses.Moves.

Theorem sauth_client_3_fs_at_6 : ~ ForwardSecretAt Sauth Client 3 6.
Proof.
  apply (refute_forward_secrecy (alone Client Sauth 5 ++ [Hand 0 continue]) [Take (Corrupt the_server)]).
  by_computation.
Qed.
