(** What is claimed of PQ-WireGuard. Each property takes a setting and a failure formula, and says
    that it holds unless the formula does. *)

From KemProof Require Export PqWireGuard.Protocol.

(** * What the attacker has of one handshake *)

Inductive atom := Psk | Ssk_i | Ssk_r | Sigma_i | Sigma_r | R_i | R_r | Esk | E | Clock.

(** A handshake as one run sees it, before or after RespHello. *)
Inductive view := Early (h : hello) | Whole (s : session).

Definition beginning (v : view) : hello := match v with Early h => h | Whole s => s end.

(** The compromise reveals this very value of this handshake. *)
Definition reveals (c : compromise) (v : view) (a : atom) : Prop :=
  let h := beginning v in
  match a, c, v with
  | Psk, RevealPsk x y, _ => psk h = secret_psk x y
  | Ssk_i, RevealSsk p, _ | Sigma_i, RevealSigma p, _ => spk_i h = spk p
  | Ssk_r, RevealSsk p, _ | Sigma_r, RevealSigma p, _ => spk_r h = spk p
  | R_i, RevealR r, _ => exists p, shk1 h = shared (spk_r h) (hedged p r)
  | R_r, RevealR r, Whole s => exists p, shk3 s = shared (spk_i h) (hedged p r)
  | Esk, RevealEsk r, _ => epk h = Pk (esk r)
  | E, RevealE r, Whole s => shk2 s = shared (epk h) (ephemeral_coins r)
  | Clock, SetClock p reading, _ => spk_i h = spk p /\ timestamp h = reading
  | _, _, _ => False
  end.

Definition revealed (w : World) (v : view) (a : atom) : Prop :=
  exists c, compromised w c /\ reveals c v a.

(** It needs no reveal for a key that it registered, a psk that it chose, or the default psk. *)
Definition given (l : link) (a : atom) : Prop :=
  match a with
  | Psk => psk l <> secret_psk (spk_i l) (spk_r l)
  | Ssk_i => owner (spk_i l) = None
  | Ssk_r => owner (spk_r l) = None
  | _ => False
  end.

Definition has (w : World) (v : view) (a : atom) : Prop := given (beginning v) a \/ revealed w v a.

Definition formula := World -> view -> Prop.

Definition X1 : formula := fun w v => has w v Ssk_r \/ has w v Sigma_i /\ has w v R_i.
Definition X2 : formula := fun w v => has w v Esk \/ has w v E.
Definition X3 : formula := fun w v => has w v Ssk_i \/ has w v Sigma_r /\ has w v R_r.

(** The attacker has revealed a value of another handshake, or a session's key. An attack refutes a
    property even with this excuse, and that of each compromise outside its set. *)
Definition stray : formula := fun w v => exists c, compromised w c /\ forall a, ~ reveals c v a.

(** * Settings *)

Inductive psk_mode := SecretPsk | DefaultPsk.

Definition uses_default (l : link) : Prop := psk l = default_psk (spk_i l) (spk_r l).

