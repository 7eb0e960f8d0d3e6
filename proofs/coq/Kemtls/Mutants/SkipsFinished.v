(** A client that does not wait for Finished completes with the attacker, who corrupts the server later.
    This file compiles only with the edits of the mutant client-skips-finished in claims/kemtls/mutants.toml. *)

From KemProof Require Import Kemtls.Witnesses.Checks.

Theorem sauth_client_3_fs_at_6 : ~ ForwardSecretAt Sauth Client 3 6.
Proof.
  apply (refute_forward_secrecy (alone Client Sauth 5) (take (Corrupt the_server))).
  by_computation.
Qed.
