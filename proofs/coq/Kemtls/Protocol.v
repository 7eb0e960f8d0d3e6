(** KEMTLS: every kind of client and server side by side on the same keys, and what can be stolen. *)

From KemProof Require Export Kemtls.Generated.Steps.

(** A party has one key, which it uses in both roles, in every variant and under any names. *)
Definition chain_of (name : term) (p : party) : term := certificate name (Pk (LongTermKey p)).

Inductive compromise :=
  | Corrupt (p : party)
  | RevealEphemeral (r : run)
  | RevealKey (id : sid) (key : term).

(** Any party and any ephemeral key at any time, and any stage key once a run has accepted it. *)
Definition may_take (events : list (event note compromise)) (c : compromise) : Prop :=
  match c with
  | RevealKey id key => exists r n vs role stage, In (By r (Report (Accept n vs role stage id key))) events
  | _ => True
  end.

Definition taken (c : compromise) : term :=
  match c with
  | Corrupt p => LongTermKey p
  | RevealEphemeral r => EphemeralKey r
  | RevealKey _ key => key
  end.

(** A run's first input is its chains and the server's name, so the attacker picks those too. *)
Definition kemtls := protocol_of instance roles may_take taken.

Notation World := (world (process * memory) note compromise).
