(** Compares the model's honest run with a handshake of the specification, deed by deed. *)

From KemProof Require Export Library.Difference PqWireGuard.Witnesses.Played.

Scheme Equality for profile.
Scheme Equality for role.

Definition same_deed (a b : deed) : bool :=
  match a, b with
  | Sent t, Sent t' | Read t, Read t' | TookTimestamp t, TookTimestamp t'
  | Stored t, Stored t' | Accepted t, Accepted t' => same t t'
  | _, _ => false
  end.

Lemma same_deed_eq a b : same_deed a b = true -> a = b.
Proof. destruct a, b; try discriminate; cbn; now intros ->%same_eq. Qed.

Definition differs_at (w : World) (specified : handshake) (as_role : role) : option string :=
  first_difference same_deed (deeds w (run_of as_role)) (specified as_role).

Definition is_in_setting p mode (l : link) : bool :=
  let default := same (psk l) (default_psk (spk_i l) (spk_r l)) in
  profile_beq (profile_of l) p && match mode with SecretPsk => negb default | DefaultPsk => default end.

Lemma is_in_setting_sound p mode l : is_in_setting p mode l = true -> in_setting p mode l.
Proof.
  intros [?%internal_profile_dec_bl default]%andb_true_iff. split; [assumption |].
  destruct mode; [intros [equal _]; now rewrite <- equal, same_refl in default | now apply same_eq in default].
Qed.

Definition accepts_as_specified p mode (w : World) specified as_role : bool :=
  match differs_at w specified as_role with
  | Some _ => false
  | None =>
      existsb (fun e => match e with
                        | By r (Report (Accepts its_role s)) =>
                            (r =? run_of as_role)%nat && role_beq its_role as_role && is_in_setting p mode s
                        | _ => false
                        end) (trace w)
  end.

Lemma conforms p mode specified :
  (let w := played (honest p mode) in
   match reveals_in (trace w) with
   | [] => accepts_as_specified p mode w specified Initiator && accepts_as_specified p mode w specified Responder
   | _ => false
   end) = true ->
  Conforms p mode specified.
Proof.
  cbv zeta. pose proof (played_is_reachable (honest p mode)) as R. revert R. generalize (played (honest p mode)).
  intros w R. destruct (reveals_in _) eqn:calm; [intros [? ?]%andb_true_iff | discriminate].
  exists w. split; [exact R |]. split; [intros c []%(was_stolen (Build_summary _ _ _ R eq_refl calm)) |].
  intros as_role. assert (ok : accepts_as_specified p mode w specified as_role = true) by now destruct as_role.
  unfold accepts_as_specified in ok. destruct (differs_at _ _ _) eqn:alike; [discriminate |].
  split; [exact (no_difference _ same_deed_eq _ _ alike) |].
  apply existsb_exists in ok as ([| r [| [| | | | its_role s]] |] & happened & found); try discriminate found.
  apply andb_true_iff in found as [[->%Nat.eqb_eq ->%internal_role_dec_bl]%andb_true_iff ?%is_in_setting_sound].
  now exists s.
Qed.

(** On failure, this says where each role first departs from the specification. *)
Ltac compare_with_the_honest_run :=
  lazymatch goal with
  | |- Conforms ?p ?mode ?specified =>
      lazymatch eval vm_compute in
        (let at_step := differs_at (played (honest p mode)) specified in (at_step Initiator, at_step Responder))
      with
      | (None, None) => apply conforms; by_computation
      | (?initiator, ?responder) =>
          fail "In" p mode "the model differs from the specification. Initiator:" initiator "Responder:" responder
      end
  end.
