(** Without ss_S in the early secret, anyone derives stage 1 from the hello.
    This file compiles only with the edits of the mutant no-ss_S-in-early-secret in claims/kemtls/mutants.toml. *)

From KemProof Require Import Kemtls.Witnesses.Checks.

Theorem pdk_sauth_client_1_none : ~ LevelNone PdkSauth Client 1.
Proof. apply (refute_none (honest PdkSauth)). by_computation. Qed.

Theorem pdk_sauth_server_1_none : ~ LevelNone PdkSauth Server 1.
Proof. apply (refute_none (honest PdkSauth)). by_computation. Qed.
