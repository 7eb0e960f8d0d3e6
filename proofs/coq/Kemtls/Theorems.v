(** The final theorems. [Properties.v] says what each statement means. The runner checks each one
    against the statement that claims/kemtls.toml calls for, and that it rests on no assumption. *)

From KemProof Require Import Kemtls.Proofs.Security Kemtls.Witnesses.Attacks Kemtls.Witnesses.Honest.

(** * The 44 cells of the table *)

(** sauth, client *)
Theorem sauth_client_1_wfs1      : LevelWfs1 Sauth Client 1.          Proof. cell. Qed.
Theorem sauth_client_1_fs_at_6   : ForwardSecretAt Sauth Client 1 6.  Proof. cell. Qed.
Theorem sauth_client_1_auth_at_6 : AuthenticatedAt Sauth Client 1 6.  Proof. cell. Qed.
Theorem sauth_client_2_wfs1      : LevelWfs1 Sauth Client 2.          Proof. cell. Qed.
Theorem sauth_client_2_fs_at_6   : ForwardSecretAt Sauth Client 2 6.  Proof. cell. Qed.
Theorem sauth_client_2_auth_at_6 : AuthenticatedAt Sauth Client 2 6.  Proof. cell. Qed.
Theorem sauth_client_3_wfs2      : LevelWfs2 Sauth Client 3.          Proof. cell. Qed.
Theorem sauth_client_3_fs_at_6   : ForwardSecretAt Sauth Client 3 6.  Proof. cell. Qed.
Theorem sauth_client_3_auth_at_6 : AuthenticatedAt Sauth Client 3 6.  Proof. cell. Qed.
Theorem sauth_client_4_wfs2      : LevelWfs2 Sauth Client 4.          Proof. cell. Qed.
Theorem sauth_client_4_fs_at_6   : ForwardSecretAt Sauth Client 4 6.  Proof. cell. Qed.
Theorem sauth_client_4_auth_at_6 : AuthenticatedAt Sauth Client 4 6.  Proof. cell. Qed.
Theorem sauth_client_5_wfs2      : LevelWfs2 Sauth Client 5.          Proof. cell. Qed.
Theorem sauth_client_5_fs_at_6   : ForwardSecretAt Sauth Client 5 6.  Proof. cell. Qed.
Theorem sauth_client_5_auth_at_6 : AuthenticatedAt Sauth Client 5 6.  Proof. cell. Qed.
Theorem sauth_client_6_wfs2      : LevelWfs2 Sauth Client 6.          Proof. cell. Qed.
Theorem sauth_client_6_fs_at_6   : ForwardSecretAt Sauth Client 6 6.  Proof. cell. Qed.
Theorem sauth_client_6_auth_at_6 : AuthenticatedAt Sauth Client 6 6.  Proof. cell. Qed.

(** sauth, server *)
Theorem sauth_server_1_wfs1      : LevelWfs1 Sauth Server 1.          Proof. cell. Qed.
Theorem sauth_server_2_wfs1      : LevelWfs1 Sauth Server 2.          Proof. cell. Qed.
Theorem sauth_server_3_wfs1      : LevelWfs1 Sauth Server 3.          Proof. cell. Qed.
Theorem sauth_server_4_wfs1      : LevelWfs1 Sauth Server 4.          Proof. cell. Qed.
Theorem sauth_server_5_wfs1      : LevelWfs1 Sauth Server 5.          Proof. cell. Qed.
Theorem sauth_server_6_wfs1      : LevelWfs1 Sauth Server 6.          Proof. cell. Qed.

