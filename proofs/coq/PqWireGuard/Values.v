(** The packets and keys of one handshake: the specification's description, with a session's values. *)

From KemProof Require Export PqWireGuard.Generated.Handshake.

Definition default_psk (a b : term) : term := psk_from (xor a b).

(** The coins of ct1 or ct3. *)
Definition hedged (p : party) (r : run) : term := coins_from (sigma p) (randomness r).

Definition described (p : profile) : description := match p with Original => original | Repaired => repaired end.

Definition value_of (s : session) (more : memory) : string -> term :=
  value_in ([("spk_i", spk_i s); ("spk_r", spk_r s); ("psk", psk s); ("epk", epk s); ("shk1", shk1 s);
             ("timestamp", timestamp s); ("ct2", ct2 s); ("shk2", shk2 s); ("shk3", shk3 s)] ++ more).

Definition part (pick : description -> term) (s : session) (more : memory) : term :=
  fill this (value_of s more) (pick (described (profile_of s))).

(** A session that has got no further than its InitHello. *)
Definition begun (h : hello) : session := Session h nothing nothing nothing.

(** What a run makes of its own random values, at I1 and at R2. *)
Definition new_hello (r : run) (me : party) (l : link) (now : term) : hello :=
  Hello (Offer l (Pk (esk r)) (shared (spk_r l) (hedged me r))) now.

Definition new_session (r : run) (me : party) (h : hello) : session :=
  let e := ephemeral_coins r in
  Session h (ciphertext (epk h) e) (shared (epk h) e) (shared (spk_i h) (hedged me r)).

(** * Keys *)

(** tk_i, tk_r and the exported key. *)
Definition key_number (n : nat) (d : description) : term := nth (n - 1) (items (all_keys d)) nothing.
Definition session_key (s : session) (n : nat) : term := part (key_number n) s [].
Definition keys (s : session) : list term := map (session_key s) [1; 2; 3].

(** The key that seals the initiator's identity. *)
Definition kappa3 (h : hello) : term := part ltk_key (begun h) [].

Definition m1_key_to (recipient : role) : description -> term :=
  match recipient with Initiator => m1_key_to_initiator | Responder => m1_key_to_responder end.

Definition m1_key (h : hello) (recipient : role) : term := part (m1_key_to recipient) (begun h) [].

(** * Packets *)

Definition init_hello (h : hello) (sid_i ct1 : term) : term :=
  part first_packet (begun h) [("sid_i", sid_i); ("ct1", ct1)].

Definition resp_hello (s : session) (sid_r sid_i ct3 : term) : term :=
  part second_packet s [("sid_r", sid_r); ("sid_i", sid_i); ("ct3", ct3)].

Definition init_conf (s : session) (sid_i sid_r : term) : term :=
  part third_packet s [("sid_i", sid_i); ("sid_r", sid_r)].
