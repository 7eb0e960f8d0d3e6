(** What it means that the model does what the specification does. [Generated/Handshakes.v] holds
    the specification's side. *)

From KemProof Require Export Kemtls.Properties.

(** The runs and parties of a concrete handshake, and the name of every list of algorithms in it. *)
Definition run_of (as_role : role) : run := match as_role with Client => 0 | Server => 1 end.
Definition the_client : party := 10.
Definition the_server : party := 11.
Definition algorithms : nat := 0.

(** What the specification and the model both say of a run. Messages are as they travel. *)
Inductive deed :=
  | Sent (wire : term)
  | Read (wire : term)
  | TookPeer (name : term)
  | Accepted (stage : nat) (name : key_name) (log key : term).

(** All that a run has done, in order. [continue] is no message. *)
Definition deeds (w : world state note compromise) (r : run) : list deed :=
  flat_map (fun e =>
    match e with
    | Received actor input => if (actor =? r)%nat && negb (same input continue) then [Read input] else []
    | By actor action =>
        if (actor =? r)%nat then
          match action with
          | Send wire => [Sent wire]
          | Report (Peer p) => [TookPeer (Name p)]
          | Report (Accept _ _ stage (name, log) key) => [Accepted stage name (encode_all log) key]
          | Report (Owner _ | Said _ | Heard _ _) => []
          end
        else []
    | Compromised _ => []
    end) (trace w).

(** Each role's deeds, with the labels of their steps. *)
Definition handshake := role -> list (string * deed).

(** With no compromise, a client and a server complete the variant, and do exactly this. *)
Definition Conforms (v : variant) (specified : handshake) :=
  exists w, reachable kemtls w /\ uncompromised w /\
    forall as_role, let r := run_of as_role in
      deeds w r = map snd (specified as_role) /\ runs w r = Some Connected /\
      exists id key, accepted w r v as_role (last_stage v) id key.