(** mutual, client *)
Theorem mutual_client_1_wfs1      : LevelWfs1 Mutual Client 1.          Proof. cell. Qed.
Theorem mutual_client_1_fs_at_6   : ForwardSecretAt Mutual Client 1 6.  Proof. cell. Qed.
Theorem mutual_client_1_auth_at_6 : AuthenticatedAt Mutual Client 1 6.  Proof. cell. Qed.
Theorem mutual_client_2_wfs1      : LevelWfs1 Mutual Client 2.          Proof. cell. Qed.
Theorem mutual_client_2_fs_at_6   : ForwardSecretAt Mutual Client 2 6.  Proof. cell. Qed.
Theorem mutual_client_2_auth_at_6 : AuthenticatedAt Mutual Client 2 6.  Proof. cell. Qed.
Theorem mutual_client_3_wfs2      : LevelWfs2 Mutual Client 3.          Proof. cell. Qed.
Theorem mutual_client_3_fs_at_6   : ForwardSecretAt Mutual Client 3 6.  Proof. cell. Qed.
Theorem mutual_client_3_auth_at_6 : AuthenticatedAt Mutual Client 3 6.  Proof. cell. Qed.
Theorem mutual_client_4_wfs2      : LevelWfs2 Mutual Client 4.          Proof. cell. Qed.
Theorem mutual_client_4_fs_at_6   : ForwardSecretAt Mutual Client 4 6.  Proof. cell. Qed.
Theorem mutual_client_4_auth_at_6 : AuthenticatedAt Mutual Client 4 6.  Proof. cell. Qed.
Theorem mutual_client_5_wfs2      : LevelWfs2 Mutual Client 5.          Proof. cell. Qed.
Theorem mutual_client_5_fs_at_6   : ForwardSecretAt Mutual Client 5 6.  Proof. cell. Qed.
Theorem mutual_client_5_auth_at_6 : AuthenticatedAt Mutual Client 5 6.  Proof. cell. Qed.
Theorem mutual_client_6_wfs2      : LevelWfs2 Mutual Client 6.          Proof. cell. Qed.
Theorem mutual_client_6_fs_at_6   : ForwardSecretAt Mutual Client 6 6.  Proof. cell. Qed.
Theorem mutual_client_6_auth_at_6 : AuthenticatedAt Mutual Client 6 6.  Proof. cell. Qed.

(** mutual, server *)
Theorem mutual_server_1_wfs1      : LevelWfs1 Mutual Server 1.          Proof. cell. Qed.
Theorem mutual_server_1_fs_at_5   : ForwardSecretAt Mutual Server 1 5.  Proof. cell. Qed.
Theorem mutual_server_1_auth_at_5 : AuthenticatedAt Mutual Server 1 5.  Proof. cell. Qed.
Theorem mutual_server_2_wfs1      : LevelWfs1 Mutual Server 2.          Proof. cell. Qed.
Theorem mutual_server_2_fs_at_5   : ForwardSecretAt Mutual Server 2 5.  Proof. cell. Qed.
Theorem mutual_server_2_auth_at_5 : AuthenticatedAt Mutual Server 2 5.  Proof. cell. Qed.
Theorem mutual_server_3_wfs1      : LevelWfs1 Mutual Server 3.          Proof. cell. Qed.
Theorem mutual_server_3_fs_at_5   : ForwardSecretAt Mutual Server 3 5.  Proof. cell. Qed.
Theorem mutual_server_3_auth_at_5 : AuthenticatedAt Mutual Server 3 5.  Proof. cell. Qed.
Theorem mutual_server_4_wfs1      : LevelWfs1 Mutual Server 4.          Proof. cell. Qed.
Theorem mutual_server_4_fs_at_5   : ForwardSecretAt Mutual Server 4 5.  Proof. cell. Qed.
Theorem mutual_server_4_auth_at_5 : AuthenticatedAt Mutual Server 4 5.  Proof. cell. Qed.
Theorem mutual_server_5_wfs2      : LevelWfs2 Mutual Server 5.          Proof. cell. Qed.
Theorem mutual_server_5_fs_at_5   : ForwardSecretAt Mutual Server 5 5.  Proof. cell. Qed.
Theorem mutual_server_5_auth_at_5 : AuthenticatedAt Mutual Server 5 5.  Proof. cell. Qed.
Theorem mutual_server_6_wfs2      : LevelWfs2 Mutual Server 6.          Proof. cell. Qed.
Theorem mutual_server_6_fs_at_6   : ForwardSecretAt Mutual Server 6 6.  Proof. cell. Qed.

(** pdk-sauth, client *)
Theorem pdk_sauth_client_1_none      : LevelNone PdkSauth Client 1.          Proof. cell. Qed.
Theorem pdk_sauth_client_1_auth_at_4 : AuthenticatedAt PdkSauth Client 1 4.  Proof. cell. Qed.
Theorem pdk_sauth_client_2_wfs2      : LevelWfs2 PdkSauth Client 2.          Proof. cell. Qed.
Theorem pdk_sauth_client_2_fs_at_4   : ForwardSecretAt PdkSauth Client 2 4.  Proof. cell. Qed.
Theorem pdk_sauth_client_2_auth_at_4 : AuthenticatedAt PdkSauth Client 2 4.  Proof. cell. Qed.
Theorem pdk_sauth_client_3_wfs2      : LevelWfs2 PdkSauth Client 3.          Proof. cell. Qed.
Theorem pdk_sauth_client_3_fs_at_4   : ForwardSecretAt PdkSauth Client 3 4.  Proof. cell. Qed.
Theorem pdk_sauth_client_3_auth_at_4 : AuthenticatedAt PdkSauth Client 3 4.  Proof. cell. Qed.
Theorem pdk_sauth_client_4_wfs2      : LevelWfs2 PdkSauth Client 4.          Proof. cell. Qed.
Theorem pdk_sauth_client_4_fs_at_4   : ForwardSecretAt PdkSauth Client 4 4.  Proof. cell. Qed.
Theorem pdk_sauth_client_4_auth_at_4 : AuthenticatedAt PdkSauth Client 4 4.  Proof. cell. Qed.
Theorem pdk_sauth_client_5_wfs2      : LevelWfs2 PdkSauth Client 5.          Proof. cell. Qed.
Theorem pdk_sauth_client_5_fs_at_5   : ForwardSecretAt PdkSauth Client 5 5.  Proof. cell. Qed.

