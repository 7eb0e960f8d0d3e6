(** PQ-WireGuard: both roles, both profiles and all sources of a psk side by side on the same keys,
    what can be revealed of them, and the checks of timestamps. *)

From KemProof Require Export PqWireGuard.Time.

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
  | RevealE (r : run)
  | RevealKey (s : session) (n : nat)
  | SetClock (p : party) (reading : term).

Definition taken (c : compromise) : term :=
  match c with
  | RevealPsk a b => secret_psk a b
  | RevealSsk p => ssk p
  | RevealSigma p => sigma p
  | RevealR r => randomness r
  | RevealEsk r => esk r
  | RevealE r => ephemeral_coins r
  | RevealKey s n => session_key s n
  | SetClock _ _ => nothing
  end.

(** * Timestamps *)

Definition notes_in (events : list (event note compromise)) : list note :=
  flat_map (fun e => match e with By _ (Report n) => [n] | _ => [] end) events.

Definition reveals_in (events : list (event note compromise)) : list compromise :=
  flat_map (fun e => match e with Compromised c => [c] | _ => [] end) events.

Definition sets_clock (h : hello) (c : compromise) : bool :=
  match c with SetClock p reading => same (spk_i h) (spk p) && same (timestamp h) reading | _ => false end.

Definition timely (past : list note) (stolen : list compromise) (a : action note) : bool :=
  match a with
  | Report (Greets h) => same (timestamp h) (present past) || existsb (sets_clock h) stolen     (* I1 *)
  | Report (Greeted h) => is_new past h                                                         (* R1 *)
  | Report (Stores s) => is_new past s                                                          (* R3 *)
  | _ => true
  end.

Definition keeps_time (events : list (event note compromise)) : action note -> bool :=
  timely (notes_in events) (reveals_in events).

Definition pq_wireguard : protocol config state note compromise :=
  {| start := Unlinked; step := next_step; permits := keeps_time; allowed := fun _ _ => True; loot := taken |}.

Notation World := (world state note compromise).