Section Properties.
  Variables (the_profile : profile) (mode : psk_mode).

  (** The two modes leave out no link, and no pair of links. *)
  Definition both_in_setting (l l' : link) : Prop :=
    profile_of l = the_profile /\
    match mode with
    | DefaultPsk => uses_default l /\ uses_default l'
    | SecretPsk => ~ (uses_default l /\ uses_default l')
    end.

  Definition in_setting (l : link) : Prop := both_in_setting l l.

  Definition accepted (w : World) (r : run) (as_role : role) (s : session) : Prop :=
    reported w r (Accepts as_role s).

  (** It knows one that it has not revealed. It may have revealed any other, of this session too. *)
  Definition knows_a_key (w : World) (s : session) : Prop :=
    exists key, In key (keys s) /\ knows pq_wireguard w key /\
                forall s' n, compromised w (RevealKey s' n) -> key <> session_key s' n.

  (** An initiator and a responder have accepted the same keys. *)
  Definition same_keys (w : World) (i r : session) : Prop :=
    reachable pq_wireguard w /\ both_in_setting i r /\ keys i = keys r /\
    (exists run, accepted w run Initiator i) /\ (exists run, accepted w run Responder r).

  (** With no compromise, two parties accept one session. A psk that is not the default one is their secret. *)
  Definition Completes : Prop :=
    exists w s, same_keys w s s /\ (forall c, ~ compromised w c) /\
                ~ given s Ssk_i /\ ~ given s Ssk_r /\ (mode = SecretPsk -> ~ given s Psk).

  Variable fails : formula.

  (** * Agreement, on all of a [hello] or a [session]

      A run's own key in its link is its host's, so the partner is a run of the peer. The world
      just after the run's step is reachable too, so the partner or the compromise came by then. *)

  Definition InitHello : Prop :=
    forall w r (h : hello), reachable pq_wireguard w -> in_setting h -> reported w r (Greeted h) ->
      (exists partner, reported w partner (Greets h)) \/ fails w (Early h).

  Definition RespHello : Prop :=
    forall w r (s : session), reachable pq_wireguard w -> in_setting s -> accepted w r Initiator s ->
      (exists partner, reported w partner (Answers s)) \/ fails w (Whole s).

  Definition InitConf : Prop :=
    forall w r (s : session), reachable pq_wireguard w -> in_setting s -> accepted w r Responder s ->
      (exists partner, accepted w partner Initiator s) \/ fails w (Whole s).

  (** * Secrecy *)

  Definition KeysOf (as_role : role) : Prop :=
    forall w r (s : session), reachable pq_wireguard w -> in_setting s -> accepted w r as_role s ->
      knows_a_key w s -> fails w (Whole s).

  Definition InitiatorKey : Prop := KeysOf Initiator.
  Definition ResponderKey : Prop := KeysOf Responder.

  Definition SharedKey : Prop :=
    forall w i r, same_keys w i r -> spk_i i = spk_i r -> spk_r i = spk_r r ->
      knows_a_key w i -> fails w (Whole i).

  Definition long_term_leak : formula := fun w v =>
    revealed w v Psk \/ has w v Ssk_i \/ has w v Ssk_r \/ has w v Sigma_i \/ has w v Sigma_r.

  (** The run may have either role, and need have no partner. *)
  Definition ForwardSecrecy : Prop :=
    forall w later r as_role (s : session),
      reachable pq_wireguard w -> in_setting s -> accepted w r as_role s -> ~ long_term_leak w (Whole s) ->
      evolves pq_wireguard w later -> knows_a_key later s -> fails later (Whole s).

  Definition KeyUniqueness : Prop :=
    forall w r r' as_role (s s' : session), reachable pq_wireguard w -> in_setting s ->
      accepted w r as_role s -> accepted w r' as_role s' -> keys s = keys s' ->
      r = r' \/ fails w (Whole s).

  (** * Unknown key share. The formula is about the run that is right, if one is. *)

  Definition UksInitiator : Prop :=
    forall w i r, same_keys w i r -> spk_i i = spk_i r -> spk_r i <> spk_r r -> fails w (Whole r).

  Definition UksResponder : Prop :=
    forall w i r, same_keys w i r -> spk_i i <> spk_i r -> spk_r i = spk_r r -> fails w (Whole i).

  Definition UksBoth : Prop :=
    forall w i r, same_keys w i r -> spk_i i <> spk_i r -> spk_r i <> spk_r r -> fails w (Whole i).

  (** * Timestamps *)

  Definition precedes (w : World) (earlier later : note) : Prop :=
    exists past after, notes_in (trace w) = past ++ later :: after /\ In earlier past.

  (** The peer began the first handshake. The attacker may of course use a shk1 of its own twice. *)
  Definition Replay : Prop :=
    forall w r (first : session) (h : hello), reachable pq_wireguard w -> in_setting h ->
      reported w r (Greets first) -> precedes w (Accepts Responder first) (Greeted h) ->
      link_of h = link_of first -> shk1 h = shk1 first -> fails w (Early h).

  (** After the responder has stored the timestamp of [s], its peer reads a right clock and sends [h].
      That timestamp is still the stored one, and R1 refuses [h]. *)
  Definition Lockout : Prop :=
    forall w (s : session) (h : hello), reachable pq_wireguard w -> in_setting s ->
      precedes w (Stores s) (Greets h) -> link_of h = link_of s -> ~ has w (Early h) Clock ->
      latest (notes_in (trace w)) h = Some (instant s) ->
      permits pq_wireguard (trace w) (Verify (NewTimestamp h)) = false -> fails w (Whole s).

  (** * Identities *)

  Definition IdentityKey : Prop :=
    forall w r (h : hello), reachable pq_wireguard w -> in_setting h -> reported w r (Greets h) ->
      knows pq_wireguard w (kappa3 h) -> fails w (Early h).

  (** Of either direction, once a run has sent a packet. *)
  Definition M1Key : Prop :=
    forall w r (h : hello) recipient, reachable pq_wireguard w -> in_setting h ->
      reported w r (Greets h) \/ reported w r (Greeted h) ->
      knows pq_wireguard w (m1_key h recipient) -> fails w (Early h).
End Properties.
