(** The claims of PQ-WireGuard, in the terms of [Properties.v]. Each property holds unless its
    formula does, and each minimal set of compromises refutes it.

    [beyond mode set] is the excuse that the attacker has anything but [set]. *)

From KemProof Require Import PqWireGuard.Proofs.Timestamps.
From KemProof Require Import PqWireGuard.Witnesses.Stale PqWireGuard.Witnesses.UnknownKeyShare.

(** * Honest runs *)

Theorem original_secret_completes : Completes Original SecretPsk.
Proof. apply completes. Qed.
Theorem original_default_completes : Completes Original DefaultPsk.
Proof. apply completes. Qed.
Theorem repaired_secret_completes : Completes Repaired SecretPsk.
Proof. apply completes. Qed.
Theorem repaired_default_completes : Completes Repaired DefaultPsk.
Proof. apply completes. Qed.

(** * init-hello *)

Theorem original_secret_init_hello : InitHello Original SecretPsk (fun w v => has w v Psk).
Proof. exact (init_hello_holds Original SecretPsk). Qed.
Theorem original_secret_init_hello_with_psk : ~ InitHello Original SecretPsk (beyond SecretPsk [Psk]).
Proof. now apply attack_on_init_hello. Qed.
Theorem original_default_init_hello_with_nothing : ~ InitHello Original DefaultPsk (beyond DefaultPsk []).
Proof. now apply attack_on_init_hello. Qed.
Theorem repaired_secret_init_hello : InitHello Repaired SecretPsk (fun w v => has w v Psk).
Proof. exact (init_hello_holds Repaired SecretPsk). Qed.
Theorem repaired_secret_init_hello_with_psk : ~ InitHello Repaired SecretPsk (beyond SecretPsk [Psk]).
Proof. now apply attack_on_init_hello. Qed.
Theorem repaired_default_init_hello_with_nothing : ~ InitHello Repaired DefaultPsk (beyond DefaultPsk []).
Proof. now apply attack_on_init_hello. Qed.

(** * resp-hello *)

Theorem original_secret_resp_hello : RespHello Original SecretPsk (with_psk X1).
Proof. exact (resp_hello_holds Original SecretPsk). Qed.
Theorem original_secret_resp_hello_with_psk_ssk_r : ~ RespHello Original SecretPsk (beyond SecretPsk [Psk; Ssk_r]).
Proof. now apply attack_on_resp_hello. Qed.
Theorem original_secret_resp_hello_with_psk_sigma_i_r_i :
  ~ RespHello Original SecretPsk (beyond SecretPsk [Psk; Sigma_i; R_i]).
Proof. now apply attack_on_resp_hello. Qed.

Theorem original_default_resp_hello : RespHello Original DefaultPsk X1.
Proof. exact (resp_hello_holds Original DefaultPsk). Qed.
Theorem original_default_resp_hello_with_ssk_r : ~ RespHello Original DefaultPsk (beyond DefaultPsk [Ssk_r]).
Proof. now apply attack_on_resp_hello. Qed.
Theorem original_default_resp_hello_with_sigma_i_r_i :
  ~ RespHello Original DefaultPsk (beyond DefaultPsk [Sigma_i; R_i]).
Proof. now apply attack_on_resp_hello. Qed.

Theorem repaired_secret_resp_hello : RespHello Repaired SecretPsk (with_psk X1).
Proof. exact (resp_hello_holds Repaired SecretPsk). Qed.
Theorem repaired_secret_resp_hello_with_psk_ssk_r : ~ RespHello Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_r]).
Proof. now apply attack_on_resp_hello. Qed.
Theorem repaired_secret_resp_hello_with_psk_sigma_i_r_i :
  ~ RespHello Repaired SecretPsk (beyond SecretPsk [Psk; Sigma_i; R_i]).
Proof. now apply attack_on_resp_hello. Qed.

Theorem repaired_default_resp_hello : RespHello Repaired DefaultPsk X1.
Proof. exact (resp_hello_holds Repaired DefaultPsk). Qed.
Theorem repaired_default_resp_hello_with_ssk_r : ~ RespHello Repaired DefaultPsk (beyond DefaultPsk [Ssk_r]).
Proof. now apply attack_on_resp_hello. Qed.
Theorem repaired_default_resp_hello_with_sigma_i_r_i :
  ~ RespHello Repaired DefaultPsk (beyond DefaultPsk [Sigma_i; R_i]).
Proof. now apply attack_on_resp_hello. Qed.

(** * init-conf *)

Theorem original_secret_init_conf : InitConf Original SecretPsk (with_psk X3).
Proof. exact (init_conf_holds Original SecretPsk). Qed.
Theorem original_secret_init_conf_with_psk_ssk_i : ~ InitConf Original SecretPsk (beyond SecretPsk [Psk; Ssk_i]).
Proof. now apply attack_on_init_conf. Qed.
Theorem original_secret_init_conf_with_psk_sigma_r_r_r :
  ~ InitConf Original SecretPsk (beyond SecretPsk [Psk; Sigma_r; R_r]).
Proof. now apply attack_on_init_conf. Qed.

