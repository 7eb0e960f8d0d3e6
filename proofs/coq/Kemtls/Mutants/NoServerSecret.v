(** Without ss_S, whoever answers the hello knows the client's stage 3 key.
    This file compiles only with the edits of the mutant no-ss_S in claims/kemtls/mutants.toml. *)

From KemProof Require Import Kemtls.Witnesses.Checks.

Theorem sauth_client_3_wfs2 : ~ LevelWfs2 Sauth Client 3.
Proof. apply (refute_wfs2 (alone Client Sauth 4)). by_computation. Qed.
