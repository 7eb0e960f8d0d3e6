(** Compares the model's honest run with a handshake of the specification, deed by deed. *)

From KemProof Require Export Library.Difference Kemtls.Witnesses.Honest.

Scheme Equality for key_name.

Definition same_deed (a b : deed) : bool :=
  match a, b with
  | Sent t, Sent t' | Read t, Read t' | TookPeer t, TookPeer t' => same t t'
  | Accepted stage name log key, Accepted stage' name' log' key' =>
      (stage =? stage')%nat && key_name_beq name name' && same log log' && same key key'
  | _, _ => false
  end.

Lemma same_deed_eq a b : same_deed a b = true -> a = b.
Proof.
  destruct a, b; try discriminate; cbn; try now intros ->%same_eq.
  rewrite !andb_true_iff. now intros [[[->%Nat.eqb_eq ->%internal_key_name_dec_bl] ->%same_eq] ->%same_eq].
Qed.

Definition differs_at (w : world state note compromise) (specified : handshake) (as_role : role) :=
  first_difference same_deed (deeds w (run_of as_role)) (specified as_role).

Definition connects_as_specified w specified as_role : bool :=
  match differs_at w specified as_role, runs w (run_of as_role) with
  | None, Some Connected => true
  | _, _ => false
  end.

Lemma conforms v specified :
  (let w := played (honest v) in
   never w (fun _ => true) && both_accept w v (last_stage v) (fun _ => true) &&
   connects_as_specified w specified Client && connects_as_specified w specified Server) = true ->
  Conforms v specified.
Proof.
  cbv zeta. pose proof (played_is_reachable (honest v)) as R. revert R. generalize (played (honest v)).
  intros w R found. rewrite !andb_true_iff in found.
  destruct found as [[[calm (id & key & _ & both)%both_accepted] client] server].
  exists w. split; [exact R |]. split; [intros c; now apply (never_happened _ _ _ calm) |].
  intros as_role. assert (ok : connects_as_specified w specified as_role = true) by now destruct as_role.
  unfold connects_as_specified in ok. destruct (differs_at _ _ _) eqn:E; [discriminate |].
  split; [exact (no_difference _ same_deed_eq _ _ E) |]. split; [| eauto].
  now destruct (runs w _) as [[] |].
Qed.

(** On failure, this says where each role first departs from the specification. *)
Ltac compare_with_the_honest_run :=
  lazymatch goal with
  | |- Conforms ?v ?specified =>
      lazymatch eval vm_compute in
        (let at_step := differs_at (played (honest v)) specified in (at_step Client, at_step Server))
      with
      | (None, None) => apply conforms; by_computation
      | (?client, ?server) =>
          fail "In" v "the model differs from the specification. Client:" client "Server:" server
      end
  end.
