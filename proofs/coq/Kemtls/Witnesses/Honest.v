(** Concrete honest runs, and what each power of the attacker does to one. *)

From KemProof Require Export Kemtls.Witnesses.Moves.

Section Checks.
  Variable w : world state note compromise.

  Definition both_accept v stage (test : term -> bool) : bool :=
    some_acceptance w v Client stage (fun c id key =>
      (c =? 0)%nat && test key &&
      some_acceptance w v Server stage (fun s id' key' => (s =? 1)%nat && same_id id id' && same key key')).

  Lemma both_accepted v stage test :
    both_accept v stage test = true ->
    exists id key, test key = true /\ forall as_role, accepted w (run_of as_role) v as_role stage id key.
  Proof.
    intros (c & id & key & C & found)%some_acceptance_iff. rewrite !andb_true_iff in found.
    destruct found as [[->%Nat.eqb_eq ?] (s & ? & ? & S & found)%some_acceptance_iff].
    rewrite !andb_true_iff in found. destruct found as [[->%Nat.eqb_eq <-%same_id_eq] <-%same_eq].
    exists id, key. split; [assumption | now intros []].
  Qed.

  Definition names (r partner : run) : bool :=
    some_report w (fun a peer => some_report w (fun b owner =>
      match peer, owner with
      | Peer p, Owner p' => (a =? r) && (b =? partner) && (p =? p')
      | _, _ => false
      end))%nat.

  Lemma named r partner : names r partner = true -> names_as_peer w r partner.
  Proof.
    intros (a & [] & ? & (b & [] & ? & found)%some_report_iff)%some_report_iff; try discriminate found.
    rewrite !andb_true_iff, !Nat.eqb_eq in found. destruct found as [[-> ->] ->]. red. eauto.
  Qed.
End Checks.

Lemma honest_run v :
  (let w := played (honest v) in
   never w (fun _ => true) && all_hellos_honest w && names w 0 1 && implb (is_mutual v) (names w 1 0) &&
   forallb (fun stage => both_accept w v stage (fun _ => true)) (seq 1 (last_stage v))) = true ->
  HonestRun v.
Proof.
  cbv zeta. pose proof (played_is_reachable (honest v)) as R. revert R. generalize (played (honest v)).
  intros w R found. rewrite !andb_true_iff in found.
  destruct found as [[[[calm hellos] client] server] stages].
  assert (none : uncompromised w) by (intros c; now apply (never_happened _ _ _ calm)).
  exists w, run_of. split; [exact R |]. split; [exact none |]. split.
  - intros as_role r. split; [now apply passive_if |]. repeat (split; [red; auto |]).
    intros has_peer. apply named. destruct as_role; [exact client | now destruct v].
  - intros stage [low high]. rewrite forallb_forall in stages.
    destruct (both_accepted w v stage _ (stages _ (proj2 (in_seq _ _ _) (conj low (le_n_S _ _ high)))))
      as (id & key & _ & both).
    exists id, key. split; [red; auto | exact both].
Qed.

Ltac messages_are_passed_on := apply honest_run; by_computation.

Lemma yields_a_key power v stage (is_power : compromise -> Prop) :
  is_power power ->
  (let before := played (honest v) in
   never before (fun _ => true) && may_take_now (trace before) power &&
   both_accept before v stage (surely_knows kemtls (after_compromise before power))) = true ->
  YieldsAKey v stage is_power.
Proof.
  cbv zeta. pose proof (played_is_reachable (honest v)) as R. revert R. generalize (played (honest v)).
  intros before R ? found. rewrite !andb_true_iff in found.
  destruct found as [[calm may] (id & key & known & both)%both_accepted].
  pose proof (continued_evolves before [Take power]) as since. cbn in since. rewrite may in since.
  assert (still : forall as_role,
    accepted (after_compromise before power) (run_of as_role) v as_role stage id key).
  { intros as_role. destruct (both as_role) as (vs & ? & ?). exists vs. split; [| apply in_or_app]; auto. }
  exists (after_compromise before power), 0, 1, id, key, power.
  repeat split; [eapply reachable_later; eassumption | apply (still Client) | apply (still Server)
                | now apply surely_knows_sound | assumption |].
  intros c [earlier | [[= <-] | []]]%in_app_or; [| reflexivity].
  now apply (never_happened _ _ _ calm) in earlier.
Qed.

Ltac after_an_honest_run power := apply (yields_a_key power); [repeat eexists | by_computation].
