(** What the attacks on broken protocols share. Each of those compiles only with the edits of its
    mutant in claims/pq-wireguard/coq.toml. *)

From KemProof Require Export PqWireGuard.Witnesses.Computed.

Definition l : link := honest_link Original DefaultPsk.
Definition s : session := honest_session Original DefaultPsk.

Definition hello_to_bob (r : run) (h : hello) (sid_i : term) : Move :=
  Hand r (init_hello h sid_i (Encaps (spk bob) (shk1 h) nothing)).

(** The packet that the run waits for after these moves, with nothing for each value that it leaves open. *)
Definition awaited_by (r : run) (moves : list Move) : term :=
  match runs (played moves) r with Some (Running (Step _ form _ _) known) => fill r
    (value_in known) form | _ => nothing end.

Definition and_forge (r : run) (moves : list Move) : list Move := moves ++ [Hand r (awaited_by r moves)].

Ltac as_played := apply played_summary; vm_compute; reflexivity.
Ltac is_known := apply surely_knows_sound; by_computation.
Ltac key_is_known sum := apply (first_key_is_known sum); [reflexivity | is_known].

(** The compromise is of the kind that this atom names. *)
Definition may_reveal (a : atom) (c : compromise) : bool :=
  match a, c with
  | Psk, RevealPsk _ _ | (Ssk_i | Ssk_r), RevealSsk _ | (Sigma_i | Sigma_r), RevealSigma _
  | (R_i | R_r), RevealR _ | Esk, RevealEsk _ | E, RevealE _ | Clock, SetClock _ _ => true
  | _, _ => false
  end.

Definition may_be_given (l : link) (a : atom) : bool :=
  match a with
  | Psk => negb (same (psk l) (secret_psk (spk_i l) (spk_r l)))
  | Ssk_i => if owner (spk_i l) then false else true
  | Ssk_r => if owner (spk_r l) then false else true
  | _ => false
  end.

Lemma may_have {w notes stolen v a} :
  summary w notes stolen -> has w v a -> may_be_given (beginning v) a || existsb (may_reveal a) stolen = true.
Proof.
  intros sum [free | (c & member%(was_stolen sum) & value)]; apply orb_true_iff; [left | right].
  - destruct a; try exact (False_ind _ free); cbn [given may_be_given] in *; [| now rewrite free ..].
    destruct (same _ _) eqn:secret; [now apply same_eq in secret | reflexivity].
  - apply existsb_exists. exists c. split; [exact member |]. destruct a, c; first [reflexivity | destruct value].
Qed.

(** Closes a goal by [excuse : has w v a], where nothing of that kind was given or revealed. *)
Ltac had_not sum excuse := destruct (diff_false_true (may_have sum excuse)).