Theorem original_default_init_conf : InitConf Original DefaultPsk X3.
Proof. exact (init_conf_holds Original DefaultPsk). Qed.
Theorem original_default_init_conf_with_ssk_i : ~ InitConf Original DefaultPsk (beyond DefaultPsk [Ssk_i]).
Proof. now apply attack_on_init_conf. Qed.
Theorem original_default_init_conf_with_sigma_r_r_r : ~ InitConf Original DefaultPsk (beyond DefaultPsk [Sigma_r; R_r]).
Proof. now apply attack_on_init_conf. Qed.

Theorem repaired_secret_init_conf : InitConf Repaired SecretPsk (with_psk X3).
Proof. exact (init_conf_holds Repaired SecretPsk). Qed.
Theorem repaired_secret_init_conf_with_psk_ssk_i : ~ InitConf Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_i]).
Proof. now apply attack_on_init_conf. Qed.
Theorem repaired_secret_init_conf_with_psk_sigma_r_r_r :
  ~ InitConf Repaired SecretPsk (beyond SecretPsk [Psk; Sigma_r; R_r]).
Proof. now apply attack_on_init_conf. Qed.

Theorem repaired_default_init_conf : InitConf Repaired DefaultPsk X3.
Proof. exact (init_conf_holds Repaired DefaultPsk). Qed.
Theorem repaired_default_init_conf_with_ssk_i : ~ InitConf Repaired DefaultPsk (beyond DefaultPsk [Ssk_i]).
Proof. now apply attack_on_init_conf. Qed.
Theorem repaired_default_init_conf_with_sigma_r_r_r : ~ InitConf Repaired DefaultPsk (beyond DefaultPsk [Sigma_r; R_r]).
Proof. now apply attack_on_init_conf. Qed.

(** * initiator-key *)

Theorem original_secret_initiator_key : InitiatorKey Original SecretPsk (with_psk X1).
Proof. exact (initiator_key_holds Original SecretPsk). Qed.
Theorem original_secret_initiator_key_with_psk_ssk_r :
  ~ InitiatorKey Original SecretPsk (beyond SecretPsk [Psk; Ssk_r]).
Proof. now apply attack_on_initiator_key. Qed.
Theorem original_secret_initiator_key_with_psk_sigma_i_r_i :
  ~ InitiatorKey Original SecretPsk (beyond SecretPsk [Psk; Sigma_i; R_i]).
Proof. now apply attack_on_initiator_key. Qed.

Theorem original_default_initiator_key : InitiatorKey Original DefaultPsk X1.
Proof. exact (initiator_key_holds Original DefaultPsk). Qed.
Theorem original_default_initiator_key_with_ssk_r : ~ InitiatorKey Original DefaultPsk (beyond DefaultPsk [Ssk_r]).
Proof. now apply attack_on_initiator_key. Qed.
Theorem original_default_initiator_key_with_sigma_i_r_i :
  ~ InitiatorKey Original DefaultPsk (beyond DefaultPsk [Sigma_i; R_i]).
Proof. now apply attack_on_initiator_key. Qed.

Theorem repaired_secret_initiator_key : InitiatorKey Repaired SecretPsk (with_psk X1).
Proof. exact (initiator_key_holds Repaired SecretPsk). Qed.
Theorem repaired_secret_initiator_key_with_psk_ssk_r :
  ~ InitiatorKey Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_r]).
Proof. now apply attack_on_initiator_key. Qed.
Theorem repaired_secret_initiator_key_with_psk_sigma_i_r_i :
  ~ InitiatorKey Repaired SecretPsk (beyond SecretPsk [Psk; Sigma_i; R_i]).
Proof. now apply attack_on_initiator_key. Qed.

Theorem repaired_default_initiator_key : InitiatorKey Repaired DefaultPsk X1.
Proof. exact (initiator_key_holds Repaired DefaultPsk). Qed.
Theorem repaired_default_initiator_key_with_ssk_r : ~ InitiatorKey Repaired DefaultPsk (beyond DefaultPsk [Ssk_r]).
Proof. now apply attack_on_initiator_key. Qed.
Theorem repaired_default_initiator_key_with_sigma_i_r_i :
  ~ InitiatorKey Repaired DefaultPsk (beyond DefaultPsk [Sigma_i; R_i]).
Proof. now apply attack_on_initiator_key. Qed.

(** * responder-key *)

Theorem original_secret_responder_key : ResponderKey Original SecretPsk (with_psk X3).
Proof. exact (responder_key_holds Original SecretPsk). Qed.
Theorem original_secret_responder_key_with_psk_ssk_i :
  ~ ResponderKey Original SecretPsk (beyond SecretPsk [Psk; Ssk_i]).
Proof. now apply attack_on_responder_key. Qed.
Theorem original_secret_responder_key_with_psk_sigma_r_r_r :
  ~ ResponderKey Original SecretPsk (beyond SecretPsk [Psk; Sigma_r; R_r]).
Proof. now apply attack_on_responder_key. Qed.

Theorem original_default_responder_key : ResponderKey Original DefaultPsk X3.
Proof. exact (responder_key_holds Original DefaultPsk). Qed.
Theorem original_default_responder_key_with_ssk_i : ~ ResponderKey Original DefaultPsk (beyond DefaultPsk [Ssk_i]).
Proof. now apply attack_on_responder_key. Qed.
Theorem original_default_responder_key_with_sigma_r_r_r :
  ~ ResponderKey Original DefaultPsk (beyond DefaultPsk [Sigma_r; R_r]).
