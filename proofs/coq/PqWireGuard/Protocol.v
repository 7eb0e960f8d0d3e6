(** PQ-WireGuard: both roles, both profiles and all sources of a psk side by side on the same keys,
    what can be revealed of them, and the checks of timestamps. *)

From KemProof Require Export PqWireGuard.Generated.Steps PqWireGuard.Time.

Inductive psk_source := PairsSecret | ByDefault | AttackersChoice.

(** The attacker starts runs, and picks all of this. *)
Record config := Config { host : party; takes : role; speaks : profile; source : psk_source }.

Inductive state := Unlinked (c : config) | Running (next : process) (known : memory).

Definition result := option (state * list (action note)).

Definition link_to (c : config) (peer chosen : term) : link :=
  let own := spk (host c) in
  let (i, r) := match takes c with Initiator => (own, peer) | Responder => (peer, own) end in
  Link (speaks c) i r
    match source c with
    | PairsSecret => secret_psk i r
    | ByDefault => default_psk i r
    | AttackersChoice => chosen
    end.

Definition role_for (p : profile) (as_role : role) : process :=
  match p, as_role with
  | Original, Initiator => OriginalInitiator | Original, Responder => OriginalResponder
  | Repaired, Initiator => RepairedInitiator | Repaired, Responder => RepairedResponder
  end.

(** An initiator's first input is what its clock reads. [timely] says what that can be. *)
Definition started (me : party) (as_role : role) (l : link) : state :=
  Running (role_for (profile_of l) as_role)
    match as_role with
    | Initiator => [("ssk_i", ssk me); ("sigma_i", sigma me); ("spk_r", spk_r l); ("psk", psk l)]
    | Responder => [("ssk_r", ssk me); ("sigma_r", sigma me); ("spk_i", spk_i l); ("psk", psk l)]
    end.

(** The attacker names the run's peer by any term that it knows, but the host's own key. It also
    offers a psk, which only [AttackersChoice] takes. *)
Definition take_peer (c : config) (input : term) : result :=
  match input with
  | Pair peer chosen =>
      if same peer (spk (host c)) then None else Some (started (host c) (takes c) (link_to c peer chosen), [])
  | _ => None
  end.

Definition next_step (r : run) (s : state) (input : term) : result :=
  match s with
  | Unlinked c => take_peer c input
  | Running p known =>
      let? taken := take_step instance r p known input in
      let '(next, known, actions) := taken in Some (Running next known, actions)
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
  | Report (Greets h) => same (timestamp h) (present past) || existsb (sets_clock h) stolen
  | Verify (NewTimestamp h) => is_new past h
  | _ => true
  end.

Definition keeps_time (events : list (event note compromise)) : action note -> bool :=
  timely (notes_in events) (reveals_in events).

Definition pq_wireguard : protocol config state note compromise :=
  {| start := Unlinked; step := next_step; permits := keeps_time; allowed := fun _ _ => True; loot := taken |}.

Notation World := (world state note compromise).
