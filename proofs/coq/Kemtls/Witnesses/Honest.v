(** Concrete honest runs, and what each power of the attacker does to one. *)

From KemProof Require Export Kemtls.Witnesses.Checks.

(** A key that the server no longer has. *)
Definition outdated : party := 2.

Section Checks.
  Variables (w : World) (n : attempt).

  Definition both_accept v stage (test : sid -> term -> bool) : bool :=
    some_acceptance w n v Client stage (fun c id key =>
      (c =? 0)%nat && test id key &&
      some_acceptance w n v Server stage (fun s id' key' => (s =? 1)%nat && same_id id id' && same key key')).

  Lemma both_accepted v stage test :
    both_accept v stage test = true ->
    exists id key, test id key = true /\ forall as_role, accepted w (run_of as_role) n v as_role stage id key.
  Proof.
    intros (c & id & key & C & found)%some_acceptance_iff. rewrite !andb_true_iff in found.
    destruct found as [[->%Nat.eqb_eq ?] (s & ? & ? & S & found)%some_acceptance_iff].
    rewrite !andb_true_iff in found. destruct found as [[->%Nat.eqb_eq <-%same_id_eq] <-%same_eq].
    exists id, key. split; [assumption | now intros []].
  Qed.

  Definition names (as_role : role) : bool :=
    let chain := chain_of any_value match as_role with Client => the_server | Server => the_client end in
    some_report w (fun r what =>
      match what with Peer m t => (r =? run_of as_role) && (m =? n) && same t chain | _ => false end)%nat &&
    some_report w (fun r what =>
      match what with Owner t => (r =? run_of (other as_role)) && same t chain | _ => false end)%nat.

  Lemma named as_role : names as_role = true -> names_as_peer w (run_of as_role) n (run_of (other as_role)).
  Proof.
    intros [(a & [] & ? & peer)%some_report_iff (b & [] & ? & owner)%some_report_iff]%andb_true_iff;
      try discriminate peer; try discriminate owner.
    rewrite !andb_true_iff, !Nat.eqb_eq in *. destruct peer as [[-> ->] ->%same_eq], owner as [-> ->%same_eq]. red.
    eauto.
  Qed.
End Checks.

Lemma completes (moves : plan) v n (also : World -> run -> term -> Prop) (test : World -> run -> term -> bool) :
  (forall w r log, test w r log = true -> also w r log) ->
  (let w := played moves in
   never w (fun _ => true) && no_corruption w && all_hellos_honest w &&
   forallb (fun as_role => if peer_named_from v as_role then names w n as_role else true) [Client; Server] &&
   forallb (fun stage => both_accept w n v stage (fun id _ =>
                           if (stage =? last_stage v)%nat then test w 0 (snd id) && test w 1 (snd id) else true))
     (seq 1 (last_stage v))) = true ->
  Completes v n also.
Proof.
  cbv zeta. pose proof (played_is_reachable moves) as R. revert R. generalize (played moves).
  intros w R sound found. rewrite !andb_true_iff, !forallb_forall in found.
  destruct found as [[[[calm parties] hellos] peers] stages].
  assert (none : uncompromised w) by (intros c; now apply (never_happened _ _ _ calm)).
  exists w, run_of. split; [exact R |]. split; [exact none |]. split.
  - intros as_role r. split; [now apply passive_if |]. split; [red; auto |].
    do 2 (split; [now apply (uncorrupted_if w r n) |]).
    intros has_peer. apply named. specialize (peers as_role ltac:(destruct as_role; cbn; auto)).
    now destruct (peer_named_from v as_role).
  - intros stage [low high].
    destruct (both_accepted w n v stage _ (stages _ (proj2 (in_seq _ _ _) (conj low (le_n_S _ _ high)))))
      as (id & key & last & both).
    exists id, key. split; [red; auto |]. intros as_role. split; [apply both |]. intros ->. apply sound.
    rewrite Nat.eqb_refl, andb_true_iff in last. now destruct as_role.