Proof. now apply attack_on_responder_key. Qed.

Theorem repaired_secret_responder_key : ResponderKey Repaired SecretPsk (with_psk X3).
Proof. exact (responder_key_holds Repaired SecretPsk). Qed.
Theorem repaired_secret_responder_key_with_psk_ssk_i :
  ~ ResponderKey Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_i]).
Proof. now apply attack_on_responder_key. Qed.
Theorem repaired_secret_responder_key_with_psk_sigma_r_r_r :
  ~ ResponderKey Repaired SecretPsk (beyond SecretPsk [Psk; Sigma_r; R_r]).
Proof. now apply attack_on_responder_key. Qed.

Theorem repaired_default_responder_key : ResponderKey Repaired DefaultPsk X3.
Proof. exact (responder_key_holds Repaired DefaultPsk). Qed.
Theorem repaired_default_responder_key_with_ssk_i : ~ ResponderKey Repaired DefaultPsk (beyond DefaultPsk [Ssk_i]).
Proof. now apply attack_on_responder_key. Qed.
Theorem repaired_default_responder_key_with_sigma_r_r_r :
  ~ ResponderKey Repaired DefaultPsk (beyond DefaultPsk [Sigma_r; R_r]).
Proof. now apply attack_on_responder_key. Qed.

(** * shared-key *)

