(** PQ-WireGuard: both roles, both profiles and all sources of a psk side by side on the same keys,
    and what can be revealed of them. *)

From KemProof Require Export PqWireGuard.Steps.

Definition next_step (r : run) (s : state) (input : term) : result :=
  match s with
  | Unlinked c => take_peer c input
  | AtI1 me l => I1_send_hello r me l input
  | AtI2 me h => I2_read_response r me h input
  | AtR1 me l => let? read := R1_read_hello me l input in R2_send_response r me (fst read) (snd read)
  | AtR3 sid_i s => R3_read_confirmation r sid_i s input
  | Connected => None
  end.

(** Each by itself, of anybody, and at any time. *)
Inductive compromise :=
  | RevealPsk (a b : term)
  | RevealSsk (p : party)
  | RevealSigma (p : party)
  | RevealR (r : run)
  | RevealEsk (r : run)
  | RevealE (r : run).

Definition taken (c : compromise) : term :=
  match c with
  | RevealPsk a b => secret_psk a b
  | RevealSsk p => ssk p
  | RevealSigma p => sigma p
  | RevealR r => randomness r
  | RevealEsk r => esk r
  | RevealE r => ephemeral_coins r
  end.

Definition pq_wireguard : protocol config state note compromise :=
  {| start := Unlinked; step := next_step; allowed := fun _ _ => True; loot := taken |}.

Notation World := (world state note compromise).
