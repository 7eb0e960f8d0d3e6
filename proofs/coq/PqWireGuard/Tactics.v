(** The tactics that close the theorems of [Generated/Lemmas.v]. claims/pq-wireguard/coq.toml names them. *)

From KemProof Require Export PqWireGuard.Proofs.Timestamps.
From KemProof Require Export PqWireGuard.Witnesses.Stale PqWireGuard.Witnesses.UnknownKeyShare.

Ltac formula_holds :=
  lazymatch goal with
  | |- UksInitiator _ _ (fun _ _ => False) => first [apply repaired_has_no_uks | apply default_has_no_uks_on_one_side]
  | |- UksResponder _ _ (fun _ _ => False) => first [apply repaired_has_no_uks | apply default_has_no_uks_on_one_side]
  | |- UksBoth _ _ (fun _ _ => False) => apply repaired_has_no_uks
  | |- InitHello ?p ?mode _ => exact (init_hello_holds p mode)
  | |- RespHello ?p ?mode _ => exact (resp_hello_holds p mode)
  | |- InitConf ?p ?mode _ => exact (init_conf_holds p mode)
  | |- InitiatorKey ?p ?mode _ => exact (initiator_key_holds p mode)
  | |- ResponderKey ?p ?mode _ => exact (responder_key_holds p mode)
  | |- SharedKey ?p ?mode _ => exact (shared_key_holds p mode)
  | |- ForwardSecrecy ?p ?mode _ => exact (forward_secrecy_holds p mode)
  | |- KeyUniqueness ?p ?mode _ => exact (key_uniqueness_holds p mode)
  | |- UksInitiator ?p ?mode _ => exact (uks_initiator_holds p mode)
  | |- UksResponder ?p ?mode _ => exact (uks_responder_holds p mode)
  | |- UksBoth ?p ?mode _ => exact (uks_both_holds p mode)
  | |- Replay ?p ?mode _ => exact (replay_holds p mode)
  | |- Lockout ?p ?mode _ => exact (lockout_holds p mode)
  | |- IdentityKey ?p ?mode _ => exact (identity_key_holds p mode)
  | |- M1Key _ ?mode _ => exact (m1_key_holds mode)
  end.

(** The atoms that an excuse does not name. They are the set that the attack may use. *)
Ltac unnamed excuse atoms :=
  lazymatch atoms with
  | [] => constr:(@nil atom)
  | ?a :: ?rest =>
    let allowed := unnamed excuse rest in
    lazymatch excuse with context [a] => allowed | _ => constr:(a :: allowed) end
  end.

(** Restates a goal whose excuse is spelt out with [beyond] and its set. *)
Ltac name_the_set :=
  lazymatch goal with |- ~ ?Property ?p ?mode ?excuse =>
    let atoms := eval cbv in (others mode []) in
    let allowed := unnamed excuse atoms in
    lazymatch Property with
    | UksBoth => change (~ Property p mode (revealed_beyond mode allowed))
    | _ => change (~ Property p mode (beyond mode allowed))
    end
  end.

Ltac set_refutes :=
  name_the_set;
  lazymatch goal with
  | |- ~ InitHello _ _ _ => now apply attack_on_init_hello
  | |- ~ RespHello _ _ _ => now apply attack_on_resp_hello
  | |- ~ InitConf _ _ _ => now apply attack_on_init_conf
  | |- ~ InitiatorKey _ _ _ => now apply attack_on_initiator_key
  | |- ~ ResponderKey _ _ _ => now apply attack_on_responder_key
  | |- ~ SharedKey _ _ _ => now apply attack_on_shared_key
  | |- ~ ForwardSecrecy _ _ _ => now apply attack_on_forward_secrecy
  | |- ~ UksInitiator _ _ _ => now apply (attack_on_uks_initiator SecretPsk)
  | |- ~ UksResponder _ _ _ => now apply (attack_on_uks_responder SecretPsk)
  | |- ~ UksBoth _ _ _ => now apply attack_on_uks_both
  | |- ~ Replay _ _ _ => now apply attack_on_replay
  | |- ~ Lockout _ _ _ => first [apply attack_by_the_clock | now apply attack_on_lockout]
  | |- ~ IdentityKey _ _ _ => now apply attack_on_identity_key
  | |- ~ M1Key _ _ _ => now apply attack_on_m1_key
  end.

Ltac run_completes := apply completes.
