(** The claims of PQ-WireGuard, in the terms of [Properties.v]. *)

From KemProof Require Import PqWireGuard.Witnesses.UnknownKeyShare.

(** * Each property holds unless its formula does, and each minimal set of compromises refutes it *)

From KemProof Require Export PqWireGuard.Generated.Lemmas.

(** * A mixed psk: the default one between the two parties, and the same value configured on the attacker's link *)

Theorem mixed_psk_uks_initiator : ~ UksInitiator Original SecretPsk (beyond_in DefaultPsk [Ssk_i; Esk]).
Proof. now apply attack_on_uks_initiator. Qed.
Theorem mixed_psk_uks_responder : ~ UksResponder Original SecretPsk (beyond_in DefaultPsk [Ssk_r; Esk]).
Proof. now apply attack_on_uks_responder. Qed.
