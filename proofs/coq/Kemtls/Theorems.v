(** The final theorems. [Properties.v] says what each statement means. The runner checks each one
    against the statement that claims/kemtls.toml calls for, and that it rests on no assumption. *)

From KemProof Require Import Kemtls.Proofs.Security Kemtls.Witnesses.Attacks Kemtls.Witnesses.Honest.

(** * The 44 cells of the table *)

From KemProof Require Export Kemtls.Generated.Lemmas.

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
Theorem declined_request_completes : CompletesAfterRequest Sauth.
Proof. completes_by (handshake "AnonymousClient" "ServerThatAsks" the_server 4). Qed.
Example optional_request_completes : CompletesAfterRequest Mutual.
Proof. completes_by (handshake "CertifiedClient" "ServerThatAsks" the_server 6). Qed.
Theorem fallback_completes : CompletesAfterFallback Sauth "no".
Proof. completes_by (handshake "AnonymousPdkClient" "ServerThatNeverAsks" outdated 4). Qed.
Theorem fallback_completes_after_early_certificate : CompletesAfterFallback Mutual "yes".
Proof. completes_by (handshake "CertifiedPdkClient" "ServerThatInsists" outdated 6). Qed.
Theorem corruption_yields_a_key : YieldsAKey PdkSauth 1 (fun c => exists p, c = Corrupt p).
Proof. after_an_honest_run (fun (_ : sid) (_ : term) => Corrupt the_server). Qed.
Theorem ephemeral_reveal_yields_a_key : YieldsAKey Sauth 2 (fun c => exists r, c = RevealEphemeral r).
Proof. after_an_honest_run (fun (_ : sid) (_ : term) => RevealEphemeral 0). Qed.
Theorem stage_key_reveal_yields_a_key : YieldsAKey Sauth 3 (fun c => exists id key, c = RevealKey id key).
Proof. after_an_honest_run RevealKey. Qed.
Theorem foreign_certificate_is_taken : TakesAForeignCertificate.
Proof. exact another_name_is_taken. Qed.
