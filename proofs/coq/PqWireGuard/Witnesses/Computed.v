(** Concrete traces that are played by computation. They need no proof about the protocol, so they
    serve where it may be wrong: for mutants. *)

From KemProof Require Export Library.Replay PqWireGuard.Witnesses.Parties.

Notation Move := (@attacker_move config compromise).

Definition played : list Move -> World := play pq_wireguard (fun _ _ => true) nothing_yet.

Lemma played_is_reachable moves : reachable pq_wireguard (played moves).
Proof. now apply play_evolves. Qed.

Lemma played_on moves more : evolves pq_wireguard (played moves) (played (moves ++ more)).
Proof. unfold played, play. rewrite fold_left_app. now apply play_evolves. Qed.

Lemma played_summary moves notes stolen :
  (let events := trace (played moves) in (notes_in events, reveals_in events)) = (notes, stolen) ->
  summary (played moves) notes stolen.
Proof. intros [? ?]%pair_equal_spec. split; [apply played_is_reachable | assumption ..]. Qed.

(** Begins a run of Alice as the initiator, or of Bob as the responder, on this link. *)
Definition linked (r : run) (as_role : role) (l : link) (source : psk_source) : list Move :=
  [Begin r (Config (party_of as_role) as_role (profile_of l) source);
   Hand r (Pair (if as_role then spk_r l else spk_i l) match source with AttackersChoice => psk l | _ => nothing end)].

(** The attacker passes on each packet as it is. *)
Definition honest (p : profile) (mode : psk_mode) : list Move :=
  let l := honest_link p mode in
  let s := honest_session p mode in
  linked 0 Initiator l (source_of mode) ++ linked 1 Responder l (source_of mode) ++
  [Hand 0 the_time; Hand 1 (alices_packet l); Hand 0 (answer_of bob s (sid 0)); Hand 1 (init_conf s (sid 0) (sid 1))].
