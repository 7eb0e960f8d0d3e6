(** The tactic that closes the theorems of [Generated/Lemmas.v]. *)

From KemProof Require Export Kemtls.Proofs.Security.

(** * Where a run has checked its peer's Finished. Several cells rest on each. *)

Lemma sauth_client_has_a_partner : HasPartner Sauth Client 6 6.
Proof. by_inspection. Qed.
Lemma mutual_client_has_a_partner : HasPartner Mutual Client 6 6.
Proof. by_inspection. Qed.
Lemma mutual_server_has_a_partner : HasPartner Mutual Server 5 5.
Proof. by_inspection. Qed.
Lemma pdk_sauth_client_has_a_partner : HasPartner PdkSauth Client 4 4.
Proof. by_inspection. Qed.
Lemma pdk_mutual_client_has_a_partner : HasPartner PdkMutual Client 4 4.
Proof. by_inspection. Qed.
Lemma pdk_mutual_server_has_a_partner : HasPartner PdkMutual Server 5 5.
Proof. by_inspection. Qed.

(** Any other cell needs a partner up to the stage [last]. *)
Ltac has_partner last :=
  lazymatch goal with
  | |- HasPartner Sauth Client 6 _ => exact sauth_client_has_a_partner
  | |- HasPartner Mutual Client 6 _ => exact mutual_client_has_a_partner
  | |- HasPartner Mutual Server 5 _ => exact mutual_server_has_a_partner
  | |- HasPartner PdkSauth Client 4 _ => exact pdk_sauth_client_has_a_partner
  | |- HasPartner PdkMutual Client 4 _ => exact pdk_mutual_client_has_a_partner
  | |- HasPartner PdkMutual Server 5 _ => exact pdk_mutual_server_has_a_partner
  | |- HasPartner _ _ _ ?unknown => unify unknown last; by_inspection
  end.

(** Proves one property of one cell. *)
Ltac cell :=
  lazymatch goal with
  | |- LevelNone _ Client _ => apply secret_while_peer_is_honest; by_inspection
  | |- LevelNone _ Server _ => apply none_for_server; by_inspection
  | |- LevelWfs1 _ _ _ => apply wfs1; by_inspection
  | |- LevelWfs2 _ _ _ => apply wfs2; [cell | by_inspection]
  | |- ForwardSecretAt _ _ _ _ => eapply fs; [has_partner 0 | reflexivity | by_inspection]
  | |- AuthenticatedAt _ _ ?stage _ => eapply auth; [has_partner stage | reflexivity]
  end.
