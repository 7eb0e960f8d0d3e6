(** A client that takes any MAC completes with the attacker, once its stage 4 key is revealed.
    This file compiles only with the edits of the mutant client-ignores-mac in claims/kemtls/mutants.toml. *)

From KemProof Require Import Kemtls.Witnesses.Checks.

Theorem sauth_client_3_auth_at_6 : ~ AuthenticatedAt Sauth Client 3 6.
Proof. apply (refute_authentication (alone Client Sauth 4 ++ reveal 0 4 ++ forge 0 the_server)). by_computation. Qed.