Theorem original_secret_shared_key : SharedKey Original SecretPsk (with_psk all_three).
Proof. exact (shared_key_holds Original SecretPsk). Qed.
Theorem original_secret_shared_key_with_psk_ssk_i_ssk_r_esk :
  ~ SharedKey Original SecretPsk (beyond SecretPsk [Psk; Ssk_i; Ssk_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_secret_shared_key_with_psk_ssk_r_sigma_r_r_r_esk :
  ~ SharedKey Original SecretPsk (beyond SecretPsk [Psk; Ssk_r; Sigma_r; R_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_secret_shared_key_with_psk_ssk_i_ssk_r_e :
  ~ SharedKey Original SecretPsk (beyond SecretPsk [Psk; Ssk_i; Ssk_r; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_secret_shared_key_with_psk_ssk_r_sigma_r_r_r_e :
  ~ SharedKey Original SecretPsk (beyond SecretPsk [Psk; Ssk_r; Sigma_r; R_r; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_secret_shared_key_with_psk_ssk_i_sigma_i_r_i_esk :
  ~ SharedKey Original SecretPsk (beyond SecretPsk [Psk; Ssk_i; Sigma_i; R_i; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_secret_shared_key_with_psk_sigma_i_sigma_r_r_i_r_r_esk :
  ~ SharedKey Original SecretPsk (beyond SecretPsk [Psk; Sigma_i; Sigma_r; R_i; R_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_secret_shared_key_with_psk_ssk_i_sigma_i_r_i_e :
  ~ SharedKey Original SecretPsk (beyond SecretPsk [Psk; Ssk_i; Sigma_i; R_i; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_secret_shared_key_with_psk_sigma_i_sigma_r_r_i_r_r_e :
  ~ SharedKey Original SecretPsk (beyond SecretPsk [Psk; Sigma_i; Sigma_r; R_i; R_r; E]).
Proof. now apply attack_on_shared_key. Qed.

Theorem original_default_shared_key : SharedKey Original DefaultPsk all_three.
Proof. exact (shared_key_holds Original DefaultPsk). Qed.
Theorem original_default_shared_key_with_ssk_i_ssk_r_esk :
  ~ SharedKey Original DefaultPsk (beyond DefaultPsk [Ssk_i; Ssk_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_default_shared_key_with_ssk_r_sigma_r_r_r_esk :
  ~ SharedKey Original DefaultPsk (beyond DefaultPsk [Ssk_r; Sigma_r; R_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_default_shared_key_with_ssk_i_ssk_r_e :
  ~ SharedKey Original DefaultPsk (beyond DefaultPsk [Ssk_i; Ssk_r; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_default_shared_key_with_ssk_r_sigma_r_r_r_e :
  ~ SharedKey Original DefaultPsk (beyond DefaultPsk [Ssk_r; Sigma_r; R_r; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_default_shared_key_with_ssk_i_sigma_i_r_i_esk :
  ~ SharedKey Original DefaultPsk (beyond DefaultPsk [Ssk_i; Sigma_i; R_i; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_default_shared_key_with_sigma_i_sigma_r_r_i_r_r_esk :
  ~ SharedKey Original DefaultPsk (beyond DefaultPsk [Sigma_i; Sigma_r; R_i; R_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_default_shared_key_with_ssk_i_sigma_i_r_i_e :
  ~ SharedKey Original DefaultPsk (beyond DefaultPsk [Ssk_i; Sigma_i; R_i; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem original_default_shared_key_with_sigma_i_sigma_r_r_i_r_r_e :
  ~ SharedKey Original DefaultPsk (beyond DefaultPsk [Sigma_i; Sigma_r; R_i; R_r; E]).
Proof. now apply attack_on_shared_key. Qed.

Theorem repaired_secret_shared_key : SharedKey Repaired SecretPsk (with_psk all_three).
Proof. exact (shared_key_holds Repaired SecretPsk). Qed.
Theorem repaired_secret_shared_key_with_psk_ssk_i_ssk_r_esk :
  ~ SharedKey Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_i; Ssk_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_secret_shared_key_with_psk_ssk_r_sigma_r_r_r_esk :
  ~ SharedKey Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_r; Sigma_r; R_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_secret_shared_key_with_psk_ssk_i_ssk_r_e :
  ~ SharedKey Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_i; Ssk_r; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_secret_shared_key_with_psk_ssk_r_sigma_r_r_r_e :
  ~ SharedKey Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_r; Sigma_r; R_r; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_secret_shared_key_with_psk_ssk_i_sigma_i_r_i_esk :
  ~ SharedKey Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_i; Sigma_i; R_i; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_secret_shared_key_with_psk_sigma_i_sigma_r_r_i_r_r_esk :
  ~ SharedKey Repaired SecretPsk (beyond SecretPsk [Psk; Sigma_i; Sigma_r; R_i; R_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_secret_shared_key_with_psk_ssk_i_sigma_i_r_i_e :
  ~ SharedKey Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_i; Sigma_i; R_i; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_secret_shared_key_with_psk_sigma_i_sigma_r_r_i_r_r_e :
  ~ SharedKey Repaired SecretPsk (beyond SecretPsk [Psk; Sigma_i; Sigma_r; R_i; R_r; E]).
Proof. now apply attack_on_shared_key. Qed.

Theorem repaired_default_shared_key : SharedKey Repaired DefaultPsk all_three.
Proof. exact (shared_key_holds Repaired DefaultPsk). Qed.
Theorem repaired_default_shared_key_with_ssk_i_ssk_r_esk :
  ~ SharedKey Repaired DefaultPsk (beyond DefaultPsk [Ssk_i; Ssk_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_default_shared_key_with_ssk_r_sigma_r_r_r_esk :
  ~ SharedKey Repaired DefaultPsk (beyond DefaultPsk [Ssk_r; Sigma_r; R_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_default_shared_key_with_ssk_i_ssk_r_e :
  ~ SharedKey Repaired DefaultPsk (beyond DefaultPsk [Ssk_i; Ssk_r; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_default_shared_key_with_ssk_r_sigma_r_r_r_e :
  ~ SharedKey Repaired DefaultPsk (beyond DefaultPsk [Ssk_r; Sigma_r; R_r; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_default_shared_key_with_ssk_i_sigma_i_r_i_esk :
  ~ SharedKey Repaired DefaultPsk (beyond DefaultPsk [Ssk_i; Sigma_i; R_i; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_default_shared_key_with_sigma_i_sigma_r_r_i_r_r_esk :
  ~ SharedKey Repaired DefaultPsk (beyond DefaultPsk [Sigma_i; Sigma_r; R_i; R_r; Esk]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_default_shared_key_with_ssk_i_sigma_i_r_i_e :
  ~ SharedKey Repaired DefaultPsk (beyond DefaultPsk [Ssk_i; Sigma_i; R_i; E]).
Proof. now apply attack_on_shared_key. Qed.
Theorem repaired_default_shared_key_with_sigma_i_sigma_r_r_i_r_r_e :
  ~ SharedKey Repaired DefaultPsk (beyond DefaultPsk [Sigma_i; Sigma_r; R_i; R_r; E]).
Proof. now apply attack_on_shared_key. Qed.

(** * forward-secrecy *)

Theorem original_secret_forward_secrecy : ForwardSecrecy Original SecretPsk (with_psk all_three).
Proof. exact (forward_secrecy_holds Original SecretPsk). Qed.
Theorem original_secret_forward_secrecy_with_psk_ssk_i_ssk_r_esk :
  ~ ForwardSecrecy Original SecretPsk (beyond SecretPsk [Psk; Ssk_i; Ssk_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_secret_forward_secrecy_with_psk_ssk_r_sigma_r_r_r_esk :
  ~ ForwardSecrecy Original SecretPsk (beyond SecretPsk [Psk; Ssk_r; Sigma_r; R_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_secret_forward_secrecy_with_psk_ssk_i_ssk_r_e :
  ~ ForwardSecrecy Original SecretPsk (beyond SecretPsk [Psk; Ssk_i; Ssk_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_secret_forward_secrecy_with_psk_ssk_r_sigma_r_r_r_e :
  ~ ForwardSecrecy Original SecretPsk (beyond SecretPsk [Psk; Ssk_r; Sigma_r; R_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_secret_forward_secrecy_with_psk_ssk_i_sigma_i_r_i_esk :
  ~ ForwardSecrecy Original SecretPsk (beyond SecretPsk [Psk; Ssk_i; Sigma_i; R_i; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_secret_forward_secrecy_with_psk_sigma_i_sigma_r_r_i_r_r_esk :
  ~ ForwardSecrecy Original SecretPsk (beyond SecretPsk [Psk; Sigma_i; Sigma_r; R_i; R_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_secret_forward_secrecy_with_psk_ssk_i_sigma_i_r_i_e :
  ~ ForwardSecrecy Original SecretPsk (beyond SecretPsk [Psk; Ssk_i; Sigma_i; R_i; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_secret_forward_secrecy_with_psk_sigma_i_sigma_r_r_i_r_r_e :
  ~ ForwardSecrecy Original SecretPsk (beyond SecretPsk [Psk; Sigma_i; Sigma_r; R_i; R_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.

Theorem original_default_forward_secrecy : ForwardSecrecy Original DefaultPsk all_three.
Proof. exact (forward_secrecy_holds Original DefaultPsk). Qed.
Theorem original_default_forward_secrecy_with_ssk_i_ssk_r_esk :
  ~ ForwardSecrecy Original DefaultPsk (beyond DefaultPsk [Ssk_i; Ssk_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_default_forward_secrecy_with_ssk_r_sigma_r_r_r_esk :
  ~ ForwardSecrecy Original DefaultPsk (beyond DefaultPsk [Ssk_r; Sigma_r; R_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_default_forward_secrecy_with_ssk_i_ssk_r_e :
  ~ ForwardSecrecy Original DefaultPsk (beyond DefaultPsk [Ssk_i; Ssk_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_default_forward_secrecy_with_ssk_r_sigma_r_r_r_e :
  ~ ForwardSecrecy Original DefaultPsk (beyond DefaultPsk [Ssk_r; Sigma_r; R_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_default_forward_secrecy_with_ssk_i_sigma_i_r_i_esk :
  ~ ForwardSecrecy Original DefaultPsk (beyond DefaultPsk [Ssk_i; Sigma_i; R_i; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_default_forward_secrecy_with_sigma_i_sigma_r_r_i_r_r_esk :
  ~ ForwardSecrecy Original DefaultPsk (beyond DefaultPsk [Sigma_i; Sigma_r; R_i; R_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_default_forward_secrecy_with_ssk_i_sigma_i_r_i_e :
  ~ ForwardSecrecy Original DefaultPsk (beyond DefaultPsk [Ssk_i; Sigma_i; R_i; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem original_default_forward_secrecy_with_sigma_i_sigma_r_r_i_r_r_e :
  ~ ForwardSecrecy Original DefaultPsk (beyond DefaultPsk [Sigma_i; Sigma_r; R_i; R_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.

Theorem repaired_secret_forward_secrecy : ForwardSecrecy Repaired SecretPsk (with_psk all_three).
Proof. exact (forward_secrecy_holds Repaired SecretPsk). Qed.
Theorem repaired_secret_forward_secrecy_with_psk_ssk_i_ssk_r_esk :
  ~ ForwardSecrecy Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_i; Ssk_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_secret_forward_secrecy_with_psk_ssk_r_sigma_r_r_r_esk :
  ~ ForwardSecrecy Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_r; Sigma_r; R_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_secret_forward_secrecy_with_psk_ssk_i_ssk_r_e :
  ~ ForwardSecrecy Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_i; Ssk_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_secret_forward_secrecy_with_psk_ssk_r_sigma_r_r_r_e :
  ~ ForwardSecrecy Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_r; Sigma_r; R_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_secret_forward_secrecy_with_psk_ssk_i_sigma_i_r_i_esk :
  ~ ForwardSecrecy Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_i; Sigma_i; R_i; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_secret_forward_secrecy_with_psk_sigma_i_sigma_r_r_i_r_r_esk :
  ~ ForwardSecrecy Repaired SecretPsk (beyond SecretPsk [Psk; Sigma_i; Sigma_r; R_i; R_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_secret_forward_secrecy_with_psk_ssk_i_sigma_i_r_i_e :
  ~ ForwardSecrecy Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_i; Sigma_i; R_i; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_secret_forward_secrecy_with_psk_sigma_i_sigma_r_r_i_r_r_e :
  ~ ForwardSecrecy Repaired SecretPsk (beyond SecretPsk [Psk; Sigma_i; Sigma_r; R_i; R_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.

Theorem repaired_default_forward_secrecy : ForwardSecrecy Repaired DefaultPsk all_three.
Proof. exact (forward_secrecy_holds Repaired DefaultPsk). Qed.
Theorem repaired_default_forward_secrecy_with_ssk_i_ssk_r_esk :
  ~ ForwardSecrecy Repaired DefaultPsk (beyond DefaultPsk [Ssk_i; Ssk_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_default_forward_secrecy_with_ssk_r_sigma_r_r_r_esk :
  ~ ForwardSecrecy Repaired DefaultPsk (beyond DefaultPsk [Ssk_r; Sigma_r; R_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_default_forward_secrecy_with_ssk_i_ssk_r_e :
  ~ ForwardSecrecy Repaired DefaultPsk (beyond DefaultPsk [Ssk_i; Ssk_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_default_forward_secrecy_with_ssk_r_sigma_r_r_r_e :
  ~ ForwardSecrecy Repaired DefaultPsk (beyond DefaultPsk [Ssk_r; Sigma_r; R_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_default_forward_secrecy_with_ssk_i_sigma_i_r_i_esk :
  ~ ForwardSecrecy Repaired DefaultPsk (beyond DefaultPsk [Ssk_i; Sigma_i; R_i; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_default_forward_secrecy_with_sigma_i_sigma_r_r_i_r_r_esk :
  ~ ForwardSecrecy Repaired DefaultPsk (beyond DefaultPsk [Sigma_i; Sigma_r; R_i; R_r; Esk]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_default_forward_secrecy_with_ssk_i_sigma_i_r_i_e :
  ~ ForwardSecrecy Repaired DefaultPsk (beyond DefaultPsk [Ssk_i; Sigma_i; R_i; E]).
Proof. now apply attack_on_forward_secrecy. Qed.
Theorem repaired_default_forward_secrecy_with_sigma_i_sigma_r_r_i_r_r_e :
  ~ ForwardSecrecy Repaired DefaultPsk (beyond DefaultPsk [Sigma_i; Sigma_r; R_i; R_r; E]).
Proof. now apply attack_on_forward_secrecy. Qed.

(** * key-uniqueness *)

Theorem original_secret_key_uniqueness : KeyUniqueness Original SecretPsk never.
Proof. exact (key_uniqueness_holds Original SecretPsk). Qed.
Theorem original_default_key_uniqueness : KeyUniqueness Original DefaultPsk never.
Proof. exact (key_uniqueness_holds Original DefaultPsk). Qed.
Theorem repaired_secret_key_uniqueness : KeyUniqueness Repaired SecretPsk never.
Proof. exact (key_uniqueness_holds Repaired SecretPsk). Qed.
Theorem repaired_default_key_uniqueness : KeyUniqueness Repaired DefaultPsk never.
Proof. exact (key_uniqueness_holds Repaired DefaultPsk). Qed.

(** * uks-initiator *)

Theorem original_secret_uks_initiator : UksInitiator Original SecretPsk (with_psk (both X2 X3)).
Proof. exact (uks_initiator_holds Original SecretPsk). Qed.
Theorem original_secret_uks_initiator_with_psk_ssk_i_esk :
  ~ UksInitiator Original SecretPsk (beyond SecretPsk [Psk; Ssk_i; Esk]).
Proof. now apply (attack_on_uks_initiator SecretPsk). Qed.
Theorem original_secret_uks_initiator_with_psk_sigma_r_r_r_esk :
  ~ UksInitiator Original SecretPsk (beyond SecretPsk [Psk; Sigma_r; R_r; Esk]).
Proof. now apply (attack_on_uks_initiator SecretPsk). Qed.
Theorem original_secret_uks_initiator_with_psk_ssk_i_e :
  ~ UksInitiator Original SecretPsk (beyond SecretPsk [Psk; Ssk_i; E]).
Proof. now apply (attack_on_uks_initiator SecretPsk). Qed.
Theorem original_secret_uks_initiator_with_psk_sigma_r_r_r_e :
  ~ UksInitiator Original SecretPsk (beyond SecretPsk [Psk; Sigma_r; R_r; E]).
Proof. now apply (attack_on_uks_initiator SecretPsk). Qed.

Theorem original_default_uks_initiator : UksInitiator Original DefaultPsk never.
Proof. apply default_has_no_uks_on_one_side. Qed.

Theorem repaired_secret_uks_initiator : UksInitiator Repaired SecretPsk never.
Proof. apply repaired_has_no_uks. Qed.

Theorem repaired_default_uks_initiator : UksInitiator Repaired DefaultPsk never.
Proof. apply repaired_has_no_uks. Qed.

(** * uks-responder *)

Theorem original_secret_uks_responder : UksResponder Original SecretPsk (with_psk (both X1 X2)).
Proof. exact (uks_responder_holds Original SecretPsk). Qed.
Theorem original_secret_uks_responder_with_psk_ssk_r_esk :
  ~ UksResponder Original SecretPsk (beyond SecretPsk [Psk; Ssk_r; Esk]).
Proof. now apply (attack_on_uks_responder SecretPsk). Qed.
Theorem original_secret_uks_responder_with_psk_ssk_r_e :
  ~ UksResponder Original SecretPsk (beyond SecretPsk [Psk; Ssk_r; E]).
Proof. now apply (attack_on_uks_responder SecretPsk). Qed.
Theorem original_secret_uks_responder_with_psk_sigma_i_r_i_esk :
  ~ UksResponder Original SecretPsk (beyond SecretPsk [Psk; Sigma_i; R_i; Esk]).
Proof. now apply (attack_on_uks_responder SecretPsk). Qed.
Theorem original_secret_uks_responder_with_psk_sigma_i_r_i_e :
  ~ UksResponder Original SecretPsk (beyond SecretPsk [Psk; Sigma_i; R_i; E]).
Proof. now apply (attack_on_uks_responder SecretPsk). Qed.

Theorem original_default_uks_responder : UksResponder Original DefaultPsk never.
Proof. apply default_has_no_uks_on_one_side. Qed.

Theorem repaired_secret_uks_responder : UksResponder Repaired SecretPsk never.
Proof. apply repaired_has_no_uks. Qed.

Theorem repaired_default_uks_responder : UksResponder Repaired DefaultPsk never.
Proof. apply repaired_has_no_uks. Qed.

(** * uks-both *)

Theorem original_secret_uks_both : UksBoth Original SecretPsk (fun w v => revealed w v Esk \/ revealed w v E).
Proof. exact (uks_both_holds Original SecretPsk). Qed.
Theorem original_secret_uks_both_with_esk : ~ UksBoth Original SecretPsk (revealed_beyond SecretPsk [Esk]).
Proof. now apply attack_on_uks_both. Qed.
Theorem original_secret_uks_both_with_e : ~ UksBoth Original SecretPsk (revealed_beyond SecretPsk [E]).
Proof. now apply attack_on_uks_both. Qed.

Theorem original_default_uks_both : UksBoth Original DefaultPsk (fun w v => revealed w v Esk \/ revealed w v E).
Proof. exact (uks_both_holds Original DefaultPsk). Qed.
Theorem original_default_uks_both_with_esk : ~ UksBoth Original DefaultPsk (revealed_beyond DefaultPsk [Esk]).
Proof. now apply attack_on_uks_both. Qed.
Theorem original_default_uks_both_with_e : ~ UksBoth Original DefaultPsk (revealed_beyond DefaultPsk [E]).
Proof. now apply attack_on_uks_both. Qed.

Theorem repaired_secret_uks_both : UksBoth Repaired SecretPsk never.
Proof. apply repaired_has_no_uks. Qed.

Theorem repaired_default_uks_both : UksBoth Repaired DefaultPsk never.
Proof. apply repaired_has_no_uks. Qed.

(** * A mixed psk: the default one between the two parties, and the same value configured on the attacker's link *)

Theorem mixed_psk_uks_initiator : ~ UksInitiator Original SecretPsk (beyond_in DefaultPsk [Ssk_i; Esk]).
Proof. now apply attack_on_uks_initiator. Qed.
Theorem mixed_psk_uks_responder : ~ UksResponder Original SecretPsk (beyond_in DefaultPsk [Ssk_r; Esk]).
Proof. now apply attack_on_uks_responder. Qed.

(** * replay *)

Theorem original_secret_replay : Replay Original SecretPsk (with_psk X1).
Proof. exact (replay_holds Original SecretPsk). Qed.
Theorem original_secret_replay_with_psk_ssk_r : ~ Replay Original SecretPsk (beyond SecretPsk [Psk; Ssk_r]).
Proof. now apply attack_on_replay. Qed.
Theorem original_secret_replay_with_psk_sigma_i_r_i :
  ~ Replay Original SecretPsk (beyond SecretPsk [Psk; Sigma_i; R_i]).
Proof. now apply attack_on_replay. Qed.

Theorem original_default_replay : Replay Original DefaultPsk X1.
Proof. exact (replay_holds Original DefaultPsk). Qed.
Theorem original_default_replay_with_ssk_r : ~ Replay Original DefaultPsk (beyond DefaultPsk [Ssk_r]).
Proof. now apply attack_on_replay. Qed.
Theorem original_default_replay_with_sigma_i_r_i : ~ Replay Original DefaultPsk (beyond DefaultPsk [Sigma_i; R_i]).
Proof. now apply attack_on_replay. Qed.

Theorem repaired_secret_replay : Replay Repaired SecretPsk (with_psk X1).
Proof. exact (replay_holds Repaired SecretPsk). Qed.
Theorem repaired_secret_replay_with_psk_ssk_r : ~ Replay Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_r]).
Proof. now apply attack_on_replay. Qed.
Theorem repaired_secret_replay_with_psk_sigma_i_r_i :
  ~ Replay Repaired SecretPsk (beyond SecretPsk [Psk; Sigma_i; R_i]).
Proof. now apply attack_on_replay. Qed.

Theorem repaired_default_replay : Replay Repaired DefaultPsk X1.
Proof. exact (replay_holds Repaired DefaultPsk). Qed.
Theorem repaired_default_replay_with_ssk_r : ~ Replay Repaired DefaultPsk (beyond DefaultPsk [Ssk_r]).
Proof. now apply attack_on_replay. Qed.
Theorem repaired_default_replay_with_sigma_i_r_i : ~ Replay Repaired DefaultPsk (beyond DefaultPsk [Sigma_i; R_i]).
Proof. now apply attack_on_replay. Qed.

(** * lockout *)

Theorem original_secret_lockout : Lockout Original SecretPsk (fun w v => has w v Clock \/ with_psk X3 w v).
Proof. exact (lockout_holds Original SecretPsk). Qed.
Theorem original_secret_lockout_with_clock : ~ Lockout Original SecretPsk (beyond SecretPsk [Clock]).
Proof. apply attack_by_the_clock. Qed.
Theorem original_secret_lockout_with_psk_ssk_i : ~ Lockout Original SecretPsk (beyond SecretPsk [Psk; Ssk_i]).
Proof. now apply attack_on_lockout. Qed.
Theorem original_secret_lockout_with_psk_sigma_r_r_r :
  ~ Lockout Original SecretPsk (beyond SecretPsk [Psk; Sigma_r; R_r]).
Proof. now apply attack_on_lockout. Qed.

Theorem original_default_lockout : Lockout Original DefaultPsk (fun w v => has w v Clock \/ X3 w v).
Proof. exact (lockout_holds Original DefaultPsk). Qed.
Theorem original_default_lockout_with_clock : ~ Lockout Original DefaultPsk (beyond DefaultPsk [Clock]).
Proof. apply attack_by_the_clock. Qed.
Theorem original_default_lockout_with_ssk_i : ~ Lockout Original DefaultPsk (beyond DefaultPsk [Ssk_i]).
Proof. now apply attack_on_lockout. Qed.
Theorem original_default_lockout_with_sigma_r_r_r : ~ Lockout Original DefaultPsk (beyond DefaultPsk [Sigma_r; R_r]).
Proof. now apply attack_on_lockout. Qed.

Theorem repaired_secret_lockout : Lockout Repaired SecretPsk (fun w v => has w v Clock \/ with_psk X3 w v).
Proof. exact (lockout_holds Repaired SecretPsk). Qed.
Theorem repaired_secret_lockout_with_clock : ~ Lockout Repaired SecretPsk (beyond SecretPsk [Clock]).
Proof. apply attack_by_the_clock. Qed.
Theorem repaired_secret_lockout_with_psk_ssk_i : ~ Lockout Repaired SecretPsk (beyond SecretPsk [Psk; Ssk_i]).
Proof. now apply attack_on_lockout. Qed.
Theorem repaired_secret_lockout_with_psk_sigma_r_r_r :
  ~ Lockout Repaired SecretPsk (beyond SecretPsk [Psk; Sigma_r; R_r]).
Proof. now apply attack_on_lockout. Qed.

Theorem repaired_default_lockout : Lockout Repaired DefaultPsk (fun w v => has w v Clock \/ X3 w v).
Proof. exact (lockout_holds Repaired DefaultPsk). Qed.
Theorem repaired_default_lockout_with_clock : ~ Lockout Repaired DefaultPsk (beyond DefaultPsk [Clock]).
Proof. apply attack_by_the_clock. Qed.
Theorem repaired_default_lockout_with_ssk_i : ~ Lockout Repaired DefaultPsk (beyond DefaultPsk [Ssk_i]).
Proof. now apply attack_on_lockout. Qed.
Theorem repaired_default_lockout_with_sigma_r_r_r : ~ Lockout Repaired DefaultPsk (beyond DefaultPsk [Sigma_r; R_r]).
Proof. now apply attack_on_lockout. Qed.

(** * identity-key *)

Theorem original_secret_identity_key : IdentityKey Original SecretPsk X1.
Proof. exact (identity_key_holds Original SecretPsk). Qed.
Theorem original_secret_identity_key_with_ssk_r : ~ IdentityKey Original SecretPsk (beyond SecretPsk [Ssk_r]).
Proof. now apply attack_on_identity_key. Qed.
Theorem original_secret_identity_key_with_sigma_i_r_i :
  ~ IdentityKey Original SecretPsk (beyond SecretPsk [Sigma_i; R_i]).
Proof. now apply attack_on_identity_key. Qed.

Theorem original_default_identity_key : IdentityKey Original DefaultPsk X1.
Proof. exact (identity_key_holds Original DefaultPsk). Qed.
Theorem original_default_identity_key_with_ssk_r : ~ IdentityKey Original DefaultPsk (beyond DefaultPsk [Ssk_r]).
Proof. now apply attack_on_identity_key. Qed.
Theorem original_default_identity_key_with_sigma_i_r_i :
  ~ IdentityKey Original DefaultPsk (beyond DefaultPsk [Sigma_i; R_i]).
Proof. now apply attack_on_identity_key. Qed.

Theorem repaired_secret_identity_key : IdentityKey Repaired SecretPsk X1.
Proof. exact (identity_key_holds Repaired SecretPsk). Qed.
Theorem repaired_secret_identity_key_with_ssk_r : ~ IdentityKey Repaired SecretPsk (beyond SecretPsk [Ssk_r]).
Proof. now apply attack_on_identity_key. Qed.
Theorem repaired_secret_identity_key_with_sigma_i_r_i :
  ~ IdentityKey Repaired SecretPsk (beyond SecretPsk [Sigma_i; R_i]).
Proof. now apply attack_on_identity_key. Qed.

Theorem repaired_default_identity_key : IdentityKey Repaired DefaultPsk X1.
Proof. exact (identity_key_holds Repaired DefaultPsk). Qed.
Theorem repaired_default_identity_key_with_ssk_r : ~ IdentityKey Repaired DefaultPsk (beyond DefaultPsk [Ssk_r]).
Proof. now apply attack_on_identity_key. Qed.
Theorem repaired_default_identity_key_with_sigma_i_r_i :
  ~ IdentityKey Repaired DefaultPsk (beyond DefaultPsk [Sigma_i; R_i]).
Proof. now apply attack_on_identity_key. Qed.

(** * m1-key *)

Theorem original_secret_m1_key_with_nothing : ~ M1Key Original SecretPsk (beyond SecretPsk []).
Proof. now apply attack_on_m1_key. Qed.
Theorem original_default_m1_key_with_nothing : ~ M1Key Original DefaultPsk (beyond DefaultPsk []).
Proof. now apply attack_on_m1_key. Qed.
Theorem repaired_secret_m1_key : M1Key Repaired SecretPsk (fun w v => has w v Psk).
Proof. apply m1_key_holds. Qed.
Theorem repaired_secret_m1_key_with_psk : ~ M1Key Repaired SecretPsk (beyond SecretPsk [Psk]).
Proof. now apply attack_on_m1_key. Qed.
Theorem repaired_default_m1_key_with_nothing : ~ M1Key Repaired DefaultPsk (beyond DefaultPsk []).
Proof. now apply attack_on_m1_key. Qed.
