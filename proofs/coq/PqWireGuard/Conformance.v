(** What it means that the model does what the specification does. [Generated/Handshakes.v] holds
    the specification's side. *)

From KemProof Require Export PqWireGuard.Properties.

(** The runs and parties of a concrete handshake, and what its initiator's clock reads. *)
Definition run_of (as_role : role) : run := match as_role with Initiator => 0 | Responder => 1 end.
Definition party_of (as_role : role) : party := match as_role with Initiator => 2 | Responder => 3 end.
Definition the_time : term := present [].
Definition the_psk : term := secret_psk (spk (party_of Initiator)) (spk (party_of Responder)).

(** What the specification and the model both say of a run. *)
Inductive deed :=
  | Sent (wire : term)
  | Read (wire : term)
  | TookTimestamp (stamp : term)
  | Stored (stamp : term)
  | Accepted (all_keys : term).

(** All that a run has done, in order. Its peer's key and its clock are inputs, but no packets. *)
Definition deeds (w : World) (r : run) : list deed :=
  flat_map (fun e =>
    match e with
    | Received actor (Pair _ (Hmac _ _) as wire) => if (actor =? r)%nat then [Read wire] else []
    | By actor action =>
        if (actor =? r)%nat then
          match action with
          | Send wire => [Sent wire]
          | Report (Greeted h) => [TookTimestamp (timestamp h)]
          | Report (Stores s) => [Stored (timestamp s)]
          | Report (Accepts _ s) => [Accepted (tuple (keys s))]
          | Report (Greets _ | Answers _) => []
          end
        else []
    | _ => []
    end) (trace w).

(** Each role's deeds, with the labels of their steps. *)
Definition handshake := role -> list (string * deed).

(** With no compromise, an initiator and a responder accept in this setting, and do exactly this. *)
Definition Conforms (p : profile) (mode : psk_mode) (specified : handshake) : Prop :=
  exists w, reachable pq_wireguard w /\ (forall c, ~ compromised w c) /\
    forall as_role, let r := run_of as_role in
      deeds w r = map snd (specified as_role) /\
      exists s : session, accepted w r as_role s /\ in_setting p mode s.
