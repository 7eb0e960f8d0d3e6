(** One executable function for each step of the handshake. *)

From KemProof Require Export Library.Trace PqWireGuard.Messages.

Inductive psk_source := PairsSecret | ByDefault | AttackersChoice.

(** The attacker starts runs, and picks all of this. *)
Record config := Config { host : party; takes : role; speaks : profile; source : psk_source }.

Inductive state :=
  | Unlinked (c : config)
  | AtI1 (me : party) (l : link)
  | AtI2 (me : party) (h : hello)
  | AtR1 (me : party) (l : link)
  | AtR3 (sid_i : term) (s : session)
  | Connected.

(** What a run reports, for the sake of the claims. *)
Inductive note :=
  | Greets (h : hello)                          (* I1 *)
  | Greeted (h : hello)                         (* R1 *)
  | Answers (s : session)                       (* R2 *)
  | Stores (s : session)                        (* R3: its timestamp *)
  | Accepts (as_role : role) (s : session).     (* I2 and R3: its [keys] *)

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

Definition first_step (c : config) : link -> state :=
  match takes c with Initiator => AtI1 (host c) | Responder => AtR1 (host c) end.

(** The attacker names the run's peer by any term that it knows, but the host's own key. It also
    offers a psk, which only [AttackersChoice] takes. *)
Definition take_peer (c : config) (input : term) : result :=
  match input with
  | Pair peer chosen =>
      if same peer (spk (host c)) then None else Some (first_step c (link_to c peer chosen), [])
  | _ => None
  end.

(** * The initiator *)

Definition new_hello (r : run) (me : party) (l : link) (now : term) : hello :=
  Hello (Offer l (Pk (esk r)) (shared (spk_r l) (hedged me r))) now.

(** Its input is what the clock reads. [Protocol.v] says what that can be. *)
Definition I1_send_hello (r : run) (me : party) (l : link) (now : term) : result :=
  let h := new_hello r me l now in
  Some (AtI2 me h, [Send (init_hello h (sid r) (ciphertext (spk_r l) (hedged me r))); Report (Greets h)]).

Definition I2_read_response (r : run) (me : party) (h : hello) (input : term) : result :=
  match screen h Initiator "RespHello" input with
  | Some [sid_r; sid_i; ct2; ct3; tag] =>
      require sid_i == sid r in
      let? shk2 := decaps (esk r) ct2 in
      let? shk3 := decaps (ssk me) ct3 in
      let s := Session h ct2 shk2 shk3 in
      require tag == zero s in
      Some (Connected, [Send (init_conf s (sid r) sid_r); Report (Accepts Initiator s)])
  | _ => None
  end.

(** * The responder. [Protocol.v] adds the checks of the timestamp, at R1 and R3. *)

Definition R1_read_hello (me : party) (l : link) (input : term) : option (term * hello) :=
  match screen l Responder "InitHello" input with
  | Some [sid_i; epk; ct1; sealed_name; sealed_time] =>
      let? shk1 := decaps (ssk me) ct1 in
      let o := Offer l epk shk1 in
      let? name := unseal (kappa3 o) (H3 o) sealed_name in
      require name == hash [spk_i l] in
      let? timestamp := unseal (kappa4 o) (H4 o) sealed_time in
      Some (sid_i, Hello o timestamp)
  | _ => None
  end.

Definition new_session (r : run) (me : party) (h : hello) : session :=
  let e := ephemeral_coins r in
  Session h (ciphertext (epk h) e) (shared (epk h) e) (shared (spk_i h) (hedged me r)).

(** It follows R1 at once. *)
Definition R2_send_response (r : run) (me : party) (sid_i : term) (h : hello) : result :=
  let s := new_session r me h in
  Some (AtR3 sid_i s,
        [Report (Greeted h);
         Send (resp_hello s (sid r) sid_i (ciphertext (spk_i h) (hedged me r)));
         Report (Answers s)]).

Definition R3_read_confirmation (r : run) (sid_i : term) (s : session) (input : term) : result :=
  match screen s Responder "InitConf" input with
  | Some [their_sid; own_sid; tag] =>
      require their_sid == sid_i in
      require own_sid == sid r in
      require tag == conf s in
      Some (Connected, [Report (Stores s); Report (Accepts Responder s)])
  | _ => None
  end.
