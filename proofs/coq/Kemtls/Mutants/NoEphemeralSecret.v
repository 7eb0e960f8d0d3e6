(** Without ss_e, the server's long-term key opens a handshake that was only watched.
    This file compiles only with the edits of the mutant no-ss_e in claims/kemtls/mutants.toml. *)

From KemProof Require Import Kemtls.Witnesses.Checks.

Theorem pdk_sauth_server_2_wfs1 : ~ LevelWfs1 PdkSauth Server 2.
Proof. apply (refute_wfs1 (honest PdkSauth ++ take (Corrupt the_server))). by_computation. Qed.