(** pdk-sauth, server *)
Theorem pdk_sauth_server_1_none      : LevelNone PdkSauth Server 1.          Proof. cell. Qed.
Theorem pdk_sauth_server_2_wfs1      : LevelWfs1 PdkSauth Server 2.          Proof. cell. Qed.
Theorem pdk_sauth_server_3_wfs1      : LevelWfs1 PdkSauth Server 3.          Proof. cell. Qed.
Theorem pdk_sauth_server_4_wfs1      : LevelWfs1 PdkSauth Server 4.          Proof. cell. Qed.
Theorem pdk_sauth_server_5_wfs1      : LevelWfs1 PdkSauth Server 5.          Proof. cell. Qed.

(** pdk-mutual, client *)
Theorem pdk_mutual_client_1_none      : LevelNone PdkMutual Client 1.          Proof. cell. Qed.
Theorem pdk_mutual_client_1_auth_at_4 : AuthenticatedAt PdkMutual Client 1 4.  Proof. cell. Qed.
Theorem pdk_mutual_client_2_wfs2      : LevelWfs2 PdkMutual Client 2.          Proof. cell. Qed.
Theorem pdk_mutual_client_2_fs_at_4   : ForwardSecretAt PdkMutual Client 2 4.  Proof. cell. Qed.
Theorem pdk_mutual_client_2_auth_at_4 : AuthenticatedAt PdkMutual Client 2 4.  Proof. cell. Qed.
Theorem pdk_mutual_client_3_wfs2      : LevelWfs2 PdkMutual Client 3.          Proof. cell. Qed.
Theorem pdk_mutual_client_3_fs_at_4   : ForwardSecretAt PdkMutual Client 3 4.  Proof. cell. Qed.
Theorem pdk_mutual_client_3_auth_at_4 : AuthenticatedAt PdkMutual Client 3 4.  Proof. cell. Qed.
Theorem pdk_mutual_client_4_wfs2      : LevelWfs2 PdkMutual Client 4.          Proof. cell. Qed.
Theorem pdk_mutual_client_4_fs_at_4   : ForwardSecretAt PdkMutual Client 4 4.  Proof. cell. Qed.
Theorem pdk_mutual_client_4_auth_at_4 : AuthenticatedAt PdkMutual Client 4 4.  Proof. cell. Qed.
Theorem pdk_mutual_client_5_wfs2      : LevelWfs2 PdkMutual Client 5.          Proof. cell. Qed.
Theorem pdk_mutual_client_5_fs_at_5   : ForwardSecretAt PdkMutual Client 5 5.  Proof. cell. Qed.

(** pdk-mutual, server *)
Theorem pdk_mutual_server_1_none      : LevelNone PdkMutual Server 1.          Proof. cell. Qed.
Theorem pdk_mutual_server_1_auth_at_5 : AuthenticatedAt PdkMutual Server 1 5.  Proof. cell. Qed.
Theorem pdk_mutual_server_2_wfs1      : LevelWfs1 PdkMutual Server 2.          Proof. cell. Qed.
Theorem pdk_mutual_server_2_fs_at_5   : ForwardSecretAt PdkMutual Server 2 5.  Proof. cell. Qed.
Theorem pdk_mutual_server_2_auth_at_5 : AuthenticatedAt PdkMutual Server 2 5.  Proof. cell. Qed.
Theorem pdk_mutual_server_3_wfs1      : LevelWfs1 PdkMutual Server 3.          Proof. cell. Qed.
Theorem pdk_mutual_server_3_fs_at_5   : ForwardSecretAt PdkMutual Server 3 5.  Proof. cell. Qed.
Theorem pdk_mutual_server_3_auth_at_5 : AuthenticatedAt PdkMutual Server 3 5.  Proof. cell. Qed.
Theorem pdk_mutual_server_4_wfs2      : LevelWfs2 PdkMutual Server 4.          Proof. cell. Qed.
Theorem pdk_mutual_server_4_fs_at_5   : ForwardSecretAt PdkMutual Server 4 5.  Proof. cell. Qed.
Theorem pdk_mutual_server_4_auth_at_5 : AuthenticatedAt PdkMutual Server 4 5.  Proof. cell. Qed.
Theorem pdk_mutual_server_5_wfs2      : LevelWfs2 PdkMutual Server 5.          Proof. cell. Qed.
Theorem pdk_mutual_server_5_fs_at_5   : ForwardSecretAt PdkMutual Server 5 5.  Proof. cell. Qed.
Theorem pdk_mutual_server_5_auth_at_5 : AuthenticatedAt PdkMutual Server 5 5.  Proof. cell. Qed.