Qed.

Definition fell_back (early : string) (w : World) (r : run) (_ : term) : bool :=
  some_report w (fun r' what => match what with FallsBack t => (r' =? r)%nat && same t (Const early) | _ => false end).

Lemma fell_back_sound early w r log : fell_back early w r log = true -> reported w r (FallsBack (Const early)).
Proof.
  intros (r' & [] & ? & found)%some_report_iff; try discriminate found.
  now apply andb_true_iff in found as [<-%Nat.eqb_eq <-%same_eq].
Qed.

Ltac completes_by moves :=
  lazymatch goal with
  | |- HonestRun _ => apply (completes moves _ _ _ (fun _ _ _ => true) (fun _ _ _ _ => I))
  | |- CompletesAfterFallback _ ?early => apply (completes moves _ _ _ _ (fell_back_sound early))
  | |- CompletesAfterRequest _ =>
      apply (completes moves _ _ _ (fun _ _ => has_message "CertificateRequest") (fun _ _ _ found => found))
  end; by_computation.

Ltac messages_are_passed_on := lazymatch goal with |- HonestRun ?v => completes_by (honest v) end.

(** [power] is the compromise, given the stage's sid and key. *)
Lemma yields_a_key (power : sid -> term -> compromise) v stage (is_power : compromise -> Prop) :
  (forall id key, is_power (power id key)) ->
  (let before := played (honest v) in
   never before (fun _ => true) &&
   both_accept before 0 v stage (fun id key =>
     may_take_now (trace before) (power id key) &&
     surely_knows kemtls (after_compromise before (power id key)) key)) = true ->
  YieldsAKey v stage is_power.
Proof.
  cbv zeta. pose proof (played_is_reachable (honest v)) as R. revert R. generalize (played (honest v)).
  intros before R is_one [calm (id & key & [may known]%andb_true_iff & both)%both_accepted]%andb_true_iff.
  pose proof (continued_evolves (take (power id key)) before) as since. cbn in since. rewrite may in since.
  assert (still : forall as_role,
    accepted (after_compromise before (power id key)) (run_of as_role) 0 v as_role stage id key).
  { intros as_role. destruct (both as_role) as (vs & ? & ?). exists vs. split; [| apply in_or_app]; auto. }
  exists (after_compromise before (power id key)), 0, 1, id, key, (power id key).
  repeat split; [eapply reachable_later; eassumption | apply (still Client) | apply (still Server)
                | now apply surely_knows_sound | apply is_one |].
  intros c [earlier | [[= <-] | []]]%in_app_or; [| reflexivity].
  now apply (never_happened _ _ _ calm) in earlier.
Qed.

Ltac after_an_honest_run power := apply (yields_a_key power); [repeat eexists | by_computation].

(** The client is handed the server's key under the name [Name 7]. *)
Lemma another_name_is_taken : TakesAForeignCertificate.
Proof.
  set (moves := begin 1 (server_for PdkSauth) the_server ++ [fun _ => [Begin 0 (client_for PdkSauth)]] ++
                forge_with [("name_S", Name 7)] 0 the_server).
  pose proof (played_is_reachable moves) as R.
  assert (found : let w := played moves in never w (fun _ => true) &&
    some_report w (fun _ what => match what with Peer 0 t => same t (chain_of (Name 7) the_server) | _ => false end) &&
    some_report w (fun _ what => match what with Owner t => same t (chain_of any_value the_server) | _ => false end)
    = true) by by_computation.
  cbv zeta in found. revert R found. generalize (played moves). intros w R. rewrite !andb_true_iff, !some_report_iff.
  intros [[calm (client & [| [] | | | |] & ? & peer)] (server & [] & ? & owner)]; try discriminate.
  apply same_eq in peer as ->, owner as ->. exists w, client, server, (Name 7), any_value, the_server.
  repeat split; try easy. intros c. now apply (never_happened _ _ _ calm).
Qed.