Theorem every_stage_has_a_cell : EveryStageHasACell.
Proof. exact stages_have_cells. Qed.

(** * Match security *)

Theorem match_same_keys : MatchSameKeys.
Proof. exact same_keys. Qed.
Theorem match_opposite_roles : MatchOppositeRoles.
Proof. exact opposite_roles. Qed.
Theorem match_contributive_partners : MatchContributivePartners.
Proof. exact contributive_partners. Qed.
Theorem match_right_peer : MatchRightPeer.
Proof. exact right_peer. Qed.
Theorem match_distinct_stages : MatchDistinctStages.
Proof. exact distinct_stages. Qed.
Theorem match_no_third_partner : MatchNoThirdPartner.
Proof. exact no_third_partner. Qed.

(** * The five over-claims, and the replay of PDK stage 1 *)

Theorem overclaim_mutual_server_3_wfs2 : ~ LevelWfs2 Mutual Server 3.
Proof. known_to_a_false_client. Qed.
Theorem overclaim_mutual_server_4_wfs2 : ~ LevelWfs2 Mutual Server 4.
Proof. known_to_a_false_client. Qed.
Theorem overclaim_mutual_server_3_auth_at_3 : ~ AuthenticatedAt Mutual Server 3 3.
Proof. accepted_from_a_false_client. Qed.
Theorem overclaim_mutual_server_4_auth_at_4 : ~ AuthenticatedAt Mutual Server 4 4.
Proof. accepted_from_a_false_client. Qed.
Theorem overclaim_mutual_server_6_auth_at_6 : ~ AuthenticatedAt Mutual Server 6 6.
Proof. last_finished_is_dropped Mutual. Qed.
Theorem overclaim_pdk_sauth_client_1_fs_at_5 : ~ ForwardSecretAt PdkSauth Client 1 5.
Proof. server_is_corrupted_afterwards PdkSauth. Qed.
Theorem overclaim_pdk_mutual_client_1_fs_at_5 : ~ ForwardSecretAt PdkMutual Client 1 5.
Proof. server_is_corrupted_afterwards PdkMutual. Qed.
Theorem overclaim_pdk_mutual_server_1_fs_at_5 : ~ ForwardSecretAt PdkMutual Server 1 5.
Proof. server_is_corrupted_afterwards PdkMutual. Qed.
Theorem overclaim_pdk_sauth_client_5_auth_at_5 : ~ AuthenticatedAt PdkSauth Client 5 5.
Proof. last_finished_is_dropped PdkSauth. Qed.
Theorem overclaim_pdk_mutual_client_5_auth_at_5 : ~ AuthenticatedAt PdkMutual Client 5 5.
Proof. last_finished_is_dropped PdkMutual. Qed.
Theorem pdk_sauth_stage_1_accepted_once : ~ FirstStageAcceptedOnce PdkSauth.
Proof. hello_is_replayed. Qed.
Theorem pdk_mutual_stage_1_accepted_once : ~ FirstStageAcceptedOnce PdkMutual.
Proof. hello_is_replayed. Qed.

(** * Nothing is empty *)

Theorem sauth_honest_run : HonestRun Sauth.
Proof. messages_are_passed_on. Qed.
Theorem mutual_honest_run : HonestRun Mutual.
Proof. messages_are_passed_on. Qed.
Theorem pdk_sauth_honest_run : HonestRun PdkSauth.
Proof. messages_are_passed_on. Qed.
Theorem pdk_mutual_honest_run : HonestRun PdkMutual.
Proof. messages_are_passed_on. Qed.
Theorem corruption_yields_a_key : YieldsAKey PdkSauth 1 (fun c => exists p, c = Corrupt p).
Proof. after_an_honest_run (Corrupt the_server). Qed.
Theorem ephemeral_reveal_yields_a_key : YieldsAKey Sauth 2 (fun c => exists r, c = RevealEphemeral r).
Proof. after_an_honest_run (RevealEphemeral 0). Qed.
Theorem stage_key_reveal_yields_a_key : YieldsAKey Sauth 3 (fun c => exists id key, c = RevealKey id key).
Proof. after_an_honest_run (reveal_of (session_with Sauth true true) 3). Qed.
